//! Aseprite's tags, slices and ways of splitting a sprite.

use engine_core::*;
use serde_json::{Value, json};

use super::{assert_warns, assets, clips, export, load};

fn tags(tags: &[(&str, i32, i32)]) -> Value {
    let tags = tags.iter().map(|(name, from, to)| json!({"name": name, "from": from, "to": to}));
    json!({"app": "https://www.aseprite.org/", "version": "1.3.7", "frameTags": tags.collect::<Value>()})
}

fn rect(x: f32, y: f32, right: f32, bottom: f32) -> Rect {
    Rect { min: vec2(x, y), max: vec2(right, bottom) }
}

#[test]
fn tags_give_their_direction_repeat_and_durations() {
    let meta = json!({"frameTags": [
        {"name": "a", "from": 0, "to": 0, "direction": "forward"},
        {"name": "b", "from": 1, "to": 2, "direction": "reverse", "repeat": "3"},
        {"name": "c", "from": 0, "to": 2, "direction": "pingpong", "repeat": 2},
        {"name": "d", "from": 2, "to": 2, "direction": "pingpong_reverse", "repeat": "0"},
    ]});
    let expected = [
        Clip::new("a", [0]).durations_ms([10.0]),
        Clip::new("b", 1..3).durations_ms([20.0, 30.0]).direction(ClipDirection::Reverse).repeat(3),
        Clip::new("c", 0..3)
            .durations_ms([10.0, 20.0, 30.0])
            .direction(ClipDirection::PingPong)
            .repeat(2),
        Clip::new("d", [2]).durations_ms([30.0]).direction(ClipDirection::PingPongReverse),
    ];
    assert_eq!(load(export(&["x", "y", "z"], meta)).unwrap().clips(), expected);
}

#[test]
fn slices_hold_from_key_to_key_with_their_middles_and_pivots() {
    let atlas = load(include_str!("../../atlases/slices.json")).unwrap();
    assert_eq!(atlas.warnings(), [""; 0]);
    assert_eq!(atlas.clip("strike").unwrap().data, "loud");
    let badge = atlas.slice("badge").unwrap().at(2).unwrap();
    assert_eq!(badge.bounds, rect(2.0, 6.0, 10.0, 26.0));
    assert_eq!(badge.nine_patch, Some(rect(4.0, 9.0, 8.0, 14.0)));
    assert_eq!(badge.pivot, Some(vec2(4.0, 26.0)));

    let blade = atlas.slice("blade").unwrap();
    let bounds = [0, 1, 2].map(|frame| blade.at(frame).map(|key| key.bounds));
    assert_eq!(bounds, [None, Some(rect(20.0, 8.0, 32.0, 12.0)), None]);
    assert_eq!(blade.data, "damage=3");
}

#[test]
fn sprite_of_a_slice_is_what_it_covers_of_a_trimmed_frame() {
    let atlas = load(include_str!("../../atlases/slices.json")).unwrap();
    let sheet = Sprite::new(AssetId::of("sheet.png"));
    assert_eq!(atlas.sprite("blade"), Some(sheet.frame(Region::new(30, 8, 12, 4))));
    // The frame keeps x 4–14 and y 2–22, and the slice covers x 2–10 and y 6–26.
    let badge =
        sheet.frame(Region::new(0, 4, 6, 16)).trim(Trim { left: 2, bottom: 4, ..Trim::NONE });
    assert_eq!(atlas.sprite("badge"), Some(badge.anchor(vec2(0.25, 1.0))));
}

#[test]
fn empty_frame_keeps_its_size_and_its_time_and_can_be_shown() {
    let atlas = load(include_str!("../../atlases/slices.json")).unwrap();
    let empty = &atlas.frames()[2];
    assert_eq!((empty.region.size(), empty.size()), (Vec2::ZERO, uvec2(32, 32)));
    assert_eq!(atlas.clips()[0].durations_ms, [1000.0, 50.0, 75.0]);
    let mut world = World::new();
    let shown = world.spawn((empty.sprite(),));
    assert_eq!(world.get::<Sprite>(shown).unwrap().drawn_size(), Some(vec2(32.0, 32.0)));
}

#[test]
fn inner_padding_is_left_out_of_a_frame() {
    let mut file = export(&["a"], tags(&[]));
    file["frames"][0]["frame"] = json!({"x": 10, "y": 0, "w": 12, "h": 10});
    file["frames"][0]["spriteSourceSize"] = json!({"x": 0, "y": 0, "w": 8, "h": 6});
    file["frames"][0]["sourceSize"] = json!({"w": 8, "h": 6});
    assert_eq!(load(file).unwrap().frames()[0].region, Region::new(12, 2, 8, 6));
}

