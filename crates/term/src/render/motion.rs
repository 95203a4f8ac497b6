//! Cursor codes: the shortest way from one cell to another.
//!
//! A bare line feed is never used, because some BBSes add a carriage return to it.

use super::Snippet;

/// Moves to `to`, from a place that may be unknown.
pub(super) fn travel(from: Option<(usize, usize)>, (x, y): (usize, usize), out: &mut Vec<u8>) {
    let Some((from_x, from_y)) = from else {
        return absolute(x, y, out);
    };
    if x == 0 && y == from_y + 1 {
        return out.extend_from_slice(b"\r\n");
    }
    let returns = x == 0 && from_x > 0;
    let across = if returns { 1 } else { step_length(from_x, x) };
    if step_length(from_y, y) + across > absolute_length(x, y) {
        return absolute(x, y, out);
    }
    step(from_y, y, [b'A', b'B'], out);
    if returns {
        out.push(b'\r');
    } else {
        step(from_x, x, [b'D', b'C'], out);
    }
}

fn absolute_length(x: usize, y: usize) -> usize {
    let column = if x > 0 {
        1 + Snippet::number(x + 1).len()
    } else {
        0
    };
    3 + Snippet::number(y + 1).len() + column
}

#[inline]
fn absolute(x: usize, y: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(b"\x1b[");
    Snippet::number(y + 1).push(out);
    if x > 0 {
        out.push(b';');
        Snippet::number(x + 1).push(out);
    }
    out.push(b'H');
}

fn step_length(from: usize, to: usize) -> usize {
    match from.abs_diff(to) {
        0 => 0,
        1 => 3,
        distance => 3 + Snippet::number(distance).len(),
    }
}

#[inline]
fn step(from: usize, to: usize, [back, forward]: [u8; 2], out: &mut Vec<u8>) {
    let distance = from.abs_diff(to);
    if distance > 0 {
        out.extend_from_slice(b"\x1b[");
        if distance > 1 {
            Snippet::number(distance).push(out);
        }
        out.push(if to < from { back } else { forward });
    }
}
