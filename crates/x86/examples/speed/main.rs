//! Measures the processor on COM programs that compute, and then end with INT 20.
//!
//! ```text
//! nasm -o sieve.com crates/x86/examples/speed/sieve.asm
//! cargo run --release -p doorsrv-x86 --example speed -- sieve.com
//! ```
//!
//! The programs beside this file ask nothing else of DOS, so any emulator can run the same bytes.

use std::error::Error;
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use x86::{Cpu, Memory, Model, NoPorts, Stop, linear, service};

const PROGRAM: u16 = 0x1000;
const END: u8 = 0x20;
/// A machine runs in slices of about this length, between which it looks at its clock and line.
const SLICE: u64 = 100_000;
const MOST_INSTRUCTIONS: u64 = 10_000_000_000;

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1) {
        let program = std::fs::read(&path).map_err(|error| format!("{path}: {error}"))?;
        let start = processor_time()?;
        let millions =
            run(&program).map_err(|stop| format!("{path} stopped with {stop:?}"))? as f64 / 1e6;
        let seconds = (processor_time()? - start).as_secs_f64();
        println!(
            "{path}: {millions:.0} million instructions in {seconds:.2} s, {:.0} million a second",
            millions / seconds
        );
    }
    Ok(())
}

fn processor_time() -> nix::Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_SELF)?;
    Ok(Duration::from_micros(
        (usage.user_time() + usage.system_time()).num_microseconds() as u64,
    ))
}

/// Gives the number of instructions that the program took.
fn run(program: &[u8]) -> Result<u64, Stop> {
    let mut memory = Memory::new();
    memory.write_u32(u32::from(END) * 4, 0xF000_0000);
    memory.write(linear(0xF000, 0), &service(END));
    memory.write(linear(PROGRAM, 0x100), program);
    let mut cpu = Cpu::new(Model::I386);
    for set in [Cpu::set_cs, Cpu::set_ds, Cpu::set_es, Cpu::set_ss] {
        set(&mut cpu, PROGRAM);
    }
    cpu.set_ip(0x100);
    cpu.set_sp(0xFFFE);
    loop {
        match cpu.run(&mut memory, &mut NoPorts, SLICE) {
            Stop::BudgetSpent if cpu.instructions() < MOST_INSTRUCTIONS => {}
            Stop::Service(END) => return Ok(cpu.instructions()),
            stop => return Err(stop),
        }
    }
}
