//! A match from one chair: keys go to the table, and the newest state goes on the screen.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::{Exit, Sitting, Wake};
use crate::matches::{
    Contestant, Controls, Game, MOST_SEATS, Order, Phase, Room, Sight, Viewpoint,
};
use crate::widgets::{title_bar, title_column};
use crate::{Color, Ended, Event, Key, Line, Rect, Screen, Size, Terminal, art};

/// Other seats' moves are drawn no more often than this. The caller's own are drawn at once.
const FRAME: Duration = Duration::from_millis(60);
/// How long the offer to give up stands.
const SECOND_THOUGHTS: Duration = Duration::from_secs(3);

/// The table's state as this caller last took it.
#[derive(Clone)]
struct Glimpse<G> {
    room: Arc<Room>,
    game: Arc<G>,
    lineup: Arc<[Contestant]>,
    away: [bool; MOST_SEATS],
    taken: [u16; MOST_SEATS],
    /// The match's clock, and when it showed that.
    clock: (Duration, Instant),
}

impl<G: Game> Glimpse<G> {
    /// `None` if the sight has no game that this release can read.
    fn of(sight: Sight, last: Option<&Self>) -> Option<Self> {
        let (room, play) = (sight.room, sight.play?);
        let same_room = last.filter(|last| Arc::ptr_eq(&last.room, &room));
        // A change in the room alone comes with the clock of the game's last change.
        let clock = last.map(|last| last.clock).filter(|(now, _)| {
            *now == play.now && last.is_some_and(|last| last.room.phase == room.phase)
        });
        Some(Self {
            game: play.game.game()?,
            lineup: same_room.map_or_else(|| room.lineup().into(), |last| last.lineup.clone()),
            away: std::array::from_fn(|at| room.seats.get(at).is_some_and(|seat| seat.is_away)),
            taken: play.taken,
            clock: clock.unwrap_or((play.now, Instant::now())),
            room,
        })
    }

    fn view(&self, seat: usize, is_player: bool) -> Viewpoint<'_> {
        let (shown, since) = self.clock;
        Viewpoint {
            seat,
            is_player,
            lineup: &self.lineup,
            away: &self.away[..self.lineup.len().min(MOST_SEATS)],
            now: match self.room.phase {
                Phase::Playing | Phase::Ending => shown + since.elapsed(),
                Phase::Waiting(_) | Phase::Counting(_) => shown,
            },
        }
    }
}

/// What covers a part of the game's own picture.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cover {
    Nothing,
    Count(u64),
    /// The offer to give up, which this key takes.
    Offer(Key),
    /// The keys of one who only looks on.
    Onlooker,
}

struct Page<G> {
    glimpse: Glimpse<G>,
    controls: Box<dyn Controls<G>>,
    own_seat: Option<usize>,
    /// The seat that is shown as one's own.
    followed: usize,
    offer: Option<(Key, Instant)>,
    /// What covered the last picture. `None` if the screen has to be begun again.
    drawn: Option<Cover>,
    drawn_at: Instant,
}

