//! The greeting, players' pages, badges, the daily news and the wall.

use kit::testing::WINDOWS;
use kit::{Look, Size};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::{Board, Caller, Daemon, PASSWORD, door_sys, eventually};
use crate::web::get;

/// A door on key 1 that scores the number that the caller types.
const CONFIG: &str = r#"[board]
timezone = 'UTC'
[web]
listen = '127.0.0.1:0'
[rlogin]
listen = '127.0.0.1:0'
[external.cave]
title = 'The Cave'
scoring = 'best'
command = ['sh', '-c', 'echo Points; read -r points; echo $points > "$0"', '{score_file}']
"#;

/// A game of tt that earns the first player a badge.
const THIRTY_ROWS: &str = "INSERT INTO scores (door, board, week, player, points, details, began)
                           VALUES ('tt', '0', '2027-01-04', 1, 700, '[90, 30]', 0)";

fn score(caller: &mut Caller, points: u32) -> &mut Caller {
    caller
        .send("1")
        .expect("Points")
        .send(format!("{points}\r"));
    caller.expect("Top Scores").send("\r").expect("Goodbye")
}

fn call(daemon: &Daemon, look: Look, window: Size) -> Caller {
    let mut caller = Caller::telnet(daemon.connect("Telnet"), look);
    caller.resize(window);
    caller
}

/// Stops at whatever follows the password.
fn give_password<'a>(caller: &'a mut Caller, handle: &str) -> &'a mut Caller {
    caller
        .expect("New account")
        .send("L")
        .expect("Handle:")
        .send(format!("{handle}\r{PASSWORD}\r"))
}

/// Ends the call, and with it every write that it began.
fn leave(caller: &mut Caller) {
    caller.send("Q").expect_end();
}

fn expect_no_greeting(daemon: &Daemon, handle: &str) {
    let mut caller = daemon.call();
    give_password(&mut caller, handle).until("the next page", |screen| {
        ["Lobby", "Welcome back"]
            .iter()
            .any(|title| screen.text().contains(title))
    });
    assert!(caller.text().contains("Lobby"), "{}", caller.text());
}

#[test]
fn a_player_is_told_once_who_overtook_them_and_once_that_they_won() {
    let board = Board::with_puzzle(CONFIG);
    let daemon = board.start();
    leave(score(daemon.call().sign_up("Kite"), 900));
    leave(score(daemon.call().sign_up("Owl"), 500));
    // Kite was ahead all along, and Wren stays behind.
    leave(score(daemon.call().log_in("Kite", PASSWORD), 950));
    leave(score(daemon.call().sign_up("Wren"), 400));
    expect_no_greeting(&daemon, "Owl");

    leave(score(daemon.call().sign_up("Heron"), 1000));
    let mut owl = daemon.call();
    give_password(&mut owl, "Owl").expect("Heron overtook you in The Cave. You are at rank 3.");
    leave(owl.send("x").expect("Goodbye"));
    expect_no_greeting(&daemon, "Owl");

    board.set_time("2027-01-11T12:00:00Z");
    let mut heron = daemon.call();
    give_password(&mut heron, "Heron").expect("You won The Cave last week, with 1,000!");
    heron.expect("New badges: Giant Killer, Record Breaker, Champion");
    leave(heron.send("\r").expect("Goodbye"));
    eventually("the badges are one piece of news", || {
        get(&daemon, "/scores")
            .contains("Heron earned the Giant Killer, Record Breaker and Champion badges.")
    });
    expect_no_greeting(&daemon, "Heron");
    let mut owl = daemon.call();
    assert!(
        !give_password(&mut owl, "Owl")
            .expect("Heron was crowned in The Cave, with 1,000.")
            .text()
            .contains("You won")
    );
}

#[test]
fn days_in_a_row_make_a_streak_and_a_badge() {
    let board = Board::with_puzzle(CONFIG);
    let daemon = board.start();
    leave(daemon.call().sign_up("Owl"));
    for (day, words) in [
        (7, "You have called 2 days in a row."),
        (8, "New badge: Regular"),
        (10, "start a streak"),
    ] {
        board.set_time(&format!("2027-01-{day:02}T23:59:00Z"));
        let mut owl = daemon.call();
        leave(
            give_password(&mut owl, "Owl")
                .expect(words)
                .send(" ")
                .expect("Goodbye"),
        );
    }
    let mut guest = daemon.call();
    guest.as_guest().send("@F").expect("Name:").send("ow\r");
    guest.expect_page(&["Streak: 1, at best 3.", "Badges: 1 of 24", "Regular"]);
}

