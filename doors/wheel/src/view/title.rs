//! The title page, behind its menu.

use kit::{Color, Line, Rect, Screen, art, widgets};

use super::ending::headline;
use super::weather;
use super::wheel::{self, Detail};
use crate::DOOR;

const MENU_WIDTH: usize = 22;
const NAME: &str = "WHEEL OF FORTUNE";

/// `credit` names the BBS and its sysop, and `status` says where the player stands.
/// Returns the place for a menu of so many `choices`.
pub fn draw(screen: &mut Screen, credit: &str, status: &str, choices: usize) -> Rect {
    let theme = screen.theme();
    widgets::title_bar(screen, &DOOR.title);
    let body = widgets::hints(screen, "{Arrows} Choose   {Enter} Go   {Q} Leave");
    let mut credit = Line::new(theme.strong, credit).wrap(body.width);
    if screen.is_compact() {
        credit.truncate(2);
        return stacked(screen, body, &credit, status, choices);
    }
    let (sky, rest) = body.split_top(2 * art::LOGO_HEIGHT + 1);
    logo(screen, sky.split_top(1).1);
    let (row, stage) = rest.split_top(1);
    screen.paragraphs(row, &credit[..credit.len().min(1)]);
    let (left, right) = stage.split_left(wheel::WIDTH + 2);
    wheel::draw(screen, left.split_bottom(1).0, 0.0, Detail::Sharp);
    menu_box(screen, right.split_right(1).0, status, choices)
}

/// The status is in the menu's box. If there is room, it is under a rule and each of its sentences
/// starts a line.
fn menu_box(screen: &mut Screen, area: Rect, status: &str, choices: usize) -> Rect {
    let theme = screen.theme();
    let sentences = status.split_inclusive(". ");
    let sentences = sentences.map(|sentence| Line::new(theme.heading, sentence.trim_end()));
    let mut lines = Vec::from_iter(sentences.flat_map(|line| line.wrap(area.width - 2)));
    if choices + lines.len() + 2 > area.height {
        lines = Line::new(theme.heading, status).wrap(area.width - 2);
    }
    let rule = usize::from(choices + lines.len() + 3 <= area.height);
    let frame = area.middle(area.width, choices + rule + lines.len() + 2);
    art::panel(screen, frame, "");
    let (menu, rest) = frame.inset(1, 1).split_top(choices);
    let menu = menu.middle(MENU_WIDTH, choices);
    if rule > 0 {
        art::rule(screen, menu.x, rest.y, menu.width, theme.base);
    }
    screen.paragraphs(rest.split_top(rule).1, &lines);
    menu
}

/// The words take the rows that they need, and the logo and the wheel share the rest.
fn stacked(screen: &mut Screen, body: Rect, credit: &[Line], status: &str, choices: usize) -> Rect {
    let status = Line::new(screen.theme().heading, status).wrap(body.width);
    let (rest, foot) = body.split_bottom(status.len());
    screen.paragraphs(foot, &status);
    let edge = usize::from(body.height >= 16);
    let (rest, menu) = rest.split_bottom(choices + 2 * edge);
    let menu = menu.middle(MENU_WIDTH + 4 * edge, menu.height);
    if edge > 0 {
        art::panel(screen, menu, "");
    }
    let credit = &credit[..credit.len().min(rest.height)];
    let room = rest.height - credit.len();
    let forms = [
        (2 * art::LOGO_HEIGHT, art::logo_width("WHEEL OF")),
        (2 * art::SMALL_LOGO_HEIGHT, art::small_logo_width("FORTUNE")),
        (art::SMALL_LOGO_HEIGHT, art::small_logo_width(NAME)),
    ];
    let fits = |&(rows, width): &(usize, usize)| rows + 2 <= room && width <= rest.width;
    let least = match room {
        0 => 0,
        // The wheel needs all of these rows, and the title bar has the name too.
        wheel::LEAST_STRIP => 0,
        _ => 1,
    };
    let rows = forms.into_iter().find(fits).map_or(least, |form| form.0);
    let margin = usize::from(room - rows > wheel::LEAST_ROUND);
    let wheel_rows = wheel::height_within(room - rows - margin);
    let (sky, rest) = rest.split_top(room - wheel_rows);
    logo(screen, sky.split_bottom(rows).1);
    let (words, stage) = rest.split_top(credit.len());
    screen.paragraphs(words, credit);
    wheel::draw(screen, stage, 0.0, Detail::Sharp);
    menu.inset(2 * edge, edge)
}

fn logo(screen: &mut Screen, area: Rect) {
    weather::confetti(screen, area, 0);
    if area.height < 2 * art::SMALL_LOGO_HEIGHT {
        return headline(screen, area, NAME, Color::Cyan);
    }
    let (upper, lower) = area.split_top(area.height / 2);
    headline(screen, upper, "WHEEL OF", Color::Cyan);
    headline(screen, lower, "FORTUNE", Color::Brown);
}
