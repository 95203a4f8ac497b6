use kit::Dice;

use super::well::{LOCK_DELAY, LOCK_RESETS};
use super::*;
use crate::rules::{DEPTH, Kind, Spin};
use Action::*;

/// A pile from a picture of its lowest rows.
pub fn pile(picture: &str) -> Pile {
    let mut pile = Pile::default();
    for (line, y) in picture.split_whitespace().rev().zip((0..DEPTH).rev()) {
        for (x, _) in (0..).zip(line.chars()).filter(|&(_, ch)| ch == '#') {
            pile.set((x, y), Kind::O);
        }
    }
    pile
}

fn piece(kind: Kind, turn: u8, x: i8, y: i8) -> Piece {
    Piece { kind, turn, x, y }
}

fn well_with(picture: &str, piece: Piece) -> Well {
    let mut well = Well::new(0, 1);
    well.pile = pile(picture);
    assert!(well.put(piece, None, 0));
    well
}

fn drop_feat(well: &mut Well) -> Feat {
    let Step::Locked(feat) = well.act(HardDrop, 0) else {
        panic!("it did not lock");
    };
    well.enter_next(0);
    feat
}

/// Runs the clock, and returns when the piece locks by itself.
fn lock_time(well: &mut Well, until: Millis) -> Option<Millis> {
    while let Some(due) = well.due().filter(|&due| due <= until) {
        if let Step::Locked(_) = well.tick(due) {
            return Some(due);
        }
    }
    None
}

#[test]
fn every_seven_pieces_hold_each_kind_once_and_the_preview_is_true() {
    let mut orders = Vec::new();
    for seed in 0..20 {
        let mut queue = Queue::new(seed);
        for _ in 0..10 {
            let promised = queue.coming()[..7].to_vec();
            let bag = [(); 7].map(|()| queue.deal());
            assert_eq!(promised, bag);
            assert!(Kind::ALL.iter().all(|kind| bag.contains(kind)));
            orders.push(bag.map(|kind| kind as u8));
        }
    }
    orders.sort_unstable();
    orders.dedup();
    assert!(orders.len() > 190);
}

#[test]
fn a_turn_in_the_open_is_undone_by_a_turn_back_or_by_three_more() {
    let open = Pile::default();
    let turn = |piece, spin| open.turn(piece, spin).unwrap().1;
    for start in Kind::ALL.map(|kind| Piece::new(kind).moved(0, 8)) {
        let once = turn(start, Spin::Clockwise);
        assert_eq!(turn(once, Spin::Anticlockwise), start);
        assert_eq!((0..3).fold(once, |it, _| turn(it, Spin::Clockwise)), start);
    }
    let pointing_right = [(5, 1), (4, 0), (4, 1), (4, 2)];
    assert_eq!(piece(Kind::T, 1, 3, 0).squares(), pointing_right);
}

#[test]
fn turns_kick_off_the_walls_and_the_floor() {
    let (open, [right, left]) = (Pile::default(), [Spin::Clockwise, Spin::Anticlockwise]);
    for (from, spin, to) in [
        (piece(Kind::T, 1, -1, 5), right, piece(Kind::T, 2, 0, 5)),
        (piece(Kind::J, 3, 8, 5), left, piece(Kind::J, 2, 7, 5)),
        (piece(Kind::T, 0, 3, 18), right, piece(Kind::T, 1, 2, 17)),
        (piece(Kind::I, 1, -2, 5), left, piece(Kind::I, 0, 0, 5)),
        (piece(Kind::I, 1, 7, 5), right, piece(Kind::I, 2, 6, 5)),
        (piece(Kind::I, 0, 3, 18), right, piece(Kind::I, 1, 4, 16)),
        (piece(Kind::I, 0, 3, 18), left, piece(Kind::I, 3, 2, 16)),
    ] {
        assert_eq!(open.turn(from, spin).map(|it| it.1), Some(to), "{from:?}");
    }
    let shaft = pile(&"#########. ".repeat(8));
    assert_eq!(shaft.turn(piece(Kind::I, 1, 7, 16), right), None);
}

#[test]
fn a_t_turned_into_a_slot_is_a_spin() {
    let double = "####...... ###...#### ####.#####";
    let mut well = well_with(double, piece(Kind::T, 1, 3, 17));
    well.act(Clockwise, 0);
    let feat = drop_feat(&mut well);
    assert_eq!((feat.spin, feat.rows), (Some(TSpin::Full), 2));
    assert_eq!((well.score, feat.attack()), (1200, 4));

    // The triple needs the last kick, two rows down.
    let triple = "##........ #......... #.######## #..####### #.########";
    let mut well = well_with(triple, piece(Kind::T, 0, 1, 15));
    well.act(Clockwise, 0);
    let feat = drop_feat(&mut well);
    assert_eq!((feat.spin, feat.rows), (Some(TSpin::Full), 3));

    let mut well = well_with(".#########", piece(Kind::T, 0, 0, 17));
    well.act(Clockwise, 0);
    let feat = drop_feat(&mut well);
    assert_eq!((feat.spin, feat.rows), (Some(TSpin::Mini), 1));

    // The same place is no spin for a T that fell into it.
    let mut well = well_with(".#########", piece(Kind::T, 0, 0, 5));
    for action in [Clockwise, Left] {
        well.act(action, 0);
    }
    assert_eq!(drop_feat(&mut well).spin, None);
}

