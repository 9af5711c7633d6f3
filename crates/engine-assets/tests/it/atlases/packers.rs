//! TexturePacker's forms, and those of PixiJS and Phaser.

use engine_core::*;
use serde_json::{Value, json};

use super::{assert_warns, assets, clips, export, frame_names, load};

fn only_frame(entry: Value) -> AtlasFrame {
    let atlas = load(json!({"frames": {"it": entry}, "meta": {"image": "sheet.png"}})).unwrap();
    assert_eq!(atlas.warnings(), [""; 0]);
    atlas.frames()[0].clone()
}

fn rect(x: i32, y: i32, w: i32, h: i32) -> Value {
    json!({"x": x, "y": y, "w": w, "h": h})
}

#[test]
fn hash_keeps_its_frames_names_and_the_files_order() {
    let mut names: Vec<String> = (0..12).map(|n| format!("run {n}")).collect();
    names.extend(["7".into(), "3".into(), "apple".into()]);
    let entry = |(x, name)| format!(r#""{name}": {{"frame": {}}}"#, rect(x, 0, 1, 1));
    let frames = (0..).zip(&names).map(entry).collect::<Vec<_>>().join(",");
    let tags = r#"[{"name": "end", "from": 8, "to": 11}]"#;
    let atlas = load(format!(r#"{{"frames": {{{frames}}}, "meta": {{"frameTags": {tags}}}}}"#));
    let atlas = atlas.unwrap();
    assert_eq!(frame_names(&atlas), names);
    assert_eq!(atlas.frame("run 10").unwrap().region.x, 10);
    assert_eq!(clips(&atlas), [("end", &[8, 9, 10, 11][..])]);
}

#[test]
fn phaser_multi_atlas_has_the_frames_of_every_texture() {
    let text = include_str!("../../atlases/phaser.json");
    let assets = assets(&[("art/pack.json", text)], &["art/pack-0.png", "art/pack-1.png"]);
    let atlas = assets.load::<Atlas>("art/pack.json").wait().unwrap();
    assert_eq!(atlas.images(), ["art/pack-0.png", "art/pack-1.png"]);
    assert_eq!(atlas.warnings(), [""; 0]);

    let turned = Sprite::new(AssetId::of("art/pack-0.png"))
        .frame(Region::new(1, 1, 20, 10))
        .rotated(true)
        .trim(Trim { left: 4, top: 2, right: 18, bottom: 10 })
        .anchor(vec2(0.25, 1.0));
    assert_eq!(atlas.sprite("bat/fly/0002"), Some(turned));
    let halved = atlas.sprite("bat/fly/0001").unwrap();
    assert_eq!(halved.image, AssetId::of("art/pack-1.png"));
    assert_eq!(halved.drawn_size(), Some(vec2(32.0, 32.0)));
    let middle = Rect { min: vec2(4.0, 3.0), max: vec2(20.0, 13.0) };
    assert_eq!(atlas.frame("panel").unwrap().nine_patch, Some(middle));
    assert_eq!(clips(&atlas), [("bat/fly", &[2, 0][..])]);
}

#[test]
fn rotated_frame_is_the_same_whichever_way_round_its_size_is_given() {
    let (upright, lying) = (rect(0, 0, 10, 20), rect(0, 0, 20, 10));
    let source = json!({"w": 16, "h": 24});
    for (frame, kept) in [(&upright, (10, 20)), (&lying, (10, 20)), (&lying, (20, 10))] {
        let kept = rect(4, 2, kept.0, kept.1);
        let frame = only_frame(
            json!({"frame": frame, "rotated": true, "spriteSourceSize": kept, "sourceSize": source}),
        );
        assert_eq!((frame.region, frame.size()), (Region::new(0, 0, 20, 10), uvec2(16, 24)));
        assert_eq!(frame.trim, Trim { left: 4, top: 2, right: 2, bottom: 2 });
    }
    // With nothing else to go by it is upright, unless only the other way fits the 64×32 image.
    let bare = |frame| only_frame(json!({"frame": frame, "rotated": true})).region;
    assert_eq!(bare(rect(0, 0, 20, 10)), Region::new(0, 0, 10, 20));
    assert_eq!(bare(rect(0, 0, 40, 10)), Region::new(0, 0, 40, 10));
}

#[test]
fn pivots_anchors_and_borders_are_read() {
    let frame = only_frame(json!({"frame": rect(0, 0, 8, 8), "pivot": {"x": 0.5, "y": 1}}));
    assert_eq!(frame.sprite().anchor, vec2(0.5, 1.0));
    let borders = json!({"left": 1, "top": 2, "right": 3, "bottom": 4});
    let frame = only_frame(json!({"frame": rect(0, 0, 8, 8), "borders": borders}));
    assert_eq!(frame.nine_patch, Some(Rect { min: vec2(1.0, 2.0), max: vec2(5.0, 4.0) }));
    assert_eq!(frame.pivot, None);
}

#[test]
fn scale_is_text_or_a_number() {
    for scale in [json!("0.5"), json!(0.5), json!("0,5")] {
        let atlas = load(export(&["a"], json!({"scale": scale}))).unwrap();
        assert_eq!(atlas.sprite("a").unwrap().drawn_size(), Some(vec2(4.0, 4.0)));
    }
}

#[test]
fn numbered_frames_are_clips_where_the_file_has_none() {
    let names = [
        "run_10.png",
        "run_9.png",
        "tree.png",
        "run_01.png",
        "rock2.png",
        "fire (2).png",
        "fire (1).png",
        "0.png",
        "1.png",
        "orb.0001",
        "orb.0002",
    ];
    let mut file = export(&names, json!({}));
    let expected: [(&str, &[u32]); 4] =
        [("run", &[3, 1, 0]), ("fire", &[6, 5]), ("default", &[7, 8]), ("orb", &[9, 10])];
    assert_eq!(clips(&load(&file).unwrap()), expected);

    file["animations"] = json!({"sway": ["tree.png", "rock2.png", "tree.png"]});
    assert_eq!(clips(&load(&file).unwrap()), [("sway", &[2, 4, 2][..])]);
}

fn page(number: usize, frames: &[&str], links: &[&str], animations: Value) -> String {
    let mut page = export(frames, json!({"related_multi_packs": links}));
    page["meta"]["image"] = format!("{number}.png").into();
    page["animations"] = animations;
    page.to_string()
}

#[test]
fn pages_that_link_to_each_other_are_one_atlas_from_any_of_them() {
    let whole = json!({"hop": ["hop1", "hop2"], "fly": ["fly1", "fly3"]});
    let pages = [
        page(0, &["hop1", "fly1", "fly3"], &["1.json", "2.json"], whole),
        page(1, &["hop2"], &["./0.json", "2.json"], json!({"hop": ["hop1", "hop2"]})),
        page(2, &["fly2"], &["1.JSON"], json!({"fly": ["fly2"]})),
    ];
    let names = ["0.json", "1.json", "2.json"];
    let texts: Vec<_> = names.into_iter().zip(pages.iter().map(String::as_str)).collect();
    let assets = assets(&texts, &["0.png", "1.png", "2.png"]);
    for name in names {
        let atlas = assets.load::<Atlas>(name).wait().unwrap();
        assert_eq!((atlas.images().len(), atlas.frames().len()), (3, 5), "{name}");
        assert_eq!(atlas.warnings(), [""; 0]);
        assert_eq!(atlas.frame("hop2").unwrap().image, AssetId::of("1.png"));
        let played = |clip| {
            let frames = atlas.clip(clip).unwrap().frames.iter();
            frames.map(|&it| frame_names(&atlas)[it as usize]).collect::<Vec<_>>()
        };
        assert_eq!(played("hop"), ["hop1", "hop2"]);
        assert_eq!(played("fly"), ["fly1", "fly2", "fly3"]);
    }
}

#[test]
fn copy_of_a_linked_page_does_not_load_its_frames_twice() {
    let first = page(0, &["a"], &["1.json"], json!({}));
    let second = page(1, &["b"], &["0.json"], json!({}));
    let texts = [("copy.json", &first[..]), ("1.json", &second), ("0.json", &first)];
    for texts in [&texts[..], &texts[..2]] {
        let atlas = assets(texts, &["0.png", "1.png"]).load::<Atlas>("copy.json").wait().unwrap();
        assert_eq!(frame_names(&atlas), ["a", "b"]);
    }
}

#[test]
fn repeated_names_are_numbered_and_warned_of() {
    let atlas = load(export(&["a", "a#2", "a", "a"], json!({}))).unwrap();
    assert_eq!(frame_names(&atlas), ["a", "a#2", "a#3", "a#4"]);
    assert_warns(&atlas, &["more than one frame is named \"a\"", "\"a#3\""]);
}

#[test]
fn what_is_not_drawn_is_warned_of() {
    let mut file = export(&["a"], json!({}));
    file["frames"][0]["vertices"] = json!([[0, 0], [2, 0], [0, 2]]);
    assert_warns(&load(file).unwrap(), &["polygon outlines"]);
    assert_warns(&load(export(&["a"], json!({"normalMap": "n.png"}))).unwrap(), &["normal map"]);
    let resized = load(export(&["a"], json!({"size": {"w": 32, "h": 32}}))).unwrap();
    assert_warns(&resized, &["given as 32×32", "is 64×32"]);
}

#[test]
fn file_as_people_save_it_loads_the_same() {
    let clean = include_str!("../../atlases/slices.json");
    let expected = load(clean).unwrap();
    let edits = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace(": 32", ": 32.0").replace(": 1000", ": 1e3"),
        clean.replace("\"rotated\"", "\"mine\": [{\"frame\": null}], \"rotated\""),
        clean.replace("sheet.png", r"C:\\Users\\artist\\Desktop\\sheet.png"),
        clean.replace("\"duration\": 50", "\"dur\\u0061tion\": 50, // quick\n"),
    ];
    for edit in edits {
        assert_eq!(*load(&edit).unwrap(), *expected, "{edit}");
    }
    let utf16: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let assets = assets(&[], &["sheet.png"]).with_bytes("Épée 1.TXT", utf16);
    assert_eq!(*assets.load::<Atlas>("Épée 1.TXT").wait().unwrap(), *expected);
}

#[test]
fn fractions_in_a_scaled_export_are_rounded_to_stay_within_the_image_and_the_picture() {
    // A frame of 15×21 at (113, 43), cut from 21×25 at (5, 3), in a sheet of 128×64, all halved.
    let entry = json!({
        "frame": {"x": 56.5, "y": 21.5, "w": 7.5, "h": 10.5},
        "spriteSourceSize": {"x": 2.5, "y": 1.5, "w": 7.5, "h": 10.5},
        "sourceSize": {"w": 10.5, "h": 12.5},
    });
    let meta = json!({"image": "sheet.png", "size": {"w": 63.5, "h": 32}, "scale": 0.5});
    let atlas = load(json!({"frames": {"it": entry}, "meta": meta})).unwrap();
    let frame = &atlas.frames()[0];
    assert_eq!((frame.region, frame.size()), (Region::new(56, 21, 8, 11), uvec2(11, 13)));
    assert_eq!(frame.trim, Trim { left: 2, top: 1, right: 1, bottom: 1 });
    assert_eq!(atlas.warnings(), [""; 0]);
}

#[test]
fn image_that_was_renamed_with_its_json_or_converted_is_found_if_its_size_is_right() {
    let load = |named: &str, width: u32, present: &str| {
        let meta = json!({"image": named, "size": {"w": width, "h": 32}});
        let text = json!({"frames": {"it": {"frame": rect(0, 0, 2, 2)}}, "meta": meta});
        let assets = assets(&[("art/bat.json", &text.to_string())], &[present]);
        assets.load::<Atlas>("art/bat.json").wait().unwrap()
    };
    for (named, present) in [
        ("texture.png", "art/bat.png"),
        ("C:\\out\\texture.png", "art/bat.webp"),
        ("texture.png", "art/texture.webp"),
        ("texture", "art/texture.png"),
    ] {
        let atlas = load(named, 64, present);
        assert_eq!(atlas.images(), [present]);
        assert_warns(&atlas, &["line 1", "no such file", present]);
    }
    assert_eq!(load("texture.png", 65, "art/bat.png").images(), ["art/texture.png"]);
}

#[test]
fn adobe_animates_symbols_are_told_apart_when_their_names_end_in_digits() {
    let names = ["Symbol 10000", "Symbol 10001", "Symbol 20000", "Symbol 20001", "é"];
    let atlas = load(export(&names, json!({"app": "Adobe Animate"}))).unwrap();
    assert_eq!(clips(&atlas), [("Symbol 1", &[0, 1][..]), ("Symbol 2", &[2, 3])]);
}

#[test]
fn pivots_in_pixels_are_read_as_such_where_that_can_be_told_and_never_in_silence() {
    let read = |pivots: [[f32; 2]; 2], app: &str| {
        let frame =
            |[x, y]: [f32; 2]| json!({"frame": rect(0, 0, 8, 16), "pivot": {"x": x, "y": y}});
        let atlas = load(json!({"frames": pivots.map(frame), "meta": {"app": app}})).unwrap();
        ([0, 1].map(|at| atlas.frames()[at].pivot.unwrap().to_array()), atlas)
    };
    let (pivots, atlas) = read([[1.0, 2.0], [4.0, 16.0]], "");
    assert_eq!(pivots, [[0.125, 0.125], [0.5, 1.0]]);
    assert_warns(&atlas, &["line 1", "(4, 16)", "read as pixels"]);

    let packer = "https://www.codeandweb.com/texturepacker";
    for (given, app) in [([[0.5, 0.5], [4.0, 1.0]], ""), ([[0.0, 1.0], [4.0, 1.0]], packer)] {
        let (pivots, atlas) = read(given, app);
        assert_eq!(pivots, given);
        assert_warns(&atlas, &["(4, 1)", "read as fractions"]);
    }
    let (pivots, atlas) = read([[1.0, 1.0], [-0.5, 2.0]], "");
    assert_eq!((pivots, atlas.warnings().len()), ([[1.0, 1.0], [-0.5, 2.0]], 0));
}
