//! The binary file: its fixture, and all that is not a sound save of this game.

use engine_core::{AssetId, Game, Progress};

use super::quest::{self, quest};
use super::*;

pub(super) const FIXTURE: &[u8] = include_bytes!("../../fixtures/save-1.bin");

#[test]
fn the_fixture_of_format_1_loads() {
    let mut simulation = start(quest());
    load(FIXTURE, &mut simulation).unwrap();
    quest::assert_is_the_fixture(&mut simulation);
}

#[test]
fn the_fixture_is_written_again_byte_for_byte() {
    assert_eq!(Save::from_bytes(FIXTURE).unwrap().to_bytes().unwrap(), FIXTURE);
    assert_eq!(sealed(1, body(FIXTURE)), FIXTURE);
}

#[test]
fn the_fixture_with_scopes_keeps_who_holds_each_asset() {
    // The game holds "font.png". The scope "cave" holds that and "bat", which shows "bat.png".
    let mut simulation = start(Game::new("Scopes"));
    load(include_bytes!("../../fixtures/save-1-scopes.bin"), &mut simulation).unwrap();
    let assets = simulation.assets();
    assert_eq!(assets.progress("cave"), Progress::new(1, 0, 2));
    assert_eq!(assets.name(AssetId::of("bat.png")), Some("bat.png"));
    assert_eq!(Vec::from_iter(assets.loading().map(|it| it.1)), ["font.png"]);
}

#[test]
fn a_file_cut_at_any_byte_is_named_as_cut() {
    for length in 0..FIXTURE.len() {
        let error = Save::from_bytes(&FIXTURE[..length]).unwrap_err();
        says(&error, ErrorKind::Truncated, &[if length == 0 { "empty" } else { "cut off" }]);
    }
}

#[test]
fn any_flipped_bit_is_caught_and_never_taken_for_a_newer_file() {
    for bit in 0..FIXTURE.len() * 8 {
        let mut file = FIXTURE.to_vec();
        file[bit / 8] ^= 1 << (bit % 8);
        let kind = Save::from_bytes(&file).unwrap_err().kind();
        match bit / 8 {
            0..8 => assert_eq!(kind, ErrorKind::Unsupported),
            12..16 => assert!(matches!(kind, ErrorKind::Truncated | ErrorKind::Damaged)),
            _ => assert_eq!(kind, ErrorKind::Damaged),
        }
    }
}

#[test]
fn another_format_game_or_version_is_named_as_such() {
    let of = |game: Game| Save::of(&start(game)).unwrap().to_bytes().unwrap();
    for (file, kind, cause) in [
        (sealed(2, b"anything"), ErrorKind::NewerFormat, "has format 2"),
        (of(Game::new("Pong").version(9)), ErrorKind::OtherGame, "\"Pong\", and this is \"Quest\""),
        (of(quest().version(2)), ErrorKind::NewerGame, "version 2 of \"Quest\""),
        (b"\x89PNG\r\n\x1a\n".to_vec(), ErrorKind::Unsupported, "does not begin as a save"),
        (vec![0; 4096], ErrorKind::Unsupported, "does not begin as a save"),
        ([FIXTURE, b"\n"].concat(), ErrorKind::Damaged, "should have"),
        (sealed(1, &[0]), ErrorKind::Damaged, "\"record\" is missing"),
    ] {
        says(&refusal(&file, &mut quest::played(5)), kind, &[cause]);
    }
}

#[cfg(not(feature = "json"))]
#[test]
fn a_build_without_json_says_what_it_lacks() {
    let error = Save::from_bytes(include_bytes!("../../fixtures/save-1.json")).unwrap_err();
    says(&error, ErrorKind::Unsupported, &["feature `json`"]);
}
