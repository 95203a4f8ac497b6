//! What the daily news is written from.

use kit::{Crown, DoorInfo, Period, Query, Score, Tally, Week};
use rusqlite::{Connection, params};

use super::standings::{self, Head};
use super::{SqlResult, details, rows, run, value};
use crate::clock;
use crate::ids::PlayerId;

const KEPT: i64 = 2000;
/// A record that its holder betters within this many seconds is reported only once.
const SAME_SITTING: i64 = 3600;

/// What sort of thing happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The player went to the top of the week's table, past `other` if anyone was there.
    Lead,
    /// The player beat the best game of all time.
    Record,
    Badge,
    Joined,
}

impl Kind {
    /// As they are stored, so none may change.
    const NAMES: [(Self, &str); 4] = [
        (Self::Lead, "lead"),
        (Self::Record, "record"),
        (Self::Badge, "badge"),
        (Self::Joined, "joined"),
    ];

    fn name(self) -> &'static str {
        let found = Self::NAMES.iter().find(|(kind, _)| *kind == self);
        found.map_or("", |(_, name)| name)
    }
}

#[derive(Clone, Debug)]
pub struct Happening {
    /// Unix seconds.
    pub at: i64,
    pub kind: Kind,
    pub player: PlayerId,
    pub other: Option<PlayerId>,
    /// Empty for what concerns no door.
    pub door: String,
    /// A leaderboard with a crown of its own, or a badge.
    pub detail: String,
    pub points: i64,
    /// Those of its game. They are read from the score, and not stored again.
    pub details: Vec<i64>,
}

impl Happening {
    pub fn new(kind: Kind, player: PlayerId, door: &str, detail: &str) -> Self {
        Self {
            at: clock::now().timestamp(),
            kind,
            player,
            other: None,
            door: door.to_owned(),
            detail: detail.to_owned(),
            points: 0,
            details: Vec::new(),
        }
    }

    /// If the sysop removes the `game`, this goes too.
    pub fn add(&self, db: &Connection, game: Option<i64>) -> SqlResult<()> {
        let Self {
            at,
            kind,
            player,
            other,
            door,
            detail,
            points,
            ..
        } = self;
        let sql = "INSERT INTO happenings (at, kind, player, other, door, detail, points, game)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        run(
            db,
            sql,
            params![at, kind.name(), player, other, door, detail, points, game],
        )?;
        run(
            db,
            "DELETE FROM happenings WHERE id <= ?",
            [db.last_insert_rowid() - KEPT],
        )
        .map(drop)
    }
}

/// The newest first: of one door with its modes, or of everything.
pub fn latest(db: &Connection, door: Option<&str>, most: u32) -> SqlResult<Vec<Happening>> {
    let sql = "SELECT at, kind, player, other, door, detail, points,
                      coalesce((SELECT details FROM scores WHERE scores.id = game), '[]')
               FROM happenings
               WHERE coalesce(door = ?1 OR instr(door, ?1 || '/') = 1, 1) ORDER BY id DESC LIMIT ?2";
    let found = rows(db, sql, params![door, most], |row| {
        let (at, name, player, other, door, detail, points): (_, String, _, Option<_>, _, _, _) =
            row.try_into()?;
        let details = details(row, 7)?;
        let (player, other) = (PlayerId(player), other.map(PlayerId));
        let kind = Kind::NAMES.iter().find(|(_, known)| *known == name);
        Ok(kind.map(|&(kind, _)| Happening {
            at,
            kind,
            player,
            other,
            door,
            detail,
            points,
            details,
        }))
    });
    Ok(found?.into_iter().flatten().collect())
}

/// How many of those that are kept say that the player took a lead, or a record, from someone.
pub fn taken(db: &Connection, player: PlayerId, kind: Kind) -> SqlResult<i64> {
    let sql = "SELECT count(*) FROM happenings WHERE player = ? AND kind = ? AND other IS NOT NULL";
    Ok(value(db, sql, params![player, kind.name()])?.unwrap_or(0))
}

/// After a merge, nobody has taken anything from themselves.
pub(super) fn pass_on(db: &Connection, from: PlayerId, into: PlayerId) -> SqlResult<()> {
    run(
        db,
        "DELETE FROM happenings WHERE player IN (?1, ?2) AND other IN (?1, ?2)",
        [from, into],
    )?;
    run(
        db,
        "UPDATE happenings SET other = ?2 WHERE other = ?1",
        [from, into],
    )
    .map(drop)
}

/// Runs `add`, which stores a score of the player's, and notes any place that it takes.
pub fn around(
    db: &Connection,
    door: &DoorInfo,
    player: PlayerId,
    score: &Score,
    add: impl FnOnce() -> SqlResult<()>,
) -> SqlResult<()> {
    let Some(door) = door.table(score.mode.as_deref()) else {
        return add();
    };
    let leaderboard =
        (door.scoring.crown != Crown::Overall).then(|| text::clean(&score.leaderboard));
    let head = |period| {
        let query = Query {
            leaderboard: leaderboard.clone(),
            ..Query::of(door, period, 1)
        };
        standings::head(db, door, &query)
    };
    let week = Period::Week(Week::at(score.began));
    let (leader, record) = (head(week)?, head(Period::AllTime)?);
    add()?;
    let game = value(db, "SELECT max(id) FROM scores", [])?;
    let happening = |kind, before: Option<Head>, points| Happening {
        other: before
            .map(|before| before.player)
            .filter(|&other| other != player),
        points,
        ..Happening::new(
            kind,
            player,
            &door.name,
            leaderboard.as_deref().unwrap_or_default(),
        )
    };
    let is_own = |head: &Head| head.player == player;
    if let Some(now) = head(week)?.filter(is_own)
        && !leader.is_some_and(|leader| is_own(&leader))
    {
        happening(Kind::Lead, leader, now.points).add(db, game)?;
    }
    // A running total goes up with every game, which is no news, and a day has no past.
    if let Some(now) = head(Period::AllTime)?.filter(is_own)
        && door.scoring.tally != Tally::Sum
        && door.scoring.crown != Crown::MostDays
        && record.is_some_and(|record| record != now)
    {
        let new = happening(Kind::Record, record, now.points);
        let sql = "DELETE FROM happenings
                   WHERE player = ? AND kind = ? AND door = ? AND detail = ? AND other IS NULL AND at > ?";
        run(
            db,
            sql,
            params![
                player,
                new.kind.name(),
                new.door,
                new.detail,
                new.at - SAME_SITTING
            ],
        )?;
        new.add(db, game)?;
    }
    Ok(())
}
