//! `cargo xtask check-release`: the crates as a user would get them.

use std::fs;
use std::path::Path;

use crate::new::trial;
use crate::shell::{Run, cargo, command};
use crate::workspace::{Workspace, read};
use crate::{Result, tool};

/// Checks the licence and the source of every dependency, by `.deny.toml`.
pub(crate) fn licences(workspace: &Workspace) -> Result {
    let mut deny = command(tool::find(workspace, "cargo-deny")?, &workspace.root);
    deny.args(["check", "--config", ".deny.toml", "licenses", "sources"]).run()
}

/// Plays a new game on the last commit, as a git dependency, and again on the packaged crates.
pub(crate) fn run(workspace: &Workspace) -> Result {
    let url = format!("file://{}", workspace.root.display());
    trial::with_game(workspace, Some(&url), |game| play(workspace, game, "git+file://"))?;

    // The game below builds them. Cargo's own check would build every demo too, each by itself.
    cargo(&workspace.root, "package --workspace --no-verify --allow-dirty").run()?;
    trial::with_game(workspace, None, |game| {
        let folder = game.with_file_name("unpacked");
        fs::create_dir(&folder)?;
        use_packages(workspace, game, &folder)?;
        play(workspace, game, &folder.to_string_lossy())?;
        let libraries = workspace.libraries().map(|it| format!(" --package {}", it.name));
        let check = format!("check{}", libraries.collect::<String>());
        trial::cargo_in(workspace, game, &check).run()
    })
}

/// Has a game take every library from its archive, unpacked into `folder`.
fn use_packages(workspace: &Workspace, game: &Path, folder: &Path) -> Result {
    let (mut dependencies, mut patch) = (String::new(), String::new());
    for library in workspace.libraries() {
        let (name, version) = (&library.name, &library.version);
        let archive = workspace.target.join("package").join(format!("{name}-{version}.crate"));
        command("tar", folder).arg("-xzf").arg(archive).run()?;
        let path = serde_json::to_string(&folder.join(format!("{name}-{version}")))?;
        dependencies += &format!("{name} = \"={version}\"\n");
        patch += &format!("{name} = {{ path = {path} }}\n");
    }
    let file = game.join("Cargo.toml");
    let manifest = read(&file)?;
    // `cargo ship` is no library, and would bring in this checkout.
    let kept =
        manifest.lines().filter(|it| !it.starts_with("engine-") && !it.starts_with("members"));
    let manifest: String = kept.flat_map(|line| [line, "\n"]).collect();
    let manifest = manifest.replace("[dependencies]\n", &format!("[dependencies]\n{dependencies}"));
    Ok(fs::write(file, format!("{manifest}\n[patch.crates-io]\n{patch}"))?)
}

/// Fails unless each crate of the engine comes from `source`, and the game runs and passes its tests.
fn play(workspace: &Workspace, game: &Path, source: &str) -> Result {
    let metadata = trial::cargo_in(workspace, game, "metadata --format-version=1").read()?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    for package in metadata["packages"].as_array().into_iter().flatten() {
        let [name, from, path] = ["name", "source", "manifest_path"]
            .map(|key| package[key].as_str().unwrap_or_default());
        if name.starts_with("engine-") && !from.starts_with(source) && !path.starts_with(source) {
            return Err(format!("the game took {name} from {path}, and not from {source}").into());
        }
    }
    let said = trial::cargo_in(workspace, game, "run -- --bot --headless --ticks 600").read()?;
    print!("{said}");
    if !said.lines().last().is_some_and(|line| line.starts_with("tick=600 hash=")) {
        return Err("the game did not play its 600 ticks".into());
    }
    trial::cargo_in(workspace, game, "test --tests").run()
}
