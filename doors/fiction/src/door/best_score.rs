//! A player's best score in a story, and the weekly credit for beating it.

use kit::{Best, Change, Host, HostError, Keep, Score};

use crate::DOOR;

const PREFIX: &str = "best/";

/// The best is stored under both the story's id and its leaderboard. So neither renaming its file
/// nor replacing it with a new release pays for the same points again.
pub struct BestScore {
    leaderboard: String,
    keys: [String; 2],
    best: i64,
    /// Whether one key lacks the best, as after a new name or release.
    lagging: bool,
    /// The highest ranked score that has been seen, stored or not.
    reached: i64,
    /// The moves that it took, if they are known.
    moves: Option<u32>,
}

impl BestScore {
    pub async fn load(
        host: &dyn Host,
        story_id: &str,
        leaderboard: &str,
    ) -> Result<Self, HostError> {
        let keys = [
            format!("{PREFIX}{story_id}"),
            format!("{PREFIX}board/{}", text::fold(leaderboard)),
        ];
        let (by_id, by_title) = (stored(host, &keys[0]).await?, stored(host, &keys[1]).await?);
        let best = by_id.max(by_title);
        Ok(Self {
            leaderboard: leaderboard.to_owned(),
            keys,
            best,
            lagging: by_id != by_title,
            reached: best,
            moves: None,
        })
    }

    pub fn points(&self) -> i64 {
        self.best
    }

    pub fn reach(&mut self, points: i16, moves: Option<u32>) {
        if i64::from(points) > self.reached {
            (self.reached, self.moves) = (points.into(), moves);
        }
    }

    pub fn is_owed(&self) -> bool {
        self.reached > self.best
    }

    /// Commits `change` together with any credit that is owed, and the new best. If that fails,
    /// the host stores all of it later.
    pub async fn commit(&mut self, host: &dyn Host, mut change: Change) -> Result<(), HostError> {
        change.best = (self.is_owed() || self.lagging).then(|| Best {
            keys: self.keys.to_vec(),
            points: self.reached,
        });
        if self.is_owed() {
            change = change.score(Score {
                leaderboard: self.leaderboard.clone(),
                details: Vec::from_iter(self.moves.map(i64::from)),
                ..Score::new(&DOOR, host.now(), self.reached - self.best)
            });
        }
        (self.best, self.lagging) = (self.reached, false);
        host.commit(change.must_last()).await
    }
}

async fn stored(host: &dyn Host, key: &str) -> Result<i64, HostError> {
    Ok(Best::read(&host.load(key).await?.unwrap_or_default()))
}

/// Of two best scores the higher stays, or its points could be won again.
pub fn merge(key: &str, older: &[u8], newer: &[u8]) -> Keep {
    if key.starts_with(PREFIX) && Best::read(older) > Best::read(newer) {
        Keep::Older
    } else {
        Keep::Newer
    }
}
