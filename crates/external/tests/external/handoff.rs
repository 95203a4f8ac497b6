//! What a door is told: its drop file, arguments and environment.

use std::time::Duration;

use doorsrv_external::Channel;
use dropfile::Format;
use term::testing::TestCaller;
use term::{Limits, Look, TimeLimit};

use crate::support::{Setup, outcome, words};

#[tokio::test]
async fn every_format_is_written_in_both_spellings_with_the_time_left() {
    for format in Format::ALL {
        let mut door = Setup::new(Channel::Pipes, &["cp", "-R", "{drop_folder}", "copy"]);
        door.program.drop_file = Some(format);
        std::fs::create_dir_all(&door.visit.folder).unwrap();
        std::fs::write(door.visit.folder.join("stale"), "").unwrap();
        let (_caller, mut term) = TestCaller::connect(Look::ANSI);
        let time = Some(Duration::from_secs(25 * 60 + 59));
        term.set_limits(Limits {
            time: time.map(TimeLimit::after),
            idle: None,
        });
        assert_eq!(outcome(door.start(term)).await, Ok(Ok(())));

        let name = format.to_string().replace("DORINFO", "DORINFO1");
        for name in [name.to_lowercase(), name] {
            let path = door.file("copy").join(name);
            let caller = dropfile::parse(&path, &std::fs::read(&path).unwrap()).unwrap();
            assert_eq!(
                (caller.name.as_str(), caller.minutes_left),
                ("Ann Lee", Some(25))
            );
        }
        assert!(!door.file("copy/stale").exists());
        assert!(!door.visit.folder.exists());
    }
}

#[tokio::test]
async fn door32_names_a_descriptor_that_is_a_socket() {
    let script = r#"fd=$(sed -n 2p "$1" | tr -d '\r'); test -S /dev/fd/$fd && echo "on $fd=$2""#;
    let mut door = Setup::script(Channel::Socket, script);
    door.program.drop_file = Some(Format::Door32);
    door.program.command.extend(words(&["{drop}", "{socket}"]));
    assert!(door.watch().await.0.text().contains("on 3=3"));
}

#[tokio::test]
async fn a_name_stays_one_argument_of_text() {
    let command = [
        "printf",
        "<%s>",
        "{name}",
        "-n{node}/{user_number}",
        "{minutes}",
    ];
    let mut door = Setup::new(Channel::Pty, &command);
    door.visit.name = "-x $(id); {node} 'a'".into();
    let shown = door.watch().await.0.text();
    assert!(
        shown.contains("<_-x $(id); {node} 'a'><-n7/12><546>"),
        "{shown}"
    );
}

#[tokio::test]
async fn the_environment_is_small_and_takes_additions() {
    let mut door = Setup::new(Channel::Pty, &["env"]);
    door.program
        .environment
        .insert("PLAYER".into(), "{name}".into());
    let shown = door.watch().await.0.text();
    assert!(
        shown.contains("PLAYER=Ann Lee") && shown.contains("TERM=ansi"),
        "{shown}"
    );
    assert!(!shown.contains("CARGO_"), "{shown}");
}

#[tokio::test]
async fn a_folder_that_is_made_for_a_door_keeps_what_it_saves() {
    let mut door = Setup::new(Channel::Pty, &["touch", "saved"]);
    door.program.folder = door.file("doors/test");
    door.program.makes_folder = true;
    assert_eq!(door.watch().await.1, Ok(Ok(())));
    assert!(door.file("doors/test/saved").exists());
}
