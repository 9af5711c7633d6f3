//! `cargo xtask coverage`: which lines of the libraries their tests reach.
//!
//! Only the workspace's own crates are instrumented. Cargo starts xtask in place of rustc for those,
//! so the dependencies that are built already serve as they are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use serde_json::Value;

use crate::shell::{Run, cargo, command, is_set};
use crate::workspace::Workspace;
use crate::{Result, test, tool};

const VARIABLE: &str = "XTASK_INSTRUMENTS";
/// How many files the report lists.
const GAPS: usize = 25;

/// For each line of code in each file, whether a test ran it.
type Lines = BTreeMap<PathBuf, BTreeMap<usize, bool>>;

/// Whether cargo has started this process as its compiler.
pub(crate) fn is_called(args: &[&str]) -> bool {
    let is_rustc = |path: &&str| Path::new(path).file_stem().is_some_and(|name| name == "rustc");
    is_set(VARIABLE) && args.first().is_some_and(is_rustc)
}

pub(crate) fn compile(args: &[&str]) -> Result<ExitCode> {
    Command::new(args[0]).args(&args[1..]).arg("-Cinstrument-coverage").hand_over()
}

pub(crate) fn run(workspace: &Workspace, packages: &[&str]) -> Result {
    let llvm = llvm(workspace)?;
    let folder = workspace.target.join("coverage");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let counts = folder.join("counts");
    fs::create_dir_all(&counts)?;
    let settings = [
        ("RUSTC_WORKSPACE_WRAPPER", env::current_exe()?),
        (VARIABLE, "1".into()),
        // One file for each program, which all of its runs add to.
        ("LLVM_PROFILE_FILE", counts.join("%m.profraw")),
    ];
    let tested = test::run_with(workspace, packages, &settings, false);

    let scope = test::scope(workspace, packages);
    let list = format!("test {scope} --all-features --tests --no-run --message-format=json");
    let built = cargo(&workspace.root, &list).envs(settings).read()?;
    let messages = built.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let programs = messages.filter_map(|it| Some(it["executable"].as_str()?.to_owned()));
    let programs: Vec<_> = programs.collect();

    let merged = folder.join("merged.profdata");
    let raw = counts.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let mut merge = command(llvm.join("llvm-profdata"), &workspace.root);
    // A test that kills its child may leave a file half written.
    merge.args(["merge", "--sparse", "--failure-mode=all", "-o"]).arg(&merged).args(raw).run()?;
    fs::remove_dir_all(&counts)?;

    let libraries = workspace.libraries();
    let chosen = libraries.filter(|it| packages.is_empty() || packages.contains(&&*it.name));
    let mut sources: Vec<_> = chosen.map(|library| library.folder.join("src")).collect();
    if sources.is_empty() {
        sources.push(workspace.root.join("crates"));
    }
    let mut lines = Lines::new();
    // One at a time. Given several, llvm-cov takes an inlined function from the first that names it,
    // even if that never calls it.
    for program in programs {
        let mut export = command(llvm.join("llvm-cov"), &workspace.root);
        export.args(["export", "--format=lcov", "--skip-functions", &program]);
        export.arg("--instr-profile").arg(&merged);
        export.arg(r"--ignore-filename-regex=[/\\](tests|rig)(\.rs$|[/\\])");
        // It warns of each function that only another program calls.
        let output = export.output()?;
        if !output.status.success() {
            let why = String::from_utf8_lossy(&output.stderr);
            return Err(format!("llvm-cov cannot read {program}: {why}").into());
        }
        add(&String::from_utf8_lossy(&output.stdout), &mut lines);
    }
    let sources = sources.iter().map(fs::canonicalize).collect::<std::io::Result<Vec<_>>>()?;
    let root = fs::canonicalize(&workspace.root)?;
    lines.retain(|path, _| sources.iter().any(|source| path.starts_with(source)));
    print!("{}", report(&lines, &root.join("crates")));
    let list = folder.join("unreached.txt");
    fs::write(&list, unreached(&lines, &root)?)?;
    println!("\nEach is listed in {}", list.display());
    tested
}

