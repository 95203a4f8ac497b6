//! A table between matches: filling its seats, talking and getting ready.

use super::room_view::{self, Doing, Page};
use super::{Exit, Sitting, Wake, invite};
use crate::matches::{LONGEST_REMARK, MatchInfo, Matchmaker, Order, Phase, Skill};
use crate::widgets::{Entry, Input, Leave};
use crate::{Ended, Event, Host, Key, Terminal};

/// Runs until a match begins or the caller leaves.
pub(super) async fn run(
    term: &mut Terminal,
    host: &dyn Host,
    chair: &mut Sitting,
    info: &MatchInfo,
) -> Result<Exit, Ended> {
    let matchmaker = host.matchmaker();
    let (mut doing, mut note) = (Doing::Nothing, None);
    let mut shown_state = None;
    loop {
        let room = chair.sights.borrow_and_update().room.clone();
        if chair.is_closed() {
            return Ok(Exit::Closed);
        }
        if !room.is_waiting() {
            return Ok(Exit::Onward);
        }
        // A note takes the place of the table's state, so it goes when that changes.
        let state = (room.callers().count(), room.phase == Phase::Waiting(None));
        note.take_if(|_| shown_state != Some(state));
        shown_state = Some(state);
        let seat = room.seat_of(chair.number);
        let page = Page {
            info,
            room: &room,
            seat,
            doing: &doing,
            note: note.as_deref(),
            hears: &|other| matchmaker.hears(other),
        };
        room_view::draw(term.new_screen(), &page);
        let Wake::Terminal(Event::Key(key)) = chair.wait(term, None).await? else {
            continue;
        };
        note = None;
        let order = match (std::mem::replace(&mut doing, Doing::Nothing), key.upper()) {
            (Doing::Typing(mut line), _) => {
                match line.press(key) {
                    Some(Leave::Enter) => note = say(matchmaker, chair, &line.text).await,
                    Some(Leave::Cancel) => {}
                    _ => doing = Doing::Typing(line),
                }
                continue;
            }
            (Doing::ChoosingSkill, Key::Char('E' | '1')) => Order::AddComputer(Skill::Easy),
            (Doing::ChoosingSkill, Key::Char('H' | '3')) => Order::AddComputer(Skill::Hard),
            (Doing::ChoosingSkill, Key::Char('F' | '2' | 'C') | Key::Enter) => {
                Order::AddComputer(Skill::Fair)
            }
            (Doing::ChoosingSkill, _) => continue,
            (_, Key::Char('Q') | Key::Esc | Key::Ctrl('c')) => return Ok(Exit::Leave),
            (_, Key::Enter) => Order::Ready(seat.is_some_and(|seat| !room.seats[seat].is_ready)),
            (_, Key::Char('R')) => Order::AddRecorded,
            (_, Key::Char('X')) => Order::RemoveStandIn,
            (_, other) => {
                match other {
                    Key::Char('T') => {
                        doing = Doing::Typing(Input::new(Entry::Text, LONGEST_REMARK))
                    }
                    Key::Char('C') if seat.is_some() => doing = Doing::ChoosingSkill,
                    Key::Char('I') => note = invite::run(term, matchmaker, chair).await?,
                    _ => {}
                }
                continue;
            }
        };
        chair.tell(order).await;
    }
}

/// Returns why the line was not said, if it was not.
async fn say(matchmaker: &dyn Matchmaker, chair: &Sitting, text: &str) -> Option<String> {
    if text.trim().is_empty() {
        return None;
    }
    match matchmaker.permit(text).await {
        Ok(text) => {
            chair.tell(Order::Say(text)).await;
            None
        }
        Err(refusal) => Some(refusal.0),
    }
}
