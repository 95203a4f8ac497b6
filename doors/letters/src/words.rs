//! Where the falling words come from: a list, a string to drill, or a recording.

use kit::Dice;

/// The longest word that fits across the sky.
pub const MAX_LENGTH: usize = 78;
const DRILL_LENGTHS: [usize; 5] = [3, 4, 5, 6, 7];
const BONUS_LENGTH: usize = 10;

/// At least one word. They share one string, so a whole dictionary costs little more than its file.
#[derive(Debug)]
pub struct WordList {
    text: Box<str>,
    ends: Box<[u32]>,
}

/// The entries of a file that cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub count: usize,
    pub first_line: usize,
}

impl std::fmt::Display for Skipped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "entries skipped: {}, the first on line {}. A word has at most {MAX_LENGTH} \
             characters, each printable and one column wide",
            self.count, self.first_line
        )
    }
}

impl WordList {
    /// The largest file that is read.
    pub const MAX_BYTES: u64 = 32 << 20;

    /// Reads the words of a file. The error says why the file is no word list.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Option<Skipped>), String> {
        let file = text::decode(bytes);
        if file.contains('\0') {
            return Err("it is not a text file".into());
        }
        let (mut text, mut ends, mut skipped) = (String::new(), Vec::new(), None);
        crate::entries::each(&file, |first_line, word| {
            if is_playable(word) {
                text.push_str(word);
                ends.push(text.len() as u32);
            } else {
                let none_yet = Skipped {
                    count: 0,
                    first_line,
                };
                skipped.get_or_insert(none_yet).count += 1;
            }
        })?;
        if ends.is_empty() {
            return Err("it has no usable words; put one on each line".into());
        }
        let (text, ends) = (text.into(), ends.into());
        Ok((Self { text, ends }, skipped))
    }

    fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[index] as usize]
    }
}

fn is_playable(word: &str) -> bool {
    (1..=MAX_LENGTH).contains(&word.chars().count()) && word.chars().all(text::is_narrow)
}

/// At least one character to practise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drill(Vec<char>);

impl Drill {
    /// Spaces are left out, since they cannot be seen falling. `None` if nothing else is there.
    pub fn new(string: &str) -> Option<Self> {
        let visible = |&ch: &char| text::is_narrow(ch) && !ch.is_whitespace();
        let chars: Vec<char> = string.chars().filter(visible).collect();
        (!chars.is_empty()).then_some(Self(chars))
    }
}

#[derive(Clone, Debug)]
pub enum Source<'a> {
    List(&'a WordList),
    Drill(Drill),
    /// The words that a recorded game drew from its list, the last first.
    Recorded(Vec<String>),
}

impl Source<'_> {
    /// `None` unless every line of `words` can be played.
    pub fn recorded(words: &str) -> Option<Self> {
        let words = words.lines().rev();
        let words = words.map(|word| is_playable(word).then(|| word.to_owned()));
        words.collect::<Option<_>>().map(Self::Recorded)
    }

    /// A word for a normal round.
    pub fn word(&mut self, dice: &mut Dice) -> Vec<char> {
        match self {
            Self::List(list) => list.get(dice.below(list.ends.len())).chars().collect(),
            Self::Drill(Drill(chars)) => {
                let from = chars.iter().cycle().skip(dice.below(chars.len()));
                let length = DRILL_LENGTHS[dice.below(DRILL_LENGTHS.len())];
                from.take(length).copied().collect()
            }
            // Only a damaged recording runs out, and it then gives the wrong score.
            Self::Recorded(words) => words.pop().map_or(vec!['?'], |word| word.chars().collect()),
        }
    }

    /// A random string for a bonus round.
    pub fn bonus_word(&self, dice: &mut Dice) -> Vec<char> {
        let printable = Vec::from_iter('!'..='~');
        let chars = match self {
            Self::List(_) | Self::Recorded(_) => &printable,
            Self::Drill(Drill(chars)) => chars,
        };
        let pick = |_| chars[dice.below(chars.len())];
        (0..BONUS_LENGTH).map(pick).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(list: &WordList) -> Vec<&str> {
        (0..list.ends.len()).map(|index| list.get(index)).collect()
    }

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        let utf16 = "\u{feff}Café\r\nit's\r\nzoo".encode_utf16();
        let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
        for file in [
            "\u{feff}Café\n\n it's\tzoo \n".as_bytes(),
            b"Caf\x82\rit's\rzoo\r\x1a\0\0",
            &utf16,
        ] {
            let (list, skipped) = WordList::parse(file).unwrap();
            assert_eq!((words(&list), skipped), (vec!["Café", "it's", "zoo"], None));
        }
    }

    #[test]
    fn unusable_entries_are_skipped_and_counted() {
        let file = format!("one\n漢字\n{}\n\x1b[2J two", "x".repeat(79));
        let (list, skipped) = WordList::parse(file.as_bytes()).unwrap();
        assert_eq!(words(&list), ["one", "two"]);
        assert_eq!(skipped.map(|s| (s.count, s.first_line)), Some((3, 2)));
    }

    #[test]
    fn the_built_in_list_is_large_and_wholly_usable() {
        let (list, skipped) = WordList::parse(crate::library::BUILT_IN.as_bytes()).unwrap();
        assert!(list.ends.len() >= 2500 && skipped.is_none());
        assert!(words(&list).contains(&"transmogrifier"));
    }

    #[test]
    fn a_drill_wraps_round_its_string_and_jumbles_it_for_the_bonus() {
        let (mut source, mut dice) = (Source::Drill(Drill::new("as df").unwrap()), Dice::new(1));
        for _ in 0..100 {
            let word: String = source.word(&mut dice).into_iter().collect();
            assert!((3..=7).contains(&word.len()) && "asdfasdfasdf".contains(&word));
            let jumble = source.bonus_word(&mut dice);
            assert!(jumble.len() == 10 && jumble.iter().all(|&ch| "asdf".contains(ch)));
        }
    }
}
