//! Who may connect, how often they may guess a password, and how often sign up.

mod banned;

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ipnet::IpNet;
use tokio::sync::Notify;

use crate::config::{Config, Limits, Service};
use crate::store::bans::Ban;
pub use banned::Banned;

/// How many addresses each tally remembers.
const REMEMBERED: usize = 50_000;
const DAY: Duration = Duration::from_secs(86_400);
const REFUSAL_LOG_PERIOD: Duration = Duration::from_secs(60);
const REFUSAL_LOG_LINES: usize = 10;

/// Why a connection is turned away, as the caller is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("Calls from your address are not accepted.")]
    Denied,
    #[error("Your address is banned.")]
    Banned,
    #[error("Too many connections from your address. Close one and call again.")]
    PerAddress,
    #[error("All lines are busy. Please call again in a few minutes.")]
    Waiting,
}

/// The addresses that count as one caller's: an IPv6 caller is handed a whole /64.
pub fn address_group(address: IpAddr) -> IpNet {
    match address.to_canonical() {
        IpAddr::V6(v6) if !v6.is_loopback() => IpNet::new_assert(v6.into(), 64).trunc(),
        address => address.into(),
    }
}

/// Counts for each address, each forgotten a while after it began.
#[derive(Debug, Default)]
struct Tally(HashMap<IpNet, (usize, Instant)>);

impl Tally {
    fn count(&mut self, address: IpAddr, period: Duration, now: Instant) -> &mut usize {
        if self.0.len() >= REMEMBERED {
            self.0.retain(|_, (_, expires)| *expires > now);
            if self.0.len() >= REMEMBERED / 2 {
                self.0.clear();
            }
        }
        let fresh = (0, now + period);
        let entry = self.0.entry(address_group(address)).or_insert(fresh);
        if now >= entry.1 {
            *entry = fresh;
        }
        &mut entry.0
    }
}

#[derive(Debug, Default)]
struct State {
    connections: HashMap<IpNet, usize>,
    waiting: usize,
    bans: Banned,
    /// Those of the bans that are still on their way to the database.
    unstored: HashMap<IpNet, Ban>,
    /// Wrong passwords.
    guesses: Tally,
    /// Passwords that are being checked, and the news that one has been.
    checking: HashMap<IpNet, usize>,
    checked: Arc<Notify>,
    signups: Tally,
    /// When this period of logging began, and its lines so far.
    logged: Option<(Instant, usize)>,
}

