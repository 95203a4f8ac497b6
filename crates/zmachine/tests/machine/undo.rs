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

#[test]
fn undo_takes_back_every_kind_of_write_even_across_a_restart_and_a_hang_up() {
    let source = r#"
        .global place
        .global turns
        .buffer text 9
        .buffer table 100
        .object room "Attic"
        .object lamp "lamp" with 5 1 2
        .routine main n
        turn:
            read text 0
            inc turns
            je turns 5 ?again
            mul turns 29 -> n
            add table n -> sp
            storew sp 0 n
            storeb table turns n
            add table 50 -> sp
            copy_table table sp -40
            output_stream 3 table
            print_num n
            output_stream -3
            insert_obj lamp room
            set_attr lamp turns
            put_prop lamp 5 n
            jump turn
        again:
            restart"#;
    let mut game = Game::new(5, source);
    let mut states = Vec::new();
    for _ in 0..7 {
        game.prompt();
        states.push(state(&game));
        game.enter("wait");
    }
    game.prompt();
    while let Some(expected) = states.pop() {
        if states.len() % 3 == 0 {
            redial(&mut game);
        }
        assert_eq!(game.machine.undo(), Undone::ToPrompt);
        game.prompt();
        assert_eq!(state(&game), expected, "at turn {}", states.len());
    }
}

/// All of a game but its undo, and its random numbers, which undo leaves alone.
fn state(game: &Game) -> Vec<u8> {
    let mut machine = game.machine.clone();
    machine.forget_undo();
    machine.reseed(1);
    machine.snapshot()
}

#[test]
fn keeping_a_turn_is_charged_no_more_of_a_slice_in_a_story_with_far_more_memory() {
    let turns_in_a_slice = |tables: usize| {
        let tables = String::from_iter((0..tables).map(|n| format!(".buffer table{n} 250\n")));
        let code = ".routine main\nturn:\ninc turns\nsave_undo -> result\njump turn";
        let mut game = Game::new(5, &format!(".global turns\n.global result\n{tables}{code}"));
        game.machine.run(100_000, &mut game.screen);
        game.machine.global(0)
    };
    assert!(turns_in_a_slice(0) > 50);
    assert!(turns_in_a_slice(40) >= turns_in_a_slice(0) * 9 / 10);
}