#[test]
fn a_doors_badge_is_announced_when_the_player_leaves_it() {
    let board = Board::with_puzzle("");
    let daemon = board.start();
    let mut owl = daemon.call();
    owl.sign_up("Owl").expect("Goodbye");
    let db = rusqlite::Connection::open(board.path("doorsrv.db")).unwrap();
    db.execute(THIRTY_ROWS, []).unwrap();
    owl.send("T")
        .expect("All-time scores")
        .send("Q")
        .expect("New badge: Bricklayer!");
    eventually("the news has it", || {
        board
            .read("bulletins/_news.txt")
            .contains("Owl earned the Bricklayer badge.")
    });
    owl.send("@Y")
        .expect("Badges: 1 of 24")
        .send("\r")
        .expect("Clear 100 rows in one game of tt (30 so far)");
}

#[test]
fn a_local_door_awards_a_badge_before_it_exits_even_if_the_caller_hangs_up() {
    for hangs_up in [false, true] {
        let board = Board::with_puzzle("");
        let file = board.write("bbs/DOOR.SYS", door_sys("Owl", 30, "GR"));
        let door = || {
            let command = board.command(&["door", "tt", "--drop", file.to_str().unwrap()]);
            Caller::on_pipes(command, Look::ANSI)
        };
        let mut owl = door();
        owl.expect("All-time scores");
        let db = rusqlite::Connection::open(board.path("doorsrv.db")).unwrap();
        db.execute(THIRTY_ROWS, []).unwrap();
        if hangs_up {
            let pid = Pid::from_raw(owl.child().id() as i32);
            kill(pid, Signal::SIGHUP).unwrap();
        } else {
            owl.send("Q");
        }
        owl.expect_exit();
        let news = board.read("bulletins/_news.txt");
        assert!(news.contains("earned the Bricklayer badge."), "{news}");
        door().expect("New badge: Bricklayer");
    }
}

#[test]
fn a_banned_player_who_is_turned_away_is_not_a_last_caller() {
    let board = Board::with_puzzle(CONFIG);
    let daemon = board.start();
    leave(daemon.call().sign_up("Troll"));
    board.ok(&["players", "ban", "Troll"]);
    board.set_time("2027-01-08T12:00:00Z");
    give_password(&mut daemon.call(), "Troll")
        .expect("banned you")
        .expect_end();
    daemon
        .call()
        .as_guest()
        .send("@L")
        .expect("Troll")
        .expect("Wed  6 Jan");
}

#[test]
fn the_daily_news_is_in_the_lobby_a_bulletin_and_the_web_page_and_follows_the_sysop() {
    let board = Board::with_puzzle(CONFIG);
    let daemon = board.start();
    score(daemon.call().sign_up("Owl"), 500);
    score(
        daemon.rlogin(["", "<b>{1}@CLS@", "ansi"]).expect("Goodbye"),
        1200,
    );
    let taken = "<b>{1}@CLS@ [BBS] took first place from Owl in The Cave, with 1,200.";
    let mut guest = daemon.call();
    guest.as_guest().send("!").expect_page(&[
        "Wednesday, 6 January",
        taken,
        "Owl set the pace in The Cave, with 500.",
    ]);
    let bulletin = || board.read("bulletins/_news.txt");
    eventually("the bulletin has it", || {
        bulletin().contains(&taken.replace('@', "_"))
    });
    let page = get(&daemon, "/scores");
    assert!(
        page.contains("took first place from Owl") && !page.contains("<b>{1}"),
        "{page}"
    );
    assert!(get(&daemon, "/scores.json").contains(taken));

    board.ok(&["games", "remove", "2"]);
    board.ok(&["players", "rename", "Owl", "Barn Owl"]);
    board.set_time("2027-01-11T00:00:01Z");
    board.ok(&["event"]);
    assert!(!bulletin().contains("took"), "{}", bulletin());
    assert!(
        bulletin().contains("Monday, 11 January\r\n  Barn Owl was crowned in The Cave, with 500."),
        "{}",
        bulletin()
    );
}

