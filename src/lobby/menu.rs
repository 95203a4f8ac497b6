//! The lobby's own screen: the doors, everything else, and the panels beside them.

use kit::widgets::Menu;
use kit::{Board, Ended, Rect, Screen, art};
use term::Session;

use super::panels::{Favourites, Leaders, Panels};
use super::scenery::{self, SKY_ROWS};
use super::talk;
use crate::catalog::{Category, Directory, Entry, Listed};
use crate::ids::{NodeId, Origin, Who};

/// The rows of the menu with the built-in doors and no blank ones.
const MENU_ROWS: usize = 14;
/// The same for a large lobby, where a page of doors stands over the board's own items.
const LARGE_MENU_ROWS: usize = 14;
const MAX_TITLE: usize = 30;

#[derive(Clone, Copy)]
pub enum Choice<'a> {
    Door(&'a Listed),
    Category(&'a Category),
    /// From a category to the lobby.
    Back,
    Find,
    News,
    People,
    Scores,
    HallOfFame,
    Who,
    Talk,
    Watch,
    Preferences,
    Password,
    LogIn,
    Goodbye,
}

/// All that the lobby shows. The doors in it belong to the directory.
pub struct Lobby<'a, 'doors> {
    pub board: &'a Board,
    /// The sysop's, for behind the panels.
    pub art: Option<&'a Screen>,
    pub who: &'a Who,
    pub node: NodeId,
    pub directory: &'doors Directory,
    pub favourites: &'a Favourites<'doors>,
    pub leaders: &'a [Leaders<'doors>],
    /// The latest line on the wall.
    pub graffiti: Option<&'a str>,
    /// How many messages are new. `None` if talk is switched off.
    pub unread: Option<usize>,
    pub can_watch: bool,
    /// The bar starts on it, or on its category.
    pub last_door: Option<&'a str>,
}

pub async fn choose<'doors>(
    term: &mut Session,
    lobby: &Lobby<'_, 'doors>,
) -> Result<Choice<'doors>, Ended> {
    let (board, name, node) = (lobby.board, lobby.who.name(), lobby.node);
    let minutes = term.minutes_left().map_or(String::new(), |minutes| {
        format!(", with {minutes} min left")
    });
    let intro = format!(
        "{name}, you are on node {node}{minutes}.\n{}",
        lobby.favourites.in_words()
    );
    let menu = Menu::new(format!("{}: Lobby", board.name)).intro(intro);
    let entries = &lobby.directory.0;
    let is_last = |listed: &Listed| Some(&*listed.door.info.name) == lobby.last_door;
    let last = entries
        .iter()
        .position(|entry| entry.doors().iter().any(is_last));
    let mut menu =
        add_others(entries.iter().fold(menu, add_entry), lobby).default_item(last.unwrap_or(0));
    let panels = Panels::new(lobby, |listed| menu.shortcut(Choice::Door(listed)));
    menu.run(term, |screen| {
        let area = scenery::menu_bars(screen, &format!("Lobby · Node {node} · {name}"), MENU_ROWS);
        backdrop(screen, area, lobby, &panels)
    })
    .await
}

/// The menu comes first, then its frame, the panels and the board's name. Returns the menu's area.
fn backdrop(screen: &mut Screen, area: Rect, lobby: &Lobby, panels: &Panels) -> Rect {
    let framed = 2 + if lobby.directory.is_large() {
        LARGE_MENU_ROWS
    } else {
        MENU_ROWS
    };
    // A low menu takes two columns, if there is room for them.
    if area.height < framed && area.width < 44 {
        return area;
    }
    let beside = area.width >= 66;
    let below = if beside {
        0
    } else {
        panels.rows_within(area.height.saturating_sub(framed))
    };
    let sky_rows = match area.height.saturating_sub(framed + below) {
        ..art::SMALL_LOGO_HEIGHT => 0,
        _ if lobby.directory.is_large() && lobby.art.is_none() && beside => {
            art::LOGO_HEIGHT.min(area.height - framed)
        }
        // The row that this leaves is the one that the menu needs for its gap.
        spare if lobby.art.is_none() => spare.min(SKY_ROWS - 1),
        spare => spare.min(SKY_ROWS),
    };
    let (sky, rest) = area.split_top(sky_rows);
    if !art::backdrop(screen, lobby.art) {
        scenery::name(screen, sky, &lobby.board.name);
    }
    let (menu, side) = if beside {
        rest.split_right(panels.width())
    } else {
        rest.split_bottom(below)
    };
    panels.draw(screen, side);
    art::panel(screen, menu, &lobby.board.name);
    menu.inset(1, 1)
}

fn add_entry<'a>(menu: Menu<Choice<'a>>, entry: &'a Entry) -> Menu<Choice<'a>> {
    match entry {
        Entry::Door(listed) => add_door(menu, &listed.key, listed, Choice::Door(listed)),
        Entry::Category(category) => {
            let label = format!("{} ({})", category.name, category.doors.len());
            menu.item(&category.key, label, Choice::Category(category))
                .detail(&category.blurb)
        }
    }
}

pub(super) fn add_door<T: Clone>(menu: Menu<T>, key: &str, listed: &Listed, value: T) -> Menu<T> {
    let door = &listed.door.info;
    menu.item(key, text::shorten(&door.short_title, MAX_TITLE), value)
        .detail(&*door.blurb)
}

fn add_others<'a>(menu: Menu<Choice<'a>>, lobby: &Lobby) -> Menu<Choice<'a>> {
    let mut menu = menu.gap().pin_the_rest();
    if lobby.directory.is_large() {
        menu = menu.item('/', "Find a door", Choice::Find);
    }
    menu = menu
        .item('S', "Scores", Choice::Scores)
        .detail("This week's boards")
        .item('H', "Hall of fame", Choice::HallOfFame)
        .detail("Last week's winners, and earlier")
        .item('!', "News", Choice::News)
        .detail("What has happened lately")
        .item('@', "People", Choice::People)
        .detail(lobby.graffiti.unwrap_or("Last callers and players' pages"))
        .item('O', "Who is on", Choice::Who);
    menu = match lobby.unread {
        None => menu,
        Some(0) => menu
            .item('#', "Talk", Choice::Talk)
            .detail("Messages, chat and the sysop"),
        Some(count) => (menu.item('#', format!("Talk ({count})"), Choice::Talk))
            .detail(talk::new_messages(count)),
    };
    if lobby.can_watch {
        menu = menu.item('V', "Watch a game", Choice::Watch);
    }
    let menu = menu
        .item('P', "Preferences", Choice::Preferences)
        .detail("Terminal and watchers");
    let menu = match lobby.who.player() {
        None => menu
            .item('N', "Log in, sign up", Choice::LogIn)
            .or_shorter("Log in")
            .detail("Guests are not ranked"),
        Some(player) if player.origin == Origin::Account => menu
            .item('C', "Change password", Choice::Password)
            .or_shorter("Password"),
        Some(_) => menu,
    };
    menu.item('Q', "Goodbye", Choice::Goodbye).without_escape()
}
