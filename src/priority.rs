//! Keeping slow work from delaying callers' keys when there are too few cores for both.

/// Lets the threads that serve callers go before this one from now on. When one of them wants the
/// same core, this thread still gets about a tenth of it.
///
/// Only Linux gives each thread a niceness of its own, so elsewhere this does nothing.
pub fn lower() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
}
