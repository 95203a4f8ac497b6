//! Whether a caller may come onto the board, and into a door.

use std::time::Duration;

use kit::{Host, Lock, TAKING_OVER};
use term::{Ended, Session};

use super::record::visit_today;
use super::stay::Call;
use crate::catalog::{Door, Runner};
use crate::clock::Calendar;
use crate::config::USUAL_LEVEL;
use crate::lobby::Stop;
use crate::locks::NamedLock;
use crate::maintenance::Gate;
use crate::services::DoorHost;
use crate::store::StoreError;
use crate::store::moderation::{self, PlayerBan};

/// Leave to be in a door. Dropping it makes room for the next caller.
pub(super) struct Pass {
    pub level: u16,
    /// What is left of the door's own time for today, if it has any.
    pub time: Option<Duration>,
    /// In a door that counts its callers, with its number from 1.
    pub slot: Option<(u32, NamedLock)>,
    _visiting: Option<Lock>,
}

/// Why a caller is not let into a door.
pub(super) enum Refusal {
    /// The caller is told this, and the call goes on.
    Told(String),
    Ended(Ended),
}

impl From<Ended> for Refusal {
    fn from(ended: Ended) -> Self {
        Self::Ended(ended)
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        Self::Told(format!("The door cannot open just now: {error}."))
    }
}

/// What a banned player is told.
pub fn banned(ban: &PlayerBan, calendar: &Calendar) -> String {
    let until = ban.until.map_or(String::new(), |until| {
        let until = calendar.at_second(until).format("%-d %B %Y, %H:%M");
        format!(" until {until} ({})", calendar.name())
    });
    match &*ban.reason {
        "" => format!("The sysop has banned you from this board{until}."),
        reason => format!("The sysop has banned you from this board{until}. The reason: {reason}"),
    }
}

/// What a caller is told who has used up a door's time.
pub(super) fn out_of_time(door: &Door) -> String {
    let title = &door.info.short_title;
    format!("Your time in {title} is up for today. Please come back tomorrow.")
}

impl Call<'_> {
    pub async fn refuse_banned(&self) -> Result<(), Stop> {
        let Some(id) = self.caller.who.player().map(|player| player.id) else {
            return Ok(());
        };
        match self
            .store()
            .read(move |db| moderation::ban_of(db, id))
            .await?
        {
            Some(ban) => Err(Stop::Refused(banned(
                &ban,
                &self.settings.get().config.calendar,
            ))),
            None => Ok(()),
        }
    }

    pub async fn enter(
        &self,
        term: &mut Session,
        door: &Door,
        host: &DoorHost<'_>,
    ) -> Result<Pass, Refusal> {
        let (rules, name, title) = (door.rules, &door.info.name, &door.info.short_title);
        if !rules.guests && self.caller.who.player().is_none() {
            return Err(Refusal::Told(format!(
                "{title} is not open to guests. Log in or sign up to play it."
            )));
        }
        // A built-in door that asks for no level opens even if the database cannot be read.
        let level = match rules.level > 0 || door.is_external() {
            true => self.level().await?,
            false => USUAL_LEVEL,
        };
        if level < rules.level {
            return Err(Refusal::Told(format!(
                "{title} needs level {}, and yours is {level}. The sysop can raise it.",
                rules.level
            )));
        }
        let slots = match door.runner() {
            Runner::BuiltIn(_) => None,
            Runner::External(program) => {
                let calendar = &self.settings.get().config.calendar;
                let gate = Gate::new(self.home, &self.services.locks, program, calendar);
                gate.refusal()
                    .map_or(Ok(()), |closed| Err(Refusal::Told(closed)))?;
                program.slots()
            }
        };
        // The player's older call in this door may be on a dead line, using a slot or the time.
        let visiting = match slots.is_some() || rules.time_per_day.is_some() {
            true => take_over(term, door, host).await?,
            false => None,
        };
        let time = self.time_left_in(door).await?;
        if time.is_some_and(|time| time < Duration::from_secs(1)) {
            return Err(Refusal::Told(out_of_time(door)));
        }
        let full = || {
            Refusal::Told(format!(
                "{title} has as many callers as it can take. Please try again soon."
            ))
        };
        let slot = slots.map(|count| self.services.locks.take_slot(name, count).ok_or_else(full));
        Ok(Pass {
            level,
            time,
            slot: slot.transpose()?,
            _visiting: visiting,
        })
    }

    /// The sysop's word comes before the BBS's. It is read afresh, so a change holds at once.
    async fn level(&self) -> Result<u16, StoreError> {
        let own = match self.caller.who.player().map(|player| player.id) {
            Some(id) => {
                self.store()
                    .read(move |db| moderation::level(db, id))
                    .await?
            }
            None => None,
        };
        let from_bbs = self.drop_file.as_ref().and_then(|file| file.caller.level);
        Ok(own.or(from_bbs).unwrap_or(USUAL_LEVEL))
    }

    /// A guest's day is the call.
    async fn time_left_in(&self, door: &Door) -> Result<Option<Duration>, StoreError> {
        let Some(daily) = door.rules.time_per_day else {
            return Ok(None);
        };
        let visit = visit_today(door, &self.caller.who, &self.settings.get().config.calendar);
        let used = if visit.player.is_some() {
            let seconds = self.store().read(move |db| visit.seconds_used(db)).await?;
            Duration::from_secs(seconds.into())
        } else {
            self.trail.time_in(&visit.door)
        };
        Ok(Some(daily.saturating_sub(used)))
    }
}

async fn take_over(
    term: &mut Session,
    door: &Door,
    host: &DoorHost<'_>,
) -> Result<Option<Lock>, Refusal> {
    let locking = term.wait_for(TAKING_OVER, host.lock("visit")).await;
    // No door is started for a call that ended meanwhile.
    term.pause(Duration::ZERO).await?;
    match locking {
        Ok(None) => Err(Refusal::Told(format!(
            "You have {} open on another node.",
            door.info.title
        ))),
        Ok(lock) => Ok(lock),
        Err(error) => {
            tracing::warn!("{}: {error}", door.info.name);
            Ok(None)
        }
    }
}
