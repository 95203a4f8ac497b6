//! The bars round a page, and text that is read a page at a time.

use crate::{Ended, Key, Line, Rect, Screen, Style, Terminal, Theme};

/// What [`chrome`] leaves free.
pub const BODY: Rect = Rect::new(2, 2, 76, 20);

/// Draws row 0: the title, and room for the time left.
pub fn title_bar(screen: &mut Screen, theme: Theme, title: &str) {
    let width = screen.size().width;
    let status_x = width.saturating_sub(Screen::STATUS_WIDTH + 4);
    screen.fill(Rect::new(0, 0, width, 1), ' ', theme.bar());
    if screen.look().has_color() && screen.look().has_blocks() {
        let glow = theme.base.bright().on(theme.base);
        screen.text(0, 0, "▓▒░", glow);
        screen.text(width.saturating_sub(3), 0, "░▒▓", glow);
    }
    screen.text(
        4,
        0,
        text::fit(title, status_x.saturating_sub(4)),
        theme.bar(),
    );
    screen.reserve_status(status_x, 0, theme.bar());
}

/// Draws the last row: keys in `{braces}` and what they do.
pub fn hints(screen: &mut Screen, theme: Theme, hints: &str) {
    let (width, y) = (screen.size().width, screen.size().height - 1);
    screen.fill(Rect::new(0, y, width, 1), ' ', Style::NORMAL);
    screen.centered_line(y, &Line::marked(hints, Style::NORMAL, theme.key()));
}

/// Starts a page: clears the screen and draws the title bar, a rule and the hints.
pub fn chrome(screen: &mut Screen, theme: Theme, title: &str, keys: &str) {
    screen.clear();
    title_bar(screen, theme, title);
    let size = screen.size();
    crate::art::rule(
        screen,
        0,
        size.height.saturating_sub(2),
        size.width,
        theme.base,
    );
    hints(screen, theme, keys);
}

/// Starts a page on a plain terminal.
pub fn plain_heading(term: &mut Terminal, title: &str) {
    term.println(&format!("\n{title}\n{}", "=".repeat(title.chars().count())));
}

/// Lays out text of ours, such as instructions. A line that begins with `# ` is a heading,
/// `{braces}` mark keys, and long lines wrap under their own indent.
pub fn article(source: &str, theme: Theme) -> Vec<Line> {
    let mut lines = Vec::new();
    for paragraph in source.lines() {
        if let Some(heading) = paragraph.strip_prefix("# ") {
            lines.push(Line::new(theme.border(), "■ ").then(theme.heading(), heading));
            continue;
        }
        let indent = &paragraph[..paragraph.len() - paragraph.trim_start().len()];
        let layout = textwrap::Options::new(BODY.width).subsequent_indent(indent);
        let mut marked = false;
        for line in textwrap::wrap(paragraph, layout) {
            let (first, second) = if marked {
                (theme.key(), Style::NORMAL)
            } else {
                (Style::NORMAL, theme.key())
            };
            lines.push(Line::marked(&line, first, second));
            marked ^= line.matches(['{', '}']).count() % 2 == 1;
        }
    }
    lines
}

/// Shows `lines` a page at a time, centred as a block, until the caller has read them.
pub async fn pages(
    term: &mut Terminal,
    theme: Theme,
    title: &str,
    lines: &[Line],
) -> Result<(), Ended> {
    let count = lines.len().div_ceil(BODY.height).max(1);
    let x = BODY.center(lines.iter().map(Line::width).max().unwrap_or(0));
    if term.look().is_plain() {
        plain_heading(term, title);
    }
    let mut page = 0;
    while page < count {
        let shown = lines.iter().skip(page * BODY.height).take(BODY.height);
        let last = page + 1 == count;
        if term.look().is_plain() {
            shown.for_each(|line| term.println(line.text().trim_end()));
            term.print(if last {
                "\nPress Enter to go on. "
            } else {
                "Enter for more, Q to stop. "
            });
        } else {
            let keys = match count {
                1 => "{Enter} Go on".to_owned(),
                _ => format!(
                    "Page {} of {count}   {{Enter}} Next   {{B}} Back   {{Q}} Done",
                    page + 1
                ),
            };
            let screen = term.screen();
            chrome(screen, theme, title, &keys);
            for (row, line) in shown.enumerate() {
                screen.line(x, BODY.y + row, line);
            }
        }
        page = match term.key().await?.upper() {
            Key::Char('Q') | Key::Esc => count,
            Key::Char('B') | Key::Up | Key::Left | Key::PageUp if count > 1 => {
                page.saturating_sub(1)
            }
            _ => page + 1,
        };
        if term.look().is_plain() {
            term.print("\n");
        }
    }
    Ok(())
}
