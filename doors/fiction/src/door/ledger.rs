//! A player's best score in a story, and the weekly credit for beating it.

use kit::{Change, Host, HostError, Score};

/// The best is stored under both the story's id and its board. So neither renaming its file
/// nor replacing it with a new release pays for the same points again.
pub struct Ledger {
    board: String,
    keys: [String; 2],
    best: i16,
    /// Whether one key lacks the best, as after a new name or release.
    lagging: bool,
    /// The highest ranked score that has been seen, stored or not.
    reached: i16,
}

impl Ledger {
    pub async fn load(host: &dyn Host, story_id: &str, board: &str) -> Result<Self, HostError> {
        let keys = [
            format!("best/{story_id}"),
            format!("best/board/{}", text::fold(board)),
        ];
        let (by_id, by_board) = (stored(host, &keys[0]).await?, stored(host, &keys[1]).await?);
        let best = by_id.max(by_board);
        Ok(Self {
            board: board.to_owned(),
            keys,
            best,
            lagging: by_id != by_board,
            reached: best,
        })
    }

    pub fn reach(&mut self, points: i16) {
        self.reached = self.reached.max(points);
    }

    pub fn is_owed(&self) -> bool {
        self.reached > self.best
    }

    /// Commits `change` together with any credit that is owed, and the new best.
    pub async fn commit(&mut self, host: &dyn Host, mut change: Change) -> Result<(), HostError> {
        if self.is_owed() || self.lagging {
            for key in &self.keys {
                change = change.put(key, self.reached.to_string().into_bytes());
            }
        }
        if self.is_owed() {
            change = change.score(Score {
                began: host.now(),
                board: self.board.clone(),
                points: i64::from(self.reached) - i64::from(self.best),
                details: Vec::new(),
                label: None,
            });
        }
        host.commit(change).await?;
        (self.best, self.lagging) = (self.reached, false);
        Ok(())
    }
}

async fn stored(host: &dyn Host, key: &str) -> Result<i16, HostError> {
    let json = host.load(key).await?.unwrap_or_default();
    Ok(serde_json::from_slice(&json).unwrap_or(0))
}
