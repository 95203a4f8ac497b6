//! The one channel: what it carries, what it refuses and how it ends.

use std::future::poll_fn;
use std::time::Duration;

use doorsrv_ssh::Ration;
use russh::{ChannelMsg, client};
use term::link::{Incoming, Link};
use term::{Ended, Relay, Session, Size};
use tokio::time::{Instant, timeout};

use crate::support::{Pair, named, read_to_end, receive};

#[tokio::test]
async fn the_terminal_its_size_the_command_and_keys_arrive_in_order() {
    let mut pair = Pair::newcomer().await;
    let channel = pair.client.channel_open_session().await.unwrap();
    channel
        .request_pty(false, "syncterm", 80, 24, 0, 0, &[])
        .await
        .unwrap();
    channel.exec(false, " tt ").await.unwrap();
    channel.data(&b"\xff\r"[..]).await.unwrap();
    channel.window_change(0, 0, 0, 0).await.unwrap();
    channel
        .window_change(u32::MAX, u32::MAX, 0, 0)
        .await
        .unwrap();
    channel.eof().await.unwrap();

    let mut call = pair.call().await;
    assert_eq!(
        (call.command.as_deref(), call.has_terminal),
        (Some("tt"), true)
    );
    for expected in [
        (Incoming::TerminalName("syncterm".into()), vec![]),
        (Incoming::Resize(Size::STANDARD), vec![]),
        (Incoming::Data, b"\xff\r".to_vec()),
        (Incoming::Resize(Size::MAX), vec![]),
        (Incoming::Closed, vec![]),
        (Incoming::Closed, vec![]),
    ] {
        assert_eq!(receive(&mut call.link).await, expected);
    }
}

#[tokio::test(start_paused = true)]
async fn all_output_arrives_and_then_a_clean_exit() {
    let mut pair = Pair::newcomer().await;
    let (mut channel, mut call) = pair.shell().await;
    let sent: Vec<u8> = (0..=255).cycle().take(100_000).collect();
    let host = async {
        for piece in sent.chunks(30_000) {
            call.link.send(piece);
            poll_fn(|cx| call.link.poll_flush(cx)).await.unwrap();
        }
        poll_fn(|cx| call.link.poll_close(cx)).await;
    };
    let ((), seen) = tokio::join!(host, read_to_end(&mut channel));
    assert_eq!(seen, (sent, Some(0)));
}

#[tokio::test(start_paused = true)]
async fn a_refusal_gives_its_reason_and_fails() {
    let mut pair = Pair::newcomer().await;
    let (mut channel, call) = pair.shell().await;
    let ((), seen) = tokio::join!(call.link.refuse("No."), read_to_end(&mut channel));
    assert_eq!(seen, (b"No.\r\n".to_vec(), Some(1)));
}

#[tokio::test(start_paused = true)]
async fn flushing_waits_for_a_caller_who_is_not_reading() {
    let mut pair = Pair::newcomer().await;
    let (_unread, mut call) = pair.shell().await;
    for _ in 0..2000 {
        call.link.send(&[b'x'; 100]);
        let flush = poll_fn(|cx| call.link.poll_flush(cx));
        if timeout(Duration::from_secs(1), flush).await.is_err() {
            return assert_eq!(call.link.backlog(), 100);
        }
    }
    panic!("output was queued without bound");
}

#[tokio::test]
async fn a_dropped_connection_closes_the_link() {
    let mut pair = Pair::newcomer().await;
    let (channel, mut call) = pair.shell().await;
    drop((channel, pair));
    assert_eq!(receive(&mut call.link).await.0, Incoming::Closed);
}

#[tokio::test]
async fn there_is_no_file_transfer_forwarding_or_second_channel() {
    let pair = Pair::newcomer().await;
    let client = &pair.client;
    let mut channel = client.channel_open_session().await.unwrap();
    channel.request_subsystem(true, "sftp").await.unwrap();
    assert!(matches!(channel.wait().await, Some(ChannelMsg::Failure)));
    assert!(client.channel_open_session().await.is_err());
    assert!(client.tcpip_forward("127.0.0.1", 0).await.is_err());

    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().into();
    let tunnel = client.channel_open_direct_tcpip("127.0.0.1", port, "127.0.0.1", 0);
    assert!(tunnel.await.is_err());
}

#[tokio::test(start_paused = true)]
async fn any_number_of_resizes_and_keys_may_come_before_the_shell() {
    let mut pair = Pair::newcomer().await;
    let channel = pair.client.channel_open_session().await.unwrap();
    for columns in 41..=140 {
        channel.window_change(columns, 30, 0, 0).await.unwrap();
        channel.data(&b"x"[..]).await.unwrap();
    }
    channel.request_shell(false).await.unwrap();
    let mut session = Session::new(Box::new(pair.call().await.link));
    for _ in 0..100 {
        session.key().await.unwrap();
    }
    assert_eq!(Some(session.size()), Size::reported(140, 30));
}

