//! The fullest form of each view, at every size.

use std::ops::RangeInclusive;
use std::time::Duration;

use kit::testing::TestCaller;
use kit::widgets::Entry;
use kit::{Charset, Display, Look, Size, Style};
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::*;
use crate::bonus::Bonus;
use crate::play::MAX_ANSWER;
use crate::puzzle::Puzzle;
use crate::rules::Phase;

const LOOKS: [Look; 3] = [
    Look::ANSI,
    Look::new(Display::Mono, Charset::Utf8),
    Look::new(Display::Mono, Charset::Ascii),
];

/// Sending a screen panics if it is 32x12 or more and has text that is cut off.
#[tokio::test(start_paused = true)]
async fn no_view_panics_at_any_size_or_is_cut_off_from_the_smallest_up() {
    let puzzle = Puzzle::new("THE QUICK BROWN FOX JUMPED OVER", "Food & Drink").unwrap();
    show_every_view(puzzle, &Vec::from_iter(1..=80), 1..=30).await;
}

#[tokio::test(start_paused = true)]
async fn the_longest_phrase_and_category_are_never_cut_off() {
    let row = "W".repeat(32);
    let puzzle = Puzzle::new(&[&*row; 3].join(" "), &row).unwrap();
    // The narrowest width of each arrangement leaves the least room.
    show_every_view(puzzle, &[32, 40, 48, 64, 70, 78, 80], 12..=25).await;
}

async fn show_every_view(puzzle: Puzzle, widths: &[usize], heights: RangeInclusive<usize>) {
    let round = Round {
        called: "BCDGHJKLMNPQRSVWXYZAI".into(),
        money: 155_000,
        free_spins: 21,
        has_time: true,
        ..Round::new(puzzle, 10)
    };
    let [won, lost] = [Phase::Won, Phase::Lost].map(|phase| Round {
        phase,
        ..round.clone()
    });
    let [found, landed, setback] = [
        "There are 10 T's, for $5,000 and a FREE SPIN! Only vowels are left.",
        "The wheel stops on FREE SPIN. A right letter earns it, and $500 each.",
        "Sorry, that is not it. That was your last CHANCE.",
    ]
    .map(|news| Line::new(Style::NORMAL, news));
    let verdict = crate::words::verdict(DOOR.theme, &lost);
    let page = |round, news| Page {
        heading: "Practice round".into(),
        round,
        news,
    };
    let mut input = Input::new(Entry::UpperCase, MAX_ANSWER);
    input.text = "W".repeat(MAX_ANSWER);
    let credit = "A board with a very long name ".repeat(4);
    let status = "Your old round was forfeited. 5 rounds left today. This week: $1,155,000 (#100)";
    let winnings = "You win $155,000 and 60 extra minutes.";
    let began = "2027-01-06T12:00:00Z".parse().unwrap();
    let fresh = Bonus::new(
        round.puzzle.clone(),
        120,
        began,
        &mut StdRng::seed_from_u64(1),
    );
    let mut picked = fresh.clone();
    "BCDA".chars().for_each(|ch| picked.picks.add(ch).unwrap());
    let opening = Line::new(Style::NORMAL, words::bonus::OPENING);
    let ready = words::bonus::ready(DOOR.theme, &picked);
    let stage = |bonus, news, prompt| bonus::Stage {
        bonus,
        news,
        prompt,
        input: &input,
        seconds: 120,
        frame: 1,
    };
    let views: [&dyn Fn(&mut Screen); 12] = [
        &|screen| stage(&fresh, &opening, Some(words::bonus::prompt(&fresh.picks))).draw(screen),
        &|screen| stage(&picked, &ready, Some(Prompt::Start)).draw(screen),
        &|screen| stage(&picked, &setback, Some(Prompt::BonusAnswer)).draw(screen),
        &|screen| page(&lost, &verdict).revealing(screen, |_| None),
        &|screen| page(&round, &found).asking(screen, Prompt::Move),
        &|screen| page(&round, &landed).asking(screen, Prompt::Consonant),
        &|screen| page(&round, &setback).asking(screen, Prompt::Vowel),
        &|screen| page(&round, &setback).solving(screen, Prompt::LastTry, &input),
        &|screen| page(&round, &found).spinning(screen, 7.4, Detail::Sharp),
        &|screen| ending::draw(screen, &page(&won, &verdict), winnings, 3),
        &|screen| ending::draw(screen, &page(&lost, &verdict), winnings, 3),
        &|screen| {
            let menu = title::draw(screen, &credit, status, 6);
            assert!(menu.height == 6 || !screen.size().holds(Size::SMALLEST));
        },
    ];
    for (width, height) in widths
        .iter()
        .flat_map(|&width| heights.clone().map(move |height| (width, height)))
    {
        let (window, look) = (Size::new(width, height), LOOKS[(width + height) % 3]);
        let (_caller, mut term) = TestCaller::with_window(look, window);
        for view in views {
            view(term.new_screen());
            term.pause(Duration::from_millis(1)).await.unwrap();
        }
    }
}