#[test]
fn four_rows_chain_back_to_back_and_in_a_combo_until_the_well_is_empty() {
    let upright = |y| piece(Kind::I, 1, 7, y);
    let mut well = well_with(&"#########. ".repeat(8), upright(16));
    well.level = 2;
    assert_eq!((drop_feat(&mut well).attack(), well.score), (4, 1600));
    assert!(well.put(upright(16), None, 0));
    let feat = drop_feat(&mut well);
    assert!(feat.back_to_back && feat.all_clear && feat.combo == 1);
    assert_eq!(well.score, 1600 + 2 * (1200 + 50 + 2000));
    assert_eq!(feat.attack(), 11);

    // A piece that clears nothing ends the combo, and an easy clear ends the chain.
    assert_eq!(drop_feat(&mut well), Feat::default());
    for (rows, is_chained, combo) in [(4, true, 0), (1, false, 1), (4, false, 2)] {
        well.pile = pile(&format!("#......... {}", "#########. ".repeat(rows)));
        assert!(well.put(upright(16), None, 0));
        let feat = drop_feat(&mut well);
        assert_eq!((feat.back_to_back, feat.combo), (is_chained, combo));
    }
}

#[test]
fn each_piece_may_be_held_once() {
    let mut well = Well::new(3, 1);
    let kind = |well: &Well| well.piece().unwrap().kind;
    let (first, second) = (kind(&well), well.queue.coming()[0]);
    well.act(Clockwise, 0);
    well.act(Hold, 0);
    assert_eq!((well.held, kind(&well)), (Some(first), second));
    assert_eq!(well.act(Hold, 0), Step::Blocked);
    drop_feat(&mut well);
    well.act(Hold, 0);
    assert_eq!(well.piece(), Some(Piece::new(first).moved(0, 1)));
}

#[test]
fn a_landed_piece_locks_after_the_delay_which_moves_restart_only_so_often() {
    let mut well = Well::new(0, 1);
    well.act(Sink, 100);
    assert_eq!(well.act(SoftDrop, 500), Step::Blocked);
    assert_eq!(lock_time(&mut well.clone(), 9000), Some(100 + LOCK_DELAY));
    let locked = (1..100).find_map(|step| {
        let locked = lock_time(&mut well, 500 * step);
        well.act([Left, Right][step as usize % 2], 500 * step);
        locked
    });
    assert_eq!(locked, Some(500 * Millis::from(LOCK_RESETS) + LOCK_DELAY));
}

#[test]
fn no_keys_keep_a_piece_up_for_ever_or_put_a_tick_in_the_past() {
    for seed in 0..30 {
        let (mut player, mut dice, mut now) = (Player::new(seed, 9), Dice::new(seed), 0);
        let keys = [Left, Right, Clockwise, Anticlockwise, Clockwise, SoftDrop];
        let keys = &keys[seed as usize % 3..];
        while let Some(due) = player.due() {
            assert!(due >= now && now < 40_000 * (player.well.pieces + 1));
            now = due.min(now + dice.below(150) as Millis);
            if now == due {
                player.tick(now, &mut |_, _| {});
            } else {
                player.press(*dice.pick(keys).unwrap(), now, &mut |_, _| {});
            }
            assert!(
                player
                    .well
                    .piece()
                    .is_none_or(|it| player.well.pile.fits(it))
            );
        }
    }
}

#[test]
fn garbage_lifts_the_pile_and_the_piece_and_stone_never_clears() {
    let mut well = well_with("#.........", piece(Kind::O, 0, 4, 18));
    well.raise(None, 0);
    well.raise(Some(9), 0);
    assert_eq!(well.piece().unwrap().y, 16);
    let column = [17, 18, 19].map(|y| well.pile.get(0, y).unwrap());
    assert_eq!(
        column,
        [Square::Piece(Kind::O), Square::Garbage, Square::Stone]
    );
    assert!(well.put(piece(Kind::I, 1, 7, 15), None, 0));
    assert_eq!(drop_feat(&mut well).rows, 1);
    assert_eq!(well.pile.floor(), 19);
    (0..19).for_each(|_| well.raise(None, 0));
    assert!(well.is_over());
}

/// Feeds keys at their times, and runs the clock on until `end`.
fn type_keys(player: &mut Player, keys: impl IntoIterator<Item = (Millis, Action)>, end: Millis) {
    let run = |player: &mut Player, until| {
        while let Some(due) = player.due().filter(|&due| due <= until) {
            player.tick(due, &mut |_, _| {});
        }
    };
    for (at, action) in keys {
        run(player, at);
        player.press(action, at, &mut |_, _| {});
    }
    run(player, end);
}

