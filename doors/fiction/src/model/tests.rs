//! Whatever a story asks of the screen, the model neither panics nor stalls.

use kit::Size;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use zmachine::{Flow, Op, Picture, Printed, Screen, Window};

use super::{Cell, FrontendNeeds, Hold, LARGEST, Model};

#[derive(Clone, Debug)]
enum Event {
    Print(String),
    Apply(Op),
    Input(String),
    Resize(Size),
    Store,
}

fn op(kind: u8, [a, b, c]: [u16; 3]) -> Op {
    let window = Window::Number(c as u8 % 3);
    let size = zmachine::Size {
        width: a,
        height: b,
    };
    match kind {
        0 => Op::Split(a),
        1 => Op::Select(window),
        2 => Op::EraseWindow(window),
        3 => Op::EraseScreen { unsplit: a == 0 },
        4 => Op::EraseLine(Some(a)),
        5 => Op::SetCursor {
            window,
            row: a,
            column: b,
        },
        6 => Op::TableRow,
        7 => Op::Trace("trace".into()),
        8 => Op::MoveWindow {
            window,
            row: a,
            column: b,
        },
        9 => Op::ResizeWindow { window, size },
        10 => Op::SetMargins {
            window,
            left: a,
            right: b,
        },
        11 => Op::Scroll {
            window,
            rows: a.cast_signed(),
        },
        12 => Op::DrawPicture(Picture {
            number: c,
            row: b,
            column: c,
            size,
        }),
        _ => Op::SetProperty {
            window,
            property: a % 16,
            value: b,
        },
    }
}

fn event() -> impl Strategy<Value = Event> {
    let number = || prop_oneof![6 => 0..20u16, 1 => 0x7ff0..0x8010u16, 1 => 0xfff0..=0xffffu16];
    prop_oneof![
        4 => "[a-cé \n-]{0,60}".prop_map(Event::Print),
        8 => (0..16u8, [number(), number(), number()]).prop_map(|(kind, numbers)| Event::Apply(op(kind, numbers))),
        1 => "[a-c]{0,3}".prop_map(Event::Input),
        1 => (0..40usize, 0..12usize).prop_map(|(width, height)| Event::Resize(Size { width, height })),
        1 => Just(Event::Store),
    ]
}

/// Offers something until it is taken, dealing with each hold as a frontend would.
fn insist(model: &mut Model, mut offer: impl FnMut(&mut Model) -> bool) {
    let taken = (0..500).any(|_| {
        model.begin_slice();
        let taken = offer(model);
        model.mark_shown();
        model.mark_read();
        taken
    });
    assert!(taken, "the model never took it");
}

fn happen(model: &mut Model, event: &Event) {
    match event {
        Event::Print(text) => {
            let mut rest = text.as_str();
            insist(model, |model| match model.print(rest) {
                Printed::All => true,
                Printed::Until(taken, _) => {
                    rest = &rest[taken..];
                    false
                }
            });
        }
        Event::Apply(op) => insist(model, |model| model.apply(op) == Flow::Continue),
        Event::Input(text) => {
            model.begin_input(text);
            model.make_room(6);
            model.echo(&format!("{text}\n"));
        }
        Event::Resize(size) => model.resize(*size, (size.height % 3) as u8),
        Event::Store => {
            let needs = model.needs;
            *model = serde_json::from_slice(&serde_json::to_vec(model).unwrap()).unwrap();
            model.needs = needs;
            if !needs.streams {
                model.keep_scrollback();
            }
        }
    }
}

/// What is stored of a model, and what is not.
fn state(model: &Model) -> (Vec<u8>, Vec<Cell>, String, usize) {
    let cells = (0..model.size().height).flat_map(|y| model.row(y)).copied();
    (
        serde_json::to_vec(model).unwrap(),
        cells.collect(),
        format!("{:?}", model.scrollback),
        model.printed(),
    )
}

#[test]
fn a_few_screenfuls_of_drawing_end_the_slice_and_count_as_printing() {
    let story = zmachine::assembler::story(4, ".routine main\nrtrue");
    let erase = |model: &mut Model| model.apply(&Op::EraseWindow(Window::Number(0))) == Flow::Pause;
    let scroll = |model: &mut Model| model.print("\n") != Printed::All;
    for is_held in [erase, scroll] {
        let mut model = Model::new(&story, LARGEST);
        assert!((0..10).any(|_| is_held(&mut model)));
        assert_eq!(model.hold, Hold::Busy);
        model.begin_slice();
        assert!(model.printed() > 10 && !is_held(&mut model));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn text_comes_out_as_it_would_a_character_at_a_time(
        version in 3..=6u8,
        streams: bool,
        events in proptest::collection::vec((event(), "[a-c -]{0,20}|[a -]"), 0..30),
    ) {
        let story = zmachine::assembler::story(version, ".routine main\nrtrue");
        let mut model = Model::new(&story, Size { width: 16, height: 6 });
        model.needs = FrontendNeeds { pages: true, streams, graphics_font: true };
        happen(&mut model, &Event::Store);
        for (event, text) in &events {
            happen(&mut model, event);
            // An empty text ends any newline routine, as the start of every text does.
            model.print("");
            let mut slow = model.clone();
            let held = text.chars().position(|ch| slow.take(ch).is_some());
            let taken = match model.print(text) {
                Printed::All => text.len(),
                Printed::Until(taken, _) => taken,
            };
            if held.is_none() && !text.is_empty() {
                slow.print("");
            }
            prop_assert_eq!(taken, held.unwrap_or(text.len()));
            prop_assert_eq!(state(&model), state(&slow));
        }
    }

    #[test]
    fn any_output_is_taken_and_the_cursor_stays_on_the_screen(
        version in 3..=6u8,
        streams: bool,
        events in proptest::collection::vec(event(), 0..60),
    ) {
        let story = zmachine::assembler::story(version, ".routine main\nrtrue");
        let mut model = Model::new(&story, Size { width: 16, height: 6 });
        model.needs = FrontendNeeds { pages: true, streams, graphics_font: true };
        happen(&mut model, &Event::Store);
        for event in &events {
            happen(&mut model, event);
            let ((x, y), size) = (model.caret(), model.size());
            prop_assert!(x + model.room() <= size.width && y < size.height);
            prop_assert!(model.past_text().rows.iter().all(|row| row.len() <= size.width));
        }
    }
}
