//! Matches between callers on different transports, played from the emulated screen alone.

use std::thread::scope;
use std::time::{Duration, Instant};

use kit::Look;
use kit::testing::Emulator;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::ssh::{SSH, newcomer, take_the_suggested_handle};
use crate::support::{Board, Caller, Daemon, PASSWORD, door_sys, eventually};
use crate::web::{self, PAGE, WEB};

const RLOGIN: &str = "[rlogin]\nlisten = '127.0.0.1:0'\n[[rlogin.board]]\ntag = 'MOON'\n";
const TABLES: &str = "Open a table";
const RESULT: &str = "Enter Again";
/// Only a failing match takes this long.
const LONGEST: Duration = Duration::from_secs(400);

/// How a caller finds one kind of match.
struct Kind {
    door: &'static str,
    mode: &'static str,
    lobby_key: &'static str,
    /// Words on the door's title page, and the key there.
    title: (&'static str, &'static str),
}

const BATTLE: Kind = Kind {
    door: "tt",
    mode: "battle",
    lobby_key: "T",
    title: ("Marathon", "B"),
};
const RACE: Kind = Kind {
    door: "letters",
    mode: "race",
    lobby_key: "L",
    title: ("Daily challenge", "R"),
};
const WHEEL: Kind = Kind {
    door: "wheel",
    mode: "three",
    lobby_key: "W",
    title: ("Top Scores", "W"),
};

impl Kind {
    /// From the lobby to a table: `O` opens one, and `1` joins the first.
    #[track_caller]
    fn sit(&self, caller: &mut Caller, table: &str) {
        self.sit_from_title(caller.expect("Lobby").send(self.lobby_key), table);
    }

    #[track_caller]
    fn sit_from_title(&self, caller: &mut Caller, table: &str) {
        caller.past_greeting(self.title.0).send(self.title.1);
        caller.expect(TABLES).send(table).expect("Table talk");
    }

    /// A BBS's caller in this door, in a process of its own.
    fn launch(&self, board: &Board, name: &str) -> Caller {
        let file = board.write(&format!("bbs/{name}/DOOR.SYS"), door_sys(name, 42, "GR"));
        let mut command = board.command(&["door", self.door, "--drop"]);
        command.arg(file);
        Caller::on_pipes(command, Look::ANSI)
    }

    /// Each stored score by name, having checked that its replay gives it.
    #[track_caller]
    fn verified(&self, board: &Board) -> Vec<(String, i64)> {
        let games = board.json(&["games", "--door", self.door, "--mode", self.mode]);
        let verify = |game: &Value| {
            let said = board.ok(&["games", "verify", &game["id"].to_string()]);
            assert!(said.contains("is verified"), "{said}");
            let name = game["name"].as_str().unwrap().to_owned();
            (name, game["score"].as_i64().unwrap())
        };
        let mut scores = Vec::from_iter(games.as_array().unwrap().iter().map(verify));
        scores.sort();
        scores
    }

    /// The names, the best rated first.
    fn rated(&self, board: &Board) -> Vec<String> {
        let ratings = board.json(&["ratings", self.door]);
        let name = |line: &Value| line["name"].as_str().unwrap().to_owned();
        ratings.as_array().unwrap().iter().map(name).collect()
    }
}

fn board() -> Board {
    let mut board = Board::with_puzzle(&format!("{SSH}{WEB}{RLOGIN}"));
    board.set_env("DOORSRV_TEST_SEED", "1");
    board
}

fn member(daemon: &Daemon, handle: &str) -> Caller {
    let mut caller = daemon.call();
    caller.sign_up(handle);
    caller
}

/// Has all get ready, and waits until the match runs.
fn start<const N: usize>(mut callers: [&mut Caller; N]) {
    for caller in &mut callers {
        caller.send("\r");
    }
    for caller in callers {
        let is_on = |screen: &Emulator| {
            let text = screen.text();
            let shows_game = ["Pieces", "wpm", "Round 1"]
                .iter()
                .any(|it| text.contains(it));
            shows_game && !text.contains("Get ready")
        };
        caller.until("the match", is_on);
    }
}

/// Sends what `bot` says, at most once in each `pace`, until the result shows.
fn play(caller: &mut Caller, pace: Duration, mut bot: impl FnMut(&Emulator) -> String) {
    let deadline = Instant::now() + LONGEST;
    while !caller.text().contains(RESULT) {
        assert!(Instant::now() < deadline, "no result:\n{}", caller.text());
        let keys = bot(caller);
        let rest_until = Instant::now() + if keys.is_empty() { pace / 4 } else { pace };
        caller.send(keys);
        // The last reads finish a frame that the network has split.
        while let Some(rest) = rest_until.checked_duration_since(Instant::now()) {
            assert!(caller.read(rest), "the call ended:\n{}", caller.text());
        }
    }
}

fn pid(caller: &mut Caller) -> Pid {
    Pid::from_raw(caller.child().id() as i32)
}

