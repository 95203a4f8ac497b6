//! INT 14: a FOSSIL driver of revision 5, whose first four functions are the BIOS's own.
//!
//! Every port leads to the caller, so a door works whichever port its set-up names. What a
//! door has sent counts as gone, as it would in a modem's buffer, unless the line is full.

use x86::linear;

use super::keyboard;
use super::rom::{FOSSIL_NAME, MOST_TICK_CALLS, NOP, ROM, TICK_CALLS};
use crate::line::BUFFER;
use crate::pc::{NextStep, Pc, far};
use crate::screen::{self, COLUMNS, Position, ROWS};

const SIGNATURE: u16 = 0x1954;
const NOTHING: u16 = 0xFFFF;
const FAR_CALL: u8 = 0x9A;
/// The setting for 38,400 baud with eight bits and no parity.
const USUAL_SPEED: u8 = 0x23;

#[derive(Default)]
pub struct Fossil {
    speed: Option<u8>,
    /// The door has lowered DTR, and expects to see the carrier go.
    hung_up: bool,
    watches_for_abort: bool,
    /// The handlers that programs have added for functions 80 to BF.
    extensions: Vec<(u8, u32)>,
}

impl Fossil {
    pub fn serve(&mut self, pc: &mut Pc) -> NextStep {
        let al = pc.cpu.al();
        let line = &mut pc.chips.line;
        match pc.cpu.ah() {
            0x00 => {
                self.speed = Some(al);
                pc.cpu.set_ax(self.status(pc));
            }
            0x01 if line.send(&[al]) == 0 => return NextStep::Blocked,
            0x01 | 0x1E => pc.cpu.set_ax(self.status(pc)),
            0x02 => match line.take() {
                Some(byte) => pc.cpu.set_ax(byte.into()),
                None if line.has_carrier() => return NextStep::Blocked,
                // No byte can come now, and the door must get back to its check of the carrier.
                None => answer_poll(pc, 0x8000),
            },
            0x03 => answer_poll(pc, self.status(pc)),
            0x04 | 0x1C => {
                self.hung_up = false;
                pc.cpu.set_ax(SIGNATURE);
                pc.cpu.set_bx(0x051B);
            }
            0x06 => self.hung_up = al == 0,
            0x07 => {
                pc.cpu.set_ax(0x121C);
                pc.cpu.set_dx(55);
            }
            0x08 if line.send_room() == 0 => return NextStep::Blocked,
            // XON/XOFF, the watchdog and stopping the transmitter are not there to be switched on.
            0x0F if al & 0x09 != 0 => pc.log_missing_subfunction(0x14),
            0x14 if al != 0 => pc.log_missing_subfunction(0x14),
            // Closing, flushing, purging, RTS/CTS and a break leave nothing to be done.
            0x05 | 0x08 | 0x09 | 0x0F | 0x14 | 0x1A | 0x1D => {}
            0x0A => line.purge_input(),
            0x0B => {
                let sent = line.send(&[al]);
                answer_poll(pc, sent as u16);
            }
            function @ (0x0C | 0x20) => {
                let byte = if function == 0x0C {
                    line.peek()
                } else {
                    line.take()
                };
                answer_poll(pc, byte.map_or(NOTHING, u16::from));
            }
            0x0D => {
                let key = keyboard::peek(pc);
                pc.cpu.set_ax(key.unwrap_or(NOTHING));
            }
            0x0E => match keyboard::take(pc) {
                Some(key) => pc.cpu.set_ax(key),
                None => return NextStep::Blocked,
            },
            0x10 => {
                let aborted = self.watches_for_abort && line.remove_any(&[0x03, 0x0B]);
                self.watches_for_abort = al & 1 != 0;
                if al & 2 != 0 {
                    pc.log_missing_subfunction(0x14);
                }
                answer_poll(pc, aborted.into());
            }
            0x11 => screen::set_cursor(&mut pc.memory, Position::new(pc.cpu.dl(), pc.cpu.dh())),
            0x12 => {
                let at = screen::cursor(&pc.memory);
                pc.cpu.set_dx(u16::from_le_bytes([at.column, at.row]));
            }
            0x13 => pc.print(&[al]),
            0x15 => screen::teletype(&mut pc.memory, al, None),
            0x16 => change_tick_calls(pc),
            0x17 => return NextStep::Restart,
            0x18 => {
                let bytes: Vec<u8> = (0..pc.cpu.cx()).map_while(|_| line.take()).collect();
                pc.memory.write(pc.es_di(), &bytes);
                answer_poll(pc, bytes.len() as u16);
            }
            0x19 => {
                let bytes = pc.bytes(pc.es_di(), usize::from(pc.cpu.cx()).min(BUFFER));
                let sent = pc.chips.line.send(&bytes);
                answer_poll(pc, sent as u16);
            }
            0x1B => self.describe(pc),
            0x7E | 0x7F => self.change_extensions(pc),
            function => match self.extensions.iter().find(|added| added.0 == function) {
                Some(&(_, handler)) => {
                    for word in [pc.cpu.cs(), pc.cpu.ip()] {
                        pc.cpu.push(&mut pc.memory, word);
                    }
                    pc.jump(handler);
                }
                None => pc.log_missing_function(0x14),
            },
        }
        NextStep::Continue
    }