#[test]
fn split_layers_give_a_clip_for_each_layer_and_tag() {
    let names =
        ["(body) 0", "(body) 1", "(body) 2", "(hat (red)) 0", "(hat (red)) 1", "(hat (red)) 2"]
            .map(|name| format!("hero (1) {name}.aseprite"));
    let names = names.each_ref().map(String::as_str);
    let atlas = load(export(&names, tags(&[("idle", 0, 0), ("run", 1, 2)]))).unwrap();
    let expected: [(&str, &[u32]); 4] = [
        ("body/idle", &[0]),
        ("body/run", &[1, 2]),
        ("hat (red)/idle", &[3]),
        ("hat (red)/run", &[4, 5]),
    ];
    assert_eq!(clips(&atlas), expected);

    let untagged = load(export(&names, tags(&[]))).unwrap();
    assert_eq!(clips(&untagged), [("body", &[0, 1, 2][..]), ("hat (red)", &[3, 4, 5])]);
    // Brackets that every name has are part of the title.
    let plain =
        load(export(&["hero (1) 0.ase", "hero (1) 1.ase"], tags(&[("run", 0, 1)]))).unwrap();
    assert_eq!(clips(&plain), [("run", &[0, 1][..])]);
}

#[test]
fn split_layers_are_found_under_the_artists_own_naming() {
    let mut meta = tags(&[("run", 1, 1)]);
    meta["layers"] = json!([{"name": "arm"}, {"name": "forearm"}]);
    let atlas = load(export(&["arm_1", "arm_2", "forearm_1", "forearm_2"], meta)).unwrap();
    assert_eq!(clips(&atlas), [("arm/run", &[1][..]), ("forearm/run", &[3])]);
}

#[test]
fn split_tags_are_found_by_name_though_they_overlap_or_leave_frames_out() {
    let names =
        ["h #run 0.ase", "h #run 1.ase", "h #jump 2 0.ase", "h #jump 2 1.ase", "h #run 0.ase"];
    let mut meta = tags(&[("run", 5, 6), ("jump 2", 6, 7), ("run", 9, 9)]);
    meta["slices"] = json!([{"name": "foot", "keys": [
        {"frame": 6, "bounds": {"x": 0, "y": 0, "w": 1, "h": 1}},
        {"frame": 7, "bounds": {"x": 0, "y": 0, "w": 2, "h": 2}},
    ]}]);
    let atlas = load(export(&names, meta)).unwrap();
    assert_eq!(clips(&atlas), [("run", &[0, 1][..]), ("jump 2", &[2, 3]), ("run#2", &[4])]);
    let foot = |frame| atlas.slice("foot").unwrap().at(frame).map_or(0.0, |key| key.bounds.max.x);
    assert_eq!([0, 1, 2, 3, 4].map(foot), [0.0, 1.0, 1.0, 2.0, 2.0]);
}

#[test]
fn split_tags_are_found_under_the_artists_own_naming() {
    let meta = tags(&[("run", 3, 4), ("hop", 4, 4)]);
    let atlas = load(export(&["run_0", "run_1", "hop_0"], meta)).unwrap();
    assert_eq!(clips(&atlas), [("run", &[0, 1][..]), ("hop", &[2])]);
}

#[test]
fn tags_of_several_sprites_in_one_sheet_go_to_their_own_or_are_warned_of() {
    let usual = ["a 0.ase", "a 1.ase", "a 2.ase", "b 0.ase", "b 1.ase", "b 2.ase"];
    for names in [usual, ["a_1", "a_2", "a_3", "b_1", "b_2", "b_3"]] {
        let load = |list: &[_]| load(export(&names, tags(list))).unwrap();
        let atlas = load(&[("all", 0, 2), ("sit", 0, 0), ("run", 1, 2), ("fly", 0, 1)]);
        let own = [("all", &[0, 1, 2][..]), ("sit", &[0]), ("run", &[1, 2]), ("fly", &[3, 4])];
        assert_eq!((clips(&atlas), atlas.warnings().len()), (own.to_vec(), 0));
        let atlas = load(&[("run", 0, 2), ("fly", 0, 1)]);
        assert_eq!(clips(&atlas), [("run", &[0, 1, 2][..]), ("fly", &[3, 4])]);

        // Three runs of tags cannot be shared out between two sprites.
        let atlas = load(&[("x", 2, 2), ("y", 1, 1), ("z", 0, 0)]);
        assert_warns(&atlas, &["several sprites", "Split Tags"]);
    }
    // One tag may be either's.
    assert_warns(&load(export(&usual, tags(&[("run", 0, 1)]))).unwrap(), &["several sprites"]);
}

