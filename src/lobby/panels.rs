//! The panels beside the lobby's menu: the leaders, and the doors that are played most.

use kit::{Key, Line, Rect, Screen, Standing, art};

use super::menu::Lobby;
use super::scenery;
use crate::catalog::Listed;

/// The panels' width when they stand beside the menu.
const WIDTH: usize = 22;
/// A panel with a row for each built-in door.
const LEADERS_ROWS: usize = 6;
/// The longest name of a built-in door. Others are cut to it in a low panel.
const DOOR_NAME_WIDTH: usize = 7;
/// How many recent doors are listed, and how many popular ones.
const MOST_FAVOURITES: usize = 3;
/// The rows of a panel's frame.
const FRAME: usize = 2;

/// Who heads a door's leaderboard.
pub struct Leaders<'a> {
    pub listed: &'a Listed,
    pub this_week: Option<Standing>,
    pub last_week: Option<Standing>,
}

#[derive(Default)]
pub struct Favourites<'a> {
    /// The caller's own, the latest first.
    pub recent: Vec<&'a Listed>,
    /// Everyone's, the most played first.
    pub popular: Vec<&'a Listed>,
}

impl<'a> Favourites<'a> {
    /// Each list that has any doors, under its title.
    fn lists(&self) -> impl Iterator<Item = (&'static str, &[&'a Listed])> {
        let lists = [("You played", &self.recent), ("Popular", &self.popular)];
        let lists = lists.into_iter().filter(|(_, doors)| !doors.is_empty());
        lists.map(|(title, doors)| (title, &doors[..doors.len().min(MOST_FAVOURITES)]))
    }

    /// For a terminal that gets no panels.
    pub(super) fn in_words(&self) -> String {
        let door = |listed: &&Listed| format!("{} ({})", listed.door.info.short_title, listed.keys);
        let list = |(title, doors): (_, &[_])| {
            format!(
                "{title}: {}\n",
                Vec::from_iter(doors.iter().map(door)).join(", ")
            )
        };
        self.lists().map(list).collect()
    }
}

pub(super) struct Panels<'a> {
    /// Each door has the key of a button that opens it.
    favourites: Vec<(&'static str, Vec<(&'a Listed, Key)>)>,
    leaders: Vec<&'a Leaders<'a>>,
}

impl<'a> Panels<'a> {
    pub fn new<'doors>(
        lobby: &Lobby<'a, 'doors>,
        mut button: impl FnMut(&'doors Listed) -> Key,
    ) -> Self {
        let mut leaders = Vec::from_iter(lobby.leaders);
        if lobby.directory.is_large() {
            leaders.sort_by_key(|leaders| leaders.this_week.is_none());
        }
        let lists = lobby.favourites.lists();
        let favourites = lists.map(|(title, doors)| {
            (
                title,
                doors
                    .iter()
                    .map(|&listed| (listed, button(listed)))
                    .collect(),
            )
        });
        Self {
            favourites: favourites.collect(),
            leaders,
        }
    }

    pub fn width(&self) -> usize {
        match self.favourites.len() + self.leaders.len() {
            0 => 0,
            _ => WIDTH,
        }
    }

    /// The rows that they take under the menu, if so many are `spare`.
    pub fn rows_within(&self, spare: usize) -> usize {
        let favourites: usize = self
            .favourites
            .iter()
            .map(|(_, doors)| doors.len() + FRAME)
            .sum();
        match spare.checked_sub(favourites) {
            Some(LEADERS_ROWS..) if !self.leaders.is_empty() => favourites + LEADERS_ROWS,
            Some(_) => favourites,
            None if spare > FRAME => spare,
            None => 0,
        }
    }

    /// One under another, as many as fit.
    pub fn draw(&self, screen: &mut Screen, mut area: Rect) {
        for (index, (title, doors)) in self.favourites.iter().enumerate() {
            // Each later list is left one row, if this one can spare it.
            let later = (self.favourites.len() - 1 - index) * (1 + FRAME);
            let room = area.height.checked_sub(later).filter(|&room| room > FRAME);
            if area.height > FRAME {
                let panel;
                (panel, area) =
                    area.split_top(room.unwrap_or(area.height).min(doors.len() + FRAME));
                draw_doors(screen, panel, title, doors);
            }
        }
        if self.leaders.is_empty() || area.height <= FRAME {
            return;
        }
        if area.height >= 10 + LEADERS_ROWS {
            let (this_week, last_week) = area.split_bottom(LEADERS_ROWS);
            draw_this_week(screen, this_week, &self.leaders);
            draw_last_week(screen, last_week, &self.leaders);
        } else {
            draw_this_week(screen, area, &self.leaders);
        }
    }
}

fn key_width<'a>(doors: impl Iterator<Item = &'a Listed>) -> usize {
    doors.map(|listed| listed.keys.len()).max().unwrap_or(0)
}

fn draw_doors(screen: &mut Screen, panel: Rect, title: &str, doors: &[(&Listed, Key)]) {
    art::panel(screen, panel, title);
    let (theme, area) = (screen.theme(), panel.inset(2, 1));
    let keys = key_width(doors.iter().map(|&(listed, _)| listed));
    for (index, (listed, button)) in doors.iter().take(area.height).enumerate() {
        let (row, title) = (area.row(index), &listed.door.info.short_title);
        let title = text::shorten(title, row.width.saturating_sub(keys + 1));
        let line = Line::new(theme.key, format!("{:keys$} ", listed.keys)).then(theme.text, title);
        screen.line(row.x, row.y, &line);
        screen.button(row, *button);
    }
}

/// A door's name goes above its leader, or in a low panel beside them.
fn draw_this_week(screen: &mut Screen, panel: Rect, leaders: &[&Leaders]) {
    art::panel(screen, panel, "This week");
    let (theme, area) = (screen.theme(), panel.inset(2, 1));
    let rows_each = if panel.height > LEADERS_ROWS { 2 } else { 1 };
    for (index, leaders) in leaders.iter().take(area.height / rows_each).enumerate() {
        let (door, row) = (&leaders.listed.door.info, area.row(rows_each * index));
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
            &text::shorten(title, row.width),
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

fn draw_last_week(screen: &mut Screen, panel: Rect, leaders: &[&Leaders]) {
    art::panel(screen, panel, "Last week");
    let (theme, area) = (screen.theme(), panel.inset(2, 1));
    let leaders = &leaders[..leaders.len().min(area.height)];
    let keys = key_width(leaders.iter().map(|leaders| leaders.listed));
    for (index, leaders) in leaders.iter().enumerate() {
        let (key, y) = (format!("{:keys$} ", leaders.listed.keys), area.y + index);
        let x = screen.text(area.x, y, &key, scenery::paint(index).bright().ink());
        match &leaders.last_week {
            Some(winner) => screen.text(x, y, &winner.who(area.right() - x), theme.strong),
            None => screen.text(x, y, "No winner", theme.faint),
        };
    }
}
