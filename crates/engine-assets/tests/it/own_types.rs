//! A game's own loaders and data.

use engine_assets::{Assets, Error, ErrorKind, File};
use engine_core::*;

use crate::{assert_says, white_png};

#[test]
fn the_longest_ending_chooses_the_loader_whatever_the_case() {
    let loaders = [".txt", "waves.txt", "hard/waves.txt", ".boss.txt"];
    let assets = loaders
        .into_iter()
        .fold(Assets::new(), |assets, ending| assets.with_loader(ending, move |_| Ok(ending)));
    for (name, ending) in [
        ("a.TXT", ".txt"),
        ("microwaves.txt", ".txt"),
        ("easy/Waves.txt", "waves.txt"),
        ("hard/waves.txt", "hard/waves.txt"),
        ("a.boss.txt", ".boss.txt"),
    ] {
        let loading = assets.clone().with_bytes(name, &b"?"[..]).load::<&str>(name);
        assert_eq!(*loading.wait().unwrap(), ending);
    }
}

#[test]
fn a_loader_can_build_on_the_format_whose_files_it_takes() {
    let assets = Assets::new().with_bytes("hill.height.png", white_png(6, 1));
    let assets = assets.with_loader(".height.png", |file| Ok(file.load::<Image>()?.width()));
    assert_eq!(*assets.load::<u32>("hill.height.png").wait().unwrap(), 6);
}

#[test]
fn a_loader_that_panics_gives_an_error_each_time_and_other_loads_go_on() {
    let broken = |_: &File| -> Result<u8, Error> { panic!("out of cheese") };
    let mut assets = Assets::new().with_bytes("a.odd", &b"?"[..]).with_loader(".odd", broken);
    // More often than there are threads to lose.
    for _ in 0..6 {
        assets.request(AssetId::of("a.odd"), "a.odd");
        assert_says(&assets.next(true).unwrap().1.unwrap_err(), &["a.odd", "out of cheese"]);
    }
    assets.request(AssetId::of("swatch.png"), "swatch.png");
    assert!(assets.next(true).unwrap().1.is_ok());
}

#[test]
fn asking_for_the_wrong_type_names_both_and_spoils_nothing() {
    let assets = Assets::new();
    let wrong = assets.load::<Sound>("swatch.png");
    let error = wrong.wait().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WrongType);
    assert_says(&error, &["swatch.png", "as `Image`, not as `Sound`"]);
    assert!(assets.load::<Image>("swatch.png").wait().is_ok());
}

#[test]
fn a_warning_is_kept_once_with_its_place_and_a_flood_of_them_is_cut_short() {
    let assets = Assets::new().with_bytes("it", "a\né?".as_bytes()).with_loader("it", |file| {
        (0..2).for_each(|_| file.warn(Some(4), "odd."));
        (0..1000).for_each(|number| file.warn(None, number));
        Ok(())
    });
    let loaded = assets.load::<()>("it").wait().unwrap();
    assert_eq!(loaded.warnings()[..2], ["asset \"it\": line 2, column 2: odd.", "asset \"it\": 0"]);
    assert_eq!(loaded.warnings()[100..], ["only the first 100 warnings are listed."]);
}

#[cfg(not(feature = "ldtk"))]
#[test]
fn a_format_whose_feature_is_off_says_so() {
    let assets = Assets::new().with_bytes("it", &br#"{ "jsonVersion": "1.5.3" }"#[..]);
    assert_says(&assets.load_any("it").wait().unwrap_err(), &["LDtk", "feature `ldtk`"]);
}

#[cfg(feature = "atlases")]
#[test]
fn json_of_no_known_format_is_told_from_json_that_is_broken() {
    let error = |text: &'static str| {
        Assets::new().with_bytes("it", text.as_bytes()).load_any("it").wait().unwrap_err()
    };
    assert_says(&error("{ \"jump\": 4 }"), &["it is JSON", "`Assets::with_data`"]);
    assert_says(&error("{\n \"meta\": ?"), &["line 2"]);
}

#[cfg(feature = "prefabs")]
mod data {
    use engine_assets::Loaded;
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Deserialize, PartialEq)]
    struct Tuning {
        lives: u32,
        gravity: Vec2,
        boss: Option<Boss>,
    }

    #[derive(Debug, Deserialize, PartialEq)]
    enum Boss {
        Slime { size: f32 },
    }

    fn tuning(text: &'static str) -> Result<Loaded<Tuning>, Error> {
        let assets = Assets::new().with_bytes("tuning.ron", text.as_bytes());
        assets.with_data::<Tuning>("tuning.ron").load("tuning.ron").wait()
    }

    #[test]
    fn data_loads_alike_from_ron_and_json() {
        let boss = Some(Boss::Slime { size: 2.0 });
        let expected = Tuning { lives: 3, gravity: vec2(0.0, 900.0), boss };
        for text in [
            "(lives: 3, gravity: (0, 900), boss: Slime(size: 2))",
            "// Feel.\nTuning(boss: Some(Slime(size: 2.0)), lives: 3, gravity: (0.0, 900.0),)",
            "\u{feff}{\"lives\": 3.0, \"gravity\": [0, 900],\r\n\"boss\": {\"Slime\": {\"size\": 2}}}",
        ] {
            let loaded = tuning(text).unwrap();
            assert_eq!((&*loaded, loaded.warnings().len()), (&expected, 0));
        }
    }

    #[test]
    fn a_mistake_in_data_is_told_with_its_line() {
        let spare = tuning("(lives: 3, gravity: (0, 9),\n bos: None)").unwrap();
        assert_says(&spare.warnings()[0], &["tuning.ron", "line 2", "\"bos\"", "\"boss\""]);
        for (text, words) in [
            ("(gravity: (0, 9),\n lives: -1)", ["line 2", "lives: found -1"]),
            ("(gravity: (0, 9),\n livse: 1)", ["line 2", "\"lives\""]),
            ("(lives: 3,\n gravity: (0, NaN))", ["line 2", "finite"]),
            ("(lives: 3,\n gravity: (0, 1e60))", ["line 2", "gravity"]),
            ("(lives: 3, gravity: (0, 9),\n lives: 4)", ["lives", "line"]),
            ("(lives: 3,\n gravity: (0, 9", ["line 2", "ends too soon"]),
        ] {
            assert_says(&tuning(text).unwrap_err(), &words);
        }
    }
}
