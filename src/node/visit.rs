//! One visit to one door, built in or external. Whatever happens there stays there.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use kit::widgets::message;
use kit::{Ended, Terminal, Visibility};

use super::{Call, Services};
use crate::lobby::{THEME, preferences};

use crate::server::Doorway;
use crate::store::{StoreError, door_names};

/// Runs a door until the caller leaves it, and puts the terminal back as it was.
pub async fn enter(call: &Call, term: &mut Terminal, doorway: Doorway<'_>) -> Result<(), Ended> {
    let (look, refused) = (term.look(), term.refuses_watchers());
    let watchable = matches!(doorway, Doorway::BuiltIn(door) if door.info.watchable);
    call.node.update(|presence| {
        presence.door = Some(doorway.name().to_owned());
        presence.watchable = watchable && !refused;
    });
    tracing::debug!("entered {}", doorway.name());
    let visit = async {
        match doorway {
            Doorway::BuiltIn(door) => {
                let services = Services::new(&call.server, &call.visitor, door);
                door.door.play(term, &services).await
            }
            Doorway::External(program) => Box::pin(host(call, term, program)).await,
        }
    };
    let outcome = AssertUnwindSafe(visit).catch_unwind().await.ok();
    call.node
        .update(|presence| (presence.door, presence.watchable) = (None, false));
    term.set_visibility(Visibility::default());
    if term.look() != look {
        term.set_look(look);
    }
    if term.refuses_watchers() != refused {
        Box::pin(preferences::remember(call, term)).await;
    }
    if let Some(outcome) = outcome {
        return outcome;
    }
    tracing::error!("the {} door crashed", doorway.name());
    let apology = format!(
        "{} has crashed, sorry. The sysop's log has the details.",
        doorway.title()
    );
    Box::pin(message(term, THEME, &apology)).await
}

async fn host(call: &Call, term: &mut Terminal, program: &external::Program) -> Result<(), Ended> {
    let place = program.max_callers.map(|_| call.server.place_in(program));
    if matches!(place, Some(None)) {
        let full = format!(
            "{} has as many callers as it can take. Please try again soon.",
            program.title
        );
        return message(term, THEME, &full).await;
    }
    let (config, node) = (&call.server.settings().config, call.node.id());
    let prepared = async {
        let folder = call.server.home.create("run/doors")?.join(node.to_string());
        anyhow::Ok((visiting_name(call).await?, folder))
    };
    let (name, folder) = match prepared.await {
        Ok(prepared) => prepared,
        Err(error) => {
            tracing::error!("cannot open {}: {error:#}", program.name);
            return message(
                term,
                THEME,
                "The door cannot open. The sysop's log says why.",
            )
            .await;
        }
    };
    let visit = external::Visit {
        node: node.get().into(),
        folder,
        name,
        // Many doors take user 1 for the sysop.
        user_number: call
            .visitor
            .who
            .player()
            .map_or(2, |player| player.id.0 as u32 + 2),
        bbs: config.board.name.clone(),
        sysop: config.board.sysop.clone(),
        now: config.calendar.now().naive_local(),
    };
    // We cannot tell a password from anything else that such a door shows.
    term.set_visibility(Visibility::Private);
    let outcome = external::run(program, &visit, term).await?;
    drop(place);
    match outcome {
        Ok(()) => Ok(()),
        Err(failure) => message(term, THEME, &failure.to_string()).await,
    }
}

/// A guest is known by the node.
async fn visiting_name(call: &Call) -> Result<String, StoreError> {
    match call.visitor.who.player().cloned() {
        Some(player) => {
            call.server
                .store
                .write(move |db| door_names::find_or_add(db, &player))
                .await
        }
        None => Ok(format!("Guest #{}", call.node.id())),
    }
}
