//! The bonus round: under the tiles, a marquee with the player's letters and the clock.

use kit::art::{self, Canvas};
use kit::widgets::Input;
use kit::{Color, Line, Rect, Screen, Style};

use super::ending::headline;
use super::plan::Plan;
use super::tiles::{self, Tile};
use super::{BLANK, Page, clock, foot, panels, weather, wheel};
use crate::bonus::{Bonus, GIVEN};
use crate::puzzle::letter_of;
use crate::words::{self, Prompt};

const ENVELOPE: &str = "\
yyyyyyyyyyy
YyYYYYYYYyY
YYyYYYYYyYY
YYYyrrryYYY
YYYYrrrYYYY
YYYYYYYYYYY
YYYYYYYYYYY
yyyyyyyyyyy";
const ENVELOPE_SIZE: (usize, usize) = (11, 4);
/// The given letters, a plus sign and the picks.
const RACK_PLACES: usize = 11;
const LARGE_TILE: (usize, usize) = (4, 3);

/// All that the bonus round shows.
pub struct Stage<'a> {
    pub bonus: &'a Bonus,
    pub news: &'a Line,
    /// `None` while the player can only look.
    pub prompt: Option<Prompt>,
    pub input: &'a Input,
    /// What the clock shows.
    pub seconds: u64,
    /// How far the lights have run.
    pub frame: usize,
}

