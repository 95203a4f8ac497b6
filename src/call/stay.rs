//! A known caller on a node: the time allowed, the stay, and charging and logging it afterwards.

use std::time::Duration;

use dropfile::{DropFile, Grant};
use futures_util::future::OptionFuture;
use kit::widgets::message;
use term::{Ended, Limits, Look, Session};
use tokio::time::Instant;

use super::login::Login;
use super::pages::Next;
use super::visit::Trail;
use crate::allowance::Allowance;
use crate::catalog::NoSuchDoor;
use crate::home::Home;
use crate::ids::Origin;
use crate::lobby::{Stop, welcome};
use crate::nodes::{Connection, Node, NodeTable};
use crate::services::{Caller, Services};
use crate::settings::CurrentSettings;
use crate::store::Store;
use crate::store::calls::{self, CallRecord};

/// The line is not kept open for longer than this while the call is logged.
const LOG_WAIT: Duration = Duration::from_secs(1);

pub(super) struct Call<'h> {
    pub home: &'h Home,
    pub settings: &'h CurrentSettings,
    pub services: &'h Services,
    pub nodes: &'h NodeTable,
    pub login: Login<'h>,
    pub node: Node,
    pub caller: Caller,
    pub connection: Connection,
    /// What the terminal was found to be, before any choice of the caller's.
    pub detected: Look,
    pub drop_file: Option<Box<DropFile>>,
    pub trail: Box<Trail>,
}

/// How a caller ends a stay by choice.
enum Leave {
    Goodbye,
    /// A guest wants to log in or sign up.
    LogIn,
}

