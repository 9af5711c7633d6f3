//! What the viewer prints and draws for prefab packs.

use std::fs;

use serde_json::{Value, json};

use crate::{load, succeed, viewer, workbench};

const BASE: &str = r##"(prefabs: {
    "ball": (
        components: {
            "engine.body": (),
            "engine.collider": (outline: Circle(radius: 8), restitution: 0.1),
            "game.bounces": (left: 3, sound: Thud(volume: 1)),
        },
        presentation: { "engine.shape": (geometry: Circle(radius: 20), fill: "#ff0000") },
    ),
})"##;

const MORE: &str = r#"{"prefabs": {"lake": {
    "extends": "ball",
    "components": {"engine.body": {"kind": "Fixed"}, "game.bounces": {"sound": {"Ping": 2}}},
    "children": {"picture": {"presentation": {"engine.sprite": {"image": "art\\lake.png"}}}}
}}}"#;

#[test]
fn json_gives_packs_resolved_and_lists_what_it_could_not_check() {
    let folder = workbench("packs");
    fs::write(folder.join("base.ron"), BASE).unwrap();
    fs::write(folder.join("more.txt"), MORE).unwrap();
    let printed = succeed(viewer().args(["more.txt", "base.ron", "--json"]).current_dir(&folder));
    let printed: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(printed["unchecked"], json!(["game.bounces"]));
    assert_eq!(printed["assets"], json!(["art/lake.png"]));
    let [root, child] = &printed["prefabs"]["lake"].as_array().unwrap()[..] else { panic!() };
    let components = json!({
        "engine.body": {
            "kind": "Fixed", "mass": null, "damping": 0.0, "gravity_scale": 1.0, "sleeps": true,
            "force": [0.0, 0.0], "impulse": [0.0, 0.0], "idle": 0.0, "asleep": false,
        },
        "engine.collider": {
            "outline": {"Circle": {"radius": 8.0}}, "offset": [0.0, 0.0], "friction": 0.0,
            "restitution": 0.1, "layer": 1, "mask": u32::MAX, "sensor": false, "one_way": false,
        },
    });
    assert_eq!(root["components"], components);
    assert_eq!(root["unchecked"], json!({"game.bounces": {"left": 3, "sound": {"Ping": 2}}}));
    assert_eq!(child["path"], "lake/picture");
    assert_eq!(child["presentation"]["engine.sprite"]["tint"], "#ffffff");
}

#[test]
fn a_pack_with_mistakes_gives_status_1_and_lists_them() {
    let folder = workbench("pack-errors");
    let typos = BASE.replace("engine.body", "engine.boddy").replace("fill", "fil");
    for (text, says) in [
        (typos.as_str(), &["bad.ron:4", "\"engine.body\"?", "bad.ron:8", "\"fill\"?"][..]),
        (&BASE[..70], &["bad.ron", "line 4", "not valid RON"]),
    ] {
        fs::write(folder.join("bad.ron"), text).unwrap();
        let output = viewer().args(["bad.ron", "--json"]).current_dir(&folder).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{message}");
        assert!(says.iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_screenshot_of_a_pack_has_each_prefab_at_its_own_size() {
    let folder = workbench("pack-picture");
    fs::write(folder.join("base.ron"), BASE).unwrap();
    succeed(viewer().args(["base.ron", "--screenshot", "out.png"]).current_dir(&folder));
    let picture = load(&folder.join("out.png"));
    // A disc of radius 20 covers 1,257 pixels, less its soft edge and the collider's outline.
    let red = picture.pixels().chunks(4).filter(|pixel| *pixel == [255, 0, 0, 255]).count();
    assert!((1000..1257).contains(&red), "{red}");
}
