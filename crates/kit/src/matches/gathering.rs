//! Who is at a table: coming, going, coming back and talking.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, Sleep};

use super::protocol::Play;
use super::table_list::ListEntry;
use super::{
    Entrant, Invitation, LONGEST_REMARK, MatchInfo, Order, Phase, Remark, Room, Seat, Sight,
};
use crate::HostError;

/// Callers in seats and watching, together.
const MOST_MEMBERS: usize = 40;
const REMARKS: usize = 12;
/// So many of the remarks may be the table's own, or comings and goings would sweep the talk away.
const OWN_REMARKS: usize = 4;
const INVITATIONS: usize = 16;
/// A caller's inputs count at up to one in this time, after a burst of so many. That is beyond
/// any fingers, and keeps a flood from filling the tape that holds everyone's replay.
const INPUT_PACE: Duration = Duration::from_millis(20);
const INPUT_BURST: u32 = 150;

/// A caller who asks to be let in. The reply is the chair's number.
pub(super) struct Arrival {
    pub entrant: Entrant,
    pub wants_seat: bool,
    pub orders: mpsc::Receiver<Order>,
    pub reply: oneshot::Sender<Result<u32, HostError>>,
}

struct Member {
    chair: u32,
    entrant: Entrant,
    wants_seat: bool,
    orders: mpsc::Receiver<Order>,
    /// When the inputs so far would have ended, had they come at [`INPUT_PACE`].
    paced_until: Instant,
}

impl Member {
    fn may_give_input(&mut self) -> bool {
        let now = Instant::now();
        let may = self.paced_until <= now + INPUT_PACE * INPUT_BURST;
        if may {
            self.paced_until = self.paced_until.max(now) + INPUT_PACE;
        }
        may
    }
}

/// What a table has to act on.
pub(super) enum Happening {
    /// From the caller in this seat.
    Order(usize, Order),
    /// The caller in this seat has gone.
    Gone(usize),
    /// The hall has closed.
    Closing,
    /// The deadline has come, or the room has changed.
    Other,
}

enum Incoming {
    Arrival(Option<Arrival>),
    /// From the member at this index. `None` is a hang-up.
    Order(usize, Option<Order>),
    Deadline,
}

pub(super) struct Gathering {
    info: &'static MatchInfo,
    room: Arc<Room>,
    members: Vec<Member>,
    last_chair: u32,
    /// The member to listen to first, so that a busy one shuts nobody out.
    turn: usize,
    arrivals: mpsc::Receiver<Arrival>,
    sights: watch::Sender<Sight>,
    list_entry: ListEntry,
    timer: Pin<Box<Sleep>>,
}

impl Gathering {
    pub fn new(
        list_entry: ListEntry,
        info: &'static MatchInfo,
        arrivals: mpsc::Receiver<Arrival>,
    ) -> (Self, watch::Receiver<Sight>) {
        let room = Arc::new(Room {
            table: list_entry.table,
            phase: Phase::Waiting(None),
            matches: 0,
            seats: Vec::new(),
            chairs: Vec::new(),
            invitations: Vec::new(),
            talk: Vec::new(),
            verdict: None,
        });
        let (sights, receiver) = watch::channel(Sight {
            room: room.clone(),
            play: None,
        });
        let gathering = Self {
            info,
            room,
            members: Vec::new(),
            last_chair: 0,
            turn: 0,
            arrivals,
            sights,
            list_entry,
            timer: Box::pin(tokio::time::sleep(Duration::ZERO)),
        };
        (gathering, receiver)
    }

    pub fn room(&self) -> &Room {
        &self.room
    }

    /// The room, to be changed. That copies it, which is how [`Self::publish`] knows.
    pub fn edit(&mut self) -> &mut Room {
        Arc::make_mut(&mut self.room)
    }

    pub fn set_phase(&mut self, phase: Phase) {
        if self.room.phase != phase {
            self.edit().phase = phase;
        }
    }

    /// Shows everyone the room if it has changed, and `play` if there is any.
    pub fn publish(&mut self, play: Option<Play>) {
        let chairs = || self.members.iter().map(|member| member.chair);
        if !chairs().eq(self.room.chairs.iter().copied()) {
            self.edit().chairs = chairs().collect();
        }
        self.sights.send_if_modified(|sight| {
            let has_changed = !Arc::ptr_eq(&sight.room, &self.room);
            if has_changed {
                self.list_entry.update(&self.room);
            }
            let is_news = play.is_some() || has_changed;
            sight.room = self.room.clone();
            sight.play = play
                .or(sight.play.take())
                .filter(|_| !self.room.is_waiting());
            is_news
        });
    }

    fn unseated(&self) -> impl Iterator<Item = &Member> {
        (self.members.iter()).filter(|member| self.room.seat_of(member.chair).is_none())
    }

    /// Whether nobody is left who wants to play.
    pub fn is_deserted(&self) -> bool {
        !self.members.iter().any(|member| member.wants_seat)
    }

    /// Waits for one thing to happen, and sees to it if it has nothing to do with the game.
    pub async fn next(&mut self, deadline: Option<Instant>) -> Happening {
        match poll_fn(|cx| self.poll(cx, deadline)).await {
            Incoming::Deadline => {}
            Incoming::Arrival(None) => return Happening::Closing,
            Incoming::Arrival(Some(arrival)) => self.admit(arrival),
            Incoming::Order(index, Some(order)) => return self.obey(index, order),
            Incoming::Order(index, None) => {
                let member = self.members.remove(index);
                if let Some(seat) = self.room.seat_of(member.chair) {
                    self.edit().seats[seat].chair = None;
                    self.announce(&member.entrant, "has left");
                    return Happening::Gone(seat);
                }
            }
        }
        Happening::Other
    }

