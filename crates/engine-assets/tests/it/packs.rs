//! Prefab packs from files, as people write and save them.

use std::fs;

use allocation_counter::measure;
use engine_assets::{Assets, ErrorKind, parse_prefabs};
use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::{assert_says, scratch};

pub(crate) const RON: &str = include_str!("../packs/v1.ron");
pub(crate) const JSON: &str = include_str!("../packs/v1.json");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Health {
    now: u32,
    most: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Patrol {
    Still,
    Between { from: i32, to: i32 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Armed {
    gun: Entity,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Reload(Timer);

pub(crate) fn game(pack: PrefabPack) -> Game {
    (Game::new("Fixture").headless(false).prefabs(pack))
        .register::<Health>("fixture.health")
        .register::<Patrol>("fixture.patrol")
        .register::<Armed>("fixture.armed")
        .register::<Reload>("fixture.reload")
}

#[track_caller]
fn start(name: &str, file: impl AsRef<[u8]>) -> Simulation {
    Simulation::new(game(parse_prefabs(name, file).unwrap())).unwrap()
}

/// All that a file means.
#[track_caller]
fn meaning(name: &str, file: impl AsRef<[u8]>) -> (u64, Vec<Option<Value>>) {
    let simulation = start(name, file);
    let world = simulation.world();
    let prefabs = world.prefabs().map(|name| world.describe_prefab(name));
    (simulation.identity().content[0].1, prefabs.collect())
}

#[track_caller]
fn mistakes(name: &str, text: &str) -> Vec<PrefabMistake> {
    match game(parse_prefabs(name, text).unwrap()).check() {
        Err(GameError::Prefabs(error)) => error.mistakes().to_vec(),
        other => panic!("{other:?}"),
    }
}

fn line_of(text: &str, part: &str) -> u32 {
    1 + text[..text.find(part).unwrap()].matches('\n').count() as u32
}

#[test]
fn the_fixtures_of_format_1_open_in_both_syntaxes() {
    for (name, text) in [("v1.ron", RON), ("v1.json", JSON)] {
        let mut simulation = start(name, text);
        let world = simulation.world_mut();
        let tank = world.spawn_prefab("tank", (Position(vec2(5.0, 5.0)),));
        let [gun, smoke] = world.children(tank).collect::<Vec<_>>()[..] else { panic!() };
        assert_eq!(world.get(tank), Some(&Health { now: 10, most: 40 }));
        assert_eq!(world.get(tank), Some(&Patrol::Between { from: -8, to: 8 }));
        assert_eq!(world.get(tank), Some(&Reload(Timer::every(0.5))));
        assert_eq!(world.get(tank), Some(&Armed { gun }));
        assert_eq!(world.get(gun), Some(&Position(vec2(17.0, 5.0))));
        assert_eq!(world.get(smoke), Some(&Text::new("Été").size(12.0)));
        assert!(!world.is_enabled(smoke));

        let bunker = world.spawn_prefab("bunker", ());
        let [gun] = world.children(bunker).collect::<Vec<_>>()[..] else { panic!() };
        let slab = Shape::rect(vec2(40.0, 24.0)).fill(Color::hex(0x30a050));
        let sprite = Sprite::new(AssetId::of("art/gun.png")).anchor(vec2(0.0, 0.5));
        assert_eq!(world.get(bunker), Some(&slab.stroke(2.0, Color::WHITE)));
        assert_eq!(world.get(gun), Some(&sprite.tint(Color::rgba(255, 0, 0, 128))));
        assert_eq!((world.get(bunker), world.has::<Reload>(bunker)), (Some(&Patrol::Still), false));
    }
    assert_eq!(meaning("v1.ron", RON), meaning("v1.json", JSON));
}

#[test]
fn any_encoding_line_ending_and_extension_means_the_same() {
    let expected = meaning("v1.ron", RON);
    for text in [RON, JSON] {
        for name in ["PACK.RON", "pack.Json", "pack.ron.txt", "pack"] {
            assert_eq!(meaning(name, text), expected, "{name}");
        }
        for text in
            [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")]
        {
            let files: [Vec<u8>; 5] = [
                text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                text.chars().map(u32::from).flat_map(u32::to_le_bytes).collect(),
                text.chars().map(u32::from).flat_map(u32::to_be_bytes).collect(),
                text.into_bytes(),
            ];
            files.iter().for_each(|file| assert_eq!(meaning("pack", file), expected));
        }
    }
}

#[test]
fn other_spellings_of_the_same_pack_mean_the_same() {
    let json = [
        ("\"most\": 40", "most: 4.0e1, // Tough.\n"),
        ("\"most\": 40", "/* Hex. */ 'most': 0x28"),
        ("\"version\": 1,", "\"$schema\": \"pack.schema.json\", \"version\": 1.0,"),
        ("\"version\": 1,", ""),
        ("art/gun.png", ".\\\\art\\\\gun.png"),
        ("[12, 0]", "{\"y\": 0, \"x\": 12,}"),
        ("[\"smoke\"]", "\"smoke\""),
        ("Été", "\\u00c9t\\u00e9"),
        ("\"extends\": \"unit\",", "\"extends\": \"unit\", \"remove\": null,"),
    ];
    let ron = [
        ("(\n    version", "#![enable(implicit_some)]\nPack(\n    version"),
        ("\"unit\": (", "unit /* a /* nested */ note */ : Prefab ("),
        ("(now: 10, most: 10)", "Health(most: 1_0, r#now: 10u8)"),
        ("(most: 40)", "Health(most: 40.0)"),
        ("(most: 40)", "{\"most\": 0x28}"),
        ("(0, 0)", "Position(Vec2(0.0, 0.0))"),
        ("(0, 0)", "((0, 0))"),
        ("(seconds: 0.5, repeats: true)", "Reload(Timer(seconds: 0.5, repeats: true))"),
        ("Some((width: 2))", "Some(Stroke(width: 2))"),
        ("Circle(radius: 16)", "Ellipse(radii: [16, 16])"),
        ("\"art/gun.png\"", "r#\"art\\gun.png\"#"),
        ("    },\n)\n", "    },\n) // No line ends this."),
    ];
    let expected = meaning("v1.ron", RON);
    for (text, spellings) in [(JSON, &json[..]), (RON, &ron[..])] {
        for (usual, other) in spellings {
            assert!(text.contains(usual), "{usual}");
            assert_eq!(meaning("pack", text.replace(usual, other)), expected, "{other}");
        }
    }
    let in_braces = start("map.ron", "{ \"prefabs\": { \"a\": (disabled: true) } }");
    assert!(in_braces.world().prefabs().eq(["a"]));
}

#[test]
fn every_mistake_is_listed_with_its_line_prefab_field_and_the_nearest_name() {
    // What is replaced, by what, and then the prefab, the field and the suggestion.
    let typos = [
        ("engine.position", "engine.postion", "unit", "engine.postion", "engine.position"),
        ("Between", "Betwen", "unit", "fixture.patrol", "Between"),
        ("seconds", "secnds", "unit", "fixture.reload.secnds", "seconds"),
        ("repeats", "repeat", "unit", "fixture.reload.repeat", "repeats"),
        ("radius", "raduis", "unit", "engine.shape.geometry.Circle.raduis", "radius"),
        ("anchor", "ancor", "gun", "engine.sprite.ancor", "anchor"),
        ("disabled", "disabeld", "tank/smoke", "", "disabled"),
        ("[\"smoke\"]", "[\"smok\"]", "bunker", "remove_children", "smoke"),
    ];
    for (name, text) in [("v1.ron", RON), ("v1.json", JSON)] {
        let wrong = typos.iter().fold(text.to_owned(), |text, typo| text.replace(typo.0, typo.1));
        let found = mistakes(name, &wrong);
        assert_eq!(found.len(), typos.len(), "{found:#?}");
        assert!(found.is_sorted_by_key(PrefabMistake::line));
        for (right, _, prefab, field, near) in typos {
            let mistake = found.iter().find(|it| (it.prefab(), it.field()) == (prefab, field));
            let mistake = mistake.unwrap_or_else(|| panic!("{field}: {found:#?}"));
            assert_eq!((mistake.file(), mistake.line()), (name, line_of(text, right)));
            assert_says(&mistake.reason(), &[&format!("Did you mean \"{near}\"?")]);
        }
    }
}

#[test]
fn several_bad_fields_of_one_component_each_get_their_own_line() {
    let text = "(prefabs: {\"a\": (components: {\"engine.text\": Text(\nsize: \"big\",\nanchor: (0,\n\
                true),\ncolor: \"red\",\nzz: 1)})})";
    let found = mistakes("a.ron", text);
    let places: Vec<_> = found.iter().map(|it| (it.line(), &it.field()[12..])).collect();
    assert_eq!(places, [(2, "size"), (4, "anchor[1]"), (5, "color"), (6, "zz")]);
}

#[test]
fn a_key_that_is_repeated_at_any_level_is_a_mistake() {
    for key in ["\"version\": 1,", "\"most\": 40", "\"gun\": \"gun\",", "\"extends\": \"unit\","] {
        let twice = JSON.replacen(key, &format!("{},\n{key}", key.trim_end_matches(',')), 1);
        let (line, found) = (line_of(JSON, key), mistakes("v1.json", &twice));
        assert_eq!(found[0].line(), line + 1);
        assert_says(&found[0], &[&format!("given twice, first on line {line}")]);
    }
    let found = mistakes("v1.ron", &RON.replace("most: 40", "most: 40, most: 41"));
    assert_says(&found[0], &["prefab \"tank\", fixture.health", "\"most\" is given twice"]);
}

#[test]
fn a_file_that_is_no_pack_of_this_format_is_told_just_that() {
    for (text, parts) in [
        ("(version: 2, things: [])", &["format 2", "newer than this engine's 1"][..]),
        ("{\"version\": \"one\", \"prefabs\": {}}", &["no version"]),
        ("{}", &["no section \"prefabs\""]),
        ("{\"prefab\": {}}", &["Did you mean \"prefabs\"?"]),
        ("[1, 2]", &["found a list"]),
        ("(prefabs: [(name: \"a\")])", &["from names to prefabs"]),
        ("(prefabs: {\"a\": {\"engine.body\": ()}})", &["Put a component in \"components\""]),
    ] {
        let [mistake] = &mistakes("odd", text)[..] else { panic!("{text}") };
        assert_says(mistake, parts);
    }
}

#[test]
fn bad_syntax_names_its_line_and_a_fix() {
    let cases = [
        (RON, "(most: 40),", "(most: 40", "RON"),
        (RON, "art/gun.png", "art\\gun.png", "write `/`"),
        (RON, "\"#30a050\"", "#30a050", "colour in quotes"),
        (JSON, "art/gun.png", "art\\gun.png", "write `/`"),
        (RON, "(12, 0)", "1..2", "a range"),
        (RON, "\"gun\": (", "(1, 2): (", "cannot be a key"),
        (JSON, "[12, 0]", "[12 -1]", "comma"),
        (JSON, "\"Still\"", "“Still”", "straight quotes"),
        (JSON, "{", "```json\n{", "Markdown fence"),
        (JSON, "true", "True", "JSON"),
    ];
    for (text, right, wrong, says) in cases {
        let error = parse_prefabs("bad", text.replacen(right, wrong, 1)).unwrap_err();
        let line = line_of(text, right) + u32::from(says == "RON");
        assert_eq!(error.kind(), ErrorKind::Damaged);
        assert_says(&error, &["\"bad\"", &format!("line {line},"), says]);
    }
    let latin: Vec<u8> = JSON.chars().map(|letter| letter as u8).collect();
    let line = format!("line {},", line_of(JSON, "Été"));
    assert_says(&parse_prefabs("old", latin).unwrap_err(), &[&line, "in UTF-8"]);
    assert_says(&parse_prefabs("blank", "\u{feff} \r\n").unwrap_err(), &["empty"]);
}

#[test]
fn text_before_a_pack_is_not_blamed_on_either_syntax() {
    for (before, fix) in [
        ("```json\n", "Markdown fence"),
        ("~~~\n", "Markdown fence"),
        ("Here is the pack:\n\n```\n", "Markdown fence"),
        ("# Units\n", "Start a comment with `//`"),
        ("The units\n", "before the bracket"),
    ] {
        for text in [RON, JSON] {
            let error = parse_prefabs("pack", format!("{before}{text}")).unwrap_err().to_string();
            assert_says(&error, &["`(` in RON or `{` in JSON", fix]);
            assert!(!error.contains("not valid"), "{error}");
        }
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    for text in [RON, JSON].map(|text| text.trim_end().as_bytes()) {
        assert!((0..text.len()).all(|end| parse_prefabs("cut", &text[..end]).is_err()));
    }
}

#[test]
fn a_file_past_a_limit_is_refused_in_bounded_memory() {
    let nested = |open: &str, close: &str, depth| open.repeat(depth) + "1" + &close.repeat(depth);
    for (open, close) in [("[", "]"), ("{\"a\":", "}"), ("(a:", ")"), ("(1,", ")")] {
        assert!(parse_prefabs("deep", nested(open, close, PrefabPack::MAX_DEPTH)).is_ok());
        let error = parse_prefabs("deep", nested(open, close, 65)).unwrap_err();
        assert_says(&error, &["more than 64 deep"]);
    }
    let wide = |open, close| format!("{open}{}{close}", "1,".repeat(1_000_000));
    let deep = ["[", "{\"a\":", "(", "A(", "Some(", "({"].map(|open| open.repeat(500_000));
    for text in [wide("[", "]"), wide("(", ")"), " ".repeat(5 << 20)].iter().chain(&deep) {
        let memory = measure(|| {
            assert_eq!(parse_prefabs("big", text).unwrap_err().kind(), ErrorKind::TooLarge);
        });
        assert!(memory.bytes_max < 64 << 20, "{}: {}", &text[..8], memory.bytes_max);
    }
}

#[test]
fn a_pack_and_its_images_load_from_the_assets_and_from_nowhere_else() {
    let pack = Assets::new().load_prefabs("./lamps.ron").unwrap();
    let mut game_loop = GameLoop::new(game(pack)).unwrap();
    game_loop.set_asset_source(Assets::new());
    game_loop.wait_for_assets(true);
    let mut frame = Frame::default();
    game_loop.present(&mut frame);
    let swatch = frame.images.get(AssetId::of("swatch.png")).and_then(|it| it.image.as_ref());
    assert_eq!(swatch.map(|image| (image.width(), image.height())), Some((3, 2)));

    let folder = scratch("packs");
    fs::create_dir(folder.join("assets")).unwrap();
    fs::write(folder.join("outside.ron"), RON).unwrap();
    let refusal = Assets::in_folder(folder.join("assets")).load_prefabs("../outside.ron");
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::BadName);
    for name in ["../gun.png", "art/../../gun.png", "/gun.png", "C:/gun.png", "x://gun.png", ""] {
        let found = mistakes("v1.ron", &RON.replace("art/gun.png", name));
        assert_eq!(
            (found[0].line(), found[0].field()),
            (line_of(RON, "art/"), "engine.sprite.image")
        );
    }
}
