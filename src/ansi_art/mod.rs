//! A sysop's .ANS file, drawn into a grid so that it can be sent to any terminal.

mod foreign;
mod painter;
mod pen;
mod sauce;

use kit::{Cell, Look, Screen, Size};
use vte::Parser;

use painter::Painter;

pub const WIDTH: usize = 80;
const MAX_ROWS: usize = 500;
/// The pictures that the PC shows for bytes 0 to 31.
const LOW_GLYPHS: &str = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼";

/// Rows of 80 cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Art(pub Vec<[Cell; WIDTH]>);

impl Art {
    /// Reads CP437, Amiga or Unicode art. The error says what to fix.
    pub fn parse(file: &[u8]) -> Result<Self, String> {
        let (body, sauce) = sauce::split(file);
        if sauce.width > WIDTH {
            return Err(format!(
                "it is {} columns wide; redraw it in {WIDTH}",
                sauce.width
            ));
        }
        // An art editor leaves a record or escape codes. Without them it may be from Notepad.
        let is_drawn = body.len() < file.len() || body.contains(&0x1b);
        let code_page = match (sauce.amiga, is_drawn) {
            (true, _) => amiga,
            (false, true) => text::cp437::decode,
            (false, false) => text::windows1252::or_cp437,
        };
        let mut text = text::compose(&text::decode_raw(body, code_page));
        // A return alone stays on its row, unless the file has no other line ends.
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        let (text, mut painter) = (
            String::from_iter(text.chars().map(picture)),
            Painter::new(&sauce),
        );
        Parser::new().advance(&mut painter, text.as_bytes());
        let mut rows = painter.rows;
        while rows.pop_if(|row| *row == [Cell::BLANK; WIDTH]).is_some() {}
        if rows.is_empty() {
            return Err("it shows nothing; save it as ANSI, or remove it".into());
        }
        Ok(Self(rows))
    }

    /// Says where it has a code of another BBS's, which callers would see as it is.
    pub fn foreign_code(&self) -> Option<String> {
        (1..).zip(&self.0).find_map(|(number, row)| {
            let row = String::from_iter(row.map(Cell::ch));
            let (code, owner) = foreign::code_in(&row)?;
            Some(format!(
                "has {code} in row {number}, which looks like a code of {owner}'s and is shown as text; \
                 save it as plain ANSI, or take the code out"
            ))
        })
    }

    /// Its first screenful.
    pub fn to_screen(&self) -> Screen {
        let mut screen = Screen::new(Size::STANDARD, Look::ANSI);
        self.draw(&mut screen, 0, Size::STANDARD.height);
        screen
    }

    /// Draws so many `rows` from its row `first`.
    pub fn draw(&self, screen: &mut Screen, first: usize, rows: usize) {
        for (y, row) in self.0.iter().skip(first).take(rows).enumerate() {
            for (x, &cell) in row.iter().enumerate() {
                screen.set(x, y, cell);
            }
        }
    }
}

/// Latin-1, in which an Amiga draws the soft hyphen too.
fn amiga(bytes: &[u8]) -> String {
    String::from_iter(bytes.iter().copied().map(char::from)).replace('\u{ad}', "-")
}

