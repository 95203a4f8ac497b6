//! Watching another caller's game, drawn for the watcher's own terminal.

use kit::widgets::{Menu, chrome, dialog, message, title_bar};
use kit::{Ended, Key, Line, Screen, Terminal, Visibility};
use term::{Session, View};
use tokio::sync::watch;

use super::who::Callers;
use crate::ids::NodeId;

const NAME_WIDTH: usize = 30;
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
    if term.needs_lines() || players.is_empty() {
        let why = match term.needs_lines() {
            true => "Watching needs a terminal with cursor addressing, and 32x12.",
            false => "Nobody is playing a game that can be watched just now.",
        };
        return message(term, why).await.map(|()| None);
    }
    let mut menu = Menu::new("Watch a game");
    // Names and games share the row, less its margins and the column of keys.
    let name_width = (term.size().width / 2 - 6).min(NAME_WIDTH);
    for (on, key) in players
        .into_iter()
        .zip(('1'..='9').chain(std::iter::repeat(' ')))
    {
        let game = callers.catalog.location_title(on.door.as_deref());
        menu = menu
            .item(
                key,
                format!("{:name_width$}", callers.name(on, name_width)),
                Some(on.node),
            )
            .detail(match name_width {
                NAME_WIDTH => format!("{game}, node {}", on.node),
                _ => text::shorten(game, name_width + 4),
            });
    }
    let mut menu = menu.gap().item('Q', "Back", None);
    menu.run(term, |screen| {
        let body = chrome(screen, "Watch a game", "{Enter} Watch   {Q} Back");
        body.middle(68, body.height)
    })
    .await
}

/// Shows a node's `views` until the watcher presses Q. Returns the reason if it ends otherwise.
pub async fn follow(
    term: &mut Session,
    node: NodeId,
    mut views: watch::Receiver<View>,
    needs: Visibility,
) -> Result<Option<&'static str>, Ended> {
    // The sysop is shown the caller's first row too, which may be a story's status line.
    let by_sysop = needs != Visibility::Public;
    if by_sysop {
        term.new_screen();
        term.notice(&way_out(node));
    }
    loop {
        let view = views.borrow_and_update().clone();
        let hidden = matches!(view, View::Hidden);
        match view {
            View::Screen(theirs) => {
                let screen = match by_sysop {
                    true => term.whole_screen(),
                    false => term.new_screen(),
                };
                screen.clear();
                screen.paste(&theirs);
            }
            View::Scene(scene) => scene(term.new_screen()),
            View::Refused => return Ok(Some("The player would rather not be watched.")),
            View::Full => return Ok(Some("That game has as many watchers as it can take.")),
            View::Hidden => {
                let why = match by_sysop {
                    true => "Nothing can be shown just now.",
                    false => "Waiting for a game to start.",
                };
                let screen = term.new_screen();
                dialog(screen, &[Line::new(screen.theme().text, why)]);
            }
        }
        if !hidden {
            term.note_activity();
        }
        if hidden || !by_sysop {
            label(term.screen(), node);
        }
        tokio::select! {
            changed = views.changed() => if changed.is_err() {
                return Ok(Some("The caller has left."));
            },
            key = term.key_or_redraw() => if matches!(key?.map(Key::upper), Some(Key::Char('Q') | Key::Esc | Key::Ctrl('c'))) {
                return Ok(None);
            },
        }
    }
}

fn way_out(node: NodeId) -> String {
    format!("Watching node {node}. Press Q to stop.")
}

/// Takes the title bar over, so that the way out shows for just as long as it is true.
fn label(screen: &mut Screen, node: NodeId) {
    screen.remove_buttons(screen.area());
    // A cursor would bring up a phone's keyboard.
    screen.set_cursor(None);
    title_bar(
        screen,
        &match screen.size().width {
            60.. => way_out(node),
            _ => "Watching. Q stops.".to_owned(),
        },
    );
    screen.button(screen.area().row(0), Key::Char('Q'));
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

    #[tokio::test(start_paused = true)]
    async fn the_sysop_sees_every_row_of_a_tall_screen() {
        let (mut sysop, mut term) = TestCaller::with_window(Look::ANSI, Size::new(132, 50));
        let mut theirs = Screen::new(Size::new(40, 30), Look::ANSI);
        theirs.text(0, 0, "West of House", kit::Style::NORMAL);
        theirs.text(0, 29, ">look", kit::Style::NORMAL);
        let (_game, views) = watch::channel(View::Screen(Arc::new(theirs)));
        let node = NodeId::new(1).unwrap();
        tokio::spawn(async move { follow(&mut term, node, views, Visibility::Sysop).await });
        sysop
            .expect_page(&["Press Q", "West of House", ">look"])
            .await;
    }
}
