//! The first screen for a caller whom nobody vouches for.

use std::time::Duration;

use kit::widgets::{Menu, hints, say};
use kit::{Color, Ended, Key, Line, Rect, Screen, art};
use term::Session;
use tokio::time::Instant;

use super::{Stop, scenery};
use crate::ansi_art;
use crate::config::Config;
use crate::settings::Settings;

/// How often the window is looked at before the first key.
const SIZE_CHECK: Duration = Duration::from_millis(250);
const MENU_WIDTH: usize = 56;
const PICTURE_ROWS: usize = 18;
const MENU_ROWS: usize = 5;
/// How long a BBS's caller is shown the screen, unless a key is pressed.
const GLANCE: Duration = Duration::from_secs(10);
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
    let mut menu = Menu::new(format!("Welcome to {}", board.name))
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
    let mut menu = menu(&settings.config);
    let art = scenery::showable(term, &settings.decor.welcome);
    if let Some(art) = art {
        scenery::roll_art(term, art).await?;
    }
    let backdrop =
        |screen: &mut Screen| match art.filter(|_| screen.size().width >= ansi_art::WIDTH) {
            Some(art) => {
                let guest = if settings.config.access.guests {
                    "{G} Guest   "
                } else {
                    ""
                };
                scenery::draw_art(screen, art);
                hints(
                    screen,
                    &format!(
                        "{guest}{{L}} Log in   {{N}} New account   {{T}} Terminal   {{Q}} Goodbye"
                    ),
                );
                Rect::default()
            }
            None => {
                let (above, menu) = screen.area().split_bottom(MENU_ROWS + 1);
                picture(screen, above, settings);
                menu.middle(MENU_WIDTH, menu.height)
                    .inset(1, 0)
                    .split_top(MENU_ROWS)
                    .0
            }
        };
    let mut area = menu.show(term, backdrop);
    if suspect {
        let redraw = |term: &mut Session| area = menu.show(term, backdrop);
        await_a_person(term, &menu, redraw).await?;
    }
    Ok(menu.choose(term, area, backdrop).await?)
}

/// The same screen without its menu, for a caller who is in already.
pub async fn show(term: &mut Session, settings: &Settings) -> Result<(), Ended> {
    if term.needs_lines() {
        say(
            term,
            &format!("\nWelcome to {}.", settings.config.board.name),
        );
        return Ok(());
    }
    let art = scenery::showable(term, &settings.decor.welcome);
    if let Some(art) = art {
        scenery::roll_art(term, art).await?;
    }
    scenery::linger(term, GLANCE, |screen| {
        match art {
            Some(art) => scenery::draw_art(screen, art),
            None => picture(
                screen,
                screen.area().inset(0, 1).middle(usize::MAX, PICTURE_ROWS),
                settings,
            ),
        }
        hints(screen, "{Enter} Go on");
    })
    .await
}

/// The board's name over a street of doors, or as much of that as fits.
fn picture(screen: &mut Screen, area: Rect, settings: &Settings) {
    let (board, theme) = (&settings.config.board, screen.theme());
    let room = area.width.saturating_sub(2);
    let welcome =
        Line::new(theme.text, "Welcome to ").then(theme.strong, text::fit(&board.name, 36));
    let sysop = text::fit(&board.sysop, 20);
    let mut words = welcome
        .clone()
        .then(theme.text, ". Sysop: ")
        .then(theme.key, sysop)
        .wrap(room);
    if words.len() > 1 {
        words = welcome.wrap(room);
        words.push(Line::new(theme.text, "Sysop: ").then(theme.key, sysop));
    }
    let sky_rows = words.len() + art::LOGO_HEIGHT + 1;
    let [large, small] = scenery::STREET_ROWS;
    let wanted = if area.width >= 64 {
        [large, small]
    } else {
        [small, small]
    };
    let street_rows = wanted
        .into_iter()
        .find(|rows| sky_rows + rows < area.height);
    let (sky, street) = area.split_bottom(street_rows.map_or(0, |rows| rows + 1));
    scenery::street(
        screen,
        street.split_bottom(1).0,
        &settings.catalog.open.ranked(),
        Color::Yellow,
    );
    let sky = sky.middle(sky.width, sky_rows + 2);
    let (name, caption) = sky.split_bottom(words.len() + usize::from(sky.height > sky_rows + 1));
    scenery::name(screen, name, &board.name);
    screen.paragraphs(caption, &words);
}

/// A person reads the menu and presses one of its keys. A scanner sends a login or some other
/// protocol's greeting without looking, and none of its letters may count as a choice.
async fn await_a_person(
    term: &mut Session,
    menu: &Menu<Choice>,
    mut redraw: impl FnMut(&mut Session),
) -> Result<(), Stop> {
    term.discard_keys();
    for _ in 0..MISSES_ALLOWED {
        if !has_first_key(term, &mut redraw).await? {
            return Err(Stop::Refused(
                "No key was pressed. Please call again.".into(),
            ));
        }
        term.pause(REST_OF_WORD).await?;
        let typed: Vec<Key> = term.typed_ahead().take(3).collect();
        match typed[..] {
            [Key::Enter | Key::Up | Key::Down | Key::Click(_)] => return Ok(()),
            [key] | [key, Key::Enter] if menu.has_key(key) => return Ok(()),
            _ => term.discard_keys(),
        }
        term.notice("Please press just one key, such as L to log in.");
    }
    Err(Stop::Refused("Goodbye.".into()))
}

/// Waits for a key, which is kept. A terminal that was too slow for the probe may tell its size late
/// too, and a click on a screen that is still owed a redraw would be lost.
async fn has_first_key(
    term: &mut Session,
    mut redraw: impl FnMut(&mut Session),
) -> Result<bool, Ended> {
    let deadline = Instant::now() + FIRST_KEY;
    while Instant::now() < deadline {
        let size = term.size();
        if term.has_key_within(SIZE_CHECK).await? {
            return Ok(true);
        }
        if term.size() != size && !term.needs_lines() {
            // This takes the redraw that is owed, which comes before any key.
            term.next(Some(deadline)).await?;
            redraw(term);
        }
    }
    Ok(false)
}