fn give_up(caller: &mut Caller) {
    caller.send("\x03\x03");
}

#[test]
fn a_battle_ends_though_a_local_door_is_frozen_and_an_ssh_caller_comes_back_by_the_web() {
    let board = board();
    let daemon = board.start();
    let (mut owl, ssh) = (member(&daemon, "Owl"), newcomer(&daemon, "Fox"));
    let (mut fox, mut elk) = (ssh.call(""), BATTLE.launch(&board, "Elk"));
    let mut yak = daemon.rlogin(["", "Yak", "syncterm/115200"]);
    BATTLE.sit(&mut owl, "O");
    BATTLE.sit(take_the_suggested_handle(&mut fox), "1");
    BATTLE.sit_from_title(&mut elk, "1");
    BATTLE.sit(&mut yak, "1");
    start([&mut owl, &mut fox, &mut elk, &mut yak]);
    kill(pid(&mut elk), Signal::SIGSTOP).unwrap();
    drop((fox, ssh));
    let mut fox = web::call(&daemon, "/call", &[PAGE]).unwrap();
    fox.expect("New account").send("L").expect("Handle:");
    fox.send(format!("Fox\r{PASSWORD}\r")).expect("Pieces");
    scope(|scope| {
        // Good players would last for minutes, so two grow careless after so many pieces.
        for (caller, careful) in [(&mut owl, u32::MAX), (&mut fox, 60), (&mut yak, 80)] {
            let mut bot = tt::bot::ModernBot::aggressive();
            let keys = move |screen: &Emulator| match tt::bot::modern_figure(screen, "Pieces") {
                Some(pieces) if pieces > careful => " ".to_owned(),
                _ => bot.keys(screen),
            };
            scope.spawn(move || play(caller, Duration::from_millis(300), keys));
        }
    });
    kill(pid(&mut elk), Signal::SIGCONT).unwrap();
    elk.expect(RESULT).expect("Your rating is");
    let scores = BATTLE.verified(&board);
    assert_eq!(scores.len(), 4);
    let winner = scores.iter().max_by_key(|(_, points)| *points).unwrap();
    assert!(winner.1 > 0, "{scores:?}");
    assert_eq!(BATTLE.rated(&board)[0], winner.0);
    assert_ne!(winner.0, "Elk");
}

#[test]
fn a_race_ends_though_one_caller_is_idle_and_another_hangs_up_for_good() {
    let board = board();
    let daemon = board.start();
    let (mut owl, mut fox) = (member(&daemon, "Owl"), member(&daemon, "Fox"));
    let (ssh, mut elk) = (newcomer(&daemon, "Yak"), RACE.launch(&board, "Elk"));
    let mut yak = ssh.call("");
    RACE.sit_from_title(&mut elk, "O");
    RACE.sit(&mut owl, "1");
    RACE.sit(&mut fox, "1");
    RACE.sit(take_the_suggested_handle(&mut yak), "1");
    start([&mut owl, &mut fox, &mut elk, &mut yak]);
    drop(fox);
    scope(|scope| {
        for (caller, words_a_minute) in [(&mut elk, 200), (&mut yak, 80)] {
            let mut bot = letters::bot::Racer::new(words_a_minute);
            scope.spawn(move || play(caller, Duration::from_millis(80), |screen| bot.keys(screen)));
        }
    });
    owl.expect(RESULT);
    let scores = RACE.verified(&board);
    assert_eq!(
        [&scores[0], &scores[3]],
        [&("Elk".into(), 9), &("Yak".into(), 6)]
    );
    assert_eq!(RACE.rated(&board)[..2], ["Elk", "Yak"]);
    let table = board.json(&["scores", "letters", "--mode", "race"]);
    assert_eq!(table[0]["name"], "Elk");
}

#[test]
fn wheel_for_three_ends_though_one_never_moves_and_a_bbs_caller_is_launched_again() {
    let board = board();
    let daemon = board.start();
    let mut owl = web::call(&daemon, "/call", &[PAGE]).unwrap();
    let (mut elk, mut yak) = (
        WHEEL.launch(&board, "Elk"),
        daemon.rlogin(["", "Yak", "ansi"]),
    );
    WHEEL.sit(owl.sign_up("Owl"), "O");
    WHEEL.sit_from_title(&mut elk, "1");
    WHEEL.sit(&mut yak, "1");
    start([&mut owl, &mut elk, &mut yak]);
    drop(elk);
    let mut elk = WHEEL.launch(&board, "Elk");
    elk.past_greeting("Round 1 of 3");
    scope(|scope| {
        for caller in [&mut owl, &mut elk] {
            let mut bot = wheel::bot::Bot::default();
            scope.spawn(move || {
                play(caller, Duration::from_millis(200), |screen| {
                    bot.keys(screen)
                })
            });
        }
    });
    let scores = WHEEL.verified(&board);
    assert_eq!(scores.len(), 3);
    assert_eq!(scores[2], ("Yak".into(), 0));
    assert!(scores[0].1 + scores[1].1 >= 6, "{scores:?}");
}

