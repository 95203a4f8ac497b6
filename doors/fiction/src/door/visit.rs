//! One sitting with one story: finding the player's place, playing, and keeping the new place.

use std::sync::Arc;

use kit::widgets::{confirm, message};
use kit::{Ended, Host, HostError, Lock, Terminal};
use zmachine::Machine;

use super::keeper::{BoardKeeper, Recipe};
use super::ledger::Ledger;
use super::options::Options;
use super::{Fiction, place};
use crate::THEME;
use crate::face::{Dumb, Face, Full};
use crate::game::{self, Game, Outcome};
use crate::library::Entry;
use crate::model::Model;
use crate::slots::{Kind, Slots};

/// Where a sitting begins.
#[derive(Clone, Debug)]
pub enum Start {
    /// At the player's place, or else at the beginning.
    Resume,
    /// At the save of this name.
    Slot(String),
}

/// Why a sitting never began.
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
/// two releases may share a board, so both are locked.
pub async fn lock(host: &dyn Host, story_id: &str, board: &str) -> Result<[Lock; 2], HostError> {
    let take = async |name: String| {
        let busy = || HostError("you have it open on another node".to_owned());
        host.lock(&name).await?.ok_or_else(busy)
    };
    Ok([
        take(format!("story/{story_id}")).await?,
        take(format!("board/{}", text::fold(board))).await?,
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
        match self.sit(term, host, options, entry, start).await {
            Ok(()) => Ok(()),
            Err(Refusal::Ended(ended)) => Err(ended),
            Err(reason) => {
                message(
                    term,
                    THEME,
                    &format!("{} cannot be played: {reason}.", entry.title),
                )
                .await
            }
        }
    }

    async fn sit(
        &self,
        term: &mut Terminal,
        host: &dyn Host,
        options: &Options,
        entry: &Arc<Entry>,
        start: Start,
    ) -> Result<(), Refusal> {
        let story_id = entry.id.as_ref().map_err(because)?;
        let _locks = lock(host, story_id, &entry.title).await.map_err(because)?;
        let opened = self.library.open(entry).await.map_err(because)?;
        let ledger = Ledger::load(host, story_id, &entry.title)
            .await
            .map_err(because)?;
        let recipe = Recipe {
            options: options.machine(&opened, self.patience),
            chosen_seed: options.chosen_seed(),
            story: opened.story,
        };
        let Some((mut game, model)) = Box::pin(begin(term, host, story_id, &recipe, start)).await?
        else {
            return Ok(());
        };
        let version = recipe.story.version();
        let keeper = &mut BoardKeeper::new(
            host,
            story_id,
            recipe,
            self.quota,
            ledger,
            entry.score_global(),
        );
        if options.line_by_line || term.look().is_plain() {
            let (settings, unknown) = options.dumb(version);
            term.println("\nType \\X to exit and keep your place, or \\help for more.\n");
            for command in unknown {
                term.println(&format!("Your options have an unknown command: {command}"));
            }
            let mut face = Dumb::new(term, model, settings, options.bounds());
            Ok(play(&mut game, &mut face, keeper).await?)
        } else {
            let mut face = Full::new(term, model, options.full(&entry.title), options.bounds());
            Ok(play(&mut game, &mut face, keeper).await?)
        }
    }
}

/// The game to play and its screen, unless the player thinks better of it.
async fn begin(
    term: &mut Terminal,
    host: &dyn Host,
    story_id: &str,
    recipe: &Recipe,
    start: Start,
) -> Result<Option<(Game, Model)>, Refusal> {
    let stored = host.load(&place::key(story_id)).await.map_err(because)?;
    let story = recipe.story.clone();
    let (game, question) = match (start, stored) {
        (Start::Resume, None) => (recipe.new_game(host), None),
        (Start::Resume, Some(value)) => match place::decode(&value, story, recipe.options(host)) {
            Ok(resumed) => return Ok(Some(resumed)),
            Err(why) => {
                let question = format!("Your place cannot be used: {why}. Start the story again?");
                (recipe.new_game(host), Some(question))
            }
        },
        (Start::Slot(name), stored) => {
            let slots = Slots {
                host,
                story_id,
                kind: Kind::Save,
            };
            let kept = slots.load(&name).await.map_err(because)?;
            let mut machine = Machine::new(story, recipe.options(host));
            machine.restore(&kept.bytes).map_err(because)?;
            let question =
                stored.map(|_| format!("Give up your place, and go on from \"{name}\"?"));
            (
                Game {
                    machine,
                    ranked: kept.ranked,
                },
                question,
            )
        }
    };
    if let Some(question) = question
        && !confirm(term, THEME, &question, false).await?
    {
        return Ok(None);
    }
    Ok(Some((game, Model::new(&recipe.story, term.size()))))
}

async fn play(
    game: &mut Game,
    face: &mut impl Face,
    keeper: &mut BoardKeeper<'_>,
) -> Result<(), Ended> {
    let outcome = game::play(game, face, keeper).await;
    // Memory that a broken story has scribbled on is no evidence of a score.
    if keeper.prompted && !matches!(outcome, Ok(Outcome::Broken(_))) {
        keeper.note_score(game, face.model());
    }
    if outcome == Ok(Outcome::Finished)
        && let Some(place) = keeper.quitting.take_place()
    {
        // Stored before the question, which a hang-up may leave unanswered.
        let mut stored = keeper.put_place(place).await;
        if !face.yes_or_no("Keep your place?", true).await? {
            stored = keeper.drop_place().await;
        }
        return report(face, stored).await;
    }
    let stored = match &outcome {
        Err(_) | Ok(Outcome::Left) => keeper.keep_place(game, face.model()).await,
        Ok(Outcome::Broken(_)) if keeper.prompted => keeper.settle().await,
        // A place from which the story breaks before any prompt would be a trap.
        Ok(Outcome::Finished | Outcome::Broken(_)) => keeper.drop_place().await,
    };
    match outcome? {
        Outcome::Left => {}
        Outcome::Finished => face.finish(true).await?,
        Outcome::Broken(reason) => {
            face.tell(&format!("The game cannot go on: {reason}."))
                .await?
        }
    }
    report(face, stored).await
}

async fn report(face: &mut impl Face, stored: Result<(), HostError>) -> Result<(), Ended> {
    match stored {
        Ok(()) => Ok(()),
        Err(error) => {
            face.tell(&format!(
                "Your place and points could not be stored: {error}."
            ))
            .await
        }
    }
}
