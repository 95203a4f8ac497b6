//! Starting and ending processes.
//!
//! As in DOS, a parent's registers wait on its own stack and a process's place in the family
//! is in its PSP, so a program may move or copy them.

use x86::{Cpu, linear, service};

use super::program::Program;
use super::{Call, CallError, Kernel, arena, overlays, unknown_subfunction};
use crate::bios::{SHELL_NEXT, SHELL_START};
use crate::files::{Access, Disposition, DosError, Mode, Path};
use crate::pc::{NextStep, Pc, far};

/// The shell is built in, and runs for a program of this name in any directory.
pub const COMMAND: &[u8] = b"COMMAND.COM";

/// The places of a PSP's fields.
const TOP: u16 = 0x02;
const VECTORS: u16 = 0x0A;
const PARENT: u16 = 0x16;
const ENVIRONMENT: u16 = 0x2C;
const STACK: u16 = 0x2E;
const FCBS: u16 = 0x5C;
const TAIL: u16 = 0x80;
const PSP_SIZE: u16 = 0x10;
/// Vectors 22 to 24, which a process gets back as they were when its child ends.
const KEPT_VECTORS: u32 = 0x22 * 4;
const LONGEST_TAIL: usize = 126;
const LARGEST_ENVIRONMENT: usize = 32 * 1024;
/// The paragraphs that a shell takes, most of them for its stack.
const SHELL_SIZE: u16 = 0x80;

type Register = (fn(&Cpu) -> u16, fn(&mut Cpu, u16));
const SAVED: [Register; 9] = [
    (Cpu::ax, Cpu::set_ax),
    (Cpu::bx, Cpu::set_bx),
    (Cpu::cx, Cpu::set_cx),
    (Cpu::dx, Cpu::set_dx),
    (Cpu::si, Cpu::set_si),
    (Cpu::di, Cpu::set_di),
    (Cpu::bp, Cpu::set_bp),
    (Cpu::ds, Cpu::set_ds),
    (Cpu::es, Cpu::set_es),
];

/// What a new process is given.
pub struct Launch {
    pub path: Path,
    /// Strings that each end in a zero, and then a zero.
    pub environment: Vec<u8>,
    pub tail: Vec<u8>,
}

impl Kernel {
    pub(super) fn process_call(&mut self, pc: &mut Pc, function: u8) -> Call {
        let code = pc.cpu.al();
        match function {
            0x00 => return Err(CallError::NotReturning(self.terminate(pc, 0))),
            0x4C => return Err(CallError::NotReturning(self.terminate(pc, code))),
            0x31 => {
                return Err(CallError::NotReturning(self.stay_resident(
                    pc,
                    pc.cpu.dx(),
                    code,
                )));
            }
            0x26 => {
                let copy = pc.bytes(linear(self.psp, 0), 256);
                pc.memory.write(linear(pc.cpu.dx(), 0), &copy);
            }
            0x4B => return self.load_call(pc),
            0x4D => pc.cpu.set_ax(std::mem::take(&mut self.result)),
            0x50 => self.psp = pc.cpu.bx(),
            0x55 => {
                let environment = pc.memory.read_u16(linear(self.psp, ENVIRONMENT));
                self.keep_registers(pc);
                self.make_psp(pc, pc.cpu.dx(), pc.cpu.si(), environment);
            }
            _ => pc.cpu.set_bx(self.psp),
        }
        Ok(())
    }

    fn load_call(&mut self, pc: &mut Pc) -> Call {
        let (path, block) = (self.path_at(pc, pc.ds_dx())?, pc.es_bx());
        let segment = pc.memory.read_u16(block);
        match pc.cpu.al() {
            0 => {
                let (tail, environment) = (pc.follow(block + 2), self.environment(pc, segment)?);
                let tail = pc.bytes(tail + 1, pc.memory.read_u8(tail).into());
                let fcbs = [6, 10].map(|at| pc.bytes(pc.follow(block + at), 16));
                let launch = Launch {
                    path,
                    environment,
                    tail,
                };
                self.execute(pc, &launch)?;
                pc.memory.write(linear(self.psp, FCBS), &fcbs.concat());
            }
            3 => {
                let base = pc.memory.read_u16(block + 2);
                self.read_program(&path)?
                    .place(&mut pc.memory, segment, base);
            }
            // This only warns DOS that the program is about to start another by itself.
            5 => pc.cpu.set_ax(0),
            _ => return Err(unknown_subfunction(pc)),
        }
        Ok(())
    }

