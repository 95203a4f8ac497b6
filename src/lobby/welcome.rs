//! The first screen for a caller whom nobody vouches for.

use std::time::Duration;

use kit::widgets::{Menu, hints};
use kit::{Color, Key, Line, Rect, Screen, Style};
use term::Session;

use super::{Stop, THEME, scenery};
use crate::config::Config;
use crate::settings::Settings;

const MENU: Rect = Rect::new(12, 18, 56, 5);
/// How long a terminal that did not answer has to press its first key.
const FIRST_KEY: Duration = Duration::from_secs(30);
/// Long enough for the rest of a word that a program is typing.
const REST_OF_WORD: Duration = Duration::from_millis(150);
const MISSES_ALLOWED: usize = 3;

#[derive(Clone, Copy)]
pub enum Choice {
    Guest,
    LogIn,
    SignUp,
    Terminal,
    Quit,
}

fn menu(config: &Config) -> Menu<Choice> {
    let board = &config.board;
    let mut menu = Menu::new(THEME, format!("Welcome to {}", board.name))
        .intro(format!("Your sysop is {}.", board.sysop));
    if config.access.guests {
        menu = menu
            .item('G', "Play as a guest", Choice::Guest)
            .detail("Straight in; scores are not kept");
    }
    (menu
        .item('L', "Log in", Choice::LogIn)
        .detail("With your handle and password"))
    .item('N', "New account", Choice::SignUp)
    .detail("Sign up and join the score boards")
    .item('T', "Terminal", Choice::Terminal)
    .detail("Change this if it looks wrong")
    .item('Q', "Goodbye", Choice::Quit)
    .without_escape()
}

/// A terminal that did not answer the probe is `suspect`: it may be a port scanner.
pub async fn choose(
    term: &mut Session,
    settings: &Settings,
    suspect: bool,
) -> Result<Choice, Stop> {
    let config = &settings.config;
    let (mut menu, mut area) = (menu(config), MENU);
    if let Some(art) = settings
        .welcome
        .as_ref()
        .filter(|_| term.look().has_color())
    {
        let first_row = scenery::roll_art(term, art).await?;
        let guest = if config.access.guests {
            "{G} Guest   "
        } else {
            ""
        };
        area = Rect::new(0, 0, 0, 0);
        menu.show(term, area, |screen| {
            scenery::draw_art(screen, art, first_row);
            hints(
                screen,
                THEME,
                &format!(
                    "{guest}{{L}} Log in   {{N}} New account   {{T}} Terminal   {{Q}} Goodbye"
                ),
            );
        });
    } else {
        menu.show(term, area, |screen| backdrop(screen, settings));
    }
    if suspect {
        await_a_person(term, &menu).await?;
    }
    Ok(menu.choose(term, area).await?)
}

fn backdrop(screen: &mut Screen, settings: &Settings) {
    let board = &settings.config.board;
    scenery::name(screen, 1, board);
    let welcome =
        Line::new(Style::NORMAL, "Welcome to ").then(Style::BOLD, text::fit(&board.name, 36));
    screen.centered_line(
        5,
        &welcome
            .then(Style::NORMAL, ". Sysop: ")
            .then(THEME.key(), text::fit(&board.sysop, 20)),
    );
    scenery::stars(screen, 0);
    scenery::street(
        screen,
        MENU.y - 1 - scenery::STREET_HEIGHT,
        &settings.catalog.open.ranked(),
        Color::Yellow,
    );
}

/// A person reads the menu and presses one of its keys. A scanner sends a login or some other
/// protocol's greeting without looking, and none of its letters may count as a choice.
async fn await_a_person(term: &mut Session, menu: &Menu<Choice>) -> Result<(), Stop> {
    term.discard_keys();
    for _ in 0..MISSES_ALLOWED {
        if !term.has_key_within(FIRST_KEY).await? {
            return Err(Stop::Refused(
                "No key was pressed. Please call again.".into(),
            ));
        }
        term.pause(REST_OF_WORD).await?;
        let typed: Vec<Key> = term.typed_ahead().take(3).collect();
        match typed[..] {
            [Key::Enter | Key::Up | Key::Down] => return Ok(()),
            [key] | [key, Key::Enter] if menu.has_key(key) => return Ok(()),
            _ => term.discard_keys(),
        }
        term.notice("Please press just one key, such as L to log in.");
    }
    Err(Stop::Refused("Goodbye.".into()))
}
