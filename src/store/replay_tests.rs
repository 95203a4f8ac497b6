//! Which recordings are kept.

use std::sync::Arc;

use kit::{DoorInfo, Moment, Score, Scoring, Theme, Week};
use rusqlite::Connection;

use super::*;
use crate::ids::{Origin, PlayerId};

static DAILY: DoorInfo = DoorInfo::mode("game/daily", "", "", Theme::BOARD, Scoring::DAILY);
static MODES: [&DoorInfo; 1] = [&DAILY];

fn door() -> DoorInfo {
    DoorInfo {
        modes: &MODES,
        ..DoorInfo::plain("game", "Game", String::new())
    }
}

struct Games(Connection);

impl Games {
    fn new() -> Self {
        let mut db = Connection::open_in_memory().unwrap();
        open::prepare(&mut db).unwrap();
        Self(db)
    }

    fn player(&self, name: &str) -> PlayerId {
        players::find_or_add(&self.0, &Origin::Bbs, name)
            .unwrap()
            .id
    }

    /// Adds a recorded game, so many days into 2027, and returns its id.
    fn add(&self, table: &DoorInfo, name: &str, days: u64, points: i64) -> i64 {
        let first: Moment = "2027-01-04T12:00:00+00:00".parse().unwrap();
        let score = Score::new(table, first + chrono::Days::new(days), points);
        let (db, token) = (&self.0, self.0.total_changes() as i64);
        scores::add(db, &door(), self.player(name), &score, token).unwrap();
        replays::add(db, table, token, Week::at(score.began), b"game").unwrap();
        scores::latest(db, None, None, 1).unwrap()[0].id
    }

    fn kept(&self) -> Vec<i64> {
        let sql = "SELECT score FROM replays ORDER BY score";
        rows(&self.0, sql, [], |row| row.get(0)).unwrap()
    }
}

#[test]
fn pruning_keeps_the_winners_the_tables_and_the_latest_500() {
    for table in door().tables() {
        let (games, mut kept) = (Games::new(), Vec::new());
        for rank in 1..=120 {
            let game = games.add(table, &format!("Old {rank}"), 0, 1000 - rank);
            kept.extend((rank <= 100).then_some(game));
        }
        // A poor week's winner and runner-up, and then lines of last week's table and this week's.
        kept.push(games.add(table, "Owl", 7, 20));
        games.add(table, "Heron", 7, 19);
        kept.extend(
            [("Owl", 21, 9), ("Heron", 21, 8), ("Heron", 28, 7)]
                .map(|(name, days, points)| games.add(table, name, days, points)),
        );
        let latest = Vec::from_iter((125..800).map(|_| games.add(table, "Heron", 28, 1)));
        kept.extend(&latest[latest.len() - 500..]);
        assert_eq!(games.kept(), kept, "{}", table.name);
        assert_eq!(
            scores::latest(&games.0, None, None, 900).unwrap().len(),
            800
        );
    }
}

#[test]
fn a_replay_follows_its_score_through_a_merge_and_goes_with_it() {
    let (games, doors) = (Games::new(), [Arc::new(door())]);
    let [owls, herons] = ["Owl", "Heron"].map(|name| games.add(&door(), name, 0, 5));
    players::merge(&games.0, &doors, games.player("Heron"), games.player("Owl")).unwrap();
    assert_eq!(games.kept(), [owls, herons]);
    scores::remove(&games.0, &doors, owls).unwrap();
    assert_eq!(games.kept(), [herons]);
    players::remove(&games.0, games.player("Owl")).unwrap();
    assert!(games.kept().is_empty());
}
