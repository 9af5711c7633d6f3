//! Broken files, and small ones that ask for a great deal.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use engine_assets::ErrorKind::{self, BadReference, Damaged, NotFound, TooLarge, Truncated};
use engine_assets::{ErrorKind::Unsupported, File};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::layers::PACKED;
use super::*;

#[track_caller]
fn refuses_files(files: &[(&str, &str)], kind: ErrorKind, parts: &[&str]) {
    let error = try_files(files).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert_says(&error, parts);
}

#[track_caller]
fn refuses(text: &str, kind: ErrorKind, parts: &[&str]) {
    refuses_files(&[("it.tmx", text)], kind, &[&["\"it.tmx\""], parts].concat());
}

/// Its data starts on line 3.
fn layer(coding: &str, data: &str) -> String {
    tmx("", &format!("<layer><data {coding}>\n{data}</data></layer>{TILESET}"))
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    layer(&format!("encoding='base64' compression='{compression}'"), &BASE64_STANDARD.encode(bytes))
}

#[test]
fn a_wrong_field_is_named_with_its_place_and_what_it_must_be() {
    let wrong = |content, parts: &[&str]| refuses(&tmx("", content), Damaged, parts);
    wrong("<layer opacity='0,5'/>", &["line 2, column 8", "\"opacity\" is \"0,5\"", "a number"]);
    wrong("<layer offsetx='NaN'/>", &["\"offsetx\" is \"NaN\""]);
    wrong("<layer offsetx='1e39'/>", &["\"offsetx\"", "1e9"]);
    wrong("<layer visible='maybe'/>", &["true, false"]);
    wrong("<layer tintcolor='red'/>", &["#RRGGBB"]);
    wrong("<tileset tilewidth='0'><image source='tiles.png'/></tileset>", &["from 1 to 16384"]);
    wrong("<tileset tilewidth='1.5'><image source='tiles.png'/></tileset>", &["whole number"]);
    wrong("<tileset><tile id='1'/><tile id='1'/></tileset>", &["column 24", "two tiles"]);
    wrong(
        "<tileset><tile id='1' x='60' width='5'><image source='tiles.png'/></tile></tileset>",
        &["64×32"],
    );
    wrong(
        "<objectgroup><object><polygon points='0,0 1'/></object></objectgroup>",
        &["\"1\" is not a point"],
    );
    refuses(&tmx("", &TILESET.repeat(2)), Damaged, &["line 3", "\"firstgid\" 1"]);
    refuses(&tmx("orientation='round'", ""), Damaged, &["\"round\"", "\"isometric\""]);
    refuses("<map width='1' height='1'/>", Damaged, &["line 1", "\"tilewidth\" is missing"]);
    refuses(
        &tmj(r#""layers": [{"type": "group", "opacity": []}]"#),
        Damaged,
        &["line 2, column 41"],
    );
    refuses(&tmj(r#""layers": [7]"#), Damaged, &["line 2, column 12", "an object"]);
    let embedded = "<imagelayer><image format='png'><data>AA</data></image></imagelayer>";
    refuses(&tmx("", embedded), Unsupported, &["line 2", "embedded"]);
}

#[test]
fn wrong_cells_are_named_with_their_place() {
    let csv = |data| layer("encoding='csv'", data);
    refuses(&csv("1,2,3,\n4, x5,6"), Damaged, &["line 4, column 4", "\"x5\""]);
    refuses(&csv("1,2,3,4,5,4294967296"), Damaged, &["\"4294967296\""]);
    refuses(&csv("1,2,3,4,5"), Damaged, &["line 2", "3×2 makes 6", "only 5"]);
    refuses(&csv("1,2,3,4,5,6,7"), Damaged, &["3×2 makes 6", "more"]);
    refuses(&csv(""), Damaged, &["only 0"]);
    refuses(&layer("", "<tile gid='a'/>"), Damaged, &["line 3, column 1", "\"a\""]);
    refuses(&layer("encoding='base64'", "AQ*A"), Damaged, &["line 3, column 3", "'*'"]);
    refuses(&layer("encoding='base85'", ""), Damaged, &["\"base85\"", "\"base64\""]);
    refuses(&packed("lz4", &[0; 24]), Damaged, &["\"lz4\"", "\"zstd\""]);
    refuses(&packed("", &[0; 25]), Damaged, &["middle of a cell"]);
    let json = r#""layers": [{"type": "tilelayer", "data": [1, 2, 3, 4, 5.5, 6]}]"#;
    refuses(&tmj(json), Damaged, &["line 2, column 55", "5.5"]);
}

#[test]
fn packed_cells_that_are_cut_short_or_fail_their_checksum_are_refused() {
    for (name, data) in &PACKED[1..] {
        let mut bytes = BASE64_STANDARD.decode(data).unwrap();
        for length in 0..bytes.len() {
            refuses(&packed(name, &bytes[..length]), Damaged, &["line 2"]);
        }
        *bytes.last_mut().unwrap() ^= 1;
        refuses(&packed(name, &bytes), Damaged, &[name, "does not unpack"]);
    }
}

#[test]
fn broken_xml_is_named_with_its_place() {
    refuses(&tmx("", "<layer></group>"), Damaged, &["line 2, column 8", "</layer>"]);
    refuses(&tmx("", "<layer name='a' name='b'/>"), Damaged, &["line 2", "\"name\"", "twice"]);
    refuses(&tmx("", "<layer name='a & b'/>"), Damaged, &["line 2, column 8", "&amp;"]);
    refuses(&tmx("", "").repeat(2), Damaged, &["line 2, column 7", "follows the end"]);
    let whole = layer("encoding='csv'", "1,2,3,4,5,6");
    for length in "<map ".len()..whole.len() {
        refuses(&whole[..length], Truncated, &["line", "stops inside"]);
    }
}

#[test]
fn entities_are_never_expanded_and_never_read_a_file() {
    let laughs: String = (1..10)
        .map(|n| format!("<!ENTITY a{n} '{}'>", format!("&a{};", n - 1).repeat(10)))
        .collect();
    let heading =
        format!("<!DOCTYPE map [<!ENTITY a0 'ha'>{laughs}<!ENTITY b SYSTEM 'tiles.png'>]>");
    for (content, entity) in [("<layer name='&a9;'/>", "a9"), ("<layer>&b;</layer>", "b")] {
        refuses(&(heading.clone() + &tmx("", content)), Damaged, &["line 2, column 8", entity]);
    }
}

#[test]
fn a_bad_reference_names_both_files() {
    let map = tmx("", "<tileset source='a.tsx'/>");
    let with = |files: &[(&str, &str)], kind, parts: &[&str]| {
        refuses_files(&[&[("it.tmx", &*map)], files].concat(), kind, parts);
    };
    with(&[], NotFound, &["it.tmx", "line 2", "a.tsx"]);
    with(
        &[("a.tsx", &map)],
        BadReference,
        &["it.tmx", "line 2", "\"a.tsx\" is not a Tiled tileset"],
    );
    with(&[("a.tsx", "<tileset>\n<tile/></tileset>")], Damaged, &["it.tmx", "a.tsx", "line 2"]);
    with(&[("a.tsx", "<tileset source='a.tsx'/>")], BadReference, &["cycle", "a.tsx → a.tsx"]);
    let shaped = TILESET.replace(
        "</tileset>",
        "<tile id='0'><objectgroup><object template='b.tx'/></objectgroup></tile></tileset>",
    );
    let template = "<template><tileset source='a.tsx'/><object/></template>";
    with(&[("a.tsx", &shaped), ("b.tx", template)], BadReference, &["a.tsx → b.tx → a.tsx"]);
    refuses(&tmx("", "<tileset source='tiles.png'/>"), BadReference, &["not a Tiled tileset"]);
}

/// Refuses the text with little memory. A loader runs on one thread, which is the one counted.
#[track_caller]
fn refuses_cheaply(text: &str, megabytes: u64, parts: &[&str]) {
    let assets =
        assets(&[("it.tmx", text), ("it.probe", "")]).with_loader(".probe", |file: &File| {
            let (map, mut outcome) = (file.open("it.tmx")?, None);
            let counts = allocation_counter::measure(|| outcome = map.load::<Tilemap>().err());
            Ok((outcome, counts.bytes_max))
        });
    let probe = assets.load::<(Option<Error>, u64)>("it.probe").wait().unwrap();
    assert_says(probe.0.as_ref().expect("it loaded"), parts);
    assert!(probe.1 < megabytes << 20, "it took {} bytes", probe.1);
}

#[test]
fn data_that_unpacks_past_its_layer_is_refused_before_it_is_held() {
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zlib.write_all(&vec![0; 4 << 20]).unwrap();
    refuses_cheaply(&packed("zlib", &zlib.finish().unwrap()), 1, &["makes 6 cells", "more"]);

    // A frame's header, with a window of 2^(10 + n) bytes, and a gigabyte in runs of 128 KiB.
    let zstd =
        |n: u8| [&[0x28, 0xb5, 0x2f, 0xfd, 0, n << 3][..], &[2, 0, 0x10, 0].repeat(8192)].concat();
    refuses_cheaply(&packed("zstd", &zstd(7)), 2, &["makes 6 cells", "more"]);
    refuses_cheaply(&packed("zstd", &zstd(20)), 1, &["zstd", "window"]);
}

#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    let huge = "<layer width='100000' height='100000'><data encoding='base64'>AAAA</data></layer>";
    refuses_cheaply(&tmx("", huge), 1, &["line 2", "10000000000 cells", "limit is 134217728"]);
    let fine = "<tileset tilewidth='1' tileheight='1'><image source='a.png' width='9000' height='9000'/></tileset>";
    refuses_cheaply(&tmx("", fine), 1, &["81000000 tiles", "limit is 524288"]);

    let far = "<layer><data><chunk x='2147483647' width='1' height='1'/></data></layer>";
    refuses(&tmx("", far), Damaged, &["\"x\"", "to 1048576"]);
    refuses(&tmx("", &"<layer/>".repeat(4097)), TooLarge, &["4097 layers"]);
    refuses(&tmx("", &"<group>".repeat(100_000)), TooLarge, &["64 deep"]);
    let (open, close) = ("<item type='list'>".repeat(17), "</item>".repeat(17));
    let nested = format!("<properties><property type='list'>{open}{close}</property></properties>");
    refuses(&tmx("", &nested), TooLarge, &["16 deep"]);

    let template = format!(
        "<template><object><polygon points='{}'/></object></template>",
        "1,1 ".repeat(5000)
    );
    let copies = format!("<objectgroup>{}</objectgroup>", "<object template='a.tx'/>".repeat(1000));
    refuses_files(
        &[("it", &tmx("", &copies)), ("a.tx", &template)],
        TooLarge,
        &["points", "4194304"],
    );
}

const EVERYTHING: &str = "<map orientation='isometric' width='2' height='1' tilewidth='16' tileheight='8' infinite='1'>
    <tileset firstgid='1' tilewidth='16' tileheight='16' margin='0' spacing='0'><tileoffset x='1' y='1'/>
      <grid orientation='isometric' width='16' height='8'/><image source='tiles.png' width='64' height='32'/>
      <tile id='1'><animation><frame tileid='2' duration='9'/></animation>
        <objectgroup><object width='4' height='4'><capsule/></object></objectgroup></tile>
      <tile id='9' x='1' y='1' width='2' height='2'><image source='tiles.png'/></tile></tileset>
    <group offsetx='1' parallaxx='2' opacity='1'><layer x='0' y='0'><data encoding='csv'>
      <chunk x='0' y='0' width='2' height='1'>1,10</chunk></data></layer></group>
    <objectgroup><object id='1' gid='2' x='1' y='1' width='3' height='3' rotation='4'/>
      <object x='1' width='3' height='3'><ellipse/></object></objectgroup></map>";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn extreme_numbers_give_a_finite_map_or_an_error_with_a_place(
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&[
            "", "0", "-1", "1", "16384", "65535", "1048576", "-1048576", "268435455", "4294967295", "1e9", "-1e9",
        ][..])), 1..4)
    ) {
        let mut parts: Vec<_> = EVERYTHING.split('\'').collect();
        let numbers: Vec<_> = (0..parts.len()).filter(|&at| parts[at].parse::<u8>().is_ok()).collect();
        edits.iter().for_each(|(at, number)| parts[*at.get(&numbers)] = number);
        match try_files(&[("it", &parts.join("'"))]) {
            Ok(map) => {
                let shown = format!("{:?}", *map);
                prop_assert!(!shown.contains("NaN") && !shown.contains("inf"), "{shown}");
            }
            Err(error) => assert_says(&error, &["line ", "column "]),
        }
    }
}

