//! Counting a game's moves.
//!
//! A story's own counter is not enough: it may be hidden, it wraps round, and undo turns it back.
//! So each command is counted as it is entered, and the count never falls. The story's counter
//! only adds the turns that a line took beyond those that its punctuation showed.

use serde::{Deserialize, Serialize};

/// It is stored with a place. The default is for a game from before moves were counted.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Moves {
    count: Option<u32>,
    /// The story's own counter, when it was last seen.
    counter: Option<u16>,
    /// What has been counted, and has yet to show on that counter.
    prepaid: u32,
    /// After a restore, the status line shows the old game's counter until the next command.
    is_stale: bool,
}

impl Moves {
    /// For a story at its beginning.
    pub fn start() -> Self {
        Self {
            count: Some(0),
            ..Self::default()
        }
    }

    /// `None` if any part of the game was played without a count.
    pub fn count(&self) -> Option<u32> {
        self.count
    }

    /// Counts a line, or with `None` a single key.
    pub fn enter(&mut self, line: Option<&str>) {
        let moves = line.map_or(1, commands_in);
        self.add(moves);
        (self.prepaid, self.is_stale) = (self.prepaid.saturating_add(moves), false);
    }

    /// Takes in the story's own counter, if it can be seen. A call may end in the middle of a turn.
    pub fn follow(&mut self, counter: Option<u16>, turn_is_over: bool) {
        let Some(counter) = counter.filter(|_| !self.is_stale) else {
            return;
        };
        if let Some(before) = self.counter.replace(counter) {
            let turns = u32::try_from(counter.wrapping_sub(before).cast_signed()).unwrap_or(0);
            self.add(turns.saturating_sub(self.prepaid));
            self.prepaid = self.prepaid.saturating_sub(turns);
        }
        if turn_is_over {
            self.prepaid = 0;
        }
    }

    /// Goes on from a save that took `saved` moves. The higher count stays, since undo can bring
    /// back the game that was left.
    pub fn restore(&mut self, saved: Option<u32>) {
        *self = Self {
            count: self.count.zip(saved).map(|(own, saved)| own.max(saved)),
            is_stale: true,
            ..Self::default()
        };
    }

    fn add(&mut self, moves: u32) {
        self.count = self.count.map(|count| count.saturating_add(moves));
    }
}

/// `1 move`, `66 moves`.
pub fn in_words(moves: i64) -> String {
    let ending = if moves == 1 { "" } else { "s" };
    format!("{} move{ending}", kit::thousands(moves))
}

/// How many commands a parser may find in a line.
fn commands_in(line: &str) -> u32 {
    let line = line
        .to_lowercase()
        .replace(['.', ',', ';', '!', '?'], " then ");
    let words = Vec::from_iter(line.split_whitespace());
    let commands = words.split(|&word| word == "then");
    commands.filter(|words| !words.is_empty()).count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_on_a_line_is_a_move() {
        for (line, moves) in [
            (" ", 0),
            ("take lamp and key.", 1),
            ("n.e.s", 3),
            ("n, THEN e; athens", 3),
        ] {
            assert_eq!(commands_in(line), moves, "{line}");
        }
    }

    #[test]
    fn a_turn_that_a_hang_up_interrupts_is_counted_once() {
        let mut moves = Moves::start();
        moves.follow(Some(0), true);
        moves.enter(Some("n. e"));
        moves.follow(Some(1), false);
        moves.follow(Some(2), true);
        assert_eq!(moves.count(), Some(2));
    }

    #[test]
    fn the_storys_counter_can_add_moves_even_as_it_wraps_but_takes_none_away() {
        let mut moves = Moves::start();
        moves.follow(Some(u16::MAX - 1), true);
        for (line, counter, count) in [("n dann o dann s", 1, 3), ("undo", 0, 4), ("n. e", 2, 6)] {
            moves.enter(Some(line));
            moves.follow(Some(counter), true);
            assert_eq!(moves.count(), Some(count), "{line}");
        }
    }
}
