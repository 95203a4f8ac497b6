//! The rules on a game's clock, as a live game and a replay both run them.
//!
//! Stored games depend on all of `rules`. `tests/door/recorded` holds some, which must always pass.

use std::ops::Deref;
use std::time::Duration;

use kit::Unreadable;
use kit::replay::{Figures, Input, Recording, Rerun, Rules};
use serde::{Deserialize, Serialize};

use super::{Invaders, LEVELS, Referee, Stroke, Word};
use crate::words::Source;

pub const VERSION: u64 = 1;

/// The inputs that are not typed characters, which are their own code points.
pub const ERASE: Input = 0;
pub const SKIP_LEVEL: Input = 1;
/// The end of a pause.
pub const GO_ON: Input = 2;

/// A break is a quiet spell and then a headline.
const QUIET_TIME: Duration = Duration::from_secs(3);
const HEADLINE_TIME: Duration = Duration::from_secs(2);

/// What a recording keeps of a ranked game, which has no handicap.
#[derive(Debug, Serialize, Deserialize)]
pub struct Setup {
    pub level: i64,
    /// Those that it drew, one on each line, since the sysop may change the list.
    pub words: String,
}

#[derive(Debug)]
pub enum Event {
    Landed(Word),
    Typed(Stroke),
}

#[derive(Clone, Debug)]
pub struct Game<'a> {
    invaders: Invaders<'a>,
    pub referee: Referee,
    /// Whether a break has come to its second part.
    pub has_headline: bool,
    due: Duration,
}

impl<'a> Game<'a> {
    pub fn new(invaders: Invaders<'a>) -> Self {
        Self {
            due: invaders.interval(),
            invaders,
            referee: Referee::default(),
            has_headline: false,
        }
    }

    pub fn rerun(recording: &Recording) -> Result<Rerun<Self>, Unreadable> {
        let Setup { level, words } = recording.options(VERSION)?;
        let source = Source::recorded(&words).filter(|_| LEVELS.contains(&level));
        let source = source.ok_or(Unreadable::Damaged)?;
        let invaders = Invaders::new(recording.seed, source, level as u64, 1);
        Ok(Rerun::new(Self::new(invaders), recording))
    }

    pub fn figures(&self, now: Duration) -> Figures {
        let details = [self.level, self.words, self.overall_wpm(now)];
        Figures {
            points: self.score as i64,
            details: details.map(|figure| figure as i64).into(),
        }
    }

    fn press(&mut self, key: char, now: Duration, tell: &mut impl FnMut(&Self, Event)) {
        let stroke = self.invaders.press(key, now);
        if let Some(word) = &stroke.destroyed {
            self.referee.finished(word, now);
        }
        if self.pending.is_some() {
            self.due = now + QUIET_TIME;
        }
        tell(self, Event::Typed(stroke));
    }
}

impl Rules for Game<'_> {
    type Event = Event;

    fn due(&self) -> Option<Duration> {
        (!self.is_over()).then_some(self.due)
    }

    fn tick(&mut self, tell: &mut impl FnMut(&Self, Event)) {
        let now = self.due;
        if self.pending.is_none() {
            for word in self.invaders.tick(now) {
                tell(self, Event::Landed(word));
            }
        } else if self.has_headline {
            self.has_headline = false;
            self.invaders.resume(now);
        } else {
            self.has_headline = true;
        }
        self.due += match self.pending {
            None => self.interval(),
            Some(_) if self.has_headline => HEADLINE_TIME,
            Some(_) => QUIET_TIME,
        };
    }

    fn input(&mut self, now: Duration, input: Input, tell: &mut impl FnMut(&Self, Event)) -> bool {
        match (input, char::from_u32(input)) {
            (SKIP_LEVEL, _) => {
                self.invaders.skip_level();
                self.referee.skipped_to(self.invaders.level);
            }
            _ if self.pending.is_some() => return false,
            (GO_ON, _) => self.referee.paused(),
            (ERASE, _) if self.sky.is_typing() => self.invaders.sky.reset(),
            (_, Some(key)) if !key.is_control() => self.press(key, now, tell),
            _ => return false,
        }
        true
    }
}

impl<'a> Deref for Game<'a> {
    type Target = Invaders<'a>;

    fn deref(&self) -> &Invaders<'a> {
        &self.invaders
    }
}
