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
    /// How it is coded, which sets the tolerance.
    coding: String,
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
        let (file, coding, size) = serde_json::from_str(line).unwrap();
        Reference { file, coding, size, texels: fs::read(folder.join(index.to_string())).unwrap() }
    };
    listing.lines().enumerate().map(reference).collect()
}

/// The largest and the mean difference allowed, in levels of 255. JPEG does not fix the rounding
/// of its transform, of its upsampling or of its colour conversion. The other formats do.
fn tolerance(coding: &str) -> (u8, f64) {
    if coding == "JPEG" { (4, 0.25) } else { (0, 0.0) }
}

fn compare(references: &[Reference], ours: impl Fn(&Path) -> Arc<Image>) {
    let (mut wrong, mut summary) = (Vec::new(), BTreeMap::<_, (u32, u8, f64)>::new());
    for Reference { file, coding, size, texels } in references {
        let image = ours(file);
        assert_eq!((image.width(), image.height()), *size, "{file:?}");
        let differences = image.pixels().iter().zip(texels).map(|(a, b)| a.abs_diff(*b));
        let (worst, sum) = differences.fold((0, 0u64), |(w, s), d| (d.max(w), s + u64::from(d)));
        let mean = sum as f64 / texels.len() as f64;
        let allowed = tolerance(coding);
        if worst > allowed.0 || mean > allowed.1 {
            wrong.push(format!("{file:?}: off by up to {worst}, and {mean:.3} on average"));
        }
        let total = summary.entry(coding.as_str()).or_default();
        *total = (total.0 + 1, total.1.max(worst), total.2.max(mean));
    }
    println!("files, largest difference and largest mean: {summary:?}");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(Vec::from_iter(summary.into_keys()), ["BMP", "GIF", "JPEG", "PNG", "QOI", "WEBP"]);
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
