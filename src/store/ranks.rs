//! Finding a line's rank without counting all the lines above it.
//!
//! Marks divide a long table into stretches, and each has the number of lines in its own. Triggers
//! keep those numbers right. This file only moves the marks, so that no stretch is long.

use rusqlite::{Connection, Row, params};

use super::{SqlResult, rows, run, value};
use crate::ids::PlayerId;

/// The lines that a stretch is made with. It is divided when it has twice as many.
const STRETCH: usize = 128;

/// The marks of one table.
const MARKS: &str = "rank_marks WHERE door = ?1 AND period = ?2 AND scope = ?3";
const BEFORE: &str = "(depth, tiebreak, score) < (?4, ?5, ?6)";
/// The lines after one place and up to another, as three plain ranges of an index: those that tie
/// on points with the first place, those in between, and those that tie with the second. If both
/// places have the same points, the first range has all the lines and the others are empty.
///
/// The first place is `?4` to `?6`, and the second is `?7` to `?9`. The first range ends at `?10`
/// and `?11`.
const BETWEEN: [&str; 3] = [
    "points = ?4 AND (tiebreak, score) > (?5, ?6) AND (tiebreak, score) <= (?10, ?11)",
    "points < ?4 AND points > ?7",
    "points = ?7 AND ?7 < ?4 AND (tiebreak, score) <= (?8, ?9)",
];

/// Where a line stands in its table. The least comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    /// The merit with its bits inverted, which reverses the order and cannot overflow.
    depth: i64,
    tiebreak: i64,
    /// The game's id, or for a rating the player's.
    game: i64,
}

impl Place {
    /// Before every line, since games are numbered from 1.
    const TOP: Self = Self::new(i64::MAX, i64::MIN, 0);
    /// After every line.
    const BOTTOM: Self = Self::new(i64::MIN, i64::MAX, i64::MAX);

    pub const fn new(merit: i64, tiebreak: i64, game: i64) -> Self {
        Self {
            depth: !merit,
            tiebreak,
            game,
        }
    }

    /// The player's id settles ties, as in the view `rating_lines`.
    pub const fn of_rating(rating: i64, player: PlayerId) -> Self {
        Self::new(rating, player.0, player.0)
    }

    fn read(row: &Row) -> SqlResult<Self> {
        Ok(Self {
            depth: row.get(0)?,
            tiebreak: row.get(1)?,
            game: row.get(2)?,
        })
    }
}

/// The end of a stretch, and how many lines it has.
type Mark = (Place, usize);

/// Lines that are ranked against each other.
pub(super) struct Table<'a> {
    /// The SQL table or view that holds them.
    source: &'static str,
    door: &'a str,
    period: &'a str,
    leaderboard: Option<&'a str>,
}

impl<'a> Table<'a> {
    /// One leaderboard of a door in one period, or with `None` all of them together.
    pub fn standings(door: &'a str, period: &'a str, leaderboard: Option<&'a str>) -> Self {
        Self {
            source: "standings",
            door,
            period,
            leaderboard,
        }
    }

    /// The ratings in one kind of match.
    pub fn ratings(door: &'a str) -> Self {
        Self {
            source: "rating_lines",
            door,
            period: "rating",
            leaderboard: None,
        }
    }

    /// How many lines there are up to and including `place`.
    pub fn rank(&self, db: &Connection, place: Place) -> SqlResult<usize> {
        let sql = format!("SELECT sum(lines) FROM {MARKS} AND {BEFORE}");
        let above: Option<u32> = value(db, &sql, self.at(place))?.flatten();
        let near = self.count(db, self.mark_before(db, place)?, place)?;
        Ok((above.unwrap_or(0) + near) as usize)
    }

