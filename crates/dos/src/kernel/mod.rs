//! DOS 5: the state that its calls share, and the table that leads to each of them.

pub mod arena;
mod console;
mod country;
mod directory_calls;
mod fcb;
mod file_io;
mod handle_calls;
mod handles;
mod information;
mod multiplex;
mod open_files;
mod overlays;
mod process;
mod program;
mod search;
mod stamp;
mod time;

use std::time::Duration;

pub use open_files::{Device, Open};
pub use process::{COMMAND, Launch};

use crate::files::{Directories, DosError, Drive, Files, Path};
use crate::pc::{NextStep, Pc};
use console::Console;
use open_files::Table;
use search::Searches;

/// How long a call waits for another node to let go of a file. Real doors were written for a
/// few callers on slow lines, and many treat the first refusal as "the file is missing".
const PATIENCE: Duration = Duration::from_secs(3);

/// Why a call did not simply succeed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CallError {
    Failed(DosError),
    /// Another node is in the way, and will probably not be for long.
    Conflict(DosError),
    /// The call does not return to the program now: it must wait, or the program has ended.
    NotReturning(NextStep),
}

pub type Call<T = ()> = Result<T, CallError>;

const BLOCKED: CallError = CallError::NotReturning(NextStep::Blocked);

pub struct Kernel {
    pub files: Box<dyn Files>,
    pub directories: Directories,
    /// The segment of the running process.
    pub psp: u16,
    /// How the last process ended: its errorlevel, and above that the manner.
    pub result: u16,
    /// The last program that was started.
    pub program: String,
    /// That program looked for a host that would put it in protected mode.
    pub wanted_dpmi: bool,
    /// The far pointer to the buffer that searches fill.
    transfer: u32,
    strategy: u16,
    table: Table,
    searches: Searches,
    console: Console,
    error: Option<DosError>,
    /// The stack of the call that is waiting for another node, and when it began to.
    waiting: Option<(u32, Duration)>,
    /// For each long write that waits for room on the line: its stack, and how much has gone.
    partly_sent: Vec<(u32, usize)>,
    checks_break: bool,
    verifies: bool,
}

impl From<DosError> for CallError {
    fn from(error: DosError) -> Self {
        if error.is_conflict() {
            Self::Conflict(error)
        } else {
            Self::Failed(error)
        }
    }
}

impl Kernel {
    pub fn install(pc: &mut Pc, files: Box<dyn Files>) -> Self {
        arena::install(&mut pc.memory);
        information::install(pc);
        Self {
            files,
            directories: Directories::new(),
            psp: 0,
            result: 0,
            program: String::new(),
            wanted_dpmi: false,
            transfer: 0,
            strategy: 0,
            table: Table::default(),
            searches: Searches::default(),
            console: Console::default(),
            error: None,
            waiting: None,
            partly_sent: Vec::new(),
            checks_break: false,
            verifies: false,
        }
    }

    /// Serves an interrupt, if it is one of DOS's.
    pub fn serve(&mut self, pc: &mut Pc, vector: u8) -> Option<NextStep> {
        match vector {
            0x20 | 0x22 => return Some(self.terminate(pc, 0)),
            0x21 => return Some(self.call(pc)),
            0x27 => return Some(self.stay_resident(pc, pc.cpu.dx().div_ceil(16), 0)),
            0x28 => pc.give_way(),
            0x29 => pc.print(&[pc.cpu.al()]),
            // A zero AH says that there is no network, and the rest only tell one what DOS does.
            0x2A => {}
            0x2F => multiplex::serve(self, pc),
            _ => return None,
        }
        Some(NextStep::Continue)
    }

    fn call(&mut self, pc: &mut Pc) -> NextStep {
        let (function, frame) = (pc.cpu.ah(), pc.frame());
        // The calls that date from DOS 1 leave the carry flag alone.
        if function >= 0x38 && !matches!(function, 0x50 | 0x51 | 0x52 | 0x54 | 0x62 | 0x6D..) {
            pc.return_carry(false);
        }
        let outcome = self.dispatch(pc, function);
        let began = self.waiting.take_if(|waiting| waiting.0 == frame);
        let error = match outcome {
            Ok(()) => return NextStep::Continue,
            Err(CallError::NotReturning(next)) => return next,
            Err(CallError::Failed(error)) => error,
            Err(CallError::Conflict(error)) => {
                let since = began.map_or(pc.now(), |waiting| waiting.1);
                if let Some(time) = next_attempt(since, pc.now()) {
                    self.waiting = Some((frame, since));
                    return NextStep::Until(time);
                }
                error
            }
        };
        self.error = Some(error);
        // Only the locking call is new enough to return these. The rest keep them for call 59.
        let old = error.is_conflict() && function != 0x5C;
        pc.cpu
            .set_ax(if old { DosError::AccessDenied } else { error } as u16);
        pc.return_carry(true);
        NextStep::Continue
    }