pub(super) async fn run<G: Game>(
    term: &mut Terminal,
    chair: &mut Sitting,
    controls: Box<dyn Controls<G>>,
) -> Result<Exit, Ended> {
    let sight = chair.sights.borrow_and_update().clone();
    if sight.room.is_waiting() {
        return Ok(Exit::Onward);
    }
    let Some(glimpse) = Glimpse::<G>::of(sight, None) else {
        return Ok(Exit::Closed);
    };
    let own_seat = glimpse.room.seat_of(chair.number);
    let mut page = Page {
        glimpse,
        controls,
        own_seat,
        followed: own_seat.unwrap_or(0),
        offer: None,
        drawn: None,
        drawn_at: Instant::now(),
    };
    let (mut orders, shown_at) = (Vec::new(), Instant::now());
    let mut deadline = page.draw(term);
    loop {
        match chair.wait(term, deadline).await? {
            Wake::Closed if chair.room().is_waiting() => return Ok(Exit::Onward),
            Wake::Closed => return Ok(Exit::Closed),
            Wake::Table if !page.is_urgent(&chair.sights.borrow()) => {
                deadline = deadline.into_iter().chain([page.drawn_at + FRAME]).min();
                continue;
            }
            Wake::Table | Wake::Terminal(Event::Deadline) => {}
            Wake::Terminal(Event::Redraw) => page.drawn = None,
            Wake::Terminal(Event::Key(key)) => {
                if !page.press(key, &mut orders) && !chair.was_typing_before(shown_at) {
                    return Ok(Exit::Leave);
                }
                let is_tables_turn = !orders.is_empty();
                for order in orders.drain(..) {
                    chair.tell(order).await;
                }
                // The table answers in a moment, unless the input changes nothing.
                if is_tables_turn {
                    let soon = Instant::now() + FRAME;
                    deadline = deadline.into_iter().chain([soon]).min();
                    continue;
                }
            }
        }
        let sight = chair.sights.borrow_and_update().clone();
        if sight.room.is_waiting() || sight.room.matches != page.glimpse.room.matches {
            return Ok(Exit::Onward);
        }
        let Some(glimpse) = Glimpse::of(sight, Some(&page.glimpse)) else {
            return Ok(Exit::Closed);
        };
        (page.own_seat, page.glimpse) = (glimpse.room.seat_of(chair.number), glimpse);
        deadline = page.draw(term);
    }
}

impl<G: Game> Page<G> {
    /// The caller's seat, while they play in it. The last picture of a match is still a player's.
    fn playing_seat(&self) -> Option<usize> {
        let game = &self.glimpse.game;
        (self.own_seat).filter(|&seat| game.is_playing(seat) || game.due().is_none())
    }

    fn is_urgent(&self, sight: &Sight) -> bool {
        let shows_own_move = (self.own_seat.zip(sight.play.as_ref()))
            .is_some_and(|(seat, play)| play.taken.get(seat) != self.glimpse.taken.get(seat));
        shows_own_move || self.drawn_at.elapsed() >= FRAME
    }

    /// Takes a key, and says whether the caller stays.
    fn press(&mut self, key: Key, orders: &mut Vec<Order>) -> bool {
        let is_way_out = matches!(key.upper(), Key::Char('Q') | Key::Esc | Key::Ctrl('c'));
        let (phase, seats) = (self.glimpse.room.phase, self.glimpse.lineup.len().max(1));
        let Some(seat) = self.playing_seat() else {
            match key {
                Key::Tab | Key::Right => self.followed = (self.followed + 1) % seats,
                Key::BackTab | Key::Left => self.followed = (self.followed + seats - 1) % seats,
                _ => {}
            }
            // One who has just finished may still be typing, and a Q is then only a letter.
            return !is_way_out || self.own_seat.is_some() && matches!(key, Key::Char(_));
        };
        if phase != Phase::Playing {
            return true;
        }
        if self
            .offer
            .take()
            .is_some_and(|(offered, _)| offered == key.upper())
        {
            orders.push(Order::GiveUp);
            return true;
        }
        let (view, mut inputs) = (self.glimpse.view(seat, true), Vec::new());
        if !self
            .controls
            .key(key, &self.glimpse.game, &view, &mut inputs)
            && is_way_out
        {
            self.offer = Some((key.upper(), Instant::now() + SECOND_THOUGHTS));
        }
        orders.extend(inputs.into_iter().map(Order::Input));
        true
    }

