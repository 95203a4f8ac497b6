//! The views at every size.

use std::time::Duration;

use kit::testing::{TestCaller, WINDOWS};
use kit::widgets::arcade::Leader;
use kit::widgets::hints;
use kit::{Charset, Color, Display, Layout, Line, Look, Size, Standing, Standings, Style};

use super::result::Outcome;
use super::*;
use crate::rules::{Bonus, GROUND, Typing, Word};
use crate::words::{Source, WordList};

const MONO: Look = Look::new(Display::Mono, Charset::Ascii);

fn list(words: &str) -> WordList {
    WordList::parse(words.as_bytes()).unwrap().0
}

fn word(text: &str, x: usize, y: usize) -> Word {
    let text = text.chars().collect();
    Word {
        text,
        x,
        y,
        typed: 0,
        appeared: Duration::ZERO,
    }
}

fn drawn(picture: &mut Picture, game: &Invaders, size: Size, look: Look) -> Screen {
    let mut screen = Screen::new(size, look);
    picture.follow(game, screen.area());
    picture.draw(&mut screen);
    screen
}

fn showing(words: Vec<Word>, size: Size, look: Look) -> Screen {
    let list = list("unused");
    let mut game = Invaders::new(1, Source::List(&list), 1, 1);
    game.sky.words = words;
    drawn(&mut Picture::default(), &game, size, look)
}

/// Where `text` stands in the sky with a blank or an edge on each side.
fn find(screen: &Screen, text: &str) -> Option<(usize, usize)> {
    (1..screen.size().height - 1).find_map(|y| {
        let row = format!(" {} ", screen.row_text(y));
        let at = row.find(&format!(" {text} "))?;
        Some((row[..at].chars().count(), y))
    })
}

fn outcome() -> Outcome {
    let standing = |rank| Standing {
        rank,
        name: format!("Player of a long name {rank}"),
        tag: None,
        leaderboard: String::new(),
        points: 123_456,
        details: vec![22, 1234, 120],
        own: rank == 77,
        replay: None,
    };
    let verdict = [
        "Score saved.",
        "Your best this week is 123,456, at rank 77.",
        "Your best of all time is 123,456, at rank 100.",
    ];
    Outcome {
        table: &crate::DOOR,
        score: 123_456,
        level: 22,
        words: 1234,
        wpm: 120,
        typing: Typing::default(),
        verdict: verdict.map(|text| Line::new(Style::NORMAL, text)).into(),
        saved: true,
        standings: Some(Standings {
            top: (1..=5).map(standing).collect(),
            own: Some(standing(77)),
        }),
    }
}

/// A terminal in a test panics when it sends text that is cut off, from 32x12 up.
#[tokio::test(start_paused = true)]
async fn no_view_panics_at_any_size_or_loses_text_from_the_smallest_up() {
    let (list, outcome) = (list("invader"), outcome());
    let mut game = Invaders::new(1, Source::List(&list), 99, 1);
    (game.score, game.words, game.lives) = (1_234_567, 12_345, 123);
    game.sky.words = vec![word(&"w".repeat(78), 0, 9), word("low", 75, 21)];
    let mut picture = Picture::default();
    picture.battle.shoot(word("shot", 0, 0));
    picture.battle.land(word("landed", 72, GROUND + 1));
    let notices = [
        (Banner::Headline(Bonus::Begins), Dialog::Paused),
        (Banner::Headline(Bonus::Won { prize: 990 }), Dialog::Quit),
        (Banner::GameOver, Dialog::Waiting),
    ];
    for size in (1..=80).flat_map(|width| (1..=30).map(move |height| Size::new(width, height))) {
        let look = [Look::ANSI, MONO][(size.width + size.height) % 2];
        let (_caller, mut term) = TestCaller::with_window(look, size);
        let screen = term.new_screen();
        let area = hints(
            screen,
            "{Enter} Play again   {S} Scores   {O} Options   {N} Leave",
        );
        outcome.draw(screen, area);
        if size.holds(Size::SMALLEST) {
            let text: String = (0..size.height).map(|y| screen.row_text(y)).collect();
            for part in ["Accuracy", "Most missed", "this week", "77. "] {
                assert!(text.contains(part), "no {part:?} at {size:?}");
            }
        }
        // The first text that is cut off is remembered, whatever is drawn over it.
        title::draw(screen, area);
        picture.follow(&game, screen.area());
        for (banner, dialog) in notices {
            (picture.banner, picture.dialog) = (Some(banner), Some(dialog));
            picture.draw(screen);
        }
        let mut radar = Radar::new(&Leader {
            name: "A leader of a long name".into(),
            tag: None,
        });
        radar.follow(&game, false);
        let mut duel = Picture::default();
        (duel.radar, duel.warning) = (Some(radar), Some("Go on, and this game is not ranked."));
        duel.follow(&game, screen.area());
        (duel.banner, duel.dialog) = (Some(notices[0].0), Some(notices[0].1));
        duel.draw(screen);
        term.flush().await.unwrap();
    }
}

