use std::time::Duration;

use kit::matches::{Contestant, Game, SeatKind};
use kit::replay::Recording;
use kit::testing::WINDOWS;
use kit::{Charset, Display, Layout, Look, Screen};

use super::referee::Foul;
use super::*;
use crate::library::BUILT_IN;

fn starter(list: &str) -> Starter {
    Starter(Arc::new(WordList::parse(list.as_bytes()).unwrap().0))
}

fn race_on(words: &str, seats: usize) -> Race {
    let words = words.to_owned();
    Race::new(0, seats, &Course { words })
}

fn ms(millis: usize) -> Duration {
    Duration::from_millis(millis as u64)
}

/// Does the ticks that are due by `now`, and returns the time of the last.
fn pass(race: &mut Race, now: Duration) -> Option<Duration> {
    let mut last = None;
    while let Some(due) = race.due().filter(|&due| due <= now) {
        race.tick();
        last = Some(due);
    }
    last
}

/// Presses `keys`, each at the millisecond that `when` gives for its index.
fn press(race: &mut Race, seat: usize, keys: &str, when: impl Fn(usize) -> usize) {
    for (index, key) in keys.chars().enumerate() {
        pass(race, ms(when(index)));
        race.input(ms(when(index)), seat, key.into());
    }
}

/// How a racer ends who sends a dealt course's keys at these times.
fn status_after(starter: &Starter, seed: u64, when: impl Fn(usize) -> usize) -> Status {
    let course = starter.deal(seed);
    let mut race = Race::new(seed, 2, &course);
    press(&mut race, 0, &course.words, when);
    race.racers[0].status
}

fn places(race: &Race) -> Vec<usize> {
    Vec::from_iter((0..race.racers.len()).map(|seat| race.outcome(seat).place))
}

#[test]
fn a_seed_deals_one_course_of_short_words_that_differ() {
    let starter = starter(BUILT_IN);
    for seed in 0..50 {
        let course = starter.deal(seed);
        assert!(course == starter.deal(seed) && course != starter.deal(seed + 1));
        assert!((180..=188).contains(&course.words.len()), "{course:?}");
        let words = Vec::from_iter(course.words.split(' '));
        for (at, word) in words.iter().enumerate() {
            assert!(word.len() <= LONGEST_WORD && !words[..at].contains(word));
        }
    }
}

#[test]
fn a_wrong_key_holds_the_racer_and_the_keys_that_follow_it_are_one_slip() {
    let mut race = race_on("rocket ship", 2);
    press(&mut race, 0, "roxket s", |at| 100 * at);
    let racer = &race.racers[0];
    assert_eq!((racer.letters, racer.slips), (2, 1));
    press(&mut race, 0, "cket  Sship", |at| 2000 + 100 * at);
    assert_eq!(race.outcome(0).details, [11, 44, 2, 3000]);
    assert_eq!(race.outcome(0).summary, "44 WPM, 84%, 3.00 s");
    assert_eq!(race.racers[1].letters, 0);
}

#[test]
fn an_accented_letter_takes_itself_or_its_plain_form() {
    let mut race = race_on("café ole", 3);
    for (seat, keys) in ["café ole", "cafe ole", "cafe olé"].into_iter().enumerate() {
        press(&mut race, seat, keys, |_| 900);
    }
    assert_eq!(places(&race), [1, 1, 3]);
}

#[test]
fn finishers_go_by_time_then_the_rest_by_distance_then_those_who_left_or_fouled() {
    let words = "one two three four five six";
    let mut race = race_on(words, 6);
    press(&mut race, 0, words, |_| 10);
    press(&mut race, 1, "one two three four", |_| 2000);
    race.retire(ms(2000), 1);
    press(&mut race, 2, "on", |_| 2000);
    press(&mut race, 3, "one", |_| 2000);
    press(&mut race, 5, words, |at| 2000 + 60 * at);
    press(&mut race, 4, words, |at| 4000 + 50 * at);
    assert_eq!(places(&race), [6, 5, 4, 3, 2, 1]);
}

#[test]
fn a_race_ends_at_the_limit_or_when_the_rest_have_stopped_typing_or_all_are_in() {
    let end = |race: &mut Race| pass(race, Duration::MAX).unwrap();
    let mut race = race_on("go on", 2);
    assert_eq!(end(&mut race.clone()), ms(120_000));
    press(&mut race, 0, "go on", |_| 5500);
    assert_eq!(end(&mut race.clone()), ms(15_000));
    press(&mut race, 1, "gxyz", |at| 14_000 + 1000 * at);
    assert_eq!(end(&mut race.clone()), ms(29_000));
    press(&mut race, 1, "o on", |_| 28_200);
    assert_eq!(end(&mut race), ms(28_200));
}

