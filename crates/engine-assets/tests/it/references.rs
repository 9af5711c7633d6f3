//! Text and references as people's tools write them.

use std::path::Path;

use engine_assets::{Assets, Error, ErrorKind, File, ImageRef, Loaded};
use engine_core::*;

use crate::formats::RAMPS;
use crate::{assert_says, decode, encode_png, fixture, scratch, white_png, write};

/// A `.pic` file is a reference to an image. A `.list` is its lines, with the file that a line
/// names after `+` in that line's place.
fn with_loaders(assets: Assets) -> Assets {
    fn lines(file: &File) -> Result<String, Error> {
        let line = |line: &str| match line.strip_prefix('+') {
            Some(reference) => lines(&file.open(reference)?),
            None => Ok(line.to_owned()),
        };
        file.text()?.split('\n').map(line).collect()
    }
    assets.with_loader(".list", lines).with_loader(".pic", |file| file.image(file.text()?))
}

fn list(folder: &Path, name: &str) -> Result<String, Error> {
    with_loaders(Assets::in_folder(folder)).load::<String>(name).wait().map(|it| (*it).clone())
}

/// What a file in `maps/` gets for a reference to an image.
fn pic(folder: &Path, reference: &str) -> Result<Loaded<ImageRef>, Error> {
    write(folder, "maps/it.pic", reference);
    with_loaders(Assets::in_folder(folder)).load("maps/it.pic").wait()
}

#[test]
fn text_is_the_same_in_every_encoding_and_with_every_line_ending() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let files: [Vec<u8>; 7] = [
        "a é\n𝄞\n".into(),
        "\u{feff}a é\r\n𝄞\r\n".into(),
        "a é\r𝄞\r\u{1a}".into(),
        utf16("\u{feff}a é\r\n𝄞\r\n", u16::to_le_bytes),
        utf16("\u{feff}a é\n𝄞\n", u16::to_be_bytes),
        utf16("a é\n𝄞\n", u16::to_le_bytes),
        "\u{feff}a é\n𝄞\n".chars().flat_map(|it| u32::from(it).to_le_bytes()).collect(),
    ];
    let text = |bytes: Vec<u8>| {
        let assets = Assets::new().with_bytes("it", bytes);
        assets.with_loader("it", |file| file.text().map(String::from)).load::<String>("it").wait()
    };
    for bytes in files {
        assert_eq!(*text(bytes).unwrap(), "a é\n𝄞\n");
    }
    let declared = text(b"<?xml encoding='ISO-8859-1'?>\xE9".into()).unwrap();
    assert_eq!(*declared, "<?xml encoding='ISO-8859-1'?>é");
    assert_says(&text(b"one\r\ncaf\xE9".into()).unwrap_err(), &["line 2, column 4", "UTF-8"]);
    assert_eq!(text("\u{feff} \n".into()).unwrap_err().kind(), ErrorKind::Truncated);
}

#[test]
fn an_image_is_found_under_one_name_however_its_path_was_written() {
    let folder = scratch("spellings");
    write(&folder, "art/My Tiles.png", white_png(3, 2));
    for reference in [
        "../art/My Tiles.png",
        "..\\art\\My Tiles.png",
        "./..//art/./My Tiles.png",
        "../ART/my tiles.PNG",
        "C:\\Users\\me\\game\\art\\My Tiles.png",
        "\\\\server\\share\\art\\My Tiles.png",
        "/home/me/art/My Tiles.png",
        "~/art/My Tiles.png",
        "file:///C:/work/art/My%20Tiles.png",
        "../../../../Desktop/art/My Tiles.png",
    ] {
        let image = pic(&folder, reference).unwrap();
        assert_eq!((&*image.name, image.size), ("art/My Tiles.png", Some(uvec2(3, 2))));
        assert!(image.warnings().is_empty(), "{:?}", image.warnings());
    }
}

