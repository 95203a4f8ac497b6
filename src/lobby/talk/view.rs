//! How a conversation looks.

use kit::widgets::{hints, title_bar};
use kit::{Color, Line, Rect, Screen, Style, Theme, art};

use super::conversation::{Conversation, Kind, Said, Voice};
use crate::lobby::scenery;

/// Only the first row of a line begins at the margin, so no text can pass for a line of another's.
const INDENT: &str = "  ";
const TIME: &str = "%H:%M ";
const TIME_WIDTH: usize = 6;
/// What a page needs for the times of its lines, and for a panel of those in the room.
const TIMED_WIDTH: usize = 50;
const SIDE_BY_SIDE: usize = 70;
const PEOPLE_WIDTH: usize = 22;
/// The rows that it needs for a frame, and for a headline above that.
const FRAMED_ROWS: usize = 12;
const HEADED_ROWS: usize = 21;

/// A caller's name is always between angle brackets, so none can be taken for the sysop.
fn name(voice: &Voice, theme: Theme) -> Line {
    match voice {
        Voice::Caller(name, _) | Voice::Own(name) => Line::new(theme.faint, "<")
            .then(paint(voice, theme), name)
            .then(theme.faint, ">"),
        Voice::Sysop => Line::new(paint(voice, theme), "[Sysop]"),
    }
}

impl std::fmt::Display for Voice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&name(self, Theme::BOARD).text())
    }
}

fn paint(voice: &Voice, theme: Theme) -> Style {
    match voice {
        Voice::Caller(_, number) => scenery::paint(*number).bright().ink(),
        Voice::Own(_) => theme.key,
        Voice::Sysop => Color::Yellow.on(Color::Red),
    }
}

fn listed(voice: &Voice) -> &str {
    match voice {
        Voice::Caller(name, _) | Voice::Own(name) => name,
        Voice::Sysop => "[Sysop]",
    }
}

pub(super) fn who_is_here(people: &[Voice]) -> String {
    format!(
        "Here: {}",
        Vec::from_iter(people.iter().map(listed)).join(", ")
    )
}

pub(super) fn rows(said: &Said, theme: Theme, width: usize, timed: bool) -> Vec<Line> {
    let (line, time) = match said {
        Said::Line(by, at, text) => {
            let style = if matches!(by, Voice::Own(_)) {
                theme.text
            } else {
                theme.strong
            };
            (
                name(by, theme).then(style, format!(" {text}")),
                at.format(TIME).to_string(),
            )
        }
        Said::Note(text) => (Line::new(theme.faint, format!("* {text}")), String::new()),
    };
    let (margin, time) = if timed {
        (TIME_WIDTH, time.as_str())
    } else {
        (0, "")
    };
    let mut rows = line.wrap(width.saturating_sub(margin + INDENT.len()).max(1));
    for (index, row) in rows.iter_mut().enumerate() {
        let start = match index {
            0 => format!("{time:margin$}"),
            _ => format!("{:margin$}{INDENT}", ""),
        };
        row.0.insert(0, (theme.faint, start));
    }
    rows
}

/// Returns how many lines are wholly in view.
pub(super) fn draw(screen: &mut Screen, page: &Conversation) -> usize {
    let (theme, width) = (screen.theme(), screen.size().width);
    let (heading, headline) = match page.kind {
        Kind::Room => ("Chat room", "Chat room"),
        Kind::Private => ("Messages", "Psst"),
        Kind::Sysop => ("Sysop", "Hotline"),
    };
    title_bar(screen, &format!("Talk · {heading}"));
    let mut area = hints(screen, &keys(page, width));
    if area.height >= HEADED_ROWS {
        let sky;
        (sky, area) = area.split_top(art::LOGO_HEIGHT + 1);
        scenery::name(screen, sky.split_top(1).1, headline);
    }
    let has_panel = page.kind == Kind::Room && width >= SIDE_BY_SIDE && area.height >= FRAMED_ROWS;
    if has_panel {
        let side;
        (area, side) = area.split_right(PEOPLE_WIDTH);
        draw_people(screen, side, &page.people);
    }
    let title = match page.kind {
        Kind::Room if !has_panel => crowd(&page.people, area.width.saturating_sub(6)),
        _ => page.title.clone(),
    };
    let (text, field) = draw_frame(screen, area, &title);
    let (prompt, field) = field.split_left(2);
    screen.text(prompt.x, prompt.y, text::fit(">", prompt.width), theme.key);
    let cursor = page.input.draw(screen, field, theme.bar);
    screen.set_cursor(Some((cursor, field.y)));
    draw_lines(screen, text, page)
}

fn keys(page: &Conversation, width: usize) -> String {
    let keys = [
        (width >= 44).then_some("{Enter} Send"),
        (width >= 56).then_some("{PgUp} Earlier"),
        page.can_ignore.then_some("{Tab} Ignore"),
        Some("{Esc} Leave"),
    ];
    Vec::from_iter(keys.into_iter().flatten()).join("   ")
}

/// Those in the room in one line, or else their number.
fn crowd(people: &[Voice], width: usize) -> String {
    let names = who_is_here(people);
    match names.chars().count() <= width {
        true => names,
        false => format!("{} here. /w lists them", people.len()),
    }
}

/// Returns the room for the lines, and the row to type in.
fn draw_frame(screen: &mut Screen, area: Rect, title: &str) -> (Rect, Rect) {
    let theme = screen.theme();
    if area.height < FRAMED_ROWS {
        let (top, rest) = area.split_top(1);
        screen.fill(top, '─', theme.border);
        let title = format!(" {} ", text::fit(title, top.width.saturating_sub(4)));
        screen.text(top.x + 1, top.y, &title, theme.heading);
        return rest.split_bottom(1);
    }
    art::panel(screen, area, title);
    let rule = area.row(area.height - 3);
    screen.fill(rule, '─', theme.border);
    screen.put(rule.x, rule.y, '├', theme.border);
    screen.put(rule.right() - 1, rule.y, '┤', theme.border);
    let (above, field) = area
        .inset(if screen.is_compact() { 1 } else { 2 }, 1)
        .split_bottom(1);
    (above.split_bottom(1).0, field)
}

fn draw_people(screen: &mut Screen, area: Rect, people: &[Voice]) {
    let (theme, inside) = (screen.theme(), area.inset(2, 1));
    art::panel(screen, area, &format!("{} here", people.len()));
    let mut y = inside.y;
    for (index, voice) in people.iter().enumerate() {
        // A long name takes two rows, since cutting it would take its tag off.
        let rows = Line::new(paint(voice, theme), listed(voice)).wrap(inside.width - 1);
        let is_last = index + 1 == people.len();
        if y + rows.len() + usize::from(!is_last) > inside.bottom() {
            screen.text(
                inside.x,
                y,
                &format!("and {} more", people.len() - index),
                theme.faint,
            );
            return;
        }
        for (indent, row) in rows.iter().enumerate() {
            screen.line(inside.x + indent.min(1), y, row);
            y += 1;
        }
    }
}

/// The newest is lowest.
fn draw_lines(screen: &mut Screen, area: Rect, page: &Conversation) -> usize {
    let (theme, timed) = (screen.theme(), area.width >= TIMED_WIDTH);
    let (mut y, mut shown) = (area.bottom(), 0);
    for said in page.lines.iter().rev().skip(page.skipped) {
        for row in rows(said, theme, area.width, timed).iter().rev() {
            if y == area.y {
                return shown;
            }
            y -= 1;
            screen.line(area.x, y, row);
        }
        shown += 1;
    }
    shown
}
