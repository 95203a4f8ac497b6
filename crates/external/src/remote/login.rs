//! Answering a server's prompts for the caller, since telnet has no handshake to carry a name.

use std::collections::VecDeque;

use term::{Charset, Display, Look};
use tokio::time::Instant;

use super::connection::Fault;
use super::{Remote, encode};
use crate::convert::ToCaller;
use crate::placeholders;

pub(super) struct Login {
    /// When to give up on the prompts.
    pub deadline: Instant,
    /// The prompts still to come, in their [`essence`], and their answers.
    steps: VecDeque<(String, Vec<u8>)>,
    answered: usize,
    flattener: ToCaller,
    /// The essence of the latest output, as long as the next prompt at most.
    seen: String,
}

impl Login {
    pub fn new(remote: &Remote, user: &str, charset: Charset, deadline: Instant) -> Self {
        let value = |placeholder: &str| match placeholder {
            "{secret}" => remote.secret.clone().unwrap_or_default(),
            "{code}" => remote.code.clone().unwrap_or_default(),
            _ => user.to_owned(),
        };
        let steps = remote.login.iter().map(|(prompt, answer)| {
            let answer = placeholders::replace(answer, value);
            (essence(prompt), encode(&answer, charset))
        });
        Self {
            deadline,
            steps: steps.collect(),
            answered: 0,
            flattener: ToCaller::new(charset, Look::new(Display::Plain, Charset::Utf8)),
            seen: String::new(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.steps.is_empty()
    }

    /// Takes in the server's output, and returns what to type, if anything.
    pub fn answer(&mut self, output: &[u8]) -> Vec<u8> {
        let Some((prompt, _)) = self.steps.front() else {
            return Vec::new();
        };
        self.seen += &essence(&String::from_utf8_lossy(&self.flattener.convert(output)));
        if !self.seen.contains(prompt) {
            let old = self.seen.len().saturating_sub(prompt.len());
            self.seen.drain(..self.seen.floor_char_boundary(old));
            return Vec::new();
        }
        self.seen.clear();
        self.answered += 1;
        self.steps.pop_front().unwrap_or_default().1
    }

    /// What the server may have of the caller's input. During the login that is only what the
    /// terminal reports of itself, since a key could move the secret to a field that shows it.
    pub fn let_through(&self, input: &[u8]) -> Vec<u8> {
        if self.is_done() {
            return input.to_vec();
        }
        let report = |start: usize| {
            let parameters = input[start..].strip_prefix(b"\x1b[")?;
            let is_parameter = |byte: &&u8| matches!(byte, b'0'..=b'?');
            let length = parameters.iter().take_while(is_parameter).count();
            let is_report = matches!(parameters.get(length)?, b'R' | b'c');
            is_report.then(|| &input[start..start + length + 3])
        };
        let reports = (0..input.len()).filter_map(report);
        reports.flatten().copied().collect()
    }

    /// How the login stands, now that no more prompts can come.
    pub fn finish(&self) -> Result<(), Fault> {
        match self.is_done() {
            true => Ok(()),
            false => Err(Fault::NoPrompt(self.answered + 1)),
        }
    }
}

/// Text without its case or its spaces, which a server may draw by moving the cursor.
fn essence(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn login() -> Login {
        let steps = [("Your name", "{user}\r"), ("Password", "{secret}\r")];
        let remote = Remote {
            secret: Some("swordfish".into()),
            login: steps.map(|(a, b)| (a.into(), b.into())).into(),
            ..Remote::new(String::new())
        };
        Login::new(&remote, "{secret}", Charset::Cp437, Instant::now())
    }

    #[test]
    fn prompts_are_found_in_order_through_colours_and_splits_and_a_name_stays_text() {
        let mut login = login();
        let output = b"\xdb Password? \x1b[1mY\x1b[0mour\x1b[CNAME: \r\nPassword: Your name";
        let typed: Vec<u8> = output.iter().flat_map(|&it| login.answer(&[it])).collect();
        assert_eq!(typed, b"{secret}\rswordfish\r");
        assert!(login.finish().is_ok());
    }

    #[test]
    fn only_the_terminals_reports_pass_until_the_last_answer() {
        let (mut login, input) = (login(), b"a\t\x1b[A\x1b[24;80R\r\x1b[");
        assert_eq!(login.let_through(input), b"\x1b[24;80R");
        login.answer(b"Your name");
        assert!(matches!(login.finish(), Err(Fault::NoPrompt(2))));
        login.answer(b"Password");
        assert_eq!(login.let_through(input), input);
    }
}
