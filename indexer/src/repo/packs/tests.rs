//! Packs that git itself wrote. A reader that gave up on them would go unnoticed elsewhere, since
//! libgit2 would step in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::Packs;
use crate::Oid;

const CACHE_BYTES: usize = 1 << 20;

fn git(folder: &Path, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new("git")
        .args(["-c", "user.name=A", "-c", "user.email=a@example.invalid"])
        .args(arguments)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

/// A history of one file, packed with this setting of git's.
fn packed(versions: usize, first_lines: usize, setting: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut line = || format!("int a{};\n", random.u64(..));
    let mut lines: Vec<String> = (0..first_lines).map(|_| line()).collect();
    git(folder.path(), &["init", "--quiet"]);
    for version in 0..versions {
        lines[version * 7 % first_lines] = line();
        fs::write(folder.path().join("a.c"), lines.concat()).unwrap();
        git(folder.path(), &["add", "a.c"]);
        git(folder.path(), &["commit", "--quiet", "--message", "Edit"]);
    }
    git(folder.path(), &["-c", setting, "repack", "-adfq"]);
    folder
}

fn objects(folder: &Path) -> Vec<(Oid, Vec<u8>)> {
    let listing = git(
        folder,
        &["cat-file", "--batch-all-objects", "--batch-check"],
    );
    let listing = String::from_utf8(listing).unwrap();
    let object = |line: &str| {
        let words: Vec<_> = line.split(' ').collect();
        (
            Oid::from_hex(words[0]).unwrap(),
            git(folder, &["cat-file", words[1], words[0]]),
        )
    };
    listing.lines().map(object).collect()
}

fn pack_file(folder: &Path, ending: &str) -> PathBuf {
    let files = fs::read_dir(folder.join(".git/objects/pack")).unwrap();
    let mut paths = files.map(|file| file.unwrap().path());
    paths
        .find(|path| path.extension().unwrap() == ending)
        .unwrap()
}

fn assert_reads_all(repository: &Path, objects_folder: &Path) {
    let packs = Packs::in_folder(objects_folder, CACHE_BYTES);
    for (id, content) in objects(repository) {
        assert_eq!(packs.read(id).as_deref(), Some(&content), "{id}");
    }
    assert_eq!(packs.read(Oid::from_hex("7".repeat(40)).unwrap()), None);
}

#[test]
fn every_way_of_packing_reads_as_git_reads_it() {
    for setting in [
        "pack.depth=50",
        "repack.useDeltaBaseOffset=false",
        "pack.compression=0",
    ] {
        let folder = packed(16, 4000, setting);
        assert_reads_all(folder.path(), &folder.path().join(".git/objects"));
    }
}

#[test]
fn offsets_of_eight_bytes_are_read() {
    let folder = packed(3, 20, "pack.depth=50");
    let pack = pack_file(folder.path(), "pack");
    fs::remove_file(pack.with_extension("idx")).unwrap();
    git(
        folder.path(),
        &["index-pack", "--index-version=2,64", pack.to_str().unwrap()],
    );
    assert_reads_all(folder.path(), &folder.path().join(".git/objects"));
}

#[test]
fn borrowed_objects_are_read() {
    let lender = packed(2, 20, "pack.depth=50");
    git(
        lender.path(),
        &["clone", "--quiet", "--shared", ".", "borrower"],
    );
    assert_reads_all(lender.path(), &lender.path().join("borrower/.git/objects"));
}

#[test]
fn damage_to_any_byte_is_survived_and_often_noticed() {
    let folder = packed(3, 20, "pack.depth=50");
    let objects = objects(folder.path());
    for ending in ["pack", "idx"] {
        let path = pack_file(folder.path(), ending);
        let whole = fs::read(&path).unwrap();
        let is_noticed = |position: &usize| {
            let mut damaged = whole.clone();
            damaged[*position] ^= 0x90;
            fs::remove_file(&path).unwrap();
            fs::write(&path, damaged).unwrap();
            let packs = Packs::in_folder(&folder.path().join(".git/objects"), CACHE_BYTES);
            objects
                .iter()
                .filter(|(id, _)| packs.read(*id).is_none())
                .count()
                > 0
        };
        let noticed = (0..whole.len()).filter(is_noticed).count();
        assert!(
            noticed > objects.len() * Oid::BYTES,
            "{noticed} in the {ending}"
        );
        fs::write(&path, whole).unwrap();
    }
}
