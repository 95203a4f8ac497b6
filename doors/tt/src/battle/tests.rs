use std::sync::Arc;

use kit::Dice;
use kit::matches::{Contestant, SeatKind};
use kit::replay::Recording;
use kit::testing::{Club, MemoryHost, WINDOWS, enter};
use kit::{Charset, Display, Layout, Look, PlayerKind, Size};

use super::cue::Cue;
use super::recorded::Scribe;
use super::*;
use crate::bot::modern_figure;
use crate::modern::rules::tests::pile;
use crate::modern::rules::{Action, Millis, Piece};
use crate::rules::Kind;

type Seats = Vec<Option<Box<dyn StandIn<Battle>>>>;

fn computers(skills: &[Skill], seed: u64) -> Seats {
    let seat = |(seat, &skill)| Some(BattleDealer.computer(seat, skill, seed));
    skills.iter().enumerate().map(seat).collect()
}

/// Plays a battle out. `feed` gives it each input, and is called with none before each tick.
fn run(
    game: &mut Battle,
    mut seats: Seats,
    mut feed: impl FnMut(&mut Battle, Millis, Option<(usize, Input)>),
) {
    let mut wakes = vec![0; seats.len()];
    while let Some(due) = game.next_tick() {
        let awake = (0..seats.len()).filter(|&seat| seats[seat].is_some() && game.is_playing(seat));
        match awake
            .min_by_key(|&seat| wakes[seat])
            .filter(|&seat| wakes[seat] < due)
        {
            Some(seat) => {
                let now = wakes[seat];
                let deed = seats[seat].as_mut().unwrap().act(duration(now), game);
                wakes[seat] = millis(deed.again);
                if let Some(input) = deed.input {
                    feed(game, now, Some((seat, input)));
                }
            }
            None => feed(game, due, None),
        }
    }
}

fn plainly(game: &mut Battle, now: Millis, deed: Option<(usize, Input)>) {
    match deed {
        Some((seat, input)) => drop(game.input(duration(now), seat, input)),
        None => game.tick(),
    }
}

fn fought(skills: &[Skill], seed: u64) -> Battle {
    let mut game = Battle::start(seed, skills.len(), &Setup::default());
    run(&mut game, computers(skills, seed), plainly);
    game
}

fn drop_piece(game: &mut Battle, seat: usize, now: Millis) {
    assert!(game.input(duration(now), seat, Cue::Act(Action::HardDrop).input()));
}

/// Has a seat clear four rows, and keep some squares.
fn clear_four(game: &mut Battle, seat: usize, now: Millis) {
    let well = game.seats[seat].well_mut();
    well.pile = pile(&format!("#......... {}", "#########. ".repeat(4)));
    assert!(well.put(
        Piece {
            kind: Kind::I,
            turn: 1,
            x: 7,
            y: 10
        },
        None,
        now
    ));
    drop_piece(game, seat, now);
}

#[test]
fn garbage_waits_for_a_second_and_then_rises_with_one_hole() {
    let mut game = Battle::start(1, 2, &Setup::default());
    clear_four(&mut game, 0, 0);
    drop_piece(&mut game, 1, 500);
    assert_eq!(
        (game.seats[1].incoming(999), game.seats[1].incoming(1000)),
        ((0, 4), (4, 4))
    );
    drop_piece(&mut game, 1, 1000);
    let rows = [16, 17, 18, 19].map(|y| game.seats[1].well().pile.row(y));
    assert!(rows == [rows[0]; 4] && rows[0].count_ones() == 9);
    assert!(game.is_playing(1));
    assert_eq!(
        (game.seats[0].sent, game.seats[1].incoming(1000)),
        (4, (0, 0))
    );
}

#[test]
fn an_attack_cancels_what_is_coming_and_sends_the_rest() {
    let mut game = Battle::start(1, 2, &Setup::default());
    clear_four(&mut game, 0, 0);
    clear_four(&mut game, 1, 10);
    assert_eq!((game.seats[1].sent, game.seats[1].incoming(10).1), (0, 0));
    clear_four(&mut game, 1, 20);
    assert_eq!((game.seats[1].sent, game.seats[0].incoming(20).1), (5, 5));
}

#[test]
fn attacks_go_round_the_rivals_who_are_left_and_places_follow_the_exits() {
    let mut game = Battle::start(1, 4, &Setup::default());
    game.retire(duration(0), 3);
    let targets = [(); 3].map(|()| {
        let target = game.target(1);
        clear_four(&mut game, 1, 0);
        target
    });
    assert_eq!(targets, [2, 0, 2].map(Some));
    for seat in [2, 0] {
        while game.is_playing(seat) {
            drop_piece(&mut game, seat, 5000 - seat as Millis);
        }
    }
    assert_eq!(
        [0, 1, 2, 3].map(|seat| game.outcome(seat).place),
        [2, 1, 3, 4]
    );
    assert_eq!((game.due(), game.seats[1].knock_outs), (None, 2));
}