impl State {
    /// Keeps the bans that are not yet stored. Returns the old set, and the networks that were kept.
    fn replace_bans(&mut self, mut bans: Banned) -> (Banned, HashSet<IpNet>) {
        for ban in self.unstored.values() {
            if bans.of(ban.network).is_none() {
                bans.add(ban.clone());
            }
        }
        let kept = self.unstored.keys().copied().collect();
        (std::mem::replace(&mut self.bans, bans), kept)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Guard(Arc<Mutex<State>>);

/// One admitted connection. Dropping it makes room for another.
#[derive(Debug)]
pub struct Ticket {
    guard: Guard,
    address: IpAddr,
    waiting: bool,
}

/// A password that is being checked. It counts for nothing unless it proves wrong.
#[derive(Debug)]
pub struct Guess {
    guard: Guard,
    address: IpAddr,
}

/// A sign-up that is under way. It is given back unless an account comes of it.
#[derive(Debug)]
pub struct SignUp(Option<(Guard, IpAddr)>);

impl Guard {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Applies the allow and deny lists and the bans.
    pub fn screen(
        &self,
        service: Service,
        address: IpAddr,
        config: &Config,
    ) -> Result<(), Refusal> {
        let access = &config.access;
        let allowed = access.allow.is_empty()
            || access.allow.contains(address)
            || config.is_bbs_on(service, address);
        if !allowed || access.deny.contains(address) {
            return Err(Refusal::Denied);
        }
        if self.is_banned(address) {
            Err(Refusal::Banned)
        } else {
            Ok(())
        }
    }

    pub fn is_banned(&self, address: IpAddr) -> bool {
        self.state().bans.keeps_out(address)
    }

    /// Screens a connection and counts it against the caps, which spare a BBS's own address.
    pub fn admit(
        &self,
        service: Service,
        address: IpAddr,
        config: &Config,
    ) -> Result<Ticket, Refusal> {
        let admitted = self
            .screen(service, address, config)
            .and_then(|()| self.count(service, address, config));
        admitted.inspect_err(|refusal| tracing::debug!("refused {address}: {refusal}"))
    }

    fn count(&self, service: Service, address: IpAddr, config: &Config) -> Result<Ticket, Refusal> {
        let mut state = self.state();
        let open = state
            .connections
            .get(&address_group(address))
            .copied()
            .unwrap_or(0);
        let limits = &config.limits;
        if open >= limits.per_address && !config.is_bbs_on(service, address) {
            return Err(Refusal::PerAddress);
        }
        if state.waiting >= limits.waiting && !config.is_bbs_on(service, address) {
            return Err(Refusal::Waiting);
        }
        state.connections.insert(address_group(address), open + 1);
        state.waiting += 1;
        Ok(Ticket {
            guard: self.clone(),
            address,
            waiting: true,
        })
    }

    /// A turn at a password, or `None` if the address has had all its wrong ones. No more are
    /// checked at once than it has left, so trying many together gains nothing.
    pub async fn guess(&self, address: IpAddr, limits: &Limits) -> Option<Guess> {
        let checked = self.state().checked.clone();
        loop {
            let turn = checked.notified();
            {
                let mut state = self.state();
                let wrong = *state.guesses.count(address, limits.ban, Instant::now());
                if wrong >= limits.wrong_passwords {
                    return None;
                }
                let checking = state.checking.entry(address_group(address)).or_default();
                if wrong + *checking < limits.wrong_passwords {
                    *checking += 1;
                    return Some(Guess {
                        guard: self.clone(),
                        address,
                    });
                }
            }
            turn.await;
        }
    }

    /// Counts a sign-up, if the address has any left today.
    pub fn sign_up(&self, address: IpAddr, limits: &Limits) -> Option<SignUp> {
        let mut state = self.state();
        let made = state.signups.count(address, DAY, Instant::now());
        (*made < limits.signups_per_day).then(|| {
            *made += 1;
            SignUp(Some((self.clone(), address)))
        })
    }

    /// Bans at once. [`Guard::set_bans`] keeps the ban until [`Guard::settle_ban`] is called.
    pub fn ban(&self, ban: Ban) {
        let mut state = self.state();
        state.unstored.insert(ban.network, ban.clone());
        state.bans.add(ban);
        state.bans.sweep();
    }

    /// From now on, the database says whether `network` is banned.
    pub fn settle_ban(&self, network: IpNet) {
        self.state().unstored.remove(&network);
    }

    /// Takes the bans from the database, and forgives the wrong guesses of those that are lifted.
    /// Returns the bans that are new.
    pub fn set_bans(&self, bans: Vec<Ban>) -> Banned {
        let bans = Banned::from_iter(bans);
        // Every new call needs the lock, so the two sets are compared outside it.
        let copy = bans.clone();
        let (old, unstored) = self.state().replace_bans(copy);
        let is_lifted =
            |old: &&Ban| bans.of(old.network).is_none() && !unstored.contains(&old.network);
        let lifted = Banned::from_iter(old.bans().filter(is_lifted).cloned());
        self.state().guesses.0.retain(|group, _| {
            let mut around = lifted.around(group.addr());
            !around.any(|ban| ban.network.contains(group))
        });
        let is_new = |ban: &&Ban| old.of(ban.network) != Some(ban);
        bans.bans().filter(is_new).cloned().collect()
    }

    /// Logs a refusal that may be the sysop's own mistake, but only a few a minute.
    pub fn log_refusal(&self, address: IpAddr, why: &str) {
        let now = Instant::now();
        let mut state = self.state();
        let period = state
            .logged
            .filter(|(began, _)| now < *began + REFUSAL_LOG_PERIOD);
        let (began, lines) = period.unwrap_or((now, 0));
        state.logged = Some((began, lines + 1));
        match lines {
            ..REFUSAL_LOG_LINES => tracing::warn!("refused {address}: {why}"),
            REFUSAL_LOG_LINES => {
                tracing::warn!("more refusals follow; they are not logged for a minute")
            }
            _ => {}
        }
    }
}

impl SignUp {
    pub fn succeeded(mut self) {
        self.0 = None;
    }
}

impl Drop for SignUp {
    fn drop(&mut self) {
        if let Some((guard, address)) = &self.0 {
            let mut state = guard.state();
            let made = state.signups.count(*address, DAY, Instant::now());
            *made = made.saturating_sub(1);
        }
    }
}

impl Guess {
    /// Returns how many wrong passwords the address has now had.
    pub fn was_wrong(self, limits: &Limits) -> usize {
        let mut state = self.guard.state();
        let wrong = state
            .guesses
            .count(self.address, limits.ban, Instant::now());
        *wrong += 1;
        *wrong
    }
}

impl Drop for Guess {
    fn drop(&mut self) {
        let mut state = self.guard.state();
        release(&mut state.checking, self.address);
        state.checked.notify_waiters();
    }
}

/// Counts one less for an address, and forgets it at none.
fn release(counts: &mut HashMap<IpNet, usize>, address: IpAddr) {
    if let Some(count @ 2..) = counts.remove(&address_group(address)) {
        counts.insert(address_group(address), count - 1);
    }
}

impl Ticket {
    pub fn address(&self) -> IpAddr {
        self.address
    }

    /// The caller is known, and no longer counts as waiting.
    pub fn logged_in(&mut self) {
        if std::mem::take(&mut self.waiting) {
            self.guard.state().waiting -= 1;
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.logged_in();
        release(&mut self.guard.state().connections, self.address);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv6_network_and_a_mapped_address_each_count_as_one() {
        let of = |address: &str| address_group(address.parse().unwrap()).to_string();
        assert_eq!(of("2001:db8::1"), of("2001:db8::ffff:2"));
        assert_ne!(of("2001:db8::1"), of("2001:db8:0:1::1"));
        assert_eq!(of("::ffff:192.0.2.1"), "192.0.2.1/32");
    }

    #[test]
    fn a_tally_forgets_after_its_period_and_never_outgrows_its_bound() {
        let (mut tally, now) = (Tally::default(), Instant::now());
        let address = |number: u32| IpAddr::from(number.to_be_bytes());
        *tally.count(address(0), DAY, now) += 1;
        assert_eq!(*tally.count(address(0), DAY, now + DAY / 2), 1);
        assert_eq!(*tally.count(address(0), DAY, now + DAY), 0);
        (0..2 * REMEMBERED as u32).for_each(|number| *tally.count(address(number), DAY, now) += 1);
        assert!(tally.0.len() <= REMEMBERED);
    }
}
