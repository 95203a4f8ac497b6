//! A caller's side of the match: the solo game's keys, and the answer that only they can see.

use std::time::Duration;

use kit::matches::{Controls, Viewpoint};
use kit::replay::Input;
use kit::widgets::{self, Entry, Leave};
use kit::{Key, Line, Screen, Typing};

use super::act::Act;
use super::rules::{Show, Step};
use crate::full_screen::type_answer;
use crate::play::{MAX_ANSWER, letter};
use crate::rules::Refusal;
use crate::view::three::{Asking, Set};
use crate::words::{self, Prompt};
use crate::{solution, view};

/// How long a move that has been sent is believed to be on its way.
const IN_FLIGHT: Duration = Duration::from_secs(2);
/// Keys that follow each other as closely as this are the rest of an answer that came too late.
const STILL_TYPING: Duration = Duration::from_secs(2);
/// So early in a spin, an S is more likely impatience, or a key that repeats, than a call.
const SECOND_PRESS: Duration = Duration::from_millis(500);

/// A question that the caller has opened, and can back out of.
#[derive(Default)]
enum Question {
    #[default]
    None,
    Vowel,
    Answer(widgets::Input),
}

#[derive(Default)]
pub struct Buttons {
    question: Question,
    /// The round and the turn in which the question was opened.
    opened_in: (usize, usize),
    /// Why the last key was refused, and at which beat.
    refusal: Option<(Refusal, u32)>,
    /// The match as it will be when the caller's moves have arrived, and when the last was sent.
    /// It gives keys that are typed ahead their meaning, and is never drawn.
    foreseen: Option<(Box<Show>, Duration)>,
    /// Until when letters are taken for the rest of an answer, so that its Q does not leave.
    typing_until: Duration,
}

impl Buttons {
    /// Draws the match with this caller's question.
    pub fn show(&self, screen: &mut Screen, show: &Show, view: &Viewpoint) {
        let theme = screen.theme();
        let asking = match (show.step, &self.question) {
            _ if !view.is_player || view.seat != show.turn => None,
            (Step::Choosing { .. }, Question::None) => Some(Asking::Key(Prompt::Move)),
            (Step::Choosing { .. }, Question::Vowel) => Some(Asking::Key(Prompt::Vowel)),
            (Step::Choosing { .. }, Question::Answer(input)) => Some(Asking::Answer(input)),
            (Step::Calling, _) => Some(Asking::Key(Prompt::Consonant)),
            (Step::Spinning { .. } | Step::Applause, _) => None,
        };
        let note = match (self.refusal, &asking) {
            (Some((refusal, beat)), _) if beat == show.beat => Some(words::refusal(theme, refusal)),
            (_, Some(Asking::Answer(_))) => Some(Line::new(theme.text, words::three::SOLVING)),
            (_, Some(_)) if show.must_answer(view.now) => {
                Some(Line::new(theme.heading, words::three::MUST_ANSWER))
            }
            (_, Some(Asking::Key(Prompt::Vowel))) => Some(Line::default()),
            _ => None,
        };
        Set { show, view }.draw(screen, asking, note);
    }

    /// Forgets what has been overtaken, and returns the latest that is known of the match.
    fn catch_up(&mut self, show: &Show, view: &Viewpoint) -> Show {
        (self.foreseen)
            .take_if(|(ahead, sent)| ahead.beat <= show.beat || view.now >= *sent + IN_FLIGHT);
        let show = self.foreseen.as_ref().map_or(show, |(ahead, _)| ahead);
        let is_open =
            matches!(show.step, Step::Choosing { .. }) && (show.round, show.turn) == self.opened_in;
        let is_answering = matches!(self.question, Question::Answer(_));
        if !is_open && is_answering {
            self.typing_until = view.now + STILL_TYPING;
        }
        if !is_open || show.must_answer(view.now) && !is_answering {
            self.question = Question::None;
        }
        show.clone()
    }

