//! The lobby's own screen: the doors, everything else, and this week's leaders.

use std::sync::Arc;

use kit::widgets::{Menu, hints, title_bar};
use kit::{Board, DoorInfo, Ended, Line, Rect, Screen, Standing, art};
use term::Session;

use super::scenery;
use crate::catalog::Doors;
use crate::ids::{NodeId, Origin, Who};

/// The width of the leaders' panels when they stand beside the menu.
const SIDE_WIDTH: usize = 22;
/// The rows of the menu with the built-in doors and no blank ones.
const MENU_ROWS: usize = 11;
/// A panel with a row for each built-in door.
const LEADERS_ROWS: usize = 6;
/// The most that the board's name takes, which is what the sysop's art has to itself.
const SKY_ROWS: usize = 6;
/// The longest name of a built-in door. Others are cut to it in a low panel.
const DOOR_NAME_WIDTH: usize = 7;
/// For the doors that have no key of their own, in order. Those beyond are reached with the arrows.
const SPARE_KEYS: &str = "123456789ABDEGIJKMRUXYZ";

#[derive(Clone, Copy, Debug)]
pub enum Choice {
    /// By its place in [`Lobby::doors`].
    Door(usize),
    Scores,
    HallOfFame,
    Who,
    Watch,
    Preferences,
    Password,
    LogIn,
    Goodbye,
}

/// Who heads a door's leaderboard.
pub struct Leaders {
    pub door: Arc<DoorInfo>,
    pub this_week: Option<Standing>,
    pub last_week: Option<Standing>,
}

/// All that the lobby shows.
pub struct Lobby<'a> {
    pub board: &'a Board,
    /// The sysop's, for behind the panels.
    pub art: Option<&'a Screen>,
    pub who: &'a Who,
    pub node: NodeId,
    pub doors: &'a Doors,
    pub leaders: &'a [Leaders],
    pub can_watch: bool,
    /// The door that Enter picks.
    pub default: usize,
}

pub async fn choose(term: &mut Session, lobby: &Lobby<'_>) -> Result<Choice, Ended> {
    let (board, name, node) = (lobby.board, lobby.who.name(), lobby.node);
    let minutes = term.minutes_left().map_or(String::new(), |minutes| {
        format!(", with {minutes} min left")
    });
    let menu = Menu::new(format!("{}: Lobby", board.name))
        .intro(format!("{name}, you are on node {node}{minutes}."));
    let mut menu = add_others(add_doors(menu, lobby.doors), lobby).default_item(lobby.default);
    menu.run(term, |screen| {
        title_bar(screen, &format!("Lobby · Node {node} · {name}"));
        let area = match screen.size().width {
            _ if screen.size().height < MENU_ROWS + 2 => screen.area().split_top(1).1,
            60.. => hints(
                screen,
                "Press a {key}, or choose with the {arrows} and {Enter}",
            ),
            _ => hints(screen, "Press a {key}, or {Enter}"),
        };
        backdrop(screen, area, lobby)
    })
    .await
}

/// The menu comes first, then its frame, the leaders and the board's name. Returns the menu's area.
fn backdrop(screen: &mut Screen, area: Rect, lobby: &Lobby<'_>) -> Rect {
    let framed = MENU_ROWS + 2;
    // A low menu takes two columns, if there is room for them.
    if area.height < framed && area.width < 44 {
        return area;
    }
    let beside = area.width >= 66;
    let below = if !beside && area.height >= framed + LEADERS_ROWS {
        LEADERS_ROWS
    } else {
        0
    };
    let sky_rows = match area.height.saturating_sub(framed + below) {
        ..art::SMALL_LOGO_HEIGHT => 0,
        spare => spare.min(SKY_ROWS),
    };
    let (sky, rest) = area.split_top(sky_rows);
    if !art::backdrop(screen, lobby.art) {
        scenery::name(screen, sky, lobby.board);
    }
    let (menu, leaders) = if beside {
        rest.split_right(SIDE_WIDTH)
    } else {
        rest.split_bottom(below)
    };
    if beside && leaders.height >= 10 + LEADERS_ROWS {
        let (this_week, last_week) = leaders.split_bottom(LEADERS_ROWS);
        draw_this_week(screen, this_week, lobby.leaders);
        draw_last_week(screen, last_week, lobby.leaders);
    } else if leaders.height > 0 {
        draw_this_week(screen, leaders, lobby.leaders);
    }
    art::panel(screen, menu, &lobby.board.name);
    menu.inset(1, 1)
}

