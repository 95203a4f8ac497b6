//! A key whose effect has not shown yet.

use tokio::time::Instant;

use crate::crowd::Shared;

/// `Effect` is what the caller needs to tell that the key has shown.
pub struct TimedKey<Effect> {
    pub effect: Effect,
    sent: Instant,
    /// When the keys behind it were due. They cannot show before it does, and are timed until then.
    behind: Vec<Instant>,
}

impl<Effect> TimedKey<Effect> {
    pub fn new(sent: Instant, effect: Effect) -> Self {
        let behind = Vec::new();
        Self {
            effect,
            sent,
            behind,
        }
    }

    pub fn hold_up(&mut self, later: Instant) {
        self.behind.push(later);
    }

    pub fn note_shown(self, shared: &Shared) {
        let sent = std::iter::once(self.sent).chain(self.behind);
        sent.for_each(|sent| shared.note_shown(sent));
    }
}
