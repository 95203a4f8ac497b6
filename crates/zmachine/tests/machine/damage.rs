//! Damaged files and random code never panic or hang, and the two ways of running code agree.

use doorsrv_zmachine::{Key, Machine, Options, Pictures, Request, Size, Story, assembler};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::files::{blorb, pc_pictures};
use crate::host::{Game, expand, output};
use crate::saves::{saved_game, saving_story};

/// Some bytes to overwrite, and perhaps a place at which to cut.
type Damage = (Vec<(Index, u8)>, Option<Index>);

fn damage() -> impl Strategy<Value = Damage> {
    (
        vec(any::<(Index, u8)>(), 1..6),
        proptest::option::weighted(0.1, any::<Index>()),
    )
}

fn spoil(file: &mut [u8], (changes, _): &Damage) {
    for (place, byte) in changes {
        *place.get_mut(file) = *byte;
    }
}

fn damaged(mut file: Vec<u8>, damage: &Damage) -> Vec<u8> {
    spoil(&mut file, damage);
    file.truncate(damage.1.map_or(usize::MAX, |place| place.index(file.len())));
    file
}

/// Plays a while. Whatever state that leads to, a snapshot of it has to resume.
fn exercise(machine: Machine) {
    let mut game = Game::of(machine);
    for turn in 0..12 {
        match game.machine.run(2000, &mut game.screen) {
            Request::Line(_) | Request::Key(_) if turn % 2 == 1 => game.machine.time_out("ta"),
            Request::Line(_) => game.machine.enter_line("take lamp, go", Key::Enter),
            Request::Key(_) => game.machine.press_key(Key::Up),
            Request::Save(file) => _ = game.machine.restore(&file),
            Request::RestoreData(_) => game.machine.restore_data(b"data"),
            Request::Quit | Request::Fault(_) => _ = game.machine.undo(),
            _ => game.machine.cancel(),
        }
    }
    let controls = game
        .screen
        .text
        .chars()
        .filter(|&c| c.is_control() && c != '\n');
    assert_eq!(controls.collect::<String>(), "");
    let (story, snapshot) = (game.machine.story().clone(), game.machine.snapshot());
    assert_eq!(
        Machine::resume(story, Options::default(), &snapshot).err(),
        None
    );
}

/// A line or two of code that cannot fault, given enough on the stack.
fn statement() -> impl Strategy<Value = String> {
    let variable = || select(&["sp", "sp", "a", "b", "g"][..]);
    let operand = || select(&["sp", "sp", "a", "b", "g", "3", "-2"][..]);
    let forms = select(
        &[
            "add X Y -> V",
            "sub X Y -> V",
            "mul X Y -> V",
            "push X",
            "push X\npush Y",
            "store V X",
            "pull V",
            "load V -> sp",
            "inc V",
            "storew 64 0 X",
            "call_vs twice X Y -> V",
            "call_vs 0 X -> V",
            "show X",
            "check dec_chk V X",
            "check je X Y V",
        ][..],
    );
    (forms, operand(), operand(), variable())
        .prop_map(|(form, x, y, v)| form.replace('X', x).replace('Y', y).replace('V', v))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn translating_a_whole_routine_changes_nothing(statements in vec(statement(), 1..30)) {
        let source = format!(
            ".global g 7
            .routine main a b
            fill:
                push a
                inc_chk a 100 ?~fill
                {}
                show a b g sp sp sp
            .routine twice x y
                inc g
                add x y -> sp
                ret_popped",
            statements.join("\n")
        );
        prop_assert!(!output(5, &source).is_empty());
    }

    #[test]
    fn random_code_is_contained(version in 1..=8_u8, code in vec(any::<u8>(), 200), ignore_errors: bool) {
        let code: Vec<_> = code.iter().map(u8::to_string).collect();
        let source = format!(".object thing \"thing\" with 3 1 2\n.routine main a b\n.raw {}", code.join(" "));
        exercise(Machine::new(assembler::story(version, &source), Options { ignore_errors, ..Options::default() }));
    }

    #[test]
    fn a_damaged_story_is_refused_or_contained(version in 1..=8_u8, header in damage(), body in damage()) {
        let mut file = assembler::assemble(version, &expand(version, &saving_story(version)));
        spoil(&mut file[..64], &header);
        if let Ok(story) = Story::parse(damaged(file, &body)) {
            exercise(Machine::new(story.into(), Options::default()));
        }
    }

    #[test]
    fn a_damaged_save_is_refused_or_contained(version in 1..=8_u8, damage in damage()) {
        let (mut game, file) = saved_game(version);
        let before = game.machine.snapshot();
        match game.machine.restore(&damaged(file, &damage)) {
            Ok(()) => exercise(game.machine),
            Err(_) => prop_assert_eq!(game.machine.snapshot(), before),
        }
    }

    #[test]
    fn a_damaged_snapshot_is_refused(damage in damage()) {
        let machine = saved_game(5).0.machine;
        let snapshot = damaged(machine.snapshot(), &damage);
        let resumed = Machine::resume(machine.story().clone(), Options::default(), &snapshot);
        prop_assert_eq!(resumed.is_ok(), snapshot == machine.snapshot());
    }

    #[test]
    fn damaged_pictures_are_refused_or_measured(damage in damage()) {
        for file in [blorb(), pc_pictures(0x38, &[[1, 640, 200], [2, 9, 9]])] {
            let file = damaged(file, &damage);
            if let Ok(pictures) = Pictures::parse(&file) {
                let screen = Size { width: 255, height: 255 };
                prop_assert!((0..4).filter_map(|n| pictures.size(n, screen)).count() <= pictures.count());
            }
            if let Ok(story) = Story::parse(file) {
                prop_assert!(!story.title().unwrap_or("").contains(char::is_control));
            }
        }
    }
}
