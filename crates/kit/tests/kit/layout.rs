use std::time::Duration;

use kit::testing::{Signal, TestCaller, View, WINDOWS, Watcher};
use kit::widgets::{self, Align, Choice, Entry, Field, Input, Leave, Menu, Table, TableCell};
use kit::{Key, Line, Look, Rect, Screen, Size, Style, Theme, Typing, Visibility};

const MOMENT: Duration = Duration::from_millis(5);

fn corners(screen: &mut Screen) {
    screen.text(0, 0, "top", Style::NORMAL);
    screen.text(0, screen.size().height - 1, "foot", Style::NORMAL);
}

#[tokio::test(start_paused = true)]
async fn a_page_is_centred_in_a_large_window_and_drawn_again_for_a_small_one() {
    let (mut caller, mut term) = TestCaller::with_window(Look::ANSI, Size::new(132, 50));
    tokio::spawn(async move {
        corners(term.new_screen());
        while term.key_or_redraw().await.is_ok() {
            corners(term.new_screen());
        }
    });
    caller.expect("foot").await;
    assert_eq!(
        [caller.find("top"), caller.find("foot")],
        [Some((26, 13)), Some((26, 36))]
    );
    caller.resize(Size::new(40, 12)).await;
    assert_eq!(
        [caller.find("top"), caller.find("foot")],
        [Some((0, 0)), Some((0, 11))]
    );
}

#[tokio::test(start_paused = true)]
#[should_panic(expected = "is cut off")]
async fn text_that_does_not_fit_fails_a_test() {
    let (_caller, mut term) = TestCaller::with_window(Look::ANSI, Size::SMALLEST);
    term.new_screen().text(30, 0, "wide", Style::NORMAL);
    term.pause(MOMENT).await.ok();
}

#[tokio::test(start_paused = true)]
async fn every_line_of_a_long_menu_can_be_reached_by_clicks() {
    for window in WINDOWS {
        let (mut caller, mut term) = TestCaller::with_window(Look::ANSI, window);
        let choosing = tokio::spawn(async move {
            let add = |menu: Menu<usize>, n| menu.item(' ', format!("Door number {n}."), n);
            let mut menu = (1..=120).fold(Menu::new("Doors"), add);
            menu.run(&mut term, |screen| {
                widgets::chrome(screen, "Doors", "{Q} Back")
            })
            .await
        });
        caller.expect("Door number 1.").await;
        for _ in 0..20 {
            if caller.find("number 120.").is_none() {
                caller.click("more").await;
            }
        }
        caller.click("number 120.").await;
        assert_eq!(choosing.await.unwrap(), Ok(120));
    }
}

#[tokio::test(start_paused = true)]
async fn a_question_outlasts_a_resize_and_takes_a_click() {
    for (answer, expected) in [("Yes", true), ("No", false)] {
        let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
        let asking = tokio::spawn(async move {
            let question = "Do you really want to leave this story, and lose your place in it?";
            let answer = widgets::confirm(&mut term, question, !expected).await;
            (answer, term.key_or_redraw().await)
        });
        caller.expect("really").await;
        caller.resize(Size::SMALLEST).await;
        caller.expect_page(&["really", "place", "it?"]).await;
        caller.click(answer).await;
        assert_eq!(asking.await.unwrap(), (Ok(expected), Ok(None)));
    }
}

#[tokio::test(start_paused = true)]
async fn options_fit_every_window_and_change_by_clicks() {
    for window in WINDOWS {
        let (mut caller, mut term) = TestCaller::with_window(Look::ANSI, window);
        let editing = tokio::spawn(async move {
            let (mut level, mut ghost) = (5, false);
            let help = "How many pieces are dropped before you start, to make it harder.";
            let fields = &mut [
                Field::number("Level", &mut level, 0..=9).help(help),
                Field::toggle("Show the ghost", &mut ghost),
            ];
            (
                widgets::options(&mut term, "Options", "Play", fields).await,
                level,
                ghost,
            )
        });
        caller
            .expect_page(&["Level", "Show the ghost", "Off", "harder.", "Play"])
            .await;
        for target in ["»", "»", "«", "ghost", "Off", "Play"] {
            caller.click(target).await;
        }
        assert_eq!(editing.await.unwrap(), (Ok(Choice::Accept), 6, true));
    }
}

