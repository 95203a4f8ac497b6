//! Runs the SingleStepTests 80286 real-mode suite, which was recorded from a real processor.
//!
//! ```text
//! cargo run --release -p doorsrv-x86 --example single_step -- SUITE [OPCODE...]
//! ```
//!
//! SUITE is a copy of <https://github.com/SingleStepTests/80286>. Registers, memory and defined
//! flags are compared, and bus cycles are not.

mod moo;

use std::error::Error;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::ExitCode;

use flate2::read::GzDecoder;
use moo::{Case, REGISTERS};
use serde_json::Value;
use x86::{Cpu, Memory, Model, NoPorts, Stop, linear};

type Register = (fn(&Cpu) -> u16, fn(&mut Cpu, u16));

/// In the order of [`REGISTERS`].
const ACCESSORS: [Register; REGISTERS.len()] = [
    (Cpu::ax, Cpu::set_ax),
    (Cpu::bx, Cpu::set_bx),
    (Cpu::cx, Cpu::set_cx),
    (Cpu::dx, Cpu::set_dx),
    (Cpu::cs, Cpu::set_cs),
    (Cpu::ss, Cpu::set_ss),
    (Cpu::ds, Cpu::set_ds),
    (Cpu::es, Cpu::set_es),
    (Cpu::sp, Cpu::set_sp),
    (Cpu::bp, Cpu::set_bp),
    (Cpu::si, Cpu::set_si),
    (Cpu::di, Cpu::set_di),
    (Cpu::ip, Cpu::set_ip),
    (Cpu::flags, Cpu::set_flags),
];

const BUS_ERROR: &str = "the recording has SS on the stack where CS belongs";
const LOST_BYTES: &str = "the recording lacks half of the vector that it jumps through";
const DIVISION_BUG: &str = "the chip gives -128 for a quotient that does not fit, and not the exception that Intel documents";

/// The cases that are not matched on purpose, by file and index.
const EXCUSED: [(&str, u32, &str); 8] = [
    ("C6", 1982, LOST_BYTES),
    ("CD", 2044, BUS_ERROR),
    ("CE", 1193, BUS_ERROR),
    ("F6.7", 952, DIVISION_BUG),
    ("F6.7", 1085, DIVISION_BUG),
    ("F6.7", 2653, DIVISION_BUG),
    ("F6.7", 4297, DIVISION_BUG),
    ("FF.3", 1141, BUS_ERROR),
];

/// How many failures of one file are described.
const SHOWN: usize = 8;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (suite, only) = arguments
        .split_first()
        .ok_or("usage: single_step SUITE [OPCODE...]")?;
    let folder = Path::new(suite).join("v1_real_mode");
    let metadata: Value = serde_json::from_slice(&fs::read(folder.join("metadata.json"))?)?;
    let revoked = fs::read_to_string(Path::new(suite).join("revocation_list.txt"))?;
    let mut names: Vec<String> = fs::read_dir(&folder)?
        .filter_map(|entry| {
            Some(
                entry
                    .ok()?
                    .file_name()
                    .to_str()?
                    .strip_suffix(".MOO.gz")?
                    .into(),
            )
        })
        .filter(|name| only.is_empty() || only.contains(name))
        .collect();
    names.sort();

    let (mut total, mut excused, mut failed) = (0, 0, 0);
    for name in &names {
        let mut bytes = Vec::new();
        GzDecoder::new(File::open(folder.join(format!("{name}.MOO.gz")))?)
            .read_to_end(&mut bytes)?;
        let mut cases = moo::cases(&bytes).ok_or(format!("{name}.MOO.gz is damaged"))?;
        cases.retain(|case| !revoked.contains(&case.hash));
        total += cases.len();
        for (_, index, reason) in EXCUSED.iter().filter(|(file, ..)| file == name) {
            println!("{name} #{index} is excused: {reason}");
            excused += cases.extract_if(.., |case| case.index == *index).count();
        }
        let failures = run_file(&cases, defined_flags(&metadata, name));
        for failure in failures.iter().take(SHOWN) {
            println!("{name} {failure}");
        }
        if !failures.is_empty() {
            println!("{name}: {} of {} differ", failures.len(), cases.len());
        }
        failed += failures.len();
    }
    println!(
        "{} files, {total} cases, {excused} excused, {failed} differ",
        names.len()
    );
    Ok(if failed == 0 && total > 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn defined_flags(metadata: &Value, name: &str) -> u16 {
    let entry = match name.split_once('.') {
        Some((opcode, extension)) => &metadata["opcodes"][opcode]["reg"][extension],
        None => &metadata["opcodes"][name],
    };
    entry["flags-mask"]
        .as_u64()
        .map_or(0xFFFF, |mask| mask as u16)
}

/// The cases share one memory, so they also try the cache of decoded code.
fn run_file(cases: &[Case], defined_flags: u16) -> Vec<String> {
    let mut memory = Memory::new();
    memory.set_a20(true);
    let mut failures = Vec::new();
    for case in cases {
        let differences = run_case(case, &mut memory, defined_flags);
        if !differences.is_empty() {
            let exception = case
                .exception
                .map_or(String::new(), |vector| format!(" (exception {vector})"));
            failures.push(format!(
                "#{} {}{exception}: {}",
                case.index,
                case.name,
                differences.join(", ")
            ));
        }
        for &address in case.after.memory.keys() {
            memory.write_u8(address, 0);
        }
    }
    if let Some(address) = memory.bytes().iter().position(|&byte| byte != 0) {
        failures.push(format!(
            "some case wrote to {address:06X}, which it does not list"
        ));
    }
    failures
}

fn run_case(case: &Case, memory: &mut Memory, defined_flags: u16) -> Vec<String> {
    let mut cpu = Cpu::without_fpu(Model::I286);
    for ((_, set), value) in ACCESSORS.iter().zip(case.before.registers) {
        set(&mut cpu, value);
    }
    for (&address, &byte) in &case.before.memory {
        memory.write_u8(address, byte);
    }
    let stop = cpu.run(memory, &mut NoPorts, 1000);
    if stop != Stop::Halted {
        return vec![format!("stopped with {stop:?}")];
    }

    let mut differences = Vec::new();
    for ((name, (get, _)), expected) in REGISTERS
        .into_iter()
        .zip(ACCESSORS)
        .zip(case.after.registers)
    {
        let mask = if name == "flags" {
            defined_flags & 0x0FFF
        } else {
            0xFFFF
        };
        if (get(&cpu) ^ expected) & mask != 0 {
            differences.push(format!("{name} is {:04X}, not {expected:04X}", get(&cpu)));
        }
    }
    // An exception pushes the undefined flags with the rest.
    let pushed_flags = case
        .exception
        .map(|_| linear(cpu.ss(), cpu.sp().wrapping_add(4)));
    for (&address, &expected) in &case.after.memory {
        let mask = match pushed_flags.map(|start| address.wrapping_sub(start)) {
            Some(index @ (0 | 1)) => defined_flags.to_le_bytes()[index as usize],
            _ => 0xFF,
        };
        let actual = memory.read_u8(address);
        if (actual ^ expected) & mask != 0 {
            differences.push(format!(
                "[{address:06X}] is {actual:02X}, not {expected:02X}"
            ));
        }
    }
    differences
}
