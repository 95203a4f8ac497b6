//! Weekly scores for doors that write a score file.

use std::io::Write;
use std::process::{Command, Stdio};

use nix::sys::signal::Signal;

use crate::support::{Board, Caller, PASSWORD, eventually};
use crate::web::get;

const MANUAL: &str = include_str!("../../docs/door-scores.md");

/// The manual's first example in a language.
fn example(language: &str) -> &'static str {
    let (_, rest) = MANUAL.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

/// A door on key 1 that copies the caller's first line to its score file, and waits for another.
fn copying(settings: &str) -> Board {
    let script =
        r#"echo Points; read -r points; printf "$points" > "$0"; echo Written; read -r more"#;
    Board::with_puzzle(&format!(
        "[web]\nlisten = '127.0.0.1:0'\n[external.cave]\ntitle = 'The Cave'\n\
         command = ['sh', '-c', '{script}', '{{score_file}}']\n{settings}"
    ))
}

fn write<'a>(caller: &'a mut Caller, points: &str) -> &'a mut Caller {
    caller
        .send("1")
        .expect("Points")
        .send(format!("{points}\r"))
        .expect("Written")
}

fn score(caller: &mut Caller, points: &str) {
    write(caller, points)
        .send("\r")
        .expect("Top Scores")
        .send("\r")
        .expect("Lobby");
}

#[test]
fn the_manuals_door_is_played_and_ranked() {
    let board = Board::with_puzzle(example("toml"));
    board.write("doors/hilo/hilo.sh", example("sh"));
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.sign_up("Owl").send("1").expect("Hello, Owl.");
    caller.send("x\r").expect("Type a number");
    let (mut low, mut high, mut points) = (1, 100, 700);
    loop {
        let guess = (low + high) / 2;
        let answers = ["Higher", "Lower"].map(|way| format!("{way} than {guess}."));
        let says = |caller: &kit::testing::Emulator, text: &str| caller.text().contains(text);
        caller
            .send(format!("{guess}\r"))
            .until("an answer", |screen| {
                says(screen, "You win") || answers.iter().any(|answer| says(screen, answer))
            });
        match answers.map(|answer| says(&caller, &answer)) {
            [true, _] => low = guess + 1,
            [_, true] => high = guess - 1,
            _ => break,
        }
        points -= 100;
    }
    caller
        .expect(&format!("You win {points} points"))
        .expect("Press a key to go on");
    assert_eq!(board.scores("hilo"), [("Owl".into(), points)]);
    caller
        .send(" ")
        .expect_page(&["Hi-Lo", "Top Scores", "Owl"]);
}

#[test]
#[ignore = "needs shellcheck"]
fn the_manuals_door_is_clean_shell() {
    let mut check = Command::new("shellcheck")
        .arg("-")
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    check
        .stdin
        .take()
        .unwrap()
        .write_all(example("sh").as_bytes())
        .unwrap();
    assert!(check.wait().unwrap().success());
}

#[test]
fn a_hosted_door_gets_tables_bulletins_the_web_page_and_a_crown() {
    for (scoring, owls, winner) in [
        ("best", 70, "Wren wins The Cave with 100"),
        ("total", 120, "Owl wins The Cave with 120"),
    ] {
        let board = copying(&format!("scoring = '{scoring}'"));
        let mut daemon = board.start();
        let mut owl = daemon.call();
        score(owl.sign_up("Owl"), "70");
        score(&mut owl, " 50 \\r\\n");
        score(daemon.call().sign_up("Wren"), "100");
        assert!(board.scores("cave").contains(&("Owl".into(), owls)));
        eventually("the bulletin has both", || {
            ["Owl", "Wren"]
                .iter()
                .all(|name| board.read("bulletins/cave.txt").contains(name))
        });
        assert!(get(&daemon, "/scores").contains("The Cave"));
        daemon.stop();

        board.set_time("2027-01-11T00:01:00Z");
        assert!(board.ok(&["event"]).contains(winner));
        let daemon = board.start();
        let mut caller = daemon.call();
        caller
            .log_in("Owl", PASSWORD)
            .send("H")
            .expect_page(&["champions", "The Cave"]);
    }
}

