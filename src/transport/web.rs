//! Browser calls.

use term::Session;
use term::link::Link;
use web::{Framing, Xterm};

use super::telnet::Telnet;
use crate::call::{Arrival, Credentials};
use crate::config::{Config, Service};
use crate::guard::Guard;
use crate::ids::Via;
use crate::problem::Problem;

/// The web server that the config asks for, if any. This reads xterm.js from the disk.
pub fn server(config: &Config) -> Result<Option<web::Server>, Problem> {
    let Some(web) = &config.web else {
        return Ok(None);
    };
    let xterm = Xterm::find(web.xterm_folder.as_deref());
    let xterm = xterm.map_err(|missing| web.xterm_location.problem(format!("lacks {missing}")))?;
    Ok(Some(web::Server::new(web.trust.clone(), xterm)))
}

/// Counts a new WebSocket against the caps, which a browser's other connections are spared.
pub async fn greet(call: web::Call, guard: &Guard, config: &Config) -> Option<Arrival> {
    let link: Box<dyn Link> = match call.framing {
        Framing::Page => Box::new(call.link),
        Framing::Telnet => Box::new(Telnet::new(call.link)),
    };
    match guard.admit(Service::Web, call.address, config) {
        Ok(ticket) => Some(Arrival {
            link,
            via: Via::Web,
            ticket: Some(ticket),
            // Never a drop file's caller: behind a proxy, anyone can look like the BBS.
            credentials: Credentials::None,
            door: call.door.filter(|door| !door.is_empty()),
        }),
        Err(refusal) => {
            let mut session = Session::new(link);
            session.println(&refusal.to_string());
            session.close().await;
            None
        }
    }
}