    /// Returns when the picture next changes by itself.
    fn draw(&mut self, term: &mut Terminal) -> Option<Instant> {
        self.drawn_at = Instant::now();
        self.offer.take_if(|(_, until)| *until <= self.drawn_at);
        let seat = self.playing_seat();
        let cover = match (self.glimpse.room.phase, seat, self.offer) {
            (Phase::Counting(count), ..) => Cover::Count(count),
            (_, None, _) => Cover::Onlooker,
            (Phase::Playing, _, Some((key, _))) => Cover::Offer(key),
            _ => Cover::Nothing,
        };
        let (glimpse, followed) = (&self.glimpse, seat.unwrap_or(self.followed));
        let (game, view) = (&*glimpse.game, glimpse.view(followed, seat.is_some()));
        let screen = match self.drawn {
            None => term.new_screen(),
            Some(_) => term.screen(),
        };
        if self.drawn.replace(cover) == Some(Cover::Nothing) && cover == Cover::Nothing {
            self.controls.update(screen, game, &view);
        } else {
            screen.clear();
            match seat {
                Some(_) => self.controls.draw(screen, game, &view),
                None => game.draw(screen, &view),
            }
            draw_cover(screen, game, cover, self.own_seat.is_some());
        }
        match seat {
            Some(_) => term.set_typing(self.controls.typing()),
            None => term.note_activity(),
        }
        term.set_scene(|| {
            let glimpse = glimpse.clone();
            move |screen: &mut Screen| glimpse.game.draw(screen, &glimpse.view(followed, false))
        });
        let is_moving = !matches!(cover, Cover::Count(_));
        let frame = game.next_frame(view.now).filter(|_| is_moving);
        let frame = frame.map(|at| self.drawn_at + at.saturating_sub(view.now).max(FRAME / 3));
        frame
            .into_iter()
            .chain(self.offer.map(|(_, until)| until))
            .min()
    }
}

fn draw_cover(screen: &mut Screen, game: &impl Game, cover: Cover, has_played: bool) {
    match cover {
        Cover::Nothing => {}
        Cover::Count(count) => draw_count(screen, game.countdown_area(screen.size()), count),
        Cover::Offer(key) => {
            let name = match key {
                Key::Char(_) => "Q",
                Key::Ctrl(_) => "^C",
                _ => "Esc",
            };
            draw_bar(screen, &[(&format!("{{{name}}} again gives up"), key)]);
        }
        Cover::Onlooker => {
            let leave = if has_played {
                "{Esc} Leave"
            } else {
                "{Q} Leave"
            };
            let watching = if screen.size().width < 44 {
                "{Tab} Next"
            } else {
                "Watching  {Tab} Next"
            };
            draw_bar(screen, &[(watching, Key::Tab), (leave, Key::Esc)]);
        }
    }
}

/// Puts keys in place of the title, where they cover nothing of the game.
fn draw_bar(screen: &mut Screen, keys: &[(&str, Key)]) {
    let (theme, bar) = (screen.theme(), screen.area().row(0));
    let labels = keys
        .iter()
        .map(|(label, _)| Line::marked(label, theme.bar, theme.bar_key()));
    let labels = Vec::from_iter(labels);
    let words = Vec::from_iter(labels.iter().map(Line::text)).join(" ");
    screen.remove_buttons(bar);
    title_bar(screen, &words);
    let mut x = title_column(bar.width);
    for (label, &(_, key)) in labels.iter().zip(keys) {
        screen.button(Rect::new(x, 0, label.width(), 1), key);
        x = screen.line(x, 0, label) + 1;
    }
}

/// The countdown's box: in the middle of `area`, but moved onto the `page` if it would stick out.
fn count_frame(page: Size, area: Rect) -> Rect {
    let size = Size::new(area.width.clamp(11, 15), art::LOGO_HEIGHT + 3).within(page);
    let start = |from: usize, room: usize, length: usize, end: usize| {
        ((2 * from + room).saturating_sub(length) / 2).min(end - length)
    };
    let x = start(area.x, area.width, size.width, page.width);
    let y = start(area.y, area.height, size.height, page.height);
    Rect::new(x, y, size.width, size.height)
}

fn draw_count(screen: &mut Screen, area: Rect, count: u64) {
    let (theme, figure) = (screen.theme(), count.to_string());
    let color = match count {
        1 => Color::Green,
        2 => Color::Brown,
        _ => Color::Red,
    };
    let frame = count_frame(screen.size(), area);
    art::double_frame(screen, frame, color.bright().ink());
    let (above, caption) = frame.inset(1, 1).split_bottom(1);
    art::headline(screen, above, &figure, color, theme.base);
    screen.paragraphs(caption, &[Line::new(theme.strong, "Get ready")]);
}
