//! The files that tell each known door where its drop file and its caller are.

use super::NODES;
use crate::control;
use crate::plan::Plan;
use crate::tree::{Content, Entry};

type Outcome = Result<(), String>;

/// NODE1.DAT and so on, as LORD has them and other doors copied them.
pub(super) fn lord(plan: &mut Plan) -> Outcome {
    let board = format!("BBSNAME {}", text::clean(&plan.site.board));
    let lines = [
        &board,
        "BBSTYPE DOORSYS",
        r"BBSDROP D:\",
        "FOSSIL",
        "COMPORT 1",
        "LOCKBAUD 38400",
        "NODIRECT",
    ];
    (1..=NODES).try_for_each(|node| plan.put_lines(&format!("NODE{node}.DAT"), &lines))
}

/// SETUP.SR, from which SRDOOR learns the drop file and which of its lines holds what.
pub(crate) fn solar_realms(plan: &mut Plan) -> Outcome {
    let lines = [
        r"D:\DOOR.SYS",
        "10 name",
        "0 last name, which has no line of its own",
        "20 IBM characters",
        "20 ANSI",
        "21 rows",
        "2 speed",
        "1 port",
        "19 minutes left",
        "0 real name",
    ];
    plan.put_lines("SETUP.SR", &lines)
}

/// TWNODE.DAT has a record for each node. The first is node 0, the sysop's own keyboard.
pub(super) fn trade_wars(plan: &mut Plan) -> Outcome {
    let record = |drop_folder: &str, drop_kind: &str, driver: u8, port: u8, address: &str| {
        let mut record = Vec::new();
        // With no data folder, the game uses the current one.
        record.extend(pascal_string("", 80));
        record.extend(pascal_string(drop_folder, 73));
        record.extend(pascal_string(drop_kind, 4));
        let is_active = u8::from(port != 0);
        record.extend([is_active, driver, port]);
        record.extend(pascal_string(address, 4));
        let interrupt = 4 * is_active;
        record.extend([interrupt, 0, 0, 0]);
        record
    };
    let local = record("", "LOCL", 1, 0, "LOCL");
    let fossil = record(r"D:\", "DOOR", 2, 1, "FOSS");
    let records = [local, fossil.repeat(NODES as usize)];
    plan.put("TWNODE.DAT", records.concat())
}

fn pascal_string(text: &str, capacity: usize) -> Vec<u8> {
    let mut bytes = [&[text.len() as u8], text.as_bytes()].concat();
    bytes.resize(capacity + 1, 0);
    bytes
}

pub(super) fn exitilus(plan: &mut Plan) -> Outcome {
    plan.tree.add(Entry::new("PNEWS", Content::Folder))?;
    // After the drop file come two paths, three bytes and the locked speed, all best left unset.
    let settings = b"D:\\DOOR.SYS\r\n\r\n\r\n\0\0\x0038400";
    (1..=NODES).try_for_each(|node| plan.put(&format!("EXNOD{node}.CFG"), settings.to_vec()))
}

pub(super) fn galaxy_5(plan: &mut Plan) -> Outcome {
    let (first, last) = control::sysop_names(&plan.site);
    let board = text::clean(&plan.site.board);
    let lines = ["WC3", r"D:\DOOR.SYS", &board, &first, &last, "4", "", "1"];
    (1..=NODES).try_for_each(|node| plan.put_lines(&format!("NODE{node}.CFG"), &lines))
}

pub(super) fn drakeville(plan: &mut Plan) -> Outcome {
    const FOLDER_LINE: usize = 8;
    if let Some(settings) = plan.tree.text("DRAKE.CFG") {
        let mut lines: Vec<_> = settings.lines().collect();
        if let Some(line) = lines.get_mut(FOLDER_LINE).filter(|line| **line != r".\") {
            *line = r".\";
            plan.put_lines("DRAKE.CFG", &lines)?;
        }
    }
    (1..=NODES).try_for_each(|node| control::connect(plan, &format!("DRAKE.{node}")))
}

/// The paths in DEATH.CFG become the door's own folder.
pub(super) fn death_masters(plan: &mut Plan) -> Outcome {
    let settings = plan.tree.text("DEATH.CFG").unwrap_or_default();
    let moved = |line: &str| match (&*control::keyword(line), line.rsplit_once('\\')) {
        ("DOORDIR", _) => r"DoorDir C:\".to_owned(),
        (key @ ("ANSIBULLETIN" | "ASCIIBULLETIN"), Some((_, name))) => format!(r"{key} C:\{name}"),
        _ => line.to_owned(),
    };
    plan.put_lines(
        "DEATH.CFG",
        &settings.lines().map(moved).collect::<Vec<_>>(),
    )
}
