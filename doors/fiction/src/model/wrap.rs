//! Breaking a line that the story printed into rows, at the places where printing would.

use std::ops::Range;

use super::Cell;
use super::grid::LineEnd;

/// The rows of `line` on a screen `width` wide, of which prose takes only `measure`.
pub fn wrap(line: &[Cell], measure: usize, width: usize) -> Vec<(Range<usize>, LineEnd)> {
    let is_laid_out = line.iter().any(|cell| cell.pen().is_fixed_pitch());
    let measure = if is_laid_out { width } else { measure };
    let (mut rows, mut start) = (Vec::new(), 0);
    while line.len() - start > measure {
        let rest = &line[start..];
        let after_hyphen = |at: usize| rest[at - 1].ch() == '-' && rest[at].ch() != '-';
        let may_end = |&at: &usize| at == rest.len() || rest[at].is_space() || after_hyphen(at);
        // A word that is longer than the measure may go into the margin.
        let in_margin = || (measure..=width.min(rest.len())).find(may_end);
        let end = (1..=measure).rfind(may_end).or_else(in_margin);
        let end = end.unwrap_or(width);
        if end == rest.len() {
            break;
        }
        let blanks = rest[end..].iter().take_while(|cell| cell.is_space());
        let (blanks, row) = (blanks.count(), start..start + end);
        start = row.end + blanks;
        rows.push(match blanks {
            0 => (row, LineEnd::Glued),
            _ => (row, LineEnd::Space),
        });
    }
    rows.push((start..line.len(), LineEnd::Break));
    rows
}

/// `cells` without the blanks at their end that show nothing.
pub fn trim_end(cells: &[Cell]) -> &[Cell] {
    let last = cells.iter().rposition(|cell| cell.shows());
    &cells[..last.map_or(0, |last| last + 1)]
}
