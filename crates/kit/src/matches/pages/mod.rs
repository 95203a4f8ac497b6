//! A caller's way through a door's matches: the list of tables, a table, the match and its result.

mod figures;
mod invite;
mod play;
mod result;
mod room;
mod room_view;
mod sitting;
mod tables;

use std::sync::Arc;

use super::{Claim, Controls, Game, MatchInfo, Room, Wish};
use crate::widgets::{confirm, message, with_cursor_addressing};
use crate::{Ended, Host, Terminal, Visibility};
use sitting::{Sitting, Wake};

/// Makes a caller's controls, for each match.
pub type NewControls<'a, G> = &'a (dyn Fn() -> Box<dyn Controls<G>> + Sync);

/// Runs the pages of a door's matches, until the caller goes back to the door's menu. The future
/// is boxed, so that a caller in the door's other games carries no room for it.
pub fn visit<'a, G: Game>(
    term: &'a mut Terminal,
    host: &'a dyn Host,
    controls: NewControls<'a, G>,
) -> impl Future<Output = Result<(), Ended>> + Send {
    Box::pin(visit_from(None, term, host, controls))
}

/// For when a caller enters the door: goes back to a seat that is being kept, or offers a table to
/// which the player has been invited.
pub fn resume<'a, G: Game>(
    term: &'a mut Terminal,
    host: &'a dyn Host,
    controls: NewControls<'a, G>,
) -> impl Future<Output = Result<(), Ended>> + Send {
    Box::pin(async move {
        let Some((claim, room)) = claimed(host).await else {
            return Ok(());
        };
        if claim == Claim::Invitation {
            let (title, callers) = (&G::INFO.table.title, tables::callers(&room, 60));
            term.new_screen();
            let question = format!("You are invited to {title}, with {callers}. Join them?");
            if !confirm(term, &question, true).await? {
                // A look at the table uses the invitation up.
                drop(host.matchmaker().sit(Wish::Watch(room.table)).await);
                return Ok(());
            }
        }
        visit_from(Some(Wish::Join(room.table)), term, host, controls).await
    })
}

/// For the board's greeting: that a table waits for players.
pub async fn reminder(info: &MatchInfo, host: &dyn Host) -> Option<String> {
    let (rooms, title) = (host.matchmaker().tables().await?, &info.table.title);
    let room = rooms.iter().find(|room| tables::has_seat(room, info))?;
    let first = room.callers().next()?.entrant.contestant.who(30);
    Some(format!("{first} is waiting for opponents in {title}."))
}

async fn claimed(host: &dyn Host) -> Option<(Claim, Arc<Room>)> {
    let matchmaker = host.matchmaker();
    matchmaker.number()?;
    let rooms = matchmaker.tables().await?.into_iter();
    let claims = rooms.map(|room| (matchmaker.claim(&room), room));
    (claims.filter(|(claim, _)| *claim != Claim::None)).min_by_key(|(claim, _)| *claim)
}

async fn visit_from<G: Game>(
    mut first: Option<Wish>,
    term: &mut Terminal,
    host: &dyn Host,
    controls: NewControls<'_, G>,
) -> Result<(), Ended> {
    if !with_cursor_addressing(term, &G::INFO.table.title).await? {
        return Ok(());
    }
    loop {
        let wish = match first.take() {
            Some(wish) => wish,
            None => match Box::pin(tables::choose(term, host, G::INFO)).await? {
                Some(wish) => wish,
                None => return Ok(()),
            },
        };
        let sitting = term.wait_for("Waiting for the table...", host.matchmaker().sit(wish));
        let why = match sitting.await {
            Ok(chair) => stay(term, host, Sitting::new(chair), controls).await?,
            Err(refusal) => Some(refusal.0),
        };
        if let Some(why) = why {
            message(term, &why).await?;
        }
    }
}

/// Where a page of a table leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    /// To the page that suits what the table is doing now.
    Onward,
    Leave,
    Closed,
}

/// Stays at a table until the caller leaves it, or else says why that was not their choice.
async fn stay<G: Game>(
    term: &mut Terminal,
    host: &dyn Host,
    mut chair: Sitting,
    controls: NewControls<'_, G>,
) -> Result<Option<String>, Ended> {
    let mut has_seen_match = false;
    loop {
        let room = chair.room();
        let exit = if !room.is_waiting() {
            has_seen_match = true;
            term.set_visibility(Visibility::Public);
            let exit = play::run(term, &mut chair, controls()).await;
            term.set_visibility(Visibility::default());
            exit?
        } else if std::mem::take(&mut has_seen_match) {
            Box::pin(result::show(term, &mut chair, G::INFO)).await?
        } else {
            Box::pin(room::run(term, host, &mut chair, G::INFO)).await?
        };
        match exit {
            Exit::Onward => {}
            Exit::Leave => return Ok(None),
            Exit::Closed => return Ok(Some("The table has closed.".into())),
        }
    }
}
