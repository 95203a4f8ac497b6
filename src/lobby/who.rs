//! Who is on.

use kit::art::Emblem;
use kit::widgets::{Align, Listing, ListingPages, Table, TableCell, chrome, hints, listings};
use kit::{Ended, Key, Line, Terminal, Theme};

use crate::catalog::Catalog;
use crate::clock;
use crate::ids::NodeId;
use crate::nodes::{Presence, Talking};

const TITLE: &str = "Who is on";
const HOW_TO_WRITE: &str = "To send someone a line, press # and then S in the lobby.";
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

    /// Shows the table of them, with the line of node `own` marked. Says whether the caller, if
    /// they `may_write`, asked to send one of them a line.
    pub async fn show(
        &self,
        term: &mut Terminal,
        own: NodeId,
        may_write: bool,
    ) -> Result<bool, Ended> {
        let (theme, may_write) = (term.theme(), may_write && self.on.len() > 1);
        let hint = (may_write && term.needs_lines()).then(|| Line::new(theme.text, HOW_TO_WRITE));
        let lay_out = |width| {
            let foot = Vec::from_iter(hint.clone());
            vec![Listing {
                foot,
                ..self.listing(own, theme, width)
            }]
        };
        if !may_write || term.needs_lines() {
            return listings(term, TITLE, None, lay_out).await.map(|()| false);
        }
        let (mut pages, mut page) = (ListingPages::new(None, lay_out), 0);
        loop {
            let screen = term.new_screen();
            let body = chrome(screen, TITLE, "{Enter} Go on");
            let count = pages.draw(screen, body, page).0.max(1);
            if page >= count {
                // A larger window needs fewer pages.
                page = count - 1;
                continue;
            }
            hints(screen, &keys(page, count, screen.size().width));
            page = match term.key_or_redraw().await?.map(Key::upper) {
                None => page,
                Some(Key::Char('M')) => return Ok(true),
                Some(Key::Char('Q') | Key::Esc) => count,
                Some(Key::Char('B') | Key::Up | Key::Left | Key::PageUp) => page.saturating_sub(1),
                Some(Key::PageDown) => (page + 1).min(count - 1),
                Some(_) => page + 1,
            };
            if page == count {
                return Ok(false);
            }
        }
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
            let place = match on.talking {
                Some(Talking::InRoom) => "Chat room",
                _ => self.catalog.location_title(on.door.as_deref()),
            };
            let minutes = (clock::now().timestamp() - on.since).max(0) / 60;
            let style = |style| if on.node == own { theme.bar } else { style };
            let tag = on.who.tag(self.board_has_bbs);
            table.row(vec![
                (style(theme.key), on.node.to_string()).into(),
                TableCell::name(style(theme.strong), on.who.name(), tag.as_deref()),
                (style(theme.text), text::shorten(place, 24)).into(),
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

/// They fit one row at any width.
fn keys(page: usize, count: usize, width: usize) -> String {
    match (count, width) {
        (1, _) => "{Enter} Go on   {M} Message".to_owned(),
        (_, 64..) => format!(
            "Page {} of {count}   {{Enter}} Next   {{B}} Back   {{M}} Message   {{Q}} Done",
            page + 1
        ),
        _ => format!(
            "{}/{count}   {{Enter}} Next   {{M}} Message   {{Q}} Done",
            page + 1
        ),
    }
}