#[test]
fn with_no_daemon_a_local_door_races_a_computer_and_then_its_recorded_game() {
    let board = board();
    let mut elk = RACE.launch(&board, "Elk");
    elk.past_greeting(RACE.title.0).send(RACE.title.1);
    elk.expect("cannot be reached").send("OCE").expect("easy");
    start([&mut elk]);
    let mut bot = letters::bot::Racer::new(200);
    play(&mut elk, Duration::from_millis(80), |screen| {
        bot.keys(screen)
    });
    assert_eq!(RACE.verified(&board), [("Elk".into(), 1)]);
    assert!(RACE.rated(&board).is_empty());
    elk.send("\x1b")
        .expect(TABLES)
        .send("OR")
        .expect("Elk [replay]");
}

#[test]
fn a_rated_result_waits_whole_for_a_locked_database_outlasts_a_kill_and_counts_once() {
    let board = board();
    let mut daemon = board.start();
    let (mut owl, mut fox) = (member(&daemon, "Owl"), member(&daemon, "Fox"));
    BATTLE.sit(&mut owl, "O");
    BATTLE.sit(&mut fox, "1");
    start([&mut owl, &mut fox]);
    let other_program = rusqlite::Connection::open(board.path("doorsrv.db")).unwrap();
    other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
    // So early a win is rated, and is worth no points.
    give_up(&mut owl);
    fox.expect("Not saved yet");
    daemon.signal(Signal::SIGKILL);
    daemon.wait();
    drop(other_program);
    assert!(BATTLE.verified(&board).is_empty());

    let mut waiting = std::fs::read_dir(board.path("unsaved")).unwrap();
    let file = std::fs::read(waiting.next().unwrap().unwrap().path()).unwrap();
    board.ok(&["event"]);
    board.write("unsaved/again.json", file);
    board.ok(&["event"]);
    assert_eq!(
        BATTLE.verified(&board),
        [("Fox".into(), 0), ("Owl".into(), 0)]
    );
    let table = board.json(&["scores", "tt", "--mode", "battle"]);
    assert_eq!(table, json!([]));
    let line = |rank, name, rating, wins| json!({"rank": rank, "name": name, "origin": "account", "rating": rating, "matches": 1, "wins": wins});
    let ratings = json!([line(1, "Fox", 1516, 1), line(2, "Owl", 1484, 0)]);
    assert_eq!(board.json(&["ratings", "tt"]), ratings);

    board.ok(&["players", "merge", "Owl", "Fox"]);
    let merged = &board.json(&["ratings", "tt"])[0];
    assert_eq!([&merged["rating"], &merged["matches"]], [1516, 2]);
    assert!(
        board
            .fails(&["ratings", "fiction"])
            .contains("has no matches")
    );
}

#[test]
fn stopping_the_daemon_stores_a_match_as_it_stands_and_a_local_door_goes_on() {
    let board = board();
    let mut daemon = board.start();
    let (mut owl, mut elk) = (member(&daemon, "Owl"), RACE.launch(&board, "Elk"));
    RACE.sit(&mut owl, "O");
    RACE.sit_from_title(&mut elk, "1");
    start([&mut owl, &mut elk]);
    let mut bot = letters::bot::Racer::new(150);
    eventually("three words are typed", || {
        let keys = bot.keys(&owl);
        owl.send(keys).read(Duration::from_millis(20));
        letters::bot::word_to_race(&owl).is_some_and(|(number, _)| number > 3)
    });
    assert!(daemon.stop().success());
    assert_eq!(RACE.verified(&board), [("Owl".into(), 3)]);
    assert!(RACE.rated(&board).is_empty());
    elk.expect("Leave").send("\x1b");
    elk.until("the tables", |screen| {
        ["cannot be reached", "has closed"]
            .iter()
            .any(|it| screen.text().contains(it))
    });
}

#[test]
fn an_invitation_takes_only_the_title_bar_of_a_game_and_leads_to_the_table() {
    let board = board();
    let daemon = board.start();
    let (mut owl, mut fox) = (member(&daemon, "Owl"), member(&daemon, "Fox"));
    crate::faults::start_tt(&mut fox);
    let below_bar = |caller: &Caller| Vec::from_iter((1..24).map(|y| caller.row(y)));
    RACE.sit(&mut owl, "O");
    fox.read(Duration::ZERO);
    let before = below_bar(&fox);
    owl.send("I")
        .expect("tt (Tetris)")
        .send("1")
        .expect("Fox is invited");
    fox.expect("<Owl> invites you");
    assert_eq!(below_bar(&fox), before);
    fox.send(crate::faults::END_GAME)
        .expect("Play again")
        .send("\x1b");
    fox.expect("Lobby")
        .send("L")
        .expect("You are invited")
        .send("\r");
    fox.expect("Table talk").send("THello\r");
    owl.expect("Fox: Hello").expect("will be rated");
}