    fn poll(&mut self, cx: &mut Context<'_>, deadline: Option<Instant>) -> Poll<Incoming> {
        if let Poll::Ready(arrival) = self.arrivals.poll_recv(cx) {
            return Poll::Ready(Incoming::Arrival(arrival));
        }
        for _ in 0..self.members.len() {
            self.turn = (self.turn + 1) % self.members.len();
            if let Poll::Ready(order) = self.members[self.turn].orders.poll_recv(cx) {
                return Poll::Ready(Incoming::Order(self.turn, order));
            }
        }
        let Some(deadline) = deadline else {
            return Poll::Pending;
        };
        if self.timer.deadline() != deadline {
            self.timer.as_mut().reset(deadline);
        }
        self.timer.as_mut().poll(cx).map(|()| Incoming::Deadline)
    }

    fn obey(&mut self, index: usize, order: Order) -> Happening {
        let member = &mut self.members[index];
        match (order, self.room.seat_of(member.chair)) {
            (Order::Say(text), _) => {
                let by = Some(member.entrant.clone());
                self.remark(by, text::fit(&text::clean(&text), LONGEST_REMARK));
            }
            (Order::Invite(to), _) => {
                let by = member.entrant.clone();
                let invitations = &mut self.edit().invitations;
                invitations.retain(|old| (old.to, old.by.player) != (to, by.player));
                invitations.insert(0, Invitation { to, by });
                invitations.truncate(INVITATIONS);
            }
            (Order::Input(_), _) if !member.may_give_input() => {}
            (order, Some(seat)) => return Happening::Order(seat, order),
            (_, None) => {}
        }
        Happening::Other
    }

    /// A player who has a seat here gets it back, even from an older call that is still on.
    pub fn admit(&mut self, arrival: Arrival) {
        let (player, wants_seat) = (arrival.entrant.player, arrival.wants_seat);
        let is_own = |entrant: &Entrant| wants_seat && player.is_some() && entrant.player == player;
        let own_seat = (self.room.seats.iter()).position(|seat| is_own(&seat.entrant));
        if own_seat.is_none() && self.members.len() >= MOST_MEMBERS {
            let full = HostError("That table has no room for anyone else.".into());
            return drop(arrival.reply.send(Err(full)));
        }
        self.members.retain(|older| !is_own(&older.entrant));
        self.last_chair += 1;
        let chair = self.last_chair;
        if let Some(seat) = own_seat {
            let seat = &mut self.edit().seats[seat];
            (seat.chair, seat.is_away) = (Some(chair), false);
            self.announce(&arrival.entrant, "is back");
        }
        (self.edit().invitations).retain(|invitation| Some(invitation.to) != player);
        self.members.push(Member {
            chair,
            entrant: arrival.entrant,
            wants_seat,
            orders: arrival.orders,
            paced_until: Instant::now(),
        });
        self.seat_callers();
        // The caller must find the seat in the first sight.
        self.publish(None);
        arrival.reply.send(Ok(chair)).ok();
    }

    /// Between matches, clears the seats of callers who have gone and seats those who wait.
    /// A stand-in makes room for a caller.
    pub fn seat_callers(&mut self) {
        let is_stand_in = |seat: &Seat| !seat.kind().is_caller();
        let stays = |seat: &Seat| is_stand_in(seat) || seat.chair.is_some();
        if !self.room.is_waiting() {
            return;
        }
        if !self.room.seats.iter().all(stays) {
            self.edit().seats.retain(stays);
        }
        let waiting = self.unseated().filter(|member| member.wants_seat);
        for (chair, entrant) in Vec::from_iter(waiting.map(|it| (it.chair, it.entrant.clone()))) {
            if self.is_full() && !self.remove_stand_in() {
                return;
            }
            self.announce(&entrant, "sits down");
            self.add_seat(entrant, Some(chair));
        }
    }

    pub fn is_full(&self) -> bool {
        self.room.seats.len() >= *self.info.seats.end()
    }

    /// A stand-in has no chair, and is always ready.
    pub fn add_seat(&mut self, entrant: Entrant, chair: Option<u32>) {
        self.edit().seats.push(Seat {
            entrant,
            chair,
            is_ready: chair.is_none(),
            is_away: false,
        });
    }

    /// Removes the last one, and says whether there was any.
    pub fn remove_stand_in(&mut self) -> bool {
        let last = (self.room.seats.iter()).rposition(|seat| !seat.kind().is_caller());
        last.map(|seat| self.edit().seats.remove(seat)).is_some()
    }

    /// Gives the caller in `seat` a new rating.
    pub fn rate(&mut self, seat: usize, rating: i64) {
        let seat = &mut Arc::make_mut(&mut self.room).seats[seat];
        seat.entrant.rating = Some(rating);
        let members = self.members.iter_mut();
        for member in members.filter(|member| seat.chair == Some(member.chair)) {
            member.entrant.rating = Some(rating);
        }
    }

    fn announce(&mut self, entrant: &Entrant, deed: &str) {
        self.remark(None, &format!("{} {deed}.", entrant.contestant.who(30)));
    }

    pub fn remark(&mut self, by: Option<Entrant>, text: &str) {
        let (talk, text) = (&mut self.edit().talk, text.to_owned());
        talk.push(Remark { by, text });
        let own = (0..talk.len()).filter(|&at| talk[at].by.is_none());
        if let Some(oldest) = own.rev().nth(OWN_REMARKS) {
            talk.remove(oldest);
        }
        talk.drain(..talk.len().saturating_sub(REMARKS));
    }
}