#[test]
fn of_a_foreign_path_the_longest_end_wins_and_a_guess_at_a_relative_one_is_told() {
    let folder = scratch("guesses");
    write(&folder, "maps/a.png", white_png(1, 1));
    write(&folder, "art/a.png", white_png(2, 2));
    assert_eq!(&*pic(&folder, "D:/game/art/a.png").unwrap().name, "art/a.png");
    assert_eq!(&*pic(&folder, "D:/game/old/a.png").unwrap().name, "maps/a.png");
    let guessed = pic(&folder, "export/a.png").unwrap();
    assert_eq!(guessed.size, Some(uvec2(1, 1)));
    assert_says(&guessed.warnings()[0], &["it.pic", "\"export/a.png\"", "\"maps/a.png\" is used"]);
}

#[cfg(feature = "unicode-names")]
#[test]
fn an_accent_matches_whether_it_is_composed_or_not() {
    let spellings = ["h\u{e9}ros.png", "he\u{301}ros.png"];
    for on_disk in spellings {
        let folder = scratch("accents");
        write(&folder, &format!("maps/{on_disk}"), white_png(4, 1));
        for reference in spellings {
            let image = pic(&folder, reference).unwrap();
            assert_eq!(&*image.name, "maps/h\u{e9}ros.png");
            let loaded = Assets::in_folder(&folder).load::<Image>(&image.name).wait();
            assert_eq!(loaded.unwrap().width(), 4);
        }
    }
}

#[test]
fn a_name_that_could_be_either_of_two_files_is_an_error_unless_it_spells_one() {
    let assets = Assets::new().with_bytes("A.png", white_png(1, 1));
    let assets = with_loaders(assets.with_bytes("a.PNG", white_png(2, 1)));
    assert_eq!(assets.load::<Image>("a.PNG").wait().unwrap().width(), 2);
    let error = assets.with_bytes("it.pic", &b"a.png"[..]).load_any("it.pic").wait().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadReference);
    assert_says(&error, &["line 1, column 1", "\"A.png\" or \"a.PNG\""]);
}

#[test]
fn nothing_outside_the_folder_is_reached_unless_the_loader_is_unconfined() {
    let root = scratch("confined");
    let (folder, outside) = (root.join("assets"), root.join("out.png"));
    write(&root, "out.png", white_png(5, 5));
    for reference in ["../../out.png", outside.to_str().unwrap(), "../../assets/../out.png"] {
        let image = pic(&folder, reference).unwrap();
        assert_eq!((&*image.name, image.size), ("maps/out.png", None));
        assert_says(&image.warnings()[0], &["outside the game's assets", "Copy it beside"]);
    }
    for reference in ["https://127.0.0.1/a.png", "data:image/png;base64,AAAA", "art\tiles.png"] {
        assert_eq!(pic(&folder, reference).unwrap_err().kind(), ErrorKind::BadReference);
    }
    write(&folder, "it.pic", "../out.png");
    let tool = with_loaders(Assets::in_folder(&folder).unconfined());
    let image = tool.load::<ImageRef>("it.pic").wait().unwrap();
    assert_eq!(tool.load::<Image>(&image.name).wait().unwrap().width(), 5);
}

#[test]
fn a_missing_image_is_a_warning_and_any_other_missing_file_an_error_with_its_place() {
    let folder = scratch("missing reference");
    write(&folder, "maps/tiles.png", white_png(1, 1));
    let image = pic(&folder, "tiels.png").unwrap();
    assert_eq!((&*image.name, image.size), ("maps/tiels.png", None));
    assert_says(&image.warnings()[0], &["Did you mean \"tiles.png\"?"]);

    write(&folder, "a.list", "+maps/b.list");
    write(&folder, "maps/b.list", "one\n+gone.list");
    let error = list(&folder, "a.list").unwrap_err();
    assert_eq!((error.name(), error.kind()), ("maps/b.list", ErrorKind::NotFound));
    assert_says(&error, &["to which \"a.list\" refers", "line 2, column 2", "\"gone.list\""]);
}

