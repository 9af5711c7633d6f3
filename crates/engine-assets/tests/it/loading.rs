//! Who loads what, when and how often.

use std::sync::{Arc, Barrier};
use std::{env, fs, iter, thread};

use engine_assets::{Assets, ErrorKind, embed};
use engine_core::*;

use crate::{RAMP_SIZE, assert_says, encode_png, fixture, scratch, size_of};

fn ask(assets: &mut Assets, name: &str) -> Arc<Image> {
    assets.request(AssetId::of(name), name);
    match assets.next(true) {
        Some((id, Ok(asset))) if id == AssetId::of(name) => asset.share().unwrap(),
        answer => panic!("{answer:?}"),
    }
}

fn with_a_large_image() -> Assets {
    Assets::new().with_bytes("big.png", encode_png(512, 512, &vec![255; 1 << 20], None))
}

#[test]
fn threads_spellings_and_the_game_all_share_one_load() {
    let mut assets = with_a_large_image();
    assets.request(AssetId::of("big.png"), "big.png");
    let names = ["big.png", "./big.png", "art/../big.png", ".\\big.png"];
    let together = Barrier::new(names.len());
    let load = |name| {
        together.wait();
        assets.load::<Image>(name).wait().unwrap().share()
    };
    let images = thread::scope(|scope| {
        names.map(|name| scope.spawn(move || load(name))).map(|thread| thread.join().unwrap())
    });
    let in_game = assets.next(true).unwrap().1.unwrap();
    assert!(images.iter().all(|image| Arc::ptr_eq(image, &in_game.share().unwrap())));
}

#[test]
fn the_thread_that_asks_decodes_nothing_and_polls_without_allocating() {
    let mut assets = with_a_large_image();
    let asking =
        allocation_counter::measure(|| assert_eq!(ask(&mut assets, "big.png").width(), 512));
    assert!(asking.bytes_total < 16 << 10, "{} bytes", asking.bytes_total);
    let polling = allocation_counter::measure(|| assert!(assets.next(false).is_none()));
    assert_eq!(polling.count_total, 0);
}

#[test]
fn every_request_is_answered_once_whether_it_loads_or_not() {
    let mut assets = Assets::new();
    let names = ["swatch.png", "absent.png", "../swatch.png"];
    names.iter().for_each(|name| assets.request(AssetId::of(name), name));
    let mut answers: Vec<_> =
        iter::from_fn(|| assets.next(true)).map(|(id, result)| (id, result.is_ok())).collect();
    let mut expected = names.map(|name| (AssetId::of(name), name == "swatch.png"));
    answers.sort();
    expected.sort();
    assert_eq!(answers, expected);
}

#[test]
fn a_failure_is_tried_again_and_a_success_is_kept() {
    let folder = scratch("retry");
    let assets = Assets::in_folder(&folder);
    assert_eq!(assets.load::<Image>("late.png").wait().unwrap_err().kind(), ErrorKind::NotFound);
    fs::write(folder.join("late.png"), fixture("ramp.png")).unwrap();
    let late = assets.load::<Image>("late.png").wait().unwrap();
    assert_eq!(late.path(), Some(&*folder.join("late.png")));
    fs::remove_file(folder.join("late.png")).unwrap();
    assert_eq!(size_of(&assets.load::<Image>("late.png").wait().unwrap()), RAMP_SIZE);
}

#[test]
fn embedded_bytes_come_before_the_folder() {
    let assets = Assets::new();
    let on_disk = assets.load::<Image>("swatch.png").wait().unwrap();
    let embedded = embed!("./swatch.png").load::<Image>("swatch.png").wait().unwrap();
    assert_eq!((on_disk.path().is_some(), embedded.path()), (true, None));
    assert_eq!(*on_disk, *embedded);

    let assets = assets.with_bytes("swatch.png", fixture("ramp.png"));
    assert_eq!(size_of(&assets.load::<Image>("swatch.png").wait().unwrap()), RAMP_SIZE);
}

#[test]
fn the_folder_is_found_without_cargo_from_another_directory() {
    let output = std::process::Command::new(env::current_exe().unwrap())
        .args(["--exact", "loading::embedded_bytes_come_before_the_folder"])
        .env_remove("CARGO_MANIFEST_DIR")
        .current_dir(env::temp_dir())
        .output()
        .unwrap();
    assert_says(&String::from_utf8_lossy(&output.stdout), &["ok. 1 passed"]);
}

#[test]
fn a_game_gets_sizes_and_texels_and_one_error_with_a_placeholder_for_a_missing_file() {
    let game = Game::new("Test").system(Phase::Update, |_, ctx| {
        ctx.assets.id("swatch.png");
        ctx.assets.id("absent.png");
    });
    let mut game = GameLoop::new(game).unwrap();
    game.set_asset_source(Assets::new());
    game.wait_for_assets(true);
    game.start();
    for _ in 0..5 {
        game.advance(game.until_next_tick());
    }
    let mut frame = Frame::default();
    game.present(&mut frame);

    let image = |name| frame.images.get(AssetId::of(name)).unwrap().image.clone();
    assert_eq!(image("swatch.png").unwrap().pixels()[..4], [255, 0, 0, 255]);
    assert_eq!(image("absent.png"), None);
    let faults = game.take_faults();
    assert_eq!(faults.len(), 1);
    assert_says(&faults[0], &["absent.png", "no such file"]);
}
