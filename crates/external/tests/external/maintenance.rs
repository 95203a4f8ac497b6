//! The weekly command.

use std::time::Duration;

use doorsrv_external::{Channel, Failure, maintain};

use crate::support::{FAMILY, Setup, words};

fn door(script: &str) -> Setup {
    let mut door = Setup::new(Channel::Socket, &["./not-needed"]);
    door.program.maintenance = words(&["sh", "-c", script]);
    door
}

#[tokio::test]
async fn a_door_without_maintenance_needs_nothing() {
    let door = Setup::new(Channel::Pty, &["./missing"]);
    assert_eq!(maintain(&door.program, door.visit.now).await, Ok(()));
}

#[tokio::test]
async fn it_runs_in_the_doors_folder_however_much_it_prints() {
    let mut door = door("head -c 500000 /dev/zero; echo $GAME > done");
    door.program.environment.insert("GAME".into(), "one".into());
    assert_eq!(maintain(&door.program, door.visit.now).await, Ok(()));
    assert_eq!(std::fs::read_to_string(door.file("done")).unwrap(), "one\n");
}

#[tokio::test]
async fn an_exit_code_is_a_failure() {
    assert_eq!(
        maintain(&door("exit 3").program, Default::default()).await,
        Err(Failure::Crashed)
    );
}

#[tokio::test]
async fn its_time_limit_ends_the_whole_group() {
    let mut door = door(&format!("{FAMILY} wait"));
    door.program.maintenance_limit = Duration::from_secs(3);
    assert_eq!(
        maintain(&door.program, door.visit.now).await,
        Err(Failure::TimedOut)
    );
    door.expect_no_survivor().await;
}
