//! A caller at a table: waiting for the keyboard and the table at once.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use crate::matches::{Chair, Order, Room};
use crate::{Ended, Event, Terminal};

/// Keys that are closer together than this are one run of typing.
const QUIET: Duration = Duration::from_millis(700);

/// What a page of a table waited for.
pub(super) enum Wake {
    Terminal(Event),
    /// The table shows something new.
    Table,
    Closed,
}

pub(super) struct Sitting {
    chair: Chair,
    /// The first and the last key of the latest run of typing.
    typing: Option<(Instant, Instant)>,
    is_closed: bool,
}

impl Sitting {
    pub fn new(chair: Chair) -> Self {
        Self {
            chair,
            typing: None,
            is_closed: false,
        }
    }

    pub fn room(&self) -> Arc<Room> {
        self.sights.borrow().room.clone()
    }

    /// A table that takes no more orders has closed, which the next wait finds out.
    pub async fn tell(&self, order: Order) {
        self.orders.send(order).await.ok();
    }

    /// Whether the last key goes on with typing from before `time`. The table changes pages by
    /// itself, and such a key was meant for the page before.
    pub fn was_typing_before(&self, time: Instant) -> bool {
        self.typing.is_some_and(|(first, _)| first < time)
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Sends the newest screen, and waits for the caller, the deadline or the table.
    /// [`Wake::Closed`] comes once. The call ends if a newer one has taken its place.
    pub async fn wait(
        &mut self,
        term: &mut Terminal,
        deadline: Option<Instant>,
    ) -> Result<Wake, Ended> {
        let wake = tokio::select! {
            biased;
            event = term.next(deadline) => Wake::Terminal(event?),
            changed = self.chair.sights.changed(), if !self.is_closed => {
                changed.map_or(Wake::Closed, |()| Wake::Table)
            }
        };
        self.is_closed |= matches!(wake, Wake::Closed);
        if let Wake::Terminal(Event::Key(_)) = wake {
            let now = Instant::now();
            let run = self.typing.filter(|&(_, last)| now < last + QUIET);
            self.typing = Some((run.map_or(now, |(first, _)| first), now));
        }
        match self.sights.borrow().room.chairs.contains(&self.number) {
            true => Ok(wake),
            false => Err(Ended::Replaced),
        }
    }
}

impl Deref for Sitting {
    type Target = Chair;

    fn deref(&self) -> &Chair {
        &self.chair
    }
}

impl DerefMut for Sitting {
    fn deref_mut(&mut self) -> &mut Chair {
        &mut self.chair
    }
}
