//! `demo`, `test`, `ci` and `bench`, with the real cargo.

use crate::fixture::Fixture;
use crate::hashes::with_scenes;

/// Prints its arguments, writes any screenshot, and exits with 3 on `--fail`.
const ECHO: &str = r#"//! Echoes.

fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    println!("[{}]", args.join(" "));
    if args.iter().any(|arg| arg == "--fail") {
        std::process::exit(3);
    }
    if let Some(at) = args.iter().position(|arg| arg == "--screenshot") {
        std::fs::write(&args[at + 1], "picture").unwrap();
    }
}
"#;

const NEEDY_TESTS: &str = r#"//! ```
//! assert!(std::env::var("BREAK_DOCTEST").is_err());
//! ```
#[test]
#[ignore = "needs a display"]
fn reads_a_display() {
    assert_eq!(std::env::var("DISPLAY").unwrap(), "virtual");
    assert!(std::env::var("BREAK_TEST").is_err());
}
#[test]
#[ignore = "needs the corpus"]
fn reads() {
    std::fs::read(std::env::var("ENGINE_CORPUS").unwrap() + "/sample").unwrap();
}
"#;

fn with_overrun(metadata: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.demo("overrun", metadata, "").write("demos/overrun/src/main.rs", ECHO);
    fixture
}

