//! Paging the sysop, and the lines between a call and the console.
//!
//! A page is part of the caller's presence, and a console answers it by taking a lock. So neither
//! side waits for one that has crashed, and two consoles cannot answer the same page.

use std::time::Duration;

use tokio::sync::broadcast;

use super::pace::Act;
use super::{Refusal, Talk, Talker, tidy};
use crate::ids::{NodeId, Speaker};
use crate::inbox::{Calls, Speech};
use crate::locks::NamedLock;
use crate::nodes::Presence;

fn lock_name(call: Calls) -> String {
    match call {
        Calls::One { node, serial } => format!("sysop/{node}/{serial}"),
        Calls::All | Calls::Player { .. } => "sysop".to_owned(),
    }
}

/// The console's end of a talk with one call.
pub struct Line {
    talk: Talk,
    node: NodeId,
    call: Calls,
    lines: broadcast::Receiver<(NodeId, String)>,
    _lock: NamedLock,
}

impl Talk {
    /// Counts a page, if the caller may make one now, and says how long it waits.
    pub fn page(&self, talker: &Talker) -> Result<Duration, Refusal> {
        self.may_write(talker)?;
        let time = self.config().page_time.ok_or(Refusal::SwitchedOff)?;
        self.charge(talker, Act::Page).map(|()| time)
    }

    /// Whether a console is talking with this call.
    pub fn has_sysop(&self, talker: &Talker) -> bool {
        self.0.locks.is_held(&lock_name(talker.0.call))
    }

    /// Anyone may answer a sysop who is listening, even a guest.
    pub(super) fn tell_sysop(&self, from: &Talker, line: &str) -> Result<String, Refusal> {
        if !self.has_sysop(from) {
            return Err(Refusal::NoSysop);
        }
        let (node, text) = (from.0.node, self.charge_for(from, line)?);
        self.announce(Speech::ToSysop {
            node,
            text: text.clone(),
        });
        Ok(text)
    }

    /// Opens the console's line to a call. `None` if another console has it.
    pub fn answer(&self, on: &Presence) -> std::io::Result<Option<Line>> {
        let lines = self.0.to_sysop.subscribe();
        let lock = self.0.locks.try_lock(&lock_name(on.call()))?;
        Ok(lock.map(|lock| Line {
            talk: self.clone(),
            node: on.node,
            call: on.call(),
            lines,
            _lock: lock,
        }))
    }
}

impl Line {
    /// Returns the line as it was sent.
    pub fn say(&self, line: &str) -> String {
        let (to, from, text) = (self.call, Speaker::Sysop, tidy(line));
        self.talk.pass_to(
            to,
            Speech::Message {
                to,
                from,
                text: text.clone(),
            },
        );
        text
    }

    /// The caller's next line. It is cancel safe.
    pub async fn next(&mut self) -> String {
        loop {
            // The channel cannot close, since this line holds its sender.
            if let Ok((node, text)) = self.lines.recv().await
                && node == self.node
            {
                return text;
            }
        }
    }

    /// The call as it is now. `None` once it has ended.
    pub fn presence(&self) -> Option<Presence> {
        self.talk
            .0
            .nodes
            .on(self.node)
            .filter(|on| on.call() == self.call)
    }
}
