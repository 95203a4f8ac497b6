//! Messages, the chat room and paging the sysop, between callers of every kind.

use kit::{Look, Size};
use serde_json::json;

use crate::faults::{IN_TT, guest, member, start_tt};
use crate::support::{Board, Caller, PASSWORD, door_sys, eventually};
use crate::{ssh, web};

const RLOGIN: &str =
    "[rlogin]\nlisten = '127.0.0.1:0'\n[[rlogin.board]]\ntag = 'MOON'\nsecret = 'moon-secret'\n";

fn local_door(board: &Board, name: &str, args: &[&str]) -> Caller {
    let drop = board.write(&format!("{name}/DOOR.SYS"), door_sys(name, 30, "GR"));
    let command = board.command(&[&["door", "--drop", drop.to_str().unwrap()], args].concat());
    Caller::on_pipes(command, Look::ANSI)
}

fn in_lobby(board: &Board, name: &str) -> Caller {
    let mut caller = local_door(board, name, &[]);
    caller.past_greeting("Lobby");
    caller
}

/// From the lobby to the conversation with the one player whose name begins so.
#[track_caller]
fn write_to<'a>(caller: &'a mut Caller, name: &str) -> &'a mut Caller {
    caller
        .send(format!("#SF{name}\r1"))
        .expect("Talk · Messages")
}

/// Sends a line, and waits until it has gone.
#[track_caller]
fn say<'a>(caller: &'a mut Caller, line: &str) -> &'a mut Caller {
    let is_sent = |row: &str| row.contains(&format!("> {line}")) && row.contains('<');
    caller
        .send(format!("{line}\r"))
        .until(line, |screen| screen.text().lines().any(is_sent))
}

/// From a conversation.
#[track_caller]
fn to_lobby(caller: &mut Caller) -> &mut Caller {
    caller
        .send("\x15/q\r")
        .expect("Ignore list")
        .send("Q")
        .expect("Hall of fame")
}

fn was_sent(caller: &Caller, text: &str) -> bool {
    String::from_utf8_lossy(&caller.received).contains(text)
}

#[test]
fn a_line_from_the_list_of_who_is_on_is_answered_with_two_keys() {
    let board = Board::new();
    let daemon = board.start();
    let (mut owl, mut heron) = (member(&daemon, "Owl"), member(&daemon, "Heron"));
    owl.send("O")
        .expect("M Message")
        .send("M")
        .expect("Lobby, node 2");
    say(owl.send("1"), "fancy a game?");
    heron.expect("<Owl> fancy a game? (#R replies)").send("#R");
    say(heron.expect("12:00 <Owl> fancy a game?"), "{yes} please");
    owl.expect("<Heron> {yes} please");
}

#[test]
fn callers_of_every_kind_meet_in_the_room_under_their_tags() {
    let board = Board::with_puzzle(&[RLOGIN, web::WEB, ssh::SSH].concat());
    let daemon = board.start();
    let client = ssh::newcomer(&daemon, "Heron");
    let mut by_ssh = client.call("");
    ssh::take_the_suggested_handle(&mut by_ssh).expect("Lobby");
    let mut by_web = web::call(&daemon, "/call", &[web::PAGE]).unwrap();
    by_web.sign_up("Wren");
    let mut by_rlogin = daemon.rlogin(["moon-secret", "[MOON]Owl", "ansi"]);
    by_rlogin.expect("Lobby");
    let mut callers = [
        (member(&daemon, "Owl"), "Owl [direct]"),
        (in_lobby(&board, "Owl"), "Owl"),
        (by_rlogin, "Owl [MOON]"),
        (by_ssh, "Heron [direct]"),
        (by_web, "Wren [direct]"),
    ];
    // The local door goes first, since until the board has had one, no account needs a tag.
    callers.swap(0, 1);
    for (number, (caller, _)) in callers.iter_mut().enumerate() {
        say(
            caller.send("#C").expect("Talk · Chat room"),
            &format!("hello {number}"),
        );
    }
    let names = callers.each_ref().map(|(_, name)| *name);
    for (caller, _) in &mut callers {
        for (number, name) in names.iter().enumerate() {
            caller.expect(&format!("<{name}> hello {number}"));
        }
        caller.expect("5 here");
    }
    let [(mut local, _), _by_telnet, by_rlogin, ..] = callers;
    drop(by_rlogin);
    local.expect("<Owl [MOON]> has left.").expect("4 here");
}

#[test]
fn local_doors_reach_each_other_with_no_daemon_and_a_daemons_callers_too() {
    let board = Board::new();
    let (mut owl, mut heron) = (in_lobby(&board, "Owl"), in_lobby(&board, "Heron"));
    say(write_to(&mut owl, "Heron"), "anyone there?");
    heron.expect("<Owl> anyone there?");

    let daemon = board.start();
    let mut wren = member(&daemon, "Wren");
    say(write_to(&mut wren, "Heron"), "me too");
    say(heron.expect("<Wren [direct]> me too").send("#R"), "welcome");
    wren.expect("<Heron> welcome");
}

