//! The real host and the one that doors are tested with keep the same contract.

use kit::testing::{MemoryHost, TestCaller, contract};
use kit::{Look, PlayerKind};

use super::*;
use crate::ids::Origin;
use crate::settings::Settings;
use crate::store::players;

#[tokio::test]
async fn both_hosts_keep_the_contract_for_every_door_whether_built_in_or_external() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::find(Some(folder.path())).unwrap();
    let config = home.create("config").unwrap().join("doorsrv.toml");
    std::fs::write(config, "[external.vote]\ncommand = 'vote'").unwrap();
    let settings = CurrentSettings::new(Settings::load(&home).unwrap());
    let services = Services::open(&home, &settings).unwrap();
    let adding = services
        .store
        .write(|db| players::find_or_add(db, &Origin::Bbs, "Owl"));
    let (_far_end, session) = TestCaller::connect(Look::ANSI);
    let caller = Caller::new(Who::Player(adding.await.unwrap()), Some(session.signals()));
    let settings = settings.get();
    assert_eq!(settings.catalog.all.len(), 5);
    for door in settings.catalog.all.iter() {
        let real = DoorHost::new(&services, &settings, door, &caller);
        contract::check(&real, &door.info).await;
        let in_memory = MemoryHost::new(&door.info, PlayerKind::Caller);
        contract::check(&*in_memory, &door.info).await;
    }
}
