//! The built-in story understands what people type who have never played one.

use crate::support::{Board, assert_has};

const WALKTHROUGH: &str = include_str!("../../story/walkthrough.txt");

/// The answer to the last of these commands, which have semicolons between them.
fn answer(commands: &str) -> String {
    let input = commands.replace("; ", "\n") + "\n";
    let output = Board::new(&[], &[])
        .pipe("-m -w 250 -R lt0", input.as_bytes())
        .unwrap();
    let words = Vec::from_iter(output.rsplit('>').nth(1).unwrap().split_whitespace());
    words.join(" ")
}

fn check(cases: &[(&str, &str)]) {
    for (commands, expected) in cases {
        assert_has(&format!("{commands}: {}", answer(commands)), expected);
    }
}

/// The walkthrough's commands, up to and with `last`.
fn as_far_as(last: &str) -> String {
    let end = WALKTHROUGH.find(last).unwrap() + last.len();
    WALKTHROUGH[..end].replace('\n', "; ")
}

#[test]
fn looking_and_asking() {
    check(&[
        ("look around", "curtains drawn"),
        ("look around the room", "curtains drawn"),
        ("explore", "curtains drawn"),
        ("where am i", "curtains drawn"),
        ("where am i?", "curtains drawn"),
        ("look card", "SORRY WE MISSED YOU"),
        ("inspect card", "SORRY WE MISSED YOU"),
        ("what is the card", "SORRY WE MISSED YOU"),
        ("who am i", "relief postman"),
        ("what do i do", "Hint 1 of 3"),
        ("where can i go", "You can go north"),
        ("where is the beach", "go south"),
        ("items", "red card"),
        ("north; map", "Post Office (you)"),
        ("look at map", "Market Square (you)"),
        ("show map", "Market Square (you)"),
        ("check inventory", "red card"),
        ("?", "GO TO BAKERY"),
        ("where is the beach?", "go south"),
        ("help me", "GO TO BAKERY"),
        ("frobnicate", "HELP"),
    ]);
}

#[test]
fn manners() {
    check(&[
        ("hello", "Nobody is up"),
        ("hello?", "Nobody is up"),
        ("please go west!", "The oven is hot"),
        ("I want to go west", "The oven is hot"),
        ("good morning", "Nobody is up"),
        ("west; hi", "the new post?"),
        ("west; hello baker", "the new post?"),
        ("west; say hello", "the new post?"),
        ("west; talk", "the new post?"),
        ("west; thank baker", "Manners"),
        ("west; thank you", "Manners"),
        ("thanks", "Manners"),
        ("bye", "QUIT"),
    ]);
}

#[test]
fn doing_things() {
    check(&[
        ("knock on door", "Is it morning?"),
        ("west; knock on the door", "open all hours"),
        ("go to beach; knock on door", "Nobody answers"),
        ("go to parlour; turn dial", "from MONDAY to TUESDAY"),
        (
            "go to parlour; set dial to tuesday",
            "from MONDAY to TUESDAY",
        ),
        ("go to green; untie bucket", "spliced"),
        ("untie card", "isn't tied"),
        ("go to sorting room; shoo pigeon", "sits tighter"),
        ("go to sorting room; shoo", "sits tighter"),
        ("go to sorting room; scare the pigeon away", "sits tighter"),
        (
            &(as_far_as("tie weight to parcel") + "; untie weight"),
            "You leave it on",
        ),
    ]);
}

#[test]
fn getting_about() {
    check(&[
        ("go back", "only just"),
        ("west; go back", "curtains drawn"),
        ("west; back; back", "The oven is hot"),
        ("go to the post office", "mahogany counter"),
        ("walk to well; go to the ferryman", "The harbour is empty"),
        ("west; go beach; return to bakery", "The oven is hot"),
        ("go to the north; go upstairs", "snug brown room"),
        ("go to square", "there already"),
        ("go to milk", "right here"),
        ("go to paris", "MAP"),
        ("go left", "compass"),
        ("west; get out", "curtains drawn"),
        ("west; leave", "curtains drawn"),
    ]);
}

#[test]
fn going_to_a_place_solves_no_puzzle() {
    let tide = as_far_as("show moon to sea");
    check(&[
        ("go to the dead letter office", "The trapdoor is locked"),
        ("go to the top of the tower", "pitch black"),
        ("go to horizon", "I don't row for the Post Office"),
        (&format!("{tide}; go back"), "under water"),
        (&format!("{tide}; go to mudflats"), "under water"),
        (
            &format!("{tide}; go to horizon"),
            "a ledge about a yard wide",
        ),
        (
            &format!("{tide}; go to horizon; go to cellar"),
            "brick vault",
        ),
    ]);
}
