//! The news that a caller has not seen, and all that there is to read.

use std::sync::Arc;

use kit::widgets::message;
use term::{Ended, Session};
use tokio::task::spawn_blocking;

use super::stay::Call;
use crate::catalog::Door;
use crate::chronicle;
use crate::lobby::news::{self as page, Reading, Shelf};
use crate::news::{self, Document, Item, MAX_FILE};
use crate::store;

/// A guest is shown only the newest, since a guest is shown it on every call.
const GUEST_ITEMS: usize = 1;
/// How many sentences the daily news has.
const DAILY_REPORTS: u32 = 60;

impl Call<'_> {
    /// Shows a player each item that is new to them, the oldest first.
    pub async fn tell_news(&self, term: &mut Session) -> Result<(), Ended> {
        let mut items = self.news_items().await;
        let player = self.caller.who.player().map(|player| player.id);
        match player {
            _ if items.is_empty() => {}
            Some(id) => match self.store().read(move |db| store::news::seen(db, id)).await {
                Ok(seen) => items.retain(|item| !seen.contains(&item.id)),
                Err(_) => items.clear(),
            },
            None => items.truncate(GUEST_ITEMS),
        }
        let (settings, mut reading) = (self.settings.get(), true);
        for item in items.iter().rev() {
            // What the caller skips counts as seen. It stays on the news page.
            reading = reading && page::show_item(term, item, &settings.config.calendar).await?;
            if let Some((id, item)) = player.zip(Some(item.id)) {
                self.store()
                    .post(move |db| store::news::mark_seen(db, id, item));
            }
        }
        Ok(())
    }

    /// All that there is to read, or for a caller who came straight to a door, its share.
    pub async fn read_news_of(
        &self,
        term: &mut Session,
        only: Option<&Arc<Door>>,
    ) -> Result<(), Ended> {
        let (open, items) = (
            self.settings.get().catalog.on(self.node.id()).clone(),
            self.news_items().await,
        );
        let doors = only.map_or(&open[..], std::slice::from_ref);
        if items.is_empty() && doors.iter().all(|door| door.files().is_empty()) {
            return self.read_daily(term, only).await;
        }
        self.read_news(
            term,
            Shelf {
                has_daily: true,
                items: &items,
                doors,
            },
            only,
        )
        .await
    }

    /// Lets the caller choose from the `shelf` until they have had enough.
    pub async fn read_news(
        &self,
        term: &mut Session,
        shelf: Shelf<'_>,
        only: Option<&Arc<Door>>,
    ) -> Result<(), Ended> {
        let (settings, mut last) = (self.settings.get(), 0);
        let (calendar, art) = (&settings.config.calendar, settings.decor.lobby.as_ref());
        while let Some(reading) = page::choose(term, art, calendar, shelf, &mut last).await? {
            match reading {
                Reading::Daily => self.read_daily(term, only).await?,
                Reading::Item(item) => page::show_item(term, item, calendar).await.map(drop)?,
                Reading::File(door, index) => read_file(term, door, index).await?,
            }
        }
        Ok(())
    }

    async fn read_daily(&self, term: &mut Session, only: Option<&Arc<Door>>) -> Result<(), Ended> {
        let (settings, only) = (
            self.settings.get(),
            only.map(|door| door.info.name.to_string()),
        );
        let reading = self.store().read_long(move |db| {
            let (doors, calendar) = (&settings.catalog.open, &settings.config.calendar);
            chronicle::latest(db, doors, calendar, only.as_deref(), DAILY_REPORTS)
        });
        match reading.await {
            Ok(reports) => page::show_daily(term, &reports).await,
            Err(error) => message(term, &format!("The news cannot be read: {error}.")).await,
        }
    }

    async fn news_items(&self) -> Vec<Item> {
        let home = self.home.clone();
        spawn_blocking(move || news::items(&home))
            .await
            .unwrap_or_default()
    }
}

async fn read_file(term: &mut Session, door: &Arc<Door>, index: usize) -> Result<(), Ended> {
    let (title, path) = &door.files()[index];
    let (own_door, own_path) = (door.clone(), path.clone());
    let reading = spawn_blocking(move || {
        own_door
            .read_file(&own_path, MAX_FILE)
            .map(|bytes| Document::parse(&bytes))
    });
    let door = &door.info;
    match reading.await.unwrap_or_else(|panic| Err(panic.into())) {
        Ok(Some(document)) => page::show(term, &format!("{} · {title}", door.title), &document)
            .await
            .map(drop),
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
            tracing::warn!("cannot show {} of {}: {error}", path.display(), door.name);
            message(term, "That cannot be read. The sysop's log says why.").await
        }
        _ => {
            message(
                term,
                &format!("{} has written nothing there yet.", door.title),
            )
            .await
        }
    }
}
