//! The bonus round from start to end: the picks, the clock and the envelope.

use std::time::Duration;

use kit::widgets::{self, Entry, Input};
use kit::{Ended, Event, Host, HostError, Key, Line, Terminal, Visibility};
use rand::SeedableRng;
use rand::rngs::StdRng;
use tokio::time::{Instant, timeout};

use super::lines::Lines;
use super::{Bonus, GRACE};
use crate::active_round::NoRound;
use crate::play::{self, MAX_ANSWER, letter};
use crate::rules::Phase;
use crate::seat::Seat;
use crate::view::bonus::Stage;
use crate::words::{self, Prompt};
use crate::{Wheel, full_screen, plain, solution, view};

const SECOND: Duration = Duration::from_secs(1);
const LIGHTS_FRAME: Duration = Duration::from_millis(300);
/// The lights then stand still, so that a caller who thinks is sent nothing.
const LIGHTS_FRAMES: usize = 12;
/// How long the picks' tiles are lit before they turn.
const SUSPENSE: Duration = Duration::from_millis(900);
/// The longest that the clock waits for the tiles to reach the caller. A terminal could
/// otherwise hold it back by not answering.
const LONGEST_DELIVERY: Duration = Duration::from_secs(5);
/// Keys that come this soon after the buzzer were meant for the answer.
const BUZZER: Duration = Duration::from_millis(1500);
/// A plain terminal has no clock to look at, so it is told when this many seconds are left.
const WARNING: u64 = 10;

/// Takes up the player's bonus round, or begins the one that the seat's day has earned.
pub async fn round(
    wheel: &Wheel,
    term: &mut Terminal,
    host: &dyn Host,
    mut seat: Seat,
) -> Result<(), Ended> {
    let bonus = match open(wheel, host, &mut seat).await {
        Ok(bonus) => bonus,
        Err(error) => {
            return widgets::message(term, &words::no_round(&NoRound::Failed(error))).await;
        }
    };
    term.set_visibility(Visibility::Private);
    let bonus_loop = BonusLoop {
        news: Line::new(term.theme().strong, words::bonus::OPENING),
        input: Input::new(Entry::UpperCase, MAX_ANSWER),
        lines: Lines::default(),
        seconds: bonus.seconds.into(),
        frame: 0,
        term,
        host,
        seat,
        bonus,
    };
    bonus_loop.run().await?;
    play::leave_private(term);
    Ok(())
}

async fn open(wheel: &Wheel, host: &dyn Host, seat: &mut Seat) -> Result<Bonus, HostError> {
    if let Some(bonus) = &seat.day.bonus {
        return Ok(bonus.clone());
    }
    let puzzle = seat.next_puzzle(wheel, host).await?;
    let mut rng = StdRng::seed_from_u64(host.seed());
    let bonus = Bonus::new(puzzle, wheel.bonus_seconds, seat.taken, &mut rng);
    seat.store_bonus(host, &bonus).await?;
    Ok(bonus)
}

struct BonusLoop<'a> {
    term: &'a mut Terminal,
    host: &'a dyn Host,
    seat: Seat,
    bonus: Bonus,
    news: Line,
    input: Input,
    /// What the clock shows.
    seconds: u64,
    /// How far the lights have run.
    frame: usize,
    lines: Lines,
}

/// Whether the player is still in the round.
#[derive(PartialEq, Eq)]
enum Player {
    Stays,
    Leaves,
}

