//! Watching another caller's game, drawn for the watcher's own terminal.

use kit::widgets::{BODY, Menu, chrome, dialog, message};
use kit::{Ended, Key, Line, Screen, Signal, Style, Terminal, View, Visibility, Watcher};

use super::{THEME, who};
use crate::node::{Call, NodeId, NodeTable};
use crate::server::Settings;

const MOST_LISTED: usize = 99;

/// Lists the games that are open to watchers, and shows the chosen one.
pub(super) async fn choose(
    call: &Call,
    term: &mut Terminal,
    settings: &Settings,
) -> Result<(), Ended> {
    if term.look().is_plain() {
        return message(
            term,
            THEME,
            "Watching needs a terminal with cursor addressing.",
        )
        .await;
    }
    let has_bbs = who::board_has_bbs(call).await;
    let mut players = call.server.nodes.here();
    players.retain(|on| on.watchable);
    if players.is_empty() {
        return message(
            term,
            THEME,
            "Nobody is playing a game that can be watched just now.",
        )
        .await;
    }
    let mut menu = Menu::new(THEME, "Watch a game");
    for (on, key) in players
        .into_iter()
        .take(MOST_LISTED)
        .zip(('1'..='9').chain(std::iter::repeat(' ')))
    {
        let game = settings.title_of(on.node, on.door.as_deref().unwrap_or_default());
        let label = format!("{:30}", who::tagged(&on, has_bbs));
        menu = menu
            .item(key, label, Some(on.node))
            .detail(format!("{game}, node {}", on.node));
    }
    let mut menu = menu.gap().item('Q', "Back", None);
    let backdrop =
        |screen: &mut Screen| chrome(screen, THEME, "Watch a game", "{Enter} Watch   {Q} Back");
    if let Some(node) = menu.run(term, BODY.inset(4, 0), backdrop).await?
        && let Some(why) = follow(&call.server.nodes, term, node, Visibility::Public).await?
    {
        message(term, THEME, why).await?;
    }
    Ok(())
}

/// Shows a node until the watcher presses Q. Returns the reason if it ends otherwise.
pub async fn follow(
    nodes: &NodeTable,
    term: &mut Terminal,
    node: NodeId,
    needs: Visibility,
) -> Result<Option<&'static str>, Ended> {
    const GONE: &str = "The caller has left.";
    let (watcher, mut views) = Watcher::new(needs);
    if !nodes.signal(node, Signal::Watch(watcher)) {
        return Ok(Some(GONE));
    }
    term.screen().clear();
    term.notice(&format!("Watching node {node}. Press Q to stop."));
    loop {
        let view = views.borrow_and_update().clone();
        match view {
            View::Screen(screen) => {
                term.screen().clear();
                term.screen().paste(&screen);
            }
            View::Refused => return Ok(Some("The player would rather not be watched.")),
            View::Hidden => {
                chrome(
                    term.screen(),
                    THEME,
                    &format!("Watching node {node}"),
                    "{Q} Stop watching",
                );
                let why = if needs == Visibility::Public {
                    "Waiting for a game to start."
                } else {
                    "Nothing can be shown just now."
                };
                dialog(term.screen(), THEME, &[Line::new(Style::NORMAL, why)]);
            }
        }
        tokio::select! {
            changed = views.changed() => if changed.is_err() {
                return Ok(Some(GONE));
            },
            key = term.key() => if matches!(key?.upper(), Key::Char('Q') | Key::Esc | Key::Ctrl('c')) {
                return Ok(None);
            },
        }
    }
}
