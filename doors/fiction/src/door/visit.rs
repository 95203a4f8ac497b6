//! One visit to one story: finding the player's place, playing, and keeping the new place.

use std::sync::Arc;

use kit::widgets::{confirm, message, say};
use kit::{Ended, Host, HostError, Lock, TAKING_OVER, Terminal};
use zmachine::Machine;

use super::best_score::BestScore;
use super::options::Options;
use super::race::{self, Race};
use super::storage::{HostStorage, MachineSetup};
use super::{Fiction, place};
use crate::frontend::{Dumb, Frontend, Full};
use crate::game::{self, Playthrough, StoryEnd};
use crate::library::Entry;
use crate::model::Model;
use crate::slots::{Kind, Slots};

/// Where play begins.
#[derive(Clone, Debug)]
pub enum Start {
    /// At the player's place, or else at the beginning.
    Resume,
    /// At the save of this name.
    Slot(String),
    /// In this week's race, at the beginning or where the player's run was left.
    Race { goal: i64, afresh: bool },
}

/// Why play never began.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error(transparent)]
    Ended(#[from] Ended),
    #[error("{0}")]
    Because(String),
}

fn because(reason: impl ToString) -> Refusal {
    Refusal::Because(reason.to_string())
}

/// Keeps a player's other calls off a story's place and score. Two files may be one story, and
/// two releases may share a leaderboard, so both are locked.
pub async fn lock(
    host: &dyn Host,
    story_id: &str,
    leaderboard: &str,
) -> Result<[Lock; 2], HostError> {
    let take = async |name: String| {
        let busy = || HostError("you have it open on another node".to_owned());
        host.lock(&name).await?.ok_or_else(busy)
    };
    Ok([
        take(format!("story/{story_id}")).await?,
        take(format!("board/{}", text::fold(leaderboard))).await?,
    ])
}

impl Fiction {
    pub(super) async fn visit(
        &self,
        term: &mut Terminal,
        host: &dyn Host,
        options: &Options,
        entry: &Arc<Entry>,
        start: Start,
    ) -> Result<(), Ended> {
        match self.try_visit(term, host, options, entry, start).await {
            Ok(()) => Ok(()),
            Err(Refusal::Ended(ended)) => Err(ended),
            Err(reason) => {
                message(
                    term,
                    &format!("{} cannot be played: {reason}.", entry.title),
                )
                .await
            }
        }
    }

    async fn try_visit(
        &self,
        term: &mut Terminal,
        host: &dyn Host,
        options: &Options,
        entry: &Arc<Entry>,
        start: Start,
    ) -> Result<(), Refusal> {
        let story_id = entry.id.as_ref().map_err(because)?;
        let locking = lock(host, story_id, &entry.title);
        let _locks = term.wait_for(TAKING_OVER, locking).await.map_err(because)?;
        let opened = self.library.open(entry).await.map_err(because)?;
        let best = BestScore::load(host, story_id, &entry.title)
            .await
            .map_err(because)?;
        let (race, stored) = if let Start::Race { goal, afresh } = start {
            let under_way = race::under_way(host, story_id).await.map_err(because)?;
            let (run, place) = under_way.filter(|_| !afresh).unzip();
            (Some(Race::new(host, entry, goal, run)), place)
        } else {
            (
                None,
                host.load(&place::key(story_id)).await.map_err(because)?,
            )
        };
        let setup = MachineSetup {
            options: options.machine(&opened, self.patience),
            chosen_seed: options.chosen_seed().filter(|_| race.is_none()),
            story: opened.story,
        };
        let Some((mut game, model)) = begin(term, host, story_id, &setup, start, stored).await?
        else {
            return Ok(());
        };
        let version = setup.story.version();
        let storage = &mut HostStorage::new(
            host,
            story_id,
            setup,
            self.quota,
            best,
            entry.score_global(),
            race,
        );
        if options.line_by_line || term.look().is_plain() {
            let (settings, unknown) = options.dumb(version);
            say(
                term,
                "\nType \\X to exit and keep your place, or \\help for more.\n",
            );
            for command in unknown {
                say(
                    term,
                    &format!("Your options have an unknown command: {command}"),
                );
            }
            let mut frontend = Dumb::new(term, model, settings, options.bounds());
            Ok(play(&mut game, &mut frontend, storage).await?)
        } else {
            let mut frontend = Full::new(term, model, options.full(&entry.title), options.bounds());
            Ok(play(&mut game, &mut frontend, storage).await?)
        }
    }
}

