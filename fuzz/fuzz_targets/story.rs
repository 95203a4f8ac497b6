//! A story or Blorb file on the bare machine. Whatever it does, its snapshot must resume.

#![no_main]

use std::sync::Arc;

use zmachine::{Machine, Options, Story};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(story) = Story::parse(bytes.to_vec()).map(Arc::new) else {
        return;
    };
    for ignore_errors in [false, true] {
        let options = Options {
            ignore_errors,
            ..Options::default()
        };
        let mut machine = Machine::new(story.clone(), options.clone());
        doorsrv_fuzz::play(&mut machine);
        let mut resumed = Machine::resume(story.clone(), options, &machine.snapshot()).unwrap();
        resumed.undo();
        doorsrv_fuzz::play(&mut resumed);
    }
});
