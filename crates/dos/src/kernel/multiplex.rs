//! INT 2F, through which programs look for drivers and multitaskers.

use super::Kernel;
use crate::pc::Pc;

/// Programs ask here what else is loaded, and registers that come back unchanged say "not that".
pub fn serve(kernel: &mut Kernel, pc: &mut Pc) {
    match pc.cpu.ax() {
        // SHARE and ANSI.SYS are always there.
        0x1000 | 0x1A00 => pc.cpu.set_al(0xFF),
        0x1680 => {
            pc.give_way();
            pc.cpu.set_al(0);
        }
        0x1687 => kernel.wanted_dpmi = true,
        // These ask after Windows, OS/2 and task switchers.
        0x1600..=0x16FF | 0x4010 | 0x4680 | 0x4B02 => {}
        _ if pc.cpu.al() == 0 => {}
        _ => pc.log_missing_subfunction(0x2F),
    }
}
