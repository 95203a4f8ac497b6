//! Real-time games as their seed, options and timed inputs.
//!
//! A door's [`Rules`] move only by ticks and inputs, at times on the game's own clock, which stands
//! still in a pause. [`Live`] feeds them from a caller and notes what it fed; [`Rerun`] feeds them
//! from that [`Recording`]. Both put ticks and inputs in order in the same way, so they agree.

mod recording;
mod run;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use recording::{MOST_BYTES, Recording};
pub use run::{Live, Rerun};

use crate::{DoorInfo, Moment, Screen, Unreadable};

/// Something that a player did, as a number of the door's choosing. Those below 7 take least room.
pub type Input = u32;

/// A game that is plain data. A change that gives any recording another result needs a new
/// version of the rules, with the old one kept beside it.
pub trait Rules {
    /// What a view needs to be told, beyond the state.
    type Event;

    /// When the next tick comes; `None` once the game is over.
    fn due(&self) -> Option<Duration>;

    /// Does the tick that is due.
    fn tick(&mut self, tell: &mut impl FnMut(&Self, Self::Event));

    /// Takes an input at `now`, and says whether it changed anything.
    fn input(
        &mut self,
        now: Duration,
        input: Input,
        tell: &mut impl FnMut(&Self, Self::Event),
    ) -> bool;
}

/// What a game has scored so far, as in a [`crate::Score`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figures {
    pub points: i64,
    pub details: Vec<i64>,
}

/// A recorded game of any door, with its view.
pub trait Playback: Send {
    /// Plays on to this time, or to the end.
    fn advance(&mut self, to: Duration);

    fn figures(&self) -> Figures;

    /// Draws on a blank screen. Row 0 is then covered.
    fn draw(&mut self, screen: &mut Screen);
}

/// Sets a door's recording at its start.
pub type Opener = fn(&Recording) -> Result<Box<dyn Playback>, Unreadable>;

/// A stored game that has its recording.
#[derive(Clone, Debug)]
pub struct Replay {
    /// The door, or its mode.
    pub table: DoorInfo,
    pub open: Opener,
    pub name: String,
    /// As in [`crate::Standing::tag`].
    pub tag: Option<String>,
    pub began: Moment,
    pub leaderboard: String,
    /// What was stored as its score.
    pub figures: Figures,
    /// As [`Recording::to_bytes`] gave it.
    pub recording: Vec<u8>,
}

impl Replay {
    /// Reads the recording, and sets the game at its start.
    pub fn start(&self) -> Result<(Recording, Box<dyn Playback>), Unreadable> {
        let recording = Recording::from_bytes(&self.recording)?;
        let playback = (self.open)(&recording)?;
        Ok((recording, playback))
    }

    /// Plays the whole game again, and returns what it scores.
    pub fn rescore(&self) -> Result<Figures, Unreadable> {
        let (recording, mut playback) = self.start()?;
        playback.advance(recording.length());
        Ok(playback.figures())
    }
}
