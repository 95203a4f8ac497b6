//! Doors on another server, which we call by RLogin or telnet on the caller's behalf.

mod connection;
mod login;
mod rlogin;
mod telnet;

use std::fmt;
use std::future::pending;
use std::time::Duration;

use term::{Charset, Ended, Look, Relay, Session};
use tokio::time::{Instant, timeout_at};

use crate::launch::terminal_type;
use crate::line::Line;
use crate::relay::{Bridge, Escape, Exit};
use crate::{Channel, Failure, Program};
use connection::{Connection, Fault};
use login::Login;

/// Where a remote door is, and what its server is told.
#[derive(Clone, PartialEq, Eq)]
pub struct Remote {
    /// A name or an address, a colon and a port.
    pub host: String,
    /// What the server knows this board by. It goes before the caller's name, in brackets.
    pub tag: Option<String>,
    /// The board's password there.
    pub secret: Option<String>,
    /// The server's code for the door.
    pub code: Option<String>,
    /// What to give as the terminal's type, in place of the caller's.
    pub terminal: Option<String>,
    /// Whether RLogin's first field holds the user and its second the secret.
    pub user_first: bool,
    /// Prompts to wait for, each with what to type then.
    pub login: Vec<(String, String)>,
    /// How long the server has to show something, and all those prompts.
    pub connect_time: Duration,
}

/// The secret is left out, and so is the login, which may hold another.
impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_tuple("Remote").field(&self.host)).finish_non_exhaustive()
    }
}

impl Remote {
    /// The placeholders of a login's answers.
    pub const PLACEHOLDERS: [&str; 3] = ["{user}", "{secret}", "{code}"];

    /// A server that is told the caller's name and nothing else.
    pub fn new(host: String) -> Self {
        Self {
            host,
            tag: None,
            secret: None,
            code: None,
            terminal: None,
            user_first: false,
            login: Vec::new(),
            connect_time: Duration::from_secs(15),
        }
    }

    /// The placeholders that the login's answers hold, known or not.
    pub fn login_placeholders(&self) -> impl Iterator<Item = &str> {
        let answers = self.login.iter().map(|(_, answer)| answer);
        (answers.flat_map(|answer| crate::placeholders::found_in(answer))).map(|(_, word)| word)
    }

    /// What the server is to call the caller.
    fn user(&self, name: &str) -> String {
        let name = text::clean(name);
        match &self.tag {
            Some(tag) => format!("[{tag}]{name}"),
            // It would pass for another board's tag, or for an option of `login`.
            None if name.starts_with(['[', '-']) => format!("#{name}"),
            None => name,
        }
    }

    /// What the server said, fit for the log.
    fn without_secret(&self, said: &str) -> String {
        let secret = self.secret.as_deref();
        text::clean(&secret.map_or(said.to_owned(), |secret| said.replace(secret, "***")))
    }
}

/// `text` for a server that uses `charset`. UTF-8 stands in where CP437 would make two names one.
fn encode(text: &str, charset: Charset) -> Vec<u8> {
    let as_cp437 = |ch: char| match ch.is_ascii() {
        true => Some(ch as u8),
        false => text::cp437::from_char(ch).filter(|_| charset == Charset::Cp437),
    };
    let bytes: Option<_> = text.chars().map(as_cp437).collect();
    bytes.unwrap_or_else(|| text.into())
}

