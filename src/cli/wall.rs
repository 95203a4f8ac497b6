//! `doorsrv wall`: reading the wall, and taking lines off it.

use anyhow::{Result, ensure};
use kit::Moment;
use serde::Serialize;

use super::output::{self, Format};
use super::players::find;
use super::{calendar, existing_store};
use crate::home::Home;
use crate::store::wall;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the lines, the newest first (the default)
    List,
    /// Remove one line, or all of a player's
    #[group(required = true, multiple = false)]
    Remove {
        /// As the list gives it
        id: Option<i64>,
        #[arg(long)]
        player: Option<String>,
    },
    /// Remove every line
    Clear,
}

#[derive(Serialize)]
struct Row {
    id: i64,
    at: Moment,
    name: String,
    tag: Option<String>,
    text: String,
}

pub async fn run(home: &Home, args: Args) -> Result<()> {
    let store = existing_store(home)?;
    let (id, player) = match args.action.unwrap_or(Action::List) {
        Action::List => {
            return list(
                home,
                store.read(|db| wall::latest(db, u32::MAX)).await?,
                args.format,
            );
        }
        Action::Remove {
            player: Some(name), ..
        } => (None, Some(find(&store, &name).await?.id)),
        Action::Remove { id, .. } => (id, None),
        Action::Clear => (None, None),
    };
    let removed = store.write(move |db| wall::remove(db, id, player)).await?;
    ensure!(
        removed > 0 || id.is_none(),
        "the wall has no such line; `doorsrv wall` lists them"
    );
    output::say(match removed {
        1 => "Removed 1 line.".to_owned(),
        count => format!("Removed {count} lines."),
    })
}

fn list(home: &Home, lines: Vec<wall::WallLine>, format: Format) -> Result<()> {
    let calendar = calendar(home);
    let rows = lines.into_iter().map(|line| Row {
        id: line.id,
        at: calendar.at_second(line.at),
        name: line.by.name,
        tag: line.by.tag,
        text: line.text,
    });
    output::list(
        format,
        rows,
        "The wall is bare.",
        ["Id", "When", "Who", "Line"],
        |row| {
            [
                row.id.to_string(),
                output::time(row.at),
                kit::tagged(&row.name, row.tag.as_deref(), 80),
                row.text,
            ]
        },
    )
}
