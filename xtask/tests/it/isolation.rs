//! Plants each violation of the layering in a sound workspace, and sees it caught.

use crate::fixture::{Fixture, Report};

const CHECK: &str = "check-isolation";

const HOST: &str = r#"[features]
default = ["2d"]
2d = ["dep:engine-render-wgpu"]
3d = ["dep:engine-render-3d"]
[dependencies]
engine-render-wgpu = { path = "../engine-render-wgpu", optional = true }
engine-render-3d = { path = "../engine-render-3d", optional = true }
winit.path = "../../foreign/winit"
"#;

/// A manifest's table of dependencies on the packages in `folders`.
fn table(name: &str, folders: &[&str]) -> String {
    let entry = |folder: &&str| {
        format!("{}.path = \"../../{folder}\"\n", folder.rsplit('/').next().unwrap())
    };
    format!("[{name}]\n{}", folders.iter().map(entry).collect::<String>())
}

fn uses(folders: &[&str]) -> String {
    table("dependencies", folders)
}

fn host_with_3d() -> String {
    uses(&["crates/engine-app"]) + "engine-app.features = [\"3d\"]"
}

/// Every layer, with a 2D and a 3D game on one host.
fn sound() -> Fixture {
    let fixture = Fixture::new();
    let renderer = uses(&["crates/engine-core", "foreign/wgpu"]);
    fixture
        .package("foreign/wgpu", &uses(&["foreign/wgpu-types"]))
        .package("foreign/wgpu-types", "")
        .package("foreign/winit", "")
        .package("crates/engine-physics", &uses(&["crates/engine-core"]))
        .package("crates/engine-render-wgpu", &renderer)
        .package("crates/engine-render-3d", &renderer)
        .package("crates/engine-app", HOST)
        .demo("flat", "", &uses(&["crates/engine-app", "crates/engine-physics"]))
        .demo("cubes", "shows = [\"engine-render-3d\"]", &host_with_3d());
    fixture
}

#[track_caller]
fn caught(fixture: &Fixture, path: &str) -> Report {
    fixture.xtask(CHECK).exits(1).says(&format!("\n    {path}\n"))
}

#[test]
fn one_demos_features_are_not_held_against_another() {
    sound().xtask(CHECK).exits(0).says("Isolation holds: the dependencies of 7 packages");
}

#[test]
fn core_reaches_no_gpu_window_audio_or_network_crate() {
    for (name, kind) in [
        ("wgpu-types", "GPU"),
        ("winit", "window"),
        ("kira", "audio"),
        ("ureq", "network"),
        ("getrandom", "randomness"),
    ] {
        let (fixture, folder) = (Fixture::new(), format!("foreign/{name}"));
        fixture.package(&folder, "").package("foreign/helper", &uses(&[&folder]));
        fixture.package("crates/engine-core", &uses(&["foreign/helper"]));
        caught(&fixture, &format!("engine-core -> helper -> {name}")).says(kind);
    }
}

#[test]
fn a_name_that_only_begins_like_a_forbidden_one_passes() {
    let fixture = Fixture::new();
    fixture.package("foreign/glam", "").package("crates/engine-core", &uses(&["foreign/glam"]));
    fixture.xtask(CHECK).exits(0);
}

#[test]
fn core_reaches_no_crate_of_ours() {
    let fixture = sound();
    fixture.package("crates/engine-ai", "");
    fixture.package("crates/engine-core", &uses(&["crates/engine-ai"]));
    caught(&fixture, "engine-core -> engine-ai").says("no crate of ours");

    fixture.package("crates/engine-core", &uses(&["crates/engine-physics"]));
    fixture.xtask(CHECK).exits(1).says("cyclic").says("engine-physics");
}

#[test]
fn a_middle_crate_reaches_no_sibling() {
    for name in ["engine-ai", "engine-render-wgpu"] {
        let fixture = sound();
        fixture.package(&format!("crates/{name}"), &uses(&["crates/engine-physics"]));
        caught(&fixture, &format!("{name} -> engine-physics")).says("siblings");
    }
}

#[test]
fn a_simulation_reaches_neither_wgpu_nor_winit() {
    let fixture = sound();
    fixture.package("crates/engine-physics", &uses(&["foreign/wgpu", "foreign/winit"]));
    fixture.demo("server", "window = false", &uses(&["crates/engine-app"]));
    caught(&fixture, "engine-physics -> wgpu")
        .says("engine-physics -> winit")
        .says("server -> engine-app -> winit")
        .says("server -> engine-app -> engine-render-wgpu -> wgpu")
        .never_says("wgpu-types");
}

#[test]
fn a_renderer_reaches_no_winit() {
    let fixture = sound();
    fixture.package("crates/engine-render-wgpu", &uses(&["foreign/winit"]));
    caught(&fixture, "engine-render-wgpu -> winit");
}

#[test]
fn a_2d_game_does_not_get_the_3d_renderer() {
    let fixture = sound();
    caught(fixture.demo("flat", "", &host_with_3d()), "flat -> engine-app -> engine-render-3d");

    let fixture = sound();
    fixture.package("crates/engine-app", &HOST.replace("[\"2d\"]", "[\"2d\", \"3d\"]"));
    caught(&fixture, "flat -> engine-app -> engine-render-3d").never_says("cubes");
}

#[test]
fn no_feature_platform_alias_or_kind_of_dependency_hides_a_crate() {
    let winit = &["foreign/winit"];
    for tables in [
        uses(winit) + "winit.optional = true",
        "[dependencies]\nalias = { package = \"winit\", path = \"../../foreign/winit\" }".into(),
        table("target.'cfg(target_os = \"ios\")'.dependencies", winit),
        table("build-dependencies", winit),
        table("dev-dependencies", winit),
    ] {
        caught(sound().package("crates/engine-physics", &tables), "engine-physics -> winit");
    }
}

#[test]
fn cores_source_uses_no_files_sockets_threads_or_clocks() {
    for (code, what) in [
        ("use std::{fmt, fs::File};", "files"),
        ("fn f() { std::net::UdpSocket::bind(address); }", "sockets"),
        ("use std::thread as worker;", "threads"),
        ("fn f() { std::time::Instant::now(); }", "clocks"),
    ] {
        let fixture = Fixture::new();
        fixture.write("crates/engine-core/src/deep/inside.rs", &format!("//! Planted.\n{code}"));
        fixture.xtask(CHECK).exits(1).says(&format!("uses {what}")).says("inside.rs:2");
    }
}

#[test]
fn a_file_of_tests_is_exempt_only_while_it_is_declared_for_tests() {
    let fixture = Fixture::new();
    fixture.write("crates/engine-core/src/world/tests.rs", "use std::thread;");
    fixture.write("crates/engine-core/src/world.rs", "#[cfg(test)]\nmod tests;");
    fixture.xtask(CHECK).exits(0);
    fixture.write("crates/engine-core/src/world.rs", "mod tests;");
    fixture.xtask(CHECK).exits(1).says("tests.rs:1");
}
