//! The other callers: the menu of their pages, and lists of them to choose from.

use kit::widgets::{Entry, Input, Menu, hints, title_bar};
use kit::{Ended, Moment, Screen, Terminal};

use super::scenery;
use crate::ids::{Person, PlayerId};

const TITLE: &str = "People";
const PROMPT: &str = "Name: ";
const MAX_NAME: usize = 24;
/// A list has one key for each, from A to P.
pub const MOST_LISTED: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Wall,
    LastCallers,
    OwnPage,
    Find,
    Back,
}

pub async fn choose(
    term: &mut Terminal,
    art: Option<&Screen>,
    has_wall: bool,
    is_player: bool,
) -> Result<Choice, Ended> {
    let mut menu = Menu::new(TITLE);
    if has_wall {
        menu = menu
            .item('W', "The wall", Choice::Wall)
            .detail("Leave a line for the next caller");
    }
    menu = menu
        .item('L', "Last callers", Choice::LastCallers)
        .detail("Who was here, and their pages");
    if is_player {
        menu = menu
            .item('Y', "Your page", Choice::OwnPage)
            .detail("Bests, crowns and badges");
    }
    let menu = menu
        .item('F', "Find a player", Choice::Find)
        .detail("By the start of a name");
    let mut menu = menu.gap().item('Q', "Back", Choice::Back);
    menu.run(term, |screen| scenery::list_page(screen, TITLE, art, 6))
        .await
}

/// Lists people, each perhaps with a time. `None` if the caller went back. The bar starts at
/// `last`, which is left where it ends.
pub async fn pick(
    term: &mut Terminal,
    art: Option<&Screen>,
    title: &str,
    people: &[(Person, Option<Moment>)],
    last: &mut usize,
) -> Result<Option<PlayerId>, Ended> {
    let mut menu = Menu::new(title);
    for ((person, time), key) in people.iter().zip('A'..'Q') {
        let label = |width, format| match time {
            Some(time) => format!("{:width$} {}", person.who(width), time.format(format)),
            None => person.who(width + 6),
        };
        menu = menu.item(key, label(36, "%a %e %b, %H:%M"), Some(person.id));
        menu = menu
            .or_shorter(label(20, "%e %b %H:%M"))
            .or_shorter(label(17, "%e %b"));
    }
    let mut menu = menu
        .gap()
        .pin_the_rest()
        .item('Q', "Back", None)
        .default_item(*last);
    let picked = menu
        .run(term, |screen| {
            scenery::list_page(screen, title, art, people.len() + 2)
        })
        .await;
    *last = menu.position();
    picked
}

/// Asks for the start of a name. `None` if the caller went back.
pub async fn ask_name(term: &mut Terminal) -> Result<Option<String>, Ended> {
    let mut input = Input::new(Entry::Text, MAX_NAME);
    let draw = |screen: &mut Screen| {
        title_bar(screen, "Find a player");
        let area = hints(screen, "{Enter} Find   {Esc} Back");
        let row = area.middle(PROMPT.len() + MAX_NAME + 1, 1);
        screen.text(row.x, row.y, PROMPT, screen.theme().strong);
        row.split_left(PROMPT.len()).1
    };
    Ok(input.read(term, PROMPT, draw).await?.then_some(input.text))
}
