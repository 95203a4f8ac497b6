//! One well in play: how its piece falls, moves and locks.

use serde::{Deserialize, Serialize};

use super::{Action, Cleared, Feat, Millis, Piece, Pile, Queue, TOP_LEVEL, TSpin};
use crate::rules::{Kind, Spin};

/// The time that a piece spends on a row, at each level. Even at the last it takes a second to
/// fall, which leaves time to steer over a link.
const FALL: [Millis; TOP_LEVEL as usize] = [
    800, 700, 600, 510, 430, 360, 300, 250, 210, 175, 145, 120, 100, 85, 72, 62, 54, 48, 44, 40,
];
/// A new piece waits at least this long, so that it is seen before it falls.
const ENTRY_DELAY: Millis = 300;
/// The usual half second, and time for the picture to go out and a key to come back.
pub const LOCK_DELAY: Millis = 700;
pub const LOCK_RESETS: u8 = 15;
const FLASH: Millis = 140;
const CALL_OUT: Millis = 1800;

/// What came of a tick or an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Moved,
    Blocked,
    /// The piece came to rest. The owner may raise the pile, and then calls [`Well::enter_next`].
    Locked(Feat),
}

/// A feat, while it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallOut {
    pub feat: Feat,
    pub points: u32,
    pub until: Millis,
}

/// The piece in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Falling {
    piece: Piece,
    fall_at: Millis,
    /// Set once it has touched down, until it gets lower than it has been.
    lock_at: Option<Millis>,
    resets: u8,
    /// Whether it lies on something.
    is_resting: bool,
    lowest: i8,
    /// The kick of its last move, if that was a turn.
    kick: Option<u8>,
}

/// One player's well, pieces and figures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Well {
    pub pile: Pile,
    pub queue: Queue,
    pub held: Option<Kind>,
    /// Each piece may be held once.
    pub may_hold: bool,
    /// From 1 to [`TOP_LEVEL`]. The owner sets it.
    pub level: u8,
    pub score: u32,
    pub rows: u32,
    pub pieces: u32,
    /// The rows that have just gone, and until when they are lit. The game goes on meanwhile.
    pub flash: Option<(Cleared, Millis)>,
    pub call_out: Option<CallOut>,
    /// Where the last piece locked, and the kick that took it there.
    pub landed: Option<(Piece, Option<u8>)>,
    /// False for a recorded opponent. Its recording says when each piece locks, and a piece that
    /// locked earlier would leave a different pile.
    pub locks_itself: bool,
    /// `None` between a lock and the next piece, and once the game is over.
    falling: Option<Falling>,
    is_over: bool,
    /// How many pieces in a row have cleared something.
    streak: u8,
    /// Whether the last clear was a difficult one.
    is_chained: bool,
}

impl Well {
    pub fn new(seed: u64, level: u8) -> Self {
        let mut well = Self {
            pile: Pile::default(),
            queue: Queue::new(seed),
            held: None,
            may_hold: true,
            level,
            score: 0,
            rows: 0,
            pieces: 0,
            flash: None,
            call_out: None,
            landed: None,
            locks_itself: true,
            falling: None,
            is_over: false,
            streak: 0,
            is_chained: false,
        };
        let first = well.queue.deal();
        well.enter(first, 0);
        well
    }

