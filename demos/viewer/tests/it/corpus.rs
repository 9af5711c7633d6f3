//! Every image of the corpus, beside what Pillow makes of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use engine_core::Image;

use crate::{load, on_black, succeed, viewer, workbench};

struct Reference {
    file: PathBuf,
    format: String,
    size: (u32, u32),
    /// Premultiplied.
    texels: Vec<u8>,
}

fn references(folder: &Path) -> Vec<Reference> {
    let corpus = env::var_os("ENGINE_CORPUS").expect("set ENGINE_CORPUS to the corpus's folder");
    // A system's packages go to its own Python, which need not be the first on the path.
    let python = Some("/usr/bin/python3").filter(|path| Path::new(path).exists());
    let mut pillow = Command::new(python.unwrap_or("python3"));
    pillow.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference.py"));
    let listing = succeed(pillow.arg(Path::new(&corpus).join("images")).arg(folder));
    let reference = |(index, line): (usize, &str)| {
        let (file, format, size) = serde_json::from_str(line).unwrap();
        Reference { file, format, size, texels: fs::read(folder.join(index.to_string())).unwrap() }
    };
    listing.lines().enumerate().map(reference).collect()
}

/// Every channel of every texel must be equal. JPEG allows decoders to round differently, but
/// ours rounds as Pillow's libjpeg-turbo does.
fn compare(references: &[Reference], ours: impl Fn(&Path) -> Arc<Image>) {
    let (mut wrong, mut counts) = (Vec::new(), BTreeMap::<_, u32>::new());
    for Reference { file, format, size, texels } in references {
        let image = ours(file);
        assert_eq!((image.width(), image.height()), *size, "{file:?}");
        if image.pixels() != texels {
            let worst = image.pixels().iter().zip(texels).map(|(a, b)| a.abs_diff(*b)).max();
            wrong.push(format!("{file:?} is off by up to {}", worst.unwrap()));
        }
        *counts.entry(format.as_str()).or_default() += 1;
    }
    println!("compared {counts:?}");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(Vec::from_iter(counts.into_keys()), ["BMP", "GIF", "JPEG", "PNG", "QOI", "WEBP"]);
}

/// This one sees alpha, which a picture on black can hide.
#[test]
#[ignore = "needs the corpus"]
fn every_image_is_loaded_as_pillow_decodes_it() {
    let folder = workbench("loaded");
    compare(&references(&folder), load);
    fs::remove_dir_all(folder).unwrap();
}

#[test]
#[ignore = "needs the corpus and a GPU"]
fn every_image_is_drawn_as_pillow_decodes_it() {
    let folder = workbench("drawn");
    let (mut references, picture) = (references(&folder), folder.join("out.png"));
    references.iter_mut().for_each(|reference| reference.texels = on_black(&reference.texels));
    compare(&references, |file| {
        _ = fs::remove_file(&picture);
        succeed(viewer().arg(file).arg("--screenshot").arg(&picture));
        load(&picture)
    });
    fs::remove_dir_all(folder).unwrap();
}