/// The picture that the PC shows for a control character which it does not obey.
fn picture(ch: char) -> char {
    match ch {
        '\x07'..='\n' | '\x0c' | '\r' | '\x1b' => ch,
        _ => LOW_GLYPHS.chars().nth(ch as usize).unwrap_or(ch),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use kit::Color;

    use super::sauce::{COMMENT_SIZE, RECORD_SIZE};
    use super::*;

    fn sauce(width: u8) -> Vec<u8> {
        let mut record = [b"SAUCE00".as_slice(), &[b' '; RECORD_SIZE - 7]].concat();
        (record[94], record[96], record[97], record[104]) = (1, width, 0, 1);
        [b"COMNT".as_slice(), &[b'c'; COMMENT_SIZE], &record].concat()
    }

    #[test]
    fn colours_moves_and_the_wrap_at_column_80_are_followed() {
        let art = Art::parse(b"\x1b[1;33;44m\xdb\x1b[0m\x1b[78Cab\r\n\x03").unwrap();
        assert_eq!(art.0[0][0], Cell::new('█', Color::Yellow.on(Color::Blue)));
        assert_eq!(
            [art.0[0][79], art.0[1][0], art.0[2][0]].map(Cell::ch),
            ['a', 'b', '♥']
        );
    }

    #[test]
    fn a_sauce_record_gives_the_width_and_is_never_shown() {
        for end in [&b"\x1a"[..], b""] {
            let art = Art::parse(&[b"abc", end, &sauce(2)].concat());
            assert_eq!(art, Art::parse(b"ab\nc"));
        }
        assert!(
            Art::parse(&[&b"a"[..], &sauce(160)].concat())
                .unwrap_err()
                .contains("160 columns")
        );
    }

    fn rows(file: &[u8]) -> Vec<String> {
        let text = |row: &[Cell; WIDTH]| String::from_iter(row.map(Cell::ch)).trim_end().to_owned();
        Art::parse(file).unwrap().0.iter().map(text).collect()
    }

    fn with_sauce(art: &[u8], flags: u8, font: &str) -> Vec<u8> {
        let mut record = sauce(80);
        let at = record.len() - 23;
        record[at] = flags;
        record[at + 1..][..font.len()].copy_from_slice(font.as_bytes());
        [art, b"\x1a", &record].concat()
    }

    #[test]
    fn more_colours_than_sixteen_become_the_nearest() {
        let forms = [
            ("38;5;226", Color::Yellow.ink()),
            ("1;38;5;4;48;5;28", Color::Blue.on(Color::Green)),
            ("38;2;200;0;200;44", Color::Magenta.on(Color::Blue)),
            ("38:2::250:250:250", Color::White.ink()),
            ("38:5:240", Color::DarkGray.ink()),
            ("31m\x1b[1;0;180;180t\x1b[40", Color::Cyan.ink()),
        ];
        for (codes, style) in forms {
            let art = Art::parse(format!("\x1b[{codes}ma").as_bytes()).unwrap();
            assert_eq!(art.0[0][0], Cell::new('a', style), "{codes}");
        }
    }

    #[test]
    fn a_bright_background_becomes_a_block_where_the_cell_allows() {
        let art = b"\x1b[5;43;34m \xb0\xdfa";
        let expected = [
            Cell::new('█', Color::Yellow.ink()),
            Cell::new('▓', Color::Yellow.on(Color::Blue)),
            Cell::new('▄', Color::Yellow.on(Color::Blue)),
            Cell::new('a', Color::Blue.on(Color::Brown)),
        ];
        let forms = [
            with_sauce(art, 1, "IBM VGA"),
            [b"\x1b[?33h", &art[..]].concat(),
            b"\x1b[103;34m \xb0\xdfa".into(),
        ];
        for file in forms {
            assert_eq!(Art::parse(&file).unwrap().0[0][..4], expected);
        }
        assert_eq!(
            Art::parse(art).unwrap().0[0][0],
            Cell::new(' ', Color::Blue.on(Color::Brown))
        );
    }

    #[test]
    fn letters_on_a_bright_background_of_their_own_colour_can_still_be_read() {
        let art = Art::parse(b"\x1b[30;100ma\x1b[34;104mb").unwrap();
        let expected = [
            Cell::new('a', Color::DarkGray.ink()),
            Cell::new('b', Color::LightBlue.on(Color::Blue)),
        ];
        assert_eq!(art.0[0][..2], expected);
    }

    #[test]
    fn a_screen_typed_in_notepad_keeps_its_accents() {
        assert_eq!(rows(b"CAF\xc9 \x96 Jos\xe9\x92s"), ["CAFÉ – José’s"]);
        assert_eq!(rows(b"\xc9\xcd Caf\x82 \xcd\xbb"), ["╔═ Café ═╗"]);
    }

    #[test]
    fn an_amiga_font_means_latin_1_and_no_other_drawing_is_guessed_at() {
        assert_eq!(
            rows(&with_sauce(b"\xab hi \xbb \xaf", 0, "Amiga Topaz 1")),
            ["« hi » ¯"]
        );
        assert_eq!(rows(b"\x1b[0mA\xc9B"), ["A╔B"]);
        assert_eq!(rows(&with_sauce(b"A\xc9B", 0, "")), ["A╔B"]);
        assert_eq!(rows(&with_sauce(b"a\xadb", 0, "Amiga mOsOul")), ["a-b"]);
    }

    #[test]
    fn a_bare_return_stays_on_its_row_and_erasing_erases_what_it_names() {
        let file =
            b"old text\rnew\r\nleft part\x1b[5D\x1b[1K\r\nwhole row\x1b[2K\r\nabcd\x1b[3D\x1b[2X";
        assert_eq!(rows(file), ["new text", "     part", "", "a  d"]);
        assert_eq!(rows(b"abc\ndef\nghi\x1b[2;2H\x1b[J"), ["abc", "d"]);
        assert_eq!(rows(b"abc\ndef\nghi\x1b[2;2H\x1b[1J"), ["", "  f", "ghi"]);
        assert_eq!(rows(b"from\ra Mac\r"), ["from", "a Mac"]);
    }

    #[test]
    fn another_bbss_codes_are_named_and_mere_drawing_is_not() {
        let found = |text: &str| Art::parse(text.as_bytes()).unwrap().foreign_code();
        for code in [
            "|07",
            "|CL",
            "@X1F",
            "@0E@",
            "@ALIAS@",
            "@NAME-L20@",
            "☺h",
            "♥7",
        ] {
            let warning = found(&format!("hello\nsome {code} text")).unwrap();
            assert!(
                warning.starts_with(&format!("has {code} in row 2")),
                "{warning}"
            );
        }
        for art in [
            "|_| @@@@@ |/",
            "sysop@example.org and me@HOME",
            "| 1993 |",
            "@ OOO @",
        ] {
            assert_eq!(found(art), None);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_file_gives_bounded_art_or_an_error(file in r"(\x1b\[[0-9;]{0,9}[A-KXmstu]|\x1b\[[34]8[;:][25][0-9;:]{0,12}m|[a\r\n\t█]){0,200}") {
            prop_assert!(Art::parse(file.as_bytes()).map_or(true, |art| art.0.len() <= MAX_ROWS));
        }
    }
}
