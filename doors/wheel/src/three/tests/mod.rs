mod controls;
mod pictures;
mod rules;
mod stand_ins;

use kit::matches::{Contestant, SeatKind};

use super::news::Event;
use super::rules::Step;
use super::*;
use crate::wedge::{WEDGES, Wedge};

/// Something that happens in a match.
type Change = fn(&mut Show);

const SECOND: Duration = Duration::from_secs(1);

/// A match whose every round is `phrase`.
fn show_of(phrase: &str) -> Show {
    let puzzles = vec![Puzzle::new(phrase, "Thing").unwrap(); 3];
    Show::new(1, SEATS, &Options { puzzles })
}

/// The seat whose turn it is moves, a second into its clock.
fn play(show: &mut Show, act: Act) -> bool {
    show.input(show.since + SECOND, show.turn, act.input())
}

/// Spins a wheel that is rigged to stop on `wedge`.
fn spin(show: &mut Show, wedge: Wedge) {
    assert!(play(show, Act::Spin));
    let to = WEDGES.iter().position(|&it| it == wedge).unwrap();
    show.step = Step::Spinning { to, early: None };
    show.tick();
}

fn call(show: &mut Show, wedge: Wedge, letter: char) {
    spin(show, wedge);
    assert!(play(show, Act::Letter(letter)));
}

fn answer(show: &mut Show, is_right: bool) {
    assert!(play(show, Act::Solve) && play(show, Act::Answer { is_right }));
}

fn lineup(names: [&str; SEATS]) -> [Contestant; SEATS] {
    names.map(|name| Contestant {
        name: name.into(),
        tag: None,
        kind: SeatKind::Player,
    })
}

fn view_of(lineup: &[Contestant], seat: usize, now: Duration) -> Viewpoint<'_> {
    Viewpoint {
        seat,
        is_player: true,
        lineup,
        away: &[false; SEATS],
        now,
    }
}

fn text_of(screen: &Screen) -> String {
    Vec::from_iter((0..screen.size().height).map(|y| screen.row_text(y))).join("\n")
}
