//! The title, the HUD, the end and the best score.

use engine_core::*;
use engine_hud::*;
use engine_save::Keep;
use serde::{Deserialize, Serialize};

use crate::enemies::Run;
use crate::gun::GOLD;
use crate::ship::{self, CYAN, MAX_HEALTH, Ship};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Best(u32);

#[derive(Serialize, Deserialize)]
pub(crate) enum Choice {
    Play,
    Quit,
}

pub(crate) fn add(game: Game, play: Scene) -> (Game, Scene) {
    let viewport = Viewport::contain(vec2(1280.0, 720.0));
    let game = game
        .plugin(Keep::<Best>::new("best"))
        .plugin(Hud::new(viewport, hud).theme(Theme::default().accent(CYAN)))
        .scene(Scene::new("title").system(Phase::Input, choose))
        .scene(Scene::new("over").system(Phase::Input, choose))
        .start_in("title");
    (game, play.system(Phase::Late, end))
}

fn choose(_: &mut World, ctx: &mut Ctx) {
    match ctx.messages_of().next() {
        Some(Choice::Play) => ctx.scenes.reset("play"),
        Some(Choice::Quit) => ctx.stop(),
        None => {}
    }
}

fn end(world: &mut World, ctx: &mut Ctx) {
    if ship::place(world).is_none() {
        let best = world.resource::<Run>().score.max(world.resource::<Best>().0);
        world.insert_resource(Best(best));
        ctx.scenes.push("over");
    }
}

fn hud(world: &World, ui: &mut Ui) {
    let (Run { wave, score }, Best(best)) = (world.resource(), world.resource());
    if let Some(ship) = world.read::<&Ship>().first() {
        let health = f32::from(ship.health) / f32::from(MAX_HEALTH);
        ui.bar(health, CYAN).size(220.0, 14.0).margin(40.0);
        ui.heading(score).name("score").anchor(Anchor::Top).margin(20.0);
        ui.label(format_args!("Wave {wave}")).anchor(Anchor::TopRight).offset(-40.0, 32.0);
        return;
    }
    ui.modal().gap(16.0).with(|ui| {
        if world.current_scene() == Some("title") {
            ui.heading("CROSSFIRE").text_size(88.0).color(CYAN);
            ui.label("WASD moves. The mouse or the arrows shoot.");
        } else {
            ui.heading("GAME OVER").text_size(88.0).color(CYAN);
            ui.label(format_args!("{score} points, wave {wave}"));
        }
        ui.label(format_args!("Best {best}")).color(GOLD);
        ui.button("Play").sends_variant(&Choice::Play).width(220.0);
        if engine_app::App::CAN_QUIT {
            ui.button("Quit").sends_variant(&Choice::Quit).width(220.0);
        }
    });
}
