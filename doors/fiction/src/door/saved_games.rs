//! The page of a player's places and named saves, from which they are loaded or deleted.

use std::sync::Arc;

use kit::widgets::{self, Menu, confirm, message};
use kit::{Change, Ended, Host, HostError, Rect, Style, Terminal, art};

use super::pager::Pager;
use super::place;
use super::visit::{Start, lock};
use crate::DOOR;
use crate::library::Entry;
use crate::slots::{self, Kind, Quota, Slot};

const PER_PAGE: usize = 9;
const LIST: Rect = Rect::new(4, 6, 72, PER_PAGE + 2);
const KEYS: &str = "{Arrows} Choose   {Enter} Open   {Q} Back";

/// A place, a save or a story's data file, and its story if that is still here.
#[derive(Clone)]
struct Row {
    slot: Slot,
    /// `None` for a place.
    kind: Option<Kind>,
    entry: Option<Arc<Entry>>,
}

impl Row {
    fn label(&self) -> String {
        let story = self
            .entry
            .as_ref()
            .map_or("(story removed)", |entry| &entry.title);
        let name = if self.kind.is_some() {
            &self.slot.name
        } else {
            "(your place)"
        };
        format!("{:26}  {:24}", text::fit(story, 26), text::fit(name, 24))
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
    for (key, row) in pager.page(rows) {
        let saved = row.slot.saved.format("%e %b %H:%M").to_string();
        menu = menu
            .item(key, row.label(), Pick::Row(row.clone()))
            .detail(saved);
    }
    let mut menu = pager
        .offer_more(menu, "More", Pick::More)
        .item('Q', "Back", Pick::Back);
    menu.run(term, |screen| {
        backdrop(screen, "Saved games");
        screen.centered(LIST.y + LIST.height + 3, &usage, Style::NORMAL);
        LIST
    })
    .await
}

fn backdrop(screen: &mut kit::Screen, title: &str) -> Rect {
    widgets::chrome(screen, &DOOR.title, KEYS);
    let frame = Rect::new(LIST.x - 2, LIST.y - 2, LIST.width + 4, LIST.height + 4);
    art::panel(screen, frame, title);
    LIST
}

async fn action(term: &mut Terminal, row: &Row) -> Result<Action, Ended> {
    let title = text::clean(&row.label());
    let mut menu = Menu::new(&title);
    if row.entry.is_some() && row.kind != Some(Kind::Data) {
        menu = menu.item('P', "Play from here", Action::Play);
    }
    let mut menu = menu
        .item('D', "Delete", Action::Delete)
        .item('Q', "Back", Action::Back);
    menu.run(term, |screen| backdrop(screen, &title)).await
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
