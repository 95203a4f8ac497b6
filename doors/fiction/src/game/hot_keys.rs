//! What the hot keys do.

use kit::Ended;
use zmachine::{Stream, Traces, Undone};

use super::{File, Interpreter, Storage, StoryEnd};
use crate::frontend::{Frontend, HotKey};

/// Where a hot key leaves the game.
pub(super) enum After {
    /// Waiting for the same input as before.
    SameRead,
    /// The same, with a new save.
    Saved,
    /// Somewhere else in the story.
    Moved,
    Left,
}

impl After {
    pub(super) fn outcome(self) -> Option<StoryEnd> {
        matches!(self, Self::Left).then_some(StoryEnd::Left)
    }
}

impl<F: Frontend, S: Storage> Interpreter<'_, F, S> {
    pub(super) async fn hot_key(&mut self, key: HotKey) -> Result<After, Ended> {
        let after = self.obey(key).await?;
        if matches!(after, After::Moved) {
            self.storage.on_jump();
        }
        Ok(after)
    }

    async fn obey(&mut self, mut key: HotKey) -> Result<After, Ended> {
        while key == HotKey::Help {
            let mut offered = HotKey::TYPED.to_vec();
            if self.at_line {
                offered.splice(..0, [HotKey::Save, HotKey::Restore]);
            }
            offered
                .retain(|key| !(S::ON_BOARD && matches!(key, HotKey::Record | HotKey::Playback)));
            match self.frontend.list_hot_keys(&offered).await? {
                Some(picked) => key = picked,
                None => return Ok(After::SameRead),
            }
        }
        // Any of these may change the game in the middle of a turn.
        self.wide_turn = None;
        match key {
            HotKey::Undo => return self.undo().await,
            HotKey::Save => return self.save().await,
            HotKey::Restore => return self.restore().await,
            HotKey::NewGame if self.frontend.confirm("Start the story again?").await? => {
                self.start_again();
                return Ok(After::Moved);
            }
            HotKey::Exit
                if S::ON_BOARD || self.frontend.confirm("Exit without saving?").await? =>
            {
                return Ok(After::Left);
            }
            HotKey::Seed => self.seed().await?,
            HotKey::Debug => self.debug().await?,
            HotKey::Record if self.recording => {
                self.switch(Stream::Record, false).await?;
                self.frontend.tell("Recording has stopped.").await?;
            }
            HotKey::Record => self.switch(Stream::Record, true).await?,
            HotKey::Playback => self.switch(Stream::Playback, true).await?,
            HotKey::NewGame | HotKey::Exit | HotKey::Help => {}
        }
        Ok(After::SameRead)
    }

    /// Saves without the story, which may have no command for it or be asking a question.
    async fn save(&mut self) -> Result<After, Ended> {
        let model = self.frontend.model();
        let prompt = self.saved_prompt.get_or_insert_with(|| model.prompt());
        let Some(bytes) = self.game.machine.save_at_prompt(prompt) else {
            let refusal = "The story cannot be saved at this prompt.";
            return self.frontend.tell(refusal).await.map(|()| After::SameRead);
        };
        let kept = self.game.stored_file(bytes);
        if !self.storage.store(self.frontend, &File::Game, kept).await? {
            return Ok(After::SameRead);
        }
        self.frontend.model().aside("[Saved.]");
        Ok(After::Saved)
    }

    async fn restore(&mut self) -> Result<After, Ended> {
        let Some(kept) = self.storage.fetch(self.frontend, &File::Game).await? else {
            return Ok(After::SameRead);
        };
        if !self.restore_game(&kept).await? {
            return Ok(After::SameRead);
        }
        self.frontend.model().echo("\n");
        Ok(After::Moved)
    }

    async fn undo(&mut self) -> Result<After, Ended> {
        match self.game.machine.undo() {
            Undone::Nothing => {
                self.frontend.tell("There is nothing to undo.").await?;
                return Ok(After::SameRead);
            }
            Undone::ToPrompt => self.frontend.model().aside("[The last turn is undone.]"),
            Undone::ByStory => self.frontend.model().echo("\n"),
        }
        Ok(After::Moved)
    }

    /// On a board this takes a new machine, with no undo, so that the game can be ranked again.
    fn start_again(&mut self) {
        match self.storage.new_game() {
            Some(game) => {
                *self.game = game;
                // If the call ended now, the old status line would pass for this game's score.
                self.frontend.model().reset();
            }
            None => self.game.machine.restart(),
        }
    }

    async fn seed(&mut self) -> Result<(), Ended> {
        let warning = S::ON_BOARD.then(|| "A game with a chosen seed is unranked.".to_owned());
        let question = "Seed, from 1 to 32767 (Enter for none):";
        let Some(answer) = self.frontend.ask(warning.as_slice(), question).await? else {
            return Ok(());
        };
        match answer.trim().parse::<i16>() {
            _ if answer.trim().is_empty() => self.game.machine.reseed(0),
            Ok(0) => self.game.machine.reseed(0),
            Ok(seed @ 1..) => {
                self.game.machine.reseed(seed.cast_unsigned());
                self.game.ranked = false;
            }
            _ => {
                self.frontend
                    .tell("A seed is a number from 1 to 32767.")
                    .await?
            }
        }
        Ok(())
    }

    async fn debug(&mut self) -> Result<(), Ended> {
        let traces = Traces {
            attribute_writes: self.frontend.confirm("Trace attribute writes?").await?,
            attribute_tests: self.frontend.confirm("Trace attribute tests?").await?,
            object_moves: self.frontend.confirm("Trace object moves?").await?,
            object_lookups: self.frontend.confirm("Trace object lookups?").await?,
        };
        self.game.machine.set_traces(traces);
        Ok(())
    }
}
