//! A door's further tables, and the ways of ranking that they bring.

use std::sync::Arc;

use kit::testing::{MemoryHost, contract};
use kit::{DoorInfo, Moment, Period, PlayerKind, Query, Score, Scoring, Tally, Theme, Week};
use rusqlite::Connection;

use super::tests::{caller, database};
use super::{careers, greetings, happenings, players, scores, standings};

static DAILY: DoorInfo = DoorInfo::mode("go/daily", "", "", Theme::BOARD, Scoring::DAILY);
static SPRINT: DoorInfo = DoorInfo::mode(
    "go/sprint",
    "",
    "",
    Theme::BOARD,
    Scoring {
        tally: Tally::Least,
        details: &["Moves"],
        tiebreak: Some(0),
        ..Scoring::BEST
    },
);
static MODES: [&DoorInfo; 2] = [&DAILY, &SPRINT];

fn door() -> DoorInfo {
    DoorInfo {
        modes: &MODES,
        ..DoorInfo::plain("go", "Go", String::new())
    }
}

/// The 4th is a Monday.
fn january(day: u32) -> Moment {
    format!("2027-01-{day:02}T12:00:00Z").parse().unwrap()
}

fn play(db: &Connection, table: &DoorInfo, day: u32, games: &[(&str, i64, &[i64])]) {
    for &(name, points, details) in games {
        let score = Score {
            details: details.to_vec(),
            ..Score::new(table, january(day), points)
        };
        scores::add(db, &door(), caller(db, name).id, &score, rand::random()).unwrap();
    }
}

fn lines(standings: &[kit::Standing]) -> Vec<String> {
    let line = |line: &kit::Standing| format!("{} {}", line.name, line.points);
    standings.iter().map(line).collect()
}

fn table(db: &Connection, table: &DoorInfo, day: u32) -> Vec<String> {
    let query = Query::current(table, january(day).date_naive(), 9);
    lines(&standings::standings(db, table, &query, None).unwrap().top)
}

#[tokio::test]
async fn the_host_in_memory_keeps_the_contract_for_each_kind_of_mode() {
    contract::check(&*MemoryHost::new(&door(), PlayerKind::Caller), &door()).await;
}

#[test]
fn the_least_can_win_and_a_tie_goes_to_fewer_moves_then_to_the_earlier() {
    let db = database();
    play(
        &db,
        &SPRINT,
        4,
        &[("Old", 50, &[]), ("Owl", 50, &[9]), ("Wren", 70, &[1])],
    );
    play(
        &db,
        &SPRINT,
        5,
        &[("Jay", 50, &[8]), ("Tit", 50, &[8]), ("Owl", 60, &[1])],
    );
    let order = ["Jay 50", "Tit 50", "Owl 50", "Old 50", "Wren 70"];
    assert_eq!(table(&db, &SPRINT, 4), order);
    for (rank, line) in (1..).zip(order) {
        let asker = caller(&db, line.split(' ').next().unwrap()).id;
        let query = Query::of(&SPRINT, Period::AllTime, 0);
        let seen = standings::standings(&db, &SPRINT, &query, Some(asker)).unwrap();
        assert_eq!(seen.own.unwrap().rank, rank);
    }
    play(&db, &SPRINT, 6, &[("Owl", 50, &[7]), ("Wren", 49, &[99])]);
    assert_eq!(table(&db, &SPRINT, 4)[..2], ["Wren 49", "Owl 50"]);
    assert!(table(&db, &door(), 4).is_empty());
}

#[test]
fn a_daily_table_is_one_days_and_the_week_goes_to_the_most_days_won() {
    let (db, week) = (database(), Week::at(january(4)));
    let crowned = |db| lines(&standings::winners(db, &DAILY, week).unwrap());
    play(&db, &DAILY, 4, &[("Owl", 10, &[]), ("Jay", 5, &[])]);
    play(&db, &DAILY, 5, &[("Owl", 800, &[]), ("Jay", 900, &[])]);
    assert_eq!(table(&db, &DAILY, 4), ["Owl 10", "Jay 5"]);
    assert_eq!(crowned(&db), ["Jay 900"]);
    play(&db, &DAILY, 10, &[("Owl", 20, &[])]);
    assert_eq!(crowned(&db), ["Owl 20"]);
    let (monday, sunday) =
        standings::weekly(&db, &DAILY, january(11).date_naive(), 9, None).unwrap();
    assert!(monday.top.is_empty());
    assert_eq!(lines(&sunday), ["Owl 20"]);
}