    fn dispatch(&mut self, pc: &mut Pc, function: u8) -> Call {
        match function {
            0x01..=0x0C => self.character_call(pc, function),
            0x0F..=0x17 | 0x21..=0x24 | 0x27..=0x29 => self.fcb_call(pc, function),
            0x0E | 0x19 | 0x36 | 0x39..=0x3B | 0x41 | 0x43 | 0x47 | 0x56 | 0x60 | 0x69 => {
                pc.idle.file_call();
                self.directory_call(pc, function)
            }
            0x3C..=0x40 | 0x42 | 0x44..=0x46 | 0x57 | 0x5A..=0x5C | 0x67 | 0x68 | 0x6A | 0x6C => {
                pc.idle.file_call();
                self.handle_call(pc, function)
            }
            0x1A | 0x2F | 0x4E | 0x4F => self.search_call(pc, function),
            0x48..=0x4A | 0x58 => self.memory_call(pc, function),
            0x00 | 0x26 | 0x31 | 0x4B..=0x4D | 0x50 | 0x51 | 0x55 | 0x62 => {
                self.process_call(pc, function)
            }
            0x2A..=0x2D => time::call(pc, function),
            0x38 | 0x65 | 0x66 => country::call(pc, function),
            _ => self.information_call(pc, function),
        }
    }

    fn memory_call(&mut self, pc: &mut Pc, function: u8) -> Call {
        let (cpu, memory) = (&mut pc.cpu, &mut pc.memory);
        match (function, cpu.al()) {
            (0x48, _) => match arena::allocate(memory, cpu.bx(), self.psp, self.strategy) {
                Ok(segment) => cpu.set_ax(segment),
                Err(error) => {
                    cpu.set_bx(arena::largest(memory)?);
                    return Err(error.into());
                }
            },
            (0x49, _) => arena::free(memory, cpu.es())?,
            (0x4A, _) => {
                let size = arena::resize(memory, cpu.es(), cpu.bx())?;
                if size < cpu.bx() {
                    cpu.set_bx(size);
                    return Err(DosError::NoMemory.into());
                }
                cpu.set_ax(cpu.es());
            }
            (_, 0) => cpu.set_ax(self.strategy),
            (_, 1) => self.strategy = cpu.bx(),
            // There are no upper memory blocks to link in.
            (_, 2) => cpu.set_al(0),
            (_, 3) if cpu.bx() == 0 => {}
            (_, 3) => return Err(DosError::InvalidFunction.into()),
            _ => return Err(unknown_subfunction(pc)),
        }
        Ok(())
    }

    /// The path that a program has at `address`.
    fn path_at(&self, pc: &Pc, address: u32) -> Result<Path, DosError> {
        match &*pc.string(address, 0, 128) {
            [] => Err(DosError::PathNotFound),
            text => self.directories.resolve(text),
        }
    }

    /// The drive that a call names, where 0 is the current one and 1 is A.
    fn numbered_drive(&self, number: u8) -> Result<Drive, DosError> {
        let drive = (number.checked_sub(1)).map_or(Some(self.directories.drive), Drive::from_index);
        (drive.filter(|&drive| self.files.has_drive(drive))).ok_or(DosError::InvalidDrive)
    }
}

/// When to try again a call that another node has held up `since` some time, if at all.
pub fn next_attempt(since: Duration, now: Duration) -> Option<Duration> {
    let waited = now - since;
    // The uneven part keeps two nodes from trying in step with each other.
    let uneven = Duration::from_micros(u64::from(now.subsec_nanos()) % 997);
    (waited < PATIENCE).then(|| now + waited / 8 + uneven + Duration::from_millis(1))
}

/// Reports a call whose function is in AX, and gives the error with which DOS refuses it.
fn unknown_subfunction(pc: &mut Pc) -> CallError {
    pc.log_missing_subfunction(0x21);
    DosError::InvalidFunction.into()
}
