//! Who is on.

use kit::widgets::{Align, Table, pages};
use kit::{Ended, Line, Style, Terminal};

use super::THEME;
use crate::clock;
use crate::node::{Call, Presence};
use crate::server::Settings;
use crate::store::players;

const MOST_LISTED: usize = 500;

/// A caller's name with its tag, in at most 30 characters.
pub(super) fn tagged(presence: &Presence, board_has_bbs: bool) -> String {
    let tag = presence
        .who
        .player()
        .and_then(|player| player.origin.tag(board_has_bbs));
    kit::tagged(presence.who.name(), tag.as_deref(), 30)
}

/// If the database cannot say, tags are shown: that is the safe side.
pub(super) async fn board_has_bbs(call: &Call) -> bool {
    call.server
        .store
        .read(players::board_has_bbs)
        .await
        .unwrap_or(true)
}

pub(super) async fn show(
    call: &Call,
    term: &mut Terminal,
    settings: &Settings,
) -> Result<(), Ended> {
    pages(term, THEME, "Who is on", &lines(call, settings).await).await
}

async fn lines(call: &Call, settings: &Settings) -> Vec<Line> {
    let has_bbs = board_has_bbs(call).await;
    let nodes = call.server.nodes.clone();
    let everyone = tokio::task::spawn_blocking(move || nodes.everyone())
        .await
        .unwrap_or_default();
    let mut table = (Table::default().column("Node", Align::Right, 0))
        .column("Caller", Align::Left, 26)
        .column("Where", Align::Left, 20)
        .column("On for", Align::Right, 8);
    for on in everyone.iter().take(MOST_LISTED) {
        let place = on
            .door
            .as_deref()
            .map_or("Lobby", |door| settings.title_of(on.node, door));
        let minutes = (clock::now().timestamp() - on.since).max(0) / 60;
        let style = |style| {
            if on.node == call.node.id() {
                THEME.bar()
            } else {
                style
            }
        };
        table.row(vec![
            (style(THEME.key()), on.node.to_string()),
            (style(Style::BOLD), tagged(on, has_bbs)),
            (style(Style::NORMAL), text::fit(place, 24).to_owned()),
            (style(Style::NORMAL), format!("{minutes} min")),
        ]);
    }
    let mut lines = table.lines(THEME);
    if let more @ 1.. = everyone.len().saturating_sub(MOST_LISTED) {
        lines.push(Line::new(Style::NORMAL, format!("and {more} more")));
    }
    lines
}
