//! `doorsrv chat`: answering pages, and talking with a caller or in the chat room.
//!
//! It is a process beside the others, so it reaches local doors whether or not a daemon runs.

use std::convert::Infallible;
use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use term::{Ended, Session, Signal, Signals};
use tokio::time::{Instant, sleep};

use super::output::{self, Format};
use super::{block_on, existing_store, local};
use crate::call;
use crate::clock::Calendar;
use crate::home::Home;
use crate::ids::{NodeId, Origin, Speaker, Via};
use crate::inbox::{Inbox, Order};
use crate::lobby::talk::{self as pages, Action, Conversation, Kind, List, Picked};
use crate::locks::NamedLocks;
use crate::nodes::{NodeTable, Presence, Talking};
use crate::settings::{CurrentSettings, Settings};
use crate::store::{self, Store};
use crate::talk::{NAME_WIDTH, Talk};

const LOOK_EVERY: Duration = Duration::from_millis(250);
const RING_EVERY: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").args(["node", "room", "list", "clear"]))]
pub struct Args {
    /// Talk with this node [default: wait for pages, and ring when one comes]
    node: Option<NodeId>,
    /// Join the chat room
    #[arg(long)]
    room: bool,
    /// List the callers who are paging you
    #[arg(long)]
    list: bool,
    /// With --list, print JSON
    #[arg(long, requires = "list")]
    json: bool,
    /// Remove the lines that the chat room remembers
    #[arg(long)]
    clear: bool,
}

#[derive(Serialize)]
struct Row {
    node: NodeId,
    name: String,
    origin: Option<Origin>,
    reason: String,
}

struct Console {
    talk: Talk,
    nodes: NodeTable,
    calendar: Calendar,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    if args.list {
        return list(home, Format { json: args.json });
    }
    let store = existing_store(home)?;
    block_on(async {
        if args.clear {
            let count = store.write(store::talk::clear_room).await?;
            return output::say(format!("Lines removed from the chat room: {count}."));
        }
        let console = Console::open(home, &store).await?;
        let mut term = local::own_terminal()?;
        let outcome = match args.node {
            Some(node) => console.talk_with(&mut term, node).await,
            None if args.room => console.join_room(&mut term).await,
            None => console.await_pages(&mut term).await,
        };
        term.close().await;
        match outcome {
            Err(error) if error.is::<Ended>() => Ok(()),
            outcome => outcome,
        }
    })
}

/// The callers who are paging, each with their reason.
fn paging(nodes: &NodeTable) -> Vec<(Presence, String)> {
    let with_reason = |on: Presence| match &on.talking {
        Some(Talking::Paging(reason)) => Some((on.clone(), text::clean(reason))),
        _ => None,
    };
    nodes
        .everyone()
        .into_iter()
        .filter_map(with_reason)
        .collect()
}

fn list(home: &Home, format: Format) -> Result<()> {
    Store::require(home)?;
    let rows = paging(&NodeTable::open(home)?)
        .into_iter()
        .map(|(on, reason)| Row {
            node: on.node,
            name: on.who.name().to_owned(),
            origin: on.who.player().map(|player| player.origin.clone()),
            reason,
        });
    let headings = ["Node", "Name", "Origin", "Reason"];
    output::list(format, rows, "Nobody is paging you.", headings, |row| {
        [
            row.node.to_string(),
            row.name,
            output::or_dash(row.origin),
            row.reason,
        ]
    })
}

impl Console {
    async fn open(home: &Home, store: &Store) -> Result<Self> {
        let settings = Settings::load(home)?;
        ensure!(
            settings.config.talk.enabled,
            "talk is switched off; set enabled = true under [talk] in {}",
            home.config_file().display()
        );
        let (calendar, nodes) = (settings.config.calendar.clone(), NodeTable::open(home)?);
        let (settings, locks) = (CurrentSettings::new(settings), NamedLocks::open(home)?);
        let talk = Talk::open(home, &settings, store, &nodes, &locks)?;
        talk.learn_of_bbs().await;
        let (mut inbox, listener) = (Inbox::open(home)?, talk.clone());
        tokio::spawn(async move {
            while let Some(order) = inbox.next().await {
                if let Order::Talk(speech) = order {
                    listener.receive(speech);
                }
            }
        });
        Ok(Self {
            talk,
            nodes,
            calendar,
        })
    }

    async fn join_room(&self, term: &mut Session) -> Result<()> {
        let signals = term.signals();
        let outcome = tokio::select! {
            outcome = call::chat(term, &self.talk, &self.calendar, None) => outcome?,
            never = self.announce_pages(signals) => match never {},
        };
        outcome.context("the chat room is not open; see chat_room under [talk]")
    }

