//! The end of a round: the prize under falling confetti, or a storm cloud and rain.

use kit::art::{self, Canvas};
use kit::{Color, Key, Line, Rect, Screen, Style};

use super::plan::Plan;
use super::{Page, panels, tiles, weather};
use crate::rules::Phase;
use crate::words;

const CLOUD: &str = "\
.........wwww.........
.......wwWWWwww.......
...www.wWWwwwwww.ww...
..wWWwwwwwwwwwwwwWww..
.wWwwwwwkwwwwkwwwwwww.
wwwwwwwwwwwwwwwwwwwwwK
wwwwwwwwwkkkkwwwwwwwKK
KwwwwwwwkwwwwkwwwwwKKK
.KKKKKKKKKYYYKKKKKKKK.
..........YYY.........
.........YYY..........
........YYYYYY........
..........YYY.........
.........YY...........
........Y.............";
const CLOUD_WIDTH: usize = 22;
const CLOUD_ROWS: usize = 8;

/// The page's news is the verdict, and `winnings` says what the round paid.
pub fn draw(screen: &mut Screen, page: &Page, winnings: &str, frame: usize) {
    let (plan, theme, round) = (Plan::of(screen), screen.theme(), page.round);
    super::title_bar(screen, &page.heading);
    tiles::draw(screen, plan.tiles, round, frame, |_| None);
    panels::ledge(
        screen,
        plan.ledge,
        panels::category(theme, round, plan.ledge.width),
    );

    let below = screen.area().split_top(plan.ledge.bottom()).1;
    let last_words = if screen.is_compact() {
        vec![winnings.to_owned(), words::GO_ON.to_owned()]
    } else {
        vec![format!("{winnings} {}", words::GO_ON)]
    };
    let mut lines = vec![page.news.clone()];
    if page.news.width() > below.width {
        // The answer is the verdict's second span, and reads best on a row of its own.
        let spans = page.news.0.iter();
        lines = Vec::from_iter(spans.map(|(style, text)| Line::new(*style, text.trim_end())));
    }
    lines.extend(
        last_words
            .iter()
            .map(|text| Line::marked(text, theme.text, theme.key)),
    );
    let rows = lines.iter().map(|line| line.wrap(below.width).len()).sum();
    let (stage, foot) = below.split_bottom(rows);
    if round.phase == Phase::Won {
        won(
            screen,
            stage,
            "WINNER!",
            &words::dollars(round.prize()),
            frame,
        );
    } else {
        lost(screen, stage, frame);
    }
    screen.paragraphs(foot, &lines);
    screen.button(foot, Key::Enter);
}

pub fn won(screen: &mut Screen, stage: Rect, cry: &str, prize: &str, frame: usize) {
    weather::confetti(screen, stage, frame);
    let width = art::logo_width(prize);
    let mut cheer = stage;
    if stage.height > 2 * art::LOGO_HEIGHT && width <= stage.width {
        let both = stage.middle(stage.width, 2 * art::LOGO_HEIGHT + 1);
        let (above, figure) = both.split_bottom(art::LOGO_HEIGHT);
        let place = figure.middle(width, art::LOGO_HEIGHT);
        screen.fill(place, ' ', Style::NORMAL);
        art::solid_logo(screen, place.x, place.y, prize, Color::Yellow);
        cheer = above;
    }
    headline(screen, cheer, cry, Color::Cyan);
}

/// The cloud stands beside the words or over them, if there is room for it.
pub fn lost(screen: &mut Screen, stage: Rect, frame: usize) {
    const WORDS: &str = "BAD LUCK";
    weather::rain(screen, stage, frame);
    let abreast = CLOUD_WIDTH + 2 + art::logo_width(WORDS);
    let stacked = CLOUD_ROWS + art::SMALL_LOGO_HEIGHT;
    let (sky, rest) = match screen.look().has_color_blocks() {
        true if stage.height >= CLOUD_ROWS && stage.width >= abreast => stage
            .middle(abreast, CLOUD_ROWS)
            .split_left(CLOUD_WIDTH + 2),
        true if stage.height >= stacked => {
            stage.middle(stage.width, stacked + 1).split_top(CLOUD_ROWS)
        }
        _ => (Rect::default(), stage),
    };
    if sky.height > 0 {
        Canvas::from_picture(CLOUD).draw(screen, sky.center(CLOUD_WIDTH), sky.y);
    }
    headline(screen, rest, WORDS, Color::Red);
}

/// Large words, with the weather swept from behind them.
pub fn headline(screen: &mut Screen, area: Rect, text: &str, color: Color) {
    let width = match art::logo_width(text) {
        large if large <= area.width && area.height >= art::LOGO_HEIGHT => large,
        _ => art::small_logo_width(text),
    };
    let place = area.middle(width + 2, art::LOGO_HEIGHT);
    screen.fill(place, ' ', Style::NORMAL);
    art::headline(screen, place, text, color, Color::Blue);
}
