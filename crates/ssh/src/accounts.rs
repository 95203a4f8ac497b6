//! What logging in needs from the host.

use async_trait::async_trait;

/// The board's accounts, as one connection sees them.
#[async_trait]
pub trait Accounts: Send + Sync + 'static {
    /// What the host wants back when a password was right.
    type Player: Send + 'static;

    /// Whether `name` needs a password. Any other name gets in as a newcomer.
    async fn exists(&self, name: &str) -> bool;

    /// Checks a password. Slowing down and banning those who guess is up to the host.
    async fn check(&self, name: &str, password: &str) -> Verdict<Self::Player>;
}

/// The answer to a password.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<P> {
    Right(P),
    /// The caller may try again.
    Wrong,
    /// Any other failure. The caller is shown this text, and the connection ends.
    Refused(String),
}

/// Who came in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Login<P> {
    Player(P),
    /// Someone who has proved nothing, and the user name that their client sent.
    Newcomer(String),
}
