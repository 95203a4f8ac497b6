//! A few fields on one screen, or asked in turn on a plain terminal.

use std::sync::Arc;
use std::time::Duration;

use kit::art::{self, Canvas};
use kit::widgets::{Entry, Input, Leave, hints, plain_heading, say, title_bar};
use kit::{Color, Ended, Key, Line, Rect, Screen, Terminal};
use term::Session;

use super::scenery;
use crate::accounts::passwords::{LENGTH, check_length};
use crate::settings::Settings;

const DOORWAY: &str = include_str!("art/doorway.txt");
const DOORWAY_COLUMNS: usize = 22;
const DOORWAY_ROWS: usize = 12;
const PANEL_WIDTH: usize = 52;
/// Kept under the fields for a note, so that a complaint in its place does not move them.
const WORDS_ROWS: usize = 4;
/// All of a panel but its fields: the words, the frame and a blank row at the top.
const PANEL_ROWS: usize = WORDS_ROWS + 3;
/// Room for the longest handle, and the cursor after it.
const FIELD_WIDTH: usize = 25;
/// How long a caller waits for an answer before being asked for patience.
const MOMENT: Duration = Duration::from_millis(1500);

pub struct Form {
    settings: Arc<Settings>,
    title: &'static str,
    /// A short form of the title, for large letters.
    headline: &'static str,
    note: &'static str,
    fields: Vec<(&'static str, Input)>,
    /// The field that takes a new password, whose length is checked as soon as it is left.
    new_password: Option<usize>,
    at: usize,
    complaint: String,
}

impl Form {
    pub fn new(
        term: &mut Terminal,
        settings: Arc<Settings>,
        (title, headline): (&'static str, &'static str),
        note: &'static str,
    ) -> Self {
        if term.needs_lines() {
            plain_heading(term, title);
            say(
                term,
                &format!("{note}\nLeave the first line empty to go back.\n"),
            );
        }
        Self {
            settings,
            title,
            headline,
            note,
            fields: Vec::new(),
            new_password: None,
            at: 0,
            complaint: String::new(),
        }
    }

    pub fn field(mut self, label: &'static str, entry: Entry, max: usize) -> Self {
        self.fields.push((label, Input::new(entry, max)));
        self
    }

    /// Adds the two fields in which a new password is typed.
    pub fn new_password(mut self, label: &'static str, again: &'static str) -> Self {
        self.new_password = Some(self.fields.len());
        self.field(label, Entry::Secret, *LENGTH.end())
            .field(again, Entry::Secret, *LENGTH.end())
    }

    pub fn text(&self, index: usize) -> &str {
        &self.fields[index].1.text
    }

    pub fn suggest(&mut self, index: usize, text: &str) {
        text.clone_into(&mut self.fields[index].1.text);
    }

    /// Says what is wrong, and has the caller type again from the field at `index`.
    pub fn complain(&mut self, index: usize, complaint: impl ToString) {
        self.complaint = complaint.to_string();
        self.at = index;
        self.fields[index..]
            .iter_mut()
            .for_each(|(_, input)| input.text.clear());
    }

