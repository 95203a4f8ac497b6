//! The answers to a client's requests. Whatever is not answered here, russh refuses.

use russh::server::{Auth, ChannelOpenHandle, Msg, Response, Session};
use russh::{Channel, ChannelId, Error, MethodKind, MethodSet, Pty};
use term::Size;
use term::link::{Incoming, READ_SIZE};
use tokio::sync::{mpsc, oneshot};

use crate::link::Input;
use crate::{Accounts, Login, Verdict};

/// The most characters kept of a user name, a command or a terminal's name.
const MAX_TEXT: usize = 100;
const TAKEN_NAME: &str = "This handle has an account. If it is not yours, call as new@ to sign up.";

/// The ways to give a password.
pub(crate) fn methods() -> MethodSet {
    [MethodKind::Password, MethodKind::KeyboardInteractive]
        .as_slice()
        .into()
}

/// What is known when the client asks for its session.
pub(crate) struct Start<P> {
    pub channel: ChannelId,
    pub login: Login<P>,
    pub command: Option<String>,
    pub has_terminal: bool,
}

/// One connection's side of the conversation.
pub(crate) struct Handler<A: Accounts> {
    accounts: A,
    login: Option<Login<A::Player>>,
    has_channel: bool,
    has_terminal: bool,
    input: mpsc::Sender<Input>,
    start: Option<oneshot::Sender<Start<A::Player>>>,
}

impl<A: Accounts> Handler<A> {
    pub fn new(
        accounts: A,
        input: mpsc::Sender<Input>,
        start: oneshot::Sender<Start<A::Player>>,
    ) -> Self {
        Self {
            accounts,
            login: None,
            has_channel: false,
            has_terminal: false,
            input,
            start: Some(start),
        }
    }

    /// Lets a newcomer in at once, and a player with the right password.
    async fn log_in(&mut self, user: &str, password: Option<&str>) -> Result<Auth, Error> {
        let name = tidy(user);
        self.login = if !self.accounts.exists(&name).await {
            Some(Login::Newcomer(name))
        } else if let Some(password) = password {
            match self.accounts.check(&name, password).await {
                Verdict::Right(player) => Some(Login::Player(player)),
                Verdict::Wrong => None,
                Verdict::Barred => return Err(Error::NotAuthenticated),
            }
        } else {
            None
        };
        Ok(match self.login {
            Some(_) => Auth::Accept,
            None => Auth::Reject {
                proceed_with_methods: Some(methods()),
                partial_success: false,
            },
        })
    }

    fn begin(
        &mut self,
        channel: ChannelId,
        command: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        let (Some(login), Some(sender)) = (self.login.take(), self.start.take()) else {
            return session.channel_failure(channel);
        };
        let start = Start {
            channel,
            login,
            command: Some(tidy(command)).filter(|command| !command.is_empty()),
            has_terminal: self.has_terminal,
        };
        sender.send(start).map_err(|_| Error::Disconnect)?;
        session.channel_success(channel)
    }

    async fn pass(&mut self, input: Input) -> Result<(), Error> {
        self.input.send(input).await.map_err(|_| Error::Disconnect)
    }

    async fn resize(&mut self, columns: u32, rows: u32) -> Result<(), Error> {
        match Size::reported(columns as usize, rows as usize) {
            Some(size) => self.pass(Input::News(Incoming::Resize(size))).await,
            None => Ok(()),
        }
    }
}

fn tidy(sent: &str) -> String {
    text::fit(&text::clean(sent), MAX_TEXT).to_owned()
}

impl<A: Accounts> russh::server::Handler for Handler<A> {
    type Error = Error;

    async fn auth_none(&mut self, user: &str) -> Result<Auth, Error> {
        self.log_in(user, None).await
    }

    async fn auth_password(&mut self, user: &str, password: &str) -> Result<Auth, Error> {
        self.log_in(user, Some(password)).await
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _submethods: &str,
        response: Option<Response<'a>>,
    ) -> Result<Auth, Error> {
        if let Some(mut response) = response {
            let password = response.next().unwrap_or_default();
            return self
                .log_in(user, Some(&String::from_utf8_lossy(&password)))
                .await;
        }
        Ok(match self.log_in(user, None).await? {
            Auth::Accept => Auth::Accept,
            _ => Auth::Partial {
                name: "".into(),
                instructions: TAKEN_NAME.into(),
                prompts: vec![("Password: ".into(), false)].into(),
            },
        })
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
        self.pass(Input::News(Incoming::TerminalName(tidy(name))))
            .await?;
        self.resize(columns, rows).await?;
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
        self.resize(columns, rows).await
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
        for piece in data.chunks(READ_SIZE) {
            self.pass(Input::Bytes(piece.to_vec())).await?;
        }
        Ok(())
    }

    async fn channel_eof(&mut self, _: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.pass(Input::News(Incoming::Closed)).await
    }

    async fn channel_close(&mut self, _: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.pass(Input::News(Incoming::Closed)).await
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