#[test]
fn layers_and_tags_can_both_be_split_and_neither_listed() {
    let names = ["h (a) #x 0.ase", "h (a) #x 1.ase", "h (a) #y 0.ase", "h (b) #x 0.ase"];
    let atlas = load(export(&names, tags(&[]))).unwrap();
    assert_eq!(clips(&atlas), [("a/x", &[0, 1][..]), ("a/y", &[2]), ("b/x", &[3])]);
}

#[test]
fn export_of_one_tag_names_the_tags_that_it_lacks() {
    let meta = tags(&[("idle", 0, 3), ("run", 4, 5)]);
    let atlas = load(export(&["h #run 0.ase", "h #run 1.ase"], meta)).unwrap();
    assert_eq!(clips(&atlas), [("run", &[0, 1][..])]);
    assert_warns(&atlas, &["tag \"idle\" has no frames"]);
}

#[test]
fn tags_keep_their_frames_when_empty_ones_are_ignored() {
    let names = ["h 0.ase", "h 2.ase", "h 3.ase", "h 4.ase"];
    let expected = [("blink", &[0, 1][..]), ("run", &[2, 3])];
    let atlas = load(export(&names, tags(&[("blink", 0, 2), ("run", 3, 4)]))).unwrap();
    assert_eq!(clips(&atlas), expected);
    assert_warns(&atlas, &["\"blink\" has 2 of its 3 frames", "Ignore Empty"]);

    // Aseprite 1.2 renumbers the tags itself.
    let mut old = tags(&[("blink", 0, 1), ("run", 2, 3)]);
    old["version"] = "1.2.16".into();
    assert_eq!(clips(&load(export(&names, old)).unwrap()), expected);
}

#[test]
fn names_that_count_from_one_do_not_shift_the_tags() {
    let meta = tags(&[("idle", 0, 0), ("run", 1, 2)]);
    let atlas = load(export(&["h 1.png", "h 2.png", "h 3.png"], meta)).unwrap();
    assert_eq!(clips(&atlas), [("idle", &[0][..]), ("run", &[1, 2])]);
}

#[test]
fn tags_keep_their_frames_when_a_tool_has_sorted_the_keys() {
    let namings: [fn(u32) -> String; 3] = [
        |n| format!("h {n}.ase"),
        |n| format!("{}:{n}", if n < 9 { "walk" } else { "end" }),
        |n| format!("h ({}) {}.ase", n / 12, n % 12),
    ];
    for (naming, count, clip) in [(0, 12, "end"), (1, 12, "end"), (2, 24, "0/end")] {
        let mut names: Vec<_> = (0..count).map(namings[naming]).collect();
        names.sort();
        let entry = |name| format!(r#""{name}": {{"frame": {{"x": 0, "y": 0, "w": 1, "h": 1}}}}"#);
        let frames = names.iter().map(entry).collect::<Vec<_>>().join(",");
        let meta = tags(&[("walk", 0, 8), ("end", 9, 11)]);
        let atlas = load(format!(r#"{{"frames": {{{frames}}}, "meta": {meta}}}"#)).unwrap();
        assert_eq!(super::frame_names(&atlas), names);
        let played = atlas.clip(clip).unwrap().frames.iter().map(|&it| names[it as usize].clone());
        assert_eq!(played.collect::<Vec<_>>(), [9, 10, 11].map(namings[naming]));
    }
}

#[test]
fn second_tag_of_a_name_can_still_be_played() {
    let atlas = load(export(&["x", "y"], tags(&[("fall", 0, 0), ("fall", 1, 1)]))).unwrap();
    assert_eq!(clips(&atlas), [("fall", &[0][..]), ("fall#2", &[1])]);
    assert_warns(&atlas, &["more than one clip is named \"fall\""]);
}

#[test]
fn sprite_with_no_tags_is_one_clip() {
    let atlas = load(export(&["orb 0.ase", "orb 1.ase"], tags(&[]))).unwrap();
    assert_eq!(atlas.clips(), [Clip::new("orb", 0..2).durations_ms([10.0, 20.0])]);
}

#[test]
fn export_that_names_no_image_means_the_one_beside_it() {
    let text = r#"{"frames": [{"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}], "meta": {}}"#;
    let pairs = [
        ("a/hero.json", "a/hero.png"),
        ("hero.aseprite.json", "hero.png"),
        ("hero.png.json", "hero.png"),
        ("hero.json", "hero.webp"),
    ];
    for (json, image) in pairs {
        let atlas = assets(&[(json, text)], &[image]).load::<Atlas>(json).wait().unwrap();
        assert_eq!(atlas.images(), [image]);
        assert_eq!(atlas.warnings(), [""; 0]);
    }
    let alone = assets(&[("hero.json", text)], &[]).load::<Atlas>("hero.json").wait().unwrap();
    assert_warns(&alone, &["hero.png"]);
}
