//! `[web]`.

use super::{Listen, Section};
use crate::home::Home;

const DEFAULT_PORT: u16 = 8023;

#[derive(Clone, Debug)]
pub struct Web {
    pub listen: Listen,
}

impl Web {
    pub(super) fn read(section: &mut Section, _home: &Home) -> Option<Self> {
        let listen = Listen::optional(section, DEFAULT_PORT)?;
        Some(Self { listen })
    }
}