#[test]
fn merges_removals_and_the_list_of_games_know_modes() {
    let (db, doors) = (database(), [Arc::new(door())]);
    play(&db, &SPRINT, 4, &[("Owl", 40, &[]), ("Jay", 50, &[])]);
    play(&db, &door(), 4, &[("Owl", 7, &[])]);
    players::merge(&db, &doors, caller(&db, "Owl").id, caller(&db, "Jay").id).unwrap();
    assert_eq!(table(&db, &SPRINT, 4), ["Jay 40"]);
    assert!(scores::remove(&db, &doors, 1).unwrap());
    assert_eq!(table(&db, &SPRINT, 4), ["Jay 50"]);
    let modes = |name| {
        let games = scores::latest(&db, Some(name), None, 9).unwrap();
        Vec::from_iter(games.into_iter().map(|game| game.mode))
    };
    assert_eq!(modes("go"), [None, Some("sprint".into())]);
    assert_eq!(modes("go/sprint"), [Some("sprint".into())]);
    assert_eq!(modes("g"), []);
}

#[test]
fn a_waiting_score_keeps_its_mode_and_an_older_one_has_none() {
    let score = Score::new(&DAILY, january(4), 5);
    let json = serde_json::to_string(&score).unwrap();
    assert_eq!(serde_json::from_str::<Score>(&json).unwrap(), score);
    let old =
        r#"{"began":"2027-01-04T12:00:00Z","leaderboard":"","points":5,"details":[],"label":null}"#;
    let old: Score = serde_json::from_str(old).unwrap();
    assert_eq!(old, Score::new(&door(), january(4), 5));
}

fn passers(db: &Connection, table: &DoorInfo, name: &str) -> Vec<String> {
    let (today, player) = (january(4).date_naive(), caller(db, name).id);
    let found = greetings::overtaken(db, table, today, player, 0).unwrap();
    let people = found.into_iter().flat_map(|overtaken| overtaken.by);
    people.map(|person| person.name).collect()
}

#[test]
fn a_player_is_overtaken_on_a_tiebreak_and_by_one_who_had_drawn_level() {
    let db = database();
    play(
        &db,
        &SPRINT,
        4,
        &[("Kite", 50, &[5]), ("Wren", 50, &[12]), ("Owl", 50, &[9])],
    );
    play(&db, &SPRINT, 4, &[("Jay", 50, &[9]), ("Kite", 50, &[4])]);
    assert!(passers(&db, &SPRINT, "Owl").is_empty());
    play(&db, &SPRINT, 4, &[("Wren", 50, &[8]), ("Jay", 49, &[30])]);
    assert_eq!(passers(&db, &SPRINT, "Owl"), ["Wren", "Jay"]);
}

#[test]
fn a_player_far_down_a_table_is_overtaken_by_its_new_leader() {
    let db = database();
    for points in 100..150 {
        play(&db, &door(), 4, &[(&format!("Rook {points}"), points, &[])]);
    }
    play(&db, &door(), 4, &[("Owl", 1, &[]), ("Heron", 999, &[])]);
    assert_eq!(passers(&db, &door(), "Owl"), ["Heron"]);
}
#[test]
fn badges_count_the_games_of_a_mode_that_is_scored_as_its_door_is() {
    let db = database();
    play(&db, &door(), 4, &[("Owl", 1, &[])]);
    play(&db, &DAILY, 4, &[("Owl", 2, &[])]);
    play(&db, &SPRINT, 4, &[("Owl", 3, &[9])]);
    let games = careers::games(&db, caller(&db, "Owl").id, &door()).unwrap();
    assert_eq!(Vec::from_iter(games.iter().map(|game| game.points)), [1, 2]);
}

#[test]
fn a_score_in_a_mode_is_one_in_its_door() {
    let db = database();
    play(&db, &DAILY, 4, &[("Owl", 2, &[])]);
    assert_eq!(careers::doors(&db, caller(&db, "Owl").id).unwrap(), ["go"]);
}

#[test]
fn a_record_that_is_bettered_on_its_tiebreak_is_news_with_that_figure() {
    let db = database();
    let owl = caller(&db, "Owl").id;
    for moves in [9, 7, 8] {
        let score = Score {
            details: vec![moves],
            ..Score::new(&SPRINT, january(4), 50)
        };
        let add = || scores::add(&db, &door(), owl, &score, moves);
        happenings::around(&db, &door(), owl, &score, add).unwrap();
    }
    let news = happenings::latest(&db, Some("go"), 9).unwrap();
    assert_eq!(
        Vec::from_iter(news.into_iter().map(|one| (one.kind, one.details))),
        [
            (happenings::Kind::Record, vec![7]),
            (happenings::Kind::Lead, vec![9])
        ]
    );
}
