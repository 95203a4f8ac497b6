//! The handshake up to the start of a call.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use russh::keys::PrivateKey;
use russh::server::{Config, start_stream};
use russh::{Disconnect, Limits, SshId};
use term::link::Meter;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::client::Client;
use crate::handler::Handler;
use crate::inbox::Inbox;
use crate::keys::{self, Fingerprint, KeyError};
use crate::stream::Stream;
use crate::{Accounts, Algorithms, Login, Ration, SshLink, login};

/// A client sends its version at once.
const GREETING_TIME: Duration = Duration::from_secs(10);
/// The time for logging in starts again at each step, up to this many times its length in all.
const LOGIN_STEPS: u32 = 5;
/// SyncTERM's cryptlib cannot renew keys, so time alone does not ask for it during a call.
const KEY_LIFE: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// How long a client that did not get in has to read why.
const PARTING_TIME: Duration = Duration::from_secs(1);

/// As much of a client's list of algorithms as is worth logging.
const MAX_OFFER: usize = 500;

/// A caller who is through the handshake.
pub struct Call<P> {
    pub link: SshLink,
    pub login: Login<P>,
    /// The words after the host's name, as in `ssh -t host tt`. They are the caller's own text.
    pub command: Option<String>,
    /// Whether the client asked for a terminal. Without one, it sends whole lines.
    pub has_terminal: bool,
}

/// Why a connection never became a call.
#[derive(Debug, thiserror::Error)]
pub enum HandshakeError {
    #[error("did not log in in time")]
    TimedOut,
    #[error("left without logging in")]
    Left,
    #[error("this client has to connect anew for each try at logging in")]
    CannotRetry,
    #[error("was told: {0}")]
    Refused(String),
    #[error("has no {kind} algorithm in common with us; it offered {offered}")]
    NothingInCommon { kind: String, offered: String },
    #[error("{0}")]
    Protocol(russh::Error),
}

impl From<russh::Error> for HandshakeError {
    fn from(error: russh::Error) -> Self {
        let russh::Error::NoCommonAlgo { kind, theirs, .. } = error else {
            return Self::Protocol(error);
        };
        Self::NothingInCommon {
            kind: format!("{kind:?}").to_lowercase(),
            offered: text::fit(&text::clean(&theirs.join(",")), MAX_OFFER).to_owned(),
        }
    }
}

/// The host keys and settings that all connections share.
#[derive(Debug)]
pub struct Server {
    current: Arc<Config>,
    old_too: Arc<Config>,
    fingerprints: Vec<Fingerprint>,
}

impl Server {
    /// Reads the host keys in `key_folder`, making them on the first start. This blocks.
    pub fn open(key_folder: &Path) -> Result<Self, KeyError> {
        let (keys, fingerprints): (Vec<_>, _) = keys::open(key_folder)?.into_iter().unzip();
        Ok(Self {
            current: Arc::new(config(keys.clone(), Algorithms::Current)),
            old_too: Arc::new(config(keys, Algorithms::OldToo)),
            fingerprints,
        })
    }

    /// One for each host key, starting with the one that OpenSSH shows.
    pub fn fingerprints(&self) -> &[Fingerprint] {
        &self.fingerprints
    }

    /// Runs the handshake until the client asks for its session. A person has `login_time`
    /// to accept the host key, and again for each password, whose keys we never see.
    ///
    /// The connection lives in this future and then in the link, and ends when that is dropped. The call
    /// draws on the `ration` of its address, and may have to wait for that before it begins.
    pub async fn accept<S, A>(
        &self,
        stream: S,
        accounts: A,
        login_time: Duration,
        algorithms: Algorithms,
        ration: Ration,
    ) -> Result<Call<A::Player>, HandshakeError>
    where
        S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
        A: Accounts,
    {
        let (inbox, meter) = (Inbox::default(), Meter::default());
        let client = Client::new(meter.clone());
        let stream = Stream {
            inner: meter.measure(stream),
            inbox: inbox.clone(),
            client: client.clone(),
        };
        let (sender, start) = oneshot::channel();
        let handler = Handler::new(
            accounts,
            client.clone(),
            inbox.clone(),
            meter.clone(),
            sender,
        );
        let config = match algorithms {
            Algorithms::Current => &self.current,
            Algorithms::OldToo => &self.old_too,
        };
        let greeting = start_stream(config.clone(), stream, handler);
        let (handle, session) = timeout(GREETING_TIME, greeting)
            .await
            .map_err(|_| HandshakeError::TimedOut)??;

        let mut session = Box::pin(session);
        let start = tokio::select! {
            Ok(start) = start => Ok(start),
            ended = &mut session => return Err(ended.map_or_else(Into::into, |()| HandshakeError::Left)),
            _ = timeout(login_time * LOGIN_STEPS, client.dawdles(login_time)) => Err(HandshakeError::TimedOut),
            () = client.stuck() => Err(HandshakeError::CannotRetry),
        };
        let start = match start {
            Ok(start) => start,
            Err(error) => {
                let why =
                    handle.disconnect(Disconnect::ByApplication, error.to_string(), "".into());
                timeout(PARTING_TIME, async { tokio::join!(why, session) })
                    .await
                    .ok();
                return Err(error);
            }
        };
        let link = SshLink::new(
            Box::pin(ration.clone().apply(session)),
            handle,
            start.channel,
            start.has_terminal,
            inbox,
            meter,
            client.answers_pings(),
        );
        let login = match start.admission {
            Ok(login) => login,
            Err(reason) => {
                link.refuse(&reason).await;
                return Err(HandshakeError::Refused(reason));
            }
        };
        ration.rest().await;
        Ok(Call {
            link,
            login,
            command: start.command,
            has_terminal: start.has_terminal,
        })
    }
}

fn config(keys: Vec<PrivateKey>, algorithms: Algorithms) -> Config {
    Config {
        server_id: SshId::Standard("SSH-2.0-doorsrv".into()),
        keys,
        methods: login::methods(),
        // OpenSSH asks with no password, then three times by each method.
        max_auth_attempts: 7,
        auth_rejection_time: Duration::ZERO,
        // The call has its own idle limit.
        inactivity_timeout: None,
        limits: Limits {
            rekey_time_limit: KEY_LIFE,
            ..Limits::default()
        },
        window_size: 64 * 1024,
        // A slow caller should get the newest screen, not a queue of old ones.
        event_buffer_size: 1,
        preferred: algorithms.offer(),
        ..Config::default()
    }
}
