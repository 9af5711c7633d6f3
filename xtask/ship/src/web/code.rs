//! The module and the script that binds it to the browser.
//!
//! The two only work as a pair. So they go in a folder that is named after its content, and no
//! cache can mix one release's with another's.

use std::fs;
use std::path::Path;

use flate2::Crc;
use wasm_bindgen_cli_support::Bindgen;

use super::order;
use crate::cargo::Built;
use crate::error::Context;
use crate::project::Game;
use crate::{Profile, Result, files, home};

const STEM: &str = "game";
const SCRIPT: &str = "game.js";
const MODULE: &str = "game_bg.wasm";

/// Where the page finds the code.
pub(super) struct Code {
    pub(super) script: String,
    pub(super) module: String,
    /// The module's length, which a host that compresses it does not tell.
    pub(super) bytes: u64,
}

pub(super) fn write(
    game: &Game,
    module: &Path,
    built: &Built,
    profile: Profile,
    site: &Path,
) -> Result<Code> {
    let folder = site.join(STEM);
    let is_release = profile == Profile::Release;
    let mut bindgen = Bindgen::new();
    // The page calls `main` itself, to be ready for a panic and to see its status.
    bindgen.input_path(module).out_name(STEM).emit_start(false);
    bindgen.remove_name_section(is_release).remove_producers_section(true).demangle(!is_release);
    let hint =
        "A game must be built on wasm-bindgen, of the version that engine-ship was built with.";
    let generated = bindgen.web(true).and_then(|it| it.generate(&folder));
    generated.map_err(|cause| format!("{cause:#}\n{hint}")).cannot("bind", module)?;

    let bound = folder.join(MODULE);
    let mut bytes = files::read(&bound)?;
    home::hide(&mut bytes, game, built);
    if is_release {
        bytes = order::for_compression(&bytes).cannot("reorder", &bound)?;
    }
    files::write(&bound, &bytes)?;
    let bytes = bytes.len() as u64;

    let mut hash = Crc::new();
    for name in files::list(&folder)? {
        hash.update(&files::read(&folder.join(name))?);
    }
    let name = format!("{STEM}-{:08x}", hash.sum());
    fs::rename(&folder, site.join(&name)).cannot("rename", &folder)?;
    Ok(Code { script: format!("./{name}/{SCRIPT}"), module: format!("./{name}/{MODULE}"), bytes })
}

/// Whether [`write()`] made this folder.
pub(super) fn is_at(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(&format!("{STEM}-")) && folder.join(MODULE).is_file()
}
