//! A caller's way through the lobby: reading what each page shows, and acting on the choice.

use std::cmp::Reverse;
use std::sync::Arc;

use kit::widgets::message;
use kit::widgets::scores::unreadable;
use kit::{HostError, Week};
use term::{Ended, Session, Visibility};

use super::stay::Call;
use crate::catalog::{Catalog, Door, Doors};
use crate::ids::{PlayerId, Via};
use crate::inbox::Calls;
use crate::lobby::hall::PastWinner;
use crate::lobby::menu::{self, Choice, Leaders, Lobby};
use crate::lobby::scores::Weekly;
use crate::lobby::who::Callers;
use crate::lobby::{Stop, goodbye, hall, preferences, scores, watch};
use crate::nodes::Presence;
use crate::settings::Settings;
use crate::store::{Store, players, standings};

/// How many weeks of each door the hall of fame goes back.
const HALL_WEEKS: usize = 104;

/// Where a caller goes from the lobby.
pub(super) enum Next {
    /// With the settings that it belongs to.
    Door(Arc<Door>, Arc<Settings>),
    LogIn,
    Goodbye,
}

impl Call<'_> {
    /// Shows pages until the caller leaves them. `last_door` is the one that Enter picks.
    pub async fn lobby(&self, term: &mut Session, last_door: &mut usize) -> Result<Next, Stop> {
        let (store, node, who) = (self.store(), self.node.id(), &self.caller.who);
        loop {
            let settings = self.settings.get();
            let (doors, calendar) = (settings.catalog.on(node), &settings.config.calendar);
            term.set_theme(settings.decor.themes.board());
            let lobby = Lobby {
                art: settings.decor.lobby.as_ref(),
                board: &settings.config.board,
                who,
                node,
                doors,
                leaders: &leaders(store, doors.ranked(), calendar.week()).await,
                // A local door has no other caller in its process.
                can_watch: self.connection.via != Via::Door,
                default: *last_door,
            };
            match menu::choose(term, &lobby).await? {
                Choice::Door(index) => {
                    *last_door = index;
                    return Ok(Next::Door(doors[index].clone(), settings.clone()));
                }
                Choice::Scores => {
                    let asker = who.player().map(|player| player.id);
                    let week = calendar.week();
                    match this_week(store, doors.ranked(), week, asker).await {
                        Ok(tables) => scores::show(term, &settings.decor, week, &tables).await?,
                        Err(error) => unreadable(term, &error).await?,
                    }
                }
                Choice::HallOfFame => {
                    let (ranked, week) = (doors.ranked(), calendar.week());
                    match hall_of_fame(store, ranked.clone(), week).await {
                        Ok(winners) => {
                            hall::show(term, &settings.decor, &ranked, week.previous(), &winners)
                                .await?
                        }
                        Err(error) => unreadable(term, &error).await?,
                    }
                }
                Choice::Who => {
                    let everyone = self.nodes.list().await;
                    let callers = callers(store, &settings.catalog, everyone).await;
                    callers.show(term, node).await?;
                }
                Choice::Watch => self.watch(term, &settings.catalog).await?,
                Choice::Preferences => {
                    if preferences::edit(term).await? {
                        self.store_preferences(term).await;
                    }
                }
                Choice::Password => self.change_password(term).await?,
                Choice::LogIn => return Ok(Next::LogIn),
                Choice::Goodbye => {
                    goodbye::show(term, &settings).await;
                    return Ok(Next::Goodbye);
                }
            }
        }
    }

    /// Whoever else knew the old password may be on, so the player's other calls end.
    async fn change_password(&self, term: &mut Session) -> Result<(), Stop> {
        if let Some(player) = self.caller.who.player()
            && self.login.change_password(term, player).await?
        {
            let (id, except) = (player.id, Some(self.node.id()));
            let others = Calls::Player { id, except };
            self.nodes.end(others, Ended::PasswordChanged);
            message(term, "Your password is changed.").await?;
        }
        Ok(())
    }

    async fn watch(&self, term: &mut Session, catalog: &Catalog) -> Result<(), Ended> {
        let (nodes, needs) = (self.nodes, Visibility::Public);
        let callers = callers(self.store(), catalog, nodes.here()).await;
        if let Some(node) = watch::choose(term, &callers).await?
            && let Some(why) = watch::follow(term, node, nodes.watch(node, needs), needs).await?
        {
            message(term, why).await?;
        }
        Ok(())
    }
}

/// If the database cannot say whether the board has a BBS, tags are shown: that is the safe side.
async fn callers<'a>(store: &Store, catalog: &'a Catalog, on: Vec<Presence>) -> Callers<'a> {
    let board_has_bbs = store.read(players::board_has_bbs).await.unwrap_or(true);
    Callers {
        on,
        board_has_bbs,
        catalog,
    }
}

/// Empty if the database cannot be read: the lobby works without them.
async fn leaders(store: &Store, doors: Doors, week: Week) -> Vec<Leaders> {
    let reading = store.read(move |db| {
        let leaders = doors.infos().into_iter().map(|door| {
            Ok(Leaders {
                this_week: standings::leader(db, &door, week, None)?,
                last_week: standings::leader(db, &door, week.previous(), None)?,
                door,
            })
        });
        leaders.collect()
    });
    reading.await.unwrap_or_default()
}

async fn this_week(
    store: &Store,
    doors: Doors,
    week: Week,
    asker: Option<PlayerId>,
) -> Result<Vec<Weekly>, HostError> {
    let mut tables = Vec::new();
    for door in doors.iter() {
        let (info, top) = (door.info.clone(), door.top_scores);
        let reading = store.read_long(move |db| standings::weekly(db, &info, week, top, asker));
        tables.push((door.info.clone(), reading.await?));
    }
    Ok(tables)
}

async fn hall_of_fame(
    store: &Store,
    doors: Doors,
    week: Week,
) -> Result<Arc<Vec<PastWinner>>, HostError> {
    let key = format!("hall of fame {week} {}", doors.names());
    let reading = store.read_shared(key, move |db| {
        let mut winners = Vec::new();
        for door in doors.infos() {
            let past = standings::past_winners(db, &door, week, HALL_WEEKS)?.into_iter();
            winners.extend(past.map(|(week, winner)| (week, door.clone(), winner)));
        }
        winners.sort_by_key(|&(week, ..)| Reverse(week));
        Ok(winners)
    });
    Ok(reading.await?)
}
