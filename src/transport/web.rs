//! Browser calls and the score board pages.

use std::net::IpAddr;
use std::sync::Arc;

use kit::link::Link;
use kit::{DoorInfo, Period, Query, Standing, Terminal, Week, async_trait};
use rusqlite::Connection;
use tokio::net::TcpStream;
use web::{DoorScores, Entry, Framing, Online, Scores, Site, Unavailable, Winner};

use super::telnet::Telnet;
use crate::config::Service;
use crate::node::{self, Arrival, Claim, Via, Who};
use crate::server::Server;
use crate::store::{players, standings};

const PAST_WEEKS: usize = 8;
const MOST_ONLINE: usize = 500;

/// `address` has passed the bans and lists. It has no ticket: a browser opens many connections.
pub(super) async fn answer(server: Arc<Server>, stream: TcpStream, address: IpAddr) {
    let Some(call) = Box::pin(serve(&server, stream, address)).await else {
        return;
    };
    let link: Box<dyn Link> = match call.framing {
        Framing::Page => Box::new(call.link),
        Framing::Telnet => Box::new(Telnet::new(call.link)),
    };
    let admitted = server
        .guard
        .admit(Service::Web, call.address, &server.settings().config);
    match admitted {
        Ok(ticket) => {
            let arrival = Arrival {
                link,
                via: Via::Web,
                ticket: Some(ticket),
                // Never a drop file's caller: behind a proxy, anyone can look like the BBS.
                claim: Claim::Stranger,
                door: call.door.filter(|door| !door.is_empty()),
            };
            node::answer(server, arrival).await;
        }
        Err(refusal) => {
            let mut term = Terminal::new(link);
            term.println(&refusal.to_string());
            term.close().await;
        }
    }
}

async fn serve(server: &Arc<Server>, stream: TcpStream, address: IpAddr) -> Option<web::Call> {
    let pages = server.settings().config.web.as_ref()?.server.clone();
    let serving = pages.serve(stream, address, server.clone());
    server.stopping.run_until_cancelled(serving).await?
}

#[async_trait]
impl Site for Server {
    fn name(&self) -> String {
        self.settings().config.board.name.clone()
    }

    async fn scores(&self) -> Result<Scores, Unavailable> {
        let settings = self.settings();
        let week = settings.config.calendar.week();
        let open = settings.doors.clone();
        let reading = self.store.read(move |db| {
            let doors = open
                .iter()
                .map(|door| door_scores(db, door.info, week, door.top_scores));
            Ok((
                doors.collect::<Result<_, _>>()?,
                players::board_has_bbs(db)?,
            ))
        });
        let (doors, has_bbs) = reading.await?;

        let nodes = self.nodes.clone();
        let everyone = tokio::task::spawn_blocking(move || nodes.everyone()).await?;
        let known = everyone.iter().filter(|on| on.who != Who::LoggingIn);
        let online = known.take(MOST_ONLINE).map(|on| {
            let door = on.door.as_deref();
            Online {
                node: on.node.get().into(),
                name: on.who.name().to_owned(),
                tag: on
                    .who
                    .player()
                    .and_then(|player| player.origin.tag(has_bbs)),
                doing: door
                    .map_or("Lobby", |door| settings.title_of(on.node, door))
                    .to_owned(),
            }
        });
        Ok(Scores {
            week,
            doors,
            online: online.collect(),
        })
    }
}

fn door_scores(
    db: &Connection,
    door: &DoorInfo,
    week: Week,
    top: usize,
) -> rusqlite::Result<DoorScores> {
    let entry = |standing: Standing| Entry {
        rank: standing.rank,
        name: standing.name,
        tag: standing.tag,
        board: Some(standing.board).filter(|board| !board.is_empty()),
        score: standing.points,
        shown: door.scoring.show(standing.points),
    };
    let winner = |(week, standing)| Winner {
        week,
        entry: entry(standing),
    };
    let query = Query {
        period: Period::Week(week),
        board: None,
        top,
    };
    let top = standings::top(db, door, &query)?;
    let winners = standings::past_winners(db, door, week, PAST_WEEKS)?;
    Ok(DoorScores {
        door: door.name,
        title: door.title,
        board_heading: door.scoring.board,
        top: top.into_iter().map(|line| entry(line.standing)).collect(),
        winners: winners.into_iter().map(winner).collect(),
    })
}
