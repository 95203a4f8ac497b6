//! `config/nodes/N.toml`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use kit::Charset;

use super::{Config, DoorConfig, File, Listen, Location, Networks, Section, section};
use crate::home::Home;
use crate::ids::NodeId;
use crate::problem::Problem;

/// How a door that the BBS launches reaches its caller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Channel {
    /// The drop file's socket if it really is one, else standard input and output
    #[default]
    Auto,
    /// Standard input and output: pipes or a terminal
    Stdio,
    /// The inherited socket that the drop file names
    Socket,
    /// A serial device, at the drop file's speed
    Serial,
}

pub const CHARSETS: [(&str, Charset); 3] = [
    ("cp437", Charset::Cp437),
    ("utf8", Charset::Utf8),
    ("ascii", Charset::Ascii),
];

#[derive(Clone, Debug)]
pub struct NodeConfig {
    pub listen: Option<Listen>,
    pub share_main_port: bool,
    pub drop_file: Option<PathBuf>,
    pub drop_file_location: Location,
    /// The addresses for which the drop file counts.
    pub allow: Networks,
    pub fresh: Duration,
    /// In place of the lobby.
    pub door: Option<String>,
    /// In place of what the terminal says.
    pub charset: Option<Charset>,
    pub channel: Channel,
    pub device: Option<PathBuf>,
    pub telnet: bool,
    /// The doors whose settings differ on this node.
    pub doors: Vec<DoorConfig>,
}

impl NodeConfig {
    /// Whether the node is kept from callers who come by any other way.
    pub fn is_reserved(&self) -> bool {
        self.listen.is_some() || self.drop_file.is_some()
    }

    /// Whether the daemon takes callers from its drop file.
    pub fn answers_for_a_bbs(&self) -> bool {
        self.drop_file.is_some() && (self.listen.is_some() || self.share_main_port)
    }

    fn read(file: &mut Section, home: &Home, board: &Config) -> Self {
        let path = |text: &str| (!text.is_empty()).then(|| home.join(text));
        let channels = [
            ("auto", Channel::Auto),
            ("stdio", Channel::Stdio),
            ("socket", Channel::Socket),
            ("serial", Channel::Serial),
        ];
        let node = Self {
            listen: Listen::read(file, None),
            share_main_port: file.flag("share_main_port").unwrap_or(false),
            drop_file: file.parsed("drop_file", "the path of a drop file or its folder", path),
            drop_file_location: file.location("drop_file"),
            allow: Networks::read(file, "allow").unwrap_or_else(Networks::loopback),
            fresh: Duration::from_secs(file.number("fresh_seconds", 1..=86_400).unwrap_or(120)),
            door: DoorConfig::read_choice(file, &board.doors),
            charset: file.choice("charset", &CHARSETS),
            channel: file.choice("channel", &channels).unwrap_or_default(),
            device: file.parsed("device", "the path of a serial device", path),
            telnet: file.flag("telnet").unwrap_or(false),
            doors: DoorConfig::read_overrides(&mut file.table("doors"), &board.doors),
        };
        if node.share_main_port && file.has("listen") {
            file.report(
                "share_main_port",
                "cannot go with listen; remove one of them",
            );
        }
        if node.share_main_port && !file.has("drop_file") {
            file.report("share_main_port", "needs a drop_file");
        }
        node
    }

    pub(super) fn parse_all(
        files: &[File],
        home: &Home,
        board: &Config,
        problems: &mut Vec<Problem>,
    ) -> BTreeMap<NodeId, Self> {
        let mut nodes = BTreeMap::new();
        for file in files {
            let Some(id) = file.node() else {
                let fix = "a node's file is named by its number from 1 to 65535, such as 2.toml";
                problems.push(Problem::new(&file.path, None, fix));
                continue;
            };
            let node = section::parse(file, problems, |file| Self::read(file, home, board));
            if nodes.insert(id, node).is_some() {
                let fix = format!("node {id} has two files; remove one");
                problems.push(Problem::new(&file.path, None, fix));
            }
        }
        nodes
    }
}
