//! What a machine is to do, in a form that can be handed to another process.

use std::io;
use std::path::Path;
use std::time::Duration;

use chrono::{NaiveDateTime, TimeDelta, Utc};
use dos::{Drive, Folders, Machine, Setup, SystemClock};
use serde::{Deserialize, Serialize};

use crate::Program;
use crate::failure::about;
use crate::placeholders::Values;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    /// A line for the DOS shell.
    pub command: String,
    /// The line to run afterwards, if it is not empty.
    pub cleanup: String,
    pub environment: Vec<(String, String)>,
    pub old_paths: Vec<String>,
    /// The board's local time.
    pub now: NaiveDateTime,
    /// How long the door may go on after its caller has gone. `None` if it has no caller.
    pub hangup_time: Option<Duration>,
}

impl Job {
    pub fn for_caller(program: &Program, values: &Values, now: NaiveDateTime) -> Self {
        let variables = program.environment.iter();
        Self {
            command: values.expand(&program.command.join(" ")),
            cleanup: values.expand(&program.cleanup.join(" ")),
            environment: variables
                .map(|(name, value)| (name.clone(), values.expand(value)))
                .collect(),
            old_paths: program.old_paths.clone(),
            now,
            hangup_time: Some(program.hangup_time),
        }
    }

    pub fn without_caller(program: &Program, words: &[String], now: NaiveDateTime) -> Self {
        Self {
            command: words.join(" "),
            cleanup: String::new(),
            environment: program.environment_without_caller().collect(),
            old_paths: program.old_paths.clone(),
            now,
            hangup_time: None,
        }
    }

    /// A machine that is about to run the command, with these folders as drives C and D.
    /// It is `attended` if someone is at its own keyboard.
    pub fn machine(&self, [door, node]: [&Path; 2], attended: bool) -> io::Result<Machine> {
        let mut drives = Folders::new().utc_offset(utc_offset(self.now, Utc::now().naive_utc()));
        for (drive, folder) in [(Drive::C, door), (Drive::D, node)] {
            drives = drives
                .mount(drive, folder)
                .map_err(about(folder.display()))?;
        }
        let mut directory = None;
        for path in &self.old_paths {
            let path = dos::Path::parse(path).map_err(io::Error::other)?;
            // The door starts where it once was, so that its paths with `..` lead where they did.
            directory.get_or_insert_with(|| path.clone());
            drives = drives.alias(path, Drive::C);
        }
        let setup = Setup {
            command: self.command.clone(),
            environment: self.environment.clone(),
            directory,
            attended,
        };
        let clock = SystemClock::starting_at(self.now);
        Ok(Machine::new(setup, drives, clock))
    }
}

/// How far a local time is ahead of UTC. The two are read a moment apart, and every time zone is
/// a whole number of quarter hours.
fn utc_offset(local: NaiveDateTime, utc: NaiveDateTime) -> TimeDelta {
    const QUARTER_HOUR: i64 = 15 * 60;
    let quarters = ((local - utc).num_seconds() + QUARTER_HOUR / 2).div_euclid(QUARTER_HOUR);
    TimeDelta::seconds(quarters * QUARTER_HOUR)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_board_s_offset_is_found_to_the_quarter_hour() {
        let utc = NaiveDateTime::default();
        for offset in [-210, 0, 345].map(TimeDelta::minutes) {
            for error in [-9, 9].map(TimeDelta::seconds) {
                assert_eq!(utc_offset(utc + offset + error, utc), offset);
            }
        }
    }
}
