//! `[web]`.

use web::{Origin, Trust, Xterm};

use super::network::parse_network;
use super::{Listen, Section};
use crate::home::Home;

const DEFAULT_PORT: u16 = 8023;
const ORIGINS: &str = r#"sites with no path, such as ["https://www.example.org"], or "*" for all"#;
const PROXIES: &str = r#"your proxies' addresses or networks, such as ["127.0.0.1"]"#;

#[derive(Clone, Debug)]
pub struct Web {
    pub listen: Listen,
    /// The pages, with xterm.js and the lists of sites and proxies.
    pub server: web::Server,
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
        let folder = section.text("xterm_folder").map(|folder| home.join(folder));
        let listen = listen?;
        let xterm = Xterm::find(folder.as_deref())
            .map_err(|missing| section.report("xterm_folder", format!("lacks {missing}")))
            .ok()?;
        let server = web::Server::new(trust, xterm);
        Some(Self { listen, server })
    }
}
