//! All the tables of one process, and what they ask of the host.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use tokio::sync::{mpsc, oneshot, watch};

use super::gathering::{Arrival, Gathering};
use super::table::Table;
use super::table_list::TableList;
use super::{Chair, Contest, Entrant, ORDERS, PlayerNumber, Room, Sight, TableId, Wish};
use crate::replay::Replay;
use crate::{DoorInfo, HostError, Moment, Score};

/// One player's share of a match.
#[derive(Clone, Debug)]
pub struct Share {
    pub entrant: Entrant,
    pub score: Score,
    pub replay: Option<Vec<u8>>,
    /// The player's place, if the match is rated.
    pub rated_place: Option<usize>,
}

/// What tables need of the host.
#[async_trait]
pub trait Scorekeeper: Send + Sync {
    fn now(&self) -> Moment;

    fn seed(&self) -> u64;

    /// Any one of the table's recent games that has a replay.
    async fn recorded_game(&self, table: &DoorInfo) -> Option<Replay>;

    /// Stores all the shares in one transaction, and gives each player's rating afterwards.
    /// After an error the host keeps the result until it can be stored.
    async fn store(
        &self,
        table: &DoorInfo,
        shares: Vec<Share>,
    ) -> Result<Vec<Option<i64>>, HostError>;
}

/// The way in to one table's task.
struct Doorway {
    door: &'static str,
    arrivals: mpsc::Sender<Arrival>,
    sights: watch::Receiver<Sight>,
}

/// `None` once the hall has closed.
type Doorways = Option<BTreeMap<TableId, Doorway>>;

#[derive(Clone)]
pub struct Hall {
    tables: Arc<Mutex<Doorways>>,
    table_list: TableList,
    keeper: Arc<dyn Scorekeeper>,
}

impl Hall {
    pub fn new(keeper: Arc<dyn Scorekeeper>) -> Self {
        Self {
            tables: Arc::new(Mutex::new(Some(BTreeMap::new()))),
            table_list: TableList::default(),
            keeper,
        }
    }

    fn tables(&self) -> MutexGuard<'_, Doorways> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Once the hall has closed, tables may still be storing their results, but nobody can join one.
    fn joinable_tables(&self) -> Option<&TableList> {
        self.tables().is_some().then_some(&self.table_list)
    }

    /// The tables of one door that matter most to this player, by number.
    pub fn list(&self, door: &str, player: Option<PlayerNumber>) -> Vec<Arc<Room>> {
        let list = self.joinable_tables();
        list.map_or_else(Vec::new, |list| list.for_player(door, player))
    }

    /// The door in which a match that is under way has a seat of this player's.
    pub fn door_with_seat(&self, player: PlayerNumber) -> Option<&'static str> {
        self.joinable_tables()?.door_with_seat(player)
    }

    pub async fn sit(
        &self,
        contest: Arc<dyn Contest>,
        entrant: Entrant,
        wish: Wish,
    ) -> Result<Chair, HostError> {
        let (orders, receiver) = mpsc::channel(ORDERS);
        let (reply, answer) = oneshot::channel();
        let arrival = Arrival {
            entrant,
            wants_seat: !matches!(wish, Wish::Watch(_)),
            orders: receiver,
            reply,
        };
        let closed = || HostError("That table has closed.".into());
        let sights = match wish {
            Wish::Open => self.open(contest, arrival)?,
            Wish::Join(id) | Wish::Watch(id) => {
                let door = contest.info().table.door_name();
                let (arrivals, sights) = (self.tables().as_ref())
                    .and_then(|tables| tables.get(&id).filter(|table| table.door == door))
                    .map(|table| (table.arrivals.clone(), table.sights.clone()))
                    .ok_or_else(closed)?;
                arrivals.send(arrival).await.map_err(|_| closed())?;
                sights
            }
        };
        Ok(Chair {
            number: answer.await.map_err(|_| closed())??,
            orders,
            sights,
        })
    }

    fn open(
        &self,
        contest: Arc<dyn Contest>,
        opener: Arrival,
    ) -> Result<watch::Receiver<Sight>, HostError> {
        let refusal = |why: &str| HostError(why.into());
        let mut tables = self.tables();
        let tables = (tables.as_mut()).ok_or_else(|| refusal("The server is shutting down."))?;
        let id = (1..=TableId::MAX).find(|id| !tables.contains_key(id));
        let id = id.ok_or_else(|| refusal("There is no room for another table."))?;
        let (arrivals, receiver) = mpsc::channel(1);
        let door = contest.info().table.door_name();
        let list_entry = self.table_list.entry(door, id);
        let (gathering, sights) = Gathering::new(list_entry, contest.info(), receiver);
        let doorway = Doorway {
            door,
            arrivals,
            sights: sights.clone(),
        };
        tables.insert(id, doorway);
        let table = Table::new(contest, self.keeper.clone(), gathering);
        let (hall, running) = (self.clone(), tokio::spawn(table.run(opener)));
        // A task of its own frees the number even if the game panics. By then the table has been
        // dropped, and its entry in the list with it.
        tokio::spawn(async move {
            running.await.ok();
            hall.tables().as_mut().map(|tables| tables.remove(&id))
        });
        Ok(sights)
    }

    /// Stops every match where it stands, unrated. The future ends when all are stored.
    pub fn close(&self) -> impl Future<Output = ()> + use<> {
        let tables = self.tables().take().into_iter().flatten();
        let sights = Vec::from_iter(tables.map(|(_, table)| table.sights));
        async {
            for mut sights in sights {
                while sights.changed().await.is_ok() {}
            }
        }
    }
}
