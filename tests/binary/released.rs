//! What the first release stored and offered, which every later one must honour.
//!
//! That release wrote `released/format-1.db` while it ran with the two config files beside it,
//! and then gave the JSON in `released/answers.json`. Never change those four files.

use kit::Look;
use serde_json::Value;

use crate::fiction::{open_story, read_on};
use crate::support::{Board, Caller, PASSWORD, PUZZLE, door_sys};
use crate::web::get;

fn released_board() -> Board {
    let board = Board::with_puzzle(include_str!("released/doorsrv.toml"));
    board.write("config/nodes/2.toml", include_str!("released/2.toml"));
    board.write("doorsrv.db", include_bytes!("released/format-1.db"));
    board.write("bbs/DOOR.SYS", door_sys("Barn Owl", 42, "GR"));
    for name in ["xterm.js", "xterm.css", "addon-canvas.js"] {
        board.write(&format!("xterm/{name}"), "");
    }
    board
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// Whether `now` says all that `then` did. An object may have gained keys.
fn still_says(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then
            .iter()
            .all(|(key, then)| now.get(key).is_some_and(|now| still_says(now, then))),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(a, b)| still_says(a, b))
        }
        _ => now == then,
    }
}

#[test]
fn every_player_score_call_and_ban_is_there_under_the_same_json_keys() {
    let board = released_board();
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.log_in("Owl", PASSWORD);
    let answers: Value = serde_json::from_str(include_str!("released/answers.json")).unwrap();
    for (request, then) in answers.as_object().unwrap() {
        let now = match request.starts_with('/') {
            true => serde_json::from_str(&get(&daemon, request)).unwrap(),
            false => board.json(&words(request)),
        };
        assert!(still_says(&now, then), "{request}:\n{now}\nwas\n{then}");
    }
    let problems: Value =
        serde_json::from_slice(&board.run(&words("check --json")).stdout).unwrap();
    for key in ["file", "line", "message"] {
        assert!(problems[0].get(key).is_some(), "{problems}");
    }
}

#[test]
fn an_account_finds_its_open_round_options_and_name_in_hosted_doors() {
    let board = released_board();
    board.ok(&words("players rename Owl Tawny"));
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.log_in("Tawny", PASSWORD).expect("90 min left");
    caller.send("W").expect("Resume your round").send("\r");
    caller.expect("CHANCES: 4").send(format!("P{PUZZLE}\r"));
    caller.expect("You win $500").send("\r");
    caller
        .expect("1 round left today")
        .send("Q")
        .expect("Lobby");
    assert_eq!(board.scores("wheel")[0], ("Tawny".into(), 1000));

    caller.send("1").expect("Press a key to go on");
    caller
        .expect("Hello, Owl, on node 1")
        .send(" ")
        .expect("Lobby");
    caller.send("P").expect("Allow watchers").expect("Off");
    caller.send("Q").expect("Hall of fame");
    caller.send("T").expect("All-time scores").send("\r");
    caller.expect("Next");
}

#[test]
fn a_story_resumes_restores_and_does_not_pay_for_old_points_again() {
    let board = released_board();
    let before = board.scores("fiction");
    let daemon = board.start();
    let mut caller = daemon.call();
    open_story(caller.log_in("Owl", PASSWORD)).expect("Moves: 12");
    read_on(caller.send("look\r"), "Moves: 13");
    read_on(caller.send("restore\r"), "Name to restore");
    read_on(caller.send("early\r"), "Moves: 5");
    caller.send("\x18").expect("Saved games");
    assert_eq!(board.scores("fiction"), before);
}

#[test]
fn callers_from_a_drop_file_and_by_rlogin_are_the_same_players() {
    let board = released_board();
    let daemon = board.start();
    Caller::telnet(daemon.connect("Node 2"), Look::ANSI).win_round();
    daemon.rlogin(["hush", "Heron", "xtrn=wheel"]).win_round();
    let totals = [("Barn Owl", 1000), ("Heron", 1000), ("Owl", 500)];
    let totals = totals.map(|(name, points)| (name.to_owned(), points));
    assert_eq!(board.scores("wheel"), totals);
    assert!(board.read("out/letters.txt").contains("Owl"));
}

