//! `doorsrv calls`: the latest calls that have ended.

use anyhow::Result;
use kit::Moment;
use serde::Serialize;

use super::output::{self, Format, or_dash};
use super::{calendar, existing_store};
use crate::home::Home;
use crate::ids::Origin;
use crate::store::calls;

#[derive(clap::Args)]
pub struct Args {
    /// How many, newest first; 10,000 are kept
    #[arg(long, value_name = "N", default_value_t = 20)]
    last: u32,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Row {
    began: Moment,
    seconds: i64,
    node: u16,
    name: String,
    origin: Option<Origin>,
    via: String,
    address: Option<String>,
    ending: String,
}

pub async fn run(home: &Home, args: Args) -> Result<()> {
    let calendar = calendar(home);
    let calls = existing_store(home)?
        .read(move |db| calls::latest(db, args.last))
        .await?;
    let rows = calls.into_iter().map(|call| {
        let (name, origin) = call
            .player
            .map(|player| (player.name, player.origin))
            .unzip();
        Row {
            began: calendar.at_second(call.began),
            seconds: call.seconds,
            node: call.node,
            name: name.unwrap_or_else(|| "Guest".into()),
            origin,
            via: call.via,
            address: call.address,
            ending: call.ending,
        }
    });
    let headings = [
        "Began", "Lasted", "Node", "Name", "Via", "Address", "Ending",
    ];
    output::list(
        args.format,
        rows,
        "Nobody has called yet.",
        headings,
        |row| {
            let lasted = format!("{}:{:02}", row.seconds / 60, row.seconds % 60);
            [
                output::time(row.began),
                lasted,
                row.node.to_string(),
                row.name,
                row.via,
                or_dash(row.address),
                row.ending,
            ]
        },
    )
}
