//! Text from a real keyboard in a real window.

use std::process::Command;

use engine_app::App;
use engine_core::*;

use crate::desktop::Desktop;
use crate::program::program;
use crate::window::{Session, probe};

/// F1 and F2 turn text entry on and off. Tab prints the text and clears it.
fn typist() -> Game {
    probe().resource(String::new()).system(Phase::Update, |world, ctx| {
        let text = world.resource_mut::<String>();
        ctx.input.type_into(text, 64);
        ctx.input.pressed(Key::Tab).then(|| println!("text {}", std::mem::take(text)));
        (ctx.input.repeated(Key::X) && text.starts_with("xxx")).then(|| println!("repeated"));
        ctx.input.lost_focus().then(|| println!("lost the focus"));
        if ctx.input.pressed(Key::F1) {
            ctx.outbox.send(TextEntry::on(Rect::centered(vec2(50.0, 50.0), Vec2::ONE)));
        }
        ctx.input.pressed(Key::F2).then(|| ctx.outbox.send(TextEntry::Off));
    })
}

#[test]
#[ignore = "needs a display"]
fn typing_gives_each_character_once_through_layouts_dead_keys_and_repeats() {
    let game = program(|args| App::new(typist()).args(args).run());
    let desktop = Desktop::new();
    let layout = Command::new("setxkbmap").args(["-display", &desktop.name, "de"]).status();
    assert!(layout.expect("setxkbmap is missing").success());
    let session = Session::open(desktop, game.command("").env("LC_ALL", "C.UTF-8"));
    let typed = |script: &str| {
        session.play(script);
        session.play("key Tab").concat()
    };
    assert_eq!(typed("key a b"), "text ");
    session.play("key F1");
    // By their places: Z and Y change theirs, 47 is ö and 20 is ß, and AltGr (108) with E is €.
    assert_eq!(typed("key 29 shift+47 20 space 108+26"), "text zÖß €");
    // 21 is the dead acute accent, and 49 the dead circumflex.
    assert_eq!(typed("key 21 e 49 o a"), "text éôa");
    assert_eq!(typed("key a b BackSpace ctrl+c c"), "text ac");

    session.desktop.xdotool("keydown x");
    session.read_until(|line| line == "repeated");
    assert!(typed("keyup x").starts_with("text xxx"));

    session.play("key F2");
    assert_eq!(typed("key a 21 e"), "text ");
    session.desktop.xdotool(&format!("windowfocus {}", session.desktop.root));
    session.read_until(|line| line == "lost the focus");
}
