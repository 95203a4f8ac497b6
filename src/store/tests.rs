//! The store's rules, on a real database in memory.

use std::collections::HashSet;
use std::sync::Arc;

use kit::{Deck, DoorInfo, Period, Query, Score, Week};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rusqlite::Connection;

use super::seen_cards::{self, SeenCards};
use super::values::Values;
use super::{cards, door_names, open, players, scores, standings};
use crate::ids::{Origin, Player};

const SUNDAY: &str = "2027-01-10T23:59:59-05:00";
const MONDAY: &str = "2027-01-11T00:00:00-05:00";

pub(super) fn database() -> Connection {
    let mut db = Connection::open_in_memory().unwrap();
    open::prepare(&mut db).unwrap();
    db
}

/// As a release that had only so many migrations would have left it.
pub(super) fn older_database(migrations: usize) -> Connection {
    let db = Connection::open_in_memory().unwrap();
    db.execute_batch(&open::MIGRATIONS[..migrations].concat())
        .unwrap();
    let header = format!("PRAGMA user_version = {migrations}; PRAGMA application_id = 0x444f4f52");
    db.execute_batch(&header).unwrap();
    db
}

fn week(time: &str) -> Week {
    Week::at(time.parse().unwrap())
}

pub(super) fn caller(db: &Connection, name: &str) -> Player {
    players::find_or_add(db, &Origin::Bbs, name).unwrap()
}

fn play(db: &Connection, door: &DoorInfo, began: &str, games: &[(&str, &str, i64)]) {
    for &(name, leaderboard, points) in games {
        let score = Score {
            began: began.parse().unwrap(),
            mode: None,
            leaderboard: leaderboard.into(),
            points,
            details: Vec::new(),
            label: None,
        };
        scores::add(db, door, caller(db, name).id, &score, rand::random()).unwrap();
    }
}

fn doors() -> [Arc<DoorInfo>; 2] {
    [&wheel::DOOR, &fiction::DOOR].map(|door| Arc::new(door.clone()))
}

fn table(db: &Connection, door: &DoorInfo, period: Period) -> Vec<String> {
    let entries = standings::top(db, door, &Query::new(period, 10)).unwrap();
    let lines = entries.iter().map(|entry| &entry.standing);
    lines
        .map(|line| format!("{} {}", line.who(30), line.points))
        .collect()
}

#[test]
fn wheel_adds_up_a_week_and_a_tie_goes_to_whoever_got_there_first() {
    let db = database();
    play(
        &db,
        &wheel::DOOR,
        SUNDAY,
        &[
            ("a", "", 500),
            ("b", "", 1500),
            ("A", "", 1000),
            ("b", "", 0),
        ],
    );
    play(&db, &wheel::DOOR, MONDAY, &[("a", "", 700)]);
    assert_eq!(
        table(&db, &wheel::DOOR, Period::Week(week(SUNDAY))),
        ["b 1500", "a 1500"]
    );
    assert_eq!(
        table(&db, &wheel::DOOR, Period::Week(week(MONDAY))),
        ["a 700"]
    );
    assert_eq!(
        table(&db, &wheel::DOOR, Period::AllTime),
        ["a 2200", "b 1500"]
    );
}

