//! The three ways to call, each as a stream of the terminal's own bytes.

use std::fmt;
use std::mem::MaybeUninit;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Poll, ready};

use anyhow::{Result, ensure};
use futures_util::{SinkExt, StreamExt};
use russh::keys::PublicKeyOrCertificate;
use russh::{Channel, ChannelMsg, client};
use tokio::io::{AsyncRead, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::telnet::Telnet;
use crate::seed;

/// Room for a full screen, so that one read takes a whole frame.
const READ_SIZE: usize = 16 * 1024;
/// What the board's own page says when its socket has opened.
const PAGE_OPENING: [&str; 2] = [r#"{"hints":true}"#, r#"{"columns":80,"rows":24}"#];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Telnet,
    Ssh,
    Web,
}

impl fmt::Display for Transport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Telnet => "telnet",
            Self::Ssh => "SSH",
            Self::Web => "web",
        })
    }
}

/// Where to call, and how. A bare address is one for telnet.
#[derive(Clone, Copy, Debug)]
pub struct Port {
    pub transport: Transport,
    pub address: SocketAddr,
}

impl From<SocketAddr> for Port {
    fn from(address: SocketAddr) -> Self {
        let transport = Transport::Telnet;
        Self { transport, address }
    }
}

pub enum Line {
    Telnet(TcpStream, Telnet),
    Ssh(Box<SshSession>),
    Web(Box<WebSocketStream<TcpStream>>),
}

pub struct SshSession {
    channel: Channel<client::Msg>,
    _connection: client::Handle<AnyHostKey>,
}

/// The board is the benchmark's own, and its keys are new.
struct AnyHostKey;

impl client::Handler for AnyHostKey {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, russh::Error> {
        Ok(true)
    }
}

impl Line {
    /// Only SSH needs the number of an `account` this early.
    pub async fn open(port: Port, account: usize) -> Result<Self> {
        let stream = TcpStream::connect(port.address).await?;
        stream.set_nodelay(true)?;
        match port.transport {
            Transport::Telnet => Ok(Self::Telnet(stream, Telnet::default())),
            Transport::Ssh => Box::pin(Self::ssh(stream, account)).await,
            Transport::Web => Box::pin(Self::web(stream)).await,
        }
    }

    async fn ssh(stream: TcpStream, account: usize) -> Result<Self> {
        let mut connection = client::connect_stream(Arc::default(), stream, AnyHostKey).await?;
        let login = connection.authenticate_password(seed::handle(account), seed::PASSWORD);
        ensure!(login.await?.success(), "SSH refused the password");
        let channel = connection.channel_open_session().await?;
        (channel.request_pty(false, "xterm", 80, 24, 0, 0, &[])).await?;
        channel.request_shell(false).await?;
        Ok(Self::Ssh(Box::new(SshSession {
            channel,
            _connection: connection,
        })))
    }

    async fn web(stream: TcpStream) -> Result<Self> {
        let address = format!("ws://{}/call", stream.peer_addr()?);
        let request = ClientRequestBuilder::new(address.parse()?).with_sub_protocol("doorsrv");
        let config = WebSocketConfig::default().read_buffer_size(2048);
        let (mut socket, _) = client_async_with_config(request, stream, Some(config)).await?;
        for report in PAGE_OPENING {
            socket.send(Message::text(report)).await?;
        }
        Ok(Self::Web(Box::new(socket)))
    }

    /// Waits for something to arrive. `show` is given what is meant for the terminal, and what
    /// the protocol has to answer. Returns false if the line has closed. This is cancel safe.
    pub async fn receive(&mut self, show: impl FnOnce(&[u8], &[u8])) -> Result<bool> {
        match self {
            Self::Telnet(stream, telnet) => {
                let mut show = Some(show);
                let reading = std::future::poll_fn(|cx| {
                    // On the stack, since a buffer for each caller would never be in the cache.
                    let mut space = [const { MaybeUninit::uninit() }; READ_SIZE];
                    let (mut input, mut replies) = (ReadBuf::uninit(&mut space), Vec::new());
                    ready!(Pin::new(&mut *stream).poll_read(cx, &mut input))?;
                    if let Some(show) = show.take() {
                        let text = telnet.take_commands(input.filled_mut(), &mut replies);
                        show(text, &replies);
                    }
                    Poll::Ready(Ok(!input.filled().is_empty()))
                });
                return reading.await;
            }
            Self::Ssh(session) => match session.channel.wait().await {
                Some(ChannelMsg::Data { data }) => show(&data, &[]),
                Some(ChannelMsg::Eof | ChannelMsg::Close) | None => return Ok(false),
                Some(_) => {}
            },
            Self::Web(socket) => match socket.next().await.transpose()? {
                Some(Message::Binary(data)) => show(&data, &[]),
                Some(Message::Close(_)) | None => return Ok(false),
                Some(_) => {}
            },
        }
        Ok(true)
    }

    pub async fn send(&mut self, bytes: &[u8]) -> Result<()> {
        match self {
            _ if bytes.is_empty() => {}
            Self::Telnet(stream, _) => stream.write_all(bytes).await?,
            Self::Ssh(session) => Box::pin(session.channel.data(bytes)).await?,
            Self::Web(socket) => socket.send(Message::binary(bytes.to_vec())).await?,
        }
        Ok(())
    }
}
