use kit::matches::LONGEST;
use proptest::prelude::*;

use super::super::rules::{CLOCK, EXTRA_TIME, LONGEST_ROUND, SHORT_CLOCK, TYPING_TIME};
use super::*;
use crate::wedge::Wedge::{Bankrupt, Cash, FreeSpin, LoseATurn, Time};

fn money(show: &Show) -> [u32; SEATS] {
    show.podiums.map(|podium| podium.purse.money)
}

fn totals(show: &Show) -> [u32; SEATS] {
    show.podiums.map(|podium| podium.banked)
}

fn places(show: &Show) -> [usize; SEATS] {
    [0, 1, 2].map(|seat| show.outcome(seat).place)
}

#[test]
fn a_right_letter_pays_for_each_tile_and_keeps_the_turn() {
    let mut show = show_of("TOP HAT");
    call(&mut show, Cash(700), 'T');
    assert!(play(&mut show, Act::Letter('O')));
    assert_eq!((show.turn, money(&show)), (0, [1150, 0, 0]));
}

#[test]
fn each_mistake_passes_the_turn_and_only_bankrupt_takes_the_money() {
    let mistakes: [(Change, u32); 6] = [
        (|show| call(show, Cash(300), 'Z'), 1400),
        (|show| assert!(play(show, Act::Letter('U'))), 1150),
        (|show| spin(show, LoseATurn), 1400),
        (|show| spin(show, Bankrupt), 0),
        (|show| answer(show, false), 1400),
        (Show::tick, 1400),
    ];
    for (mistake, left) in mistakes {
        let mut show = show_of("TOP HAT");
        call(&mut show, Cash(700), 'T');
        mistake(&mut show);
        assert_eq!((show.turn, money(&show)), (1, [left, 0, 0]));
        assert!(
            !play(&mut show, Act::Letter('A')),
            "the money is not shared"
        );
    }
}

#[test]
fn a_move_out_of_turn_or_against_the_rules_changes_nothing() {
    let mut show = show_of("TOP HAT");
    call(&mut show, Cash(300), 'T');
    let before = show.clone();
    assert!(!show.input(show.since, 1, Act::Spin.input()));
    assert!(!show.input(show.since, 0, 31));
    assert!(!play(&mut show, Act::Letter('H')));
    assert!(!play(&mut show, Act::Answer { is_right: true }));
    assert_eq!(show, before);
    spin(&mut show, Cash(300));
    let before = show.clone();
    for act in [Act::Letter('T'), Act::Letter('A'), Act::Spin, Act::Solve] {
        assert!(!play(&mut show, act));
    }
    assert_eq!(show, before);
}

#[test]
fn only_the_solver_banks_and_each_seat_begins_a_round() {
    let mut show = show_of("TOP HAT");
    call(&mut show, Cash(5000), 'T');
    spin(&mut show, LoseATurn);
    call(&mut show, Cash(300), 'H');
    answer(&mut show, true);
    assert_eq!(totals(&show), [0, 1000, 0]);
    show.tick();
    assert_eq!((show.round, show.turn, money(&show)), (1, 1, [0; 3]));
    spin(&mut show, Bankrupt);
    for letter in "TPH".chars() {
        call(&mut show, Cash(500), letter);
    }
    assert!(!play(&mut show, Act::Spin), "only vowels are left");
    assert!(play(&mut show, Act::Letter('O')) && play(&mut show, Act::Letter('A')));
    assert_eq!(totals(&show), [0, 1000, 1500]);
    show.tick();
    assert_eq!((show.round, show.turn), (2, 2));
    answer(&mut show, true);
    assert!(show.is_decided() && show.due().is_some());
    show.tick();
    assert_eq!((show.due(), places(&show)), (None, [3, 2, 1]));
    assert_eq!(show.outcome(2).summary, "$2,500, 2 solved");
}

#[test]
fn a_free_spin_saves_one_turn_and_time_lengthens_only_its_holders_clock() {
    let mut show = show_of("TOP HAT");
    call(&mut show, FreeSpin, 'T');
    call(&mut show, Time, 'P');
    spin(&mut show, Bankrupt);
    assert_eq!((show.turn, money(&show)), (0, [0; 3]));
    assert_eq!(show.until - show.since, CLOCK + EXTRA_TIME);
    spin(&mut show, LoseATurn);
    assert_eq!((show.turn, show.until - show.since), (1, CLOCK));
}

