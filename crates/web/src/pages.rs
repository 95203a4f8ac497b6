//! The two pages. The templates escape every value, so a name is only ever text.

use std::sync::Arc;

use askama::Template;

use crate::logo::Logo;
use crate::xterm::Reference;
use crate::{DoorScores, Entry, Scores};

/// So many doors get large letters, which take some 8 KB each, and a panel even with no scores.
const FEW_DOORS: usize = 12;

#[derive(Template)]
#[template(path = "terminal.html")]
pub(crate) struct TerminalPage {
    pub name: String,
    pub xterm: Vec<Reference>,
    /// Lets in the style sheets that xterm.js writes.
    pub nonce: String,
}

#[derive(Template)]
#[template(path = "scores.html")]
pub(crate) struct ScoresPage {
    pub name: String,
    pub scores: Arc<Scores>,
}

impl Scores {
    /// Each door's table, and those of its modes that anyone has played.
    fn tables(&self) -> Vec<&DoorScores> {
        let is_played = |mode: &&DoorScores| !mode.is_blank();
        let doors = self.doors.iter();
        doors
            .flat_map(|door| std::iter::once(door).chain(door.modes.iter().filter(is_played)))
            .collect()
    }
}

impl ScoresPage {
    /// The doors that get a panel. Of many, those that have been played this week come first.
    fn panels(&self) -> Vec<&DoorScores> {
        let mut doors = self.scores.tables();
        if doors.len() > FEW_DOORS {
            doors.retain(|door| !door.is_blank());
            doors.sort_by_key(|door| door.top.is_empty());
        }
        doors
    }

    /// The others, which are only named.
    fn unplayed(&self) -> Vec<&DoorScores> {
        let doors = self.scores.tables();
        let has_many = doors.len() > FEW_DOORS;
        doors
            .into_iter()
            .filter(|door| has_many && door.is_blank())
            .collect()
    }
}

impl DoorScores {
    fn is_blank(&self) -> bool {
        self.top.is_empty() && self.winners.is_empty()
    }

    /// How near an entry's score is to the leader's, in hundredths, whether the most or the least wins.
    fn share(&self, entry: &Entry) -> i64 {
        let best = self.top.first().map_or(0, |leader| leader.score);
        let (less, more) = (entry.score.min(best), entry.score.max(best));
        (less.saturating_mul(100) / more.max(1)).clamp(0, 100)
    }
}

/// Each page's Content-Security-Policy: just what it uses.
pub(crate) mod policy {
    use super::TerminalPage;

    /// This page has no script at all, and other sites may frame it.
    pub const SCORES: &str =
        "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'";

    pub fn terminal(page: &TerminalPage) -> String {
        let outside = |styles: bool| -> String {
            let files = page
                .xterm
                .iter()
                .filter(|file| file.integrity.is_some() && file.is_style == styles);
            files.flat_map(|file| [" ", &file.url]).collect()
        };
        format!(
            "default-src 'none'; script-src 'self'{}; style-src 'self' 'nonce-{}'{}; img-src 'self'; \
             connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'",
            outside(false),
            page.nonce,
            outside(true),
        )
    }
}
