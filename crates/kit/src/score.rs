//! Scores, and the leaderboards that are made of them.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{DoorInfo, Moment, Week};

/// How a player's scores on one leaderboard make one standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tally {
    Sum,
    Best,
    /// The lowest score, such as a time, and the lowest ranks first.
    Least,
}

/// Who wins a week.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crown {
    /// One winner over all leaderboards.
    Overall,
    /// One winner for each leaderboard.
    EachLeaderboard,
    /// Each day is a leaderboard, named `YYYY-MM-DD`, and pages show today's. The week goes to
    /// whoever won the most days, and among those to the best winning score.
    MostDays,
}

/// How a door's scores are ranked and shown.
#[derive(Clone, Copy, Debug)]
pub struct Scoring {
    pub tally: Tally,
    pub crown: Crown,
    /// What the door calls a leaderboard, such as `Level`; `None` if it has just one.
    pub leaderboard: Option<&'static str>,
    /// What a table calls the points.
    pub heading: &'static str,
    /// Whether a game with no points puts its player on the table.
    pub ranks_zero: bool,
    /// Writes points as callers read them, such as `$12,500` or `1:02.35`.
    pub format: fn(i64) -> String,
    /// Headings for [`Score::details`]. They are stored by position, so only ever add to them.
    pub details: &'static [&'static str],
    /// The place among the details of a figure, such as moves, of which the least wins a tie.
    /// A score that lacks it comes after those that have it.
    pub tiebreak: Option<usize>,
}

impl Scoring {
    /// One leaderboard of each player's best game.
    pub const BEST: Self = Self {
        tally: Tally::Best,
        crown: Crown::Overall,
        leaderboard: None,
        heading: "Score",
        ranks_zero: true,
        format: thousands,
        details: &[],
        tiebreak: None,
    };

    /// A table for each day.
    pub const DAILY: Self = Self {
        crown: Crown::MostDays,
        leaderboard: Some("Day"),
        ..Self::BEST
    };

    /// Turns points into a figure of which more is always better, and back again.
    pub fn merit(&self, points: i64) -> i64 {
        match self.tally {
            Tally::Least => points.saturating_neg(),
            Tally::Sum | Tally::Best => points,
        }
    }

    /// Of two games with equal points, the one with less of this ranks higher.
    pub fn tiebreak_of(&self, details: &[i64]) -> i64 {
        let figure = self.tiebreak.and_then(|at| details.get(at));
        figure.copied().unwrap_or(i64::MAX)
    }

    /// Points as callers read them: `$12,500`.
    pub fn show(&self, points: i64) -> String {
        (self.format)(points)
    }

    /// The place among the details of a tiebreak that is half of the result, as in a race.
    /// Beside a sum of games, it is only a footnote.
    pub fn deciding_detail(&self) -> Option<usize> {
        self.tiebreak.filter(|_| self.tally != Tally::Sum)
    }

    /// A result where there is no column for its details: `$12,500`, or `100 in 66 moves`.
    pub fn show_result(&self, points: i64, details: &[i64]) -> String {
        let deciding = |at: usize| Some((*details.get(at)?, self.details.get(at)?.to_lowercase()));
        let Some((figure, unit)) = self.deciding_detail().and_then(deciding) else {
            return self.show(points);
        };
        let unit = if figure == 1 {
            unit.trim_end_matches('s')
        } else {
            &unit
        };
        format!("{} in {} {unit}", self.show(points), thousands(figure))
    }
}

/// A number with a comma before every third digit.
pub fn thousands(number: i64) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(number < 0);
    for at in (first_digit..text.len()).rev().skip(2).step_by(3) {
        if at > first_digit {
            text.insert(at, ',');
        }
    }
    text
}

/// The result of one game. The host may store it as JSON, so a field's name must stay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// When the game began, which decides its week.
    pub began: Moment,
    /// One of the door's [`DoorInfo::modes`], or `None` for its own table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// Empty for a door with one leaderboard.
    pub leaderboard: String,
    pub points: i64,
    /// Figures shown beside a best game, in the order of [`Scoring::details`].
    pub details: Vec<i64>,
    /// A name that the player chose to show for this game. It changes nobody's identity.
    pub label: Option<String>,
}

