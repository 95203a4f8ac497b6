//! The board's and the nodes' TOML files. `docs/configuration.md` lists every key.

mod doors;
mod external;
mod limits;
mod network;
mod node;
mod rlogin;
mod section;
mod web;

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use chrono_tz::Tz;
use kit::{Board, DoorInfo};

pub use doors::DoorConfig;
pub use external::External;
pub use limits::{Access, Limits};
pub use network::{Listen, Networks, parse_listen, parse_network};
pub use node::{CHARSETS, Channel, NodeConfig};
pub use rlogin::{RemoteBoard, Rlogin, UserField};
pub use section::{Place, Section, read_file};
pub use web::Web;

use crate::clock::Calendar;
use crate::home::Home;
use crate::node::NodeId;
use crate::problem::Problem;

const TELNET_PORT: u16 = 2323;
const SSH_PORT: u16 = 2222;
const MAX_NAME: usize = 60;

#[derive(Clone, Debug)]
pub struct Config {
    pub board: Board,
    pub calendar: Calendar,
    pub telnet: Option<Listen>,
    pub rlogin: Option<Rlogin>,
    pub ssh: Option<Listen>,
    pub web: Option<Web>,
    pub limits: Limits,
    pub access: Access,
    /// Every built-in door, enabled or not.
    pub doors: Vec<DoorConfig>,
    pub external: Vec<External>,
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

/// Everything that is wrong with the config, a line each.
#[derive(Debug, thiserror::Error)]
#[error("the config has mistakes:{}", .0.iter().map(|problem| format!("\n  {problem}")).collect::<String>())]
pub struct BadConfig(pub Vec<Problem>);

impl Config {
    /// Fails if anything at all is wrong.
    pub fn load(home: &Home) -> Result<Self, BadConfig> {
        let mut problems = Vec::new();
        let config = Self::read(home, &mut problems);
        if problems.is_empty() {
            Ok(config)
        } else {
            Err(BadConfig(problems))
        }
    }

    /// Takes the default wherever a value is bad, and adds that to `problems`.
    pub fn read(home: &Home, problems: &mut Vec<Problem>) -> Self {
        let mut config = read_file(&home.config_file(), problems, |file| {
            Self::read_board(file, home)
        });
        config.nodes = NodeConfig::read_all(home, &config, problems);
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
                problems.push(listen.place.problem(fix));
            }
        }
        config
    }

    /// The board's time zone, for a command that should work even while the config has mistakes.
    pub fn calendar_of(home: &Home) -> Calendar {
        Self::read(home, &mut Vec::new()).calendar
    }

    fn read_board(file: &mut Section, home: &Home) -> Self {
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
            |name| Tz::from_str_insensitive(name.trim()).ok(),
        );
        let telnet = &mut file.table("telnet");
        let telnet_default = SocketAddr::from((Ipv4Addr::LOCALHOST, TELNET_PORT));
        let telnet_enabled = telnet.flag("enabled").unwrap_or(true);
        Self {
            board: names,
            calendar: zone.map_or_else(Calendar::system, Calendar),
            telnet: Listen::read(telnet, Some(telnet_default)).filter(|_| telnet_enabled),
            rlogin: Rlogin::read(&mut file.table("rlogin")),
            ssh: Listen::optional(&mut file.table("ssh"), SSH_PORT),
            web: Web::read(&mut file.table("web"), home),
            limits: Limits::read(&mut file.table("limits")),
            access: Access::read(&mut file.table("access")),
            doors: DoorConfig::read_all(&mut file.table("doors"), home),
            external: External::read_all(&mut file.table("external"), home),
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

    /// The board's settings for a built-in door.
    pub fn door(&self, info: &DoorInfo) -> &DoorConfig {
        let door = self.doors.iter().find(|door| door.info.name == info.name);
        door.expect("every built-in door has settings")
    }

    /// The names of all doors, built in and external.
    pub fn door_names(&self) -> Vec<String> {
        let built_in = self.doors.iter().map(|door| door.info.name.to_owned());
        built_in
            .chain(self.external.iter().map(|door| door.program.name.clone()))
            .collect()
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

    /// The addresses whose word a port takes for who is calling.
    fn bbs_lists(&self, service: Service) -> Vec<&Networks> {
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