#[test]
fn parallax_is_warned_of_for_objects_that_are_more_than_scenery() {
    let layer = |class| {
        let object = format!("<object gid='1' type='{class}'/>");
        tmx("", &format!("{TILESET}<objectgroup name='far' parallaxx='0.5'>{object}</objectgroup>"))
    };
    load(&layer(""));
    load_with_warning(&layer("bird"), &["\"far\" has parallax", "do not take"]);
}

#[test]
fn long_text_counts_for_each_object_that_repeats_it() {
    // 257 copies of a mebibyte are over 4,194,304 values of 64 bytes.
    let long = "a".repeat(1 << 20);
    let map =
        tmx("", &format!("<objectgroup>{}</objectgroup>", "<object template='t'/>".repeat(257)));
    for object in [
        format!("<object name='{long}'/>"),
        format!("<object><text>{long}</text></object>"),
        format!("<object><properties><property name='a' value='{long}'/></properties></object>"),
    ] {
        let template = format!("<template>{object}</template>");
        let error = try_files(&[("it", &map), ("t", &template)]).map(drop).unwrap_err();
        assert_says(&error, &["the limit is 4194304"]);
    }
}

#[test]
fn an_animation_has_at_most_1024_frames() {
    let map = |count| {
        let frames = "<frame tileid='1' duration='1'/>".repeat(count);
        let tile = format!("<tile id='0'><animation>{frames}</animation></tile></tileset>");
        tmx("", &TILESET.replace("</tileset>", &tile))
    };
    assert_eq!(load(&map(1024)).tiles()[0].animation.len(), 1024);
    assert_says(&try_files(&[("it", &map(1025))]).unwrap_err(), &["over 1024 frames"]);
}

#[test]
fn a_tileset_of_the_editors_own_and_an_unknown_part_of_a_layer_are_warned_of() {
    let built_in = format!("{TILESET}<tileset firstgid='9' source=':/automap-tiles.tsx'/>");
    assert_eq!(load_with_warning(&tmx("", &built_in), &["built into Tiled"]).tiles().len(), 8);
    load_with_warning(&tmx("", "<layer name='a'><Data>1</Data></layer>"), &["\"Data\" is no part"]);
}
