//! Recording a game's score, and telling the player what became of it.

use term::PageWait;

use super::{Deal, Stakes, daily};
use crate::replay::Recording;
use crate::{
    Change, DoorInfo, Host, Line, Period, PlayerKind, Query, Score, Standing, Terminal, Theme,
};

/// What became of a game's score.
#[derive(Clone, Debug)]
pub struct Receipt {
    fate: Fate,
    wait: PageWait,
}

#[derive(Clone, Debug)]
enum Fate {
    Saved(Score),
    /// Why it is on no table, in a sentence.
    Unranked(&'static str),
    /// Why it is not on disk yet.
    Failed(String),
}

/// Commits a game's score and its recording, unless the door says why it is unranked. Call this
/// however the game ended, before anything that awaits the caller.
pub fn record(
    term: &mut Terminal,
    host: &dyn Host,
    deal: &Deal,
    game: Result<(Score, Recording), &'static str>,
) -> impl Future<Output = Receipt> {
    // Boxed, so that a game does not carry room for its end.
    Box::pin(async move {
        let wait = term.begin_page_wait();
        let fate = store(term, host, deal, game).await;
        Receipt { fate, wait }
    })
}

async fn store(
    term: &mut Terminal,
    host: &dyn Host,
    deal: &Deal,
    game: Result<(Score, Recording), &'static str>,
) -> Fate {
    let game = game.and_then(|(score, recording)| match deal.stakes {
        _ if host.player().kind == PlayerKind::Guest => Err("Guests are not ranked."),
        Stakes::Rematch => Err("Only your first try is ranked."),
        _ if score.points == 0 => Err("No points, so nothing to record."),
        _ => Ok((score, recording)),
    });
    let mut change = match deal.stakes {
        Stakes::Daily => daily::ended(deal),
        Stakes::Classic | Stakes::Rematch => Change::default(),
    };
    let score = game.map(|(score, recording)| {
        (change.score, change.replay) = (Some(score.clone()), recording.to_bytes());
        score
    });
    let mut stored = Ok(());
    if change != Change::default() {
        let storing = host.commit(change.must_last());
        stored = term.wait_for("Saving your score...", storing).await;
    }
    match (score, stored) {
        (Err(why), _) => Fate::Unranked(why),
        (Ok(score), Ok(())) => Fate::Saved(score),
        (Ok(_), Err(error)) => Fate::Failed(error.0),
    }
}

impl Receipt {
    pub fn is_saved(&self) -> bool {
        matches!(self.fate, Fate::Saved(_))
    }

    /// Forgets the keys that were meant for a game which ended by itself. They are no type-ahead, so
    /// the wait for the result begins afresh.
    pub fn discard_game_keys(&mut self, term: &mut Terminal) {
        self.wait = term.begin_page_wait_afresh();
    }

    /// Tells the player, with the ranks earned, in sentences that may need wrapping. Call this
    /// last before the result is shown: it forgets keys that were pressed out of impatience.
    pub async fn lines(&self, term: &mut Terminal, host: &dyn Host, door: &DoorInfo) -> Vec<Line> {
        let lines = self.fate.lines(door, host, term.theme()).await;
        // The result and the next game's screen cost as much as dozens of a game's frames. The ranks
        // are read before this wait, so that a crowd's queries run together, which is cheaper.
        term.wait_for_turn().await;
        term.end_page_wait(self.wait).await;
        lines
    }
}

impl Fate {
    async fn lines(&self, door: &DoorInfo, host: &dyn Host, theme: Theme) -> Vec<Line> {
        let score = match self {
            Self::Saved(score) => score,
            Self::Unranked(why) => return vec![Line::new(theme.text, *why)],
            Self::Failed(why) => {
                return vec![
                    Line::new(theme.error, "Your score is not saved yet:"),
                    Line::new(theme.error, text::fit(why, 60)),
                    Line::new(theme.text, "The server will keep trying."),
                ];
            }
        };
        let mut lines = vec![Line::new(theme.heading, "Score saved.")];
        let door = door.table(score.mode.as_deref()).unwrap_or(door);
        let current = Query::current(door, score.began.date_naive(), 0);
        let rank_in = |mut query: Query, period: &'static str| async move {
            query.own_from = Some(score.leaderboard.clone());
            let best = host.standings(query).await.ok()?.own?;
            Some(rank(door, score, &best, period, theme))
        };
        if current.leaderboard.is_some() {
            lines.extend(rank_in(current, "today").await);
        } else {
            let all_time = rank_in(Query::of(door, Period::AllTime, 0), "of all time");
            let (week, all_time) = tokio::join!(rank_in(current, "this week"), all_time);
            lines.extend(week.into_iter().chain(all_time));
        }
        lines
    }
}

/// Where the player now stands on the score's leaderboard, whether by this game or a better one.
fn rank(door: &DoorInfo, score: &Score, best: &Standing, period: &str, theme: Theme) -> Line {
    let text = if door.scoring.merit(best.points) > door.scoring.merit(score.points) {
        let points = door.scoring.show(best.points);
        format!("Your best {period} is {points}, at rank {{{}}}.", best.rank)
    } else {
        format!("You earned rank {{{}}} {period}!", best.rank)
    };
    Line::marked(&text, theme.text, theme.key)
}
