//! Undo, by the story and on the player's demand.

use doorsrv_zmachine::{Options, Undone};

use crate::host::{Game, VERSIONS, prints};
use crate::saves::redial;

/// Counts the turns in a global and in a local.
const COUNTER: &str = "
    .global place
    .global turns
    .buffer text 9
    .routine main n
    turn:
        read text 0
        inc turns
        inc n
        show n
        jump turn";

fn play(game: &mut Game, turns: usize) {
    for _ in 0..turns {
        game.enter("wait");
    }
    game.prompt();
}

/// The turns that can be gone back to.
fn history(game: &mut Game) -> Vec<u16> {
    std::iter::from_fn(|| (game.machine.undo() != Undone::Nothing).then(|| game.machine.global(1)))
        .collect()
}

#[test]
fn the_player_can_undo_in_a_story_that_has_no_undo() {
    for version in VERSIONS {
        let mut game = Game::new(version, COUNTER);
        play(&mut game, 3);
        assert_eq!(game.machine.undo(), Undone::ToPrompt);
        assert_eq!(game.machine.undo(), Undone::ToPrompt);
        play(&mut game, 1);
        assert_eq!(game.printed(), "1 2 3 2");
        assert_eq!(history(&mut game), [1, 0]);
    }
}

#[test]
fn undo_is_bounded_in_turns_and_in_memory() {
    let kept = |undo_slots, undo_bytes| {
        let mut game = Game::with(
            3,
            COUNTER,
            Options {
                undo_slots,
                undo_bytes,
                ..Options::default()
            },
        );
        play(&mut game, 6);
        history(&mut game)
    };
    assert_eq!(kept(3, 10_000), [5, 4, 3]);
    assert_eq!(kept(3, 1), [5]);
    assert_eq!(kept(0, 10_000), []);
}

#[test]
fn undo_survives_a_hang_up() {
    let mut game = Game::new(3, COUNTER);
    play(&mut game, 3);
    redial(&mut game);
    assert_eq!(history(&mut game), [2, 1, 0]);
}

#[test]
fn a_story_can_undo_several_times_and_then_no_more() {
    let source = "
        .global g
        .routine main result
        again:
            inc g
            save_undo -> result
            show g result
            je result 2 ?back
            jl g 2 ?again
        back:
            restore_undo -> sp
            show sp";
    prints(5..=8, source, "1 1 2 1 2 2 1 2 0");
}

#[test]
fn a_story_is_told_when_there_is_no_undo() {
    let options = Options {
        undo_slots: 0,
        ..Options::default()
    };
    assert_eq!(
        Game::with(5, ".routine main\nsave_undo -> sp\nshow sp", options).finish(),
        "-1"
    );
}

#[test]
fn a_story_never_gets_the_turns_that_the_machine_kept() {
    let mut game = Game::new(
        5,
        ".buffer text 9\n.routine main\nread text 0\nrestore_undo -> sp\nshow sp",
    );
    game.enter("undo");
    assert_eq!(game.finish(), "0");
}

#[test]
fn the_players_undo_uses_the_storys_own_if_it_has_one() {
    let mut game = Game::new(
        5,
        &COUNTER.replace("inc turns", "save_undo -> sp\nje sp 2 ?turn\ninc turns"),
    );
    play(&mut game, 2);
    assert_eq!(game.machine.undo(), Undone::ByStory);
    play(&mut game, 1);
    assert_eq!(game.printed(), "1 2 2");
    assert_eq!(history(&mut game), [1, 0]);
}

#[test]
fn a_fatal_turn_can_be_undone() {
    let mut game = Game::new(3, &COUNTER.replace("inc n", "div 1 0 -> n"));
    game.enter("jump");
    game.fault();
    assert_eq!(game.machine.undo(), Undone::ToPrompt);
    assert_eq!(game.prompt().max_len, 8);
}
