//! What is going on at each table, kept in such an order that a caller's list does not have to go
//! through them all.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Claim, PlayerNumber, Room, TableId};

/// The most tables that one list shows.
const LISTED: usize = 26;

#[derive(Clone, Default)]
pub(super) struct TableList(Arc<Mutex<Index>>);

/// One table's place in the list. Dropping it takes the table out, so its number must not be
/// given to another table until then.
pub(super) struct ListEntry {
    table_list: TableList,
    door: &'static str,
    pub table: TableId,
}

#[derive(Default)]
struct Index {
    /// Each table that has anyone in a seat, and its door.
    rooms: BTreeMap<TableId, (&'static str, Arc<Room>)>,
    /// By door, and then by whether a match is under way, so that waiting tables come first.
    by_door: BTreeSet<(&'static str, bool, TableId)>,
    /// Each player who has a seat at a table, or an invitation to it.
    by_player: BTreeSet<(PlayerNumber, TableId)>,
}

impl TableList {
    fn index(&self) -> MutexGuard<'_, Index> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The table is not listed until the entry is first updated.
    pub fn entry(&self, door: &'static str, table: TableId) -> ListEntry {
        ListEntry {
            table_list: self.clone(),
            door,
            table,
        }
    }

    /// The tables of one door that matter most to this player, by number.
    pub fn for_player(&self, door: &str, player: Option<PlayerNumber>) -> Vec<Arc<Room>> {
        let index = self.index();
        let own = (player.into_iter())
            .flat_map(|player| index.tables_of(player))
            .filter(|(its_door, _)| *its_door == door);
        let first = (index.by_door)
            .range((door, false, TableId::MIN)..=(door, true, TableId::MAX))
            .filter_map(|(_, _, table)| index.rooms.get(table))
            .take(LISTED);
        let mut rooms = Vec::from_iter(own.chain(first).map(|(_, room)| room.clone()));
        drop(index);
        rooms.sort_by_cached_key(|room| {
            (room.claim(player, |_| true), !room.is_waiting(), room.table)
        });
        rooms.dedup_by_key(|room| room.table);
        rooms.truncate(LISTED);
        rooms.sort_by_key(|room| room.table);
        rooms
    }

    /// The door in which a match that is under way has a seat of this player's.
    pub fn door_with_seat(&self, player: PlayerNumber) -> Option<&'static str> {
        let has_seat =
            |room: &Room| !room.is_waiting() && room.claim(Some(player), |_| false) == Claim::Seat;
        let index = self.index();
        let found = index.tables_of(player).find(|(_, room)| has_seat(room));
        found.map(|&(door, _)| door)
    }
}

impl ListEntry {
    /// Replaces what the list has for this table.
    pub fn update(&self, room: &Arc<Room>) {
        let mut index = self.table_list.index();
        index.remove(self.table);
        if !room.seats.is_empty() {
            index.add(self.door, room.clone());
        }
    }
}

impl Drop for ListEntry {
    fn drop(&mut self) {
        self.table_list.index().remove(self.table);
    }
}

impl Index {
    fn tables_of(&self, player: PlayerNumber) -> impl Iterator<Item = &(&'static str, Arc<Room>)> {
        (self.by_player)
            .range((player, TableId::MIN)..=(player, TableId::MAX))
            .filter_map(|(_, table)| self.rooms.get(table))
    }

    fn add(&mut self, door: &'static str, room: Arc<Room>) {
        let table = room.table;
        self.by_door.insert((door, !room.is_waiting(), table));
        (self.by_player).extend(players_in(&room).map(|player| (player, table)));
        self.rooms.insert(table, (door, room));
    }

    fn remove(&mut self, table: TableId) {
        let Some((door, room)) = self.rooms.remove(&table) else {
            return;
        };
        self.by_door.remove(&(door, !room.is_waiting(), table));
        for player in players_in(&room) {
            self.by_player.remove(&(player, table));
        }
    }
}

/// Those who have a seat or an invitation.
fn players_in(room: &Room) -> impl Iterator<Item = PlayerNumber> {
    let seated = room.seats.iter().filter_map(|seat| seat.entrant.player);
    seated.chain(room.invitations.iter().map(|invitation| invitation.to))
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::matches::{Contestant, Entrant, Invitation, Phase, Seat, SeatKind};

    const DOORS: [&str; 2] = ["letters", "tt"];
    const PLAYERS: PlayerNumber = 60;

    fn entrant(rng: &mut StdRng) -> Entrant {
        Entrant {
            contestant: Contestant {
                name: String::new(),
                tag: None,
                kind: SeatKind::Player,
            },
            player: Some(rng.random_range(0..PLAYERS)).filter(|_| rng.random_bool(0.9)),
            guest: None,
            origin: String::new(),
            rating: None,
        }
    }

    fn room(table: TableId, rng: &mut StdRng) -> Arc<Room> {
        let seat = |rng: &mut StdRng| Seat {
            entrant: entrant(rng),
            chair: rng.random_bool(0.7).then_some(1),
            is_ready: false,
            is_away: rng.random(),
        };
        let invitation = |rng: &mut StdRng| Invitation {
            to: rng.random_range(0..PLAYERS),
            by: entrant(rng),
        };
        Arc::new(Room {
            table,
            phase: [Phase::Waiting(None), Phase::Playing][usize::from(rng.random_bool(0.7))],
            matches: 0,
            seats: (0..rng.random_range(0..4)).map(|_| seat(rng)).collect(),
            chairs: Vec::new(),
            invitations: (0..rng.random_range(0..3))
                .map(|_| invitation(rng))
                .collect(),
            talk: Vec::new(),
            verdict: None,
        })
    }

    #[test]
    fn it_gives_what_going_through_every_table_would_as_tables_open_change_and_close() {
        let (table_list, mut rng) = (TableList::default(), StdRng::seed_from_u64(1));
        let mut open = BTreeMap::<TableId, (ListEntry, Arc<Room>)>::new();
        for _ in 0..2000 {
            let table = rng.random_range(1..150);
            let old = open.remove(&table).map(|(entry, _)| entry);
            if rng.random_bool(0.8) {
                let new = || table_list.entry(DOORS[rng.random_range(0..2)], table);
                let (entry, room) = (old.unwrap_or_else(new), room(table, &mut rng));
                entry.update(&room);
                open.insert(table, (entry, room));
            } else {
                drop(old);
            }

            let (door, player) = (DOORS[rng.random_range(0..2)], entrant(&mut rng).player);
            let in_door = open.values().filter(|(entry, _)| entry.door == door);
            let mut expected = Vec::from_iter(in_door.map(|(_, room)| room.clone()));
            expected.retain(|room| !room.seats.is_empty());
            expected.sort_by_key(|room| (room.claim(player, |_| true), !room.is_waiting()));
            expected.truncate(LISTED);
            expected.sort_by_key(|room| room.table);
            assert_eq!(table_list.for_player(door, player), expected);

            let mut playing = open.values().filter(|(_, room)| !room.is_waiting());
            let seated = playing.find(|(_, room)| room.claim(player, |_| true) == Claim::Seat);
            let found = player.and_then(|player| table_list.door_with_seat(player));
            assert_eq!(found, seated.map(|(entry, _)| entry.door));
        }
        drop(open);
        let index = table_list.index();
        assert!(index.rooms.is_empty() && index.by_door.is_empty() && index.by_player.is_empty());
    }
}
