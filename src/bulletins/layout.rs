//! What a bulletin looks like.

use ansi_term::{ANSIStrings, Colour};
use kit::{Board, Cell, Color, DoorInfo, Line, Look, Screen, Size, Style, art};

/// One less than the screen, because a full line wraps early on BBS terminals.
pub(super) const WIDTH: usize = 79;
/// Many BBSes run codes such as `@HANGUP@` and `|CL` that they find in a bulletin.
const BBS_CODES: [char; 3] = ['@', '|', '`'];

/// ASCII, with DOS line ends.
pub(super) fn plain(board: &Board, door: &DoorInfo, table: &[Line]) -> Vec<u8> {
    let title = format!("{} at {}", door.title, board.name);
    let mut lines = vec![
        title.clone(),
        "=".repeat(title.chars().count()),
        String::new(),
    ];
    lines.extend(table.iter().map(Line::text));
    let ascii = |line: &String| {
        let line = text::fit(line.trim_end(), WIDTH).chars();
        line.map(|ch| defuse(char::from(text::ascii(ch))) as u8)
            .chain(*b"\r\n")
            .collect::<Vec<u8>>()
    };
    lines.iter().flat_map(ascii).collect()
}

/// CP437 and colour codes, with no cursor movement, so that any BBS can page it.
pub(super) fn ansi(board: &Board, door: &DoorInfo, table: &[Line]) -> Vec<u8> {
    let top = art::LOGO_HEIGHT + 3;
    let size = Size {
        width: WIDTH,
        height: top + table.len() + 1,
    };
    let mut screen = Screen::new(size, Look::ANSI);
    let area = screen.area();
    let logo_x = area.center(art::logo_width(door.door_name()));
    art::logo(
        &mut screen,
        logo_x,
        0,
        door.door_name(),
        door.theme.key.foreground(),
        door.theme.base,
    );
    let title = Line::new(Style::BOLD, &*door.title).then(Style::NORMAL, " at ");
    screen.centered_line(top - 3, &title.then(door.theme.heading, &board.name));
    art::rule(&mut screen, 0, top - 2, WIDTH, door.theme.base);
    let x = area.center(table.iter().map(Line::width).max().unwrap_or(0));
    for (y, line) in (top - 1..).zip(table) {
        screen.line(x, y, line);
    }
    art::rule(&mut screen, 0, size.height - 1, WIDTH, door.theme.base);
    let rows = (0..screen.size().height).map(|y| paint(&row(&screen, y)) + "\r\n");
    rows.flat_map(|row| encode(&row)).collect()
}

fn encode(row: &str) -> Vec<u8> {
    let byte = |ch| text::cp437::from_char(ch).unwrap_or_else(|| text::ascii(ch));
    row.chars()
        .map(byte)
        .map(|byte| {
            if byte.is_ascii() {
                defuse(byte.into()) as u8
            } else {
                byte
            }
        })
        .collect()
}

fn defuse(ch: char) -> char {
    if BBS_CODES.contains(&ch) { '_' } else { ch }
}

fn row(screen: &Screen, y: usize) -> Line {
    let cells = &screen.row(y)[..screen.row_text(y).chars().count()];
    let blank = |cell: &Cell| *cell == Cell::BLANK;
    // A blank takes the colour of the text before it, which keeps a name in one piece.
    let mut line = Line::default();
    for cell in cells {
        match line.0.last_mut() {
            Some((style, text))
                if *style == cell.style()
                    || (blank(cell) && style.background() == Color::Black) =>
            {
                text.push(cell.ch());
            }
            _ => line.0.push((cell.style(), cell.ch().into())),
        }
    }
    line
}

/// A line with colour codes, ending in the terminal's own colours.
pub fn paint(line: &Line) -> String {
    const COLOURS: [Colour; 8] = [
        Colour::Black,
        Colour::Red,
        Colour::Green,
        Colour::Yellow,
        Colour::Blue,
        Colour::Purple,
        Colour::Cyan,
        Colour::White,
    ];
    let span = |(style, text): &(Style, String)| {
        let (ink, paper) = (style.foreground(), style.background());
        let pen = ansi_term::Style {
            // Grey and white are left to the terminal, whose background may be light.
            foreground: (ink.dim() != Color::Gray).then_some(COLOURS[ink.dim() as usize]),
            background: (paper != Color::Black).then_some(COLOURS[paper as usize]),
            is_bold: ink.is_bright(),
            ..ansi_term::Style::default()
        };
        pen.paint(text.clone())
    };
    ANSIStrings(&line.0.iter().map(span).collect::<Vec<_>>()).to_string()
}
