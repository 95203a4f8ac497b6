//! Asking a player who is on to come to a table.

use super::Sitting;
use crate::art::Emblem;
use crate::matches::{Matchmaker, Order};
use crate::widgets::{Menu, banner, chrome};
use crate::{Ended, Screen, Terminal, tagged};

const TITLE: &str = "Invite a player";
const MOST_LISTED: usize = 99;

/// Returns what to tell the caller. A match that begins meanwhile ends the page.
pub(super) async fn run(
    term: &mut Terminal,
    matchmaker: &dyn Matchmaker,
    chair: &mut Sitting,
) -> Result<Option<String>, Ended> {
    let (room, mut invitees) = (chair.room(), matchmaker.invitees().await);
    invitees.retain(|it| !(room.callers()).any(|seat| seat.entrant.player == Some(it.player)));
    invitees.truncate(MOST_LISTED);
    if invitees.is_empty() {
        return Ok(Some("There is nobody on to invite.".into()));
    }
    let (mut menu, digits) = (Menu::new(TITLE), invitees.len().to_string().len());
    for (number, invitee) in (1..).zip(&invitees) {
        let who = |width| tagged(&invitee.name, invitee.tag.as_deref(), width);
        menu = (menu.item(format!("{number:0digits$}"), who(30), Some(invitee)))
            .or_shorter(who(20))
            .detail(&invitee.place);
    }
    let mut menu = menu.gap().pin_the_rest().item('Q', "Back", None);
    let backdrop = |screen: &mut Screen| {
        let body = chrome(screen, TITLE, "{Enter} Invite   {Q} Back");
        let has_room = body.height > Emblem::ROWS + invitees.len().min(10) + 2;
        let (heading, list) = body.split_top(if has_room { Emblem::ROWS + 1 } else { 0 });
        banner(
            screen,
            heading.split_bottom(1).0,
            "INVITE",
            Emblem::Telephone,
        );
        list.middle(56, list.height)
    };
    let begun = async {
        drop(
            chair
                .sights
                .wait_for(|sight| !sight.room.is_waiting())
                .await,
        )
    };
    let chosen = tokio::select! {
        chosen = menu.run(term, backdrop) => chosen?,
        () = begun => None,
    };
    let Some(invitee) = chosen else {
        return Ok(None);
    };
    Ok(Some(match matchmaker.invite(invitee).await {
        Ok(()) => {
            chair.tell(Order::Invite(invitee.player)).await;
            let who = tagged(&invitee.name, invitee.tag.as_deref(), 24);
            format!("{who} is invited.")
        }
        Err(refusal) => refusal.0,
    }))
}
