//! A character, a number or a code, in a form that can be added to a frame without a loop or a branch.

/// Fewer bytes than `ROOM`, and in the last place how many they are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Snippet<const ROOM: usize = 4>([u8; ROOM]);

static NUMBERS: [Snippet; 256] = {
    let (mut numbers, mut number) = ([Snippet([0; 4]); _], 0);
    while number < numbers.len() {
        let [hundreds, tens, units] = [number / 100, number / 10 % 10, number % 10];
        let digits = [b'0' + hundreds as u8, b'0' + tens as u8, b'0' + units as u8];
        let zeros = (number < 100) as usize + (number < 10) as usize;
        numbers[number] = Snippet::new(digits.split_at(zeros).1);
        number += 1;
    }
    numbers
};

impl Snippet {
    /// In decimal digits.
    #[inline]
    pub fn number(number: u8) -> Self {
        NUMBERS[usize::from(number)]
    }
}

impl<const ROOM: usize> Snippet<ROOM> {
    pub const fn new(bytes: &[u8]) -> Self {
        assert!(bytes.len() < ROOM);
        let mut snippet = [bytes.len() as u8; ROOM];
        snippet.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
        Self(snippet)
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0[ROOM - 1].into()
    }

    /// Copying all its room and taking some back is quicker than copying only its bytes.
    #[inline]
    pub fn push(self, out: &mut Vec<u8>) {
        let end = out.len() + self.len();
        out.extend_from_slice(&self.0);
        out.truncate(end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_has_its_digits() {
        for number in 0..=255 {
            let mut out = b"[".to_vec();
            Snippet::number(number).push(&mut out);
            assert_eq!(out, format!("[{number}").as_bytes());
        }
    }
}
