//! One round from start to end: it turns keys into moves, and has each move shown.

use kit::widgets::{self, Entry, Input, Leave};
use kit::{Ended, Host, Key, Line, Terminal, Visibility, async_trait};

use crate::active_round::{ActiveRound, NoMove};
use crate::full_screen::FullScreen;
use crate::plain::Plain;
use crate::puzzle::{MAX_PHRASE, letter_of};
use crate::rules::{Move, MoveResult, Phase, Refusal, Round};
use crate::words::{self, Prompt};
use crate::{solution, view};

/// Leaves room for stray spaces and for signs that are spelled out.
pub const MAX_ANSWER: usize = 2 * MAX_PHRASE;

/// How a round is put before the player.
#[async_trait]
pub trait Presenter: Send {
    /// Shows the round, the news and the question.
    fn ask(&mut self, term: &mut Terminal, active: &ActiveRound, news: &Line, prompt: Prompt);

    /// Acknowledges the key that answered the question.
    fn echo(&mut self, _term: &mut Terminal, _key: char) {}

    /// Asks a question whose answer is a line, and takes keys for `input`. [`Leave::Redraw`]
    /// means that the line is not finished.
    async fn read(
        &mut self,
        term: &mut Terminal,
        active: &ActiveRound,
        news: &Line,
        prompt: Prompt,
        input: &mut Input,
    ) -> Result<Leave, Ended>;

    /// Shows how a move turned `before` into the game's round. Returns a key that cut it short.
    async fn show(
        &mut self,
        term: &mut Terminal,
        before: &Round,
        active: &ActiveRound,
        result: MoveResult,
    ) -> Result<Option<Key>, Ended>;

    /// Shows the end of the round, until a key that [`goes_on`].
    async fn finish(&mut self, term: &mut Terminal, active: &ActiveRound) -> Result<(), Ended>;
}

/// Whether `key` dismisses the end of a round. Letters left over from a solution must not.
pub fn goes_on(key: Key) -> bool {
    matches!(key.upper(), Key::Enter | Key::Esc | Key::Char(' ' | 'Q'))
}

fn presenter(in_lines: bool) -> Box<dyn Presenter> {
    if in_lines {
        Box::new(Plain::default())
    } else {
        Box::new(FullScreen)
    }
}

/// Plays until the round is over or the player leaves it, and returns it as it then is.
pub async fn round(
    term: &mut Terminal,
    host: &dyn Host,
    active: ActiveRound,
) -> Result<ActiveRound, Ended> {
    if active.ranking.is_some() {
        term.set_visibility(Visibility::Private);
    }
    let mut round_loop = RoundLoop {
        presenter: presenter(term.needs_lines()),
        in_lines: term.needs_lines(),
        news: words::opening(term.theme(), &active),
        typed_ahead: None,
        bad_spin: false,
        term,
        active,
    };
    round_loop.run(host).await?;
    let active = round_loop.active;
    leave_private(term);
    Ok(active)
}

/// Lets the sysop look again, once the answer is off the screen.
pub fn leave_private(term: &mut Terminal) {
    if !term.look().is_plain() {
        term.screen().clear();
    }
    term.set_visibility(Visibility::Sysop);
}

struct RoundLoop<'a> {
    term: &'a mut Terminal,
    presenter: Box<dyn Presenter>,
    /// Whether the presenter is the one that prints lines.
    in_lines: bool,
    active: ActiveRound,
    news: Line,
    /// The key that cut an animation short, which still counts.
    typed_ahead: Option<Key>,
    /// Whether the news is of a bad spin, which the consonant meant for it must not wipe out.
    bad_spin: bool,
}

/// What came of a question.
enum Reply {
    Move(Move),
    AskAgain,
    Leave,
}

