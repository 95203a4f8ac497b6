//! What the sysop is told about wrong settings.

use doorsrv_external::{Channel, Program};

use crate::support::{Setup, words};

#[track_caller]
fn assert_reports(program: &Program, key: &str, text: &str) {
    let problems = program.problems();
    let found = problems
        .iter()
        .any(|(at, problem)| *at == key && problem.contains(text));
    assert!(found, "{problems:?}");
}

#[test]
fn a_sound_door_has_none() {
    let door = Setup::new(
        Channel::Pty,
        &["sh", "-c", "echo ${home} \"$1\"", "door", "{name}"],
    );
    assert_eq!(door.program.problems(), []);
}

#[test]
fn a_wrong_command_is_explained() {
    for (command, text) in [
        (&[][..], "name the program"),
        (&["./missing"], "not a program"),
        (&["sh start.sh"], "string of its own"),
        (&["sh", "{nod}"], "{nod} is not a placeholder"),
        (&["sh", "{drop}"], "needs a drop_file"),
        (&["sh", "{socket}"], "needs channel"),
        (&["/bin/sh", "-ec", "game {name}"], "as code"),
        (&["env", "bash", "--norc", "-c", "game {name}"], "as code"),
    ] {
        assert_reports(&Setup::new(Channel::Pty, command).program, "command", text);
    }
}

#[test]
fn other_settings_are_reported_under_their_keys() {
    let mut program = Program::new("test", words(&["sh"]), "/no/such/folder".into());
    program.maintenance = words(&["sh", "{node}"]);
    program.environment.insert("A=B".into(), String::new());
    assert_reports(&program, "folder", "/no/such/folder");
    assert_reports(&program, "maintenance", "nobody is calling");
    assert_reports(&program, "environment", "A=B");
}

#[test]
fn a_dos_command_must_be_in_its_folder_and_free_of_the_callers_name() {
    let mut door = Setup::new(Channel::Dosbox, &["start", "{name}"]);
    assert_reports(&door.program, "command", "is not in");
    assert_reports(&door.program, "command", "DOS would run {name}");
    std::fs::write(door.file("START.BAT"), "").unwrap();
    door.program.command.pop();
    assert!(
        door.program
            .problems()
            .iter()
            .all(|(key, _)| *key != "command")
    );
}
