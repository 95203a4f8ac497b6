//! A board with one account, and a client to call it with.

use std::future::poll_fn;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use async_trait::async_trait;
use doorsrv_ssh::{Accounts, Call, HandshakeError, Server, SshLink, Verdict};
use russh::keys::PublicKeyOrCertificate;
use russh::{Channel, client};
use term::link::{Incoming, Link};
use tokio::task::JoinHandle;

pub const LOGIN_TIME: Duration = Duration::from_secs(120);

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
        match password {
            "right" => Verdict::Right(7),
            "one too many" => Verdict::Barred,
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
}

impl Pair {
    pub async fn new() -> Self {
        Self::with(client::Config::default()).await
    }

    pub async fn with(config: client::Config) -> Self {
        let (near, far) = tokio::io::duplex(4096);
        let accepted = tokio::spawn(SERVER.accept(far, OneAccount, LOGIN_TIME));
        let client = client::connect_stream(Arc::new(config), near, AnyKey)
            .await
            .unwrap();
        Self { client, accepted }
    }

    pub async fn newcomer() -> Self {
        let mut pair = Self::new().await;
        assert!(
            pair.client
                .authenticate_none("new")
                .await
                .unwrap()
                .success()
        );
        pair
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
