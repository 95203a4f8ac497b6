//! What a caller can choose for the whole board: the terminal, and being watched.

use kit::widgets::{Choice, Field, confirm, options};
use kit::{Charset, Display, Ended, Look, Terminal};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::THEME;
use crate::node::Call;
use crate::store::SqlResult;
use crate::store::shelves::Shelf;

const KEY: &str = "preferences";
const DISPLAYS: [Display; 3] = [Display::Color, Display::Mono, Display::Plain];
const CHARSETS: [Charset; 3] = [Charset::Cp437, Charset::Utf8, Charset::Ascii];

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Preferences {
    /// What was detected and what was chosen instead, for each kind of terminal that the player
    /// has called from.
    terminals: Vec<(Look, Look)>,
    refuses_watchers: bool,
}

impl Preferences {
    fn read(db: &Connection, shelf: Shelf) -> SqlResult<Self> {
        let stored = shelf.get(db, KEY)?.unwrap_or_default();
        Ok(serde_json::from_slice(&stored).unwrap_or_default())
    }
}

fn shelf(call: &Call) -> Option<Shelf> {
    let player = call.visitor.who.player()?.id;
    Some(Shelf {
        player,
        door: "lobby",
    })
}

/// Applies what the player chose on earlier calls, or keeps a choice made before logging in.
pub async fn apply(call: &Call, term: &mut Terminal) {
    let Some(shelf) = shelf(call) else {
        return;
    };
    let reading = call
        .server
        .store
        .read(move |db| Preferences::read(db, shelf));
    let stored = reading.await.unwrap_or_default();
    term.set_refuses_watchers(stored.refuses_watchers);
    let chosen = stored
        .terminals
        .iter()
        .find(|(detected, _)| *detected == call.detected);
    if term.look() != call.detected {
        remember(call, term).await;
    } else if let Some(&(_, chosen)) = chosen.filter(|_| !call.forbids_graphics()) {
        term.set_look(chosen);
    }
}

/// Stores the terminal's present state for the player's next call.
pub async fn remember(call: &Call, term: &mut Terminal) {
    let Some(shelf) = shelf(call) else {
        return;
    };
    let (detected, chosen, refuses) = (call.detected, term.look(), term.refuses_watchers());
    let writing = call.server.store.write(move |db| {
        let mut stored = Preferences::read(db, shelf)?;
        stored.terminals.retain(|(other, _)| *other != detected);
        stored.terminals.push((detected, chosen));
        stored.refuses_watchers = refuses;
        shelf.set(db, KEY, serde_json::to_vec(&stored).ok().as_deref())
    });
    writing.await.ok();
}

pub(super) async fn edit(call: &Call, term: &mut Terminal) -> Result<(), Ended> {
    let mut watchers = !term.refuses_watchers();
    let help = "Whether other callers may watch your games of tt and Letter Invaders.";
    if page(
        term,
        "Preferences",
        Some(Field::toggle("Allow watchers", &mut watchers).help(help)),
    )
    .await?
    {
        term.set_refuses_watchers(!watchers);
        remember(call, term).await;
    }
    Ok(())
}

pub(super) async fn edit_terminal(term: &mut Terminal) -> Result<(), Ended> {
    page(term, "Terminal", None).await.map(drop)
}

/// Says whether the caller accepted.
async fn page(term: &mut Terminal, title: &str, more: Option<Field<'_>>) -> Result<bool, Ended> {
    let look = term.look();
    let mut display = DISPLAYS
        .iter()
        .position(|&known| known == look.display)
        .unwrap_or(0);
    let mut charset = CHARSETS
        .iter()
        .position(|&known| known == look.charset)
        .unwrap_or(0);
    let mut fields = vec![
        Field::pick("Display", &mut display, &["Colour", "Mono", "Plain text"])
            .help("Plain text has no escape codes at all. It suits screen readers and printers."),
        Field::pick(
            "Characters",
            &mut charset,
            &["CP437 (BBS terminals)", "UTF-8", "ASCII"],
        )
        .help("If boxes look like letters or question marks, try another."),
    ];
    if let Some(field) = more {
        fields.push(field);
    }
    let accepted = options(term, THEME, title, "Save", &mut fields).await? == Choice::Accept;
    if accepted {
        try_look(term, Look::new(DISPLAYS[display], CHARSETS[charset])).await?;
    }
    Ok(accepted)
}

/// The wrong character set makes every screen unreadable, so a new one has to be confirmed.
async fn try_look(term: &mut Terminal, look: Look) -> Result<(), Ended> {
    let before = term.look();
    term.set_look(look);
    if look.has_blocks() && look.charset != before.charset {
        term.screen().clear();
        if !confirm(
            term,
            THEME,
            "Is this a row of shaded blocks? ░▒▓█▓▒░",
            false,
        )
        .await?
        {
            term.set_look(Look::new(look.display, before.charset));
        }
    }
    Ok(())
}
