//! A known caller on a node: the time allowed, the stay, and the accounts afterwards.

use std::sync::Arc;
use std::time::Duration;

use chrono::Timelike;
use dropfile::{DropFile, Grant};
use kit::{Ended, Limits, Look, Terminal};
use tokio::time::Instant;

use super::{Applicant, Node, Stop, Visitor, Who};
use crate::lobby::welcome::FrontDoor;
use crate::lobby::{self, Leave, preferences};
use crate::server::Server;
use crate::store::calls::{self, CallRecord};

/// The line is not kept open for longer than this while the call is logged.
const LOG_WAIT: Duration = Duration::from_secs(1);

pub struct Call {
    pub server: Arc<Server>,
    pub node: Node,
    pub visitor: Visitor,
    pub line: Applicant,
    /// What the terminal was found to be, before any choice of the caller's.
    pub detected: Look,
    pub(super) drop_file: Option<Box<DropFile>>,
}

impl Call {
    pub(super) fn new(
        server: Arc<Server>,
        line: Applicant,
        node: Node,
        who: Who,
        detected: Look,
    ) -> Self {
        Self {
            visitor: Visitor::new(who, Some(line.signals.clone())),
            server,
            node,
            line,
            detected,
            drop_file: None,
        }
    }

    /// Runs `door`, or the node's door, or else the lobby.
    pub(super) async fn run(
        &mut self,
        term: &mut Terminal,
        door: Option<String>,
    ) -> Result<(), Stop> {
        tracing::Span::current().record("node", self.node.id().get());
        let door = door.or_else(|| self.server.settings().node(self.node.id())?.door.clone());
        loop {
            self.node
                .update(|presence| presence.who = self.visitor.who.clone());
            let from = self
                .line
                .address
                .map_or(String::new(), |address| format!(" from {address}"));
            tracing::info!(
                "{} is on, by {}{from}",
                self.visitor.who.name(),
                self.line.via
            );
            let began = Instant::now();
            let outcome = self.stay(term, door.as_deref()).await;
            Box::pin(self.account_for(began.elapsed(), &outcome)).await;
            match outcome? {
                Leave::Goodbye => return Ok(()),
                Leave::LogIn => Box::pin(self.log_in(term)).await?,
            }
        }
    }

    async fn stay(&self, term: &mut Terminal, door: Option<&str>) -> Result<Leave, Stop> {
        Box::pin(self.begin(term)).await?;
        let Some(name) = door else {
            return lobby::run(self, term).await;
        };
        let settings = self.server.settings();
        let Some(doorway) = settings.doorway(self.node.id(), name) else {
            let open: Vec<_> = settings
                .doorways(self.node.id())
                .map(|door| door.name())
                .collect();
            let (name, open) = (text::clean(text::fit(name, 40)), open.join(", "));
            return Err(Stop::Refused(format!(
                "There is no door called \"{name}\". The doors are: {open}."
            )));
        };
        super::enter(self, term, doorway).await?;
        Ok(Leave::Goodbye)
    }

    /// Starts the call's clocks, and applies the player's preferences.
    async fn begin(&self, term: &mut Terminal) -> Result<(), Stop> {
        let settings = self.server.settings();
        let limits = settings.config.limits;
        let time = match (self.bbs_minutes(), self.visitor.who.player()) {
            (Some(minutes), _) => {
                Duration::from_secs(minutes.unsigned_abs().min(u32::MAX.into()) * 60)
            }
            (None, None) => term.time_left().unwrap_or(limits.time_per_day),
            (None, Some(player)) => {
                let (player, today) = (player.id, settings.config.calendar.now().date_naive());
                let used = self
                    .server
                    .store
                    .read(move |db| calls::seconds_used(db, player, today))
                    .await?;
                Duration::from_secs(limits.time_per_day.as_secs().saturating_add_signed(-used))
            }
        };
        if time.is_zero() {
            return Err(Stop::Refused(
                "You have no time left today. Please call again tomorrow.".into(),
            ));
        }
        term.set_limits(Limits {
            time: Some(time),
            idle: Some(limits.idle),
        });
        preferences::apply(self, term).await;
        // A ban or a stop that came before this call had its node did not reach it.
        if self
            .line
            .address
            .is_some_and(|address| self.server.guard.is_banned(address))
        {
            return Err(Ended::Kicked.into());
        }
        if self.server.stopping.is_cancelled() {
            return Err(Ended::Shutdown.into());
        }
        Ok(())
    }

    /// Whether the BBS says that the caller must not be sent escape codes.
    pub fn forbids_graphics(&self) -> bool {
        self.drop_file
            .as_ref()
            .is_some_and(|file| !file.caller.ansi)
    }

    fn bbs_minutes(&self) -> Option<i64> {
        self.drop_file.as_ref()?.caller.minutes_left
    }

    /// A guest goes back to the welcome screen, keeping the node and the time that is left.
    async fn log_in(&mut self, term: &mut Terminal) -> Result<(), Stop> {
        let door = FrontDoor {
            server: &self.server,
            address: self.line.address,
            suspect: false,
        };
        let who = door.open(term, None).await?;
        self.visitor = Visitor::new(who, Some(self.line.signals.clone()));
        Ok(())
    }

    /// Hands won minutes to the BBS, charges the time and logs the call.
    async fn account_for(&mut self, lasted: Duration, outcome: &Result<Leave, Stop>) {
        let (won, bbs_keeps_time) = (self.visitor.minutes_won(), self.bbs_minutes().is_some());
        if let Some(file) = self.drop_file.take().filter(|_| won > 0) {
            write_back(file, won).await;
        }
        let ending = match outcome {
            Ok(Leave::Goodbye) => "said goodbye".to_owned(),
            Ok(Leave::LogIn) => "went to log in".to_owned(),
            Err(Stop::Ended(ended)) => ended.to_string(),
            Err(Stop::Refused(why)) => format!("refused: {why}"),
        };
        tracing::info!(
            "{} left after {} s: {ending}",
            self.visitor.who.name(),
            lasted.as_secs()
        );
        let now = self.server.settings().config.calendar.now();
        let seconds = lasted.as_secs_f64().round() as i64;
        let record = CallRecord {
            player: self.visitor.who.player().cloned(),
            node: self.node.id().get(),
            via: self.line.via.to_string(),
            address: self.line.address.map(|address| address.to_string()),
            began: now.timestamp() - seconds,
            seconds,
            ending,
        };
        let today = seconds.min(now.num_seconds_from_midnight().into());
        let logging = self.server.store.write(move |db| {
            if let Some(player) = record.player.as_ref().filter(|_| !bbs_keeps_time) {
                calls::charge(db, player.id, now.date_naive(), today)?;
            }
            calls::add(db, &record)
        });
        tokio::time::timeout(LOG_WAIT, logging).await.ok();
    }
}

async fn write_back(file: Box<DropFile>, minutes: u16) {
    let granting = tokio::task::spawn_blocking(move || anyhow::Ok(file.grant_minutes(minutes)?));
    match granting.await.unwrap_or_else(|panic| Err(panic.into())) {
        Ok(Grant::Written) => tracing::info!("gave {minutes} minutes back to the BBS"),
        Ok(Grant::NoWay) => tracing::info!("this BBS has no way to take the {minutes} minutes won"),
        Ok(Grant::FileChanged) => {
            tracing::warn!("the drop file changed, so {minutes} minutes were not given back")
        }
        Err(error) => tracing::error!("cannot give {minutes} minutes back to the BBS: {error}"),
    }
}