impl Score {
    /// A score with no details, for a door or a mode. If its leaderboards are days, this is on
    /// the day on which the game began.
    pub fn new(table: &DoorInfo, began: Moment, points: i64) -> Self {
        Self {
            began,
            mode: table.mode_name().map(str::to_owned),
            leaderboard: table.leaderboard_on(began.date_naive()).unwrap_or_default(),
            points,
            details: Vec::new(),
            label: None,
        }
    }
}

/// Which scores a table counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Week(Week),
    AllTime,
}

/// A request for the top of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    pub period: Period,
    /// As in [`Score::mode`].
    pub mode: Option<String>,
    /// One leaderboard, or all in one list.
    pub leaderboard: Option<String>,
    pub top: usize,
    /// Makes [`Standings::own`] the player's line from this leaderboard, and not their best.
    pub own_from: Option<String>,
}

impl Query {
    /// The first `top` lines of all the door's leaderboards together.
    pub fn new(period: Period, top: usize) -> Self {
        Self {
            period,
            mode: None,
            leaderboard: None,
            top,
            own_from: None,
        }
    }

    /// The same for a door or a mode.
    pub fn of(table: &DoorInfo, period: Period, top: usize) -> Self {
        Self {
            mode: table.mode_name().map(str::to_owned),
            ..Self::new(period, top)
        }
    }

    /// What a game on `day` competes with: that week's scores, or the day's own in a daily table.
    pub fn current(table: &DoorInfo, day: NaiveDate, top: usize) -> Self {
        Self {
            leaderboard: table.leaderboard_on(day),
            ..Self::of(table, Period::Week(Week::of(day)), top)
        }
    }

    /// Whether a player's line from `leaderboard` may be [`Standings::own`].
    pub fn wants_own(&self, leaderboard: &str) -> bool {
        self.own_from
            .as_deref()
            .is_none_or(|own| own == leaderboard)
    }

    /// The winner of the day before `day`, if the table is a daily one.
    pub fn yesterdays_winner(table: &DoorInfo, day: NaiveDate) -> Option<Self> {
        let query = Self::current(table, day.pred_opt()?, 1);
        query.leaderboard.is_some().then_some(query)
    }
}

/// One player's line on one leaderboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    /// From 1. Of two equal scores the earlier ranks higher, unless [`Scoring::tiebreak`] decides.
    pub rank: usize,
    pub name: String,
    /// Where the player calls from, if the name alone could be mistaken for another's.
    pub tag: Option<String>,
    pub leaderboard: String,
    pub points: i64,
    pub details: Vec<i64>,
    /// Whether this is the player who asked.
    pub own: bool,
    /// The game that reached these points, if [`crate::Host::replay`] has it.
    pub replay: Option<i64>,
}

impl Standing {
    /// The name and its tag in at most `width` characters.
    pub fn who(&self, width: usize) -> String {
        tagged(&self.name, self.tag.as_deref(), width)
    }
}

/// `Name [TAG]` in at most `width` characters. Where that would leave too little of the name,
/// a star stands for the tag. It never vanishes, or one player could pass for another.
pub fn tagged(name: &str, tag: Option<&str>, width: usize) -> String {
    const ENOUGH_NAME: usize = 14;
    let mut suffix = tag.map_or(String::new(), |tag| format!(" [{tag}]"));
    if tag.is_some() && name.chars().count().min(ENOUGH_NAME) + suffix.chars().count() > width {
        suffix = "*".to_owned();
    }
    format!(
        "{}{suffix}",
        text::fit(name, width.saturating_sub(suffix.chars().count()))
    )
}

/// The top of a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standings {
    pub top: Vec<Standing>,
    /// The best line of the player who asked, however far down it is.
    pub own: Option<Standing>,
}
