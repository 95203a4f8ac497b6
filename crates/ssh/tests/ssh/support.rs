//! A board with one account, and a client to call it with.

use std::future::poll_fn;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use async_trait::async_trait;
use doorsrv_ssh::{Accounts, Call, HandshakeError, Ration, Server, SshLink, Verdict};
use russh::keys::PublicKeyOrCertificate;
use russh::{Channel, ChannelMsg, SshId, client};
use term::link::{Incoming, Link};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

pub const LOGIN_TIME: Duration = Duration::from_secs(120);

/// How long it takes to check a password that begins with "slow".
pub const SLOW_CHECK: Duration = Duration::from_secs(20);

pub static SERVER: LazyLock<Server> =
    LazyLock::new(|| Server::open(tempfile::tempdir().unwrap().path()).unwrap());

pub struct OneAccount;

#[async_trait]
impl Accounts for OneAccount {
    type Player = u32;

    async fn exists(&self, name: &str) -> bool {
        name == "comet"
    }

    async fn check(&self, _name: &str, password: &str) -> Verdict<u32> {
        if password.starts_with("slow") {
            tokio::time::sleep(SLOW_CHECK).await;
        }
        match password.trim_start_matches("slow ") {
            "right" => Verdict::Right(7),
            "unlucky" => Verdict::Refused("The disk is full.".into()),
            _ => Verdict::Wrong,
        }
    }
}

pub struct AnyKey;

impl client::Handler for AnyKey {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, russh::Error> {
        Ok(true)
    }
}

/// Both ends of one connection.
pub struct Pair {
    pub client: client::Handle<AnyKey>,
    pub accepted: JoinHandle<Result<Call<u32>, HandshakeError>>,
    /// Sending on this makes the line die without closing.
    pub cut: Option<oneshot::Sender<()>>,
}

impl Pair {
    pub async fn new() -> Self {
        Self::with(client::Config::default()).await
    }

    pub async fn with(config: client::Config) -> Self {
        Self::from_address(config, Ration::default()).await
    }

    /// Calls from the address that has this ration.
    pub async fn from_address(config: client::Config, ration: Ration) -> Self {
        // Like a socket, the line holds more than our window lets a client send. russh's client
        // does not read while it waits to write.
        let (near, mut from_client) = tokio::io::duplex(128 * 1024);
        let (mut to_server, far) = tokio::io::duplex(4096);
        let (cut, was_cut) = oneshot::channel();
        tokio::spawn(async move {
            tokio::select! {
                _ = tokio::io::copy_bidirectional(&mut from_client, &mut to_server) => {}
                Ok(()) = was_cut => std::future::pending().await,
            }
        });
        let accepted = tokio::spawn(SERVER.accept(
            far,
            OneAccount,
            LOGIN_TIME,
            doorsrv_ssh::Algorithms::Current,
            ration,
        ));
        let client = client::connect_stream(Arc::new(config), near, AnyKey)
            .await
            .unwrap();
        Self {
            client,
            accepted,
            cut: Some(cut),
        }
    }

    pub async fn newcomer() -> Self {
        Self::newcomer_with(client::Config::default()).await
    }

    pub async fn newcomer_with(config: client::Config) -> Self {
        Self::with(config).await.into_newcomer().await
    }

    pub async fn into_newcomer(mut self) -> Self {
        let answer = self.client.authenticate_none("new").await.unwrap();
        assert!(answer.success());
        self
    }

    /// Asks for a session, with no terminal.
    pub async fn shell(&mut self) -> (Channel<client::Msg>, Call<u32>) {
        let channel = self.client.channel_open_session().await.unwrap();
        channel.request_shell(false).await.unwrap();
        (channel, self.call().await)
    }

    pub async fn call(&mut self) -> Call<u32> {
        (&mut self.accepted).await.unwrap().unwrap()
    }
}

pub async fn receive(link: &mut SshLink) -> (Incoming, Vec<u8>) {
    let mut data = Vec::new();
    (poll_fn(|cx| link.poll_receive(cx, &mut data)).await, data)
}

/// All that the client is sent until the channel closes, and the exit status.
pub async fn read_to_end(channel: &mut Channel<client::Msg>) -> (Vec<u8>, Option<u32>) {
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

/// A client that gives this name for itself.
pub fn named(software: &str) -> client::Config {
    client::Config {
        client_id: SshId::Standard(format!("SSH-2.0-{software}").into()),
        ..client::Config::default()
    }
}
