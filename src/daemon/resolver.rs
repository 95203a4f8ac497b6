//! Looking up the names of boards whose addresses change.
//!
//! A name is looked up when a call needs it, so a board that has just moved gets in at once and
//! an idle daemon asks nothing.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, ToSocketAddrs};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, timeout};

use crate::config::{HostName, Networks};

/// How long an answer is believed without asking again.
const FRESH: Duration = Duration::from_secs(60);
/// The same when a stranger calls, who may be a board that has moved.
const FRESH_FOR_STRANGERS: Duration = Duration::from_secs(5);
/// How long the last answer stands while there is no other to be had.
const KEPT: Duration = Duration::from_secs(3600);
/// How long a call waits for an answer.
const PATIENCE: Duration = Duration::from_secs(5);
const MAX_ADDRESSES: usize = 32;

/// Finds a name's addresses, and may block for as long as it likes.
type LookUp = Arc<dyn Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync>;

pub(super) struct Resolver {
    look_up: LookUp,
    /// They outlast a reload.
    names: Mutex<HashMap<String, Arc<Name>>>,
}

#[derive(Default)]
struct Name {
    /// A lookup holds it to its end, so a name that gets no answer ties up one thread at most.
    turn: Arc<tokio::sync::Mutex<()>>,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    addresses: Vec<IpAddr>,
    /// When the last lookup ended, and the last that succeeded.
    tried: Option<Instant>,
    answered: Option<Instant>,
}

impl Resolver {
    pub fn system() -> Self {
        Self::new(Arc::new(|name| {
            Ok((name, 0).to_socket_addrs()?.map(|it| it.ip()).collect())
        }))
    }

    fn new(look_up: LookUp) -> Self {
        let names = Mutex::default();
        Self { look_up, names }
    }

    /// Brings the names on `lists` up to date, for a call from `caller`.
    pub async fn refresh(&self, lists: &[&Networks], caller: IpAddr) {
        let hosts = self.names_on(lists);
        let publish = || {
            for (host, name) in &hosts {
                host.set_addresses(lock(&name.record).addresses_now());
            }
        };
        publish();
        let is_known = lists.iter().any(|list| list.contains(caller));
        let fresh = if is_known { FRESH } else { FRESH_FOR_STRANGERS };
        let mut awaited = Vec::new();
        for (host, name) in &hosts {
            if !lock(&name.record).is_older_than(fresh) {
                continue;
            }
            let update = (name.clone()).update(host.name.clone(), fresh, self.look_up.clone());
            let update = tokio::spawn(timeout(PATIENCE, update));
            // One board's slow name must not hold up another's callers.
            if !is_known || host.stands_for(caller) || lock(&name.record).tried.is_none() {
                awaited.push(update);
            }
        }
        join_all(awaited).await;
        publish();
    }

    /// Forgets any name that is no longer on a list.
    fn names_on<'a>(&self, lists: &[&'a Networks]) -> Vec<(&'a HostName, Arc<Name>)> {
        let hosts: Vec<_> = lists.iter().flat_map(|list| list.hosts()).collect();
        let mut names = lock(&self.names);
        names.retain(|name, _| hosts.iter().any(|host| host.name == *name));
        let named =
            |host: &'a HostName| (host, names.entry(host.name.clone()).or_default().clone());
        hosts.into_iter().map(named).collect()
    }
}

impl Name {
    async fn update(self: Arc<Self>, name: String, fresh: Duration, look_up: LookUp) {
        let turn = self.turn.clone().lock_owned().await;
        // Another call may have asked meanwhile.
        if !lock(&self.record).is_older_than(fresh) {
            return;
        }
        let looking = spawn_blocking(move || {
            let found = look_up(&name);
            lock(&self.record).take(&name, found);
            drop(turn);
        });
        looking.await.ok();
    }
}

impl Record {
    fn is_older_than(&self, age: Duration) -> bool {
        self.tried.is_none_or(|tried| tried.elapsed() >= age)
    }

    fn addresses_now(&self) -> Vec<IpAddr> {
        let is_kept = self.answered.is_some_and(|at| at.elapsed() < KEPT);
        Vec::from_iter(self.addresses.iter().copied().filter(|_| is_kept))
    }

