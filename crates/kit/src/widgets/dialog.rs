//! Short messages and questions, in a box over whatever is on the screen.

use super::{one_key, prompt};
use crate::{Display, Ended, Key, Line, Look, Rect, Screen, Size, Terminal, art};

const TEXT_WIDTH: usize = 60;
const YES: &str = "{Y} Yes";
const NO: &str = "{N} No";

/// Draws a box in the middle of the screen, with `lines` wrapped and centred in it. Where they
/// are too many, the last ones before the final line are left out. Returns the final line's row.
pub fn dialog(screen: &mut Screen, lines: &[Line]) -> Rect {
    let area = screen.area();
    let side = if area.width < TEXT_WIDTH + 8 { 2 } else { 4 };
    let room = TEXT_WIDTH.min(area.width.saturating_sub(2 * side));
    let mut rows: Vec<Line> = lines.iter().flat_map(|line| line.wrap(room)).collect();
    while rows.len() > 1 && rows.len() + 2 > area.height {
        rows.remove(rows.len() - 2);
    }
    let edge = if rows.len() + 6 > area.height { 1 } else { 2 };
    let width = rows.iter().map(Line::width).max().unwrap_or(0);
    let frame = area.middle(width + 2 * side, rows.len() + 2 * edge);
    art::double_frame(screen, frame, screen.theme().highlight());
    let inside = frame.inset(side, edge);
    screen.paragraphs(inside, &rows);
    inside.split_bottom(1).1
}

/// Shows `text` until a key is pressed, then puts the screen back.
pub async fn message(term: &mut Terminal, text: &str) -> Result<(), Ended> {
    ask(term, text, None).await.map(drop)
}

/// Asks a question, then puts the screen back. Enter gives `default`, and Esc is no.
pub async fn confirm(term: &mut Terminal, question: &str, default: bool) -> Result<bool, Ended> {
    ask(term, question, Some(default)).await
}

/// With no `default` there is no question, and any key will do.
async fn ask(term: &mut Terminal, text: &str, default: Option<bool>) -> Result<bool, Ended> {
    let keys = match default {
        None => "Press {Enter} to go on.",
        Some(true) => "[{Y}/{n}]",
        Some(false) => "[{y}/{N}]",
    };
    let answer = |key: Key| match (default, key.upper()) {
        (None, _) | (_, Key::Char('Y')) => Some(true),
        (_, Key::Char('N') | Key::Esc) => Some(false),
        (_, Key::Enter) => default,
        _ => None,
    };
    if term.needs_lines() {
        prompt(term, &format!("\n{text} {}", keys.replace(['{', '}'], "")));
        loop {
            if let Some(answer) = answer(one_key(term).await?) {
                term.print("\n");
                return Ok(answer);
            }
        }
    }
    let (behind, window) = (term.screen().clone(), term.size());
    let mut resized = !window.holds(behind.size());
    loop {
        resized |= term.size() != window;
        let screen = if resized {
            term.new_screen()
        } else {
            term.screen()
        };
        draw_question(screen, text, keys, default.is_some());
        if let Some(answer) = term.key_or_redraw().await?.and_then(answer) {
            term.restore_screen(behind);
            return Ok(answer);
        }
    }
}

fn draw_question(screen: &mut Screen, text: &str, keys: &str, yes_or_no: bool) {
    let theme = screen.theme();
    let marked = |text: &str| Line::marked(text, theme.text, theme.key);
    let mut lines: Vec<Line> = text
        .lines()
        .map(|line| Line::new(theme.strong, line))
        .collect();
    let keys = marked(&if yes_or_no {
        format!("{YES}   {NO}   {keys}")
    } else {
        keys.to_owned()
    });
    lines.extend([Line::default(), keys.clone()]);
    screen.set_cursor(None);
    screen.remove_buttons(screen.area());
    let row = dialog(screen, &lines).middle(keys.width(), 1);
    if yes_or_no {
        let (yes, rest) = row.split_left(marked(YES).width() + 1);
        screen.button(yes, Key::Char('Y'));
        screen.button(rest.split_left(marked(NO).width() + 3).0, Key::Char('N'));
    } else {
        screen.button(screen.area(), Key::Enter);
    }
}

/// Tells a plain terminal that `game` needs cursor addressing, and lets it try as a mono one.
/// A window that is too small is told so too. Says whether to go on. The host restores the
/// terminal's look when the door returns.
pub async fn with_cursor_addressing(term: &mut Terminal, game: &str) -> Result<bool, Ended> {
    let look = term.look();
    if !look.is_plain() {
        return with_room(term, game).await;
    }
    let question = format!(
        "{game} needs cursor addressing, which your terminal does not seem to have. Try anyway?"
    );
    let trying = confirm(term, &question, false).await?;
    if trying {
        term.set_look(Look::new(Display::Mono, look.charset));
    }
    Ok(trying)
}

async fn with_room(term: &mut Terminal, game: &str) -> Result<bool, Ended> {
    if term.size().holds(Size::SMALLEST) {
        return Ok(true);
    }
    let [least, window] =
        [Size::SMALLEST, term.size()].map(|size| format!("{}x{}", size.width, size.height));
    let question = format!("{game} needs {least}, and your window is {window}. Try anyway?");
    confirm(term, &question, true).await
}
