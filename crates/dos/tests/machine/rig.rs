//! A door's folder, and calls to it under simulated time.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use dos::{Clock, Drive, Failure, Folders, Machine, Path, Setup, SimulatedClock, Status};
use tempfile::TempDir;

pub const SECOND: Duration = Duration::from_secs(1);

pub struct Door(TempDir);

pub struct Call {
    pub machine: Machine,
    pub clock: SimulatedClock,
    pub output: Vec<u8>,
    /// How often the machine has gone to sleep.
    pub sleeps: u32,
}

impl Door {
    pub fn new() -> Self {
        let door = Self(TempDir::new().unwrap());
        fs::create_dir(door.path("")).unwrap();
        fs::create_dir(door.path("../node")).unwrap();
        door
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("door").join(name)
    }

    pub fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn folders(&self) -> Folders {
        let folders = Folders::new().mount(Drive::C, self.path("")).unwrap();
        folders.mount(Drive::D, self.path("../node")).unwrap()
    }

    pub fn call(&self, command: &str) -> Call {
        self.call_with(Setup {
            command: command.into(),
            ..Setup::default()
        })
    }

    pub fn call_with(&self, setup: Setup) -> Call {
        Call::new(setup, self.folders())
    }

    /// Calls a door that was once installed at `old_path`, starting there.
    pub fn call_from(&self, old_path: &str, command: &str) -> Call {
        let path = Path::parse(old_path).unwrap();
        let folders = self.folders().alias(path.clone(), Drive::C);
        Call::new(
            Setup {
                command: command.into(),
                directory: Some(path),
                ..Setup::default()
            },
            folders,
        )
    }

    /// Runs a program to its end, and returns what it sent.
    pub fn run(&self, program: Vec<u8>) -> Vec<u8> {
        fs::write(self.path("t.com"), program).unwrap();
        let mut call = self.call("T");
        assert_eq!(call.finish(), Ok(0), "{}", call.screen());
        call.output
    }
}

/// Calls a door that is one program.
pub fn start(program: Vec<u8>) -> (Door, Call) {
    let door = Door::new().with("t.com", program);
    let call = door.call("T");
    (door, call)
}

impl Call {
    /// Calls ten seconds before the end of 1999.
    fn new(setup: Setup, folders: Folders) -> Self {
        let clock = SimulatedClock::starting_at("1999-12-31T23:59:50".parse().unwrap());
        Self {
            machine: Machine::new(setup, folders, clock.clone()),
            clock,
            output: Vec::new(),
            sleeps: 0,
        }
    }

    /// Runs once, at a hundred million instructions a second, and sleeps if the machine asks to.
    pub fn step(&mut self) -> Option<Result<u8, Failure>> {
        let before = self.machine.instructions();
        let status = self.machine.run();
        self.clock.advance(Duration::from_nanos(
            10 * (self.machine.instructions() - before),
        ));
        let line = self.machine.line();
        self.output.extend(line.output());
        line.consume(usize::MAX);
        match status {
            Status::Busy => {}
            Status::Waiting { until } => {
                self.sleeps += 1;
                self.clock
                    .advance(until.saturating_sub(self.clock.elapsed()));
            }
            Status::Ended(outcome) => return Some(outcome),
        }
        None
    }

    pub fn run_for(&mut self, time: Duration) -> Option<Result<u8, Failure>> {
        let end = self.clock.elapsed() + time;
        while self.clock.elapsed() < end {
            if let Some(outcome) = self.step() {
                return Some(outcome);
            }
        }
        None
    }

    pub fn finish(&mut self) -> Result<u8, Failure> {
        self.run_for(20 * SECOND).expect("the command should end")
    }

    pub fn screen(&self) -> String {
        self.machine.screen().text()
    }
}
