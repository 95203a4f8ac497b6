//! The one channel: what it carries, what it refuses and how it ends.

use std::future::poll_fn;
use std::time::Duration;

use russh::{Channel, ChannelMsg, client};
use term::Size;
use term::link::{Incoming, Link};

use crate::support::{Pair, receive};

/// All that the client is sent until the channel closes, and the exit status.
async fn read_to_end(channel: &mut Channel<client::Msg>) -> (Vec<u8>, Option<u32>) {
    let (mut output, mut status) = (Vec::new(), None);
    while let Some(message) = channel.wait().await {
        match message {
            ChannelMsg::Data { data } | ChannelMsg::ExtendedData { data, .. } => {
                output.extend(data)
            }
            ChannelMsg::ExitStatus { exit_status } => status = Some(exit_status),
            _ => {}
        }
    }
    (output, status)
}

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
    for _ in 0..1000 {
        call.link.send(&[b'x'; 100]);
        let flush = poll_fn(|cx| call.link.poll_flush(cx));
        if tokio::time::timeout(Duration::from_secs(1), flush)
            .await
            .is_err()
        {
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