fn add_doors(mut menu: Menu<Choice>, doors: &Doors) -> Menu<Choice> {
    let mut spare = SPARE_KEYS.chars();
    for (index, door) in doors.iter().map(|door| &door.info).enumerate() {
        let key = door.key.or_else(|| spare.next()).unwrap_or(' ');
        menu = menu
            .item(key, text::fit(&door.short_title, 30), Choice::Door(index))
            .detail(&*door.blurb);
    }
    menu
}

fn add_others(menu: Menu<Choice>, lobby: &Lobby<'_>) -> Menu<Choice> {
    let mut menu = menu
        .gap()
        .item('S', "Scores", Choice::Scores)
        .detail("This week's boards")
        .item('H', "Hall of fame", Choice::HallOfFame)
        .detail("Last week's winners, and earlier")
        .item('O', "Who is on", Choice::Who);
    if lobby.can_watch {
        menu = menu.item('V', "Watch a game", Choice::Watch);
    }
    let menu = menu
        .gap()
        .item('P', "Preferences", Choice::Preferences)
        .detail("Terminal and watchers");
    let menu = match lobby.who.player() {
        None => menu
            .item('N', "Log in, sign up", Choice::LogIn)
            .detail("Guests are not ranked"),
        Some(player) if player.origin == Origin::Account => {
            menu.item('C', "Change password", Choice::Password)
        }
        Some(_) => menu,
    };
    menu.item('Q', "Goodbye", Choice::Goodbye).without_escape()
}

/// A door's name goes above its leader, or in a low panel beside them.
fn draw_this_week(screen: &mut Screen, panel: Rect, leaders: &[Leaders]) {
    art::panel(screen, panel, "This week");
    let (theme, area) = (screen.theme(), panel.inset(2, 1));
    let rows_each = if panel.height > LEADERS_ROWS { 2 } else { 1 };
    for (index, leaders) in leaders.iter().take(area.height / rows_each).enumerate() {
        let (door, row) = (&leaders.door, area.row(rows_each * index));
        let (title, place) = match rows_each {
            1 => (
                text::fit(&door.name, DOOR_NAME_WIDTH),
                row.split_left(DOOR_NAME_WIDTH + 1).1,
            ),
            _ => (&*door.short_title, row.row(1)),
        };
        screen.text(
            row.x,
            row.y,
            text::fit(title, row.width),
            scenery::paint(index).bright().ink(),
        );
        let line = leaders.this_week.as_ref().map(|leader| {
            let points = door.scoring.show(leader.points);
            let points = text::fit(&points, place.width.saturating_sub(2));
            let room = place.width.saturating_sub(points.len() + 1);
            Line::new(theme.strong, format!("{:room$} ", leader.who(room))).then(theme.key, points)
        });
        screen.line(
            place.x,
            place.y,
            &line.unwrap_or(Line::new(theme.faint, "Up for grabs")),
        );
    }
}

fn draw_last_week(screen: &mut Screen, panel: Rect, leaders: &[Leaders]) {
    art::panel(screen, panel, "Last week");
    let (theme, area) = (screen.theme(), panel.inset(2, 1));
    for (index, leaders) in leaders.iter().take(area.height).enumerate() {
        let (key, y) = (leaders.door.key.unwrap_or(' '), area.y + index);
        let x = screen.text(
            area.x,
            y,
            &format!("{key} "),
            scenery::paint(index).bright().ink(),
        );
        match &leaders.last_week {
            Some(winner) => screen.text(x, y, &winner.who(area.width - 2), theme.strong),
            None => screen.text(x, y, "No winner", theme.faint),
        };
    }
}
