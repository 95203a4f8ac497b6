//! `[web]`.

use std::path::PathBuf;

use web::{Origin, Trust};

use super::network::parse_network;
use super::{Listen, Location, Section};
use crate::home::Home;

const DEFAULT_PORT: u16 = 8023;
const ORIGINS: &str = r#"sites with no path, such as ["https://www.example.org"], or "*" for all"#;
const PROXIES: &str = r#"your proxies' addresses or networks, such as ["127.0.0.1"]"#;

#[derive(Clone, Debug)]
pub struct Web {
    pub listen: Listen,
    pub trust: Trust,
    pub xterm_folder: Option<PathBuf>,
    pub xterm_location: Location,
}

impl Web {
    pub(super) fn read(section: &mut Section, home: &Home) -> Option<Self> {
        let listen = Listen::optional(section, DEFAULT_PORT);
        let trust = Trust {
            origins: section
                .list("origins", ORIGINS, Origin::parse)
                .unwrap_or_default(),
            proxies: section
                .list("proxies", PROXIES, parse_network)
                .unwrap_or_default(),
        };
        Some(Self {
            xterm_folder: section.text("xterm_folder").map(|folder| home.join(folder)),
            xterm_location: section.location("xterm_folder"),
            listen: listen?,
            trust,
        })
    }
}