#[test]
fn after_a_finish_each_idle_racer_is_taken_out_alone_and_placed_by_distance() {
    let mut race = race_on("go on and on", 4);
    let playing = |race: &Race| [1, 2, 3].map(|seat| race.is_playing(seat));
    press(&mut race, 1, "go", |_| 1000);
    press(&mut race, 2, "go on", |_| 20_000);
    press(&mut race, 3, "g", |_| 24_000);
    press(&mut race, 0, "go on and on", |_| 25_500);
    assert_eq!(playing(&race), [true; 3]);
    let left = [1, 2, 3].map(|seat| race.seconds_to_end(seat));
    assert_eq!(left, [1, 10, 14]);
    press(&mut race, 3, "o ", |_| 34_999);
    assert_eq!(playing(&race), [false, true, true]);
    pass(&mut race, ms(35_000));
    assert_eq!(playing(&race), [false, false, true]);
    assert_eq!(places(&race), [1, 4, 2, 3]);
    assert_eq!(race.outcome(2).summary, "Idle at 41%");
    assert_eq!(pass(&mut race, Duration::MAX), Some(ms(50_000)));
}

/// The kit gives no points for beating a seat that stops within 15 seconds, even by finishing.
#[test]
fn a_typist_of_144_wpm_takes_fifteen_seconds_or_more() {
    let starter = starter(BUILT_IN);
    for seed in 0..30 {
        let status = status_after(&starter, seed, |at| (at + 1) * 12_000 / 144);
        assert!(matches!(status, Status::Finished(15_000..)), "{status:?}");
    }
}

#[test]
fn a_line_that_delivers_all_the_words_in_view_at_once_is_never_a_foul() {
    let starter = starter(BUILT_IN);
    for seed in 0..30 {
        let words = starter.deal(seed).words;
        let view = |at: usize| words[..at].matches(' ').count() / IN_VIEW;
        for when in [
            &(|at: usize| 5000 * (1 + view(at))) as &dyn Fn(usize) -> usize,
            &|at: usize| (200 + 120 * at).next_multiple_of(3000),
        ] {
            let status = status_after(&starter, seed, when);
            assert!(matches!(status, Status::Finished(_)), "{seed}: {status:?}");
        }
    }
}

#[test]
fn a_typist_of_245_wpm_finishes_and_so_does_one_on_a_jerky_or_stalling_line() {
    let starter = starter(BUILT_IN);
    let stalled = |time: usize| match time {
        2000..5000 => 5000,
        9000..12_000 => 12_000,
        time => time,
    };
    for seed in 0..30 {
        for when in [
            &(|at: usize| 200 + 49 * at) as &dyn Fn(usize) -> usize,
            &|at: usize| (200 + 55 * at).next_multiple_of(500),
            &|at: usize| (200 + 70 * at).next_multiple_of(1000),
            &|at| stalled(200 + 100 * at),
        ] {
            let status = status_after(&starter, seed, when);
            assert!(matches!(status, Status::Finished(_)), "{seed}: {status:?}");
        }
    }
}

#[test]
fn a_paste_or_a_macro_is_put_out_however_long_it_waits_first() {
    let starter = starter(BUILT_IN);
    for seed in 0..30 {
        for when in [
            &(|_| 500_usize) as &dyn Fn(usize) -> usize,
            &|_| 20_000,
            &|at| 20_000 + 20 * at,
            &|at| 35 * at,
        ] {
            let status = status_after(&starter, seed, when);
            assert_eq!(status, Status::Out(Foul::Speeding), "{seed}");
        }
    }
}

#[test]
fn trying_every_key_is_a_foul_and_holding_one_down_is_not() {
    let mut race = Race::new(0, 2, &starter(BUILT_IN).deal(1));
    press(&mut race, 0, &"#".repeat(500), |at| at);
    let every_key = "abcdefghijklmnopqrstuvwxyz ".repeat(200);
    press(&mut race, 1, &every_key, |at| 500 + 5 * at);
    let statuses = [0, 1].map(|seat| race.racers[seat].status);
    assert_eq!(statuses, [Status::Racing, Status::Out(Foul::Guessing)]);
}