    /// Divides the stretch that a line is in, if that is long.
    pub fn mark_around(&self, db: &Connection, place: Place) -> SqlResult<()> {
        let sql = format!(
            "SELECT depth, tiebreak, score, lines FROM {MARKS}
             AND (depth, tiebreak, score) >= (?4, ?5, ?6) ORDER BY depth, tiebreak, score LIMIT 1"
        );
        let end = rows(db, &sql, self.at(place), read_mark)?.pop();
        if end.is_some_and(|(_, lines)| lines < 2 * STRETCH) {
            return Ok(());
        }
        // Without marks there is no stored count, so the index is asked.
        let end = end.map_or(Place::BOTTOM, |(place, _)| place);
        let start = self.mark_before(db, place)?;
        if (self.count(db, start, end)? as usize) < 2 * STRETCH {
            return Ok(());
        }
        let mut lines = self.lines(db, start, end)?;
        let sql = format!("SELECT depth, tiebreak, score, lines FROM {MARKS}");
        let mut marks = rows(db, &sql, (self.door, self.period, self.scope()), read_mark)?;
        marks.retain(|&(place, _)| place != end);
        // The last of the new stretches ends where the old one did.
        lines.pop();
        lines.push(end);
        let stretches = lines.chunks(STRETCH);
        marks.extend(stretches.map(|lines| (lines[lines.len() - 1], lines.len())));
        marks.sort();
        self.set_marks(db, &marks)
    }

    /// Where players have moved on, short stretches are joined.
    fn set_marks(&self, db: &Connection, marks: &[Mark]) -> SqlResult<()> {
        let mut joined = Vec::<Mark>::new();
        for &(place, lines) in marks {
            let short = joined.pop_if(|(_, before)| *before + lines <= STRETCH);
            joined.push((place, lines + short.map_or(0, |(_, before)| before)));
        }
        let (door, period, scope) = (self.door, self.period, self.scope());
        run(db, &format!("DELETE FROM {MARKS}"), (door, period, &scope))?;
        for (place, lines) in joined {
            let (depth, tiebreak, game) = (place.depth, place.tiebreak, place.game);
            run(
                db,
                "INSERT INTO rank_marks VALUES (?, ?, ?, ?, ?, ?, ?)",
                params![door, period, scope, depth, tiebreak, game, lines as i64],
            )?;
        }
        Ok(())
    }

    fn mark_before(&self, db: &Connection, place: Place) -> SqlResult<Place> {
        let sql = format!(
            "SELECT depth, tiebreak, score FROM {MARKS} AND {BEFORE}
             ORDER BY depth DESC, tiebreak DESC, score DESC LIMIT 1"
        );
        let found = rows(db, &sql, self.at(place), Place::read)?.pop();
        Ok(found.unwrap_or(Place::TOP))
    }

    /// How many lines there are after `start`, up to and including `last`.
    fn count(&self, db: &Connection, start: Place, last: Place) -> SqlResult<u32> {
        let counts = self
            .ranges()
            .map(|range| format!("(SELECT count(*) FROM {range})"));
        let sql = format!("SELECT {}", counts.join(" + "));
        Ok(value(db, &sql, self.between(start, last))?.unwrap_or(0))
    }

    /// The places of those lines, in order.
    fn lines(&self, db: &Connection, start: Place, last: Place) -> SqlResult<Vec<Place>> {
        let parts = self
            .ranges()
            .map(|range| format!("SELECT ~points, tiebreak, score FROM {range}"));
        let sql = parts.join(" UNION ALL ");
        let mut places = rows(db, &sql, self.between(start, last), Place::read)?;
        places.sort();
        Ok(places)
    }

    /// [`BETWEEN`] in this table.
    fn ranges(&self) -> [String; 3] {
        let only = match self.leaderboard {
            Some(_) => "board = ?3",
            None => "?3 IS NULL",
        };
        let source = self.source;
        BETWEEN
            .map(|range| format!("{source} WHERE door = ?1 AND period = ?2 AND {only} AND {range}"))
    }

    /// The parameters of those ranges.
    fn between(&self, start: Place, last: Place) -> impl rusqlite::Params {
        let last_tie = if start.depth == last.depth {
            last
        } else {
            Place::BOTTOM
        };
        (
            self.door,
            self.period,
            self.leaderboard,
            !start.depth,
            start.tiebreak,
            start.game,
            !last.depth,
            last.tiebreak,
            last.game,
            last_tie.tiebreak,
            last_tie.game,
        )
    }

    fn scope(&self) -> String {
        self.leaderboard
            .map_or(String::new(), |name| format!("={name}"))
    }

    fn at(&self, place: Place) -> impl rusqlite::Params {
        let (depth, tiebreak, game) = (place.depth, place.tiebreak, place.game);
        (self.door, self.period, self.scope(), depth, tiebreak, game)
    }
}

fn read_mark(row: &Row) -> SqlResult<Mark> {
    Ok((Place::read(row)?, row.get::<_, u32>(3)? as usize))
}
