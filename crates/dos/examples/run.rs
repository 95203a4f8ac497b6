//! Runs a DOS command with its line on standard input and output.
//!
//! ```text
//! stty raw -echo; cargo run --release -p doorsrv-dos --example run -- DOOR NODE LORD 1; stty sane
//! ```
//!
//! The first two arguments are the folders that become `C:\` and `D:\`. When the command ends,
//! the DOS screen and any notices go to standard error. Variables change the rest:
//!
//! - `DOS_SCREEN=FILE` keeps the text of the DOS screen in a file.
//! - `DOS_KEYS=FILE` types what is written to a named pipe on the DOS keyboard. A zero byte is
//!   followed by a scan code.
//! - `DOS_DAYS=N` sets the clock that many days ahead.

use std::fs::{self, OpenOptions};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::process::ExitCode;
use std::time::Duration;

use chrono::{Local, TimeDelta, Utc};
use dos::{Drive, Driver, Ending, Folders, Key, Machine, Setup, SystemClock};

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [door, node, command @ ..] = &*arguments else {
        eprintln!("usage: run DOOR_FOLDER NODE_FOLDER [COMMAND...]");
        return Ok(ExitCode::FAILURE);
    };
    let number = |name| {
        std::env::var(name)
            .ok()
            .and_then(|n| n.parse::<u16>().ok())
            .unwrap_or(0)
    };
    let mut pipe = OpenOptions::new();
    pipe.read(true).custom_flags(nix::libc::O_NONBLOCK);
    let mut keys = std::env::var_os("DOS_KEYS")
        .map(|path| pipe.open(path))
        .transpose()?;
    let screen = std::env::var_os("DOS_SCREEN");

    let setup = Setup {
        command: command.join(" "),
        attended: keys.is_some(),
        ..Setup::default()
    };
    let start = Local::now().naive_local() + TimeDelta::days(number("DOS_DAYS").into());
    let drives = Folders::new()
        .utc_offset(start - Utc::now().naive_utc())
        .mount(Drive::C, door)?
        .mount(Drive::D, node)?;
    let mut machine = Machine::new(setup, drives, SystemClock::starting_at(start));
    let (input, output) = (io::stdin(), io::stdout());
    let driver = Driver {
        input: input.as_fd(),
        output: output.as_fd(),
        grace: Duration::from_secs(30),
    };
    let mut due = Duration::ZERO;
    let ending = driver.run_with(&mut machine, |machine| {
        if let Some(pipe) = &mut keys {
            press_keys(machine, pipe);
        }
        if let Some(path) = screen.as_ref().filter(|_| machine.now() >= due) {
            due = machine.now() + Duration::from_millis(100);
            if let Err(error) = fs::write(path, machine.screen().text()) {
                eprintln!("{}: {error}", path.display());
            }
        }
    })?;

    eprintln!(
        "{}\n{}",
        machine.screen().text(),
        machine.notices().join("\n")
    );
    eprintln!("{} instructions", machine.instructions());
    match ending {
        Ending::Ended(Ok(errorlevel)) => return Ok(errorlevel.into()),
        Ending::Ended(Err(failure)) => eprintln!("{failure}"),
        Ending::Overstayed => eprintln!("the door did not end after the hang-up"),
    }
    Ok(ExitCode::FAILURE)
}

fn press_keys(machine: &mut Machine, pipe: &mut fs::File) {
    let mut buffer = [0; 128];
    let count = pipe.read(&mut buffer).unwrap_or(0);
    let mut bytes = buffer[..count].iter().copied();
    while let Some(character) = bytes.next() {
        machine.press(match (character == 0).then(|| bytes.next()).flatten() {
            Some(scan) => Key::Raw { scan, character },
            None => Key::Char(text::cp437::to_char(character)),
        });
    }
}
