//! What the fuzz targets share.

use term::link::Link;
use term::testing::{Script, drain};
use zmachine::{Flow, Key, Machine, Op, Printed, Request, Screen};

const TURNS: usize = 8;
const BUDGET: u32 = 5000;

/// Panics unless a transport yields the same data whole and a byte at a time.
pub fn assert_splits_do_not_matter<L: Link>(bytes: &[u8], transport: impl Fn(Script) -> L) {
    let data = |packets: &[&[u8]]| drain(&mut transport(Script::new(packets))).0;
    let whole = data(&[bytes]);
    assert!(whole.len() <= bytes.len());
    assert_eq!(whole, data(&bytes.chunks(1).collect::<Vec<_>>()));
}

struct NoScreen;

impl Screen for NoScreen {
    fn print(&mut self, _: &str) -> Printed {
        Printed::All
    }

    fn apply(&mut self, _: &Op) -> Flow {
        Flow::Continue
    }
}

/// Runs a machine for a few turns, answering whatever it asks.
pub fn play(machine: &mut Machine) {
    for _ in 0..TURNS {
        match machine.run(BUDGET, &mut NoScreen) {
            Request::SliceUsed | Request::Paused | Request::Stream(..) => {}
            Request::Line(line) if line.timeout.is_some() && !line.resumed => machine.time_out("x"),
            Request::Line(_) => machine.enter_line("take all, then look", Key::Enter),
            Request::Key(_) => machine.press_key(Key::Enter),
            Request::Save(file) => machine.restore(&file).unwrap_or_else(|_| machine.cancel()),
            Request::RestoreData(_) => machine.restore_data(b"some data"),
            Request::Restore | Request::SaveData(..) => machine.cancel(),
            Request::Quit | Request::Fault(_) => return,
        }
    }
}

/// Runs a file on a DOS machine for a while. Whatever it does, it must stay in its own folder.
pub fn run_under_dos(name: &str, bytes: &[u8]) {
    let outside = tempfile::tempdir().unwrap();
    let folder = outside.path().join("door");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join(name), bytes).unwrap();
    let drives = dos::Folders::new().mount(dos::Drive::C, &folder).unwrap();
    let clock = dos::SimulatedClock::starting_at(Default::default());
    let setup = dos::Setup {
        command: format!("{name} one two"),
        ..dos::Setup::default()
    };
    let mut machine = dos::Machine::new(setup, drives, clock.clone());
    for _ in 0..4 {
        machine.run();
        machine.line().receive(b"y\r");
        machine.press(dos::Key::Char('\r'));
        clock.advance(std::time::Duration::from_millis(60));
    }
    assert!(!machine.screen().text().contains('\x1b'));
    assert_eq!(outside.path().read_dir().unwrap().count(), 1);
}
