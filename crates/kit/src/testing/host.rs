//! A host with one player, in memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use async_trait::async_trait;
use chrono::{Datelike, NaiveDate};

use super::club::Membership;
use crate::matches::Matchmaker;
use crate::replay::{Figures, Replay};
use crate::{
    Board, Change, Crown, Deck, DoorInfo, Host, HostError, Lock, Moment, Period, Player,
    PlayerKind, Query, Score, Standing, Standings, Stored, Tally, Week,
};

/// What a test can set and inspect.
#[derive(Debug)]
pub struct MemoryState {
    /// Stands still until a test moves it. It starts at noon on a Wednesday.
    pub now: Moment,
    /// The next seed; each is one more than the last.
    pub seed: u64,
    pub values: BTreeMap<String, Vec<u8>>,
    pub scores: Vec<Score>,
    /// By the place of their score.
    pub recordings: BTreeMap<usize, Vec<u8>>,
    pub minutes: u32,
    /// Cards are dealt in order: slot 0 is the first.
    pub deck: Option<Deck>,
    /// The player's own cards so far, which also come in order.
    pub own_cards: Vec<String>,
    /// Makes every commit fail, as on a full disk.
    pub failing: bool,
    /// The failed changes that must last. The next commit that works stores them first.
    unsaved: Vec<Change>,
    locks: BTreeMap<String, Weak<()>>,
}

/// It keeps the same [`super::contract`] as the real host.
#[derive(Debug)]
pub struct MemoryHost {
    door: DoorInfo,
    board: Board,
    player: Player,
    membership: Membership,
    state: Mutex<MemoryState>,
}

impl MemoryHost {
    pub fn new(door: &DoorInfo, kind: PlayerKind) -> Arc<Self> {
        Self::of_member(door, kind, Membership::none("Tester"))
    }

    pub(super) fn of_member(
        door: &DoorInfo,
        kind: PlayerKind,
        membership: Membership,
    ) -> Arc<Self> {
        Arc::new(Self {
            door: door.clone(),
            board: Board {
                name: "The Attic".into(),
                sysop: "Sysop".into(),
            },
            player: Player {
                name: membership.name.clone(),
                kind,
            },
            membership,
            state: Mutex::new(MemoryState {
                now: "2027-01-06T12:00:00+00:00".parse().unwrap(),
                seed: 1,
                values: BTreeMap::new(),
                scores: Vec::new(),
                recordings: BTreeMap::new(),
                minutes: 0,
                deck: None,
                own_cards: Vec::new(),
                failing: false,
                unsaved: Vec::new(),
                locks: BTreeMap::new(),
            }),
        })
    }

    pub fn state(&self) -> MutexGuard<'_, MemoryState> {
        self.state.lock().unwrap()
    }

    fn table(&self, mode: Option<&str>) -> Result<&DoorInfo, HostError> {
        self.door.table(mode).ok_or_else(HostError::no_such_mode)
    }

    /// The player's line on each leaderboard, best first.
    fn ranked(&self, table: &DoorInfo, period: Period, only: Option<&String>) -> Vec<Standing> {
        let scoring = table.scoring;
        let order = |score: &Score| {
            let tiebreak = scoring.tiebreak_of(&score.details);
            (Reverse(scoring.merit(score.points)), tiebreak)
        };
        // In the order in which they reached their points, which settles ties.
        let mut totals: Vec<(usize, Score)> = Vec::new();
        let state = self.state();
        for (game, mut score) in state.scores.iter().cloned().enumerate() {
            let in_period =
                [Period::AllTime, Period::Week(Week::at(score.began))].contains(&period);
            let in_table = score.mode.as_deref() == table.mode_name()
                && (scoring.ranks_zero || score.points != 0);
            if !in_table || !in_period || only.is_some_and(|only| *only != score.leaderboard) {
                continue;
            }
            if let Some(at) = totals
                .iter()
                .position(|(_, old)| old.leaderboard == score.leaderboard)
            {
                match scoring.tally {
                    Tally::Sum if score.points != 0 => score.points += totals[at].1.points,
                    Tally::Best | Tally::Least if order(&score) < order(&totals[at].1) => {}
                    _ => continue,
                }
                totals.remove(at);
            }
            totals.push((game, score));
        }
        totals.sort_by_key(|(_, score)| order(score));
        let lines = (1..).zip(totals).map(|(rank, (game, score))| Standing {
            rank,
            name: score.label.unwrap_or_else(|| self.player.name.clone()),
            tag: None,
            leaderboard: score.leaderboard,
            points: score.points,
            details: score.details,
            own: true,
            replay: state.recordings.contains_key(&game).then_some(game as i64),
        });
        lines.collect()
    }
}

#[async_trait]
impl Host for MemoryHost {
    fn board(&self) -> &Board {
        &self.board
    }

    fn player(&self) -> &Player {
        &self.player
    }

    fn matchmaker(&self) -> &dyn Matchmaker {
        &self.membership
    }

    fn now(&self) -> Moment {
        self.state().now
    }

    fn seed(&self) -> u64 {
        let mut state = self.state();
        state.seed += 1;
        state.seed - 1
    }

