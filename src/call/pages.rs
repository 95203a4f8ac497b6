//! A caller's way through the lobby: reading what each page shows, and acting on the choice.

use std::sync::Arc;

use chrono::Days;
use kit::widgets::message;
use term::{Ended, Session, Visibility};

use super::stay::Call;
use super::tables;
use crate::catalog::{Catalog, Directory, Door};
use crate::ids::Via;
use crate::inbox::Calls;
use crate::lobby::menu::{self, Choice, Lobby};
use crate::lobby::news::Shelf;
use crate::lobby::panels::Favourites;
use crate::lobby::who::Callers;
use crate::lobby::{Stop, category, goodbye, preferences, search, watch};
use crate::nodes::Presence;
use crate::settings::Settings;
use crate::store::{Store, players, visits, wall};
use crate::talk::Talker;

/// What is popular is what was played most today and on so many days before.
const POPULAR_DAYS: u64 = 6;
/// The room for a writer's name in the lobby.
const GRAFFITI_NAME: usize = 16;

/// Where a caller goes from the lobby.
pub(super) enum Next {
    /// With the settings that it belongs to.
    Door(Arc<Door>, Arc<Settings>),
    LogIn,
    Goodbye,
}

impl Call<'_> {
    /// Shows pages until the caller leaves them.
    pub async fn lobby(&mut self, term: &mut Session) -> Result<Next, Stop> {
        loop {
            let (settings, node) = (self.settings.get(), self.node.id());
            term.set_theme(settings.decor.themes.board());
            let directory = settings.catalog.directory(self.store(), node).await;
            let favourites = self.favourites(&directory, &settings).await;
            let open = self.trail.category.clone();
            let open = directory
                .categories()
                .find(|category| open.as_ref() == Some(&category.name));
            let last_door = self.trail.doors().next().cloned();
            let mut choice = match open {
                Some(open) => {
                    let art = settings.decor.lobby.as_ref();
                    category::choose(term, art, open, last_door.as_deref()).await?
                }
                None => {
                    let week = settings.config.calendar.week();
                    let graffiti = self.graffiti(&settings).await;
                    let lobby = Lobby {
                        art: settings.decor.lobby.as_ref(),
                        board: &settings.config.board,
                        who: &self.caller.who,
                        node,
                        directory: &directory,
                        favourites: &favourites,
                        leaders: &tables::leaders(self.store(), &directory, &favourites, week)
                            .await,
                        graffiti: graffiti.as_deref(),
                        unread: self.talker().map(Talker::unread),
                        // A local door has no other caller in its process.
                        can_watch: self.connection.via != Via::Door,
                        last_door: last_door.as_deref(),
                    };
                    menu::choose(term, &lobby).await?
                }
            };
            if let Choice::Find = choice {
                let found = search::find(term, &directory, &favourites).await?;
                choice = found.map_or(Choice::Find, Choice::Door);
            }
            let store = &self.services.store;
            match choice {
                Choice::Door(listed) => {
                    return Ok(Next::Door(listed.door.clone(), settings.clone()));
                }
                Choice::Category(category) => self.trail.category = Some(category.name.clone()),
                Choice::Back => self.trail.category = None,
                Choice::Find => {}
                Choice::News => match open {
                    Some(open) => {
                        let doors =
                            Vec::from_iter(open.doors.iter().map(|listed| listed.door.clone()));
                        self.read_news(
                            term,
                            Shelf {
                                has_daily: false,
                                items: &[],
                                doors: &doors,
                            },
                            None,
                        )
                        .await?;
                    }
                    None => self.read_news_of(term, None).await?,
                },
                Choice::People => self.meet_people(term, None).await?,
                Choice::Scores => self.show_scores(term, &settings, &directory).await?,
                Choice::HallOfFame => self.show_hall(term, &settings).await?,
                Choice::Who => {
                    let everyone = self.nodes.list().await;
                    let callers = callers(store, &settings.catalog, everyone).await;
                    let wants_to_write = callers.show(term, node, self.talker().is_some()).await?;
                    drop(callers);
                    if wants_to_write {
                        Box::pin(self.send_a_line(term)).await?;
                    }
                }
                Choice::Talk => Box::pin(self.talk_menu(term)).await?,
                Choice::Watch => self.watch(term, &settings.catalog).await?,
                Choice::Preferences => {
                    if preferences::edit(term).await? {
                        self.store_preferences(term).await;
                    }
                }
                Choice::Password => self.change_password(term).await?,
                Choice::LogIn => return Ok(Next::LogIn),
                Choice::Goodbye => {
                    self.note_messages_seen(term);
                    goodbye::show(term, &settings).await;
                    return Ok(Next::Goodbye);
                }
            }
        }
    }

    /// The latest line on the wall, if there is a wall and it can be read.
    async fn graffiti(&self, settings: &Settings) -> Option<String> {
        settings.config.community.wall_lines?;
        let line = self
            .store()
            .read(|db| wall::latest(db, 1))
            .await
            .ok()?
            .pop()?;
        Some(format!("{}: {}", line.by.who(GRAFFITI_NAME), line.text))
    }

    /// Empty for a small lobby, or as far as the database cannot say: the lobby works without.
    async fn favourites<'a>(
        &self,
        directory: &'a Directory,
        settings: &Settings,
    ) -> Favourites<'a> {
        if !directory.is_large() {
            return Favourites::default();
        }
        let player = self.caller.who.player().map(|player| player.id);
        let since = settings.config.calendar.now().date_naive() - Days::new(POPULAR_DAYS);
        let reading = self.store().read(move |db| {
            let recent = player.map(|id| visits::recent(db, id)).transpose()?;
            Ok((recent.unwrap_or_default(), visits::popular(db, since)?))
        });
        let (mut earlier, popular) = reading.await.unwrap_or_default();
        // This call's own visits may still be on their way to the database.
        earlier.retain(|door| self.trail.doors().all(|own| own != door));
        Favourites {
            recent: directory.named(self.trail.doors().chain(&earlier)),
            popular: directory.named(&popular),
        }
    }

    /// Whoever else knew the old password may be on, so the player's other calls end.
    async fn change_password(&self, term: &mut Session) -> Result<(), Stop> {
        if let Some(player) = self.caller.who.player()
            && self.login.change_password(term, player).await?
        {
            let (id, except) = (player.id, Some(self.node.id()));
            let others = Calls::Player { id, except };
            self.nodes.end(others, Ended::PasswordChanged);
            message(term, "Your password is changed.").await?;
        }
        Ok(())
    }

    async fn watch(&self, term: &mut Session, catalog: &Catalog) -> Result<(), Ended> {
        let (nodes, needs) = (self.nodes, Visibility::Public);
        let callers = callers(self.store(), catalog, nodes.here()).await;
        let Some(node) = watch::choose(term, &callers).await? else {
            return Ok(());
        };
        // The list has a record for every caller, and watching may last a long time.
        drop(callers);
        term.set_in_game(true);
        let followed = watch::follow(term, node, nodes.watch(node, needs), needs).await;
        term.set_in_game(false);
        if let Some(why) = followed? {
            message(term, why).await?;
        }
        Ok(())
    }
}

/// If the database cannot say whether the board has a BBS, tags are shown: that is the safe side.
async fn callers<'a>(store: &Store, catalog: &'a Catalog, on: Vec<Presence>) -> Callers<'a> {
    let board_has_bbs = store.read(players::board_has_bbs).await.unwrap_or(true);
    Callers {
        on,
        board_has_bbs,
        catalog,
    }
}
