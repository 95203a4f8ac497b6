//! The samples and the manual agree with the code.

use std::collections::BTreeSet;

use super::CONFIG;
use crate::support::Board;

const BOARD: &str = include_str!("../../../config/doorsrv.toml");
const NODE: &str = include_str!("../../../config/node.toml");
const MANUAL: [&str; 8] = [
    include_str!("../../../docs/lobby.md"),
    include_str!("../../../docs/door-scores.md"),
    include_str!("../../../docs/configuration.md"),
    include_str!("../../../docs/external-doors.md"),
    include_str!("../../../docs/confinement.md"),
    include_str!("../../../docs/dos-doors.md"),
    include_str!("../../../docs/remote-doors.md"),
    include_str!("../../../docs/web.md"),
];

/// What the config's reader objects to. Unlike `check`, it looks at no port or path.
fn mistakes(board: &Board) -> String {
    let output = board.run(&["setup", "--defaults", "--dry-run"]);
    String::from_utf8(output.stderr).unwrap()
}

/// The sample with the # taken off each setting.
fn revived(sample: &str) -> String {
    let is_prose = |line: &&str| *line == "#" || line.starts_with("# ");
    let settings = sample.lines().filter(|line| !is_prose(line));
    let lines: Vec<_> = settings.map(|line| line.trim_start_matches('#')).collect();
    lines.join("\n")
}

#[test]
fn the_samples_load_cleanly_as_they_are_and_with_every_line_in_use() {
    let board = Board::new();
    let first = include_str!("../../../config/nodes/1.toml");
    let second = include_str!("../../../config/nodes/2.toml");
    board.write("config/nodes/1.toml", first);
    board.write("config/nodes/2.toml", second);
    for name in ["xterm.js", "xterm.css", "addon-canvas.js"] {
        board.write(&format!("xterm/{name}"), "");
    }
    for (main, node) in [(BOARD.into(), NODE.into()), (revived(BOARD), revived(NODE))] {
        board.write(CONFIG, main);
        board.write("config/nodes/3.toml", node);
        assert_eq!(mistakes(&board), "");
    }
}

#[test]
fn every_key_is_in_a_sample_and_in_the_manual() {
    // The complaint about an unknown key lists the keys that its section has.
    let with_stranger = |sample| {
        let marked = |line: &str| match line.starts_with('[') {
            true => format!("{line}\nno_such_key_at_all = 1\n"),
            false => format!("{line}\n"),
        };
        let text: String = revived(sample).lines().map(marked).collect();
        format!("no_such_key_at_all = 1\n{text}")
    };
    let board = Board::new();
    board.write(CONFIG, with_stranger(BOARD));
    board.write("config/nodes/1.toml", with_stranger(NODE));
    let mistakes = mistakes(&board);
    let lists = mistakes
        .lines()
        .filter_map(|line| line.split_once("the keys here are "));
    let keys: BTreeSet<_> = lists.flat_map(|(_, keys)| keys.split(", ")).collect();
    assert!(keys.contains("fresh_seconds") && keys.contains("chances"));

    let mentions = |text: &str, key: &str| {
        let forms = ["#_ =", "`_`", "[_]", "[_.", "._]"];
        (forms.iter()).any(|form| text.contains(&form.replace('_', key)))
    };
    for key in keys {
        assert!(
            mentions(BOARD, key) || mentions(NODE, key),
            "no sample has {key}"
        );
        assert!(
            MANUAL.iter().any(|page| mentions(page, key)),
            "{key} is not in the manual"
        );
    }
}
