//! What every [`Host`] must do, so that a door which passes its tests also works on a board.

use crate::{
    Best, Change, Crown, DoorInfo, Host, HostError, Period, Query, Score, Standing, Tally, Week,
};

/// Panics unless a new host for this door keeps the contract.
pub async fn check(host: &dyn Host, door: &DoorInfo) {
    values_are_stored_listed_and_deleted(host).await;
    a_lock_has_one_holder(host).await;
    for table in door.tables() {
        scores_are_tallied_ranked_and_crowned(host, table).await;
    }
    an_undeclared_mode_is_refused(host, door).await;
    if door.scoring.tally == Tally::Sum {
        a_best_is_paid_once(host).await;
    }
    if door.replays.is_some() {
        a_recording_is_found_from_its_line(host, door).await;
    }
    each_day_has_one_seed(host).await;
}

async fn a_recording_is_found_from_its_line(host: &dyn Host, door: &DoorInfo) {
    for table in door.tables() {
        // It has to head the table, also one in which the least wins.
        let points = table.scoring.merit(1000);
        let mut change = Change::default().score(Score::new(table, host.now(), points));
        change.replay = Some(table.name.as_bytes().into());
        host.commit(change).await.unwrap();
        let query = Query::of(table, Period::AllTime, 2);
        let top = host.standings(query).await.unwrap().top;
        assert_eq!(top[1].replay, None);
        let replay = host.replay(top[0].replay.unwrap()).await.unwrap().unwrap();
        assert_eq!(replay.recording, table.name.as_bytes());
        assert_eq!(
            (replay.figures.points, &replay.table.name),
            (points, &table.name)
        );
    }
    assert!(host.replay(1 << 40).await.unwrap().is_none());
}

async fn each_day_has_one_seed(host: &dyn Host) {
    let today = host.now().date_naive();
    let seed = host.daily_seed(today).await.unwrap();
    assert_ne!(host.daily_seed(today.succ_opt().unwrap()).await, Ok(seed));
    assert_eq!(host.daily_seed(today).await, Ok(seed));
}

async fn an_undeclared_mode_is_refused(host: &dyn Host, door: &DoorInfo) {
    let score = Score {
        mode: Some("undeclared".into()),
        ..Score::new(door, host.now(), 1)
    };
    let refusal = Some(HostError::no_such_mode());
    let winners = host.winners(Week::at(host.now()), score.mode.as_deref());
    assert_eq!(winners.await.err(), refusal);
    let stored = host.commit(Change::default().score(score));
    assert_eq!(stored.await.err(), refusal);
}

async fn a_best_is_paid_once(host: &dyn Host) {
    for points in [5, 15, 15, 10] {
        let mut change = Change::default().score(Score {
            began: host.now(),
            mode: None,
            leaderboard: "z".into(),
            points,
            details: Vec::new(),
            label: None,
        });
        let keys = vec!["best/a".into(), "best/b".into()];
        change.best = Some(Best { keys, points });
        host.commit(change).await.unwrap();
    }
    let query = Query {
        leaderboard: Some("z".into()),
        ..Query::new(Period::AllTime, 5)
    };
    assert_eq!(host.standings(query).await.unwrap().top[0].points, 15);
    assert_eq!(host.load("best/b").await, Ok(Some(b"15".to_vec())));
}

async fn values_are_stored_listed_and_deleted(host: &dyn Host) {
    let change = Change::default()
        .put("a/2", vec![0, 255])
        .put("a/1", vec![]);
    let change = change.put("A/3", vec![1]).put("a/4", vec![1]).delete("a/4");
    host.commit(change).await.unwrap();
    assert_eq!(host.load("a/2").await, Ok(Some(vec![0, 255])));
    assert_eq!(host.load("a/4").await, Ok(None));
    let listed = host.list("a/").await.unwrap();
    let listed: Vec<_> = listed
        .iter()
        .map(|value| (&*value.key, value.bytes))
        .collect();
    assert_eq!(listed, [("a/1", 0), ("a/2", 2)]);
}

async fn a_lock_has_one_holder(host: &dyn Host) {
    let held = host.lock("round").await.unwrap();
    assert!(held.is_some() && host.lock("round").await.unwrap().is_none());
    assert!(host.lock("other").await.unwrap().is_some());
    drop(held);
    assert!(host.lock("round").await.unwrap().is_some());
}

async fn scores_are_tallied_ranked_and_crowned(host: &dyn Host, table: &DoorInfo) {
    let (scoring, mode) = (table.scoring, table.mode_name());
    let (now, week) = (host.now(), Week::at(host.now()));
    let games = [
        (7, "y", 90),
        (0, "y", 30),
        (0, "x", 20),
        (0, "x", 30),
        (0, "y", 20),
        (0, "x", 0),
    ];
    for (number, (days_ago, leaderboard, points)) in (1..).zip(games) {
        let score = Score {
            leaderboard: leaderboard.into(),
            details: vec![number],
            ..Score::new(table, now - chrono::Days::new(days_ago), points)
        };
        host.commit(Change::default().score(score)).await.unwrap();
    }
    // Each is the rank, the leaderboard, the points and the game that reached them.
    let (weekly, all_time) = match scoring.tally {
        Tally::Sum => (["1 x 50 [4]", "2 y 50 [5]"], "1 y 140 [5]"),
        Tally::Best => (["1 y 30 [2]", "2 x 30 [4]"], "1 y 90 [1]"),
        Tally::Least => (["1 x 0 [6]", "2 y 20 [5]"], "1 y 20 [5]"),
    };
    let query = Query::of(table, Period::Week(week), 5);
    assert_eq!(lines(&host.standings(query).await.unwrap().top), weekly);
    for (line, top) in weekly.into_iter().flat_map(|line| [(line, 0), (line, 5)]) {
        let query = Query {
            own_from: line.split(' ').nth(1).map(String::from),
            ..Query::of(table, Period::Week(week), top)
        };
        assert_eq!(
            lines(host.standings(query).await.unwrap().own.as_slice()),
            [line]
        );
    }
    let query = Query {
        leaderboard: Some("y".into()),
        ..Query::of(table, Period::AllTime, 5)
    };
    assert_eq!(lines(&host.standings(query).await.unwrap().top), [all_time]);
    let none = host
        .standings(Query::of(table, Period::AllTime, 0))
        .await
        .unwrap();
    assert!(none.top.is_empty());
    let best = match scoring.tally {
        Tally::Least => weekly[0],
        _ => all_time,
    };
    assert_eq!(lines(none.own.as_slice()), [best]);

    let mut winners: Vec<_> = weekly
        .iter()
        .map(|line| format!("1{}", &line[1..]))
        .collect();
    match scoring.crown {
        Crown::Overall | Crown::MostDays => winners.truncate(1),
        Crown::EachLeaderboard => winners.sort(),
    }
    assert_eq!(lines(&host.winners(week, mode).await.unwrap()), winners);
    assert_eq!(host.winners(week.next(), mode).await, Ok(Vec::new()));
}

fn lines(standings: &[Standing]) -> Vec<String> {
    let line = |s: &Standing| format!("{} {} {} {:?}", s.rank, s.leaderboard, s.points, s.details);
    standings.iter().map(line).collect()
}
