//! The format of recorded input: one line for each answer, as Frotz writes it.
//!
//! A line holds what was typed. A key that is not plain text is its ZSCII code in brackets,
//! such as `[129]` for cursor up, and `[0]` is a time-out. Enter is the end of the line.

use zmachine::{Charset, Key};

use crate::frontend::{Answer, Prompt};

pub fn encode(prompt: &Prompt, answer: Answer) -> String {
    let typed = prompt.text().chars().map(|ch| Answer::Key(Key::Char(ch)));
    let mut line = String::new();
    for answer in typed.chain([answer]) {
        match answer {
            Answer::Key(Key::Enter) | Answer::Hot(_) => {}
            Answer::Key(Key::Char(ch)) if ch != '[' => line.push(ch),
            Answer::Key(key) => {
                line += &format!("[{}]", Charset::default().key_code(key).unwrap_or(b'?'))
            }
            Answer::TimedOut => line += "[0]",
        }
    }
    line + "\n"
}

/// Answers `prompt` with a recorded line.
pub fn decode(mut line: &str, prompt: &mut Prompt) -> Answer {
    prompt.line.iter_mut().for_each(|draft| draft.text.clear());
    while let Some((answer, rest)) = first(line) {
        line = rest;
        match (answer, &mut prompt.line) {
            (Answer::TimedOut, _) if prompt.timeout.is_none() => {}
            (Answer::Key(key), Some(draft)) if !draft.is_ended_by(key) => draft.type_key(key),
            _ => return answer,
        }
    }
    Answer::Key(Key::Enter)
}

fn first(line: &str) -> Option<(Answer, &str)> {
    let coded = line.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    if let Some((code, rest)) = coded
        && let Some(answer) = code.parse().ok().and_then(from_code)
    {
        return Some((answer, rest));
    }
    let mut chars = line.chars();
    let ch = chars.next()?;
    let ch = if ch.is_control() { ' ' } else { ch };
    Some((Answer::Key(Key::Char(ch)), chars.as_str()))
}

fn from_code(code: u8) -> Option<Answer> {
    Some(Answer::Key(match code {
        0 => return Some(Answer::TimedOut),
        8 => Key::Backspace,
        13 => Key::Enter,
        27 => Key::Escape,
        _ => Key::terminator(code).or(Charset::default().to_char(code).map(Key::Char))?,
    }))
}
