use std::fs;
use std::os::unix::fs::symlink;

use dos::files::{Access, Disposition, Mode, Pattern};
use dos::{Drive, Files, Path};
use nix::sys::stat;
use proptest::prelude::*;

use crate::code::code;
use crate::rig::Door;

/// A door with a secret beside its folder, and links that lead to it.
fn beside_a_secret() -> Door {
    let door = Door::new().with("../secret", "kept").with("sub/own", "");
    symlink("../secret", door.path("link")).unwrap();
    symlink("..", door.path("up")).unwrap();
    symlink("../planted", door.path("LOOSE")).unwrap();
    nix::unistd::mkfifo(&door.path("pipe"), stat::Mode::S_IRWXU).unwrap();
    door
}

#[test]
fn no_path_leads_out_of_the_drives() {
    let door = beside_a_secret();
    let absolute = door.path("../secret").display().to_string();
    let paths = [
        "..\\secret",
        "sub/../../secret",
        "d:..\\secret",
        "link",
        "up\\secret",
        "pipe",
        "e:x",
        &absolute,
    ];
    let program = paths
        .iter()
        .fold(code(), |code, path| code.on(path, 0x3D00).report());
    let program = program.cx(0).on("loose", 0x3C00).report();
    assert_eq!(door.run(program.exit(0)), [3, 3, 3, 2, 3, 2, 3, 3, 5]);
    assert!(!door.path("../planted").exists());
    let listed = door
        .folders()
        .list(&Path::root(Drive::C), &Pattern::ALL)
        .unwrap();
    let names: Vec<String> = listed.iter().map(|entry| entry.name.to_string()).collect();
    assert_eq!(names, ["SUB", "T.COM"]);
}

#[test]
fn an_alias_leads_to_the_door_s_own_folder() {
    let door = Door::new().with("game.dat", "12345");
    let folders = door
        .folders()
        .alias(Path::parse(r"E:\BBS\GAME").unwrap(), Drive::C);
    let entry = |text| folders.entry(&Path::parse(text).unwrap());
    assert_eq!(entry(r"e:\bbs\game\..\game\game.dat").unwrap().size, 5);
    assert!(entry(r"e:\bbs\game").unwrap().directory);
    assert!(entry(r"e:\bbs\game.dat").is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        cases: 24,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_outside_is_changed(
        texts in prop::collection::vec(r"([cd]:)?((\.\.|\.|up|sub|link|loose|secret|)[/\\]?){1,4}", 20)
    ) {
        let door = beside_a_secret();
        let folders = door.folders();
        let paths: Vec<Path> = texts.iter().filter_map(|text| Path::parse(text).ok()).collect();
        for (path, other) in paths.iter().zip(paths.iter().rev()) {
            let _ = folders.open(path, Mode::shared(Access::BOTH), Disposition::Replace);
            let _ = (folders.rename(path, other), folders.remove(path));
            let _ = (folders.make_directory(path), folders.set_read_only(other, true));
        }
        prop_assert_eq!(door.read("../secret"), "kept");
        prop_assert!(!fs::metadata(door.path("../secret")).unwrap().permissions().readonly());
        prop_assert_eq!(fs::read_dir(door.path("..")).unwrap().count(), 3);
    }
}

#[test]
fn the_directories_above_an_alias_can_be_passed_through() {
    let batch = "@echo off\ntype ..\\k\\n.txt\ncd \\bbs\ncd\nif not exist n.txt type k\\n.txt\n\
             cd k\ntype c:\\n.txt";
    let door = Door::new().with("n.txt", "N").with("go.bat", batch);
    for drive in ['C', 'E'] {
        let old_path = format!(r"{drive}:\BBS\K");
        let mut call = door.call_from(&old_path, "go");
        assert_eq!(
            (call.finish(), call.screen()),
            (Ok(0), format!("N{drive}:\\BBS\nNN"))
        );
        let old_path = Path::parse(&old_path).unwrap();
        let folders = door.folders().alias(old_path.clone(), Drive::C);
        let listed = folders.list(&old_path.parent(), &Pattern::ALL).unwrap();
        assert_eq!(listed, [folders.entry(&old_path).unwrap()]);
        assert!(folders.free_space(old_path.drive).is_ok());
    }
}
