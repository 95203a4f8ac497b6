//! Taking a caller through the welcome screen and the account forms.

use std::net::IpAddr;

use term::{Limits, Session, TimeLimit};

use crate::accounts::{self, AccountError, Accounts, Request};
use crate::ids::{Player, Who};
use crate::lobby::welcome::{self, Choice};
use crate::lobby::{self, Stop, preferences};
use crate::settings::CurrentSettings;

const TRIES_A_CALL: usize = 5;
const MISMATCH: &str = "The two passwords differ. Please type them again.";

#[derive(Clone, Copy)]
pub(super) struct Login<'a> {
    pub accounts: &'a Accounts,
    pub settings: &'a CurrentSettings,
    pub address: Option<IpAddr>,
}

impl Login<'_> {
    /// Returns when the caller is someone. With a `handle`, it begins on the sign-up screen.
    pub async fn welcome(
        &self,
        term: &mut Session,
        handle: Option<String>,
        mut suspect: bool,
    ) -> Result<Who, Stop> {
        let time = term.time_left().map(TimeLimit::after);
        let settings = self.settings.get();
        term.set_theme(settings.decor.themes.board());
        let limits = &settings.config.limits;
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
            player = match welcome::choose(term, &self.settings.get(), suspect).await? {
                Choice::Guest => return Ok(Who::Guest),
                Choice::LogIn => self.log_in(term).await?,
                Choice::SignUp => self.sign_up(term, "").await?,
                Choice::Terminal => preferences::edit_terminal(term).await.map(|()| None)?,
                Choice::Quit => return Err(Stop::Refused("Goodbye.".into())),
            };
            suspect = false;
        }
    }

    fn request(&self) -> Request {
        Request {
            address: self.address,
            settings: self.settings.get(),
        }
    }

    /// `None` if the caller went back. Only a wrong password counts as a try.
    async fn log_in(&self, term: &mut Session) -> Result<Option<Player>, Stop> {
        let (mut form, mut tries) = (lobby::login::log_in(term, self.settings.get()), 0);
        while form.fill(term).await? {
            let request = self.request();
            let checking = self.accounts.log_in(&request, form.text(0), form.text(1));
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
        let (accounts, mut form) = (
            self.accounts,
            lobby::login::sign_up(term, self.settings.get()),
        );
        form.suggest(0, &accounts::tidy_handle(handle).unwrap_or_default());
        while let Some(field) = form.next(term).await? {
            let (request, handle, password) = (&self.request(), form.text(0), form.text(1));
            let outcome = match field {
                0 => accounts.free_handle(request, handle).await.map(|_| None),
                1 => Ok(None),
                _ if password != form.text(2) => {
                    form.complain(1, MISMATCH);
                    continue;
                }
                _ => form
                    .wait_for(term, accounts.sign_up(request, handle, password))
                    .await?
                    .map(Some),
            };
            match outcome {
                Ok(None) => {}
                Ok(player) => return Ok(player),
                Err(error @ AccountError::Password(_)) => form.complain(1, error),
                Err(error) => {
                    // A password that was typed ahead would show as the next handle.
                    term.discard_keys();
                    form.complain(0, error);
                }
            }
        }
        Ok(None)
    }

    /// Says whether the password was changed.
    pub async fn change_password(&self, term: &mut Session, player: &Player) -> Result<bool, Stop> {
        let mut form = lobby::login::change_password(term, self.settings.get());
        while form.fill(term).await? {
            let (request, old, new) = (&self.request(), form.text(0), form.text(1));
            if new != form.text(2) {
                form.complain(1, MISMATCH);
                continue;
            }
            let changing = self.accounts.change_password(request, player.id, old, new);
            match form.wait_for(term, changing).await? {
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
