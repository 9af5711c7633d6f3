//! Who gets missing packages installed. Scripts stand in for apt, sudo and the user's identity.

use crate::fixture::{Fixture, Report};

const ROOT: u32 = 0;
const USER: u32 = 1000;

/// A machine that lacks xdotool, and has removed Xvfb. Its `xvfb-run` starts no tests.
fn machine(user: u32) -> Fixture {
    let dpkg_query = r#"shift 2; for package; do case $package in
        xdotool) ;; xvfb) echo "xvfb not-installed" ;; *) echo "$package installed" ;; esac; done; exit 1"#;
    let fixture = Fixture::new();
    fixture
        .program("dpkg-query", dpkg_query)
        .program("id", &format!("echo {user}"))
        .program("apt-get", r#"echo "RAN $*""#)
        .program("sudo", r#"printf "SUDO " >&2; exec "$@""#)
        .program("xvfb-run", "echo TESTS");
    fixture
}

fn test(machine: &Fixture, ci: &str) -> Report {
    machine.xtask_with("test plain", &[("CI", ci), ("ENGINE_CORPUS", ".")])
}

#[test]
fn root_updates_the_lists_and_then_installs_only_what_is_missing() {
    let report = test(&machine(ROOT), "").exits(0).says("RAN update\nRAN install --yes");
    let report = report.says("Timeout=300 xvfb xdotool\n").never_says("SUDO");
    assert!(!report.stdout.contains("RAN"));
}

#[test]
fn ci_installs_through_sudo() {
    test(&machine(USER), "true").exits(0).says("SUDO RAN update\nSUDO RAN install");
}

#[test]
fn a_user_is_shown_the_command_and_nothing_runs_unasked() {
    for ci in ["", "false"] {
        test(&machine(USER), ci)
            .says("sudo apt-get install --yes --no-install-recommends xvfb xdotool")
            .never_says("RAN")
            .says("TESTS");
    }
}

#[test]
fn a_failed_update_is_survived_and_a_failed_install_is_not() {
    let machine = machine(ROOT);
    test(machine.program("apt-get", r#"[ "$1" = install ]"#), "").exits(0).says("warning");
    test(machine.program("apt-get", "exit 100"), "").exits(1).never_says("TESTS");
}
