//! Leaderboards and winners. A winner is whoever heads a past week, so none is stored.

use kit::{Crown, DoorInfo, Period, Query, Standing, Standings, Week};
use rusqlite::{Connection, Row, params};

use super::players;
use super::{SqlResult, rows, value};
use crate::ids::{Player, PlayerId};

const LINES: &str = "
    SELECT standings.player, name, origin, standings.board, standings.points, details, label, score
    FROM standings
    CROSS JOIN players ON players.id = standings.player
    CROSS JOIN scores ON scores.id = score
    WHERE standings.door = ?1 AND period = ?2";
const ORDER: &str = "ORDER BY standings.points DESC, score";

/// A line of a table, with the player behind it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub standing: Standing,
    pub player: Player,
    game: i64,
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

fn entry(row: &Row, board_has_bbs: bool) -> SqlResult<Entry> {
    let player = Player::from_row(row)?;
    let label: Option<String> = row.get(6)?;
    let standing = Standing {
        rank: 0,
        name: label.unwrap_or_else(|| player.name.clone()),
        tag: player.origin.tag(board_has_bbs),
        leaderboard: row.get(3)?,
        points: row.get(4)?,
        details: serde_json::from_str(&row.get::<_, String>(5)?).unwrap_or_default(),
        own: false,
    };
    Ok(Entry {
        standing,
        player,
        game: row.get(7)?,
    })
}

/// The top of a table.
pub fn top(db: &Connection, door: &DoorInfo, query: &Query) -> SqlResult<Vec<Entry>> {
    let has_bbs = players::board_has_bbs(db)?;
    let sql = format!("{LINES} {} {ORDER} LIMIT ?4", on_leaderboard(query));
    let most = i64::try_from(query.top).unwrap_or(i64::MAX);
    let parameters = params![door.name, period_key(query.period), query.leaderboard, most];
    let mut entries = rows(db, &sql, parameters, |row| entry(row, has_bbs))?;
    (1..)
        .zip(&mut entries)
        .for_each(|(rank, entry)| entry.standing.rank = rank);
    Ok(entries)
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
    let own = match (top.iter().find(|standing| standing.own), asker) {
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
        |row| entry(row, has_bbs),
    )?;
    let Some(mut best) = lines
        .into_iter()
        .max_by_key(|line| (line.standing.points, -line.game))
    else {
        return Ok(None);
    };
    // Two plain ranges of an index, in which no row has to be tested.
    let count = format!("SELECT count(*) FROM standings WHERE door = ?1 AND period = ?2 {only}");
    let sql =
        format!("SELECT ({count} AND points > ?4) + ({count} AND points = ?4 AND score <= ?5)");
    let parameters = params![
        door.name,
        period,
        query.leaderboard,
        best.standing.points,
        best.game
    ];
    best.standing.rank = value::<u32>(db, &sql, parameters)?.unwrap_or(0) as usize;
    Ok(Some(best))
}

/// A week's best `top` as `asker` sees them, and the winners of the week before.
pub fn weekly(
    db: &Connection,
    door: &DoorInfo,
    week: Week,
    top: usize,
    asker: Option<PlayerId>,
) -> SqlResult<(Standings, Vec<Standing>)> {
    let table = standings(db, door, &Query::new(Period::Week(week), top), asker)?;
    Ok((table, winners(db, door, week.previous())?))
}

/// The first line of a week's table.
pub fn leader(
    db: &Connection,
    door: &DoorInfo,
    week: Week,
    leaderboard: Option<String>,
) -> SqlResult<Option<Standing>> {
    let query = Query {
        period: Period::Week(week),
        leaderboard,
        top: 1,
    };
    Ok(top(db, door, &query)?.pop().map(|entry| entry.standing))
}

/// The winner of a week, or one for each leaderboard.
pub fn winners(db: &Connection, door: &DoorInfo, week: Week) -> SqlResult<Vec<Standing>> {
    let leaderboards = match door.scoring.crown {
        Crown::Overall => vec![None],
        Crown::EachLeaderboard => {
            let sql =
                "SELECT DISTINCT board FROM standings WHERE door = ? AND period = ? ORDER BY board";
            rows(db, sql, params![door.name, week.monday()], |row| row.get(0))?
        }
    };
    let mut winners = Vec::new();
    for leaderboard in leaderboards {
        winners.extend(leader(db, door, week, leaderboard)?);
    }
    Ok(winners)
}

/// The winners of the latest `weeks` weeks before `before` in which anyone played, newest first.
pub fn past_winners(
    db: &Connection,
    door: &DoorInfo,
    mut before: Week,
    weeks: usize,
) -> SqlResult<Vec<(Week, Standing)>> {
    let mut past = Vec::new();
    for _ in 0..weeks {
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