#[tokio::test(start_paused = true)]
async fn a_long_paste_is_echoed_whole_by_a_door_that_reads_only_after_writing() {
    // With PuTTY's small window, output has to wait for word that comes behind the paste.
    for (window_size, length) in [(2 << 20, 1_500_000), (16 * 1024, 400_000)] {
        let config = client::Config {
            window_size,
            ..client::Config::default()
        };
        let mut pair = Pair::newcomer_with(config).await;
        let (channel, call) = pair.shell().await;
        let (mut screen, keyboard) = channel.split();
        let mut session = Session::new(Box::new(call.link));
        session.begin_relay().await.unwrap();
        let door = async {
            let mut sending = false;
            loop {
                match session.relay(!sending, sending).await.unwrap() {
                    Relay::Input(keys) => session.send_raw(&keys),
                    _ => assert!(sending),
                }
                sending = !sending;
            }
        };
        let paste = vec![b'x'; length];
        let watching = async {
            let mut echoed = 0;
            while echoed < length {
                if let ChannelMsg::Data { data } = screen.wait().await.unwrap() {
                    echoed += data.len();
                }
            }
            echoed
        };
        let caller = async { tokio::join!(keyboard.data(&paste[..]), watching).1 };
        tokio::select! {
            echoed = timeout(Duration::from_secs(1), caller) => assert_eq!(echoed, Ok(length), "{window_size}"),
            () = door => {}
        }
    }
}

#[tokio::test(start_paused = true)]
async fn packets_that_hold_no_key_count_as_a_flood_too() {
    let mut pair = Pair::newcomer().await;
    let (channel, call) = pair.shell().await;
    let mut session = Session::new(Box::new(call.link));
    let caller = async {
        for _ in 0..300 {
            channel
                .set_env(false, "PAD", "x".repeat(1000))
                .await
                .unwrap();
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    };
    tokio::select! {
        ended = session.key() => assert_eq!(ended, Err(Ended::Flooding)),
        () = caller => panic!("the flood was not noticed"),
    }
}

#[tokio::test(start_paused = true)]
async fn a_flood_before_the_call_ends_the_connection() {
    let pair = Pair::newcomer().await;
    let channel = pair.client.channel_open_session().await.unwrap();
    for _ in 0..1000 {
        if channel
            .set_env(false, "PAD", "x".repeat(1000))
            .await
            .is_err()
        {
            break;
        }
    }
    let outcome = pair.accepted.await.unwrap();
    assert!(matches!(
        outcome,
        Err(doorsrv_ssh::HandshakeError::Protocol(_))
    ));
}

#[tokio::test(start_paused = true)]
async fn a_quiet_line_stays_up_and_a_dead_one_ends_within_a_minute() {
    let mut pair = Pair::newcomer_with(named("OpenSSH_9.2")).await;
    let (_channel, call) = pair.shell().await;
    let mut session = Session::new(Box::new(call.link));
    assert!(
        timeout(Duration::from_secs(601), session.key())
            .await
            .is_err()
    );
    pair.cut.take().unwrap().send(()).unwrap();
    let ended = timeout(Duration::from_secs(59), session.key()).await;
    assert_eq!(ended, Ok(Err(Ended::HungUp)));
}

#[tokio::test(start_paused = true)]
async fn a_client_that_may_not_answer_is_not_cut_off_for_its_silence() {
    let mut pair = Pair::newcomer_with(named("cryptlib")).await;
    let (_channel, call) = pair.shell().await;
    pair.cut.take().unwrap().send(()).unwrap();
    let mut session = Session::new(Box::new(call.link));
    assert!(
        timeout(Duration::from_secs(600), session.key())
            .await
            .is_err()
    );
}

#[tokio::test(start_paused = true)]
async fn a_client_that_keeps_renewing_its_keys_is_slowed_down_even_if_it_calls_again() {
    let ration = Ration::default();
    let dial = async || {
        let mut config = client::Config::default();
        config.preferred.kex = [russh::kex::DH_G14_SHA256].as_slice().into();
        let pair = Pair::from_address(config, ration.clone()).await;
        pair.into_newcomer().await
    };
    let mut pair = dial().await;
    let (channel, mut call) = pair.shell().await;
    let (mut keys, mut rests) = (0..=u8::MAX, 0);
    while rests < 3 {
        let (key, began) = (keys.next().expect("too few rests"), Instant::now());
        pair.client.rekey_soon().await.unwrap();
        channel.data(&[key][..]).await.unwrap();
        let mut received = Vec::new();
        while received.is_empty() {
            let incoming;
            (incoming, received) = receive(&mut call.link).await;
            assert_ne!(incoming, Incoming::Closed);
        }
        assert_eq!(received, [key]);
        // The paused clock moves only if both ends have to wait. A renewal has two slow steps at most.
        assert!(began.elapsed() <= Duration::from_secs(20));
        rests += usize::from(!began.elapsed().is_zero());
    }

    // It hangs up in the rest that follows one more renewal.
    pair.client.rekey_soon().await.unwrap();
    let renewing = async { while receive(&mut call.link).await.0 != Incoming::Closed {} };
    assert!(timeout(Duration::from_millis(1), renewing).await.is_err());
    drop((call, pair));
    let began = Instant::now();
    dial().await.shell().await;
    assert!(!began.elapsed().is_zero());
}
