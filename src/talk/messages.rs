//! Lines from one caller to another: sending, receiving, and keeping what was not read.

use term::Signal;

use super::{Message, NAME_WIDTH, Refusal, Talk, Talker};
use crate::clock;
use crate::ids::{NodeId, Speaker};
use crate::inbox::{self, Calls, Order, Speech};
use crate::store::talk::{self as stored, Left, StoredLine};

const HOW_TO_REPLY: &str = " (#R replies)";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    Now,
    NextCall,
}

impl Message {
    pub(super) fn new(other: Speaker, is_own: bool, text: &str) -> Self {
        Self {
            other,
            is_own,
            at: clock::now().timestamp(),
            text: text.to_owned(),
            is_unread: !is_own,
            stored: None,
        }
    }
}

impl From<StoredLine> for Message {
    fn from(line: StoredLine) -> Self {
        Self {
            at: line.at,
            stored: Some(line.id),
            ..Self::new(line.by, false, &line.text)
        }
    }
}

impl Talk {
    /// Sends a line to the newest call of `to`, or else leaves it for their next one.
    /// Returns it as it was sent.
    pub async fn send(
        &self,
        from: &Talker,
        to: &Speaker,
        line: &str,
    ) -> Result<(String, Delivery), Refusal> {
        let sent = match to {
            Speaker::Sysop => (self.tell_sysop(from, line)?, Delivery::Now),
            _ if from.refuses_messages() => return Err(Refusal::OneWay),
            _ => {
                let text = self.check(from, line)?;
                let delivery = self.deliver(from.speaker(), to, &text).await?;
                (text, delivery)
            }
        };
        from.state()
            .remember(Message::new(to.clone(), true, &sent.0));
        Ok(sent)
    }

    async fn deliver(&self, from: &Speaker, to: &Speaker, text: &str) -> Result<Delivery, Refusal> {
        let (name, text) = (self.name(to, NAME_WIDTH), text.to_owned());
        let receiver = to.clone();
        let calls = self.0.nodes.list_where(move |on| on.is_of(&receiver)).await;
        let open = calls.iter().filter(|on| on.takes_messages);
        if let Some(on) = open.max_by_key(|on| on.since) {
            let (to, from) = (on.call(), from.clone());
            self.pass_to(to, Speech::Message { to, from, text });
            return Ok(Delivery::Now);
        }
        let (player, sender) = match (to.player(), from.player()) {
            (Some(player), Some(sender)) => (player, sender),
            _ if !calls.is_empty() => return Err(Refusal::NotTaken(name)),
            (None, _) => return Err(Refusal::Gone),
            (_, None) => return Err(Refusal::NoWord(name)),
        };
        let leaving = (self.0.store).write(move |db| stored::leave(db, player, sender, &text));
        match leaving.await? {
            Left::Kept => Ok(Delivery::NextCall),
            Left::Refused => Err(Refusal::NotTaken(name)),
            Left::TooMany => Err(Refusal::TooMany(name)),
        }
    }

    /// Shows the call on `node` a sentence that follows the sender's name, such as "invites you
    /// to a race". It counts as a line, but it is not kept and cannot be answered.
    pub fn invite(&self, from: &Talker, node: NodeId, sentence: &str) -> Result<(), Refusal> {
        self.may_write(from)?;
        let on = self.0.nodes.on(node).ok_or(Refusal::Gone)?;
        let speaker = on.speaker().ok_or(Refusal::Gone)?;
        if !on.takes_messages {
            return Err(Refusal::NotTaken(self.name(&speaker, NAME_WIDTH)));
        }
        let text = self.charge_for(from, sentence)?;
        let (to, from) = (on.call(), from.speaker().clone());
        self.pass_to(to, Speech::Invitation { to, from, text });
        Ok(())
    }

    /// Other processes are troubled only for a call that is not in this one.
    pub(super) fn pass_to(&self, call: Calls, speech: Speech) {
        match self.talker(call) {
            Some(_) => self.receive(speech),
            None => inbox::post(&self.0.home, &Order::Talk(speech)),
        }
    }

    fn talker(&self, call: Calls) -> Option<Talker> {
        let Calls::One { node, .. } = call else {
            return None;
        };
        self.talkers()
            .get(&node)
            .filter(|talker| talker.0.call == call)
            .cloned()
    }

    /// The call that is meant, if it is here and takes what `from` says.
    fn listener(&self, call: Calls, from: &Speaker) -> Option<Talker> {
        self.talker(call).filter(|talker| {
            *from == Speaker::Sysop
                || (self.config().enabled && !talker.refuses_messages() && talker.hears(from))
        })
    }

    /// How each notice from `speaker` begins. No caller's can begin as the sysop's do.
    pub fn heading(&self, speaker: &Speaker) -> String {
        match speaker {
            Speaker::Sysop => "From the sysop: ".to_owned(),
            _ => format!("<{}> ", self.name(speaker, NAME_WIDTH)),
        }
    }

