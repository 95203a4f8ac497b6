//! Other boards' callers, by RLogin.

use kit::Look;

use crate::support::{Board, Caller};

const BOARDS: &str = "
[rlogin]
listen = '127.0.0.1:0'
[[rlogin.board]]
tag = 'MOON'
secret = 'moon-secret'
[[rlogin.board]]
tag = 'STAR'
secret = 'star-secret'
user_field = 1
";

#[test]
fn namesakes_from_two_boards_meet_on_one_table_with_their_tags() {
    let board = Board::with_puzzle(BOARDS);
    let daemon = board.start();
    daemon
        .rlogin(["moon-secret", "[MOON]Owl", "xtrn=WHEEL"])
        .win_round()
        .send("\r")
        .expect("Top Scores")
        .send("Q")
        .expect_end();
    let mut star = daemon.rlogin(["Owl", "star-secret", "syncterm/115200"]);
    star.expect("Lobby")
        .send("W")
        .win_round()
        .send("\r")
        .expect("Top Scores")
        .send("T");
    star.expect("Owl [MOON]").expect("Owl [STAR]");
    let scores = board.json(&["scores", "wheel"]);
    assert_eq!(
        [&scores[0]["origin"], &scores[1]["origin"]],
        ["rlogin:MOON", "rlogin:STAR"]
    );
}

#[test]
fn a_wrong_secret_or_anothers_tag_is_refused_and_no_field_is_logged() {
    let board = Board::with_puzzle(BOARDS);
    let daemon = board.start();
    daemon
        .rlogin(["Owl", "my-password", ""])
        .expect("the secret is wrong")
        .expect_end();
    daemon
        .rlogin(["moon-secret", "[STAR]Owl", ""])
        .expect("another board's tag")
        .expect_end();
    daemon.expect_log("another board's tag");
    assert!(
        ["my-password", "moon-secret", "Owl"]
            .iter()
            .all(|field| !daemon.log().contains(field))
    );
}

#[test]
fn only_allowed_addresses_get_in() {
    let board = Board::with_puzzle("[rlogin]\nlisten = '127.0.0.1:0'\nallow = ['192.0.2.0/24']");
    board
        .start()
        .rlogin(["", "Owl", ""])
        .expect("may not call by RLogin")
        .expect_end();
}

#[test]
fn a_board_is_allowed_by_its_host_name_even_on_a_closed_board() {
    let config = "[access]\nallow = ['192.0.2.0/24']\n[rlogin]\nlisten = '127.0.0.1:0'\n";
    for allow in [
        "allow = 'LocalHost'",
        "[[rlogin.board]]\ntag = 'BBS'\nallow = ['::2', 'localhost']",
    ] {
        let board = Board::with_puzzle(&format!("{config}{allow}"));
        let daemon = board.start();
        daemon.rlogin(["", "Owl", ""]).expect("Lobby");
        board.ok(&["reload"]);
        daemon.rlogin(["", "Bat", ""]).expect("Lobby");
        daemon.call().expect("not accepted");
    }
}

#[test]
fn a_mistyped_address_is_no_host_name_and_other_lists_take_none() {
    for (section, entry) in [
        ("rlogin", "192.0.2.300"),
        ("rlogin", "localhost:513"),
        ("access", "localhost"),
    ] {
        let board = Board::with_puzzle(&format!("[{section}]\nallow = ['{entry}']"));
        let fault = format!("doorsrv.toml, line 2: {section}.allow must be a list of addresses");
        assert!(board.fails(&["serve"]).contains(&fault), "{entry}");
    }
}

#[test]
fn an_unknown_door_code_is_answered_with_the_known_ones() {
    let board = Board::with_puzzle("[rlogin]\nlisten = '127.0.0.1:0'");
    board
        .start()
        .rlogin(["", "Owl", "xtrn=lord"])
        .expect("no door called \"lord\"")
        .expect("wheel, letters")
        .expect_end();
}

#[test]
fn a_handshake_in_pieces_is_taken_and_a_window_size_is_no_key() {
    let board = Board::with_puzzle("[rlogin]\nlisten = '127.0.0.1:0'\nallow = ['127.0.0.1']");
    let daemon = board.start();
    let line = daemon.connect("RLogin");
    line.set_nodelay(true).unwrap();
    let mut caller = Caller::over(line.try_clone().unwrap(), line, Look::ANSI);
    for byte in b"\0\0Owl\0ansi/38400\0" {
        caller.send([*byte]);
    }
    // As keys, the two `s` would open the scores.
    caller
        .expect("Lobby")
        .send(b"\xff\xffss\x00\x18\x00\x51\x00\x00\x00\x00O")
        .expect("Owl [BBS]")
        .expect("On for");
    assert_eq!(caller.received[0], 0);
}

#[test]
fn boards_that_share_an_address_without_secrets_are_warned_of() {
    let board = Board::with_puzzle(&BOARDS.replace("secret = 'moon-secret'", ""));
    board
        .start()
        .expect_log("is shared with MOON, so one could pass for the other");
}

#[test]
fn a_board_or_the_port_names_the_door_unless_the_bbs_asks_for_one() {
    let config = BOARDS
        .replace("[rlogin]", "[rlogin]\ndoor = 'wheel'")
        .replace("'STAR'", "'STAR'\ndoor = 'letters'");
    let board = Board::with_puzzle(&config);
    let daemon = board.start();
    daemon
        .rlogin(["moon-secret", "[MOON]Owl", "ansi"])
        .expect("Play a round");
    daemon
        .rlogin(["Owl", "star-secret", "ansi"])
        .expect("All-time scores")
        .send("I")
        .expect("Letter Invaders");
    daemon
        .rlogin(["Bat", "star-secret", "xtrn=wheel"])
        .expect("Play a round");
}
