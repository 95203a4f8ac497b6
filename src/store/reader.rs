//! A thread that reads, and remembers what it has read for as long as nothing changes.

use std::any::Any;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use rusqlite::Connection;

use super::{SqlResult, StoreError, connect_read_only};
use crate::priority::Priority;
use crate::worker::Worker;

const QUEUE: usize = 1024;
const MOST_REMEMBERED: usize = 32;

struct State {
    db: Connection,
    remembered: HashMap<String, Remembered>,
}

struct Remembered {
    /// SQLite's count of the changes that other connections have made.
    version: i64,
    began: Instant,
    value: Arc<dyn Any + Send + Sync>,
}

#[derive(Clone)]
pub(super) struct Reader(Worker<State>);

impl Reader {
    pub fn start(name: &str, priority: Priority, database: &Path) -> anyhow::Result<Self> {
        let (db, remembered) = (connect_read_only(database)?, HashMap::new());
        Ok(Self(Worker::start(
            name,
            priority,
            QUEUE,
            State { db, remembered },
        )?))
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> SqlResult<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.run(|state| work(&*state.db.transaction()?)).await
    }

    /// An earlier result for `key` serves if nothing has changed since, or if it was read after
    /// this was asked. So it is never stale, and a crowd costs one reading.
    pub async fn read_shared<T: Send + Sync + 'static>(
        &self,
        key: String,
        work: impl FnOnce(&Connection) -> SqlResult<T> + Send + 'static,
    ) -> Result<Arc<T>, StoreError> {
        let asked = Instant::now();
        self.run(move |State { db, remembered }| {
            let began = Instant::now();
            let version = db.pragma_query_value(None, "data_version", |row| row.get(0))?;
            let known = remembered
                .get(&key)
                .filter(|old| old.version == version || old.began > asked);
            if let Some(value) = known.and_then(|old| old.value.clone().downcast().ok()) {
                return Ok(value);
            }
            let fresh = Arc::new(work(&*db.transaction()?)?);
            if remembered.len() >= MOST_REMEMBERED {
                remembered.clear();
            }
            let value = fresh.clone();
            remembered.insert(
                key,
                Remembered {
                    version,
                    began,
                    value,
                },
            );
            Ok(fresh)
        })
        .await
    }

    async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut State) -> SqlResult<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let outcome = self.0.run(job).await.ok_or_else(StoreError::interrupted)?;
        Ok(outcome.inspect_err(|error| tracing::error!("cannot read the database: {error}"))?)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use crate::home::Home;
    use crate::ids::Origin;
    use crate::store::{Store, players};

    fn store() -> (Store, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::find(Some(folder.path())).unwrap();
        (Store::open(&home).unwrap(), folder)
    }

    #[tokio::test]
    async fn a_shared_page_is_read_once_until_something_changes() {
        let (store, _folder) = store();
        let page = async |value: u8| {
            *store
                .read_shared("page".into(), move |_| Ok(value))
                .await
                .unwrap()
        };
        assert_eq!((page(1).await, page(2).await), (1, 1));
        let adding = store.write(|db| players::find_or_add(db, &Origin::Bbs, "Owl"));
        adding.await.unwrap();
        assert_eq!(page(3).await, 3);
    }

    #[tokio::test]
    async fn long_reads_hold_up_no_lookup() {
        let (store, _folder) = store();
        let [(end_page, page), (end_rank, rank)] = [(); 2].map(|()| mpsc::channel());
        let patience = std::time::Duration::from_secs(60);
        let page = store.read_shared("page".into(), move |_| Ok(page.recv_timeout(patience)));
        let rank = store.read_long(move |_| Ok(rank.recv_timeout(patience)));
        let lookup = store.read(move |_| Ok(end_page.send(()).and(end_rank.send(()))));
        let (page, rank, lookup) = tokio::join!(page, rank, lookup);
        assert_eq!(
            (*page.unwrap(), rank, lookup),
            (Ok(()), Ok(Ok(())), Ok(Ok(())))
        );
    }
}
