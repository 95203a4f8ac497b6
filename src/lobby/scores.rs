//! This week's leaderboards.

use std::sync::Arc;

use kit::widgets::listings;
use kit::widgets::scores::weekly_listing;
use kit::{DoorInfo, Ended, Standing, Standings, Terminal, Week};

use crate::decor::Decor;

/// One door's leaderboard for a week, and the winners of the week before.
pub type Weekly = (Arc<DoorInfo>, (Standings, Vec<Standing>));

pub async fn show(
    term: &mut Terminal,
    decor: &Decor,
    week: Week,
    doors: &[Weekly],
) -> Result<(), Ended> {
    let lay_out = |width| {
        let listing = |(door, scores): &Weekly| {
            weekly_listing(door, week, scores, decor.themes.door(door), width)
        };
        doors.iter().map(listing).collect()
    };
    listings(term, "This week's scores", decor.scores.as_ref(), lay_out).await
}
