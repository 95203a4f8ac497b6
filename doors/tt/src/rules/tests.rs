//! The rules, stepped by hand.

use super::*;

/// A game whose piece has just come inside the well.
fn steering(kind: Kind, turn: u8) -> Tetris {
    let mut game = Tetris::new(1, Spin::Anticlockwise);
    game.piece = Piece::new(kind, turn);
    game.fall();
    game.fall();
    game
}

fn press(game: &mut Tetris, actions: &[Action]) -> Vec<Step> {
    for &action in actions {
        game.press(action);
    }
    std::iter::from_fn(|| game.act()).collect()
}

#[test]
fn three_wide_pieces_turn_anticlockwise_about_the_square_below_the_origin() {
    for kind in [Kind::T, Kind::L, Kind::J] {
        for turn in 0..4 {
            let piece = Piece::new(kind, turn);
            let (x0, y0) = (piece.x, piece.y + 1);
            let mut expected = piece.squares().map(|(x, y)| (x0 + y - y0, y0 - (x - x0)));
            expected.sort_by_key(|&(x, y)| (y, x));
            let turned = piece.turned(Spin::Anticlockwise);
            assert_eq!(turned.squares(), expected);
            assert_eq!(turned.turned(Spin::Clockwise), piece);
        }
    }
}

#[test]
fn a_piece_scores_by_its_kind_and_dropping_adds_nothing() {
    for (kind, points) in Kind::ALL.into_iter().zip([1, 2, 3, 3, 4, 5, 5]) {
        let mut game = steering(kind, 0);
        press(&mut game, &[Action::Drop]);
        assert_eq!((game.score, game.pieces()), (points, 1));
    }
}

#[test]
fn rows_score_ten_each_and_what_is_above_drops_into_their_place() {
    let mut game = steering(Kind::I, 0);
    for y in 16..DEPTH {
        let columns = (0..WIDTH).filter(|&x| x != 5 && (x, y) != (0, 18));
        columns.for_each(|x| game.well.set(x, y, Kind::O));
    }
    game.well.set(9, 15, Kind::Z);
    let [Step::Locked(_, cleared)] = press(&mut game, &[Action::Drop])[..] else {
        panic!("the piece did not lock");
    };
    assert_eq!(cleared.rows().collect::<Vec<_>>(), [16, 17, 19]);
    assert_eq!((game.score, game.rows, game.well.height()), (32, 3, 2));
    assert_eq!(game.well.get(9, 18), Some(Kind::Z));
    assert_eq!(game.well.get(0, 19), None);
}

#[test]
fn keys_wait_until_the_piece_is_inside_and_then_act_four_to_a_row() {
    let mut game = Tetris::new(1, Spin::Anticlockwise);
    game.piece = Piece::new(Kind::I, 0);
    assert_eq!(press(&mut game, &[Action::Left; 5]), []);
    let columns = [(); 3].map(|()| {
        game.fall();
        press(&mut game, &[]);
        game.piece.x
    });
    assert_eq!(columns, [5, 1, 0]);
}

#[test]
fn a_turn_at_the_wall_is_refused_and_still_counts() {
    let mut game = steering(Kind::I, 0);
    game.piece.x = 0;
    assert_eq!(press(&mut game, &[Action::Rotate; 5]), [Step::Blocked; 4]);
}

#[test]
fn a_held_key_leaves_no_long_backlog() {
    let mut game = Tetris::new(1, Spin::Anticlockwise);
    press(&mut game, &[Action::Left; 100]);
    assert_eq!(game.waiting.len(), MAX_REPEATS);
}

#[test]
fn every_piece_takes_a_tenth_of_a_millisecond_off_the_fall() {
    let mut game = Tetris::new(1, Spin::Anticlockwise);
    for (pieces, micros) in [(0, 200_000), (1, 199_900), (500, 150_000), (2500, 0)] {
        game.counts[0] = pieces;
        assert_eq!(game.interval(), Duration::from_micros(micros));
    }
}

#[test]
fn the_game_ends_when_the_pile_reaches_the_top_even_at_the_side() {
    for (top, over) in [(5, false), (4, true)] {
        let mut game = steering(Kind::I, 0);
        game.piece.x = 0;
        (top..DEPTH).for_each(|y| game.well.set(0, y, Kind::O));
        press(&mut game, &[Action::Drop]);
        assert_eq!(game.is_over(), over);
    }
}

#[test]
fn every_level_drops_its_pieces_scores_them_and_leaves_room_to_play() {
    for (seed, level) in (0..10).flat_map(|seed| LEVELS.map(move |level| (seed, level))) {
        let mut game = Tetris::new(seed, Spin::Anticlockwise);
        let pieces = game.opening(level);
        for &piece in &pieces {
            assert!(game.well.fits(piece) && !game.well.fits(piece.moved(0, 1)));
            game.place(piece);
        }
        let points: u32 = pieces.iter().map(|piece| piece.kind.points()).sum();
        assert_eq!(i64::from(game.pieces()), level.abs());
        assert_eq!(game.score, points + 10 * game.rows);
        assert_eq!([game.fall(), game.fall()], [Step::Moved; 2]);
        if !(0..5).contains(&level) {
            assert_eq!(pieces.iter().all(|piece| piece.x == 5), level < 0);
        }
    }
}
