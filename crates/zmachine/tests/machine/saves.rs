//! Saved games, a story's own files, and snapshots.

use std::process::{Command, Stdio};

use doorsrv_zmachine::{DataFile, Flow, Key, Machine, Op, Options, Request, SaveError, assembler};

use crate::files::form;
use crate::host::{Game, VERSIONS, expand};
use crate::input::READ_IN_TIMER;

/// Saves two calls deep, with locals and values on the stack, and then spoils them all. If
/// the first command is not empty, it restores.
pub fn saving_story(version: u8) -> String {
    let (save, restore) = match version {
        ..=3 => ("check save", "check restore"),
        _ => ("save -> sp\nshow sp", "restore -> sp\nshow sp"),
    };
    let first_letter = if version <= 4 { 1 } else { 2 };
    format!(
        ".global g
        .buffer text 9
        .buffer parse 9
        .routine main a
            read text parse
            loadb text {first_letter} -> sp
            jz sp ?play
            {restore}
            quit
        play:
            store a 11
            push 22
            call_vs inner 33 -> g
            show a sp g
            new_line
        .routine inner b
            store g 44
            push 55
            {save}
            show b g sp
            ret 66"
    )
}

const AFTER_SAVE: &str = "33 44 55 11 22 66";

pub fn saved_game(version: u8) -> (Game, Vec<u8>) {
    let mut game = Game::new(version, &saving_story(version));
    game.enter("");
    let Request::Save(file) = game.run() else {
        panic!("no save")
    };
    (game, file)
}

fn outcome(version: u8, branch: &str, result: u8) -> String {
    match version {
        ..=3 => format!("{branch}{AFTER_SAVE}"),
        _ => format!("{result} {AFTER_SAVE}"),
    }
}

#[test]
fn every_version_learns_whether_its_save_worked_failed_or_was_restored() {
    for version in VERSIONS {
        let (mut game, file) = saved_game(version);
        game.machine.saved();
        assert_eq!(game.finish(), outcome(version, "y", 1));

        let mut cancelled = saved_game(version).0;
        cancelled.machine.cancel();
        assert_eq!(cancelled.finish(), outcome(version, "n", 0));

        game.machine.restart();
        game.enter("restore");
        assert_eq!(game.run(), Request::Restore);
        game.machine.restore(&file).unwrap();
        assert_eq!(game.finish(), outcome(version, "y", 2));
    }
}

#[test]
fn a_game_can_be_restored_before_it_starts() {
    let mut game = Game::new(3, &saving_story(3));
    game.machine.restore(&saved_game(3).1).unwrap();
    assert_eq!(game.finish(), outcome(3, "y", 2));
    assert_eq!(game.screen.resets, 1);
}

#[test]
fn a_restore_in_version_3_closes_the_upper_window() {
    let (mut game, file) = saved_game(3);
    game.machine.restore(&file).unwrap();
    game.finish();
    assert_eq!(game.screen.ops.last(), Some(&Op::Split(0)));
}

#[test]
fn a_bad_file_is_refused_with_the_reason_and_nothing_is_lost() {
    let file = saved_game(5).1;
    let mut game = Game::new(5, &saving_story(5));
    game.enter("restore");
    game.run();
    let other = SaveError::OtherStory {
        release: 1,
        serial: "000001".into(),
    };
    assert_eq!(game.machine.restore(&saved_game(8).1), Err(other));
    assert_eq!(game.machine.restore(b"hello"), Err(SaveError::NotASave));
    assert_eq!(
        game.machine.restore(&file[..50]),
        Err(SaveError::Damaged("it is cut short"))
    );
    assert_eq!(game.machine.story().check_save(&file), Ok(()));
    assert_eq!(game.run(), Request::Restore);
    game.machine.cancel();
    assert_eq!(game.finish(), "0");
}

#[test]
fn uncompressed_memory_and_strange_chunks_are_accepted() {
    let (mut game, file) = saved_game(5);
    let story = assembler::assemble(5, &expand(5, &saving_story(5)));
    let memory = &story[..usize::from(u16::from_be_bytes([story[14], story[15]]))];
    let stacks = &file[file.windows(4).position(|name| name == b"Stks").unwrap() + 8..];
    let with = |memory| {
        form(
            b"IFZS",
            &[
                (b"IFhd", &file[20..33]),
                (b"ANNO", b"odd"),
                (b"UMem", memory),
                (b"Stks", stacks),
            ],
        )
    };
    assert!(game.machine.restore(&with(&memory[1..])).is_err());
    game.machine.restore(&with(memory)).unwrap();
    assert_eq!(game.finish(), "2 33 0 55 11 22 66");
}

#[test]
fn a_restore_keeps_flags_2_and_the_size_of_this_screen() {
    let source = ".routine main\nsave -> sp\nloadb 0 $21 -> sp\nloadb 0 $11 -> sp\nshow sp sp";
    let Request::Save(file) = Game::new(5, source).run() else {
        panic!("no save")
    };
    let mut options = Options::default();
    options.capabilities.columns = 40;
    let mut game = Game::with(5, source, options);
    game.machine.set_transcript(true);
    game.machine.restore(&file).unwrap();
    assert_eq!(game.finish(), "1 40");
}

#[test]
fn a_timer_routine_cannot_save() {
    let source = ".routine main\nread_char 1 1 tick -> sp\n.routine tick\nsave -> sp\nshow sp";
    let mut game = Game::new(5, source);
    game.run();
    game.machine.time_out("");
    assert_eq!(game.finish(), "0");
}

