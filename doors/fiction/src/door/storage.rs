//! What is stored for a caller, all with the host: named saves, the place and the scores.
//! Nothing that a caller or a story says here ever names a file.

use std::sync::Arc;
use std::time::Duration;

use kit::{Change, Ended, Host, HostError, PlayerKind};
use tokio::time::Instant;
use zmachine::{Machine, Seed, Story, Stream};

use super::best_score::BestScore;
use super::place;
use super::quitting::Quitting;
use super::race::{self, Race};
use crate::frontend::{Frontend, Prompt};
use crate::game::{File, Playthrough, Storage, StoredFile};
use crate::model::Model;
use crate::slots::{Kind, Quota, Slot, SlotError, Slots, slot_name};

/// The place is kept at the first prompt after this long or this many prompts, so a crash
/// loses no more. Prompts that come faster than anyone types do not count.
const SAVE_EVERY: Duration = Duration::from_secs(30);
const SAVE_EVERY_PROMPTS: usize = 10;
const SAVE_AT_MOST_EVERY: Duration = Duration::from_secs(3);
const FIRST_NAME: &str = "save";
const NO_SAVES: &str = "A race has no saves. You can leave, and go on with it until Monday.";

/// How a caller's machines are made.
pub struct MachineSetup {
    pub story: Arc<Story>,
    pub options: zmachine::Options,
    pub chosen_seed: Option<Seed>,
}

impl MachineSetup {
    /// The settings for a game that is already under way, which a chosen seed must not spoil.
    pub fn options(&self, host: &dyn Host) -> zmachine::Options {
        zmachine::Options {
            seed: Seed::Entropy(host.seed()),
            ..self.options.clone()
        }
    }

    pub fn new_game(&self, host: &dyn Host) -> Playthrough {
        let mut options = self.options(host);
        options.seed = self.chosen_seed.unwrap_or(options.seed);
        Playthrough::new(Machine::new(self.story.clone(), options))
    }
}

pub struct HostStorage<'a> {
    host: &'a dyn Host,
    story_id: &'a str,
    setup: MachineSetup,
    quota: Quota,
    best: BestScore,
    /// Where the story is known to keep its score, so that no status line need be read.
    score_global: Option<u8>,
    /// `None` in an ordinary game.
    race: Option<Race>,
    saved: Instant,
    prompts_unsaved: usize,
    /// Whether a named save is newer than the place, so that "resume" would go back before it.
    behind_a_save: bool,
    /// Whether the story has come to a prompt during this visit.
    pub prompted: bool,
    /// Whether the player has been told that the database is failing.
    warned: bool,
    /// Whether the player has yet to be told otherwise.
    seems_ranked: bool,
    pub quitting: Quitting,
}

impl<'a> HostStorage<'a> {
    pub fn new(
        host: &'a dyn Host,
        story_id: &'a str,
        setup: MachineSetup,
        quota: Quota,
        best: BestScore,
        score_global: Option<u8>,
        race: Option<Race>,
    ) -> Self {
        Self {
            host,
            story_id,
            setup,
            quota,
            best,
            score_global,
            race,
            saved: Instant::now(),
            prompts_unsaved: 0,
            behind_a_save: false,
            prompted: false,
            warned: false,
            seems_ranked: true,
            quitting: Quitting::default(),
        }
    }

    pub fn note_score(&mut self, game: &Playthrough) {
        let points = match self.score_global {
            Some(number) => Some(game.machine.global(number).cast_signed()),
            None => game.score(),
        };
        let points = points.filter(|_| game.ranked && !game.machine.is_seeded());
        let moves = game.moves.count();
        if let Some(points) = points {
            self.best.reach(points, moves);
        }
        if let (Some(race), Some(moves)) = (&mut self.race, moves) {
            race.note(self.host.now(), points, moves);
        }
    }

    /// Stores a race's result, if one is owed, and returns what to tell the player.
    pub async fn record_race(&mut self) -> Option<String> {
        // Boxed, so that a game does not carry room for this wait.
        Box::pin(self.race.as_mut()?.record(self.host)).await
    }

    async fn report_race(&mut self, frontend: &mut impl Frontend, prompt: &Prompt) {
        let result = self.record_race().await;
        let Some(race) = &mut self.race else {
            return;
        };
        frontend.set_title(race.title());
        // Only a result is worth spoiling a screen that takes single keys.
        if let Some(news) = result.or_else(|| prompt.line.as_ref().and_then(|_| race.take_news())) {
            frontend.model().aside(&format!("[{news}]"));
        }
    }

