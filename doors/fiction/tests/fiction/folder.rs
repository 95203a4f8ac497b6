//! The files beside a story, and the stories that cannot be offered.

use doorsrv_fiction::BUILT_IN;
use kit::{MemoryFolder, Setup};
use zmachine::assembler::assemble;

use crate::stories::picture_file;
use crate::support::{Board, assert_has, assert_lacks};

fn blorb(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let chunk = |kind: &[u8; 4], body: &[u8]| {
        let length = (body.len() as u32).to_be_bytes();
        [kind, &length, body, &[0][..body.len() % 2]].concat()
    };
    let chunks = chunks.iter().flat_map(|(kind, body)| chunk(kind, body));
    chunk(
        b"FORM",
        &Vec::from_iter(b"IFRS".iter().copied().chain(chunks)),
    )
}

/// Has picture 37.
fn picture_blorb() -> Vec<u8> {
    let index = b"\0\0\0\x01Pict\0\0\0\x25\0\0\0\x24";
    blorb(&[(b"RIdx", index), (b"Rect", b"\0\0\0\x3c\0\0\0\x50")])
}

#[test]
fn play_finds_the_pictures_beside_a_story_file() {
    let story = assemble(
        6,
        ".routine main\ndraw_picture 37 1 1\nset_cursor 12 1\nprint \"Played^\"\nrtrue",
    );
    let play = |name: &str, bytes: &[u8]| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tale.z6");
        std::fs::write(&path, &story).unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let words = format!("-q -R cm {}", path.display());
        let output = Board::new(&[], &[]).pipe(&words, b"").unwrap();
        assert_has(&output, "Played");
        output
    };
    assert_has(&play("tale.blb", &picture_blorb()), "37|");
    assert_has(&play("Tale.BLORB", &picture_blorb()), "37|");
    assert_has(&play("TALE.MG1", &picture_file(&[[37, 60, 80]])), "37|");
    assert_lacks(&play("other.blb", &picture_blorb()), "37|");
    assert_lacks(&play("tale.blb", b"damaged"), "37|");
}

#[test]
fn each_story_that_is_passed_over_is_named() {
    let (glulx, story) = (b"Glul\0\x03\x01\x02", assemble(5, ".routine main\nrtrue"));
    let wrapped = blorb(&[(b"GLUL", glulx)]);
    let mut setup = Setup::new(MemoryFolder::with(&[
        ("a.ulx", glulx),
        ("b.GBLORB", &wrapped),
        ("c.blb", &wrapped),
        ("d.z5", glulx),
        ("e.blorb", &blorb(&[(b"ZCOD", &story)])),
        ("fine.z5", &story),
        ("fine.blb", &picture_blorb()),
        ("spare.blb", &picture_blorb()),
        ("notes.txt", b"Glulx"),
    ]));
    (BUILT_IN.load)(&mut setup);
    setup.warnings.sort_by(|a, b| a.file.cmp(&b.file));
    let files = Vec::from_iter(setup.warnings.iter().map(|warning| &warning.file));
    assert_eq!(files, ["a.ulx", "b.GBLORB", "c.blb", "d.z5", "e.blorb"]);
    for warning in &setup.warnings[..4] {
        assert_has(&warning.message, "a Glulx story");
    }
    assert_has(&setup.warnings[4].message, ".zblorb");
}
