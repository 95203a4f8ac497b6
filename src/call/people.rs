//! The pages about other callers: the wall, the last callers, and each player's own.

use std::sync::Arc;

use kit::widgets::message;
use term::{Ended, Session};

use super::stay::Call;
use crate::badges;
use crate::career::Career;
use crate::catalog::Door;
use crate::ids::{Person, PlayerId};
use crate::lobby::people::{self, Choice, MOST_LISTED};
use crate::lobby::profile::{self, Profile};
use crate::lobby::wall;
use crate::store::{self, StoreError, calls, players, visits};

/// Why a page is not shown to its end.
enum Interruption {
    Ended(Ended),
    Store(StoreError),
}

impl From<Ended> for Interruption {
    fn from(ended: Ended) -> Self {
        Self::Ended(ended)
    }
}

impl From<StoreError> for Interruption {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

type Shown = Result<(), Interruption>;

impl Call<'_> {
    /// For a caller who came straight to a door, the last callers are `only` that door's.
    pub async fn meet_people(
        &self,
        term: &mut Session,
        only: Option<&Arc<Door>>,
    ) -> Result<(), Ended> {
        loop {
            let (settings, own) = (self.settings.get(), self.caller.who.player());
            let (art, wall_lines) = (
                settings.decor.lobby.as_ref(),
                settings.config.community.wall_lines,
            );
            let shown = match (
                people::choose(term, art, wall_lines.is_some(), own.is_some()).await?,
                own,
            ) {
                (Choice::Wall, _) => self.wall(term).await,
                (Choice::LastCallers, _) => self.last_callers(term, only).await,
                (Choice::OwnPage, Some(own)) => self.profile(term, own.id).await,
                (Choice::Find, _) => self.find_player(term).await,
                _ => return Ok(()),
            };
            match shown {
                Ok(()) => {}
                Err(Interruption::Ended(ended)) => return Err(ended),
                Err(Interruption::Store(error)) => {
                    message(term, &format!("That did not work: {error}.")).await?
                }
            }
        }
    }

    async fn wall(&self, term: &mut Session) -> Shown {
        let store = self.store();
        loop {
            let lines = store
                .read(|db| store::wall::latest(db, store::wall::KEPT))
                .await?;
            let lines = Vec::from_iter(lines.into_iter().map(|line| (line.by, line.text)));
            if !wall::read(term, &lines).await? {
                return Ok(());
            }
            let Some(limit) = self.settings.get().config.community.wall_lines else {
                return Ok(());
            };
            let Some(id) = self.caller.who.player().map(|player| player.id) else {
                message(
                    term,
                    "Guests can only read the wall. Sign up to write on it.",
                )
                .await?;
                continue;
            };
            let mut allowed = store
                .read(move |db| store::wall::may_write(db, id, limit))
                .await?;
            if allowed && let Some(line) = wall::write(term, &lines).await? {
                allowed = store
                    .write(move |db| store::wall::write(db, id, &line, limit))
                    .await?;
            }
            if !allowed {
                message(
                    term,
                    "You have written all that you may in one day. Leave some wall for the others.",
                )
                .await?;
            }
        }
    }

    async fn last_callers(&self, term: &mut Session, only: Option<&Arc<Door>>) -> Shown {
        let (door, calendar) = (
            only.map(|door| door.info.name.to_string()),
            self.settings.get().config.calendar.clone(),
        );
        let reading = self.store().read_long(move |db| {
            let callers = match door {
                Some(door) => visits::last_callers(db, &door, MOST_LISTED)?,
                None => calls::last_callers(db, MOST_LISTED as u32)?,
            };
            let with_time = |(id, time)| {
                Ok(players::person(db, id)?.map(|person| (person, Some(calendar.at_second(time)))))
            };
            callers
                .into_iter()
                .map(with_time)
                .filter_map(Result::transpose)
                .collect()
        });
        let callers: Vec<_> = reading.await?;
        self.browse(
            term,
            "Last callers",
            &callers,
            "Nobody has called before you.",
        )
        .await
    }

    async fn find_player(&self, term: &mut Session) -> Shown {
        let Some(start) = people::ask_name(term).await? else {
            return Ok(());
        };
        let finding = self.store().read(move |db| {
            players::beginning_with(db, &text::straighten(&start), MOST_LISTED as u32)
        });
        match &finding.await?[..] {
            [only] => self.profile(term, only.id).await,
            found => {
                let found = Vec::from_iter(found.iter().map(|person| (person.clone(), None)));
                self.browse(term, "Players", &found, "No player's name begins so.")
                    .await
            }
        }
    }

    async fn browse(
        &self,
        term: &mut Session,
        title: &str,
        people: &[(Person, Option<kit::Moment>)],
        nobody: &str,
    ) -> Shown {
        if people.is_empty() {
            return Ok(message(term, nobody).await?);
        }
        let (settings, mut last) = (self.settings.get(), 0);
        while let Some(id) = people::pick(
            term,
            settings.decor.lobby.as_ref(),
            title,
            people,
            &mut last,
        )
        .await?
        {
            self.profile(term, id).await?;
        }
        Ok(())
    }

    async fn profile(&self, term: &mut Session, id: PlayerId) -> Shown {
        let settings = self.settings.get();
        let (doors, calendar) = (
            settings.catalog.on(self.node.id()).clone(),
            &settings.config.calendar,
        );
        let (week, is_own) = (
            calendar.week(),
            self.caller.who.player().is_some_and(|own| own.id == id),
        );
        let reading = self.store().read_long(move |db| {
            let career = Career::read(db, &doors, id, week)?;
            let badges = badges::progress(db, id, Some(&career), &doors)?;
            Ok(players::person(db, id)?.map(|person| Profile {
                person,
                career,
                badges,
                is_own,
            }))
        });
        let profile = reading.await?.ok_or(StoreError::Conflict)?;
        Ok(profile::show(term, calendar, &profile).await?)
    }
}