#[test]
fn old_scores_have_no_replay_and_new_ones_beside_them_do() {
    let board = released_board();
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.sign_up("Kite").send("T");
    crate::arcade::drop_a_piece(&mut caller);
    caller.send("q").expect("Score saved");
    let games = board.json(&words("games --door tt"));
    let [new, old] = [0, 1].map(|index| format!("games verify {}", games[index]["id"]));
    board.ok(&words(&new));
    assert!(board.fails(&words(&old)).contains("has no replay"));
}

#[test]
fn an_unknown_door_is_still_a_usage_error_that_changes_nothing() {
    let board = released_board();
    let games = board.json(&["games"]);
    for line in ["scores nosuch", "games --door nosuch remove 1"] {
        let output = board.run(&Vec::from_iter(line.split(' ')));
        assert_eq!(output.status.code(), Some(2), "{line}");
    }
    assert_eq!(board.json(&["games"]), games);
}

#[test]
fn every_command_still_takes_its_flags() {
    let board = released_board();
    for line in [
        "--version",
        "event --home home",
        "ban 192.0.3.7 --minutes 5 --reason test",
        "unban 192.0.2.0/24",
        "saves export Owl 1.261225.feff early early.qzl",
        "play fiction -L early.qzl -d -m -q -h 24 -w 70 -s 1 -R lt0 -S 70 -u 5 -I 2 -Z 0",
        "play fiction -x -i -t -p -P -a -A -o -O",
        "play tt -l0 -b -N -g -s5",
        "play letters -h",
        "play letters -q -l2 -H2 -sasdf --help",
        "play letters -b -d words --help",
        "play wheel --help",
        "games remove 1",
        "players list",
        "players password Owl",
        "players merge Heron Owl",
        "players remove id:2",
        "backup copy.db",
        "restore copy.db",
        "generate man",
        "generate bash",
        "generate zsh",
        "generate fish",
        "door wheel --node 2 --drop home/bbs --channel stdio --device tty --telnet --charset utf8",
        "setup --defaults --content --dry-run",
        "setup --name A --sysop B --timezone UTC --listen [::]:1 --ssh [::]:2 --web [::]:3",
        "setup --chances 1 --rounds-per-day 1 --time-minutes 0 --top-scores 1",
        "setup --bulletin-text a.txt --bulletin-ansi NONE",
        "setup --node 3 --drop bbs3 --door tt --listen none",
    ] {
        let output = board.run(&words(line));
        assert!(output.status.success(), "{line}: {output:?}");
    }
    // Each of these gets past its flags, to a complaint of its own.
    for (line, complaint) in [
        ("message --node 1 hello", "no daemon"),
        ("kick 1", "no daemon"),
        ("watch 1", "needs a terminal"),
        ("serve --listen x", "will not do"),
        ("--listen x", "will not do"),
        ("players password Owl --stdin", "6 to 128"),
        ("saves import Owl none a early.qzl", "no story"),
        ("setup --import .", "no WOF.CFG"),
    ] {
        let said = board.fails(&words(line));
        assert!(said.contains(complaint), "{line}: {said}");
    }
}

#[test]
fn a_puzzle_that_a_player_had_under_the_first_release_is_not_drawn_again() {
    let board = released_board();
    let list = format!("{PUZZLE};Renamed\nDIAL TONE;Fresh\n");
    board.write("doors/wheel/puzzles.txt", list);
    let daemon = board.start();
    let mut caller = daemon.rlogin(["hush", "Heron", "xtrn=wheel"]);
    caller.past_greeting("Top Scores").send("\r");
    caller.expect("Category: Fresh");
}

#[test]
fn an_old_player_is_praised_for_an_old_crown_and_has_a_page() {
    let board = released_board();
    board.set_time("2027-01-11T18:00:00Z");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .expect("New account")
        .send(format!("LOwl\r{PASSWORD}\r"));
    caller
        .expect("You won Letter Invaders last week")
        .expect("Champion");
    caller.send("\r").expect("Hall of fame").send("@Y");
    caller.expect_page(&["Wheel of Fortune", "$500", "crown"]);
}
