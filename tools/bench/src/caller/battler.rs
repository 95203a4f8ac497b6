//! A caller who plays tt battles from the screen, at about three keys a second.

use std::cmp::Ordering;
use std::net::SocketAddr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use tokio::time::{Instant, interval_at, timeout};

use super::screen::HEIGHT;
use super::stack::{self, Piece};
use super::timed::TimedKey;
use super::{Caller, Screen, TT_TITLE};
use crate::crowd::Shared;
use crate::figures::spread;

const KEY_PERIOD: Duration = Duration::from_millis(300);
/// After this long all but one seat drop their pieces without a care, which soon ends the battle.
/// First battles are shorter, so that the endings are spread.
const CARE: Duration = Duration::from_secs(60);
/// The rules end every battle sooner.
const LONGEST_BATTLE: Duration = Duration::from_secs(7 * 60);
/// How long a result is looked at.
const READING: Duration = Duration::from_secs(1);
const TABLES: &str = "Q Back";
const AT_TABLE: &str = "Table talk";
const COUNTING: &str = "Get ready";
const RESULT: &str = "Again";
/// The heading of the coming pieces, and how far it is from the player's own well.
const NEXT: (&str, usize) = ("Next", 26);

/// What the callers at one table agree on.
pub struct Table {
    index: usize,
    /// When the last table was seated. Until then no battle is thrown away.
    all_seated: Arc<OnceLock<Instant>>,
    has_begun: AtomicBool,
    /// Whether another follows each battle so far.
    go_again: Mutex<Vec<bool>>,
}

impl Table {
    pub fn new(index: usize, all_seated: Arc<OnceLock<Instant>>) -> Self {
        Self {
            index,
            all_seated,
            has_begun: AtomicBool::new(false),
            go_again: Mutex::default(),
        }
    }

    pub fn is_in_first_battle(&self) -> bool {
        self.has_begun.load(Relaxed) && self.battles() == 0
    }

    /// How many battles have ended here.
    pub fn battles(&self) -> usize {
        self.go_again.lock().map_or(0, |decisions| decisions.len())
    }

    /// The first to ask decides, so that nobody is left at the table alone.
    fn goes_again(&self, battle: usize, shared: &Shared) -> bool {
        let mut decisions = self.go_again.lock().unwrap_or_else(PoisonError::into_inner);
        if decisions.len() == battle {
            decisions.push(!shared.is_leaving());
        }
        decisions[battle]
    }

    fn has_had_enough(&self, battle: usize, began: Instant) -> bool {
        match (battle, self.all_seated.get()) {
            (0, Some(seated)) => seated.elapsed() >= spread(self.index, CARE),
            (0, None) => false,
            _ => began.elapsed() >= CARE,
        }
    }
}

/// The piece in hand, and what is still to be done with it.
#[derive(Default)]
struct Hand {
    /// The turns to make, and the column to reach.
    plan: Option<(usize, usize)>,
    piece: Option<Piece>,
    /// If a piece locks by itself, the rules set the next few keys aside.
    was_dropped: bool,
    /// The key that has not shown yet, and the column that it moves the piece from. Keys that are due
    /// meanwhile are timed but not sent, since the plan depends on where the piece is.
    timed: Option<TimedKey<usize>>,
}

pub struct Battler {
    caller: Caller,
    number: usize,
}

impl Battler {
    /// Calls, and stops at tt's title page.
    pub async fn arrive(address: SocketAddr, number: usize) -> Result<Self> {
        let mut caller = Caller::log_in(address, number).await?;
        caller.ask("t", TT_TITLE).await?;
        Ok(Self { caller, number })
    }

    /// The first opens a table, the others join it by its number, and all say that they are
    /// ready. Parties are seated one at a time, so that their table is sure to be on the list.
    pub async fn seat(party: &mut [Self]) -> Result<()> {
        let (opener, others) = party.split_first_mut().context("nobody to seat")?;
        let table = opener.sit("o").await?;
        let key = table.to_string();
        let joined = try_join_all(others.iter_mut().map(|other| other.sit(&key))).await?;
        let is_right = joined.iter().all(|&joined| joined == table);
        ensure!(
            is_right,
            "table {table} was opened, but {joined:?} were joined"
        );
        for Self { caller, .. } in party {
            caller.send("\r").await?;
        }
        Ok(())
    }

    /// Chooses from the list of tables, and returns the number of the table that this leads to.
    async fn sit(&mut self, key: &str) -> Result<i64> {
        self.caller.ask("b", TABLES).await?;
        self.caller.ask(key, AT_TABLE).await?;
        let screen = &self.caller.screen;
        (screen.number_after("~ Table ")).with_context(|| format!("no table shows on:\n{screen}"))
    }

