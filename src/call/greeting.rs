//! Greeting a player, and awarding the badges that a visit has earned.

use std::sync::Arc;

use term::{Ended, Session, Signal};

use super::stay::Call;
use crate::badges::{self, State};
use crate::bulletins::NEWS;
use crate::catalog::{Door, Doors, Runner};
use crate::chronicle::{self, Report};
use crate::greeting::Greeting;
use crate::ids::PlayerId;
use crate::lobby::greeting::{self, Detour, Page};
use crate::services::DoorHost;
use crate::settings::Settings;
use crate::store::{SqlResult, careers};

/// The greeting has so many lines of other people's news, found among so many.
const NEWS_LINES: usize = 3;
const NEWS_SEARCHED: u32 = 20;

impl Call<'_> {
    /// Greets a player who is on the way to the lobby, or to `only` that door. If the database
    /// cannot be read, the call goes on without.
    pub async fn greet(&self, term: &mut Session, only: Option<&Arc<Door>>) -> Result<(), Ended> {
        let Some(player) = self.caller.who.player() else {
            return Ok(());
        };
        let settings = self.settings.get();
        let (id, open) = (player.id, settings.catalog.on(self.node.id()).clone());
        let (calendar, name) = (
            settings.config.calendar.clone(),
            only.map(|door| door.info.name.to_string()),
        );
        let reading = self.store().read_long(move |db| {
            let greeting = Greeting::read(db, id, &open, name.as_deref(), &calendar)?;
            if !greeting.is_worth_showing() {
                return Ok((greeting, Vec::new(), open.only(|_| false)));
            }
            let news = chronicle::latest(db, &open, &calendar, name.as_deref(), NEWS_SEARCHED)?;
            Ok((
                greeting,
                of_others(news, id),
                played(db, id, &open, name.as_deref())?,
            ))
        });
        let Ok((greeting, news, played)) = reading.await else {
            return Ok(());
        };
        if greeting.changes_anything() {
            let (services, told) = (self.services.clone(), greeting.clone());
            self.services.shutdown.spawn(async move {
                services.store.write(move |db| told.store(db)).await.ok();
                services.bulletins.mark(NEWS);
            });
        }
        if !greeting.is_worth_showing() {
            return Ok(());
        }
        let page = Page {
            name: &player.name,
            greeting: &greeting,
            reminders: &self.reminders(&settings, &played).await,
            news: &news,
        };
        while let Some(detour) = greeting::show(term, &page).await? {
            match detour {
                Detour::News => self.read_news_of(term, only).await?,
                Detour::People => self.meet_people(term, only).await?,
            }
        }
        Ok(())
    }

    async fn reminders(&self, settings: &Settings, doors: &Doors) -> Vec<String> {
        let mut reminders = Vec::new();
        for door in doors.iter() {
            if let Runner::BuiltIn(game) = door.runner() {
                let host = DoorHost::new(self.services, settings, door, &self.caller);
                if let Some(contest) = game.matches() {
                    reminders.extend(kit::matches::reminder(contest.info(), &host).await);
                }
                reminders.extend(game.reminder(&host).await);
            }
        }
        reminders
    }

    /// Looks, beside the call, for the door's badges that the player now has. The player is told
    /// at once if the call `goes_on`, and otherwise in the next greeting. A local door waits for this
    /// before it exits.
    pub fn award_badges(&self, door: Arc<Door>, goes_on: bool) {
        let Some(player) = self
            .caller
            .who
            .player()
            .filter(|_| !door.badges().is_empty())
        else {
            return;
        };
        let (id, services, call) = (
            player.id,
            self.services.clone(),
            self.connection.signals.clone(),
        );
        self.services.shutdown.spawn(async move {
            let reading = services
                .store
                .read_long(move |db| badges::progress(db, id, None, &[door]));
            let mut due = reading.await.unwrap_or_default();
            due.retain(|badge| badge.state == State::Due);
            if due.is_empty() {
                return;
            }
            let titles = Vec::from_iter(due.iter().map(|badge| badge.title)).join(", ");
            let told = goes_on && call.send(Signal::Notice(format!("New badge: {titles}!")));
            let awarding = move |db: &_| due.iter().try_for_each(|badge| badge.award(db, id, told));
            services.store.write(awarding).await.ok();
            services.bulletins.mark(NEWS);
        });
    }
}

fn of_others(mut news: Vec<Report>, player: PlayerId) -> Vec<Report> {
    news.retain(|report| report.player != player);
    news.truncate(NEWS_LINES);
    news
}

/// The built-in doors of which a player is reminded: the one being entered, or those in which
/// they have ever scored.
fn played(
    db: &rusqlite::Connection,
    player: PlayerId,
    open: &Doors,
    only: Option<&str>,
) -> SqlResult<Doors> {
    let names = match only {
        Some(only) => vec![only.to_owned()],
        None => careers::doors(db, player)?,
    };
    Ok(open.only(|door| names.iter().any(|name| *name == door.info.name)))
}
