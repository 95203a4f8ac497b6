//! The calls that read and write single characters, and the editing of a typed line.

use std::collections::VecDeque;

use super::{BLOCKED, Call, CallError, Device, Kernel, Open};
use crate::bios::keyboard;
use crate::pc::Pc;

const INPUT: u16 = 0;
const OUTPUT: u16 = 1;
const SERIAL: u16 = 3;
const PRINTER: u16 = 4;
const END_OF_FILE: u8 = 0x1A;
const LONGEST_LINE: usize = 127;
/// The most that one key shows, which is when it rubs out a whole line.
const LONGEST_ECHO: usize = 3 * 255;

#[derive(Default)]
pub struct Console {
    /// The second half of a key that has no character.
    scan: Option<u8>,
    /// The line that is being typed.
    typed: Vec<u8>,
    /// What a program has yet to read of a finished line.
    finished: VecDeque<u8>,
}

impl Console {
    pub fn is_ready(&self, pc: &mut Pc) -> bool {
        self.scan.is_some() || keyboard::peek(pc).is_some()
    }

    fn key(&mut self, pc: &mut Pc) -> Call<u8> {
        if let Some(scan) = self.scan.take() {
            return Ok(scan);
        }
        let [character, scan] = keyboard::take(pc).ok_or(BLOCKED)?.to_le_bytes();
        self.scan = (character == 0).then_some(scan);
        Ok(character)
    }
}

impl Kernel {
    pub(super) fn character_call(&mut self, pc: &mut Pc, function: u8) -> Call {
        match function {
            0x01 | 0x07 | 0x08 => {
                if function == 0x01 {
                    self.wait_for_room_to_echo(pc)?;
                }
                let byte = self.character(pc, INPUT)?;
                pc.cpu.set_al(byte);
                if function == 0x01 {
                    self.echo(pc, &[byte]);
                }
            }
            0x03 => {
                let byte = self.character(pc, SERIAL)?;
                pc.cpu.set_al(byte);
            }
            0x06 if pc.cpu.dl() == 0xFF => {
                let ready = self.is_ready(pc, INPUT).unwrap_or(false);
                let byte = if ready { self.character(pc, INPUT)? } else { 0 };
                pc.cpu.set_al(byte);
                pc.return_zero(!ready);
            }
            0x02 | 0x06 => self.put(pc, OUTPUT, &[pc.cpu.dl()])?,
            0x04 => self.put(pc, SERIAL, &[pc.cpu.dl()])?,
            0x05 => self.put(pc, PRINTER, &[pc.cpu.dl()])?,
            0x09 => self.put(pc, OUTPUT, &pc.string(pc.ds_dx(), b'$', 0xFFFF))?,
            0x0A => {
                if let Some(most) = pc.memory.read_u8(pc.ds_dx()).checked_sub(1) {
                    let line = self.read_line(pc, most.into())?;
                    (pc.memory).write(
                        pc.ds_dx() + 1,
                        &[&[line.len() as u8], &*line, b"\r"].concat(),
                    );
                }
            }
            0x0B => {
                let ready = self.is_ready(pc, INPUT).unwrap_or(false);
                pc.cpu.set_al(if ready { 0xFF } else { 0 });
            }
            _ => {
                keyboard::purge(&mut pc.memory);
                // If the read has to wait, it must not empty the buffer again when it resumes.
                if let then @ (0x01 | 0x06..=0x08 | 0x0A) = pc.cpu.al() {
                    pc.cpu.set_ah(then);
                    return self.character_call(pc, then);
                }
            }
        }
        Ok(())
    }

    /// Writes for the calls that have no way to report an error.
    fn put(&mut self, pc: &mut Pc, handle: u16, bytes: &[u8]) -> Call {
        match bytes.first().map(|_| self.write(pc, handle, bytes)) {
            Some(Err(error @ CallError::NotReturning(_))) => Err(error),
            _ => Ok(()),
        }
    }

    /// A call cannot wait once it has taken a key, so it waits before.
    fn wait_for_room_to_echo(&mut self, pc: &Pc) -> Call {
        match self.opened(pc, OUTPUT) {
            Ok(Open::Device(Device::Serial)) if pc.chips.line.send_room() < LONGEST_ECHO => {
                Err(BLOCKED)
            }
            _ => Ok(()),
        }
    }

    fn echo(&mut self, pc: &mut Pc, bytes: &[u8]) {
        if !bytes.is_empty() {
            // The calls that echo have no way to report an error.
            let _ = self.write_part(pc, OUTPUT, bytes);
        }
    }

    /// The next byte, without editing. At the end of a file it is Ctrl-Z.
    pub fn character(&mut self, pc: &mut Pc, handle: u16) -> Call<u8> {
        if let Ok(Open::Device(Device::Console)) = self.opened(pc, handle) {
            return self.console.key(pc);
        }
        match self.read(pc, handle, 1).as_deref() {
            Ok([byte]) => Ok(*byte),
            Err(error @ CallError::NotReturning(_)) => Err(error.clone()),
            _ => {
                pc.poll();
                Ok(END_OF_FILE)
            }
        }
    }

    /// Reads a line from standard input. It is a lone Ctrl-Z when no more can come.
    pub fn read_line(&mut self, pc: &mut Pc, most: usize) -> Call<Vec<u8>> {
        for _ in 0..u16::MAX {
            self.wait_for_room_to_echo(pc)?;
            let byte = self.character(pc, INPUT)?;
            let (shown, line) = self.console.edit(byte, most);
            self.echo(pc, &shown);
            if let Some(line) = line {
                return Ok(line);
            }
        }
        Err(BLOCKED)
    }

    /// Reads from the console as a file, which gives whole lines with their line ends.
    pub(super) fn read_typed(&mut self, pc: &mut Pc, most: usize) -> Call<Vec<u8>> {
        let console = &mut self.console;
        while console.finished.is_empty() {
            let byte = console.key(pc)?;
            let (shown, line) = console.edit(byte, LONGEST_LINE);
            pc.print(&shown);
            match line.as_deref() {
                Some([END_OF_FILE]) => return Ok(Vec::new()),
                Some(line) => {
                    pc.print(b"\n");
                    console.finished.extend(line.iter().chain(b"\r\n"));
                }
                None => {}
            }
        }
        let count = most.min(console.finished.len());
        Ok(console.finished.drain(..count).collect())
    }
}

impl Console {
    /// Takes one more key of a line. Returns what to show, and the line if it is finished.
    fn edit(&mut self, byte: u8, most: usize) -> (Vec<u8>, Option<Vec<u8>>) {
        let rub_out = |count: usize| b"\x08 \x08".repeat(count);
        let shown = match byte {
            END_OF_FILE if self.typed.is_empty() => {
                return (Vec::new(), Some(vec![byte; most.min(1)]));
            }
            b'\r' | END_OF_FILE => return (vec![b'\r'], Some(std::mem::take(&mut self.typed))),
            0x08 => rub_out(self.typed.pop().iter().count()),
            0x1B => rub_out(std::mem::take(&mut self.typed).len()),
            b' '.. if self.typed.len() < most => {
                self.typed.push(byte);
                vec![byte]
            }
            _ => {
                self.scan = None;
                Vec::new()
            }
        };
        (shown, None)
    }
}
