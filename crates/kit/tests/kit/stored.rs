//! The formats of stored values.

use kit::{Format, Unreadable};

#[test]
fn a_value_reads_back_only_in_its_own_format() {
    let value = Format(2).wrap(&[b"a", b"b"]);
    assert_eq!(Format(2).body(&value), Ok(&b"ab"[..]));
    assert_eq!(Format(1).body(&value), Err(Unreadable::Newer));
    assert_eq!(Format(3).body(&value), Err(Unreadable::Damaged));
    assert_eq!(Format(1).body(b""), Err(Unreadable::Damaged));
}

#[test]
fn json_from_the_first_release_is_format_one() {
    assert_eq!(Format(1).read_json(b"-15"), Ok(-15));
    assert_eq!(Format(1).to_json(&[1, 2]), b"[1,2]");
    assert_eq!(Format(2).read_json(&Format(2).to_json(&[1, 2])), Ok([1, 2]));
    assert_eq!(Format(2).read_json::<i32>(b"15"), Err(Unreadable::Damaged));
}