#[test]
fn seats_that_do_nothing_get_the_same_pieces_and_tie() {
    let mut game = Battle::start(5, 3, &Setup::default());
    run(&mut game, vec![None, None, None], plainly);
    assert_eq!(game.seats[0].well(), game.seats[2].well());
    assert_eq!([0, 1, 2].map(|seat| game.place(seat)), [1; 3]);
}

#[test]
fn stone_ends_within_six_minutes_a_battle_that_nobody_can_lose() {
    let mut game = Battle::start(5, 2, &Setup::default());
    (0..2).for_each(|seat| game.seats[seat].well_mut().locks_itself = false);
    run(&mut game, vec![None, None], plainly);
    assert!((350..=360).contains(&game.seconds), "{}", game.seconds);
}

#[test]
fn each_skill_beats_the_one_below_it_at_a_human_pace() {
    for skills in [[Skill::Fair, Skill::Easy], [Skill::Hard, Skill::Fair]] {
        let games = Vec::from_iter((0..8).map(|seed| fought(&skills, seed)));
        let seconds: u32 = games.iter().map(|game| game.seconds).sum();
        for (seat, skill) in skills.into_iter().enumerate() {
            let a_minute = |figure: fn(&rules::Seat) -> u32| {
                60 * games
                    .iter()
                    .map(|game| figure(&game.seats[seat]))
                    .sum::<u32>()
                    / seconds
            };
            let (pieces, sent) = (a_minute(|it| it.well().pieces), a_minute(|it| it.sent));
            println!(
                "{skill:?}: {pieces} pieces and {sent} rows sent a minute, for {} s",
                seconds / 8
            );
            assert!((20..110).contains(&pieces));
        }
        assert!(games.iter().filter(|game| game.place(0) == 1).count() >= 7);
    }
}

/// A battle between two computers, and one of its seats as an opponent in seat 1 of another.
fn recording(skills: [Skill; 2], seat: usize, seed: u64) -> (Battle, Battle, Box<Recorded>) {
    let (mut old, mut scribe) = (Battle::start(seed, 2, &Setup::default()), Scribe::new(seat));
    run(
        &mut old,
        computers(&skills, seed),
        |game, now, deed| match deed {
            Some((seat, input)) => scribe.feed(game, now, seat, input),
            None => scribe.wait(game, now),
        },
    );
    let opponent = Box::new(scribe.finish(&old, 1, seed));
    (
        old,
        Battle::start(seed, 2, &Setup { recorded: Some(1) }),
        opponent,
    )
}

/// Keeps seat 0 in the game, with no attack.
fn beside_a_dummy(game: &mut Battle, now: Millis, deed: Option<(usize, Input)>) {
    game.seats[0].well_mut().locks_itself = false;
    plainly(game, now, deed);
}

#[test]
fn a_recording_that_is_left_alone_plays_and_ends_just_as_the_person_did() {
    for seed in 0..4 {
        let (old, mut new, opponent) = recording([Skill::Fair, Skill::Hard], 0, seed);
        run(&mut new, vec![None, Some(opponent)], beside_a_dummy);
        let (then, now) = (&old.seats[0], &new.seats[1]);
        let facts = |seat: &rules::Seat| (seat.well().pile, seat.well().rows, seat.out_at());
        assert_eq!(facts(then), facts(now));
        assert!(then.is_out() && now.sent >= then.sent);
    }
}

#[tokio::test(start_paused = true)]
async fn a_stored_seat_that_was_played_with_real_keys_is_reproduced() {
    let club = Club::new(&crate::DOOR, &crate::Tt);
    let hosts = ["Ann", "Bob"].map(|name| club.host(name, PlayerKind::Caller));
    let call = |host: &Arc<MemoryHost>| enter(Arc::new(crate::Tt), host.clone(), Look::ANSI).0;
    let [mut ann, mut bob] = hosts.each_ref().map(call);
    for (caller, keys) in [(&mut ann, "bo"), (&mut bob, "b\r")] {
        caller.send(keys).await;
        caller.expect("Talk").await;
    }
    ann.send("\r").await;
    bob.send("\r").await;
    ann.expect("Get ready").await;
    ann.wait(duration(4000)).await;
    let down = ".".repeat(20);
    // The keys, the wait after them, and how many pieces have then locked.
    for (keys, wait, pieces) in [
        ("c,,,x ", 300, 1),
        // This drop is doubted, and is obeyed when no repeat follows.
        (" ", 50, 1),
        ("", 250, 2),
        // This one is obeyed when a hold follows it.
        (" c", 50, 3),
        ("///z", 50, 3),
        // This piece locks by itself.
        (&down, 500, 3),
        ("", 500, 4),
    ] {
        ann.send(keys).await;
        ann.wait(duration(wait)).await;
        assert_eq!(modern_figure(&ann, "Pieces"), Some(pieces), "{keys:?}");
    }
    ann.send("x ".repeat(20)).await;
    ann.expect("Again").await;
    let stored = Recording::from_bytes(&hosts[0].state().recordings[&0]).unwrap();
    let past = Past::<Battle>::read(&stored).unwrap();
    let old = past.study(|_, _, _, _| {});
    let rematch = BattleDealer.recorded(&past, 1, 7);
    let mut new = Battle::start(rematch.seed, 2, &rematch.options);
    run(&mut new, vec![None, Some(rematch.opponent)], beside_a_dummy);
    let facts = |seat: &rules::Seat| {
        let well = seat.well();
        (well.pile, well.held, well.pieces, seat.out_at())
    };
    assert_eq!(facts(&old.seats[past.seat]), facts(&new.seats[1]));
    assert!(new.seats[1].is_out() && new.seats[1].well().held.is_some());
}