    /// The environment at `segment`, or the running process's own if that is zero.
    pub fn environment(&self, pc: &Pc, segment: u16) -> Result<Vec<u8>, DosError> {
        let own = pc.memory.read_u16(linear(self.psp, ENVIRONMENT));
        let Some(segment) = [segment, own].into_iter().find(|&segment| segment != 0) else {
            return Ok(vec![0, 0]);
        };
        let mut bytes = pc.bytes(linear(segment, 0), LARGEST_ENVIRONMENT);
        let end = bytes.windows(2).position(|pair| pair == [0, 0]);
        bytes.truncate(end.ok_or(DosError::InvalidEnvironment)? + 2);
        Ok(bytes)
    }

    /// The running process's command line, after its name.
    pub fn tail(&self, pc: &Pc) -> Vec<u8> {
        let at = linear(self.psp, TAIL);
        pc.string(at + 1, b'\r', (pc.memory.read_u8(at) & 0x7F).into())
    }

    fn read_program(&self, path: &Path) -> Result<Program, DosError> {
        let mode = Mode::shared(Access::READ);
        Program::read(&mut *self.files.open(path, mode, Disposition::Existing)?)
    }

    /// Starts a program. The stack must hold an interrupt's frame, through which the running
    /// process goes on when the new one has ended.
    pub fn execute(&mut self, pc: &mut Pc, launch: &Launch) -> Result<(), DosError> {
        let name = launch.path.name().ok_or(DosError::FileNotFound)?;
        let is_shell = name.to_bytes() == COMMAND;
        let mut program = if is_shell {
            shell()
        } else {
            self.read_program(&launch.path)?
        };
        if let Some(header) = program.header.filter(|header| header.most != 0) {
            let wanted = program.size.saturating_add(header.most.max(header.least));
            overlays::widen(
                &mut program,
                arena::largest(&mut pc.memory)?.saturating_sub(wanted),
            );
        }
        let (least, most) = match program.header {
            // An EXE that asks for nothing at all wants to be loaded at the top of everything.
            Some(header) if header.most == 0 => (header.least, u16::MAX),
            Some(header) => (header.least, header.most.max(header.least)),
            None if is_shell => (SHELL_SIZE, SHELL_SIZE),
            None => (1, u16::MAX),
        };
        let strings = [&*launch.environment, &[1, 0], &launch.path.to_bytes(), &[0]].concat();
        let memory = &mut pc.memory;
        let paragraphs = strings.len().div_ceil(16) as u16;
        let environment = arena::allocate(memory, paragraphs, arena::SYSTEM, 0)?;
        let with = |extra: u16| (PSP_SIZE + program.size).saturating_add(extra);
        let size = arena::largest(memory)?.clamp(with(least), with(most));
        let psp = arena::allocate(memory, size, arena::SYSTEM, 0);
        arena::set_owner(memory, environment, psp.unwrap_or(0))?;
        let psp = psp?;
        arena::set_owner(memory, psp, psp)?;
        memory.write(linear(psp - 1, 8), &[name.stem(), &[0; 8]].concat()[..8]);
        memory.write(linear(environment, 0), &strings);

        let resume = pc.memory.read_u32(pc.frame());
        pc.memory.write_u32(KEPT_VECTORS, resume);
        self.keep_registers(pc);
        self.make_psp(pc, psp, psp + size, environment);
        let tail = &launch.tail[..launch.tail.len().min(LONGEST_TAIL)];
        (pc.memory).write(
            linear(psp, TAIL),
            &[&[tail.len() as u8], tail, b"\r"].concat(),
        );
        super::fcb::fill_defaults(pc, linear(psp, FCBS), tail);
        self.transfer = far(psp, TAIL);
        enter(pc, &program, psp, size);
        pc.idle.progress();
        if !is_shell {
            (self.program, self.wanted_dpmi) = (name.to_string(), false);
        }
        Ok(())
    }

    /// Stores the registers below the stack pointer, for when a child ends.
    fn keep_registers(&self, pc: &mut Pc) {
        if self.psp != 0 {
            let sp = pc.cpu.sp();
            for (get, _) in SAVED {
                pc.cpu.push(&mut pc.memory, get(&pc.cpu));
            }
            (pc.memory).write_u32(linear(self.psp, STACK), far(pc.cpu.ss(), pc.cpu.sp()));
            pc.cpu.set_sp(sp);
        }
    }

