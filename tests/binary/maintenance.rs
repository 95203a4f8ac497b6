//! Doors' maintenance: its times, the closed door, `doorsrv event` and `doorsrv doors maintain`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use chrono::{DateTime, TimeDelta, Utc};
use kit::Look;

use crate::support::{Board, Caller, Daemon, door_sys, eventually};

const UTC: &str = "[board]\ntimezone = 'UTC'\n";
/// Adds a byte to `runs`.
const COUNT: &str = "echo >> runs";
/// The same, and then lasts until the home has a file called `go`.
const LINGER: &str = "echo >> runs; until [ -e ../../go ]; do sleep 0.1; done";
const CLOSED: &str = "is closed for maintenance";

/// A door that lasts until Enter or a hang-up, and saves either way.
fn door(name: &str, maintenance: &str, settings: &str) -> String {
    format!(
        "[external.{name}]\nchannel = 'pipes'\n\
         command = ['sh', '-c', 'echo Inside; head -c1; echo > saved']\n\
         maintenance = ['sh', '-c', '{maintenance}']\n{settings}\n"
    )
}

/// A board with one door, `cave`, whose schedule counts from noon on Wednesday, 6 January.
fn hosting(maintenance: &str, settings: &str) -> Board {
    let board = Board::with_puzzle(&(UTC.to_owned() + &door("cave", maintenance, settings)));
    board.start().stop();
    board
}

fn runs(board: &Board, door: &str) -> usize {
    board.read(&format!("doors/{door}/runs")).len()
}

fn enter(daemon: &Daemon) -> Caller {
    let mut caller = daemon.call();
    caller.as_guest().send("1");
    caller
}

/// A BBS's caller, in a process of their own.
fn enter_locally(board: &Board) -> Caller {
    let drop_file = board.write("bbs/DOOR.SYS", door_sys("Owl", 42, "GR"));
    let command = board.command(&["door", "cave", "--drop", drop_file.to_str().unwrap()]);
    Caller::on_pipes(command, Look::ANSI)
}

/// A command that is running. Dropping it kills it.
struct Running(Child);

impl Running {
    fn start(board: &Board, args: &[&str]) -> Self {
        Self(board.command(args).stdout(Stdio::piped()).spawn().unwrap())
    }

    fn first_line(&mut self) -> String {
        let mut lines = BufReader::new(self.0.stdout.as_mut().unwrap()).lines();
        lines.next().unwrap().unwrap()
    }

