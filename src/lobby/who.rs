//! Who is on.

use kit::widgets::{Align, Table};
use kit::{Line, Style};

use super::THEME;
use crate::catalog::Catalog;
use crate::clock;
use crate::ids::NodeId;
use crate::nodes::Presence;

const MOST_LISTED: usize = 500;

/// The callers on the nodes, and what it takes to name them and their doors.
pub struct Callers<'a> {
    pub on: Vec<Presence>,
    pub board_has_bbs: bool,
    pub catalog: &'a Catalog,
}

impl Callers<'_> {
    /// A caller's name with its tag, in at most 30 characters.
    pub(super) fn name(&self, on: &Presence) -> String {
        kit::tagged(on.who.name(), on.who.tag(self.board_has_bbs).as_deref(), 30)
    }

    /// The table of them, with the line of node `own` marked.
    pub fn lines(&self, own: NodeId) -> Vec<Line> {
        let mut table = (Table::default().column("Node", Align::Right, 0))
            .column("Caller", Align::Left, 26)
            .column("Where", Align::Left, 20)
            .column("On for", Align::Right, 8);
        for on in self.on.iter().take(MOST_LISTED) {
            let place = self.catalog.location_title(on.door.as_deref());
            let minutes = (clock::now().timestamp() - on.since).max(0) / 60;
            let style = |style| if on.node == own { THEME.bar() } else { style };
            table.row(vec![
                (style(THEME.key()), on.node.to_string()),
                (style(Style::BOLD), self.name(on)),
                (style(Style::NORMAL), text::fit(place, 24).to_owned()),
                (style(Style::NORMAL), format!("{minutes} min")),
            ]);
        }
        let mut lines = table.lines(THEME);
        if let more @ 1.. = self.on.len().saturating_sub(MOST_LISTED) {
            lines.push(Line::new(Style::NORMAL, format!("and {more} more")));
        }
        lines
    }
}
