//! Making ZIP archives byte by byte, so that they can be old-fashioned or wrong.

const DEFLATED: u16 = 8;

#[derive(Clone)]
pub struct Member {
    pub name: Vec<u8>,
    pub method: u16,
    pub flags: u16,
    pub packed: Vec<u8>,
    pub size: u32,
    pub crc: u32,
    /// A Unix mode, or 0 in an archive made under DOS.
    pub mode: u32,
}

impl Member {
    pub fn stored(name: impl AsRef<[u8]>, bytes: &[u8]) -> Self {
        Self {
            name: name.as_ref().to_vec(),
            method: 0,
            flags: 0,
            packed: bytes.to_vec(),
            size: bytes.len() as u32,
            crc: crc32fast::hash(bytes),
            mode: 0,
        }
    }

    /// The member by each method that PKZIP has had, in codes that stand for one byte each.
    pub fn by_every_method(name: &str, bytes: &[u8]) -> Vec<Self> {
        let literals = |width| bytes.iter().map(move |byte| (u32::from(*byte), width));
        let shrunk = bits(literals(9));
        let no_followers = std::iter::repeat_n((0, 6), 256);
        let reduced = bits(no_followers.chain(literals(8)));
        let even_tree = [3, 0xf5, 0xf5, 0xf5, 0xf5];
        let flagged = bits(literals(9).map(|(byte, width)| (byte << 1 | 1, width)));
        let imploded = [&even_tree[..], &even_tree, &flagged].concat();
        let length = bytes.len() as u16;
        let lengths = [length.to_le_bytes(), (!length).to_le_bytes()].concat();
        let deflated = [&[1], &lengths[..], bytes].concat();
        let methods = [
            (1, shrunk),
            (2, reduced.clone()),
            (5, reduced),
            (6, imploded),
            (DEFLATED, deflated.clone()),
            (DEFLATED + 1, deflated),
        ];
        let member = |(method, packed)| Self {
            method,
            packed,
            ..Self::stored(name, bytes)
        };
        methods.into_iter().map(member).collect()
    }
}

/// Values of given widths, lowest bit first.
fn bits(values: impl Iterator<Item = (u32, u32)>) -> Vec<u8> {
    let spread = |(value, width)| (0..width).map(move |bit: u32| (value >> bit & 1u32) as u8);
    let bits: Vec<u8> = values.flat_map(spread).collect();
    let byte = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
    bits.chunks(8).map(byte).collect()
}

pub fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let members = files
        .iter()
        .map(|(name, bytes)| Member::stored(name, bytes));
    zip(&members.collect::<Vec<_>>())
}

/// Every member is dated noon on 15 June 1994.
pub fn zip(members: &[Member]) -> Vec<u8> {
    let shorts = |values: &[u16]| values.iter().flat_map(|it| it.to_le_bytes()).collect();
    let longs = |values: &[u32]| values.iter().flat_map(|it| it.to_le_bytes()).collect();
    let (mut file, mut directory) = (Vec::<u8>::new(), Vec::<u8>::new());
    for member in members {
        let (time, date) = (12 << 11, 14 << 9 | 6 << 5 | 15);
        let common: [Vec<u8>; 3] = [
            shorts(&[10, member.flags, member.method, time, date]),
            longs(&[member.crc, member.packed.len() as u32, member.size]),
            shorts(&[member.name.len() as u16, 0]),
        ];
        let (common, system) = (common.concat(), if member.mode == 0 { 0 } else { 3 });
        let place: Vec<u8> = longs(&[member.mode << 16, file.len() as u32]);
        let head = [b'P', b'K', 1, 2, 20, system];
        directory.extend([&head[..], &common, &[0; 6], &place, &member.name].concat());
        file.extend([&b"PK\x03\x04"[..], &common, &member.name, &member.packed].concat());
    }
    let count = members.len() as u16;
    let end: [Vec<u8>; 4] = [
        b"PK\x05\x06".to_vec(),
        shorts(&[0, 0, count, count]),
        longs(&[directory.len() as u32, file.len() as u32]),
        shorts(&[0]),
    ];
    [file, directory, end.concat()].concat()
}
