//! One game: the loop that runs the machine in slices and answers its requests, with a
//! [`Frontend`] for the player and a [`Storage`] for whatever outlasts the game.

mod hot_keys;
pub mod moves;
mod score;
mod storage;
mod wide_turn;

use kit::Ended;
use zmachine::{Machine, Request, SaveError, Stream, saved_prompt};

pub use storage::{File, Storage, StoredFile};

use crate::built_in;
use crate::frontend::{Answer, Frontend, HotKey, Prompt};
use crate::model::Hold;
use moves::Moves;
use score::StatusScore;
use wide_turn::WideTurn;

/// Well under a millisecond of the machine's work.
const SLICE: u32 = 100_000;
/// After this many, the exit key no longer waits its turn behind the commands typed before it.
const LONG_TURN: u32 = 100;
/// This many requests for files or streams without a prompt can only be a loop.
const MOST_FILES: usize = 200;

/// One player's way through a story: its machine, and whether its points count.
pub struct Playthrough {
    pub machine: Machine,
    /// Once false, this stays false even after a restore, since undo could bring the unranked
    /// game back.
    pub ranked: bool,
    /// How many slices in a row the story has worked without waiting for anything.
    busy_slices: u32,
    /// The prompt of a save that was restored, until the story next waits for input.
    restored_prompt: Option<String>,
    pub status_score: StatusScore,
    pub moves: Moves,
}

impl Playthrough {
    pub fn new(machine: Machine) -> Self {
        let ranked = !machine.is_seeded();
        Self::restored(machine, ranked)
    }

    pub fn restored(machine: Machine, ranked: bool) -> Self {
        Self {
            machine,
            ranked,
            busy_slices: 0,
            restored_prompt: None,
            status_score: StatusScore::default(),
            moves: Moves::start(),
        }
    }

    /// Goes on from a saved game. After an error nothing has changed.
    pub fn restore(&mut self, kept: &StoredFile) -> Result<(), SaveError> {
        if let Err(error) = self.machine.restore(&kept.bytes) {
            let (story, options) = (self.machine.story(), self.machine.options());
            self.machine = built_in::in_another_release(story, error, |release| {
                let mut machine = Machine::new(release, options.clone());
                machine.restore(&kept.bytes).map(|()| machine)
            })?;
        }
        self.ranked &= kept.ranked;
        self.moves.restore(kept.moves);
        self.restored_prompt = Some(saved_prompt(&kept.bytes).unwrap_or(">").to_owned());
        Ok(())
    }

    /// The points that the story's status line shows, on a screen that has room for them.
    pub fn score(&self) -> Option<i16> {
        match self.machine.story().version() {
            ..=3 => self.machine.score(),
            _ => self.status_score.points(),
        }
    }

    /// Counts the turns that the story says have passed.
    pub fn follow_turns(&mut self, turn_is_over: bool) {
        let machine = &self.machine;
        let counter = match machine.story() {
            story if built_in::is_release(story) => Some(machine.global(built_in::MOVES_GLOBAL)),
            // The standard puts the moves in the global after the score.
            story if story.version() <= 3 => machine.score().map(|_| machine.global(2)),
            _ => self.status_score.turns(),
        };
        self.moves.follow(counter, turn_is_over);
    }

    fn stored_file(&self, bytes: Vec<u8>) -> StoredFile {
        let ranked = self.ranked && !self.machine.is_seeded();
        StoredFile {
            bytes,
            ranked,
            moves: self.moves.count(),
        }
    }

    /// Whether the story is in the middle of work that, for all anyone knows, has no end.
    pub fn is_busy(&self) -> bool {
        self.busy_slices > 0
    }
}

/// How a game came to stop, short of the call ending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StoryEnd {
    /// The story quit.
    Finished,
    /// The player left in the middle.
    Left,
    /// The story cannot go on, for this reason.
    Broken(String),
}

/// Plays until the game stops or the call ends.
pub async fn play<F: Frontend, S: Storage>(
    game: &mut Playthrough,
    frontend: &mut F,
    storage: &mut S,
) -> Result<StoryEnd, Ended> {
    let mut interpreter = Interpreter {
        game,
        frontend,
        storage,
        recording: false,
        at_line: false,
        files: 0,
        saved_prompt: None,
        wide_turn: None,
    };
    loop {
        if let Some(outcome) = interpreter.step().await? {
            return Ok(outcome);
        }
    }
}

