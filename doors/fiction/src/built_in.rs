//! The built-in story, in every release that players have had.
//!
//! A new game is of the newest. A place or a save fits only the release that made it, and goes on
//! in that one. All are stored under one id, so a player has one place, one list of saves and one
//! best score.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use zmachine::{SaveError, Story};

pub const TITLE: &str = "Postage Due";
/// The first release's number, serial and checksum. Stored keys have it, so it never changes.
pub const ID: &str = "1.261225.feff";
/// The global variable that holds the score, in every release.
pub const SCORE_GLOBAL: u8 = 2;
/// The one that holds the moves, as the status line shows them.
pub const MOVES_GLOBAL: u8 = 3;
/// What a win scores.
pub const FULL_MARKS: i64 = 100;
pub const NEWEST: &[u8] = include_bytes!("../story/adventure.z5");

const RELEASES: [&[u8]; 2] = [NEWEST, include_bytes!("../story/release-1.z5")];
/// Where a story file's header has these.
const RELEASE: Range<usize> = 0x02..0x04;
const SERIAL: Range<usize> = 0x12..0x18;
const CHECKSUM: Range<usize> = 0x1c..0x1e;

/// Each release while somebody plays it, so that all its players share one copy.
static IN_PLAY: Mutex<[Weak<Story>; RELEASES.len()]> =
    Mutex::new([const { Weak::new() }; RELEASES.len()]);

/// Whether this is the built-in story, or a copy of it.
pub fn is_release(story: &Story) -> bool {
    RELEASES.iter().any(|file| {
        file[RELEASE] == story.release().to_be_bytes()
            && file[CHECKSUM] == story.checksum().to_be_bytes()
            && file[SERIAL] == *story.serial().as_bytes()
    })
}

/// Tries to `open` a place or a save with each release, after `story` refused it with `error`.
/// For any story but the built-in one, the error stands.
pub fn in_another_release<T>(
    story: &Story,
    error: SaveError,
    open: impl Fn(Arc<Story>) -> Result<T, SaveError>,
) -> Result<T, SaveError> {
    let is_foreign = |error: &SaveError| matches!(error, SaveError::OtherStory { .. });
    if !is_foreign(&error) || !is_release(story) {
        return Err(error);
    }
    let mut tries = (0..RELEASES.len()).filter_map(load).map(open);
    let fitting = tries.find(|outcome| !outcome.as_ref().is_err_and(is_foreign));
    fitting.unwrap_or(Err(error))
}

fn load(index: usize) -> Option<Arc<Story>> {
    let shared = &mut IN_PLAY.lock().unwrap_or_else(PoisonError::into_inner)[index];
    let parse = || Story::parse(RELEASES[index]).ok().map(Arc::new);
    let story = shared.upgrade().or_else(parse)?;
    *shared = Arc::downgrade(&story);
    Some(story)
}
