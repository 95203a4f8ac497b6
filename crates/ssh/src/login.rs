//! One connection's tries at logging in.

use std::sync::Arc;
use std::time::Duration;

use russh::server::Auth;
use russh::{MethodKind, MethodSet};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tracing::Instrument;

use crate::{Accounts, Login, Verdict};

const TAKEN_NAME: &str = "This handle has an account. If it is not yours, call as new@ to sign up.";
const PLEASE_WAIT: &str = "Checking your password. One moment, please.";
const CHECK_FAILED: &str = "Your password could not be checked. Please try again soon.";
/// A caller who has waited this long is told why.
const QUIET_WAIT: Duration = Duration::from_secs(1);

/// The ways to give a password.
pub(crate) fn methods() -> MethodSet {
    [MethodKind::Password, MethodKind::KeyboardInteractive]
        .as_slice()
        .into()
}

fn rejection() -> Auth {
    Auth::Reject {
        proceed_with_methods: Some(methods()),
        partial_success: false,
    }
}

/// Who may come in, or what to tell a caller who may not.
///
/// A failed login can carry no reason, and every client shows it as a wrong password. So a caller
/// who is refused for any other reason is given a session that holds only that reason.
pub(crate) type Admission<P> = Result<Login<P>, String>;

pub(crate) struct Tries<A: Accounts> {
    accounts: Arc<A>,
    /// At most one check. It is a task so that it does not hold up other callers' checks while
    /// this client is being told to wait.
    checking: JoinSet<Verdict<A::Player>>,
    pub admission: Option<Admission<A::Player>>,
}

impl<A: Accounts> Tries<A> {
    pub fn new(accounts: A) -> Self {
        Self {
            accounts: Arc::new(accounts),
            checking: JoinSet::new(),
            admission: None,
        }
    }

    /// Lets a newcomer in at once, and a player with the right password.
    pub async fn password(&mut self, name: String, password: Option<&str>) -> Auth {
        self.begin(name, password).await;
        self.outcome().await
    }

    /// No key proves anything here, so one is of use only to a name that needs no proof.
    pub async fn key_offered(&mut self, name: String) -> Auth {
        match self.accounts.exists(&name).await {
            true => rejection(),
            false => Auth::Accept,
        }
    }

    /// The start of a keyboard-interactive try.
    pub async fn prompt(&mut self, name: String) -> Auth {
        match self.password(name, None).await {
            Auth::Accept => Auth::Accept,
            _ => Auth::Partial {
                name: "".into(),
                instructions: TAKEN_NAME.into(),
                prompts: vec![("Password: ".into(), false)].into(),
            },
        }
    }

    /// The answer to the prompt, or to the word that follows it. That word is a request with no
    /// prompts, which a client shows and answers by itself.
    pub async fn answer(&mut self, name: String, password: &str) -> Auth {
        if !self.checking.is_empty() {
            return self.outcome().await;
        }
        self.begin(name, Some(password)).await;
        let outcome = timeout(QUIET_WAIT, self.outcome()).await;
        outcome.unwrap_or_else(|_| Auth::Partial {
            name: "".into(),
            instructions: PLEASE_WAIT.into(),
            prompts: Vec::new().into(),
        })
    }

    async fn begin(&mut self, name: String, password: Option<&str>) {
        // Giving up on a check must not be a way round the pause after a wrong password.
        self.checking.join_next().await;
        self.admission = None;
        if !self.accounts.exists(&name).await {
            self.admission = Some(Ok(Login::Newcomer(name)));
        } else if let Some(password) = password {
            let (accounts, password) = (self.accounts.clone(), password.to_owned());
            let check = async move { accounts.check(&name, &password).await };
            self.checking.spawn(check.in_current_span());
        }
    }

    /// Cancel safe.
    async fn outcome(&mut self) -> Auth {
        if let Some(checked) = self.checking.join_next().await {
            self.admission = match checked {
                Ok(Verdict::Right(player)) => Some(Ok(Login::Player(player))),
                Ok(Verdict::Wrong) => None,
                Ok(Verdict::Refused(reason)) => Some(Err(reason)),
                Err(_) => Some(Err(CHECK_FAILED.to_owned())),
            };
        }
        match self.admission {
            Some(_) => Auth::Accept,
            None => rejection(),
        }
    }
}
