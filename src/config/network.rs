//! Addresses to listen on, and lists of callers' addresses.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use ipnet::IpNet;

use super::{Location, Section};

/// Addresses and networks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Networks(Vec<IpNet>);

impl Networks {
    /// This machine, as `127.0.0.1` and as `::1`.
    pub fn loopback() -> Self {
        let addresses = [
            IpAddr::from(Ipv4Addr::LOCALHOST),
            Ipv6Addr::LOCALHOST.into(),
        ];
        Self(addresses.map(IpNet::from).into())
    }

    pub fn read(section: &mut Section, key: &str) -> Option<Self> {
        let wanted = r#"addresses or networks, such as ["127.0.0.1", "10.0.0.0/8", "::1"]"#;
        section.list(key, wanted, parse_network).map(Self)
    }

    pub fn contains(&self, address: IpAddr) -> bool {
        self.0
            .iter()
            .any(|network| network.contains(&address.to_canonical()))
    }

    /// Whether the address is listed by itself, and not only as part of a network.
    pub fn names(&self, address: IpAddr) -> bool {
        self.0.contains(&address.to_canonical().into())
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.0
            .iter()
            .any(|a| other.0.iter().any(|b| a.contains(b) || b.contains(a)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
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
