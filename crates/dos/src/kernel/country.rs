//! The calls of INT 21 that ask about the country and the code page.

use super::{Call, unknown_subfunction};
use crate::bios::{FAR_RETURN, ROM};
use crate::pc::{Pc, far};

const UNITED_STATES: u16 = 1;
const CODE_PAGE: u16 = 437;

pub fn call(pc: &mut Pc, function: u8) -> Call {
    let cpu = &mut pc.cpu;
    match (function, cpu.al()) {
        (0x38, 0 | 1) => {
            cpu.set_bx(UNITED_STATES);
            if cpu.dx() != 0xFFFF {
                pc.memory.write(pc.ds_dx(), &country());
            }
        }
        (0x65, 1) => {
            let mut block = [&[1, 38, 0, 1, 0][..], &CODE_PAGE.to_le_bytes(), &country()].concat();
            block.resize(usize::from(cpu.cx()).min(41), 0);
            pc.memory.write(pc.es_di(), &block);
        }
        (0x65, 0x20) => cpu.set_dl(cpu.dl().to_ascii_uppercase()),
        (0x66, 1) => {
            cpu.set_bx(CODE_PAGE);
            cpu.set_dx(CODE_PAGE);
        }
        _ => return Err(unknown_subfunction(pc)),
    }
    Ok(())
}

/// The formats of dates, money and numbers, and the routine that makes capitals above ASCII.
fn country() -> Vec<u8> {
    let formats = b"\0\0$\0\0\0\0,\0.\0-\0:\0\0\x02\0";
    [&formats[..], &far(ROM, FAR_RETURN).to_le_bytes(), b",\0"].concat()
}
