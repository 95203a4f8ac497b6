//! Players' ratings in each kind of match.

use std::cmp::Ordering;

use kit::matches::FIRST_RATING;
use kit::{Standing, Standings};
use rusqlite::{Connection, Row, params};

use super::ranks::{Place, Table};
use super::{SqlResult, players, rows, run, value};
use crate::ids::{Player, PlayerId};

/// The most that one match can move a rating.
const STAKE: f64 = 32.0;
const LINES: &str = "SELECT player, name, origin, rating, matches, wins
                     FROM ratings CROSS JOIN players ON players.id = player WHERE door = ?1";

#[derive(Clone, Debug)]
pub struct Rated {
    pub player: Player,
    pub rating: i64,
    pub matches: i64,
    pub wins: i64,
}

impl Rated {
    fn from_row(row: &Row) -> SqlResult<Self> {
        Ok(Self {
            player: Player::from_row(row)?,
            rating: row.get(3)?,
            matches: row.get(4)?,
            wins: row.get(5)?,
        })
    }
}

/// `None` before the player's first rated match.
pub fn of(db: &Connection, table: &str, player: PlayerId) -> SqlResult<Option<i64>> {
    let sql = "SELECT rating FROM ratings WHERE player = ? AND door = ?";
    value(db, sql, params![player, table])
}

/// Rates a match, given each player's place in it.
pub fn add(db: &Connection, table: &str, places: &[(PlayerId, usize)]) -> SqlResult<()> {
    let with_rating =
        |&(player, place): &_| Ok((of(db, table, player)?.unwrap_or(FIRST_RATING), place));
    let field: Vec<_> = places.iter().map(with_rating).collect::<SqlResult<_>>()?;
    let sql = "INSERT INTO ratings (player, door, rating, matches, wins) VALUES (?1, ?2, ?3, 1, ?4)
               ON CONFLICT DO UPDATE SET rating = ?3, matches = matches + 1, wins = wins + ?4";
    for (at, &(player, place)) in places.iter().enumerate() {
        let is_winner = field.iter().filter(|&&(_, other)| other <= place).count() == 1;
        let rating = field[at].0 + change(&field, at);
        run(db, sql, params![player, table, rating, is_winner])?;
        Table::ratings(table).mark_around(db, Place::of_rating(rating, player))?;
    }
    Ok(())
}

/// Elo's formula, as if the player at `own` had met each of the others alone, for a share of the
/// stake. The `field` has each player's rating and place.
fn change(field: &[(i64, usize)], own: usize) -> i64 {
    let (rating, place) = field[own];
    let surprise = |&(other_rating, other_place): &(i64, usize)| {
        let result = match place.cmp(&other_place) {
            Ordering::Less => 1.0,
            Ordering::Equal => 0.5,
            Ordering::Greater => 0.0,
        };
        result - 1.0 / (1.0 + 10f64.powf((other_rating - rating) as f64 / 400.0))
    };
    // Meeting oneself is an expected draw, and adds nothing.
    let sum: f64 = field.iter().map(surprise).sum();
    (STAKE * sum / (field.len() - 1).max(1) as f64).round() as i64
}

/// The best first.
pub fn top(db: &Connection, table: &str, most: u32) -> SqlResult<Vec<Rated>> {
    let sql = format!("{LINES} ORDER BY rating DESC, player LIMIT ?2");
    rows(db, &sql, params![table, most], Rated::from_row)
}

/// The same as a leaderboard, as `asker` sees it.
pub fn standings(
    db: &Connection,
    table: &str,
    most: u32,
    asker: Option<PlayerId>,
) -> SqlResult<Standings> {
    let has_bbs = players::board_has_bbs(db)?;
    let line = |(rank, rated): (usize, Rated)| Standing {
        rank,
        tag: rated.player.origin.tag(has_bbs),
        own: Some(rated.player.id) == asker,
        name: rated.player.name,
        leaderboard: String::new(),
        points: rated.rating,
        details: vec![rated.matches, rated.wins],
        replay: None,
    };
    let top = (1..).zip(top(db, table, most)?).map(line).collect();
    let sql = format!("{LINES} AND player = ?2");
    let Some(own) = rows(db, &sql, params![table, asker], Rated::from_row)?.pop() else {
        return Ok(Standings { top, own: None });
    };
    let rank = Table::ratings(table).rank(db, Place::of_rating(own.rating, own.player.id))?;
    let own = Some(line((rank, own)));
    Ok(Standings { top, own })
}

/// In a merge the counts are added up, and the rating that rests on more matches stays.
pub(super) fn pass_on(db: &Connection, from: PlayerId, into: PlayerId) -> SqlResult<()> {
    let sql =
        "INSERT INTO ratings SELECT ?2, door, rating, matches, wins FROM ratings WHERE player = ?1
               ON CONFLICT DO UPDATE SET
                   rating = iif(excluded.matches > matches, excluded.rating, rating),
                   matches = matches + excluded.matches, wins = wins + excluded.wins";
    run(db, sql, [from, into]).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(field: &[(i64, usize)]) -> Vec<i64> {
        (0..field.len()).map(|at| change(field, at)).collect()
    }

    #[test]
    fn an_upset_moves_ratings_further_than_an_expected_win() {
        assert_eq!(changes(&[(1500, 1), (1500, 2)]), [16, -16]);
        assert_eq!(changes(&[(1900, 1), (1500, 2)]), [3, -3]);
        assert_eq!(changes(&[(1900, 2), (1500, 1)]), [-29, 29]);
        assert_eq!(changes(&[(1900, 1), (1500, 1)]), [-13, 13]);
    }

    #[test]
    fn a_large_table_has_the_same_stake_as_a_duel() {
        let field = [(1500, 1), (1500, 2), (1500, 3), (1500, 4)];
        assert_eq!(changes(&field), [16, 5, -5, -16]);
    }
}
