//! Callers and the sysop watching a node.

use kit::{Charset, Display, Look};
use socket2::{Domain, Socket, Type};

use crate::faults::{END_GAME, IN_TT, guest, member, next_game, start_tt};
use crate::support::{Board, Caller, Daemon, PASSWORD, PUZZLE, eventually};

const UTF8: Look = Look::new(Display::Color, Charset::Utf8);

/// A caller whose line backs up after a screen or two.
pub fn narrow_line(daemon: &Daemon) -> Caller {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_recv_buffer_size(2048).unwrap();
    socket.connect(&daemon.address("Telnet").into()).unwrap();
    Caller::telnet(socket.into(), Look::ANSI)
}

/// From the lobby to the first game on the list.
#[track_caller]
fn watch_owl(caller: &mut Caller) -> &mut Caller {
    caller.send("V").expect("Q Back").expect("Owl").send("1")
}

/// Waits until both show the same cells, but for the first row, which tells each of the other.
#[track_caller]
fn expect_same_screen(watcher: &mut Caller, player: &mut Caller) {
    let cells = |caller: &Caller| -> Vec<_> {
        (80..80 * 24 - 1)
            .map(|at| caller.cell(at % 80, at / 80))
            .collect()
    };
    eventually("the watcher sees what the player sees", || {
        watcher.read(Default::default());
        player.read(Default::default());
        cells(watcher) == cells(player)
    });
}

#[test]
fn a_game_is_drawn_for_the_watchers_own_terminal() {
    for (players, watchers) in [(UTF8, Look::ANSI), (Look::ANSI, UTF8)] {
        let board = Board::new();
        let daemon = board.start();
        let call = |look| Caller::telnet(daemon.connect("Telnet"), look);
        let mut player = call(players);
        start_tt(player.sign_up("Owl"));
        let mut watcher = call(watchers);
        watch_owl(watcher.as_guest()).expect("Paused");
        expect_same_screen(&mut watcher, &mut player);
        player.send(END_GAME).expect("Score saved.").send("\r");
        watcher.until("the next game", |screen| {
            screen.text().contains(IN_TT) && !screen.text().contains("Paused")
        });
        player.send("s").expect("Paused");
        expect_same_screen(&mut watcher, &mut player);
        assert!(watcher.text().contains('█'));

        // The watcher's keys play no part in the game.
        watcher.send("sq").expect("Lobby");
        player
            .send("ss")
            .until("no watcher", |screen| !screen.text().contains("watching"));
        player.expect("Paused");
    }
}

#[test]
fn letter_invaders_can_be_watched_until_its_player_leaves() {
    let board = Board::new();
    let daemon = board.start();
    let (mut player, mut watcher) = (member(&daemon, "Owl"), guest(&daemon));
    player.send("L").expect("All-time");
    watch_owl(&mut watcher).expect("Waiting for a game to start");
    player.send("\r").expect("1 watching");
    watcher.expect("Lives");
    drop(player);
    watcher
        .expect("The caller has left")
        .send("\r")
        .expect("Lobby");
}

#[test]
fn a_player_sees_the_watcher_and_can_refuse_for_the_visit_or_for_good() {
    let board = Board::new();
    let daemon = board.start();
    let (mut player, mut watcher) = (member(&daemon, "Owl"), guest(&daemon));
    start_tt(&mut player);
    watch_owl(&mut watcher).expect(IN_TT);
    player.expect("1 watching (^E ends)").send("\x05");
    watcher
        .expect("would rather not be watched")
        .send("\r")
        .expect("Lobby");
    watch_owl(&mut watcher)
        .expect("would rather not be watched")
        .send("\r")
        .expect("Lobby");
    player
        .send(END_GAME)
        .expect("Play again")
        .send("N")
        .expect("Lobby");
    start_tt(&mut player);
    watch_owl(&mut watcher)
        .expect(IN_TT)
        .send("Q")
        .expect("Lobby");
    assert!(!watcher.text().contains("Press Q"));
    player
        .send(END_GAME)
        .expect("Play again")
        .send("N")
        .expect("Lobby");
    player.send("P3\r").expect("Lobby").send("Q").expect_end();

    let mut player = daemon.call();
    start_tt(player.log_in("Owl", PASSWORD));
    watcher
        .send("V")
        .expect("Nobody is playing a game that can be watched");
}

#[test]
fn a_watcher_who_never_reads_holds_up_no_game_and_later_gets_only_the_newest_screen() {
    let board = Board::new();
    let daemon = board.start();
    let mut player = member(&daemon, "Owl");
    start_tt(&mut player);
    let mut watcher = narrow_line(&daemon);
    watch_owl(watcher.as_guest()).expect(IN_TT);
    let before = (player.received.len(), watcher.received.len());
    for _ in 0..10 {
        next_game(player.send(END_GAME).expect("Score saved."));
    }
    expect_same_screen(&mut watcher, &mut player);
    assert!(watcher.received.len() - before.1 < (player.received.len() - before.0) / 2);
}

#[test]
fn a_watcher_sees_nothing_that_the_player_does_after_the_game() {
    let board = Board::with_puzzle("");
    let daemon = board.start();
    let (mut player, mut watcher) = (member(&daemon, "Owl"), guest(&daemon));
    start_tt(&mut player);
    watch_owl(&mut watcher).expect(IN_TT);
    player.send(END_GAME).expect("Play again");
    watcher.expect("Waiting for a game to start");
    let before = watcher.received.len();

    player.send("N").expect("Lobby").send("W").win_round();
    player
        .send("\r")
        .expect("Top Scores")
        .send("Q")
        .expect("Lobby")
        .send("Q")
        .expect_end();
    watcher.expect("The caller has left");
    // Enough for that notice, and not for a screen.
    assert!(watcher.received.len() - before < 1000);
}

#[test]
fn the_sysop_watches_openly_and_sees_neither_a_password_nor_a_ranked_puzzle() {
    let board = Board::with_puzzle("");
    let daemon = board.start();
    let mut player = daemon.call();
    player.expect("New account");
    let mut sysop = Caller::on_pty(board.command(&["watch", "1"]));
    sysop.expect("New account");
    player.send("NOwl\rhunter22").expect("Sysop watching");
    sysop.expect("********");
    player.send("\rhunter22");
    player.send("\r").expect("Lobby");
    sysop.expect("Hall of fame");
    expect_same_screen(&mut sysop, &mut player);

    player
        .send("W")
        .expect("Top Scores")
        .send("\r")
        .expect("Your move:");
    sysop.expect("Nothing can be shown just now");
    player
        .send(format!("P{PUZZLE}\r"))
        .expect("You win")
        .send("\r");
    sysop.expect("Top Scores").send("q");
    assert!(sysop.expect_exit().success());
    assert!(!sysop.cursor_is_hidden());
    let seen = String::from_utf8_lossy(&sysop.received).into_owned();
    for secret in ["hunter", "BULLETIN", "Category", "You win"] {
        assert!(!seen.contains(secret), "{secret}");
    }
}

#[test]
fn the_sysops_watch_says_why_it_cannot_begin_and_why_it_ends() {
    let board = Board::new();
    let daemon = board.start();
    assert!(board.fails(&["watch", "1"]).contains("needs a terminal"));
    let watch = || Caller::on_pty(board.command(&["watch", "1"]));
    assert!(
        !watch()
            .expect("nobody is on node 1")
            .expect_exit()
            .success()
    );

    let caller = guest(&daemon);
    let mut sysop = watch();
    sysop.expect("Hall of fame");
    drop(caller);
    assert!(sysop.expect("The caller has left").expect_exit().success());
}
