//! The host keys: made once, kept private, and never replaced.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use russh::keys::ssh_key::private::RsaKeypair;
use russh::keys::ssh_key::{self, LineEnding};
use russh::keys::{Algorithm, EcdsaCurve, HashAlg, PrivateKey};

/// Every SyncTERM takes this size, and a signature costs the runtime only a few milliseconds.
const RSA_BITS: usize = 2048;
/// Far more than the largest key.
const MAX_FILE: u64 = 64 * 1024;

/// A host key that could not be made or read.
#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("{}: {cause}. doorsrv keeps its SSH host keys there, and its user must own them", .path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error(
        "{}: not an {kind} private key in OpenSSH's format with no passphrase. Restore it from \
         a backup, or delete it to get a new key (callers are then warned of the change)",
        .path.display()
    )]
    Unusable { path: PathBuf, kind: &'static str },
}

/// What a client shows a caller on the first call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// `ED25519`, `ECDSA` or `RSA`.
    pub kind: &'static str,
    /// `SHA256:` and the digest.
    pub digest: String,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Ed25519,
    Ecdsa,
    Rsa,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Ed25519 => "ED25519",
            Self::Ecdsa => "ECDSA",
            Self::Rsa => "RSA",
        }
    }

    fn algorithm(self) -> Algorithm {
        let curve = EcdsaCurve::NistP256;
        match self {
            Self::Ed25519 => Algorithm::Ed25519,
            Self::Ecdsa => Algorithm::Ecdsa { curve },
            Self::Rsa => Algorithm::Rsa { hash: None },
        }
    }

    fn generate(self) -> ssh_key::Result<PrivateKey> {
        match self {
            Self::Rsa => RsaKeypair::random(&mut rand::rng(), RSA_BITS).map(PrivateKey::from),
            _ => PrivateKey::random(&mut rand::rng(), self.algorithm()),
        }
    }
}

/// Reads the keys in `folder`, first making any that are missing.
pub(crate) fn open(folder: &Path) -> Result<Vec<(PrivateKey, Fingerprint)>, KeyError> {
    make_folder(folder).map_err(at(folder))?;
    [Kind::Ed25519, Kind::Ecdsa, Kind::Rsa]
        .into_iter()
        .map(|kind| open_key(folder, kind))
        .collect()
}

fn open_key(folder: &Path, kind: Kind) -> Result<(PrivateKey, Fingerprint), KeyError> {
    let path = folder.join(format!("ssh_host_{}_key", kind.name().to_lowercase()));
    if !path.try_exists().map_err(at(&path))? {
        create(folder, &path, kind).map_err(at(&path))?;
    }
    let saved = text::decode(&read(&path).map_err(at(&path))?);
    let lines: Vec<&str> = saved
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let key = PrivateKey::from_openssh(lines.join("\n"))
        .ok()
        .filter(|key| !key.is_encrypted() && key.algorithm() == kind.algorithm());
    let kind = kind.name();
    let key = key.ok_or(KeyError::Unusable { path, kind })?;
    let digest = key.fingerprint(HashAlg::Sha256).to_string();
    Ok((key, Fingerprint { kind, digest }))
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> KeyError {
    let path = path.to_owned();
    |cause| KeyError::Io { path, cause }
}

fn make_folder(folder: &Path) -> io::Result<()> {
    // The folders above are shared with cron and the BBS, so they get the usual mode.
    folder.parent().map_or(Ok(()), fs::create_dir_all)?;
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Puts a whole key in place or none. If two processes race, both end up with the winner's.
fn create(folder: &Path, path: &Path, kind: Kind) -> io::Result<()> {
    let key = kind
        .generate()
        .and_then(|key| key.to_openssh(LineEnding::LF));
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(key.map_err(io::Error::other)?.as_bytes())?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => File::open(folder)?.sync_all(),
    }
}

/// Reads a key, and makes it private again if a copy or a restore left it open to others.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    (&file).take(MAX_FILE).read_to_end(&mut bytes)?;
    if file.metadata()?.permissions().mode() & 0o077 != 0 {
        let path = path.display();
        match file.set_permissions(Permissions::from_mode(0o600)) {
            Ok(()) => tracing::warn!("{path} was open to other users, and is now private"),
            Err(error) => tracing::warn!("{path} is open to other users: chmod 600 it ({error})"),
        }
    }
    Ok(bytes)
}
