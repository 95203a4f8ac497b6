//! The latest running text, kept as it was printed and not as rows of cells.
//!
//! So it is small, it can be wrapped at any width, and nothing of the upper window gets into it.

use super::grid::LineEnd;
use super::wrap::{trim_end, wrap};
use super::{Cell, Model, Pen};

/// Every caller in a story holds up to this much: about ten screens of prose.
const MOST_BYTES: usize = 12 * 1024;
/// It grows by this much at a time, and when it is full it forgets about as much.
const STEP: usize = 1024;
/// A change of pen is a character from here on, where no cell's character is.
const FIRST_PEN: u32 = 0x1_0000;

#[derive(Clone, Debug, Default)]
pub struct Scrollback {
    /// Each line starts in the default pen.
    text: String,
    /// The pen at the end of the text.
    pen: Pen,
    /// Where the text begins that came since the window was last erased.
    page: usize,
}

impl Scrollback {
    pub fn push(&mut self, cell: Cell) {
        if std::mem::replace(&mut self.pen, cell.pen()) != cell.pen() {
            let mark = char::from_u32(FIRST_PEN + u32::from(self.pen.to_bits()));
            self.add(mark.expect("all of the second plane is characters"));
        }
        self.add(cell.ch());
    }

    pub fn end_row(&mut self, line_end: LineEnd) {
        match line_end {
            LineEnd::Break => {
                self.pen = Pen::default();
                self.add('\n');
            }
            LineEnd::Space if !self.text.ends_with(' ') => self.add(' '),
            LineEnd::Space | LineEnd::Glued => {}
        }
    }

    /// Notes that the window was erased, and leaves one blank line there.
    pub fn turn_page(&mut self) {
        self.text.truncate(self.text.trim_end().len());
        if !self.text.is_empty() {
            (0..2).for_each(|_| self.end_row(LineEnd::Break));
        }
        self.page = self.text.len();
    }

    /// Takes back the last `count` cells, as far as they are on the last line.
    pub fn take_back(&mut self, mut count: usize) {
        while count > 0
            && !self.text.ends_with('\n')
            && let Some(ch) = self.text.pop()
        {
            count -= usize::from(marked_pen(ch).is_none());
        }
        let mut last_line = self.text.chars().rev().take_while(|&ch| ch != '\n');
        self.pen = last_line.find_map(marked_pen).unwrap_or_default();
        self.page = self.page.min(self.text.len());
    }

    /// The lines since the window was last erased. The last is the unfinished one.
    pub fn page(&self) -> Vec<Vec<Cell>> {
        lines(&self.text[self.page..])
    }

    fn add(&mut self, ch: char) {
        if self.text.len() + ch.len_utf8() > MOST_BYTES {
            self.forget_oldest();
        }
        if self.text.len() + ch.len_utf8() > self.text.capacity() {
            self.text
                .reserve_exact(STEP.min(MOST_BYTES - self.text.len()));
        }
        self.text.push(ch);
    }

    /// Forgets whole lines, unless one is very long.
    fn forget_oldest(&mut self) {
        let after_line = |&at: &usize| self.text.as_bytes()[at - 1] == b'\n';
        let after_char = || (STEP..2 * STEP).find(|&at| self.text.is_char_boundary(at));
        let forgotten = (STEP..2 * STEP).find(after_line).or_else(after_char);
        let forgotten = forgotten.unwrap_or(self.text.len());
        self.text.drain(..forgotten);
        self.page = self.page.saturating_sub(forgotten);
    }
}

fn marked_pen(ch: char) -> Option<Pen> {
    let bits = u32::from(ch).checked_sub(FIRST_PEN)?;
    Some(Pen::from_bits(bits as u16))
}

fn lines(text: &str) -> Vec<Vec<Cell>> {
    let mut lines = Vec::new();
    let (mut line, mut pen) = (Vec::new(), Pen::default());
    for ch in text.chars() {
        match marked_pen(ch) {
            Some(marked) => pen = marked,
            None if ch == '\n' => {
                lines.push(trim_end(&std::mem::take(&mut line)).to_vec());
                pen = Pen::default();
            }
            None => line.push(Cell::new(ch, pen)),
        }
    }
    lines.push(line);
    lines
}

/// The scrollback, wrapped for the screen as it is now.
#[derive(Default)]
pub struct PastText {
    pub rows: Vec<Vec<Cell>>,
    /// Where each row starts in the text, which stays the same at another width.
    pub starts: Vec<usize>,
    /// How many of the rows are no longer on the story's screen.
    pub hidden: usize,
}

impl PastText {
    /// The row that holds a place in the text.
    pub fn row_at(&self, place: usize) -> usize {
        let after = self.starts.partition_point(|&start| start <= place);
        after.saturating_sub(1)
    }
}

impl Model {
    /// Starts a scrollback with what is on the screen. It is not stored with a place.
    pub fn keep_scrollback(&mut self) {
        let mut scrollback = Scrollback::default();
        let lines = self.lines_on_screen();
        for line in lines.iter().skip_while(|line| line.is_empty()) {
            line.iter().for_each(|&cell| scrollback.push(cell));
            scrollback.end_row(LineEnd::Break);
        }
        // The last line is unfinished.
        scrollback.text.pop();
        scrollback.take_back(0);
        self.scrollback = Some(scrollback);
    }

    pub fn past_text(&self) -> PastText {
        let mut past = PastText::default();
        let Some(scrollback) = &self.scrollback else {
            return past;
        };
        let rows_of = |line: &[Cell]| wrap(line, self.measure(), self.size().width);
        let mut start = 0;
        for line in lines(&scrollback.text) {
            for (row, _) in rows_of(&line) {
                past.starts.push(start + row.start);
                past.rows.push(line[row].to_vec());
            }
            start += line.len() + 1;
        }
        let page = scrollback.page();
        let on_page: usize = page.iter().map(|line| rows_of(line).len()).sum();
        let on_screen = on_page.min(usize::from(self.windows[self.text_window()].row) + 1);
        past.hidden = past.rows.len().saturating_sub(on_screen);
        past
    }

    /// The scrollback, if what is printed now belongs in it.
    pub(super) fn running_text(&mut self) -> Option<&mut Scrollback> {
        let is_running_text = self.current() == self.text_window();
        self.scrollback.as_mut().filter(|_| is_running_text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_never_outgrows_its_bound_and_keeps_the_newest_text() {
        for line_length in [50, usize::MAX] {
            let mut scrollback = Scrollback::default();
            for count in 1..=100_000 {
                let pen = Pen::default().styled(zmachine::Style((count / 7 % 3) as u8));
                scrollback.push(Cell::new(if count == 100_000 { '!' } else { 'é' }, pen));
                if count % line_length == 1 {
                    scrollback.end_row(LineEnd::Break);
                }
                assert!(scrollback.text.capacity() <= MOST_BYTES);
            }
            assert!(scrollback.text.len() > MOST_BYTES / 2 && scrollback.text.ends_with('!'));
        }
    }
}