    /// Makes a child of the running process, which becomes the running process.
    fn make_psp(&mut self, pc: &mut Pc, psp: u16, top: u16, environment: u16) {
        let vectors = pc.bytes(KEPT_VECTORS, 12);
        // The first process is its own parent.
        let parent = if self.psp == 0 { psp } else { self.psp };
        let fields: [(u16, &[u8]); 8] = [
            (0, &[0; 256]),
            (0, &[0xCD, 0x20]),
            (TOP, &top.to_le_bytes()),
            (VECTORS, &vectors),
            (PARENT, &parent.to_le_bytes()),
            (ENVIRONMENT, &environment.to_le_bytes()),
            (0x40, &[5, 0]),
            (0x50, &[0xCD, 0x21, 0xCB]),
        ];
        for (offset, bytes) in fields {
            pc.memory.write(linear(psp, offset), bytes);
        }
        self.bequeath_handles(pc, psp);
        self.psp = psp;
    }

    pub fn terminate(&mut self, pc: &mut Pc, code: u8) -> NextStep {
        self.close_all(pc);
        if arena::free_all(&mut pc.memory, self.psp).is_err() {
            return NextStep::Crash("it overwrote DOS's list of memory blocks".into());
        }
        self.return_to_parent(pc, code.into())
    }

    pub(super) fn stay_resident(&mut self, pc: &mut Pc, size: u16, code: u8) -> NextStep {
        match arena::resize(&mut pc.memory, self.psp, size.max(6)) {
            Ok(_) => self.return_to_parent(pc, 0x300 | u16::from(code)),
            Err(error) => NextStep::Crash(format!("it could not stay resident: {error}")),
        }
    }

    fn return_to_parent(&mut self, pc: &mut Pc, result: u16) -> NextStep {
        let parent = pc.memory.read_u16(linear(self.psp, PARENT));
        if parent == self.psp {
            return NextStep::Exit(result as u8);
        }
        self.partly_sent.clear();
        let vectors = pc.bytes(linear(self.psp, VECTORS), 12);
        pc.memory.write(KEPT_VECTORS, &vectors);
        (self.psp, self.result, self.transfer) = (parent, result, far(parent, TAIL));
        pc.cpu.set_sp(pc.memory.read_u16(linear(parent, STACK)));
        pc.cpu.set_ss(pc.memory.read_u16(linear(parent, STACK + 2)));
        for (_, set) in SAVED.into_iter().rev() {
            let value = pc.cpu.pop(&pc.memory);
            set(&mut pc.cpu, value);
        }
        let [_, _, flags] = [(); 3].map(|()| pc.cpu.pop(&pc.memory));
        pc.cpu.set_flags(flags);
        pc.cpu.set_carry(false);
        pc.jump(pc.memory.read_u32(KEPT_VECTORS));
        pc.idle.progress();
        NextStep::Continue
    }
}

/// Puts a program in its block and sets the registers as it expects to find them.
fn enter(pc: &mut Pc, program: &Program, psp: u16, size: u16) {
    let base = match program.header {
        Some(header) if header.most == 0 => psp + size - program.size,
        _ => psp + PSP_SIZE,
    };
    program.place(&mut pc.memory, base, base);
    let placed = |(segment, offset): (u16, u16)| (base.wrapping_add(segment), offset);
    let ((cs, ip), (ss, sp)) = match program.header {
        Some(header) => (placed(header.entry), placed(header.stack)),
        None => ((psp, 0x100), (psp, size.checked_mul(16).unwrap_or(0))),
    };
    pc.jump(far(cs, ip));
    pc.cpu.set_ss(ss);
    pc.cpu.set_sp(sp);
    if program.header.is_none() {
        // A return leads to the INT 20 at the start of the PSP.
        pc.cpu.push(&mut pc.memory, 0);
    }
    let values = [0, 0, 0xFF, psp, ip, sp, 0x091C, psp, psp];
    for ((_, set), value) in SAVED.into_iter().zip(values) {
        set(&mut pc.cpu, value);
    }
    pc.cpu.set_flags(0x0202);
}

/// The shell's program: it announces itself, and then asks for each command in turn through
/// an interrupt's frame, with PUSHF; PUSH CS; CALL and a jump back to them.
fn shell() -> Program {
    let repeat = [0x9C, 0x0E, 0xE8, 0x02, 0x00, 0xEB, 0xF9];
    Program::com(
        [
            &service(SHELL_START)[..],
            &repeat,
            &service(SHELL_NEXT),
            &[0xCF],
        ]
        .concat(),
    )
}
