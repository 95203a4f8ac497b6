//! `doorsrv check`: everything that is wrong in the home, at once. It changes nothing.

mod paths;
mod ports;

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::output::{self, Format};
use crate::home::Home;
use crate::problem::Problem;
use crate::settings::Settings;
use crate::{news, store, transport};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    format: Format,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let problems = problems(home)?;
    if args.format.json {
        output::json(&problems).ok();
    } else if problems.is_empty() {
        return output::say(format!("No problems in {}.", home.path().display()));
    } else {
        // The exit status must tell of the problems even if nobody reads them all.
        let say = |problem: &Problem| output::say(problem.to_string());
        problems.iter().try_for_each(say).ok();
    }
    match problems.len() {
        0 => Ok(()),
        1 => bail!("found 1 problem"),
        count => bail!("found {count} problems"),
    }
}

fn problems(home: &Home) -> Result<Vec<Problem>> {
    let (settings, mut problems) = Settings::read(home);
    let config = &settings.config;
    problems.extend(transport::web::server(config).err());
    problems.extend(ports::problems(home, config.clone())?);
    problems.extend(paths::problems(home, config));
    problems.extend(settings.catalog.open.iter().flat_map(|door| door.faults()));
    problems.extend(settings.warnings());
    problems.extend(
        news::postings(home)
            .iter()
            .filter_map(|posting| posting.read().err()),
    );
    problems.extend(database(&home.database()));
    problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    Ok(problems)
}

fn database(path: &Path) -> Option<Problem> {
    if store::backup::is_restoring(path) {
        let message = "is about to be replaced by a backup, since a restore was interrupted; \
                       start the daemon to finish it";
        return Some(Problem::new(path, None, message));
    }
    // An empty file is given its tables when it is first opened.
    path.metadata().ok().filter(|file| file.len() > 0)?;
    let message = if paths::is_writable(path) {
        let error = store::check(&without_side_files(path)).err()?;
        format!("cannot be used: {error:#}; `doorsrv restore` puts a backup in its place")
    } else {
        "cannot be written by this user; join the group that owns it".to_owned()
    };
    Some(Problem::new(path, None, message))
}

/// SQLite leaves two files beside a database that it has only read, unless a URI tells it that
/// nobody is writing. Nobody is if there is no log.
fn without_side_files(database: &Path) -> PathBuf {
    let real = database.canonicalize().unwrap_or(database.to_owned());
    let mut log = real.clone().into_os_string();
    log.push("-wal");
    if Path::new(&log).exists() {
        return real;
    }
    let bytes = real.as_os_str().as_bytes().iter();
    let escaped: String = bytes.map(|byte| format!("%{byte:02x}")).collect();
    format!("file:{escaped}?immutable=1").into()
}
