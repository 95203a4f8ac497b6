//! Scores, and the leaderboards that are made of them.

use serde::{Deserialize, Serialize};

use crate::{Moment, Week};

/// How a player's scores on one leaderboard make one standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tally {
    Sum,
    Best,
}

/// Who wins a week.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crown {
    /// One winner over all leaderboards.
    Overall,
    /// One winner for each leaderboard.
    EachLeaderboard,
}

/// How a door's scores are ranked and shown.
#[derive(Clone, Copy, Debug)]
pub struct Scoring {
    pub tally: Tally,
    pub crown: Crown,
    /// What the door calls a leaderboard, such as `Level`; `None` if it has just one.
    pub leaderboard: Option<&'static str>,
    /// Put before the points, such as `$`.
    pub prefix: &'static str,
    /// Headings for [`Score::details`]. They are stored by position, so only ever add to them.
    pub details: &'static [&'static str],
}

impl Scoring {
    /// One leaderboard of each player's best game.
    pub const BEST: Self = Self {
        tally: Tally::Best,
        crown: Crown::Overall,
        leaderboard: None,
        prefix: "",
        details: &[],
    };

    /// Points as callers read them: `$12,500`.
    pub fn show(&self, points: i64) -> String {
        format!("{}{}", self.prefix, thousands(points))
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
    /// Empty for a door with one leaderboard.
    pub leaderboard: String,
    pub points: i64,
    /// Figures shown beside a best game, in the order of [`Scoring::details`].
    pub details: Vec<i64>,
    /// A name that the player chose to show for this game. It changes nobody's identity.
    pub label: Option<String>,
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
    /// One leaderboard, or all in one list.
    pub leaderboard: Option<String>,
    pub top: usize,
}

impl Query {
    /// The first `top` lines of all the door's leaderboards together.
    pub fn new(period: Period, top: usize) -> Self {
        Self {
            period,
            leaderboard: None,
            top,
        }
    }
}

/// One player's line on one leaderboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    /// From 1. Of two equal scores the earlier ranks higher.
    pub rank: usize,
    pub name: String,
    /// Where the player calls from, if the name alone could be mistaken for another's.
    pub tag: Option<String>,
    pub leaderboard: String,
    pub points: i64,
    pub details: Vec<i64>,
    /// Whether this is the player who asked.
    pub own: bool,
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