    /// Lets the caller type until Enter is pressed in the last field. Says whether it was, and
    /// not Esc, or Enter on an empty form.
    pub async fn fill(&mut self, term: &mut Terminal) -> Result<bool, Ended> {
        while let Some(index) = self.next(term).await? {
            if index + 1 == self.fields.len() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Lets the caller type until Enter is pressed in any field, and returns which that was.
    pub async fn next(&mut self, term: &mut Terminal) -> Result<Option<usize>, Ended> {
        let count = self.fields.len();
        loop {
            let index = self.at;
            let leave = self.edit(term).await?;
            self.at = match leave {
                Leave::Click(field) => usize::from(field).min(count - 1),
                Leave::Redraw => continue,
                Leave::Previous => (index + count - 1) % count,
                Leave::Enter | Leave::Next | Leave::Cancel => (index + 1) % count,
            };
            self.complaint.clear();
            let entered = leave == Leave::Enter;
            if leave == Leave::Cancel || (entered && self.text(0).is_empty()) {
                return Ok(None);
            }
            let passing_through = !entered && self.text(index).is_empty();
            if self.new_password == Some(index)
                && !passing_through
                && let Err(error) = check_length(self.text(index))
            {
                self.complain(index, error);
            } else if entered {
                return Ok(Some(index));
            }
        }
    }

    /// Waits for `work` on what was typed. That is not idleness, and a hang-up ends the wait.
    pub async fn wait_for<T>(
        &self,
        term: &mut Session,
        work: impl Future<Output = T>,
    ) -> Result<T, Ended> {
        let (mut work, mut word) = (
            std::pin::pin!(work),
            Some("One moment, please. You are in the queue."),
        );
        loop {
            let paused = tokio::select! {
                biased;
                outcome = &mut work => return Ok(outcome),
                paused = term.pause(MOMENT) => paused,
            };
            paused?;
            term.note_activity();
            match word.take() {
                Some(word) if term.needs_lines() => say(term, word),
                Some(word) => drop(self.draw(term.new_screen(), word)),
                None => {}
            }
        }
    }

    async fn edit(&mut self, term: &mut Terminal) -> Result<Leave, Ended> {
        if !term.needs_lines() {
            let (field, style) = (
                self.draw(term.new_screen(), &self.complaint),
                term.theme().bar,
            );
            return self.fields[self.at].1.edit(term, field, style).await;
        }
        if !self.complaint.is_empty() {
            say(term, &self.complaint);
        }
        let (label, input) = &mut self.fields[self.at];
        let entered = input.ask(term, &format!("{label}: ")).await?;
        Ok(if entered { Leave::Enter } else { Leave::Cancel })
    }

    /// Returns the place of the field that is being typed in.
    fn draw(&self, screen: &mut Screen, complaint: &str) -> Rect {
        let theme = screen.theme();
        title_bar(screen, self.title);
        let area = hints(screen, "{Enter} Next   {Tab} Move   {Esc} Back");
        let width = PANEL_WIDTH.min(area.width);
        let labels = self
            .fields
            .iter()
            .map(|(label, _)| label.len() + 2)
            .max()
            .unwrap_or(0);
        // A label stands beside its field if both fit, and else above it.
        let beside = labels + FIELD_WIDTH + 4 <= width;
        let field_rows = (2 * self.fields.len()).saturating_sub(usize::from(beside));
        let words = match complaint {
            "" => Line::new(theme.text, self.note),
            _ => Line::new(theme.error, complaint),
        };
        let inside = if area.height >= field_rows + PANEL_ROWS {
            let panel = self.scenery(screen, area, width, field_rows + PANEL_ROWS);
            art::double_frame(screen, panel, theme.highlight());
            let title = Line::new(theme.bar, format!(" {} ", self.title));
            screen.paragraphs(panel.row(0), &[title]);
            panel.inset(2, 1).split_top(1).1
        } else {
            area.middle(width, field_rows + WORDS_ROWS).inset(1, 0)
        };
        let (fields, below) = inside.split_top(field_rows);
        let mut words = words.wrap(below.width);
        let below = below.split_top(usize::from(words.len() < below.height)).1;
        words.truncate(below.height);
        screen.paragraphs(below, &words);

        let fields = fields.middle(FIELD_WIDTH + if beside { labels } else { 0 }, field_rows);
        let place = |index: usize| {
            fields
                .row(2 * index + usize::from(!beside))
                .split_right(FIELD_WIDTH)
                .1
        };
        for (index, (label, input)) in self.fields.iter().enumerate() {
            let style = if index == self.at {
                theme.key
            } else {
                theme.text
            };
            let x = fields.x + if beside { labels - label.len() - 2 } else { 0 };
            screen.text(x, fields.y + 2 * index, &format!("{label}:"), style);
            input.draw(screen, place(index), theme.bar);
            screen.button(place(index), Key::Click(index as u16));
        }
        place(self.at)
    }

    /// Draws as much as fits of a wall with an open door, under the title in large letters.
    /// Returns where a panel of this size goes.
    fn scenery(&self, screen: &mut Screen, area: Rect, width: usize, height: usize) -> Rect {
        if art::backdrop(screen, self.settings.decor.forms.as_ref()) {
            return area.middle(width, height);
        }
        let wide = area.width >= DOORWAY_COLUMNS + width + 4 && screen.look().has_color_blocks();
        let rows = if wide {
            height.max(DOORWAY_ROWS) + 3
        } else {
            height + 2
        };
        if area.height < rows + art::SMALL_LOGO_HEIGHT {
            return area.middle(width, height);
        }
        let (sky, mut room) = area.middle(area.width, rows + 7).split_bottom(rows);
        let base = screen.theme().base;
        art::headline(screen, sky, self.headline, Color::Cyan, base);
        art::sparkles(screen, sky);
        if wide {
            scenery::wall(screen, room);
            let doorway;
            (doorway, room) = room.inset(0, 1).split_left(DOORWAY_COLUMNS + 3);
            Canvas::from_picture(DOORWAY).draw(
                screen,
                doorway.x + 2,
                doorway.bottom() - DOORWAY_ROWS,
            );
        }
        room.middle(width, height)
    }
}

#[cfg(test)]
mod tests {
    use term::testing::TestCaller;
    use term::{Limits, Look};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_caller_who_waits_for_us_is_told_so_and_is_not_idle() {
        let folder = tempfile::tempdir().unwrap();
        let settings =
            Arc::new(Settings::read(&crate::home::Home::find(Some(folder.path())).unwrap()).0);
        for look in [Look::ANSI, Look::PLAIN] {
            let (mut caller, mut term) = TestCaller::connect(look);
            let idle = Some(Duration::from_secs(60));
            term.set_limits(Limits { time: None, idle });
            let form = Form::new(&mut term, settings.clone(), ("Log in", ""), "");
            let waiting = form.wait_for(&mut term, tokio::time::sleep(Duration::from_secs(100)));
            assert_eq!(tokio::join!(waiting, caller.expect("One moment")).0, Ok(()));
        }
    }
}
