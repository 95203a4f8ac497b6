//! Keeping slow work from delaying callers' keys when there are too few cores for both.

/// Lets the threads that serve callers go before this one, for as long as it lasts. It still gets
/// about a tenth of a core that one of them wants too.
///
/// Only Linux gives each thread a niceness of its own, so elsewhere this does nothing.
pub fn lower() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
}
