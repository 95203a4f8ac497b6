//! Paging through the scrollback.

use kit::{Ended, Key};

use super::{Frontend, Full, foot, view};

/// The keys that turn the pages, besides PgUp and PgDn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Paging {
    PageKeysOnly,
    /// For a player who came from the menu, and may have no such keys.
    ArrowsToo,
}

impl Full<'_> {
    /// Shows earlier text until the player pages down to the end, or presses another key. That
    /// key is kept for whatever was waiting. Says whether there was any text to show.
    pub(super) async fn look_back(&mut self, paging: Paging) -> Result<bool, Ended> {
        let arrows = paging == Paging::ArrowsToo;
        // Where the first row starts in the text, so that a resize keeps the player's place.
        let Some(mut start) = self.turn(None, -1) else {
            return Ok(false);
        };
        loop {
            self.draw_past(start, paging);
            let pages = match self.term.key_or_redraw().await? {
                None => 0,
                Some(Key::PageUp) => -1,
                Some(Key::PageDown) => 1,
                Some(Key::Up) if arrows => -1,
                Some(Key::Down) if arrows => 1,
                Some(key) => {
                    self.held_key = Some(key).filter(|&key| key != Key::Esc);
                    return Ok(true);
                }
            };
            match self.turn(Some(start), pages) {
                None => return Ok(true),
                Some(_) if pages == 0 => {}
                Some(turned) => start = turned,
            }
        }
    }

    /// The start of the page that is so many on from the one at `start`, or from the story's
    /// screen. `None` if that is the story's screen.
    fn turn(&mut self, start: Option<usize>, pages: isize) -> Option<usize> {
        self.fit();
        let past = self.model.past_text();
        // One row is seen twice, to show how the pages join.
        let step = view::past_rows(&self.model).len().max(2) - 1;
        let top = start.map_or(past.hidden, |start| past.row_at(start));
        let top = top.saturating_add_signed(pages * step.cast_signed());
        (top < past.hidden).then(|| past.starts[top])
    }

    fn draw_past(&mut self, start: usize, paging: Paging) {
        let past = self.model.past_text();
        let top = past.row_at(start);
        let screen = self.term.whole_screen();
        view::past(screen, &self.model, &self.settings, &past, top);
        let [earlier, later] = match (paging, screen.size().width) {
            (Paging::PageKeysOnly, ..48) => ["{PgUp}", "{PgDn}"],
            (Paging::ArrowsToo, ..48) => ["{Up}", "{Down}"],
            (Paging::PageKeysOnly, _) => ["{PgUp} Earlier", "{PgDn} Later"],
            (Paging::ArrowsToo, _) => ["{Up} Earlier", "{Down} Later"],
        };
        let hints = [(earlier, Key::PageUp), (later, Key::PageDown), foot::BACK];
        let place = match past.hidden.saturating_sub(top) {
            _ if top == 0 => "The oldest text kept".to_owned(),
            1 => "1 line back".to_owned(),
            rows => format!("{rows} lines back"),
        };
        foot::draw(screen, self.model.size().width, &hints, &place);
    }
}
