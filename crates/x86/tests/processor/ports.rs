//! Instructions that use ports.

use x86::{Ports, Stop};

use crate::rig::Rig;

/// Each port reads as the low byte of its number.
#[derive(Default)]
struct Recorder {
    written: Vec<(u16, u8)>,
    stops: bool,
}

impl Ports for Recorder {
    fn read(&mut self, port: u16) -> u8 {
        port as u8
    }

    fn write(&mut self, port: u16, value: u8) {
        self.written.push((port, value));
    }

    fn wants_stop(&mut self) -> bool {
        self.stops
    }
}

#[test]
fn wide_accesses_arrive_as_bytes() {
    let mut rig = Rig::new(&[&[0x66, 0xE5, 0x40], &[0xEF], &[0x6D]]); // IN EAX, 40; OUT DX, AX; INSW
    let mut ports = Recorder::default();
    rig.cpu.set_dx(0x3D4);
    assert_eq!(rig.cpu.run(&mut rig.memory, &mut ports, 10), Stop::Halted);
    assert_eq!(rig.cpu.eax(), 0x4342_4140);
    assert_eq!(ports.written, [(0x3D4, 0x40), (0x3D5, 0x41)]);
    assert_eq!((rig.data(0), rig.cpu.di()), ([0xD4, 0xD5], 2));
}

#[test]
fn a_device_can_stop_the_run_after_each_byte_of_a_string() {
    let mut rig = Rig::new(&[&[0xF3, 0x6E]]); // REP OUTSB
    let mut ports = Recorder {
        stops: true,
        ..Recorder::default()
    };
    rig.set_data(0, b"ok");
    rig.cpu.set_cx(2);
    for (left, ip) in [(1, 0), (0, 2)] {
        assert_eq!(rig.cpu.run(&mut rig.memory, &mut ports, 10), Stop::Port);
        assert_eq!((rig.cpu.cx(), rig.cpu.ip()), (left, ip));
    }
    assert_eq!(ports.written, [(0, b'o'), (0, b'k')]);
}
