//! A game as it is stored.
//!
//! After the format's byte come the version of the rules, the seed, the length in milliseconds and
//! the size of the options, each as a LEB128 number. Then come the options, as JSON, and the inputs.
//! An input is one such number: the milliseconds since the last, times 8, plus the input. For an
//! input of 7 or more that part is 7, and a second number gives the rest.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Input;
use crate::{Format, Unreadable};

const FORMAT: Format = Format(1);
/// A game that takes more than this keeps its score, and has no replay. The longest battle
/// fits, even if all its seats send inputs as fast as a table takes them.
pub const MOST_BYTES: usize = 256 << 10;
const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);
const LONG_INPUT: u64 = 7;
/// The inputs grow by this much at a time, since doubling would waste room in every call.
const GROWTH: usize = 256;
/// The most that one input takes.
const INPUT_BYTES: usize = 15;

/// All that decides a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    /// The version of the door's rules.
    pub rules: u64,
    pub seed: u64,
    pub(super) options: Vec<u8>,
    pub(super) tape: Tape,
}

impl Recording {
    /// `options` also holds whatever the game drew from the sysop's files, which may change.
    pub(super) fn new(rules: u64, seed: u64, options: &impl Serialize, tape: Tape) -> Self {
        Self {
            rules,
            seed,
            options: serde_json::to_vec(options).expect("options are plain data"),
            tape,
        }
    }

    /// The same inputs under other options.
    pub(crate) fn with_options(&self, options: &impl Serialize) -> Self {
        Self::new(self.rules, self.seed, options, self.tape.clone())
    }

    /// The options, if the game was played by this version of the rules.
    pub fn options<T: DeserializeOwned>(&self, rules: u64) -> Result<T, Unreadable> {
        if self.rules > rules {
            return Err(Unreadable::Newer);
        }
        let options = serde_json::from_slice(&self.options).ok();
        (options.filter(|_| self.rules == rules)).ok_or(Unreadable::Damaged)
    }

    /// How long the game took, without its pauses.
    pub fn length(&self) -> Duration {
        self.tape.length
    }

    /// `None` if the game is too long to keep.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let (mut head, length) = (Vec::new(), self.length().as_millis() as u64);
        for number in [self.rules, self.seed, length, self.options.len() as u64] {
            put(&mut head, number);
        }
        let bytes = FORMAT.wrap(&[&head, &self.options, &self.tape.bytes]);
        (bytes.len() <= MOST_BYTES && self.length() <= LONGEST).then_some(bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Unreadable> {
        let body = FORMAT.body(bytes)?;
        let recording = (bytes.len() <= MOST_BYTES).then(|| Self::parse(body));
        recording.flatten().ok_or(Unreadable::Damaged)
    }

    fn parse(body: &[u8]) -> Option<Self> {
        let mut at = 0;
        let [rules, seed, length, size] = [(); 4].map(|()| take(body, &mut at));
        let (options, inputs) = body.get(at..)?.split_at_checked(size?.try_into().ok()?)?;
        let tape = Tape {
            bytes: inputs.to_vec(),
            length: Some(Duration::from_millis(length?)).filter(|&length| length <= LONGEST)?,
        };
        let mut place = Place::default();
        while place.byte < inputs.len() {
            (_, place) = (tape.read(place)).filter(|(_, next)| next.time <= tape.length)?;
        }
        Some(Self {
            rules: rules?,
            seed: seed?,
            options: options.to_vec(),
            tape,
        })
    }
}

/// The inputs of a game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tape {
    bytes: Vec<u8>,
    /// The time of the last input, and once the game is finished its length.
    pub length: Duration,
}

/// A point on a tape, just after the input that came at `time`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    byte: usize,
    pub time: Duration,
}

impl Tape {
    /// `time` is in whole milliseconds. A full tape stays too long to be stored.
    pub fn write(&mut self, time: Duration, input: Input) {
        if self.bytes.len() > MOST_BYTES {
            return;
        }
        if self.bytes.capacity() - self.bytes.len() < INPUT_BYTES {
            self.bytes.reserve_exact(GROWTH);
        }
        let (wait, input) = ((time - self.length).as_millis() as u64, u64::from(input));
        put(&mut self.bytes, wait << 3 | input.min(LONG_INPUT));
        if input >= LONG_INPUT {
            put(&mut self.bytes, input - LONG_INPUT);
        }
        self.length = time;
    }

    /// The input that follows `place`, and the place after it.
    pub fn read(&self, Place { mut byte, time }: Place) -> Option<(Input, Place)> {
        let number = take(&self.bytes, &mut byte)?;
        let input = match number & LONG_INPUT {
            LONG_INPUT => take(&self.bytes, &mut byte)?.checked_add(LONG_INPUT)?,
            short => short,
        };
        let time = time.checked_add(Duration::from_millis(number >> 3))?;
        Some((input.try_into().ok()?, Place { byte, time }))
    }
}

fn put(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn take(bytes: &[u8], at: &mut usize) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *bytes.get(*at)?;
        *at += 1;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
