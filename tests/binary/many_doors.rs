//! The lobby of a board with two hundred doors.

use std::collections::BTreeMap;

use kit::testing::WINDOWS;
use kit::{Look, Size};

use crate::support::{Board, Caller, Daemon, PASSWORD};

const CONFIG: &str = "config/doorsrv.toml";
const CATEGORIES: [&str; 4] = [
    "Arcade",
    "Role-playing",
    "Strategy",
    "Trivia and other quizzes",
];
const OWN_ITEMS: [&str; 7] = [
    "Find a door",
    "Scores",
    "Hall of fame",
    "Who is on",
    "Watch a game",
    "Preferences",
    "Goodbye",
];

/// A door that says its name, scores its number and waits for a line.
fn door(number: usize, settings: &str) -> String {
    format!(
        "[external.d{number:03}]\ntitle = 'The Long Tale of Door {number}'\nscoring = 'best'\n{settings}\n\
         command = ['sh', '-c', 'echo {number} > \"$0\"; echo In d{number:03}; read -r line', '{{score_file}}']\n"
    )
}

/// Half are in the first category.
fn two_hundred() -> Board {
    let category = |number: usize| CATEGORIES.get(number % 6).unwrap_or(&CATEGORIES[0]);
    let doors = (0..200).map(|number| door(number, &format!("category = '{}'", category(number))));
    Board::with_puzzle(&String::from_iter(doors))
}

/// By door.
fn keys(board: &Board) -> BTreeMap<String, String> {
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let doors = board.json(&["doors"]);
    doors
        .as_array()
        .unwrap()
        .iter()
        .map(|door| (text(&door["name"]), text(&door["keys"])))
        .collect()
}

fn call(daemon: &Daemon, look: Look, window: Size) -> Caller {
    let mut caller = Caller::telnet(daemon.connect("Telnet"), look);
    caller.resize(window);
    caller
}

#[test]
fn every_door_is_three_keys_away() {
    let board = two_hundred();
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.as_guest();
    let keys = keys(&board);
    assert_eq!(keys.len(), 204);
    assert!(keys.values().all(|keys| (1..=3).contains(&keys.len())));
    for (name, keys) in keys
        .iter()
        .filter(|(name, _)| name.starts_with('d'))
        .step_by(9)
    {
        caller
            .send(keys.to_lowercase())
            .expect(&format!("In {name}"));
        caller
            .send("\r")
            .expect("You scored")
            .send("\r")
            .expect("Find a door");
        caller.send("Q").expect("Goodbye");
    }
}

#[test]
fn the_boards_own_items_stay_in_view_and_every_page_is_whole_in_every_window() {
    let board = two_hundred();
    let daemon = board.start();
    daemon.call().sign_up("The Midnight Wanderer 99");
    for window in WINDOWS {
        let mut caller = call(&daemon, Look::ANSI, window);
        caller
            .log_in("The Midnight Wanderer 99", PASSWORD)
            .expect_page(&OWN_ITEMS);
        caller.send("A").expect_page(&[
            "Arcade",
            "Door 0",
            "Space More",
            "Find a door",
            "Q  Lobby",
        ]);
        caller
            .send("\x1b[5~")
            .expect_page(&["Door 198", "Q  Lobby"]);
        caller.send("/").expect_page(&["Find:", "Esc Back"]);
        caller.send("x").expect_page(&["No door is called that."]);
        caller.send("\x08tale 175").expect_page(&["Door 175"]);
        caller
            .send("\r")
            .expect("In d175")
            .send("\r")
            .expect_page(&["The Midnight", "175", "Score"]);
        caller
            .send("\r")
            .expect("Find a door")
            .send("Q")
            .expect_page(&OWN_ITEMS);
        let leader = match window.width {
            ..40 => "The Long~  The Mid     175",
            40..70 => "The Long...     The Midn     175",
            70..80 => "The Long Tale of...  The Midnight W      175",
            _ => "The Long Tale of Door 175      The Midnight Wanderer 99            175",
        };
        caller
            .send("S")
            .expect_page(&[leader, "Space More", "Back"]);
        caller
            .send("\r")
            .expect_page(&["The Midnight", "175", "Score"]);
        caller.send("\rQ").expect_page(&OWN_ITEMS);
    }
}

#[test]
fn the_names_of_five_doors_on_the_welcome_screen_do_not_touch() {
    let board = Board::with_puzzle(&door(1, ""));
    let daemon = board.start();
    call(&daemon, Look::ANSI, Size::STANDARD).expect("Wheel of Fortune Letter Invaders");
}

#[test]
fn a_plain_terminal_gets_pages_and_search() {
    let board = two_hundred();
    let daemon = board.start();
    for width in [80, 40] {
        let mut caller = call(&daemon, Look::PLAIN, Size { width, height: 24 });
        caller
            .as_guest()
            .expect("(A) Arcade (100)")
            .expect("Goodbye")
            .send("A");
        caller
            .expect("Door 0")
            .expect("this is page 1 of")
            .send("+")
            .expect("this is page 2 of");
        caller
            .send("/")
            .expect("Find:")
            .send("d199\r")
            .expect("Door 199")
            .expect("Back");
        caller
            .send("\x1b")
            .expect("Find a door")
            .send("10")
            .expect("In d052");
    }
}

