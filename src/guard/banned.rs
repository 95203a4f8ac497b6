//! A set of banned networks, in which an address is found at once however many there are.

use std::collections::{BTreeSet, HashMap};
use std::net::IpAddr;

use ipnet::IpNet;

use crate::clock;
use crate::store::bans::Ban;

#[derive(Clone, Debug, Default)]
pub struct Banned {
    bans: HashMap<IpNet, Ban>,
    /// The lengths of the networks' prefixes. An address is looked up once for each.
    lengths: BTreeSet<u8>,
    /// How many bans were left when those that had run out were last dropped.
    swept: usize,
}

impl Banned {
    /// Replaces any ban on the same network.
    pub fn add(&mut self, ban: Ban) {
        self.lengths.insert(ban.network.prefix_len());
        self.bans.insert(ban.network.trunc(), ban);
    }

    /// Drops the bans that have run out, if the set has doubled since that was last done.
    pub fn sweep(&mut self) {
        if self.bans.len() > 2 * self.swept {
            let now = clock::now().timestamp();
            self.bans.retain(|_, ban| is_in_force(ban, now));
            self.swept = self.bans.len();
        }
    }

    pub fn bans(&self) -> impl Iterator<Item = &Ban> {
        self.bans.values()
    }

    /// The ban on this very network.
    pub fn of(&self, network: IpNet) -> Option<&Ban> {
        self.bans.get(&network.trunc())
    }

    /// The bans on networks that hold `address`, in force or not.
    pub fn around(&self, address: IpAddr) -> impl Iterator<Item = &Ban> {
        let network = move |&length: &u8| IpNet::new(address.to_canonical(), length).ok();
        let networks = self.lengths.iter().filter_map(network);
        networks.filter_map(|network| self.of(network))
    }

    pub fn keeps_out(&self, address: IpAddr) -> bool {
        let mut bans = self.around(address);
        bans.any(|ban| is_in_force(ban, clock::now().timestamp()))
    }
}

fn is_in_force(ban: &Ban, now: i64) -> bool {
    ban.until.is_none_or(|until| until > now)
}

impl FromIterator<Ban> for Banned {
    fn from_iter<I: IntoIterator<Item = Ban>>(bans: I) -> Self {
        let mut banned = Self::default();
        bans.into_iter().for_each(|ban| banned.add(ban));
        banned
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ban(network: &str, until: Option<i64>) -> Ban {
        Ban {
            network: network.parse().unwrap(),
            until,
            reason: String::new(),
        }
    }

    #[test]
    fn an_address_is_kept_out_by_any_network_around_it_whose_ban_is_in_force() {
        let banned = Banned::from_iter([
            ban("192.0.2.0/25", None),
            ban("192.0.2.7/32", Some(1)),
            ban("192.0.2.200/32", Some(1)),
            ban("2001:db8::/48", Some(i64::MAX)),
        ]);
        for (address, is_out) in [
            ("192.0.2.7", true),
            ("::ffff:192.0.2.9", true),
            ("192.0.2.200", false),
            ("2001:db8:0:5::1", true),
            ("2001:db8:1::1", false),
        ] {
            assert_eq!(
                banned.keeps_out(address.parse().unwrap()),
                is_out,
                "{address}"
            );
        }
    }

    #[test]
    fn bans_that_have_run_out_do_not_pile_up() {
        let mut banned = Banned::from_iter([ban("198.51.100.0/24", None)]);
        for number in 0..=255 {
            banned.add(ban(&format!("192.0.2.{number}/32"), Some(1)));
            banned.sweep();
        }
        assert!(banned.bans().count() <= 2);
        assert!(banned.keeps_out("198.51.100.1".parse().unwrap()));
    }
}
