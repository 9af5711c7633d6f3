//! The corpus's atlas frames and LDtk levels, beside what Pillow draws from their JSON.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::{load, succeed, viewer, workbench};

/// Has the viewer draw each picture that `sheets.py` does, and gives how many there were.
fn compare(kind: &str, flag: &str, tolerance: u8) -> usize {
    let folder = workbench(kind);
    let corpus = env::var_os("ENGINE_CORPUS").expect("set ENGINE_CORPUS to the corpus's folder");
    let python = Some("/usr/bin/python3").filter(|path| Path::new(path).exists());
    let mut pillow = Command::new(python.unwrap_or("python3"));
    pillow.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sheets.py"));
    let listing = succeed(pillow.arg(kind).arg(corpus).arg(&folder));

    let (mut wrong, mut worst_of_all) = (Vec::new(), 0);
    for (number, line) in listing.lines().enumerate() {
        let (file, name): (PathBuf, String) = serde_json::from_str(line).unwrap();
        let picture = folder.join(format!("{number}-ours.png"));
        succeed(viewer().arg(&file).args([flag, &name, "--objects", "--screenshot"]).arg(&picture));
        let (ours, theirs) = (load(&picture), load(&folder.join(format!("{number}.png"))));
        assert_eq!((ours.width(), ours.height()), (theirs.width(), theirs.height()), "{line}");
        let errors = ours.pixels().iter().zip(theirs.pixels()).map(|(a, b)| a.abs_diff(*b));
        let worst = errors.max().unwrap();
        worst_of_all = worst_of_all.max(worst);
        if worst > tolerance {
            wrong.push(format!("{line} is off by up to {worst}: see {picture:?}"));
        }
    }
    let count = listing.lines().count();
    println!("compared {count} pictures, which are off by up to {worst_of_all}");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    fs::remove_dir_all(folder).unwrap();
    count
}

#[test]
#[ignore = "needs the corpus and a GPU"]
fn every_atlas_frame_is_drawn_as_pillow_cuts_it_out() {
    assert!(compare("atlases", "--frame", 1) > 0);
}

/// Each translucent tile of a pile is rounded as it is laid, here and in Pillow.
#[test]
#[ignore = "needs the corpus and a GPU"]
fn every_ldtk_level_is_drawn_as_pillow_lays_its_tiles() {
    assert!(compare("ldtk", "--level", 3) > 1);
}

#[test]
#[ignore = "needs the corpus and a GPU"]
fn a_level_that_was_saved_apart_is_drawn_as_that_level_of_its_project() {
    let corpus = std::env::var_os("ENGINE_CORPUS").expect("set ENGINE_CORPUS to the corpus");
    let (ldtk, folder) = (PathBuf::from(corpus).join("tilemaps/ldtk"), workbench("ldtkl"));
    let draw = |file: &str, flags: &[&str]| {
        let picture = folder.join("level.png");
        succeed(viewer().arg(ldtk.join(file)).args(flags).arg("--screenshot").arg(&picture));
        load(&picture)
    };
    let alone = draw("SeparateLevelFiles/World_Level_1.ldtkl", &[]);
    assert!(alone == draw("SeparateLevelFiles.ldtk", &["--level", "World_Level_1"]));
    assert!(alone != draw("SeparateLevelFiles.ldtk", &[]));
}
