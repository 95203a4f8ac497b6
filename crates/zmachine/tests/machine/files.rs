//! Story files, Blorb and picture files.

use doorsrv_zmachine::{Pictures, Size, Story, StoryError, assembler};

const SCREEN: Size = Size {
    width: 80,
    height: 25,
};

fn chunk(name: &[u8; 4], contents: &[u8]) -> Vec<u8> {
    let length = (contents.len() as u32).to_be_bytes();
    [name, &length, contents, &[0][..contents.len() % 2]].concat()
}

pub fn form(kind: &[u8; 4], chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let chunks = chunks
        .iter()
        .flat_map(|(name, contents)| chunk(name, contents));
    chunk(
        b"FORM",
        &kind.iter().copied().chain(chunks).collect::<Vec<_>>(),
    )
}

/// The header and directory of a PC picture file. An entry is a number, a width and a height.
pub fn pc_pictures(flags: u8, entries: &[[u16; 3]]) -> Vec<u8> {
    let mut file = vec![
        1,
        flags,
        0,
        0,
        entries.len() as u8,
        0,
        0,
        0,
        14,
        0,
        0,
        0,
        0,
        0,
        14,
        0,
    ];
    for entry in entries {
        file.extend(
            entry
                .iter()
                .flat_map(|word| word.to_le_bytes())
                .chain([0; 8]),
        );
    }
    file
}

fn bare() -> Vec<u8> {
    assembler::assemble(6, ".routine main")
}

/// A story with a title and three pictures, drawn for 640 by 400.
pub fn blorb() -> Vec<u8> {
    let words = |words: &[u32]| {
        words
            .iter()
            .flat_map(|word| word.to_be_bytes())
            .collect::<Vec<_>>()
    };
    let png = [b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR", &words(&[320, 200])[..]].concat();
    let jpeg = b"\xff\xd8\xff\xe0\0\x04ab\xff\xc0\0\x11\x08\0\x20\0\x50";
    let pictures: [(&[u8; 4], &[u8]); 3] =
        [(b"PNG ", &png), (b"JPEG", jpeg), (b"Rect", &words(&[8, 0]))];
    let mut index = words(&[3]);
    let mut offset = 12 + 8 + 40;
    for (number, (name, contents)) in (1..).zip(pictures) {
        index.extend([b"Pict", &words(&[number, offset])[..]].concat());
        offset += chunk(name, contents).len() as u32;
    }
    let title = b"<story><title>Salt &amp;\n \x1bPepper</title></story>";
    let rest: [(&[u8; 4], &[u8]); 4] = [
        (b"ZCOD", &bare()),
        (b"IFmd", title),
        (b"Reso", &words(&[640, 400])),
        (b"RelN", &[0, 3]),
    ];
    form(
        b"IFRS",
        &[&[(b"RIdx", &index[..])], &pictures[..], &rest].concat(),
    )
}

#[test]
fn a_story_knows_what_it_is() {
    let file = bare();
    let checksum = u16::from_be_bytes([file[0x1c], file[0x1d]]);
    let story = Story::parse(file).unwrap();
    assert_eq!(
        (story.version(), story.release(), story.checksum()),
        (6, 1, checksum)
    );
    assert_eq!((story.serial().as_str(), story.title()), ("000001", None));
}

#[test]
fn a_blorb_gives_a_story_a_clean_title_and_picture_sizes() {
    let story = Story::parse(blorb()).unwrap();
    assert_eq!(story.title(), Some("Salt & Pepper"));
    let pictures = story.pictures().unwrap();
    assert_eq!(**pictures, Pictures::parse(&blorb()).unwrap());
    let sizes = [1, 2, 3, 4].map(|n| {
        pictures
            .size(n, SCREEN)
            .map(|size| (size.width, size.height))
    });
    assert_eq!(sizes, [Some((40, 13)), Some((10, 2)), Some((1, 0)), None]);
    assert_eq!(pictures.release(), 3);
}

#[test]
fn a_file_that_cannot_be_played_says_why() {
    let error = |file: &[u8]| Story::parse(file.to_vec()).unwrap_err();
    assert_eq!(error(b""), StoryError::NotAStory);
    assert_eq!(error(&b"Some notes. ".repeat(20)), StoryError::NotAStory);
    assert_eq!(
        error(&form(b"IFRS", &[(b"GLUL", b"Glul")])),
        StoryError::Glulx
    );
    assert_eq!(error(&form(b"IFRS", &[])), StoryError::NoStoryInBlorb);
    assert_eq!(
        error(&bare()[..100]),
        StoryError::Truncated {
            expected: bare().len(),
            found: 100
        }
    );
}

#[test]
fn pc_pictures_are_scaled_from_their_canvas_and_rounded_half_up() {
    let size = |flags| {
        Pictures::parse(&pc_pictures(flags, &[[7, 100, 20]]))
            .unwrap()
            .size(7, SCREEN)
    };
    assert_eq!(
        size(0x30),
        Some(Size {
            width: 25,
            height: 3
        })
    );
    assert_eq!(
        size(0x38),
        Some(Size {
            width: 13,
            height: 3
        })
    );
}

#[test]
fn a_picture_file_with_half_a_directory_is_refused() {
    let error = Pictures::parse(&pc_pictures(0x30, &[[7, 100, 20]])[..20]).unwrap_err();
    assert!(error.to_string().ends_with("its directory is cut short"));
}