    fn take(&mut self, name: &str, found: io::Result<Vec<IpAddr>>) {
        let was_failing = self.tried != self.answered;
        self.tried = Some(Instant::now());
        match found {
            Ok(addresses) => {
                let addresses = addresses.iter().take(MAX_ADDRESSES);
                self.addresses = addresses.map(IpAddr::to_canonical).collect();
                self.answered = self.tried;
            }
            Err(_) if was_failing => {}
            Err(error) => tracing::warn!("cannot look up {name}, which RLogin allows: {error}"),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::mpsc;

    use tokio::time::advance;

    use super::*;

    const OLD: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1));
    const NEW: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 2));

    /// A friend's board, whose address is whatever `address` holds.
    struct Friend {
        resolver: Resolver,
        list: Networks,
        address: Arc<Mutex<Option<IpAddr>>>,
        lookups: Arc<AtomicUsize>,
    }

    fn list(entries: &[&str]) -> Networks {
        Networks::with_names(entries).unwrap()
    }

    impl Friend {
        fn new() -> Self {
            let address = Arc::new(Mutex::new(Some(OLD)));
            let lookups = Arc::new(AtomicUsize::new(0));
            let (answer, count) = (address.clone(), lookups.clone());
            let resolver = Resolver::new(Arc::new(move |_| {
                count.fetch_add(1, Ordering::Relaxed);
                Ok(vec![lock(&answer).ok_or(io::ErrorKind::TimedOut)?])
            }));
            Self {
                resolver,
                list: list(&["friend.invalid"]),
                address,
                lookups,
            }
        }

        async fn may_call_from(&self, address: IpAddr) -> bool {
            self.resolver.refresh(&[&self.list], address).await;
            self.list.contains(address)
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_board_that_moves_gets_in_from_its_new_address_and_not_its_old() {
        let friend = Friend::new();
        assert!(friend.may_call_from(OLD).await);
        *lock(&friend.address) = Some(NEW);
        advance(FRESH_FOR_STRANGERS).await;
        assert!(friend.may_call_from(NEW).await);
        assert!(!friend.may_call_from(OLD).await);

        *lock(&friend.address) = Some(OLD);
        advance(FRESH).await;
        assert!(!friend.may_call_from(NEW).await);
    }

    #[tokio::test(start_paused = true)]
    async fn a_crowd_of_strangers_causes_one_lookup() {
        let friend = Friend::new();
        let admitted = join_all((0..50).map(|_| friend.may_call_from(NEW))).await;
        assert!(!admitted.contains(&true) && !friend.may_call_from(NEW).await);
        assert_eq!(friend.lookups.load(Ordering::Relaxed), 1);
    }

    #[tokio::test(start_paused = true)]
    async fn the_last_answer_outlasts_a_reload_and_an_hour_of_failures() {
        let mut friend = Friend::new();
        assert!(friend.may_call_from(OLD).await);
        *lock(&friend.address) = None;
        friend.list = list(&["Friend.invalid"]);
        advance(KEPT - FRESH).await;
        assert!(friend.may_call_from(OLD).await);
        advance(FRESH).await;
        assert!(!friend.may_call_from(OLD).await);
    }

    #[tokio::test(start_paused = true)]
    async fn a_lookup_that_hangs_holds_one_thread_and_no_known_caller() {
        let (release, held) = mpsc::channel::<()>();
        let (began, mut beginnings) = tokio::sync::mpsc::unbounded_channel();
        let held = Mutex::new(held);
        let resolver = Resolver::new(Arc::new(move |_| {
            began.send(()).ok();
            lock(&held).recv().ok();
            Ok(Vec::new())
        }));
        let lists = [&list(&["slow.invalid"]), &list(&["192.0.2.1"])];
        release.send(()).unwrap();
        resolver.refresh(&lists, OLD).await;
        beginnings.recv().await;

        advance(FRESH).await;
        resolver.refresh(&lists, OLD).await;
        beginnings.recv().await;
        let waiting = async {
            tokio::task::yield_now().await;
            advance(PATIENCE).await;
        };
        tokio::join!(resolver.refresh(&lists, NEW), waiting);
        assert!(beginnings.is_empty());
        drop(release);
    }
}