    pub fn piece(&self) -> Option<Piece> {
        self.falling.map(|falling| falling.piece)
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn end(&mut self) {
        (self.falling, self.flash, self.call_out) = (None, None, None);
        self.is_over = true;
    }

    /// When to call [`Well::tick`]; `None` once the game is over.
    pub fn due(&self) -> Option<Millis> {
        let (falls, locks) = self.deadlines(&self.falling?);
        let flash = self.flash.map(|(_, until)| until);
        let call_out = self.call_out.map(|it| it.until);
        [falls, locks, flash, call_out].into_iter().flatten().min()
    }

    /// When the piece next falls, and when it locks. One that has used up its resets locks even
    /// from the air, or kicks could keep it there for ever.
    fn deadlines(&self, falling: &Falling) -> (Option<Millis>, Option<Millis>) {
        let is_free = self.pile.fits(falling.piece.moved(0, 1));
        let may_lock = self.locks_itself && (!is_free || falling.resets == LOCK_RESETS);
        (
            is_free.then_some(falling.fall_at),
            falling.lock_at.filter(|_| may_lock),
        )
    }

    /// Does what is due at `now`.
    pub fn tick(&mut self, now: Millis) -> Step {
        self.flash.take_if(|(_, until)| *until <= now);
        self.call_out.take_if(|it| it.until <= now);
        let Some(falling) = self.falling else {
            return Step::Blocked;
        };
        match self.deadlines(&falling) {
            (Some(at), _) if at <= now => self.lower(1, 0, now),
            (_, Some(at)) if at <= now => {
                self.lower(i8::MAX, 0, now);
                self.lock(now)
            }
            _ => Step::Moved,
        }
    }

    pub fn act(&mut self, action: Action, now: Millis) -> Step {
        let Some(piece) = self.piece() else {
            return Step::Blocked;
        };
        let slid = |by| Some((None, piece.moved(by, 0))).filter(|(_, to)| self.pile.fits(*to));
        let turned = |spin| (self.pile.turn(piece, spin)).map(|(kick, to)| (Some(kick as u8), to));
        let step = match action {
            Action::Left => self.steer(slid(-1), now),
            Action::Right => self.steer(slid(1), now),
            Action::Clockwise => self.steer(turned(Spin::Clockwise), now),
            Action::Anticlockwise => self.steer(turned(Spin::Anticlockwise), now),
            Action::SoftDrop => self.lower(1, 1, now),
            Action::Sink => self.lower(i8::MAX, 1, now),
            Action::HardDrop => {
                self.lower(i8::MAX, 2, now);
                self.lock(now)
            }
            Action::Hold if self.may_hold => {
                let kind = self.held.replace(piece.kind);
                let kind = kind.unwrap_or_else(|| self.queue.deal());
                self.may_hold = false;
                self.enter(kind, now);
                Step::Moved
            }
            Action::Hold => Step::Blocked,
        };
        if step == Step::Moved {
            // A player who is already steering needs to see the pile as it is.
            self.flash = None;
        }
        step
    }

    /// Puts the piece in play straight into another place, as if by this `kick`, if it fits there.
    pub fn put(&mut self, to: Piece, kick: Option<u8>, now: Millis) -> bool {
        let falling = self.falling.as_mut().filter(|_| self.pile.fits(to));
        let Some(falling) = falling else {
            return false;
        };
        (falling.piece, falling.kick) = (to, kick);
        self.touch_down(now);
        true
    }

    /// Lets pieces lock by themselves again.
    pub fn lock_from(&mut self, now: Millis) {
        self.locks_itself = true;
        if let Some(falling) = &mut self.falling {
            falling.lock_at = None;
        }
        self.touch_down(now);
    }

    /// Takes a row of stone away, and says whether there was one.
    pub fn remove_stone(&mut self, now: Millis) -> bool {
        let is_removed = self.pile.remove_stone();
        if let Some(piece) = self.piece().filter(|_| is_removed) {
            self.put(piece.moved(0, 1), None, now);
            self.flash = None;
        }
        is_removed
    }

    /// Brings in the piece that follows a [`Step::Locked`], unless the game is over.
    pub fn enter_next(&mut self, now: Millis) {
        if !self.is_over() {
            let kind = self.queue.deal();
            self.may_hold = true;
            self.enter(kind, now);
        }
    }

    /// Lifts the pile as [`Pile::raise`] does, and with it a piece that is in its way.
    pub fn raise(&mut self, hole: Option<u8>, now: Millis) {
        let has_room = self.pile.raise(hole) && self.pile.floor() > 0;
        self.flash = None;
        if let Some(falling) = &mut self.falling {
            falling.piece.y -= i8::from(!self.pile.fits(falling.piece));
        }
        if has_room && self.piece().is_none_or(|piece| self.pile.fits(piece)) {
            self.touch_down(now);
        } else {
            self.end();
        }
    }

    /// The time that a piece spends on each row.
    pub fn interval(&self) -> Millis {
        FALL[usize::from(self.level.clamp(1, TOP_LEVEL)) - 1]
    }

    /// A piece enters above the well, and at once comes down a row if it can.
    fn enter(&mut self, kind: Kind, now: Millis) {
        let piece = Piece::new(kind);
        if !self.pile.fits(piece) {
            return self.end();
        }
        let piece = piece.moved(0, i8::from(self.pile.fits(piece.moved(0, 1))));
        self.falling = Some(Falling {
            piece,
            fall_at: now + self.interval().max(ENTRY_DELAY),
            lock_at: None,
            resets: 0,
            is_resting: false,
            lowest: piece.y,
            kick: None,
        });
        self.touch_down(now);
    }

    /// Moves the piece sideways or turns it, which starts its lock delay again so many times.
    fn steer(&mut self, to: Option<(Option<u8>, Piece)>, now: Millis) -> Step {
        let interval = self.interval();
        let (Some((kick, to)), Some(falling)) = (to, &mut self.falling) else {
            return Step::Blocked;
        };
        if !self.pile.fits(falling.piece.moved(0, 1)) {
            falling.fall_at = now + interval;
        }
        let is_delayed = falling.lock_at.is_some() || to.y < falling.piece.y;
        if is_delayed && falling.resets < LOCK_RESETS {
            falling.resets += 1;
            falling.lock_at = Some(now + LOCK_DELAY);
        }
        (falling.piece, falling.kick) = (to, kick);
        self.touch_down(now);
        Step::Moved
    }

    /// Moves the piece down by at most so many `rows`, for these `points` each.
    fn lower(&mut self, rows: i8, points: u32, now: Millis) -> Step {
        let interval = self.interval();
        let Some(falling) = &mut self.falling else {
            return Step::Blocked;
        };
        let rows = rows.min(self.pile.landing(falling.piece).y - falling.piece.y);
        if rows == 0 {
            return Step::Blocked;
        }
        falling.piece.y += rows;
        (falling.fall_at, falling.kick) = (now + interval, None);
        self.score += points * rows as u32;
        self.touch_down(now);
        Step::Moved
    }

    /// Starts the lock delay of a piece that now lies on something. One that lands again, and no
    /// lower than before, spends a reset on a new delay.
    fn touch_down(&mut self, now: Millis) {
        let Some(falling) = &mut self.falling else {
            return;
        };
        if falling.piece.y > falling.lowest {
            (falling.lowest, falling.resets, falling.lock_at) = (falling.piece.y, 0, None);
        }
        let was_resting = falling.is_resting;
        falling.is_resting = !self.pile.fits(falling.piece.moved(0, 1));
        if falling.is_resting {
            let whole = now + LOCK_DELAY;
            falling.lock_at = Some(match falling.lock_at {
                None => whole,
                Some(at) if !was_resting && at < whole && falling.resets < LOCK_RESETS => {
                    falling.resets += 1;
                    whole
                }
                // No tick is ever due in the past.
                Some(at) => at.max(now),
            });
        }
        falling.fall_at = falling.fall_at.max(now);
    }

    fn lock(&mut self, now: Millis) -> Step {
        let Some(Falling { piece, kick, .. }) = self.falling.take() else {
            return Step::Blocked;
        };
        let spin = kick.and_then(|kick| TSpin::of(&self.pile, piece, kick));
        let cleared = self.pile.settle(piece);
        let mut feat = Feat {
            rows: cleared.count(),
            spin,
            ..Feat::default()
        };
        if feat.rows > 0 {
            feat.back_to_back = self.is_chained && feat.is_difficult();
            (feat.combo, feat.all_clear) = (self.streak, self.pile.is_empty());
            (self.is_chained, self.streak) = (feat.is_difficult(), self.streak.saturating_add(1));
        } else {
            self.streak = 0;
        }
        self.flash = (feat.rows > 0).then_some((cleared, now + FLASH));
        let points = feat.points() * u32::from(self.level);
        if points > 0 {
            let until = now + CALL_OUT;
            self.call_out = Some(CallOut {
                feat,
                points,
                until,
            });
        }
        self.landed = Some((piece, kick));
        self.score += points;
        self.rows += u32::from(feat.rows);
        self.pieces += 1;
        if feat.rows == 0 && piece.squares().iter().all(|&(_, y)| y < 0) {
            self.end();
        }
        Step::Locked(feat)
    }
}
