//! The config together with the doors and art that it loads. A reload replaces all of it at once.

use std::collections::BTreeMap;

use crate::ansi_art::Art;
use crate::config::{Config, DoorConfig, NodeConfig};
use crate::doors::LoadedDoor;
use crate::home::{self, Home};
use crate::node::NodeId;
use crate::problem::Problem;

const MAX_ART: u64 = 1 << 20;

/// Anything that the lobby offers.
#[derive(Clone, Copy)]
pub enum Doorway<'a> {
    BuiltIn(&'a LoadedDoor),
    External(&'a external::Program),
}

impl<'a> Doorway<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::BuiltIn(door) => door.info.name,
            Self::External(program) => &program.name,
        }
    }

    pub fn title(self) -> &'a str {
        match self {
            Self::BuiltIn(door) => door.info.short_title,
            Self::External(program) => &program.title,
        }
    }
}

pub struct Settings {
    pub config: Config,
    /// What the sysop should fix, though it does not stop the board.
    pub warnings: Vec<Problem>,
    /// The sysop's own art, in place of the built-in screens.
    pub welcome: Option<Art>,
    pub goodbye: Option<Art>,
    /// The enabled doors of the board.
    pub doors: Vec<LoadedDoor>,
    /// The same for each node that changes any.
    node_doors: BTreeMap<NodeId, Vec<LoadedDoor>>,
}

impl Settings {
    /// Reads the doors' files and the art.
    pub fn load(home: &Home, config: Config) -> Self {
        let mut warnings = config
            .rlogin
            .as_ref()
            .map_or(Vec::new(), |rlogin| rlogin.warnings.clone());
        let mut load = |door: &DoorConfig| {
            door.enabled
                .then(|| LoadedDoor::load(home, door, &mut warnings))
        };
        let board: Vec<Option<LoadedDoor>> = config.doors.iter().map(&mut load).collect();
        let mut node_doors = BTreeMap::new();
        for (&id, node) in config
            .nodes
            .iter()
            .filter(|(_, node)| !node.doors.is_empty())
        {
            let doors = config
                .doors
                .iter()
                .zip(&board)
                .filter_map(|(door, loaded)| {
                    let changed = node
                        .doors
                        .iter()
                        .find(|changed| changed.info.name == door.info.name);
                    changed.map_or_else(|| loaded.clone(), &mut load)
                });
            node_doors.insert(id, doors.collect());
        }
        Self {
            config,
            welcome: load_art(home, "welcome.ans", &mut warnings),
            goodbye: load_art(home, "goodbye.ans", &mut warnings),
            warnings,
            doors: board.into_iter().flatten().collect(),
            node_doors,
        }
    }

    pub fn node(&self, id: NodeId) -> Option<&NodeConfig> {
        self.config.nodes.get(&id)
    }

    /// Whether any caller may be given this node.
    pub fn is_open(&self, id: NodeId) -> bool {
        self.node(id).is_none_or(|node| !node.is_reserved())
    }

    /// The built-in doors as a node has them.
    pub fn doors_on(&self, node: NodeId) -> &[LoadedDoor] {
        self.node_doors.get(&node).unwrap_or(&self.doors)
    }

    /// Every door that is open on a node, in the lobby's order.
    pub fn doorways(&self, node: NodeId) -> impl Iterator<Item = Doorway<'_>> {
        let external = self
            .config
            .external
            .iter()
            .map(|door| Doorway::External(&door.program));
        self.doors_on(node)
            .iter()
            .map(Doorway::BuiltIn)
            .chain(external)
    }

    pub fn doorway(&self, node: NodeId, name: &str) -> Option<Doorway<'_>> {
        self.doorways(node)
            .find(|door| door.name().eq_ignore_ascii_case(name))
    }

    /// What callers call the door that a node is in.
    pub fn title_of<'a>(&'a self, node: NodeId, name: &'a str) -> &'a str {
        self.doorway(node, name).map_or(name, Doorway::title)
    }
}

fn load_art(home: &Home, name: &str, warnings: &mut Vec<Problem>) -> Option<Art> {
    let path = home::any_case(&home.join("art"), name);
    path.symlink_metadata().ok()?;
    let bytes = home::read_bounded(&path, MAX_ART).map_err(|error| error.to_string());
    let art = bytes.and_then(|bytes| Art::parse(&bytes));
    art.map_err(|why| warnings.push(Problem::new(&path, None, format!("is not used: {why}"))))
        .ok()
}
