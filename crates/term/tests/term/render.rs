use proptest::prelude::*;
use term::testing::Emulator;
use term::{Cell, Charset, Color, Display, Look, Rect, Renderer, Screen, Size, Style};

#[derive(Clone, Debug)]
enum Edit {
    Text(usize, usize, String, Style),
    Fill(Rect, char, Style),
    Cursor(Option<(usize, usize)>),
    Scroll,
    Clear,
}

/// The second kind of text has characters that take four bytes in a screen.
fn edit() -> impl Strategy<Value = Edit> {
    let style = || {
        let any =
            (0..16u8, 0..8u8).prop_map(|(a, b)| Color::from_index(a).on(Color::from_index(b)));
        prop_oneof![Just(Style::NORMAL), any]
    };
    let area = (0..80usize, 0..24usize, 1..90usize, 1..25usize)
        .prop_map(|(x, y, w, h)| Rect::new(x, y, w, h));
    prop_oneof![
        8 => (0..80usize, 0..24usize, "[a-c █▀─é]{1,90}|[a Σ⌠]{1,9}", style()).prop_map(|(x, y, t, s)| Edit::Text(x, y, t, s)),
        3 => (area, prop::sample::select(vec![' ', '▒', 'x']), style()).prop_map(|(a, c, s)| Edit::Fill(a, c, s)),
        1 => prop::option::of((0..80usize, 0..24usize)).prop_map(Edit::Cursor),
        3 => Just(Edit::Scroll),
        1 => Just(Edit::Clear),
    ]
}

fn apply(screen: &mut Screen, edit: &Edit) {
    match edit {
        Edit::Text(x, y, text, style) => drop(screen.text(*x, *y, text, *style)),
        Edit::Fill(area, ch, style) => screen.fill(*area, *ch, *style),
        Edit::Cursor(at) => screen.set_cursor(*at),
        Edit::Scroll => screen.scroll(),
        Edit::Clear => screen.clear(),
    }
}

fn frame(renderer: &mut Renderer, screen: &Screen) -> Vec<u8> {
    let mut bytes = Vec::new();
    renderer.render(screen, &mut bytes);
    bytes
}

fn started(look: Look) -> (Renderer, Screen) {
    let (mut renderer, screen) = (
        Renderer::new(look, Size::STANDARD),
        Screen::new(Size::STANDARD, look),
    );
    frame(&mut renderer, &screen);
    (renderer, screen)
}

proptest! {
    #![proptest_config(crate::seeded(96))]

    /// The emulator wraps at once in CP437, and waits in UTF-8.
    #[test]
    fn any_run_of_screens_leaves_exactly_the_last_on_the_terminal(
        frames in prop::collection::vec(prop::collection::vec(edit(), 0..6), 1..10),
        charset in prop::sample::select(vec![Charset::Cp437, Charset::Utf8]),
        (width, height) in prop::sample::select(vec![(80, 24), (80, 24), (80, 25), (100, 40), (106, 14), (100, 25), (40, 16)]),
    ) {
        let (look, size) = (Look::new(Display::Color, charset), Size { width, height });
        let mut emulator = Emulator::new(charset, size);
        let mut renderer = Renderer::new(look, size);
        let mut screen = Screen::new(Size::STANDARD, look);
        for edits in &frames {
            edits.iter().for_each(|edit| apply(&mut screen, edit));
            emulator.feed(&frame(&mut renderer, &screen));
        }
        let corner = (width.min(80) - 1, height.min(24) - 1);
        let (left, top) = (width.saturating_sub(80) / 2, height.saturating_sub(24) / 2);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let on_screen = x.checked_sub(left).zip(y.checked_sub(top)).filter(|&at| at != corner);
            let expected = on_screen.map_or(Cell::BLANK, |(x, y)| screen.get(x, y));
            prop_assert_eq!(emulator.cell(x, y), expected, "at {},{}", x, y);
        }
        let cursor = screen.cursor().filter(|&(x, y)| x < width && y < height);
        let cursor = cursor.map(|(x, y)| (left + x, top + y));
        prop_assert_eq!((!emulator.cursor_is_hidden()).then(|| emulator.cursor()), cursor);
        prop_assert_eq!(frame(&mut renderer, &screen), b"");
    }
}

#[test]
fn text_that_moves_up_is_scrolled_and_not_sent_again() {
    let (mut renderer, mut screen) = started(Look::ANSI);
    for y in 0..23 {
        screen.text(
            0,
            y,
            &format!("{y} is the number of this line. ").repeat(2),
            Style::NORMAL,
        );
    }
    frame(&mut renderer, &screen);
    screen.scroll();
    screen.text(0, 22, "new", Style::NORMAL);
    assert_eq!(frame(&mut renderer, &screen), b"\x1b[255B\r\n\x1b[23Hnew");
}

#[test]
fn mono_uses_only_bold_and_reverse() {
    let (mut renderer, mut screen) = started(Look::new(Display::Mono, Charset::Ascii));
    screen.text(0, 0, "a", Color::LightGreen.ink());
    screen.text(1, 0, "b", Color::Yellow.ink());
    screen.text(2, 0, "╔═", Color::White.on(Color::Blue));
    assert_eq!(frame(&mut renderer, &screen), b"a\x1b[0;1mb\x1b[0;7m+=");
}

#[test]
fn a_bar_that_begins_with_a_blank_is_reversed_in_mono() {
    let (mut renderer, mut screen) = started(Look::new(Display::Mono, Charset::Ascii));
    screen.text(0, 0, " a", Color::White.on(Color::Blue));
    let bytes = frame(&mut renderer, &screen);
    assert_eq!(bytes, b"\x1b[0;7m a");
}

#[test]
fn control_and_wide_characters_never_reach_the_terminal() {
    let (mut renderer, mut screen) = started(Look::new(Display::Color, Charset::Utf8));
    screen.text(0, 0, "\x1b\u{9b}\x18\r漢", Style::NORMAL);
    assert_eq!(frame(&mut renderer, &screen), b"????H");
}
