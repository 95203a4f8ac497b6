//! The board's own badges, and how far a player is with those and the doors'.

use std::collections::BTreeSet;

use kit::Week;
use kit::badge::Badge;
use rusqlite::Connection;

use crate::career::Career;
use crate::catalog::{Door, Doors};
use crate::ids::PlayerId;
use crate::store::happenings::{Happening, Kind};
use crate::store::{SqlResult, badges, careers};

static OF_THE_BOARD: &[Badge<Career>] = &[
    Badge {
        id: "streak/3",
        title: "Regular",
        goal: "Call on three days in a row",
        needed: 3,
        progress: best_streak,
    },
    Badge {
        id: "streak/7",
        title: "Fixture",
        goal: "Call on seven days in a row",
        needed: 7,
        progress: best_streak,
    },
    Badge {
        id: "streak/30",
        title: "Hard Wired",
        goal: "Call on thirty days in a row",
        needed: 30,
        progress: best_streak,
    },
    Badge {
        id: "lead",
        title: "Giant Killer",
        goal: "Take first place from another player",
        needed: 1,
        progress: |career| career.leads_taken,
    },
    Badge {
        id: "record",
        title: "Record Breaker",
        goal: "Beat another player's all-time record",
        needed: 1,
        progress: |career| career.records_taken,
    },
    Badge {
        id: "crowns/1",
        title: "Champion",
        goal: "Win a week",
        needed: 1,
        progress: |career| career.crowns().count() as i64,
    },
    Badge {
        id: "crowns/10",
        title: "Dynasty",
        goal: "Win ten crowns",
        needed: 10,
        progress: |career| career.crowns().count() as i64,
    },
    Badge {
        id: "crowns/week",
        title: "Triple Crown",
        goal: "Win three crowns in one week",
        needed: 3,
        progress: most_crowns_in_a_week,
    },
    Badge {
        id: "crowns/run",
        title: "Hat Trick",
        goal: "Win one door three weeks running",
        needed: 3,
        progress: longest_reign,
    },
    Badge {
        id: "doors",
        title: "All-Rounder",
        goal: "Score in four doors",
        needed: 4,
        progress: doors_scored_in,
    },
    Badge {
        id: "weeks",
        title: "Old Hand",
        goal: "Score in twelve different weeks",
        needed: 12,
        progress: |career| career.games_by_week.len() as i64,
    },
];

fn best_streak(career: &Career) -> i64 {
    career.streak.map_or(0, |streak| streak.best.into())
}

fn doors_scored_in(career: &Career) -> i64 {
    BTreeSet::from_iter(career.doors.iter().map(|own| own.door.door_name())).len() as i64
}

fn most_crowns_in_a_week(career: &Career) -> i64 {
    let mut weeks = Vec::from_iter(career.crowns());
    weeks.sort();
    longest_run(&weeks, |a, b| a == b)
}

fn longest_reign(career: &Career) -> i64 {
    let reigns = career.doors.iter().map(|door| {
        let weeks = Vec::from_iter(BTreeSet::from_iter(door.crowns.iter().copied()));
        longest_run(&weeks, |a, b| a.next() == *b)
    });
    reigns.max().unwrap_or(0)
}

fn longest_run(weeks: &[Week], goes_on: impl FnMut(&Week, &Week) -> bool) -> i64 {
    let runs = weeks.chunk_by(goes_on).map(<[Week]>::len);
    runs.max().unwrap_or(0) as i64
}

/// How far one player is with one badge.
#[derive(Clone, Debug)]
pub struct Progress {
    pub id: &'static str,
    pub title: &'static str,
    pub goal: &'static str,
    /// Empty for one of the board's own.
    pub door: String,
    pub reached: i64,
    pub needed: i64,
    pub state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Open,
    /// Reached, and not yet stored.
    Due,
    /// Stored, and the player has not heard of it.
    Untold,
    Held,
}

