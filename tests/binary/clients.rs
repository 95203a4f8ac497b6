//! Callers whose programs and machines have ways of their own.

use std::io::{Read, Write};

use kit::Look;

use crate::support::{Board, Caller, PASSWORD};

#[test]
fn a_client_that_sends_whole_lines_signs_up_and_logs_in() {
    let board = Board::new();
    let daemon = board.start();
    let call = || Caller::telnet(daemon.connect("Telnet"), Look::PLAIN);
    let mut caller = call();
    caller.expect("Your choice").send("n\r\n").expect("Handle:");
    caller.send(format!("O’Hara\r\n{PASSWORD}\r\n{PASSWORD}\r\n"));
    caller
        .expect("O'Hara, you are on node")
        .send("o\r\n")
        .expect("Press Enter");
    caller.send("\r\nq\r\n").expect("Goodbye!").expect_end();

    let mut by_habit = call();
    by_habit.expect("Your choice").send("l").expect("Handle:");
    by_habit
        .send(format!("\ro’hara\r{PASSWORD}\r"))
        .expect("O'Hara, you are on node");
}

#[test]
fn home_computers_sign_up_and_get_their_own_line_ends_and_rub_outs() {
    let machines: [(&[u8], &[u8], &[u8]); 2] = [
        (
            b"N",
            b"\xcfWX\x14L\rSECRET\rSECRET\rQ",
            b"\rOWL, you are on node 1, with 60 min left.\r\r",
        ),
        (
            b"N\x9b",
            b"Cax\x7et\x9bsecret\x9bsecret\x9bQ",
            b"\x9bCat, you are on node 1, with 60 min left.\x9b\x9b",
        ),
    ];
    for (choice, typing, greeting) in machines {
        let board = Board::new();
        let daemon = board.start();
        let mut caller = Caller::telnet(daemon.connect("Telnet"), Look::PLAIN);
        caller.expect("Your choice").send(choice).expect("Handle:");
        let (mut line, mut rest) = (caller.line(), Vec::new());
        line.write_all(typing).unwrap();
        line.read_to_end(&mut rest).unwrap();
        let has = |bytes: &[u8]| rest.windows(bytes.len()).any(|some| some == bytes);
        assert!(has(greeting) && !has(b"\n"), "{}", rest.escape_ascii());
        assert!(
            has(b"X\x14 \x14L") || has(b"x\x7e \x7et"),
            "{}",
            rest.escape_ascii()
        );
    }
}

#[test]
fn a_terminal_whose_cursor_runs_past_its_last_row_keeps_its_window_size() {
    let board = Board::new();
    let daemon = board.start();
    let line = daemon.connect("Telnet");
    let mut vtx = Caller::telnet(line, Look::PLAIN);
    vtx.resize(kit::Size::new(80, 25))
        .send("\x1b[256;80R\x1b[256;4R");
    vtx.expect("Goodbye").send("G").expect("Hall of fame");
    assert!(vtx.row(0).contains("Lobby"), "{}", vtx.text());
}
