//! The readable file, as people edit it.

use super::quest::{self, quest};
use super::*;

/// A checkout may have changed the line ends.
pub(super) fn fixture() -> String {
    include_str!("../../fixtures/save-1.json").replace("\r\n", "\n")
}

fn edited(from: &str, to: &str) -> String {
    assert!(fixture().contains(from), "{from}");
    fixture().replacen(from, to, 1)
}

#[test]
fn the_fixture_of_format_1_loads() {
    let mut simulation = start(quest());
    load(fixture().as_bytes(), &mut simulation).unwrap();
    quest::assert_is_the_fixture(&mut simulation);
}

#[test]
fn each_fixture_converts_to_the_other_exactly() {
    assert_eq!(Save::from_bytes(files::FIXTURE).unwrap().to_json().unwrap(), fixture());
    assert_eq!(Save::from_bytes(fixture().as_bytes()).unwrap().to_bytes().unwrap(), files::FIXTURE);
}

#[test]
fn an_editor_may_change_the_encoding_and_the_line_ends() {
    for mark in ["", "\u{FEFF}", "\u{FEFF}\r\n "] {
        let text = format!("{mark}{}", fixture().replace('\n', "\r\n"));
        let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        for file in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(Save::from_bytes(&file).unwrap().to_bytes().unwrap(), files::FIXTURE);
            let cut = Save::from_bytes(&file[..file.len() / 2]).unwrap_err();
            says(&cut, ErrorKind::Truncated, &["cut off"]);
        }
    }
}

#[test]
fn a_tool_may_sort_the_keys_and_drop_the_spaces() {
    let tree: serde_json::Value = serde_json::from_str(&fixture()).unwrap();
    let mut simulation = start(quest());
    load(tree.to_string().as_bytes(), &mut simulation).unwrap();
    quest::assert_is_the_fixture(&mut simulation);
}

#[test]
fn a_slip_of_the_pen_gives_its_line() {
    let line = 1 + fixture().lines().position(|line| line.contains("\"health\": 7")).unwrap();
    let line = format!("line {line} ");
    let mut latin_1 = edited("\"health\": 7", "\"h~alth\": 7").into_bytes();
    latin_1.iter_mut().filter(|byte| **byte == b'~').for_each(|byte| *byte = 0xE9);
    for file in [
        edited("\"health\": 7", "\"health\" 7").into_bytes(),
        edited("\"health\": 7", "\"health\": 1e999").into_bytes(),
        edited("\"health\": 7", "\"health\": {\"$entity\": \"x\"}").into_bytes(),
        latin_1,
    ] {
        says(&refusal(&file, &mut quest::played(5)), ErrorKind::Damaged, &[&line]);
    }
}

#[test]
fn a_mistake_in_sound_json_gives_its_path() {
    use ErrorKind::*;
    for (from, to, kind, parts) in [
        (
            "\"components\"",
            "\"componets\"",
            Damaged,
            &["record.entities[0]", "\"components\"?"][..],
        ),
        ("\"version\": 1", "\"version\": \"one\"", Damaged, &["version: found the text"]),
        ("\"game\"", "\"name\"", Damaged, &["no field \"name\""]),
        ("\"save_format\": 1,", "", Damaged, &["no \"save_format\""]),
        (
            "\"save_format\": 1",
            &format!("\"save_format\": {:?}", "x".repeat(999)),
            Damaged,
            &["mistake: an unexpected text at line 2"],
        ),
        ("\"health\": 7", "\"health\": -7", Mismatch, &["quest.hero", "health", "-7"]),
        ("\"health\": 7", "\"helth\": 7", Mismatch, &["quest.hero", "\"health\"?"]),
        ("\"quest.hero\"", "\"quest.hreo\"", Mismatch, &["\"quest.hero\"?"]),
    ] {
        says(&refusal(edited(from, to).as_bytes(), &mut quest::played(5)), kind, parts);
    }
}

#[test]
fn a_newer_format_is_named_whatever_else_it_holds() {
    let file = br#"{"world": {"$entity": [1, 2]}, "save_format": 2}"#;
    says(&Save::from_bytes(file).unwrap_err(), ErrorKind::NewerFormat, &["has format 2"]);
}
