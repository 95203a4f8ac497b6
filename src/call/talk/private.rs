//! A talk between two: with another caller, or with the sysop, who may first have to be paged.

use std::time::Duration;

use kit::widgets::confirm;
use term::{Ended, Session, Visibility};
use tokio::time::{Instant, sleep};

use super::{add_line, set_ignores};
use crate::call::stay::Call;
use crate::ids::Speaker;
use crate::lobby::talk::{Action, Conversation, Kind};
use crate::nodes::Talking;
use crate::talk::{self, Delivery, NAME_WIDTH, Refusal, Talker};

/// How often a caller who waits for the sysop, or talks with them, looks for the console.
const LOOK_EVERY: Duration = Duration::from_millis(250);
const HOW_TO_PAGE: &str = "To page the sysop, say what it is about.";

/// How things stand with the console.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sysop {
    Away,
    PagedUntil(Instant),
    Here,
}

impl Call<'_> {
    /// Shows the messages between the caller and `other`, and sends what the caller types.
    pub(super) async fn converse(
        &self,
        term: &mut Session,
        talker: &Talker,
        other: &Speaker,
    ) -> Result<(), Ended> {
        talker.set_reading(Some(other.clone()));
        term.withdraw_notices(&self.talk().heading(other));
        let outcome = if *other == Speaker::Sysop {
            self.talk_with_sysop(term, talker).await
        } else {
            term.set_visibility(Visibility::Private);
            self.talk_with_caller(term, talker, other).await
        };
        term.set_visibility(Visibility::default());
        talker.set_reading(None);
        outcome
    }

    /// Adds the messages of a talk to its page: all of them, or `only_unread` ones.
    fn add_messages(
        &self,
        page: &mut Conversation,
        talker: &Talker,
        other: &Speaker,
        only_unread: bool,
    ) {
        let (settings, own) = (self.settings.get(), talker.speaker());
        for message in self.talk().read(talker, other, only_unread) {
            let by = if message.is_own { own } else { other };
            let board = (self.talk(), &settings.config.calendar);
            add_line(page, board, (by, own), Some(message.at), &message.text);
        }
    }

    fn add_own(&self, page: &mut Conversation, talker: &Talker, text: &str) {
        let (settings, own) = (self.settings.get(), talker.speaker());
        add_line(
            page,
            (self.talk(), &settings.config.calendar),
            (own, own),
            None,
            text,
        );
    }

    async fn talk_with_caller(
        &self,
        term: &mut Session,
        talker: &Talker,
        other: &Speaker,
    ) -> Result<(), Ended> {
        let (talk, name) = (self.talk(), self.talk().name(other, NAME_WIDTH));
        let mut page = Conversation::new(
            Kind::Private,
            talk.name(other, term.line_width().saturating_sub(5).min(NAME_WIDTH)),
        );
        self.add_messages(&mut page, talker, other, false);
        if !talker.hears(other) {
            page.note(format!("You are ignoring {name}, and will get no answer."));
        }
        loop {
            let action = tokio::select! {
                biased;
                () = talker.arrival() => {
                    self.add_messages(&mut page, talker, other, true);
                    continue;
                }
                action = page.next(term) => action?,
            };
            match action {
                Action::Say(line) => match talk.send(talker, other, &line).await {
                    Ok((text, delivery)) => {
                        self.add_own(&mut page, talker, &text);
                        if delivery == Delivery::NextCall {
                            page.note(format!("{name} will get that on their next call."));
                        }
                    }
                    Err(why) => page.refuse(term, line, &why.to_string()),
                },
                Action::Ignore => {
                    let question = format!("Ignore {name}? The talk menu can undo it.");
                    if confirm(term, &question, false).await?
                        && set_ignores(term, talk, talker, other, true).await?
                    {
                        break;
                    }
                }
                Action::Leave => break,
            }
        }
        page.close(term);
        Ok(())
    }

    async fn talk_with_sysop(&self, term: &mut Session, talker: &Talker) -> Result<(), Ended> {
        let (talk, mut sysop) = (self.talk(), Sysop::Away);
        let mut page = Conversation::new(Kind::Sysop, "Page the sysop");
        self.add_messages(&mut page, talker, &Speaker::Sysop, false);
        if !talk.has_sysop(talker) {
            page.note(HOW_TO_PAGE);
        }
        loop {
            sysop = self.look_for_sysop(term, &mut page, talker, sysop);
            self.add_messages(&mut page, talker, &Speaker::Sysop, true);
            let action = tokio::select! {
                biased;
                () = talker.arrival() => continue,
                action = page.next(term) => action?,
                () = sleep(LOOK_EVERY) => continue,
            };
            let Action::Say(line) = action else {
                break;
            };
            sysop = self.look_for_sysop(term, &mut page, talker, sysop);
            let said = match sysop {
                Sysop::Away => self.page_sysop(talker, &line).map(|until| {
                    self.add_own(&mut page, talker, &talk::tidy(&line));
                    page.note("Paging the sysop. Please wait.");
                    sysop = Sysop::PagedUntil(until);
                }),
                _ => (talk.send(talker, &Speaker::Sysop, &line).await)
                    .map(|(text, _)| self.add_own(&mut page, talker, &text)),
            };
            if let Err(why) = said {
                page.refuse(term, line, &why.to_string());
            }
        }
        self.node.update(|on| on.talking = None);
        page.close(term);
        Ok(())
    }

    /// Returns when the page runs out.
    fn page_sysop(&self, talker: &Talker, reason: &str) -> Result<Instant, Refusal> {
        let (time, reason) = (self.talk().page(talker)?, talk::tidy(reason));
        let name = self.talk().name(talker.speaker(), NAME_WIDTH);
        tracing::warn!(
            "{name} pages the sysop; `doorsrv chat {}` answers: {reason}",
            self.node.id()
        );
        self.node
            .update(|on| on.talking = Some(Talking::paging(&reason)));
        Ok(Instant::now() + time)
    }

    /// Tells the caller, and the console, of any change.
    fn look_for_sysop(
        &self,
        term: &mut Session,
        page: &mut Conversation,
        talker: &Talker,
        before: Sysop,
    ) -> Sysop {
        let (now, talking, title, note) = match (before, self.talk().has_sysop(talker)) {
            (Sysop::Here, true) | (Sysop::Away, false) => return before,
            (Sysop::PagedUntil(end), false) if Instant::now() < end => {
                let seconds = (end - Instant::now()).as_secs() + 1;
                if !term.needs_lines() {
                    page.title = format!("Ringing, {seconds} s more");
                }
                term.note_activity();
                return before;
            }
            (Sysop::PagedUntil(_), false) => {
                tracing::info!("nobody answered the page");
                (
                    Sysop::Away,
                    None,
                    "No answer",
                    "The sysop did not answer, but your page is in the log.",
                )
            }
            (Sysop::Here, false) => (Sysop::Away, None, "Page the sysop", "The sysop has left."),
            (_, true) => (
                Sysop::Here,
                Some(Talking::WithSysop),
                "With the sysop",
                "The sysop is here.",
            ),
        };
        if before != Sysop::Away {
            term.beep();
        }
        self.node.update(|on| on.talking = talking);
        page.title = title.to_owned();
        page.note(note);
        now
    }
}