#[test]
fn the_lobby_shows_recent_and_popular_doors_and_the_command_counts_the_visits() {
    let board = two_hundred();
    let daemon = board.start();
    let play = |caller: &mut Caller, name: &str| {
        caller
            .send(format!("/{name}\r"))
            .expect(&format!("In {name}"));
        caller
            .send("\r")
            .expect("Top Scores")
            .send("\r")
            .expect("Goodbye");
    };
    let mut owl = daemon.call();
    play(owl.sign_up("Owl"), "d001");
    play(&mut owl, "d001");
    play(&mut owl, "d002");
    play(daemon.call().sign_up("Wren"), "d001");

    let mut owl = daemon.call();
    owl.log_in("Owl", PASSWORD)
        .expect("Goodbye")
        .expect("Popular")
        .expect("This week");
    let under = |title, rows: usize| owl.row(owl.find(title).unwrap().1 + rows);
    let keys = keys(&board);
    let shows = |row: String, name: &str| row.contains(&format!("{} The Long", keys[name]));
    assert!(shows(under("You played", 1), "d002") && shows(under("You played", 2), "d001"));
    assert!(shows(under("Popular", 1), "d001") && shows(under("Popular", 2), "d002"));
    owl.send("/\r").expect("In d002");

    let doors = board.json(&["doors"]);
    let first = doors
        .as_array()
        .unwrap()
        .iter()
        .find(|door| door["name"] == "d001")
        .unwrap();
    assert_eq!([&first["plays"], &first["players"]], [3, 2]);
    assert_eq!(first["category"], "Role-playing");

    board.set_time("2027-01-13T12:00:00Z");
    let mut later = daemon.call();
    assert!(
        !later
            .as_guest()
            .expect("This week")
            .text()
            .contains("Popular")
    );
}

#[test]
fn keys_are_the_first_releases_and_stay_when_doors_come_go_and_are_put_in_order() {
    let thirty =
        |skipped| String::from_iter((1..=30).filter(|&n| n != skipped).map(|n| door(n, "")));
    let board = Board::with_puzzle(&thirty(0));
    let daemon = board.start();
    let before = keys(&board);
    let some = ["wheel", "d001", "d010", "d023", "d024", "d030"].map(|name| &*before[name]);
    assert_eq!(some, ["W", "1", "A", "Z", "0A", "0G"]);

    let first = "[lobby]\norder = ['d030', 'tt']\n";
    board.write(
        CONFIG,
        format!("{first}{}{}", door(0, "key = 'L'"), thirty(5)),
    );
    board.ok(&["reload"]);
    let mut caller = daemon.call();
    caller.as_guest().expect("Goodbye");
    let (mut after, listed) = (keys(&board), board.json(&["doors"]));
    assert_eq!(
        [&listed[0]["name"], &listed[1]["name"], &listed[2]["name"]],
        ["d030", "tt", "wheel"]
    );
    assert_eq!(
        [
            after.remove("d000").unwrap(),
            after.remove("letters").unwrap()
        ],
        ["L", "5"]
    );
    assert!(
        after.iter().all(|(name, key)| before[name] == *key),
        "{after:?}"
    );
    caller.send("0g").expect("In d030");
}

#[test]
fn check_finds_each_mistake_in_the_lobbys_keys_with_its_line() {
    let lines = [
        ("[lobby]", ""),
        ("order = ['off', 'lrod']", r#""lrod", which is neither"#),
        ("[category.Strategy]", "has no doors"),
        ("key = 'S'", "belongs to the board's own items"),
        ("[external.off]", ""),
        ("command = 'true'", ""),
        ("enabled = false", ""),
        ("[external.a]", ""),
        ("command = ['true', '{score_file}']", "needs scoring"),
        ("key = 'AB'", ""),
        ("category = ''", "a name of 1 to 24 characters"),
        ("level = -1", "from 0 to 32767"),
        ("guests = 'no'", "true or false"),
        ("minutes_per_day = 0", "from 1 to 1440"),
        ("top_scores = 5", "needs scoring"),
        (r"files = { News = 'C:\NEWS.TXT' }", "with no drive"),
        ("[external.b]", ""),
        ("command = 'true'", ""),
        ("key = 'a'", "clashes with AB, the key of a"),
        ("scoring = 'best'", "not told where to write"),
        ("[external.c]", ""),
        ("command = ['true', '{score_file}']", ""),
        ("key = '?'", "one or two letters or digits"),
        ("scoring = 'most'", "one of best, total"),
    ];
    let board = Board::new();
    board.write(
        CONFIG,
        format!(
            "{}\n[telnet]\nlisten = '127.0.0.1:0'",
            lines.map(|(line, _)| line).join("\n")
        ),
    );
    let found: Vec<serde_json::Value> =
        serde_json::from_slice(&board.run(&["check", "--json"]).stdout).unwrap();
    let wanted = Vec::from_iter((1..).zip(lines).filter(|(_, (_, words))| !words.is_empty()));
    assert_eq!(found.len(), wanted.len(), "{found:#?}");
    for (problem, (number, (_, words))) in found.iter().zip(wanted) {
        assert!(
            problem["line"] == number && problem["message"].as_str().unwrap().contains(words),
            "{problem}"
        );
    }
}

#[test]
fn a_door_that_is_switched_off_has_its_key_kept_in_a_full_menu() {
    for category in ["", "category = 'Games'"] {
        let board = Board::with_puzzle("");
        let key_of_first = |count: usize, is_on: bool| {
            let door = |number| {
                let enabled = number > 0 || is_on;
                format!(
                    "[external.d{number:02}]\ncommand = ['true']\nenabled = {enabled}\n{category}\n"
                )
            };
            board.write(
                "config/doorsrv.toml",
                String::from_iter((0..count).map(door)),
            );
            board.start().stop();
            let doors = board.json(&["doors"]);
            let first = doors
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["name"] == "d00");
            first.map(|door| door["keys"].clone())
        };
        let key = key_of_first(30, true).unwrap();
        assert_eq!(key_of_first(31, false), None);
        assert_eq!(key_of_first(31, true), Some(key));
    }
}
