//! A caller's way through the talk pages: whom to write to, whom to ignore, and word that was left.

mod private;
mod room;

use kit::widgets::message;
use term::{Ended, Session};

pub use room::{add_line, chat};

use super::stay::Call;
use crate::ids::Speaker;
use crate::lobby::people;
use crate::lobby::talk::{self, Choice, List, Offer, Picked};
use crate::store::players;
use crate::talk::{Refusal, Talk, Talker};

/// How many players a search lists.
const MOST_FOUND: u32 = 30;
const MOST_LISTED: usize = 99;

/// Tells the caller why something could not be done. Says whether it was.
async fn explain(term: &mut Session, outcome: Result<(), Refusal>) -> Result<bool, Ended> {
    match outcome {
        Ok(()) => Ok(true),
        Err(why) => message(term, &why.to_string()).await.map(|()| false),
    }
}

impl Call<'_> {
    fn talk(&self) -> &Talk {
        &self.services.talk
    }

    /// `None` while the sysop has talk switched off.
    pub fn talker(&self) -> Option<&Talker> {
        self.caller
            .talker
            .as_ref()
            .filter(|_| self.talk().config().enabled)
    }

    pub async fn start_talking(&mut self) {
        let signals = self.connection.signals.clone();
        self.caller.talker = self.talk().join(&self.node, signals).await;
    }

    pub fn stop_talking(&mut self) {
        if let Some(talker) = self.caller.talker.take() {
            self.talk().leave(&self.node, &talker);
        }
    }

    /// For a caller who leaves from the lobby, where every message has had its notice.
    pub fn note_messages_seen(&self, term: &Session) {
        if let Some(talker) = self.talker().filter(|_| !term.has_unshown_notices()) {
            self.talk().note_seen(talker);
        }
    }

    /// Opens each conversation that has an unread message, the oldest first.
    pub async fn read_messages(&self, term: &mut Session) -> Result<(), Ended> {
        let Some(talker) = self.talker() else {
            return Ok(());
        };
        for other in talker
            .correspondents()
            .iter()
            .rev()
            .filter(|it| it.unread > 0)
        {
            // Keys that were meant for a game or a menu must not become an answer.
            term.discard_keys();
            self.converse(term, talker, &other.speaker).await?;
        }
        Ok(())
    }

    pub async fn talk_menu(&self, term: &mut Session) -> Result<(), Ended> {
        let (talk, mut last) = (self.talk(), None);
        while let Some(talker) = self.talker() {
            let (config, settings) = (talk.config(), self.settings.get());
            let in_room = talk.in_room().await.len();
            let width = talk::name_width(term).saturating_sub(4).min(24);
            let offer = Offer {
                reply: talker
                    .next_to_answer()
                    .map(|it| (talk.name(&it.speaker, width), it.unread)),
                in_room: config.has_room.then_some(in_room),
                can_page: config.page_time.is_some(),
                refuses: talker.refuses_messages(),
            };
            let choosing = talk::choose(term, settings.decor.lobby.as_ref(), &offer, last);
            // A message that comes meanwhile changes whom the caller would answer.
            let choice = tokio::select! {
                biased;
                () = talker.arrival() => continue,
                choice = choosing => choice?,
            };
            last = Some(choice).filter(|&choice| choice == Choice::SwitchRefusing);
            match choice {
                Choice::Reply => {
                    if let Some(other) = talker.next_to_answer() {
                        self.converse(term, talker, &other.speaker).await?;
                    }
                }
                Choice::Send => self.send_a_line(term).await?,
                Choice::Room => {
                    let (calendar, caller) =
                        (&settings.config.calendar, Some((&self.node, talker)));
                    let outcome = chat(term, talk, calendar, caller).await?;
                    explain(term, outcome).await?;
                }
                Choice::Page => {
                    let may_page = talk.may_write(talker);
                    if talk.has_sysop(talker) || explain(term, may_page).await? {
                        self.converse(term, talker, &Speaker::Sysop).await?;
                    }
                }
                Choice::Ignore => self.edit_ignored(term, talker).await?,
                Choice::SwitchRefusing => {
                    explain(
                        term,
                        talk.set_refuses(&self.node, talker, !offer.refuses).await,
                    )
                    .await?;
                }
                Choice::Back => break,
            }
        }
        Ok(())
    }

    pub async fn send_a_line(&self, term: &mut Session) -> Result<(), Ended> {
        let Some(talker) = self.talker() else {
            return Ok(());
        };
        let has_messages = !talker.correspondents().is_empty();
        if (has_messages || explain(term, self.talk().may_write(talker)).await?)
            && let Some(other) = self.pick_someone(term, talker, "Send a line").await?
        {
            self.converse(term, talker, &other).await?;
        }
        Ok(())
    }

    /// Offers those with whom the caller has talked, those who are on, and a search for the rest.
    async fn pick_someone(
        &self,
        term: &mut Session,
        talker: &Talker,
        title: &str,
    ) -> Result<Option<Speaker>, Ended> {
        let (settings, everyone) = (self.settings.get(), self.nodes.list().await);
        let whereabouts = |speaker: &Speaker| {
            let on = everyone.iter().find(|on| on.is_of(speaker));
            on.map_or("Not on".to_owned(), |on| match on.takes_messages {
                true => format!(
                    "{}, node {}",
                    settings.catalog.location_title(on.door.as_deref()),
                    on.node
                ),
                false => "Takes no messages".to_owned(),
            })
        };
        let known = talker
            .correspondents()
            .into_iter()
            .map(|it| (it.speaker, it.unread));
        let on = everyone.iter().filter_map(|on| Some((on.speaker()?, 0)));
        let mut people: Vec<(Speaker, String)> = Vec::new();
        for (speaker, unread) in known.chain(on) {
            let is_listed = people.iter().any(|(listed, _)| *listed == speaker);
            if is_listed
                || speaker == *talker.speaker()
                || speaker == Speaker::Sysop
                || !talker.hears(&speaker)
            {
                continue;
            }
            let remark = match unread {
                0 => whereabouts(&speaker),
                _ => talk::new_messages(unread),
            };
            people.push((speaker, remark));
            if people.len() == MOST_LISTED {
                break;
            }
        }
        drop(everyone);
        match self
            .pick(term, title, &people, Some(('F', "Find a player")))
            .await?
        {
            Picked::Listed(index) => Ok(Some(people.swap_remove(index).0)),
            Picked::Other => self.find_speaker(term, talker, title).await,
            Picked::Back => Ok(None),
        }
    }

    async fn pick(
        &self,
        term: &mut Session,
        title: &str,
        people: &[(Speaker, String)],
        other: Option<(char, &str)>,
    ) -> Result<Picked, Ended> {
        let (settings, width) = (self.settings.get(), talk::name_width(term));
        let named = |(speaker, remark): &(Speaker, String)| {
            (self.talk().name(speaker, width), remark.clone())
        };
        let people = people.iter().map(named).collect();
        List {
            title,
            people,
            other,
        }
        .pick(term, settings.decor.lobby.as_ref())
        .await
    }

    async fn find_speaker(
        &self,
        term: &mut Session,
        talker: &Talker,
        title: &str,
    ) -> Result<Option<Speaker>, Ended> {
        let Some(start) = people::ask_name(term).await? else {
            return Ok(None);
        };
        let finding = self.store().read(move |db| {
            let found = players::beginning_with(db, &text::straighten(&start), MOST_FOUND)?;
            found
                .iter()
                .filter_map(|person| players::by_id(db, person.id).transpose())
                .collect()
        });
        let found: Vec<_> = match finding.await {
            Ok(found) => found,
            Err(error) => return explain(term, Err(error.into())).await.map(|_| None),
        };
        let found = found
            .into_iter()
            .map(|player| (Speaker::Player(player), String::new()));
        let mut found = Vec::from_iter(found.filter(|(other, _)| other != talker.speaker()));
        if found.is_empty() {
            return message(term, "No other player's name begins so.")
                .await
                .map(|()| None);
        }
        Ok(match self.pick(term, title, &found, None).await? {
            Picked::Listed(index) => Some(found.swap_remove(index).0),
            Picked::Other | Picked::Back => None,
        })
    }

    async fn edit_ignored(&self, term: &mut Session, talker: &Talker) -> Result<(), Ended> {
        loop {
            let ignored = match self.talk().ignored(talker).await {
                Ok(ignored) => ignored,
                Err(why) => return explain(term, Err(why)).await.map(drop),
            };
            let remark = |speaker| (speaker, "Choose to hear them again".to_owned());
            let mut ignored = Vec::from_iter(ignored.into_iter().map(remark));
            let adding = Some(('A', "Add someone"));
            let (other, ignores) = match self.pick(term, "Ignore list", &ignored, adding).await? {
                Picked::Listed(index) => (Some(ignored.swap_remove(index).0), false),
                Picked::Other => (self.pick_someone(term, talker, "Ignore whom?").await?, true),
                Picked::Back => return Ok(()),
            };
            if let Some(other) = other {
                set_ignores(term, self.talk(), talker, &other, ignores).await?;
            }
        }
    }
}

/// Says whether it was done.
async fn set_ignores(
    term: &mut Session,
    talk: &Talk,
    talker: &Talker,
    other: &Speaker,
    ignores: bool,
) -> Result<bool, Ended> {
    if ignores {
        term.withdraw_notices(&talk.heading(other));
    }
    explain(term, talk.set_ignores(talker, other, ignores).await).await
}
