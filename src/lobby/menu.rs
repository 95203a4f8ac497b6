//! The lobby's own screen: the doors, everything else, and this week's leaders.

use kit::widgets::{Menu, hints, title_bar};
use kit::{DoorInfo, Ended, Line, Rect, Screen, Standing, Style, Terminal, art};

use super::{Leave, THEME, scenery};
use crate::node::{Call, Via};
use crate::server::{Doorway, Settings};
use crate::store::players::Origin;
use crate::store::standings;

const DOORS: Rect = Rect::new(0, 7, 58, 16);
const THIS_WEEK: Rect = Rect::new(58, 7, 22, 10);
const LAST_WEEK: Rect = Rect::new(58, 17, 22, 6);
/// For external doors, in order. Those beyond are reached with the arrows.
const SPARE_KEYS: &str = "123456789ABDEGIJKMRUXYZ";

#[derive(Clone, Copy, Debug)]
pub(super) enum Choice {
    /// By its place among the node's doorways.
    Door(usize),
    Scores,
    HallOfFame,
    Who,
    Watch,
    Preferences,
    Password,
    Leave(Leave),
}

/// Who heads a door's table.
struct Leaders {
    door: &'static DoorInfo,
    style: Style,
    this_week: Option<Standing>,
    last_week: Option<Standing>,
}

pub(super) async fn choose(
    call: &Call,
    term: &mut Terminal,
    settings: &Settings,
    default: usize,
) -> Result<Choice, Ended> {
    let (name, node) = (call.visitor.who.name(), call.node.id());
    let board = &settings.config.board;
    let minutes = term.minutes_left().map_or(String::new(), |minutes| {
        format!(", with {minutes} min left")
    });
    let menu = Menu::new(THEME, format!("{}: Lobby", board.name))
        .intro(format!("{name}, you are on node {node}{minutes}."));
    let mut menu = add_others(add_doors(menu, call, settings), call).default_item(default);
    let leaders = leaders(call, settings).await;
    menu.run(term, DOORS.inset(1, 1), |screen| {
        title_bar(screen, THEME, &format!("Lobby · Node {node} · {name}"));
        scenery::name(screen, 2, board);
        scenery::stars(screen, 1);
        art::panel(screen, DOORS, &board.name, THEME);
        draw_this_week(screen, &leaders);
        draw_last_week(screen, &leaders);
        hints(
            screen,
            THEME,
            "Press a {key}, or choose with the {arrows} and {Enter}",
        );
    })
    .await
}

fn add_doors(mut menu: Menu<Choice>, call: &Call, settings: &Settings) -> Menu<Choice> {
    let mut spare = SPARE_KEYS.chars();
    for (index, doorway) in settings.doorways(call.node.id()).enumerate() {
        let (key, blurb) = match doorway {
            Doorway::BuiltIn(door) => (door.info.key, door.info.blurb),
            Doorway::External(program) => (spare.next().unwrap_or(' '), program.blurb.as_str()),
        };
        menu = menu
            .item(key, text::fit(doorway.title(), 30), Choice::Door(index))
            .detail(blurb);
    }
    menu
}

fn add_others(menu: Menu<Choice>, call: &Call) -> Menu<Choice> {
    let mut menu = menu
        .gap()
        .item('S', "Scores", Choice::Scores)
        .detail("This week's boards")
        .item('H', "Hall of fame", Choice::HallOfFame)
        .detail("Last week's winners, and earlier")
        .item('O', "Who is on", Choice::Who);
    // A local door has no other caller in its process.
    if call.line.via != Via::Door {
        menu = menu.item('V', "Watch a game", Choice::Watch);
    }
    let menu = menu
        .gap()
        .item('P', "Preferences", Choice::Preferences)
        .detail("Terminal and watchers");
    let menu = match call.visitor.who.player() {
        None => menu
            .item('N', "Log in, sign up", Choice::Leave(Leave::LogIn))
            .detail("Guests are not ranked"),
        Some(player) if player.origin == Origin::Account => {
            menu.item('C', "Change password", Choice::Password)
        }
        Some(_) => menu,
    };
    menu.item('Q', "Goodbye", Choice::Leave(Leave::Goodbye))
        .without_escape()
}

/// Empty if the database cannot be read: the lobby works without them.
async fn leaders(call: &Call, settings: &Settings) -> Vec<Leaders> {
    let doors: Vec<_> = settings
        .doors_on(call.node.id())
        .iter()
        .map(|door| door.info)
        .collect();
    let week = settings.config.calendar.week();
    let reading = call.server.store.read(move |db| {
        let leaders = doors.into_iter().enumerate().map(|(index, door)| {
            Ok(Leaders {
                door,
                style: scenery::paint(index).bright().ink(),
                this_week: standings::leader(db, door, week, None)?,
                last_week: standings::leader(db, door, week.previous(), None)?,
            })
        });
        leaders.collect()
    });
    reading.await.unwrap_or_default()
}

fn draw_this_week(screen: &mut Screen, leaders: &[Leaders]) {
    art::panel(screen, THIS_WEEK, "This week", THEME);
    let area = THIS_WEEK.inset(2, 1);
    for (
        y,
        Leaders {
            door,
            style,
            this_week,
            ..
        },
    ) in (area.y..area.y + area.height).step_by(2).zip(leaders)
    {
        screen.text(area.x, y, text::fit(door.short_title, area.width), *style);
        let line = this_week
            .as_ref()
            .map_or(Line::new(Style::FAINT, "Up for grabs"), |leader| {
                let points = door.scoring.show(leader.points);
                let room = area.width.saturating_sub(points.len() + 1);
                Line::new(Style::BOLD, format!("{:room$} ", leader.who(room)))
                    .then(THEME.key(), points)
            });
        screen.line(area.x, y + 1, &line);
    }
}

fn draw_last_week(screen: &mut Screen, leaders: &[Leaders]) {
    art::panel(screen, LAST_WEEK, "Last week", THEME);
    let area = LAST_WEEK.inset(2, 1);
    for (
        y,
        Leaders {
            door,
            style,
            last_week,
            ..
        },
    ) in (area.y..area.y + area.height).zip(leaders)
    {
        let x = screen.text(area.x, y, &format!("{} ", door.key), *style);
        match last_week {
            Some(winner) => screen.text(x, y, &winner.who(area.width - 2), Style::BOLD),
            None => screen.text(x, y, "No winner", Style::FAINT),
        };
    }
}