impl BonusLoop<'_> {
    async fn run(mut self) -> Result<(), Ended> {
        let time = if self.bonus.has_started() {
            self.news = Line::new(self.term.theme().strong, words::bonus::RESUMED);
            self.bonus.time_left(self.host.now())
        } else if self.pick().await? == Player::Stays && self.start().await? == Player::Stays {
            self.bonus.whole_time()
        } else {
            return Ok(());
        };
        if self.solve(time).await? == Player::Leaves {
            return Ok(());
        }
        let (round, winnings) = (&self.bonus.round, words::bonus::winnings(&self.bonus));
        if self.term.needs_lines() {
            self.lines.end(self.term);
            plain::ending(self.term, round, &winnings).await
        } else {
            full_screen::ending(self.term, words::bonus::HEADING.into(), round, &winnings).await
        }
    }

    fn present(&mut self, prompt: Option<Prompt>) {
        let stage = Stage {
            bonus: &self.bonus,
            news: &self.news,
            prompt,
            input: &self.input,
            seconds: self.seconds,
            frame: self.frame,
        };
        if self.term.needs_lines() {
            self.lines.show(self.term, &stage);
        } else {
            self.lines = Lines::default();
            stage.draw(self.term.new_screen());
        }
    }

    /// Takes letters until the player starts the clock.
    async fn pick(&mut self) -> Result<Player, Ended> {
        let theme = self.term.theme();
        loop {
            self.present(Some(words::bonus::prompt(&self.bonus.picks)));
            let lights = (self.frame < LIGHTS_FRAMES).then(|| Instant::now() + LIGHTS_FRAME);
            let Event::Key(key) = self.term.next(lights).await? else {
                self.frame += 1;
                continue;
            };
            let picks = &mut self.bonus.picks;
            match (key, letter(key)) {
                (Key::Esc | Key::Ctrl('c'), _) => {
                    self.lines.end(self.term);
                    return Ok(Player::Leaves);
                }
                (Key::Enter, _) if picks.is_complete() => return Ok(Player::Stays),
                (Key::Backspace | Key::Delete, _) => {
                    picks.take_back();
                    self.news = Line::default();
                }
                (_, Some(letter)) => {
                    self.news = match picks.add(letter) {
                        Err(why) => words::bonus::refusal(theme, why),
                        Ok(()) if picks.is_complete() => words::bonus::ready(theme, &self.bonus),
                        Ok(()) => Line::default(),
                    };
                    self.lines.echo(self.term, letter);
                    // An Enter that merely ends the line must not start the clock.
                    self.term.answered(key);
                }
                _ => {}
            }
        }
    }

    /// Turns the picks, and returns when the player can see them.
    async fn start(&mut self) -> Result<Player, Ended> {
        // Whatever a slow link still holds goes first, while there is nothing new to see.
        self.term.shown().await?;
        let mut started = self.bonus.clone();
        started.start(self.host.now());
        if self.store(&started).await? == Player::Leaves {
            return Ok(Player::Leaves);
        }
        self.news = words::bonus::found(self.term.theme(), &self.bonus);
        self.present(None);
        self.term.pause(SUSPENSE).await?;
        self.bonus = started;
        let is_open = !self.bonus.round.is_over();
        self.present(is_open.then_some(Prompt::BonusAnswer));
        let delivery = timeout(LONGEST_DELIVERY, self.term.shown()).await;
        delivery.unwrap_or(Ok(())).map(|()| Player::Stays)
    }

    /// Takes answers for `time`, or until the round is over.
    async fn solve(&mut self, time: Duration) -> Result<Player, Ended> {
        let zero = Instant::now() + time;
        let end = if time.is_zero() { zero } else { zero + GRACE };
        while !self.bonus.round.is_over() {
            let now = Instant::now();
            let left = zero.saturating_duration_since(now);
            let seconds = left.as_millis().div_ceil(1000) as u64;
            if self.term.needs_lines() && self.seconds > WARNING && seconds == WARNING {
                self.news = words::bonus::hurry(self.term.theme(), seconds);
            }
            self.seconds = seconds;
            if now >= end {
                return self.run_out(!time.is_zero()).await;
            }
            self.present(Some(Prompt::BonusAnswer));
            let tick = seconds.checked_sub(1);
            let tick = tick.map_or(end, |next| zero - SECOND * next as u32);
            let Event::Key(key) = self.term.next(Some(tick)).await? else {
                continue;
            };
            match view::tapped_letter(key).map_or(key, Key::Char) {
                Key::Esc | Key::Ctrl('c') => {
                    self.lines.end(self.term);
                    return Ok(Player::Leaves);
                }
                Key::Enter if self.input.text.trim().is_empty() => {}
                Key::Enter => {
                    if self.guess().await? == Player::Leaves {
                        return Ok(Player::Leaves);
                    }
                }
                key if !self.term.needs_lines() && self.input.move_cursor(key) => {}
                key => drop(self.input.press(key)),
            }
        }
        Ok(Player::Stays)
    }

    fn answer(&self) -> String {
        solution::answer(&self.bonus.round, self.input.text.trim())
    }

    async fn guess(&mut self) -> Result<Player, Ended> {
        let mut after = self.bonus.clone();
        after.guess(&self.answer());
        let player = self.store(&after).await?;
        self.bonus = after;
        self.news = words::bonus::wrong(self.term.theme(), &self.bonus);
        self.input.text.clear();
        self.lines.end(self.term);
        Ok(player)
    }

    async fn run_out(&mut self, was_playing: bool) -> Result<Player, Ended> {
        let mut after = self.bonus.clone();
        after.run_out(&self.answer());
        if self.store(&after).await? == Player::Leaves {
            return Ok(Player::Leaves);
        }
        if was_playing {
            self.news = Line::new(self.term.theme().error, words::bonus::TIME_UP);
            if after.round.phase == Phase::Lost {
                self.term.beep();
            }
            self.present(None);
            self.term.pause(BUZZER).await?;
            self.term.discard_keys();
        }
        self.bonus = after;
        Ok(Player::Stays)
    }

    /// If that fails the player leaves, so that the next start reads what the store really holds.
    async fn store(&mut self, bonus: &Bonus) -> Result<Player, Ended> {
        let Err(error) = self.seat.store_bonus(self.host, bonus).await else {
            return Ok(Player::Stays);
        };
        self.lines.end(self.term);
        widgets::message(self.term, &words::not_saved(&error)).await?;
        Ok(Player::Leaves)
    }
}
