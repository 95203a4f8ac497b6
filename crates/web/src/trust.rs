//! Which pages may open a socket, and whose word is taken for a caller's address.

use std::net::{IpAddr, SocketAddr};

use axum::http::{HeaderMap, Uri, header};
use ipnet::IpNet;

/// The sysop's choices. By default only our own page may call, and no proxy is believed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trust {
    /// Other sites whose pages may call.
    pub origins: Vec<Origin>,
    pub proxies: Vec<IpNet>,
}

/// A site, as a browser names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// `*`.
    Any,
    Site {
        secure: bool,
        host: String,
        port: u16,
    },
}

impl Origin {
    /// Reads `*`, or a scheme and a host with no path, such as `https://bbs.example.org`.
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim() {
            "*" => Some(Self::Any),
            site => Self::site(site),
        }
    }

    fn site(text: &str) -> Option<Self> {
        let uri: Uri = text.to_ascii_lowercase().parse().ok()?;
        let (secure, usual_port) = match uri.scheme_str()? {
            "https" => (true, 443),
            "http" => (false, 80),
            _ => return None,
        };
        let host = uri.host().filter(|host| !host.contains('*'))?;
        (uri.path_and_query()? == "/").then(|| Self::Site {
            secure,
            host: host.to_owned(),
            port: uri.port_u16().unwrap_or(usual_port),
        })
    }

    /// Whether this is the site that a `Host` header names.
    fn is_at(&self, host: &str) -> bool {
        // Behind a proxy we cannot tell which scheme the browser used.
        let named = |scheme| Self::site(&format!("{scheme}://{host}"));
        ["http", "https"]
            .into_iter()
            .filter_map(named)
            .any(|site| site == *self)
    }
}

impl Trust {
    /// Whether `address` is one of the sysop's proxies.
    pub(crate) fn is_proxy(&self, address: IpAddr) -> bool {
        let address = address.to_canonical();
        self.proxies.iter().any(|net| net.contains(&address))
    }

    /// Whether the page behind this request may call. Only browsers name one.
    pub(crate) fn admits(&self, peer: IpAddr, headers: &HeaderMap) -> bool {
        let Some(origin) = headers.get(header::ORIGIN) else {
            return true;
        };
        if self.origins.contains(&Origin::Any) {
            return true;
        }
        let forwarded = headers
            .get("x-forwarded-host")
            .filter(|_| self.is_proxy(peer));
        let hosts = headers.get(header::HOST).into_iter().chain(forwarded);
        let mut hosts = hosts.filter_map(|host| host.to_str().ok());
        let origin = origin.to_str().ok().and_then(Origin::site);
        origin.is_some_and(|origin| {
            self.origins.contains(&origin) || hosts.any(|host| origin.is_at(host))
        })
    }

    /// The caller's address. Each proxy appends the address that it saw, so the list is read
    /// from its end, and only for as long as the writer is one of ours.
    pub(crate) fn caller(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").into_iter();
        let mut hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
        let mut caller = peer;
        while self.is_proxy(caller)
            && let Some(earlier) = hops.next_back().and_then(address)
        {
            caller = earlier;
        }
        caller.to_canonical()
    }
}

/// Some proxies add the port.
fn address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let with_port = || hop.parse().ok().map(|socket: SocketAddr| socket.ip());
    hop.parse().ok().or_else(with_port)
}
