//! Repeated string instructions.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, RngCore, SeedableRng};
use x86::{Stop, linear};

use crate::rig::{DATA, Rig};

#[test]
fn an_interrupt_can_come_between_two_rounds() {
    let mut rig = Rig::new(&[&[0x40], &[0x26, 0xF3, 0xAA]]); // INC AX; ES: REP STOSB
    rig.cpu.set_cx(10);
    assert_eq!(rig.run_for(5), Stop::BudgetSpent);
    assert_eq!(
        (rig.cpu.cx(), rig.cpu.ip(), rig.cpu.instructions()),
        (6, 1, 5)
    );
    rig.cpu.interrupt(&mut rig.memory, 8);
    assert_eq!(rig.run(), Stop::Service(8));
    assert_eq!(rig.finish().cx(), 0);
    assert_eq!(rig.data(8), [1, 1, 0]);
}

#[test]
fn a_copy_onto_its_own_tail_repeats_a_pattern() {
    let mut rig = Rig::new(&[&[0xF3, 0xA4]]); // REP MOVSB
    rig.set_data(0, b"ab");
    rig.cpu.set_di(2);
    rig.cpu.set_cx(5);
    rig.finish();
    assert_eq!(&rig.data(0), b"abababa\0");
}

#[test]
fn a_search_stops_just_past_what_it_finds() {
    let mut rig = Rig::new(&[&[0xF2, 0xAE]]); // REPNE SCASB
    rig.set_data(0, b"door\0");
    rig.cpu.set_cx(0xFFFF);
    let cpu = rig.finish();
    assert_eq!(
        (cpu.di(), cpu.cx(), cpu.zero(), cpu.instructions()),
        (5, 0xFFFA, true, 6)
    );
}

#[test]
fn a_32_bit_count_ends_at_the_segments_limit() {
    let mut rig = Rig::new(&[&[0x66, 0x67, 0xF3, 0xAB]]); // REP STOSD, with ECX and EDI
    rig.cpu.set_ecx(u32::MAX);
    assert_eq!(
        (rig.run(), rig.cpu.edi(), rig.cpu.ecx()),
        (Stop::Service(13), 0x1_0000, u32::MAX - 0x4000)
    );
}

#[test]
fn a_block_at_once_is_the_same_as_an_element_at_a_time() {
    let mut random = StdRng::seed_from_u64(1);
    let mut data = vec![0; 0x1_0000];
    random.fill_bytes(&mut data);
    let mut rigs = [Rig::new(&[]), Rig::new(&[])];
    // MOVS and STOS of each width.
    let forms: [&[u8]; 6] = [
        &[0xA4],
        &[0xA5],
        &[0x66, 0xA5],
        &[0xAA],
        &[0xAB],
        &[0x66, 0xAB],
    ];
    for _ in 0..2000 {
        let form = *forms.choose(&mut random).unwrap();
        // The blocks often overlap, and often wrap around the segment.
        let [si, di] = std::array::from_fn(|_| random.random_range(-60i16..60) as u16);
        let (count, value, flags) = (
            random.random_range(1..20),
            random.random(),
            random.random::<u16>() & 0x400,
        );
        let looped = [0xE2, 0xFE - form.len() as u8];
        let programs: [[&[u8]; 2]; 2] = [[&[0xF3], form], [form, &looped]];
        let [repeated, single] = [0, 1].map(|index| {
            let rig = &mut rigs[index];
            rig.load(&programs[index]);
            rig.set_data(0, &data);
            rig.cpu.set_si(si);
            rig.cpu.set_di(di);
            rig.cpu.set_cx(count);
            rig.cpu.set_eax(value);
            rig.cpu.set_flags(flags);
            (rig.run(), rig.cpu.si(), rig.cpu.di(), rig.cpu.cx())
        });
        assert_eq!(repeated, single);
        let [repeated, single] = rigs
            .each_ref()
            .map(|rig| &rig.memory.bytes()[linear(DATA, 0) as usize..][..0x1_0000]);
        assert!(repeated == single, "{form:02X?} from {si:04X} to {di:04X}");
    }
}
