//! The rules of the race: who has typed how much, and who is ahead.
//!
//! Stored races depend on this file and on the referee. `tests/door/recorded` holds one.

use std::cmp::Reverse;
use std::time::Duration;

use kit::Screen;
use kit::matches::{Game, MatchInfo, Outcome, Viewpoint};
use kit::replay::Input;
use serde::{Deserialize, Serialize};

use super::referee::{Foul, Referee};
use crate::rules::types;

/// A time on the race's clock. A number keeps the state small as JSON.
pub type Millis = u32;

pub const SECOND: Millis = 1000;
const TIME_LIMIT: Millis = 120 * SECOND;
/// Once someone has finished, a racer may go only so long without a right key.
const PATIENCE: Millis = 15 * SECOND;
/// More than any dealt course has, so that a damaged replay stays cheap.
const MOST_LETTERS: usize = 400;
/// Five letters count as a word.
const WPM_OF_A_LETTER_A_MILLISECOND: usize = 12_000;

/// What a race is run on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Course {
    /// With one space between each two.
    pub words: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Racing,
    Finished(Millis),
    /// Ran out of [`PATIENCE`], which is no foul.
    Idle,
    Retired(Millis),
    Out(Foul),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Racer {
    pub status: Status,
    /// The right keys so far, spaces included.
    pub letters: usize,
    /// The letters that were missed at the first try. The keys that follow a wrong one were on
    /// their way before the racer could see it, so they are no further slips.
    pub slips: usize,
    /// The last key, if it was wrong.
    pub wrong: Option<char>,
    /// As of the last whole second, or of the racer's end.
    pub wpm: usize,
    last_right_key: Millis,
    referee: Referee,
}

impl Racer {
    /// In percent.
    pub fn accuracy(&self) -> usize {
        let tries = self.letters + self.slips;
        (100 * self.letters).checked_div(tries).unwrap_or(100)
    }

    fn measure(&mut self, now: Millis) {
        self.wpm = self.letters * WPM_OF_A_LETTER_A_MILLISECOND / now.max(SECOND) as usize;
    }

    fn stop(&mut self, now: Millis, status: Status) {
        self.measure(now);
        (self.status, self.wrong) = (status, None);
    }

