//! The screen of a modern game, alone or in a battle. During play only what changed is drawn.

mod call_out;
mod layout;
mod panels;
#[cfg(test)]
mod tests;
mod wells;

use kit::matches::Contestant;
use kit::{Key, Screen, widgets};

use super::options::{Keys, Options};
use super::rules::{CallOut, Well};
use crate::rules::Kind;
pub use layout::{Layout, MOST_RIVALS};
pub use panels::Figure;
pub use wells::{Banner, WellPicture, pile};

/// How many of the pieces to come are shown, where there is room.
pub const PREVIEWS: usize = 5;

/// All that the screen shows, so that it can be drawn at any size and compared with the last.
#[derive(Clone)]
pub struct Picture {
    title: &'static str,
    /// `None` for somebody who only watches.
    pub keys: Option<Keys>,
    pub own: WellPicture,
    /// Empty in a game for one.
    pub rivals: Vec<WellPicture>,
    /// The piece, and whether a hold is allowed now.
    pub held: Option<(Kind, bool)>,
    pub next: [Option<Kind>; PREVIEWS],
    call_out: Option<CallOut>,
    /// The first matter most.
    figures: [(&'static str, Figure); 4],
}

impl Picture {
    pub fn new(
        title: &'static str,
        well: &Well,
        figures: [(&'static str, Figure); 4],
        options: Option<Options>,
    ) -> Self {
        Self {
            title,
            keys: options.map(|options| options.keys),
            own: WellPicture::new(well, options.is_none_or(|options| options.ghost)),
            rivals: Vec::new(),
            held: well.held.map(|kind| (kind, well.may_hold)),
            next: std::array::from_fn(|index| well.queue.coming().get(index).copied()),
            call_out: well.call_out,
            figures,
        }
    }

    fn is_battle(&self) -> bool {
        !self.rivals.is_empty()
    }

    /// Draws everything on a blank screen. A well's name is that of its seat in the `lineup`.
    pub fn draw(&self, screen: &mut Screen, lineup: &[Contestant]) {
        let layout = Layout::new(screen.size(), self.rivals.len());
        widgets::title_bar(screen, self.title);
        panels::frames(screen, &layout);
        self.own.draw_own(screen, &layout.shaft, None);
        self.own.draw_floor(screen, &layout.shaft, lineup);
        for (rival, place) in self.rivals.iter().zip(layout.rivals.iter().flatten()) {
            rival.draw_rival(screen, place, None);
            rival.draw_plate(screen, place.plate, lineup);
        }
        self.draw_panels(screen, &layout, None);
        let Some(keys) = self.keys else {
            return;
        };
        panels::keys(screen, &layout, keys, self.is_battle());
        // A phone's pad has the moves and the drops, so the well is for turning either way.
        let (left, right) = layout
            .shaft
            .inside
            .split_left(layout.shaft.inside.width / 2);
        for (area, key) in [
            (left, Key::Tab),
            (right, Key::Up),
            (layout.hold, Key::Enter),
        ] {
            screen.button(area, key);
        }
    }

    /// Brings a screen up to date that has the `shown` picture.
    pub fn update(&self, screen: &mut Screen, shown: &Self, lineup: &[Contestant]) {
        let rivals = || self.rivals.iter().zip(&shown.rivals);
        let mut wells = rivals().chain([(&self.own, &shown.own)]);
        if wells.any(|(well, shown)| !well.has_same_frame(shown)) {
            screen.clear();
            return self.draw(screen, lineup);
        }
        let layout = Layout::new(screen.size(), self.rivals.len());
        if self.own != shown.own {
            self.own.draw_own(screen, &layout.shaft, Some(&shown.own));
        }
        for ((rival, shown), place) in rivals().zip(layout.rivals.iter().flatten()) {
            if rival != shown {
                rival.draw_rival(screen, place, Some(shown));
            }
        }
        self.draw_panels(screen, &layout, Some(shown));
    }

    fn draw_panels(&self, screen: &mut Screen, layout: &Layout, shown: Option<&Self>) {
        if shown.is_none_or(|shown| shown.held != self.held) {
            panels::hold(screen, layout, self.held);
        }
        if shown.is_none_or(|shown| shown.next != self.next) {
            panels::next(screen, layout, self.next);
        }
        if shown.is_none_or(|shown| shown.call_out != self.call_out) {
            call_out::draw(screen, layout.call_out, self.call_out, self.is_battle());
        }
        for (index, &figure) in self.figures.iter().enumerate() {
            if shown.is_none_or(|shown| shown.figures[index] != figure) {
                panels::figure(screen, layout, index, figure);
            }
        }
    }
}
