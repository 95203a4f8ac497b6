//! Tells a drop key that is held down from one that is pressed again.
//!
//! A terminal reports no release. It repeats a held key after 250 to 660 ms, and from then on
//! every 30 to 90 ms. The first repeat looks just like a second press, so it has to wait and see
//! whether another follows. Every other press is obeyed at once.
//!
//! The modern rules have their own copy of this, which their replays keep from changing.

use std::time::Duration;

use kit::Key;
use tokio::time::Instant;

/// Keys this close together came in one piece, from a paste or a program.
const BURST: Duration = Duration::from_millis(3);
/// Longer than a keyboard takes between repeats, and shorter than a finger between presses.
const REPEAT: Duration = Duration::from_millis(100);
/// Longer than a keyboard waits before its first repeat.
pub const FIRST_REPEAT: Duration = Duration::from_millis(750);

/// What became of the last key, and when it came.
#[derive(Clone, Copy, Debug)]
enum Fate {
    Obeyed(Instant),
    Doubted(Instant),
    Repeat(Instant),
    /// It started or resumed the game, and may still be down.
    Spent,
}

#[derive(Debug, Default)]
pub struct HeldKey(Option<(Key, Fate)>);

impl HeldKey {
    /// Notes a drop key, and says whether to obey it now. Call [`HeldKey::interrupt`] first.
    pub fn admit(&mut self, key: Key, now: Instant) -> bool {
        let fate = match self.0.map(|(_, fate)| fate) {
            None => Fate::Obeyed(now),
            Some(Fate::Obeyed(at)) if !(BURST..FIRST_REPEAT).contains(&(now - at)) => {
                Fate::Obeyed(now)
            }
            Some(Fate::Doubted(_)) => Fate::Repeat(now),
            Some(Fate::Repeat(at)) if now - at < REPEAT => Fate::Repeat(now),
            // A gap in the repeats may be the line's, however long it is.
            Some(_) => Fate::Doubted(now),
        };
        self.0 = Some((key, fate));
        matches!(fate, Fate::Obeyed(_))
    }

    /// Notes any key. A different one ends the repeats, so this says whether a drop is now owed.
    pub fn interrupt(&mut self, key: Key) -> bool {
        let ended = self.0.take_if(|(last, _)| *last != key);
        matches!(ended, Some((_, Fate::Doubted(_))))
    }

    /// Notes a key that started or resumed the game.
    pub fn spend(&mut self, key: Key) {
        self.0 = Some((key, Fate::Spent));
    }

    /// When a press that is in doubt is to be obeyed, unless a repeat comes first.
    pub fn due(&self) -> Option<Instant> {
        match self.0 {
            Some((_, Fate::Doubted(at))) => Some(at + REPEAT),
            _ => None,
        }
    }

    /// Ends the wait of a press that is in doubt.
    pub fn settle(&mut self) {
        if let Some((key, Fate::Doubted(at))) = self.0 {
            self.0 = Some((key, Fate::Obeyed(at)));
        }
    }
}