impl RoundLoop<'_> {
    async fn run(&mut self, host: &dyn Host) -> Result<(), Ended> {
        while !self.active.round.is_over() {
            let action = match self.ask().await? {
                Reply::Move(action) => action,
                Reply::AskAgain => continue,
                Reply::Leave => return Ok(()),
            };
            let before = self.active.round.clone();
            match self.active.play(host, &action).await {
                Ok(result) => self.show(&before, result).await?,
                Err(NoMove::Refused(refusal)) => {
                    self.news = words::refusal(self.term.theme(), refusal)
                }
                // Leaving makes the next start read what the store really holds.
                Err(NoMove::NotSaved(error)) => {
                    // The message would otherwise lie over a solution that looks as if it counted.
                    if !self.in_lines {
                        self.news = Line::default();
                        self.present(Prompt::Move);
                    }
                    return widgets::message(self.term, &words::not_saved(&error)).await;
                }
            }
        }
        self.presenter.finish(self.term, &self.active).await
    }

    /// Changes presenters if the window has become too small for a screen, or large enough.
    fn follow_window(&mut self) {
        if self.in_lines != self.term.needs_lines() {
            self.in_lines = !self.in_lines;
            self.presenter = presenter(self.in_lines);
        }
    }

    fn present(&mut self, prompt: Prompt) {
        self.follow_window();
        self.presenter
            .ask(self.term, &self.active, &self.news, prompt);
    }

    async fn show(&mut self, before: &Round, result: MoveResult) -> Result<(), Ended> {
        let showing = self.presenter.show(self.term, before, &self.active, result);
        self.typed_ahead = showing.await?.filter(|&key| match result {
            // The consonant meant for this spin must not be taken for a command.
            MoveResult::BadSpin(_) => false,
            // A second S is there to hurry the wheel.
            MoveResult::Landed => key.upper() != Key::Char('S') && letter(key).is_some(),
            _ => matches!(key, Key::Char(_)) && letter(key).is_some(),
        });
        self.news = words::news(self.term.theme(), &self.active, result);
        self.bad_spin = matches!(result, MoveResult::BadSpin(_));
        Ok(())
    }

    async fn ask(&mut self) -> Result<Reply, Ended> {
        match self.active.round.phase {
            Phase::Calling => {
                let letter = self.letter(Prompt::Consonant).await?;
                Ok(letter.map_or(Reply::Leave, |letter| Reply::Move(Move::Call(letter))))
            }
            Phase::LastTry => self.last_try().await,
            _ => self.choose().await,
        }
    }

    async fn choose(&mut self) -> Result<Reply, Ended> {
        match self.letter(Prompt::Move).await? {
            Some('S') => Ok(Reply::Move(Move::Spin)),
            Some('B') => self.buy().await,
            Some('P') => {
                let answer = self.answer(Prompt::Answer).await?;
                let answer = answer.filter(|answer| !answer.is_empty());
                Ok(answer.map_or(Reply::AskAgain, |answer| Reply::Move(Move::Solve(answer))))
            }
            Some('Q') => {
                // On the title page, an Enter after the Q would take the round up again.
                self.term.answered(Key::Char('Q'));
                Ok(Reply::Leave)
            }
            None => Ok(Reply::Leave),
            Some(_) => Ok(self.refuse(Refusal::OutOfTurn)),
        }
    }

    async fn buy(&mut self) -> Result<Reply, Ended> {
        if let Err(refusal) = self.active.round.may_buy() {
            return Ok(self.refuse(refusal));
        }
        self.news = Line::default();
        self.bad_spin = false;
        while let Some(letter) = self.letter(Prompt::Vowel).await? {
            match self.active.round.may_buy_letter(letter) {
                Ok(()) => return Ok(Reply::Move(Move::Buy(letter))),
                Err(refusal) => self.news = words::refusal(self.term.theme(), refusal),
            }
        }
        self.news = Line::default();
        Ok(Reply::AskAgain)
    }

    async fn last_try(&mut self) -> Result<Reply, Ended> {
        let Some(answer) = self.answer(Prompt::LastTry).await? else {
            return Ok(Reply::Leave);
        };
        let question = "Give up and see the answer?";
        if answer.is_empty() && !widgets::confirm(self.term, question, true).await? {
            return Ok(Reply::AskAgain);
        }
        Ok(Reply::Move(Move::Solve(answer)))
    }

    fn refuse(&mut self, refusal: Refusal) -> Reply {
        if !self.bad_spin {
            self.news = words::refusal(self.term.theme(), refusal);
        }
        Reply::AskAgain
    }

    /// Waits for a letter; `None` for Esc. Enter does nothing, since many press it from habit.
    async fn letter(&mut self, prompt: Prompt) -> Result<Option<char>, Ended> {
        self.present(prompt);
        loop {
            let key = match self.typed_ahead.take() {
                None => self.term.key_or_redraw().await?,
                key => key,
            };
            let Some(key) = key else {
                if !(self.in_lines && self.term.needs_lines()) {
                    self.present(prompt);
                }
                continue;
            };
            if prompt == Prompt::Move && view::tapped_letter(key).is_some() {
                self.refuse(Refusal::OutOfTurn);
                self.present(prompt);
                continue;
            }
            if key == Key::Ctrl('z') {
                self.term.suspend().await?;
            }
            let letter = letter(key);
            let backs_out = prompt == Prompt::Vowel && key == Key::Backspace;
            if letter.is_some() || backs_out || matches!(key, Key::Esc | Key::Ctrl('c')) {
                self.presenter.echo(self.term, letter.unwrap_or(' '));
                return Ok(letter);
            }
        }
    }

    /// Reads a solution; `None` for Esc. One empty line is passed over, as the Enter after a key.
    async fn answer(&mut self, prompt: Prompt) -> Result<Option<String>, Ended> {
        let mut input = Input::new(Entry::UpperCase, MAX_ANSWER);
        input.text.extend(self.typed_ahead.take().and_then(letter));
        if prompt == Prompt::Answer {
            self.news = words::solving(self.term.theme(), self.in_lines);
            self.bad_spin = false;
        }
        let mut may_pass = true;
        // What was typed into the tiles still counts if the window then shrinks to lines.
        let mut in_tiles = false;
        let leave = loop {
            self.follow_window();
            in_tiles |= !self.in_lines;
            let (active, news) = (&self.active, &self.news);
            let reading = self
                .presenter
                .read(self.term, active, news, prompt, &mut input);
            match reading.await? {
                Leave::Redraw => {}
                Leave::Enter if may_pass && input.text.trim().is_empty() => may_pass = false,
                leave => break leave,
            }
        };
        self.news = Line::default();
        let typed = input.text.trim();
        Ok(match leave {
            Leave::Enter if in_tiles => Some(solution::answer(&self.active.round, typed)),
            Leave::Enter => Some(typed.to_owned()),
            _ => None,
        })
    }
}

/// The letter that a key or a tap stands for.
pub fn letter(key: Key) -> Option<char> {
    match key {
        Key::Char(ch) => letter_of(ch),
        _ => view::tapped_letter(key),
    }
}
