//! Recording a visit to a door.

use std::time::Duration;

use tokio::time::Instant;

use crate::catalog::Door;
use crate::clock::Calendar;
use crate::ids::Who;
use crate::store::Store;
use crate::store::visits::Visit;

/// A locked database holds a caller up for no longer than this.
const CHARGE_WAIT: Duration = Duration::from_secs(1);

pub struct VisitRecord {
    visit: Visit,
    began: Instant,
    /// Whether the next visit's time depends on this one's.
    is_charged: bool,
}

/// A visit that would begin now.
pub(super) fn visit_today(door: &Door, who: &Who, calendar: &Calendar) -> Visit {
    Visit {
        door: door.info.name.to_string(),
        player: who.player().map(|player| player.id),
        day: calendar.now().date_naive(),
    }
}

impl VisitRecord {
    pub fn begin(store: &Store, door: &Door, who: &Who, calendar: &Calendar) -> Self {
        let visit = visit_today(door, who, calendar);
        let begun = visit.clone();
        store.post(move |db| begun.begin(db));
        Self {
            visit,
            began: Instant::now(),
            is_charged: door.rules.time_per_day.is_some(),
        }
    }

    /// Returns how long the visit lasted.
    pub async fn end(self, store: &Store) -> Duration {
        let (visit, lasted) = (self.visit, self.began.elapsed());
        let seconds = lasted.as_secs_f64().ceil() as i64;
        if self.is_charged {
            let charging = store.write(move |db| visit.end(db, seconds));
            tokio::time::timeout(CHARGE_WAIT, charging).await.ok();
        } else {
            store.post(move |db| visit.end(db, seconds));
        }
        lasted
    }
}
