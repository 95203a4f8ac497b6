//! Running an external door for a caller, and keeping its score.

use std::sync::OnceLock;

use external::{Channel, Program};
use kit::{Change, Host, Score, thousands};
use term::{Ended, Session, Visibility};
use tokio::task::spawn_blocking;

use super::entry::Pass;
use super::stay::Call;
use super::visit::Parting;
use crate::config::Config;
use crate::home::NODE_FOLDERS;
use crate::maintenance::Gate;
use crate::services::DoorHost;
use crate::store::{StoreError, door_names};
use crate::unsaved::Claim;

impl Call<'_> {
    pub async fn run_external(
        &self,
        term: &mut Session,
        program: &Program,
        config: &Config,
        host: &DoorHost<'_>,
        pass: &Pass,
    ) -> Result<Parting, Ended> {
        let score = Score {
            began: host.now(),
            mode: None,
            leaderboard: String::new(),
            points: 0,
            details: Vec::new(),
            label: None,
        };
        let preparing = async {
            let visit = self.external_visit(program, config, pass).await?;
            let claim = self.stake_claim(program, &score).await?;
            anyhow::Ok((visit, claim))
        };
        let (visit, claim) = match term.tend_line(preparing).await {
            Ok(prepared) => prepared,
            Err(error) => {
                tracing::error!("cannot open {}: {error:#}", program.name);
                return Ok(Parting::Told(
                    "The door cannot open. The sysop's log says why.".into(),
                ));
            }
        };
        // We cannot tell a password from anything else that such a door shows.
        term.set_visibility(Visibility::Private);
        let scored = &OnceLock::new();
        let keep_score = move |points| async move {
            // It goes first, or a death just after the commit would have the score count twice.
            drop(claim);
            let score = Score { points, ..score };
            let stored = host
                .commit(Change::default().score(score).must_last())
                .await;
            scored.set((thousands(points), stored)).ok();
        };
        let gate = Gate::new(self.home, &self.services.locks, program, &config.calendar);
        let outcome = gate.run(&visit, term, keep_score).await?;
        Ok(match (scored.get(), outcome) {
            (None, Ok(())) => Parting::Silent,
            (None, Err(failure)) => Parting::Told(failure),
            (Some((points, _)), _) if self.caller.who.player().is_none() => Parting::Told(format!(
                "You scored {points}. Guests are not ranked: sign up to get on the board."
            )),
            (Some((points, Err(error))), _) => Parting::Told(format!(
                "You scored {points}. It will be ranked later, since {error}."
            )),
            (Some((points, _)), Err(failure)) => {
                Parting::Told(format!("{failure}\nYour score of {points} counts."))
            }
            (Some(_), Ok(())) => Parting::Ranked,
        })
    }

    /// Sees that the score outlives this process, and that one left by another is not wiped out.
    async fn stake_claim(&self, program: &Program, score: &Score) -> anyhow::Result<Option<Claim>> {
        let player = self.caller.who.player().filter(|_| program.is_scored);
        let ranked = player.map(|player| (player.clone(), score.clone()));
        let (home, settings, program) = (self.home.clone(), self.settings.get(), program.clone());
        let node = self.node.id().get().into();
        spawn_blocking(move || Claim::stake(&home, &settings.catalog.all, &program, node, ranked))
            .await?
    }

    /// What an external door is told of the caller.
    async fn external_visit(
        &self,
        program: &Program,
        config: &Config,
        pass: &Pass,
    ) -> anyhow::Result<external::Visit> {
        let (node, (name, user_number)) = (self.node.id(), self.door_name().await?);
        let dos_slot = pass
            .slot
            .as_ref()
            .filter(|_| program.channel == Channel::Dos);
        self.home.create(NODE_FOLDERS)?;
        Ok(external::Visit {
            node: node.get().into(),
            door_node: dos_slot.map_or(node.get().into(), |&(number, _)| number),
            folder: self.home.node_folder(node.get().into()),
            name,
            user_number,
            level: pass.level,
            bbs: config.board.name.clone(),
            sysop: config.board.sysop.clone(),
            now: config.calendar.now().naive_local(),
        })
    }

    /// A guest keeps one name for the call, and no later guest gets it.
    async fn door_name(&self) -> Result<(String, u32), StoreError> {
        if let Some(player) = self.caller.who.player().cloned() {
            return self
                .store()
                .write(move |db| door_names::find_or_add(db, &player))
                .await;
        }
        if let Some(known) = self.trail.guest.get() {
            return Ok(known.clone());
        }
        let new = self.store().write(door_names::for_new_guest).await?;
        Ok(self.trail.guest.get_or_init(|| new).clone())
    }
}
