//! What the viewer prints and draws for its arguments.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::{load, on_black, succeed, viewer, workbench};

const LAKE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/lake.png");

fn describe(command: &mut Command) -> Value {
    serde_json::from_str(&succeed(command.arg("--json").env_clear())).unwrap()
}

#[test]
fn json_describes_a_file_by_its_content_with_no_display() {
    let folder = workbench("json");
    fs::copy(LAKE, folder.join("lac d'été.jpg")).unwrap();
    let expected = json!({
        "kind": "image", "name": "lac d'été.jpg", "format": "PNG", "width": 480, "height": 320,
        "path": folder.canonicalize().unwrap().join("lac d'été.jpg"),
        "orientation": 1, "animated": false, "opaque": false, "invisible": false, "warnings": [],
    });
    assert_eq!(describe(viewer().arg("lac d'été.jpg").current_dir(&folder)), expected);
}

#[test]
fn with_no_path_the_sample_comes_from_the_binary() {
    let sample = describe(viewer().current_dir(workbench("sample")));
    assert_eq!((&sample["name"], &sample["path"]), (&json!("lake.png"), &Value::Null));
}

#[test]
fn what_cannot_be_loaded_gives_status_1_and_only_a_message_on_standard_error() {
    let folder = workbench("errors");
    fs::write(folder.join("cut.png"), &fs::read(LAKE).unwrap()[..5000]).unwrap();
    for (path, cause) in [
        ("cut.png", "truncated: it stops after 5000 bytes"),
        ("absent.png", "no such file"),
        ("..", "names no file"),
        ("file://a.png", "is a URL"),
    ] {
        for mode in [&["--json"][..], &["--screenshot", "out.png"], &["--headless", "--ticks=1"]] {
            let output = viewer().arg(path).args(mode).current_dir(&folder).output().unwrap();
            let message = String::from_utf8(output.stderr).unwrap();
            assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{message}");
            assert!(message.contains(path) && message.contains(cause), "{message}");
            assert!(!folder.join("out.png").exists());
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_screenshot_is_the_image_at_its_own_size_on_opaque_black() {
    let picture = workbench("screenshot").join("out.png");
    succeed(viewer().arg("--screenshot").arg(&picture).arg(LAKE));
    let (drawn, lake) = (load(&picture), load(LAKE.as_ref()));
    assert_eq!((drawn.width(), drawn.height()), (480, 320));
    assert!(drawn.pixels() == on_black(lake.pixels()));
}
