//! A contestant's moves, as the numbers that replays hold.

use kit::replay::Input;

/// What a contestant does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Spin,
    /// Asks for time to type an answer.
    Solve,
    /// An answer is judged where it is typed, so that nobody else ever sees a near miss.
    Answer {
        is_right: bool,
    },
    /// Calls a consonant or buys a vowel, from A to Z.
    Letter(char),
    /// Shows, in or out of turn, that one whose clock ran out is there again.
    Wake,
}

impl Act {
    const FIRST_LETTER: Input = 4;
    const WAKE: Input = 30;

    pub fn input(self) -> Input {
        match self {
            Self::Spin => 0,
            Self::Solve => 1,
            Self::Answer { is_right } => 2 + Input::from(is_right),
            Self::Letter(letter) => Self::FIRST_LETTER + (letter as Input - 'A' as Input),
            Self::Wake => Self::WAKE,
        }
    }

    pub fn read(input: Input) -> Option<Self> {
        match input {
            0 => Some(Self::Spin),
            1 => Some(Self::Solve),
            2 | 3 => Some(Self::Answer {
                is_right: input == 3,
            }),
            Self::WAKE => Some(Self::Wake),
            _ => (('A'..='Z').nth((input - Self::FIRST_LETTER) as usize)).map(Self::Letter),
        }
    }
}
