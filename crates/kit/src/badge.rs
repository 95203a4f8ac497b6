//! Badges that a door offers. The host works them out from a player's ranked games.

/// One ranked game, as it was stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    pub leaderboard: String,
    pub points: i64,
    /// In the order of [`crate::Scoring::details`].
    pub details: Vec<i64>,
}

impl Game {
    /// 0 for a game from before the door had that figure.
    pub fn detail(&self, index: usize) -> i64 {
        self.details.get(index).copied().unwrap_or(0)
    }
}

/// Something to earn, by bringing a figure of `Record` up to a mark.
#[derive(Debug)]
pub struct Badge<Record: ?Sized = [Game]> {
    /// It is stored with those who have earned the badge, so it must never change.
    pub id: &'static str,
    /// Of at most 16 characters.
    pub title: &'static str,
    /// What to do, as in "Clear 50 rows in one game".
    pub goal: &'static str,
    pub needed: i64,
    pub progress: fn(&Record) -> i64,
}

/// The highest that a figure has been in any game.
pub fn most(games: &[Game], figure: impl Fn(&Game) -> i64) -> i64 {
    games.iter().map(figure).max().unwrap_or(0)
}

/// A figure's sum over all games.
pub fn total(games: &[Game], figure: impl Fn(&Game) -> i64) -> i64 {
    games.iter().map(figure).fold(0, i64::saturating_add)
}
