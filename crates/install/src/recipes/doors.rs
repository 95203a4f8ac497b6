//! The recipes. Each has been followed on the real door, and the door played.

use dropfile::Format;

use super::{FirstRun, NODES, Recipe, Start, node_files};
use crate::control;

/// What most doors have in common.
const USUAL: Recipe = Recipe {
    name: "",
    title: "",
    blurb: "",
    marks: &[],
    archives: &[],
    drop_file: Format::DoorSys,
    nodes: NODES,
    hangup_seconds: None,
    start: Start::Lines(&[]),
    node_files: |_| Ok(()),
    leftovers: &[],
    daily: None,
    first_runs: &[],
    editor: None,
};

/// LORD and the doors by its author.
const fn like_lord(command: &'static str) -> Recipe {
    Recipe {
        start: Start::WithModules {
            command,
            errorlevel: 254,
            module: "DO%1.BAT",
        },
        node_files: node_files::lord,
        // While this is there, the game takes the node's next caller to be back from a module.
        leftovers: &["INFO.%1"],
        ..USUAL
    }
}

pub(super) static ALL: &[Recipe] = &[
    Recipe {
        name: "lord",
        title: "Legend of the Red Dragon",
        blurb: "Fight in the forest until you can face the dragon",
        marks: &["LORD.EXE", "LENEMY.DAT"],
        editor: Some("LORDCFG.EXE"),
        ..like_lord("LORD.EXE %1 /DREW")
    },
    Recipe {
        name: "lord2",
        title: "LORD II: New World",
        blurb: "Walk a wide map of towns and quests",
        marks: &["L2.EXE", "WORLD.DAT"],
        editor: Some("L2CFG.EXE"),
        ..like_lord("L2.EXE %1 /DREW")
    },
    Recipe {
        name: "teos",
        title: "Planets: The Exploration of Space",
        blurb: "Trade and fight from planet to planet",
        marks: &["PLANETS.EXE", "PLANTXT.DAT"],
        editor: Some("PLANCFG.EXE"),
        ..like_lord("PLANETS.EXE %1 /DREW")
    },
    Recipe {
        name: "tw2002",
        title: "TradeWars 2002",
        blurb: "Haul cargo, settle planets and rule the galaxy",
        marks: &["TW2002.EXE"],
        archives: &[("TWSUPP.EXE", "ANSI"), ("TWGOLD.EXE", "GOLD")],
        start: Start::Lines(&["TW2002.EXE TWNODE=%1"]),
        node_files: node_files::trade_wars,
        daily: Some("EXTERN.EXE"),
        first_runs: &[FirstRun {
            makes: "TWSECT.DAT",
            purpose: "Make the universe",
            command: "BIGBANG",
        }],
        editor: Some("TEDIT.EXE"),
        ..USUAL
    },
    Recipe {
        name: "bre",
        title: "Barren Realms Elite",
        blurb: "Build an empire on a ruined planet",
        marks: &["BRE.EXE", "SRDOOR.EXE"],
        nodes: 1,
        start: Start::Lines(&["SRDOOR.EXE", "BRE.EXE"]),
        node_files: node_files::solar_realms,
        leftovers: &["INUSE.FLG"],
        first_runs: &[
            FirstRun {
                makes: "GAME/EVENTS.DAT",
                purpose: "Unpack the game's data",
                command: "BREDATA -Y",
            },
            FirstRun {
                makes: "DATA/GAME.DAT",
                purpose: "Start a game",
                command: "BRE RESET",
            },
        ],
        ..USUAL
    },
    Recipe {
        name: "usurper",
        title: "Usurper",
        blurb: "Brave the dungeons and seize the throne",
        marks: &["USURPER.EXE"],
        // The day's first call runs the maintenance, which a hang-up must not cut short.
        hangup_seconds: Some(120),
        // A crash in the maintenance leaves a flag that would keep everyone out for good. After a
        // plain exit the flag is another node's, and must stay.
        start: Start::Lines(&[
            r"USURPER.EXE /N%1 /PD:\",
            r"IF ERRORLEVEL 1 IF EXIST NODE\MAINT.FLG DEL NODE\MAINT.FLG",
        ]),
        node_files: |plan| control::connect(plan, "USURP.CTL"),
        first_runs: &[FirstRun {
            makes: "DATA/NPCS.DAT",
            purpose: "Choose Reset Game in the editor",
            command: "EDITOR",
        }],
        editor: Some("EDITOR.EXE"),
        ..USUAL
    },
    Recipe {
        name: "exitilus",
        title: "Exitilus",
        blurb: "Quest, trade and run a kingdom",
        marks: &["EXITILUS.EXE"],
        archives: &[("ANSI.ZIP", "ANSI"), ("QUESTS.ZIP", "QUESTS")],
        start: Start::Lines(&["EXITILUS.EXE %1"]),
        node_files: node_files::exitilus,
        first_runs: &[FirstRun {
            makes: "KINGDOM.DAT",
            purpose: "Choose Reset Exitilus in its set-up program",
            command: "EXSETUP",
        }],
        editor: Some("EXSETUP.EXE"),
        ..USUAL
    },
    Recipe {
        name: "doormud",
        title: "DoorMUD",
        blurb: "Explore a dungeon with other callers",
        marks: &["DMUD.EXE", "ROOM.DAT"],
        // The game asks with errorlevel 5 to be started again at its menu.
        start: Start::Lines(&[
            r"DMUD.EXE -n %1 -d D:\",
            ":AGAIN",
            "IF NOT ERRORLEVEL 5 GOTO LEAVE",
            "IF ERRORLEVEL 6 GOTO LEAVE",
            r"DMUD.EXE -nointro -n %1 -d D:\",
            "GOTO AGAIN",
            ":LEAVE",
        ]),
        first_runs: &[FirstRun {
            makes: "CONFIG.DAT",
            purpose: "Save the game's settings",
            command: "CONFIG",
        }],
        editor: Some("CONFIG.EXE"),
        ..USUAL
    },
    Recipe {
        name: "death",
        title: "Death Masters",
        blurb: "Fight monsters and rivals for gold",
        marks: &["DEATH.EXE", "PWRNAMES.RES"],
        drop_file: Format::DorInfo,
        nodes: 1,
        start: Start::Lines(&[r"DEATH.EXE D:\DORINFO1.DEF -PERSONALITY STANDARD"]),
        node_files: node_files::death_masters,
        editor: Some("SETUP.EXE"),
        ..USUAL
    },
    Recipe {
        name: "lod",
        title: "Land of Devastation",
        blurb: "Roam the wasteland after the war",
        marks: &["GAME.EXE", "AUTHENTI.LOD"],
        nodes: 1,
        start: Start::Lines(&[r"GAME.EXE /N%1 /PD:\"]),
        node_files: |plan| control::connect(plan, "GAME.CTL"),
        editor: Some("GAMEEDIT.EXE"),
        ..USUAL
    },
    Recipe {
        name: "kisom",
        title: "Realm of Kisom",
        blurb: "Rule a land and train for battle",
        marks: &["ROK.EXE", "ROKMON.DAT"],
        start: Start::Lines(&[r"ROK.EXE %1 /PD:\"]),
        node_files: node_files::lord,
        first_runs: &[FirstRun {
            makes: "ROK.DAT",
            purpose: "Save the game's settings",
            command: "ROKCFG",
        }],
        editor: Some("ROKCFG.EXE"),
        ..USUAL
    },
    Recipe {
        name: "galaxy5",
        title: "Galaxy 5",
        blurb: "Fight your way across five planets",
        marks: &["GALAXY5.EXE"],
        start: Start::WithModules {
            command: "GALAXY5.EXE NODE%1.CFG",
            errorlevel: 255,
            module: r"TEMP\XPORT%1.BAT",
        },
        node_files: node_files::galaxy_5,
        editor: Some("G5SETUP.EXE"),
        ..USUAL
    },
    Recipe {
        name: "drake",
        title: "Drakeville",
        blurb: "Make your name in a small town",
        marks: &["DRAKE.EXE", "BADGUYS.DAT"],
        start: Start::WithModules {
            command: r"DRAKE.EXE %1 /PD:\",
            errorlevel: 255,
            module: "IGM%1.BAT",
        },
        node_files: node_files::drakeville,
        editor: Some("DEDIT.EXE"),
        ..USUAL
    },
    Recipe {
        name: "melee",
        title: "Melee",
        blurb: "Train gladiators for the arena",
        marks: &["MELEE.EXE", "MELEE.OVR"],
        drop_file: Format::DorInfo,
        start: Start::Lines(&[r"MELEE.EXE /N%1 /PD:\"]),
        daily: Some("MAINT.EXE"),
        first_runs: &[FirstRun {
            makes: "MELEE.CFG",
            purpose: "Save the game's settings",
            command: "CONFIG",
        }],
        editor: Some("CONFIG.EXE"),
        ..USUAL
    },
];
