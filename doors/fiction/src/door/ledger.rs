//! A player's best score in a story, and the weekly credit for beating it.

use kit::{Change, Host, HostError, Score};

/// The best is stored under both the story's id and its board. So neither renaming its file
/// nor replacing it with a new release pays for the same points again.
pub struct Ledger {
    board: String,
    keys: [String; 2],
    best: i16,
    /// The highest ranked score that has been seen, stored or not.
    reached: i16,
}

impl Ledger {
    pub async fn load(host: &dyn Host, story_id: &str, board: &str) -> Result<Self, HostError> {
        let keys = [
            format!("best/{story_id}"),
            format!("best/board/{}", text::fold(board)),
        ];
        let mut best = 0;
        for key in &keys {
            let stored = host
                .load(key)
                .await?
                .and_then(|json| serde_json::from_slice(&json).ok());
            best = best.max(stored.unwrap_or(0));
        }
        Ok(Self {
            board: board.to_owned(),
            keys,
            best,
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
        if self.is_owed() {
            for key in &self.keys {
                change = change.put(key, self.reached.to_string().into_bytes());
            }
            change = change.score(Score {
                began: host.now(),
                board: self.board.clone(),
                points: i64::from(self.reached) - i64::from(self.best),
                details: Vec::new(),
                label: None,
            });
        }
        host.commit(change).await?;
        self.best = self.reached;
        Ok(())
    }
}
