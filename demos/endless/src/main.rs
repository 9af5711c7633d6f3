//! A world with no edge. Pick the berries and leave lanterns: they stay as you left them, however
//! far you walk, and when you next play.
//!
//! WASD or the arrows walk, Shift runs, and Space leaves a lantern. A finger leads the way too.

mod land;
mod map;
#[cfg(test)]
mod tests;

use engine_app::ChunkFiles;
use engine_core::*;
use engine_save::{Autosave, Slot};
use engine_world::{Chunks, Observer, Streamed, Streaming};
use serde::{Deserialize, Serialize};

const VIEW: Vec2 = vec2(1280.0, 720.0);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Walker {
    berries: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Berry;

fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game()).run()
}

fn game() -> Game {
    let bindings = Bindings::new()
        .stick("move", [Stick::WASD, Stick::ARROWS, Stick::LEFT])
        .action("run", (Key::ShiftLeft, PadButton::East))
        .action("lantern", (Key::Space, PadButton::South));
    let streaming = Streaming::flat(land::CHUNK).generate(land::generate).decorate(land::decorate);
    Game::new("Endless")
        .screen_size(VIEW.x as u32, VIEW.y as u32)
        .background(land::DEEP)
        .bindings(bindings)
        .register::<Walker>("endless.walker")
        .register::<Berry>("endless.berry")
        .plugin(streaming.store(ChunkFiles::new("land")))
        .plugin(Autosave::new(Slot::new("walk")))
        .on_start(wake)
        .system(Phase::Update, walk)
        .system(Phase::Update, gather)
        .system(Phase::Update, land::graze)
        .present(map::draw)
        .bot(ramble)
}

fn wake(world: &mut World, _: &mut Ctx) {
    let look = Shape::circle(11.0).fill(Color::hex(0xff5a4a)).stroke(3.0, Color::WHITE).z(5.0);
    // A little beyond the corners of the view.
    let eyes = (Camera::fit(VIEW), Observer::new(VIEW.length() / 2.0 + 200.0));
    let walker = world.spawn((Position(Vec2::ZERO), look, Walker::default()));
    world.insert_all(walker, eyes);
}

fn walk(world: &mut World, ctx: &mut Ctx) {
    let (walkers, rest) = world.query::<&mut Position>().with::<Walker>().with_rest();
    for at in walkers {
        let finger =
            ctx.input.pointers().first().map(|it| ((it.at - at.0) / 60.0).clamp_length_max(1.0));
        let speed = if ctx.input.held("run") { 900.0 } else { 260.0 };
        let to = at.0 + finger.unwrap_or(ctx.input.stick("move")) * speed * ctx.time.dt();
        // If the disk is slow, the walker waits and the game does not.
        if rest.resource::<Chunks>().is_loaded_at(to) {
            at.0 = to;
        }
        if ctx.input.pressed("lantern") {
            let lantern = Shape::circle(6.0).fill(Color::hex(0xfff0b0));
            ctx.commands.spawn((
                *at,
                lantern.stroke(7.0, Color::hex(0xffc040).opacity(0.55)).z(4.0),
                Streamed,
            ));
        }
    }
}

fn gather(world: &mut World, ctx: &mut Ctx) {
    let (walkers, rest) = world.query::<(&mut Walker, &Position)>().with_rest();
    for (walker, at) in walkers {
        for (berry, place) in rest.read::<(Entity, &Position)>().with::<Berry>() {
            if place.distance(at.0) < 30.0 {
                ctx.commands.despawn(berry);
                walker.berries += 1;
            }
        }
    }
}

fn ramble(_: &World, bot: &mut Bot) {
    let seconds = bot.time.real_seconds();
    bot.steer("move", Vec2::from_angle(0.8 * math::sin(0.9 * seconds) - 0.3));
    bot.hold_if("lantern", bot.time.tick().is_multiple_of(20));
}
