//! Doors on another server, which each test plays byte by byte.

use std::os::fd::AsRawFd;
use std::time::Duration;

use doorsrv_external::{Channel, Failure, Remote};
use nix::sys::socket::{MsgFlags, send};
use term::testing::TestCaller;
use term::{Charset, Display, Ended, Look, Size};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::support::{Outcome, Setup, outcome};

const PATIENCE: Duration = Duration::from_secs(60);
const UTF8: Look = Look::new(Display::Color, Charset::Utf8);
const PLAIN_HANDSHAKE: &[u8] = b"\0Ann Lee\0Ann Lee\0ansi/115200\0";

/// The server's end of a call.
struct Server(TcpStream);

impl Server {
    async fn expect(&mut self, expected: &[u8]) {
        let mut bytes = vec![0; expected.len()];
        let reading = timeout(PATIENCE, self.0.read_exact(&mut bytes));
        reading.await.unwrap().unwrap();
        let shown = |bytes: &[u8]| bytes.escape_ascii().to_string();
        assert_eq!(shown(&bytes), shown(expected));
    }

    async fn say(&mut self, bytes: &[u8]) {
        self.0.write_all(bytes).await.unwrap();
    }

    async fn expect_hang_up(mut self) {
        let mut rest = Vec::new();
        let reading = timeout(PATIENCE, self.0.read_to_end(&mut rest));
        reading.await.unwrap().ok();
    }
}

async fn door(channel: Channel, set_up: impl FnOnce(&mut Remote)) -> (Setup, TcpListener) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    let mut remote = Remote::new(format!("localhost:{port}"));
    remote.connect_time = PATIENCE;
    set_up(&mut remote);
    let mut door = Setup::new(channel, &[]);
    door.program.remote = Some(remote);
    (door, listener)
}

async fn call(
    channel: Channel,
    set_up: impl FnOnce(&mut Remote),
) -> (TestCaller, Server, JoinHandle<Outcome>) {
    let (door, listener) = door(channel, set_up).await;
    let (caller, visit) = door.call(UTF8);
    let accepted = timeout(PATIENCE, listener.accept()).await.unwrap();
    (caller, Server(accepted.unwrap().0), visit)
}

fn some(text: &str) -> Option<String> {
    Some(text.to_owned())
}

#[tokio::test]
async fn the_handshake_has_the_form_that_each_kind_of_server_takes() {
    type SetUp = fn(&mut Remote);
    let forms: [(SetUp, &[u8]); 4] = [
        (|_| {}, PLAIN_HANDSHAKE),
        (
            |it| (it.tag, it.code) = (some("TAG"), some("LORD")),
            b"\0[TAG]Ann Lee\0[TAG]Ann Lee\0xtrn=LORD\0",
        ),
        (
            |it| (it.tag, it.secret, it.terminal) = (some("TAG"), some("word"), some("lord")),
            b"\0word\0[TAG]Ann Lee\0lord\0",
        ),
        (
            |it| (it.secret, it.user_first) = (some("word"), true),
            b"\0Ann Lee\0word\0ansi/115200\0",
        ),
    ];
    for (set_up, handshake) in forms {
        let (_caller, mut server, _visit) = call(Channel::Rlogin, set_up).await;
        server.expect(handshake).await;
    }
}

#[tokio::test]
async fn rlogin_converts_text_and_gives_the_window_size_only_once_asked() {
    let (mut caller, mut server, visit) = call(Channel::Rlogin, |_| {}).await;
    server.expect(PLAIN_HANDSHAKE).await;
    server.say(b"\0\0\xb0 in").await;
    caller.expect("░ in").await;
    caller.resize(Size::new(100, 30)).await;
    caller.send("é\r").await;
    server.expect(b"\x82\r").await;

    server.say(b"<").await;
    send(server.0.as_raw_fd(), &[0x80], MsgFlags::MSG_OOB).unwrap();
    server.say(b">").await;
    server.expect(b"\xff\xffss\0\x1e\0\x64\0\0\0\0").await;
    caller.resize(Size::new(90, 25)).await;
    server.expect(b"\xff\xffss\0\x19\0\x5a\0\0\0\0").await;
    server.say(b" out").await;
    drop(server);
    caller.expect("░ in<> out").await;
    assert_eq!(outcome(visit).await, Ok(Ok(())));
}

