//! Taking a caller through the welcome screen and the account forms.

use std::net::IpAddr;
use std::sync::Arc;

use term::{Limits, Session, TimeLimit};

use super::Handler;
use crate::accounts::{self, AccountError, Accounts, Asker};
use crate::ids::{Player, Who};
use crate::lobby::welcome::{self, Choice};
use crate::lobby::{self, Stop, preferences};
use crate::settings::Settings;

const TRIES_A_CALL: usize = 5;
const MISMATCH: &str = "The two passwords differ. Please type them again.";

pub(super) struct Login<'a> {
    accounts: &'a Accounts,
    settings: Arc<Settings>,
    address: Option<IpAddr>,
}

impl<'a> Login<'a> {
    pub fn new(handler: &'a Handler, address: Option<IpAddr>) -> Self {
        Self {
            accounts: &handler.accounts,
            settings: handler.settings.get(),
            address,
        }
    }

    /// Returns when the caller is someone. With a `handle`, it begins on the sign-up screen.
    pub async fn welcome(
        &self,
        term: &mut Session,
        handle: Option<String>,
        mut suspect: bool,
    ) -> Result<Who, Stop> {
        let time = term.time_left().map(TimeLimit::after);
        let limits = &self.settings.config.limits;
        let idle = Some(limits.idle.min(limits.login));
        term.set_limits(Limits { time, idle });
        let mut player = match handle {
            Some(handle) => self.sign_up(term, &handle).await?,
            None => None,
        };
        loop {
            if let Some(player) = player {
                return Ok(Who::Player(player));
            }
            player = match welcome::choose(term, &self.settings, suspect).await? {
                Choice::Guest => return Ok(Who::Guest),
                Choice::LogIn => self.log_in(term).await?,
                Choice::SignUp => self.sign_up(term, "").await?,
                Choice::Terminal => preferences::edit_terminal(term).await.map(|()| None)?,
                Choice::Quit => return Err(Stop::Refused("Goodbye.".into())),
            };
            suspect = false;
        }
    }

    fn asker(&self) -> Asker<'_> {
        Asker {
            address: self.address,
            config: &self.settings.config,
        }
    }

    /// `None` if the caller went back. Only a wrong password counts as a try.
    async fn log_in(&self, term: &mut Session) -> Result<Option<Player>, Stop> {
        let (mut form, mut tries) = (lobby::login::log_in(term), 0);
        while form.fill(term).await? {
            let checking = self
                .accounts
                .log_in(self.asker(), form.text(0), form.text(1));
            match form.wait_for(term, checking).await? {
                Ok(player) => return Ok(Some(player)),
                Err(error @ (AccountError::TooManyGuesses | AccountError::Banned)) => {
                    return Err(Stop::Refused(error.to_string()));
                }
                Err(AccountError::Wrong) if tries + 1 == TRIES_A_CALL => {
                    let enough = "Too many tries. The sysop can reset a forgotten password.";
                    return Err(Stop::Refused(enough.into()));
                }
                Err(error) => {
                    tries += usize::from(error == AccountError::Wrong);
                    form.complain(0, error);
                }
            }
        }
        Ok(None)
    }

    /// `None` if the caller went back.
    async fn sign_up(&self, term: &mut Session, handle: &str) -> Result<Option<Player>, Stop> {
        let (accounts, asker, mut form) =
            (self.accounts, self.asker(), lobby::login::sign_up(term));
        form.suggest(0, &accounts::tidy_handle(handle).unwrap_or_default());
        while let Some(field) = form.next(term).await? {
            let (handle, password) = (form.text(0), form.text(1));
            let outcome = match field {
                0 => accounts.free_handle(asker, handle).await.map(|_| None),
                1 => Ok(None),
                _ if password != form.text(2) => {
                    form.complain(1, MISMATCH);
                    continue;
                }
                _ => form
                    .wait_for(term, accounts.sign_up(asker, handle, password))
                    .await?
                    .map(Some),
            };
            match outcome {
                Ok(None) => {}
                Ok(player) => return Ok(player),
                Err(error @ AccountError::Password(_)) => form.complain(1, error),
                Err(error) => form.complain(0, error),
            }
        }
        Ok(None)
    }

    /// Says whether the password was changed.
    pub async fn change_password(&self, term: &mut Session, player: &Player) -> Result<bool, Stop> {
        let (accounts, asker) = (self.accounts, self.asker());
        let mut form = lobby::login::change_password(term);
        while form.fill(term).await? {
            let (old, new) = (form.text(0), form.text(1));
            if new != form.text(2) {
                form.complain(1, MISMATCH);
                continue;
            }
            match accounts.change_password(asker, player.id, old, new).await {
                Ok(()) => return Ok(true),
                Err(error @ AccountError::TooManyGuesses) => {
                    return Err(Stop::Refused(error.to_string()));
                }
                Err(AccountError::Wrong) => form.complain(0, "That is not your old password."),
                Err(error) => form.complain(1, error),
            }
        }
        Ok(false)
    }
}
