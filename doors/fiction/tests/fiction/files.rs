//! In `play`, saves, transcripts and recordings are ordinary files.

use std::fs;

use tempfile::{TempDir, tempdir};

use crate::stories::{KEYS, QUEST};
use crate::support::{assert_has, assert_lacks, piped};

fn scratch() -> (TempDir, String) {
    let folder = tempdir().unwrap();
    let file = folder.path().join("file").display().to_string();
    (folder, file)
}

#[test]
fn a_save_is_a_quetzal_file_that_another_run_restores() {
    let (_folder, file) = scratch();
    assert_has(
        &piped(3, QUEST, "", &format!("win\nsave\n{file}\n")),
        "Please enter a filename [tale.qzl]: ",
    );
    assert_eq!(&fs::read(&file).unwrap()[8..12], b"IFZS");
    assert_has(
        &piped(3, QUEST, "", &format!("restore\n{file}\n")),
        "Score: 10",
    );
    assert_has(&piped(3, QUEST, &format!("-L {file}"), ""), "Score: 10");
}

#[test]
fn a_file_is_overwritten_only_with_consent() {
    let (_folder, file) = scratch();
    fs::write(&file, "precious").unwrap();
    assert_has(
        &piped(3, QUEST, "", &format!("save\n{file}\nn\n")),
        "Failed.",
    );
    assert_eq!(fs::read(&file).unwrap(), b"precious");
    assert_has(&piped(3, QUEST, "", &format!("save\n{file}\ny\n")), "Done.");
    assert!(fs::read(&file).unwrap().starts_with(b"FORM"));
}

#[test]
fn a_file_that_cannot_be_used_is_explained_and_play_goes_on() {
    let (_folder, file) = scratch();
    let input = format!("restore\n{file}\nsave\n{file}/below\nrestore\nCargo.toml\nwin\n");
    let output = piped(3, QUEST, "-w 250", &input);
    assert_has(&output, &format!("{file}: No such file"));
    assert_has(&output, "Not restored: this is not a saved game.");
    assert_eq!(output.matches("Failed.").count(), 3);
    assert_has(&output, "Score: 10");
}

#[test]
fn a_transcript_holds_commands_and_text_at_its_own_width() {
    let (_folder, file) = scratch();
    piped(
        3,
        QUEST,
        "-S 12",
        &format!("script\n{file}\nsing a little song\n"),
    );
    assert_eq!(
        fs::read_to_string(file).unwrap(),
        "Done.\n>sing a\nlittle song\nEh?\n>\n"
    );
}

#[test]
fn recorded_commands_are_played_back() {
    let (_folder, file) = scratch();
    piped(
        3,
        QUEST,
        "",
        &format!("\\R\n{file}\nwin\nwin [1]\n\\R\nlose\n"),
    );
    assert_eq!(fs::read_to_string(&file).unwrap(), "win\nwin [91]1]\n");
    let output = piped(3, QUEST, "", &format!("\\P\n{file}\nwin\n"));
    assert_has(&output, ">win\nDone.\n>win [1]\nDone.\n");
    assert_has(&output, "Score: 30");
    assert_lacks(&output, "Score: 40");
}

#[test]
fn recorded_keys_are_played_back() {
    let (_folder, file) = scratch();
    piped(5, KEYS, "", &format!("\\R\n{file}\na\\^\\_\n"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "a\n[129]\n\n");
    assert_has(&piped(5, KEYS, "", &format!("\\P\n{file}\n")), "97 129 13");
}