    fn succeeds(mut self) -> bool {
        eventually("it exits", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().success()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Each door's setting, and the hours of eight days at whose start it is to have run. They are
/// counted from noon on Wednesday, 10 March, in New York, where Sunday has no 02:30.
const EIGHT_DAYS: [(&str, &str, &[i64]); 5] = [
    ("monday", "", &[107]),
    ("weekly", "maintenance_at = 'weekly'", &[107]),
    (
        "daily",
        "maintenance_at = 'daily'",
        &[12, 36, 60, 84, 107, 131, 155, 179],
    ),
    (
        "night",
        "maintenance_at = '02:30'",
        &[15, 39, 63, 86, 110, 134, 158, 182],
    ),
    (
        "twice",
        "maintenance_at = ['Mon 04:00', 'Thu 04:00']",
        &[16, 111, 183],
    ),
];

fn board_for_eight_days() -> Board {
    let doors = EIGHT_DAYS.map(|(name, settings, _)| door(name, COUNT, settings));
    let zone = "[board]\ntimezone = 'America/New_York'\n";
    let board = Board::with_puzzle(&(zone.to_owned() + &doors.concat()));
    board.set_time("2027-03-10T17:00:00Z");
    board
}

/// Moves the clock to each hour at which a run is due, and to the hour before. `check` is given
/// each door's runs so far, and the doors that are due just then.
fn live_eight_days(board: &Board, mut check: impl FnMut([usize; 5], Vec<&str>)) {
    let start: DateTime<Utc> = "2027-03-10T17:00:00Z".parse().unwrap();
    let due_at = |hour| {
        let due = EIGHT_DAYS.iter().filter(|door| door.2.contains(&hour));
        Vec::from_iter(due.map(|door| door.0))
    };
    for hour in 0..=192 {
        if hour == 192 || !due_at(hour).is_empty() || !due_at(hour + 1).is_empty() {
            board.set_time(&(start + TimeDelta::hours(hour)).to_rfc3339());
            let so_far = EIGHT_DAYS.map(|door| door.2.iter().filter(|&&due| due <= hour).count());
            check(so_far, due_at(hour));
        }
    }
}

#[test]
fn cron_runs_each_door_at_its_times_for_eight_days_and_says_so() {
    let board = board_for_eight_days();
    board.start().stop();
    let said = board.ok(&["event"]);
    assert!(said.ends_with("The next maintenance is due on 2027-03-11 00:00.\n"));
    live_eight_days(&board, |so_far, mut due| {
        let said = board.ok(&["event"]);
        assert!(said.contains("The next event is due on Monday"), "{said}");
        let ran = said.lines().filter_map(|line| {
            let door = line.strip_prefix("Ran the maintenance of ")?;
            door.strip_suffix('.')
        });
        let mut ran = Vec::from_iter(ran);
        ran.sort_unstable();
        due.sort_unstable();
        assert_eq!(ran, due);
        assert_eq!(EIGHT_DAYS.map(|door| runs(&board, door.0)), so_far);
    });
}

#[test]
fn the_daemon_runs_each_door_at_its_times_for_eight_days() {
    let board = board_for_eight_days();
    let daemon = board.start();
    live_eight_days(&board, |so_far, _| {
        eventually(&format!("the runs come to {so_far:?}"), || {
            daemon.log().matches("ran the maintenance").count() == so_far.iter().sum::<usize>()
        });
        assert_eq!(EIGHT_DAYS.map(|door| runs(&board, door.0)), so_far);
    });
}

#[test]
fn missed_runs_are_made_up_once_and_a_clock_set_back_repeats_none() {
    let board = hosting(COUNT, "maintenance_at = '03:30'");
    for (time, so_far) in [
        ("2027-01-20T03:40", 1),
        ("2027-01-20T03:41", 1),
        ("2027-01-20T03:00", 1),
        ("2027-01-20T03:30", 1),
        ("2037-01-01T12:00", 2),
        ("2027-01-20T12:00", 2),
        ("2027-01-21T03:30", 3),
    ] {
        board.set_time(&format!("{time}:00Z"));
        board.ok(&["event"]);
        assert_eq!(runs(&board, "cave"), so_far, "{time}");
    }
}

#[test]
fn a_changed_schedule_owes_nothing_for_the_past() {
    let board = hosting(COUNT, "maintenance_at = '23:00'");
    let daemon = board.start();
    board.set_time("2027-01-06T18:00:00Z");
    let changed = door("cave", COUNT, "maintenance_at = ['15:00', '19:00']");
    board.write("config/doorsrv.toml", UTC.to_owned() + &changed);
    board.ok(&["reload"]);
    board.ok(&["event"]);
    assert_eq!(runs(&board, "cave"), 0);
    board.set_time("2027-01-06T19:00:00Z");
    daemon.expect_log("ran the maintenance of cave");
}

#[test]
fn a_time_that_comes_during_a_run_has_a_run_of_its_own() {
    let board = hosting(LINGER, "maintenance_at = 'daily'");
    board.set_time("2027-01-07T23:59:00Z");
    let late = Running::start(&board, &["event"]);
    eventually("it starts", || runs(&board, "cave") == 1);
    board.set_time("2027-01-08T00:00:00Z");
    assert!(!board.ok(&["event"]).contains("Ran the"));
    board.write("go", "");
    assert!(late.succeeds());
    board.ok(&["event"]);
    assert_eq!(runs(&board, "cave"), 2);
}

#[test]
fn what_the_first_release_left_owed_still_runs() {
    let doors = door("cave", COUNT, "") + &door("den", COUNT, "maintenance_at = 'daily'");
    let board = Board::with_puzzle(&(UTC.to_owned() + &doors));
    let database = board.write("doorsrv.db", include_bytes!("released/format-1.db"));
    let owe = "INSERT INTO owed_maintenance VALUES ('cave'), ('den')";
    let released = rusqlite::Connection::open(database).unwrap();
    released.execute(owe, []).unwrap();
    drop(released);
    for (day, so_far) in [("06", [1, 1]), ("06", [1, 1]), ("07", [1, 2])] {
        board.set_time(&format!("2027-01-{day}T12:00:00Z"));
        board.ok(&["event"]);
        assert_eq!(["cave", "den"].map(|door| runs(&board, door)), so_far);
    }
}

#[test]
fn every_process_turns_callers_away_and_says_when_to_come_back() {
    let board = hosting(LINGER, "max_callers = 2\nmaintenance_at = '03:30'");
    board.set_time("2027-01-07T03:30:00Z");
    let cron = Running::start(&board, &["event"]);
    eventually("it starts", || runs(&board, "cave") == 1);
    let daemon = board.start();
    let (mut caller, mut local) = (enter(&daemon), enter_locally(&board));
    for caller in [&mut caller, &mut local] {
        caller.expect(CLOSED).expect("in 10 minutes, at 03:40");
    }
    board.write("go", "");
    assert!(cron.succeeds());
    caller.send("\r1").expect("Inside");
    assert_eq!(runs(&board, "cave"), 1);
}

#[test]
fn callers_inside_are_warned_and_then_put_out_with_time_to_save() {
    let board = hosting("cp saved runs", "maintenance_at = '03:30'");
    let daemon = board.start();
    let mut callers = [enter(&daemon), enter_locally(&board)];
    for caller in &mut callers {
        caller.expect("Inside");
    }
    board.set_time("2027-01-07T03:30:00Z");
    for caller in &mut callers {
        caller.expect("closes for maintenance in 2 minutes");
    }
    enter(&daemon).expect(CLOSED).expect("at 03:42");
    assert!(!board.path("doors/cave/saved").exists());
    board.set_time("2027-01-07T03:32:00Z");
    // Neither has pressed a key, which must not hold it up.
    daemon.expect_log("ran the maintenance of cave");
    for caller in &mut callers {
        caller.expect(CLOSED).expect("Come back in");
    }
    callers[0].send("\r").expect("Lobby");
}

#[test]
fn a_caller_who_is_left_at_a_doors_last_screen_is_put_out_too() {
    let board = hosting(COUNT, "pause = true\nmaintenance_at = '03:30'");
    let daemon = board.start();
    let mut caller = enter(&daemon);
    caller
        .expect("Inside")
        .send("\r")
        .expect("Press a key to go on");
    board.set_time("2027-01-07T03:30:00Z");
    caller.expect("closes for maintenance");
    board.set_time("2027-01-07T03:32:00Z");
    daemon.expect_log("ran the maintenance of cave");
}

#[test]
fn with_no_schedule_and_no_limit_on_callers_it_runs_beside_those_inside() {
    let board = hosting(LINGER, "");
    let daemon = board.start();
    let mut inside = enter(&daemon);
    inside.expect("Inside");
    board.set_time("2027-01-11T00:00:00Z");
    eventually("it starts", || runs(&board, "cave") == 1);
    enter(&daemon).expect(CLOSED);
    board.write("go", "");
    daemon.expect_log("ran the maintenance of cave");
    assert!(!board.path("doors/cave/saved").exists());
    inside.send("\r").expect("Lobby");
}

#[test]
fn a_run_that_is_killed_opens_the_door_and_stays_owed() {
    let board = hosting(LINGER, "maintenance_at = 'daily'");
    board.set_time("2027-01-07T00:00:00Z");
    let cron = Running::start(&board, &["event"]);
    eventually("it starts", || runs(&board, "cave") == 1);
    drop(cron);
    enter_locally(&board).expect("Inside");
    board.write("go", "");
    assert!(board.ok(&["event"]).contains("Ran the maintenance of cave"));
}

#[test]
fn a_slow_door_holds_up_neither_the_others_nor_the_monday_event() {
    let daily = "maintenance_at = 'daily'";
    let doors = door("cave", LINGER, daily) + &door("den", COUNT, daily);
    let board = Board::with_puzzle(&(UTC.to_owned() + &doors));
    let daemon = board.start();
    for (so_far, day) in [(1, 10), (2, 11)] {
        board.set_time(&format!("2027-01-{day}T00:00:00Z"));
        eventually("the other door has its run", || {
            daemon.log().matches("ran the maintenance of den").count() == so_far
        });
    }
    daemon.expect_log("opened the week of 2027-01-11");
    eventually("the slow one has begun", || runs(&board, "cave") == 1);
    assert!(!daemon.log().contains("maintenance of cave"));
}

#[test]
fn two_hundred_doors_run_once_each_and_four_at_a_time_across_processes() {
    let script = format!("printf + >> ../../trace; {LINGER}; printf - >> ../../trace");
    let names = Vec::from_iter((0..200).map(|number| format!("door{number}")));
    let doors = names.iter();
    let doors = doors.map(|name| door(name, &script, "maintenance_at = 'daily'"));
    let board = Board::with_puzzle(&(UTC.to_owned() + &String::from_iter(doors)));
    let _daemon = board.start();
    board.set_time("2027-01-07T00:00:00Z");
    let mut cron = Running::start(&board, &["event"]);
    assert!(cron.first_line().starts_with("Nothing to roll"));
    eventually("four have begun", || board.read("trace").len() >= 4);
    board.write("go", "");
    for ended in [50, 100, 150, 200] {
        eventually("more have ended", || {
            board.read("trace").matches('-').count() >= ended
        });
    }
    assert!(cron.succeeds());
    assert!(names.iter().all(|name| runs(&board, name) == 1));
    let trace = board.read("trace");
    let at_once = trace.chars().scan(0, |running, mark| {
        *running += if mark == '+' { 1 } else { -1 };
        Some(*running)
    });
    assert_eq!(at_once.max(), Some(4));
}

#[test]
fn doors_maintain_runs_one_now_and_its_status_tells_the_outcome() {
    let bare = "[external.bare]\ncommand = 'true'";
    let doors = door("cave", COUNT, "") + &door("den", "echo No map; false", "") + bare;
    let board = Board::with_puzzle(&doors);
    for so_far in 1..=2 {
        let said = board.ok(&["doors", "maintain", "CAVE"]);
        assert_eq!(said, "Ran the maintenance of cave.\n");
        assert_eq!(runs(&board, "cave"), so_far);
    }
    for (name, status, complaint) in [
        ("den", 1, "the maintenance of den failed"),
        ("den", 1, "No map"),
        ("bare", 2, "bare has no maintenance"),
        ("wheel", 2, "a built-in door needs none"),
        ("nosuch", 2, "no door called"),
    ] {
        let output = board.run(&["doors", "maintain", name]);
        assert_eq!(output.status.code(), Some(status), "{name}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(complaint));
    }
}

#[test]
fn doors_maintain_settles_a_run_that_is_due_and_leaves_the_next() {
    let board = hosting(COUNT, "maintenance_at = 'daily'");
    board.set_time("2027-01-07T23:00:00Z");
    board.ok(&["doors", "maintain", "cave"]);
    for (time, so_far) in [("07T23", 1), ("08T00", 2)] {
        board.set_time(&format!("2027-01-{time}:00:00Z"));
        board.ok(&["event"]);
        assert_eq!(runs(&board, "cave"), so_far);
    }
}

#[test]
fn doors_maintain_waits_for_callers_and_for_another_run() {
    let board = hosting(COUNT, "max_callers = 2");
    let daemon = board.start();
    let mut caller = enter(&daemon);
    caller.expect("Inside");
    let mut first = Running::start(&board, &["doors", "maintain", "cave"]);
    assert_eq!(first.first_line(), "Waiting for its callers to leave.");
    let mut second = Running::start(&board, &["doors", "maintain", "cave"]);
    assert!(second.first_line().contains("another run"));
    caller.expect("Please finish soon");
    assert_eq!(runs(&board, "cave"), 0);
    caller.send("\r");
    assert!(first.succeeds() && second.succeeds());
    assert_eq!(runs(&board, "cave"), 2);
}

#[test]
fn check_finds_each_mistake_in_a_schedule_with_its_line() {
    let lines = [
        ("[external.a]\ncommand = 'true'\nmaintenance = 'true'", ""),
        ("maintenance_at = [\n'Mon 04:00',", ""),
        ("'Thr 04:00',", r#"cannot be "Thr 04:00"; use "daily""#),
        ("'24:00',", "from 00:00 to 23:59"),
        ("'3:3',", "from 00:00 to 23:59"),
        ("'3:30 pm',", "a time such as"),
        ("'Mon 04:00, Thu 04:00',", "a list for more than one"),
        ("'',", "a time such as"),
        ("03:30:00]", "in quotes"),
        ("[external.b]\ncommand = 'true'\nmaintenance = 'true'", ""),
        ("maintenance_at = []", "b.maintenance_at must be"),
        ("[external.c]\ncommand = 'true'", ""),
        ("maintenance_at = 'daily'", "has nothing to run"),
        ("[external.d]\ncommand = 'true'\nmaintenance = []", ""),
        ("maintenance_at = 'daily'", "has nothing to run"),
    ];
    let mut board = Board::with_puzzle(&lines.map(|(text, _)| text).join("\n"));
    board.set_env("DOORSRV_LISTEN", "127.0.0.1:0");
    let output = board.run(&["check", "--json"]);
    assert_eq!(output.status.code(), Some(1));
    let problems: Vec<serde_json::Value> = serde_json::from_slice(&output.stdout).unwrap();
    let mut line = 0;
    for (text, complaint) in lines {
        line += text.lines().count();
        let found = problems.iter().find(|problem| problem["line"] == line);
        let message = found.map_or("", |problem| problem["message"].as_str().unwrap());
        let is_right = message.contains(complaint) && message.is_empty() == complaint.is_empty();
        assert!(is_right, "{text}: {message}");
    }
}

#[test]
fn doors_add_gives_a_door_with_daily_maintenance_a_daily_run() {
    let board = Board::with_puzzle(UTC);
    board.write("../source/CASTLE.COM", [0xc3]);
    board.write("../source/NIGHT.BAT", "ECHO Swept> DONE.TXT\r\n");
    let ini = "[prog:CASTLE]\ncmd = castle\n[event:NIGHT]\ncmd = night\ndays = 127\n";
    let ini = board.write("../source/install-xtrn.ini", ini);
    let said = board.ok(&["doors", "add", ini.parent().unwrap().to_str().unwrap()]);
    assert!(said.contains(r#"maintenance_at = "daily""#), "{said}");
    board.start().stop();
    board.set_time("2027-01-07T00:00:00Z");
    board.ok(&["event"]);
    assert!(board.read("doors/castle/DONE.TXT").contains("Swept"));
}

#[test]
fn the_console_and_maintenance_never_have_a_dos_door_at_once() {
    let board = Board::with_puzzle(
        "[external.keep]\nchannel = 'dos'\ncommand = ['TIDY']\nmaintenance = ['TIDY']",
    );
    let tidy = "ECHO x>RUNS\r\n:again\r\nIF NOT EXIST GO GOTO again\r\n";
    board.write("doors/keep/TIDY.BAT", tidy);
    let console = ["doors", "console", "keep"];
    let mut sysop = Caller::on_pty(board.command(&console));
    sysop.expect("C:\\>");
    let mut run = Running::start(&board, &["doors", "maintain", "keep"]);
    assert_eq!(run.first_line(), "Waiting for its callers to leave.");
    assert!(!board.path("doors/keep/RUNS").exists());
    assert!(sysop.send("exit\r").expect_exit().success());

    eventually("it runs", || board.path("doors/keep/RUNS").exists());
    assert!(board.fails(&console).contains(CLOSED));
    board.write("doors/keep/GO", "");
    assert!(run.succeeds());
}
