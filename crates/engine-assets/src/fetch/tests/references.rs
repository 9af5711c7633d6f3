//! Files that name other files.

use std::sync::Arc;
use std::{env, fs, process};

use engine_core::{Atlas, Image, Tilemap};

use super::{Reply, Site, png};
use crate::{Assets, ErrorKind, Scope};

fn tileset(image: &str) -> String {
    let image = format!(r#"<image source="{image}" width="16" height="8"/>"#);
    format!(r#"<tileset name="t" tilewidth="8" tileheight="8">{image}</tileset>"#)
}

fn map(content: &str) -> String {
    format!(r#"<map width="1" height="1" tilewidth="8" tileheight="8">{content}</map>"#)
}

fn atlas(frame: &str, meta: &str) -> String {
    let frames = format!(r#"{{"{frame}": {{"frame": {{"x": 0, "y": 0, "w": 8, "h": 8}}}}}}"#);
    format!(r#"{{"frames": {frames}, "meta": {{{meta}}}}}"#)
}

/// Loads a scope to its end, images and all, and gives the round trips.
fn finish(site: &Site, scope: &Scope) -> Vec<String> {
    let mut rounds = Vec::new();
    for _ in 0..3 {
        rounds.extend(site.serve());
        scope.progress();
    }
    assert!(scope.progress().is_finished());
    rounds
}

fn site_with_map() -> Arc<Site> {
    let site = Site::new();
    site.put("cave.tmx", map(r#"<tileset firstgid="1" source="rock.tsx"/>"#));
    site.put("rock.tsx", tileset("rock.png"));
    site
}

#[test]
fn a_tiled_map_takes_one_round_trip_for_each_step_of_its_references() {
    let site = Site::new();
    site.put(
        "maps/cave.tmx",
        map(r#"<tileset firstgid="1" source="a.tsx"/><tileset firstgid="9" source="b.tsx"/>
            <group><objectgroup><object id="1" template="bat.tx"/></objectgroup></group>
            <imagelayer><image source="../sky.png"/></imagelayer>"#),
    );
    site.put("maps/a.tsx", tileset("../a.png"));
    site.put("maps/b.tsx", tileset("../b.png"));
    site.put("maps/bat.tx", r#"<template><object name="bat"/></template>"#);
    ["a.png", "b.png", "sky.png"].iter().for_each(|name| site.put(name, png(16, 8)));
    let scope = site.assets().scope(["maps/cave.tmx"]);
    let rounds = ["maps/cave.tmx", "maps/a.tsx maps/b.tsx maps/bat.tx", "a.png b.png sky.png"];
    assert_eq!(finish(&site, &scope), rounds);
    assert_eq!((scope.progress().ready, scope.errors()), (4, vec![]));
}

#[test]
fn the_levels_of_an_ldtk_project_come_together() {
    let site = Site::new();
    let levels = r#"[{"externalRelPath": "w/a.ldtkl"}, {"externalRelPath": "w/b.ldtkl"}]"#;
    site.put("w.ldtk", format!(r#"{{"jsonVersion": "1.5.3", "defs": {{}}, "levels": {levels}}}"#));
    for name in ["a", "b"] {
        let level =
            format!(r#"{{"identifier": "{name}", "pxWid": 8, "pxHei": 8, "layerInstances": []}}"#);
        site.put(&format!("w/{name}.ldtkl"), level);
    }
    let scope = site.assets().scope(["w.ldtk"]);
    assert_eq!(finish(&site, &scope), ["w.ldtk", "w/a.ldtkl w/b.ldtkl"]);
    assert_eq!(scope.get::<Tilemap>("w.ldtk").unwrap().levels().len(), 2);
}

#[test]
fn the_pages_of_an_atlas_come_together_and_no_guess_is_fetched_needlessly() {
    let site = Site::new();
    site.put("a.json", atlas("a", r#""related_multi_packs": ["b.json", "c.json"]"#));
    site.put("b.json", atlas("b", r#""image": "b.png", "related_multi_packs": ["a.json"]"#));
    site.put("c.json", atlas("c", r#""image": "c.png""#));
    ["a.png", "b.png", "c.png"].iter().for_each(|name| site.put(name, png(8, 8)));
    let scope = site.assets().scope(["a.json"]);
    assert_eq!(finish(&site, &scope), ["a.json", "b.json c.json", "a.png b.png c.png"]);
    assert_eq!(scope.get::<Atlas>("a.json").unwrap().images().len(), 3);
}

#[test]
fn an_image_is_fetched_once_whether_it_or_the_atlas_that_measures_it_comes_first() {
    let site = Site::new();
    site.put("early.png", png(8, 8));
    site.put("late.png", png(8, 8));
    site.put("a.json", atlas("a", r#""image": "early.png""#));
    let assets =
        site.assets().with_bytes("b.json", atlas("b", r#""image": "late.png""#).into_bytes());
    let _early = assets.load::<Image>("early.png");
    site.serve();
    let scope = assets.scope(["a.json", "b.json"]);
    assert_eq!(finish(&site, &scope), ["a.json late.png"]);
    assert_eq!(scope.progress().ready, 4);
}

#[test]
fn a_missing_image_fails_alone_and_a_retry_fetches_it() {
    let front_page = || Reply::Body("<html>".into(), String::new());
    for absence in [|| Reply::Status(404), || Reply::Status(403), front_page] {
        let site = Site::new();
        site.put("a.json", atlas("a", r#""image": "a.png""#));
        site.answer("a.png", absence);
        let mut scope = site.assets_in("assets", Some(&["a.json", "a.png"])).scope(["a.json"]);
        finish(&site, &scope);
        assert_eq!(Vec::from_iter(scope.errors().iter().map(|it| it.name())), ["a.png"]);
        site.put("a.png", png(8, 8));
        scope.retry();
        assert_eq!(finish(&site, &scope), ["a.png"]);
        assert_eq!(scope.errors(), []);
    }
}

/// Going on without the image's size would give a map that no other machine has.
#[test]
fn a_map_fails_when_the_network_loses_its_image() {
    let site = site_with_map();
    site.answer("rock.png", || Reply::Unreachable);
    let mut scope = site.assets().scope(["cave.tmx"]);
    finish(&site, &scope);
    let error = &scope.errors()[0];
    assert_eq!((error.name(), error.kind()), ("rock.tsx", ErrorKind::Network));
    site.put("rock.png", png(8, 8));
    scope.retry();
    finish(&site, &scope);
    assert_eq!(scope.errors(), []);
}

#[test]
fn a_file_that_was_added_after_the_list_was_made_still_loads() {
    let site = site_with_map();
    site.put("rock.png", png(8, 8));
    let scope = site.assets_in("assets", Some(&[])).scope(["cave.tmx"]);
    assert_eq!(finish(&site, &scope), ["cave.tmx", "rock.tsx", "rock.png"]);
    assert_eq!(scope.errors(), []);
}

#[test]
fn with_a_list_sloppy_references_give_the_map_that_a_folder_gives() {
    let cave = map(
        r#"<properties><property name="music" type="file" value="D:/work/songs/drip.ogg"/></properties>
        <tileset firstgid="1" source="C:\Users\ann\SETS\rock.TSX"/>"#,
    );
    let files = [
        ("maps/cave.tmx", cave.into_bytes()),
        ("sets/Rock.tsx", tileset("ROCK.png").into_bytes()),
        ("sets/rock.png", png(24, 8)),
        ("songs/Drip.ogg", Vec::new()),
    ];
    let folder = env::temp_dir().join(format!("assets parity {}", process::id()));
    let site = Site::new();
    for (name, content) in &files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), content).unwrap();
        site.put(name, content.clone());
    }
    let native = Assets::in_folder(&folder).load::<Tilemap>("Maps/Cave.tmx").wait();
    fs::remove_dir_all(folder).unwrap();

    let names = files.map(|(name, _)| name);
    let fetched = site.assets_in("assets", Some(&names)).load::<Tilemap>("Maps/Cave.tmx");
    assert_eq!(site.serve(), names[..3]);
    let [native, fetched] = [native, fetched.wait()].map(|map| format!("{:?}", *map.unwrap()));
    assert!(native.contains("songs/Drip.ogg") && native.contains("sets/rock.png"), "{native}");
    assert_eq!(fetched, native);
}
