//! Set-up by questions. Enter keeps the answer in brackets, and a bad answer is asked for again.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anyhow::{Context, Result, bail, ensure};
use kit::{Line, Style};
use toml_edit::Value;

use super::draft::{Draft, Target};
use super::{text_or_none, wheel_key, wheel_values};
use crate::cli::output;
use crate::config::Service;
use crate::ids::NodeId;

const MAX_ANSWER: u64 = 4096;
const MAX_TRIES: usize = 20;
/// Each with its section, its question and its usual port.
const OPTIONAL_SERVICES: [(Service, &str, &str, u16); 2] = [
    (Service::Ssh, "ssh", "Take calls by SSH?", 2222),
    (Service::Web, "web", "Take calls from a browser?", 8023),
];

#[derive(Debug, thiserror::Error)]
#[error(
    "the input ended before the last question; for no questions, use --defaults or other flags"
)]
struct InputEnded;

pub fn about_board(draft: &mut Draft) -> Result<()> {
    let config = draft.config.clone();
    heading("Your board")?;
    let names = [
        ("Its name", "board.name", config.board.name),
        ("The sysop's name", "board.sysop", config.board.sysop),
        (
            "Time zone",
            "board.timezone",
            config.calendar.name().to_owned(),
        ),
    ];
    for (question, key, current) in names {
        ask(question, &current, |answer| {
            draft.change(Target::Board, key, Some(answer.into()))
        })?;
    }
    heading("Ways to call")?;
    about_ports(draft)?;
    heading("Wheel of Fortune")?;
    about_wheel(draft)
}

fn about_ports(draft: &mut Draft) -> Result<()> {
    let before = draft.config.clone();
    let current = |service| before.port(service).map(|listen| listen.address);
    let all = [Service::Telnet, Service::Ssh, Service::Web];
    let mut addresses = all.into_iter().filter_map(current);
    let was_open = addresses.any(|address| !address.ip().is_loopback());
    let is_open = confirm("Let other machines call?", was_open)?;
    let ip = if is_open {
        Ipv4Addr::UNSPECIFIED
    } else {
        Ipv4Addr::LOCALHOST
    };
    // A sysop's own choice of address stands unless this answer has changed.
    let offer = |address: SocketAddr| {
        if is_open == was_open {
            address
        } else {
            SocketAddr::from((ip, address.port()))
        }
    };
    if let Some(address) = current(Service::Telnet) {
        ask_port(draft, "telnet", Some(address), offer(address))?;
    }
    for (service, section, question, port) in OPTIONAL_SERVICES {
        let address = current(service);
        if confirm(question, address.is_some())? {
            let offered = address.map_or(SocketAddr::from((ip, port)), offer);
            ask_port(draft, section, address, offered)?;
        } else if address.is_some() {
            draft.change(Target::Board, section, None)?;
        }
    }
    Ok(())
}

fn ask_port(
    draft: &mut Draft,
    section: &str,
    current: Option<SocketAddr>,
    offered: SocketAddr,
) -> Result<()> {
    let question = format!("Port for {section}");
    ask_until_valid(&question, &offered.port().to_string(), |answer| {
        let address = with_ip(answer, offered.ip());
        if current.is_some_and(|current| current.to_string() == address) {
            return Ok(());
        }
        let key = format!("{section}.listen");
        draft.change(Target::Board, &key, Some(address.into()))
    })
}

/// Makes an address of a bare port.
fn with_ip(answer: &str, ip: IpAddr) -> String {
    let address = answer.parse().map(|port| SocketAddr::new(ip, port));
    address.map_or_else(|_| answer.to_owned(), |address| address.to_string())
}

fn about_wheel(draft: &mut Draft) -> Result<()> {
    for (key, question, current) in wheel_values(draft)? {
        ask(question, &current.to_string(), |answer| {
            let value = answer.parse::<i64>().map_or(answer.into(), Value::from);
            draft.change(Target::Board, &wheel_key(key), Some(value))
        })?;
    }
    about_bonus_round(draft)
}

