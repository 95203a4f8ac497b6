//! Names that stand for addresses.

use std::net::IpAddr;
use std::sync::{Arc, PoisonError, RwLock};

/// Whether `text` could be looked up. A mistyped address, such as `192.0.2.300`, could not.
pub(super) fn is_host_name(text: &str) -> bool {
    let name = text.strip_suffix('.').unwrap_or(text);
    let is_label = |label: &str| {
        let is_plain = |ch: char| ch.is_ascii_alphanumeric() || "-_".contains(ch);
        (1..=63).contains(&label.len()) && label.chars().all(is_plain)
    };
    let last = name.rsplit('.').next().unwrap_or_default();
    name.len() <= 253
        && name.split('.').all(is_label)
        && last.starts_with(|ch: char| ch.is_ascii_alphabetic())
}

/// A name on a list of callers. It stands for no address until the daemon has looked it up.
#[derive(Clone, Debug)]
pub struct HostName {
    /// In lower case.
    pub name: String,
    addresses: Arc<RwLock<Vec<IpAddr>>>,
}

impl HostName {
    pub fn parse(text: &str) -> Option<Self> {
        is_host_name(text.trim()).then(|| Self {
            name: text.trim().to_ascii_lowercase(),
            addresses: Arc::default(),
        })
    }

    pub fn stands_for(&self, address: IpAddr) -> bool {
        let addresses = self.addresses.read();
        (addresses.unwrap_or_else(PoisonError::into_inner)).contains(&address.to_canonical())
    }

    pub fn set_addresses(&self, addresses: Vec<IpAddr>) {
        *(self.addresses.write()).unwrap_or_else(PoisonError::into_inner) = addresses;
    }
}

impl PartialEq for HostName {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for HostName {}
