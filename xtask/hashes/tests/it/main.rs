//! The pins, on this machine alone. `cargo xtask hashes` tries the other platforms.

use std::process::Command;

#[test]
fn every_scene_gives_its_pinned_hash() {
    let output = Command::new(env!("CARGO_BIN_EXE_hashes")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(
        Vec::from_iter(String::from_utf8_lossy(&output.stdout).lines()),
        Vec::from_iter(include_str!("../../pinned.txt").lines()),
        "if the simulation was meant to change, run `cargo xtask hashes --pin`"
    );
}
