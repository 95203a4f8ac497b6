//! The daemon's timer: the Monday event as each week begins, and maintenance as it falls due.

use std::time::{Duration, Instant};

use chrono::NaiveDate;
use kit::Week;
use tokio::task::JoinHandle;

use super::Parts;
use crate::clock;
use crate::home::Home;
use crate::maintenance::{Background, Maintenance};

/// The wall clock can jump, so the timer never sleeps for long.
const READ_CLOCK_EVERY: Duration = Duration::from_millis(500);
/// Within a minute, only another process or a reload can bring something new.
const LOOK_EVERY: Duration = Duration::from_secs(10);

struct Timer {
    parts: Parts,
    open: Option<Week>,
    today: Option<NaiveDate>,
    maintenance: Background,
}

/// Starts the timer. Aborting it ends the maintenance that is under way.
pub fn start(home: &Home, parts: &Parts) -> JoinHandle<()> {
    let (store, locks) = (parts.services.store.clone(), parts.services.locks.clone());
    let mut timer = Timer {
        parts: parts.clone(),
        open: None,
        today: None,
        maintenance: Background::new(Maintenance::new(home.clone(), store, locks)),
    };
    tokio::spawn(async move {
        let minute = || clock::now().timestamp().div_euclid(60);
        loop {
            let looked_in = minute();
            timer.look().await;
            let looked = Instant::now();
            while minute() == looked_in && looked.elapsed() < LOOK_EVERY {
                tokio::time::sleep(READ_CLOCK_EVERY).await;
            }
        }
    })
}

impl Timer {
    async fn look(&mut self) {
        let settings = self.parts.settings.get();
        let (doors, calendar) = (&settings.catalog.open, &settings.config.calendar);
        let week = calendar.week();
        if self.open != Some(week) && self.parts.open_week().await.is_ok() {
            self.open = Some(week);
            // Another process may have rolled the week and been unable to write them.
            self.parts.services.bulletins.mark_all();
        }
        let today = calendar.now().date_naive();
        if self.today.replace(today).is_some_and(|day| day != today) {
            // A daily table starts afresh.
            self.parts.services.bulletins.mark_all();
        }
        self.maintenance.start_due(doors, calendar).await;
    }
}
