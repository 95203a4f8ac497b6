//! INT 10, for a VGA that shows one page of 80 by 25 characters.

use x86::{Memory, linear};

use super::rom::{ROM, VIDEO_ABILITIES};
use crate::pc::{Pc, far};
use crate::screen::{self, COLUMNS, CURSOR_SHAPE, Position, ROWS};

const MODE: u32 = 0x449;
/// The length of the run of the BIOS's data that begins with the mode.
const STATE: usize = 30;

pub fn install(memory: &mut Memory) {
    // The mode, the columns and the size of a page.
    memory.write(MODE, &[3, COLUMNS, 0, 0x00, 0x10]);
    // The cursor's shape, the page, the controller's port and its settings.
    memory.write(CURSOR_SHAPE, &[7, 6, 0, 0xD4, 0x03, 0x29, 0x30]);
    // The last row, the height of a character and the card's switches.
    memory.write(0x484, &[ROWS - 1, 16, 0, 0x60, 0x09, 0x11]);
    screen::clear(memory, 7);
}

fn position(word: u16) -> Position {
    Position::new(word as u8, (word >> 8) as u8)
}

pub fn serve(pc: &mut Pc) {
    let (cpu, memory) = (&mut pc.cpu, &mut pc.memory);
    let cursor = screen::cursor(memory);
    match (cpu.ah(), cpu.al()) {
        (0x00, 0x82 | 0x83) => {}
        (0x00, 2 | 3) => install(memory),
        // Forty columns and the monochrome card give a clear screen of the usual kind.
        (0x00, 0 | 1 | 7) => {
            install(memory);
            pc.log_missing_subfunction(0x10);
        }
        (0x01, _) => memory.write_u16(CURSOR_SHAPE, cpu.cx()),
        (0x02, _) => screen::set_cursor(memory, position(cpu.dx())),
        (0x03, _) => {
            cpu.set_dx(u16::from_le_bytes([cursor.column, cursor.row]));
            cpu.set_cx(memory.read_u16(CURSOR_SHAPE));
        }
        (0x05, 0) => {}
        (function @ (0x06 | 0x07), lines) => {
            let lines = i16::from(if lines == 0 { ROWS } else { lines });
            let lines = if function == 0x06 { lines } else { -lines };
            screen::scroll(
                memory,
                position(cpu.cx())..=position(cpu.dx()),
                lines,
                cpu.bh(),
            );
        }
        (0x08, _) => cpu.set_ax(memory.read_u16(cursor.address())),
        (0x09, byte) => screen::fill(memory, cursor, cpu.cx(), byte, Some(cpu.bl())),
        (0x0A, byte) => screen::fill(memory, cursor, cpu.cx(), byte, None),
        (0x0E, byte) => screen::teletype(memory, byte, None),
        (0x0F, _) => {
            cpu.set_ax(memory.read_u16(MODE));
            cpu.set_bh(0);
        }
        // The border, the palette and the font are those of the sysop's terminal.
        (0x0B | 0x10, _) | (0x11, 0x00..=0x04 | 0x14) => {}
        (0x11, 0x30) => {
            cpu.set_cx(16);
            cpu.set_dl(ROWS - 1);
        }
        (0x12, _) if cpu.bl() == 0x10 => {
            cpu.set_bx(3);
            cpu.set_cx(9);
        }
        (0x12, _) if matches!(cpu.bl(), 0x20 | 0x30..=0x36) => cpu.set_al(0x12),
        (0x13, _) => write_string(pc),
        (0x1A, 0) => {
            cpu.set_al(0x1A);
            cpu.set_bx(8);
        }
        (0x1B, _) => describe(pc),
        // No part of the card's state can be saved, which an AL other than 1C says.
        (0x1C, _) => cpu.set_al(0),
        // Unchanged registers say that no multitasker keeps a copy of the screen.
        (0xFE | 0xFF, _) => {}
        (0x00 | 0x05 | 0x11, _) => pc.log_missing_subfunction(0x10),
        _ => pc.log_missing_function(0x10),
    }
}

fn write_string(pc: &mut Pc) {
    let before = screen::cursor(&pc.memory);
    let step = if pc.cpu.al() & 2 == 0 { 1 } else { 2 };
    let text = pc.bytes(
        linear(pc.cpu.es(), pc.cpu.bp()),
        usize::from(pc.cpu.cx()) * step,
    );
    screen::set_cursor(&mut pc.memory, position(pc.cpu.dx()));
    for cell in text.chunks(step) {
        let attribute = cell.get(1).copied().unwrap_or(pc.cpu.bl());
        screen::teletype(&mut pc.memory, cell[0], Some(attribute));
    }
    if pc.cpu.al() & 1 == 0 {
        screen::set_cursor(&mut pc.memory, before);
    }
}

fn describe(pc: &mut Pc) {
    let mut state = far(ROM, VIDEO_ABILITIES).to_le_bytes().to_vec();
    state.extend(pc.bytes(MODE, STATE));
    // The rows, the height of a character, the display, the colours, the pages and the lines.
    state.extend([ROWS, 16, 0, 8, 0, 16, 0, 1, 2]);
    state.resize(64, 0);
    pc.memory.write(pc.es_di(), &state);
    pc.cpu.set_al(0x1B);
}
