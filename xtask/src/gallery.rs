//! `cargo xtask gallery`: a static page of the demos that run in a browser.

use std::{env, fs};

use crate::shell::{Run, cargo, command};
use crate::workspace::{Package, Workspace};
use crate::{Result, demo, dist, setup};

const PAGE: &str = include_str!("gallery.html");

pub(crate) fn run(workspace: &Workspace, quick: bool) -> Result {
    let mut demos: Vec<_> = workspace.browser_demos().collect();
    demos.sort_by_key(|(package, _)| package.name != demo::DEFAULT);
    let names: Vec<_> = demos.iter().map(|(package, _)| package.name.as_str()).collect();
    // Written aside, so that a failure leaves the last gallery, and a demo that is gone goes.
    let draft = workspace.target.join("gallery.draft");
    if draft.exists() {
        fs::remove_dir_all(&draft)?;
    }
    // Games that are built together share their features, and a 2D one should not carry 3D.
    for is_3d in [false, true] {
        let alike = demos.iter().filter(|(_, demo)| demo.is_3d() == is_3d);
        let alike: Vec<_> = alike.map(|(package, _)| package.name.as_str()).collect();
        if !alike.is_empty() {
            dist::sites(workspace, &alike, quick, &draft)?;
        }
    }

    // The pictures come from the desktop's build, so that no browser is needed.
    setup::ensure(setup::DRAWING)?;
    let (profile, built) = if quick { ("dev", "debug") } else { ("release", "release") };
    let build = format!("build --profile {profile} --package {}", names.join(" --package "));
    cargo(&workspace.root, &build).run()?;
    let mut cards = String::new();
    for (package, demo) in demos {
        eprintln!("Drawing {}", package.name);
        let program = format!("{}{}", package.name, env::consts::EXE_SUFFIX);
        let mut draw = command(workspace.target.join(built).join(program), &package.folder);
        let picture = draft.join(format!("{}.png", package.name));
        draw.args(demo::offscreen(demo, &[])).arg("--screenshot").arg(picture).read()?;
        cards += &card(package, &demo.shows);
    }
    fs::write(draft.join("index.html"), PAGE.replace("{{cards}}", &cards))?;

    let gallery = workspace.target.join("gallery");
    if gallery.exists() {
        fs::remove_dir_all(&gallery)?;
    }
    fs::rename(&draft, &gallery)?;
    let folder = gallery.display();
    println!("The gallery is at {folder}. Put it on any static host, or look at it here:\n");
    println!("    cargo run --package engine-ship -- serve --folder '{folder}'");
    Ok(())
}

fn card(package: &Package, shows: &[String]) -> String {
    let (name, description) = (escape(&package.name), escape(&package.description));
    let crates: String = shows.iter().map(|it| format!("<code>{}</code>", escape(it))).collect();
    format!(
        "<a href=\"{name}/index.html\"><img src=\"{name}.png\" alt=\"\" loading=\"lazy\">\
         <div><h2>{name}</h2><p>{description}</p><footer>{crates}</footer></div></a>\n"
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