    /// Plays one battle after another until the crowd leaves.
    pub async fn play(mut self, seat: usize, table: &Table, shared: &Shared) -> Result<()> {
        for battle in 0.. {
            let has_begun = |screen: &Screen| screen.shows(NEXT.0) && !screen.shows(COUNTING);
            self.caller.wait_until(has_begun).await?;
            table.has_begun.store(true, Relaxed);
            let began = Instant::now();
            let cares =
                || seat == 0 || !(shared.is_leaving() || table.has_had_enough(battle, began));
            let fighting = timeout(LONGEST_BATTLE, self.fight(cares, shared));
            fighting.await.context("a battle never ended")??;
            // A seat that is out watches the others, for as long as they take.
            while !shows_result(&self.caller.screen) {
                timeout(super::PATIENCE, self.caller.receive()).await??;
                shared.note_frame(false);
                self.caller.answer().await?;
            }
            shared.stored(self.points()?);
            if !table.goes_again(battle, shared) {
                break;
            }
            if let Ok(dropped) = timeout(READING, self.caller.wait_until(|_| false)).await {
                dropped?;
            }
            self.caller.send("\r").await?;
        }
        Ok(())
    }

    fn points(&self) -> Result<i64> {
        let screen = &self.caller.screen;
        ensure!(
            screen.shows("Your rating is"),
            "no rating shows on:\n{screen}"
        );
        let row = (0..HEIGHT).find_map(|y| screen.row(y).split_once(" point"));
        match row.and_then(|(before, _)| before.rsplit(' ').next()) {
            Some("No") => Ok(0),
            word => (word.and_then(|word| word.parse().ok()))
                .with_context(|| format!("no points show on:\n{screen}")),
        }
    }

    /// Presses keys until this seat is out, or the battle is over.
    async fn fight(&mut self, cares: impl Fn() -> bool, shared: &Shared) -> Result<()> {
        let screen = &self.caller.screen;
        let left = (0..HEIGHT).find_map(|y| screen.row(y).find(NEXT.0)?.checked_sub(NEXT.1));
        let left = left.with_context(|| format!("no well shows on:\n{screen}"))?;
        let first = Instant::now() + spread(self.number, KEY_PERIOD);
        let (mut keys, mut hand) = (interval_at(first, KEY_PERIOD), Hand::default());
        loop {
            tokio::select! {
                biased;
                received = self.caller.receive() => {
                    received?;
                    hand.watch(&self.caller.screen, left, shared);
                    self.caller.answer().await?;
                }
                _ = keys.tick() => {
                    if let Some(first) = &mut hand.timed {
                        if let Some(due) = shared.start_clock() {
                            first.hold_up(due);
                        }
                        continue;
                    }
                    if is_over(&self.caller.screen) {
                        return Ok(());
                    }
                    let key = hand.press(&self.caller.screen, left, cares(), shared);
                    self.caller.send(key).await?;
                }
            }
        }
    }
}

impl Hand {
    /// The clock stops when the piece has moved sideways, or when it no longer can.
    fn watch(&mut self, screen: &Screen, left: usize, shared: &Shared) {
        let piece = stack::read(screen, left).map(|(_, piece)| piece);
        let before = std::mem::replace(&mut self.piece, piece);
        let tops = before.zip(piece).map(|(before, now)| (before.top, now.top));
        shared.note_frame(tops.is_some_and(|(before, now)| now > before));
        // A turn may lift a piece by a row or two.
        let is_gone = tops.is_none_or(|(before, now)| now + 2 < before);
        if is_gone && self.plan.take().is_some() {
            self.was_dropped = false;
        }
        let has_shown = |key: &mut TimedKey<usize>| {
            is_gone || piece.is_some_and(|piece| piece.left != key.effect) || is_over(screen)
        };
        if let Some(key) = self.timed.take_if(has_shown) {
            key.note_shown(shared);
        }
    }

    fn press(
        &mut self,
        screen: &Screen,
        left: usize,
        cares: bool,
        shared: &Shared,
    ) -> &'static str {
        let Some((pile, piece)) = stack::read(screen, left) else {
            return "";
        };
        let plan = self.plan.or_else(|| pile.plan(piece)).filter(|_| cares);
        let (turns, goal) = plan.unwrap_or((0, piece.left));
        self.plan = Some((turns.saturating_sub(1), goal));
        let (key, to) = match goal.cmp(&piece.left) {
            _ if turns > 0 => ("x", None),
            Ordering::Less => (",", Some(piece.left - 1)),
            Ordering::Greater => ("/", Some(piece.left + 1)),
            Ordering::Equal => {
                (self.plan, self.was_dropped) = (None, true);
                (" ", None)
            }
        };
        // The piece may fall a row or two before the key reaches it.
        let is_free =
            |left| (piece.top..piece.top + 3).all(|top| pile.fits(Piece { left, top, ..piece }));
        let is_sure = self.was_dropped && to.is_some_and(is_free);
        self.timed = shared
            .note_key(is_sure)
            .map(|sent| TimedKey::new(sent, piece.left));
        key
    }
}

fn shows_result(screen: &Screen) -> bool {
    screen.row(HEIGHT - 1).contains(RESULT)
}

/// Whether this seat is out, or the battle is.
fn is_over(screen: &Screen) -> bool {
    screen.row(0).contains("Leave") || shows_result(screen) || screen.shows("W I N N E R")
}