struct Interpreter<'a, F, S> {
    game: &'a mut Playthrough,
    frontend: &'a mut F,
    storage: &'a mut S,
    recording: bool,
    /// Whether the story is waiting for a line.
    at_line: bool,
    /// Requests for files and streams since the last prompt.
    files: usize,
    /// The open prompt as it was at its first save, whose remark may then have split it in two.
    saved_prompt: Option<String>,
    /// The turn that is under way, if the screen may be too narrow to show its score.
    wide_turn: Option<Box<WideTurn>>,
}

impl<F: Frontend, S: Storage> Interpreter<'_, F, S> {
    async fn step(&mut self) -> Result<Option<StoryEnd>, Ended> {
        let request = self.run_slice();
        self.at_line = matches!(request, Request::Line(_));
        self.copy_transcript().await?;
        if let Some(habit) = self.runaway(&request) {
            let reason = format!("the story seems to be {habit} for ever: it never asks for input");
            return Ok(Some(StoryEnd::Broken(reason)));
        }
        self.read_score(&request).await;
        if wide_turn::ends_turn(&request) {
            self.game.follow_turns(true);
        }
        let busy_slices = std::mem::take(&mut self.game.busy_slices);
        match request {
            Request::SliceUsed => return self.keep_working(busy_slices).await,
            Request::Paused if self.frontend.model().hold == Hold::Busy => {
                return self.keep_working(busy_slices).await;
            }
            Request::Paused => {
                if let Some(key) = self.frontend.pause().await? {
                    return Ok(self.hot_key(key).await?.outcome());
                }
            }
            Request::Line(request) => return self.input(request.into()).await,
            Request::Key(request) => return self.input(request.into()).await,
            Request::Save(bytes) => self.store(File::Game, bytes).await?,
            Request::SaveData(file, bytes) => self.store(File::Data(file), bytes).await?,
            Request::Restore => self.fetch(File::Game).await?,
            Request::RestoreData(file) => self.fetch(File::Data(file)).await?,
            Request::Stream(stream, on) => self.switch(stream, on).await?,
            Request::Quit => return Ok(Some(StoryEnd::Finished)),
            Request::Fault(fault) => return Ok(Some(StoryEnd::Broken(fault.to_string()))),
        }
        Ok(None)
    }

    /// Lets others run between two slices of one turn, and lets the player out of a long turn.
    async fn keep_working(&mut self, slices_before: u32) -> Result<Option<StoryEnd>, Ended> {
        self.game.busy_slices = slices_before.saturating_add(1);
        self.frontend.give_way().await?;
        if slices_before >= LONG_TURN && self.frontend.take_exit_key() {
            return Ok(self.hot_key(HotKey::Exit).await?.outcome());
        }
        Ok(None)
    }

    fn run_slice(&mut self) -> Request {
        let (machine, capabilities) = (&mut self.game.machine, self.frontend.fit());
        if machine.options().capabilities != capabilities {
            machine.set_capabilities(capabilities);
        }
        self.frontend.model().begin_slice();
        if self.wide_turn.is_none() && self.storage.needs_score() {
            self.wide_turn = WideTurn::begin(machine, self.frontend.model());
        }
        let request = machine.run(SLICE, self.frontend.model());
        if machine.take_restart() && S::ON_BOARD {
            // Undo would bring back the old game, with none of its moves.
            machine.forget_undo();
            self.game.moves = Moves::start();
        }
        // Some stories seed themselves for a moment, so only a seed that lasts counts as chosen.
        if matches!(request, Request::Line(_) | Request::Key(_)) {
            self.game.ranked &= !machine.is_seeded();
        }
        request
    }

    /// Reads the status line, once the story has finished a turn.
    async fn read_score(&mut self, request: &Request) {
        if matches!(request, Request::SliceUsed | Request::Paused) {
            if let Some(turn) = &mut self.wide_turn {
                turn.allow_slice();
            }
            return;
        }
        // After a request for a file, the copy is made again from a machine that has its answer.
        let wide_turn = self.wide_turn.take();
        if !wide_turn::ends_turn(request) || !self.storage.needs_score() {
            return;
        }
        let score = &mut self.game.status_score;
        if let Some(mut turn) = wide_turn
            && let Some((machine, model)) = turn.finish().await
        {
            score.read(machine, model);
        } else {
            score.read(&self.game.machine, self.frontend.model());
        }
    }

    /// What the story is doing without end, if anything. The machine notices endless computing.
    fn runaway(&mut self, request: &Request) -> Option<&'static str> {
        match request {
            Request::Line(_) | Request::Key(_) => self.files = 0,
            Request::SliceUsed | Request::Paused => {}
            _ => self.files += 1,
        }
        let printing = (self.frontend.model().printed() > S::MOST_PRINTED).then_some("printing");
        printing.or((self.files > MOST_FILES).then_some("using files"))
    }

    async fn copy_transcript(&mut self) -> Result<(), Ended> {
        let text = std::mem::take(&mut self.frontend.model().transcript);
        if !text.is_empty()
            && let Err(problem) = self.storage.transcribe(&text)
        {
            self.game.machine.set_transcript(false);
            self.frontend.tell(&problem).await?;
        }
        Ok(())
    }

    async fn input(&mut self, mut prompt: Prompt) -> Result<Option<StoryEnd>, Ended> {
        self.saved_prompt = None;
        let model = self.frontend.model();
        // A save from the menu comes back after the story has printed its prompt.
        if let Some(saved) = self.game.restored_prompt.take()
            && self.at_line
            && model.printed() == 0
        {
            model.aside("[Restored.]");
            model.show_prompt(&saved);
        }
        model.begin_input(if prompt.resumed { "" } else { prompt.text() });
        self.storage
            .at_prompt(self.game, self.frontend, &prompt)
            .await?;
        let answer = loop {
            if let Some(answer) = self.replay(&mut prompt).await? {
                break answer;
            }
            match self.frontend.read(&mut prompt).await? {
                Answer::Hot(key) => match self.hot_key(key).await? {
                    hot_keys::After::SameRead => prompt.resumed = true,
                    hot_keys::After::Saved => {
                        prompt.resumed = true;
                        // The place must not fall behind the save.
                        self.storage
                            .at_prompt(self.game, self.frontend, &prompt)
                            .await?;
                    }
                    after => return Ok(after.outcome()),
                },
                answer => break answer,
            }
        };
        if let Err(problem) = self.storage.record(&prompt, answer) {
            self.recording = false;
            self.frontend.tell(&problem).await?;
        }
        if let (Answer::Key(_), Some(typed)) = (answer, &prompt.line) {
            self.storage
                .on_line(self.game, self.frontend.model(), &typed.text);
        }
        if let Answer::Key(_) = answer {
            let line = prompt.line.as_ref().map(|typed| &*typed.text);
            self.game.moves.enter(line);
        }
        let machine = &mut self.game.machine;
        match (answer, &prompt.line) {
            (Answer::Key(key), Some(typed)) => machine.enter_line(&typed.text, key),
            (Answer::Key(key), None) => machine.press_key(key),
            _ => {
                machine.time_out(prompt.text());
                self.frontend.give_way().await?;
            }
        }
        Ok(None)
    }

    /// Takes the answer from a recording, if one is being played back.
    async fn replay(&mut self, prompt: &mut Prompt) -> Result<Option<Answer>, Ended> {
        let answer = self.storage.replay(prompt);
        if let (Some(Answer::Key(key)), Some(typed)) = (answer, &prompt.line) {
            self.frontend.model().echo(&typed.echo(key));
        }
        // A long recording must not keep the terminal waiting.
        if answer.is_some() {
            self.frontend.give_way().await?;
        }
        Ok(answer)
    }

    async fn store(&mut self, file: File, bytes: Vec<u8>) -> Result<(), Ended> {
        let kept = self.game.stored_file(bytes);
        match self.storage.store(self.frontend, &file, kept).await? {
            true => self.game.machine.saved(),
            false => self.game.machine.cancel(),
        }
        self.frontend.model().mark_read();
        Ok(())
    }

    async fn fetch(&mut self, file: File) -> Result<(), Ended> {
        let kept = self.storage.fetch(self.frontend, &file).await?;
        self.frontend.model().mark_read();
        let machine = &mut self.game.machine;
        match (kept, file) {
            (None, _) => machine.cancel(),
            (Some(kept), File::Data(_)) => {
                machine.restore_data(&kept.bytes);
                self.game.ranked &= kept.ranked;
            }
            (Some(kept), File::Game) => {
                if !self.restore_game(&kept).await? {
                    self.game.machine.cancel();
                }
            }
        }
        Ok(())
    }

    /// Says whether it worked, and tells the player if not.
    async fn restore_game(&mut self, kept: &StoredFile) -> Result<bool, Ended> {
        let Err(error) = self.game.restore(kept) else {
            self.frontend.model().restart_count();
            return Ok(true);
        };
        let message = format!("Not restored: {error}.");
        self.frontend.tell(&message).await.map(|()| false)
    }

    async fn switch(&mut self, stream: Stream, on: bool) -> Result<(), Ended> {
        let open = match on {
            true => self.storage.open(self.frontend, stream).await?,
            false => {
                self.storage.close(stream);
                false
            }
        };
        match stream {
            Stream::Transcript if on && !open => self.game.machine.set_transcript(false),
            Stream::Record => self.recording = open,
            _ => {}
        }
        Ok(())
    }
}
