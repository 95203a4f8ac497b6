//! A DOS door's own screen, which is where it puts its errors.

/// What the Pascal, C and BASIC libraries, and the DDPlus door kit, leave on the screen when they
/// stop a program.
const LAST_WORDS: [&str; 5] = [
    "Runtime error ",
    "Run-time error occurred",
    "Abnormal program termination",
    "run-time error R6",
    "Hit any key to return to system",
];

pub(crate) const SHOWED_NOTHING: &str = "it ended without showing the caller anything on COM1";

/// What went wrong, if the screen of a door that has ended shows that.
pub(crate) fn fault(screen: &str) -> Option<&'static str> {
    let has_crashed = LAST_WORDS.iter().any(|words| screen.contains(words));
    has_crashed.then_some("it stopped with a run-time error")
}

/// The lines for the log.
pub(crate) fn report(why: &str, screen: &str) -> Vec<String> {
    if screen.trim().is_empty() {
        return vec![format!("{why}; its DOS screen is blank")];
    }
    let rows = screen.lines().filter(|row| !row.is_empty());
    std::iter::once(format!("{why}; this is its DOS screen:"))
        .chain(rows.map(|row| format!("| {row}")))
        .collect()
}
