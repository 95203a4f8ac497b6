//! Quetzal 1.4, the saved games that interpreters share.

use crate::iff::{self, CutShort, Form, Reader, Writer};
use crate::stack::{
    Destination, Frame, Link, Locals, MAX_FRAMES, MAX_LOCALS, MAX_VALUES, Stack, Thread,
};
use crate::story::serial_text;
use crate::{SaveError, Story, difference, header};

const DISCARDS: u8 = 0x10;
/// Marks a timer or newline routine. Quetzal has no such flag, so only snapshots use it.
const INTERRUPTS: u8 = 0x20;
/// How our `IntD` chunk begins: for any system, with no flags, and for this interpreter.
const PROMPT_HEAD: &[u8] = b"    \0\0\0\0DSRV";

impl From<CutShort> for SaveError {
    fn from(_: CutShort) -> Self {
        Self::Damaged("it is cut short")
    }
}

/// A `prompt` that is not empty goes in a chunk that other interpreters skip.
pub fn write(story: &Story, memory: &[u8], thread: &Thread, prompt: &str) -> Vec<u8> {
    let mut identity = Writer::default();
    write_identity(&mut identity, story);
    identity.u24(thread.pc);
    let memory = difference::between(story.dynamic(), memory);
    let (stack, own) = (
        write_stack(thread),
        [PROMPT_HEAD, prompt.as_bytes()].concat(),
    );
    let mut chunks = vec![
        (*b"IFhd", &identity.0[..]),
        (*b"CMem", &memory[..]),
        (*b"Stks", &stack[..]),
    ];
    if !prompt.is_empty() {
        chunks.push((*b"IntD", &own));
    }
    iff::form(b"IFZS", &chunks)
}

/// The text that was given to [`Machine::save_at_prompt`](crate::Machine::save_at_prompt), if
/// that made this file. Anyone may have written the file, so the text may be anything.
pub fn saved_prompt(file: &[u8]) -> Option<&str> {
    let chunk = Form::parse(file).ok()?.find(b"IntD")?;
    str::from_utf8(chunk.strip_prefix(PROMPT_HEAD)?).ok()
}

/// Dynamic memory and the thread, whose `pc` is just after the operands of a `save`.
pub fn read(story: &Story, file: &[u8]) -> Result<(Vec<u8>, Thread), SaveError> {
    if !iff::is_form(file, b"IFZS") {
        return Err(SaveError::NotASave);
    }
    let form = Form::parse(file)?;
    let missing = || SaveError::Damaged("a part of it is missing");
    let mut identity = Reader(form.find(b"IFhd").ok_or_else(missing)?);
    check_identity(&mut identity, story)?;
    let memory = match (form.find(b"CMem"), form.find(b"UMem")) {
        (Some(packed), _) => difference::apply(story.dynamic(), packed)?,
        (_, Some(plain)) if plain.len() == story.dynamic().len() => plain.to_vec(),
        (_, Some(_)) => return Err(SaveError::Damaged("its memory is of the wrong size")),
        _ => return Err(missing()),
    };
    let thread = read_stack(identity.u24()?, form.find(b"Stks").ok_or_else(missing)?)?;
    let links = || thread.stack.frames.iter().map(|frame| frame.link);
    if links().any(|link| link.destination == Destination::Interrupt) {
        return Err(SaveError::Damaged(
            "its stack has a frame of an unknown kind",
        ));
    }
    let mut addresses = links().map(|link| link.return_address).chain([thread.pc]);
    if addresses.any(|address| address as usize > story.bytes.len()) {
        return Err(SaveError::Damaged("it points beyond the end of the story"));
    }
    Ok((memory, thread))
}

pub fn write_identity(out: &mut Writer, story: &Story) {
    out.u16(story.release());
    out.bytes(&story.bytes[header::SERIAL..][..6]);
    out.u16(story.checksum());
}

pub fn check_identity(input: &mut Reader, story: &Story) -> Result<(), SaveError> {
    let (release, serial, checksum) = (input.u16()?, input.bytes(6)?, input.u16()?);
    // Where the header has no checksum, some interpreters save its 0 and some the true one.
    let checksums = [story.checksum(), story.header(header::CHECKSUM)];
    let same_serial = story.bytes[header::SERIAL..].starts_with(serial);
    if release == story.release() && same_serial && checksums.contains(&checksum) {
        return Ok(());
    }
    let serial = serial_text(serial);
    Err(SaveError::OtherStory { release, serial })
}

/// The contents of a `Stks` chunk.
pub fn write_stack(thread: &Thread) -> Vec<u8> {
    let Stack { frames, values, .. } = &thread.stack;
    let mut out = Writer::default();
    for (index, frame) in frames.iter().enumerate() {
        let (locals, end) = match frames.get(index + 1) {
            Some(callee) => (&callee.caller_locals, callee.base.into()),
            None => (&thread.locals, values.len()),
        };
        let (flags, variable) = match frame.link.destination {
            Destination::Store(variable) => (0, variable),
            Destination::Discard => (DISCARDS, 0),
            Destination::Interrupt => (INTERRUPTS, 0),
        };
        let values = &values[frame.base.into()..end];
        out.u24(frame.link.return_address);
        let arguments = (1 << frame.link.argument_count) - 1;
        out.bytes(&[flags | frame.local_count, variable, arguments]);
        out.u16(values.len() as u16);
        for &word in locals[1..=frame.local_count.into()].iter().chain(values) {
            out.u16(word);
        }
    }
    out.0
}

pub fn read_stack(pc: u32, chunk: &[u8]) -> Result<Thread, SaveError> {
    let mut input = Reader(chunk);
    let mut stack = Stack::new();
    stack.frames.clear();
    let mut locals = Locals::default();
    while stack.frames.is_empty() || !input.0.is_empty() {
        let (return_address, [flags, variable, arguments], count) =
            (input.u24()?, input.array()?, input.u16()?);
        if stack.frames.len() >= MAX_FRAMES || stack.values.len() + usize::from(count) > MAX_VALUES
        {
            return Err(SaveError::Damaged("its stack is too large"));
        }
        let destination = match flags {
            _ if flags & INTERRUPTS != 0 => Destination::Interrupt,
            _ if flags & DISCARDS != 0 => Destination::Discard,
            _ => Destination::Store(variable),
        };
        let argument_count = (arguments & 0x7f).trailing_ones() as u8;
        let local_count = flags & MAX_LOCALS;
        stack.frames.push(Frame {
            caller_locals: std::mem::take(&mut locals),
            link: Link {
                return_address,
                destination,
                argument_count,
                ..Link::default()
            },
            caller: 0,
            base: stack.values.len() as u16,
            local_count,
        });
        for local in &mut locals[1..=local_count.into()] {
            *local = input.u16()?;
        }
        for _ in 0..count {
            stack.values.push(input.u16()?);
        }
    }
    Ok(Thread { pc, stack, locals })
}
