//! Addresses to listen on, and lists of callers' addresses.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use ipnet::IpNet;

use super::{HostName, Location, Section};

/// Addresses and networks, and on some lists host names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Networks {
    networks: Vec<IpNet>,
    hosts: Vec<HostName>,
}

impl Networks {
    /// This machine, as `127.0.0.1` and as `::1`.
    pub fn loopback() -> Self {
        let addresses = [
            IpAddr::from(Ipv4Addr::LOCALHOST),
            Ipv6Addr::LOCALHOST.into(),
        ];
        Self::of(addresses.map(IpNet::from).into())
    }

    fn of(networks: Vec<IpNet>) -> Self {
        let hosts = Vec::new();
        Self { networks, hosts }
    }

    /// `None` if an entry is not an address, a network or a host name.
    pub fn with_names(entries: &[&str]) -> Option<Self> {
        let mut list = Self::default();
        for entry in entries {
            match parse_network(entry) {
                Some(network) => list.networks.push(network),
                None => list.hosts.push(HostName::parse(entry)?),
            }
        }
        Some(list)
    }

    pub fn read(section: &mut Section, key: &str) -> Option<Self> {
        let wanted = r#"addresses or networks, such as ["127.0.0.1", "10.0.0.0/8", "::1"]"#;
        section.list(key, wanted, parse_network).map(Self::of)
    }

    /// For a list whose port has its names looked up.
    pub fn read_with_names(section: &mut Section, key: &str) -> Option<Self> {
        let wanted =
            r#"addresses, networks or host names, such as ["10.0.0.0/8", "bbs.example.org"]"#;
        let checked = |entry: &str| Self::with_names(&[entry]).map(|_| entry.to_owned());
        let entries = section.list(key, wanted, checked)?;
        Self::with_names(&Vec::from_iter(entries.iter().map(String::as_str)))
    }

    pub fn hosts(&self) -> &[HostName] {
        &self.hosts
    }

    pub fn contains(&self, address: IpAddr) -> bool {
        let mut networks = self.networks.iter();
        networks.any(|network| network.contains(&address.to_canonical()))
            || self.hosts.iter().any(|host| host.stands_for(address))
    }

    /// Whether the address is listed by itself, and not only by a network or a host name.
    pub fn names(&self, address: IpAddr) -> bool {
        self.networks.contains(&address.to_canonical().into())
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let meets_other =
            |a: &IpNet| (other.networks.iter()).any(|b| a.contains(b) || b.contains(a));
        self.networks.iter().any(meets_other)
            || self.hosts.iter().any(|it| other.hosts.contains(it))
    }

    pub fn is_empty(&self) -> bool {
        self.networks.is_empty() && self.hosts.is_empty()
    }
}

/// Reads `10.0.0.0/8`, or one address.
pub fn parse_network(text: &str) -> Option<IpNet> {
    let text = text.trim();
    let address = || {
        text.parse::<IpAddr>()
            .ok()
            .map(|address| address.to_canonical().into())
    };
    text.parse::<IpNet>()
        .ok()
        .map(|network| network.trunc())
        .or_else(address)
}

/// Reads `127.0.0.1:2323`, `[::]:2323` or `localhost:2323`.
pub fn parse_listen(text: &str) -> Option<SocketAddr> {
    text.trim()
        .to_ascii_lowercase()
        .replace("localhost:", "127.0.0.1:")
        .parse()
        .ok()
}

/// One port.
#[derive(Clone, Debug)]
pub struct Listen {
    pub address: SocketAddr,
    /// If there are any, every connection must come from one and begin with a PROXY header.
    pub proxy_protocol: Networks,
    pub location: Location,
}

impl Listen {
    /// `None` if the section gives no address and there is no default.
    pub fn read(section: &mut Section, default: Option<SocketAddr>) -> Option<Self> {
        let address = section.parsed(
            "listen",
            "an address and a port, such as 127.0.0.1:2323",
            parse_listen,
        );
        let proxy_protocol = Networks::read(section, "proxy_protocol").unwrap_or_default();
        Some(Self {
            address: address.or(default)?,
            proxy_protocol,
            location: section.location("listen"),
        })
    }

    /// `port` at the address that the command line gave.
    pub fn overridden(port: Option<Self>, address: SocketAddr) -> Self {
        Self {
            address,
            proxy_protocol: port.map(|port| port.proxy_protocol).unwrap_or_default(),
            location: Location::outside("--listen or DOORSRV_LISTEN", "the telnet port"),
        }
    }

    /// A service that is off unless its section is present.
    pub fn optional(section: &mut Section, default_port: u16) -> Option<Self> {
        let default = SocketAddr::from((Ipv4Addr::LOCALHOST, default_port));
        Self::read(section, section.is_present().then_some(default))
    }
}
