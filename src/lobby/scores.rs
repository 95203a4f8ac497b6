//! This week's leaderboards.

use std::sync::Arc;

use chrono::NaiveDate;
use kit::widgets::Menu;
use kit::widgets::replays::{Watchable, listings_to_watch};
use kit::widgets::scores::weekly_listing;
use kit::{DoorInfo, Ended, Standing, Standings, Terminal};

use super::scenery;
use crate::catalog::{Door, Listed};
use crate::decor::Decor;

const TITLE: &str = "This week's scores";
/// The widths of a door, its leader and the score, in ever narrower lists.
const COLUMNS: [[usize; 3]; 4] = [[30, 26, 12], [20, 14, 8], [15, 8, 7], [10, 7, 7]];

/// One door's or mode's leaderboard for a week, and the winners of the week before.
pub type Weekly = (Arc<DoorInfo>, (Standings, Vec<Standing>));

/// `games` has those that can be watched, for each of `doors`.
pub async fn show(
    term: &mut Terminal,
    decor: &Decor,
    today: NaiveDate,
    doors: &[Weekly],
    games: &[Vec<Watchable<'_>>],
) -> Result<(), Ended> {
    let lay_out = |width| {
        let listing = |(door, scores): &Weekly| {
            weekly_listing(door, today, scores, decor.themes.door(door), width)
        };
        doors.iter().map(listing).collect()
    };
    listings_to_watch(term, TITLE, decor.scores.as_ref(), lay_out, games).await
}

/// Lists many doors with their leaders. `None` if the caller went back. The bar starts at `last`,
/// which is left where it ends.
pub async fn choose(
    term: &mut Terminal,
    decor: &Decor,
    leaders: &[(&Listed, Option<Standing>)],
    last: &mut usize,
) -> Result<Option<Arc<Door>>, Ended> {
    let mut menu = Menu::new(TITLE);
    for (listed, leader) in leaders {
        let [whole, shorter @ ..] =
            COLUMNS.map(|widths| label(&listed.door.info, leader.as_ref(), widths));
        menu = menu.item(&listed.keys, whole, Some(listed.door.clone()));
        menu = shorter.into_iter().fold(menu, Menu::or_shorter);
    }
    let mut menu = menu
        .gap()
        .pin_the_rest()
        .item('Q', "Back", None)
        .default_item(*last);
    let art = decor.scores.as_ref();
    let door = menu
        .run(term, |screen| {
            scenery::list_page(screen, "Scores", art, leaders.len() + 2)
        })
        .await;
    *last = menu.position();
    door
}

fn label(
    door: &DoorInfo,
    leader: Option<&Standing>,
    [titles, names, scores]: [usize; 3],
) -> String {
    let title = text::shorten(&door.short_title, titles);
    let Some(leader) = leader else {
        return format!(
            "{title:titles$} {:width$}",
            "Up for grabs",
            width = names + 1 + scores
        );
    };
    // A long score takes its room from the name.
    let points = door.scoring.show(leader.points);
    let names = (names + scores)
        .saturating_sub(scores.max(points.len()))
        .max(2);
    format!(
        "{title:titles$} {:names$} {points:>scores$}",
        leader.who(names)
    )
}