    pub(super) fn take_message(&self, to: Calls, from: Speaker, text: &str) {
        let Some(talker) = self.listener(to, &from) else {
            return;
        };
        let mut state = talker.state();
        state.remember(Message::new(from.clone(), false, text));
        talker.0.arrived.notify_one();
        if state.reading.as_ref() == Some(&from) {
            return;
        }
        // Whoever is on a page for typing would send the keys of the hint as a line.
        let is_typing = state.reading.is_some();
        drop(state);
        let on = self.0.nodes.on(talker.0.node);
        let is_in_lobby =
            !is_typing && on.is_some_and(|on| on.door.is_none() && on.talking.is_none());
        let may_reply = from == Speaker::Sysop || self.may_write(&talker).is_ok();
        let hint = if is_in_lobby && may_reply {
            HOW_TO_REPLY
        } else {
            ""
        };
        let notice = format!("{}{text}{hint}", self.heading(&from));
        talker.0.signals.send(match from {
            Speaker::Sysop => Signal::Notice(notice),
            _ => Signal::Message(notice),
        });
    }

    pub(super) fn take_invitation(&self, to: Calls, from: &Speaker, text: &str) {
        if let Some(talker) = self.listener(to, from) {
            let notice = format!("{}{text}", self.heading(from));
            talker.0.signals.send(Signal::Message(notice));
        }
    }

    /// The messages between a call and `other`, or `only_unread` ones. They now count as read.
    pub fn read(&self, talker: &Talker, other: &Speaker, only_unread: bool) -> Vec<Message> {
        let mut found = Vec::new();
        for message in talker
            .state()
            .messages
            .iter_mut()
            .filter(|it| it.other == *other)
        {
            if std::mem::take(&mut message.is_unread) || !only_unread {
                found.push(message.clone());
            }
            if let Some(id) = message.stored.take() {
                self.0.store.post(move |db| stored::remove_message(db, id));
            }
        }
        found
    }

    /// Counts as read the messages that came during this call, for a caller who saw their notices.
    pub fn note_seen(&self, talker: &Talker) {
        for message in &mut talker.state().messages {
            message.is_unread &= message.stored.is_some();
        }
    }

    pub(super) fn keep_unread(&self, talker: &Talker) {
        let messages = std::mem::take(&mut talker.state().messages);
        for message in messages
            .into_iter()
            .filter(|it| it.is_unread && it.stored.is_none())
        {
            if let Some((player, sender)) = talker.speaker().player().zip(message.other.player()) {
                let Message { at, text, .. } = message;
                (self.0.store)
                    .post(move |db| stored::keep(db, player, sender, at, &text).map(drop));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use kit::testing::TestCaller;
    use term::Look;

    use super::*;
    use crate::home::Home;
    use crate::ids::{Origin, Via, Who};
    use crate::nodes::Connection;
    use crate::services::Services;
    use crate::settings::{CurrentSettings, Settings};
    use crate::store::players;

    #[tokio::test]
    async fn an_invitation_is_shown_unless_it_is_refused_or_its_sender_ignored() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::find(Some(folder.path())).unwrap();
        let settings = CurrentSettings::new(Settings::load(&home).unwrap());
        let Services {
            store, nodes, talk, ..
        } = Services::open(&home, &settings).unwrap();
        let call = async |name: &'static str| {
            let (caller, term) = TestCaller::connect(Look::PLAIN);
            let connection = Connection {
                via: Via::Telnet,
                address: None,
                signals: term.signals(),
            };
            let node = nodes.take_first(1..=9, |_| true, &connection).unwrap();
            let adding = store.write(move |db| players::find_or_add(db, &Origin::Bbs, name));
            let player = adding.await.unwrap();
            node.update(|on| on.who = Who::Player(player));
            let talker = talk.join(&node, term.signals()).await.unwrap();
            (caller, term, node, talker)
        };
        let (_caller, _term, _node, owl) = call("Owl").await;
        let (mut caller, mut term, node, heron) = call("Heron").await;
        let invite = |sentence| talk.invite(&owl, node.id(), sentence);

        talk.set_refuses(&node, &heron, true).await.unwrap();
        assert_eq!(invite("is refused"), Err(Refusal::NotTaken("Heron".into())));
        talk.set_refuses(&node, &heron, false).await.unwrap();
        talk.set_ignores(&heron, owl.speaker(), true).await.unwrap();
        assert_eq!(invite("is ignored"), Ok(()));
        talk.set_ignores(&heron, owl.speaker(), false)
            .await
            .unwrap();
        assert_eq!(invite("invites you"), Ok(()));

        term.pause(Duration::ZERO).await.unwrap();
        caller.expect("invites you").await;
        assert_eq!(
            (caller.text().trim(), heron.unread()),
            ("*** <Owl> invites you", 0)
        );
    }
}
