//! What is kept of talk, and what becomes of it when players are merged or removed.

use rusqlite::Connection;

use super::talk::{self, Left};
use super::tests::older_database;
use super::{open, players};
use crate::ids::{Origin, PlayerId, Speaker};

fn board<const N: usize>(names: [&str; N]) -> (Connection, [PlayerId; N]) {
    let mut db = Connection::open_in_memory().unwrap();
    open::prepare(&mut db).unwrap();
    let ids = names.map(|name| players::find_or_add(&db, &Origin::Bbs, name).unwrap().id);
    (db, ids)
}

fn ignored(db: &Connection, player: PlayerId) -> Vec<PlayerId> {
    Vec::from_iter(
        talk::ignored(db, player)
            .unwrap()
            .iter()
            .map(|other| other.id),
    )
}

fn waiting(db: &Connection, player: PlayerId) -> Vec<String> {
    Vec::from_iter(
        talk::waiting(db, player)
            .unwrap()
            .into_iter()
            .map(|line| line.text),
    )
}

#[test]
fn a_database_from_before_talk_opens_and_keeps_its_players() {
    let mut db = older_database(8);
    let [owl, heron] =
        ["Owl", "Heron"].map(|name| players::find_or_add(&db, &Origin::Bbs, name).unwrap().id);
    open::prepare(&mut db).unwrap();
    assert_eq!(talk::leave(&db, owl, heron, "hi"), Ok(Left::Kept));
}

#[test]
fn a_merged_player_is_ignored_by_whoever_ignored_either() {
    let (db, [owl, troll, ogre]) = board(["Owl", "Troll", "Ogre"]);
    for (player, other) in [(owl, troll), (troll, ogre), (troll, owl)] {
        talk::set_ignores(&db, player, other, true).unwrap();
    }
    talk::leave(&db, owl, ogre, "boo").unwrap();
    talk::set_refuses(&db, troll, true).unwrap();
    players::merge(&db, &[], troll, ogre).unwrap();
    assert_eq!(
        (ignored(&db, owl), ignored(&db, ogre)),
        (vec![ogre], vec![owl])
    );
    assert!(talk::refuses(&db, ogre).unwrap() && waiting(&db, owl).is_empty());
    players::remove(&db, ogre).unwrap();
    assert_eq!(ignored(&db, owl), []);
}

#[test]
fn one_sender_cannot_fill_a_players_box() {
    let (db, [owl, troll, heron]) = board(["Owl", "Troll", "Heron"]);
    let kept = (0..40).filter(|_| talk::leave(&db, owl, troll, "boo") == Ok(Left::Kept));
    assert_eq!(kept.count(), 5);
    assert_eq!(talk::leave(&db, owl, heron, "hi"), Ok(Left::Kept));
    talk::set_ignores(&db, owl, troll, true).unwrap();
    assert_eq!(talk::leave(&db, owl, troll, "boo"), Ok(Left::Kept));
    assert_eq!(waiting(&db, owl), ["hi"]);
}

#[test]
fn the_room_keeps_its_latest_lines_and_none_of_a_removed_player() {
    let (db, [troll]) = board(["Troll"]);
    let speaker = Speaker::Player(players::by_id(&db, troll).unwrap().unwrap());
    for number in 0..60 {
        talk::add_to_room(&db, &Speaker::Sysop, &number.to_string()).unwrap();
    }
    talk::add_to_room(&db, &speaker, "boo").unwrap();
    players::remove(&db, troll).unwrap();
    let lines = talk::room(&db).unwrap();
    assert_eq!(
        (lines.len(), &*lines[0].text, &*lines[48].text),
        (49, "11", "59")
    );
}
