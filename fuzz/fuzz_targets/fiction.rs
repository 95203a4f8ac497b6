//! A story file in the fiction door, with its windows, for two calls: the second resumes the first.

#![no_main]

use kit::MemoryFolder;
use kit::testing::{MemoryHost, Script, Session};
use kit::{Look, PlayerKind, Setup};

/// The second story on the menu is the folder's.
const KEYS: &[u8] = b"2look\r \r\rnorth\r\r";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if zmachine::Story::parse(bytes.to_vec()).is_err() {
        return;
    }
    let mut setup = Setup::new(MemoryFolder::with(&[("tale.dat", bytes)]));
    setup.values = vec![("million_steps_per_turn", 1)];
    let door = (fiction::BUILT_IN.load)(&mut setup);
    let host = MemoryHost::new(&fiction::DOOR, PlayerKind::Caller);
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_time().start_paused(true).build().unwrap();
    for look in [Look::ANSI, Look::PLAIN] {
        runtime.block_on(async {
            let mut term = Session::new(Box::new(Script::new(&[KEYS])));
            term.set_look(look);
            door.play(&mut term, &*host).await.ok();
        });
    }
});