/// The game to play and its screen, unless the player thinks better of it. `stored` is their place.
async fn begin(
    term: &mut Terminal,
    host: &dyn Host,
    story_id: &str,
    setup: &MachineSetup,
    start: Start,
    stored: Option<Vec<u8>>,
) -> Result<Option<(Playthrough, Model)>, Refusal> {
    let story = setup.story.clone();
    let (game, question) = match (start, stored) {
        (Start::Resume | Start::Race { .. }, None) => (setup.new_game(host), None),
        (Start::Resume | Start::Race { .. }, Some(value)) => {
            match place::decode(&value, story, setup.options(host)) {
                Ok(resumed) => return Ok(Some(resumed)),
                Err(why) => {
                    let question =
                        format!("Your place cannot be used: {why}. Start the story again?");
                    (setup.new_game(host), Some(question))
                }
            }
        }
        (Start::Slot(name), stored) => {
            let slots = Slots {
                host,
                story_id,
                kind: Kind::Save,
            };
            let kept = slots.load(&name).await.map_err(because)?;
            let mut game = Playthrough::restored(Machine::new(story, setup.options(host)), true);
            game.restore(&kept).map_err(because)?;
            let question =
                stored.map(|_| format!("Give up your place, and go on from \"{name}\"?"));
            (game, question)
        }
    };
    if let Some(question) = question
        && !confirm(term, &question, false).await?
    {
        return Ok(None);
    }
    Ok(Some((game, Model::new(&setup.story, term.size()))))
}

async fn play(
    game: &mut Playthrough,
    frontend: &mut impl Frontend,
    storage: &mut HostStorage<'_>,
) -> Result<(), Ended> {
    let outcome = game::play(game, frontend, storage).await;
    // Memory that a broken story has scribbled on is no evidence of a score.
    let is_broken = matches!(outcome, Ok(StoryEnd::Broken(_)));
    if storage.prompted && !is_broken {
        game.follow_turns(false);
        storage.note_score(game);
    }
    if let Some(result) = storage.record_race().await {
        frontend.model().aside(&format!("[{result}]"));
    }
    if outcome == Ok(StoryEnd::Finished)
        && let Some(place) = storage.quitting.take_place()
    {
        // Stored before the question, which a hang-up may leave unanswered.
        let mut stored = storage.put_place(place).await;
        if !frontend.yes_or_no("Keep your place?", true).await? {
            stored = storage.drop_place().await;
        }
        return report(frontend, storage, stored).await;
    }
    let stored = if outcome == Ok(StoryEnd::Finished) {
        storage.drop_place().await
    } else if !is_broken && !game.is_busy() {
        storage.keep_place(game, frontend.model()).await
    } else if let Some(place) = place::before_turn(game, frontend.model()) {
        storage.put_place(place).await
    } else if is_broken && !storage.prompted {
        // A place from which the story breaks before any prompt would be a trap.
        storage.drop_place().await
    } else {
        storage.settle().await
    };
    match outcome? {
        StoryEnd::Left => {}
        StoryEnd::Finished => frontend.finish(true).await?,
        StoryEnd::Broken(reason) => {
            frontend
                .tell(&format!("The game cannot go on: {reason}."))
                .await?
        }
    }
    report(frontend, storage, stored).await
}

async fn report(
    frontend: &mut impl Frontend,
    storage: &HostStorage<'_>,
    stored: Result<(), HostError>,
) -> Result<(), Ended> {
    let Err(error) = stored else {
        return Ok(());
    };
    let assurance = storage.assurance();
    let message = format!("Your place and points are not stored yet: {error}.{assurance}");
    frontend.tell(&message).await
}
