//! The screens for logging in, signing up and changing a password.

use kit::Terminal;
use kit::widgets::{Entry, message};

use super::THEME;
use super::form::Form;
use super::welcome::FrontDoor;
use crate::node::accounts::{self, AccountError, HANDLE_LENGTH};
use crate::node::{Call, Stop};
use crate::passwords::LENGTH;
use crate::store::players::Player;

const TRIES_A_CALL: usize = 5;
const MISMATCH: &str = "The two passwords differ. Please type them again.";

/// `None` if the caller went back.
pub(super) async fn log_in(
    door: &FrontDoor<'_>,
    term: &mut Terminal,
) -> Result<Option<Player>, Stop> {
    let mut form = Form::new(term, "Log in", "Good to see you again.")
        .field("Handle", Entry::Text, *HANDLE_LENGTH.end())
        .field("Password", Entry::Secret, *LENGTH.end());
    for _ in 0..TRIES_A_CALL {
        if !form.fill(term).await? {
            return Ok(None);
        }
        match accounts::log_in(door.server, door.address, form.text(0), form.text(1)).await {
            Ok(player) => return Ok(Some(player)),
            Err(error @ AccountError::TooManyGuesses) => {
                return Err(Stop::Refused(error.to_string()));
            }
            Err(error) => form.complain(0, error),
        }
    }
    Err(Stop::Refused(
        "Too many tries. The sysop can reset a forgotten password.".into(),
    ))
}

/// `None` if the caller went back.
pub(super) async fn sign_up(
    door: &FrontDoor<'_>,
    term: &mut Terminal,
    handle: &str,
) -> Result<Option<Player>, Stop> {
    let mut form = Form::new(
        term,
        "New account",
        "Choose a handle, and a new password of 6 characters or more.",
    )
    .field("Handle", Entry::Text, *HANDLE_LENGTH.end())
    .field("Password", Entry::Secret, *LENGTH.end())
    .field("Password again", Entry::Secret, *LENGTH.end());
    form.suggest(0, &accounts::tidy_handle(handle).unwrap_or_default());
    while let Some(field) = form.next(term).await? {
        let outcome = match field {
            0 => accounts::free_handle(door.server, door.address, form.text(0))
                .await
                .map(|_| None),
            1 => Ok(None),
            _ if form.text(1) != form.text(2) => {
                form.complain(1, MISMATCH);
                continue;
            }
            _ => accounts::sign_up(door.server, door.address, form.text(0), form.text(1))
                .await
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

pub(super) async fn change_password(call: &Call, term: &mut Terminal) -> Result<(), Stop> {
    let Some(player) = call.visitor.who.player() else {
        return Ok(());
    };
    let mut form = Form::new(
        term,
        "Change password",
        "Choose one of 6 characters or more that you use nowhere else.",
    )
    .field("Old password", Entry::Secret, *LENGTH.end())
    .field("New password", Entry::Secret, *LENGTH.end())
    .field("New password again", Entry::Secret, *LENGTH.end());
    while form.fill(term).await? {
        if form.text(1) != form.text(2) {
            form.complain(1, MISMATCH);
            continue;
        }
        match accounts::change_password(
            &call.server,
            call.line.address,
            player,
            form.text(0),
            form.text(1),
        )
        .await
        {
            Ok(()) => return Ok(message(term, THEME, "Your password is changed.").await?),
            Err(error @ AccountError::TooManyGuesses) => {
                return Err(Stop::Refused(error.to_string()));
            }
            Err(AccountError::Wrong) => form.complain(0, "That is not your old password."),
            Err(error) => form.complain(1, error),
        }
    }
    Ok(())
}
