//! Glulx stories: `check` names them, and the manual's recipe hosts them.

use crate::support::{Board, eventually};

const MANUAL: &str = include_str!("../../docs/external-doors.md");
/// Counts each key, saves on `s`, restores on `r` and quits on `q`. It calls Glk by number, since
/// Debian's Inform library cannot be compiled for Glulx.
const SOURCE: &str = r#"
Array event --> 4;
[ Glk _vararg_count call result;
    @copy sp call; _vararg_count--; @glk call _vararg_count result;
    return result;
];
[ AskForFile mode file;
    file = Glk($62, 1, mode, 0);
    if (file) return Glk($42, file, mode, 0);
    return 0;
];
[ Main window keys stream failed;
    @setiosys 2 0;
    window = Glk($23, 0, 0, 0, 3, 0);
    Glk($2f, window);
    for (:: keys++) {
        print "Keys: ", keys, "^";
        Glk($d2, window);
        do Glk($c0, event); until (event-->0 == 2);
        switch (event-->2) {
            'q': return;
            'r': stream = AskForFile(2);
                @restore stream failed;
            's': stream = AskForFile(1);
                failed = 1;
                if (stream) @save stream failed;
                if (failed == 0) Glk($44, stream, 0);
                switch (failed) {
                    -1: print "Restored at ", keys, "^";
                    0: print "Saved^";
                    1: print "Refused^";
                }
        }
    }
];
"#;

#[test]
fn check_names_a_glulx_story_in_the_fiction_folder() {
    let board = Board::new();
    board.write("doors/fiction/attic.ulx", b"Glul\0\x03\x01\x02");
    let output = board.run(&["check"]);
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        said.contains("attic.ulx") && said.contains("Glulx stories"),
        "{said}"
    );
}

#[test]
#[ignore = "needs inform6, glulxe and bwrap"]
fn the_manuals_recipe_plays_and_saves_only_in_the_players_folder() {
    let recipe = &MANUAL[MANUAL.find("[external.glulx]").unwrap()..];
    let board = Board::new();
    board.write("config/doorsrv.toml", recipe.split_once("```").unwrap().0);
    let source = board.write("doors/glulx/attic.inf", SOURCE);
    let mut compile = board.program("inform6");
    compile.arg("-G").arg(source).arg(board.path("attic.ulx"));
    assert!(compile.output().unwrap().status.success());
    std::fs::rename(board.path("attic.ulx"), board.path("doors/glulx/story")).unwrap();
    board.ok(&["check"]);

    let daemon = board.start();
    let mut caller = daemon.call();
    caller.sign_up("Owl").send("1").expect("Keys: 0");
    caller.send("x").expect("Keys: 1");
    // Ctrl-U clears the name that is offered.
    caller
        .send("s")
        .expect("to store")
        .send("\x15mine\r")
        .expect("Saved");
    eventually("the save is in the player's folder", || {
        let players = std::fs::read_dir(board.path("doors/glulx/saves")).unwrap();
        let mut files = players.flat_map(|player| player.unwrap().path().read_dir().unwrap());
        files.any(|file| {
            file.unwrap()
                .file_name()
                .to_string_lossy()
                .starts_with("mine")
        })
    });
    let outside = board.path("config/outside.glksave");
    caller.send("s").expect("to store");
    caller
        .send(format!("\x15{}\r", outside.display()))
        .expect("Refused");
    assert!(!outside.exists());
    caller
        .send("r")
        .expect("to load")
        .send("\x15mine\r")
        .expect("Restored at 1");
    caller.send("q").expect("any key").send(" ").expect("Lobby");
}
