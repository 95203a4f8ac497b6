//! Short messages and questions, in a box over whatever is on the screen.

use crate::{Display, Ended, Key, Line, Look, Rect, Screen, Size, Style, Terminal, Theme, art};

const TEXT_WIDTH: usize = 60;

/// Draws a box in the middle of the screen, with `lines` centred in it.
pub fn dialog(screen: &mut Screen, theme: Theme, lines: &[Line]) {
    let width = lines.iter().map(Line::width).max().unwrap_or(0) + 8;
    let height = lines.len() + 4;
    let top = screen.size().height.saturating_sub(height) / 2;
    let area = Rect::new(screen.area().center(width), top, width, height);
    art::double_frame(screen, area, theme.heading());
    for (y, line) in (top + 2..).zip(lines) {
        screen.centered_line(y, line);
    }
}

/// Shows `text` until a key is pressed, then puts the screen back.
pub async fn message(term: &mut Terminal, theme: Theme, text: &str) -> Result<(), Ended> {
    ask(term, theme, text, "Press {Enter} to go on.", |_| Some(())).await
}

/// Asks a question, then puts the screen back. Enter gives `default`, and Esc is no.
pub async fn confirm(
    term: &mut Terminal,
    theme: Theme,
    question: &str,
    default: bool,
) -> Result<bool, Ended> {
    let keys = if default { "[{Y}/{n}]" } else { "[{y}/{N}]" };
    ask(term, theme, question, keys, |key| match key.upper() {
        Key::Char('Y') => Some(true),
        Key::Char('N') | Key::Esc => Some(false),
        Key::Enter => Some(default),
        _ => None,
    })
    .await
}

async fn ask<T>(
    term: &mut Terminal,
    theme: Theme,
    text: &str,
    keys: &str,
    answer: impl Fn(Key) -> Option<T>,
) -> Result<T, Ended> {
    let keys = Line::marked(keys, Style::NORMAL, theme.key());
    let narrow = term.size().width < TEXT_WIDTH + 8 || term.size().height < 18;
    let behind = if term.look().is_plain() || (narrow && !term.is_full_screen()) {
        term.print(&format!(
            "\n{} ",
            textwrap::fill(
                &format!("{text} {}", keys.text()),
                term.size().width.min(80).saturating_sub(2)
            )
        ));
        None
    } else {
        let wrapped = textwrap::wrap(text, TEXT_WIDTH).into_iter();
        let mut lines: Vec<Line> = wrapped.map(|line| Line::new(Style::BOLD, line)).collect();
        lines.extend([Line::default(), keys]);
        let behind = term.screen().clone();
        term.screen().set_cursor(None);
        dialog(term.screen(), theme, &lines);
        Some(behind)
    };
    let answer = loop {
        if let Some(answer) = answer(term.key().await?) {
            break answer;
        }
    };
    match behind {
        Some(behind) => {
            term.screen().paste(&behind);
            term.screen().set_cursor(behind.cursor());
        }
        None => term.print("\n"),
    }
    Ok(answer)
}

/// Tells a plain terminal that `game` needs cursor addressing, and lets it try as a mono one.
/// A window that is too small is told so too. Says whether to go on. The host restores the terminal's look when the door returns.
pub async fn with_cursor_addressing(
    term: &mut Terminal,
    theme: Theme,
    game: &str,
) -> Result<bool, Ended> {
    let look = term.look();
    if !look.is_plain() {
        return with_room(term, theme, game).await;
    }
    let question = format!(
        "{game} needs cursor addressing, which your terminal does not seem to have. Try anyway?"
    );
    let trying = confirm(term, theme, &question, false).await?;
    if trying {
        term.set_look(Look::new(Display::Mono, look.charset));
    }
    Ok(trying)
}

async fn with_room(term: &mut Terminal, theme: Theme, game: &str) -> Result<bool, Ended> {
    let Size { width, height } = term.size();
    if term.size().within(Size::STANDARD) == Size::STANDARD {
        return Ok(true);
    }
    term.print("\n");
    let question = format!("{game} needs 80x24, and your window is {width}x{height}. Try anyway?");
    confirm(term, theme, &question, true).await
}
