//! The WebSocket: who may open it, and what it carries.

use std::future::poll_fn;
use std::time::Duration;

use doorsrv_web::{Call, Framing, Origin, Server, Trust, Xterm};
use futures_util::{SinkExt, StreamExt};
use term::link::{Hints, Incoming, Link, Typing};
use term::{Ended, Session, Size};
use tokio::io::{AsyncWriteExt, DuplexStream};
use tokio::time::{Instant, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use crate::support::connect;

const PROTOCOL: &str = "sec-websocket-protocol";
const FORWARDED: &str = "x-forwarded-for";
const ASK_FOR_HINTS: &str = r#"{"hints":true}"#;

struct Line {
    client: WebSocketStream<DuplexStream>,
    chosen: Option<String>,
    call: Call,
}

impl Line {
    async fn open(trust: &Trust, path: &str, headers: &[(&'static str, &str)]) -> Option<Self> {
        let mut request = format!("ws://bbs.test{path}")
            .into_client_request()
            .unwrap();
        for &(name, value) in headers {
            request.headers_mut().append(name, value.parse().unwrap());
        }
        let (stream, served) = connect(&Server::new(trust.clone(), Xterm::CDN));
        let (client, answer) = tokio_tungstenite::client_async(request, stream)
            .await
            .ok()?;
        let chosen = answer
            .headers()
            .get(PROTOCOL)
            .map(|name| name.to_str().unwrap().to_owned());
        let call = served.await.unwrap().unwrap();
        Some(Self {
            client,
            chosen,
            call,
        })
    }

    async fn offering(protocols: &str, path: &str) -> Self {
        Self::open(&Trust::default(), path, &[(PROTOCOL, protocols)])
            .await
            .unwrap()
    }

    async fn receive(&mut self) -> (Incoming, Vec<u8>) {
        let mut data = Vec::new();
        (
            poll_fn(|cx| self.call.link.poll_receive(cx, &mut data)).await,
            data,
        )
    }

    async fn pass(&mut self, message: Message) -> (Incoming, Vec<u8>) {
        self.client.send(message).await.unwrap();
        self.receive().await
    }
}

fn behind(proxies: &[&str]) -> Trust {
    let proxies = proxies.iter().map(|net| net.parse().unwrap()).collect();
    Trust {
        proxies,
        ..Trust::default()
    }
}

#[tokio::test]
async fn our_page_sends_keys_as_bytes_and_its_size_as_text() {
    let mut line = Line::offering("doorsrv", "/call?door=tt").await;
    assert_eq!(
        (line.call.framing, line.call.door.as_deref()),
        (Framing::Page, Some("tt"))
    );
    assert_eq!(
        line.receive().await.0,
        Incoming::TerminalName("xterm".into())
    );
    let size = Message::text(r#"{"columns":80,"rows":24}"#);
    assert_eq!(line.pass(size).await.0, Incoming::Resize(Size::STANDARD));
    assert_eq!(
        line.pass(Message::text("nonsense")).await,
        (Incoming::Data, vec![])
    );
    assert_eq!(
        line.pass(Message::binary(vec![b'x'; 600])).await.1.len(),
        512
    );
    assert_eq!(line.receive().await.1.len(), 88);
    assert_eq!(line.pass(Message::Close(None)).await.0, Incoming::Closed);
    assert_eq!(line.receive().await.0, Incoming::Closed);
}

#[tokio::test]
async fn clicks_and_hints_are_only_for_a_page_that_asks() {
    let mut line = Line::offering("doorsrv", "/").await;
    line.receive().await;
    let click = Message::text(r#"{"click":[3,7]}"#);
    assert_eq!(line.pass(click.clone()).await.0, Incoming::Data);
    assert!(!line.call.link.takes_hints());

    line.pass(Message::text(ASK_FOR_HINTS)).await;
    assert!(line.call.link.takes_hints());
    assert_eq!(line.pass(click).await.0, Incoming::Click { x: 3, y: 7 });
    for place in ["[-1,0]", "[1]", "[1e30,0]", "[70000,0]", "null"] {
        let click = Message::text(format!(r#"{{"click":{place}}}"#));
        assert_eq!(line.pass(click).await, (Incoming::Data, vec![]), "{place}");
    }

    let mut ftelnet = Line::offering("binary", "/").await;
    ftelnet.pass(Message::text(ASK_FOR_HINTS)).await;
    assert!(!ftelnet.call.link.takes_hints());
}

#[tokio::test]
async fn only_the_newest_hints_are_sent_and_they_go_before_the_bytes() {
    let mut line = Line::offering("doorsrv", "/").await;
    let link = &mut line.call.link;
    link.hint(&Hints::default());
    link.hint(&Hints {
        typing: Typing::Secret,
        hosted: false,
        buttons: vec![[1, 2, 3, 4]],
    });
    link.send(b"Password");
    poll_fn(|cx| link.poll_flush(cx)).await.unwrap();
    let hints = r#"{"typing":"secret","hosted":false,"buttons":[[1,2,3,4]]}"#;
    for expected in [Message::text(hints), Message::binary("Password")] {
        assert_eq!(line.client.next().await.unwrap().unwrap(), expected);
    }
}

#[tokio::test]
async fn ftelnet_and_vtx_get_telnet_at_any_path() {
    for (offered, path, chosen) in [
        ("binary, base64, plain", "/", "binary"),
        ("binary, base64, plain", "/bbs.test/23", "binary"),
        ("telnet", "/scores", "telnet"),
    ] {
        let mut line = Line::offering(offered, path).await;
        assert_eq!(
            (line.call.framing, line.chosen.as_deref()),
            (Framing::Telnet, Some(chosen))
        );
        assert_eq!(
            line.pass(Message::text("\u{ff}\u{fb}a")).await.1,
            b"\xff\xfba"
        );
        assert_eq!(line.pass(Message::binary(vec![0xff])).await.1, [0xff]);
    }
}

#[tokio::test]
async fn all_output_arrives_and_then_a_normal_close() {
    let Line {
        client, mut call, ..
    } = Line::offering("doorsrv", "/").await;
    let sent: Vec<u8> = (0..=255).cycle().take(200_000).collect();
    call.link.send(&sent);
    let host = async move {
        poll_fn(|cx| call.link.poll_flush(cx)).await.unwrap();
        poll_fn(|cx| call.link.poll_close(cx)).await;
    };
    let ((), mut messages) = tokio::join!(host, client.map(Result::unwrap).collect::<Vec<_>>());
    assert!(
        matches!(messages.pop(), Some(Message::Close(Some(frame))) if frame.code == CloseCode::Normal)
    );
    assert_eq!(
        messages
            .into_iter()
            .flat_map(Message::into_data)
            .collect::<Vec<_>>(),
        sent
    );
}

#[tokio::test(start_paused = true)]
async fn flushing_waits_for_a_caller_who_is_not_reading() {
    let mut line = Line::offering("doorsrv", "/").await;
    line.call.link.send(&[b'x'; 10_000]);
    let flush = poll_fn(|cx| line.call.link.poll_flush(cx));
    assert!(timeout(Duration::from_secs(100), flush).await.is_err());
}

#[tokio::test]
async fn a_shutdown_closes_with_the_code_for_a_restart() {
    let Line { client, call, .. } = Line::offering("doorsrv", "/").await;
    let host = async move {
        let mut session = Session::new(Box::new(call.link));
        session.invite_redial();
        session.close().await;
    };
    let ((), mut messages) = tokio::join!(host, client.map(Result::unwrap).collect::<Vec<_>>());
    assert!(
        matches!(messages.pop(), Some(Message::Close(Some(frame))) if frame.code == CloseCode::Restart)
    );
}

#[tokio::test(start_paused = true)]
async fn a_quiet_line_stays_up_while_it_answers_and_our_page_sees_that_it_does() {
    for (protocol, has_heartbeats) in [("doorsrv", true), ("binary", false)] {
        let Line { client, call, .. } = Line::offering(protocol, "/").await;
        let mut session = Session::new(Box::new(call.link));
        // Reading is what makes this client answer pings.
        let ten_minutes = tokio::time::sleep(Duration::from_secs(605));
        let messages = client.map(Result::unwrap).take_until(ten_minutes);
        let messages: Vec<_> = tokio::select! {
            ended = session.key() => panic!("{ended:?}"),
            messages = messages.collect() => messages,
        };
        let count = |kind: fn(&Message) -> bool| messages.iter().filter(|it| kind(it)).count();
        assert_eq!(count(Message::is_ping), 60);
        let heartbeats = count(|message| message.is_binary() && message.is_empty());
        assert_eq!(heartbeats, if has_heartbeats { 60 } else { 0 });
    }
}

#[tokio::test(start_paused = true)]
async fn a_dead_line_ends_the_call_within_a_minute_even_with_output_stuck() {
    for output in [0, 100_000] {
        let mut line = Line::offering("doorsrv", "/").await;
        line.client.send(Message::binary("x")).await.unwrap();
        let mut session = Session::new(Box::new(line.call.link));
        session.key().await.unwrap();
        session.send_raw(&vec![b'x'; output]);
        let ended = timeout(Duration::from_secs(59), session.key()).await;
        assert_eq!(ended, Ok(Err(Ended::HungUp)));
    }
}

#[tokio::test(start_paused = true)]
async fn a_busy_host_does_not_take_its_own_silence_for_the_callers() {
    let line = Line::offering("doorsrv", "/").await;
    let mut session = Session::new(Box::new(line.call.link));
    tokio::time::sleep(Duration::from_secs(600)).await;
    let resumed = Instant::now();
    assert_eq!(session.key().await, Err(Ended::HungUp));
    assert!(resumed.elapsed() >= Duration::from_secs(30));
}

#[tokio::test(start_paused = true)]
async fn input_that_holds_no_key_counts_as_a_flood_too() {
    /// A masked frame whose first byte is `kind`.
    fn frame(kind: u8, payload: &str) -> Vec<u8> {
        [
            &[kind, 0x80 | payload.len() as u8, 0, 0, 0, 0],
            payload.as_bytes(),
        ]
        .concat()
    }
    let text = frame(0x81, &" ".repeat(125)).repeat(3000);
    let pongs = frame(0x8a, &" ".repeat(125)).repeat(3000);
    let empty_fragments = [frame(0x02, ""), frame(0x00, "").repeat(60_000)].concat();
    let clicks = frame(0x81, r#"{"click":[1,1]}"#).repeat(20_000);
    let clicks = [frame(0x81, ASK_FOR_HINTS), clicks].concat();
    for flood in [text, pongs, empty_fragments, clicks] {
        let mut line = Line::offering("doorsrv", "/").await;
        let mut session = Session::new(Box::new(line.call.link));
        let caller = async {
            line.client.get_mut().write_all(&flood).await.unwrap();
            std::future::pending().await
        };
        tokio::select! {
            ended = session.key() => assert_eq!(ended, Err(Ended::Flooding)),
            () = caller => {}
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_long_paste_into_a_hosted_door_is_no_flood() {
    let Line {
        mut client, call, ..
    } = Line::offering("doorsrv", "/").await;
    let mut session = Session::new(Box::new(call.link));
    session.begin_relay().await.unwrap();
    let caller = async {
        for _ in 0..40 {
            client
                .send(Message::binary(vec![b'x'; 50_000]))
                .await
                .unwrap();
        }
    };
    let door = async {
        let mut pasted = 0;
        while pasted < 2_000_000 {
            if let term::Relay::Input(keys) = session.relay(true, false).await.unwrap() {
                pasted += keys.len();
            }
        }
        pasted
    };
    assert_eq!(tokio::join!(caller, door).1, 2_000_000);
}

#[tokio::test]
async fn an_oversized_message_ends_the_call() {
    let Line {
        mut client, call, ..
    } = Line::offering("binary", "/").await;
    tokio::spawn(async move { client.send(Message::binary(vec![0; 100_000])).await });
    let mut session = Session::new(Box::new(call.link));
    assert_eq!(session.key().await, Err(Ended::HungUp));
}

#[tokio::test]
async fn only_our_own_page_and_the_named_sites_may_call() {
    let origins = vec![Origin::parse("HTTPS://Friend.test:443/").unwrap()];
    let trust = Trust {
        origins,
        ..Trust::default()
    };
    for (origin, admitted) in [
        ("http://bbs.test", true),
        ("https://bbs.test", true),
        ("https://friend.test", true),
        ("http://friend.test", false),
        ("http://bbs.test:8000", false),
        ("https://bbs.test.other.test", false),
        ("null", false),
        ("*", false),
    ] {
        let line = Line::open(&trust, "/", &[("origin", origin)]).await;
        assert_eq!(line.is_some(), admitted, "{origin}");
    }
    let open = Trust {
        origins: vec![Origin::Any],
        ..trust
    };
    assert!(
        Line::open(&open, "/", &[("origin", "null")])
            .await
            .is_some()
    );
}

#[test]
fn an_origin_is_a_scheme_and_a_host_and_no_more() {
    for text in [
        "bbs.test",
        "ws://bbs.test",
        "https://bbs.test/play",
        "https://*.bbs.test",
        "",
    ] {
        assert!(Origin::parse(text).is_none(), "{text}");
    }
}

#[tokio::test]
async fn a_forwarded_host_counts_only_from_a_proxy() {
    let headers = [
        ("origin", "https://outer.test"),
        ("x-forwarded-host", "outer.test"),
    ];
    assert!(Line::open(&behind(&[]), "/", &headers).await.is_none());
    assert!(
        Line::open(&behind(&["127.0.0.1/32"]), "/", &headers)
            .await
            .is_some()
    );
}

#[tokio::test]
async fn a_forwarded_address_counts_only_as_far_as_our_proxies_wrote_it() {
    let near = behind(&["127.0.0.1/32"]);
    let chain = behind(&["127.0.0.1/32", "198.51.100.0/24"]);
    for (trust, lines, caller) in [
        (&behind(&[]), &["192.0.2.1"][..], "127.0.0.1"),
        (&near, &[], "127.0.0.1"),
        (&near, &["192.0.2.9, 192.0.2.1"], "192.0.2.1"),
        (&near, &["192.0.2.9", "192.0.2.1:5000"], "192.0.2.1"),
        (&near, &["192.0.2.9, unknown"], "127.0.0.1"),
        (&near, &["[2001:db8::1]:5000"], "2001:db8::1"),
        (
            &chain,
            &["192.0.2.9, ::ffff:192.0.2.1, 198.51.100.7"],
            "192.0.2.1",
        ),
    ] {
        let headers: Vec<_> = lines.iter().map(|&line| (FORWARDED, line)).collect();
        let line = Line::open(trust, "/", &headers).await.unwrap();
        assert_eq!(line.call.address.to_string(), caller, "{lines:?}");
    }
}
