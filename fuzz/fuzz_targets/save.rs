//! A Quetzal file of the built-in story. Any other input says how to damage a snapshot of it.

#![no_main]

use std::sync::{Arc, LazyLock};

use zmachine::{Machine, Options, Story};

static STORY: LazyLock<Arc<Story>> = LazyLock::new(|| {
    let file = include_bytes!("../../doors/fiction/story/adventure.z5");
    Arc::new(Story::parse(file.to_vec()).unwrap())
});

static SNAPSHOT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut machine = Machine::new(STORY.clone(), Options::default());
    (0..5).for_each(|_| doorsrv_fuzz::play(&mut machine));
    machine.snapshot()
});

/// A real snapshot with `changes` from `place` on, and a checksum that hides them.
fn damaged_snapshot(place: usize, changes: &[u8]) -> Vec<u8> {
    let mut bytes = SNAPSHOT[..SNAPSHOT.len() - 4].to_vec();
    let start = place % bytes.len();
    for (byte, change) in bytes[start..].iter_mut().zip(changes) {
        *byte ^= change;
    }
    let step = |hash: u32, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    bytes.extend(bytes.iter().fold(0x811c_9dc5, step).to_be_bytes());
    bytes
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut machine = Machine::new(STORY.clone(), Options::default());
    if machine.restore(bytes).is_ok() {
        return doorsrv_fuzz::play(&mut machine);
    }
    if let Some((&place, changes)) = bytes.split_first_chunk() {
        let damaged = damaged_snapshot(u16::from_be_bytes(place).into(), changes);
        if let Ok(mut machine) = Machine::resume(STORY.clone(), Options::default(), &damaged) {
            doorsrv_fuzz::play(&mut machine);
            machine.undo();
            doorsrv_fuzz::play(&mut machine);
        }
    }
});
