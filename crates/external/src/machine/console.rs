//! The machine's own screen and keyboard on the sysop's terminal, for a door's set-up programs.

use std::io;
use std::time::Duration;

use chrono::NaiveDateTime;
use dos::{Machine, Status};
use term::{Color, Event, Key, Style, Terminal};
use tokio::time::Instant;

use super::Job;
use crate::Program;
use crate::relay::{ESCAPE_HINT, ESCAPE_PRESSES};

/// Terminals have no agreed way to send Alt, so this key stands for it.
const ALT: Key = Key::Ctrl('a');

/// Runs `words` in the door's folder, or a DOS prompt if there are none. Returns the calls and
/// commands that the machine could not carry out.
pub async fn run_console(
    program: &Program,
    words: &[String],
    now: NaiveDateTime,
    term: &mut Terminal,
) -> io::Result<Vec<String>> {
    program.make_folder()?;
    let node_folder = tempfile::tempdir()?;
    let job = Job::without_caller(program, words, now);
    let mut machine = job.machine([&program.folder, node_folder.path()], true)?;
    // Without a screen, the notice would be a line of text that the screen then wipes out.
    draw(&machine, term);
    term.notice(&format!(
        "Ctrl-A stands for Alt. To leave at once, press {ESCAPE_HINT}."
    ));
    let (mut last_key, mut escapes) = (None, 0);
    loop {
        let rest = match machine.run() {
            Status::Busy => Duration::ZERO,
            Status::Waiting { until } => until.saturating_sub(machine.now()),
            Status::Ended(outcome) => {
                // What a program says as it ends would go with the full screen.
                term.println(&machine.screen().text());
                outcome.map_err(io::Error::other)?;
                break;
            }
        };
        let sent = machine.line().output().len();
        machine.line().consume(sent);
        draw(&machine, term);
        // A deadline that has passed would come before any key.
        let deadline = Instant::now() + rest.max(Duration::from_millis(1));
        let key = match term.next(Some(deadline)).await {
            Ok(Event::Key(key)) => key,
            Ok(_) => continue,
            Err(_) => break,
        };
        escapes = if key == Key::Ctrl('x') {
            escapes + 1
        } else {
            0
        };
        if escapes == ESCAPE_PRESSES {
            break;
        }
        match (last_key.take(), key) {
            (Some(ALT), Key::Char(ch)) => drop(machine.press(dos::Key::Alt(ch))),
            (None, ALT) => last_key = Some(ALT),
            _ => drop(pc_key(key).map(|key| machine.press(key))),
        }
    }
    Ok(machine.notices().to_vec())
}

/// A window of fewer than 25 rows shows the part that has the cursor.
fn draw(machine: &Machine, term: &mut Terminal) {
    let (shown, height) = (machine.screen(), term.size().height);
    let cursor = shown
        .cursor
        .map(|at| (at.column.into(), usize::from(at.row)));
    let top = cursor.map_or(0, |(_, row)| (row + 1).saturating_sub(height));
    let screen = term.whole_screen();
    for (y, row) in shown.rows.iter().skip(top).enumerate() {
        for (x, cell) in row.iter().enumerate() {
            screen.put(x, y, cell.to_char(), style(cell.attribute));
        }
    }
    screen.set_cursor(cursor.map(|(x, y)| (x, y - top)));
}

/// The PC's colour numbers have red and blue the other way round from ANSI's.
fn style(attribute: u8) -> Style {
    let color = |number: u8| {
        Color::from_index((number & 0b1010) | ((number & 1) << 2) | ((number & 4) >> 2))
    };
    color(attribute & 15).on(color((attribute >> 4) & 7))
}

fn pc_key(key: Key) -> Option<dos::Key> {
    Some(match key {
        Key::Char(ch) => dos::Key::Char(ch),
        Key::Ctrl(letter) => dos::Key::Char((letter as u8 & 0x1f).into()),
        Key::Enter => dos::Key::Char('\r'),
        Key::Backspace => dos::Key::Char('\x08'),
        Key::Tab => dos::Key::Char('\t'),
        Key::Esc => dos::Key::Char('\x1b'),
        Key::BackTab => dos::Key::BackTab,
        Key::Up => dos::Key::Up,
        Key::Down => dos::Key::Down,
        Key::Left => dos::Key::Left,
        Key::Right => dos::Key::Right,
        Key::Home => dos::Key::Home,
        Key::End => dos::Key::End,
        Key::PageUp => dos::Key::PageUp,
        Key::PageDown => dos::Key::PageDown,
        Key::Insert => dos::Key::Insert,
        Key::Delete => dos::Key::Delete,
        Key::F(number) => dos::Key::Function(number),
        Key::Click(_) => return None,
    })
}