    fn place_key(&self) -> String {
        match self.race {
            Some(_) => race::key(self.story_id),
            None => place::key(self.story_id),
        }
    }

    /// Stores the place, and any points that are owed.
    pub async fn keep_place(&mut self, game: &Playthrough, model: &Model) -> Result<(), HostError> {
        self.put_place(place::encode(game, model)).await
    }

    /// The same for a place that is already encoded.
    pub async fn put_place(&mut self, value: Vec<u8>) -> Result<(), HostError> {
        (self.saved, self.prompts_unsaved) = (Instant::now(), 0);
        self.behind_a_save = false;
        let value = match &self.race {
            Some(race) => race.with_place(&value),
            None => value,
        };
        let change = Change::default().put(self.place_key(), value);
        self.best.commit(self.host, change).await
    }

    /// Deletes the place, and stores any points that are owed.
    pub async fn drop_place(&mut self) -> Result<(), HostError> {
        let change = Change::default().delete(self.place_key());
        self.best.commit(self.host, change).await
    }

    /// Stores any points that are owed, and leaves the place as it was.
    pub async fn settle(&mut self) -> Result<(), HostError> {
        self.best.commit(self.host, Change::default()).await
    }

    /// What can be said after a failure to store.
    pub fn assurance(&self) -> &'static str {
        match self.host.player().kind {
            PlayerKind::Guest => "",
            _ => " The board will keep trying.",
        }
    }

    fn slots(&self, kind: Kind) -> Slots<'a> {
        Slots {
            host: self.host,
            story_id: self.story_id,
            kind,
        }
    }

    /// Points and "Ok." are shown only once they are safe; otherwise nobody waits for the disk.
    fn must_save_first(&self) -> bool {
        self.best.is_owed() || self.behind_a_save
    }

    fn save_is_due(&self) -> bool {
        let since = self.saved.elapsed();
        let busy = self.prompts_unsaved >= SAVE_EVERY_PROMPTS && since >= SAVE_AT_MOST_EVERY;
        self.must_save_first() || busy || since >= SAVE_EVERY
    }

    /// Lists the slots and asks for a name. Enter takes the newest.
    async fn ask_name(
        &self,
        frontend: &mut impl Frontend,
        slots: &[Slot],
        verb: &str,
    ) -> Result<Option<String>, Ended> {
        let mut lines = vec![format!(
            "Your saves of this story ({} of {}):",
            slots.len(),
            self.quota.slots
        )];
        let longest = slots.iter().map(|slot| slot.name.chars().count()).max();
        let width = longest.unwrap_or(0);
        for Slot { name, saved, .. } in slots {
            lines.push(format!("  {name:width$}  {}", saved.format("%-d %b %H:%M")));
        }
        if self.host.player().kind == PlayerKind::Guest {
            // First, since a low window shows only the last lines.
            let warning = "A guest's saves last until the call ends, unless you sign up.";
            lines.insert(0, warning.to_owned());
        }
        let default = slots.first().map_or(FIRST_NAME, |slot| &slot.name);
        let answer = frontend
            .ask(&lines, &format!("Name to {verb} [{default}]:"))
            .await?;
        Ok(answer.map(|name| {
            if name.trim().is_empty() {
                default.to_owned()
            } else {
                name
            }
        }))
    }

    async fn save_game(
        &self,
        frontend: &mut impl Frontend,
        kept: &StoredFile,
    ) -> Result<bool, Trouble> {
        let slots = self.slots(Kind::Save);
        let used = slots.list().await.map_err(SlotError::from)?;
        let Some(name) = self.ask_name(frontend, &used, "save as").await? else {
            return Ok(false);
        };
        let name = slot_name(&name)?;
        let exists = used.iter().any(|slot| slot.name == name);
        if exists && !frontend.confirm(&format!("Replace \"{name}\"?")).await? {
            return Ok(false);
        }
        slots.store(&name, kept, self.quota).await?;
        Ok(true)
    }

    async fn restore_game(
        &self,
        frontend: &mut impl Frontend,
    ) -> Result<Option<StoredFile>, Trouble> {
        let slots = self.slots(Kind::Save);
        let used = slots.list().await.map_err(SlotError::from)?;
        if used.is_empty() {
            frontend.tell("You have no saves of this story.").await?;
            return Ok(None);
        }
        let Some(name) = self.ask_name(frontend, &used, "restore").await? else {
            return Ok(None);
        };
        Ok(Some(slots.load(&slot_name(&name)?).await?))
    }
}

