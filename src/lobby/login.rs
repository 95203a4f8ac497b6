//! The forms for logging in, signing up and changing a password.

use std::sync::Arc;

use kit::Terminal;
use kit::widgets::Entry;

use super::form::Form;
use crate::accounts::HANDLE_LENGTH;
use crate::accounts::passwords::LENGTH;
use crate::settings::Settings;

/// The handle and the password.
pub fn log_in(term: &mut Terminal, settings: Arc<Settings>) -> Form {
    Form::new(
        term,
        settings,
        ("Log in", "LOG IN"),
        "Good to see you again.",
    )
    .field("Handle", Entry::Text, *HANDLE_LENGTH.end())
    .field("Password", Entry::Secret, *LENGTH.end())
}

/// The handle, and the password twice.
pub fn sign_up(term: &mut Terminal, settings: Arc<Settings>) -> Form {
    let note = "Choose a handle, and a new password of 6 characters or more.";
    Form::new(term, settings, ("New account", "SIGN UP"), note)
        .field("Handle", Entry::Text, *HANDLE_LENGTH.end())
        .new_password("Password", "Password again")
}

/// The old password, and the new one twice.
pub fn change_password(term: &mut Terminal, settings: Arc<Settings>) -> Form {
    let note = "Choose one of 6 characters or more that you use nowhere else.";
    Form::new(term, settings, ("Change password", "PASSWORD"), note)
        .field("Old password", Entry::Secret, *LENGTH.end())
        .new_password("New password", "New password again")
}