    fn status(&self, pc: &Pc) -> u16 {
        let line = &pc.chips.line;
        let carrier = line.has_carrier() && !self.hung_up;
        let sending = if line.send_room() > 0 { 0x6000 } else { 0 };
        sending | u16::from(line.waiting() > 0) << 8 | u16::from(carrier) << 7 | 0x38
    }

    fn describe(&self, pc: &mut Pc) {
        let line = &pc.chips.line;
        let size = BUFFER as u16;
        let buffers = [size, line.room() as u16, size, line.send_room() as u16];
        let words = [19, 0x0105, FOSSIL_NAME, ROM].into_iter().chain(buffers);
        let mut block: Vec<u8> = words.flat_map(u16::to_le_bytes).collect();
        block.extend([COLUMNS, ROWS, self.speed.unwrap_or(USUAL_SPEED)]);
        block.truncate(pc.cpu.cx().into());
        pc.memory.write(pc.es_di(), &block);
        answer_poll(pc, block.len() as u16);
    }

    fn change_extensions(&mut self, pc: &mut Pc) {
        let wanted = (pc.cpu.al(), far(pc.cpu.es(), pc.cpu.dx()));
        let held = self.extensions.iter().position(|added| added.0 == wanted.0);
        let changed = match (pc.cpu.ah(), held) {
            (0x7E, None) if (0x80..=0xBF).contains(&wanted.0) => {
                self.extensions.push(wanted);
                true
            }
            (0x7F, Some(at)) if self.extensions[at] == wanted => {
                self.extensions.remove(at);
                true
            }
            _ => false,
        };
        pc.cpu.set_ax(SIGNATURE);
        pc.cpu
            .set_bx(u16::from_le_bytes([wanted.0, changed.into()]));
    }
}

fn answer_poll(pc: &mut Pc, answer: u16) {
    pc.cpu.set_ax(answer);
    pc.poll();
}

/// Adds a far call to the timer's handler, or takes one out.
fn change_tick_calls(pc: &mut Pc) {
    let [a, b, c, d] = far(pc.cpu.es(), pc.cpu.dx()).to_le_bytes();
    let (call, empty) = ([FAR_CALL, a, b, c, d], [NOP; 5]);
    let (old, new) = if pc.cpu.al() == 0 {
        (call, empty)
    } else {
        (empty, call)
    };
    let mut slots = (0..MOST_TICK_CALLS).map(|slot| linear(ROM, TICK_CALLS + slot * 5));
    let slot = slots.find(|&slot| pc.bytes(slot, 5) == old);
    if let Some(slot) = slot {
        pc.memory.write(slot, &new);
    }
    pc.cpu.set_ax(if slot.is_some() { 0 } else { NOTHING });
}
