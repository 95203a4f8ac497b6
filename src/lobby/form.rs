//! A few fields on one screen, or asked in turn on a plain terminal.

use std::time::Duration;

use kit::widgets::{Entry, Input, Leave, chrome, plain_heading};
use kit::{Ended, Rect, Screen, Style, Terminal, art};
use term::Session;

use super::THEME;

const PANEL_X: usize = 8;
const PANEL_WIDTH: usize = 64;
const TOP: usize = 9;
const FIELD_X: usize = 34;
const FIELD_WIDTH: usize = 30;
/// How long a caller waits for an answer before being asked for patience.
const MOMENT: Duration = Duration::from_millis(1500);

pub struct Form {
    title: &'static str,
    note: &'static str,
    fields: Vec<(&'static str, Input)>,
    at: usize,
    complaint: String,
}

impl Form {
    pub fn new(term: &mut Terminal, title: &'static str, note: &'static str) -> Self {
        if term.look().is_plain() {
            plain_heading(term, title);
            term.println(&format!("{note}\nLeave the first line empty to go back.\n"));
        }
        Self {
            title,
            note,
            fields: Vec::new(),
            at: 0,
            complaint: String::new(),
        }
    }

    pub fn field(mut self, label: &'static str, entry: Entry, max: usize) -> Self {
        self.fields.push((label, Input::new(entry, max)));
        self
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
            self.at = (index
                + if leave == Leave::Previous {
                    count - 1
                } else {
                    1
                })
                % count;
            match leave {
                Leave::Enter if !self.text(0).is_empty() => return Ok(Some(index)),
                Leave::Enter | Leave::Cancel => return Ok(None),
                Leave::Next | Leave::Previous => {}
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
                Some(word) if term.look().is_plain() => term.println(word),
                Some(word) => self.draw(term.screen(), word),
                None => {}
            }
        }
    }

    async fn edit(&mut self, term: &mut Terminal) -> Result<Leave, Ended> {
        let complaint = std::mem::take(&mut self.complaint);
        if !term.look().is_plain() {
            self.draw(term.screen(), &complaint);
            return self.fields[self.at]
                .1
                .edit(term, field(self.at), THEME.bar())
                .await;
        }
        if !complaint.is_empty() {
            term.println(&complaint);
        }
        let (label, input) = &mut self.fields[self.at];
        let entered = input.ask(term, &format!("{label}: ")).await?;
        Ok(if entered { Leave::Enter } else { Leave::Cancel })
    }

    fn draw(&self, screen: &mut Screen, complaint: &str) {
        chrome(
            screen,
            THEME,
            self.title,
            "{Enter} Next   {Tab} Move   {Esc} Back",
        );
        let height = 2 * self.fields.len() + 3;
        art::panel(
            screen,
            Rect::new(PANEL_X, TOP - 2, PANEL_WIDTH, height),
            self.title,
            THEME,
        );
        screen.centered(TOP - 4, self.note, Style::NORMAL);
        for (index, (label, input)) in self.fields.iter().enumerate() {
            let style = if index == self.at {
                THEME.key()
            } else {
                Style::NORMAL
            };
            screen.text(
                FIELD_X - 3 - label.len(),
                field(index).y,
                &format!("{label}:"),
                style,
            );
            input.draw(screen, field(index), THEME.bar());
        }
        screen.centered(TOP + height - 1, complaint, Style::ERROR);
    }
}

fn field(index: usize) -> Rect {
    Rect::new(FIELD_X, TOP + 2 * index, FIELD_WIDTH, 1)
}

#[cfg(test)]
mod tests {
    use term::testing::TestCaller;
    use term::{Limits, Look};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_caller_who_waits_for_us_is_told_so_and_is_not_idle() {
        for look in [Look::ANSI, Look::PLAIN] {
            let (mut caller, mut term) = TestCaller::connect(look);
            let idle = Some(Duration::from_secs(60));
            term.set_limits(Limits { time: None, idle });
            let form = Form::new(&mut term, "Log in", "");
            let waiting = form.wait_for(&mut term, tokio::time::sleep(Duration::from_secs(100)));
            assert_eq!(tokio::join!(waiting, caller.expect("One moment")).0, Ok(()));
        }
    }
}
