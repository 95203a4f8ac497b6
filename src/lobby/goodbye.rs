//! The end of a call.

use kit::{Color, Ended, Line, Style, Terminal, art};
use term::Session;

use super::{Stop, scenery};
use crate::settings::Settings;

/// The closing screen. It stays up after the line closes, so it needs no delay.
pub async fn show(term: &mut Session, settings: &Settings) -> Result<(), Ended> {
    let board = &settings.config.board;
    let thanks = Line::new(Style::NORMAL, "Thank you for calling ").then(Style::BOLD, &board.name);
    if let Some(art) = settings
        .goodbye
        .as_ref()
        .filter(|_| term.look().has_color())
    {
        scenery::roll_art(term, art).await?;
    } else if term.look().is_plain() {
        term.println(&format!("\n{}. Goodbye!", thanks.text()));
    } else {
        let screen = term.screen();
        screen.clear();
        let x = screen.area().center(art::logo_width("Goodbye"));
        art::logo(screen, x, 1, "Goodbye", Color::Magenta, Color::Blue);
        scenery::stars(screen, 0);
        scenery::street(screen, 7, &settings.catalog.open.ranked(), Color::Black);
        screen.centered_line(18, &thanks);
        screen.centered(
            19,
            "The boards start afresh every Monday. Goodbye!",
            Style::NORMAL,
        );
    }
    Ok(())
}

/// Says why a call is ending, if it was not the caller's own choice.
pub fn farewell(term: &mut Terminal, outcome: &Result<(), Stop>) {
    let why = match outcome {
        Ok(()) | Err(Stop::Ended(Ended::HungUp)) => return,
        Err(Stop::Refused(why)) => why,
        Err(Stop::Ended(Ended::TimeUp)) => "Your time is up. Thank you for playing!",
        Err(Stop::Ended(Ended::Idle)) => "You have been idle for too long. Goodbye!",
        Err(Stop::Ended(Ended::Flooding)) => "Too much input at once. Goodbye.",
        Err(Stop::Ended(Ended::Kicked)) => "The sysop has ended this call.",
        Err(Stop::Ended(Ended::Replaced)) => {
            "A newer call has taken the place of this one. Goodbye!"
        }
        Err(Stop::Ended(Ended::PasswordChanged)) => {
            "Your password has been changed. Please call again."
        }
        Err(Stop::Ended(Ended::Shutdown)) => "The board is shutting down. Please call again soon.",
    };
    term.print("\n");
    for line in textwrap::wrap(why, term.size().width.saturating_sub(1)) {
        term.print_line(&Line::new(Color::Yellow.ink(), line));
    }
}
