//! The doors of one category.

use kit::widgets::Menu;
use kit::{Ended, Screen, Terminal};

use super::menu::{Choice, add_door};
use super::scenery;
use crate::catalog::Category;

/// The bar starts on `last_door`, if that is here.
pub async fn choose<'a>(
    term: &mut Terminal,
    art: Option<&Screen>,
    category: &'a Category,
    last_door: Option<&str>,
) -> Result<Choice<'a>, Ended> {
    let Category {
        name, blurb, doors, ..
    } = category;
    let mut menu = Menu::new(name).intro(blurb);
    for listed in doors {
        menu = add_door(menu, &listed.key, listed, Choice::Door(listed));
    }
    menu = menu
        .gap()
        .pin_the_rest()
        .item('/', "Find a door", Choice::Find);
    if doors.iter().any(|listed| !listed.door.files().is_empty()) {
        menu = menu.item('!', "News", Choice::News);
    }
    let last = doors
        .iter()
        .position(|listed| Some(&*listed.door.info.name) == last_door);
    let mut menu = menu
        .item('Q', "Lobby", Choice::Back)
        .default_item(last.unwrap_or(0));
    menu.run(term, |screen| {
        scenery::list_page(screen, name, art, doors.len() + 3)
    })
    .await
}
