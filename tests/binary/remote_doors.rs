//! Doors on a second doorsrv.

use kit::{Charset, Display, Look, Size};

use crate::support::{Board, Caller, Daemon, PASSWORD};

const SECRET: &str = "swordfish";
const FAR: &str = "
[rlogin]
listen = '127.0.0.1:0'
tag = 'ATTIC'
secret = 'swordfish'
[external.size]
command = ['sh', '-c', 'echo ready; while read word; do echo \"<$word> $(stty size)\"; done']
pause = true
";

/// A board whose door `far` is on that daemon's port.
fn calling(far: &Daemon, service: &str, settings: &str) -> Board {
    let (channel, port) = (service.to_lowercase(), far.address(service).port());
    Board::with_puzzle(&format!(
        "[rlogin]\nlisten = '127.0.0.1:0'\ntag = 'HOME'\n[external.far]\ntitle = 'Far Away'\n\
         channel = '{channel}'\nhost = 'localhost:{port}'\n{settings}"
    ))
}

fn enter(daemon: &Daemon, look: Look) -> Caller {
    let mut caller = Caller::telnet(daemon.connect("Telnet"), look);
    caller.sign_up("Night Owl").expect("Far Away").send("1");
    caller
}

#[test]
fn a_caller_plays_on_another_board_under_this_ones_tag_and_comes_back() {
    let far_board = Board::with_puzzle(FAR);
    let far = far_board.start();
    let settings = "tag = '[ATTIC]'\nsecret = 'swordfish'\ncode = 'wheel'";
    let board = calling(&far, "RLogin", settings);
    assert_eq!(board.door_problems(), "");
    let daemon = board.start();
    let mut caller = enter(&daemon, Look::ANSI);
    caller.win_round().send("\r").expect("Top Scores");
    caller.send("Q").expect("Far Away").expect("Lobby");
    let scores = far_board.json(&["scores", "wheel"]);
    assert_eq!(scores[0]["origin"], "rlogin:ATTIC");
    assert!(scores[0]["name"].as_str().unwrap().ends_with("Night Owl"));
}

#[test]
fn letters_and_window_sizes_cross_both_boards_whatever_each_speaks() {
    let far_board = Board::with_puzzle(FAR);
    let far = far_board.start();
    let utf8 = Look::new(Display::Color, Charset::Utf8);
    for (charset, look, typed) in [
        ("utf8", Look::ANSI, &b"caf\x82\r"[..]),
        ("cp437", utf8, "café\r".as_bytes()),
    ] {
        let settings = format!("secret = 'swordfish'\ncode = 'size'\ncharset = '{charset}'");
        let board = calling(&far, "RLogin", &settings);
        let daemon = board.start();
        let mut caller = enter(&daemon, look);
        caller.expect("ready").send(typed);
        caller.expect("<café> 24 80").resize(Size::new(100, 30));
        crate::support::eventually("the far door sees the new size", || {
            caller
                .send("\r")
                .read(std::time::Duration::from_millis(100));
            caller.text().contains("<> 30 100")
        });
        caller.send("\x18\x18\x18").expect("Far Away");
    }
}

#[test]
fn a_telnet_door_logs_the_caller_in() {
    let far_board = Board::with_puzzle("[board]\nname = 'The Moon'");
    let far = far_board.start();
    far.call().sign_up("Night Owl");
    let settings = format!(
        "secret = '{PASSWORD}'\ncode = 'W'\nlogin = ['New account', 'L', \
         'Handle:', \"Night Owl\\r{{secret}}\\r\", 'Lobby', '{{code}}']"
    );
    let board = calling(&far, "Telnet", &settings);
    let daemon = board.start();
    let mut caller = enter(&daemon, Look::ANSI);
    caller.win_round().send("\x18\x18\x18").expect("Far Away");
    assert_eq!(far_board.scores("wheel"), [("Night Owl".into(), 500)]);
    assert!(!String::from_utf8_lossy(&caller.received).contains(PASSWORD));
}

#[test]
fn a_refusal_and_a_server_that_is_down_are_told_apart_and_no_secret_is_logged() {
    let far_board = Board::with_puzzle(&FAR.replace(SECRET, "another"));
    let mut far = far_board.start();
    let board = calling(&far, "RLogin", "secret = 'swordfish'");
    let daemon = board.start();
    let mut caller = enter(&daemon, Look::ANSI);
    caller.expect("turned the call away");
    daemon.expect_log("refused the call: Refused: the secret is wrong");
    far.stop();
    caller.send("\r").expect("Lobby").send("1");
    caller.expect("does not answer").send("\r").expect("Lobby");
    daemon.expect_log("cannot be reached");
    assert!(!daemon.log().contains(SECRET) && !far.log().contains(SECRET));
}

#[test]
fn check_names_the_line_of_each_key_that_does_not_fit_the_channel() {
    let cases = [
        ("rlogin", "command = ['true']", "means nothing"),
        ("rlogin", "drop_file = 'DOOR.SYS'", "means nothing"),
        ("rlogin", "confine = true", "means nothing"),
        ("rlogin", "scoring = 'best'", "means nothing"),
        ("rlogin", "files = { News = 'a.txt' }", "means nothing"),
        ("telnet", "maintenance = ['true']", "means nothing"),
        ("rlogin", "login = ['a', 'b']", "needs channel = \"telnet\""),
        ("rlogin", "terminal = 'a'\ncode = 'b'", "same RLogin field"),
        ("rlogin", "secret = \"swordfish\\n\"", "on one line"),
        ("rlogin", "tag = 'a b'", "must be 1 to 60"),
        ("rlogin", "connect_seconds = 0", "from 1 to 300"),
        ("telnet", "user_field = 1", "needs channel = \"rlogin\""),
        ("telnet", "secret = 'swordfish'", "is never sent"),
        ("telnet", "login = ['a']", "each followed by its answer"),
        ("telnet", "login = ['a', '{code}']", "needs a code"),
        (
            "telnet",
            "login = ['a', '{swordfish}']",
            "unknown placeholder",
        ),
        ("pty", "code = 'lord'", "needs channel = \"rlogin\" or"),
    ];
    for (channel, setting, fault) in cases {
        let board = Board::with_puzzle(&format!(
            "[external.far]\nchannel = '{channel}'\nhost = 'localhost'\n{setting}"
        ));
        let problems = board.door_problems();
        let key = setting.split(' ').next().unwrap();
        let place = format!("doorsrv.toml, line 4: external.far.{key} ");
        let mut lines = problems.lines();
        let is_told = lines.any(|line| line.contains(&place) && line.contains(fault));
        assert!(
            is_told && !problems.contains(SECRET),
            "{setting}: {problems}"
        );
    }
    let board = Board::with_puzzle("[external.far]\nchannel = 'telnet'");
    assert!(board.fails(&["serve"]).contains("far.host is missing"));
}
