use kit::{Key, Look, Size, Typing};

use super::super::rules::CLOCK;
use super::*;
use crate::wedge::Wedge::Cash;

/// One caller's keys, against a match that changes only when a test says so.
struct Caller {
    buttons: Buttons,
    show: Show,
    now: Duration,
}

impl Caller {
    /// With $1,400 and the T's of the phrase showing.
    fn of(phrase: &str) -> Self {
        let mut show = show_of(phrase);
        call(&mut show, Cash(700), 'T');
        Self {
            buttons: Buttons::default(),
            now: show.since + SECOND,
            show,
        }
    }

    /// Returns the moves, and whether the last key had a meaning.
    fn types(&mut self, keys: &str) -> (Vec<Act>, bool) {
        let (lineup, mut inputs, mut meant) = (lineup(["A", "B", "C"]), Vec::new(), false);
        for ch in keys.chars() {
            let key = match ch {
                '\r' => Key::Enter,
                '\x1b' => Key::Esc,
                _ => Key::Char(ch),
            };
            let view = view_of(&lineup, 0, self.now);
            meant = self.buttons.key(key, &self.show, &view, &mut inputs);
        }
        (inputs.into_iter().filter_map(Act::read).collect(), meant)
    }

    fn sees(&mut self) -> String {
        let mut screen = Screen::new(Size::STANDARD, Look::ANSI);
        let lineup = lineup(["A", "B", "C"]);
        (self.buttons).draw(&mut screen, &self.show, &view_of(&lineup, 0, self.now));
        text_of(&screen)
    }
}

#[test]
fn an_answer_is_forgiven_as_in_the_solo_game() {
    for (typed, is_right) in [
        ("p\rtop & hat\r", true),
        ("ptop and hat\r", true),
        ("popha\r", true),
        ("poph\r", false),
        ("ptop hats\r", false),
    ] {
        let acts = Caller::of("TOP & HAT").types(typed).0;
        assert_eq!(acts, [Act::Solve, Act::Answer { is_right }], "{typed:?}");
    }
}

#[test]
fn keys_typed_ahead_mean_what_they_will_when_the_moves_have_arrived() {
    assert_eq!(
        Caller::of("TOP HAT").types("ssp").0,
        [Act::Spin, Act::Letter('P')]
    );
    let mut caller = Caller::of("TOP HAT");
    assert_eq!(caller.types("boptop").0, [Act::Letter('O'), Act::Solve]);
    play(&mut caller.show, Act::Letter('O'));
    assert!(caller.sees().contains("Your answer: TOP"));
    assert_eq!(caller.types("hat\r").0, [Act::Answer { is_right: true }]);
}

#[test]
fn s_is_a_call_after_the_first_half_second_of_a_spin() {
    for (millis, acts) in [(499, vec![]), (500, vec![Act::Letter('S')])] {
        let mut caller = Caller::of("TOP HAT");
        play(&mut caller.show, Act::Spin);
        caller.now = caller.show.since + Duration::from_millis(millis);
        assert_eq!(caller.types("s"), (acts, true));
    }
}

#[test]
fn one_who_backs_out_of_an_answer_too_late_is_told_to_solve() {
    for keys in ["p\x1b", "p\x1bb"] {
        let mut caller = Caller::of("TOP HAT");
        assert_eq!(caller.types(keys).0, [Act::Solve]);
        play(&mut caller.show, Act::Solve);
        assert!(!caller.sees().contains("Too late"));
        caller.now = caller.show.since + CLOCK;
        assert_eq!(caller.types("osbo"), (vec![], true));
        assert!(caller.sees().contains(words::three::MUST_ANSWER));
        let acts = caller.types("ptop hat\r").0;
        assert_eq!(acts, [Act::Answer { is_right: true }]);
    }
}

#[test]
fn any_key_wakes_a_stalled_seat_and_keeps_its_own_meaning() {
    let mut caller = Caller::of("TOP HAT");
    caller.show.tick();
    caller.now = caller.show.since;
    assert_eq!(caller.types("\r"), (vec![Act::Wake], false));
    caller.show.tick();
    caller.show.tick();
    caller.now = caller.show.since;
    assert_eq!(caller.types("s").0, [Act::Wake, Act::Spin]);
}

#[test]
fn a_move_that_was_lost_can_be_made_again() {
    let mut caller = Caller::of("TOP HAT");
    assert_eq!(caller.types("s").0, [Act::Spin]);
    caller.now += 2 * SECOND;
    assert_eq!(caller.types("s").0, [Act::Spin]);
}

#[test]
fn esc_backs_out_of_a_question_before_it_offers_to_leave() {
    for question in ["b", "pq"] {
        let mut caller = Caller::of("TOP HAT");
        assert!(caller.types(question).1 && caller.types("\x1b").1);
        assert!(caller.sees().contains("Your move:"));
        assert!(!caller.types("\x1b").1 && !caller.types("q").1);
    }
}

#[test]
fn a_refused_key_is_explained_and_sends_nothing() {
    for (keys, why) in [("x", "Choose a move first"), ("bx", "X is not a vowel")] {
        let mut caller = Caller::of("TOP HAT");
        assert_eq!(caller.types(keys), (vec![], true));
        assert!(caller.sees().contains(why));
    }
}

#[test]
fn the_rest_of_an_answer_that_came_too_late_does_not_give_up() {
    let mut caller = Caller::of("TOP SQUAT");
    caller.types("ptop s");
    assert_eq!(caller.buttons.typing(), Typing::Text);
    play(&mut caller.show, Act::Solve);
    caller.show.tick();
    caller.now = caller.show.since;
    assert_eq!(caller.types("q"), (vec![Act::Wake], true));
    assert!(caller.show.input(caller.now, 0, Act::Wake.input()));
    assert_eq!(caller.buttons.typing(), Typing::Keys);
    caller.now += 2 * SECOND;
    assert_eq!(caller.types("q"), (vec![], false));
}
