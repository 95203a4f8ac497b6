//! The keys of an external door that is on another server.

use std::net::Ipv6Addr;
use std::time::Duration;

use external::{Channel, Remote};

use super::Section;
use super::host_name::is_host_name;

const RLOGIN_PORT: u16 = 513;
const TELNET_PORT: u16 = 23;
const HOST: &str = "a name or an address and a port, such as doors.example.org:513";
const WORD: &str = "1 to 60 letters, digits or signs";
const LOGIN: &str = r#"prompts, each followed by its answer, such as ["Name:", "{user}\r"]"#;

const REMOTE_KEYS: [&str; 8] = [
    "host",
    "tag",
    "secret",
    "code",
    "terminal",
    "user_field",
    "login",
    "connect_seconds",
];
/// These, and those that begin with `maintenance`, are about a program on this machine.
const LOCAL_KEYS: [&str; 12] = [
    "command",
    "folder",
    "files",
    "drop_file",
    "environment",
    "hangup_seconds",
    "cleanup",
    "old_paths",
    "confine",
    "readable",
    "writable",
    "scoring",
];

/// `None` unless `channel` is a remote one. Keys that are for the other kind of door are reported.
pub(super) fn read(section: &mut Section, channel: Channel) -> Option<Remote> {
    let remote = read_keys(section, channel);
    for key in section.keys() {
        if let Some(fault) = misplacement(&key.to_ascii_lowercase(), channel) {
            section.report(&key, fault);
        }
    }
    if !channel.is_remote() {
        return None;
    }
    if !section.has("host") {
        section.report("host", format!("is missing; give {HOST}"));
    }
    if channel == Channel::Telnet {
        check_login(section, &remote);
    } else if remote.code.is_some() && remote.terminal.is_some() {
        let fault = "goes in the same RLogin field as code; remove one of them";
        section.report("terminal", fault);
    }
    Some(remote)
}

fn misplacement(key: &str, channel: Channel) -> Option<&'static str> {
    let is_local = LOCAL_KEYS.contains(&key) || key.starts_with("maintenance");
    match (channel, key) {
        (Channel::Rlogin, "login") => Some(r#"needs channel = "telnet"; RLogin sends the name"#),
        (Channel::Telnet, "user_field") => Some(r#"needs channel = "rlogin"; remove it"#),
        _ if channel.is_remote() => {
            is_local.then_some("means nothing for a door on another server; remove it")
        }
        _ => (REMOTE_KEYS.contains(&key)).then_some(r#"needs channel = "rlogin" or "telnet""#),
    }
}

fn read_keys(section: &mut Section, channel: Channel) -> Remote {
    let port = match channel {
        Channel::Telnet => TELNET_PORT,
        _ => RLOGIN_PORT,
    };
    let word = |text: &str| {
        let is_word = text.bytes().all(|byte| byte.is_ascii_graphic());
        (is_word && (1..=60).contains(&text.len())).then(|| text.to_owned())
    };
    let tag = |text: &str| word(text.trim_matches(['[', ']'])).filter(|it| !it.contains(']'));
    let secret = |text: &str| {
        let fits = (1..=200).contains(&text.len()) && !text.contains(char::is_control);
        fits.then(|| text.to_owned())
    };
    let host = section.parsed("host", HOST, |text| parse_host(text, port));
    let usual = Remote::new(host.unwrap_or_default());
    Remote {
        tag: section.parsed("tag", WORD, tag),
        secret: section.parsed("secret", "1 to 200 characters on one line", secret),
        code: section.parsed("code", WORD, |text| {
            word(text.strip_prefix("xtrn=").unwrap_or(text))
        }),
        terminal: section.parsed("terminal", WORD, word),
        user_first: section.number("user_field", 1..=2) == Some(1),
        login: read_login(section),
        connect_time: (section.number("connect_seconds", 1..=300))
            .map_or(usual.connect_time, Duration::from_secs),
        ..usual
    }
}

/// `name:port`, `192.0.2.1:port` or `[::1]:port`, with the port put in if it is left out.
fn parse_host(text: &str, usual_port: u16) -> Option<String> {
    let text = text.trim();
    let (name, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
        Some((name, port)) => (name, port.parse().ok().filter(|&port: &u16| port > 0)?),
        None => (text, usual_port),
    };
    let is_valid = match name.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        Some(address) => address.parse::<Ipv6Addr>().is_ok(),
        None => is_host_name(name) || name.parse::<std::net::Ipv4Addr>().is_ok(),
    };
    is_valid.then(|| format!("{name}:{port}"))
}

fn read_login(section: &mut Section) -> Vec<(String, String)> {
    let texts = section.list("login", LOGIN, |text| Some(text.to_owned()));
    let texts = texts.unwrap_or_default();
    let (steps, odd) = texts.as_chunks::<2>();
    if !odd.is_empty() || steps.iter().any(|[prompt, _]| prompt.trim().is_empty()) {
        section.report("login", format!("must be a list of {LOGIN}"));
    }
    steps.iter().cloned().map(Into::into).collect()
}

/// Telnet carries nothing but what the login types.
fn check_login(section: &Section, remote: &Remote) {
    let used: Vec<&str> = remote.login_placeholders().collect();
    // It is not named, since it may be a part of a password.
    if used.iter().any(|word| !Remote::PLACEHOLDERS.contains(word)) {
        let known = Remote::PLACEHOLDERS.join(", ");
        section.report("login", format!("has an unknown placeholder; use {known}"));
    }
    for (key, word) in [
        ("tag", "{user}"),
        ("secret", "{secret}"),
        ("code", "{code}"),
    ] {
        match (section.has(key), used.contains(&word)) {
            (true, false) => section.report(
                key,
                format!("is never sent by telnet; give a login that has {word} in an answer"),
            ),
            (false, true) if key != "tag" => {
                section.report("login", format!("has {word}, so it needs a {key}"));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_a_name_or_an_address_with_or_without_a_port() {
        let good = [
            (" bbs.example.org:2513 ", "bbs.example.org:2513"),
            ("localhost", "localhost:513"),
            ("192.0.2.1", "192.0.2.1:513"),
            ("[::1]", "[::1]:513"),
            ("[::1]:23", "[::1]:23"),
        ];
        for (text, host) in good {
            assert_eq!(parse_host(text, 513).as_deref(), Some(host));
        }
        let bad = [
            "",
            ":23",
            "a:",
            "a:0",
            "a:65536",
            "::1",
            "a b",
            "telnet://a",
            "192.0.2.300",
        ];
        for text in bad {
            assert_eq!(parse_host(text, 513), None, "{text}");
        }
    }
}