#[tokio::test]
async fn a_pc_screen_is_80_wide_unless_the_server_asks_for_the_window() {
    for (opening, lines) in [(&b""[..], 2), (b"\xff\xfd\x1f", 1)] {
        let (mut caller, mut server, _visit) = call(Channel::Telnet, |_| {}).await;
        caller.resize(Size::new(100, 30)).await;
        server.say(&[opening, &[0xb0; 90], b"end"].concat()).await;
        caller.expect("end").await;
        let text = caller.text();
        assert_eq!(text.lines().filter(|it| it.contains('░')).count(), lines);
    }
}

#[tokio::test]
async fn telnet_gives_its_terminal_and_window_and_types_the_login() {
    let (mut caller, mut server, _visit) = call(Channel::Telnet, |remote| {
        (remote.tag, remote.secret, remote.code) = (some("TAG"), some("word"), some("lord"));
        let steps = [("Name:", "{user}\r"), ("Password:", "{secret} {code}\r")];
        remote.login = steps.map(|(a, b)| (a.into(), b.into())).into();
    })
    .await;
    server.say(b"\xff\xfd\x18\xff\xfa\x18\x01\xff\xf0").await;
    (server.expect(b"\xff\xfb\x18\xff\xfa\x18\0ansi\xff\xf0")).await;
    server.say(b"\xff\xfd\x1f").await;
    (server.expect(b"\xff\xfb\x1f\xff\xfa\x1f\0\x50\0\x18\xff\xf0")).await;
    server.say(b"Name: ").await;
    server.expect(b"[TAG]Ann Lee\r\0").await;
    // The report passes, which shows that the keys before it have been dropped.
    caller.send("early\x1b[1;1R").await;
    server.expect(b"\x1b[1;1R").await;
    server.say(b"Password: ").await;
    server.expect(b"word lord\r\0").await;
    caller.send("late").await;
    server.expect(b"late").await;
}

#[tokio::test]
async fn a_server_that_is_down_or_silent_is_reported() {
    let (down, listener) = door(Channel::Telnet, |_| {}).await;
    drop(listener);
    assert_eq!(down.watch().await.1, Ok(Err(Failure::Unreachable)));

    let hurry = |remote: &mut Remote| remote.connect_time = Duration::from_millis(200);
    for channel in [Channel::Rlogin, Channel::Telnet] {
        let (silent, _listener) = door(channel, hurry).await;
        assert_eq!(silent.watch().await.1, Ok(Err(Failure::Unreachable)));
    }
}

#[tokio::test]
async fn a_server_that_turns_the_call_away_is_reported() {
    for answer in [&b"\x01No.\r\n"[..], b"\xff\xfb\x01", b"\0", b""] {
        let (_caller, mut server, visit) = call(Channel::Rlogin, |_| {}).await;
        server.expect(PLAIN_HANDSHAKE).await;
        server.say(answer).await;
        drop(server);
        assert_eq!(outcome(visit).await, Ok(Err(Failure::Refused)));
    }
}

#[tokio::test]
async fn a_login_whose_prompt_never_comes_is_given_up() {
    let (_caller, server, visit) = call(Channel::Telnet, |remote| {
        remote.connect_time = Duration::from_secs(2);
        remote.login = vec![("Name:".into(), "{user}".into())];
    })
    .await;
    assert_eq!(outcome(visit).await, Ok(Err(Failure::Refused)));
    server.expect_hang_up().await;
}

#[tokio::test]
async fn the_escape_keys_or_a_hang_up_close_the_line_before_the_answer_and_after() {
    for (answers, escapes) in [(false, false), (false, true), (true, false), (true, true)] {
        let (mut caller, mut server, visit) = call(Channel::Rlogin, |_| {}).await;
        server.expect(PLAIN_HANDSHAKE).await;
        if answers {
            server.say(b"\0inside").await;
            caller.expect("inside").await;
        }
        if escapes {
            caller.send("\x18\x18\x18").await;
            assert_eq!(outcome(visit).await, Ok(Ok(())));
        } else {
            drop(caller);
            assert_eq!(outcome(visit).await, Err(Ended::HungUp));
        }
        server.expect_hang_up().await;
    }
}

#[tokio::test]
async fn all_that_a_server_sends_before_it_hangs_up_is_shown() {
    let (mut caller, mut server, visit) = call(Channel::Telnet, |_| {}).await;
    let output = "a line of the door\r\n".repeat(20_000) + "The end";
    tokio::spawn(async move { server.say(output.as_bytes()).await });
    caller.expect("The end").await;
    let shown = String::from_utf8_lossy(&caller.received).into_owned();
    assert_eq!(shown.matches("a line of the door").count(), 20_000);
    assert_eq!(outcome(visit).await, Ok(Ok(())));
}
