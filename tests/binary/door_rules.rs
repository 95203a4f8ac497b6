//! Who may enter a door, for how long, and what a door is told of them.

use kit::Look;

use crate::support::{Board, Caller, PASSWORD, door_sys};

/// A door on key 1 that says who its caller is, and waits for a line.
fn telling(settings: &str) -> Board {
    Board::with_puzzle(&format!(
        "[rlogin]\nlisten = '127.0.0.1:0'\n[external.cave]\ntitle = 'The Cave'\ndrop_file = 'DOOR.SYS'\n\
         command = ['sh', '-c', 'cp \"$0\" seen; echo \"<$*>\"; read -r line', '{{drop}}', \
                    '{{name}}', '{{user_number}}', 'level {{level}}', '{{minutes}} min']\n{settings}"
    ))
}

fn from_bbs(board: &Board, name: &str) -> Caller {
    let path = board.write("bbs/DOOR.SYS", door_sys(name, 30, "GR"));
    Caller::on_pipes(
        board.command(&["door", "cave", "--drop", path.to_str().unwrap()]),
        Look::ANSI,
    )
}

#[test]
fn a_level_from_the_sysop_opens_a_door_at_once_and_reaches_it() {
    let board = telling("level = 40\n[doors.tt]\nlevel = 40");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .sign_up("Owl")
        .send("1")
        .expect("The Cave needs level 40, and yours is 30.");
    caller
        .send("\rT")
        .expect("tt (Tetris) needs level 40")
        .send("\r");
    daemon
        .rlogin(["", "Wren", "xtrn=cave"])
        .expect("needs level 40");
    assert_eq!(
        board.ok(&["players", "level", "owl", "40"]),
        "Owl has level 40.\n"
    );
    caller.send("1").expect("level 40 59 min>");
    assert_eq!(board.read("doors/cave/seen").lines().nth(14), Some("40"));
    assert_eq!(board.json(&["players"])[0]["level"], 40);
    assert!(
        board
            .fails(&["players", "level", "owl", "40000"])
            .contains("0 to 32767")
    );
}

#[test]
fn the_bbs_gives_the_level_unless_the_sysop_has() {
    let board = telling("level = 40");
    from_bbs(&board, "Owl")
        .expect("level 50")
        .send("\r")
        .expect_exit();
    board.ok(&["players", "level", "Owl", "10"]);
    from_bbs(&board, "Owl")
        .expect("yours is 10")
        .send("\r")
        .expect_exit();
    board.ok(&["players", "level", "Owl", "none"]);
    from_bbs(&board, "Owl").expect("level 50");
}

#[test]
fn a_door_can_refuse_guests() {
    let board = telling("guests = false");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .as_guest()
        .send("1")
        .expect("The Cave is not open to guests.");
    caller.send("\rN").sign_up("Owl").send("1").expect("<Owl");
    assert_eq!(board.json(&["doors"])[4]["players"], 1);
}

#[test]
fn a_guest_keeps_one_name_for_the_call_and_the_next_guest_gets_another() {
    let board = telling("");
    for who in ["<Guest #01 32766 ", "<Guest #02 32765 "] {
        let daemon = board.start();
        let mut caller = daemon.call();
        caller.as_guest();
        for _ in 0..2 {
            caller
                .send("1")
                .expect(who)
                .send("\r")
                .expect("Lobby · Node 1");
        }
    }
}

#[test]
fn a_doors_own_minutes_end_the_visit_but_not_the_call_and_return_the_next_day() {
    let board = telling("minutes_per_day = 5");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .sign_up("Owl")
        .send("1")
        .expect("4 min>")
        .send("\r")
        .expect("Lobby");
    let db = rusqlite::Connection::open(board.path("doorsrv.db")).unwrap();
    db.execute("UPDATE door_players SET seconds = 297", [])
        .unwrap();
    let used_up = "Your time in The Cave is up for today.";
    caller.send("1").expect(used_up).send("\r").expect("Lobby");
    daemon
        .call()
        .log_in("Owl", PASSWORD)
        .send("1")
        .expect(used_up);
    assert_eq!(board.json(&["doors"])[4]["plays"], 2);
    board.set_time("2027-01-07T00:00:01Z");
    caller.send("1").expect("4 min>");
}