#[test]
fn a_caller_who_comes_straight_to_a_door_gets_that_doors_share() {
    let board = Board::with_puzzle(CONFIG);
    let daemon = board.start();
    for (name, points) in [("Owl", 500), ("Heron", 600)] {
        let mut caller = daemon.rlogin(["", name, "xtrn=cave"]);
        caller
            .expect("Points")
            .send(format!("{points}\r"))
            .expect("Top Scores")
            .send("\r")
            .expect_end();
    }
    daemon.call().sign_up("Wren").send("W").win_round();
    daemon
        .rlogin(["", "Owl", "xtrn=wheel"])
        .expect("Top Scores");

    let mut owl = daemon.rlogin(["", "Owl", "xtrn=cave"]);
    owl.expect("Heron [BBS] overtook you in The Cave.")
        .send("!")
        .expect("Owl [BBS] set the pace");
    assert!(!owl.text().contains("Wren"), "{}", owl.text());
    owl.send("\r")
        .expect("overtook you")
        .send("@L")
        .expect("Heron [BBS]")
        .expect("Back");
    assert!(!owl.text().contains("Wren"), "{}", owl.text());
    owl.send("QQ")
        .expect("overtook you")
        .send("\r")
        .expect("Points");
}

#[test]
fn players_write_on_the_wall_within_a_limit_and_the_sysop_prunes_it() {
    let board = Board::with_puzzle("[wall]\nlines_per_day = 2");
    let daemon = board.start();
    let mut owl = daemon.call();
    owl.sign_up("Owl").send("@W").expect("The wall is bare");
    for line in ["{Hello} |07 '); DROP TABLE wall; --", "Second"] {
        owl.send("W")
            .expect("Write it")
            .send(format!("{line}\r"))
            .expect(&format!("Owl: {line}"));
    }
    let mut guest = daemon.call();
    guest
        .as_guest()
        .expect("Owl: Second")
        .send("@W")
        .expect("Owl: {Hello}")
        .send("W")
        .expect("Guests can only read");

    assert_eq!(board.ok(&["wall", "remove", "2"]), "Removed 1 line.\n");
    assert_eq!(
        board.json(&["wall"])[0]["text"],
        "{Hello} |07 '); DROP TABLE wall; --"
    );
    assert!(
        board
            .fails(&["wall", "remove", "2"])
            .contains("no such line")
    );
    assert!(board.fails(&["wall", "remove"]).contains("required"));
    owl.send("W").expect("all that you may").send("\r");
    board.set_time("2027-01-07T12:00:01Z");
    owl.send("WThird\r").expect("Owl: Third");
    assert_eq!(
        board.ok(&["wall", "remove", "--player", "owl"]),
        "Removed 2 lines.\n"
    );

    board.write("config/doorsrv.toml", "[wall]\nenabled = false");
    board.ok(&["reload"]);
    let mut guest = daemon.call();
    assert!(
        !guest
            .as_guest()
            .send("@")
            .expect("Find a player")
            .text()
            .contains("wall")
    );
}

#[test]
fn every_page_is_whole_in_every_window_and_in_plain_text() {
    const CHAMPION: &str = "The Midnight Wanderer 99";
    let board = Board::with_puzzle(CONFIG);
    let daemon = board.start();
    let mut champion = daemon.call();
    score(champion.sign_up(CHAMPION), 123_456_789)
        .send("@WW")
        .expect("Write it");
    champion
        .send(format!("{}\r", "Wonderful ".repeat(7)))
        .expect("Older")
        .send("QQ")
        .expect("Goodbye");
    leave(&mut champion);
    let plain = [80, 40].map(|width| (Look::PLAIN, Size { width, height: 24 }));
    let windows = WINDOWS
        .map(|window| (Look::ANSI, window))
        .into_iter()
        .chain(plain);
    for (day, (look, window)) in (11..).zip(windows) {
        board.set_time(&format!("2027-01-{day}T12:00:00Z"));
        let mut caller = call(&daemon, look, window);
        give_password(&mut caller, CHAMPION).expect_page(&["Welcome back", "o on"]);
        caller
            .send("!")
            .expect_page(&["Daily news", "January", "Midnight"]);
        caller
            .send("Q@")
            .expect_page(&["The wall", "Last callers", "Your page", "Find a player"]);
        caller.send("W").expect_page(&["Wonderful", "rite"]);
        caller.send("QL").expect_page(&["The Midnight", "Jan"]);
        caller
            .send("A")
            .expect_page(&["since", "The Cave", "123,456,789", "1 crown"]);
        while !caller.text().contains("Still to earn") {
            let before = caller.text();
            caller.send("\r").until("the next page", |screen| {
                screen.text() != before && screen.text().contains("Enter")
            });
        }
        leave(caller.send("QQQx").expect("Hall of fame"));
    }
}
