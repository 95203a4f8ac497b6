use kit::{Look, Rect, Size};

use super::*;
use crate::modern::rules::{Action, Feat, TSpin};
use crate::rules::{DEPTH, ROWS};

fn pages() -> impl Iterator<Item = Size> {
    (32..=80).flat_map(|width| (12..=30).map(move |height| Size::new(width, height)))
}

#[test]
fn at_every_size_the_whole_well_shows_and_no_part_covers_another() {
    for (size, count) in pages().flat_map(|size| (0..=MOST_RIVALS).map(move |it| (size, it))) {
        let layout = Layout::new(size, count);
        let ends = [ROWS.start, DEPTH - 1].map(|y| layout.shaft.place(0, y));
        assert!(ends.iter().all(Option::is_some), "{size:?}");
        let walled = |well: Rect| Rect::new(well.x - 1, well.y, well.width + 2, well.height);
        let mut parts = vec![walled(layout.shaft.inside), layout.hold, layout.next];
        parts.extend(
            [layout.call_out, layout.figures]
                .into_iter()
                .chain(layout.keys),
        );
        let rivals = Vec::from_iter(layout.rivals.into_iter().flatten());
        assert_eq!(rivals.len(), count);
        parts.extend(rivals.iter().flat_map(|it| [walled(it.inside), it.plate]));
        for (index, part) in parts.iter().enumerate() {
            let is_on_page = part.y > 0 && size.holds(Size::new(part.right(), part.bottom()));
            assert!(
                is_on_page && part.width >= 4 && part.height > 0,
                "{size:?} {count} {index}"
            );
            for other in &parts[..index] {
                let beside = other.right() <= part.x || part.right() <= other.x;
                let is_apart = beside || other.bottom() <= part.y || part.bottom() <= other.y;
                assert!(is_apart, "{size:?} {count} {index}");
            }
        }
    }
}

#[test]
fn a_standard_page_shows_one_rival_at_full_size_and_more_at_half() {
    for (count, width) in [(1, 20), (2, 10), (3, 10)] {
        let layout = Layout::new(Size::STANDARD, count);
        assert_eq!(layout.rivals[0].unwrap().inside.width, width);
        assert!(layout.keys.is_some());
    }
}

#[test]
fn the_greatest_feat_is_called_out_as_far_as_there_is_room() {
    let mut well = Well::new(0, 1);
    well.act(Action::Hold, 0);
    let feat = Feat {
        rows: 2,
        spin: Some(TSpin::Full),
        back_to_back: true,
        combo: 3,
        all_clear: false,
    };
    let (points, until) = (1950, 0);
    well.call_out = Some(CallOut {
        feat,
        points,
        until,
    });
    let picture = Picture::new("tt", &well, [("Score", Figure::Count(0)); 4], None);
    for (size, words) in [
        (
            Size::new(40, 25),
            &["T-SPIN", "Double", "B2B", "Combo 3", "+1,950"][..],
        ),
        (Size::SMALLEST, &["T-SPIN", "Double", "B2B", "Combo 3"]),
        (
            Size::STANDARD,
            &["Double", "Back to back", "Combo 3", "+1,950"],
        ),
        (Size::new(3, 2), &[]),
    ] {
        let mut screen = Screen::new(size, Look::ANSI);
        picture.draw(&mut screen, &[]);
        let text = String::from_iter((0..size.height).map(|y| screen.row_text(y)));
        assert!(words.iter().all(|word| text.contains(word)), "{size:?}");
    }
}
