//! What the dumb frontend prints, and the settings that change it.

use crate::stories::{QUEST, counting, echoing};
use crate::support::{assert_has, assert_lacks, piped};

/// A reversed status line, a gap of two rows, and two paragraphs.
fn page() -> String {
    echoing(
        r#"split_window 1
        set_window 1
        set_text_style 1
        print "Old Hall"
        set_text_style 0
        set_window 0
        print "^^One.^^Two.^""#,
    )
}

fn shown(flags: &str, input: &str) -> String {
    piped(5, &page(), &format!("-h 8 {flags}"), input)
}

#[test]
fn spans_with_line_types_are_the_default() {
    assert_eq!(shown("", ""), "  Old Hall\n.\n  One.\n\n  Two.\n> >\n");
}

#[test]
fn most_compression_prints_only_lines_with_new_text() {
    assert_eq!(
        shown("-R cm", "x\n"),
        "  Old Hall\n  One.\n  Two.\n> >  Said <x> 13\n> >\n"
    );
}

#[test]
fn no_compression_prints_the_screen_and_then_the_cursors_line() {
    assert_eq!(
        shown("-R cn", ""),
        "  Old Hall\n\n\n  One.\n\n  Two.\n] >\n\n> >\n"
    );
}

#[test]
fn top_lines_can_be_hidden_under_any_compression() {
    for compression in ["cn", "cm", "cs"] {
        let output = shown(&format!("-R {compression} -R ch1"), "");
        assert_lacks(&output, "Old Hall");
        assert_has(&output, "One.");
    }
}

#[test]
fn the_whole_screen_is_shown_on_demand() {
    assert_has(
        &shown("-R ch1", "\\s\n"),
        "> >  Old Hall\n\n\n  One.\n\n  Two.\n] >\n\n> >",
    );
}

#[test]
fn line_numbers_and_line_types_toggle_or_are_set() {
    assert_eq!(
        shown("-R ln -R lt", ""),
        "01 Old Hall\n..\n04 One.\n05\n06 Two.\n07 >\n"
    );
    assert_eq!(
        shown("-R ln1 -R ln1 -R lt1 -R cm", ""),
        "01  Old Hall\n04  One.\n06  Two.\n07> >\n"
    );
    assert_eq!(shown("-R lt0 -R lt0", ""), "Old Hall\n\nOne.\n\nTwo.\n>\n");
}

#[test]
fn reverse_video_has_four_forms() {
    let status = |flags: &str| {
        shown(&format!("-R lt0 {flags}"), "")
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(status("-R rc -R rn"), "Old Hall");
    assert_eq!(status("-R rc"), "OLD HALL");
    assert_has(&status("-R rd"), "O\x08Ol\x08ld\x08d H\x08H");
    assert_eq!(status("-R ro"), status("-R rd"));
    assert_has(&status("-R ru"), "_\x08O_\x08l_\x08d _\x08H");
    assert_eq!(status("-R rb_"), "Old_Hall");
    assert_eq!(status("-R rb= -R rc"), "OLD=HALL");
}

#[test]
fn the_settings_start_as_documented_and_confirm_each_change() {
    let output = shown("", "\\set\n\\sf2.5\n\\vb\n");
    assert_has(
        &output,
        "Reverse video: none\nReverse blanks: ' '\nCompression: spans\nHidden top lines: 0\n\
         Speed factor: 1\nMORE prompts: on\nLine numbers: off\nLine types: on\n\
         Visual bell: on\nPicture boxes: on\n> >Speed factor: 2.5\n> >Visual bell: off\n",
    );
}

#[test]
fn help_names_every_command() {
    let help = shown("", "\\help\n");
    for command in "set s d wN w t rn rc rd ru rbC cn cm cs chN sfX mp ln lt vb pb".split(' ') {
        assert_has(&help, &format!("\\{command} "));
    }
}

#[test]
fn a_bad_command_is_named_and_never_reaches_the_story() {
    for line in [
        "\\zz", "\\ln2", "\\sf-1", "\\chx", "\\rbé!", "\\aé", "a\\q", "a\\",
    ] {
        let output = shown("", &format!("{line}\n"));
        assert_has(&output, "\\help lists them");
        assert_lacks(&output, "Said");
    }
}

#[test]
fn the_status_line_is_mixed_in_with_the_text() {
    let output = piped(3, QUEST, "-w 60", "win\n");
    assert_has(
        &output,
        "> Attic                       Score: 10       Moves: 1\n\nDone.\n>",
    );
}

#[test]
fn text_wraps_at_the_width_after_spaces_and_hyphens() {
    let story = echoing(r#"print "aaaa bbbbb ccc ddd-eeee ffffffffffffff^""#);
    assert_eq!(
        piped(5, &story, "-w 10 -R lt0", ""),
        "aaaa bbbbb\nccc ddd-\neeee\nffffffffff\nffff\n>\n"
    );
}

#[test]
fn more_comes_after_each_screenful_and_takes_a_line() {
    let output = piped(5, &counting(6), "-h 5 -R lt0", "\nx\n");
    assert_eq!(
        output,
        "line 0\nline 1\nline 2\nline 3\n***MORE***line 4\nline 5\n>Said <x> 13\n>\n"
    );
}

#[test]
fn without_more_no_line_is_lost_or_repeated() {
    let expected: String = (0..100).map(|number| format!("line {number}\n")).collect();
    for flags in ["-h 5 -m", "-h 5 -R mp", "-h 255"] {
        assert_eq!(
            piped(5, &counting(100), &format!("{flags} -R lt0"), ""),
            format!("{expected}>\n")
        );
    }
}

#[test]
fn paragraphs_stay_apart_wherever_the_screen_fills() {
    let story = echoing(&"print \"a^b^^\"\n".repeat(9));
    for height in 4..9 {
        let output = piped(5, &story, &format!("-h {height} -m -R lt0"), "");
        assert_eq!(output, "a\nb\n\n".repeat(9) + ">\n", "at height {height}");
    }
}

#[test]
fn text_is_printed_before_it_is_erased_or_covered() {
    assert_has(
        &piped(5, &echoing("print \"Brief.^\"\nerase_window -1"), "", ""),
        "Brief.",
    );
    let covered =
        echoing("print \"Brief.^\"\nsplit_window 1\nset_window 1\nprint \"Status\"\nset_window 0");
    assert_has(&piped(5, &covered, "", ""), "Brief.");
}

#[test]
fn the_bell_is_seen_or_heard() {
    let story = echoing("sound_effect 1");
    assert_eq!(piped(5, &story, "", ""), "[BEEP]\n> >\n");
    assert_eq!(piped(5, &story, "-R vb0", ""), "\x07> >\n");
}

#[test]
fn an_output_line_that_holds_the_cursor_is_marked() {
    let story = ".routine main\nsplit_window 2\nset_window 1\nprint \"Menu\"\nset_cursor 1 2\nread_char 1 -> sp\nrtrue";
    assert_has(&piped(5, story, "", ""), "] Menu\n");
}

#[test]
fn text_that_flows_past_is_never_marked_as_the_cursors_line() {
    assert_lacks(&piped(5, &counting(100), "-h 5 -m", ""), "]");
}

#[test]
fn every_version_plays() {
    for version in 1..=8 {
        let output = piped(
            version,
            ".routine main\nprint \"Hello^\"\nrtrue",
            "-R lt0",
            "",
        );
        assert_eq!(output, "Hello\n", "in version {version}");
    }
}
