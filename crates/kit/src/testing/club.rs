//! Several players of one door who can meet in its matches, in memory.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use async_trait::async_trait;

use super::MemoryHost;
use crate::matches::{
    Chair, Contest, Contestant, Entrant, Hall, Invitee, Matchmaker, PlayerNumber, Room,
    Scorekeeper, SeatKind, Share, Wish,
};
use crate::replay::Replay;
use crate::{Change, Door, DoorInfo, Host, HostError, Moment, PlayerKind, Standings};

/// Real tables, whose results go to each player's own [`MemoryHost`]. Nobody gets a rating.
pub struct Club {
    info: DoorInfo,
    contest: Arc<dyn Contest>,
    hall: Hall,
    register: Arc<Register>,
}

/// A player's number is their place among the hosts.
#[derive(Default)]
struct Register {
    hosts: Mutex<Vec<Weak<MemoryHost>>>,
    /// The first match has the seed 1, and so on.
    matches: AtomicU64,
    results: Mutex<Vec<Vec<Share>>>,
}

impl Register {
    fn hosts(&self) -> Vec<(PlayerNumber, Arc<MemoryHost>)> {
        let hosts = self.hosts.lock().unwrap();
        let alive = |(number, host): (_, &Weak<_>)| Some((number, host.upgrade()?));
        (0..).zip(&*hosts).filter_map(alive).collect()
    }
}

impl Club {
    /// Panics if the door has no matches.
    pub fn new(info: &DoorInfo, door: &dyn Door) -> Arc<Self> {
        let register = Arc::<Register>::default();
        Arc::new(Self {
            info: info.clone(),
            contest: door.matches().expect("the door has matches"),
            hall: Hall::new(register.clone()),
            register,
        })
    }

    /// A new player. Enter the door with the same host again to call back after a hang-up.
    pub fn host(self: &Arc<Self>, name: &str, kind: PlayerKind) -> Arc<MemoryHost> {
        let mut hosts = self.register.hosts.lock().unwrap();
        let number = (kind != PlayerKind::Guest).then_some(hosts.len() as PlayerNumber);
        let membership = Membership {
            club: Some(self.clone()),
            name: name.to_owned(),
            number,
        };
        let host = MemoryHost::of_member(&self.info, kind, membership);
        hosts.push(Arc::downgrade(&host));
        host
    }

    /// What has been stored of each match.
    pub fn results(&self) -> Vec<Vec<Share>> {
        self.register.results.lock().unwrap().clone()
    }

    pub fn hall(&self) -> &Hall {
        &self.hall
    }
}

#[async_trait]
impl Scorekeeper for Register {
    fn now(&self) -> Moment {
        self.hosts().first().expect("somebody plays").1.now()
    }

    fn seed(&self) -> u64 {
        self.matches.fetch_add(1, Ordering::Relaxed) + 1
    }

    async fn recorded_game(&self, table: &DoorInfo) -> Option<Replay> {
        for (_, host) in self.hosts() {
            let scores = host.state().scores.clone();
            let latest = (scores.iter()).rposition(|it| it.mode.as_deref() == table.mode_name());
            if let Some(game) = latest {
                return host.replay(game as i64).await.ok()?;
            }
        }
        None
    }

    async fn store(&self, _: &DoorInfo, shares: Vec<Share>) -> Result<Vec<Option<i64>>, HostError> {
        self.results.lock().unwrap().push(shares.clone());
        for (number, host) in self.hosts() {
            if let Some(share) = shares.iter().find(|it| it.entrant.player == Some(number)) {
                let mut change = Change::default().score(share.score.clone()).must_last();
                change.replay.clone_from(&share.replay);
                host.commit(change).await?;
            }
        }
        Ok(vec![None; shares.len()])
    }
}

/// One player's way to the club, if there is one.
pub(super) struct Membership {
    club: Option<Arc<Club>>,
    pub name: String,
    number: Option<PlayerNumber>,
}

impl Membership {
    pub fn none(name: &str) -> Self {
        Self {
            club: None,
            name: name.to_owned(),
            number: None,
        }
    }
}

impl std::fmt::Debug for Membership {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

#[async_trait]
impl Matchmaker for Membership {
    fn number(&self) -> Option<PlayerNumber> {
        self.number
    }

    async fn tables(&self) -> Option<Vec<Arc<Room>>> {
        let club = self.club.as_ref()?;
        Some(club.hall.list(&club.info.name, self.number))
    }

    async fn sit(&self, wish: Wish) -> Result<Chair, HostError> {
        let club = self.club.as_ref();
        let club = club.ok_or_else(|| HostError("This host is in no club.".into()))?;
        let entrant = Entrant {
            contestant: Contestant {
                name: self.name.clone(),
                tag: None,
                kind: self.number.map_or(SeatKind::Guest, |_| SeatKind::Player),
            },
            player: self.number,
            guest: None,
            origin: String::new(),
            rating: None,
        };
        club.hall.sit(club.contest.clone(), entrant, wish).await
    }

    async fn ratings(&self, _top: usize) -> Result<Standings, HostError> {
        Ok(Standings::default())
    }

    async fn invitees(&self) -> Vec<Invitee> {
        let hosts = self.club.iter().flat_map(|club| club.register.hosts());
        let invitee = |(player, host): (PlayerNumber, Arc<MemoryHost>)| Invitee {
            node: player as u16 + 1,
            player,
            name: host.player().name.clone(),
            tag: None,
            place: "Lobby".to_owned(),
        };
        hosts.map(invitee).collect()
    }

    async fn invite(&self, _invitee: &Invitee) -> Result<(), HostError> {
        Ok(())
    }

    async fn permit(&self, text: &str) -> Result<String, HostError> {
        let allowed = self.number.map(|_| text.to_owned());
        allowed.ok_or_else(|| HostError("Guests cannot talk here.".into()))
    }

    fn hears(&self, _other: &Entrant) -> bool {
        true
    }
}
