//! Which letters look likely, from nothing but what the tiles show.

use std::collections::BTreeSet;
use std::ops::BitOr;
use std::sync::LazyLock;

use crate::list;
use crate::rules::Round;
use crate::view::BLANK;

/// The letters of English phrases, commonest first.
const COMMONEST: &str = "ETAORNISLHCDGMPUBFYWKVXZJQ";

/// The words that a stand-in knows, shortest first. They are not the practice puzzles' own.
static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let phrases = list::BUILT_IN
        .lines()
        .filter_map(|card| card.split(';').next());
    let words = phrases.flat_map(|phrase| phrase.split(' '));
    let words = BTreeSet::from_iter(words.map(|word| (word.len(), word)));
    words.into_iter().map(|(_, word)| word).collect()
});

/// Sorts the words now, so that no stand-in has to in the middle of a match.
pub fn prepare() {
    LazyLock::force(&WORDS);
}

/// All that a contestant can see of a puzzle.
pub struct Sight {
    /// The phrase, with a [`BLANK`] for each hidden letter.
    pub tiles: String,
    pub called: String,
}

impl Sight {
    pub fn of(board: &Round) -> Self {
        let tile = |ch| if board.hides(ch) { BLANK } else { ch };
        Self {
            tiles: board.puzzle.phrase.chars().map(tile).collect(),
            called: board.called.clone(),
        }
    }

    pub fn blanks(&self) -> usize {
        self.tiles.matches(BLANK).count()
    }

    pub fn percent_shown(&self) -> usize {
        let shown = self.tiles.chars().filter(|ch| ch.is_alphabetic()).count();
        100 * shown / (shown + self.blanks()).max(1)
    }

    /// The letters that have not been called, commonest first.
    pub fn commonest(&self) -> Vec<char> {
        let is_open = |letter: &char| !self.called.contains(*letter);
        COMMONEST.chars().filter(is_open).collect()
    }

    /// The same, but first those of the known words that would fit.
    pub fn likeliest(&self) -> Vec<char> {
        const VOTES_PER_WORD: usize = 1 << 16;
        let mut letters = Vec::from_iter(self.commonest().into_iter().map(|it| (it, 0)));
        for tiles in self.tiles.split(' ').filter(|word| word.contains(BLANK)) {
            let first = WORDS.partition_point(|word| word.len() < tiles.len());
            let alike = WORDS[first..]
                .iter()
                .take_while(|it| it.len() == tiles.len());
            let fitting = alike.filter(|word| fits(word, tiles, &self.called));
            let sets =
                Vec::from_iter(fitting.map(|word| word.chars().map(bit).fold(0, u32::bitor)));
            for (letter, votes) in &mut letters {
                let having = sets.iter().filter(|&set| set & bit(*letter) != 0).count();
                *votes += VOTES_PER_WORD * having / sets.len().max(1);
            }
        }
        letters.sort_by_key(|&(_, votes)| std::cmp::Reverse(votes));
        letters.into_iter().map(|(letter, _)| letter).collect()
    }
}

/// A letter's place in a set of them.
fn bit(ch: char) -> u32 {
    u32::from(ch.is_ascii_uppercase()) << (ch as u32 % 32)
}

/// Whether `text` could be what is behind `tiles`.
pub fn fits(text: &str, tiles: &str, called: &str) -> bool {
    let agrees = |(ch, tile): (char, char)| match tile {
        BLANK => ch.is_alphabetic() && !called.contains(ch),
        _ => ch == tile,
    };
    text.len() == tiles.len() && text.chars().zip(tiles.chars()).all(agrees)
}