    async fn daily_seed(&self, day: NaiveDate) -> Result<u64, HostError> {
        Ok(day.num_days_from_ce() as u64)
    }

    fn top_scores(&self) -> usize {
        5
    }

    async fn load(&self, key: &str) -> Result<Option<Vec<u8>>, HostError> {
        let state = self.state();
        let mut waiting = state.unsaved.iter().flat_map(|change| &change.values);
        Ok(match waiting.rfind(|(changed, _)| changed == key) {
            Some((_, value)) => value.clone(),
            None => state.values.get(key).cloned(),
        })
    }

    async fn list(&self, prefix: &str) -> Result<Vec<Stored>, HostError> {
        let state = self.state();
        let matching = state
            .values
            .iter()
            .filter(|(key, _)| key.starts_with(prefix));
        let stored = matching.map(|(key, value)| Stored {
            key: key.clone(),
            bytes: value.len(),
            saved: state.now,
        });
        Ok(stored.collect())
    }

    async fn commit(&self, change: Change) -> Result<(), HostError> {
        self.table(
            change
                .score
                .as_ref()
                .and_then(|score| score.mode.as_deref()),
        )?;
        let mut state = self.state();
        if state.failing {
            state.unsaved.extend(change.must_last.then_some(change));
            return Err(HostError("the disk is full".into()));
        }
        state.minutes += u32::from(change.minutes);
        for change in std::mem::take(&mut state.unsaved)
            .into_iter()
            .chain([change])
        {
            for (key, value) in change.values {
                match value {
                    Some(value) => state.values.insert(key, value),
                    None => state.values.remove(&key),
                };
            }
            let is_ranked = self.player.kind != PlayerKind::Guest;
            let mut score = change.score.filter(|_| is_ranked);
            if let Some(best) = change.best.filter(|_| is_ranked) {
                let stored = best.keys.iter().filter_map(|key| state.values.get(key));
                let value;
                (value, score) = best.settle(&Vec::from_iter(stored.cloned()), score);
                let values = best.keys.into_iter().map(|key| (key, value.clone()));
                state.values.extend(values);
            }
            if let Some(recording) = change.replay.filter(|_| score.is_some()) {
                let game = state.scores.len();
                state.recordings.insert(game, recording);
            }
            state.scores.extend(score);
        }
        Ok(())
    }

    async fn lock(&self, name: &str) -> Result<Option<Lock>, HostError> {
        let mut state = self.state();
        let holder = state.locks.entry(name.to_owned()).or_default();
        if holder.strong_count() > 0 {
            return Ok(None);
        }
        let lock = Arc::new(());
        *holder = Arc::downgrade(&lock);
        Ok(Some(Box::new(lock)))
    }

    async fn card(&self, _week: Week, slot: usize) -> Result<String, HostError> {
        let deck = self.state().deck.clone();
        let card = deck.and_then(|deck| deck.cards.iter().cycle().nth(slot).cloned());
        card.ok_or_else(|| HostError("there are no cards".into()))
    }

    async fn own_card(&self) -> Result<String, HostError> {
        let drawn = self.state().own_cards.len();
        let card = self.card(Week::at(self.now()), drawn).await?;
        self.state().own_cards.push(card.clone());
        Ok(card)
    }

    async fn cards(&self, _week: Week) -> Result<Vec<String>, HostError> {
        let dealt = |deck: &Deck| deck.cards.iter().take(deck.per_week).cloned().collect();
        let state = self.state();
        let shared: Vec<String> = state.deck.as_ref().map(dealt).unwrap_or_default();
        Ok([shared, state.own_cards.clone()].concat())
    }

    async fn standings(&self, query: Query) -> Result<Standings, HostError> {
        let table = self.table(query.mode.as_deref())?;
        let mut top = self.ranked(table, query.period, query.leaderboard.as_ref());
        let own = (top.iter().find(|line| query.wants_own(&line.leaderboard))).cloned();
        top.truncate(query.top);
        Ok(Standings { top, own })
    }

    async fn replay(&self, game: i64) -> Result<Option<Replay>, HostError> {
        let (state, game) = (self.state(), game as usize);
        let Some(recording) = state.recordings.get(&game) else {
            return Ok(None);
        };
        let score = state.scores[game].clone();
        let Some(open) = self.door.opener(score.mode.as_deref()) else {
            return Ok(None);
        };
        Ok(Some(Replay {
            table: self.table(score.mode.as_deref())?.clone(),
            open,
            name: score.label.unwrap_or_else(|| self.player.name.clone()),
            tag: None,
            began: score.began,
            leaderboard: score.leaderboard,
            figures: Figures {
                points: score.points,
                details: score.details,
            },
            recording: recording.clone(),
        }))
    }

    async fn winners(&self, week: Week, mode: Option<&str>) -> Result<Vec<Standing>, HostError> {
        let table = self.table(mode)?;
        let mut winners = self.ranked(table, Period::Week(week), None);
        match table.scoring.crown {
            Crown::Overall | Crown::MostDays => winners.truncate(1),
            Crown::EachLeaderboard => winners.sort_by_key(|line| line.leaderboard.clone()),
        }
        for winner in &mut winners {
            (winner.rank, winner.own) = (1, false);
        }
        Ok(winners)
    }
}
