//! Passing bytes between a caller and a door, no faster than either takes them.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use term::{Ended, Relay, Session};
use tokio::io::AsyncReadExt;
use tokio::time::{Instant, sleep_until};

use crate::convert::{ToCaller, ToDoor};
use crate::line::Line;
use crate::process::Process;
use crate::{Channel, Failure, Program};

/// How to leave a door that hangs, in the caller's words.
pub(crate) const ESCAPE_HINT: &str = "Ctrl-X three times";
const ESCAPE_KEY: u8 = 0x18;
pub(crate) const ESCAPE_PRESSES: usize = 3;

const READ_SIZE: usize = 4096;
/// With this much typing unread by the door, the caller has to wait.
const MAX_TYPED: usize = 4096;
/// After a door has read nothing for this long, further typing is thrown away. It has to
/// be read, because the escape keys and the hang-up come after it.
const STALL_TIME: Duration = Duration::from_secs(2);
/// How long a door may go on after closing its line, or its line after the door has exited.
const LINGER_TIME: Duration = Duration::from_secs(2);
/// More than a door can have left in its line when it exits.
const MAX_LAST_BYTES: usize = 16 << 20;

/// How a door's turn ended, while the call goes on.
pub(crate) enum Exit {
    /// The door exited, with or without having shown anything.
    Process { status: ExitStatus, silent: bool },
    /// The door exited, and its DOS screen shows that it failed.
    Failed,
    /// The caller pressed the escape keys, or the door closed its line and stayed.
    Abandoned { silent: bool },
    /// We could not reach the door or tell how it was doing.
    Lost(io::Error),
    /// The door's server hung up.
    Closed { silent: bool },
    /// The door's server never let the caller in, and the log says why.
    NotAnswered(Failure),
}

impl Exit {
    /// Whether the door ended by itself, after showing something.
    pub(crate) fn left_a_screen(&self) -> bool {
        matches!(
            self,
            Self::Process { silent: false, .. } | Self::Closed { silent: false }
        )
    }
}

/// Counts presses of the escape key in a row.
#[derive(Default)]
pub(crate) struct Escape(usize);

impl Escape {
    pub(crate) fn is_completed_by(&mut self, keys: &[u8]) -> bool {
        keys.iter().any(|&key| {
            self.0 = if key == ESCAPE_KEY { self.0 + 1 } else { 0 };
            self.0 >= ESCAPE_PRESSES
        })
    }
}

/// One caller joined to one door.
pub(crate) struct Bridge<'a> {
    term: &'a mut Session,
    line: Line,
    to_caller: ToCaller,
    to_door: ToDoor,
    escape: Escape,
    typed: Vec<u8>,
    /// When the door last took any typing, or had none waiting.
    last_taken: Instant,
    /// Whether the caller's link still holds some of the door's output.
    sending: bool,
    bytes_shown: usize,
    /// Whether the door takes its width from its terminal. A BBS door takes it to be 80.
    follows_window: bool,
}

/// What came of one wait.
enum Step {
    Continue,
    Escaped,
    LineClosed,
}

impl<'a> Bridge<'a> {
    pub(crate) fn new(program: &Program, term: &'a mut Session, line: Line) -> Self {
        let look = term.look();
        let bridge = Self {
            term,
            line,
            to_caller: ToCaller::new(program.charset, look),
            to_door: ToDoor::new(look.charset, program.charset),
            escape: Escape::default(),
            typed: Vec::new(),
            last_taken: Instant::now(),
            sending: false,
            bytes_shown: 0,
            follows_window: program.channel == Channel::Pty && program.drop_file.is_none(),
        };
        bridge.pass_size();
        bridge
    }

    fn pass_size(&self) {
        self.line.writer.resize(self.term.size());
    }

