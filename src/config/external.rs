//! `[external.NAME]`: other people's doors.

use super::{Place, Section};
use crate::home::Home;
use crate::problem::Problem;

#[derive(Clone, Debug)]
pub struct External {
    pub program: external::Program,
    place: Place,
}

impl External {
    pub(super) fn read_all(_doors: &mut Section, _home: &Home) -> Vec<Self> {
        Vec::new()
    }

    /// What would keep the door from running.
    pub fn problems(&self) -> Vec<Problem> {
        let problems = self.program.problems().into_iter();
        problems
            .map(|(_, message)| self.place.problem(message))
            .collect()
    }
}
