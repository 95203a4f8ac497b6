//! Host keys on disk.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use doorsrv_ssh::Server;

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[test]
fn keys_are_made_once_and_kept_private() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("ssh");
    let first = Server::open(&folder).unwrap();
    let kinds: Vec<_> = first
        .fingerprints()
        .iter()
        .map(|print| print.kind)
        .collect();
    assert_eq!(kinds, ["ED25519", "ECDSA", "RSA"]);
    assert_eq!(mode(&folder), 0o700);
    let files = fs::read_dir(&folder).unwrap();
    let modes: Vec<_> = files.map(|file| mode(&file.unwrap().path())).collect();
    assert_eq!(modes, [0o600; 3]);

    // As it might come back from a backup by way of Notepad.
    let key = folder.join("ssh_host_ed25519_key");
    let saved = fs::read_to_string(&key).unwrap().replace('\n', " \r\n");
    fs::write(&key, format!("\u{feff}{saved}\r\n")).unwrap();
    fs::set_permissions(&key, fs::Permissions::from_mode(0o644)).unwrap();
    assert_eq!(
        Server::open(&folder).unwrap().fingerprints(),
        first.fingerprints()
    );
    assert_eq!(mode(&key), 0o600);
}

#[test]
fn a_damaged_key_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let key = folder.path().join("ssh_host_ed25519_key");
    fs::write(&key, "half a key").unwrap();
    let error = Server::open(folder.path()).unwrap_err().to_string();
    assert!(
        error.contains("ssh_host_ed25519_key: not an ED25519 private key"),
        "{error}"
    );
    assert_eq!(fs::read_to_string(&key).unwrap(), "half a key");
}
