//! The whole machine, and the loop that runs it.

use std::time::Duration;

use x86::{Stop, service};

use crate::bios::{Bios, DELAY, SHELL_NEXT, SHELL_START, keyboard};
use crate::chips::PortUse;
use crate::clock::Clock;
use crate::delay::{self, Delay};
use crate::files::{DosError, Files, Path};
use crate::kernel::{Kernel, Launch};
use crate::key::Key;
use crate::line::Line;
use crate::outcome::{Failure, Status};
use crate::pc::{NextStep, Pc};
use crate::screen::Screen;
use crate::shell::{Shell, encode_environment};
use crate::spin::{self, Watch};

/// The instructions between two looks at the clock and the chips.
const SLICE: u64 = 8_000;
/// A run returns to the host after this many slices and calls.
const STEPS: u32 = 256;
/// A program that reads the timer's count must see it more than once in each of its rounds.
const TIMER_REST: Duration = Duration::from_millis(10);
const COMSPEC: &str = r"C:\COMMAND.COM";
const MOST_SHELLS: usize = 16;

/// What a machine is to run.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// A line for the shell, such as `START.BAT 1`. If it is empty the shell gives a prompt.
    pub command: String,
    /// Variables to add to `COMSPEC` and `PATH`, or to replace them.
    pub environment: Vec<(String, String)>,
    /// The directory in which to start, if not `C:\`.
    pub directory: Option<Path>,
    /// Whether someone is at the keyboard. If not, `PAUSE` and the prompt do not wait.
    /// If so, a program that polls is slowed less.
    pub attended: bool,
}

/// A PC that runs one command under DOS, for one caller.
pub struct Machine {
    pc: Pc,
    bios: Bios,
    kernel: Kernel,
    shells: Vec<Shell>,
    /// The command, until the first shell takes it.
    command: Option<String>,
    attended: bool,
    clock: Box<dyn Clock>,
    delay: Delay,
    watch: Watch,
    /// The processor has run HLT, and waits for an interrupt.
    halted: bool,
    /// The program has read the timer's count since the machine last rested.
    timed: bool,
    moved: u64,
    missing_program: Option<Failure>,
    ended: Option<Result<u8, Failure>>,
}

impl Machine {
    pub fn new(setup: Setup, files: impl Files + 'static, clock: impl Clock + 'static) -> Self {
        let mut pc = Pc::new(clock.started(), setup.attended);
        pc.chips.now = clock.elapsed();
        let bios = Bios::install(&mut pc);
        let mut kernel = Kernel::install(&mut pc, Box::new(files));
        let booted = boot(&mut kernel, &mut pc, &setup);
        let program = setup.command.clone();
        Self {
            pc,
            bios,
            kernel,
            shells: Vec::new(),
            command: Some(setup.command),
            attended: setup.attended,
            clock: Box::new(clock),
            delay: Delay::default(),
            watch: Watch::default(),
            halted: false,
            timed: false,
            moved: 0,
            missing_program: None,
            ended: booted
                .err()
                .map(|error| Err(Failure::CannotLoad { program, error })),
        }
    }

    /// Runs a bounded number of instructions and calls, which usually takes a few milliseconds at
    /// most, and says what the machine needs next.
    pub fn run(&mut self) -> Status {
        for _ in 0..STEPS {
            if let Some(outcome) = &self.ended {
                return Status::Ended(outcome.clone());
            }
            if let Some(until) = self.step() {
                let until = until.min(self.pc.chips.next_event());
                return Status::Waiting { until };
            }
        }
        Status::Busy
    }

    /// The caller's line: what they typed goes in, what the door sent comes out.
    pub fn line(&mut self) -> &mut Line {
        &mut self.pc.chips.line
    }

    /// Types on the machine's own keyboard. Returns false if a PC has no such key, or if
    /// hundreds are already waiting.
    pub fn press(&mut self, key: Key) -> bool {
        key.stroke()
            .is_some_and(|stroke| self.pc.chips.press(stroke))
    }

    /// The machine's own screen, on which a failing door often leaves its only message.
    pub fn screen(&self) -> Screen {
        Screen::capture(&self.pc.memory)
    }

    /// What has been logged: calls that are not implemented, and commands that failed.
    pub fn notices(&self) -> &[String] {
        &self.pc.notices
    }

    /// The first program that any shell could not find or load. A batch file goes on past such a
    /// line, so the command's own outcome may say that all went well.
    pub fn missing_program(&self) -> Option<&Failure> {
        self.missing_program.as_ref()
    }

    /// The reading of the machine's clock.
    pub fn now(&self) -> Duration {
        self.clock.elapsed()
    }

    /// How many instructions have run.
    pub fn instructions(&self) -> u64 {
        self.pc.cpu.instructions()
    }

    /// Runs one slice or one call. Returns how long the machine may then rest, if at all.
    fn step(&mut self) -> Option<Duration> {
        let pc = &mut self.pc;
        pc.chips.now = self.clock.elapsed().max(pc.chips.now);
        if std::mem::replace(&mut self.moved, pc.chips.line.moved()) != self.moved {
            pc.idle.progress();
        }
        let interrupt = pc.chips.update(keyboard::has_room(&pc.memory));
        pc.cpu.set_interrupt_waiting(interrupt);
        if !interrupt && self.halted {
            return Some(Duration::MAX);
        }
        if !interrupt && pc.idle.should_rest(|| spin::state(&pc.cpu, &pc.memory)) {
            let timed = std::mem::take(&mut self.timed);
            return Some(if timed {
                pc.now() + TIMER_REST
            } else {
                Duration::MAX
            });
        }
        self.halted = false;
        let mut stop = pc.cpu.run(&mut pc.memory, &mut pc.chips, SLICE);
        if stop == Stop::BudgetSpent {
            delay::catch(pc);
            match self.watch.is_spinning(pc) {
                Ok(spinning) => {
                    return spinning.then_some(Duration::MAX);
                }
                Err(other) => stop = other,
            }
        }
        self.attend(stop)
    }

