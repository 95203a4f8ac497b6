//! The board's and the nodes' TOML files, as plain data. `docs/configuration.md` lists every key.

mod community;
mod confinement;
mod doors;
mod entry;
mod external;
mod files;
mod host_name;
mod limits;
mod lobby;
mod network;
mod node;
mod refused_names;
mod remote;
mod rlogin;
mod schedule;
mod section;
mod talk;
mod theme;
mod web;

use std::collections::BTreeMap;
use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use kit::{Board, BuiltIn};

pub use community::Community;
pub use doors::{Bulletin, DoorConfig, DoorKind};
pub use entry::{EntryRules, LEVELS, USUAL_LEVEL};
pub use external::External;
pub use files::{File, Files};
pub use host_name::HostName;
pub use limits::{Access, Limits};
pub use lobby::{CATEGORY_KEYS, LOBBY_KEYS, LobbyConfig, OwnKey, Placement, hides};
pub use network::{Listen, Networks, parse_listen, parse_network};
pub use node::{CHARSETS, Channel, NodeConfig};
pub use refused_names::RefusedNames;
pub use rlogin::{RemoteBoard, Rlogin, UserField};
pub use schedule::Schedule;
pub use section::{Location, Section};
pub use talk::TalkConfig;
pub use theme::Themes;
pub use web::Web;

use crate::clock::Calendar;
use crate::home::Home;
use crate::ids::NodeId;
use crate::problem::Problem;

const TELNET_PORT: u16 = 2323;
const SSH_PORT: u16 = 2222;
const MAX_NAME: usize = 60;

#[derive(Clone, Debug)]
pub struct Config {
    pub board: Board,
    /// Whether a BBS's callers are shown the welcome screen on their way in.
    pub welcome_bbs_callers: bool,
    pub calendar: Calendar,
    pub telnet: Option<Listen>,
    pub rlogin: Option<Rlogin>,
    pub ssh: Option<Listen>,
    /// Whether SSH offers CBC and SHA-1 too.
    pub old_ssh_algorithms: bool,
    pub web: Option<Web>,
    pub limits: Limits,
    pub access: Access,
    pub community: Community,
    pub talk: TalkConfig,
    pub refused_names: RefusedNames,
    /// The built-in doors, enabled or not, and then the external ones, unless the sysop has
    /// given them another order.
    pub doors: Vec<DoorConfig>,
    pub lobby: LobbyConfig,
    pub nodes: BTreeMap<NodeId, NodeConfig>,
}

/// What a port is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Service {
    Telnet,
    Node(NodeId),
    Rlogin,
    Ssh,
    Web,
}

impl fmt::Display for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Telnet => f.write_str("Telnet"),
            Self::Node(id) => write!(f, "Node {id}"),
            Self::Rlogin => f.write_str("RLogin"),
            Self::Ssh => f.write_str("SSH"),
            Self::Web => f.write_str("Web"),
        }
    }
}

/// Everything that is wrong with the config, a line each.
#[derive(Debug, thiserror::Error)]
#[error("the config has mistakes:{}", .0.iter().map(|problem| format!("\n  {problem}")).collect::<String>())]
pub struct BadConfig(pub Vec<Problem>);

