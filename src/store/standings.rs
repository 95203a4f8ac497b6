//! Leaderboards and winners. A winner is whoever heads a past week, so none is stored.
//!
//! A `door` here is one table: a door's own, or that of one of its modes.

use std::cmp::Reverse;

use chrono::NaiveDate;
use kit::{Crown, DoorInfo, Period, Query, Standing, Standings, Week};
use rusqlite::{Connection, Row, params};

use super::players;
use super::ranks::{Place, Table};
use super::{SqlResult, details, rows, value};
use crate::ids::{Player, PlayerId};

const LINES: &str = "
    SELECT standings.player, name, origin, standings.board, standings.points, details, label, score,
           tiebreak, (SELECT replays.score FROM replays WHERE replays.score = standings.score)
    FROM standings
    CROSS JOIN players ON players.id = standings.player
    CROSS JOIN scores ON scores.id = score
    WHERE standings.door = ?1 AND period = ?2";
const ORDER: &str = "ORDER BY standings.points DESC, tiebreak, score";

/// A line of a table, with the player behind it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub standing: Standing,
    pub player: Player,
    game: i64,
    merit: i64,
    tiebreak: i64,
}

impl Entry {
    /// The least comes first in its table.
    fn order(&self) -> Place {
        Place::new(self.merit, self.tiebreak, self.game)
    }
}

pub(super) fn period_key(period: Period) -> String {
    match period {
        Period::Week(week) => week.to_string(),
        Period::AllTime => "all".to_owned(),
    }
}

/// Two spellings of one condition, so that each can use its own index.
fn on_leaderboard(query: &Query) -> &'static str {
    if query.leaderboard.is_some() {
        "AND standings.board = ?3"
    } else {
        "AND ?3 IS NULL"
    }
}

fn entry(row: &Row, door: &DoorInfo, board_has_bbs: bool) -> SqlResult<Entry> {
    let player = Player::from_row(row)?;
    let merit = row.get(4)?;
    let label: Option<String> = row.get(6)?;
    let standing = Standing {
        rank: 0,
        name: label.unwrap_or_else(|| player.name.clone()),
        tag: player.origin.tag(board_has_bbs),
        leaderboard: row.get(3)?,
        points: door.scoring.merit(merit),
        details: details(row, 5)?,
        own: false,
        replay: row.get(9)?,
    };
    Ok(Entry {
        standing,
        player,
        game: row.get(7)?,
        merit,
        tiebreak: row.get(8)?,
    })
}

/// The top of a table.
pub fn top(db: &Connection, door: &DoorInfo, query: &Query) -> SqlResult<Vec<Entry>> {
    if query.top == 0 {
        return Ok(Vec::new());
    }
    let has_bbs = players::board_has_bbs(db)?;
    let sql = format!("{LINES} {} {ORDER} LIMIT ?4", on_leaderboard(query));
    let most = i64::try_from(query.top).unwrap_or(i64::MAX);
    let parameters = params![door.name, period_key(query.period), query.leaderboard, most];
    let mut entries = rows(db, &sql, parameters, |row| entry(row, door, has_bbs))?;
    (1..)
        .zip(&mut entries)
        .for_each(|(rank, entry)| entry.standing.rank = rank);
    Ok(entries)
}

/// The first line of a table, with only what ranks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Head {
    pub player: PlayerId,
    pub points: i64,
    tiebreak: i64,
}

/// It reads one entry of an index, since it is asked several times for each game that is stored.
pub(super) fn head(db: &Connection, door: &DoorInfo, query: &Query) -> SqlResult<Option<Head>> {
    let sql = format!(
        "SELECT player, points, tiebreak FROM standings WHERE door = ?1 AND period = ?2 {} {ORDER} LIMIT 1",
        on_leaderboard(query)
    );
    let parameters = params![door.name, period_key(query.period), query.leaderboard];
    let mut found = rows(db, &sql, parameters, |row| {
        Ok(Head {
            player: PlayerId(row.get(0)?),
            points: door.scoring.merit(row.get(1)?),
            tiebreak: row.get(2)?,
        })
    })?;
    Ok(found.pop())
}

/// The top of a table as `asker` sees it.
pub fn standings(
    db: &Connection,
    door: &DoorInfo,
    query: &Query,
    asker: Option<PlayerId>,
) -> SqlResult<Standings> {
    let mark = |entry: Entry| Standing {
        own: Some(entry.player.id) == asker,
        ..entry.standing
    };
    let top: Vec<Standing> = top(db, door, query)?.into_iter().map(mark).collect();
    let is_wanted = |line: &&Standing| line.own && query.wants_own(&line.leaderboard);
    let own = match (top.iter().find(is_wanted), asker) {
        (None, Some(asker)) => best_of(db, door, query, asker)?.map(mark),
        (own, _) => own.cloned(),
    };
    Ok(Standings { top, own })
}