#[test]
fn a_letter_called_during_the_spin_counts_unless_the_spin_is_bad() {
    for (to, called, turn) in [(2, "T", 0), (1, "", 1)] {
        let mut show = show_of("TOP HAT");
        play(&mut show, Act::Spin);
        show.step = Step::Spinning { to, early: None };
        assert!(play(&mut show, Act::Letter('T')) && !play(&mut show, Act::Letter('P')));
        assert_eq!(show.board.called, "");
        show.tick();
        assert_eq!((&*show.board.called, show.turn), (called, turn));
    }
}

#[test]
fn a_stalled_seat_has_a_short_clock_until_it_moves() {
    let mut show = show_of("TOP HAT");
    show.tick();
    spin(&mut show, LoseATurn);
    spin(&mut show, LoseATurn);
    assert_eq!((show.turn, show.until - show.since), (0, SHORT_CLOCK));
    spin(&mut show, Cash(300));
    assert_eq!(show.until - show.since, CLOCK);
}

#[test]
fn time_to_type_is_given_once_in_a_move() {
    let mut show = show_of("TOP HAT");
    assert!(play(&mut show, Act::Solve) && !play(&mut show, Act::Solve));
    assert_eq!(show.due(), Some(CLOCK + TYPING_TIME));
}

#[test]
fn time_to_type_is_for_an_answer_only() {
    for (clock, is_stalled) in [(CLOCK, false), (SHORT_CLOCK, true)] {
        let mut show = show_of("TOP HAT");
        call(&mut show, Cash(700), 'T');
        if is_stalled {
            (0..SEATS).for_each(|_| show.tick());
        }
        assert!(play(&mut show, Act::Solve));
        let late = show.since + clock;
        let takes = |now, act: Act| show.clone().input(now, 0, act.input());
        for act in [Act::Spin, Act::Letter('O')] {
            assert!(takes(late - Duration::from_millis(1), act) && !takes(late, act));
        }
        assert!(takes(show.until - SECOND, Act::Answer { is_right: true }));
    }
}

#[test]
fn waking_restores_the_full_clock_once_in_or_out_of_turn() {
    let mut show = show_of("TOP HAT");
    (0..SEATS).for_each(|_| show.tick());
    assert!(show.input(show.since, 1, Act::Wake.input()));
    assert_eq!((show.turn, show.until - show.since), (0, SHORT_CLOCK));
    assert!(play(&mut show, Act::Wake) && !play(&mut show, Act::Wake));
    assert_eq!((show.turn, show.until - show.since), (0, CLOCK));
    show.tick();
    assert_eq!((show.turn, show.until - show.since), (1, CLOCK));
    show.tick();
    assert_eq!((show.turn, show.until - show.since), (2, SHORT_CLOCK));
}

#[test]
fn seats_play_through_the_final_applause_in_which_giving_up_does_nothing() {
    let mut show = show_of("TOP HAT");
    for _ in 0..2 {
        answer(&mut show, true);
        show.tick();
    }
    answer(&mut show, true);
    let before = show.clone();
    show.retire(show.since, 2);
    assert_eq!(show, before);
    assert!((0..SEATS).all(|seat| show.is_playing(seat)));
    // The kit learns from this that a match was over too soon to be worth points.
    show.tick();
    assert!((0..SEATS).all(|seat| !show.is_playing(seat)));
}

#[test]
fn a_match_that_nobody_plays_is_soon_a_tie() {
    let mut show = show_of("TOP HAT");
    while show.due().is_some() {
        show.tick();
    }
    assert_eq!((show.until, places(&show)), (114 * SECOND, [1; 3]));
}

#[test]
fn bad_spins_beside_two_stalled_seats_do_not_end_the_round_before_its_time() {
    let mut show = show_of("TOP HAT");
    while show.step != Step::Applause {
        match show.turn {
            0 => spin(&mut show, Bankrupt),
            _ => show.tick(),
        }
    }
    assert_eq!(show.news.event, Event::NobodySolves);
    assert!((LONGEST_ROUND..LONGEST_ROUND + CLOCK).contains(&show.since));
}

