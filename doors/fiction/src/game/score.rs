//! Finding the score of a story that keeps it wherever it likes: on its own status line.

use zmachine::Machine;

use crate::model::Model;

/// Releases of the Inform library keep the status line's score and moves in a pair of globals
/// that starts at one of these.
const INFORM_GLOBALS: [u8; 2] = [1, 2];

/// The points that the player can see that they have.
pub fn shown_score(machine: &Machine, model: &Model) -> Option<i16> {
    if machine.story().version() <= 3 {
        return machine.score();
    }
    let pair = |first| {
        (
            machine.global(first).cast_signed(),
            machine.global(first + 1),
        )
    };
    in_status(
        &model.status_text().to_lowercase(),
        &INFORM_GLOBALS.map(pair),
    )
}

/// Reads `score: 15`, and takes the lowest if a high or a top score stands beside it.
/// A bare `15/80` could be a date, so counts only if it is one of `pairs`.
fn in_status(status: &str, pairs: &[(i16, u16)]) -> Option<i16> {
    let labelled = status.split("score").skip(1).filter_map(|rest| {
        let rest = rest.trim_start_matches([':', ' ', '░']);
        let is_number = |(at, ch): &(usize, char)| ch.is_ascii_digit() || (*at, *ch) == (0, '-');
        rest[..rest.char_indices().take_while(is_number).count()]
            .parse()
            .ok()
    });
    let is_shown = |(points, moves): &&(i16, u16)| {
        let bare = format!("{points}/{moves}");
        status.split_whitespace().any(|word| word == bare)
    };
    labelled
        .min()
        .or_else(|| pairs.iter().find(is_shown).map(|pair| pair.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_labelled_score_is_read_whatever_the_story_keeps() {
        assert_eq!(
            in_status(" hall   score: 15   moves: 3", &[(7, 3)]),
            Some(15)
        );
        assert_eq!(in_status(" score room   score:-2/100", &[]), Some(-2));
    }

    #[test]
    fn a_high_score_is_not_the_players() {
        for status in [
            "score: 5  high score: 900",
            "top score 900  score 5",
            "score: 5  scoreboard",
        ] {
            assert_eq!(in_status(status, &[]), Some(5), "{status}");
        }
    }

    #[test]
    fn a_bare_pair_counts_only_if_the_story_keeps_those_figures() {
        assert_eq!(in_status(" hall   15/80", &[(41, 15), (15, 80)]), Some(15));
        assert_eq!(in_status(" hall   12/25", &[(12, 3)]), None);
        assert_eq!(in_status(" hall   moves: 15", &[(15, 0)]), None);
    }
}
