//! Promises that the real workspace keeps.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::fixture::{Fixture, Report, xtask_in};

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn packages_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(root().join(folder)).unwrap().map(Result::unwrap);
    let packages = entries.filter(|entry| entry.path().join("Cargo.toml").exists());
    packages.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

#[test]
fn every_library_has_a_demo_and_every_demo_is_listed() {
    let list = Report::of(&mut xtask_in(root(), "demo --list")).exits(0).stdout;
    for library in packages_in("crates") {
        assert!(
            list.contains(&format!("{library}\n  ")),
            "no demo has {library} in the `shows` of its [package.metadata.demo]:\n{list}"
        );
    }
    let is_program = |name: &String| root().join("demos").join(name).join("src/main.rs").exists();
    for demo in packages_in("demos").into_iter().filter(is_program) {
        assert!(list.contains(&format!("\n  {demo} ")), "{demo} `shows` no library:\n{list}");
    }
}

#[test]
fn clippy_refuses_what_would_break_determinism() {
    let code = "use std::collections::HashMap;
        pub fn f(x: f32, y: f64, map: &HashMap<u8, u8>) -> impl Sized {
            let now = std::time::Instant::now();
            (x.sin(), y.atan2(y), x.exp(), x.powf(x), x.mul_add(x, x), x.sqrt(), map.keys(), now)
        }";
    let fixture = Fixture::new();
    fixture.write("planted.rs", code);
    let mut clippy = Command::new("clippy-driver");
    clippy.args([
        "planted.rs",
        "--edition=2024",
        "--crate-type=lib",
        "--emit=metadata",
        "-Dwarnings",
    ]);
    clippy.current_dir(fixture.path("")).env("CLIPPY_CONF_DIR", root().join("crates/engine-core"));

    let mut report =
        Report::of(&mut clippy).exits(1).never_says("f32::sqrt").never_says("clippy.toml");
    for method in ["f32::sin", "f64::atan2", "f32::exp", "f32::powf", "f32::mul_add"] {
        report = report.says(&format!("disallowed method `{method}`"));
    }
    report
        .says("disallowed method `std::collections::HashMap::keys`")
        .says("disallowed type `std::collections::HashMap`")
        .says("disallowed type `std::time::Instant`");
}

/// The names that a library's `pub use` lines bring to its root.
fn exports(library: &str) -> Vec<String> {
    let root = fs::read_to_string(root().join("crates").join(library).join("src/lib.rs")).unwrap();
    let lines = root.split("\npub use ").skip(1).map(|it| it.split(';').next().unwrap());
    let names = lines.flat_map(|it| it.rsplit("::").next().unwrap().split(['{', ',', '}']));
    names.map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect()
}

#[test]
fn any_two_libraries_can_be_imported_whole() {
    let qualified = ["Error", "ErrorKind", "Renderer", "RenderStats", "Target", "connect", "wgpu"];
    let mut owners = std::collections::BTreeMap::new();
    for library in packages_in("crates") {
        for name in exports(&library).into_iter().filter(|it| !qualified.contains(&it.as_str())) {
            let other = owners.insert(name.clone(), library.clone());
            assert_eq!(other, None, "{library} exports `{name}` too");
        }
    }
    assert_eq!([&owners["World"], &owners["App"]], ["engine-core", "engine-app"]);
}

#[test]
fn every_demo_is_in_the_manuals_list() {
    let list = fs::read_to_string(root().join("docs/demos.md")).unwrap();
    for demo in packages_in("demos") {
        assert!(list.contains(&format!("](../demos/{demo})")), "docs/demos.md lacks {demo}");
    }
}

#[test]
fn the_tutorial_shows_each_file_of_its_demo_as_it_is() {
    let tutorial = fs::read_to_string(root().join("docs/tutorial.md")).unwrap();
    let files: Vec<_> = fs::read_dir(root().join("demos/crossfire/src")).unwrap().collect();
    assert_eq!(
        tutorial.matches("```rust\n").count(),
        files.len() + 1,
        "one more is the first main.rs"
    );
    for path in files.into_iter().map(|entry| entry.unwrap().path()) {
        let block = format!("```rust\n{}```", fs::read_to_string(&path).unwrap());
        assert!(tutorial.contains(&block), "copy {} into docs/tutorial.md", path.display());
    }
}