/// The keyboards of a phone's pad, of X11, of Windows at its quickest and of a Mac.
const KEYBOARDS: [(Millis, usize); 4] = [(220, 70), (660, 40), (250, 33), (500, 83)];

/// A key that is held down, over a link that adds up to 15 ms to each repeat.
fn held(
    action: Action,
    from: Millis,
    to: Millis,
    keyboard: (Millis, usize),
) -> Vec<(Millis, Action)> {
    let mut dice = Dice::new(from.into());
    let repeats = (from + keyboard.0..to).step_by(keyboard.1);
    let times = [from].into_iter().chain(repeats);
    Vec::from_iter(times.map(|at| (at + dice.below(16) as Millis, action)))
}

#[test]
fn a_held_hard_drop_drops_one_piece_and_taps_drop_one_each() {
    for keyboard in KEYBOARDS {
        let mut player = Player::new(0, 1);
        type_keys(&mut player, held(HardDrop, 500, 4000, keyboard), 4500);
        assert_eq!(player.well.pieces, 1, "{keyboard:?}");
        type_keys(
            &mut player,
            [5000, 5150, 5400].map(|at| (at, HardDrop)),
            5600,
        );
        assert_eq!(player.well.pieces, 4);
    }
}

#[test]
fn a_drop_in_doubt_is_obeyed_before_the_next_key() {
    let mut player = Player::new(0, 1);
    let keys = [(200, Left), (300, HardDrop), (600, HardDrop), (630, Left)];
    type_keys(&mut player, keys, 630);
    let piece = player.well.piece().unwrap();
    assert_eq!(
        (player.well.pieces, piece.x),
        (2, Piece::new(piece.kind).x - 1)
    );
}

#[test]
fn a_hard_drop_just_after_a_piece_locked_by_itself_spares_the_next() {
    for (late, pieces) in [(0, 1), (100, 1), (340, 1), (400, 2)] {
        let mut player = Player::new(0, 1);
        let at = 100 + LOCK_DELAY + late;
        type_keys(&mut player, [(100, Sink), (at, HardDrop)], at + 200);
        assert_eq!(player.well.pieces, pieces, "{late} ms late");
    }
}

#[test]
fn a_held_soft_drop_or_move_is_not_carried_over_to_the_next_piece() {
    for keyboard in KEYBOARDS {
        let mut player = Player::new(0, 1);
        type_keys(&mut player, held(SoftDrop, 100, 8000, keyboard), 8000);
        let row = player.well.piece().unwrap().y;
        assert!(player.well.pieces == 1 && row < 8, "{keyboard:?}");
        type_keys(&mut player, [(8300, Sink)], 8300);
        assert!(player.well.piece().unwrap().y > 12);

        let (mut player, mut keys) = (Player::new(0, 1), held(Left, 110, 9000, keyboard));
        keys.insert(0, (100, Sink));
        let mut keys = keys.into_iter();
        while player.well.pieces == 0 {
            type_keys(&mut player, keys.next(), 0);
        }
        type_keys(&mut player, keys.by_ref().take(2), 0);
        let entered = Piece::new(player.well.piece().unwrap().kind).x;
        assert_eq!(player.well.piece().unwrap().x, entered);
        // Whoever goes on holding it means it.
        type_keys(&mut player, keys.take(20), 0);
        assert_eq!(player.well.piece().unwrap().x, 0);
    }
}

#[test]
fn a_soft_drop_whose_first_repeat_comes_after_the_lock_spares_the_next_piece() {
    for (keyboard, early) in KEYBOARDS.into_iter().flat_map(|it| [(it, 20), (it, 200)]) {
        for action in [SoftDrop, Sink] {
            let (mut player, mut untouched) = (Player::new(0, 1), Player::new(0, 1));
            let landing = [(100, Sink), (100, Left)];
            let keys = held(action, 100 + LOCK_DELAY - early, 3000, keyboard);
            type_keys(&mut player, landing.into_iter().chain(keys), 3100);
            type_keys(&mut untouched, landing, 3100);
            assert_eq!(player.well, untouched.well, "{keyboard:?} {early}");
            type_keys(&mut player, [(3300, action)], 3300);
            assert!(player.well.score > untouched.well.score);
        }
    }
}

#[test]
fn a_piece_that_is_turned_off_the_floor_has_the_whole_delay_when_it_lands_again() {
    let mut well = well_with("", piece(Kind::I, 0, 3, 18));
    well.act(Clockwise, 100);
    well.act(Clockwise, 200);
    let falls = 200 + well.interval();
    assert_eq!(lock_time(&mut well.clone(), 9000), Some(falls + LOCK_DELAY));
    assert_eq!(well.act(SoftDrop, falls - 10), Step::Moved);
    assert_eq!(lock_time(&mut well, 9000), Some(falls - 10 + LOCK_DELAY));
}
