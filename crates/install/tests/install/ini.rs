//! Doors that a Synchronet `install-xtrn.ini` describes.

use dropfile::Format;
use install::Plan;
use proptest::prelude::*;

use crate::support::{LORD, PROGRAM, Scratch, assert_has, assert_says};
use crate::zip_file::zip_of;

const INI: &str = "\
; A door of our own.
Name: Château
Desc: Storm it: twice a day

[prog:RESET]
cmd = castle /reset
ars = DOS AND SYSOP

[prog:CASTLE]
cmd = castle%. /N%# %f /T%t
clean_cmd = del busy.%#
type = XTRN_GAP
settings = XTRN_ANSI | XTRN_MULTIUSER
ars = DOS

[event:NIGHT]
cmd = castle /night
days = 127
";

fn install(ini: impl AsRef<[u8]>) -> (Scratch, Plan) {
    let scratch = Scratch::new();
    let files = [("CASTLE.EXE", PROGRAM), ("Install-Xtrn.INI", ini.as_ref())];
    let plan = scratch.install(&files);
    (scratch, plan)
}

#[test]
fn what_could_harm_the_doors_data_or_the_sysops_shell_is_not_passed_on() {
    let (scratch, plan) = install(
        "[prog:A]\ncmd = castle\nclean_cmd = del %j*.dat\n\
         [prog:B]\ncmd = castle /x; echo $(id)\nars = SYSOP\n\
         [event:C]\ncmd = castle /wipe\nsettings = EVENT_DISABLED\n",
    );
    assert!(!scratch.read("CLEAN.BAT").contains("*.dat"));
    assert!(plan.door.maintenance.is_empty());
    assert_says(&plan.unused, "it needs %j, so it is not run");
    assert_says(&plan.unused, "castle '/x;' echo '$(id)'`");
}

#[test]
fn a_long_name_or_description_is_cut_to_fit_the_lobby() {
    let (name, description) = ("x".repeat(5000), "Storm it. ".repeat(500));
    let (_, plan) = install(format!(
        "Desc: {description}\n[prog:A]\nname = {name}\ncmd = castle\n"
    ));
    assert_eq!(plan.door.title, name[..40]);
    assert_eq!(plan.door.blurb, description[..59]);
}

#[test]
fn a_file_name_never_becomes_batch_code() {
    let scratch = Scratch::new();
    scratch.install(&[
        ("CASTLE.EXE", PROGRAM),
        ("x >PLAYER.DAT y.CFG", b"C:\\DOOR.SYS\r\n"),
    ]);
    assert!(!scratch.read("START.BAT").contains("PLAYER.DAT"));
}

#[test]
fn the_program_its_clean_up_and_its_events_become_batch_files() {
    let (scratch, Plan { door, .. }) = install(INI);
    assert_eq!(door.title, "Château");
    assert_eq!(door.blurb, "Storm it: twice a day");
    assert_eq!(door.drop_file, Some(Format::DoorSys));
    assert_eq!(door.max_callers, None);
    assert_eq!(door.command, ["START.BAT", "{node}", "{seconds}"]);
    assert_eq!(door.cleanup, ["CLEAN.BAT", "{node}"]);
    assert_eq!(door.maintenance, ["MAINT.BAT"]);
    assert_has(&scratch.read("START.BAT"), r"castle /N%1 D:\DOOR.SYS /T%2");
    assert_has(&scratch.read("CLEAN.BAT"), "del busy.%1");
    assert_has(&scratch.read("MAINT.BAT"), "castle /night");
    assert_eq!(door.maintenance_at, ["daily"]);
}

#[test]
fn an_event_keeps_its_days_of_the_week() {
    let (_, plan) = install(INI.replace("days = 127", "days = 17"));
    assert_eq!(plan.door.maintenance_at, ["Sun", "Thu"]);
}