/// With the board's badges if there is a `career`, and with those of `doors`.
pub fn progress(
    db: &Connection,
    player: PlayerId,
    career: Option<&Career>,
    doors: &[impl AsRef<Door>],
) -> SqlResult<Vec<Progress>> {
    let earned = badges::of(db, player)?;
    let mut all = Vec::new();
    if let Some(career) = career {
        all.extend(
            OF_THE_BOARD
                .iter()
                .map(|badge| Progress::new(badge, career, "", &earned)),
        );
    }
    for door in doors
        .iter()
        .map(AsRef::as_ref)
        .filter(|door| !door.badges().is_empty())
    {
        let (name, games) = (&door.info.name, careers::games(db, player, &door.info)?);
        all.extend(
            door.badges()
                .iter()
                .map(|badge| Progress::new(badge, &games[..], name, &earned)),
        );
    }
    Ok(all)
}

impl Progress {
    fn new<Record: ?Sized>(
        badge: &Badge<Record>,
        record: &Record,
        door: &str,
        earned: &[badges::Earned],
    ) -> Self {
        let reached = (badge.progress)(record);
        let state = match earned.iter().find(|earned| earned.badge == badge.id) {
            Some(earned) if earned.told => State::Held,
            Some(_) => State::Untold,
            None if reached >= badge.needed => State::Due,
            None => State::Open,
        };
        let Badge {
            id,
            title,
            goal,
            needed,
            ..
        } = *badge;
        Self {
            id,
            title,
            goal,
            door: door.to_owned(),
            reached,
            needed,
            state,
        }
    }

    /// Whether it is earned, and the player has not heard.
    pub fn is_new(&self) -> bool {
        matches!(self.state, State::Due | State::Untold)
    }

    /// Stores it as earned, with an item for the news, unless that has been done.
    pub fn award(&self, db: &Connection, player: PlayerId, told: bool) -> SqlResult<()> {
        if badges::add(db, player, self.id)? {
            Happening::new(Kind::Badge, player, &self.door, self.id).add(db, None)?;
        }
        if told {
            badges::mark_told(db, player, self.id)
        } else {
            Ok(())
        }
    }
}

/// The title of the badge with this id.
pub fn title(doors: &Doors, id: &str) -> Option<&'static str> {
    let of_doors = doors
        .iter()
        .flat_map(|door| door.badges())
        .map(|badge| (badge.id, badge.title));
    let mut all = OF_THE_BOARD
        .iter()
        .map(|badge| (badge.id, badge.title))
        .chain(of_doors);
    all.find(|&(own, _)| own == id).map(|(_, title)| title)
}

#[cfg(test)]
mod tests {
    use kit::{DoorInfo, Week};

    use super::*;
    use crate::career::DoorCareer;
    use crate::catalog::BUILT_IN;

    #[test]
    fn there_are_two_dozen_each_with_its_own_id_and_a_short_title() {
        let of_doors = BUILT_IN
            .iter()
            .flat_map(|door| door.badges)
            .map(|badge| (badge.id, badge.title));
        let all = Vec::from_iter(
            OF_THE_BOARD
                .iter()
                .map(|badge| (badge.id, badge.title))
                .chain(of_doors),
        );
        assert_eq!(BTreeSet::from_iter(all.iter().map(|(id, _)| id)).len(), 24);
        assert!(all.len() == 24 && all.iter().all(|(_, title)| title.len() <= 16));
    }

    #[test]
    fn a_reign_is_in_one_door_and_a_triple_crown_in_one_week() {
        let week = |day: &u32| Week::of(chrono::NaiveDate::from_ymd_opt(2027, 3, *day).unwrap());
        let door = |days: &[u32]| DoorCareer {
            door: DoorInfo::plain("a", "A", String::new()).into(),
            best: 1,
            crowns: days.iter().map(week).collect(),
        };
        let career = Career {
            joined: 0,
            streak: None,
            doors: vec![door(&[1, 8, 8, 22]), door(&[8, 15])],
            games_by_week: Default::default(),
            leads_taken: 0,
            records_taken: 0,
        };
        assert_eq!(
            (longest_reign(&career), most_crowns_in_a_week(&career)),
            (2, 3)
        );
    }
}
