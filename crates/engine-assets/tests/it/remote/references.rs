//! What a downloaded file may refer to, mounts, and downloads in a running game.

use std::fs;
use std::sync::{Arc, Barrier};

use engine_assets::{Assets, Error, ErrorKind, File, Source};
use engine_core::{Game, Harness, Image, Name, vec2};

use super::server::{Reply, Server};
use super::{Machine, picture};
use crate::assert_says;

/// A `.link` file holds a reference, and loads as the text of that file. A `.sheet` refers to an
/// image.
pub(super) fn with_formats(assets: Assets) -> Assets {
    let link = |file: &File| Ok(file.open(file.text()?)?.text()?.to_owned());
    assets.with_loader(".link", link).with_loader(".sheet", |file| file.image(file.text()?))
}

fn follow(machine: &Machine, url: &str) -> Result<String, Error> {
    with_formats(machine.assets()).load::<String>(url).wait().map(|text| (*text).clone())
}

fn image_of(assets: &Assets, sheet: &str) -> Name {
    assets.load::<engine_assets::ImageRef>(sheet).wait().unwrap().name.clone()
}

#[test]
fn a_reference_is_resolved_on_the_server_however_it_is_written() {
    let (server, machine) = (Server::http(), Machine::new("relative"));
    for (reference, target) in [
        ("b.txt", "/maps/b.txt"),
        ("..\\art\\b.txt", "/art/b.txt"),
        ("../../../b.txt", "/b.txt"),
        ("/top/b.txt", "/top/b.txt"),
        ("été #1.txt", "/maps/%C3%A9t%C3%A9%20%231.txt"),
        ("b%20c.txt?v=2", "/maps/b%20c.txt?v=2"),
        ("C:\\Users\\artist\\b.txt", "/maps/b.txt"),
        (&server.url("/whole.txt"), "/whole.txt"),
    ] {
        server.route([("/maps/a.link?k=1", Reply::ok(reference)), (target, Reply::ok("found"))]);
        assert_eq!(follow(&machine, &server.url("/maps/a.link?k=1")).unwrap(), "found");
        assert_eq!(server.targets(), ["/maps/a.link?k=1", target]);
    }
}

#[test]
fn a_reference_that_had_to_be_looked_for_leads_to_the_same_file_without_the_server() {
    let front_page = Reply::ok("<!DOCTYPE html><title>Home</title>");
    for (reference, refusal) in [
        ("/Users/artist/b.txt", Reply::status(404)),
        ("/Users/artist/b.txt", front_page),
        ("old/b.txt", Reply::status(403)),
    ] {
        let (server, machine) = (Server::http(), Machine::new("looked-for"));
        let url = server.url("/a.link");
        server.answer(move |request| match &*request.target {
            "/a.link" => Reply::ok(reference),
            "/b.txt" => Reply::ok("found"),
            _ => refusal.clone(),
        });
        for machine in [&machine, &machine.offline()] {
            assert_eq!(follow(machine, &url).unwrap(), "found");
        }
        server.give(Reply::status(503));
        server.requests();
        assert_eq!(follow(&machine.with(|it| it.retries(2)), &url).unwrap(), "found");
        assert_eq!(server.requests().len(), 3, "one for each file, and no retry");

        // The file that it spells comes first again as soon as it is there.
        server.give_in_turn([Reply::ok(reference), Reply::ok("uploaded")]);
        for machine in [&machine, &machine.offline()] {
            assert_eq!(follow(machine, &url).unwrap(), "uploaded");
        }
    }
}

#[test]
fn a_download_cannot_refer_to_another_origin() {
    let (server, other) = (Server::http(), Server::giving(Reply::ok("theirs")));
    let machine = Machine::new("origins");
    let theirs = other.url("/b.txt");
    for reference in [
        theirs.clone(),
        theirs.replace("http:", ""),
        theirs.replace('/', "\\"),
        theirs.replace("http://", " HTTP://"),
        theirs.replace("http://", &server.url("@")),
        server.url("/b.txt").replace("http:", "https:"),
    ] {
        server.give(Reply::ok(&*reference));
        let error = follow(&machine, &server.url("/a.link")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadReference, "{reference}: {error}");
        assert_says(&error, &["/a.link", "line 1", "only to that origin"]);
    }
    assert!(other.requests().is_empty());
}

