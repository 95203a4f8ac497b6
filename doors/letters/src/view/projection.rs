//! From the rules' one sky to a window's: where each word is shown, whole and clear of the others.

use std::cmp::Reverse;

use kit::Rect;

use super::sprites;
use crate::rules::{GROUND, Word};
use crate::words::MAX_LENGTH;

/// A word, and how far across the sky it is shown.
#[derive(Clone, Debug)]
pub struct Invader {
    pub word: Word,
    /// The free columns on its left.
    left: usize,
    /// The free columns on both sides. As a share of these, `left` holds for any width.
    free: usize,
    /// Whether it has been shown, and so should keep its column.
    settled: bool,
}

impl Invader {
    pub fn new(word: Word) -> Self {
        Self {
            left: word.x,
            free: MAX_LENGTH - word.text.len(),
            settled: false,
            word,
        }
    }

    /// Where it would be if it were alone. A word that is wider than `sky` takes several rows.
    pub fn spot(&self, sky: Rect) -> Rect {
        let length = self.word.text.len();
        let width = length.min(sky.width).max(1);
        let height = length.div_ceil(width);
        let x = self.left * sky.width.saturating_sub(width) / self.free.max(1);
        let bottom = row(sky, self.word.y) + 1;
        let y = bottom.saturating_sub(height).max(sky.y);
        Rect::new(sky.x + x, y, width, height)
    }

    /// Keeps the column of `place` from now on.
    pub fn settle(&mut self, sky: Rect, place: Rect) {
        (self.left, self.free) = (place.x - sky.x, sky.width - place.width);
        self.settled = true;
    }

    /// Whether the two will be on one row of `sky` before either lands.
    fn meets(&self, other: &Self, sky: Rect) -> bool {
        let mut ticks = self.word.path().zip(other.word.path());
        ticks.any(|(mine, theirs)| row(sky, mine) == row(sky, theirs))
    }
}

/// The row of `sky` for row `y` of the rules. The first leaves room for a craft above it.
fn row(sky: Rect, y: usize) -> usize {
    let below = sky.split_top(sprites::craft_rows(sky)).1;
    below.y + y.min(GROUND - 1) * below.height.saturating_sub(1) / (GROUND - 1)
}

/// The place of each of `invaders`, which come oldest first. No two places touch on a row.
/// One has none only if the sky is full of words that land sooner.
pub fn places(invaders: &[Invader], sky: Rect) -> Vec<Option<Rect>> {
    let mut placed = Vec::new();
    for invader in invaders {
        match nearest_place(invader, &placed, sky) {
            Some(place) => placed.push((invader, place)),
            None => return packed(invaders, sky),
        }
    }
    placed.into_iter().map(|(_, place)| Some(place)).collect()
}

/// A word gives way to older ones: sideways if it can, and else up or down. It prefers a column
/// in which it will not have to give way again, because a word that hops is hard to read.
fn nearest_place(invader: &Invader, placed: &[(&Invader, Rect)], sky: Rect) -> Option<Rect> {
    let spot = invader.spot(sky);
    let is_free = |place: &Rect| {
        let apart = |(_, other): &(_, Rect)| !touch(*place, *other);
        place.right() <= sky.right() && place.bottom() <= sky.bottom() && placed.iter().all(apart)
    };
    if invader.settled && is_free(&spot) {
        return Some(spot);
    }
    let met = placed.iter().filter(|(other, _)| invader.meets(other, sky));
    let met: Vec<Rect> = met.map(|&(_, place)| place).collect();
    let mut rows: Vec<usize> = (sky.y..sky.bottom()).collect();
    rows.sort_by_key(|y| y.abs_diff(spot.y));
    rows.into_iter().find_map(|y| {
        let along = (sky.x..sky.right()).map(|x| Rect { x, y, ..spot });
        along.filter(is_free).min_by_key(|&place| {
            let in_the_way = met.iter().filter(|&&other| share_columns(place, other));
            (in_the_way.count(), place.x.abs_diff(spot.x))
        })
    })
}

/// For a crowded sky: fills the rows from the ground up, with the words that land first.
fn packed(invaders: &[Invader], sky: Rect) -> Vec<Option<Rect>> {
    let mut order: Vec<usize> = (0..invaders.len()).collect();
    order.sort_by_key(|&index| {
        let word = &invaders[index].word;
        (word.ticks_left(), Reverse(word.y))
    });
    let mut places = vec![None; invaders.len()];
    for index in order {
        let spot = invaders[index].spot(sky);
        let rows = (sky.y..(sky.bottom() + 1).saturating_sub(spot.height)).rev();
        let columns = sky.x..(sky.right() + 1).saturating_sub(spot.width);
        let mut all = rows.flat_map(|y| columns.clone().map(move |x| Rect { x, y, ..spot }));
        places[index] = all.find(|&place| !places.iter().flatten().any(|&it| touch(place, it)));
    }
    places
}

/// Counts a column on each side, which keeps two words from reading as one.
fn share_columns(a: Rect, b: Rect) -> bool {
    a.x <= b.right() && b.x <= a.right()
}

fn touch(a: Rect, b: Rect) -> bool {
    share_columns(a, b) && a.y < b.bottom() && b.y < a.bottom()
}