/// What can interrupt a dialogue about slots.
#[derive(Debug, thiserror::Error)]
enum Trouble {
    #[error(transparent)]
    Ended(#[from] Ended),
    #[error(transparent)]
    Slot(#[from] SlotError),
}

/// Tells the player what went wrong, which then counts as if they had backed out.
async fn explain<T: Default>(
    frontend: &mut impl Frontend,
    what: &str,
    outcome: Result<T, Trouble>,
) -> Result<T, Ended> {
    match outcome {
        Ok(value) => Ok(value),
        Err(Trouble::Ended(ended)) => Err(ended),
        Err(Trouble::Slot(error)) => frontend
            .tell(&format!("{what}: {error}."))
            .await
            .map(|()| T::default()),
    }
}

/// A story's data files could carry progress into a race too. The story copes without them.
async fn refuse_in_race(frontend: &mut impl Frontend, file: &File) -> Result<(), Ended> {
    match file {
        File::Game => frontend.tell(NO_SAVES).await,
        File::Data(_) => Ok(()),
    }
}

impl Storage for HostStorage<'_> {
    const ON_BOARD: bool = true;
    const MOST_PRINTED: usize = 1_000_000;

    async fn store(
        &mut self,
        frontend: &mut impl Frontend,
        file: &File,
        kept: StoredFile,
    ) -> Result<bool, Ended> {
        if self.race.is_some() {
            return refuse_in_race(frontend, file).await.map(|()| false);
        }
        let outcome = match file {
            File::Game => {
                let saved = self.save_game(frontend, &kept).await;
                self.behind_a_save |= matches!(saved, Ok(true));
                saved
            }
            File::Data(data) => {
                let stored = self
                    .slots(Kind::Data)
                    .store(&data.name, &kept, self.quota)
                    .await;
                stored.map(|()| true).map_err(Trouble::from)
            }
        };
        explain(frontend, "Not saved", outcome).await
    }

    async fn fetch(
        &mut self,
        frontend: &mut impl Frontend,
        file: &File,
    ) -> Result<Option<StoredFile>, Ended> {
        if self.race.is_some() {
            return refuse_in_race(frontend, file).await.map(|()| None);
        }
        match file {
            File::Game => {
                let outcome = self.restore_game(frontend).await;
                explain(frontend, "Not restored", outcome).await
            }
            File::Data(data) => Ok(self.slots(Kind::Data).load(&data.name).await.ok()),
        }
    }

    async fn open(&mut self, frontend: &mut impl Frontend, _stream: Stream) -> Result<bool, Ended> {
        let refusal =
            "The board keeps no transcripts or recordings. Your terminal's capture does that job.";
        frontend.tell(refusal).await.map(|()| false)
    }

    fn new_game(&self) -> Option<Playthrough> {
        Some(self.setup.new_game(self.host))
    }

    fn needs_score(&self) -> bool {
        self.score_global.is_none()
    }

    fn on_line(&mut self, game: &Playthrough, model: &Model, line: &str) {
        self.quitting.on_line(game, model, line);
    }

    fn on_jump(&mut self) {
        self.quitting = Quitting::default();
    }

    async fn at_prompt(
        &mut self,
        game: &Playthrough,
        frontend: &mut impl Frontend,
        prompt: &Prompt,
    ) -> Result<(), Ended> {
        // A screen that takes single keys may be a picture, which a remark would spoil.
        if prompt.line.is_some()
            && std::mem::replace(&mut self.seems_ranked, game.ranked)
            && !game.ranked
        {
            frontend
                .model()
                .aside("[This game is unranked, so it earns no weekly points.]");
        }
        self.prompted = true;
        self.note_score(game);
        self.report_race(frontend, prompt).await;
        self.quitting.at_prompt(frontend.model());
        // A timer's prompts may come ten to the second.
        self.prompts_unsaved += usize::from(prompt.timeout.is_none());
        if !self.save_is_due() {
            return Ok(());
        }
        if !self.must_save_first() {
            frontend.present(prompt).await?;
        }
        let kept = self.keep_place(game, frontend.model()).await;
        if let Err(error) = &kept
            && !self.warned
        {
            let message = format!(
                "Your place and points cannot be stored just now: {error}.{}",
                self.assurance()
            );
            frontend.tell(&message).await?;
        }
        self.warned = kept.is_err();
        Ok(())
    }
}
