//! A player's run in a story's weekly race: the fewest moves from the beginning to the best score.
//!
//! A run has a place of its own, so the player's ordinary place is left alone. It has no saves
//! and lasts only for its week, so no move of it can have been made beforehand.

use kit::{Change, Format, Host, HostError, Moment, Period, PlayerKind, Query, Score, Week};
use serde::{Deserialize, Serialize};

use super::best_score::BestScore;
use crate::game::moves;
use crate::library::Entry;
use crate::{DOOR, RACE, built_in};

/// The body of a value is a [`Run`] as a line of JSON, and then a place.
const FORMAT: Format = Format(1);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Run {
    began: Moment,
    /// The most points that it has had.
    pub peak: i64,
    pub moves: u32,
}

pub struct Race {
    leaderboard: String,
    goal: i64,
    run: Run,
    /// Whether the player has yet to be told of the peak.
    has_news: bool,
    /// A result that has yet to be stored.
    result: Option<Score>,
}

pub fn key(story_id: &str) -> String {
    format!("race/{story_id}")
}

/// The score that a run has to reach. Few stories say what their most is, so it is the best that
/// anyone has had here, which is the sum of all their weekly points. `None` if nobody has scored.
pub async fn goal(host: &dyn Host, entry: &Entry) -> Result<Option<i64>, HostError> {
    if entry.id.as_deref() == Ok(built_in::ID) {
        return Ok(Some(built_in::FULL_MARKS));
    }
    let query = Query {
        leaderboard: Some(entry.title.clone()),
        ..Query::of(&DOOR, Period::AllTime, 1)
    };
    let record = host.standings(query).await?.top.pop();
    Ok(record.map(|record| record.points))
}

/// One story's race in the week of `moment`.
pub fn table(leaderboard: &str, moment: Moment, top: usize) -> Query {
    Query {
        leaderboard: Some(leaderboard.to_owned()),
        ..Query::current(&RACE, moment.date_naive(), top)
    }
}

/// The run that the player began this week, and its place.
pub async fn under_way(
    host: &dyn Host,
    story_id: &str,
) -> Result<Option<(Run, Vec<u8>)>, HostError> {
    let decode = |value: Vec<u8>| {
        let body = FORMAT.body(&value).ok()?;
        let end = body.iter().position(|&byte| byte == b'\n')?;
        let run: Run = serde_json::from_slice(&body[..end]).ok()?;
        Some((run, body[end + 1..].to_vec()))
    };
    let stored = host.load(&key(story_id)).await?.and_then(decode);
    Ok(stored.filter(|(run, _)| Week::at(run.began) == Week::at(host.now())))
}

/// For a player who has won the built-in story, and has no result in this week's race.
pub async fn reminder(host: &dyn Host) -> Option<String> {
    let best = BestScore::load(host, built_in::ID, built_in::TITLE).await;
    if best.ok()?.points() < built_in::FULL_MARKS {
        return None;
    }
    let standings = host.standings(table(built_in::TITLE, host.now(), 0)).await;
    let words = format!("This week's race through {} is open.", built_in::TITLE);
    standings.ok()?.own.is_none().then_some(words)
}

impl Race {
    /// Goes on with `run`, or else begins one.
    pub fn new(host: &dyn Host, entry: &Entry, goal: i64, run: Option<Run>) -> Self {
        Self {
            leaderboard: entry.title.clone(),
            goal,
            run: run.unwrap_or(Run {
                began: host.now(),
                peak: 0,
                moves: 0,
            }),
            has_news: run.is_none(),
            result: None,
        }
    }

    /// Follows the game. `points` is `None` if it is unranked, or the story does not show them.
    pub fn note(&mut self, now: Moment, points: Option<i16>, moves: u32) {
        let points = points.map(i64::from);
        if moves == 0 {
            // The story has begun again, and so has the run.
            self.has_news |= self.run.moves > 0;
            (self.run.began, self.run.peak) = (now, points.unwrap_or(0));
        }
        self.run.moves = moves;
        let Some(points) = points.filter(|&points| points > self.run.peak) else {
            return;
        };
        (self.run.peak, self.has_news) = (points, true);
        self.result = (points >= self.goal).then(|| Score {
            leaderboard: self.leaderboard.clone(),
            details: vec![moves.into()],
            ..Score::new(&RACE, self.run.began, points)
        });
    }

    /// The value that keeps this run at `place`.
    pub fn with_place(&self, place: &[u8]) -> Vec<u8> {
        FORMAT.wrap(&[&FORMAT.to_json(&self.run), b"\n", place])
    }

    /// Stores the result that is owed, if any, and says what became of it.
    pub async fn record(&mut self, host: &dyn Host) -> Option<String> {
        let result = self.result.take()?;
        self.has_news = false;
        let reached = RACE.scoring.show_result(result.points, &result.details);
        let outcome = match host
            .commit(Change::default().score(result.clone()).must_last())
            .await
        {
            _ if host.player().kind == PlayerKind::Guest => "Guests are not ranked.".to_owned(),
            Ok(()) => self.rank(host, &result).await.unwrap_or_default(),
            Err(error) => format!("That is not stored yet: {error}. The board will keep trying."),
        };
        Some(
            format!("Race finished: {reached}. {outcome}")
                .trim_end()
                .to_owned(),
        )
    }

    async fn rank(&self, host: &dyn Host, result: &Score) -> Option<String> {
        let query = table(&self.leaderboard, result.began, 0);
        let own = host.standings(query).await.ok()?.own?;
        if (own.points, &own.details) == (result.points, &result.details) {
            return Some(format!("You are at rank {} this week!", own.rank));
        }
        let best = RACE.scoring.show_result(own.points, &own.details);
        Some(format!(
            "Your best this week is {best}, at rank {}.",
            own.rank
        ))
    }

    /// How the run stands, if it has begun or gained points since this was last asked.
    pub fn take_news(&mut self) -> Option<String> {
        let (Run { peak, moves, .. }, goal) = (self.run, self.goal);
        std::mem::take(&mut self.has_news).then(|| match moves {
            0 => format!("The race is on, to {goal} points."),
            _ => format!(
                "Race: {peak} of {goal} in {}.",
                moves::in_words(moves.into())
            ),
        })
    }

    /// For the line under the story.
    pub fn title(&self) -> String {
        format!("Race: {}", moves::in_words(self.run.moves.into()))
    }
}
