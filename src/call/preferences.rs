//! Remembering what a player has chosen for the whole board, from one call to the next.

use kit::Format;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use term::{Look, Session};

use super::stay::Call;
use crate::store::SqlResult;
use crate::store::values::Values;

const KEY: &str = "preferences";
const FORMAT: Format = Format(1);

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Preferences {
    /// What was detected and what was chosen instead, for each kind of terminal that the player
    /// has called from.
    terminals: Vec<(Look, Look)>,
    refuses_watchers: bool,
}

impl Preferences {
    fn read(db: &Connection, values: &Values) -> SqlResult<Self> {
        let stored = values.get(db, KEY)?.unwrap_or_default();
        Ok(FORMAT.read_json(&stored).unwrap_or_default())
    }
}

impl Call<'_> {
    fn lobby_values(&self) -> Option<Values> {
        let (player, door) = (self.caller.who.player()?.id, "lobby".into());
        Some(Values { player, door })
    }

    /// Applies what the player chose on earlier calls, or keeps a choice made before logging in.
    pub async fn apply_preferences(&self, term: &mut Session) {
        let Some(values) = self.lobby_values() else {
            return;
        };
        let reading = self.store().read(move |db| Preferences::read(db, &values));
        let stored = reading.await.unwrap_or_default();
        term.set_refuses_watchers(stored.refuses_watchers);
        let mut terminals = stored.terminals.into_iter();
        let chosen = terminals.find(|(detected, _)| *detected == self.detected);
        // A BBS that forbids escape codes knows better than any choice.
        let may_choose = self.drop_file.as_ref().is_none_or(|file| file.caller.ansi);
        if term.look() != self.detected {
            self.store_preferences(term).await;
        } else if let Some((_, chosen)) = chosen.filter(|_| may_choose) {
            term.set_look(chosen);
        }
    }

    /// Stores the terminal's present state for the player's next call.
    pub async fn store_preferences(&self, term: &mut Session) {
        let Some(values) = self.lobby_values() else {
            return;
        };
        let (detected, chosen, refuses) = (self.detected, term.look(), term.refuses_watchers());
        let writing = self.store().write(move |db| {
            let mut stored = Preferences::read(db, &values)?;
            stored.terminals.retain(|(other, _)| *other != detected);
            stored.terminals.push((detected, chosen));
            stored.refuses_watchers = refuses;
            values.set(db, KEY, Some(&FORMAT.to_json(&stored)))
        });
        writing.await.ok();
    }
}
