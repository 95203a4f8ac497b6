//! The suite's file format: chunks, each a four-letter tag and a little-endian length.

use std::collections::BTreeMap;

/// The order in which a state lists its registers.
pub const REGISTERS: [&str; 14] = [
    "ax", "bx", "cx", "dx", "cs", "ss", "ds", "es", "sp", "bp", "si", "di", "ip", "flags",
];

#[derive(Clone, Default)]
pub struct State {
    pub registers: [u16; REGISTERS.len()],
    pub memory: BTreeMap<u32, u8>,
}

#[derive(Default)]
pub struct Case {
    pub index: u32,
    pub name: String,
    pub hash: String,
    pub before: State,
    pub after: State,
    /// The vector of the exception that the case raises, if any.
    pub exception: Option<u8>,
}

/// All the cases of a file, unless it is damaged.
pub fn cases(file: &[u8]) -> Option<Vec<Case>> {
    chunks(file)?
        .into_iter()
        .filter(|(tag, _)| tag == b"TEST")
        .map(|(_, body)| case(body))
        .collect()
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn chunks(mut bytes: &[u8]) -> Option<Vec<([u8; 4], &[u8])>> {
    let mut chunks = Vec::new();
    while !bytes.is_empty() {
        let tag = take(&mut bytes)?;
        let length = u32::from_le_bytes(take(&mut bytes)?);
        chunks.push((tag, bytes.split_off(..length as usize)?));
    }
    Some(chunks)
}

fn case(mut bytes: &[u8]) -> Option<Case> {
    let mut case = Case {
        index: u32::from_le_bytes(take(&mut bytes)?),
        ..Case::default()
    };
    for (tag, body) in chunks(bytes)? {
        match &tag {
            b"NAME" => case.name = String::from_utf8_lossy(body.get(4..)?).into(),
            b"HASH" => case.hash = body.iter().map(|byte| format!("{byte:02x}")).collect(),
            b"INIT" => case.before = state(State::default(), body)?,
            // The final state lists only what has changed.
            b"FINA" => case.after = state(case.before.clone(), body)?,
            b"EXCP" => case.exception = Some(*body.first()?),
            _ => {}
        }
    }
    Some(case)
}

fn state(mut state: State, bytes: &[u8]) -> Option<State> {
    for (tag, mut body) in chunks(bytes)? {
        if &tag == b"REGS" {
            let present = u16::from_le_bytes(take(&mut body)?);
            for index in (0..REGISTERS.len()).filter(|index| present >> index & 1 != 0) {
                state.registers[index] = u16::from_le_bytes(take(&mut body)?);
            }
        } else if &tag == b"RAM " {
            for _ in 0..u32::from_le_bytes(take(&mut body)?) {
                let address = u32::from_le_bytes(take(&mut body)?);
                state.memory.insert(address, take::<1>(&mut body)?[0]);
            }
        }
    }
    Some(state)
}