#[test]
fn a_storys_own_file_has_a_tame_name_and_stays_in_its_table() {
    let source = r#"
        .bytes name 13 "/Hi\Score.dat"
        .bytes data "abcd"
        .routine main
            save data 2 name 0 -> sp
            restore data 3 -> sp
            show sp sp
            print_table data 4"#;
    let mut game = Game::new(5, source);
    let file = |name: &str, prompt| DataFile {
        name: name.into(),
        prompt,
    };
    assert_eq!(
        game.run(),
        Request::SaveData(file("hiscore.aux", false), b"ab".into())
    );
    game.machine.saved();
    assert_eq!(game.run(), Request::RestoreData(file("null.aux", true)));
    game.machine.restore_data(b"wxyz and more");
    assert_eq!(game.finish(), "3 1 wxyd");
}

/// Hangs up and calls again.
pub fn redial(game: &mut Game) {
    let (story, snapshot) = (game.machine.story().clone(), game.machine.snapshot());
    game.machine = Machine::resume(story, Options::default(), &snapshot).unwrap();
}

#[test]
fn a_snapshot_can_be_taken_between_any_two_slices() {
    let source = r#"
        .buffer t 9
        .routine main n
        again:
            output_stream 3 t
            call_2s roll n -> sp
            print_num sp
            output_stream -3
            add t 2 -> sp
            print_table sp 1
            inc_chk n 9 ?~again
        .routine roll n
            random 9 -> sp
            add sp n -> sp
            ret_popped"#;
    for version in 5..=8 {
        let mut game = Game::new(version, source);
        while game.machine.run(1, &mut game.screen) == Request::SliceUsed {
            redial(&mut game);
        }
        assert_eq!(game.printed(), Game::new(version, source).finish());
        assert_eq!(game.screen.resets, 1);
    }
}

#[test]
fn a_snapshot_keeps_text_that_waits_behind_more() {
    let mut game = Game::new(3, ".routine main\nprint \"one^twö\"");
    game.screen.after_lines.push_back(Flow::Pause);
    assert_eq!(game.run(), Request::Paused);
    redial(&mut game);
    assert_eq!(game.finish(), "one\ntwö");
}

#[test]
fn a_snapshot_keeps_a_read_inside_a_timer_routine() {
    let mut game = Game::new(5, READ_IN_TIMER);
    game.run();
    game.machine.time_out("");
    let request = game.prompt();
    redial(&mut game);
    assert_eq!(game.prompt(), request);
    game.enter("q");
    game.run();
    game.machine.press_key(Key::Char('0'));
    assert_eq!(game.finish(), "q48 77");
}

#[test]
fn a_snapshot_of_another_story_or_a_later_format_is_refused() {
    let machine = saved_game(5).0.machine;
    let resume = |snapshot: &[u8]| {
        Machine::resume(machine.story().clone(), Options::default(), snapshot).err()
    };
    assert!(matches!(
        resume(&saved_game(8).0.machine.snapshot()),
        Some(SaveError::OtherStory { .. })
    ));
    let mut snapshot = machine.snapshot();
    snapshot[30] ^= 1;
    assert_eq!(
        resume(&snapshot),
        Some(SaveError::Damaged("its checksum is wrong"))
    );
    snapshot[5] = 2;
    assert_eq!(resume(&snapshot), Some(SaveError::Newer(2)));
}

#[test]
fn a_stored_snapshot_of_format_1_still_resumes() {
    let story = assembler::story(5, &expand(5, &saving_story(5)));
    let snapshot = include_bytes!("format-1.snapshot");
    let mut game = Game::of(Machine::resume(story, Options::default(), snapshot).unwrap());
    assert!(matches!(game.run(), Request::Save(_)));
    game.machine.saved();
    assert_eq!(game.finish(), outcome(5, "y", 1));
}

#[test]
#[ignore = "needs dfrotz"]
fn saves_pass_to_and_from_dfrotz() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let dfrotz = |input: &str| {
        std::fs::write(path("input"), input).unwrap();
        let output = Command::new("dfrotz")
            .env(
                "PATH",
                format!("{}:/usr/games", std::env::var("PATH").unwrap()),
            )
            .args(["-m", "-q", "story"])
            .current_dir(folder.path())
            .stdin(Stdio::from(std::fs::File::open(path("input")).unwrap()))
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    for version in VERSIONS {
        // In version 6, dfrotz shows the text only when it comes to a prompt.
        let source = saving_story(version).replace("new_line", "new_line\nread text parse");
        let source = format!(".global place room\n.object room \"\"\n{source}");
        std::fs::write(
            path("story"),
            assembler::assemble(version, &expand(version, &source)),
        )
        .unwrap();
        let mut game = Game::new(version, &source);
        game.enter("");
        let Request::Save(file) = game.run() else {
            panic!("no save")
        };
        std::fs::write(path("ours.qzl"), file).unwrap();
        let theirs = dfrotz("restore\nours.qzl\n");
        assert!(
            theirs.contains(&outcome(version, "y", 2)),
            "version {version}: {theirs}"
        );

        dfrotz("\ntheirs.qzl\n");
        game.machine
            .restore(&std::fs::read(path("theirs.qzl")).unwrap())
            .unwrap();
        game.prompt();
        assert_eq!(game.printed(), outcome(version, "y", 2));
        std::fs::remove_file(path("theirs.qzl")).unwrap();
    }
}
