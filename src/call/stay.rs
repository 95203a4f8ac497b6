//! A known caller on a node: the time allowed, the stay, and the accounts afterwards.

use std::time::Duration;

use chrono::Timelike;
use dropfile::{DropFile, Grant};
use term::{Ended, Limits, Look, Session};
use tokio::time::Instant;

use super::Handler;
use super::login::Login;
use super::pages::Next;
use crate::allowance::Allowance;
use crate::catalog::NoSuchDoor;
use crate::lobby::Stop;
use crate::nodes::{Connection, Node};
use crate::services::Caller;
use crate::store::Store;
use crate::store::calls::{self, CallRecord};

/// The line is not kept open for longer than this while the call is logged.
const LOG_WAIT: Duration = Duration::from_secs(1);

pub(super) struct Call<'h> {
    pub handler: &'h Handler,
    pub node: Node,
    pub caller: Caller,
    pub connection: Connection,
    /// What the terminal was found to be, before any choice of the caller's.
    pub detected: Look,
    pub drop_file: Option<Box<DropFile>>,
}

/// How a caller ends a stay by choice.
enum Leave {
    Goodbye,
    /// A guest wants to log in or sign up.
    LogIn,
}

impl Call<'_> {
    pub fn store(&self) -> &Store {
        &self.handler.services.store
    }

    /// Runs `door`, or the node's door, or else the lobby.
    pub async fn run(&mut self, term: &mut Session, door: Option<String>) -> Result<(), Stop> {
        let (id, settings) = (self.node.id(), &self.handler.settings);
        tracing::Span::current().record("node", id.get());
        let door = door.or_else(|| settings.get().config.nodes.get(&id)?.door.clone());
        loop {
            let (who, Connection { via, address, .. }) = (&self.caller.who, &self.connection);
            self.node.update(|presence| presence.who = who.clone());
            let from = address.map_or(String::new(), |address| format!(" from {address}"));
            tracing::info!("{} is on, by {via}{from}", who.name());
            let began = Instant::now();
            let outcome = self.stay(term, door.as_deref()).await;
            self.account_for(began.elapsed(), &outcome).await;
            if let Leave::Goodbye = outcome? {
                return Ok(());
            }
            // The guest keeps the node and the time that is left.
            let login = Login::new(self.handler, self.connection.address);
            self.caller = Caller::new(Box::pin(login.welcome(term, None, false)).await?);
        }
    }

    async fn stay(&mut self, term: &mut Session, door: Option<&str>) -> Result<Leave, Stop> {
        self.begin(term).await?;
        if let Some(name) = door {
            let settings = self.handler.settings.get();
            let door = settings.catalog.on(self.node.id()).find(name)?;
            self.visit(term, door, &settings.config).await?;
            return Ok(Leave::Goodbye);
        }
        let mut last_door = 0;
        loop {
            let next = Box::pin(self.lobby(term, &mut last_door)).await?;
            match next {
                Next::Door(door, settings) => self.visit(term, &door, &settings.config).await?,
                Next::LogIn => return Ok(Leave::LogIn),
                Next::Goodbye => return Ok(Leave::Goodbye),
            }
        }
    }

    /// Starts the call's clocks, and applies the player's preferences.
    async fn begin(&mut self, term: &mut Session) -> Result<(), Stop> {
        let config = &self.handler.settings.get().config;
        let daily = config.limits.time_per_day;
        let time = match (self.bbs_minutes(), self.caller.who.player()) {
            (Some(minutes), _) => Duration::from_secs(minutes.unsigned_abs().saturating_mul(60)),
            (None, None) => term.time_left().unwrap_or(daily),
            (None, Some(player)) => {
                let (player, today) = (player.id, config.calendar.now().date_naive());
                let used = self
                    .store()
                    .read(move |db| calls::seconds_used(db, player, today));
                Duration::from_secs(daily.as_secs().saturating_add_signed(-used.await?))
            }
        };
        if time.is_zero() {
            return Err(Stop::Refused(
                "You have no time left today. Please call again tomorrow.".into(),
            ));
        }
        let allowance = self.caller.allowance.insert(Allowance::new(time));
        term.set_limits(Limits {
            time: Some(allowance.limit.clone()),
            idle: Some(config.limits.idle),
        });
        self.apply_preferences(term).await;
        // A ban or a stop that came before this call had its node did not reach it.
        let is_banned = |address| self.handler.guard.is_banned(address);
        if self.connection.address.is_some_and(is_banned) {
            return Err(Ended::Kicked.into());
        }
        if self.handler.services.shutdown.has_begun() {
            return Err(Ended::Shutdown.into());
        }
        Ok(())
    }

    fn bbs_minutes(&self) -> Option<i64> {
        self.drop_file.as_ref()?.caller.minutes_left
    }

    /// Hands won minutes to the BBS, charges the time and logs the call.
    async fn account_for(&mut self, lasted: Duration, outcome: &Result<Leave, Stop>) {
        let won = self
            .caller
            .allowance
            .as_ref()
            .map_or(0, Allowance::minutes_won);
        let (who, bbs_keeps_time) = (&self.caller.who, self.bbs_minutes().is_some());
        if let Some(file) = self.drop_file.take().filter(|_| won > 0) {
            write_back(file, won).await;
        }
        let ending = match outcome {
            Ok(Leave::Goodbye) => "said goodbye".to_owned(),
            Ok(Leave::LogIn) => "went to log in".to_owned(),
            Err(Stop::Ended(ended)) => ended.to_string(),
            Err(Stop::Refused(why)) => format!("refused: {why}"),
        };
        tracing::info!("{} left after {} s: {ending}", who.name(), lasted.as_secs());
        let now = self.handler.settings.get().config.calendar.now();
        let seconds = lasted.as_secs_f64().round() as i64;
        let record = CallRecord {
            player: who.player().cloned(),
            node: self.node.id().get(),
            via: self.connection.via.to_string(),
            address: self.connection.address.map(|address| address.to_string()),
            began: now.timestamp() - seconds,
            seconds,
            ending,
        };
        let today = seconds.min(now.num_seconds_from_midnight().into()) - 60 * i64::from(won);
        let logging = self.store().write(move |db| {
            if let Some(player) = record.player.as_ref().filter(|_| !bbs_keeps_time) {
                calls::charge(db, player.id, now.date_naive(), today)?;
            }
            calls::add(db, &record)
        });
        tokio::time::timeout(LOG_WAIT, logging).await.ok();
    }
}

impl From<NoSuchDoor> for Stop {
    fn from(NoSuchDoor { name, known }: NoSuchDoor) -> Self {
        Self::Refused(format!(
            "There is no door called \"{name}\". The doors are: {known}."
        ))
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
