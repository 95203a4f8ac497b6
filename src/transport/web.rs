//! Browser calls.

use term::Session;
use term::link::Link;
use web::{Framing, Xterm};

use super::telnet::Telnet;
use crate::call::{Arrival, Credentials};
use crate::catalog::NoSuchDoor;
use crate::config::{Config, Service};
use crate::guard::Guard;
use crate::ids::Via;
use crate::problem::Problem;
use crate::settings::Settings;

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
/// A link to a door that is not there fails now, so that nobody logs in for nothing.
pub async fn greet(call: web::Call, guard: &Guard, settings: &Settings) -> Option<Arrival> {
    let link: Box<dyn Link> = match call.framing {
        Framing::Page => Box::new(call.link),
        Framing::Telnet => Box::new(Telnet::new(call.link)),
    };
    let ticket = match guard.admit(Service::Web, call.address, &settings.config) {
        Ok(ticket) => ticket,
        Err(refusal) => return refuse(link, &refusal.to_string()).await,
    };
    let door = call.door.filter(|door| !door.is_empty());
    if let Some(name) = &door
        && let Err(NoSuchDoor { name, known }) = settings.catalog.check_open(name)
    {
        let why = format!("There is no door called \"{name}\".\nThe doors are: {known}.");
        return refuse(link, &why).await;
    }
    let replay = call.replay.filter(|_| door.is_some());
    Some(Arrival {
        link,
        via: Via::Web,
        ticket: Some(ticket),
        // Never a drop file's caller: behind a proxy, anyone can look like the BBS.
        credentials: replay.map_or(Credentials::None, Credentials::Spectator),
        door,
    })
}

async fn refuse(link: Box<dyn Link>, why: &str) -> Option<Arrival> {
    let mut session = Session::new(link);
    why.lines().for_each(|line| session.println(line));
    session.close().await;
    None
}
