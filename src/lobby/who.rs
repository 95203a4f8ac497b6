//! Who is on.

use kit::art::Emblem;
use kit::widgets::{Align, Listing, Table, TableCell, listings};
use kit::{Ended, Line, Terminal, Theme};

use crate::catalog::Catalog;
use crate::clock;
use crate::ids::NodeId;
use crate::nodes::Presence;

const TITLE: &str = "Who is on";
const MOST_LISTED: usize = 500;

/// The callers on the nodes, and what it takes to name them and their doors.
pub struct Callers<'a> {
    pub on: Vec<Presence>,
    pub board_has_bbs: bool,
    pub catalog: &'a Catalog,
}

impl Callers<'_> {
    /// A caller's name with its tag, in at most `width` characters.
    pub(super) fn name(&self, on: &Presence, width: usize) -> String {
        kit::tagged(
            on.who.name(),
            on.who.tag(self.board_has_bbs).as_deref(),
            width,
        )
    }

    /// Shows the table of them, with the line of node `own` marked.
    pub async fn show(&self, term: &mut Terminal, own: NodeId) -> Result<(), Ended> {
        let theme = term.theme();
        listings(term, TITLE, None, |width| {
            vec![self.listing(own, theme, width)]
        })
        .await
    }

    fn listing(&self, own: NodeId, theme: Theme, width: usize) -> Listing {
        let mut table = (Table::default().column("Node", Align::Right, 0))
            .column("Caller", Align::Left, 26)
            .flexible()
            .column("Where", Align::Left, 20)
            .flexible()
            .column("On for", Align::Right, 8)
            .optional();
        for on in self.on.iter().take(MOST_LISTED) {
            let place = self.catalog.location_title(on.door.as_deref());
            let minutes = (clock::now().timestamp() - on.since).max(0) / 60;
            let style = |style| if on.node == own { theme.bar } else { style };
            let tag = on.who.tag(self.board_has_bbs);
            table.row(vec![
                (style(theme.key), on.node.to_string()).into(),
                TableCell::name(style(theme.strong), on.who.name(), tag.as_deref()),
                (style(theme.text), text::fit(place, 24).to_owned()).into(),
                (style(theme.text), format!("{minutes} min")).into(),
            ]);
        }
        let mut table = table.lines(theme, width);
        if let more @ 1.. = self.on.len().saturating_sub(MOST_LISTED) {
            table.push(Line::new(theme.text, format!("and {more} more")));
        }
        Listing {
            title: TITLE.to_owned(),
            headline: "ONLINE".to_owned(),
            emblem: Emblem::Telephone,
            theme,
            caption: String::new(),
            table,
            foot: Vec::new(),
        }
    }
}
