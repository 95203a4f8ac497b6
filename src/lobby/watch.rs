//! Watching another caller's game, drawn for the watcher's own terminal.

use kit::widgets::{BODY, Menu, chrome, dialog, message};
use kit::{Ended, Key, Line, Screen, Style, Terminal, Visibility};
use term::{Session, View};
use tokio::sync::watch;

use super::THEME;
use super::who::Callers;
use crate::ids::NodeId;

const MOST_LISTED: usize = 99;

/// Lists the games that are open to watchers, and returns the node of the chosen one.
pub async fn choose(term: &mut Terminal, callers: &Callers<'_>) -> Result<Option<NodeId>, Ended> {
    let players = Vec::from_iter(
        callers
            .on
            .iter()
            .filter(|on| on.watchable)
            .take(MOST_LISTED),
    );
    if term.look().is_plain() || players.is_empty() {
        let why = match term.look().is_plain() {
            true => "Watching needs a terminal with cursor addressing.",
            false => "Nobody is playing a game that can be watched just now.",
        };
        return message(term, THEME, why).await.map(|()| None);
    }
    let mut menu = Menu::new(THEME, "Watch a game");
    for (on, key) in players
        .into_iter()
        .zip(('1'..='9').chain(std::iter::repeat(' ')))
    {
        let game = callers.catalog.location_title(on.door.as_deref());
        menu = menu
            .item(key, format!("{:30}", callers.name(on)), Some(on.node))
            .detail(format!("{game}, node {}", on.node));
    }
    let mut menu = menu.gap().item('Q', "Back", None);
    let backdrop =
        |screen: &mut Screen| chrome(screen, THEME, "Watch a game", "{Enter} Watch   {Q} Back");
    menu.run(term, BODY.inset(4, 0), backdrop).await
}

/// Shows a node's `views` until the watcher presses Q. Returns the reason if it ends otherwise.
pub async fn follow(
    term: &mut Session,
    node: NodeId,
    mut views: watch::Receiver<View>,
    needs: Visibility,
) -> Result<Option<&'static str>, Ended> {
    term.screen().clear();
    term.notice(&format!("Watching node {node}. Press Q to stop."));
    loop {
        let view = views.borrow_and_update().clone();
        match view {
            View::Screen(screen) => {
                term.note_activity();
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
                return Ok(Some("The caller has left."));
            },
            key = term.key() => if matches!(key?.upper(), Key::Char('Q') | Key::Esc | Key::Ctrl('c')) {
                return Ok(None);
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use term::testing::TestCaller;
    use term::{Limits, Look, Size};
    use tokio::time::{Instant, sleep};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_watcher_is_idle_only_once_the_game_stands_still() {
        let (_caller, mut term) = TestCaller::connect(Look::ANSI);
        let idle = Some(Duration::from_secs(60));
        term.set_limits(Limits { time: None, idle });
        let (game, views) = watch::channel(View::Hidden);
        let playing = async {
            for _ in 0..20 {
                sleep(Duration::from_secs(10)).await;
                game.send_replace(View::Screen(Arc::new(Screen::new(
                    Size::STANDARD,
                    Look::ANSI,
                ))));
            }
        };
        let (began, node) = (Instant::now(), NodeId::new(1).unwrap());
        let (ended, ()) = tokio::join!(follow(&mut term, node, views, Visibility::Public), playing);
        assert_eq!((ended, began.elapsed().as_secs()), (Err(Ended::Idle), 260));
    }
}
