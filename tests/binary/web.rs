//! The web port: calls over a WebSocket, the score boards, and the page in a real browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};

use futures_util::{SinkExt, StreamExt};
use kit::testing::Emulator;
use kit::{Charset, Display, Look, Size};
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::runtime::Runtime;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::{WebSocketStream, client_async};

use crate::support::{Board, Caller, Daemon};

pub const WEB: &str = "[web]\nlisten = '127.0.0.1:0'\n";
pub const PAGE: (&str, &str) = ("sec-websocket-protocol", "doorsrv");
const FTELNET: (&str, &str) = ("sec-websocket-protocol", "binary, base64, plain");

/// A terminal on a WebSocket, unless the request is refused. It speaks telnet if the headers
/// do not say that it is our page.
pub fn call(daemon: &Daemon, path: &str, headers: &[(&'static str, &str)]) -> Option<Caller> {
    let address = daemon.address("Web");
    let mut request = format!("ws://{address}{path}")
        .into_client_request()
        .unwrap();
    for &(name, value) in headers {
        request.headers_mut().insert(name, value.parse().unwrap());
    }
    let runtime = Runtime::new().unwrap();
    let stream = runtime
        .block_on(tokio::net::TcpStream::connect(address))
        .unwrap();
    let (socket, _) = runtime.block_on(client_async(request, stream)).ok()?;

    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let near = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let far = listener.accept().unwrap().0;
    std::thread::spawn(move || runtime.block_on(relay(socket, far)));
    Some(if headers.contains(&PAGE) {
        Caller::over(
            near.try_clone().unwrap(),
            near,
            Look::new(Display::Color, Charset::Utf8),
        )
    } else {
        Caller::telnet(near, Look::ANSI)
    })
}

/// Passes bytes between messages and a plain stream until either ends.
async fn relay(
    mut socket: WebSocketStream<tokio::net::TcpStream>,
    plain: std::net::TcpStream,
) -> Option<()> {
    plain.set_nonblocking(true).unwrap();
    let mut plain = tokio::net::TcpStream::from_std(plain).unwrap();
    let mut keys = [0; 512];
    loop {
        tokio::select! {
            message = socket.next() => if let Message::Binary(bytes) = message?.ok()? {
                plain.write_all(&bytes).await.ok()?;
            },
            count = plain.read(&mut keys) => {
                let count = count.ok().filter(|&count| count > 0)?;
                socket.send(Message::binary(keys[..count].to_vec())).await.ok()?;
            }
        }
    }
}

pub fn get(daemon: &Daemon, path: &str) -> String {
    let mut stream = daemon.connect("Web");
    write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer.split_once("\r\n\r\n").unwrap().1.to_owned()
}

fn scores(daemon: &Daemon) -> Value {
    serde_json::from_str(&get(daemon, "/scores.json")).unwrap()
}

#[test]
fn a_round_played_on_the_socket_shows_on_the_boards_and_wins_the_week() {
    let board = Board::with_puzzle(WEB);
    let daemon = board.start();
    let mut caller = call(&daemon, "/call", &[PAGE]).unwrap();
    caller.sign_up("O'Hara").send("W").win_round();

    let mut line = json!({
        "rank": 1, "name": "O'Hara", "tag": null, "board": null, "score": 500, "shown": "$500"
    });
    let now = scores(&daemon);
    assert_eq!(now["doors"][0]["top"], json!([line]));
    let on = json!([{"node": 1, "name": "O'Hara", "tag": null, "doing": "Wheel of Fortune"}]);
    assert_eq!(now["online"], on);
    let page = get(&daemon, "/scores");
    assert!(
        page.contains("O&#39;Hara") && !page.contains("127.0.0.1"),
        "{page}"
    );

    board.set_time("2027-01-11T00:00:01Z");
    line["week"] = "2027-01-04".into();
    let next = scores(&daemon);
    assert_eq!(next["doors"][0]["top"], json!([]));
    assert_eq!(next["doors"][0]["winners"], json!([line]));
}

#[test]
fn ftelnet_on_a_named_site_gets_telnet_and_can_go_straight_to_a_door() {
    let board = Board::with_puzzle(&format!("{WEB}origins = 'https://friend.test'\n"));
    let daemon = board.start();
    let headers = [FTELNET, ("origin", "https://friend.test")];
    let mut caller = call(&daemon, "/?door=tt", &headers).unwrap();
    caller
        .expect("New account")
        .send("G")
        .expect("T E R M I N A L S");

    assert!(call(&daemon, "/", &[FTELNET, ("origin", "https://other.test")]).is_none());
    daemon.expect_log("add it to origins");
}

#[tokio::test]
async fn a_click_counts_on_a_page_that_was_too_slow_to_answer_the_probe() {
    let board = Board::with_puzzle(WEB);
    let daemon = board.start();
    let address = daemon.address("Web");
    let mut request = format!("ws://{address}/call")
        .into_client_request()
        .unwrap();
    request
        .headers_mut()
        .insert(PAGE.0, PAGE.1.parse().unwrap());
    let stream = tokio::net::TcpStream::connect(address).await.unwrap();
    let (mut socket, _) = client_async(request, stream).await.unwrap();
    socket
        .send(Message::text(r#"{"hints": true}"#))
        .await
        .unwrap();
    let mut screen = Emulator::new(Charset::Utf8, Size::STANDARD);
    let (mut resized, mut clicked) = (false, false);
    while screen.find("Handle:").is_none() {
        if let Message::Binary(bytes) = socket.next().await.expect("the call goes on").unwrap() {
            screen.feed(&bytes);
        }
        // Its size comes late too. The narrow menu begins at the left edge.
        if !resized && screen.find("Goodbye").is_some() {
            let size = Message::text(r#"{"columns": 40, "rows": 24}"#);
            socket.send(size).await.unwrap();
            resized = true;
        }
        let is_narrow = screen.find("Goodbye").is_some_and(|(x, _)| x < 10);
        if let Some(place) = screen.find("New account").filter(|_| is_narrow && !clicked) {
            socket
                .send(Message::text(json!({ "click": place }).to_string()))
                .await
                .unwrap();
            clicked = true;
        }
    }
}

#[test]
fn a_door_that_is_not_open_is_reported_before_any_login() {
    let board = Board::with_puzzle(&format!("{WEB}[doors.letters]\nenabled = false\n"));
    let daemon = board.start();
    for name in ["tetris", "letters"] {
        call(&daemon, &format!("/call?door={name}"), &[PAGE])
            .unwrap()
            .expect(&format!("There is no door called \"{name}\""))
            .expect("wheel, tt, fiction")
            .expect_end();
    }
}

#[test]
fn the_guards_apply_to_a_forwarded_address_once_the_proxy_is_named() {
    let guards = "[access]\ndeny = ['192.0.2.66']\n[limits]\nper_address = 1\n";
    let board = Board::with_puzzle(&format!("{guards}{WEB}"));
    let daemon = board.start();
    let from = |address| call(&daemon, "/", &[PAGE, ("x-forwarded-for", address)]).unwrap();
    from("192.0.2.66").as_guest();
    daemon.expect_log("by web from 127.0.0.1");
    daemon.expect_log("add it to proxies");

    board.write(
        "config/doorsrv.toml",
        format!("{guards}{WEB}proxies = ['127.0.0.1']\n"),
    );
    daemon.signal(Signal::SIGHUP);
    daemon.expect_log("reloaded");
    from("192.0.2.66").expect("not accepted").expect_end();
    let mut first = from("192.0.2.1");
    first.as_guest();
    from("192.0.2.1")
        .expect("Too many connections")
        .expect_end();
    from("192.0.2.2").as_guest();
}

#[test]
fn a_mistake_under_web_is_named_with_its_line() {
    for (line, advice) in [
        ("origins = ['www.example.org']", "https://www.example.org"),
        ("proxies = ['nginx']", "127.0.0.1"),
        ("xterm_folder = 'nowhere'", "assets.sh"),
    ] {
        let board = Board::with_puzzle(&format!("{WEB}{line}\n"));
        let complaint = board.fails(&["serve", "--listen", "127.0.0.1:0"]);
        assert!(
            complaint.contains("doorsrv.toml, line 3") && complaint.contains(advice),
            "{complaint}"
        );
    }
}

const WEB_CRATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/web");

/// A board that serves xterm.js itself.
fn board_for_chromium(settings: &str) -> Board {
    let board = Board::with_puzzle(&format!("{WEB}xterm_folder = 'xterm'\n{settings}"));
    let mut install = Command::new(format!("{WEB_CRATE}/assets.sh"));
    assert!(install.arg(board.path("xterm")).status().unwrap().success());
    board
}

/// One of the scripts in `crates/web/browser`, which make their own checks on the page.
fn browser(script: &str, daemon: &Daemon) -> Command {
    let mut node = Command::new("node");
    node.arg(format!("{WEB_CRATE}/browser/{script}"));
    node.arg(format!("http://{}/", daemon.address("Web")));
    node
}

fn run_in_chromium(script: &str, args: &[&str]) {
    let board = board_for_chromium("");
    let daemon = board.start();
    let status = browser(script, &daemon).args(args).status();
    assert!(status.unwrap().success());
}

fn play_in_chromium(device: &str) {
    let board = board_for_chromium("");
    let daemon = board.start();
    let mut node = browser("play.js", &daemon);
    let output = node.args([device, "Comet"]).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let seen = String::from_utf8(output.stdout)
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    assert_eq!(board.scores("tt"), [("Comet".into(), seen)]);
}

#[test]
#[ignore = "needs chromium, and npm ci in crates/web"]
fn chromium_on_a_desktop_signs_up_plays_tt_and_finds_its_score() {
    play_in_chromium("desktop");
}

#[test]
#[ignore = "needs chromium, and npm ci in crates/web"]
fn chromium_on_a_phone_does_the_same_by_taps() {
    play_in_chromium("phone");
}

#[test]
#[ignore = "needs chromium, and npm ci in crates/web"]
fn chromium_keeps_the_type_readable_and_the_prompt_in_view_however_a_phone_is_held() {
    run_in_chromium("terminal.js", &["sizes"]);
}

#[test]
#[ignore = "needs chromium, and npm ci in crates/web"]
fn chromium_pans_over_a_hosted_door_and_returns_to_its_prompt() {
    run_in_chromium("terminal.js", &["hosted"]);
}

#[test]
#[ignore = "needs chromium, and npm ci in crates/web"]
fn chromium_turns_pages_for_a_swipe_or_the_wheel() {
    run_in_chromium("terminal.js", &["scrolling"]);
}

#[test]
#[ignore = "needs chromium, and npm ci in crates/web"]
fn chromium_brings_the_keyboard_that_the_board_wants_and_pastes() {
    run_in_chromium("terminal.js", &["keyboard"]);
}

#[test]
#[ignore = "needs chromium, and npm ci in crates/web"]
fn chromium_gives_a_screen_reader_the_words_without_the_art() {
    run_in_chromium("terminal.js", &["reader"]);
}

#[test]
#[ignore = "needs chromium, and npm ci in crates/web"]
fn chromium_follows_a_play_link_out_of_another_sites_frame() {
    run_in_chromium("frame.js", &[]);
}

#[test]
#[ignore = "needs chromium, xvfb-run, xdotool, and npm ci in crates/web"]
fn chromium_in_a_real_window_passes_on_ctrl_e_pastes_and_asks_before_ctrl_w_ends_a_call() {
    let board = board_for_chromium("");
    let daemon = board.start();
    let node = browser("window.js", &daemon);
    let mut display = Command::new("xvfb-run");
    display
        .args(["--auto-servernum", "node"])
        .args(node.get_args());
    assert!(display.status().unwrap().success());
}

/// Runs one test of `redial.js`. Whenever it asks, the board restarts on the same port.
fn redial_in_chromium(test: &str, settings: &str) {
    let board = board_for_chromium(settings);
    let mut daemon = board.start();
    let address = daemon.address("Web");
    let config = format!("[web]\nlisten = '{address}'\nxterm_folder = 'xterm'\n{settings}");
    board.write("config/doorsrv.toml", config);

    let mut node = browser("redial.js", &daemon);
    node.arg(test).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut node = node.spawn().unwrap();
    for _request in BufReader::new(node.stdout.take().unwrap()).lines() {
        assert!(daemon.stop().success());
        daemon = board.start();
        writeln!(node.stdin.as_ref().unwrap(), "restarted").unwrap();
    }
    assert!(node.wait().unwrap().success());
}

#[test]
#[ignore = "needs chromium, and npm ci in crates/web"]
fn chromium_redials_by_itself_after_a_restart_and_draws_the_new_call() {
    redial_in_chromium("restart", "");
}

#[test]
#[ignore = "needs chromium, and npm ci in crates/web"]
fn chromium_draws_the_call_after_one_that_timed_out() {
    redial_in_chromium("timeout", "[limits]\nidle_minutes = 1\n");
}

#[test]
#[ignore = "needs chromium, and npm ci in crates/web"]
fn chromium_goes_on_drawing_after_a_door_resets_the_terminal() {
    redial_in_chromium("reset", "");
}

#[test]
#[ignore = "needs chromium, and npm ci in crates/web"]
fn chromium_says_within_thirty_seconds_that_a_silent_line_is_dead() {
    redial_in_chromium("silence", "");
}
