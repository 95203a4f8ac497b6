//! The three fields that open an RLogin call, and whom they name.

use std::io;
use std::net::IpAddr;

use subtle::ConstantTimeEq;
use tokio::io::{AsyncRead, AsyncReadExt};

use crate::config::{RemoteBoard, UserField};

const MAX_FIELD: usize = 256;
const MAX_NAME: usize = 64;

/// Either of the first two fields may be a password, so this is never logged.
pub struct Handshake {
    first: Vec<u8>,
    second: Vec<u8>,
    third: String,
}

/// Why a handshake lets nobody in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Denial {
    #[error("the secret is wrong, or is in the user's field")]
    Secret,
    #[error("the user's field is empty or too long")]
    Name,
    #[error("the user's name has another board's tag")]
    OtherTag,
    #[error("several boards fit; each needs a secret, or to send [TAG]user")]
    Ambiguous,
}

impl Handshake {
    /// Reads the handshake and not a byte more.
    pub async fn read(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<Self> {
        let invalid = || io::Error::new(io::ErrorKind::InvalidData, "not an RLogin handshake");
        if stream.read_u8().await? != 0 {
            return Err(invalid());
        }
        let mut fields = [const { Vec::new() }; 3];
        for field in &mut fields {
            while let byte @ 1.. = stream.read_u8().await? {
                if field.len() == MAX_FIELD {
                    return Err(invalid());
                }
                field.push(byte);
            }
        }
        let [first, second, third] = fields;
        let third = text::clean(&decode(&third)).to_lowercase();
        Ok(Self {
            first,
            second,
            third,
        })
    }

    /// The parts of the third field, without its speed.
    fn parts(&self) -> impl Iterator<Item = &str> {
        self.third
            .split(';')
            .filter_map(|part| part.split('/').next())
            .map(str::trim)
    }

    /// The code after `xtrn=`.
    pub fn door(&self) -> Option<String> {
        let code = self.parts().find_map(|part| part.strip_prefix("xtrn="))?;
        (!code.is_empty()).then(|| code.to_owned())
    }

    /// The terminal's name.
    pub fn terminal(&self) -> Option<String> {
        self.parts()
            .find(|part| !part.is_empty() && !part.starts_with("xtrn="))
            .map(String::from)
    }

    /// The board that is calling, and its user.
    pub(super) fn identify<'a>(
        &self,
        boards: &'a [RemoteBoard],
        address: IpAddr,
    ) -> Result<(&'a RemoteBoard, String), Denial> {
        let allowed = boards.iter().filter(|board| board.allow.contains(address));
        let mut fitting: Vec<&RemoteBoard> =
            allowed.filter(|board| self.knows_secret(board)).collect();
        // A secret is better proof than an address alone.
        if fitting.iter().any(|board| board.secret.is_some()) {
            fitting.retain(|board| board.secret.is_some());
        }
        if fitting.len() > 1 {
            fitting.retain(|board| without_tag(&self.user(board), &board.tag).is_some());
            if fitting.len() != 1 {
                return Err(Denial::Ambiguous);
            }
        }
        let board = *fitting.first().ok_or(Denial::Secret)?;
        let user = self.user(board);
        let name = without_tag(&user, &board.tag).unwrap_or(&user);
        if boards
            .iter()
            .any(|other| other.tag != board.tag && without_tag(name, &other.tag).is_some())
        {
            return Err(Denial::OtherTag);
        }
        if !(1..=MAX_NAME).contains(&name.chars().count()) {
            return Err(Denial::Name);
        }
        Ok((board, name.to_owned()))
    }

    /// The user's field and the secret's.
    fn fields(&self, board: &RemoteBoard) -> (&[u8], &[u8]) {
        match board.user_field {
            UserField::First => (&self.first, &self.second),
            UserField::Second => (&self.second, &self.first),
        }
    }

    fn user(&self, board: &RemoteBoard) -> String {
        text::clean(&decode(self.fields(board).0))
    }

