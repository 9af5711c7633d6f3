//! The packages of a workspace, as cargo describes them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

use crate::Result;
use crate::shell::{Run, cargo};

pub(crate) struct Workspace {
    pub(crate) root: PathBuf,
    pub(crate) target: PathBuf,
    /// Sorted by name.
    pub(crate) packages: Vec<Package>,
}

pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) description: String,
    pub(crate) folder: PathBuf,
    /// All but `default`.
    pub(crate) features: Vec<String>,
    pub(crate) kind: Kind,
}

pub(crate) enum Kind {
    /// In `crates/`.
    Library,
    /// A program in `demos/`.
    Demo(Demo),
    /// Any other, such as a library that several demos share.
    Tool,
}

/// A demo's `[package.metadata.demo]`.
pub(crate) struct Demo {
    /// The libraries that it is an example of.
    pub(crate) shows: Vec<String>,
    pub(crate) window: bool,
    /// Whether it runs in a browser, as one with a window does unless it says otherwise.
    pub(crate) browser: bool,
    /// The flags that lead to a good picture, if the usual ones do not.
    pub(crate) offscreen: Option<Vec<String>>,
    /// Whether it depends on `engine-app`.
    pub(crate) has_app: bool,
}

pub(crate) const RENDERER_3D: &str = "engine-render-3d";

impl Demo {
    pub(crate) fn is_3d(&self) -> bool {
        self.shows.iter().any(|name| name == RENDERER_3D)
    }
}

impl Workspace {
    /// The workspace that the command was given in.
    pub(crate) fn current() -> Result<Self> {
        Self::at(&env::current_dir()?)
    }

    /// The workspace of the comparisons with other engines.
    pub(crate) fn peers_folder(&self) -> PathBuf {
        self.root.join("xtask").join("peers")
    }

    pub(crate) fn at(folder: &Path) -> Result<Self> {
        let json = cargo(folder, "metadata --format-version=1 --no-deps").read()?;
        let metadata: Value = serde_json::from_str(&json)?;
        let root = PathBuf::from(text(&metadata["workspace_root"]));
        let packages = metadata["packages"].as_array().into_iter().flatten();
        let mut packages: Vec<_> = packages.map(|json| Package::new(json, &root)).collect();
        packages.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { root, target: text(&metadata["target_directory"]).into(), packages })
    }

    pub(crate) fn package(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name == name)
    }

    pub(crate) fn libraries(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| matches!(package.kind, Kind::Library))
    }

    pub(crate) fn demos(&self) -> impl Iterator<Item = (&Package, &Demo)> {
        self.packages.iter().filter_map(|package| match &package.kind {
            Kind::Demo(demo) => Some((package, demo)),
            _ => None,
        })
    }

    pub(crate) fn browser_demos(&self) -> impl Iterator<Item = (&Package, &Demo)> {
        self.demos().filter(|(_, demo)| demo.browser)
    }

    pub(crate) fn demo(&self, name: &str) -> Result<(&Package, &Demo)> {
        self.demos().find(|(package, _)| package.name == name).ok_or_else(|| {
            let demos = names(self.demos().map(|(package, _)| package));
            format!("no demo `{name}`. The demos: {demos}").into()
        })
    }
}

impl Package {
    /// Whether it has the feature for the sound card and gamepads, which need system packages.
    pub(crate) fn has_devices(&self) -> bool {
        self.features.iter().any(|feature| feature == "devices")
    }

    fn new(json: &Value, root: &Path) -> Self {
        let mut folder = PathBuf::from(text(&json["manifest_path"]));
        folder.pop();
        let mut targets = json["targets"].as_array().into_iter().flatten();
        let has_program = targets.any(|target| target["kind"][0] == "bin");
        let kind = if folder.starts_with(root.join("crates")) {
            Kind::Library
        } else if folder.starts_with(root.join("demos")) && has_program {
            let demo = &json["metadata"]["demo"];
            let mut dependencies = json["dependencies"].as_array().into_iter().flatten();
            let window = demo["window"].as_bool().unwrap_or(true);
            Kind::Demo(Demo {
                shows: texts(&demo["shows"]).unwrap_or_default(),
                window,
                browser: demo["browser"].as_bool().unwrap_or(window),
                offscreen: texts(&demo["offscreen"]),
                has_app: dependencies.any(|it| it["name"] == "engine-app" && it["kind"].is_null()),
            })
        } else {
            Kind::Tool
        };
        let features = json["features"].as_object().into_iter().flat_map(|table| table.keys());
        Self {
            name: text(&json["name"]),
            version: text(&json["version"]),
            description: text(&json["description"]),
            folder,
            features: features.filter(|name| *name != "default").cloned().collect(),
            kind,
        }
    }
}

/// The packages' names, for a message.
pub(crate) fn names<'a>(packages: impl IntoIterator<Item = &'a Package>) -> String {
    packages.into_iter().map(|package| package.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// The Rust files in and below `folder`, sorted, apart from build output.
pub(crate) fn rust_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
        let path = entry?.path();
        let is_build_output = path.ends_with("target") && folder.join("Cargo.toml").exists();
        if path.is_dir() && !is_build_output {
            files.extend(rust_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

pub(crate) fn read(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?)
}

fn text(json: &Value) -> String {
    json.as_str().unwrap_or_default().to_owned()
}

fn texts(json: &Value) -> Option<Vec<String>> {
    Some(json.as_array()?.iter().map(text).collect())
}
