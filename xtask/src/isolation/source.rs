//! Finds files, sockets, threads and clocks in core's source. Code under `#[cfg(test)]` is exempt.

use std::path::{Path, PathBuf};

use super::layers::CORE;
use super::tokens::{Token, tokens};
use crate::Result;
use crate::workspace::{read, rust_files};

/// Modules of `std`, and what they give.
const MODULES: &[(&str, &str)] = &[
    ("fs", "files"),
    ("path", "files"),
    ("os", "files or sockets"),
    ("net", "sockets"),
    ("thread", "threads"),
    ("process", "processes"),
];

/// `std::time` also holds `Duration`, which is plain data, so clocks are found by name.
const CLOCKS: &[&str] = &["Instant", "SystemTime", "UNIX_EPOCH"];

pub(super) fn violations(folder: &Path, root: &Path) -> Result<Vec<String>> {
    let (mut found, mut test_modules) = (Vec::new(), Vec::new());
    for file in rust_files(folder)? {
        let scan = Scan::of(&read(&file)?);
        test_modules.extend(scan.test_modules.iter().map(|name| children(&file).join(name)));
        found.extend(scan.uses.into_iter().map(|found| (file.clone(), found)));
    }
    found.retain(|(file, _)| !test_modules.iter().any(|m| file.with_extension("").starts_with(m)));
    let describe = |(file, (line, what)): (PathBuf, _)| {
        let file = file.strip_prefix(root).unwrap_or(&file).display();
        format!("{CORE} {what}, which is for the host to do:\n    {file}:{line}")
    };
    Ok(found.into_iter().map(describe).collect())
}

/// The folder of the modules that `file` declares.
fn children(file: &Path) -> PathBuf {
    let owns_folder = file.ends_with("lib.rs") || file.ends_with("mod.rs");
    if owns_folder { file.with_file_name("") } else { file.with_extension("") }
}

#[derive(Default)]
struct Scan {
    /// Lines, and what happens on them.
    uses: Vec<(usize, String)>,
    /// The modules declared as `#[cfg(test)] mod name;`.
    test_modules: Vec<String>,
}

impl Scan {
    fn of(source: &str) -> Self {
        let tokens = tokens(source);
        let words: Vec<_> = tokens.iter().map(|token| token.text).collect();
        let (mut scan, mut at) = (Self::default(), 0);
        while at < words.len() {
            match &words[at..] {
                ["#", "[", "cfg", "(", "test", ")", "]", item @ ..] => {
                    let length = item_length(item);
                    if let [.., "mod", name, ";"] = item[..length] {
                        scan.test_modules.push(name.to_owned());
                    }
                    at += 6 + length;
                }
                ["std", "as", ..] => scan.inside_std(tokens[at]),
                ["std", "::", "{", ..] => scan.group(&tokens[at + 2..]),
                ["std", "::", _, ..] => scan.inside_std(tokens[at + 2]),
                [word, ..] if CLOCKS.contains(word) => {
                    scan.uses.push((tokens[at].line, format!("uses clocks (`{word}`)")));
                }
                _ => {}
            }
            at += 1;
        }
        scan
    }

    /// Checks the first word of each path in the braces after `std::`.
    fn group(&mut self, tokens: &[Token<'_>]) {
        // For each open brace, whether its paths start at `std`.
        let mut braces = vec![true];
        for pair in tokens.windows(2) {
            let starts_path = matches!(pair[0].text, "{" | ",") && braces.last() == Some(&true);
            match pair[1].text {
                "{" => braces.push(starts_path),
                "}" if braces.len() == 1 => return,
                "}" => braces.truncate(braces.len() - 1),
                _ if starts_path => self.inside_std(pair[1]),
                _ => {}
            }
        }
    }

    fn inside_std(&mut self, Token { text, line }: Token<'_>) {
        if let Some((_, what)) = MODULES.iter().find(|(module, _)| *module == text) {
            self.uses.push((line, format!("uses {what} (`std::{text}`)")));
        } else if matches!(text, "*" | "self" | "std") {
            self.uses.push((line, "imports all of `std`, files and threads included".to_owned()));
        }
    }
}

/// How many words an attribute applies to: an item, a statement, a field or an arm.
fn item_length(words: &[&str]) -> usize {
    let (mut depth, mut is_item) = (0, false);
    for (at, word) in words.iter().enumerate() {
        match *word {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 0 => return at,
            "}" if depth == 1 => return at + 1,
            ")" | "]" | "}" => depth -= 1,
            "fn" | "impl" | "struct" if depth == 0 => is_item |= words.get(at + 1) != Some(&"("),
            ";" if depth == 0 => return at + 1,
            "," if depth == 0 && !is_item => return at + 1,
            _ => {}
        }
    }
    words.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(source: &str, lines: &[usize]) {
        let found: Vec<_> = Scan::of(source).uses.iter().map(|(line, _)| *line).collect();
        assert_eq!(found, lines, "in {source}");
    }

    #[test]
    fn every_spelling_of_an_import_is_caught() {
        check("fn f() { ::std :: fs::read(path); }", &[1]);
        check("use std::{\n    fmt::{self, Debug},\n    net::TcpStream,\n    thread,\n};", &[3, 4]);
        check("use {std::{{fs as disk}}};", &[1]);
        check("use std::r#fs;", &[1]);
        check("use std::time::{Duration, Instant as Now};", &[1]);
        check("use std::time::*;\nfn f() { UNIX_EPOCH.elapsed(); }", &[2]);
        check(
            "use std::*;\nuse std as s;\nuse std::{self as t};\nextern crate std as u;",
            &[1, 2, 3, 4],
        );
    }

    #[test]
    fn look_alikes_pass() {
        check("use std::{time::Duration, fmt::{self, *}}; use crate::{net, thread};", &[]);
        check("// std::fs\n/* a /* nested */ Instant */ const A: &str = \"\\\" std::net\";", &[]);
        check("const A: &str = r#\"a \" std::thread é\"#; struct Instantly;", &[]);
    }

    #[test]
    fn a_quote_in_a_literal_or_a_lifetime_hides_nothing() {
        check("fn f<'a>(_: &'a str) { '\"'; '\\''; 'é'; r\"\\\"; \"\n//\"; std::fs::x(); }", &[2]);
    }

    #[test]
    fn an_exemption_ends_with_its_item() {
        check("#[cfg(test)]\nmod tests { fn f() { std::thread::x(); } }\nuse std::fs;", &[3]);
        check("#[cfg(test)]\nuse std::{fs, net};\nuse std::thread;", &[3]);
        check("#[cfg(test)]\nfn f<A, B>() { std::fs::x(); }\nuse std::fs;", &[3]);
        check("struct S { #[cfg(test)] a: fn(Instant),\nb: Instant }", &[2]);
        check("#[cfg(not(test))]\nuse std::fs;", &[2]);
    }

    #[test]
    fn unfinished_source_is_survived() {
        for source in ["\"a\\", "/* é", "r#\"a", "'\\", "r#", "use std::{", "std::", "#[cfg(test)]"]
        {
            check(source, &[]);
        }
    }
}
