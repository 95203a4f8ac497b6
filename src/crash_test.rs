//! Points at which a test can have the process killed, as by `kill -9`.

/// Whether the file that `DOORSRV_TEST_CRASH` names holds this point's name. In a release, never.
pub fn is_armed(point: &str) -> bool {
    let file = cfg!(feature = "test-hooks").then(|| std::env::var_os("DOORSRV_TEST_CRASH"));
    let armed = file.flatten().and_then(|file| std::fs::read(file).ok());
    armed.is_some_and(|armed| armed == point.as_bytes())
}

pub fn point(point: &str) {
    if is_armed(point) {
        nix::sys::signal::raise(nix::sys::signal::Signal::SIGKILL).ok();
    }
}
