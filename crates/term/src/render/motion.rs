//! Cursor codes: the shortest way from one cell to another.
//!
//! A bare line feed is never used, because some BBSes add a carriage return to it.

use super::push_number;

/// Moves to `to`, from a place that may be unknown.
pub(super) fn travel(from: Option<(usize, usize)>, to: (usize, usize), out: &mut Vec<u8>) {
    let start = out.len();
    if let Some(from) = from {
        relative(from, to, out);
        if out.len() - start <= absolute_length(to) {
            return;
        }
        out.truncate(start);
    }
    absolute(to, out);
}

fn absolute_length((x, y): (usize, usize)) -> usize {
    let digits = |number: usize| number.ilog10() as usize + 1;
    3 + digits(y + 1) + if x > 0 { 1 + digits(x + 1) } else { 0 }
}

fn absolute((x, y): (usize, usize), out: &mut Vec<u8>) {
    out.extend_from_slice(b"\x1b[");
    push_number(out, y + 1);
    if x > 0 {
        out.push(b';');
        push_number(out, x + 1);
    }
    out.push(b'H');
}

fn relative((from_x, from_y): (usize, usize), (x, y): (usize, usize), out: &mut Vec<u8>) {
    if x == 0 && y == from_y + 1 {
        out.extend_from_slice(b"\r\n");
        return;
    }
    step(from_y, y, [b'A', b'B'], out);
    if x == 0 && from_x > 0 {
        out.push(b'\r');
    } else {
        step(from_x, x, [b'D', b'C'], out);
    }
}

fn step(from: usize, to: usize, [back, forward]: [u8; 2], out: &mut Vec<u8>) {
    let distance = from.abs_diff(to);
    if distance > 0 {
        out.extend_from_slice(b"\x1b[");
        if distance > 1 {
            push_number(out, distance);
        }
        out.push(if to < from { back } else { forward });
    }
}
