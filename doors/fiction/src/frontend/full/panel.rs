//! Our own messages, questions and menu, in a frame over the story.

use kit::{Key, Line, Rect, Screen, art};

use super::view::{Typing, typed_line};

/// The width of a panel's text, where the terminal allows.
const TEXT_WIDTH: usize = 56;
/// The columns before a choice's label, which hold its key.
const KEY_WIDTH: usize = 4;

/// From the top: remarks, a question, and then choices or a field.
#[derive(Clone, Copy, Default)]
pub struct Panel<'a> {
    pub title: &'a str,
    pub remarks: &'a [String],
    pub question: &'a str,
    /// Each with its key. A tap on one arrives as that key.
    pub choices: &'a [(char, &'a str)],
    /// The choice that Enter takes.
    pub chosen: usize,
    pub field: Option<Typing<'a>>,
    /// Whether any key will do, and so a tap anywhere.
    pub any_key: bool,
}

impl Panel<'_> {
    pub fn draw(&self, screen: &mut Screen) {
        let (theme, whole) = (screen.theme(), screen.area());
        let side = if whole.width < TEXT_WIDTH + 6 { 2 } else { 3 };
        let measure = TEXT_WIDTH.min(whole.width.saturating_sub(2 * side));
        let mut lines = self.lines(screen, measure);
        let answers = self.choices.len() + usize::from(self.field.is_some());
        // The foot line is covered only if it has to be.
        let over_foot = answers + 2 >= whole.height;
        let area = whole.split_bottom(usize::from(!over_foot)).0;
        // If it is too tall the top gives way, since the question is at the bottom.
        let room = area.height.saturating_sub(2 + answers);
        lines.drain(..lines.len().saturating_sub(room));
        let edge = if lines.len() + 2 <= room { 2 } else { 1 };

        let labels = self.choices.iter().map(|(_, label)| label.chars().count());
        let widths = lines.iter().map(Line::width);
        let widths = widths.chain(labels.map(|label| label + KEY_WIDTH + 1));
        let least = self.field.map_or(self.title.chars().count(), |_| measure);
        let width = widths.fold(least, usize::max) + 2 * side;
        let frame = area.middle(width, lines.len() + answers + 2 * edge);
        // A blank column each side keeps the story's words from running into the frame.
        let clearing = area.middle(width + 2, frame.height);
        screen.fill(clearing, ' ', theme.text);
        art::panel(screen, frame, self.title);
        if over_foot {
            screen.reserve_status(Rect::default(), theme.faint);
        }
        let (above, below) = frame.inset(side, edge).split_top(lines.len());
        for (y, line) in (above.y..).zip(&lines) {
            screen.line(above.x, y, line);
        }
        let first = (self.chosen + 1).saturating_sub(below.height);
        for (y, index) in (0..below.height).zip(first..self.choices.len()) {
            self.draw_choice(screen, below.row(y), index);
        }
        if let Some(typing) = self.field {
            screen.fill(below, ' ', theme.bar);
            typed_line(screen, below, typing, theme.bar);
        }
        if self.any_key {
            screen.button(whole, Key::Enter);
        }
    }

    fn lines(&self, screen: &Screen, measure: usize) -> Vec<Line> {
        let theme = screen.theme();
        let remarks = self.remarks.iter().map(|remark| within(remark, measure));
        let mut lines = Vec::from_iter(remarks.map(|remark| Line::new(theme.text, remark)));
        lines.extend((!lines.is_empty()).then(Line::default));
        for question in self.question.lines() {
            lines.push(Line::new(theme.strong, question));
        }
        lines.extend((!lines.is_empty() && self.field.is_none()).then(Line::default));
        if self.any_key {
            lines.push(Line::marked(
                "Press {Enter} to go on.",
                theme.text,
                theme.key,
            ));
        }
        lines.iter().flat_map(|line| line.wrap(measure)).collect()
    }

    fn draw_choice(&self, screen: &mut Screen, row: Rect, index: usize) {
        let (theme, (key, label)) = (screen.theme(), self.choices[index]);
        let [key_style, style] = match index == self.chosen {
            true => [theme.bar_key(), theme.bar],
            false => [theme.key, theme.text],
        };
        screen.fill(row, ' ', style);
        screen.put(row.x + 1, row.y, key, key_style);
        let rest = row.split_left(KEY_WIDTH).1;
        screen.text(rest.x, row.y, text::fit(label, rest.width), style);
        screen.button(row, Key::Char(key));
    }
}

/// A row of a list loses its last column sooner than wrap.
fn within(remark: &str, measure: usize) -> &str {
    match remark.rsplit_once("  ") {
        Some((start, _)) if remark.chars().count() > measure && !start.trim().is_empty() => {
            start.trim_end()
        }
        _ => remark,
    }
}