#[test]
fn a_score_counts_after_a_hang_up_and_for_the_week_in_which_the_visit_began() {
    let board = copying("scoring = 'best'");
    let daemon = board.start();
    let mut caller = daemon.call();
    write(caller.sign_up("Owl"), "42");
    board.set_time("2027-01-11T00:01:00Z");
    drop(caller);
    eventually("the score is stored", || {
        board.json(&["scores", "cave", "--week", "2027-01-04"])[0]["score"] == 42
    });
    assert_eq!(board.scores("cave"), []);
}

#[test]
fn a_damaged_file_is_logged_and_a_guest_is_not_ranked() {
    let board = copying("scoring = 'best'");
    let daemon = board.start();
    let mut caller = daemon.call();
    write(caller.sign_up("Owl"), "12 gold")
        .send("\r")
        .expect("Lobby");
    daemon.expect_log(r#"score file is damaged, and scores nothing: it holds "12 gold""#);
    let mut guest = daemon.call();
    write(guest.as_guest(), "1500")
        .send("\r")
        .expect("You scored 1,500. Guests are not ranked");
    assert_eq!(board.scores("cave"), []);
}

#[test]
fn a_dos_door_writes_its_score_from_a_batch_file() {
    let door =
        "[external.keep]\nchannel = 'dos'\ncommand = ['GO', '{score_file}']\nscoring = 'best'";
    let board = Board::with_puzzle(door);
    board.write(
        "doors/keep/GO.BAT",
        "ECHO Well played> COM1\r\nECHO 500 >%1\r\n",
    );
    board
        .start()
        .call()
        .sign_up("Owl")
        .send("1")
        .expect("Top Scores");
    assert_eq!(board.scores("keep"), [("Owl".into(), 500)]);
}

/// Leaves Owl's score of 42 in node 1's folder, with no doorsrv to read it.
fn kill_during_a_visit(board: &Board) {
    let mut daemon = board.start();
    let mut caller = daemon.call();
    write(caller.sign_up("Owl"), "42");
    daemon.signal(Signal::SIGKILL);
    daemon.wait();
}

#[test]
fn a_score_outlives_a_killed_daemon_and_counts_once_for_its_week() {
    let board = copying("scoring = 'total'");
    kill_during_a_visit(&board);
    board.set_time("2027-01-11T00:01:00Z");
    let last_week = || {
        board.ok(&["event"]);
        board.json(&["scores", "cave", "--week", "2027-01-04"])[0]["score"].clone()
    };
    eventually("the score is stored", || last_week() == 42);
    assert_eq!((last_week(), board.scores("cave")), (42.into(), vec![]));
}

#[test]
fn the_nodes_next_caller_neither_wipes_out_nor_gets_a_score_that_was_left() {
    // This door outlives its daemon for as long as the test likes, and then has a last score.
    let script = r#"echo Points; head -c3 > "$0"; echo Written
        [ -e stayed ] && exit; echo > stayed
        until [ -e go ]; do sleep 0.1; done; echo 43 > "$0""#;
    let board = Board::with_puzzle(&format!(
        "[external.cave]\nchannel = 'pipes'\nhangup_seconds = 600\nscoring = 'total'\n\
         command = ['sh', '-c', '''{script}''', '{{score_file}}']"
    ));
    kill_during_a_visit(&board);
    let daemon = board.start();
    let mut wren = daemon.call();
    wren.sign_up("Wren").send("1");
    board.write("doors/cave/go", "");
    wren.expect("Points").send("10\r").expect("Top Scores");
    board.ok(&["event"]);
    assert_eq!(
        board.scores("cave"),
        [("Owl".into(), 43), ("Wren".into(), 10)]
    );
}

#[test]
fn the_web_page_of_many_doors_is_light_and_begins_with_those_that_are_played() {
    let door = |number| {
        format!("[external.z{number}]\ncommand = ['true', '{{score_file}}']\nscoring = 'best'\n")
    };
    let others = String::from_iter((0..200).map(door));
    let board = copying(&format!("scoring = 'best'\n{others}"));
    let daemon = board.start();
    score(daemon.call().sign_up("Owl"), "70");
    let page = get(&daemon, "/scores");
    let place = |words| page.find(words).unwrap();
    assert!(place("?door=cave") < place("?door=wheel"));
    assert!(place("Up for grabs") < place("?door=z199"));
    assert!(page.len() < 100_000, "{}", page.len());
}
