//! What is read a page at a time.

use super::{chrome, hints, one_key, plain_heading, prompt, say};
use crate::{Ended, Key, Line, Rect, Screen, Terminal, Theme};

/// The rows of a plain terminal that a page leaves for its heading and prompt.
const PLAIN_MARGIN: usize = 4;

/// Lays out text of ours, such as instructions. A line that begins with `# ` is a heading,
/// `{braces}` mark keys, and long lines wrap under their own indent.
pub fn article(source: &str, theme: Theme, width: usize) -> Vec<Line> {
    let paragraphs = source.lines().map(|line| match line.strip_prefix("# ") {
        Some(heading) => Line::new(theme.highlight(), "■ ").then(theme.heading, heading),
        None => Line::marked(line, theme.text, theme.key),
    });
    paragraphs.flat_map(|line| line.wrap(width)).collect()
}

/// Shows an [`article`] a page at a time.
pub async fn instructions(term: &mut Terminal, title: &str, source: &str) -> Result<(), Ended> {
    let theme = term.theme();
    pages(term, title, |width| article(source, theme, width)).await
}

/// Shows the `lines` for a width a page at a time, centred as a block, until they are read.
pub async fn pages(
    term: &mut Terminal,
    title: &str,
    lines: impl Fn(usize) -> Vec<Line>,
) -> Result<(), Ended> {
    pages_within(term, title, lines, |_, body| body)
        .await
        .map(drop)
}

/// The same, in the part of each screen that `room` returns, which may draw round it. Says
/// whether the caller read on to the end.
pub async fn pages_within(
    term: &mut Terminal,
    title: &str,
    lines: impl Fn(usize) -> Vec<Line>,
    room: impl Fn(&mut Screen, Rect) -> Rect,
) -> Result<bool, Ended> {
    if term.needs_lines() {
        let lines = lines(term.line_width());
        return Ok(print_pages(term, title, &lines, false).await? == Leaving::AtEnd);
    }
    let leafing = leaf_through(term, title, 0, |screen, body, page| {
        let body = room(screen, body);
        let lines = lines(body.width);
        let x = body.center(lines.iter().map(Line::width).max().unwrap_or(0));
        let mut pages = lines.chunks(body.height.max(1));
        let count = pages.len();
        for (y, line) in (body.y..).zip(pages.nth(page).unwrap_or_default()) {
            screen.line(x, y, line);
        }
        (count, false)
    });
    Ok(leafing.await? == Leaving::AtEnd)
}

/// Lets the caller go through full-screen pages. `draw` draws the one with a number, from 0,
/// in a body, and returns how many there are at that size.
pub async fn turn_pages(
    term: &mut Terminal,
    title: &str,
    mut draw: impl FnMut(&mut Screen, Rect, usize) -> usize,
) -> Result<(), Ended> {
    let draw = |screen: &mut Screen, body, page| (draw(screen, body, page), false);
    leaf_through(term, title, 0, draw).await.map(drop)
}

/// How the caller left some pages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leaving {
    Early,
    AtEnd,
    /// To watch a game that is on this page.
    Watch(usize),
}

/// Starts at `page`. `draw` also says whether its page has games to watch.
pub(super) async fn leaf_through(
    term: &mut Terminal,
    title: &str,
    mut page: usize,
    mut draw: impl FnMut(&mut Screen, Rect, usize) -> (usize, bool),
) -> Result<Leaving, Ended> {
    const ONLY_PAGE: &str = "{Enter} Go on";
    loop {
        let screen = term.new_screen();
        let body = chrome(screen, title, ONLY_PAGE);
        let (count, has_games) = draw(screen, body, page);
        let count = count.max(1);
        if page >= count {
            // A larger window needs fewer pages.
            page = count - 1;
            continue;
        }
        // These fit one row at any width, so the body stays as it was.
        let watch = if has_games { "   {W} Watch a game" } else { "" };
        let keys = match (count, screen.size().width) {
            (1, _) => format!("{ONLY_PAGE}{watch}"),
            (_, 60..) => format!(
                "Page {} of {count}   {{Enter}} Next   {{B}} Back{watch}   {{Q}} Done",
                page + 1
            ),
            _ if has_games => format!(
                "{}/{count}   {{Enter}} Next   {{W}} Watch   {{Q}} Done",
                page + 1
            ),
            _ => format!(
                "{}/{count}   {{Enter}} Next   {{B}} Back   {{Q}} Done",
                page + 1
            ),
        };
        hints(screen, &keys);
        page = match term.key_or_redraw().await?.map(Key::upper) {
            None => page,
            Some(Key::Char('Q') | Key::Esc) => return Ok(Leaving::Early),
            Some(Key::Char('W')) if has_games => return Ok(Leaving::Watch(page)),
            Some(Key::Char('B') | Key::Up | Key::Left | Key::PageUp) if count > 1 => {
                page.saturating_sub(1)
            }
            // A swipe or the mouse wheel must not sweep the last page away.
            Some(Key::PageUp | Key::PageDown) => (page + 1).min(count - 1),
            Some(_) => page + 1,
        };
        if page == count {
            return Ok(Leaving::AtEnd);
        }
    }
}

pub(super) async fn print_pages(
    term: &mut Terminal,
    title: &str,
    lines: &[Line],
    has_games: bool,
) -> Result<Leaving, Ended> {
    let rows = term
        .size()
        .height
        .saturating_sub(PLAIN_MARGIN)
        .max(PLAIN_MARGIN);
    let count = lines.len().div_ceil(rows).max(1);
    plain_heading(term, title);
    let mut page = 0;
    while page < count {
        for line in lines.iter().skip(page * rows).take(rows) {
            say(term, &line.text());
        }
        let last = page + 1 == count;
        prompt(
            term,
            match (last, has_games) {
                (true, false) => "\nPress Enter to go on.",
                (true, true) => "\nW for a replay. Press Enter to go on.",
                (false, false) => "Enter for more, Q to stop.",
                (false, true) => "W for a replay, Enter for more, Q to stop.",
            },
        );
        let key = one_key(term).await?;
        term.print("\n");
        page = match key.upper() {
            Key::Char('Q') | Key::Esc => return Ok(Leaving::Early),
            Key::Char('W') if has_games => return Ok(Leaving::Watch(page)),
            Key::Char('B') if count > 1 => page.saturating_sub(1),
            _ => page + 1,
        };
    }
    Ok(Leaving::AtEnd)
}