#[test]
fn tt_keeps_a_best_for_each_level_and_crowns_one_winner() {
    let db = database();
    play(
        &db,
        &tt::DOOR,
        SUNDAY,
        &[
            ("a", "0", 50),
            ("a", "0", 40),
            ("a", "-6", 30),
            ("b", "10", 50),
            ("a", "0", 50),
        ],
    );
    assert_eq!(
        table(&db, &tt::DOOR, Period::AllTime),
        ["a 50", "b 50", "a 30"]
    );
    assert_eq!(
        standings::winners(&db, &tt::DOOR, week(SUNDAY))
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn fiction_crowns_a_winner_for_each_story() {
    let db = database();
    play(
        &db,
        &fiction::DOOR,
        SUNDAY,
        &[("a", "x", 5), ("b", "x", 9), ("a", "y", 1)],
    );
    let winners = standings::past_winners(&db, &fiction::DOOR, week(MONDAY).next(), 9, 99).unwrap();
    let named: Vec<_> = winners
        .iter()
        .map(|(_, line)| (line.leaderboard.as_str(), line.name.as_str()))
        .collect();
    assert_eq!(named, [("x", "b"), ("y", "a")]);
}

#[test]
fn a_player_below_the_top_learns_their_rank() {
    let db = database();
    play(
        &db,
        &tt::DOOR,
        SUNDAY,
        &[
            ("a", "0", 9),
            ("b", "0", 5),
            ("c", "0", 5),
            ("d", "0", 5),
            ("c", "1", 2),
        ],
    );
    let asker = Some(caller(&db, "c").id);
    let seen =
        standings::standings(&db, &tt::DOOR, &Query::new(Period::AllTime, 1), asker).unwrap();
    assert_eq!(seen.own.map(|own| (own.rank, own.points)), Some((3, 5)));
}

#[test]
fn merging_and_removing_put_the_tables_right() {
    let db = database();
    play(
        &db,
        &wheel::DOOR,
        SUNDAY,
        &[("old", "", 600), ("b", "", 1000), ("new", "", 700)],
    );
    players::merge(&db, &doors(), caller(&db, "old").id, caller(&db, "new").id).unwrap();
    assert_eq!(
        table(&db, &wheel::DOOR, Period::AllTime),
        ["new 1300", "b 1000"]
    );
    assert_eq!(caller(&db, "OLD").name, "new");
    assert!(scores::remove(&db, &doors(), 1).unwrap());
    assert_eq!(
        table(&db, &wheel::DOOR, Period::Week(week(SUNDAY))),
        ["b 1000", "new 700"]
    );
}

#[test]
fn an_account_can_neither_take_nor_pass_for_a_bbs_callers_name() {
    let db = database();
    let account = players::sign_up(&db, "Owl", "hash").unwrap().unwrap();
    let from_bbs = caller(&db, "OWL");
    assert_ne!(account.id, from_bbs.id);
    assert_eq!(
        account
            .origin
            .tag(players::board_has_bbs(&db).unwrap())
            .unwrap(),
        "direct"
    );
    caller(&db, "Night Heron");
    assert_eq!(players::sign_up(&db, "night  heron", "hash").unwrap(), None);
    assert!(!players::rename(&db, &account, "Night Heron").unwrap());
}

fn deck(cards: std::ops::Range<u32>) -> Deck {
    Deck {
        cards: cards.map(|card| card.to_string()).collect(),
        per_week: 14,
        identity: str::to_owned,
    }
}

#[test]
fn no_card_comes_again_until_all_have_been_used() {
    let (db, mut week, mut seen) = (database(), week(SUNDAY), HashSet::new());
    for _ in 0..5 {
        cards::deal(&db, "wheel", week, &deck(0..70)).unwrap();
        seen.extend(cards::all(&db, "wheel", week).unwrap());
        week = week.next();
    }
    assert_eq!(seen.len(), 70);
}

#[test]
fn a_short_deck_repeats_evenly() {
    let db = database();
    cards::deal(&db, "wheel", week(SUNDAY), &deck(0..2)).unwrap();
    let dealt = cards::all(&db, "wheel", week(SUNDAY)).unwrap();
    assert_eq!(dealt.iter().filter(|card| *card == "0").count(), 7);
}

#[test]
fn a_new_deck_replaces_only_the_cards_that_nobody_has_seen() {
    let (db, week) = (database(), week(SUNDAY));
    let seen = cards::play(&db, "wheel", week, 0, &deck(0..50)).unwrap();
    assert_eq!(
        cards::play(&db, "wheel", week, 0, &deck(100..150)).unwrap(),
        seen
    );
    let extra = cards::play(&db, "wheel", week, 20, &deck(100..150)).unwrap();
    assert_eq!(extra.unwrap().len(), 3);
    assert!(
        cards::all(&db, "wheel", week).unwrap()[1..]
            .iter()
            .all(|card| card.len() == 3)
    );
}

fn seen_by(db: &Connection, name: &str) -> SeenCards {
    SeenCards {
        player: caller(db, name).id,
        door: "wheel".into(),
    }
}

fn draws(db: &Connection, name: &str, deck: &Deck, count: usize) -> Vec<String> {
    let (seen, now) = (seen_by(db, name), SUNDAY.parse().unwrap());
    let mut rng = StdRng::seed_from_u64(seen.player.0 as u64);
    let draw = |_| seen.draw(db, now, deck, &mut rng).unwrap().unwrap();
    (0..count).map(draw).collect()
}

fn different(cards: &[&[String]]) -> usize {
    HashSet::<String>::from_iter(cards.concat()).len()
}

#[test]
fn each_player_has_the_whole_deck_in_their_own_order_and_then_the_oldest_card() {
    let db = database();
    let [owl, heron] = ["Owl", "Heron"].map(|name| draws(&db, name, &deck(0..40), 80));
    assert_eq!(different(&[&owl[..40]]), 40);
    assert_eq!(owl[..40], owl[40..]);
    assert_ne!(owl, heron);
    let drawn = seen_cards::in_week(&db, "wheel", week(SUNDAY)).unwrap();
    assert_eq!(drawn.len(), 40);
}

#[test]
fn a_player_gets_no_repeat_from_a_new_deck_a_respelled_card_or_a_merge() {
    let db = database();
    let old = draws(&db, "Old", &deck(0..10), 10);
    let new = draws(&db, "New", &deck(10..20), 10);
    players::merge(&db, &doors(), caller(&db, "Old").id, caller(&db, "New").id).unwrap();
    let respelled = Deck {
        cards: (0..30).map(|card| format!("{card}!")).collect(),
        per_week: 14,
        identity: |card| card.replace('!', ""),
    };
    let mut later = draws(&db, "New", &respelled, 10);
    later
        .iter_mut()
        .for_each(|card| card.retain(|ch| ch != '!'));
    assert_eq!(different(&[&old, &new, &later]), 30);
}

#[test]
fn shared_cards_come_after_new_ones_and_last_those_of_days_that_the_player_called() {
    let (db, deck) = (database(), deck(0..20));
    let shared = |slot| cards::play(&db, "wheel", week(SUNDAY), slot, &deck);
    let [monday, tuesday] = [0, 1].map(|slot| shared(slot).unwrap().unwrap());
    play(
        &db,
        &wheel::DOOR,
        "2027-01-04T23:00:00-05:00",
        &[("Owl", "", 500)],
    );
    assert_eq!(draws(&db, "Owl", &deck, 20)[18..], [tuesday, monday]);
}

#[test]
fn what_is_kept_of_a_players_cards_grows_with_play_and_only_so_far() {
    let db = database();
    let kept = || seen_cards::in_week(&db, "wheel", week(SUNDAY)).unwrap();
    let drawn = draws(&db, "Owl", &deck(0..70_000), 5);
    assert_eq!(kept().len(), 5);
    let seen = seen_by(&db, "Owl");
    seen.add_within(&db, week(SUNDAY), "last", 2).unwrap();
    assert_eq!(kept(), [&drawn[4], "last"]);
    players::remove(&db, seen.player).unwrap();
    assert!(kept().is_empty());
}

#[test]
fn external_doors_know_each_player_by_a_name_that_is_theirs_for_good() {
    let db = database();
    let name = |player: &Player| door_names::find_or_add(&db, player).unwrap().0;
    let remote = players::find_or_add(&db, &Origin::Remote("FAR".into()), "Sysop").unwrap();
    let account = players::sign_up(&db, "Owl", "hash").unwrap().unwrap();
    assert_eq!([name(&remote), name(&account)], ["[FAR]Sysop", "Owl"]);
    assert_eq!(name(&caller(&db, "Sysop")), "Sysop");
    assert_eq!(name(&account), "Owl");
    players::remove(&db, account.id).unwrap();
    assert_eq!(name(&caller(&db, "OWL")), "#4 OWL");
}

#[test]
fn a_merge_passes_on_the_name_and_number_that_external_doors_know() {
    let db = database();
    let [old, new, other] = ["Old", "New", "Other"].map(|name| caller(&db, name));
    let known_as = |player| door_names::find_or_add(&db, player).unwrap();
    let (before, others) = (known_as(&old), known_as(&other));
    assert_eq!(players::merge(&db, &doors(), old.id, new.id).unwrap(), None);
    assert_eq!(known_as(&new), before);
    let dropped = players::merge(&db, &doors(), new.id, other.id).unwrap();
    assert_eq!((dropped, known_as(&other)), (Some(before.0), others));
}

#[test]
fn a_merge_keeps_the_higher_best_in_a_story() {
    let db = database();
    let values_of = |name| Values {
        player: caller(&db, name).id,
        door: "fiction".into(),
    };
    for (name, bests) in [("old", [b"90", b"10"]), ("new", [b"20", b"30"])] {
        values_of(name).set(&db, "best/a", Some(bests[0])).unwrap();
        values_of(name).set(&db, "best/b", Some(bests[1])).unwrap();
    }
    players::merge(
        &db,
        &doors(),
        values_of("old").player,
        values_of("new").player,
    )
    .unwrap();
    let best = |key| values_of("new").get(&db, key).unwrap().unwrap();
    assert_eq!([best("best/a"), best("best/b")], [b"90", b"30"]);
}