    fn attend(&mut self, stop: Stop) -> Option<Duration> {
        let pc = &mut self.pc;
        let next = match stop {
            Stop::BudgetSpent => NextStep::Continue,
            Stop::Interruptible => {
                if let Some(vector) = pc.chips.acknowledge() {
                    pc.cpu.interrupt(&mut pc.memory, vector);
                }
                NextStep::Continue
            }
            Stop::Port => {
                match pc.chips.port_use.take() {
                    Some(PortUse::Unknown(port)) => {
                        pc.notice(format!("port {port:04X} is not implemented"))
                    }
                    Some(port_use @ (PortUse::Polled | PortUse::TimerRead)) => {
                        self.timed |= port_use == PortUse::TimerRead;
                        pc.poll();
                    }
                    _ => {}
                }
                NextStep::Continue
            }
            Stop::Halted if pc.cpu.interrupt_flag() => {
                self.halted = true;
                NextStep::Continue
            }
            Stop::Halted => NextStep::Crash("it halted with interrupts off".into()),
            Stop::Fault => NextStep::Crash("its stack overflowed".into()),
            Stop::ProtectedMode => {
                self.ended = Some(Err(Failure::NeedsProtectedMode(
                    self.kernel.program.clone(),
                )));
                NextStep::Continue
            }
            Stop::Service(number) => self.serve(number),
        };
        self.follow(next)
    }

    fn serve(&mut self, number: u8) -> NextStep {
        let (pc, kernel) = (&mut self.pc, &mut self.kernel);
        if number != 0x08 {
            self.watch.reset();
        }
        match number {
            DELAY => self.delay.serve(pc),
            SHELL_START => {
                // A shell that had this one's address has ended.
                self.shells.retain(|shell| shell.psp != kernel.psp);
                if self.shells.len() == MOST_SHELLS {
                    return NextStep::Crash("it started too many shells".into());
                }
                let shell = Shell::start(
                    kernel,
                    pc,
                    self.command.take(),
                    self.attended,
                    self.shells.last(),
                );
                self.shells.push(shell);
                NextStep::Continue
            }
            SHELL_NEXT => match self.shells.iter().position(|shell| shell.psp == kernel.psp) {
                Some(at) => {
                    self.shells.truncate(at + 1);
                    let shell = &mut self.shells[at];
                    let next = shell.step(kernel, pc);
                    if let Some(failure) = shell.missing_program.take() {
                        self.missing_program.get_or_insert(failure);
                    }
                    next
                }
                None => NextStep::Crash("it jumped into a shell that has ended".into()),
            },
            _ => (kernel.serve(pc, number)).unwrap_or_else(|| self.bios.serve(pc, number)),
        }
    }

    fn follow(&mut self, next: NextStep) -> Option<Duration> {
        let program = || self.kernel.program.clone();
        let until = match next {
            NextStep::Continue => return None,
            NextStep::Blocked => Duration::MAX,
            NextStep::Until(time) => time,
            // A loader that finds no way into protected mode gives up before the caller sees a thing.
            NextStep::Exit(1..) if self.kernel.wanted_dpmi && self.moved == 0 => {
                return self.end(Err(Failure::NeedsProtectedMode(program())));
            }
            NextStep::Exit(code) => {
                let failure = self
                    .shells
                    .first_mut()
                    .and_then(|shell| shell.failure.take());
                return self.end(failure.map_or(Ok(code), Err));
            }
            NextStep::Restart => return self.end(Err(Failure::Restarted(program()))),
            NextStep::Crash(cause) => {
                let program = program();
                return self.end(Err(Failure::Crashed { program, cause }));
            }
        };
        // The service is run again, after any interrupts that come meanwhile.
        let pc = &mut self.pc;
        pc.cpu
            .set_ip(pc.cpu.ip().wrapping_sub(service(0).len() as u16));
        let interrupt = pc.chips.update(keyboard::has_room(&pc.memory));
        (!interrupt || !pc.cpu.interrupt_flag()).then_some(until)
    }

    fn end(&mut self, outcome: Result<u8, Failure>) -> Option<Duration> {
        self.ended = Some(outcome);
        None
    }
}

fn boot(kernel: &mut Kernel, pc: &mut Pc, setup: &Setup) -> Result<(), DosError> {
    if let Some(directory) = &setup.directory {
        kernel.change_drive(directory.drive)?;
        kernel.change_directory(directory.clone())?;
    }
    let given = setup
        .environment
        .iter()
        .map(|(name, value)| (&**name, &**value));
    let variables = [("COMSPEC", COMSPEC), ("PATH", r"C:\")]
        .into_iter()
        .chain(given);
    let variables = variables.map(|(name, value)| (name.to_ascii_uppercase(), value.to_owned()));
    let launch = Launch {
        path: Path::parse(COMSPEC)?,
        environment: encode_environment(&variables.collect()),
        tail: Vec::new(),
    };
    kernel.execute(pc, &launch)
}
