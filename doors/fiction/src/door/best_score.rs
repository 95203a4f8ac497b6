//! A player's best score in a story, and the weekly credit for beating it.

use kit::{Change, Format, Host, HostError, Keep, PlayerKind, Score};

const PREFIX: &str = "best/";
const FORMAT: Format = Format(1);

/// The best is stored under both the story's id and its leaderboard. So neither renaming its file
/// nor replacing it with a new release pays for the same points again.
pub struct BestScore {
    leaderboard: String,
    keys: [String; 2],
    best: i16,
    /// Whether one key lacks the best, as after a new name or release.
    lagging: bool,
    /// The highest ranked score that has been seen, stored or not.
    reached: i16,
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
        })
    }

    pub fn reach(&mut self, points: i16) {
        self.reached = self.reached.max(points);
    }

    pub fn is_owed(&self) -> bool {
        self.reached > self.best
    }

    /// Commits `change` together with any credit that is owed, and the new best. If that fails,
    /// the host stores all of it later.
    pub async fn commit(&mut self, host: &dyn Host, mut change: Change) -> Result<(), HostError> {
        // A guest who signs up keeps these values, and has yet to be paid for the points.
        let is_paid = host.player().kind != PlayerKind::Guest;
        if is_paid && (self.is_owed() || self.lagging) {
            for key in &self.keys {
                change = change.put(key, FORMAT.to_json(&self.reached));
            }
        }
        if self.is_owed() {
            change = change.score(Score {
                began: host.now(),
                leaderboard: self.leaderboard.clone(),
                points: i64::from(self.reached) - i64::from(self.best),
                details: Vec::new(),
                label: None,
            });
        }
        (self.best, self.lagging) = (self.reached, false);
        host.commit(change.must_last()).await
    }
}

async fn stored(host: &dyn Host, key: &str) -> Result<i16, HostError> {
    Ok(points(&host.load(key).await?.unwrap_or_default()))
}

fn points(value: &[u8]) -> i16 {
    FORMAT.read_json(value).unwrap_or(0)
}

/// Of two best scores the higher stays, or its points could be won again.
pub fn merge(key: &str, older: &[u8], newer: &[u8]) -> Keep {
    if key.starts_with(PREFIX) && points(older) > points(newer) {
        Keep::Older
    } else {
        Keep::Newer
    }
}
