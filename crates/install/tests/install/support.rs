//! A scratch folder to install in.

use std::fs;
use std::path::{Path, PathBuf};

use install::{Error, Maker, Package, Plan, Site};
use tempfile::TempDir;

use crate::zip_file::zip_of;

pub type Files<'a> = &'a [(&'a str, &'a [u8])];

/// Enough of a real-mode program to be taken for one.
pub const PROGRAM: &[u8] = b"MZ";
pub const LORD: Files = &[("lord.exe", PROGRAM), ("Lenemy.dat", b"rats")];

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// A file in the door's folder, by its exact name.
    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        let bytes = fs::read(self.path("door").join(name));
        text::cp437::decode(&bytes.unwrap_or_else(|error| panic!("{name}: {error}")))
    }

    pub fn has(&self, name: &str) -> bool {
        self.path("door").join(name).symlink_metadata().is_ok()
    }

    pub fn plan(&self, source: &Path, ini: Option<&Path>) -> Result<Plan, Error> {
        let package = Package::open(source, ini)?;
        let site = Site {
            name: package.name(),
            folder: self.path("door"),
            board: "The Attic".into(),
            sysop: "Ann Archer".into(),
        };
        package.plan(site)
    }

    #[track_caller]
    pub fn install_from(&self, source: &Path, ini: Option<&Path>) -> Plan {
        let plan = self.plan(source, ini).unwrap();
        plan.write(Maker::default()).unwrap().keep();
        plan
    }

    #[track_caller]
    pub fn install_archive(&self, archive: &[u8]) -> Plan {
        self.install_from(&self.write("castle12.zip", archive), None)
    }

    #[track_caller]
    pub fn install(&self, files: Files) -> Plan {
        self.install_archive(&zip_of(files))
    }

    /// Why an archive is refused.
    #[track_caller]
    pub fn refusal(&self, archive: &[u8]) -> String {
        let outcome = self.plan(&self.write("castle12.zip", archive), None);
        outcome.err().expect("it was accepted").to_string()
    }
}

/// A program of a newer format, with `stub` as what its DOS part says.
pub fn newer_program(format: &str, stub: &str) -> Vec<u8> {
    let mut bytes = PROGRAM.to_vec();
    bytes.resize(0x3c, 0);
    bytes.extend((0x40 + stub.len() as u32).to_le_bytes());
    [&bytes, stub.as_bytes(), format.as_bytes()].concat()
}

#[track_caller]
pub fn assert_says(lines: &[String], wanted: &str) {
    let is_said = lines.iter().any(|line| line.contains(wanted));
    assert!(is_said, "{wanted:?} is not in {lines:#?}");
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in {text:?}");
}
