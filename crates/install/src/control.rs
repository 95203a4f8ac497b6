//! Control files, in which each line is a keyword and its value. Doors made with the DoorDriver
//! and DDPlus kits have them, and many others copy the form.

use crate::door::Site;
use crate::plan::Plan;

/// The keywords that choose a drop file or a kind of line.
const CONNECTION: [&str; 10] = [
    "BBSTYPE", "FOSSIL", "XFOSSIL", "DIGI", "INTERNAL", "LOCKBAUD", "COMPORT", "PORT", "IRQ",
    "BBSDROP",
];

pub(crate) fn keyword(line: &str) -> String {
    let word = line.split_whitespace().next().unwrap_or_default();
    word.to_ascii_uppercase()
}

/// The sysop's first and last names. Some doors stop if either is empty.
pub(crate) fn sysop_names(site: &Site) -> (String, String) {
    let name = text::clean(&site.sysop);
    let (first, last) = name.split_once(' ').unwrap_or((&name, "Sysop"));
    let first = if first.is_empty() { "The" } else { first };
    (first.to_owned(), last.to_owned())
}

/// Sets a control file to DOOR.SYS and a FOSSIL on COM1, and makes it if it is missing. Names that
/// it has stay, since a registration may depend on them.
pub(crate) fn connect(plan: &mut Plan, name: &str) -> Result<(), String> {
    let old = plan.tree.text(name).unwrap_or_default();
    let kept = (old.lines()).filter(|line| !CONNECTION.contains(&&*keyword(line)));
    let mut lines: Vec<_> = kept.map(str::to_owned).collect();
    let (first, last) = sysop_names(&plan.site);
    let board = text::clean(&plan.site.board);
    for (key, value) in [
        ("SYSOPFIRST", first),
        ("SYSOPLAST", last),
        ("BBSNAME", board),
    ] {
        if !lines.iter().any(|line| keyword(line) == key) {
            lines.push(format!("{key} {value}"));
        }
    }
    lines.extend(["BBSTYPE DOORSYS", "FOSSIL", "LOCKBAUD 38400", "COMPORT 1"].map(str::to_owned));
    plan.put_lines(name, &lines)
}