#[test]
fn the_meter_shows_garbage_as_ready_on_time_though_nothing_moves() {
    let mut game = Battle::start(1, 2, &Setup::default());
    clear_four(&mut game, 0, 50);
    let seen = |now| {
        let view = Viewpoint {
            seat: 1,
            is_player: true,
            lineup: &[],
            away: &[],
            now: duration(now),
        };
        let meter = picture(&game, &view, None).own.incoming;
        (meter, game.next_frame(view.now))
    };
    assert_eq!(seen(1049), ((0, 4), Some(duration(1050))));
    assert_eq!(seen(1050), ((4, 4), None));
}

#[test]
fn a_recording_of_a_winner_plays_on_after_its_end() {
    let (old, mut new, opponent) = recording([Skill::Hard, Skill::Easy], 0, 1);
    run(&mut new, vec![None, Some(opponent)], beside_a_dummy);
    assert!(new.seats[1].well().rows > old.seats[0].well().rows + 20);
}

#[test]
fn a_stronger_player_buries_a_recording_before_its_time() {
    let (old, mut new, opponent) = recording([Skill::Fair, Skill::Easy], 0, 2);
    let hard = BattleDealer.computer(0, Skill::Hard, 9);
    run(&mut new, vec![Some(hard), Some(opponent)], plainly);
    assert_eq!((old.place(0), new.place(1)), (1, 2));
    assert!(new.seconds < old.seconds && new.seats[1].well().pile.floor() < 20);
}

#[test]
fn any_numbers_are_safe_and_those_that_are_refused_change_nothing() {
    for seed in 0..40 {
        let (mut game, mut dice) = (
            Battle::start(seed, 3, &Setup { recorded: Some(1) }),
            Dice::new(seed),
        );
        let mut now = 0;
        while let Some(due) = game.next_tick() {
            assert!(due >= now);
            now = due.min(now + dice.below(60) as Millis);
            if now == due {
                game.tick();
                continue;
            }
            let most = *dice.pick(&[8, 16, 40, 1 << 20, 1 << 24]).unwrap();
            let (before, input) = (game.clone(), dice.below(most) as Input);
            if !game.input(duration(now), dice.below(4), input) {
                assert_eq!(game, before);
            }
        }
    }
}

#[test]
fn an_updated_screen_equals_a_fresh_one_in_every_window() {
    let name = |name: &str| Contestant {
        name: name.into(),
        tag: Some("CPU".into()),
        kind: SeatKind::Guest,
    };
    let lineup = ["Ann", "Bartholomew the Bold", "Cy", "Di"].map(name);
    let looks = [Look::ANSI, Look::new(Display::Mono, Charset::Ascii)];
    for count in 2..=4 {
        let windows =
            WINDOWS
                .into_iter()
                .chain([Size::new(32, 25), Size::new(80, 23), Size::new(9, 3)]);
        let mut callers = Vec::from_iter(windows.zip(looks.into_iter().cycle()).map(
            |(window, look)| {
                (
                    Screen::new(Layout::page(window), look),
                    BattleControls::new(Options::default()),
                )
            },
        ));
        let skills = &[Skill::Easy, Skill::Hard, Skill::Easy, Skill::Easy][..count];
        let (mut game, mut steps) = (Battle::start(3, count, &Setup::default()), 0);
        run(&mut game, computers(skills, 3), |game, now, deed| {
            plainly(game, now, deed);
            steps += 1;
            if steps % 97 != 0 && !game.is_over() {
                return;
            }
            let away = [false, game.seconds % 40 > 30, false, false];
            let view = Viewpoint {
                seat: 0,
                is_player: true,
                lineup: &lineup,
                away: &away,
                now: duration(now),
            };
            for (screen, controls) in &mut callers {
                controls.update(screen, game, &view);
                let mut fresh = Screen::new(screen.size(), screen.look());
                game.draw(&mut fresh, &view);
                for y in 0..screen.size().height {
                    assert_eq!(screen.row(y), fresh.row(y), "{:?}", screen.size());
                }
            }
        });
    }
}
