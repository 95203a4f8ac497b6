//! A player's saves as the sysop sees them: listed, and exported or imported as Quetzal.
//!
//! Each function takes a host that is bound to the player, and the door's folder. A story is
//! named by its title, or by its file's name with or without the type.

use std::sync::Arc;

use kit::{Folder, Host, HostError, Moment};
use zmachine::Story;

use crate::built_in;
use crate::game::StoredFile;
use crate::library::{Entry, Library};
use crate::slots::{self, Kind, Slots, slot_name};
pub use crate::slots::{Quota, SlotError};

/// One named save.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Save {
    /// The story's title, or its release, serial and checksum if its file is gone.
    pub story: String,
    pub slot: String,
    pub bytes: usize,
    pub saved: Moment,
}

/// Why a save cannot be exported or imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("there is no story called \"{name}\"; the stories are: {known}")]
    NoStory { name: String, known: String },
    #[error("more than one story is called \"{0}\"; give the name of its file")]
    Ambiguous(String),
    #[error("{story} cannot be used: {problem}")]
    BadStory { story: String, problem: String },
    #[error(transparent)]
    BadSave(#[from] zmachine::SaveError),
    #[error(transparent)]
    Slot(#[from] SlotError),
}

/// All the player's named saves, by story and slot.
pub async fn list(host: &dyn Host, folder: Arc<dyn Folder>) -> Result<Vec<Save>, HostError> {
    let entries = Library::new(folder).entries().await;
    let saves = slots::all(host, Kind::Save).await?.into_iter().map(|slot| {
        let is_its_story = |entry: &&Arc<Entry>| entry.id.as_ref() == Ok(&slot.story_id);
        let entry = entries.iter().find(is_its_story);
        Save {
            story: entry.map_or(slot.story_id, |entry| entry.title.clone()),
            slot: slot.name,
            bytes: slot.bytes,
            saved: slot.saved,
        }
    });
    let mut saves: Vec<Save> = saves.collect();
    saves.sort_by(|a, b| (&a.story, &a.slot).cmp(&(&b.story, &b.slot)));
    Ok(saves)
}

/// One save as a Quetzal file.
pub async fn export(
    host: &dyn Host,
    folder: Arc<dyn Folder>,
    story: &str,
    slot: &str,
) -> Result<Vec<u8>, Error> {
    let stored = slots::all(host, Kind::Save).await;
    let stored = stored.map_err(SlotError::from)?;
    // A save outlives its story's file, and is then listed under the story's id.
    let story_id = match stored.iter().any(|slot| slot.story_id == story) {
        true => story.to_owned(),
        false => find(&Library::new(folder), story).await?.1,
    };
    let saves = saves_of(host, &story_id);
    Ok(saves.load(&slot_name(slot)?).await?.bytes)
}

/// Fills or replaces a slot with a Quetzal file. A game that is restored from it is unranked.
pub async fn import(
    host: &dyn Host,
    folder: Arc<dyn Folder>,
    quota: Quota,
    story: &str,
    slot: &str,
    file: Vec<u8>,
) -> Result<(), Error> {
    let library = Library::new(folder);
    let (entry, story_id) = find(&library, story).await?;
    let opened = library.open(&entry).await;
    let opened = opened.map_err(|problem| bad_story(&entry, problem))?;
    let check = |story: Arc<Story>| story.check_save(&file);
    check(opened.story.clone())
        .or_else(|error| built_in::in_another_release(&opened.story, error, check))?;
    let kept = StoredFile {
        bytes: file,
        ranked: false,
        moves: None,
    };
    let saves = saves_of(host, &story_id);
    Ok(saves.store(&slot_name(slot)?, &kept, quota).await?)
}

fn saves_of<'a>(host: &'a dyn Host, story_id: &'a str) -> Slots<'a> {
    Slots {
        host,
        story_id,
        kind: Kind::Save,
    }
}

/// A story and its id.
async fn find(library: &Arc<Library>, name: &str) -> Result<(Arc<Entry>, String), Error> {
    let entries = library.entries().await;
    let mut called = entries.iter().filter(|entry| entry.is_called(name));
    let Some(entry) = called.next() else {
        let titles: Vec<&str> = entries.iter().map(|entry| &*entry.title).collect();
        return Err(Error::NoStory {
            name: name.to_owned(),
            known: titles.join(", "),
        });
    };
    if called.any(|other| other.id != entry.id) {
        return Err(Error::Ambiguous(name.to_owned()));
    }
    match &entry.id {
        Ok(id) => Ok((entry.clone(), id.clone())),
        Err(problem) => Err(bad_story(entry, problem.clone())),
    }
}

fn bad_story(entry: &Entry, problem: String) -> Error {
    let story = entry.title.clone();
    Error::BadStory { story, problem }
}
