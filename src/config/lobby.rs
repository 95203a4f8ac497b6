//! `[lobby]` and `[category.NAME]`, and where each door stands in them.

use super::{DoorConfig, Location, Section};
use crate::problem::Problem;

/// The keys of the board's own items in the lobby, and in a category.
pub const LOBBY_KEYS: &str = "SHOVPNCQ";
pub const CATEGORY_KEYS: &str = "Q";
const MAX_CATEGORY: usize = 24;

/// Where the lobby lists a door.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// `None` for the lobby itself.
    pub category: Option<String>,
    pub key: Option<OwnKey>,
}

/// A key that the sysop chose, in upper case.
#[derive(Clone, Debug)]
pub struct OwnKey {
    pub key: String,
    location: Location,
}

/// What the sysop says of a category. It needs no section: a door that names one makes it.
#[derive(Clone, Debug)]
pub struct CategoryConfig {
    pub name: String,
    pub blurb: String,
    pub key: Option<OwnKey>,
}

#[derive(Clone, Debug)]
pub struct LobbyConfig {
    /// Names of doors and categories, case-folded.
    order: Vec<String>,
    categories: Vec<CategoryConfig>,
    /// The name and [menu](Placement::menu) of each door that is switched off.
    pub switched_off: Vec<(String, String)>,
    /// Names that stand for nothing, and so do no harm.
    pub warnings: Vec<Problem>,
}

impl Placement {
    pub(super) fn read(section: &mut Section) -> Self {
        let wanted = format!("a name of 1 to {MAX_CATEGORY} characters");
        let fits = |name: &String| (1..=MAX_CATEGORY).contains(&name.chars().count());
        let name = |name: &str| Some(text::clean(name)).filter(fits);
        Self {
            category: section.parsed("category", &wanted, name),
            key: OwnKey::read(section),
        }
    }

    /// The category as it is compared; empty for the lobby itself.
    pub fn menu(&self) -> String {
        text::fold(self.category.as_deref().unwrap_or_default())
    }
}

impl OwnKey {
    fn read(section: &mut Section) -> Option<Self> {
        let key = section.parsed("key", "one or two letters or digits", |key| {
            let fits =
                (1..=2).contains(&key.len()) && key.bytes().all(|b| b.is_ascii_alphanumeric());
            fits.then(|| key.to_ascii_uppercase())
        })?;
        let location = section.location("key");
        Some(Self { key, location })
    }
}

impl LobbyConfig {
    /// `doors` includes those that are switched off, whose names are no mistake.
    pub(super) fn read(file: &mut Section, doors: &[DoorConfig]) -> Self {
        let menus = Vec::from_iter(doors.iter().map(|door| door.placement.menu()));
        let is_category = |name: &str| !name.is_empty() && menus.contains(&text::fold(name));
        let is_door = |name: &str| doors.iter().any(|door| door.info.name == text::fold(name));
        let (mut warnings, mut categories) = (Vec::new(), Vec::new());

        let lobby = &mut file.table("lobby");
        let wanted = r#"doors and categories in quotes, such as ["Role-playing", "tt"]"#;
        let order = lobby.list("order", wanted, |name| Some(text::clean(name)));
        let order = order.unwrap_or_default();
        for name in order
            .iter()
            .filter(|name| !is_door(name) && !is_category(name))
        {
            let fix = format!("has {name:?}, which is neither a door's name nor a category");
            warnings.push(lobby.location("order").problem(fix));
        }

        let sections = &mut file.table("category");
        for name in sections.keys() {
            if !is_category(&name) {
                let fix = format!("has no doors; give one category = {name:?}, or remove this");
                warnings.push(sections.location(&name).problem(fix));
            }
            let section = &mut sections.table(&name);
            let blurb = section.parsed("blurb", "text", |line| Some(text::clean(line)));
            categories.push(CategoryConfig {
                name: text::clean(&name),
                blurb: blurb.unwrap_or_default(),
                key: OwnKey::read(section),
            });
        }
        let off = doors.iter().filter(|door| !door.enabled);
        let off = off.map(|door| (door.info.name.to_string(), door.placement.menu()));
        Self {
            switched_off: off.collect(),
            order: order.iter().map(|name| text::fold(name)).collect(),
            categories,
            warnings,
        }
    }

    /// Where a door or a category comes. Those that the sysop did not place share the last rank.
    pub fn rank(&self, name: &str) -> usize {
        let name = text::fold(name);
        let found = self.order.iter().position(|placed| *placed == name);
        found.unwrap_or(usize::MAX)
    }

    pub fn category(&self, name: &str) -> Option<&CategoryConfig> {
        let name = text::fold(name);
        (self.categories.iter()).find(|category| text::fold(&category.name) == name)
    }

    /// Each key of the sysop's that another in the same menu would hide.
    pub(super) fn clashes(&self, doors: &[DoorConfig]) -> Vec<Problem> {
        let of_categories = (self.categories.iter())
            .filter_map(|category| Some((String::new(), &*category.name, category.key.as_ref()?)));
        let of_doors = doors.iter().filter_map(|door| {
            let placement = &door.placement;
            Some((placement.menu(), &*door.info.name, placement.key.as_ref()?))
        });
        let keys = Vec::from_iter(of_categories.chain(of_doors));
        let clash = |(index, (menu, _, own)): (usize, &(String, &str, &OwnKey))| {
            let reserved = if menu.is_empty() {
                LOBBY_KEYS
            } else {
                CATEGORY_KEYS
            };
            let fault = if own.key.starts_with(|ch| reserved.contains(ch)) {
                format!("belongs to the board's own items; begin with none of {reserved}")
            } else {
                let mut earlier = keys[..index]
                    .iter()
                    .filter(|(its_menu, ..)| its_menu == menu);
                let (_, name, other) = earlier.find(|(.., other)| hides(&own.key, &other.key))?;
                format!(
                    "clashes with {}, the key of {name} in the same menu; choose another",
                    other.key
                )
            };
            Some(own.location.problem(fault))
        };
        keys.iter().enumerate().filter_map(clash).collect()
    }
}

/// Whether typing one of two keys would pick the other first.
pub fn hides(a: &str, b: &str) -> bool {
    a.starts_with(b) || b.starts_with(a)
}