#[test]
fn a_long_message_passes_through_the_title_bar_of_a_game_and_covers_nothing_else() {
    let board = Board::new();
    let daemon = board.start();
    let (mut owl, mut heron) = (member(&daemon, "Owl"), member(&daemon, "Heron"));
    start_tt(&mut heron).expect(IN_TT);
    write_to(&mut owl, "Heron").send(format!("{}Ending\r", "a word ".repeat(15)));
    board.ok(&[
        "message",
        "--node",
        "2",
        &format!("{}Finish", "to all ".repeat(15)),
    ]);
    let mut unseen = vec!["Ending", "Finish"];
    heron.until("both ends", |screen| {
        let field = String::from_iter((1..24).map(|y| screen.row(y)));
        assert!(
            !field.contains("word") && !field.contains("to all"),
            "{}",
            screen.text()
        );
        unseen.retain(|word| !screen.row(0).contains(word));
        unseen.is_empty()
    });
}

#[test]
fn a_message_waits_until_a_hosted_door_ends_even_for_a_caller_with_no_lobby() {
    let board =
        Board::with_puzzle("[external.cave]\ncommand = ['sh', '-c', 'echo inside; read key']");
    let mut heron = local_door(&board, "Heron", &["cave"]);
    heron.expect("inside");
    let mut owl = in_lobby(&board, "Owl");
    say(write_to(&mut owl, "Heron"), "psst");
    board.ok(&["message", "Hello"]);
    assert!(!was_sent(heron.expect("From the sysop: Hello"), "psst"));
    say(heron.send("\r").expect("<Owl> psst"), "what?");
    owl.expect("<Heron> what?");
    assert!(heron.send("\r").expect_exit().success());
}

#[test]
fn word_for_a_player_who_is_away_or_hangs_up_is_shown_once_on_the_next_call() {
    let board = Board::new();
    let mut heron = in_lobby(&board, "Heron");
    let mut owl = in_lobby(&board, "Owl");
    say(write_to(&mut owl, "Heron"), "first");
    heron.expect("<Owl> first");
    board.ok(&["kick", "2"]);
    heron.expect_exit();
    say(&mut owl, "second").expect("Heron will get that on their next call.");

    let mut heron = local_door(&board, "Heron", &[]);
    heron.past_greeting("<Owl> first").expect("<Owl> second");
    heron.send("\r").expect("Lobby").send("Q").expect_exit();
    assert!(!was_sent(&in_lobby(&board, "Heron"), "second"));
}

#[test]
fn a_refusal_is_told_to_the_sender_and_lasts_to_the_next_call() {
    let board = Board::new();
    let daemon = board.start();
    let (mut owl, mut heron) = (member(&daemon, "Owl"), member(&daemon, "Heron"));
    heron.send("#M").expect("Messages: refused");
    write_to(&mut owl, "Heron")
        .send("one\r")
        .expect("Heron is not taking messages.");
    drop(heron);

    let mut heron = daemon.call();
    heron
        .log_in("Heron", PASSWORD)
        .send("#")
        .expect("Messages: refused");
    heron.send("M").expect("Messages: welcome");
    say(owl.send("\x15"), "two");
    heron.expect("<Owl> two");
}

#[test]
fn an_ignored_player_is_not_heard_on_any_call_or_after_a_merge_until_that_is_undone() {
    let board = Board::new();
    let daemon = board.start();
    let (mut owl, mut troll) = (member(&daemon, "Owl"), member(&daemon, "Troll"));
    say(write_to(&mut troll, "Owl"), "boo");
    owl.expect("<Troll> boo")
        .send("#R\t")
        .expect("Ignore Troll?");
    owl.send("Y").expect("Ignore list");
    drop(troll);
    let mut ogre = member(&daemon, "Ogre");
    eventually("Troll can be merged", || {
        board
            .run(&["players", "merge", "Troll", "Ogre"])
            .status
            .success()
    });

    let mut second = daemon.call();
    second.log_in("Owl", PASSWORD);
    to_lobby(say(write_to(&mut ogre, "Owl"), "growl"));
    say(ogre.send("#C"), "snarl");
    for caller in [&mut second, &mut owl] {
        say(caller.send("#C").expect("Talk · Chat room"), "peace");
        assert!(!was_sent(caller, "growl") && !was_sent(caller, "snarl"));
    }
    owl.send("/q\rI").expect("Ogre").send("1");
    owl.until("an empty list", |screen| !screen.text().contains("Ogre"));
    say(&mut ogre, "sorry");
    second.expect("<Ogre> sorry");
}

#[test]
fn a_players_limit_holds_across_calls_and_processes() {
    let board = Board::with_puzzle("[talk]\nlines_per_minute = 4");
    let mut first = in_lobby(&board, "Owl");
    say(say(first.send("#C"), "one"), "two");
    drop(first);
    let mut second = in_lobby(&board, "Owl");
    second
        .send("#Cthree\r")
        .expect("Not so fast. Try again in 15 seconds.");
    board.set_time("2027-01-06T12:00:15Z");
    second.send("\r").expect("<Owl> three");
}

