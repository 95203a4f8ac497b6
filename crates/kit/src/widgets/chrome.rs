//! The bars round a page.

use crate::{Key, Line, Rect, Screen, Style};

/// What parts one hint from the next, as they are written.
const HINT_GAP: &str = "   ";
/// The columns that a title leaves for the time left and the watchers.
const LEAST_STATUS: usize = 11;
/// A page lower than this has no rows to spare for blank ones and rules.
const ROOMY_HEIGHT: usize = 18;

/// Draws row 0: the title, and room for the time left. Parts of a title after ` · ` or `: `
/// are left out where they do not fit.
pub fn title_bar(screen: &mut Screen, title: &str) {
    let (theme, bar) = (screen.theme(), screen.area().row(0));
    screen.fill(bar, ' ', theme.bar);
    let glow = title_column(bar.width) - 1;
    if glow > 0 && screen.look().has_color_blocks() {
        let paper = theme.bar.background();
        screen.text(0, 0, "▓▒░", paper.bright().on(paper));
        screen.text(bar.width - glow, 0, "░▒▓", paper.bright().on(paper));
    }
    let inside = bar.inset(glow + 1, 0);
    let room = inside.width.saturating_sub(LEAST_STATUS);
    let mut title = title;
    while title.chars().count() > room
        && let Some((start, _)) = title.rsplit_once(" · ").or(title.rsplit_once(": "))
    {
        title = start;
    }
    let title = text::fit(title, room);
    screen.text(inside.x, 0, title, theme.bar);
    screen.reserve_status(inside.split_left(title.chars().count() + 1).1, theme.bar);
}

/// Where the title begins in a bar this wide: after a glow, if there is room for one.
pub(crate) fn title_column(width: usize) -> usize {
    if width < 60 { 1 } else { 4 }
}

/// Draws the foot of a page: keys in `{braces}` and what they do, three spaces apart. Each that
/// names one key can be clicked, and the others are left out when room is short.
/// Returns what is free between it and the title bar.
pub fn hints(screen: &mut Screen, hints: &str) -> Rect {
    let (theme, area) = (screen.theme(), screen.area());
    let read = |hint| (Line::marked(hint, theme.text, theme.key), key_of(hint));
    let mut hints: Vec<Hint> = hints.split(HINT_GAP).map(read).collect();
    let gap = if row_width(&hints, HINT_GAP.len()) < area.width {
        HINT_GAP.len()
    } else {
        2
    };
    if row_width(&hints, gap) >= area.width && hints.iter().any(|(_, key)| key.is_some()) {
        hints.retain(|(_, key)| key.is_some());
    }
    // The last cell of a screen is never shown.
    let rows = in_rows(hints, gap, area.width.saturating_sub(1));
    let (above, foot) = area.split_bottom(rows.len());
    screen.fill(foot, ' ', Style::NORMAL);
    screen.remove_buttons(foot);
    for (y, row) in (foot.y..).zip(&rows) {
        let mut x = foot.center(row_width(row, gap));
        for (line, key) in row {
            if let Some(key) = key {
                screen.button(Rect::new(x, y, line.width(), 1), *key);
            }
            x = screen.line(x, y, line) + gap;
        }
    }
    above.split_top(1).1
}

/// Draws the title bar and the hints, and returns the body between them, inside its margins.
pub fn chrome(screen: &mut Screen, title: &str, keys: &str) -> Rect {
    title_bar(screen, title);
    let free = hints(screen, keys);
    let margin = (free.width / 36).min(2);
    if screen.size().height < ROOMY_HEIGHT || free.height == 0 {
        return free.inset(margin, 0);
    }
    let base = screen.theme().base;
    crate::art::rule(screen, 0, free.bottom() - 1, free.width, base);
    free.inset(margin, 1)
}

type Hint = (Line, Option<Key>);

/// The key that a hint such as `{Enter} Play` begins with.
fn key_of(hint: &str) -> Option<Key> {
    let (name, _) = hint.strip_prefix('{')?.split_once('}')?;
    let letter = |text: &str| text.parse::<char>().ok();
    match (name, name.strip_prefix('^').and_then(letter)) {
        ("Enter", _) => Some(Key::Enter),
        ("Esc", _) => Some(Key::Esc),
        ("Tab", _) => Some(Key::Tab),
        ("Space", _) => Some(Key::Char(' ')),
        ("PgUp", _) => Some(Key::PageUp),
        ("PgDn", _) => Some(Key::PageDown),
        (_, Some(letter)) => Some(Key::Ctrl(letter.to_ascii_lowercase())),
        _ => letter(name).map(Key::Char),
    }
}

fn row_width(hints: &[Hint], gap: usize) -> usize {
    let with_gaps: usize = hints.iter().map(|(line, _)| line.width() + gap).sum();
    with_gaps.saturating_sub(gap)
}

fn in_rows(hints: Vec<Hint>, gap: usize, width: usize) -> Vec<Vec<Hint>> {
    let mut rows: Vec<Vec<Hint>> = Vec::new();
    for (hint, key) in hints {
        for line in hint.wrap(width) {
            match rows.last_mut() {
                Some(row) if row_width(row, gap) + gap + line.width() <= width => {
                    row.push((line, key))
                }
                _ => rows.push(vec![(line, key)]),
            }
        }
    }
    rows
}