#[test]
fn a_reference_to_what_is_no_plain_file_is_an_error() {
    let folder = scratch("not a file");
    write(&folder, "maps/art.png/inside", "");
    assert_says(&pic(&folder, "art.png").unwrap_err(), &["\"art.png\"", "it is a folder"]);
    #[cfg(unix)]
    {
        let made = std::process::Command::new("mkfifo").arg(folder.join("maps/pipe")).status();
        assert!(made.unwrap().success());
        assert_says(&pic(&folder, "pipe").unwrap_err(), &["a device or a pipe"]);
    }
}

#[test]
fn a_cycle_is_an_error_and_a_file_that_is_used_twice_is_not() {
    let folder = scratch("cycle");
    write(&folder, "top.list", "+leaf.list\n+leaf.list");
    write(&folder, "leaf.list", "x");
    assert_eq!(list(&folder, "top.list").unwrap(), "xx");
    write(&folder, "leaf.list", "+./TOP.list");
    let error = list(&folder, "top.list").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadReference);
    assert_says(&error, &["top.list → leaf.list → top.list"]);
}

#[test]
fn references_are_bounded_in_depth_and_in_number() {
    let chain = |length: usize, fan: usize| {
        let link = |assets: Assets, at: usize| {
            let next = vec![format!("+{}.list", at + 1); fan].join("\n");
            let text = if at == length { "x".to_owned() } else { next };
            assets.with_bytes(&format!("{at}.list"), text.into_bytes())
        };
        with_loaders((1..=length).fold(Assets::new(), link)).load::<String>("1.list").wait()
    };
    assert_eq!(*chain(16, 1).unwrap(), "x");
    assert_says(&chain(17, 1).unwrap_err(), &["more than 16 files deep"]);
    // Ten files that would unfold to a thousand million.
    assert_says(&chain(10, 10).unwrap_err(), &["more than 20000 references"]);
}

#[test]
fn embedded_files_refer_to_one_another_and_one_that_was_left_out_is_told() {
    let folder = scratch("embedded references");
    write(&folder, "left out.png", white_png(1, 1));
    let assets = with_loaders(Assets::in_folder(&folder))
        .with_bytes("art/in.png", white_png(7, 1))
        .with_bytes("maps/a.pic", &b"C:\\art\\IN.png"[..])
        .with_bytes("b.pic", &b"left out.png"[..]);
    let [a, b] = ["maps/a.pic", "b.pic"].map(|name| assets.load::<ImageRef>(name).wait().unwrap());
    assert_eq!((&*a.name, a.size, a.warnings().len()), ("art/in.png", Some(uvec2(7, 1)), 0));
    assert_says(&b.warnings()[0], &["Embed \"left out.png\" too"]);
}

#[test]
fn the_size_from_a_header_is_that_of_the_decoded_image() {
    let folder = scratch("headers");
    let mut padded = fixture("turned.jpg");
    padded.splice(2..2, [0xFF, 0xFE, 0x40, 0x02].into_iter().chain([b' '; 0x4000]));
    let turned = ["turned.png", "turned.jpg", "turned.webp"];
    for bytes in RAMPS.iter().map(|ramp| ramp.0).chain(turned).map(fixture).chain([padded]) {
        write(&folder, "maps/image", &bytes);
        let decoded = decode(bytes).unwrap().image_info().unwrap();
        assert_eq!(pic(&folder, "image").unwrap().size, Some(decoded.size), "{decoded:?}");
    }
    write(&folder, "maps/image", "<html>");
    assert_says(&pic(&folder, "image").unwrap().warnings()[0], &["a web page"]);
}

#[test]
fn a_keyed_image_loses_one_colour_and_leaves_the_plain_one_alone() {
    let folder = scratch("keyed");
    let texels = [255, 0, 255, 255, 255, 1, 255, 255];
    write(&folder, "maps/a.png", encode_png(2, 1, &texels, None));
    let keyed = (*pic(&folder, "a.png").unwrap()).clone().keyed(Color::hex(0xff00ff));
    let assets = Assets::in_folder(&folder);
    let [plain, keyed] = ["maps/a.png", &keyed.name].map(|it| assets.load::<Image>(it).wait());
    assert_eq!(keyed.unwrap().pixels(), [0, 0, 0, 0, 255, 1, 255, 255]);
    assert_eq!(plain.unwrap().pixels(), texels);
}