    /// The lesser is ahead.
    fn rank(&self) -> (u8, Millis, Reverse<usize>) {
        match self.status {
            Status::Finished(at) => (0, at, Reverse(0)),
            Status::Racing | Status::Idle => (1, 0, Reverse(self.letters)),
            Status::Retired(at) => (2, Millis::MAX - at, Reverse(self.letters)),
            Status::Out(_) => (3, 0, Reverse(0)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Race {
    words: String,
    /// The characters in `words`.
    length: usize,
    pub racers: Vec<Racer>,
    /// The time of the last tick.
    clock: Millis,
    /// When the race ends unless something happens first.
    ends: Millis,
}

impl Race {
    pub fn words(&self) -> &str {
        &self.words
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// The key that the racer needs next.
    pub fn wanted(&self, seat: usize) -> Option<char> {
        self.words.chars().nth(self.racers[seat].letters)
    }

    /// Which word the racer is at, from 0. A word includes the space after it.
    pub fn word_at(&self, seat: usize) -> usize {
        let typed = self.words.chars().take(self.racers[seat].letters);
        typed.filter(|&ch| ch == ' ').count()
    }

    pub fn place(&self, seat: usize) -> usize {
        let own = self.racers[seat].rank();
        1 + self.racers.iter().filter(|it| it.rank() < own).count()
    }

    /// Until the time limit.
    pub fn seconds_left(&self) -> Millis {
        (TIME_LIMIT - self.clock) / SECOND
    }

    /// The seconds until the race ends for this racer, whether by the limit or for not typing.
    pub fn seconds_to_end(&self, seat: usize) -> Millis {
        let idle = self.idle_from(seat).unwrap_or(TIME_LIMIT);
        // Only a tick takes a racer out, so there is always time until the next.
        let end = idle.max(self.clock + SECOND).min(self.ends);
        end.saturating_sub(self.clock).div_ceil(SECOND)
    }

    /// When the racer's time for the next right key is up. `None` until someone has finished.
    fn idle_from(&self, seat: usize) -> Option<Millis> {
        let has_finished = |racer: &Racer| matches!(racer.status, Status::Finished(_));
        let is_won = self.racers.iter().any(has_finished);
        is_won.then(|| self.racers[seat].last_right_key + PATIENCE)
    }

    fn end_if_all_have_stopped(&mut self, now: Millis) {
        if self.racers.iter().all(|it| it.status != Status::Racing) {
            self.ends = now;
        }
    }

    fn advance(&mut self, now: Millis, seat: usize, ends_word: bool) {
        let word = self.word_at(seat);
        let racer = &mut self.racers[seat];
        (racer.letters, racer.wrong) = (racer.letters + 1, None);
        racer.last_right_key = now;
        let is_last = racer.letters == self.length;
        let ended = (ends_word || is_last).then_some(word);
        match racer.referee.right_key(now, ended) {
            Err(foul) => racer.stop(now, Status::Out(foul)),
            Ok(()) if is_last => racer.stop(now, Status::Finished(now)),
            Ok(()) => {}
        }
        self.end_if_all_have_stopped(now);
    }

    fn slip(&mut self, now: Millis, seat: usize, key: char) {
        let racer = &mut self.racers[seat];
        racer.slips += usize::from(racer.wrong.replace(key).is_none());
        if let Err(foul) = racer.referee.wrong_key(racer.letters) {
            racer.stop(now, Status::Out(foul));
            self.end_if_all_have_stopped(now);
        }
    }
}

impl Game for Race {
    const INFO: &'static MatchInfo = &super::INFO;
    const VERSION: u64 = 1;
    type Options = Course;

    fn new(_seed: u64, seats: usize, course: &Course) -> Self {
        let words = Vec::from_iter(text::fit(&course.words, MOST_LETTERS).split_whitespace());
        let words = match words.is_empty() {
            true => "?".to_owned(),
            false => words.join(" "),
        };
        Self {
            length: words.chars().count(),
            words,
            racers: vec![Racer::default(); seats],
            clock: 0,
            ends: TIME_LIMIT,
        }
    }

    fn due(&self) -> Option<Duration> {
        let next = (self.clock + SECOND).min(self.ends);
        (self.clock < self.ends).then(|| Duration::from_millis(next.into()))
    }

    fn tick(&mut self) {
        self.clock = (self.clock + SECOND).min(self.ends);
        let now = self.clock;
        for seat in 0..self.racers.len() {
            let is_idle = self.idle_from(seat).is_some_and(|from| from <= now);
            let racer = &mut self.racers[seat];
            match racer.status {
                Status::Racing if is_idle => racer.stop(now, Status::Idle),
                Status::Racing => racer.measure(now),
                _ => {}
            }
        }
        self.end_if_all_have_stopped(now);
    }

    /// An input is the code point of a key.
    fn input(&mut self, now: Duration, seat: usize, input: Input) -> bool {
        let key = char::from_u32(input).filter(|key| !key.is_control() && self.is_playing(seat));
        let Some((key, wanted)) = key.and_then(|key| Some((key, self.wanted(seat)?))) else {
            return false;
        };
        let racer = &self.racers[seat];
        let before = self.words.chars().take(racer.letters).last();
        let is_spare_space = key == ' ' && before.is_none_or(|ch| ch == ' ');
        if types(key, wanted) {
            self.advance(millis(now), seat, wanted == ' ');
        } else if is_spare_space || racer.wrong == Some(key) {
            // A key that is held down is one wrong key.
            return false;
        } else {
            self.slip(millis(now), seat, key);
        }
        true
    }

    fn retire(&mut self, now: Duration, seat: usize) {
        let now = millis(now);
        self.racers[seat].stop(now, Status::Retired(now));
        self.end_if_all_have_stopped(now);
    }

    fn is_playing(&self, seat: usize) -> bool {
        let racer = self.racers.get(seat);
        racer.is_some_and(|racer| racer.status == Status::Racing)
    }

    /// The details are the letters, the words a minute, the slips, and the milliseconds to the
    /// finish or else 0.
    fn outcome(&self, seat: usize) -> Outcome {
        let racer = &self.racers[seat];
        let (wpm, way) = (racer.wpm, 100 * racer.letters / self.length);
        let (time, summary) = match racer.status {
            Status::Finished(at) => (
                at,
                format!("{wpm} WPM, {}%, {}", racer.accuracy(), seconds(at)),
            ),
            Status::Racing => (0, format!("{wpm} WPM, at {way}%")),
            Status::Idle => (0, format!("Idle at {way}%")),
            Status::Retired(_) => (0, format!("Left at {way}%")),
            Status::Out(foul) => (0, foul.verdict().to_owned()),
        };
        let details = [racer.letters, wpm, racer.slips, time as usize];
        Outcome {
            place: self.place(seat),
            details: details.map(|figure| figure as i64).into(),
            summary,
        }
    }

    fn draw(&self, screen: &mut Screen, view: &Viewpoint) {
        crate::view::race::draw(screen, self, view);
    }

    /// The countdown shows the moment of the start, so the first frame after it is another.
    fn next_frame(&self, now: Duration) -> Option<Duration> {
        now.is_zero().then_some(Duration::from_millis(1))
    }
}

fn millis(time: Duration) -> Millis {
    time.as_millis().min(TIME_LIMIT.into()) as Millis
}

/// A finishing time, such as `31.42 s`.
pub fn seconds(time: Millis) -> String {
    format!("{}.{:02} s", time / SECOND, time % SECOND / 10)
}
