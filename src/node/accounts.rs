//! Logging in, signing up and changing a password, with the guards that go with them.

use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::clock;
use crate::guard::{Refusal, household};
use crate::passwords::{self, PasswordError};
use crate::server::Server;
use crate::store::StoreError;
use crate::store::bans::{self, Ban};
use crate::store::players::{self, Origin, Player};

/// In characters.
pub const HANDLE_LENGTH: RangeInclusive<usize> = 2..=24;
/// Each wrong password from an address waits this much longer than the one before.
const SLOWING: Duration = Duration::from_millis(500);
const SLOWEST: Duration = Duration::from_secs(5);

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
    #[error("No more accounts can be made from your address today.")]
    TooManySignUps,
    #[error("{}", Refusal::Banned)]
    Banned,
    #[error(transparent)]
    Password(#[from] PasswordError),
    #[error("That did not work: {0}.")]
    Store(#[from] StoreError),
}

/// A line may have been open since before its address was banned.
fn refuse_banned(server: &Server, address: Option<IpAddr>) -> Result<(), AccountError> {
    match address {
        Some(address) if server.guard.is_banned(address) => Err(AccountError::Banned),
        _ => Ok(()),
    }
}

/// Checks a password. A wrong one is answered slowly, and too many ban the address.
pub async fn log_in(
    server: &Server,
    address: Option<IpAddr>,
    handle: &str,
    password: &str,
) -> Result<Player, AccountError> {
    guarded(server, address, verify(server, handle, password)).await
}

/// Runs `check` as one guess from the address.
async fn guarded(
    server: &Server,
    address: Option<IpAddr>,
    check: impl Future<Output = Result<Player, AccountError>>,
) -> Result<Player, AccountError> {
    refuse_banned(server, address)?;
    let Some(address) = address else {
        return check.await;
    };
    let limits = server.settings().config.limits;
    let guess = server
        .guard
        .guess(address, &limits)
        .await
        .ok_or(AccountError::TooManyGuesses)?;
    let outcome = check.await;
    if outcome != Err(AccountError::Wrong) {
        return outcome;
    }
    let tries = guess.was_wrong(&limits);
    // The handle stays out of the log, because people type their password there by mistake.
    server
        .guard
        .log_refusal(address, "wrong handle or password");
    if tries >= limits.wrong_passwords {
        ban(server, address, limits.ban).await;
        return Err(AccountError::TooManyGuesses);
    }
    tokio::time::sleep(SLOWEST.min(SLOWING * tries as u32)).await;
    outcome
}

async fn verify(server: &Server, handle: &str, password: &str) -> Result<Player, AccountError> {
    let handle = handle.to_owned();
    let login = server
        .store
        .read(move |db| players::login(db, &Origin::Account, &handle))
        .await?;
    let (player, hash) = login.unzip();
    let right = server
        .passwords
        .verify(password.to_owned(), hash.flatten())
        .await?;
    player.filter(|_| right).ok_or(AccountError::Wrong)
}

/// A BBS's address is only kept from guessing: a ban would shut out all its callers.
async fn ban(server: &Server, address: IpAddr, time: Duration) {
    // A ban that came while the password was being checked may be a longer one.
    if server.settings().config.is_bbs(address) || server.guard.is_banned(address) {
        return;
    }
    let ban = Ban {
        network: household(address),
        until: Some((clock::now() + time).timestamp()),
        reason: "wrong passwords".into(),
    };
    tracing::warn!(
        "banned {} for {} minutes: {}",
        ban.network,
        time.as_secs() / 60,
        ban.reason
    );
    server.guard.ban(ban.clone());
    server.store.write(move |db| bans::add(db, &ban)).await.ok();
}

/// The handle without stray spaces, if it is well formed.
pub fn tidy_handle(handle: &str) -> Result<String, AccountError> {
    let handle = text::clean(handle);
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

/// The tidied handle, if it can be had. The sysop's name can be had only from this machine.
pub async fn free_handle(
    server: &Server,
    address: Option<IpAddr>,
    handle: &str,
) -> Result<String, AccountError> {
    let handle = tidy_handle(handle)?;
    let folded = text::fold(&handle);
    let sysops = folded == "sysop" || folded == text::fold(&server.settings().config.board.sysop);
    let reserved =
        folded == "guest" || (sysops && address.is_some_and(|address| !address.is_loopback()));
    if reserved
        || server
            .store
            .read(move |db| players::handle_is_taken(db, &folded))
            .await?
    {
        return Err(AccountError::Taken);
    }
    Ok(handle)
}

pub async fn sign_up(
    server: &Server,
    address: Option<IpAddr>,
    handle: &str,
    password: &str,
) -> Result<Player, AccountError> {
    refuse_banned(server, address)?;
    let handle = free_handle(server, address, handle).await?;
    passwords::check_length(password)?;
    let limits = server.settings().config.limits;
    if address.is_some_and(|address| !server.guard.sign_up(address, &limits)) {
        return Err(AccountError::TooManySignUps);
    }
    let hash = server.passwords.hash(password.to_owned()).await?;
    let player = server
        .store
        .write(move |db| players::sign_up(db, &handle, &hash))
        .await?;
    player.ok_or(AccountError::Taken)
}

pub async fn change_password(
    server: &Server,
    address: Option<IpAddr>,
    player: &Player,
    old: &str,
    new: &str,
) -> Result<(), AccountError> {
    let id = player.id;
    // After a merge the player has several handles, and may know the password of any.
    let check = async {
        for handle in server
            .store
            .read(move |db| players::handles(db, id))
            .await?
        {
            match verify(server, &handle, old).await {
                Err(AccountError::Wrong) => {}
                outcome => return outcome,
            }
        }
        Err(AccountError::Wrong)
    };
    guarded(server, address, check).await?;
    let hash = server.passwords.hash(new.to_owned()).await?;
    server
        .store
        .write(move |db| players::set_password(db, id, &hash))
        .await?;
    Ok(())
}
