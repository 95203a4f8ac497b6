//! Refusing messages, and ignoring people.

use super::pace::Act;
use super::talker::Ignored;
use super::{Refusal, Talk, Talker};
use crate::ids::{PlayerId, Speaker};
use crate::inbox::Speech;
use crate::nodes::Node;
use crate::store::talk as stored;

const MOST_IGNORED: usize = 99;

impl Talk {
    /// It holds for this call, and for a player's later ones.
    pub async fn set_refuses(
        &self,
        node: &Node,
        talker: &Talker,
        refuses: bool,
    ) -> Result<(), Refusal> {
        talker.state().refuses = refuses;
        node.update(|on| on.takes_messages = !refuses);
        if let Some(id) = talker.speaker().player() {
            (self.0.store)
                .write(move |db| stored::set_refuses(db, id, refuses))
                .await?;
        }
        Ok(())
    }

    /// Between two players it is stored, and holds on every call. With a guest it lasts for this one.
    pub async fn set_ignores(
        &self,
        talker: &Talker,
        other: &Speaker,
        ignores: bool,
    ) -> Result<(), Refusal> {
        let Some(ignored) = Ignored::of(other).filter(|_| other != talker.speaker()) else {
            return Ok(());
        };
        if ignores && talker.state().ignored.len() >= MOST_IGNORED {
            return Err(Refusal::ListFull);
        }
        self.charge(talker, Act::Ignore)?;
        talker.state().set_ignores(ignored, ignores);
        if let Some((player, other)) = talker.speaker().player().zip(other.player()) {
            (self.0.store)
                .write(move |db| stored::set_ignores(db, player, other, ignores))
                .await?;
            self.announce(Speech::Ignore {
                player,
                other,
                ignores,
            });
        }
        Ok(())
    }

    /// Those whom a call ignores, under their present names.
    pub async fn ignored(&self, talker: &Talker) -> Result<Vec<Speaker>, Refusal> {
        let ignored = talker.state().ignored.clone();
        let reading = self.0.store.read(move |db| {
            let speaker = |other| match other {
                Ignored::Player(id) => {
                    Ok(crate::store::players::by_id(db, id)?.map(Speaker::Player))
                }
                Ignored::Guest { node, serial } => Ok(Some(Speaker::Guest { node, serial })),
            };
            ignored
                .into_iter()
                .map(speaker)
                .filter_map(Result::transpose)
                .collect()
        });
        Ok(reading.await?)
    }

    pub(super) fn take_ignore(&self, player: PlayerId, other: PlayerId, ignores: bool) {
        for talker in self
            .talkers()
            .values()
            .filter(|it| it.speaker().player() == Some(player))
        {
            talker.state().set_ignores(Ignored::Player(other), ignores);
        }
    }

    pub(super) fn take_merge(&self, from: PlayerId, into: PlayerId) {
        for talker in self.talkers().values() {
            let mut state = talker.state();
            if state.ignored.contains(&Ignored::Player(from)) {
                state.set_ignores(Ignored::Player(from), false);
                state.set_ignores(
                    Ignored::Player(into),
                    talker.speaker().player() != Some(into),
                );
            }
        }
    }
}
