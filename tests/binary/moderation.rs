//! Banning a person, and refusing handles.

use kit::Look;

use crate::support::{Board, Caller, PASSWORD, door_sys};

const RLOGIN: &str = "[board]\ntimezone = 'UTC'\n[rlogin]\nlisten = '127.0.0.1:0'\n";

#[test]
fn a_ban_puts_one_of_a_bbss_callers_out_with_its_reason_until_it_runs_out() {
    let board = Board::with_puzzle(RLOGIN);
    let daemon = board.start();
    let call = |name| daemon.rlogin(["", name, "ansi"]);
    let (mut troll, mut friend) = (call("Troll"), call("Wren"));
    troll.expect("Lobby");
    friend.expect("Lobby");
    let said = board.ok(&[
        "players",
        "ban",
        "troll",
        "--days",
        "2",
        "--reason",
        "Rude.\x1b[2J",
    ]);
    assert_eq!(said, "Troll is banned until 2027-01-08 12:00.\n");
    troll
        .expect("until 8 January 2027, 12:00 (UTC).")
        .expect("Rude.[2J")
        .expect_end();
    call("TROLL").expect("banned you").expect_end();
    friend.send("O").expect("Wren");
    assert_eq!(board.json(&["players"])[0]["ban"]["reason"], "Rude.[2J");

    board.set_time("2027-01-08T12:00:01Z");
    call("Troll").expect("Lobby");
    assert!(
        board
            .fails(&["players", "unban", "troll"])
            .contains("Troll is not banned")
    );
}

#[test]
fn a_ban_holds_for_an_account_and_a_local_door_and_survives_a_merge() {
    let board = Board::with_puzzle("");
    let daemon = board.start();
    daemon.call().sign_up("Owl").send("Q").expect_end();
    let path = board.write("bbs/DOOR.SYS", door_sys("Troll", 30, "GR"));
    let local = || {
        Caller::on_pipes(
            board.command(&["door", "--drop", path.to_str().unwrap()]),
            Look::ANSI,
        )
    };
    let mut troll = local();
    troll.expect("Lobby");
    assert_eq!(
        board.ok(&["players", "ban", "Troll"]),
        "Troll is banned for good.\n"
    );
    troll
        .expect("The sysop has banned you from this board.")
        .expect_exit();
    local().expect("banned you").expect_exit();

    board.ok(&["players", "merge", "Troll", "Owl"]);
    let mut guest = daemon.call();
    guest
        .as_guest()
        .send("N")
        .expect("New account")
        .send("L")
        .expect("Handle:");
    guest
        .send(format!("Owl\r{PASSWORD}\r"))
        .expect("banned you")
        .expect_end();
    board.ok(&["players", "unban", "Owl"]);
    daemon.call().log_in("Owl", PASSWORD);
}

#[test]
fn a_refused_handle_cannot_be_taken_at_sign_up() {
    let board = Board::with_puzzle("");
    board.write(
        "config/Refused-Names.txt",
        b"\xef\xbb\xbf*admin*\r\nTroll\r\n\x1a",
    );
    let daemon = board.start();
    for handle in ["The Admin", "t.roll"] {
        let mut caller = daemon.call();
        caller
            .expect("New account")
            .send(format!("N{handle}\r"))
            .expect("does not allow that handle");
    }
    let mut hasty = daemon.call();
    hasty.expect("New account").send("N").expect("Handle:");
    hasty
        .send(format!("Troll\r{PASSWORD}"))
        .expect("does not allow");
    hasty.send("Trolley").expect("Trolley");
    assert!(!hasty.text().contains(PASSWORD), "{}", hasty.text());
    hasty
        .send(format!("\r{PASSWORD}\r{PASSWORD}\r"))
        .expect("Lobby");
}
