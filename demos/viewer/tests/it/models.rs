//! glTF models. `tests/models/README.md` says how the golden pictures were judged.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};

use crate::{load, succeed, viewer, workbench};

const KEEPER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../courtyard/assets/keeper.glb");

/// Each with the name of its picture, which its separate, embedded and binary forms share.
fn corpus_models(folder: &Path, found: &mut Vec<(String, PathBuf)>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            corpus_models(&path, found);
        } else if path.extension().is_some_and(|it| it == "glb" || it == "gltf") {
            let revision =
                if path.to_string_lossy().contains("khronos-2018") { "-2018" } else { "" };
            found.push((format!("{}{revision}", path.file_stem().unwrap().display()), path));
        }
    }
}

#[test]
#[ignore = "needs the corpus and a GPU"]
fn every_model_of_the_corpus_is_drawn_as_its_golden_picture() {
    let (folder, mut models) = (workbench("models"), Vec::new());
    corpus_models(&Path::new(&env::var_os("ENGINE_CORPUS").unwrap()).join("gltf"), &mut models);
    assert_eq!(models.len(), 28);
    let mut shots = Vec::from_iter(
        models.iter().map(|(name, path)| (name.clone(), path, vec!["--ticks", "40"])),
    );
    let path_of = |wanted: &str| &models.iter().find(|(name, _)| name == wanted).unwrap().1;
    shots.push((
        "Fox-Run".into(),
        path_of("Fox"),
        vec!["--clip", "Run", "--ticks", "20", "--angles", "90,0"],
    ));
    shots.push(("BoxAnimated-turning".into(), path_of("BoxAnimated-2018"), vec!["--ticks", "110"]));

    let mut wrong = Vec::new();
    for (name, path, flags) in shots {
        let picture = folder.join(format!("{name}.png"));
        succeed(
            viewer()
                .arg(path)
                .args(flags)
                .args(["--size", "320x240", "--screenshot"])
                .arg(&picture),
        );
        let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/models/{name}.png"));
        if !golden.exists() {
            wrong.push(format!("{name} has no golden picture. Judge {picture:?}."));
            continue;
        }
        // Another GPU may put an edge or a filtered texel a little elsewhere.
        let (ours, golden) = (load(&picture), load(&golden));
        let texels = ours.pixels().chunks(4).zip(golden.pixels().chunks(4));
        let apart =
            texels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 12)).count();
        wrong.extend(
            (apart > 40).then(|| format!("{path:?} differs in {apart} pixels: see {picture:?}")),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_model_is_described_without_a_gpu() {
    let model: Value = serde_json::from_str(&succeed(viewer().args([KEEPER, "--json"]))).unwrap();
    assert_eq!((&model["kind"], &model["parts"][0]["joints"]), (&json!("model"), &json!(11)));
    assert_eq!(model["clips"][1], json!({"name": "run", "seconds": 0.6, "tracks": 11}));
    assert_eq!(model["images"], json!([{"name": "keeper.glb#texture=0", "width": 8, "height": 1}]));
    assert_eq!(model["parts"][0]["material"]["color_map"]["image"], "keeper.glb#texture=0");
}

#[test]
fn a_missing_texture_or_clip_is_an_error_that_names_it() {
    let file = workbench("no-texture").join("it.gltf");
    let model = json!({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": 3}],
        "materials": [{"emissiveTexture": {"index": 0}}], "textures": [{"source": 0}], "images": [{"uri": "glow.png"}],
    });
    fs::write(&file, model.to_string()).unwrap();
    for (args, words) in [
        (&[file.to_str().unwrap(), "--json"][..], "\"glow.png\""),
        (&[KEEPER, "--clip", "Run"], "\"run\""),
    ] {
        let output = viewer().args(args).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(words), "{said}");
    }
}