#[test]
fn a_download_cannot_reach_a_local_or_embedded_file_even_under_a_mount() {
    let (server, machine) = (Server::http(), Machine::new("local"));
    let path = machine.folder.join("mine.txt");
    fs::write(&path, "mine").unwrap();
    let path = path.display().to_string();
    let assets = with_formats(machine.assets().mount("dlc", &server.url("/")))
        .with_bytes("dlc/inside.txt", &b"mine"[..])
        .with_bytes("local.link", &b"mine.txt"[..]);
    assert_eq!(*assets.load::<String>("local.link").wait().unwrap(), "mine");
    let [url, short_url] = [format!("file://{path}"), format!("file:{path}")];
    for reference in
        ["mine.txt", "../mine.txt", "inside.txt", "C:\\mine.txt", &path, &url, &short_url]
    {
        server.route([("/a.link", Reply::ok(reference))]);
        for name in ["dlc/a.link", &server.url("/a.link")] {
            let error = assets.load::<String>(name).wait().unwrap_err();
            let is_url = reference.starts_with("file:");
            let kind = if is_url { ErrorKind::BadReference } else { ErrorKind::NotFound };
            assert_eq!(error.kind(), kind, "{error}");
        }
    }
}

#[test]
fn after_a_redirect_references_belong_to_where_it_led_also_offline() {
    let (front, store, machine) = (Server::http(), Server::http(), Machine::new("moved-base"));
    front.give(Reply::redirect(&store.url("/v2/a.link")));
    store.route([("/v2/a.link", Reply::ok("b.txt")), ("/v2/b.txt", Reply::ok("found"))]);
    for machine in [&machine, &machine.offline()] {
        assert_eq!(follow(machine, &front.url("/a.link")).unwrap(), "found");
    }
    store.give(Reply::ok(front.url("/b.txt")));
    let error = follow(&machine, &front.url("/a.link")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadReference);
    assert_eq!(front.targets(), ["/a.link"; 2]);
}

#[test]
fn a_reference_cannot_leave_its_origin_by_a_redirect_then_or_later() {
    let (server, other) = (Server::http(), Server::giving(Reply::ok(picture(9))));
    let (machine, away) = (Machine::new("detour"), Reply::redirect(&other.url("/b")));
    server.give_in_turn([Reply::ok("b"), away.clone()]);
    assert_says(&follow(&machine, &server.url("/a.link")).unwrap_err(), &["it redirects to"]);

    // An image is measured first, and loaded when it is drawn.
    server.give_in_turn([Reply::ok("b"), Reply::ok(picture(5)), away.clone()]);
    let assets = with_formats(machine.assets());
    let image = image_of(&assets, &server.url("/a.sheet"));
    assert_eq!(assets.load::<Image>(&image).wait().unwrap_err().kind(), ErrorKind::BadReference);
    assert!(other.requests().is_empty());

    // The game itself may be sent there, and the copy of that is not for references either.
    server.route([("/a.link", Reply::ok("b")), ("/b", away)]);
    assert_eq!(machine.width(&server.url("/b")), 9);
    assert_says(&follow(&machine, &server.url("/a.link")).unwrap_err(), &["it redirects to"]);
}

#[test]
fn a_mount_gives_the_games_own_names_to_files_on_a_server() {
    let (server, machine) = (Server::http(), Machine::new("mount"));
    server.route([
        ("/pack/maps/a.sheet?k=1", Reply::ok("../art/100% é.png")),
        ("/pack/art/100%25%20%C3%A9.png?k=1", Reply::ok(picture(5))),
    ]);
    for machine in [&machine, &machine.offline()] {
        let assets = with_formats(machine.assets().mount("dlc", &server.url("/pack?k=1")));
        let name = image_of(&assets, "dlc/maps/a.sheet");
        let image = assets.load::<Image>(&name).wait().unwrap();
        assert_eq!((&*name, image.width(), image.source()), ("dlc/art/100% é.png", 5, Source::Url));
    }
}

#[test]
fn a_game_gets_an_image_by_its_url_exactly_as_it_was_typed() {
    let server = Server::http();
    server.route([("/a//b.png?sign=x//y/./z", Reply::ok(picture(5)))]);
    let url = server.url("/a//b.png?sign=x//y/./z");
    let id = engine_core::AssetId::of(&url);
    let mut test = Harness::new(Game::new("News").on_start(move |_, ctx| _ = ctx.assets.id(&url)));
    let assets = test.assets(Machine::new("game").assets()).run(2).simulation().assets();
    assert_eq!(assets.size(id), Some(vec2(5.0, 1.0)));
}

