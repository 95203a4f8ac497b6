//! One call from start to end: identify the caller, detect the terminal, run the lobby or a
//! door, settle the time, hang up.

mod admit;
mod arrival;
mod drop_files;
mod entry;
mod greeting;
mod hosted;
mod login;
mod news;
mod pages;
mod people;
mod preferences;
mod record;
mod stay;
mod tables;
mod talk;
mod visit;

use term::{Ended, Session, SharedTimer};
use tracing::Instrument;

pub use arrival::{Arrival, Credentials};
pub use entry::banned;
pub use record::VisitRecord;
pub use talk::{add_line, chat};

use crate::accounts::Accounts;
use crate::guard::{Guard, Ticket};
use crate::home::Home;
use crate::ids::Via;
use crate::lobby::{Stop, goodbye};
use crate::nodes::{Connection, NodeTable};
use crate::services::{Caller, Services};
use crate::settings::CurrentSettings;
use crate::store::StoreError;
use admit::Admission;
use login::Login;
use stay::Call;
use visit::Trail;

/// Answers calls. Each stage of a call is lent only the parts that it uses.
pub struct Handler {
    home: Home,
    settings: CurrentSettings,
    services: Services,
    nodes: NodeTable,
    guard: Guard,
    accounts: Accounts,
    timer: SharedTimer,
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
            timer: SharedTimer::default(),
        }
    }

    /// Sees a call through to its end.
    ///
    /// Every caller carries this future for the whole call. So the stages that need much room,
    /// which are admission, the lobby and a door, are boxed where they begin.
    pub async fn answer(&self, arrival: Arrival) {
        let (mut session, mut ticket) = (Session::new(arrival.link), arrival.ticket);
        session.share_timer(self.timer.clone());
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
            let admitting = Box::pin(self.admit(&mut session, connection, arrival.credentials));
            let admitted = self.services.shutdown.unless_begun(admitting).await;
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

    async fn admit(
        &self,
        term: &mut Session,
        connection: Connection,
        credentials: Credentials,
    ) -> Result<Call<'_>, Stop> {
        let mut trail = Box::<Trail>::default();
        if let Credentials::Spectator(game) = credentials {
            trail.replay = Some(game);
        }
        let login = Login {
            accounts: &self.accounts,
            settings: &self.settings,
            address: connection.address,
        };
        let admission = Admission {
            store: &self.services.store,
            nodes: &self.nodes,
            locks: &self.services.locks,
            guard: &self.guard,
            config: &self.settings.get().config,
            login,
            connection: &connection,
            term,
        };
        let admitted = admission.admit(credentials).await?;
        Ok(Call {
            home: &self.home,
            settings: &self.settings,
            services: &self.services,
            nodes: &self.nodes,
            login,
            node: admitted.node,
            caller: Caller::new(admitted.who, Some(connection.signals.clone())),
            connection,
            detected: admitted.detected,
            drop_file: admitted.drop_file,
            trail,
        })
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
        // That includes the terminal, with all of its screen but the cells.
        assert!(size <= 3 * 1024 + 256, "{size} bytes");
    }

    #[tokio::test]
    async fn a_doors_own_future_stays_small() {
        let folder = tempfile::tempdir().unwrap();
        let settings = crate::settings::Settings::load(&Home::find(Some(folder.path())).unwrap());
        let mut sizes = Vec::new();
        for door in settings.unwrap().catalog.all.iter() {
            let crate::catalog::Runner::BuiltIn(game) = door.runner() else {
                continue;
            };
            let host = kit::testing::MemoryHost::new(&door.info, kit::PlayerKind::Caller);
            let (_caller, mut term) = kit::testing::TestCaller::connect(term::Look::ANSI);
            sizes.push((
                door.info.name.to_string(),
                size_of_val(&*game.play(&mut term, &*host)),
            ));
        }
        assert_eq!(sizes.len(), 4);
        assert!(sizes.iter().all(|&(_, size)| size <= 5 * 1024), "{sizes:?}");
    }
}