impl Call<'_> {
    pub fn store(&self) -> &Store {
        &self.services.store
    }

    /// Runs `door`, or the node's door, or else the lobby.
    pub async fn run(&mut self, term: &mut Session, door: Option<String>) -> Result<(), Stop> {
        let (id, settings) = (self.node.id(), self.settings);
        tracing::Span::current().record("node", id.get());
        let door = door.or_else(|| settings.get().config.nodes.get(&id)?.door.clone());
        self.publish_who();
        loop {
            let (who, Connection { via, address, .. }) = (&self.caller.who, &self.connection);
            let from = address.map_or(String::new(), |address| format!(" from {address}"));
            tracing::info!("{} is on, by {via}{from}", who.name());
            let began = Instant::now();
            let mut outcome = self.stay(term, door.as_deref()).await;
            // A ban ends a call as a kick does, and the caller is owed its reason.
            if matches!(outcome, Err(Stop::Ended(Ended::Kicked))) {
                outcome = Box::pin(self.refuse_banned()).await.and(outcome);
            }
            self.stop_talking();
            Box::pin(self.account_for(began.elapsed(), &outcome)).await;
            if let Leave::Goodbye = outcome? {
                return Ok(());
            }
            Box::pin(self.log_in(term)).await?;
        }
    }

    /// From now on, orders for the player's calls reach this one.
    fn publish_who(&self) {
        let who = self.caller.who.clone();
        self.node.update(|presence| presence.who = who);
    }

    /// A guest goes back to the welcome screen, keeping the node, the time left and any saves.
    async fn log_in(&mut self, term: &mut Session) -> Result<(), Stop> {
        self.caller.who = self.login.welcome(term, None, false).await?;
        self.publish_who();
        let doors = self.settings.get().catalog.all.clone();
        if !self.services.keep_guest_values(&self.caller, &doors).await {
            let kept = "Your account's own saves and settings are kept, in place of some that you made as a guest.";
            message(term, kept).await?;
        }
        Ok(())
    }

    async fn stay(&mut self, term: &mut Session, door: Option<&str>) -> Result<Leave, Stop> {
        Box::pin(self.refuse_banned()).await?;
        self.begin(term).await?;
        Box::pin(self.start_talking()).await;
        if let Some((door, game)) = door.zip(self.trail.replay) {
            Box::pin(self.show_replay(term, door, game)).await?;
            return Ok(Leave::Goodbye);
        }
        if Box::pin(self.return_to_match(term, door)).await? && door.is_some() {
            return Ok(Leave::Goodbye);
        }
        Box::pin(self.welcome(term)).await?;
        Box::pin(self.tell_news(term)).await?;
        if let Some(name) = door {
            let settings = self.settings.get();
            let door = settings.catalog.on(self.node.id()).find(name)?;
            Box::pin(self.greet(term, Some(door))).await?;
            Box::pin(self.read_messages(term)).await?;
            let visited = self.visit(term, door, &settings).await;
            self.award_badges(door.clone(), false);
            visited?;
            // With no lobby, this is the caller's one chance to answer.
            Box::pin(self.read_messages(term)).await?;
            return Ok(Leave::Goodbye);
        }
        Box::pin(self.greet(term, None)).await?;
        Box::pin(self.read_messages(term)).await?;
        loop {
            let next = Box::pin(self.lobby(term)).await?;
            match next {
                Next::Door(door, settings) => {
                    let visited = self.visit(term, &door, &settings).await;
                    self.award_badges(door, visited.is_ok());
                    visited?;
                }
                Next::LogIn => return Ok(Leave::LogIn),
                Next::Goodbye => return Ok(Leave::Goodbye),
            }
        }
    }

    /// A seat is kept only for a short time, so a player who has one goes to its door before any
    /// greeting, unless the call is `only` for another door. Says whether that happened.
    async fn return_to_match(
        &mut self,
        term: &mut Session,
        only: Option<&str>,
    ) -> Result<bool, Ended> {
        let Some(player) = self.caller.who.player() else {
            return Ok(false);
        };
        let name = self.services.matches.door_with_seat(player.id.0).await;
        let name = name.filter(|name| only.is_none_or(|only| only.eq_ignore_ascii_case(name)));
        let settings = self.settings.get();
        let Some(door) = name.and_then(|name| settings.catalog.on(self.node.id()).find(&name).ok())
        else {
            return Ok(false);
        };
        let visited = self.visit(term, door, &settings).await;
        self.award_badges(door.clone(), visited.is_ok() && only.is_none());
        visited.map(|()| true)
    }

    /// Starts the call's clocks, and applies the player's preferences.
    async fn begin(&mut self, term: &mut Session) -> Result<(), Stop> {
        let config = &self.settings.get().config;
        let (daily, today) = (
            config.limits.time_per_day,
            config.calendar.now().date_naive(),
        );
        let allowance = match (self.bbs_minutes(), self.caller.who.player()) {
            (Some(minutes), _) => Allowance::new(Duration::from_secs(
                minutes.unsigned_abs().saturating_mul(60),
            )),
            (None, None) => Allowance::new(term.time_left().unwrap_or(daily)),
            (None, Some(player)) => {
                self.services
                    .daily_time
                    .open(player.id, today, daily)
                    .await?
            }
        };
        if allowance.limit.left() < Duration::from_secs(1) {
            return Err(Stop::Refused(
                "You have no time left today. Please call again tomorrow.".into(),
            ));
        }
        let allowance = self.caller.allowance.insert(allowance);
        term.set_limits(Limits {
            time: Some(allowance.limit.clone()),
            idle: Some(config.limits.idle),
        });
        self.apply_preferences(term).await;
        // A stop that came before this call had its node did not reach it.
        if self.services.shutdown.has_begun() {
            return Err(Ended::Shutdown.into());
        }
        Ok(())
    }

    /// A BBS's caller comes in past the welcome screen, so the sysop may have it shown.
    async fn welcome(&self, term: &mut Session) -> Result<(), Ended> {
        let settings = self.settings.get();
        term.set_theme(settings.decor.themes.board());
        let through_bbs = self
            .caller
            .who
            .player()
            .is_some_and(|player| player.origin != Origin::Account);
        if through_bbs && settings.config.welcome_bbs_callers {
            welcome::show(term, &settings).await?;
        }
        Ok(())
    }

    fn bbs_minutes(&self) -> Option<i64> {
        self.drop_file.as_ref()?.caller.minutes_left
    }

    /// Hands won minutes to the BBS, charges the time and logs the call.
    async fn account_for(&mut self, lasted: Duration, outcome: &Result<Leave, Stop>) {
        let (allowance, who) = (self.caller.allowance.take(), &self.caller.who);
        let won = allowance.as_ref().map_or(0, Allowance::minutes_won);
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
        let now = self.settings.get().config.calendar.now();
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
        let logging = self.store().write(move |db| calls::add(db, &record));
        let charging = OptionFuture::from(allowance.map(Allowance::close));
        let both = async { tokio::join!(charging, logging).1 };
        tokio::time::timeout(LOG_WAIT, both).await.ok();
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
