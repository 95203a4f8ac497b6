//! The foot of a round: the news, the question, and buttons for the keys that answer it.

use kit::{Key, Line, Rect, Screen};

use super::Page;
use crate::rules::Round;
use crate::words::{self, Prompt};

const FIELD_WIDTHS: [usize; 2] = [8, 32];
/// The rows of a button with an edge above and below, which a thumb can hit.
const TALL: usize = 3;

/// A key, its name, and what it does: in full and in brief.
type Button = (Key, String, [&'static str; 2]);

/// Returns the field, if the answer is a line.
pub fn ask(screen: &mut Screen, area: Rect, page: &Page, prompt: Prompt) -> Rect {
    let theme = screen.theme();
    let question = Line::marked(&prompt.text(), theme.text, theme.key);
    let takes_line = matches!(
        prompt,
        Prompt::Answer | Prompt::LastTry | Prompt::BonusAnswer
    );
    let field = if takes_line { FIELD_WIDTHS } else { [0; 2] };
    let buttons = buttons(prompt, page.round);
    arrange(screen, area, page.news, &question, field, &buttons)
}

/// For a player who can only wait or leave. `remark` stands in the question's place.
pub fn wait(screen: &mut Screen, area: Rect, news: &Line, remark: &Line, leaves: Key) {
    let name = if leaves == Key::Esc { "Esc" } else { "Q" };
    let button = (leaves, name.into(), ["Leave"; 2]);
    arrange(screen, area, news, remark, [0; 2], &[button]);
}

fn arrange(
    screen: &mut Screen,
    area: Rect,
    told: &Line,
    question: &Line,
    [least, most]: [usize; 2],
    buttons: &[Button],
) -> Rect {
    let news = told.wrap(area.width).len();
    let asked = question.width() + 1;

    let inline = labels(
        screen,
        buttons,
        area.width.saturating_sub(asked + least + 3),
    );
    let (above, mut line) = area.split_bottom(1);
    let field;
    if let Some(labels) = inline.filter(|_| above.height <= news) {
        let width = row_width(&labels);
        field = most.min(area.width - asked - width - 3);
        let gap = if most > 0 { 2 } else { 0 };
        line = line.middle(asked + field + gap + width, 1);
        draw_buttons(screen, line.split_right(width).1, &labels);
        tell(screen, above, told);
    } else {
        let height = if area.height > TALL + news { TALL } else { 1 };
        let (above, row) = area.split_bottom(height);
        let labels = labels(screen, buttons, area.width.saturating_sub(1));
        draw_buttons(screen, row, &labels.unwrap_or_default());
        // Long news comes only before a move or a start, whose buttons speak for themselves.
        if above.height <= news {
            tell(screen, above, told);
            return Rect::default();
        }
        let (above, row) = above.split_bottom(1);
        tell(screen, above, told);
        field = most.min(area.width.saturating_sub(asked));
        line = row.middle(asked + field, 1);
    }
    screen.line(line.x, line.y, question);
    Rect::new(line.x + asked, line.y, field, 1)
}

pub fn tell(screen: &mut Screen, area: Rect, news: &Line) {
    screen.paragraphs(area, std::slice::from_ref(news));
}

pub fn spinning(screen: &mut Screen, area: Rect) {
    let theme = screen.theme();
    let lines = words::SPINNING.map(|text| Line::marked(text, theme.text, theme.key));
    screen.paragraphs(area, &lines);
    screen.button(area, Key::Char(' '));
}

fn buttons(prompt: Prompt, round: &Round) -> Vec<Button> {
    let escape = |label| (Key::Esc, "Esc".into(), [label; 2]);
    let erase = || (Key::Backspace, "Bksp".into(), ["Erase", ""]);
    let solving = |label| {
        vec![
            (Key::Enter, "Enter".into(), ["Solve", ""]),
            erase(),
            escape(label),
        ]
    };
    match prompt {
        Prompt::Move => words::moves(round)
            .map(|(key, labels)| (Key::Char(key), key.into(), labels))
            .collect(),
        Prompt::Consonant => vec![escape("Leave")],
        Prompt::Vowel => vec![escape("Back")],
        Prompt::Answer => solving("Back"),
        Prompt::LastTry | Prompt::BonusAnswer => solving("Leave"),
        Prompt::Pick { .. } => vec![erase(), escape("Leave")],
        Prompt::Start => vec![
            (Key::Enter, "Enter".into(), ["Start", ""]),
            erase(),
            escape("Leave"),
        ],
    }
}

/// The fullest labels with which the buttons fit in `width`.
fn labels(screen: &Screen, buttons: &[Button], width: usize) -> Option<Vec<(Key, Line)>> {
    let theme = screen.theme();
    let forms = [(0, " "), (1, " "), (1, "")].into_iter();
    let mut rows = forms.map(|(form, margin)| {
        let label = |(key, name, labels): &Button| {
            let label = format!("{}{margin}", format!(" {}", labels[form]).trim_end());
            let name = Line::new(theme.bar_key(), format!("{margin}{name}"));
            (*key, name.then(theme.bar, label))
        };
        Vec::from_iter(buttons.iter().map(label))
    });
    rows.find(|labels| row_width(labels) <= width)
}

fn row_width(labels: &[(Key, Line)]) -> usize {
    let with_gaps: usize = labels.iter().map(|(_, label)| label.width() + 1).sum();
    with_gaps.saturating_sub(1)
}

fn draw_buttons(screen: &mut Screen, area: Rect, labels: &[(Key, Line)]) {
    let edge = screen.theme().bar.background().ink();
    let mut x = area.center(row_width(labels));
    for (key, label) in labels {
        let place = Rect::new(x, area.y, label.width(), area.height);
        if area.height == TALL && screen.look().has_color_blocks() {
            screen.fill(place.row(0), '▄', edge);
            screen.fill(place.row(TALL - 1), '▀', edge);
        }
        screen.button(place, *key);
        x = screen.line(x, area.y + area.height / 2, label) + 1;
    }
}
