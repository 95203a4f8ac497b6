//! All that one player has done.

use std::collections::BTreeMap;
use std::sync::Arc;

use kit::{DoorInfo, Week};
use rusqlite::Connection;

use crate::catalog::Doors;
use crate::ids::PlayerId;
use crate::store::greetings::{self, Streak};
use crate::store::happenings::{self, Kind};
use crate::store::{SqlResult, careers};

#[derive(Clone, Debug)]
pub struct Career {
    /// Unix seconds.
    pub joined: i64,
    pub streak: Option<Streak>,
    /// The doors and modes in which the player has a score.
    pub doors: Vec<DoorCareer>,
    pub games_by_week: BTreeMap<Week, u32>,
    /// How often the player has lately taken the week's lead from someone, and the all-time record.
    pub leads_taken: i64,
    pub records_taken: i64,
}

#[derive(Clone, Debug)]
pub struct DoorCareer {
    pub door: Arc<DoorInfo>,
    /// The best game, or in a door that adds them up, the best week.
    pub best: i64,
    /// A week is here once for each of its crowns.
    pub crowns: Vec<Week>,
}

impl Career {
    /// As it stands in `week`.
    pub fn read(db: &Connection, doors: &Doors, player: PlayerId, week: Week) -> SqlResult<Self> {
        let mut played = Vec::new();
        for door in doors.tables() {
            if let Some(best) = careers::best(db, player, &door)? {
                let crowns = careers::crowns(db, player, &door, None, week)?;
                let crowns = crowns.into_iter().map(|(week, _)| week).collect();
                played.push(DoorCareer { door, best, crowns });
            }
        }
        Ok(Self {
            joined: careers::joined(db, player)?,
            streak: greetings::streak(db, player)?,
            doors: played,
            games_by_week: careers::games_by_week(db, player)?,
            leads_taken: happenings::taken(db, player, Kind::Lead)?,
            records_taken: happenings::taken(db, player, Kind::Record)?,
        })
    }

    pub fn crowns(&self) -> impl Iterator<Item = Week> {
        self.doors.iter().flat_map(|door| &door.crowns).copied()
    }

    pub fn crowns_in(&self, week: Week) -> usize {
        self.crowns().filter(|&won| won == week).count()
    }
}