    /// Shows each new page as a notice, for a sysop who is busy talking.
    async fn announce_pages(&self, console: Signals) -> Infallible {
        let mut known = paging(&self.nodes);
        loop {
            sleep(LOOK_EVERY).await;
            let before = std::mem::replace(&mut known, paging(&self.nodes));
            for (on, reason) in &known {
                let is_new = before.iter().all(|(old, _)| old.call() != on.call());
                if let Some(speaker) = on.speaker().filter(|_| is_new) {
                    let name = self.talk.name(&speaker, NAME_WIDTH);
                    console.send(Signal::Notice(format!(
                        "Node {} pages you: <{name}> {reason}",
                        on.node
                    )));
                }
            }
        }
    }

    /// Lists the pages as they come and go, and rings while there are any.
    async fn await_pages(&self, term: &mut Session) -> Result<()> {
        loop {
            let (pages, width) = (paging(&self.nodes), pages::name_width(term));
            let row = |(on, reason): &(Presence, String)| {
                let name = on.speaker().map(|speaker| self.talk.name(&speaker, width));
                (name.unwrap_or_default(), reason.clone())
            };
            let list = List {
                title: if pages.is_empty() {
                    "Waiting for pages"
                } else {
                    "You are paged"
                },
                people: pages.iter().map(row).collect(),
                other: self.talk.config().has_room.then_some(('C', "Chat room")),
            };
            let outcome = match self.pick_page(term, &list, &pages).await? {
                Some(Picked::Listed(index)) => self.talk_with(term, pages[index].0.node).await,
                Some(Picked::Other) => self.join_room(term).await,
                Some(Picked::Back) => return Ok(()),
                None => Ok(()),
            };
            match outcome {
                Err(error) if !error.is::<Ended>() => {
                    kit::widgets::message(term, &format!("Sorry, {error}.")).await?
                }
                outcome => outcome?,
            }
        }
    }

    /// `None` once the pages are no longer those that are listed.
    async fn pick_page(
        &self,
        term: &mut Session,
        list: &List<'_>,
        pages: &[(Presence, String)],
    ) -> Result<Option<Picked>, Ended> {
        let calls =
            |pages: &[(Presence, String)]| Vec::from_iter(pages.iter().map(|(on, _)| on.call()));
        let (mut menu, backdrop) = (list.menu(), |screen: &mut _| list.backdrop(screen, None));
        let (mut area, mut ring_at) = (menu.show(term, backdrop), Instant::now());
        while calls(&paging(&self.nodes)) == calls(pages) {
            if !pages.is_empty() && Instant::now() >= ring_at {
                ring_at = Instant::now() + RING_EVERY;
                term.beep();
            }
            tokio::select! {
                picked = menu.choose(term, area, backdrop) => return picked.map(Some),
                () = sleep(LOOK_EVERY) => {}
            }
            // The window may have changed meanwhile.
            if !term.needs_lines() {
                area = menu.show(term, backdrop);
            }
        }
        Ok(None)
    }

    async fn talk_with(&self, term: &mut Session, node: NodeId) -> Result<()> {
        let on = self.nodes.on(node);
        let on =
            on.with_context(|| format!("nobody is on node {node}; `doorsrv who` lists the nodes"))?;
        let Some(caller) = on.speaker().filter(|_| on.via != Via::Play) else {
            bail!("node {node} is logging in or has no lobby; `doorsrv message` reaches it");
        };
        let line = self.talk.answer(&on)?;
        let mut line =
            line.with_context(|| format!("another console is talking with node {node}"))?;
        let name = self.talk.name(&caller, NAME_WIDTH);
        let mut page = Conversation::new(Kind::Sysop, format!("{name}, node {node}"));
        let add = |page: &mut Conversation, by: &Speaker, text: &str| {
            call::add_line(
                page,
                (&self.talk, &self.calendar),
                (by, &Speaker::Sysop),
                None,
                text,
            );
        };
        match &on.talking {
            Some(Talking::Paging(reason)) => add(&mut page, &caller, &text::clean(reason)),
            _ => page.note(format!(
                "{name} gets your lines as notices, and can answer from the lobby."
            )),
        }
        let mut was_reading = false;
        let mut other_pages = pin!(self.announce_pages(term.signals()));
        loop {
            tokio::select! {
                biased;
                text = line.next() => add(&mut page, &caller, &text),
                action = page.next(term) => match action? {
                    Action::Say(text) => add(&mut page, &Speaker::Sysop, &line.say(&text)),
                    Action::Ignore | Action::Leave => break,
                },
                never = &mut other_pages => match never {},
                () = sleep(LOOK_EVERY) => {}
            }
            let Some(on) = line.presence() else {
                page.close(term);
                return Ok(
                    kit::widgets::message(term, &format!("{name} has left the board.")).await?,
                );
            };
            let is_reading = on.talking == Some(Talking::WithSysop);
            match (std::mem::replace(&mut was_reading, is_reading), is_reading) {
                (false, true) => page.note(format!("{name} is here.")),
                (true, false) => page.note(format!("{name} has gone back to the board.")),
                _ => {}
            }
        }
        page.close(term);
        Ok(())
    }
}
