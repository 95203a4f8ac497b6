//! The end of a call.

use std::time::Duration;

use kit::widgets::say;
use kit::{Color, Ended, Line, Screen, Terminal, art};
use term::Session;

use super::{Stop, scenery};
use crate::settings::Settings;

/// How long the closing screen stays up, unless a key is pressed. Once the line closes, SyncTERM
/// covers it and a BBS clears it.
const LINGER: Duration = Duration::from_secs(3);

/// The closing screen. The caller has said goodbye, so it no longer matters how the call ends.
pub async fn show(term: &mut Session, settings: &Settings) {
    if term.needs_lines() {
        let name = &settings.config.board.name;
        return say(term, &format!("\nThank you for calling {name}. Goodbye!"));
    }
    let art = scenery::showable(term, &settings.decor.goodbye);
    if let Some(art) = art {
        scenery::roll_art(term, art).await.ok();
    }
    let lingering = scenery::linger(term, LINGER, |screen| match art {
        Some(art) => scenery::draw_art(screen, art),
        None => draw(screen, settings),
    });
    lingering.await.ok();
}

fn draw(screen: &mut Screen, settings: &Settings) {
    let (theme, area) = (screen.theme(), screen.area());
    let words = [
        Line::new(theme.text, "Thank you for calling ")
            .then(theme.strong, &settings.config.board.name),
        Line::new(theme.text, "The boards start afresh every Monday. Goodbye!"),
    ];
    let rows: usize = words
        .iter()
        .map(|line| line.wrap(area.width.saturating_sub(2)).len())
        .sum();
    // The last rows stay free for whatever the caller's own program prints.
    let (picture, foot) = area
        .split_bottom(2)
        .0
        .middle(area.width, 18 + rows)
        .split_bottom(rows);
    let (sky, street) = picture.split_top(art::LOGO_HEIGHT + 2);
    art::headline(screen, sky, "Goodbye", Color::Magenta, theme.base);
    art::sparkles(screen, sky);
    scenery::street(
        screen,
        street.split_bottom(1).0,
        &settings.catalog.open.ranked(),
        Color::Black,
    );
    screen.paragraphs(foot.inset(1, 0), &words);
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
    for line in textwrap::wrap(why, term.line_width()) {
        term.print_line(&Line::new(Color::Yellow.ink(), line));
    }
}
