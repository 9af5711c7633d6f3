//! `cargo xtask docs`: the README and the pages under `docs/` as one text file, once their links
//! have been checked.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::workspace::{Workspace, read};

const FENCE: &str = "```";

pub(crate) fn write(workspace: &Workspace) -> Result {
    let pages = pages(&workspace.root)?;
    let others = workspace.libraries().map(|library| library.folder.join("README.md"));
    let mut broken = Vec::new();
    for page in pages.iter().cloned().chain(others.filter(|readme| readme.exists())) {
        broken.extend(broken_links(&page)?);
    }
    if !broken.is_empty() {
        return Err(format!("links lead nowhere:\n{}", broken.join("\n")).into());
    }

    let name = |page: &Path| {
        page.strip_prefix(&workspace.root).unwrap_or(page).to_string_lossy().replace('\\', "/")
    };
    let mut text = String::from("The engine's manual. Each page begins with its file's name.\n\n");
    text.extend(pages.iter().map(|page| format!("  {}\n", name(page))));
    for page in &pages {
        let rule = "=".repeat(100);
        text += &format!("\n{rule}\n{}\n{rule}\n\n{}", name(page), shown(&read(page)?));
    }
    let file = workspace.target.join("manual.txt");
    fs::create_dir_all(&workspace.target)?;
    fs::write(&file, text).map_err(|error| format!("{}: {error}", file.display()))?;
    println!("{} pages are in {}", pages.len(), file.display());
    Ok(())
}

/// The README, and then every page of `docs/` in the order of the README's last links to them.
fn pages(root: &Path) -> Result<Vec<PathBuf>> {
    let readme = root.join("README.md");
    let text = read(&readme)?;
    let links: Vec<_> = links(&text).collect();
    let mut pages = Vec::new();
    for entry in root.join("docs").read_dir().into_iter().flatten() {
        let page = entry?.path();
        if page.extension().is_some_and(|extension| extension == "md") {
            let place = links.iter().rposition(|link| root.join(link) == page);
            let unlisted = || format!("README.md does not list {}. Add it.", page.display());
            pages.push((place.ok_or_else(unlisted)?, page));
        }
    }
    pages.sort();
    Ok([readme].into_iter().chain(pages.into_iter().map(|(_, page)| page)).collect())
}

/// The lines outside code blocks.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    let mut is_code = false;
    page.lines().filter(move |line| {
        is_code ^= line.starts_with(FENCE);
        !is_code
    })
}

/// Those to other files and to headings.
fn links(page: &str) -> impl Iterator<Item = &str> {
    let outside_code = prose(page).flat_map(|line| line.split('`').step_by(2));
    let starts = outside_code.flat_map(|text| text.split("](").skip(1));
    starts.filter_map(|start| Some(start.split_once(')')?.0)).filter(|link| !link.contains("://"))
}

/// What a link to a heading ends in.
fn anchor(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|&it| it.is_alphanumeric() || " -_".contains(it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

fn broken_links(page: &Path) -> Result<Vec<String>> {
    let leads_somewhere = |link: &str| {
        let (file, heading) = link.split_once('#').unwrap_or((link, ""));
        let file = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
        let has_heading = |text: String| {
            let mut headings = prose(&text).filter(|line| line.starts_with('#'));
            headings.any(|line| anchor(line.trim_start_matches('#')) == heading)
        };
        if heading.is_empty() { file.exists() } else { read(&file).is_ok_and(has_heading) }
    };
    let text = read(page)?;
    let broken = links(&text).filter(|link| !leads_somewhere(link));
    Ok(broken.map(|link| format!("  {}: {link}", page.display())).collect())
}

/// Without the lines that only make an example compile.
fn shown(page: &str) -> String {
    let mut is_rust = false;
    let lines = page.lines().filter(|line| {
        if let Some(language) = line.strip_prefix(FENCE) {
            is_rust = language.starts_with("rust");
        }
        !(is_rust && (line.trim() == "#" || line.trim_start().starts_with("# ")))
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}
