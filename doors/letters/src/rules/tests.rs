//! The rules, stepped by hand.

use super::*;
use crate::words::WordList;

const START: Duration = Duration::ZERO;

fn list(words: &str) -> WordList {
    WordList::parse(words.as_bytes()).unwrap().0
}

/// A sky with these words on these rows, oldest first.
fn sky(words: &[(&str, usize)]) -> Sky {
    let mut sky = Sky::default();
    sky.words.extend(words.iter().map(|&(text, y)| Word {
        text: text.chars().collect(),
        x: 0,
        y,
        typed: 0,
        appeared: START,
    }));
    sky
}

fn progress(sky: &mut Sky, keys: &str) -> Vec<usize> {
    keys.chars().for_each(|key| drop(sky.press(key)));
    sky.words.iter().map(|word| word.typed).collect()
}

fn type_words(game: &mut Invaders, count: usize, now: Duration) {
    for _ in 0..count {
        for key in game.sky.words[0].text.clone() {
            game.press(key, now);
        }
    }
}

/// A game that has just begun its first bonus round.
fn in_bonus(list: &WordList) -> Invaders<'_> {
    let mut game = Invaders::new(1, Source::List(list), 1, 1);
    type_words(&mut game, 45, START);
    assert_eq!(game.pending, Some(Bonus::Begins));
    assert!(game.sky.words.is_empty());
    game.resume(START);
    game
}

#[test]
fn the_highlight_moves_only_when_the_keys_mean_another_word() {
    let mut sky = sky(&[("transmogrifier", 3), ("transom", 9), ("trap", 9)]);
    assert_eq!(progress(&mut sky, "trans"), [0, 5, 0]);
    assert_eq!(progress(&mut sky, "m"), [6, 0, 0]);
    assert_eq!(progress(&mut sky, "ogrifier"), [0, 0]);
}

#[test]
fn a_wrong_key_resets_the_word_and_may_start_another() {
    let mut sky = sky(&[("apple", 1), ("berry", 1)]);
    assert_eq!(progress(&mut sky, "appx"), [0, 0]);
    assert_eq!(progress(&mut sky, "leApp"), [0, 0]);
    progress(&mut sky, "ap");
    let stroke = sky.press('b');
    assert_eq!((stroke.wrong, stroke.missed), (true, Some('p')));
    assert_eq!(progress(&mut sky, ""), [0, 1]);
}

#[test]
fn only_the_highlighted_word_can_be_completed() {
    let mut sky = sky(&[("car", 1), ("cart", 5)]);
    assert_eq!(progress(&mut sky, "car"), [0, 3]);
}

#[test]
fn an_accented_letter_takes_either_form() {
    for keys in ["café", "cafe"] {
        assert!(progress(&mut sky(&[("café", 1)]), keys).is_empty());
    }
}

#[test]
fn shorter_words_land_sooner() {
    for (word, ticks) in [("abc", 8), ("abcd", 12), ("abcdef", 12), ("abcdefg", 23)] {
        let mut sky = sky(&[(word, 0)]);
        assert_eq!((1..).find(|_| !sky.fall().is_empty()), Some(ticks));
    }
}

#[test]
fn every_landed_word_takes_a_life_and_scores_nothing() {
    let list = list("word");
    let mut game = Invaders::new(1, Source::List(&list), 1, 1);
    game.sky = sky(&[("one", 22), ("two", 21), ("six", 20)]);
    game.press('o', START);
    assert_eq!(game.tick(START).len(), 3);
    assert!(game.is_over() && game.score == 0 && !game.sky.is_typing());
}

#[test]
fn the_tick_follows_the_level_and_the_handicap() {
    let list = list("word");
    for (level, handicap, micros) in [
        (1, 1, 691_200),
        (5, 1, 480_000),
        (22, 1, 10_800),
        (23, 1, 10_000),
        (25, 9, 10_000),
        (40, 2, 20_000),
        (1, 3, 2_073_600),
    ] {
        let game = Invaders::new(1, Source::List(&list), level, handicap);
        assert_eq!(game.interval(), Duration::from_micros(micros));
    }
}

