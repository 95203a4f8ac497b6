//! A real-mode 286 or 386 with an x87, with no I/O and no clock.
//!
//! A machine owns a [`Cpu`] and a [`Memory`], and lends its [`Ports`] to [`Cpu::run`], which runs
//! for a bounded number of instructions and says why it stopped in a [`Stop`]. The machine
//! provides DOS and the BIOS by putting the bytes of [`service`] behind the interrupt vectors.
//!
//! ```
//! use x86::{Cpu, Memory, Model, NoPorts, Stop, linear, service};
//!
//! let mut memory = Memory::new();
//! // INT 21 leads to F000:0000, which holds a service and an IRET.
//! memory.write_u32(0x21 * 4, 0xF000_0000);
//! memory.write(linear(0xF000, 0), &service(0x21));
//! memory.write_u8(linear(0xF000, 3), 0xCF);
//! // The program is MOV AH, 4C and INT 21.
//! memory.write(linear(0x1000, 0x100), &[0xB4, 0x4C, 0xCD, 0x21]);
//!
//! let mut cpu = Cpu::new(Model::I386);
//! cpu.set_cs(0x1000);
//! cpu.set_ip(0x100);
//! cpu.set_ss(0x1000);
//! assert_eq!(cpu.run(&mut memory, &mut NoPorts, 1000), Stop::Service(0x21));
//! assert_eq!(cpu.ah(), 0x4C);
//! ```
//!
//! Code is decoded once, into traces that a bounded cache keeps. Each decoded instruction holds
//! the function that runs it, and that function calls the next one's. Memory marks the bytes that
//! traces came from, so a write to code takes effect from the very next instruction.

mod cache;
mod cpu;
mod decode;
mod exec;
mod flags;
mod fpu;
mod memory;
mod op;
mod operand;
mod ports;
mod ram;
mod registers;
mod run;

pub use cpu::{Cpu, Model};
pub use decode::service;
pub use memory::{Memory, linear};
pub use ports::{NoPorts, Ports};
pub use run::Stop;
