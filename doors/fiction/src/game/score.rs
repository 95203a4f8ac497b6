//! Finding the score of a story that keeps it wherever it likes: on its own status line.

use zmachine::Machine;

use crate::model::Model;

/// Releases of the Inform library keep the status line's score and moves in a pair of globals
/// that starts at one of these.
const INFORM_GLOBALS: [u8; 2] = [1, 2];

/// Points and moves.
type Pair = (i16, u16);

/// Follows a story's status line from turn to turn.
#[derive(Default)]
pub struct StatusScore {
    points: Option<i16>,
    /// The story's own count of moves, if it was shown.
    turns: Option<u16>,
    /// The second figure of the bare pair that was last shown.
    moves: Option<u16>,
    /// Whether that figure went up on the last turn.
    rose: bool,
    /// Whether it has behaved as a count of moves, and not as a date or a maximum.
    pub counts_moves: bool,
}

impl StatusScore {
    /// The points that were shown at the end of the last turn.
    pub fn points(&self) -> Option<i16> {
        self.points
    }

    pub fn turns(&self) -> Option<u16> {
        self.turns
    }

    pub fn read(&mut self, machine: &Machine, model: &Model) {
        let pair = |first| {
            (
                machine.global(first).cast_signed(),
                machine.global(first + 1),
            )
        };
        let status = model.status_text().to_lowercase();
        self.read_text(&status, &INFORM_GLOBALS.map(pair));
    }

    /// `kept` is what the story has in the [`INFORM_GLOBALS`].
    fn read_text(&mut self, status: &str, kept: &[Pair]) {
        let bare = bare_pairs(status).last();
        self.follow_moves(bare.map(|pair| pair.1));
        let mut shown = bare_pairs(status).chain(labelled_pairs(status));
        let pair = shown.find(|pair| kept.contains(pair));
        let pair = pair.or(bare.filter(|_| self.counts_moves));
        self.points = after_score(status).or(pair.map(|pair| pair.0));
        self.turns = after_moves(status).or(pair.map(|pair| pair.1));
    }

    /// Moves go up from 0 or 1, and on one turn after another.
    fn follow_moves(&mut self, moves: Option<u16>) {
        let before = std::mem::replace(&mut self.moves, moves);
        let rose = before.is_some() && moves > before;
        self.counts_moves |= rose && (self.rose || (before <= Some(1) && moves <= Some(2)));
        self.rose = rose;
    }
}

/// Reads `score: 15`, and takes the lowest if a high or a top score stands beside it.
fn after_score(status: &str) -> Option<i16> {
    let labelled = status.split("score").skip(1).filter_map(|rest| {
        let rest = rest.trim_start_matches([':', ' ', '░']);
        let is_number = |(at, ch): &(usize, char)| ch.is_ascii_digit() || (*at, *ch) == (0, '-');
        rest[..rest.char_indices().take_while(is_number).count()]
            .parse()
            .ok()
    });
    labelled.min()
}

/// Reads `moves: 80` or `turns: 80`.
fn after_moves(status: &str) -> Option<u16> {
    let (_, rest) = status
        .split_once("moves:")
        .or(status.split_once("turns:"))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// Each word like `15/80`.
fn bare_pairs(status: &str) -> impl Iterator<Item = Pair> {
    status.split_whitespace().filter_map(|word| {
        let (points, moves) = word.split_once('/')?;
        Some((points.parse().ok()?, moves.parse().ok()?))
    })
}

/// Each two figures like those of `punkte: 15  züge: 80`, in whatever words.
fn labelled_pairs(status: &str) -> impl Iterator<Item = Pair> {
    let after_labels = status.split(": ").skip(1);
    let figures = after_labels.map(|rest| rest.split_whitespace().next().unwrap_or_default());
    let pairs = figures.clone().zip(figures.skip(1));
    pairs.filter_map(|(points, moves)| Some((points.parse().ok()?, moves.parse().ok()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_status(status: &str, kept: &[Pair]) -> Option<i16> {
        let mut score = StatusScore::default();
        score.read_text(status, kept);
        score.points()
    }

    /// The points after each of these turns, in a story that keeps them in unknown globals.
    fn in_turn<const N: usize>(statuses: [&str; N]) -> [Option<i16>; N] {
        let mut score = StatusScore::default();
        statuses.map(|status| {
            score.read_text(status, &[]);
            score.points()
        })
    }

    #[test]
    fn a_bare_pair_counts_once_its_second_figure_has_counted_moves() {
        assert_eq!(in_turn(["0/0", "2/1", "2/1"]), [None, Some(2), Some(2)]);
        assert_eq!(in_turn(["30/46", "30/47", "35/48"]), [None, None, Some(35)]);
    }

    #[test]
    fn a_date_or_a_share_of_health_never_counts() {
        assert_eq!(in_turn(["12/25", "12/26", "12/26", "12/27"]), [None; 4]);
        assert_eq!(in_turn(["hp 1/1", "hp 9/20", "hp 12/20"]), [None; 3]);
    }

    #[test]
    fn informs_figures_count_in_any_language() {
        let kept = [(15, 30)];
        assert_eq!(in_status("saal  punkte: 15  züge: 30", &kept), Some(15));
        assert_eq!(in_status("saal  zeit: 15:30", &kept), None);
        assert_eq!(in_status("saal  gold: 15  luft: 99", &kept), None);
    }

    #[test]
    fn a_labelled_score_is_read_whatever_the_story_keeps() {
        assert_eq!(
            in_status(" hall   score: 15   moves: 3", &[(7, 3)]),
            Some(15)
        );
        assert_eq!(in_status(" score room   score:-2/100", &[]), Some(-2));
    }

    #[test]
    fn the_storys_own_moves_are_read_by_their_label_or_beside_its_score() {
        for status in ["score: 5  turns: 30", "punkte: 15  züge: 30", "hall 15/30"] {
            let mut score = StatusScore::default();
            score.read_text(status, &[(15, 30)]);
            assert_eq!(score.turns(), Some(30), "{status}");
        }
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
    fn a_bare_pair_counts_at_once_only_if_the_story_keeps_those_figures() {
        assert_eq!(in_status(" hall   15/80", &[(41, 15), (15, 80)]), Some(15));
        assert_eq!(in_status(" hall   12/25", &[(12, 3)]), None);
        assert_eq!(in_status(" hall   moves: 15", &[(15, 0)]), None);
    }
}