impl Config {
    /// Takes the default wherever a value is bad, and returns every such mistake. It reads no file.
    pub fn parse(files: &Files, home: &Home, doors: &[&'static BuiltIn]) -> (Self, Vec<Problem>) {
        let mut problems = files.unreadable.clone();
        let mut config = section::parse(&files.board, &mut problems, |file| {
            Self::read(file, home, doors)
        });
        config.nodes = NodeConfig::parse_all(&files.nodes, home, &config, &mut problems);
        config.refused_names = RefusedNames::parse(&files.refused_names);
        problems.extend(config.lobby.clashes(&config.doors));
        let ports = config.ports();
        for (index, (_, listen)) in ports.iter().enumerate() {
            if ports[..index]
                .iter()
                .any(|(_, other)| clash(other.address, listen.address))
            {
                let fix = format!(
                    "uses port {} a second time; give each listener its own",
                    listen.address.port()
                );
                problems.push(listen.location.problem(fix));
            }
        }
        (config, problems)
    }

    fn read(file: &mut Section, home: &Home, built_in: &[&'static BuiltIn]) -> Self {
        let board = &mut file.table("board");
        let mut name = |key, default: &str| {
            let fits = |name: &String| (1..=MAX_NAME).contains(&name.chars().count());
            let wanted = format!("a name of 1 to {MAX_NAME} characters");
            let name = board.parsed(key, &wanted, |name| Some(text::clean(name)).filter(fits));
            name.unwrap_or_else(|| default.to_owned())
        };
        let names = Board {
            name: name("name", "doorsrv"),
            sysop: name("sysop", "Sysop"),
        };
        let zone = board.parsed(
            "timezone",
            "a time zone, such as America/New_York or UTC",
            |name| Calendar::named(name.trim()),
        );
        let telnet = &mut file.table("telnet");
        let telnet_default = SocketAddr::from((Ipv4Addr::LOCALHOST, TELNET_PORT));
        let telnet_enabled = telnet.flag("enabled").unwrap_or(true);
        let mut doors: Vec<DoorConfig> = {
            let section = &mut file.table("doors");
            let read = |&door| DoorConfig::read(door, section, home);
            let external = External::read_all(&mut file.table("external"), home, built_in);
            built_in.iter().map(read).chain(external).collect()
        };
        let lobby = LobbyConfig::read(file, &doors);
        // A node may switch a built-in door on again, but no external one.
        doors.retain(|door| door.enabled || matches!(door.kind, DoorKind::BuiltIn(..)));
        doors.sort_by_cached_key(|door| lobby.rank(&door.info.name));
        let ssh = &mut file.table("ssh");
        Self {
            board: names,
            welcome_bbs_callers: board.flag("welcome_bbs_callers").unwrap_or(false),
            calendar: zone.unwrap_or_else(Calendar::system),
            telnet: Listen::read(telnet, Some(telnet_default)).filter(|_| telnet_enabled),
            rlogin: Rlogin::read(&mut file.table("rlogin"), &doors),
            ssh: Listen::optional(ssh, SSH_PORT),
            old_ssh_algorithms: ssh.flag("old_algorithms").unwrap_or(false),
            web: Web::read(&mut file.table("web"), home),
            limits: Limits::read(&mut file.table("limits")),
            access: Access::read(&mut file.table("access")),
            community: Community::read(file, home),
            talk: TalkConfig::read(&mut file.table("talk")),
            refused_names: RefusedNames::default(),
            doors,
            lobby,
            nodes: BTreeMap::new(),
        }
    }

    /// Every port to listen on.
    pub fn ports(&self) -> Vec<(Service, &Listen)> {
        let shared = [Service::Telnet, Service::Rlogin, Service::Ssh, Service::Web];
        let services = shared
            .into_iter()
            .chain(self.nodes.keys().copied().map(Service::Node));
        services
            .filter_map(|service| Some((service, self.port(service)?)))
            .collect()
    }

    pub fn port(&self, service: Service) -> Option<&Listen> {
        match service {
            Service::Telnet => self.telnet.as_ref(),
            Service::Node(id) => self.nodes.get(&id)?.listen.as_ref(),
            Service::Rlogin => Some(&self.rlogin.as_ref()?.listen),
            Service::Ssh => self.ssh.as_ref(),
            Service::Web => Some(&self.web.as_ref()?.listen),
        }
    }

    /// Whether any caller may be given this node.
    pub fn is_open(&self, id: NodeId) -> bool {
        self.nodes.get(&id).is_none_or(|node| !node.is_reserved())
    }

    /// Whether this is a BBS's own address, and so stands for many people on any port.
    /// A whole network does not count: it may be the internet, let in by a secret.
    pub fn is_bbs(&self, address: IpAddr) -> bool {
        let mut lists = self
            .ports()
            .into_iter()
            .flat_map(|(service, _)| self.bbs_lists(service));
        lists.any(|list| list.names(address))
    }

    /// The same, or the address is one that a BBS may call this very port from.
    pub fn is_bbs_on(&self, service: Service, address: IpAddr) -> bool {
        self.bbs_lists(service)
            .iter()
            .any(|list| list.contains(address))
            || self.is_bbs(address)
    }

    /// Whether every caller on this port is one for whom a BBS vouches.
    pub fn takes_only_a_bbs(&self, service: Service) -> bool {
        service != Service::Telnet && !self.bbs_lists(service).is_empty()
    }

    /// The addresses whose word a port takes for who is calling.
    pub fn bbs_lists(&self, service: Service) -> Vec<&Networks> {
        let nodes = self.nodes.iter().filter(|&(&id, node)| match service {
            Service::Telnet => node.share_main_port,
            _ => service == Service::Node(id) && node.answers_for_a_bbs(),
        });
        let rlogin = self.rlogin.iter().filter(|_| service == Service::Rlogin);
        let boards = rlogin
            .flat_map(|rlogin| &rlogin.boards)
            .map(|board| &board.allow);
        nodes.map(|(_, node)| &node.allow).chain(boards).collect()
    }
}

fn clash(a: SocketAddr, b: SocketAddr) -> bool {
    let overlap = a.ip() == b.ip() || a.ip().is_unspecified() || b.ip().is_unspecified();
    a.port() == b.port() && a.port() != 0 && overlap
}
