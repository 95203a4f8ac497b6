//! What has to stay quick on a large board. Work is counted in the steps of SQLite's own machine,
//! which are the same on any computer.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use kit::{DoorInfo, Moment, Period, Query, Score, Week};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rusqlite::Connection;

use super::tests::{caller, database, older_database};
use super::{bans, greetings, open, players, ratings, replays, scores, standings};

fn steps(db: &mut Connection, work: impl FnOnce(&Connection)) -> usize {
    let count = Arc::new(AtomicUsize::new(0));
    let counter = count.clone();
    let step = move || counter.fetch_add(1, Relaxed) == usize::MAX;
    db.progress_handler(1, Some(step)).unwrap();
    work(db);
    db.progress_handler(0, None::<fn() -> bool>).unwrap();
    count.load(Relaxed)
}

/// Checks that `cost` is less than twice as much at ten times `size`.
#[track_caller]
fn assert_flat(size: usize, cost: impl Fn(usize) -> usize) {
    let (small, large) = (cost(size), cost(10 * size));
    assert!(large < 2 * small, "{small} steps grew to {large}");
}

fn monday() -> Moment {
    "2027-01-04T12:00:00+00:00".parse().unwrap()
}

fn play(db: &Connection, door: &DoorInfo, player: usize, score: Score) -> i64 {
    let (player, token) = (caller(db, &format!("p{player}")), rand::random());
    scores::add(db, door, player.id, &score, token).unwrap();
    token
}

fn on(leaderboard: usize, score: Score) -> Score {
    Score {
        leaderboard: leaderboard.to_string(),
        ..score
    }
}

fn rank(db: &Connection, door: &DoorInfo, query: &Query, player: &str) -> usize {
    let asker = Some(caller(db, player).id);
    let seen = standings::standings(db, door, query, asker).unwrap();
    seen.own.unwrap().rank
}

#[test]
fn ranks_in_a_long_table_stay_true_through_games_merges_and_removals() {
    for door in [&tt::DOOR, &fiction::DOOR] {
        let (db, doors) = (database(), [Arc::new(door.clone())]);
        let mut rng = StdRng::seed_from_u64(1);
        for game in 1..=1500 {
            let score = Score {
                details: vec![rng.random_range(0..3)],
                ..Score::new(door, monday(), rng.random_range(-2..9))
            };
            let [player, other] = [(); 2].map(|()| rng.random_range(0..600));
            play(&db, door, player, on(game % 5 / 4, score));
            let id = |player| caller(&db, &format!("p{player}")).id;
            match game % 90 {
                0 => drop(scores::remove(&db, &doors, game as i64 / 2).unwrap()),
                30 => players::remove(&db, id(other)).unwrap(),
                60 if id(other) != id(player) => {
                    players::merge(&db, &doors, id(other), id(player)).unwrap();
                }
                _ => {}
            }
        }
        for leaderboard in [None, Some("0".to_owned()), Some("1".to_owned())] {
            let query = |top| Query {
                leaderboard: leaderboard.clone(),
                ..Query::of(door, Period::AllTime, top)
            };
            let table = standings::top(&db, door, &query(usize::MAX)).unwrap();
            for line in table.iter().step_by(7) {
                let best = table.iter().find(|best| best.player.id == line.player.id);
                let found = rank(&db, door, &query(0), &line.player.name);
                assert_eq!(found, best.unwrap().standing.rank);
            }
        }
    }
}

#[test]
fn the_last_rank_is_found_without_counting_the_table_even_if_all_tie() {
    for spread in [0, 1] {
        assert_flat(200, |players| {
            let (mut db, door) = (database(), &tt::DOOR);
            for player in 0..players {
                let score = Score::new(door, monday(), 9999 - spread * player as i64);
                play(&db, door, player, score);
            }
            let (query, last) = (Query::new(Period::AllTime, 0), format!("p{}", players - 1));
            steps(&mut db, |db| {
                assert_eq!(rank(db, door, &query, &last), players)
            })
        });
    }
}

#[test]
fn a_table_from_before_the_marks_gets_them_from_a_game_that_betters_nothing() {
    assert_flat(200, |players| {
        let (mut db, door) = (database(), &tt::DOOR);
        for player in 0..players {
            play(&db, door, player, Score::new(door, monday(), 50));
        }
        db.execute_batch("DELETE FROM rank_marks").unwrap();
        play(&db, door, 0, Score::new(door, monday(), 5));
        let (query, last) = (Query::new(Period::AllTime, 0), format!("p{}", players - 1));
        steps(&mut db, |db| {
            assert_eq!(rank(db, door, &query, &last), players)
        })
    });
}

