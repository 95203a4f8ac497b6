//! Where this process's callers find tables: in the daemon's hall if there is a daemon, so that
//! everyone meets, and otherwise in a hall of their own.

mod client;
mod keeper;
mod server;
mod wire;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kit::HostError;
use kit::matches::{Chair, Entrant, Hall, PlayerNumber, Room, Wish};

use crate::catalog::Door;
use crate::home::Home;
use crate::settings::CurrentSettings;
use crate::store::Store;
use crate::unsaved::Unsaved;
use keeper::Keeper;
use wire::Question;

pub struct Matches {
    home: Home,
    settings: CurrentSettings,
    hall: Hall,
    is_daemon: AtomicBool,
}

impl Matches {
    pub fn new(
        home: &Home,
        settings: &CurrentSettings,
        store: &Store,
        unsaved: &Arc<Unsaved>,
    ) -> Arc<Self> {
        let keeper = Keeper {
            settings: settings.clone(),
            store: store.clone(),
            unsaved: unsaved.clone(),
        };
        Arc::new(Self {
            home: home.clone(),
            settings: settings.clone(),
            hall: Hall::new(Arc::new(keeper)),
            is_daemon: AtomicBool::new(false),
        })
    }

    /// For the daemon: lets the callers of local doors sit in this hall.
    pub fn serve(self: &Arc<Self>) -> anyhow::Result<()> {
        self.is_daemon.store(true, Ordering::Relaxed);
        server::start(self.clone())
    }

    async fn daemon(&self) -> Option<client::Connection> {
        match self.is_daemon.load(Ordering::Relaxed) {
            true => None,
            false => client::Connection::open(&self.home).await,
        }
    }

    /// `None` if no other caller can be met.
    pub async fn tables(&self, door: &str, player: Option<PlayerNumber>) -> Option<Vec<Arc<Room>>> {
        if self.is_daemon.load(Ordering::Relaxed) {
            return Some(self.hall.list(door, player));
        }
        let question = Question::Tables(door.to_owned(), player);
        self.daemon().await?.look_up(question).await
    }

    /// The door in which a match that is under way has a seat of this player's.
    pub async fn door_with_seat(&self, player: PlayerNumber) -> Option<String> {
        match self.daemon().await {
            Some(daemon) => daemon.look_up(Question::DoorWithSeat(player)).await?,
            None => self.hall.door_with_seat(player).map(str::to_owned),
        }
    }

    pub async fn sit(&self, door: &Door, entrant: Entrant, wish: Wish) -> Result<Chair, HostError> {
        if let Some(daemon) = self.daemon().await
            && let Some(outcome) = daemon.sit(&door.info.name, entrant.clone(), wish).await
        {
            return outcome;
        }
        let contest = door.contest().ok_or_else(HostError::no_such_mode)?;
        self.hall.sit(contest, entrant, wish).await
    }

    /// Stops every match here where it stands. The future ends when all are stored.
    pub fn close(&self) -> impl Future<Output = ()> + use<> {
        self.hall.close()
    }
}
