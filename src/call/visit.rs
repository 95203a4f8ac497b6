//! One visit to one door, built in or external. A door that panics ends only its visit.

use std::panic::AssertUnwindSafe;
use std::sync::OnceLock;
use std::time::Duration;

use futures_util::FutureExt;
use kit::widgets::{message, scores};
use term::{Ended, Session, Visibility, prefetched};

use super::entry::{Pass, Refusal, out_of_time};
use super::record::VisitRecord;
use super::stay::Call;
use crate::catalog::{Door, Runner};
use crate::services::DoorHost;
use crate::settings::Settings;

/// Where a caller has been during the call.
#[derive(Default)]
pub(super) struct Trail {
    /// Each door once, the latest first, with the time spent in it.
    doors: Vec<(String, Duration)>,
    /// The category that the lobby has open.
    pub category: Option<String>,
    /// The name and user number by which external doors know a guest.
    pub guest: OnceLock<(String, u32)>,
    /// The game that the caller came only to watch.
    pub replay: Option<i64>,
}

impl Trail {
    pub fn doors(&self) -> impl Iterator<Item = &String> {
        self.doors.iter().map(|(door, _)| door)
    }

    pub fn time_in(&self, door: &str) -> Duration {
        let found = self.doors.iter().find(|(name, _)| name == door);
        found.map_or(Duration::ZERO, |&(_, time)| time)
    }

    fn add(&mut self, door: &str, time: Duration) {
        let time = time + self.time_in(door);
        self.doors.retain(|(name, _)| name != door);
        self.doors.insert(0, (door.to_owned(), time));
    }
}

/// What a caller is shown after a door.
pub(super) enum Parting {
    Silent,
    Told(String),
    /// The week's leaderboard, on which an external door has just put a score.
    Ranked,
}

impl Parting {
    async fn show(self, term: &mut Session, door: &Door, host: &DoorHost<'_>) -> Result<(), Ended> {
        match self {
            Self::Silent => Ok(()),
            Self::Told(words) => message(term, &words).await,
            Self::Ranked => scores::show_weekly(term, host, &door.info).await,
        }
    }
}

impl Call<'_> {
    /// Runs a door, if the caller may enter, until the caller leaves it.
    pub async fn visit(
        &mut self,
        term: &mut Session,
        door: &Door,
        settings: &Settings,
    ) -> Result<(), Ended> {
        let host = DoorHost::new(self.services, settings, door, &self.caller);
        let pass = match Box::pin(self.enter(term, door, &host)).await {
            Ok(pass) => pass,
            Err(Refusal::Told(why)) => return Box::pin(message(term, &why)).await,
            Err(Refusal::Ended(ended)) => return Err(ended),
        };
        let record = VisitRecord::begin(
            self.store(),
            door,
            &self.caller.who,
            &settings.config.calendar,
        );
        pass.time
            .into_iter()
            .for_each(|time| term.limit_visit(time));
        let outcome = self.play(term, door, settings, &host, &pass).await;
        let ran_out = term.end_visit();
        let lasted = Box::pin(record.end(self.store())).await;
        // Other callers need not wait while this one reads what follows.
        drop(pass);
        let parting = if ran_out {
            Parting::Told(out_of_time(door))
        } else {
            outcome?
        };
        Box::pin(parting.show(term, door, &host)).await?;
        self.trail.add(&door.info.name, lasted);
        Ok(())
    }

    /// Plays, and puts the terminal back as it was.
    async fn play(
        &self,
        term: &mut Session,
        door: &Door,
        settings: &Settings,
        host: &DoorHost<'_>,
        pass: &Pass,
    ) -> Result<Parting, Ended> {
        let (look, refused, name) = (term.look(), term.refuses_watchers(), &door.info.name);
        self.node.update(|presence| {
            presence.door = Some(name.to_string());
            presence.watchable = door.info.watchable && !refused;
        });
        tracing::debug!("entered {name}");
        term.set_theme(settings.decor.themes.door(&door.info));
        term.set_in_game(true);
        let playing = async {
            match door.runner() {
                Runner::BuiltIn(door) => prefetched(door.play(term, host))
                    .await
                    .map(|()| Parting::Silent),
                Runner::External(program) => {
                    Box::pin(self.run_external(term, program, &settings.config, host, pass)).await
                }
            }
        };
        let outcome = AssertUnwindSafe(playing).catch_unwind().await.ok();
        self.node
            .update(|presence| (presence.door, presence.watchable) = (None, false));
        term.set_in_game(false);
        term.set_visibility(Visibility::default());
        if term.look() != look {
            term.set_look(look);
        }
        term.set_refuses_watchers(refused);
        term.set_theme(settings.decor.themes.board());
        outcome.unwrap_or_else(|| {
            tracing::error!("the {name} door crashed");
            let title = &door.info.short_title;
            let apology = format!("{title} has crashed, sorry. The sysop's log has the details.");
            Ok(Parting::Told(apology))
        })
    }
}
