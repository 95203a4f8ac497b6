//! The algorithms on offer.

use russh::client::GexParams;
use russh::kex::dh::groups::{DH_GROUP14, DH_GROUP16, DhGroup};
use russh::keys::{Algorithm, EcdsaCurve, HashAlg};
use russh::{Preferred, cipher, compression, kex, mac};

const KEY_EXCHANGES: &[kex::Name] = &[
    kex::MLKEM768X25519_SHA256,
    kex::CURVE25519,
    kex::CURVE25519_PRE_RFC_8731,
    kex::ECDH_SHA2_NISTP256,
    kex::DH_G14_SHA256,
    kex::DH_GEX_SHA256,
    kex::EXTENSION_SUPPORT_AS_SERVER,
    kex::EXTENSION_OPENSSH_STRICT_KEX_AS_SERVER,
];
const HOST_KEYS: &[Algorithm] = &[
    Algorithm::Ed25519,
    Algorithm::Ecdsa {
        curve: EcdsaCurve::NistP256,
    },
    Algorithm::Rsa {
        hash: Some(HashAlg::Sha512),
    },
    Algorithm::Rsa {
        hash: Some(HashAlg::Sha256),
    },
];
const CIPHERS: &[cipher::Name] = &[
    cipher::CHACHA20_POLY1305,
    cipher::AES_256_GCM,
    cipher::AES_128_GCM,
    cipher::AES_256_CTR,
    cipher::AES_128_CTR,
];
const MACS: &[mac::Name] = &[
    mac::HMAC_SHA256_ETM,
    mac::HMAC_SHA512_ETM,
    mac::HMAC_SHA256,
    mac::HMAC_SHA512,
];

const OLD_KEY_EXCHANGES: &[kex::Name] = &[kex::DH_GEX_SHA1, kex::DH_G14_SHA1];
const OLD_HOST_KEYS: &[Algorithm] = &[Algorithm::Rsa { hash: None }];
const OLD_CIPHERS: &[cipher::Name] = &[
    cipher::AES_256_CBC,
    cipher::AES_192_CBC,
    cipher::AES_128_CBC,
];
const OLD_MACS: &[mac::Name] = &[mac::HMAC_SHA1];

/// Which algorithms a client may choose from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithms {
    Current,
    /// Also CBC and SHA-1, which are all that some BBS terminals have.
    OldToo,
}

impl Algorithms {
    pub(crate) fn offer(self) -> Preferred {
        Preferred {
            kex: self.of(KEY_EXCHANGES, OLD_KEY_EXCHANGES).into(),
            key: self.of(HOST_KEYS, OLD_HOST_KEYS).into(),
            cipher: self.of(CIPHERS, OLD_CIPHERS).into(),
            mac: self.of(MACS, OLD_MACS).into(),
            compression: [compression::NONE].as_slice().into(),
            ..Preferred::DEFAULT
        }
    }

    fn of<T: Clone>(self, current: &[T], old: &[T]) -> Vec<T> {
        match self {
            Self::Current => current.to_vec(),
            Self::OldToo => [current, old].concat(),
        }
    }
}

/// The smallest sound group that the client takes. A larger one, whatever the client prefers,
/// would let a stranger spend our processor.
pub(crate) fn exchange_group(asked: &GexParams) -> Option<DhGroup> {
    let taken = asked.min_group_size()..=asked.max_group_size();
    [DH_GROUP14, DH_GROUP16]
        .into_iter()
        .find(|group| taken.contains(&group.bit_size()))
}
