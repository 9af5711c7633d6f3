//! Atlases and JSON that are wrong, and what is said of them.

use engine_assets::ErrorKind;
use engine_core::{Atlas, Rng};
use serde_json::{Value, json};

use super::{assert_warns, assets, export, load};
use crate::assert_says;

const KNIGHT: &str = include_str!("../../atlases/slices.json");

#[track_caller]
fn check(from: &str, to: &str, parts: &[&str]) {
    assert!(KNIGHT.contains(from));
    let error = load(KNIGHT.replacen(from, to, 1)).unwrap_err();
    assert_says(&error, &["sheet.json"]);
    assert_says(&error, parts);
    assert_eq!(error.kind(), ErrorKind::Damaged);
}

#[test]
fn wrong_value_is_named_with_its_place_and_cause() {
    let reach = "frame \"knight 1.aseprite\" reaches x = 72, but \"sheet.png\" is 64 wide";
    check("\"x\": 10", "\"x\": 40", &["line 11, column 14", reach]);
    check("\"w\": 10", "\"w\": 10.5", &["line 3", "\"w\" is 10.5", "a whole number"]);
    check("\"x\": 0", "\"x\": -1", &["line 3", "\"x\" is -1"]);
    check("\"frame\"", "\"frome\"", &["line 2", "\"knight 0.aseprite\" has no \"frame\""]);
    check("1000", "-5", &["frame \"knight 0.aseprite\"", "the duration is -5"]);
    check("1000", "1e999", &["line 8", "a finite number"]);
    check("\"scale\": \"1\"", "\"scale\": \"0\"", &["line 33", "\"scale\" is \"0\""]);
    check("\"to\": 2", "\"to\": 3", &["line 35", "tag \"strike\" reaches frame 3", "last is 2"]);
    check("\"from\": 0", "\"from\": 9", &["from frame 9 back to 2"]);
    check("forward", "sideways", &["\"direction\" is \"sideways\"", "\"pingpong\""]);
}

#[test]
fn broken_json_is_named_with_its_place_and_cause() {
    check("false,", "false", &["line 5, column 5", "a `,` or a `}` should be here"]);
    check("\"duration\":", "\"duration\"", &["line 8", "a `:` should be here"]);
    check("1000", "", &["line 9", "a value should be here"]);
    check("1000", "NaN", &["line 8", "not valid JSON"]);
    check("\"normal\" }", "\"normal\" ]", &["line 38", "a `,` or a `}`"]);
    check("sheet.png", r"art\sheet.png", &["line 30", "not valid JSON"]);
    assert_says(&load(format!("{KNIGHT}{{}}")).unwrap_err(), &["more after its end"]);
}

#[test]
fn file_cut_short_anywhere_is_an_error_that_says_so() {
    for end in 1..KNIGHT.trim_end().len() {
        let error = load(&KNIGHT[..end]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Truncated, "{end}: {error}");
    }
}

#[test]
fn key_that_is_given_twice_is_warned_of() {
    let atlas = load(KNIGHT.replace("1000", "1000, \"duration\": 7")).unwrap();
    assert_eq!(atlas.frames()[0].duration_ms, Some(7.0));
    assert_warns(&atlas, &["line 8", "\"duration\" is given twice"]);
}

#[test]
fn missing_frames_and_pages_are_errors() {
    assert_says(&load(export(&[], json!({}))).unwrap_err(), &["has no frames"]);
    assert_says(&load(json!({"meta": {}})).unwrap_err(), &["the file has no \"frames\""]);
    let mut file = export(&["a"], json!({}));
    file["animations"] = json!({"hop": ["a", "b"]});
    assert_says(&load(file).unwrap_err(), &["animation \"hop\" has the frame \"b\""]);
    let error = load(export(&["a"], json!({"related_multi_packs": ["gone.json"]}))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert_says(&error, &["sheet.json", "gone.json"]);
}

#[test]
fn limits_are_kept() {
    let refuses = |text: String, part| {
        let error = load(text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert_says(&error, &[part]);
    };
    let frames = |count| vec![r#"{"frame":{"x":0,"y":0,"w":1,"h":1}}"#; count].join(",");
    refuses(format!(r#"{{"frames": {}"#, "[".repeat(100_000)), "over 64 deep");
    refuses(format!(r#"{{"frames": [{}]}}"#, frames(65_537)), "over 65536 frames");
    let tags = Value::from(vec![json!({"name": "all", "from": 0, "to": 2999}); 3000]);
    let text = format!(r#"{{"frames": [{}], "meta": {{"frameTags": {tags}}}}}"#, frames(3000));
    refuses(text, "cover over 4194304 frames");
}

#[test]
fn any_value_in_any_place_gives_an_error_or_frames_within_their_images() {
    let mut rng = Rng::new(5);
    let mut loaded = 0;
    for text in [KNIGHT, include_str!("../../atlases/phaser.json")] {
        for _ in 0..400 {
            let text = crate::scramble(text, &mut rng);
            let assets = assets(&[("it", &text)], &["sheet.png", "pack-0.png", "pack-1.png"]);
            let atlas = match assets.load::<Atlas>("it").wait() {
                Ok(atlas) => atlas,
                Err(error) => {
                    assert_says(&error, &["line "]);
                    continue;
                }
            };
            loaded += 1;
            atlas.slices().iter().for_each(|slice| _ = atlas.sprite(&slice.name));
            for frame in atlas.frames().iter().filter(|_| atlas.warnings().is_empty()) {
                let end = frame.region.size()
                    + engine_core::vec2(frame.region.x.into(), frame.region.y.into());
                assert!(
                    frame.region.size().min_element() == 0.0 || (end.x <= 64.0 && end.y <= 32.0),
                    "{text}"
                );
            }
        }
    }
    assert!(loaded > 100);
}

#[test]
fn reference_is_given_its_line_though_its_accents_are_escaped() {
    let frames = r#""frames": [{"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}]"#;
    let text = format!("{{{frames},\n\"meta\": {{\"image\": \"Zo\\u00e9/gone.png\"}}}}");
    let atlas = assets(&[("bat.json", &text)], &[]).load::<Atlas>("bat.json").wait().unwrap();
    assert_warns(&atlas, &["line 2", "Zoé/gone.png"]);
}

#[test]
fn sheets_in_other_json_are_named_with_what_to_export_instead() {
    let place = json!({"name": "0000", "x": 0, "y": 0, "w": 2, "h": 2});
    let easel = ["EaselJS", "JSON (Hash)"];
    let bare = ["bare array", "JSON (Hash)"];
    let adobe = ["Adobe Animate", "Generate Sprite Sheet"];
    for (file, parts) in [
        (json!({"images": ["sheet.png"], "frames": [[0, 0, 2, 2, 0, 1, 1]]}), easel),
        (json!({"images": ["sheet.png"], "frames": {"width": 2, "height": 2}}), easel),
        (json!([place]), bare),
        (json!([{"filename": "a", "frame": place}]), bare),
        (json!({"ATLAS": {"SPRITES": [{"SPRITE": place}]}, "meta": {"image": "sheet.png"}}), adobe),
        (json!({"AN": {"TL": {}}, "MD": {"FRT": 24}}), adobe),
        (json!([1, 2]), ["it is JSON", "with_data"]),
    ] {
        let error = load(file).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert_says(&error, &parts);
    }
}
