//! Reading the leaderboards that the lobby's pages show.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use chrono::NaiveDate;
use kit::widgets::replays::{self, Watchable};
use kit::widgets::scores::{unreadable, watchable};
use kit::{HostError, Week};
use term::{Ended, Session};

use super::stay::Call;
use crate::catalog::{Directory, Door, Doors, Listed};
use crate::ids::PlayerId;
use crate::lobby::Stop;
use crate::lobby::hall::{self, PastWinner};
use crate::lobby::panels::{Favourites, Leaders};
use crate::lobby::scores::{self, Weekly};
use crate::services::DoorHost;
use crate::settings::Settings;
use crate::store::{Store, standings};

/// How many weeks the hall of fame goes back. With many doors it is fewer, to keep to about so
/// many lines.
const HALL_WEEKS: std::ops::RangeInclusive<usize> = 8..=104;
const HALL_LINES: usize = 1000;
/// More leaderboards than this are chosen from a list, and not leafed through.
const MOST_LEAFED: usize = 6;
/// The lobby looks for leaders in so many doors, the most popular first.
const MOST_LEADERS: usize = 16;
/// A door that has a winner for each story goes back only until it has so many.
const MOST_WINNERS: usize = 5000;

impl Call<'_> {
    pub async fn show_scores(
        &self,
        term: &mut Session,
        settings: &Settings,
        directory: &Directory,
    ) -> Result<(), Ended> {
        let (store, week) = (self.store(), settings.config.calendar.week());
        let ranked = Vec::from_iter(directory.doors().filter(|listed| listed.door.ranked));
        let doors = Vec::from_iter(ranked.iter().map(|listed| listed.door.clone()));
        if doors.len() <= MOST_LEAFED {
            return self.show_tables(term, settings, &doors).await;
        }
        let reading = store.read_long(move |db| {
            let leaders = doors
                .iter()
                .map(|door| standings::leader(db, &door.info, week, None));
            leaders.collect::<Result<Vec<_>, _>>()
        });
        let mut leaders = match reading.await {
            Ok(leaders) => Vec::from_iter(ranked.into_iter().zip(leaders)),
            Err(error) => return unreadable(term, &error.into()).await,
        };
        leaders.sort_by_key(|(_, leader)| leader.is_none());
        let mut last = 0;
        while let Some(door) = scores::choose(term, &settings.decor, &leaders, &mut last).await? {
            self.show_tables(term, settings, &[door]).await?;
        }
        Ok(())
    }

    async fn show_tables(
        &self,
        term: &mut Session,
        settings: &Settings,
        doors: &[Arc<Door>],
    ) -> Result<(), Ended> {
        let today = settings.config.calendar.now().date_naive();
        let asker = self.caller.who.player().map(|player| player.id);
        let tables = match this_week(self.store(), doors, today, asker).await {
            Ok(tables) => tables,
            Err(error) => return unreadable(term, &error).await,
        };
        let hosts = self.hosts(settings, doors.iter());
        let games = Vec::from_iter(tables.iter().map(|(table, (standings, winners))| {
            watchable(&hosts[table.door_name()], table, standings, winners)
        }));
        scores::show(term, &settings.decor, today, &tables, &games).await
    }

    /// By the door's name. A replay is read through the host of its door.
    fn hosts<'a>(
        &'a self,
        settings: &'a Settings,
        doors: impl Iterator<Item = &'a Arc<Door>>,
    ) -> HashMap<&'a str, DoorHost<'a>> {
        let host = |door| DoorHost::new(self.services, settings, door, &self.caller);
        doors.map(|door| (&*door.info.name, host(door))).collect()
    }

    /// Shows the game that a link on the web names.
    pub async fn show_replay(&self, term: &mut Session, door: &str, game: i64) -> Result<(), Stop> {
        let settings = self.settings.get();
        let door = settings.catalog.on(self.node.id()).find(door)?;
        term.set_theme(settings.decor.themes.door(&door.info));
        let host = DoorHost::new(self.services, &settings, door, &self.caller);
        Ok(replays::watch(term, &host, game).await?)
    }

    pub async fn show_hall(&self, term: &mut Session, settings: &Settings) -> Result<(), Ended> {
        let ranked = settings.catalog.on(self.node.id()).ranked();
        let week = settings.config.calendar.week();
        match hall_of_fame(self.store(), ranked.clone(), week).await {
            Ok(winners) => {
                let hosts = self.hosts(settings, ranked.iter());
                let games = Vec::from_iter(winners.iter().filter_map(|(week, table, winner)| {
                    let remark = format!("{week} {}", table.name);
                    Watchable::new(hosts.get(table.door_name())?, table, winner, remark)
                }));
                hall::show(
                    term,
                    &settings.decor,
                    &ranked,
                    week.previous(),
                    &winners,
                    &games,
                )
                .await
            }
            Err(error) => unreadable(term, &error).await,
        }
    }
}

/// Empty if the database cannot be read: the lobby works without them.
pub(super) async fn leaders<'a>(
    store: &Store,
    directory: &'a Directory,
    favourites: &Favourites<'a>,
    week: Week,
) -> Vec<Leaders<'a>> {
    let is_popular = |listed: &&Listed| {
        favourites
            .popular
            .iter()
            .any(|own| std::ptr::eq(*own, *listed))
    };
    let others = directory.doors().filter(|listed| !is_popular(listed));
    let doors = favourites.popular.iter().copied().chain(others);
    let doors = Vec::from_iter(doors.filter(|listed| listed.door.ranked).take(MOST_LEADERS));
    let infos = Vec::from_iter(doors.iter().map(|listed| listed.door.info.clone()));
    let reading = store.read(move |db| {
        let leader = |door, week| standings::leader(db, door, week, None);
        let both = infos
            .iter()
            .map(|door| Ok((leader(door, week)?, leader(door, week.previous())?)));
        both.collect::<Result<Vec<_>, _>>()
    });
    let found = doors.into_iter().zip(reading.await.unwrap_or_default());
    found
        .map(|(listed, (this_week, last_week))| Leaders {
            listed,
            this_week,
            last_week,
        })
        .collect()
}

/// A mode is left out while it has nothing to show.
async fn this_week(
    store: &Store,
    doors: &[Arc<Door>],
    today: NaiveDate,
    asker: Option<PlayerId>,
) -> Result<Vec<Weekly>, HostError> {
    let mut tables = Vec::new();
    for door in doors {
        for table in door.info.tables().cloned().map(Arc::new) {
            let (info, top) = (table.clone(), door.top_scores);
            let reading =
                store.read_long(move |db| standings::weekly(db, &info, today, top, asker));
            let (standings, winners) = reading.await?;
            if table.mode_name().is_none() || !standings.top.is_empty() || !winners.is_empty() {
                tables.push((table, (standings, winners)));
            }
        }
    }
    Ok(tables)
}

async fn hall_of_fame(
    store: &Store,
    doors: Doors,
    week: Week,
) -> Result<Arc<Vec<PastWinner>>, HostError> {
    let key = format!("hall of fame {week} {}", doors.names());
    let weeks = (HALL_LINES / doors.len().max(1)).clamp(*HALL_WEEKS.start(), *HALL_WEEKS.end());
    let reading = store.read_shared(key, move |db| {
        let mut winners = Vec::new();
        for door in doors.tables() {
            let past = standings::past_winners(db, &door, week, weeks, MOST_WINNERS)?.into_iter();
            winners.extend(past.map(|(week, winner)| (week, door.clone(), winner)));
        }
        winners.sort_by_key(|&(week, ..)| Reverse(week));
        Ok(winners)
    });
    Ok(reading.await?)
}
