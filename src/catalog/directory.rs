//! The doors as the lobby lists them: in categories, in order, and with their keys.

use std::collections::HashMap;
use std::sync::Arc;

use super::keys::{self, Claim};
use super::{Door, Doors};
use crate::config::{LobbyConfig, OwnKey};
use crate::store::lobby_keys::ChosenKey;

/// A lobby with more doors than this has search, and lists what is recent and popular.
const FEW_DOORS: usize = 4;

/// The lobby's own entries.
#[derive(Clone)]
pub struct Directory(pub Vec<Entry>);

#[derive(Clone)]
pub enum Entry {
    Door(Listed),
    Category(Category),
}

#[derive(Clone)]
pub struct Listed {
    pub door: Arc<Door>,
    /// In its own menu.
    pub key: String,
    /// All that is typed to reach it from the lobby.
    pub keys: String,
}

#[derive(Clone)]
pub struct Category {
    pub name: String,
    pub blurb: String,
    pub key: String,
    pub doors: Vec<Listed>,
}

impl Directory {
    /// Keeps to the `stored` keys, and also returns those that it had to choose.
    pub(super) fn new(
        doors: &Doors,
        config: &LobbyConfig,
        stored: &[ChosenKey],
    ) -> (Self, Vec<ChosenKey>) {
        let mut entries = arrange(doors, config);
        // Categories choose first, so that they get single keys.
        let mut by_need = Vec::from_iter(&mut entries);
        by_need.sort_by_key(|entry| matches!(entry, Entry::Door(_)));
        let claims = Vec::from_iter(by_need.iter().map(|entry| match entry {
            Entry::Door(listed) => listed.claim(),
            Entry::Category(category) => category.claim(config),
        }));
        let (keys, mut chosen) = keys::assign("", &claims, stored, &switched_off(config, ""));
        for (entry, key) in by_need.into_iter().zip(keys) {
            match entry {
                Entry::Door(listed) => (listed.key, listed.keys) = (key.clone(), key),
                Entry::Category(category) => chosen.extend(category.set_keys(key, stored, config)),
            }
        }
        (Self(entries), chosen)
    }

    /// What a node lists whose own versions of the doors are `open`.
    pub(super) fn of(&self, open: &Doors) -> Self {
        let open = HashMap::<_, _>::from_iter(open.iter().map(|door| (&door.info.name, door)));
        let own = |listed: &Listed| {
            let door = *open.get(&listed.door.info.name)?;
            Some(Listed {
                door: door.clone(),
                ..listed.clone()
            })
        };
        let entries = self.0.iter().filter_map(|entry| match entry {
            Entry::Door(listed) => own(listed).map(Entry::Door),
            Entry::Category(category) => {
                let doors = Vec::from_iter(category.doors.iter().filter_map(own));
                (!doors.is_empty()).then(|| {
                    Entry::Category(Category {
                        doors,
                        ..category.clone()
                    })
                })
            }
        });
        Self(entries.collect())
    }

    /// Every door, in the lobby's order.
    pub fn doors(&self) -> impl Iterator<Item = &Listed> {
        self.0.iter().flat_map(Entry::doors)
    }

    /// The doors of these names, in that order.
    pub fn named<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Vec<&Listed> {
        let by_name = self.doors().map(|listed| (&*listed.door.info.name, listed));
        let by_name = HashMap::<_, _>::from_iter(by_name);
        let find = |name: &String| by_name.get(&**name).copied();
        names.into_iter().filter_map(find).collect()
    }

    pub fn categories(&self) -> impl Iterator<Item = &Category> {
        self.0.iter().filter_map(|entry| match entry {
            Entry::Category(category) => Some(category),
            Entry::Door(_) => None,
        })
    }

    pub fn is_large(&self) -> bool {
        self.0.len() > FEW_DOORS || self.categories().next().is_some()
    }
}

impl Entry {
    pub fn doors(&self) -> &[Listed] {
        match self {
            Self::Door(listed) => std::slice::from_ref(listed),
            Self::Category(category) => &category.doors,
        }
    }
}

impl Listed {
    fn claim(&self) -> Claim<'_> {
        Claim {
            entry: self.door.info.name.to_string(),
            own: own_key(self.door.placement.key.as_ref()),
            built_in: self.door.info.key,
            liked: None,
        }
    }
}

impl Category {
    fn claim<'a>(&self, config: &'a LobbyConfig) -> Claim<'a> {
        let initial = self.name.chars().next().filter(char::is_ascii_alphabetic);
        Claim {
            entry: category_entry(&self.name),
            own: own_key(config.category(&self.name).and_then(|own| own.key.as_ref())),
            built_in: None,
            liked: initial.map(|letter| letter.to_ascii_uppercase()),
        }
    }

    fn set_keys(
        &mut self,
        key: String,
        stored: &[ChosenKey],
        config: &LobbyConfig,
    ) -> Vec<ChosenKey> {
        let claims = Vec::from_iter(self.doors.iter().map(Listed::claim));
        let menu = text::fold(&self.name);
        let (keys, chosen) = keys::assign(&menu, &claims, stored, &switched_off(config, &menu));
        for (listed, own) in self.doors.iter_mut().zip(keys) {
            (listed.keys, listed.key) = (format!("{key}{own}"), own);
        }
        self.key = key;
        chosen
    }
}

fn category_entry(name: &str) -> String {
    format!("/{}", text::fold(name))
}

/// The entries that `menu` would have for the doors that are switched off.
fn switched_off(config: &LobbyConfig, menu: &str) -> Vec<String> {
    let entry = |(door, its_menu): &(String, String)| match its_menu == menu {
        true => Some(door.clone()),
        false => menu.is_empty().then(|| category_entry(its_menu)),
    };
    config.switched_off.iter().filter_map(entry).collect()
}

fn own_key(own: Option<&OwnKey>) -> Option<&str> {
    own.map(|own| &*own.key)
}

/// In the sysop's order. The rest follow: built-in doors, categories by name, and other doors.
fn arrange(doors: &Doors, config: &LobbyConfig) -> Vec<Entry> {
    let (mut entries, mut categories) = (Vec::new(), Vec::<Category>::new());
    for door in doors.iter() {
        let listed = Listed {
            door: door.clone(),
            key: String::new(),
            keys: String::new(),
        };
        let Some(name) = &door.placement.category else {
            entries.push(Entry::Door(listed));
            continue;
        };
        let (menu, own) = (door.placement.menu(), config.category(name));
        match categories
            .iter_mut()
            .find(|known| text::fold(&known.name) == menu)
        {
            Some(category) => category.doors.push(listed),
            None => categories.push(Category {
                name: own.map_or(name, |own| &own.name).clone(),
                blurb: own.map(|own| own.blurb.clone()).unwrap_or_default(),
                key: String::new(),
                doors: vec![listed],
            }),
        }
    }
    categories.sort_by_cached_key(|category| text::fold(&category.name));
    entries.extend(categories.into_iter().map(Entry::Category));
    entries.sort_by_cached_key(|entry| match entry {
        Entry::Door(Listed { door, .. }) if door.is_external() => (config.rank(&door.info.name), 2),
        Entry::Door(Listed { door, .. }) => (config.rank(&door.info.name), 0),
        Entry::Category(category) => (config.rank(&category.name), 1),
    });
    entries
}