#[test]
fn who_overtook_a_player_is_found_without_reading_all_the_lines_above() {
    assert_flat(1000, |players| {
        let (mut db, door) = (database(), &tt::DOOR);
        db.execute_batch(&format!(
            "WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < {players})
             INSERT INTO players (name, origin, created) SELECT id, 'bbs', 0 FROM ids;
             INSERT INTO scores (door, board, week, player, points, details, began)
             SELECT 'tt', '', '2027-01-04', id, 100 + id, '[]', 0 FROM players;
             INSERT INTO standings (player, door, period, board, points, score)
             SELECT player, door, week, board, points, id FROM scores;"
        ))
        .unwrap();
        play(&db, door, 0, Score::new(door, monday(), 5));
        play(&db, door, 1, Score::new(door, monday(), 6));
        let (own, day) = (caller(&db, "p0").id, monday().date_naive());
        steps(&mut db, |db| {
            let found = greetings::overtaken(db, door, day, own, 0).unwrap();
            assert_eq!((found[0].by.len(), found[0].rank), (1, players + 2));
        })
    });
}

#[test]
fn a_weeks_winners_are_found_without_reading_the_other_lines() {
    assert_flat(30, |players| {
        let (mut db, door) = (database(), &fiction::DOOR);
        for player in 0..players {
            let score = on(player % 3, Score::new(door, monday(), 5));
            play(&db, door, player, score);
        }
        let winners = |db: &Connection| standings::winners(db, door, Week::at(monday())).unwrap();
        steps(&mut db, |db| assert_eq!(winners(db).len(), 3))
    });
}

#[test]
fn past_winners_go_back_fewer_weeks_when_each_has_many_and_no_week_is_cut_short() {
    let (db, door) = (database(), &fiction::DOOR);
    let in_week = |week: u64| monday() + chrono::Days::new(7 * week);
    for week in 0..5 {
        for story in 0..30 {
            play(&db, door, 0, on(story, Score::new(door, in_week(week), 5)));
        }
    }
    let past = standings::past_winners(&db, door, Week::at(in_week(5)), 104, 100).unwrap();
    assert_eq!(past.len(), 4 * 30);
    assert_eq!(past.last().unwrap().0, Week::at(in_week(1)));
}

#[test]
fn pruning_does_not_go_through_all_the_replays_that_are_kept() {
    let costs = [1000, 5000].map(|count| {
        let (mut db, door) = (database(), &tt::DOOR);
        db.execute_batch(&format!(
            "WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id + 1 < {count})
             INSERT INTO players (name, origin, created) SELECT id, 'bbs', 0 FROM ids;
             INSERT INTO scores (door, board, week, player, points, details, began)
             SELECT 'tt', '', '2027-01-04', id, 5, '[]', 0 FROM players;
             INSERT INTO standings (player, door, period, board, points, score)
             SELECT player, door, week, board, points, id FROM scores;
             INSERT INTO replays SELECT id, door, id, x'' FROM scores;"
        ))
        .unwrap();
        let token = play(&db, door, 0, Score::new(door, monday(), 5));
        steps(&mut db, |db| {
            replays::add(db, door, token, Week::at(monday()), b"game").unwrap();
        })
    });
    // Nine times as many are old enough to go.
    assert!(
        (costs[0] + 1..4 * costs[0]).contains(&costs[1]),
        "{costs:?}"
    );
}

#[test]
fn a_new_ban_reads_none_of_those_in_force() {
    assert_flat(50, |count| {
        let mut db = database();
        let add = |db: &Connection, number: usize| {
            let ban = bans::Ban {
                network: std::net::IpAddr::from((number as u32).to_be_bytes()).into(),
                until: number.is_multiple_of(2).then_some(i64::MAX),
                reason: String::new(),
            };
            bans::add(db, &ban).unwrap();
        };
        (1..count).for_each(|number| add(&db, number));
        steps(&mut db, |db| add(db, 0))
    });
}

#[test]
fn a_long_table_from_before_the_marks_has_true_ranks_and_gets_marks_with_its_next_game() {
    let (mut db, door) = (older_database(10), &tt::DOOR);
    for player in 1..=2000 {
        caller(&db, &format!("p{player}"));
    }
    db.execute_batch(
        "INSERT INTO scores (door, board, week, player, points, details, began)
         SELECT 'tt', '', '2027-01-04', id, 9999 - id, '[]', 0 FROM players;
         INSERT INTO standings (player, door, period, board, points, score)
         SELECT player, door, 'all', board, points, id FROM scores;",
    )
    .unwrap();
    open::prepare(&mut db).unwrap();
    let query = Query::new(Period::AllTime, 0);
    let last = |expected| {
        let query = &query;
        move |db: &Connection| assert_eq!(rank(db, door, query, "p2000"), expected)
    };
    let before = steps(&mut db, last(2000));
    play(&db, door, 0, Score::new(door, monday(), 10_000));
    assert!(steps(&mut db, last(2001)) < before / 5);
}

