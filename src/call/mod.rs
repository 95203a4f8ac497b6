//! One call from start to end: identify the caller, detect the terminal, run the lobby or a
//! door, settle the time, hang up.

mod admit;
mod arrival;
mod drop_files;
mod login;
mod pages;
mod preferences;
mod stay;
mod visit;

use term::{Ended, Session};
use tracing::Instrument;

pub use arrival::{Arrival, Credentials};

use crate::accounts::Accounts;
use crate::guard::{Guard, Ticket};
use crate::home::Home;
use crate::ids::Via;
use crate::lobby::{Stop, goodbye};
use crate::nodes::{Connection, NodeTable};
use crate::services::Services;
use crate::settings::CurrentSettings;
use crate::store::StoreError;

/// Answers calls. Each stage of a call is lent only the parts that it uses.
pub struct Handler {
    home: Home,
    settings: CurrentSettings,
    services: Services,
    nodes: NodeTable,
    guard: Guard,
    accounts: Accounts,
}

impl Handler {
    pub fn new(
        home: Home,
        settings: CurrentSettings,
        services: Services,
        nodes: NodeTable,
        guard: Guard,
        accounts: Accounts,
    ) -> Self {
        Self {
            home,
            settings,
            services,
            nodes,
            guard,
            accounts,
        }
    }

    /// Sees a call through to its end.
    ///
    /// Every caller carries this future for the whole call. So the stages that need much room,
    /// which are admission, the lobby and a door, are boxed where they begin.
    pub async fn answer(&self, arrival: Arrival) {
        let (mut session, mut ticket) = (Session::new(arrival.link), arrival.ticket);
        if arrival.via == Via::Door {
            session.take_scripts();
        }
        let connection = Connection {
            via: arrival.via,
            address: ticket.as_ref().map(Ticket::address),
            signals: session.signals(),
        };
        let span = tracing::error_span!("call", node = tracing::field::Empty);
        let outcome = async {
            let admitting = Box::pin(admit::admit(
                self,
                &mut session,
                connection,
                arrival.credentials,
            ));
            let admitted = self.services.shutdown.interrupts(admitting).await;
            let mut call = admitted.ok_or(Ended::Shutdown)??;
            ticket.iter_mut().for_each(Ticket::logged_in);
            call.run(&mut session, arrival.door).await
        };
        let outcome = outcome.instrument(span).await;
        goodbye::farewell(&mut session, &outcome);
        if matches!(outcome, Err(Stop::Ended(Ended::Shutdown))) {
            session.invite_redial();
        }
        // The caller may be back before the old line has closed.
        drop(ticket);
        session.close().await;
    }
}

impl From<StoreError> for Stop {
    fn from(error: StoreError) -> Self {
        Self::Refused(format!(
            "The board cannot take calls just now: {error}. Please try again soon."
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_carries_no_room_for_the_lobby_or_a_door() {
        fn future_size<F>(_: impl Fn(&'static Handler, Arrival) -> F) -> usize {
            size_of::<F>()
        }
        let size = future_size(Handler::answer);
        assert!(size <= 3 * 1024, "{size} bytes");
    }
}