fn best_of(
    db: &Connection,
    door: &DoorInfo,
    query: &Query,
    player: PlayerId,
) -> SqlResult<Option<Entry>> {
    let has_bbs = players::board_has_bbs(db)?;
    let (period, only) = (period_key(query.period), on_leaderboard(query));
    // Sorted here: an ORDER BY would tempt SQLite to walk the whole table in rank order.
    let sql = format!("{LINES} {only} AND standings.player = ?4");
    let lines = rows(
        db,
        &sql,
        params![door.name, period, query.leaderboard, player],
        |row| entry(row, door, has_bbs),
    )?;
    let wanted = |line: &Entry| query.wants_own(&line.standing.leaderboard);
    let Some(mut best) = lines.into_iter().filter(wanted).min_by_key(Entry::order) else {
        return Ok(None);
    };
    let table = Table::standings(&door.name, &period, query.leaderboard.as_deref());
    best.standing.rank = table.rank(db, best.order())?;
    Ok(Some(best))
}

/// The best `top` in the week of `day` as `asker` sees them, and the winners of the week before.
/// A daily table gives that day's, and the winner of the day before.
pub fn weekly(
    db: &Connection,
    door: &DoorInfo,
    day: NaiveDate,
    top: usize,
    asker: Option<PlayerId>,
) -> SqlResult<(Standings, Vec<Standing>)> {
    let table = standings(db, door, &Query::current(door, day, top), asker)?;
    Ok((table, last_winners(db, door, day)?))
}

/// Who won the table before the one that `day` is in.
pub fn last_winners(db: &Connection, door: &DoorInfo, day: NaiveDate) -> SqlResult<Vec<Standing>> {
    match Query::yesterdays_winner(door, day) {
        Some(query) => Ok(standings(db, door, &query, None)?.top),
        None => winners(db, door, Week::of(day).previous()),
    }
}

/// The first line of a week's table.
pub fn leader(
    db: &Connection,
    door: &DoorInfo,
    week: Week,
    leaderboard: Option<String>,
) -> SqlResult<Option<Standing>> {
    let query = Query {
        leaderboard,
        ..Query::of(door, Period::Week(week), 1)
    };
    Ok(top(db, door, &query)?.pop().map(|entry| entry.standing))
}

/// The winner of a week, or one for each leaderboard.
pub fn winners(db: &Connection, door: &DoorInfo, week: Week) -> SqlResult<Vec<Standing>> {
    let crowned = crowned(db, door, week)?.into_iter();
    Ok(crowned.map(|entry| entry.standing).collect())
}

/// The same, with the players. In a daily table it is the best of the winner's winning days.
pub fn crowned(db: &Connection, door: &DoorInfo, week: Week) -> SqlResult<Vec<Entry>> {
    if door.scoring.crown == Crown::Overall {
        return top(db, door, &Query::of(door, Period::Week(week), 1));
    }
    let winners = heads(db, door, week)?;
    if door.scoring.crown == Crown::MostDays {
        let days_won = |by: &Entry| {
            let is_theirs = |day: &&Entry| day.player.id == by.player.id;
            winners.iter().filter(is_theirs).count()
        };
        let best = winners
            .iter()
            .min_by_key(|day| (Reverse(days_won(day)), day.order()));
        return Ok(Vec::from_iter(best.cloned()));
    }
    Ok(winners)
}

/// The first line of each of a week's leaderboards, by name. The other lines are leapt over.
fn heads(db: &Connection, door: &DoorInfo, week: Week) -> SqlResult<Vec<Entry>> {
    let has_bbs = players::board_has_bbs(db)?;
    let [first, next] = [">=", ">"].map(|after| {
        format!(
            "{LINES} AND standings.board {after} ?3
             ORDER BY standings.board, standings.points DESC, tiebreak, score LIMIT 1"
        )
    });
    let mut heads = Vec::<Entry>::new();
    loop {
        let (sql, last) = match heads.last() {
            Some(last) => (&next, &*last.standing.leaderboard),
            None => (&first, ""),
        };
        let parameters = params![door.name, week.monday(), last];
        let Some(mut head) = rows(db, sql, parameters, |row| entry(row, door, has_bbs))?.pop()
        else {
            return Ok(heads);
        };
        head.standing.rank = 1;
        heads.push(head);
    }
}

/// The winners of the latest `weeks` weeks before `before` in which anyone played, newest first.
/// It stops early, after the week that makes them `enough`.
pub fn past_winners(
    db: &Connection,
    door: &DoorInfo,
    mut before: Week,
    weeks: usize,
    enough: usize,
) -> SqlResult<Vec<(Week, Standing)>> {
    let mut past = Vec::new();
    for _ in 0..weeks {
        if past.len() >= enough {
            break;
        }
        let sql = "SELECT period FROM standings WHERE door = ? AND period < ? ORDER BY period DESC LIMIT 1";
        let Some(monday) = value(db, sql, params![door.name, before.monday()])? else {
            break;
        };
        before = Week::of(monday);
        past.extend(
            winners(db, door, before)?
                .into_iter()
                .map(|winner| (before, winner)),
        );
    }
    Ok(past)
}

/// The leaderboard that is called `name` in any letter case, or else `name` itself.
pub fn leaderboard_named(db: &Connection, door: &DoorInfo, name: String) -> SqlResult<String> {
    let sql = "SELECT board FROM standings WHERE door = ?1 AND period = 'all' AND board = ?2 COLLATE NOCASE
               ORDER BY board = ?2 DESC LIMIT 1";
    Ok(value(db, sql, params![door.name, name])?.unwrap_or(name))
}