    fn knows_secret(&self, board: &RemoteBoard) -> bool {
        let given = self.fields(board).1;
        board
            .secret
            .as_ref()
            .is_none_or(|secret| secret.as_bytes().ct_eq(given).into())
    }
}

fn decode(field: &[u8]) -> String {
    str::from_utf8(field).map_or_else(|_| text::cp437::decode(field), str::to_owned)
}

/// What follows `[TAG]`, if `user` begins with this one.
fn without_tag<'a>(user: &'a str, tag: &str) -> Option<&'a str> {
    let (claimed, name) = user.strip_prefix('[')?.split_once(']')?;
    claimed
        .trim()
        .eq_ignore_ascii_case(tag)
        .then(|| name.trim())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Networks;

    fn board(tag: &str, secret: Option<&str>, user_field: UserField) -> RemoteBoard {
        RemoteBoard {
            door: None,
            tag: tag.into(),
            allow: Networks::loopback(),
            secret: secret.map(String::from),
            user_field,
        }
    }

    async fn handshake(fields: [&str; 3]) -> Handshake {
        Handshake::read(&mut format!("\0{}\0", fields.join("\0")).as_bytes())
            .await
            .unwrap()
    }

    async fn who(boards: &[RemoteBoard], first: &str, second: &str) -> Result<String, Denial> {
        let (board, name) = handshake([first, second, ""])
            .await
            .identify(boards, [127, 0, 0, 1].into())?;
        Ok(format!("{}:{name}", board.tag))
    }

    #[tokio::test]
    async fn the_secret_picks_the_board_and_the_boards_setting_picks_the_field() {
        let boards = [
            board("A", Some("one"), UserField::Second),
            board("B", Some("two"), UserField::First),
        ];
        assert_eq!(who(&boards, "one", "[a] Owl").await, Ok("A:Owl".into()));
        assert_eq!(who(&boards, "Owl", "two").await, Ok("B:Owl".into()));
        assert_eq!(who(&boards, "two", "Owl").await, Err(Denial::Secret));
        assert_eq!(who(&boards, "one", "[A]").await, Err(Denial::Name));
    }

    #[tokio::test]
    async fn no_board_can_speak_for_anothers_players() {
        let boards = [
            board("A", None, UserField::Second),
            board("B", Some("two"), UserField::Second),
        ];
        assert_eq!(who(&boards, "", "[B]Owl").await, Err(Denial::OtherTag));
        assert_eq!(who(&boards, "", "[A][B]Owl").await, Err(Denial::OtherTag));
        assert_eq!(who(&boards, "two", "[A]Owl").await, Err(Denial::OtherTag));
        assert_eq!(who(&boards, "", "[HUB]Owl").await, Ok("A:[HUB]Owl".into()));
    }

    #[tokio::test]
    async fn boards_that_share_an_address_and_have_no_secret_must_send_their_tags() {
        let boards = [
            board("A", None, UserField::Second),
            board("B", None, UserField::Second),
        ];
        assert_eq!(who(&boards, "", "[B]Owl").await, Ok("B:Owl".into()));
        assert_eq!(who(&boards, "", "Owl").await, Err(Denial::Ambiguous));
    }

    #[tokio::test]
    async fn the_third_field_gives_a_door_a_terminal_or_both() {
        let cases = [
            ("syncterm/115200", None, Some("syncterm")),
            ("XTRN=Wheel/38400", Some("wheel"), None),
            ("ansi-bbs;xtrn=tt", Some("tt"), Some("ansi-bbs")),
            ("", None, None),
        ];
        for (third, door, terminal) in cases {
            let handshake = handshake(["", "Owl", third]).await;
            assert_eq!(
                (handshake.door().as_deref(), handshake.terminal().as_deref()),
                (door, terminal)
            );
        }
    }

    #[tokio::test]
    async fn an_endless_field_is_refused() {
        let bytes = [&[0][..], &[b'x'; 1000], &[0, 0, 0]].concat();
        assert!(Handshake::read(&mut &bytes[..]).await.is_err());
    }
}
