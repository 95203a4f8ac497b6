//! `doorsrv news`: posting, listing and removing the sysop's news.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use kit::Moment;
use serde::Serialize;

use super::calendar;
use super::output::{self, Format};
use crate::clock;
use crate::home::{self, Home, Readers};
use crate::news::{self, Document, MAX_FILE, NOTHING_TO_SHOW};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the news, the newest first (the default)
    List,
    /// Post an item, which each caller is shown once
    #[command(alias = "add")]
    Post {
        /// The news, in quotes
        #[arg(required_unless_present = "file", conflicts_with = "file")]
        words: Vec<String>,
        /// A text or ANSI file to post, or - for standard input
        #[arg(long)]
        file: Option<PathBuf>,
    },
    /// Take an item away
    Remove {
        /// As the list gives it
        name: String,
    },
}

#[derive(Serialize)]
struct Row {
    name: String,
    posted: Moment,
    opening: String,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    match args.action.unwrap_or(Action::List) {
        Action::List => list(home, args.format),
        Action::Post {
            file: Some(file), ..
        } => {
            let bytes = read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            post(home, &bytes)
        }
        Action::Post { words, .. } => post(home, (words.join(" ") + "\n").as_bytes()),
        Action::Remove { name } => remove(home, &name),
    }
}

fn read(file: &std::path::Path) -> Result<Vec<u8>> {
    if file.as_os_str() != "-" {
        return Ok(home::read_bounded(file, MAX_FILE)?);
    }
    let mut bytes = Vec::new();
    io::stdin().take(MAX_FILE + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_FILE,
        "it is larger than {} KiB",
        MAX_FILE / 1024
    );
    Ok(bytes)
}

fn post(home: &Home, bytes: &[u8]) -> Result<()> {
    ensure!(
        Document::parse(bytes).is_some(),
        "there is nothing to post: {NOTHING_TO_SHOW}"
    );
    let (folder, today) = (
        home.create(news::FOLDER)?,
        calendar(home).now().date_naive(),
    );
    let extension = if bytes.contains(&0x1b) { "ans" } else { "txt" };
    let is_free = |stem: &PathBuf| {
        !["ans", "txt"]
            .iter()
            .any(|own| stem.with_extension(own).exists())
    };
    let stem = (1..1000)
        .map(|number| folder.join(format!("{today}-{number:03}")))
        .find(is_free);
    let path = stem
        .context("today has all the news that it can take")?
        .with_extension(extension);
    let write = || {
        home::write_atomically(&path, bytes, Readers::Group)?;
        File::open(&path)?.set_modified(clock::now().into())
    };
    write().with_context(|| format!("cannot write {}", path.display()))?;
    output::say(format!(
        "Posted {}. Each caller will see it once.",
        path.display()
    ))
}

fn remove(home: &Home, name: &str) -> Result<()> {
    let Some(posting) = news::postings(home)
        .into_iter()
        .find(|posting| posting.name() == name)
    else {
        bail!("there is no news called {name:?}; `doorsrv news` lists it");
    };
    fs::remove_file(&posting.path)
        .with_context(|| format!("cannot remove {}", posting.path.display()))?;
    output::say(format!("Removed {name}."))
}

fn list(home: &Home, format: Format) -> Result<()> {
    let calendar = calendar(home);
    let rows = news::postings(home).into_iter().map(|posting| Row {
        name: posting.name(),
        posted: calendar.at_second(posting.posted.timestamp()),
        opening: match posting.read() {
            Ok(item) => text::fit(&item.document.opening(), 60).to_owned(),
            Err(problem) => format!("({})", problem.message),
        },
    });
    let headings = ["Name", "Posted", "Begins"];
    output::list(format, rows, "There is no news.", headings, |row| {
        [
            text::clean(&row.name),
            output::time(row.posted),
            row.opening,
        ]
    })
}