#[test]
fn guests_only_read_until_the_sysop_allows_more_and_a_reload_switches_it_all_off() {
    let board = Board::new();
    let daemon = board.start();
    let reload = |config: &str| {
        board.write("config/doorsrv.toml", format!("[talk]\n{config}"));
        board.ok(&["reload"]);
    };
    let (mut visitor, mut owl) = (guest(&daemon), member(&daemon, "Owl"));
    visitor
        .send("#P")
        .expect("Guests can only read.")
        .send("\rC")
        .expect("1 here");
    say(owl.send("#C"), "hello");
    visitor.expect("<Owl> hello").send("mine\r");
    visitor.until("a refusal", |screen| {
        screen.row(0).contains("Guests can only read.")
    });
    reload("guests = true");
    visitor.send("\r");
    owl.expect("<Guest [node 1]> mine");

    reload("enabled = false");
    owl.send("more\r")
        .expect("The sysop has switched that off.");
    assert!(!guest(&daemon).expect("Goodbye").text().contains("Talk"));
    assert!(board.fails(&["chat"]).contains("talk is switched off"));
}

#[test]
fn the_room_works_line_by_line_and_in_the_smallest_window() {
    let board = Board::new();
    let daemon = board.start();
    let mut small = member(&daemon, "Wren");
    small.resize(Size::SMALLEST).send("#C").expect("Here: Wren");
    let mut plain = Caller::telnet(daemon.connect("Telnet"), Look::PLAIN);
    plain
        .sign_up("Owl")
        .send("#")
        .expect("Ignore list")
        .send("C");
    plain.expect("Here: Wren, Owl").send("it is I\r");
    small.expect_page(&["<Owl> has come in.", "<Owl> it is I", "Esc Leave"]);
    small.send("so I see\r");
    plain.expect("<Wren> so I see").send("/q\r");
    small.expect("<Owl> has left.");
}

#[test]
fn a_waiting_console_rings_for_a_page_and_the_sysop_answers() {
    for has_daemon in [true, false] {
        let board = Board::new();
        let daemon = has_daemon.then(|| board.start());
        // The drop file names node 2.
        let node = if has_daemon { "1" } else { "2" };
        let mut owl = match &daemon {
            Some(daemon) => member(daemon, "Owl"),
            None => in_lobby(&board, "Owl"),
        };
        let mut sysop = Caller::on_pty(board.command(&["chat"]));
        assert!(!sysop.expect("Waiting for pages").received.contains(&7));
        owl.send("#Pmy score is gone\r").expect("Paging the sysop.");
        sysop
            .expect("my score is gone")
            .until("the bell", |screen| screen.received.contains(&7));
        assert_eq!(
            board.json(&["chat", "--list"])[0]["reason"],
            "my score is gone"
        );
        assert!(board.ok(&["who"]).contains("(paging)"));
        eventually("the page is logged", || {
            let log = daemon
                .as_ref()
                .map_or_else(|| board.read("door.log"), |daemon| daemon.log());
            log.contains(&format!(
                "Owl pages the sysop; `doorsrv chat {node}` answers: my score is gone"
            ))
        });

        sysop.send("1").expect("Owl is here.").send("which one?\r");
        say(owl.expect("[Sysop] which one?"), "the best");
        sysop.expect("<Owl> the best");
        assert!(board.fails(&["chat", node]).contains("another console"));
        assert_eq!(board.json(&["chat", "--list"]), json!([]));
        drop(sysop);
        owl.expect("The sysop has left.");
    }
}

#[test]
fn a_page_that_nobody_answers_says_so_and_cannot_be_repeated_for_ever() {
    let board = Board::with_puzzle("[talk]\npage_seconds = 1");
    let daemon = board.start();
    let mut owl = member(&daemon, "Owl");
    owl.send("#P");
    for count in 1..=2 {
        owl.send("hello?\r").until("no answer", |screen| {
            screen.text().matches("did not answer").count() == count
        });
    }
    owl.send("hello?\r").expect("Try again in 5 minutes.");
    assert!(
        board
            .ok(&["chat", "--list"])
            .contains("Nobody is paging you.")
    );
}

#[test]
fn the_sysop_can_call_on_a_guest_join_the_room_and_clear_it() {
    let board = Board::new();
    let daemon = board.start();
    let mut visitor = guest(&daemon);
    assert!(board.fails(&["chat", "2"]).contains("nobody is on node 2"));
    let mut sysop = Caller::on_pipes(board.command(&["chat", "1"]), Look::PLAIN);
    sysop.send("need help?\r");
    say(
        visitor.expect("From the sysop: need help?").send("#R"),
        "no thanks",
    );
    sysop.expect("<Guest [node 1]> no thanks").send("/q\r");
    assert!(sysop.expect_exit().success());

    let mut sysop = Caller::on_pipes(board.command(&["chat", "--room"]), Look::PLAIN);
    sysop.send("behave\r").expect("[Sysop] behave");
    visitor
        .send("/q\rC")
        .expect("[Sysop] behave")
        .expect("2 here");
    let mut owl = member(&daemon, "Owl");
    owl.send("#Phelp\r");
    sysop.expect("Node 2 pages you: <Owl> help");
    assert!(board.ok(&["chat", "--clear"]).contains("room: 1."));
}
