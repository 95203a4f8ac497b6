//! Plays a story with the commands on standard input, and prints all but its upper window.
//!
//!     cargo run --release -p doorsrv-zmachine --example replay -- STORY [SEED] < COMMANDS
//!
//! It is the machine with next to no screen, for checking against other interpreters.
//! As in dfrotz, the line after `save` or `restore` names the file.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::{env, fs};

use doorsrv_zmachine::{
    Flow, Key, Machine, Op, Options, Printed, Request, Screen, Seed, Story, Window,
};

#[derive(Default)]
struct MainWindow {
    text: String,
    elsewhere: bool,
}

impl Screen for MainWindow {
    fn print(&mut self, text: &str) -> Printed {
        if !self.elsewhere {
            self.text.push_str(text);
        }
        Printed::All
    }

    fn apply(&mut self, op: &Op) -> Flow {
        if let Op::Select(Window::Number(number)) = op {
            self.elsewhere = *number == 1;
        }
        Flow::Continue
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let usage = "usage: replay STORY [SEED] < COMMANDS";
    let path = arguments.next().ok_or(usage)?;
    let seed = Seed::Fixed(arguments.next().map_or(Ok(1), |seed| seed.parse())?);
    let story = Arc::new(Story::parse(fs::read(path)?)?);
    let options = Options {
        seed,
        ..Options::default()
    };
    let mut machine = Machine::new(story, options);
    let (mut screen, mut out) = (MainWindow::default(), BufWriter::new(io::stdout().lock()));
    let mut commands = io::stdin().lines();
    loop {
        let request = machine.run(100_000, &mut screen);
        out.write_all(screen.text.as_bytes())?;
        screen.text.clear();
        match request {
            Request::SliceUsed | Request::Paused | Request::Stream(..) => {}
            Request::Quit => break,
            Request::Fault(fault) => return Err(fault.to_string().into()),
            _ => match commands.next().transpose()? {
                Some(line) => answer(&mut machine, request, &line)?,
                None => break,
            },
        }
    }
    Ok(out.flush()?)
}

fn answer(machine: &mut Machine, request: Request, line: &str) -> Result<(), Box<dyn Error>> {
    match request {
        Request::Line(_) => machine.enter_line(line, Key::Enter),
        Request::Key(_) => machine.press_key(line.chars().next().map_or(Key::Enter, Key::Char)),
        Request::Save(file) => fs::write(line, file).map(|()| machine.saved())?,
        Request::Restore => machine.restore(&fs::read(line)?)?,
        _ => machine.cancel(),
    }
    Ok(())
}
