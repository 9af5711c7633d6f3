//! Credentials and queries go to their server, and nowhere else.

use std::fs;

use engine_assets::ImageRef;
use engine_core::{Game, Harness, Image};

use super::references::with_formats;
use super::server::{Pace, Reply, Server};
use super::{Machine, picture};

fn secret_url(server: &Server, path: &str) -> String {
    server.url(&format!("{path}?token=SECRET#SECRET")).replace("://", "://SECRET:SECRET@")
}

#[track_caller]
fn assert_discreet(text: &str) {
    assert!(!text.to_uppercase().contains("SECRET"), "{text}");
}

#[test]
fn credentials_are_sent_to_their_own_origin_alone() {
    let (server, other) = (Server::http(), Server::giving(Reply::ok("found")));
    server.route([
        ("/a.link", Reply::redirect("/v2/a.link")),
        ("/v2/a.link", Reply::ok("b.txt").header("Cache-Control", "max-age=999")),
        ("/v2/b.txt", Reply::ok("found")),
        ("/away", Reply::redirect(&other.url("/"))),
    ]);
    let machine = Machine::new("credentials");
    // The example of RFC 7617.
    let url = |path| server.url(path).replace("://", "://Aladdin:open%20sesame@");
    for name in ["/a.link", "/a.link", "/away"] {
        _ = with_formats(machine.assets()).load::<String>(&url(name)).wait();
    }
    let requests = server.requests();
    assert_eq!(requests.len(), 3 + 1 + 1, "the second load has a fresh copy of the link");
    for request in requests {
        assert_eq!(request.header("Authorization"), Some("Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ=="));
    }
    assert_eq!(other.requests()[0].header("Authorization"), None);
    assert!(
        machine
            .offline()
            .load(&server.url("/v2/b.txt"))
            .is_err_and(|error| { error.to_string().contains("no cached copy") })
    );
}

#[test]
fn no_error_holds_a_secret() {
    let (plain, (server, root)) = (Server::http(), Server::https("127.0.0.1"));
    let machine = Machine::new("errors").with(|it| it.trust(root));
    let assets = with_formats(machine.assets().mount("dlc", &secret_url(&server, "/")));
    for reply in [
        Reply::status(403),
        Reply::ok("").pace(Pace::HangsUp),
        Reply::ok(picture(5)).pace(Pace::CutAt(9)),
        Reply::redirect(&secret_url(&server, "/loop")),
        Reply::redirect(&secret_url(&plain, "/")),
        Reply::redirect("https://SECRET:SECRET@[?SECRET"),
        Reply::ok(secret_url(&plain, "/b")),
        Reply::ok(secret_url(&plain, "/b").replace("http:", "")),
        Reply::ok(secret_url(&server, "/missing")),
        Reply::ok("missing?token=SECRET"),
    ] {
        server.answer(move |request| match request.target.contains("missing") {
            true => Reply::status(404),
            false => reply.clone(),
        });
        for name in [&secret_url(&server, "/a.png"), &secret_url(&server, "/a.link"), "dlc/a.link"]
        {
            assets.clear_disk().unwrap();
            let error = assets.load::<Image>(name).wait().unwrap_err();
            assert_discreet(&format!("{error} {error:?} {} {assets:?}", error.name()));
        }
    }
    let url = secret_url(&server, "/a");
    for malformed in [url.replace("SECRET@", "SECRET/SECRET@"), url.replace("https", "htps")] {
        assert_discreet(&machine.error(&malformed).to_string());
    }
}

#[test]
fn no_warning_debug_output_or_cache_file_holds_a_secret() {
    let (server, machine) = (Server::http(), Machine::new("files"));
    let (image, sheet) = (secret_url(&server, "/a.png"), secret_url(&server, "/a.sheet"));
    let moved = Reply::redirect(&secret_url(&server, "/moved"));
    server.give_in_turn([moved, Reply::ok(picture(5)), Reply::status(500), Reply::ok("gone.png")]);
    machine.width(&image);
    let assets = with_formats(machine.assets());
    let loading = assets.load::<Image>(&image);
    assert_discreet(&format!("{loading:?}"));
    let (image, sheet) = (loading.wait().unwrap(), assets.load::<ImageRef>(&sheet).wait().unwrap());
    assert_eq!((image.warnings().len(), sheet.warnings().len()), (1, 1));
    assert_discreet(&format!("{:?} {:?}", image.warnings(), sheet.warnings()));
    assert_discreet(&format!("{image:?} {sheet:?} {assets:?}"));

    assert_eq!(machine.cached_files().len(), 6, "of two files, and the note of one that is gone");
    for file in machine.cached_files() {
        assert_discreet(&String::from_utf8_lossy(&fs::read(file).unwrap()));
    }
}

#[test]
fn no_fault_of_a_game_holds_a_secret() {
    let server = Server::http();
    let url = secret_url(&server, "/a.png");
    let mut test = Harness::new(Game::new("News").on_start(move |_, ctx| _ = ctx.assets.id(&url)));
    let faults = format!("{:?}", test.assets(Machine::new("faults").assets()).run_to_fault(5));
    assert!(faults.contains("404"), "{faults}");
    assert_discreet(&format!("{faults} {:?}", test.simulation().assets()));
}

#[cfg(feature = "tiled")]
#[test]
fn no_save_holds_the_password_of_a_map_and_its_file_properties_still_load() {
    use engine_core::{Map, MapObject, Maps, Position};

    let server = Server::http();
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <objectgroup name="signs"><object id="1" name="sign" x="0" y="0"><properties>
        <property name="picture" type="file" value="b.png"/>
        </properties></object></objectgroup></map>"#;
    server.route([("/a.tmx?token=SECRET", Reply::ok(map)), ("/b.png", Reply::ok(picture(5)))]);
    let url = secret_url(&server, "/a.tmx");
    let mut test =
        Harness::new(Game::new("News").plugin(Maps::default()).on_start(move |world, ctx| {
            _ = world.spawn((Position::default(), Map::new(ctx.assets.id(&url))))
        }));
    let assets = Machine::new("saves").assets();
    let save = test.assets(assets.clone()).run(3).simulation().record().unwrap();
    assert_discreet(&format!("{:?}", save.into_value()));

    let sign = test.world().read::<&MapObject>().first().unwrap();
    let name = sign.properties.get("picture").unwrap().as_str().unwrap();
    assert_eq!(assets.load::<Image>(name).wait().unwrap().width(), 5);
    assert!(server.requests().iter().all(|it| it.header("Authorization").is_some()));
}
