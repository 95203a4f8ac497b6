//! The memory that a machine takes. This is a program of its own, so that no other test counts.

use std::fs;

use dos::{Drive, Folders, Machine, Setup, SimulatedClock};

fn peak_kilobytes() -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status
        .lines()
        .find(|line| line.starts_with("VmHWM"))
        .unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

#[test]
fn batch_files_that_nest_without_end_take_little_memory() {
    let folder = tempfile::tempdir().unwrap();
    for number in 0..100 {
        fs::write(folder.path().join(number.to_string()), "").unwrap();
    }
    let shell_out = "@IF %1==xxxxxx COMMAND /C GO x\n";
    let (items, padding) = ("*.* ".repeat(45), "x".repeat(780));
    let before = peak_kilobytes();
    for batch in [
        format!("{shell_out}@FOR %%A IN ({items}) DO CALL GO %1x %%A {padding}"),
        format!("{shell_out}@CALL GO %1x{}", "\n".repeat(65_000)),
    ] {
        fs::write(folder.path().join("GO.BAT"), batch).unwrap();
        let drives = Folders::new().mount(Drive::C, folder.path()).unwrap();
        let setup = Setup {
            command: "GO x".into(),
            ..Setup::default()
        };
        let mut machine = Machine::new(
            setup,
            drives,
            SimulatedClock::starting_at(Default::default()),
        );
        for _ in 0..100 {
            if machine.notices().is_empty() {
                machine.run();
            }
        }
        assert!(machine.notices()[0].contains("nested too deeply"));
        let grown = peak_kilobytes() - before;
        assert!(grown < 20 * 1024, "{grown} KiB");
    }
}