#[test]
fn downloads_that_hang_do_not_hold_up_a_local_file() {
    let (server, machine) = (Server::http(), Machine::new("queue"));
    fs::write(machine.folder.join("near.png"), picture(3)).unwrap();
    let gate = Arc::new(Barrier::new(2));
    let (opened, theirs) = (std::sync::Once::new(), gate.clone());
    server.answer(move |_| {
        opened.call_once(|| _ = theirs.wait());
        Reply::ok(picture(5))
    });
    let assets = machine.assets();
    let far: Vec<_> =
        (0..20).map(|n| assets.load::<Image>(&server.url(&format!("/{n}")))).collect();
    // Polled, since a thread that waits may do the work itself.
    let near = assets.load::<Image>("near.png");
    while near.poll().is_none() {
        std::thread::yield_now();
    }
    assert!(far.iter().all(|it| it.poll().is_none()));
    gate.wait();
    assert!(far.into_iter().all(|it| it.wait().unwrap().width() == 5));
}

#[test]
fn a_reference_under_a_mount_is_redirected_only_to_where_its_file_came_from() {
    let (server, other) = (Server::http(), Server::giving(Reply::ok(picture(9))));
    let (machine, away) = (Machine::new("mount-detour"), Reply::redirect(&other.url("/b")));
    let mounted = || with_formats(machine.assets().mount("dlc", &server.url("/")));
    server.give_in_turn([Reply::ok("b"), away.clone()]);
    assert_says(&mounted().load::<String>("dlc/a.link").wait().unwrap_err(), &["it redirects to"]);

    server.give_in_turn([Reply::ok("b"), Reply::ok(picture(5)), away.clone()]);
    let assets = mounted();
    let image = image_of(&assets, "dlc/a.sheet");
    assert_eq!(assets.load::<Image>(&image).wait().unwrap_err().kind(), ErrorKind::BadReference);
    assert!(other.requests().is_empty());

    // The whole mount has moved.
    server.route([("/a.link", Reply::redirect(&other.url("/a.link"))), ("/b", away)]);
    other.route([("/a.link", Reply::ok("b")), ("/b", Reply::ok("found"))]);
    assert_eq!(*mounted().load::<String>("dlc/a.link").wait().unwrap(), "found");
}

#[cfg(feature = "prefabs")]
#[test]
fn a_downloaded_pack_names_only_what_is_under_its_own_mount() {
    use engine_core::{Prefab, PrefabPack, Sprite};

    let (server, other) = (Server::http(), Server::giving(Reply::ok(picture(9))));
    let assets = (Machine::new("pack").assets().with_bytes("dlc/inside.png", picture(1)))
        .mount("dlc", &server.url("/"))
        .mount("dlc/more", &other.url("/"));
    let check = |name: &str, section: &str, sprite: &str| {
        let bat = format!(r#"{{"extends": "own", "{section}": {{"engine.sprite": {sprite}}}}}"#);
        server.give(Reply::ok(format!(r#"{{"prefabs": {{"bat": {bat}}}}}"#)));
        let mut own = PrefabPack::new("own");
        let base = Prefab::new().with(Sprite::new(own.asset("own.png")));
        let game = Game::new("Guest").headless(false).prefabs(own.prefab("own", base));
        game.prefabs(assets.load_prefabs(name).unwrap()).check()
    };
    let naming = |image: &str| format!(r#"{{"image": "{image}"}}"#);
    for section in ["components", "presentation"] {
        for image in ["a.png", "dlc/../a.png", "dlc/inside.png#key=ff00ff", "dlc/more/a.png"] {
            let error = check("dlc/pack.json", section, &naming(image)).unwrap_err();
            assert_says(&error, &["dlc/pack.json:1", "engine.sprite.image", image, "own mount"]);
        }
        check("dlc/pack.json", section, &naming("dlc/bat.png")).unwrap();
    }
    check("dlc/pack.json", "components", r#"{"z": 2}"#).expect("the game named its image");
    let error = check(&server.url("/pack.json"), "components", &naming("dlc/bat.png"));
    assert_says(&error.unwrap_err(), &["Assets::mount"]);

    server.give(Reply::redirect(&other.url("/bat.png")));
    assert_says(&assets.load::<Image>("dlc/bat.png").wait().unwrap_err(), &["it redirects to"]);
    assert!(other.requests().is_empty());
}
