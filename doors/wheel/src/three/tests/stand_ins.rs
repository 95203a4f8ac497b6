use kit::matches::{Dealer, Skill, StandIn};

use super::super::habits::{Habits, Notes};
use super::super::hunch::Sight;
use super::super::stand_in::Understudy;
use super::*;
use crate::list;
use crate::wedge::Wedge::Cash;

/// Plays a match out, and gives `note` each move with the match as it stood before.
fn run(
    mut show: Show,
    mut stand_ins: [Box<dyn StandIn<Show>>; SEATS],
    mut note: impl FnMut(&Show, Duration, Act),
) -> Show {
    let mut asked = [Duration::ZERO; SEATS];
    while let Some(due) = show.due() {
        let seat = (0..SEATS).min_by_key(|&seat| asked[seat]).unwrap();
        let now = asked[seat];
        if due <= now {
            show.tick();
            assert_ne!(show.news.event, Event::RunsOut);
            continue;
        }
        let next = stand_ins[seat].act(now, &show);
        asked[seat] = next.again;
        if let Some(input) = next.input {
            note(&show, now, Act::read(input).unwrap());
            assert!(
                show.input(now, seat, input),
                "a stand-in's moves are all legal"
            );
        }
    }
    show
}

fn studio() -> Studio {
    Studio {
        practice: list::practice(&[]).into(),
    }
}

#[test]
fn computers_take_their_time_miss_letters_and_win_by_skill() {
    let (studio, mut wins) = (studio(), [0; SEATS]);
    let (mut calls, mut hits, mut vowels) = ([0; SEATS], [0; SEATS], [0; SEATS]);
    let skills = [Skill::Easy, Skill::Fair, Skill::Hard];
    for seed in 0..60 {
        let show = Show::new(seed, SEATS, &studio.deal(seed));
        let computers = [0, 1, 2].map(|seat| studio.computer(seat, skills[seat], seed));
        let end = run(show, computers, |show, now, act| {
            assert!(now >= show.since + SECOND);
            match act {
                Act::Letter(vowel) if "AEIOU".contains(vowel) => vowels[show.turn] += 1,
                Act::Letter(letter) => {
                    calls[show.turn] += 1;
                    hits[show.turn] += usize::from(show.board.hidden().any(|it| it == letter));
                }
                Act::Solve => assert!(
                    Sight::of(&show.board).percent_shown() >= 50 || show.board.may_spin().is_err()
                ),
                _ => {}
            }
        });
        (0..SEATS).for_each(|seat| wins[seat] += usize::from(end.outcome(seat).place == 1));
    }
    let rates = [0, 1, 2].map(|seat| 100 * hits[seat] / calls[seat]);
    assert!(wins[0] < wins[1] && wins[1] < wins[2], "{wins:?}");
    assert!(
        rates.is_sorted() && rates[0] > 40 && rates[2] < 85,
        "{rates:?}"
    );
    assert!(vowels.iter().all(|&bought| bought > 30), "{vowels:?}");
}

#[test]
fn a_computer_calls_from_what_shows_and_not_from_what_is_hidden() {
    let first_call = |phrase| {
        let mut show = show_of(phrase);
        call(&mut show, Cash(300), 'T');
        play(&mut show, Act::Letter('E'));
        spin(&mut show, Cash(300));
        let mut computer = Understudy::new(0, Habits::of_computer(Skill::Hard), 1);
        computer
            .act(show.since + 5 * SECOND, &show)
            .input
            .and_then(Act::read)
    };
    assert_eq!(first_call("THE THE"), Some(Act::Letter('H')));
    assert_eq!(first_call("TZE TQE"), Some(Act::Letter('H')));
}

#[test]
fn a_players_habits_are_read_from_their_moves_and_played_again() {
    let person = Habits {
        favourites: "ZUPOQ".chars().collect(),
        buying: 100,
        needs: 45,
        pace: 6 * SECOND,
        ..Habits::of_computer(Skill::Hard)
    };
    let study = |habits: &Habits, seed| {
        let seated = |seat| Box::new(Understudy::new(seat, habits.clone(), seed)) as _;
        let (show, mut notes) = (
            Show::new(seed, SEATS, &studio().deal(seed)),
            Notes::default(),
        );
        run(show, [0, 1, 2].map(seated), |show, now, act| {
            notes.take(show, now, act)
        });
        notes.habits()
    };
    let recorded = study(&person, 1);
    for habits in [study(&recorded, 2), recorded] {
        assert_eq!(habits.favourites[..2], ['Z', 'P']);
        assert_eq!(habits.buying, 100);
        assert!((40..=65).contains(&habits.needs), "{habits:?}");
        assert!(
            (5 * SECOND..7 * SECOND).contains(&habits.pace),
            "{habits:?}"
        );
    }
}

#[test]
fn a_player_who_knew_the_answer_at_once_makes_no_clairvoyant_recording() {
    let (mut show, mut notes) = (show_of("TOP HAT"), Notes::default());
    for act in [Act::Solve, Act::Answer { is_right: true }] {
        notes.take(&show, Duration::ZERO, act);
        show.act(Duration::ZERO, 0, act);
    }
    let habits = notes.habits();
    assert_eq!((habits.needs, habits.pace), (35, SECOND * 9 / 10));
}

#[test]
fn a_deal_is_three_different_practice_puzzles_or_else_spares() {
    let studio = studio();
    for seed in 0..200 {
        let dealt = studio.deal(seed).puzzles;
        let left = list::without(&studio.practice, &dealt);
        assert_eq!(left.len() + 3, studio.practice.len());
    }
    let practice = studio.practice[..1].into();
    let dealt = Studio { practice }.deal(1).puzzles;
    assert_eq!(
        (&dealt[0], &dealt[1..]),
        (&studio.practice[0], &spares()[1..])
    );
    let ranked = list::parse(list::BUILT_IN).unwrap().puzzles;
    assert_eq!(list::without(&spares(), &ranked), spares());
}