#[test]
fn one_who_leaves_is_passed_over_and_ranks_below_all_who_stay_longer() {
    let mut show = show_of("TOP HAT");
    answer(&mut show, true);
    show.retire(show.since, 0);
    show.tick();
    spin(&mut show, LoseATurn);
    spin(&mut show, LoseATurn);
    assert_eq!((show.turn, places(&show)), (1, [3, 1, 1]));
    play(&mut show, Act::Spin);
    show.retire(show.since, 1);
    show.tick();
    assert_eq!((show.due(), places(&show)), (None, [3, 2, 1]));
}

#[test]
fn damaged_options_are_played_with_spare_puzzles() {
    for card in [
        "1999;",
        "TOP HAT;\x1b[2J",
        &format!("{};Thing", "A".repeat(201)),
    ] {
        let puzzles = vec![Puzzle::from_card(card).unwrap()];
        let show = Show::new(1, SEATS, &Options { puzzles });
        assert_eq!(show.board.puzzle, spares()[0]);
    }
}

#[test]
fn a_stored_puzzle_is_played_even_if_a_list_may_not_have_it() {
    let lineup = lineup(["Ann", "Bob", "Cy"]);
    for card in [
        "TOP HAT;",
        "TOP 帽;帽",
        &format!("{0};{0}", "A".repeat(200)),
    ] {
        let puzzle = Puzzle::from_card(card).unwrap();
        assert!(Puzzle::new(&puzzle.phrase, &puzzle.category).is_err());
        let puzzles = vec![puzzle.clone()];
        let mut show = Show::new(1, SEATS, &Options { puzzles });
        assert_eq!(show.board.puzzle, puzzle);
        answer(&mut show, true);
        for window in kit::testing::WINDOWS {
            let mut screen = Screen::new(kit::Layout::page(window), kit::Look::ANSI);
            show.draw(&mut screen, &view_of(&lineup, 0, show.since));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        cases: 100,
        ..ProptestConfig::default()
    })]

    /// The inputs go round and round until the match is over.
    #[test]
    fn any_inputs_keep_the_books_straight_and_end_in_time(
        seed: u64,
        moves in prop::collection::vec(
            (0..=100u32, 0..4usize, prop_oneof![4 => 0..3u32, 4 => 3..32u32, 1 => any::<u32>()]),
            1..60,
        ),
        leaving in prop::collection::vec((0..300usize, 0..SEATS), 0..3),
    ) {
        let mut show = Show::new(seed, SEATS, &Options { puzzles: spares().into() });
        let mut now = Duration::ZERO;
        for (nth, &(percent, seat, input)) in moves.iter().cycle().enumerate() {
            let Some(due) = show.due() else { break };
            prop_assert!(due > now && due < LONGEST);
            let before = show.clone();
            now = (now + (due - now) * percent / 100 + SECOND / 10).min(due);
            let seat = if seat < SEATS { seat } else { show.turn };
            let leaver = leaving.iter().find(|it| it.0 == nth && show.is_playing(it.1));
            if now == due {
                show.tick();
            } else if let Some(&(_, seat)) = leaver {
                show.retire(now, seat);
            } else if !show.input(now, seat, input) {
                prop_assert_eq!(&show, &before);
            }
            prop_assert!(show.step == Step::Applause || show.is_playing(show.turn));
            prop_assert!(show.next_frame(now).is_none_or(|frame| frame > now));
            for (old, new) in before.podiums.iter().zip(show.podiums) {
                let won = new.banked - old.banked;
                prop_assert_eq!(won >= 1000, new.solved > old.solved);
                prop_assert!(won == 0 || won == new.purse.money);
            }
        }
        let json = serde_json::to_string(&show).unwrap();
        prop_assert!(json.len() < 1500);
        prop_assert_eq!(serde_json::from_str::<Show>(&json).unwrap(), show);
    }
}

#[test]
fn contestants_who_use_every_moment_still_end_in_time() {
    let mut show = show_of("TOP HAT");
    let mut letters = ('A'..='Z').cycle();
    while let Some(due) = show.due() {
        let act = match show.step {
            Step::Choosing { is_solving: true } => Act::Answer { is_right: false },
            Step::Choosing { .. } if show.turn == 0 => Act::Solve,
            Step::Choosing { .. } => Act::Spin,
            _ => Act::Letter(letters.find(|it| !"TOPHAEIU".contains(*it)).unwrap()),
        };
        if !show.input(due - Duration::from_millis(1), show.turn, act.input()) {
            show.tick();
        }
    }
    assert!((3 * LONGEST_ROUND..LONGEST).contains(&show.until));
}
