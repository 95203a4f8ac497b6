//! The words after `doorsrv play fiction`, and what may come down the pipe.

use kit::testing::TestCaller;
use kit::{Launch, Look};

use crate::stories::{QUEST, echoing};
use crate::support::{Board, assert_has, assert_lacks, piped};

/// Prints the byte of the header at `address`.
fn header_byte(version: u8, address: u8, flags: &str) -> String {
    let story = format!(".routine main\nloadb 0 {address} -> sp\nprint_num sp\nrtrue");
    piped(version, &story, &format!("-R lt0 {flags}"), "")
        .trim()
        .to_owned()
}

#[test]
fn the_screen_is_75_by_24_unless_told_and_never_over_255() {
    assert_eq!(
        [header_byte(5, 0x21, ""), header_byte(5, 0x20, "")],
        ["75", "24"]
    );
    assert_eq!(
        [header_byte(5, 0x21, "-w256"), header_byte(5, 0x20, "-h 10")],
        ["255", "10"]
    );
}

#[test]
fn flags_reach_the_machine() {
    assert_eq!(header_byte(5, 0x1e, "-I 4"), "4");
    assert_ne!(header_byte(3, 1, "-t"), header_byte(3, 1, ""));
    let piracy = ".routine main\npiracy ?rtrue\nprint \"Arr\"\nrtrue";
    assert_has(&piped(5, piracy, "-p", ""), "Arr");
    assert_lacks(&piped(5, piracy, "", ""), "Arr");
    assert_has(&piped(3, QUEST, "-u 0", "win\n\\U\n"), "nothing to undo");
}

#[test]
fn a_seed_draws_frotzs_numbers() {
    assert_has(
        &piped(3, QUEST, "-s 12 -R ch1", "roll\nroll\nroll\n"),
        ">156\n>527\n>50\n",
    );
}

#[test]
fn accented_letters_are_utf8_or_plain() {
    let story = ".routine main\nprint_char 170\nrtrue";
    assert_has(&piped(5, story, "", ""), "é");
    assert_has(&piped(5, story, "-P", ""), "e");
}

#[test]
fn a_runtime_error_fails_the_command_unless_it_is_ignored() {
    let board = Board::with_tale(5, ".routine main\nstoreb $ff00 0 1\nprint \"On\"\nrtrue");
    assert_has(
        &board.pipe("tale", b"").unwrap_err(),
        "tale cannot go on: the story wrote outside",
    );
    assert_has(&board.pipe("-i tale", b"").unwrap(), "On");
}

#[test]
fn start_up_lines_confirm_commands_unless_quiet() {
    let board = Board::with_tale(5, &echoing(""));
    assert_has(
        &board.pipe("-R \\lt0 tale", b"").unwrap(),
        "\nLine types: off\n>",
    );
    assert_eq!(board.pipe("-mq -R lt0 tale", b"").unwrap(), ">\n");
}

#[test]
fn mistakes_are_named() {
    let board = Board::with_tale(5, &echoing(""));
    let mistakes = [
        ("no-such.z5", "no-such.z5: No such file"),
        ("Cargo.toml", "Cargo.toml: this is not a Z-machine story"),
        (
            "tale Cargo.toml",
            "Cargo.toml: this is not a usable picture file",
        ),
        ("-L Cargo.toml tale", "Cargo.toml: this is not a saved game"),
        ("-R zz tale", "-R zz: there is no such setting"),
        ("-h 0 tale", "-h <ROWS>"),
        ("-y", "'-y'"),
    ];
    for (words, message) in mistakes {
        assert_has(&board.pipe(words, b"").unwrap_err(), message);
    }
    assert_has(&board.pipe("--help", b"").unwrap(), "-h <ROWS>");
}

#[test]
fn commands_read_the_same_however_they_were_saved() {
    let board = Board::with_tale(5, &echoing(""));
    let text = "café\n\nlook\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(order)
            .collect()
    };
    let variants: [Vec<u8>; 7] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        text::cp437::encode(&format!("{text}\x1a")),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let clean = board.pipe("tale", text.as_bytes()).unwrap();
    assert_has(&clean, "Said <café>");
    for variant in variants {
        assert_eq!(board.pipe("tale", &variant).unwrap(), clean);
    }
}

#[tokio::test(start_paused = true)]
async fn on_a_terminal_it_is_full_screen_unless_dumb_is_chosen() {
    let board = Board::with_tale(3, QUEST);
    for (words, sign) in [
        (&["tale"][..], "Esc Menu"),
        (&["-d", "tale"], "Loading tale"),
        (&[], "Saved games"),
    ] {
        let words: Vec<String> = words.iter().map(|word| word.to_string()).collect();
        let Ok(Launch::Play(game)) = board.door.clone().launch(&words, false) else {
            panic!("{words:?} should play");
        };
        let ((mut caller, mut term), host) = (TestCaller::connect(Look::ANSI), board.host.clone());
        tokio::spawn(async move { game.play(&mut term, &*host).await });
        caller.expect(sign).await;
    }
}