    /// What a key does when the caller may spin, buy or solve.
    fn choose(&mut self, key: Key, show: &Show, now: Duration) -> Result<Meaning, Refusal> {
        let board = &show.board;
        self.opened_in = (show.round, show.turn);
        match (&mut self.question, letter(key)) {
            (Question::Answer(input), _) => match type_answer(input, key) {
                // Many press Enter after P from habit.
                Some(Leave::Enter) if !input.text.trim().is_empty() => {
                    let answer = solution::answer(board, input.text.trim());
                    let is_right = board.puzzle.is_solved_by(&answer);
                    self.question = Question::None;
                    return Ok(Meaning::Act(Act::Answer { is_right }));
                }
                Some(Leave::Cancel) => self.question = Question::None,
                _ => {}
            },
            (Question::Vowel, Some(vowel)) => {
                board.may_buy_letter(vowel)?;
                self.question = Question::None;
                return Ok(Meaning::Act(Act::Letter(vowel)));
            }
            (Question::Vowel, None) => {
                if matches!(key, Key::Esc | Key::Ctrl('c') | Key::Backspace) {
                    self.question = Question::None;
                }
            }
            // The note on the screen already says that only P is left.
            (Question::None, Some(other)) if show.must_answer(now) && !"PQ".contains(other) => {}
            (Question::None, _) if view::tapped_letter(key).is_some() => {
                return Err(Refusal::OutOfTurn);
            }
            (Question::None, Some('S')) => {
                return board.may_spin().map(|()| Meaning::Act(Act::Spin));
            }
            (Question::None, Some('B')) => {
                board.may_buy()?;
                self.question = Question::Vowel;
            }
            (Question::None, Some('P')) => {
                self.question = Question::Answer(widgets::Input::new(Entry::UpperCase, MAX_ANSWER));
                return Ok(Meaning::Act(Act::Solve));
            }
            (Question::None, Some('Q') | None) => return Ok(Meaning::None),
            (Question::None, Some(_)) => return Err(Refusal::OutOfTurn),
        }
        Ok(Meaning::Local)
    }

    fn meaning(&mut self, key: Key, show: &Show, view: &Viewpoint) -> Result<Meaning, Refusal> {
        match (show.step, letter(key)) {
            // There is nothing left to give up, so no key offers to.
            _ if show.is_decided() => Ok(Meaning::Local),
            (step, _) if view.seat != show.turn || step == Step::Applause => {
                if view.now >= self.typing_until || !matches!(key, Key::Char(_)) {
                    return Ok(Meaning::None);
                }
                if key.upper() != Key::Char('Q') {
                    self.typing_until = view.now + STILL_TYPING;
                }
                Ok(Meaning::Local)
            }
            (Step::Choosing { .. }, _) => self.choose(key, show, view.now),
            (_, None) => Ok(Meaning::None),
            (Step::Spinning { .. }, _)
                if key.upper() == Key::Char('S') && view.now < show.since + SECOND_PRESS =>
            {
                Ok(Meaning::Local)
            }
            (_, Some(consonant)) => {
                show.board.may_name_consonant(consonant)?;
                Ok(Meaning::Act(Act::Letter(consonant)))
            }
        }
    }
}

/// What a key does.
enum Meaning {
    None,
    /// Something that only the caller sees.
    Local,
    Act(Act),
}

impl Controls<Show> for Buttons {
    fn key(&mut self, key: Key, show: &Show, view: &Viewpoint, inputs: &mut Vec<Input>) -> bool {
        let mut show = self.catch_up(show, view);
        self.refusal = None;
        if show.act(view.now, view.seat, Act::Wake) {
            inputs.push(Act::Wake.input());
        }
        match self.meaning(key, &show, view) {
            Ok(Meaning::None) => return false,
            Ok(Meaning::Local) => {}
            Ok(Meaning::Act(act)) => {
                if show.act(view.now, view.seat, act) {
                    inputs.push(act.input());
                    self.foreseen = Some((Box::new(show), view.now));
                }
            }
            Err(refusal) => self.refusal = Some((refusal, show.beat)),
        }
        true
    }

    fn draw(&mut self, screen: &mut Screen, show: &Show, view: &Viewpoint) {
        self.catch_up(show, view);
        self.show(screen, show, view);
    }

    fn typing(&self) -> Typing {
        match self.question {
            Question::Answer(_) => Typing::Text,
            _ => Typing::Keys,
        }
    }
}
