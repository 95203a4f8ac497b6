//! The keys that confine an external door, and what the board keeps from such doors.

use std::path::PathBuf;
use std::sync::Arc;

use external::{Channel, Confinement, OffLimits};
use kit::BuiltIn;

use super::{DoorConfig, DoorKind, Section};
use crate::home::Home;

/// What no setting opens to a confined door, besides the database.
const PRIVATE: [&str; 7] = [
    "config",
    "config/nodes",
    "ssh",
    "run",
    "unsaved",
    "door.log",
    "door.log.old",
];

/// Whether the door is confined.
pub(super) fn read_switch(section: &mut Section, channel: Channel) -> bool {
    let confine = section.flag("confine");
    if channel == Channel::Dos && confine == Some(false) {
        let fault = "cannot be false, since the built-in PC always confines a door; remove it";
        section.report("confine", fault);
    }
    channel == Channel::Dos || confine == Some(true)
}

pub(super) fn read_lists(section: &mut Section, home: &Home) -> Confinement {
    let path = |path: &str| (!path.is_empty() && !path.contains('\0')).then(|| home.join(path));
    let wanted = r#"files or folders, such as ["/opt/games"]"#;
    Confinement {
        readable: section.list("readable", wanted, path).unwrap_or_default(),
        writable: section.list("writable", wanted, path).unwrap_or_default(),
        off_limits: Arc::default(),
    }
}

/// Tells each of `doors` what to keep out of. `folders` has those of all external doors, enabled
/// or not.
pub(super) fn set_off_limits(
    doors: &mut [DoorConfig],
    mut folders: Vec<PathBuf>,
    home: &Home,
    built_in: &[&BuiltIn],
) {
    folders.extend(built_in.iter().map(|it| home.door_folder(&it.info.name)));
    let off_limits = Arc::new(OffLimits {
        home: Some(home.path().to_owned()),
        database: Some(home.database()),
        private: PRIVATE.map(|path| home.join(path)).into(),
        door_folders: folders,
    });
    for door in doors {
        if let DoorKind::External(door) = &mut door.kind {
            door.program.confinement.off_limits = off_limits.clone();
        }
    }
}