#[tokio::test(start_paused = true)]
async fn a_field_is_edited_at_its_cursor_and_asks_for_the_right_keyboard() {
    for (entry, typing) in [(Entry::Text, Typing::Text), (Entry::Secret, Typing::Secret)] {
        let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
        let editing = tokio::spawn(async move {
            let (mut input, field) = (Input::new(entry, 20), Rect::new(0, 0, 5, 1));
            assert_eq!(
                input.edit(&mut term, field, Style::REVERSE).await,
                Ok(Leave::Enter)
            );
            term.pause(MOMENT).await.ok();
            input.text
        });
        caller
            .send("ght Oxl\x1b[D\x7fw\x1b[HNii\x1b[D\x1b[3~\x1b[C\x1b[F!")
            .await;
        assert_eq!(caller.hints().typing, typing);
        caller.send("\r").await;
        assert_eq!(caller.hints().typing, Typing::Keys);
        assert_eq!(editing.await.unwrap(), "Night Owl!");
    }
}

#[test]
fn hints_that_fill_a_thin_window_leave_an_empty_body() {
    let mut screen = Screen::new(Size::new(2, 18), Look::ANSI);
    let keys = "{Space} Change   {Enter} Play   {Q} Back";
    assert_eq!(widgets::chrome(&mut screen, "Options", keys).height, 0);
}

#[test]
fn a_narrow_table_keeps_the_score_and_a_sign_of_the_tag() {
    let mut table = (Table::default()
        .column("Player", Align::Left, 26)
        .flexible())
    .column("Score", Align::Right, 9)
    .column("Words", Align::Right, 0)
    .optional();
    table.row(vec![
        TableCell::name(Style::NORMAL, "The Midnight Wanderer", Some("HUB")),
        (Style::NORMAL, "1,234,567".to_owned()).into(),
        (Style::NORMAL, "42".to_owned()).into(),
    ]);
    let row = |width| table.lines(Theme::BOARD, width)[2].text();
    assert_eq!(row(76), "The Midnight Wanderer [HUB]  1,234,567     42");
    assert_eq!(row(34), "The Midnight Wande [HUB] 1,234,567");
    assert_eq!(row(28), "The Midnight Wand* 1,234,567");
}

#[test]
fn a_line_wraps_between_words_under_its_indent_and_keeps_its_colours() {
    let line = Line::marked(
        "  Press {the big key} at once, unhesitatingly",
        Style::NORMAL,
        Style::BOLD,
    );
    let rows = line.wrap(14);
    let texts = Vec::from_iter(rows.iter().map(Line::text));
    assert_eq!(
        texts,
        [
            "  Press the",
            "  big key at",
            "  once,",
            "  unhesitating",
            "  ly"
        ]
    );
    assert_eq!(rows[1].0[1], (Style::BOLD, "big key".to_owned()));
}

#[tokio::test(start_paused = true)]
async fn watchers_are_sent_away_only_when_there_are_some() {
    for key in ["\x05", "\x17"] {
        let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
        term.set_visibility(Visibility::Public);
        caller.send(key).await;
        assert!(matches!(term.key().await, Ok(Key::Ctrl(_))));
        let (watcher, views) = Watcher::new(Visibility::Public);
        caller.signal(Signal::Watch(watcher)).await;
        assert_eq!(term.key_or_redraw().await, Ok(None));
        term.set_scene(|| corners);
        term.pause(MOMENT).await.unwrap();
        assert!(matches!(*views.borrow(), View::Scene(_)));
        caller.send(key).await;
        term.pause(MOMENT).await.unwrap();
        assert!(matches!(*views.borrow(), View::Refused));
    }
}

#[tokio::test(start_paused = true)]
async fn a_scene_is_drawn_in_the_colours_of_its_door() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    let theme = Theme::new(kit::Color::Red, kit::Color::White);
    term.set_theme(theme);
    term.set_visibility(Visibility::Public);
    let (watcher, views) = Watcher::new(Visibility::Public);
    caller.signal(Signal::Watch(watcher)).await;
    term.key_or_redraw().await.unwrap();
    term.set_scene(|| |screen: &mut Screen| widgets::title_bar(screen, "Game"));
    term.pause(MOMENT).await.unwrap();
    let View::Scene(scene) = views.borrow().clone() else {
        panic!("no scene");
    };
    let mut screen = Screen::new(Size::SMALLEST, Look::ANSI);
    scene(&mut screen);
    assert_eq!(screen.get(1, 0).style(), theme.bar);
}

#[tokio::test(start_paused = true)]
async fn the_thirty_third_watcher_finds_the_game_full() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    term.set_visibility(Visibility::Public);
    let mut audience = Vec::new();
    for _ in 0..33 {
        let (watcher, views) = Watcher::new(Visibility::Public);
        caller.signal(Signal::Watch(watcher)).await;
        term.pause(MOMENT).await.unwrap();
        audience.push(views);
    }
    let full = audience
        .iter()
        .position(|views| matches!(*views.borrow(), View::Full));
    assert_eq!(full, Some(32));
}