/// Adds what an lcov file says.
fn add(lcov: &str, lines: &mut Lines) {
    for record in lcov.split("SF:").skip(1) {
        let Some((path, rest)) = record.split_once('\n') else { continue };
        // A module that is compiled twice has two paths.
        let path = fs::canonicalize(path.trim_end()).unwrap_or_else(|_| path.into());
        let file = lines.entry(path).or_default();
        for (line, count) in rest.lines().filter_map(|it| it.strip_prefix("DA:")?.split_once(',')) {
            if let Ok(line) = line.parse() {
                *file.entry(line).or_default() |= count != "0";
            }
        }
    }
}

fn unreached(lines: &Lines, root: &Path) -> Result<String> {
    let mut text = String::new();
    for (path, file) in lines {
        let name = path.strip_prefix(root).unwrap_or(path).display();
        for (code, line) in fs::read_to_string(path)?.lines().zip(1..) {
            if file.get(&line) == Some(&false) {
                text += &format!("{name}:{line}: {}\n", code.trim());
            }
        }
    }
    Ok(text)
}

/// The folder of `llvm-cov` and `llvm-profdata`, which have to be of the compiler's own LLVM.
fn llvm(workspace: &Workspace) -> Result<PathBuf> {
    let rustc = |args: &[&str]| command("rustc", &workspace.root).args(args).read();
    let rustups = Path::new(rustc(&["--print", "target-libdir"])?.trim()).with_file_name("bin");
    if rustups.join("llvm-cov").with_extension(env::consts::EXE_EXTENSION).exists() {
        return Ok(rustups);
    }
    let about = rustc(&["--version", "--verbose"])?;
    let version = about.lines().find_map(|line| line.strip_prefix("LLVM version: "));
    let major = version.and_then(|it| it.split('.').next()).ok_or("rustc names no LLVM")?;
    tool::from_conda(workspace, &format!("llvm-tools={major}"))
        .map_err(|error| format!("run `rustup component add llvm-tools`, since {error}").into())
}

/// Each library's share, and then the files with the most lines that no test ran.
fn report(lines: &Lines, crates: &Path) -> String {
    let (mut totals, mut gaps) = (BTreeMap::<String, [usize; 2]>::new(), Vec::new());
    for (path, file) in lines {
        let Ok(path) = path.strip_prefix(crates) else { continue };
        let ran = file.values().filter(|&&ran| ran).count();
        let library = path.iter().next().unwrap_or_default().to_string_lossy().into_owned();
        let [reached, all] = totals.entry(library).or_default();
        (*reached, *all) = (*reached + ran, *all + file.len());
        gaps.push((file.len() - ran, file.len(), path));
    }
    let mut text = format!("\n{:<20} {:>7} {:>7}\n", "", "Lines", "Reached");
    for (library, [reached, all]) in totals {
        let percent = 100.0 * reached as f64 / all.max(1) as f64;
        text += &format!("{library:<20} {all:>7} {percent:>6.1}%\n");
    }
    gaps.sort_by(|a, b| b.0.cmp(&a.0).then(a.2.cmp(b.2)));
    text += "\nThe most lines that no test ran:\n";
    for (missed, all, path) in gaps.into_iter().take(GAPS).filter(|gap| gap.0 > 0) {
        text += &format!("{missed:>5} of {all:<5} {}\n", path.display());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_report_joins_programs_sums_each_library_and_lists_the_largest_gaps_first() {
        let file = |name: &str, reached: std::ops::Range<u32>, count: u32| {
            let line = |n: u32| format!("DA:{},{}\n", n + 1, 10 * u32::from(reached.contains(&n)));
            format!("SF:/e/{name}\n{}end_of_record\n", String::from_iter((0..count).map(line)))
        };
        let mut lines = Lines::new();
        let first =
            file("crates/a/src/few.rs", 0..9, 10) + &file("crates/a/src/many.rs", 0..15, 30);
        let second =
            file("crates/a/src/many.rs", 10..21, 30) + &file("crates/b/src/all.rs", 0..5, 5);
        for program in [first, second, file("demos/c/src/main.rs", 0..0, 99)] {
            add(&program, &mut lines);
        }
        let text = report(&lines, Path::new("/e/crates"));
        let words: Vec<_> = text.split_whitespace().collect();
        assert_eq!(words[2..8], ["a", "40", "75.0%", "b", "5", "100.0%"]);
        assert_eq!(words[15..].join(" "), "9 of 30 a/src/many.rs 1 of 10 a/src/few.rs");
    }
}
