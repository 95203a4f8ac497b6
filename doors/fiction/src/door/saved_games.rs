//! The page of a player's places and named saves, from which they are loaded or deleted.

use std::sync::Arc;

use kit::widgets::{Menu, confirm, message};
use kit::{Change, Ended, Host, HostError, Line, Rect, Screen, Terminal};

use super::art::{COTTAGE_SIZE, landscape};
use super::pager::Pager;
use super::visit::{Start, lock};
use super::{framed, place};
use crate::library::Entry;
use crate::slots::{self, Kind, Quota, Slot};

const PER_PAGE: usize = 9;
/// The columns for a story's title and a save's name: in full, and in ever narrower windows.
const COLUMNS: [(usize, usize); 4] = [(26, 24), (17, 19), (14, 16), (11, 12)];

/// A place, a save or a story's data file, and its story if that is still here.
#[derive(Clone)]
struct Row {
    slot: Slot,
    /// `None` for a place.
    kind: Option<Kind>,
    entry: Option<Arc<Entry>>,
}

impl Row {
    fn story(&self) -> &str {
        let entry = self.entry.as_ref();
        entry.map_or("(story removed)", |entry| &entry.title)
    }

    fn name(&self) -> &str {
        self.kind.map_or("(your place)", |_| &self.slot.name)
    }

    fn date(&self) -> String {
        self.slot.saved.format("%e %b %H:%M").to_string()
    }

    fn label(&self, (story_width, name_width): (usize, usize)) -> String {
        let story = text::shorten(self.story(), story_width);
        let name = text::shorten(self.name(), name_width);
        format!("{story:story_width$}  {name:name_width$}")
    }
}

#[derive(Clone)]
enum Pick {
    Row(Row),
    More,
    Back,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Play,
    Delete,
    Back,
}

/// Returns what the player chose to play, if anything.
pub async fn run(
    term: &mut Terminal,
    host: &dyn Host,
    entries: &[Arc<Entry>],
    quota: Quota,
) -> Result<Option<(Arc<Entry>, Start)>, Ended> {
    let mut page = 0;
    loop {
        let rows = match rows(host, entries).await {
            Ok(rows) => rows,
            Err(error) => {
                message(term, &format!("Your saves cannot be read: {error}.")).await?;
                return Ok(None);
            }
        };
        let pager = Pager::new(rows.len(), PER_PAGE, page);
        match list(term, &rows, &pager, quota).await? {
            Pick::Back => return Ok(None),
            Pick::More => page = pager.next(),
            Pick::Row(row) => match (action(term, &row).await?, row.entry.clone()) {
                (Action::Play, Some(entry)) if row.kind.is_none() => {
                    return Ok(Some((entry, Start::Resume)));
                }
                (Action::Play, Some(entry)) => {
                    return Ok(Some((entry, Start::Slot(row.slot.name))));
                }
                (Action::Delete, _) => delete(term, host, &row).await?,
                _ => {}
            },
        }
    }
}

async fn rows(host: &dyn Host, entries: &[Arc<Entry>]) -> Result<Vec<Row>, HostError> {
    let row = |kind, slot: Slot| {
        let entry = entries
            .iter()
            .find(|entry| entry.id.as_ref() == Ok(&slot.story_id));
        Row {
            entry: entry.cloned(),
            kind,
            slot,
        }
    };
    let mut rows: Vec<Row> = place::list(host)
        .await?
        .into_iter()
        .map(|slot| row(None, slot))
        .collect();
    for kind in [Kind::Save, Kind::Data] {
        rows.extend(
            slots::all(host, kind)
                .await?
                .into_iter()
                .map(|slot| row(Some(kind), slot)),
        );
    }
    Ok(rows)
}

async fn list(
    term: &mut Terminal,
    rows: &[Row],
    pager: &Pager,
    quota: Quota,
) -> Result<Pick, Ended> {
    let counted = rows.iter().filter(|row| row.kind.is_some());
    let used = counted
        .map(|row| row.slot.bytes)
        .sum::<usize>()
        .div_ceil(1024);
    let usage = format!(
        "You have used {used} of {} KB, and may keep {} saves of each story.",
        quota.bytes / 1024,
        quota.slots
    );
    let mut menu = Menu::new("Saved games").intro(&usage);
    // The columns are no wider than what is in them, which leaves room for the dates.
    let longest = |part: fn(&Row) -> &str| {
        let lengths = pager.page(rows).map(|(_, row)| part(row).chars().count());
        lengths.max().unwrap_or(0)
    };
    let (stories, names) = (longest(Row::story), longest(Row::name));
    let [full, narrower @ ..] = COLUMNS.map(|(story, name)| (story.min(stories), name.min(names)));
    for (key, row) in pager.page(rows) {
        menu = menu
            .item(key, row.label(full), Pick::Row(row.clone()))
            .detail(row.date());
        for columns in narrower {
            menu = menu.or_shorter(row.label(columns));
        }
    }
    let mut menu = pager
        .offer_more(menu, "More", Pick::More)
        .item('Q', "Back", Pick::Back);
    let empty = "Nothing is saved yet. In a story, press Esc and choose Save.".to_owned();
    let notes = [if rows.is_empty() { empty } else { usage }];
    menu.run(term, |screen| backdrop(screen, &notes, pager.rows() + 1))
        .await
}

fn backdrop(screen: &mut Screen, notes: &[String], rows: usize) -> Rect {
    let style = screen.theme().faint;
    let notes = Vec::from_iter(notes.iter().map(|note| Line::new(style, note)));
    let picture = framed::Picture {
        rows: COTTAGE_SIZE.height,
        draw: landscape,
    };
    framed::page(screen, "Saved games", picture, &notes, rows)
}

async fn action(term: &mut Terminal, row: &Row) -> Result<Action, Ended> {
    let notes = [row.story(), row.name(), row.date().trim()].map(str::to_owned);
    let mut menu = Menu::new(format!("{} {}", row.story(), row.name()));
    if row.entry.is_some() && row.kind != Some(Kind::Data) {
        menu = menu.item('P', "Play from here", Action::Play);
    }
    let mut menu = menu
        .item('D', "Delete", Action::Delete)
        .item('Q', "Back", Action::Back);
    menu.run(term, |screen| backdrop(screen, &notes, 3)).await
}

async fn delete(term: &mut Terminal, host: &dyn Host, row: &Row) -> Result<(), Ended> {
    if !confirm(term, "Delete it for good?", false).await? {
        return Ok(());
    }
    let deleted = async {
        let _locks = match &row.entry {
            Some(entry) => Some(lock(host, &row.slot.story_id, &entry.title).await?),
            None => None,
        };
        host.commit(Change::default().delete(&row.slot.key)).await
    };
    match deleted.await {
        Ok(()) => Ok(()),
        Err(error) => message(term, &format!("Not deleted: {error}.")).await,
    }
}