#[test]
fn a_bonus_round_is_played_and_paid_at_the_level_that_earned_it() {
    let list = list("word");
    let mut game = in_bonus(&list);
    let earlier = 15 * (6 + 8 + 10);
    assert_eq!((game.score, game.level, game.lives), (earlier, 3, 3));
    type_words(&mut game, 15, START);
    assert_eq!(game.pending, Some(Bonus::Won { prize: 30 }));
    assert_eq!((game.score, game.level), (earlier + 15 * 16 + 30, 4));
}

#[test]
fn a_lost_bonus_round_costs_no_life_and_leaves_the_next_round_whole() {
    let list = list("word");
    let mut game = in_bonus(&list);
    type_words(&mut game, 4, START);
    while game.tick(START).is_empty() {}
    assert_eq!((game.pending, game.lives), (Some(Bonus::Lost), 3));
    game.resume(START);
    type_words(&mut game, 14, START);
    assert_eq!(game.level, 4);
    type_words(&mut game, 1, START);
    assert_eq!(game.level, 5);
}

#[test]
fn from_level_five_it_takes_five_rounds_to_rise_however_it_was_reached() {
    let list = list("word");
    for skips in [0, 4] {
        let mut game = Invaders::new(1, Source::List(&list), 5 - skips, 1);
        (0..skips).for_each(|_| game.skip_level());
        // The fourth is the bonus round.
        let levels = [(); 6].map(|()| {
            type_words(&mut game, 15, START);
            game.resume(START);
            game.level
        });
        assert_eq!(levels, [5, 5, 5, 5, 5, 6]);
    }
}

#[test]
fn wpm_is_worked_out_for_each_round_at_five_letters_a_word() {
    let list = list("sevenly");
    let mut game = Invaders::new(1, Source::List(&list), 1, 1);
    for (words, seconds, wpm) in [(14, 30, 0), (1, 30, 42), (15, 70, 31)] {
        type_words(&mut game, words, Duration::from_secs(seconds));
        assert_eq!(game.wpm, wpm);
    }
}

#[test]
fn bonus_strings_and_breaks_leave_the_wpm_as_it_was() {
    let (list, minutes) = (list("sevenly"), |n: u64| Duration::from_secs(60 * n));
    let mut game = Invaders::new(1, Source::List(&list), 1, 1);
    (1..=3).for_each(|round| type_words(&mut game, 15, minutes(round)));
    game.resume(minutes(4));
    assert_eq!((game.wpm, game.overall_wpm(minutes(8))), (21, 21));
    type_words(&mut game, 15, minutes(9));
    assert_eq!((game.wpm, game.overall_wpm(minutes(9))), (21, 21));
    game.resume(minutes(10));
    type_words(&mut game, 15, minutes(11));
    assert_eq!((game.wpm, game.overall_wpm(minutes(11))), (21, 21));
}

#[test]
fn one_seed_gives_the_same_words_to_a_quick_typist_and_a_slow_one() {
    let list = list(crate::library::BUILT_IN);
    let [quick, slow] = [0, 3].map(|ticks| {
        let mut game = Invaders::new(5, Source::List(&list), 1, 1);
        game.lives = 1000;
        while game.words < 40 {
            (0..ticks).for_each(|_| drop(game.tick(START)));
            type_words(&mut game, 1, START);
        }
        Vec::from_iter(game.drawn.lines().take(40).map(str::to_owned))
    });
    assert_eq!(quick, slow);
}

#[test]
fn accuracy_counts_wrong_keys_but_not_spaces_between_words() {
    let list = list("word");
    let mut game = Invaders::new(1, Source::List(&list), 1, 1);
    for key in "wxwoxwoxword ".chars() {
        game.press(key, START);
    }
    assert_eq!(game.typing.accuracy(), Some(75));
    assert_eq!(game.typing.most_missed(), [('r', 2), ('o', 1)]);
}

#[test]
fn words_never_touch_or_leave_the_screen() {
    let list = list(crate::library::BUILT_IN);
    let mut game = Invaders::new(1, Source::List(&list), 1, 1);
    game.lives = u64::MAX;
    for _ in 0..3000 {
        game.tick(START);
        game.spawn(START);
        for (index, a) in game.sky.words.iter().enumerate() {
            assert!(a.x + a.text.len() <= 78);
            for b in game.sky.words[..index].iter().filter(|b| b.y == a.y) {
                assert!(a.x + a.text.len() < b.x || b.x + b.text.len() < a.x);
            }
        }
    }
}