#[test]
fn computers_type_unevenly_with_slips_at_the_speed_of_their_skill() {
    let starter = starter(BUILT_IN);
    for (skill, speeds) in [
        (Skill::Easy, 19..=33),
        (Skill::Fair, 36..=58),
        (Skill::Hard, 62..=95),
    ] {
        let mut slips = 0;
        for seed in 0..20 {
            let mut race = Race::new(seed, 2, &starter.deal(seed));
            let mut computer = starter.computer(1, skill, seed);
            let (mut now, mut gaps) = (Duration::ZERO, Vec::new());
            while race.is_playing(1) && race.due().is_some() {
                let step = computer.act(now, &race);
                step.input.map(|key| race.input(now, 1, key));
                gaps.push(step.again - now);
                now = step.again;
                pass(&mut race, now);
            }
            let racer = &race.racers[1];
            assert!(matches!(racer.status, Status::Finished(_)), "{racer:?}");
            assert!(speeds.contains(&racer.wpm), "{skill:?}: {}", racer.wpm);
            gaps.sort_unstable();
            assert!(gaps[gaps.len() * 9 / 10] > gaps[gaps.len() / 10] * 3 / 2);
            slips += racer.slips;
        }
        assert!((40..240).contains(&slips), "{skill:?}: {slips}");
    }
}

/// Never record this again: a stored race has to give its scores in every later release.
#[test]
fn a_race_recorded_by_the_first_rules_still_gives_its_scores() {
    let bytes = include_bytes!("../../tests/door/recorded/race.replay");
    let recording = Recording::from_bytes(bytes).unwrap();
    let mut playback = TABLE.replays.unwrap()(&recording).unwrap();
    playback.advance(recording.length());
    let figures = playback.figures();
    // A player and two computers count. One player fouled and one left too soon to be worth any.
    assert_eq!(figures.points, 5);
    assert_eq!(figures.details, [1, 185, 89, 6, 24_756]);

    let race = Past::<Race>::read(&recording)
        .unwrap()
        .study(|_, _, _, _| {});
    assert_eq!(places(&race), [1, 6, 5, 4, 3, 2]);
    let details = [1, 2, 3].map(|seat| race.outcome(seat).details);
    assert_eq!(details, [[39, 468, 0, 0], [1, 5, 2, 0], [4, 1, 0, 0]]);
    let computers = [4, 5].map(|seat| race.outcome(seat).summary);
    assert_eq!(computers, ["23 WPM, 94%, 93.20 s", "77 WPM, 97%, 28.80 s"]);
}

fn screen_of(race: &Race, window: kit::Size, look: Look, now: Duration) -> Screen {
    let who = Contestant {
        name: "A name that is much too long".into(),
        tag: Some("computer".into()),
        kind: SeatKind::Guest,
    };
    let view = Viewpoint {
        seat: 0,
        is_player: true,
        lineup: &vec![who; race.racers.len()],
        away: &[false, true, false, false, false, false][..race.racers.len()],
        now,
    };
    let mut screen = Screen::new(Layout::page(window), look);
    race.draw(&mut screen, &view);
    screen
}

#[test]
fn only_the_words_that_the_referee_allows_for_are_shown() {
    let words = Vec::from_iter((10..40).map(|number| format!("w{number}")));
    let mut race = race_on(&words.join(" "), 2);
    press(&mut race, 0, "w10 w11 w1", |at| 200 * at);
    let screen = screen_of(&race, kit::Size::STANDARD, Look::ANSI, ms(2000));
    let text = String::from_iter((0..24).map(|y| screen.row_text(y)));
    let shown = words.iter().filter(|word| text.contains(*word));
    assert_eq!(shown.count(), 2 + IN_VIEW);
}

#[test]
fn any_course_and_any_inputs_can_be_judged_drawn_and_sent_as_json() {
    let long = starter(&"w".repeat(78)).deal(0).words;
    let courses = ["", " \n", "é漢\u{1b} a  b", &long, &"mm ".repeat(9000)];
    let mono = Look::new(Display::Mono, Charset::Ascii);
    for seed in 0..20 {
        let mut dice = Dice::new(seed);
        let seats = 2 + dice.below(5);
        let mut race = race_on(courses[seed as usize % courses.len()], seats);
        let mut now = Duration::ZERO;
        while race.due().is_some() {
            let seat = dice.below(seats);
            match dice.below(200) {
                0 if race.is_playing(seat) => race.retire(now, seat),
                1..40 => _ = race.input(now, seat, dice.below(1 << 17) as Input),
                40..44 => {
                    let look = *dice.pick(&[Look::ANSI, mono]).unwrap();
                    screen_of(&race, *dice.pick(&WINDOWS).unwrap(), look, now);
                }
                _ => _ = race.input(now, seat, race.wanted(seat).map_or(0, Input::from)),
            }
            assert!(race.outcome(seat).summary.chars().count() <= 24);
            now += ms(dice.below(200));
            pass(&mut race, now);
        }
        let json = serde_json::to_string(&race).unwrap();
        assert_eq!(serde_json::from_str::<Race>(&json).unwrap(), race);
    }
}
