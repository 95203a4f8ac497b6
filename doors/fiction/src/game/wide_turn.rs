//! Playing a turn again, unseen, on a screen that is wide enough for any status line.
//!
//! On a narrow screen a story shortens its score or leaves it out. Its points must not depend on
//! the player's terminal, so they are read from a copy that has 80 columns and the same command.

use kit::Size;
use zmachine::{Capabilities, Machine, Request};

use super::SLICE;
use crate::model::{FrontendNeeds, Model};

const WIDTH: usize = Size::STANDARD.width;
/// The slices that the copy may always take. For each further one of the real turn it gets two.
const LEAST_SLICES: u32 = 4;

/// A copy of a game as it was when a turn began.
pub struct WideTurn {
    machine: Machine,
    model: Model,
    slices: u32,
}

impl WideTurn {
    /// `None` if the screen is wide enough as it is, or the status line is not the story's own.
    pub fn begin(machine: &Machine, model: &Model) -> Option<Box<Self>> {
        (machine.story().version() > 3 && model.size().width < WIDTH).then(|| {
            Box::new(Self {
                machine: machine.clone(),
                model: model.clone(),
                slices: LEAST_SLICES,
            })
        })
    }

    /// Notes that the real turn has taken one more slice.
    pub fn allow_slice(&mut self) {
        self.slices = self.slices.saturating_add(2);
    }

    /// The game at the end of the turn, unless it breaks, wants a file or takes too long.
    pub async fn finish(&mut self) -> Option<(&Machine, &Model)> {
        let Self { machine, model, .. } = self;
        model.resize(Size::new(WIDTH, model.size().height), 0);
        model.needs = FrontendNeeds {
            pages: false,
            streams: false,
            ..model.needs
        };
        machine.set_capabilities(Capabilities {
            columns: WIDTH as u16,
            ..machine.options().capabilities
        });
        for _ in 0..self.slices {
            model.begin_slice();
            match machine.run(SLICE, model) {
                Request::SliceUsed | Request::Paused => kit::give_way().await,
                request => return ends_turn(&request).then_some((machine, model)),
            }
        }
        None
    }
}

pub fn ends_turn(request: &Request) -> bool {
    matches!(request, Request::Line(_) | Request::Key(_) | Request::Quit)
}