impl Stage<'_> {
    pub fn draw(&self, screen: &mut Screen) {
        let (plan, round) = (Plan::of(screen), &self.bonus.round);
        super::title_bar(screen, words::bonus::HEADING);
        let category = panels::category(screen.theme(), round, plan.ledge.width);
        panels::ledge(screen, plan.ledge, category);
        let taken = format!("{GIVEN}{}", self.bonus.picks.letters());
        if screen.is_compact() {
            self.status_row(screen, &plan);
            panels::keyboard(screen, plan.letters, &taken);
        } else {
            self.status_panel(screen, plan.status);
            panels::letter_pad(screen, plan.letters.split_top(2).1, &taken);
        }
        self.marquee(screen, plan.wheel);

        let page = Page {
            heading: String::new(),
            round,
            news: self.news,
        };
        match self.prompt {
            Some(prompt @ Prompt::BonusAnswer) => page.answer(screen, &plan, prompt, self.input),
            Some(prompt) => {
                tiles::draw(screen, plan.tiles, round, self.frame, |_| None);
                foot::ask(screen, plan.foot, &page, prompt);
            }
            None => {
                let turns =
                    |ch| round.hides(ch) && letter_of(ch).is_some_and(|ch| taken.contains(ch));
                tiles::draw(screen, plan.tiles, round, 0, |ch| {
                    turns(ch).then_some(Tile::Lit)
                });
                foot::tell(screen, plan.foot, self.news);
            }
        }
    }

    /// The clock is up before it starts, which leaves a slow link only the tiles to carry then.
    fn shows_clock(&self) -> bool {
        self.bonus.picks.is_complete()
    }

    fn figures(&self, screen: &Screen) -> [Line; 2] {
        let theme = screen.theme();
        let (seconds, tries) = (format!("{:<3}", self.seconds), self.bonus.round.chances);
        [
            Line::new(theme.heading, "CLOCK: ").then(clock::color(self.seconds).ink(), seconds),
            Line::new(theme.heading, "TRIES: ").then(theme.strong, tries.to_string()),
        ]
    }

    fn status_panel(&self, screen: &mut Screen, area: Rect) {
        let (width, height) = ENVELOPE_SIZE;
        let envelope = Rect::new(area.x, area.y + 1, width, height);
        screen.text(
            envelope.center(9),
            area.y,
            "THE PRIZE",
            screen.theme().heading,
        );
        let mark = if screen.look().has_color_blocks() {
            Canvas::from_picture(ENVELOPE).draw(screen, envelope.x, envelope.y);
            Color::White.on(Color::Red)
        } else {
            art::frame(screen, envelope, Style::NORMAL);
            Style::BOLD
        };
        screen.text(envelope.center(3), envelope.y + 2, " $ ", mark);
        for (y, line) in (envelope.bottom() + 1..).zip(self.figures(screen)) {
            screen.line(area.x + 1, y, &line);
        }
    }

    /// A window with no room for the marquee has the picks here, until they are turned.
    fn status_row(&self, screen: &mut Screen, plan: &Plan) {
        if plan.wheel.height == 0 && !self.bonus.has_started() {
            return self.rack(screen, plan.status);
        }
        let [clock, tries] = self.figures(screen);
        let mut line = clock.then(Style::NORMAL, "  ");
        line.0.extend(tries.0);
        screen.centered_line(plan.status.y, &line);
    }

    fn marquee(&self, screen: &mut Screen, area: Rect) {
        if area.height == 0 {
            return;
        }
        let area = area.middle(area.width.min(wheel::WIDTH - 2), area.height);
        let mut inside = area;
        if area.height >= wheel::LEAST_ROUND {
            lights(screen, area, self.frame);
            inside = area.inset(2, 1);
        }
        let (width, height) = LARGE_TILE;
        let is_roomy = inside.width >= RACK_PLACES * width && inside.height > 2 * height + 1;
        let (rest, rack) = inside.split_bottom(if is_roomy { height } else { 1 });
        self.rack(screen, rack);
        if self.shows_clock() {
            let (face, bar) = rest.split_bottom(1);
            self.clock_face(screen, face);
            clock::bar(
                screen,
                bar.inset(1, 0),
                self.seconds,
                self.bonus.seconds.into(),
            );
        } else {
            headline(screen, rest, "BONUS", Color::Magenta);
        }
    }

    fn clock_face(&self, screen: &mut Screen, area: Rect) {
        let time = format!("{:02}", self.seconds);
        if area.height >= art::LOGO_HEIGHT {
            let (width, rows) = (art::logo_width(&time), art::LOGO_HEIGHT);
            let place = area.split_bottom(rows).1.middle(width, rows);
            // The confetti keeps clear of the widest figures, so that it never moves.
            let side = area.width.saturating_sub(art::logo_width("000")) / 2;
            weather::confetti(screen, area.split_left(side).0, 0);
            weather::confetti(screen, area.split_right(side).1, 3);
            art::solid_logo(screen, place.x, place.y, &time, clock::color(self.seconds));
        } else {
            art::headline(
                screen,
                area,
                &time,
                clock::color(self.seconds),
                Color::Black,
            );
        }
    }

    /// The given letters and the picks, on tiles as large as `area` allows.
    fn rack(&self, screen: &mut Screen, area: Rect) {
        let look = screen.look();
        let pitch = (area.width / RACK_PLACES).clamp(1, LARGE_TILE.0);
        let face = |style| {
            if look.has_color() {
                style
            } else {
                Style::REVERSE
            }
        };
        let given = GIVEN
            .chars()
            .map(|ch| Some((ch, face(Color::White.on(Color::Blue)))));
        let picks = self
            .bonus
            .picks
            .places()
            .into_iter()
            .map(|pick| match pick {
                Some(ch) => Some((ch, face(Color::White.on(Color::Magenta)))),
                None => Some((BLANK, face(Color::Black.on(Color::Gray)))),
            });
        let (left, y) = (
            area.center(RACK_PLACES * pitch - 1),
            area.y + area.height / 2,
        );
        let width = (pitch - 1).max(1) | 1;
        let width = if width < pitch { width } else { 1 };
        for (index, place) in given.chain([None]).chain(picks).enumerate() {
            let tile = Rect::new(left + index * pitch, y, width, 1);
            let Some((ch, style)) = place else {
                screen.put(tile.center(1), y, '+', screen.theme().key);
                continue;
            };
            screen.fill(tile, ' ', style);
            screen.put(tile.center(1), y, ch, style);
            if area.height == LARGE_TILE.1 && look.has_blocks() {
                let body = style.background();
                screen.fill(Rect { y: y - 1, ..tile }, '▄', body.bright().ink());
                screen.fill(Rect { y: y + 1, ..tile }, '▀', body.ink());
            }
        }
    }
}

/// A band round `area`, with bulbs that chase each other clockwise as `frame` goes up.
fn lights(screen: &mut Screen, area: Rect, frame: usize) {
    let look = screen.look();
    let band = if look.has_color() {
        Color::Red
    } else {
        Color::Black
    };
    screen.fill(area, ' ', Color::White.on(band));
    screen.fill(area.inset(1, 1), ' ', Style::NORMAL);
    let (right, bottom) = (area.right().saturating_sub(1), area.bottom() - 1);
    let across = (area.x..right).step_by(2);
    let bulbs = (across.clone().map(|x| (x, area.y)))
        .chain((area.y..bottom).map(|y| (right, y)))
        .chain(across.map(|x| (right + area.x - x, bottom)))
        .chain((area.y + 1..=bottom).rev().map(|y| (area.x, y)));
    let [on, off] = if look.has_blocks() {
        ['■', '·']
    } else {
        ['o', '.']
    };
    for (index, (x, y)) in bulbs.enumerate() {
        let (bulb, glow) = match (index + 2 * frame) % 3 {
            0 => (on, Color::White),
            1 => (on, Color::Yellow),
            _ => (off, Color::Yellow),
        };
        screen.put(x, y, bulb, glow.on(band));
    }
}