#[tokio::test(start_paused = true)]
async fn a_menu_shows_the_fullest_label_that_fits() {
    let (mut caller, mut term) = TestCaller::with_window(Look::ANSI, Size::STANDARD);
    let long = "The Very Long Name of a Door, with Its Maker";
    tokio::spawn(async move {
        let mut menu = Menu::new("Doors")
            .item('1', long, ())
            .or_shorter("The Very Long Name of a Door.")
            .or_shorter("A Door!");
        menu.run(&mut term, |screen| screen.area()).await
    });
    caller.expect(long).await;
    caller.resize(Size::new(40, 25)).await;
    caller.expect("Name of a Door.").await;
    caller.resize(Size::SMALLEST).await;
    caller.expect("A Door!").await;
}

#[tokio::test(start_paused = true)]
async fn a_hosted_doors_last_screen_keeps_its_size_until_ours_replaces_it() {
    let (caller, mut term) = TestCaller::with_window(Look::ANSI, Size::new(48, 38));
    term.begin_relay().await.unwrap();
    term.end_relay();
    term.print("Press a key to go on.");
    term.pause(MOMENT).await.unwrap();
    assert!(caller.hints().hosted);
    term.new_screen();
    term.pause(MOMENT).await.unwrap();
    assert!(!caller.hints().hosted);
}

#[tokio::test(start_paused = true)]
async fn a_narrow_menu_shows_a_remark_whole_or_not_at_all() {
    let (mut caller, mut term) = TestCaller::with_window(Look::ANSI, Size::new(56, 27));
    let remark = "Straight in; scores are not kept";
    tokio::spawn(async move {
        let mut menu = Menu::new("Doors")
            .item('G', "Play as a guest", ())
            .detail(remark);
        menu.run(&mut term, |screen| screen.area()).await
    });
    caller.expect(remark).await;
    caller.resize(Size::new(50, 27)).await;
    caller.expect("Play as a guest").await;
    assert!(!caller.text().contains("Straight"));
}

#[tokio::test(start_paused = true)]
async fn one_long_label_has_only_its_own_remark_cut_but_many_keep_the_remarks_in_line() {
    const LONG: &str = "A label that goes on for most of a row";
    const REMARK: &str = "Words that need much more room than that label leaves";
    for look in [Look::ANSI, Look::PLAIN] {
        for (labels, long_labels, is_whole) in [(4, 1, true), (3, 1, true), (4, 2, false)] {
            let (mut caller, mut term) = TestCaller::with_window(look, Size::STANDARD);
            tokio::spawn(async move {
                let mut menu = Menu::new("Doors");
                for (number, key) in (0..labels).zip('A'..) {
                    let label = if number < long_labels { LONG } else { "Short" };
                    menu = menu.item(key, label, ()).detail(REMARK);
                }
                menu.run(&mut term, |screen| screen.area()).await
            });
            caller.expect(&format!("{LONG}  Words that")).await;
            let text = caller.text();
            assert_eq!(
                text.contains(&format!("Short  {REMARK}")),
                is_whole,
                "{text}"
            );
            assert_eq!(text.contains("Short    "), !is_whole, "{text}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_label_that_fills_its_row_loses_only_its_own_remark() {
    let long = "Label ".repeat(11);
    for look in [Look::ANSI, Look::PLAIN] {
        let (mut caller, mut term) = TestCaller::with_window(look, Size::STANDARD);
        let mut menu = Menu::new("Doors");
        for (key, label) in ('A'..).zip(["One", "Two", "Six", &long]) {
            menu = menu.item(key, label, ()).detail("A remark of some length");
        }
        tokio::spawn(async move { menu.run(&mut term, |screen| screen.area()).await });
        caller.expect(long.trim_end()).await;
        let text = caller.text();
        assert!(text.contains("Six  A remark of some length"), "{text}");
        assert_eq!(text.matches("  A").count(), 3, "{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_listing_leaves_the_title_bar_and_the_hints_alone_at_every_height() {
    for height in 12..=24 {
        let (mut caller, mut term) = TestCaller::with_window(Look::ANSI, Size::new(32, height));
        tokio::spawn(async move {
            let listing = |_| {
                vec![widgets::Listing {
                    title: "Table".into(),
                    headline: "TOP".into(),
                    emblem: kit::art::Emblem::Trophy,
                    theme: Theme::BOARD,
                    caption: String::new(),
                    table: vec![Line::new(Style::NORMAL, "Row")],
                    foot: Vec::new(),
                }]
            };
            widgets::listings(&mut term, "The title", None, listing).await
        });
        caller.expect("Row").await;
        assert!(caller.row(0).contains("The title"), "{}", caller.text());
        assert!(
            caller.row(height - 1).contains("Go on"),
            "{}",
            caller.text()
        );
    }
}
