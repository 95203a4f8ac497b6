//! Where a game's saves and streams go: the board's database for a caller, files for `play`.

use kit::Ended;
use zmachine::{DataFile, Stream};

use super::Playthrough;
use crate::frontend::{Answer, Frontend, Prompt};
use crate::model::Model;

/// What a story wants stored or fetched.
#[derive(Clone, Debug)]
pub enum File {
    Game,
    Data(DataFile),
}

/// A stored file, and whether the game that made it was ranked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredFile {
    pub bytes: Vec<u8>,
    pub ranked: bool,
    /// The moves that the game had taken, if they are known.
    pub moves: Option<u32>,
}

/// Stores and fetches a game's files. It asks the player for names, and says what went wrong.
pub trait Storage {
    /// Whether this is a board: leaving keeps the place, points count, and there are no streams.
    const ON_BOARD: bool;
    /// A story that prints more characters than this without a prompt is taken to be in a loop.
    const MOST_PRINTED: usize;

    /// Says whether the file was stored.
    async fn store(
        &mut self,
        frontend: &mut impl Frontend,
        file: &File,
        kept: StoredFile,
    ) -> Result<bool, Ended>;

    async fn fetch(
        &mut self,
        frontend: &mut impl Frontend,
        file: &File,
    ) -> Result<Option<StoredFile>, Ended>;

    /// Says whether the stream is open.
    async fn open(&mut self, frontend: &mut impl Frontend, stream: Stream) -> Result<bool, Ended>;

    fn close(&mut self, _stream: Stream) {}

    /// A game to take the place of this one, if restarting the machine will not do.
    fn new_game(&self) -> Option<Playthrough> {
        None
    }

    /// Whether [`Playthrough::score`] has to be kept up to date.
    fn needs_score(&self) -> bool {
        false
    }

    /// Called whenever the story is about to wait for input.
    async fn at_prompt(
        &mut self,
        _game: &Playthrough,
        _frontend: &mut impl Frontend,
        _prompt: &Prompt,
    ) -> Result<(), Ended> {
        Ok(())
    }

    /// Called when the player has typed a line, before the story reads it.
    fn on_line(&mut self, _game: &Playthrough, _model: &Model, _line: &str) {}

    /// Called when a hot key has taken the game elsewhere: undo, restore or a new game.
    fn on_jump(&mut self) {}

    /// Adds to the transcript. After an error, which is for the player, it is closed.
    fn transcribe(&mut self, _text: &str) -> Result<(), String> {
        Ok(())
    }

    /// Adds to the record of input, if one is open. Errors are as for the transcript.
    fn record(&mut self, _prompt: &Prompt, _answer: Answer) -> Result<(), String> {
        Ok(())
    }

    /// The next answer of the record that is being played back.
    fn replay(&mut self, _prompt: &mut Prompt) -> Option<Answer> {
        None
    }
}