/// This comes last, and a script that was written before it existed may end here.
fn about_bonus_round(draft: &mut Draft) -> Result<()> {
    let setting = &wheel::BONUS_ROUND;
    let was_on = draft
        .catalog()
        .all
        .find(&wheel::DOOR.name)?
        .setup()
        .value(setting)
        != 0;
    let is_on = match confirm(&format!("{}?", setting.help), was_on) {
        Err(error) if error.is::<InputEnded>() && !io::stdin().is_terminal() => was_on,
        answer => answer?,
    };
    if is_on == was_on {
        return Ok(());
    }
    draft.change(Target::Board, &wheel_key(setting.key), Some(is_on.into()))
}

pub fn about_node(draft: &mut Draft, id: NodeId) -> Result<()> {
    let (target, node) = (Target::Node(id), draft.config.nodes.get(&id).cloned());
    let node = node.as_ref();
    heading(&format!("Node {id}"))?;

    let drop_file = node.and_then(|node| Some(draft.as_written(node.drop_file.as_ref()?)));
    let question = "The drop file that the BBS writes, or its folder";
    ask(question, drop_file.as_deref().unwrap_or("none"), |answer| {
        draft.change(target, "drop_file", text_or_none(answer, "none"))
    })?;

    let address = node.and_then(|node| Some(node.listen.as_ref()?.address));
    let ip = address.map_or(Ipv4Addr::LOCALHOST.into(), |address| address.ip());
    let port = address.map_or("none".to_owned(), |address| address.port().to_string());
    let question = "Its own port, or none if the BBS launches the door";
    ask(question, &port, |answer| {
        draft.change(target, "listen", text_or_none(&with_ip(answer, ip), "none"))
    })?;

    let door = node.and_then(|node| node.door.as_deref());
    let question = format!("Door: lobby, {}", draft.catalog().all.names());
    ask(&question, door.unwrap_or("lobby"), |answer| {
        draft.change(target, "door", text_or_none(answer, "lobby"))
    })
}

fn heading(title: &str) -> Result<()> {
    output::say("")?;
    output::line(&Line::new(Style::BOLD, title))
}

fn confirm(question: &str, default: bool) -> Result<bool> {
    let default = if default { "yes" } else { "no" };
    ask_until_valid(question, default, |answer| {
        match answer.to_ascii_lowercase().as_str() {
            "y" | "yes" => Ok(true),
            "n" | "no" => Ok(false),
            _ => bail!("answer yes or no"),
        }
    })
}

/// Gives `take` only an answer that differs from the current one.
fn ask(question: &str, current: &str, mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
    ask_until_valid(question, current, |answer| {
        if answer == current {
            return Ok(());
        }
        take(answer)
    })
}

/// Asks until `take` accepts the answer.
fn ask_until_valid<T>(
    question: &str,
    default: &str,
    mut take: impl FnMut(&str) -> Result<T>,
) -> Result<T> {
    for _ in 0..MAX_TRIES {
        let mut out = io::stdout();
        write!(out, "  {question} [{default}] ")?;
        out.flush()?;
        let answer = read_answer()?;
        match take(if answer.is_empty() { default } else { &answer }) {
            Ok(taken) => return Ok(taken),
            Err(error) => output::say(format!("  That will not do: {error:#}."))?,
        }
    }
    bail!("none of {MAX_TRIES} answers would do")
}

fn read_answer() -> Result<String> {
    let mut line = Vec::new();
    let mut input = io::stdin().lock().take(MAX_ANSWER);
    let length = (input.read_until(b'\n', &mut line)).context("cannot read the answer")?;
    if length == 0 {
        output::say("")?;
        bail!(InputEnded);
    }
    ensure!(input.limit() > 0, "that answer is too long");
    Ok(text::decode(&line).trim().to_owned())
}
