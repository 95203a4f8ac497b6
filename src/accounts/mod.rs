//! Logging in, signing up and changing a password, with the guards that go with them.

pub mod passwords;

use std::io;
use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use crate::clock;
use crate::config::Config;
use crate::guard::{Guard, Refusal, SignUp, address_group};
use crate::ids::{Origin, Player, PlayerId};
use crate::priority::Priority;
use crate::settings::Settings;
use crate::store::bans::{self, Ban};
use crate::store::{Store, StoreError, players};
use passwords::{PasswordError, Passwords};

/// In characters.
pub const HANDLE_LENGTH: RangeInclusive<usize> = 2..=24;
/// Each wrong password from an address waits this much longer than the one before.
const SLOWING: Duration = Duration::from_millis(500);
const SLOWEST: Duration = Duration::from_secs(5);

type Result<T> = std::result::Result<T, AccountError>;

/// Its text is for the caller.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum AccountError {
    #[error("Wrong handle or password.")]
    Wrong,
    #[error("Too many wrong passwords from your address. Please try again later.")]
    TooManyGuesses,
    #[error("A handle has {} to {} letters, digits, spaces or . _ - '", HANDLE_LENGTH.start(), HANDLE_LENGTH.end())]
    BadHandle,
    #[error("That handle is taken. Please choose another.")]
    Taken,
    #[error("The sysop does not allow that handle. Please choose another.")]
    Refused,
    #[error("No more accounts can be made from your address today.")]
    TooManySignUps,
    #[error("{}", Refusal::Banned)]
    Banned,
    #[error(transparent)]
    Password(#[from] PasswordError),
    #[error("That did not work: {0}.")]
    Store(#[from] StoreError),
}

/// The accounts, and the guard that limits each address's guesses and sign-ups.
#[derive(Clone)]
pub struct Accounts {
    store: Store,
    guard: Guard,
    passwords: Passwords,
}

/// Where a request comes from, and the settings at that moment.
pub struct Request {
    /// `None` for a caller on this machine.
    pub address: Option<IpAddr>,
    pub settings: Arc<Settings>,
}

impl Accounts {
    /// `priority` is that of the thread that hashes passwords.
    pub fn new(store: Store, guard: Guard, priority: Priority) -> io::Result<Self> {
        let passwords = Passwords::start(priority)?;
        Ok(Self {
            store,
            guard,
            passwords,
        })
    }

    /// Whether a password is needed for this handle. If the database cannot say, it is.
    pub async fn exists(&self, handle: &str) -> bool {
        self.find(handle).await != Ok(None)
    }

    /// Checks a password. A wrong one is answered slowly, and too many ban the address.
    pub async fn log_in(&self, request: &Request, handle: &str, password: &str) -> Result<Player> {
        self.as_guess(request, self.verify(handle, password)).await
    }

    /// The tidied handle, if it can be had. The sysop's name can be had only from this machine.
    pub async fn free_handle(&self, request: &Request, handle: &str) -> Result<String> {
        let handle = tidy_handle(handle)?;
        if request.settings.config.refused_names.refuses(&handle) {
            return Err(AccountError::Refused);
        }
        let folded = text::fold(&handle);
        let sysops =
            folded == "sysop" || folded == text::fold(&request.settings.config.board.sysop);
        let is_remote = request
            .address
            .is_some_and(|address| !address.is_loopback());
        let reserved = folded == "guest" || (sysops && is_remote);
        let taken = self
            .store
            .read(move |db| players::handle_is_taken(db, &folded));
        if reserved || taken.await? {
            return Err(AccountError::Taken);
        }
        Ok(handle)
    }

    pub async fn sign_up(&self, request: &Request, handle: &str, password: &str) -> Result<Player> {
        self.refuse_banned(request)?;
        let handle = self.free_handle(request, handle).await?;
        passwords::check_length(password)?;
        let count = |address| self.guard.sign_up(address, &request.settings.config.limits);
        let counted = request
            .address
            .map(|address| count(address).ok_or(AccountError::TooManySignUps));
        let counted = counted.transpose()?;
        let hash = self.passwords.hash(password.to_owned()).await?;
        // In a task of its own, so that an account is counted even if its caller hangs up now.
        let store = self.store.clone();
        let adding = tokio::spawn(async move {
            let player = store
                .write(move |db| players::sign_up(db, &handle, &hash))
                .await?;
            let player = player.ok_or(AccountError::Taken)?;
            counted.into_iter().for_each(SignUp::succeeded);
            Ok(player)
        });
        adding.await.unwrap_or(Err(PasswordError::Failed.into()))
    }

    pub async fn change_password(
        &self,
        request: &Request,
        id: PlayerId,
        old: &str,
        new: &str,
    ) -> Result<()> {
        // After a merge the player has several handles, and may know the password of any.
        let check = async {
            for handle in self.store.read(move |db| players::handles(db, id)).await? {
                match self.verify(&handle, old).await {
                    Err(AccountError::Wrong) => {}
                    outcome => return outcome,
                }
            }
            Err(AccountError::Wrong)
        };
        self.as_guess(request, check).await?;
        let hash = self.passwords.hash(new.to_owned()).await?;
        let setting = self
            .store
            .write(move |db| players::set_password(db, id, &hash));
        Ok(setting.await.map(drop)?)
    }

    /// A line may have been open since before its address was banned.
    fn refuse_banned(&self, request: &Request) -> Result<()> {
        match request.address {
            Some(address) if self.guard.is_banned(address) => Err(AccountError::Banned),
            _ => Ok(()),
        }
    }

    /// Runs `check` as one guess from the request's address.
    async fn as_guess(
        &self,
        request: &Request,
        check: impl Future<Output = Result<Player>>,
    ) -> Result<Player> {
        self.refuse_banned(request)?;
        let (Some(address), limits) = (request.address, &request.settings.config.limits) else {
            return check.await;
        };
        let guess = self.guard.guess(address, limits).await;
        let guess = guess.ok_or(AccountError::TooManyGuesses)?;
        let outcome = check.await;
        if outcome != Err(AccountError::Wrong) {
            return outcome;
        }
        let tries = guess.was_wrong(limits);
        // The handle stays out of the log, because people type their password there by mistake.
        self.guard.log_refusal(address, "wrong handle or password");
        if tries >= limits.wrong_passwords {
            self.ban(address, &request.settings.config).await;
            return Err(AccountError::TooManyGuesses);
        }
        tokio::time::sleep(SLOWEST.min(SLOWING * tries as u32)).await;
        outcome
    }

    async fn find(&self, handle: &str) -> Result<Option<(Player, Option<String>)>> {
        let handle = text::straighten(handle);
        let finding = self
            .store
            .read(move |db| players::login(db, &Origin::Account, &handle));
        Ok(finding.await?)
    }

    async fn verify(&self, handle: &str, password: &str) -> Result<Player> {
        let found = self.find(handle).await?;
        let hash = found.as_ref().and_then(|(_, hash)| hash.clone());
        let is_right = self.passwords.verify(password.to_owned(), hash).await?;
        // The password may have been changed while this one waited its turn.
        if !is_right || self.find(handle).await? != found {
            return Err(AccountError::Wrong);
        }
        found.map(|(player, _)| player).ok_or(AccountError::Wrong)
    }

    /// A BBS's address is only kept from guessing: a ban would shut out all its callers.
    async fn ban(&self, address: IpAddr, config: &Config) {
        // A ban that came while the password was being checked may be a longer one.
        if config.is_bbs(address) || self.guard.is_banned(address) {
            return;
        }
        let (network, time) = (address_group(address), config.limits.ban);
        let ban = Ban {
            network,
            until: Some((clock::now() + time).timestamp()),
            reason: "wrong passwords".into(),
        };
        tracing::warn!(
            "banned {network} for {} minutes: {}",
            time.as_secs() / 60,
            ban.reason
        );
        self.guard.ban(ban.clone());
        // In a task of its own, so that it is finished even if the caller hangs up now.
        let (store, guard) = (self.store.clone(), self.guard.clone());
        let storing = tokio::spawn(async move {
            // The sysop may ban the address meanwhile, and for longer. If the write fails, this
            // ban lasts only until the bans are next loaded.
            let writing = store.write(move |db| bans::add_unless_banned(db, &ban));
            writing.await.ok();
            // Loads run in order on the thread for long reads, so each one after this sees that write.
            let noting = store.read_long(move |_| {
                guard.settle_ban(network);
                Ok(())
            });
            noting.await.ok();
        });
        storing.await.ok();
    }
}

/// The handle without stray spaces, if it is well formed.
pub fn tidy_handle(handle: &str) -> Result<String> {
    let handle = text::straighten(&text::clean(handle));
    // Other alphabets have letters that pass for Latin ones, and no BBS terminal shows them.
    let fits = |ch: char| {
        (ch.is_alphanumeric() && text::cp437::from_char(ch).is_some()) || " ._-'".contains(ch)
    };
    let valid = HANDLE_LENGTH.contains(&handle.chars().count()) && handle.chars().all(fits);
    if valid && handle.contains(char::is_alphanumeric) {
        Ok(handle)
    } else {
        Err(AccountError::BadHandle)
    }
}