#[test]
fn every_live_word_is_whole_and_seldom_changes_its_column() {
    let (list, mut hops) = (list(crate::library::BUILT_IN), 0);
    for (window, look) in WINDOWS
        .into_iter()
        .zip([Look::ANSI, MONO].into_iter().cycle())
    {
        let mut game = Invaders::new(7, Source::List(&list), 1, 1);
        game.lives = u64::MAX;
        let (mut picture, mut columns) = (Picture::default(), std::collections::HashMap::new());
        for _ in 0..1500 {
            for word in game.tick(Duration::ZERO) {
                columns.remove(&word.text);
                picture.battle.land(word);
            }
            let screen = drawn(&mut picture, &game, Layout::page(window), look);
            let mut watched = Screen::new(Size::SMALLEST, look);
            picture.for_watchers().draw(&mut watched);
            for word in &game.sky.words {
                let text = String::from_iter(&word.text);
                let (x, _) = find(&screen, &text).unwrap_or_else(|| panic!("{text} {window:?}"));
                assert!(find(&watched, &text).is_some(), "{text} for a watcher");
                hops += usize::from(
                    columns
                        .insert(word.text.clone(), x)
                        .is_some_and(|old| old != x),
                );
            }
            picture.battle.age_blasts();
        }
    }
    // Each window sees some 300 words. The smallest alone has from 0 to 13 hops, by the seed.
    assert!(hops <= 3 * WINDOWS.len(), "{hops} hops");
}

#[test]
fn the_smallest_sky_holds_a_word_for_every_row_of_the_rules() {
    let text = |y| format!("invaders{y:02}");
    let words = (0..GROUND).rev().map(|y| word(&text(y), y * 29 % 68, y));
    let screen = showing(words.collect(), Size::SMALLEST, Look::ANSI);
    assert!((0..GROUND).all(|y| find(&screen, &text(y)).is_some()));
}

#[test]
fn in_a_full_sky_the_words_that_land_last_wait() {
    let text = |y| format!("{y:02}{}", "w".repeat(20));
    let words = (0..12).map(|y| word(&text(y), 0, y));
    let screen = showing(words.collect(), Size::SMALLEST, Look::ANSI);
    let rows = Vec::from_iter((0..12).map(|y| find(&screen, &text(y)).map(|(_, row)| row)));
    assert_eq!(rows[..3], [None, None, Some(1)]);
    assert_eq!(rows[11], Some(10));
}

#[test]
fn a_word_wider_than_the_window_goes_on_in_the_next_row() {
    let (start, end) = ("s".repeat(32), "ending");
    let screen = showing(
        vec![word(&(start.clone() + end), 9, 22)],
        Size::SMALLEST,
        MONO,
    );
    assert_eq!(find(&screen, &start), Some((0, 9)));
    assert_eq!(find(&screen, end), Some((0, 10)));
}

#[test]
fn a_word_about_to_land_stands_out_and_marks_the_ground() {
    for (look, danger, mark) in [
        (Look::ANSI, Color::LightRed.ink(), '▒'),
        (MONO, Style::BOLD, '^'),
    ] {
        for size in WINDOWS.map(Layout::page) {
            // They are on one row of the rules, but the short one falls three times as fast.
            let screen = showing(
                vec![word("leisurely", 0, 12), word("zap", 75, 12)],
                size,
                look,
            );
            let warnings = ["leisurely", "zap"].map(|text| {
                let (x, y) = find(&screen, text).unwrap();
                let ground = screen.get(x, size.height - 2);
                (screen.get(x, y).style() == danger, ground.ch() == mark)
            });
            assert_eq!(warnings, [(false, false), (true, true)], "{size:?}");
        }
    }
}
