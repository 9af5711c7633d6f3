//! What the viewer prints and draws for its arguments.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::{fs, thread};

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
fn warnings_are_on_standard_error_once() {
    let folder = workbench("warnings");
    let map = "<map orientation='hexagonal' width='1' height='1' tilewidth='8' tileheight='8'/>";
    fs::write(folder.join("hive.tmx"), map).unwrap();
    for mode in [&["--json"][..], &["--headless", "--ticks=3"]] {
        let output = viewer().arg("hive.tmx").args(mode).current_dir(&folder).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(message.matches("\"hexagonal\" is not drawn").count(), 1, "{message}");
    }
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

const ATLAS: &str = r#"{ "frames": { "left": { "frame": { "x": 0, "y": 0, "w": 240, "h": 320 } } },
    "meta": { "image": "lake.png" } }"#;

#[test]
fn a_frame_or_level_that_is_not_there_is_an_error_that_lists_those_that_are() {
    let folder = workbench("choice");
    fs::copy(LAKE, folder.join("lake.png")).unwrap();
    fs::write(folder.join("lake.json"), ATLAS).unwrap();
    for (flag, cause) in [("--frame", "has [\"left\"]"), ("--level", "--level for a map")] {
        let args = ["lake.json", flag, "right", "--screenshot", "out.png"];
        let output = viewer().args(args).current_dir(&folder).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && message.contains(cause), "{message}");
    }
}

#[test]
fn an_atlas_at_a_url_finds_its_image_beside_it_and_its_secrets_are_not_printed() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base = format!("http://{}/art", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().take(8).flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: String = lines.take_while(|line| !line.is_empty()).collect();
            let body =
                if head.contains("lake.png") { fs::read(LAKE).unwrap() } else { ATLAS.into() };
            let length = body.len();
            _ = write!(
                stream,
                "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n"
            );
            _ = stream.write_all(&body);
        }
    });
    let url = format!("{base}/lake.json?key=hunter2").replace("://", "://me:hunter2@");
    let home = workbench("url");
    let printed = succeed(viewer().args([&url, "--json"]).env_clear().env("HOME", &home));
    let atlas: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(atlas["images"], json!([format!("{base}/lake.png")]));
    assert_eq!((&atlas["frames"][0]["size"], &atlas["warnings"]), (&json!([240, 320]), &json!([])));
    assert!(!printed.contains("hunter2"), "{printed}");
}