#[test]
fn marks_that_the_first_triggers_counted_stay_right_under_the_quicker_ones() {
    let (mut db, door) = (older_database(11), &tt::DOOR);
    let scores = |db: &Connection, player: usize, points| {
        play(db, door, player, Score::new(door, monday(), points));
    };
    (1..=600).for_each(|player| scores(&db, player, 1000 - player as i64));
    open::prepare(&mut db).unwrap();
    assert!(
        super::value::<i64>(&db, "SELECT 1 FROM rank_marks", [])
            .unwrap()
            .is_some()
    );
    // A newcomer and an old hand pass everyone, and then the second best of the rest is removed.
    scores(&db, 0, 5000);
    scores(&db, 600, 4000);
    db.execute_batch("DELETE FROM players WHERE name = 'p2'")
        .unwrap();
    let query = Query::new(Period::AllTime, 0);
    let ranks = ["p600", "p1", "p300", "p599"].map(|name| rank(&db, door, &query, name));
    assert_eq!(ranks, [2, 3, 301, 600]);
}

const BATTLE: &str = "tt/battle";

fn duel(db: &Connection, winner: usize, loser: usize) {
    let [winner, loser] = [winner, loser].map(|player| caller(db, &format!("p{player}")).id);
    ratings::add(db, BATTLE, &[(winner, 1), (loser, 2)]).unwrap();
}

fn rating_rank(db: &Connection, player: &str) -> usize {
    let seen = ratings::standings(db, BATTLE, 0, Some(caller(db, player).id)).unwrap();
    seen.own.unwrap().rank
}

#[test]
fn ratings_and_points_of_one_kind_of_match_keep_true_ranks_through_merges_and_removals() {
    let (db, mut rng) = (database(), StdRng::seed_from_u64(1));
    let doors = [Arc::new(tt::DOOR.clone())];
    let battle = tt::DOOR.table(Some("battle")).unwrap();
    let id = |player| caller(&db, &format!("p{player}")).id;
    for number in 1..=1500 {
        let [player, other] = [(); 2].map(|()| rng.random_range(0..600));
        if id(player) == id(other) {
            continue;
        }
        duel(&db, player, other);
        play(&db, &tt::DOOR, player, Score::new(battle, monday(), 3));
        match number % 60 {
            0 => players::remove(&db, id(other)).unwrap(),
            30 => drop(players::merge(&db, &doors, id(other), id(player)).unwrap()),
            _ => {}
        }
    }
    let sql = "SELECT DISTINCT period FROM rank_marks WHERE door = ? ORDER BY period";
    let marked: Vec<String> = super::rows(&db, sql, [BATTLE], |row| row.get(0)).unwrap();
    assert_eq!(marked, ["2027-01-04", "all", "rating"]);
    for (rank, line) in (1..).zip(ratings::top(&db, BATTLE, u32::MAX).unwrap()) {
        assert_eq!(rating_rank(&db, &line.player.name), rank);
    }
    let query = |top| Query::of(battle, Period::AllTime, top);
    for line in standings::top(&db, battle, &query(usize::MAX)).unwrap() {
        let found = rank(&db, battle, &query(0), &line.player.name);
        assert_eq!(found, line.standing.rank);
    }
}

#[test]
fn the_last_rating_is_ranked_without_counting_the_others_though_half_of_them_tie() {
    assert_flat(300, |players| {
        let mut db = database();
        (0..players / 2).for_each(|pair| duel(&db, 2 * pair, 2 * pair + 1));
        let last = format!("p{}", players - 1);
        steps(&mut db, |db| assert_eq!(rating_rank(db, &last), players))
    });
}

#[test]
fn ratings_from_before_their_marks_have_true_ranks_and_get_marks_with_the_next_match() {
    let mut db = older_database(12);
    for player in 1..=2000 {
        caller(&db, &format!("p{player}"));
    }
    db.execute_batch(
        "INSERT INTO ratings SELECT id, 'tt/battle', 1400 - id / 10, 1, 0 FROM players;",
    )
    .unwrap();
    open::prepare(&mut db).unwrap();
    let last = |expected| move |db: &Connection| assert_eq!(rating_rank(db, "p2000"), expected);
    let before = steps(&mut db, last(2000));
    duel(&db, 0, 1);
    assert!(steps(&mut db, last(2001)) < before / 5);
}
