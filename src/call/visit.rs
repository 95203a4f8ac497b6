//! One visit to one door, built in or external. A door that panics ends only its visit.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use external::{Channel, Program};
use futures_util::FutureExt;
use kit::widgets::message;
use kit::{Host, TAKING_OVER};
use term::{Ended, Session, Visibility};

use super::stay::Call;
use crate::catalog::{Door, Runner};
use crate::config::Config;
use crate::maintenance::Gate;
use crate::services::DoorHost;
use crate::settings::Settings;
use crate::store::door_names;

impl Call<'_> {
    /// Runs a door until the caller leaves it, and puts the terminal back as it was.
    pub async fn visit(
        &self,
        term: &mut Session,
        door: &Door,
        settings: &Settings,
    ) -> Result<(), Ended> {
        let (look, refused, name) = (term.look(), term.refuses_watchers(), &door.info.name);
        self.node.update(|presence| {
            presence.door = Some(name.to_string());
            presence.watchable = door.info.watchable && !refused;
        });
        tracing::debug!("entered {name}");
        term.set_theme(settings.decor.themes.door(&door.info));
        let outcome = {
            let host = DoorHost::new(self.services, settings, door, &self.caller);
            let playing = match door.runner() {
                Runner::BuiltIn(door) => door.play(term, &host),
                Runner::External(program) => {
                    Box::pin(self.run_external(term, program, &settings.config, &host))
                }
            };
            AssertUnwindSafe(playing).catch_unwind().await.ok()
        };
        self.node
            .update(|presence| (presence.door, presence.watchable) = (None, false));
        term.set_visibility(Visibility::default());
        if term.look() != look {
            term.set_look(look);
        }
        term.set_refuses_watchers(refused);
        term.set_theme(settings.decor.themes.board());
        if let Some(outcome) = outcome {
            return outcome;
        }
        tracing::error!("the {name} door crashed");
        let title = &door.info.short_title;
        let apology = format!("{title} has crashed, sorry. The sysop's log has the details.");
        message(term, &apology).await
    }

    async fn run_external(
        &self,
        term: &mut Session,
        program: &Program,
        config: &Config,
        host: &DoorHost<'_>,
    ) -> Result<(), Ended> {
        let (locks, Program { name, title, .. }) = (&self.services.locks, program);
        let gate = Gate::new(self.home, locks, program, &config.calendar);
        if let Some(closed) = gate.refusal() {
            return message(term, &closed).await;
        }
        let (mut visiting, mut slot) = (None, None);
        if let Some(count) = program.slots() {
            // The player's older call in this door may be on a dead line, and holds a slot.
            let locking = term.wait_for(TAKING_OVER, host.lock("visit")).await;
            // No door is started for a call that ended meanwhile.
            term.pause(Duration::ZERO).await?;
            visiting = locking
                .inspect_err(|error| tracing::warn!("{name}: {error}"))
                .ok();
            if matches!(visiting, Some(None)) {
                let elsewhere = format!("You have {title} open on another node.");
                return message(term, &elsewhere).await;
            }
            slot = locks.take_slot(name, count);
            if slot.is_none() {
                let full =
                    format!("{title} has as many callers as it can take. Please try again soon.");
                return message(term, &full).await;
            }
        }
        let dos_slot = slot.as_ref().filter(|_| program.channel == Channel::Dos);
        let dos_node = dos_slot.map(|&(number, _)| number);
        let visit = match self.external_visit(config, dos_node).await {
            Ok(visit) => visit,
            Err(error) => {
                tracing::error!("cannot open {name}: {error:#}");
                let apology = "The door cannot open. The sysop's log says why.";
                return message(term, apology).await;
            }
        };
        // We cannot tell a password from anything else that such a door shows.
        term.set_visibility(Visibility::Private);
        let outcome = gate.run(&visit, term).await?;
        drop((slot, visiting));
        match outcome {
            Ok(()) => Ok(()),
            Err(failure) => message(term, &failure).await,
        }
    }

    /// What an external door is told of the caller. A guest is known by the node.
    async fn external_visit(
        &self,
        config: &Config,
        door_node: Option<u32>,
    ) -> anyhow::Result<external::Visit> {
        let (node, player) = (self.node.id(), self.caller.who.player());
        let (name, user_number) = match player.cloned() {
            Some(player) => {
                (self
                    .store()
                    .write(move |db| door_names::find_or_add(db, &player)))
                .await?
            }
            None => (format!("Guest #{node}"), door_names::GUEST_NUMBER),
        };
        Ok(external::Visit {
            node: node.get().into(),
            door_node: door_node.unwrap_or(node.get().into()),
            folder: self.home.create("run/doors")?.join(node.to_string()),
            name,
            user_number,
            bbs: config.board.name.clone(),
            sysop: config.board.sysop.clone(),
            now: config.calendar.now().naive_local(),
        })
    }
}
