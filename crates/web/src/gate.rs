//! How many connections may be open, and which may become calls. The host counts the calls.

use std::net::IpAddr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use axum::http::{HeaderMap, header};
use ipnet::IpNet;

use crate::Trust;

/// So that visitors never use up the descriptors that callers need.
const MAX_CONNECTIONS: usize = 512;
/// A browser opens six.
const MAX_PER_ADDRESS: usize = 32;
/// A mistake in the config shows in the first few, and a stranger cannot fill the log.
const MAX_HINTS: usize = 10;

#[derive(Debug)]
pub(crate) struct Gate {
    trust: Trust,
    /// Where each open connection comes from.
    open: Mutex<Vec<IpNet>>,
    hints: AtomicUsize,
}

/// One open connection. Dropping it makes room for another.
pub(crate) struct Place<'a> {
    gate: &'a Gate,
    network: IpNet,
}

impl Gate {
    pub fn new(trust: Trust) -> Self {
        Self {
            trust,
            open: Mutex::default(),
            hints: AtomicUsize::new(0),
        }
    }

    fn open(&self) -> MutexGuard<'_, Vec<IpNet>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a connection, if there is room for it.
    pub fn enter(&self, peer: IpAddr) -> Option<Place<'_>> {
        // An IPv6 visitor has a whole /64; for IPv4 the prefix is too long.
        let network = IpNet::new(peer, 64).map_or(peer.into(), |network| network.trunc());
        let mut open = self.open();
        let own = open.iter().filter(|&&other| other == network).count();
        if open.len() >= MAX_CONNECTIONS || (own >= MAX_PER_ADDRESS && !self.trust.is_proxy(peer)) {
            return None;
        }
        open.push(network);
        Some(Place {
            gate: self,
            network,
        })
    }

    /// The caller's address, unless the page that is calling is not allowed to.
    pub fn admit_call(&self, peer: IpAddr, headers: &HeaderMap) -> Option<IpAddr> {
        if !self.trust.admits(peer, headers) {
            let origin = headers.get(header::ORIGIN)?.to_str().ok()?;
            let origin = text::fit(origin, 100);
            self.hint(&format!(
                "refused a call from a page at {origin:?}; if it is yours, add it to origins"
            ));
            return None;
        }
        if headers.contains_key("x-forwarded-for") && !self.trust.is_proxy(peer) {
            self.hint(&format!(
                "{peer} forwarded a call; if it is your proxy, add it to proxies"
            ));
        }
        Some(self.trust.caller(peer, headers))
    }

    fn hint(&self, advice: &str) {
        if self.hints.fetch_add(1, Ordering::Relaxed) < MAX_HINTS {
            tracing::warn!("{advice} under [web]");
        }
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let mut open = self.gate.open();
        if let Some(at) = open.iter().position(|&other| other == self.network) {
            open.swap_remove(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_visitor_gets_a_share_of_the_connections_and_a_proxy_the_rest() {
        let proxy: IpAddr = "192.0.2.1".parse().unwrap();
        let gate = Gate::new(Trust {
            proxies: vec![proxy.into()],
            ..Trust::default()
        });
        let visitor = |host: usize| gate.enter(format!("2001:db8::{host}").parse().unwrap());
        let visits: Vec<_> = (0..1000).filter_map(visitor).collect();
        let proxied: Vec<_> = (0..1000).filter_map(|_| gate.enter(proxy)).collect();
        assert_eq!((visits.len(), proxied.len()), (32, 480));
        drop(visits);
        assert!(visitor(1).is_some());
    }
}
