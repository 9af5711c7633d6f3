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
