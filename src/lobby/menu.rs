//! The lobby's own screen: the doors, everything else, and this week's leaders.

use std::sync::Arc;

use kit::widgets::{Menu, hints, title_bar};
use kit::{Board, DoorInfo, Ended, Line, Rect, Screen, Standing, Style, art};
use term::Session;

use super::{THEME, scenery};
use crate::catalog::Doors;
use crate::ids::{NodeId, Origin, Who};

const DOORS: Rect = Rect::new(0, 7, 58, 16);
const THIS_WEEK: Rect = Rect::new(58, 7, 22, 10);
const LAST_WEEK: Rect = Rect::new(58, 17, 22, 6);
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
    let menu = Menu::new(THEME, format!("{}: Lobby", board.name))
        .intro(format!("{name}, you are on node {node}{minutes}."));
    let mut menu = add_others(add_doors(menu, lobby.doors), lobby).default_item(lobby.default);
    menu.run(term, DOORS.inset(1, 1), |screen| {
        title_bar(screen, THEME, &format!("Lobby · Node {node} · {name}"));
        scenery::name(screen, 2, board);
        scenery::stars(screen, 1);
        art::panel(screen, DOORS, &board.name, THEME);
        draw_this_week(screen, lobby.leaders);
        draw_last_week(screen, lobby.leaders);
        hints(
            screen,
            THEME,
            "Press a {key}, or choose with the {arrows} and {Enter}",
        );
    })
    .await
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

fn draw_this_week(screen: &mut Screen, leaders: &[Leaders]) {
    art::panel(screen, THIS_WEEK, "This week", THEME);
    let area = THIS_WEEK.inset(2, 1);
    for (index, leaders) in leaders.iter().take(area.height / 2).enumerate() {
        let (door, y) = (&leaders.door, area.y + 2 * index);
        let title = text::fit(&door.short_title, area.width);
        screen.text(area.x, y, title, scenery::paint(index).bright().ink());
        let line = leaders.this_week.as_ref().map(|leader| {
            let points = door.scoring.show(leader.points);
            let room = area.width.saturating_sub(points.len() + 1);
            Line::new(Style::BOLD, format!("{:room$} ", leader.who(room))).then(THEME.key(), points)
        });
        screen.line(
            area.x,
            y + 1,
            &line.unwrap_or(Line::new(Style::FAINT, "Up for grabs")),
        );
    }
}

fn draw_last_week(screen: &mut Screen, leaders: &[Leaders]) {
    art::panel(screen, LAST_WEEK, "Last week", THEME);
    let area = LAST_WEEK.inset(2, 1);
    for (index, leaders) in leaders.iter().take(area.height).enumerate() {
        let (key, y) = (leaders.door.key.unwrap_or(' '), area.y + index);
        let x = screen.text(
            area.x,
            y,
            &format!("{key} "),
            scenery::paint(index).bright().ink(),
        );
        match &leaders.last_week {
            Some(winner) => screen.text(x, y, &winner.who(area.width - 2), Style::BOLD),
            None => screen.text(x, y, "No winner", Style::FAINT),
        };
    }
}
