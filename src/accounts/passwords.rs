//! Password hashing. One hash runs at a time, so it never takes more than 19 MiB or one core.

use std::io;
use std::ops::RangeInclusive;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

use crate::worker::Worker;

/// In characters.
pub const LENGTH: RangeInclusive<usize> = 6..=128;
/// About five seconds of work.
const QUEUE: usize = 128;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PasswordError {
    #[error("A password has {} to {} characters.", LENGTH.start(), LENGTH.end())]
    Length,
    #[error("Too many people are logging in. Please try again in a moment.")]
    Busy,
}

#[derive(Clone, Debug)]
pub struct Passwords(Worker<()>);

impl Passwords {
    pub fn start() -> io::Result<Self> {
        Worker::start("passwords", QUEUE, ()).map(Self)
    }

    pub async fn hash(&self, password: String) -> Result<String, PasswordError> {
        check_length(&password)?;
        self.run(move || hash(&password))
            .await?
            .ok_or(PasswordError::Busy)
    }

    /// With no stored hash it takes just as long to say no.
    pub async fn verify(
        &self,
        password: String,
        stored: Option<String>,
    ) -> Result<bool, PasswordError> {
        self.run(
            move || match stored.and_then(|stored| PasswordHash::new(&stored).ok()) {
                Some(stored) => Argon2::default()
                    .verify_password(password.as_bytes(), &stored)
                    .is_ok(),
                None => {
                    std::hint::black_box(hash(&password));
                    false
                }
            },
        )
        .await
    }

    async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, PasswordError> {
        if self.0.is_full() {
            return Err(PasswordError::Busy);
        }
        self.0.run(|()| job()).await.ok_or(PasswordError::Busy)
    }
}

pub fn check_length(password: &str) -> Result<(), PasswordError> {
    if LENGTH.contains(&password.chars().count()) {
        Ok(())
    } else {
        Err(PasswordError::Length)
    }
}

fn hash(password: &str) -> Option<String> {
    Some(
        Argon2::default()
            .hash_password(password.as_bytes())
            .ok()?
            .to_string(),
    )
}