#[test]
fn it_reads_the_same_however_it_was_saved() {
    let utf16 = INI.encode_utf16().flat_map(u16::to_le_bytes);
    let respelt = (INI
        .replace("[prog:", " [ PROG : ")
        .replace("\ncmd = ", "\n\tCMD\t:"))
    .replace("XTRN_GAP", "\"xtrn_gap\"")
    .replace("XTRN_ANSI | XTRN_MULTIUSER", "3");
    let saved = [
        format!("\u{feff}{}", INI.replace('\n', "\r\n")).into_bytes(),
        [
            text::cp437::encode(&INI.replace('\n', "\r")),
            b"\x1a[".into(),
        ]
        .concat(),
        [0xff, 0xfe].into_iter().chain(utf16).collect(),
        respelt.into_bytes(),
    ];
    let (_, clean) = install(INI);
    for bytes in saved {
        let (_, plan) = install(bytes);
        assert_eq!((&plan.door, &plan.unused), (&clean.door, &clean.unused));
    }
}

#[test]
fn all_that_has_no_effect_is_named() {
    let (_, plan) = install(
        INI.replace("ars = DOS\n", "cost = 5\n")
            .replace("%t", "%a")
            .replace("XTRN_ANSI", "XTRN_MODUSERDAT")
            .replace("XTRN_GAP", "XTRN_TRIBBS")
            + "[exec:nodes.js]\n[event:MONTH]\ncmd = castle /wipe\nmdays = 2\n!include more.ini\n",
    );
    for part in [
        "[prog:CASTLE] cost = 5",
        "%a is left out",
        "XTRN_MODUSERDAT",
        "XTRN_TRIBBS",
        "[exec:nodes.js] is JavaScript",
        "[event:MONTH] can be run by `doorsrv doors console castle castle /wipe`",
        "[prog:RESET] can be run by",
        "line 23: !include more.ini",
    ] {
        assert_says(&plan.unused, part);
    }
}

#[test]
fn a_door_that_wants_its_drop_file_beside_it_has_one_caller_at_a_time() {
    let (scratch, plan) = install(INI.replace("XTRN_ANSI", "XTRN_STARTUPDIR"));
    assert_eq!(plan.door.max_callers, Some(1));
    assert_has(&scratch.read("START.BAT"), r"COPY D:\DOOR.SYS DOOR.SYS");
}

#[test]
fn a_program_that_is_missing_is_left_to_do() {
    let (_, plan) = install("[prog:A]\ncmd = tower %#");
    assert_says(&plan.steps, "The ini runs TOWER");
}

#[test]
fn a_useless_ini_in_the_archive_gives_way_to_a_guess() {
    let (_, plan) = install("[prog:A]\ncmd = ?castle.js");
    assert_says(&plan.notes, "[prog:A] is a script");
    assert_says(&plan.notes, "guess");
}

#[test]
fn an_ini_that_is_given_wins_over_a_recipe_or_is_refused() {
    let scratch = Scratch::new();
    let archive = scratch.write("a.zip", zip_of(LORD));
    let with = |ini: &str| scratch.plan(&archive, Some(&scratch.write("a.ini", ini)));
    assert_eq!(with(INI).unwrap().door.title, "Château");
    for (ini, cause) in [
        ("", "a.ini: it has no [prog:CODE] section"),
        ("[prog:A]\nname = A", "a.ini: [prog:A] has no cmd"),
        ("[prog:A]\ncmd = a\nsettings = XTRN_NATIVE", "native"),
    ] {
        assert_has(&with(ini).err().unwrap().to_string(), cause);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_damage_to_an_ini_panics_or_reaches_the_terminal(damage: [(usize, u8); 8]) {
        let mut ini = INI.as_bytes().to_vec();
        for (at, byte) in damage {
            ini[at % INI.len()] = byte;
        }
        let (_, plan) = install(ini);
        let shown = [plan.notes, plan.unused, plan.steps, vec![plan.door.title]];
        prop_assert!(!shown.concat().concat().contains(char::is_control));
    }
}
