//! What a typed line means: a command to the frontend, or keys for the story.

use zmachine::Key;

use crate::frontend::{Answer, HotKey};

#[derive(Clone, Debug, PartialEq)]
pub enum Typed<'a> {
    /// Keys and hot keys, without the Return that ended the line.
    Keys(Vec<Answer>),
    Help,
    ShowSettings,
    ShowScreen,
    Discard,
    Wait(Wait),
    /// Any other command, without its backslash.
    Setting(&'a str),
    /// A backslash and this, which stand for nothing.
    BadEscape(String),
}

/// How far to move the story's clock on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    Tenths(u32),
    RealTime,
    UntilTimeout,
}

/// A line is a command if a lower-case letter follows its first backslash.
pub fn parse(line: &str) -> Typed<'_> {
    let is_command = |rest: &&str| rest.starts_with(|ch: char| ch.is_ascii_lowercase());
    let Some(command) = line.strip_prefix('\\').filter(is_command) else {
        return keys(line);
    };
    match command.trim_end() {
        "help" => Typed::Help,
        "set" => Typed::ShowSettings,
        "s" => Typed::ShowScreen,
        "d" => Typed::Discard,
        "t" => Typed::Wait(Wait::UntilTimeout),
        "w" => Typed::Wait(Wait::RealTime),
        other => match other.strip_prefix('w').map(|tenths| tenths.trim().parse()) {
            Some(Ok(tenths)) => Typed::Wait(Wait::Tenths(tenths)),
            _ => Typed::Setting(command),
        },
    }
}

fn keys(line: &str) -> Typed<'_> {
    let mut keys = Vec::new();
    let mut chars = line.chars();
    while let Some(ch) = chars.next() {
        match ch {
            '\\' => {
                let escaped = chars.next();
                match escaped.and_then(escape) {
                    Some(key) => keys.push(key),
                    None => return Typed::BadEscape(escaped.into_iter().collect()),
                }
            }
            '\t' => keys.push(Answer::Key(Key::Char(' '))),
            _ if ch.is_control() => {}
            _ => keys.push(Answer::Key(Key::Char(ch))),
        }
    }
    Typed::Keys(keys)
}

fn escape(ch: char) -> Option<Answer> {
    Some(Answer::Key(match ch {
        '\\' => Key::Char('\\'),
        '#' | '?' => Key::Backspace,
        '[' => Key::Escape,
        '_' => Key::Enter,
        '<' => Key::Left,
        '>' => Key::Right,
        '^' => Key::Up,
        '.' => Key::Down,
        '0' => Key::Function(10),
        '1'..='9' => Key::Function(ch as u8 - b'0'),
        _ => return HotKey::from_letter(ch).map(Answer::Hot),
    }))
}
