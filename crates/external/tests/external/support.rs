//! A caller in a door that is a few lines of shell.

use std::path::{Path, PathBuf};
use std::time::Duration;

use doorsrv_external::{Channel, Failure, Program, Visit};
use tempfile::TempDir;
use term::testing::TestCaller;
use term::{Ended, Look, Session};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

const PATIENCE: Duration = Duration::from_secs(60);
pub const NATIVE_CHANNELS: [Channel; 3] = [Channel::Pty, Channel::Pipes, Channel::Socket];
/// Starts a child that sleeps, and writes both process ids to the file `pids`.
pub const FAMILY: &str = "sleep 600 & echo $$ $! > pids;";

pub type Outcome = Result<Result<(), Failure>, Ended>;

pub fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// A door and a visit, in a folder of their own.
pub struct Setup {
    pub program: Program,
    pub visit: Visit,
    folder: TempDir,
}

impl Setup {
    /// A door that runs `script` with the caller on its standard input and output.
    pub fn script(channel: Channel, script: &str) -> Self {
        let redirect = if channel == Channel::Socket {
            "exec <&3 >&3;"
        } else {
            ""
        };
        Self::new(
            channel,
            &["sh", "-c", &format!("{redirect}{script}"), "door"],
        )
    }

    pub fn new(channel: Channel, command: &[&str]) -> Self {
        let folder = tempfile::Builder::new()
            .prefix("a door ")
            .tempdir()
            .unwrap();
        let program = Program {
            channel,
            ..Program::new("test", words(command), folder.path().to_owned())
        };
        let visit = Visit {
            level: 30,
            node: 7,
            door_node: 7,
            folder: folder.path().join("nodes/7"),
            name: "Ann Lee".into(),
            user_number: 12,
            bbs: "The Attic".into(),
            sysop: "Sysop".into(),
            now: chrono::NaiveDateTime::default(),
        };
        Self {
            program,
            visit,
            folder,
        }
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn start(&self, mut term: Session) -> JoinHandle<Outcome> {
        let (program, visit) = (self.program.clone(), self.visit.clone());
        tokio::spawn(async move {
            let outcome = doorsrv_external::run(
                &program,
                &visit,
                &mut term,
                std::future::pending(),
                |_| async {},
            )
            .await;
            term.flush().await.ok();
            outcome
        })
    }

    pub fn call(&self, look: Look) -> (TestCaller, JoinHandle<Outcome>) {
        let (caller, term) = TestCaller::connect(look);
        (caller, self.start(term))
    }

    /// Watches a door that needs no keys until it ends.
    pub async fn watch(&self) -> (TestCaller, Outcome) {
        let (mut caller, visit) = self.call(Look::ANSI);
        caller.wait(PATIENCE).await;
        (caller, outcome(visit).await)
    }

    /// Waits for the processes of [`FAMILY`] to be gone.
    pub async fn expect_no_survivor(&self) {
        let pids = std::fs::read_to_string(self.file("pids")).unwrap();
        assert_eq!(pids.split_whitespace().count(), 2);
        until(|| !pids.split_whitespace().any(is_alive)).await;
    }
}

pub async fn outcome(visit: JoinHandle<Outcome>) -> Outcome {
    timeout(PATIENCE, visit)
        .await
        .expect("the visit ends")
        .unwrap()
}

pub async fn until(mut holds: impl FnMut() -> bool) {
    let waiting = async {
        while !holds() {
            sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(PATIENCE, waiting).await.expect("it comes true");
}

/// A dead process that nobody has collected yet does not count.
fn is_alive(pid: &str) -> bool {
    let state = std::fs::read_to_string(Path::new("/proc").join(pid).join("stat"));
    let exists = nix::sys::signal::kill(nix::unistd::Pid::from_raw(pid.parse().unwrap()), None);
    exists.is_ok() && !state.is_ok_and(|state| state.contains(") Z "))
}
