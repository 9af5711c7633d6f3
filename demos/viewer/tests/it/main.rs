//! Tests of the viewer, run as its user runs it.

mod atlases;
mod command_line;
mod corpus;
mod fonts;
mod models;
mod packs;
mod shaders;
mod sounds;
mod tiled;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use engine_assets::Assets;
use engine_core::Image;

fn viewer() -> Command {
    Command::new(env!("CARGO_BIN_EXE_viewer"))
}

/// What it prints.
#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// An empty folder for one test.
fn workbench(test: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("viewer-{test}"));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn load(path: &Path) -> Arc<Image> {
    let name = path.file_name().unwrap().to_str().unwrap();
    Assets::in_folder(path.parent().unwrap()).load::<Image>(name).wait().unwrap().share()
}

/// Of premultiplied texels, that is the colour as it is.
fn on_black(texels: &[u8]) -> Vec<u8> {
    texels.chunks(4).flat_map(|texel| [texel[0], texel[1], texel[2], 255]).collect()
}
