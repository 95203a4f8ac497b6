//! What a door supplies for its matches: the rules, the dealer, the stand-ins and the controls.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Past;
use crate::replay::Input;
use crate::{DoorInfo, Key, Rect, Screen, Size, tagged};

/// The most seats that any match has.
pub const MOST_SEATS: usize = 8;

/// How a kind of match is named and explained.
#[derive(Debug)]
pub struct MatchInfo {
    /// The door's mode that holds its weekly table. See [`super::mode`].
    pub table: &'static DoorInfo,
    /// Computer players fill the seats up to the least number.
    pub seats: RangeInclusive<usize>,
    /// One word for large letters: `BATTLE`.
    pub headline: &'static str,
    /// One sentence of at most 60 characters.
    pub blurb: &'static str,
    /// As [`crate::widgets::article`] reads it.
    pub instructions: &'static str,
}

/// How well a computer plays. Replays hold these names, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Skill {
    Easy,
    Fair,
    Hard,
}

/// What plays in a seat. Replays hold these names, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SeatKind {
    Player,
    Guest,
    Recorded,
    Computer(Skill),
}

impl SeatKind {
    pub fn is_caller(self) -> bool {
        matches!(self, Self::Player | Self::Guest)
    }
}

/// Who is in a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contestant {
    pub name: String,
    /// As in [`crate::Standing::tag`]. Stand-ins have one too, so that they pass for nobody.
    pub tag: Option<String>,
    pub kind: SeatKind,
}

impl Contestant {
    /// The name and its tag in at most `width` characters.
    pub fn who(&self, width: usize) -> String {
        tagged(&self.name, self.tag.as_deref(), width)
    }
}

/// Whose eyes a match is drawn for.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint<'a> {
    /// The seat that is shown as one's own.
    pub seat: usize,
    /// False for a watcher and in a replay, where no keys are offered.
    pub is_player: bool,
    pub lineup: &'a [Contestant],
    /// For each seat, whether its caller has lost the line and may still come back.
    pub away: &'a [bool],
    /// The match's clock. It can be a little past [`Game::due`].
    pub now: Duration,
}

/// How one seat stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// From 1. Seats that tie share the better place.
    pub place: usize,
    /// The seat's own figures, such as rows or dollars, which verifying a replay compares.
    pub details: Vec<i64>,
    /// The same in at most 24 characters: `31 rows, 12 sent`.
    pub summary: String,
}

/// The rules of a match, and its picture.
///
/// It is plain data, moved only by ticks and inputs at times on the match's clock, as
/// [`crate::replay::Rules`] are. The table's task owns it. After every change the seats get a
/// copy, by `Clone`, or as JSON if their call is in another process, so keep it small.
pub trait Game: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    const INFO: &'static MatchInfo;

    /// A change that gives any recording another result needs a new version.
    const VERSION: u64;

    /// All that a match is dealt apart from its seed, such as words from the sysop's files.
    /// Replays hold it as JSON.
    type Options: Clone + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// `seats` is within [`MatchInfo::seats`]. The options may come from a damaged replay.
    fn new(seed: u64, seats: usize, options: &Self::Options) -> Self;

    /// When the next tick comes; `None` once the match is over, which it is within
    /// [`super::LONGEST`] even if no input ever comes. Each tick must put this later in the end.
    fn due(&self) -> Option<Duration>;

    /// Does the tick that is due.
    fn tick(&mut self);

    /// Takes a seat's input, which may be any number, and says whether it changed anything.
    /// Small numbers take least room in a replay, and none above 2^24 arrives.
    fn input(&mut self, now: Duration, seat: usize, input: Input) -> bool;

    /// The seat's caller has given up or has not come back, and so ranks below all who play on.
    /// It is called only for a seat that [`Game::is_playing`].
    fn retire(&mut self, now: Duration, seat: usize);

    /// False once the seat has finished, been knocked out or retired. When that is so for every
    /// caller, the stand-ins get a few seconds more and the match is stopped.
    fn is_playing(&self, seat: usize) -> bool;

    /// How the seat stands if the match ends now, whether or not it is over.
    fn outcome(&self, seat: usize) -> Outcome;

    /// Draws on a blank screen of any size, with a title bar in row 0. Watchers see this too, so
    /// it gives away no answer.
    fn draw(&self, screen: &mut Screen, view: &Viewpoint);

    /// When the picture next changes though the state does not, as in an animation.
    fn next_frame(&self, _now: Duration) -> Option<Duration> {
        None
    }

    /// Where on a screen of this size the countdown is centred. Its box is 7 rows high and 15
    /// columns wide, or as few as 11 to fit here.
    fn countdown_area(&self, screen: Size) -> Rect {
        Rect::new(0, 0, screen.width, screen.height)
    }
}

/// What a stand-in does when it is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub input: Option<Input>,
    /// When to ask it again, on the match's clock.
    pub again: Duration,
}

/// A computer or a recorded game in one seat. Its inputs are recorded like a caller's, so it can
/// change between releases. It is first asked at the start, and only while its seat plays.
pub trait StandIn<G>: Send {
    /// This runs on the runtime's threads, so it takes well under a millisecond.
    fn act(&mut self, now: Duration, game: &G) -> Move;
}

/// A match with a recorded opponent.
pub struct Rematch<G: Game> {
    pub seed: u64,
    pub options: G::Options,
    pub opponent: Box<dyn StandIn<G>>,
}

/// Sets matches up, from the content that its door has loaded.
pub trait Dealer: Send + Sync + 'static {
    type Game: Game;

    fn deal(&self, seed: u64) -> <Self::Game as Game>::Options;

    fn computer(&self, seat: usize, skill: Skill, seed: u64) -> Box<dyn StandIn<Self::Game>>;

    /// Puts the player of `past` in `seat` of a new match, which has at most one such seat.
    /// It may be dealt as `past` was, or from the fresh `seed`. This runs on a blocking thread.
    fn recorded(&self, past: &Past<Self::Game>, seat: usize, seed: u64) -> Rematch<Self::Game>;
}

/// One caller's side of a match: what the keys mean, and whatever only that caller sees, such as
/// an answer being typed. A fresh one is made for each match, and for a caller who comes back.
pub trait Controls<G: Game>: Send {
    /// Turns a key into inputs. `game` may not show the latest inputs yet. Says whether the key
    /// had a meaning: Esc, Ctrl-C or Q without one offers to give up.
    fn key(&mut self, key: Key, game: &G, view: &Viewpoint, inputs: &mut Vec<Input>) -> bool;

    /// Draws on a blank screen.
    fn draw(&mut self, screen: &mut Screen, game: &G, view: &Viewpoint) {
        game.draw(screen, view);
    }

    /// Brings a screen up to date that shows the last state drawn. To draw only what has changed
    /// is cheaper where states come fast.
    fn update(&mut self, screen: &mut Screen, game: &G, view: &Viewpoint) {
        screen.clear();
        self.draw(screen, game, view);
    }

    /// What keyboard a phone should offer just now.
    fn typing(&self) -> crate::Typing {
        crate::Typing::Keys
    }
}