    /// Relays until the door or the caller is done, and closes the line.
    pub(crate) async fn run(mut self, process: &mut Process) -> Result<Exit, Ended> {
        let exit = loop {
            tokio::select! {
                exit = process.exited() => {
                    // What it left running would hold the line open.
                    let ((), shown) = tokio::join!(process.end(), self.show_the_rest());
                    shown?;
                    break exit;
                }
                step = self.step() => match step? {
                    Step::Continue => {}
                    Step::Escaped => return Ok(self.abandoned()),
                    Step::LineClosed => {
                        match tokio::time::timeout(LINGER_TIME, process.exited()).await {
                            Ok(exit) => break exit,
                            Err(_) => return Ok(self.abandoned()),
                        }
                    }
                }
            }
        };
        let silent = self.bytes_shown == 0;
        Ok(exit.map_or_else(Exit::Lost, |status| Exit::Process { status, silent }))
    }

    /// The same for a door that has no process here.
    pub(crate) async fn run_until_closed(mut self) -> Result<Exit, Ended> {
        loop {
            match self.step().await? {
                Step::Continue => {}
                Step::Escaped => return Ok(self.abandoned()),
                Step::LineClosed => break,
            }
        }
        let silent = self.bytes_shown == 0;
        Ok(Exit::Closed { silent })
    }

    fn abandoned(&self) -> Exit {
        let silent = self.bytes_shown == 0;
        Exit::Abandoned { silent }
    }

    /// Delivers what an exited door wrote last, however slow the caller's link is.
    async fn show_the_rest(&mut self) -> Result<(), Ended> {
        let most = self.bytes_shown.saturating_add(MAX_LAST_BYTES);
        let mut patience = LINGER_TIME;
        while self.bytes_shown < most {
            let (began, waits_for_door) = (Instant::now(), !self.sending);
            let step = tokio::select! {
                biased;
                step = self.step() => step?,
                () = sleep_until(began + patience), if waits_for_door => break,
            };
            if !matches!(step, Step::Continue) || patience.is_zero() {
                break;
            }
            if waits_for_door {
                patience = patience.saturating_sub(began.elapsed());
            }
        }
        Ok(())
    }

    /// Waits for one thing to happen on either side. Cancel safe.
    async fn step(&mut self) -> Result<Step, Ended> {
        let mut output = [0; READ_SIZE];
        let stalled_at = self.last_taken + STALL_TIME;
        let reading = self.typed.len() < MAX_TYPED || Instant::now() >= stalled_at;
        tokio::select! {
            event = self.term.relay(reading, self.sending) => match event? {
                Relay::Input(keys) if self.escape.is_completed_by(&keys) => {
                    return Ok(Step::Escaped);
                }
                Relay::Input(keys) => self.accept(&keys),
                Relay::Resize => self.pass_size(),
                Relay::Drained => self.sending = false,
            },
            read = self.line.reader.read(&mut output), if !self.sending => match read {
                Ok(count @ 1..) => self.show(&output[..count]),
                // A pty reports its end as an error.
                Ok(0) | Err(_) => return Ok(Step::LineClosed),
            },
            written = self.line.writer.write(&self.typed), if !self.typed.is_empty() => {
                // A door that has closed its input may still have things to show.
                self.typed.drain(..written.unwrap_or(self.typed.len()));
                self.last_taken = Instant::now();
            }
            () = sleep_until(stalled_at), if !reading => {}
        }
        Ok(Step::Continue)
    }

    fn accept(&mut self, keys: &[u8]) {
        if self.typed.is_empty() {
            self.last_taken = Instant::now();
        }
        if self.typed.len() < MAX_TYPED {
            self.typed.extend(self.to_door.convert(keys));
        }
    }

    fn show(&mut self, output: &[u8]) {
        self.bytes_shown = self.bytes_shown.saturating_add(output.len());
        if self.follows_window || self.line.writer.is_asked_for_size() {
            self.to_caller.set_width(self.term.size().width);
        }
        self.term.send_raw(&self.to_caller.convert(output));
        self.sending = true;
    }
}