fn with_tests() -> Fixture {
    let fixture = Fixture::new();
    fixture.write("crates/engine-core/src/lib.rs", NEEDY_TESTS);
    fixture.program("xvfb-run", r#"shift 2; DISPLAY=virtual exec "$@""#);
    fixture
}

fn with_peers() -> Fixture {
    let fixture = Fixture::new();
    fixture
        .write("xtask/peers/Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"*\"]")
        .package("xtask/peers/harness", "")
        .manifest("xtask/peers/ecs", "[features]\nbevy = []")
        .write("xtask/peers/ecs/src/main.rs", ECHO);
    fixture
}

#[test]
fn a_mistyped_name_lists_the_choices() {
    let fixture = with_peers();
    fixture.xtask("demo plane").exits(1).says("no demo `plane`. The demos: plain");
    fixture.xtask("test core").exits(1).says("no package `core`. The packages: engine-core, plain");
    fixture.xtask("bench harness").exits(1).says("no suite `harness`. The suites: ecs\n");
    fixture.xtask("ci --ful").exits(1).says("no step `--ful`").says("format, clippy");
    fixture.xtask("docs pdf").exits(1).says("no command `docs pdf`").says("ci [--full]");
}

#[test]
fn a_demo_gets_its_flags_and_gives_its_exit_status() {
    let fixture = with_overrun("");
    let display = &[("DISPLAY", "virtual")];
    assert_eq!(fixture.xtask_with("demo", display).exits(0).stdout, "[]\n");
    assert_eq!(fixture.xtask_with("demo -- --seed 7", display).stdout, "[--seed 7]\n");
    assert_eq!(fixture.xtask("demo overrun -- --headless").stdout, "[--headless]\n");
    assert_eq!(fixture.xtask("demo -- --gif=run.gif").stdout, "[--gif=run.gif]\n");
    assert_eq!(fixture.xtask("demo -- --wav run.wav").stdout, "[--wav run.wav]\n");
    fixture.xtask_with("demo -- --fail", display).exits(3);
    fixture.xtask("demo plain").exits(0).never_says("offscreen");
}

#[test]
fn a_demo_with_a_window_gets_the_inspector() {
    let fixture = Fixture::new();
    let host = "pub const INSPECTS: bool = cfg!(feature = \"inspector\");";
    fixture.manifest("crates/engine-app", "[features]\ninspector = []");
    fixture.write("crates/engine-app/src/lib.rs", host);
    let uses_it = "[dependencies]\nengine-app.path = \"../../crates/engine-app\"";
    for (metadata, has_it) in [("window = true", "true"), ("window = false", "false")] {
        let main = "fn main() { print!(\"{}\", engine_app::INSPECTS) }";
        fixture.demo("overrun", metadata, uses_it).write("demos/overrun/src/main.rs", main);
        assert_eq!(fixture.xtask("demo -- --headless").exits(0).stdout, has_it);
    }
}

#[test]
fn with_no_display_a_demo_draws_a_picture_and_says_where() {
    let fixture = with_overrun("");
    let picture = fixture.path("target/demos/overrun.png");
    let place = format!("The picture is at {}", picture.display());
    fixture.xtask("demo").exits(0).says("[--ticks 120 --screenshot ").says(&place);
    assert!(picture.exists());
    fixture.xtask("demo -- --fail").exits(3).never_says("The picture");
    fixture.demo("overrun", "", "").xtask("demo").exits(1).says("ignored `--screenshot");
}

#[test]
fn the_moment_of_the_picture_is_the_users_choice_and_then_the_demos() {
    let fixture = with_overrun("offscreen = [\"--bot\"]");
    fixture.xtask("demo").says("[--bot --screenshot ");
    fixture.xtask("demo -- --ticks 5").says("[--ticks 5 --screenshot ");
}

#[test]
fn corpus_tests_run_beside_a_corpus_and_are_named_as_skipped_without() {
    let fixture = with_tests();
    fixture
        .xtask("test")
        .exits(0)
        .says("test reads_a_display ... ok")
        .says("SKIPPED: these tests need the corpus")
        .says("\n    reads\nTo run them");
    fixture.write("../shared/corpus/sample", "");
    fixture.xtask("test").exits(0).says("test reads ... ok").never_says("SKIPPED");
    fixture.xtask_with("test", &[("ENGINE_CORPUS", "lost")]).exits(1).says("is no folder");
}

#[test]
fn tests_that_need_what_the_user_says_is_missing_are_named_as_skipped() {
    let fixture = with_tests();
    fixture.write("../shared/corpus/sample", "");
    fixture
        .xtask_with("test", &[("ENGINE_SKIP", "GPU, Display,"), ("BREAK_TEST", "1")])
        .exits(0)
        .says("test reads ... ok")
        .says(
            "SKIPPED: these tests need `Display`, which ENGINE_SKIP names.\n    reads_a_display\n",
        )
        .never_says("`GPU`")
        .says("All tests that ran passed.");
}

#[test]
fn an_ignored_test_or_a_doctest_can_fail_the_run() {
    let fixture = with_tests();
    for variable in ["BREAK_TEST", "BREAK_DOCTEST"] {
        fixture.xtask_with("test", &[(variable, "1")]).exits(1).says("... FAILED");
    }
}

#[test]
fn a_suite_runs_optimised_with_the_features_that_its_flags_name() {
    let fixture = with_peers();
    let main = r#"fn main() { print!("{} {}", cfg!(debug_assertions), cfg!(feature = "bevy")) }"#;
    assert_eq!(fixture.xtask("bench ecs --json spawn").exits(0).stdout, "[--json spawn]\n");
    fixture.write("xtask/peers/ecs/src/main.rs", main);
    assert_eq!(fixture.xtask("bench ecs").stdout, "false false");
    assert_eq!(fixture.xtask("bench ecs --bevy").stdout, "false true");
}

#[test]
fn ci_passes_a_clean_workspace_and_each_step_can_fail() {
    let fixture = with_scenes(with_peers());
    fixture.write("README.md", "```sh\ncargo test --lib\n```\n");
    fixture.xtask("ci").exits(0).says("wasm32 (node) release      swarm 01");
    fixture.xtask("ci --full").exits(0).says("From README.md: cargo test --lib");

    fixture.xtask("ci --full peers").exits(0).says("== peers").never_says("== format");

    // Only the feature `half`, when it is alone, fails to compile.
    let features = "//! Split.\n#[cfg(all(feature = \"half\", not(feature = \"rest\")))]\n\
        compile_error!(\"alone\");\n";
    fixture
        .package("crates/engine-ai", "[features]\nhalf = []\nrest = []")
        .write("crates/engine-ai/src/lib.rs", features)
        .write("xtask/peers/ecs/src/main.rs", "fn main( ) { let unused = 1; }")
        .write("crates/engine-core/src/lib.rs", "//! Core.\npub struct Bare(pub std::fs::File);\n")
        .write("crates/engine-core/tests/it.rs", "fn unused() {}\n")
        .write("xtask/hashes/pinned.txt", "swarm 09\n")
        .write("README.md", "```sh\ncargo test --no-such-flag\n```\n");
    let all = "failed steps: format, clippy, docs, isolation, tests, hashes, features, peers\n";
    fixture.xtask("ci --full").exits(1).says(all);
}

#[test]
fn the_manual_is_joined_in_the_readmes_order_and_a_bad_link_or_an_unlisted_page_is_an_error() {
    let fixture = Fixture::new();
    fixture
        .write("README.md", "# Top\n[early](docs/a.md)\n[Z](docs/z.md), [A](docs/a.md)\n")
        .write("docs/a.md", "# Aye\n[there](z.md#whats-in-it) `[no](link)`\n")
        .write("docs/z.md", "# Zed\n## What's in `it`\n```rust\n# hidden\n#[shown]\n```\n");
    fixture.xtask("docs").exits(0).says("3 pages");
    let manual = std::fs::read_to_string(fixture.path("target/manual.txt")).unwrap();
    let places = ["# Top", "# Zed", "#[shown]", "# Aye"].map(|it| manual.find(it).unwrap());
    assert!(places.is_sorted() && !manual.contains("hidden"), "{manual}");

    fixture.write("docs/a.md", "[gone](y.md) [code](z.md#hidden) [fine](../README.md#top)");
    fixture.xtask("docs").exits(1).says("y.md").says("z.md#hidden").never_says("#top");
    fixture.write("docs/lost.md", "").xtask("docs").exits(1).says("does not list").says("lost.md");
}
