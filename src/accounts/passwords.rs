//! Password hashing. One hash runs at a time, in one buffer, so it never takes more than 19 MiB
//! or one core. Callers wait their turn, and the caps on connections bound how many can.

use std::io;
use std::ops::RangeInclusive;

use argon2::password_hash::phc::{Output, ParamsString, PasswordHash, Salt};
use argon2::{Algorithm, Argon2, Block, Params, Version};

use crate::priority::Priority;
use crate::worker::Worker;

/// In characters.
pub const LENGTH: RangeInclusive<usize> = 6..=128;
const QUEUE: usize = 128;

type Failure = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PasswordError {
    #[error("A password has {} to {} characters.", LENGTH.start(), LENGTH.end())]
    Length,
    #[error("The board could not check the password. Please try again later.")]
    Failed,
}

#[derive(Clone)]
pub struct Passwords(Worker<Vec<Block>>);

impl Passwords {
    pub fn start(priority: Priority) -> io::Result<Self> {
        Worker::start("passwords", priority, QUEUE, Vec::new()).map(Self)
    }

    pub async fn hash(&self, password: String) -> Result<String, PasswordError> {
        check_length(&password)?;
        self.run(move |memory| new_hash(&password, memory)).await
    }

    /// With no stored hash it takes just as long to say no.
    pub async fn verify(
        &self,
        password: String,
        stored: Option<String>,
    ) -> Result<bool, PasswordError> {
        self.run(move |memory| {
            let Some(stored) = stored else {
                return std::hint::black_box(new_hash(&password, memory)).map(|_| false);
            };
            let stored = PasswordHash::new(&stored)?;
            // Outputs are compared in constant time.
            Ok(stored.hash == Some(output(&password, &stored, memory)?))
        })
        .await
    }

    async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Vec<Block>) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, PasswordError> {
        let outcome = self.0.run(job).await.ok_or(PasswordError::Failed)?;
        outcome.map_err(|error| {
            tracing::error!("cannot hash a password: {error}");
            PasswordError::Failed
        })
    }
}

pub fn check_length(password: &str) -> Result<(), PasswordError> {
    if LENGTH.contains(&password.chars().count()) {
        Ok(())
    } else {
        Err(PasswordError::Length)
    }
}

fn new_hash(password: &str, memory: &mut Vec<Block>) -> Result<String, Failure> {
    let mut hash = PasswordHash {
        algorithm: Algorithm::default().ident(),
        version: Some(Version::default().into()),
        params: ParamsString::try_from(&Params::default())?,
        salt: Some(Salt::new(&rand::random::<[u8; 16]>())?),
        hash: None,
    };
    hash.hash = Some(output(password, &hash, memory)?);
    Ok(hash.to_string())
}

/// What `password` comes to with the salt and the costs of `like`.
fn output(password: &str, like: &PasswordHash, memory: &mut Vec<Block>) -> Result<Output, Failure> {
    let (params, salt) = (
        Params::try_from(like)?,
        like.salt.ok_or("the hash has no salt")?,
    );
    let algorithm = Algorithm::try_from(like.algorithm.as_str())?;
    let version = like
        .version
        .map_or(Ok(Version::default()), Version::try_from)?;
    let blocks = params.block_count();
    if memory.len() < blocks {
        memory.try_reserve_exact(blocks - memory.len())?;
        memory.resize(blocks, Block::default());
    }
    let mut output = vec![0; params.output_len().unwrap_or(Params::DEFAULT_OUTPUT_LEN)];
    let argon2 = Argon2::new(algorithm, version, params);
    argon2.hash_password_into_with_memory(
        password.as_bytes(),
        &salt,
        &mut output,
        &mut memory[..blocks],
    )?;
    Ok(Output::new(&output)?)
}

#[cfg(test)]
mod tests {
    use argon2::PasswordVerifier;

    use super::*;

    #[test]
    fn hashes_are_standard_ones_and_share_one_buffer() {
        let mut memory = Vec::new();
        let first = new_hash("open sesame", &mut memory).unwrap();
        let buffer = (memory.as_ptr(), memory.capacity());
        let second = new_hash("open sesame", &mut memory).unwrap();
        assert_eq!((memory.as_ptr(), memory.capacity()), buffer);
        assert_ne!(first, second);
        let checked = Argon2::default().verify_password(b"open sesame", second.as_str());
        assert_eq!(checked, Ok(()));
    }
}