/// Joins the caller, whom doors know as `name`, to the server until either is done.
pub(crate) async fn attend(
    program: &Program,
    remote: &Remote,
    name: &str,
    term: &mut Session,
) -> Result<Exit, Ended> {
    let deadline = Instant::now() + remote.connect_time;
    let (user, look) = (remote.user(name), term.look());
    let dialling = timeout_at(deadline, dial(program, remote, &user, look));
    let connection = match unless_escaped(term, dialling).await? {
        Some(Ok(Ok(connection))) => connection,
        Some(Ok(Err(fault))) => return Ok(report(program, remote, &fault)),
        Some(Err(_)) => return Ok(report(program, remote, &Fault::Silent)),
        None => return Ok(Exit::Abandoned { silent: true }),
    };
    let (line, far_end) = Line::remote(term.size());
    let login = Login::new(remote, &user, program.charset, deadline);
    let mut fault = None;
    // The bridge ends the visit, once it has shown the server's last words.
    let carrying = async {
        fault = connection.carry(far_end, login).await.err();
        pending().await
    };
    let exit = tokio::select! {
        exit = Bridge::new(program, term, line).run_until_closed() => exit?,
        never = carrying => never,
    };
    Ok(match (exit, fault) {
        (Exit::Closed { silent: true }, None) => report(program, remote, &Fault::HungUp),
        (Exit::Closed { .. }, Some(fault)) => report(program, remote, &fault),
        (exit, _) => exit,
    })
}

async fn dial(
    program: &Program,
    remote: &Remote,
    user: &str,
    look: Look,
) -> Result<Connection, Fault> {
    // The server's output is converted, so it is told of a terminal with its own character set.
    let terminal = terminal_type(Look::new(look.display, program.charset));
    let stream = connection::connect(&remote.host, remote.connect_time).await?;
    if program.channel == Channel::Telnet {
        let terminal = remote.terminal.as_deref().unwrap_or(terminal);
        return Connection::new(stream, telnet::Client::new(terminal));
    }
    let mut connection = Connection::new(stream, rlogin::Client::default())?;
    let handshake = rlogin::handshake(remote, user, terminal, program.charset);
    rlogin::open(&mut connection, &handshake).await?;
    Ok(connection)
}

/// Waits for `work`, unless the caller presses the escape keys. Other keys are dropped.
async fn unless_escaped<T>(
    term: &mut Session,
    work: impl Future<Output = T>,
) -> Result<Option<T>, Ended> {
    let (mut work, mut escape) = (std::pin::pin!(work), Escape::default());
    loop {
        tokio::select! {
            outcome = &mut work => return Ok(Some(outcome)),
            event = term.relay(true, false) => match event? {
                Relay::Input(keys) if escape.is_completed_by(&keys) => return Ok(None),
                _ => {}
            }
        }
    }
}

fn report(program: &Program, remote: &Remote, fault: &Fault) -> Exit {
    let (door, host) = (&program.name, &remote.host);
    let why = match fault {
        Fault::Refused(said) => format!("{fault}: {}", remote.without_secret(said)),
        _ => fault.to_string(),
    };
    tracing::warn!(door, "{host} {why}");
    Exit::NotAnswered(match fault {
        Fault::Unreachable(_) | Fault::Silent => Failure::Unreachable,
        _ => Failure::Refused,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_never_passes_for_a_tag_or_an_option() {
        let mut remote = Remote::new(String::new());
        let users = ["Owl\0\r", "[MOON]Owl", "-froot"].map(|name| remote.user(name));
        assert_eq!(users, ["Owl", "#[MOON]Owl", "#-froot"]);
        remote.tag = Some("ATTIC".into());
        assert_eq!(remote.user("[MOON]Owl"), "[ATTIC][MOON]Owl");
    }

    #[test]
    fn a_name_loses_no_letter_on_its_way() {
        assert_eq!(encode("René", Charset::Cp437), b"Ren\x82");
        assert_eq!(encode("René", Charset::Ascii), "René".as_bytes());
        assert_eq!(encode("Łéon", Charset::Cp437), "Łéon".as_bytes());
    }

    #[test]
    fn debug_output_holds_no_secret() {
        let remote = Remote {
            secret: Some("swordfish".into()),
            login: vec![("Password".into(), "swordfish".into())],
            ..Remote::new("localhost:513".into())
        };
        assert_eq!(format!("{remote:?}"), r#"Remote("localhost:513", ..)"#);
    }
}
