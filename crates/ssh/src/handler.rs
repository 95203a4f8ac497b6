//! The answers to a client's requests. Whatever is not answered here, russh refuses.

use russh::client::GexParams;
use russh::kex::dh::groups::DhGroup;
use russh::keys::Certificate;
use russh::server::{
    Auth, ChannelOpenHandle, Msg, PublicKeyOffer, Response, Session, VerifiedPublicKey,
};
use russh::{Channel, ChannelId, Error, Pty};
use term::Size;
use term::link::{Incoming, Meter, READ_SIZE};
use tokio::sync::oneshot;

use crate::Accounts;
use crate::algorithms;
use crate::client::Client;
use crate::inbox::{Inbox, Input};
use crate::login::{Admission, Tries};

/// The most characters kept of a user name, a command or a terminal's name.
const MAX_TEXT: usize = 100;

/// What is known when the client asks for its session.
pub(crate) struct Start<P> {
    pub channel: ChannelId,
    pub admission: Admission<P>,
    pub command: Option<String>,
    pub has_terminal: bool,
}

/// One connection's side of the conversation.
pub(crate) struct Handler<A: Accounts> {
    tries: Tries<A>,
    client: Client,
    has_channel: bool,
    has_terminal: bool,
    inbox: Inbox,
    meter: Meter,
    start: Option<oneshot::Sender<Start<A::Player>>>,
}

impl<A: Accounts> Handler<A> {
    pub fn new(
        accounts: A,
        client: Client,
        inbox: Inbox,
        meter: Meter,
        start: oneshot::Sender<Start<A::Player>>,
    ) -> Self {
        Self {
            tries: Tries::new(accounts),
            client,
            has_channel: false,
            has_terminal: false,
            inbox,
            meter,
            start: Some(start),
        }
    }

    fn begin(
        &mut self,
        channel: ChannelId,
        command: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        let (Some(admission), Some(sender)) = (self.tries.admission.take(), self.start.take())
        else {
            return session.channel_failure(channel);
        };
        let start = Start {
            channel,
            admission,
            command: Some(tidy(command)).filter(|command| !command.is_empty()),
            has_terminal: self.has_terminal,
        };
        sender.send(start).map_err(|_| Error::Disconnect)?;
        session.channel_success(channel)
    }

    fn report(&self, news: Incoming) -> Result<(), Error> {
        self.inbox.push(Input::News(news))
    }

    fn resize(&self, columns: u32, rows: u32) -> Result<(), Error> {
        match Size::reported(columns as usize, rows as usize) {
            Some(size) => self.report(Incoming::Resize(size)),
            None => Ok(()),
        }
    }
}

/// Runs one step of logging in, and keeps track of when and how the client was last answered.
async fn attempt(client: &Client, step: impl Future<Output = Auth>) -> Result<Auth, Error> {
    client.began_try();
    let auth = step.await;
    client.was_answered(matches!(auth, Auth::Reject { .. }));
    Ok(auth)
}

fn tidy(sent: &str) -> String {
    text::fit(&text::clean(sent), MAX_TEXT).to_owned()
}

impl<A: Accounts> russh::server::Handler for Handler<A> {
    type Error = Error;

    async fn auth_none(&mut self, user: &str) -> Result<Auth, Error> {
        attempt(&self.client, self.tries.password(tidy(user), None)).await
    }

    async fn auth_password(&mut self, user: &str, password: &str) -> Result<Auth, Error> {
        attempt(
            &self.client,
            self.tries.password(tidy(user), Some(password)),
        )
        .await
    }

    async fn auth_publickey_offered(
        &mut self,
        user: &str,
        _offer: PublicKeyOffer<'_>,
    ) -> Result<Auth, Error> {
        attempt(&self.client, self.tries.key_offered(tidy(user))).await
    }

    async fn auth_publickey(
        &mut self,
        user: &str,
        _key: VerifiedPublicKey<'_>,
    ) -> Result<Auth, Error> {
        self.auth_none(user).await
    }

    async fn auth_openssh_certificate(
        &mut self,
        user: &str,
        _: &Certificate,
    ) -> Result<Auth, Error> {
        self.auth_none(user).await
    }

    async fn lookup_dh_gex_group(&mut self, asked: &GexParams) -> Result<Option<DhGroup>, Error> {
        Ok(algorithms::exchange_group(asked))
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _submethods: &str,
        response: Option<Response<'a>>,
    ) -> Result<Auth, Error> {
        let Some(mut response) = response else {
            return attempt(&self.client, self.tries.prompt(tidy(user))).await;
        };
        let password = response.next().unwrap_or_default();
        let password = String::from_utf8_lossy(&password);
        attempt(&self.client, self.tries.answer(tidy(user), &password)).await
    }

    async fn channel_open_session(
        &mut self,
        _channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _session: &mut Session,
    ) -> Result<(), Error> {
        // A reply that is dropped is a refusal.
        if !std::mem::replace(&mut self.has_channel, true) {
            reply.accept().await;
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        channel: ChannelId,
        name: &str,
        columns: u32,
        rows: u32,
        _pixel_width: u32,
        _pixel_height: u32,
        _modes: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Error> {
        self.has_terminal = true;
        self.report(Incoming::TerminalName(tidy(name)))?;
        self.resize(columns, rows)?;
        session.channel_success(channel)
    }

    async fn window_change_request(
        &mut self,
        _channel: ChannelId,
        columns: u32,
        rows: u32,
        _pixel_width: u32,
        _pixel_height: u32,
        _session: &mut Session,
    ) -> Result<(), Error> {
        self.resize(columns, rows)
    }

    async fn shell_request(
        &mut self,
        channel: ChannelId,
        session: &mut Session,
    ) -> Result<(), Error> {
        self.begin(channel, "", session)
    }

    async fn exec_request(
        &mut self,
        channel: ChannelId,
        command: &[u8],
        session: &mut Session,
    ) -> Result<(), Error> {
        self.begin(channel, &String::from_utf8_lossy(command), session)
    }

    async fn data(&mut self, _: ChannelId, data: &[u8], _: &mut Session) -> Result<(), Error> {
        self.meter.excuse(data.len());
        for piece in data.chunks(READ_SIZE) {
            self.inbox.push(Input::Bytes(piece.to_vec()))?;
        }
        Ok(())
    }

    async fn channel_eof(&mut self, _: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.report(Incoming::Closed)
    }

    async fn channel_close(&mut self, _: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.report(Incoming::Closed)
    }

    // By default russh leaves these three unanswered, and a client would wait for ever.

    async fn subsystem_request(
        &mut self,
        channel: ChannelId,
        _name: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_failure(channel)
    }

    async fn env_request(
        &mut self,
        channel: ChannelId,
        _name: &str,
        _value: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_failure(channel)
    }

    async fn x11_request(
        &mut self,
        channel: ChannelId,
        _single_connection: bool,
        _protocol: &str,
        _cookie: &str,
        _screen: u32,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_failure(channel)
    }
}
