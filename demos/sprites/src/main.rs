//! A stress test. Hold Space or a pointer for more critters, and Backspace for fewer.

use engine_app::{App, FrameRate};
use engine_core::*;

const AT_START: usize = 2_000;
const PER_TICK: usize = 500;
const MOST: usize = 1_000_000;

fn main() -> Result<(), engine_app::Error> {
    let game = Game::new("Sprites")
        .screen_size(1280, 720)
        .background(Color::hex(0x141a33))
        .filter(Filter::Nearest)
        .on_start(|world, ctx| (0..AT_START).for_each(|_| hatch(world, ctx, None)))
        .system(Phase::Input, control)
        .system(Phase::Update, roam)
        .present(show_counter)
        .bot(|world, bot| bot.hold_if(Key::Space, world.len() < 100_000));
    App::new(game).run()
}

fn hatch(world: &mut World, ctx: &mut Ctx, at: Option<Vec2>) {
    let anywhere = vec2(ctx.rng.unit(), ctx.rng.unit()) * ctx.screen.size();
    let velocity = ctx.rng.direction() * ctx.rng.range(30.0..200.0);
    let frame = Region::new(16 * ctx.rng.range(0..8u16), 0, 16, 16);
    let sprite = Sprite::new(ctx.assets.id("critters.png")).frame(frame);
    world.spawn((Position(at.unwrap_or(anywhere)), Velocity(velocity), sprite));
}

fn control(world: &mut World, ctx: &mut Ctx) {
    let pointer = ctx.input.pointers().first().map(|pointer| pointer.at);
    if pointer.is_some() || ctx.input.held(Key::Space) {
        (0..PER_TICK.min(MOST - world.len())).for_each(|_| hatch(world, ctx, pointer));
    }
    if ctx.input.held(Key::Backspace) {
        let newest = world.read::<Entity>().into_iter().skip(world.len().saturating_sub(PER_TICK));
        newest.for_each(|critter| ctx.commands.despawn(critter));
    }
    if ctx.input.pressed(Key::Escape) {
        ctx.stop();
    }
}

fn roam(world: &mut World, ctx: &mut Ctx) {
    let (dt, size) = (ctx.time.dt(), ctx.screen.size());
    world.query::<(&mut Position, &mut Velocity)>().for_each(|(at, velocity)| {
        let free = at.0 + velocity.0 * dt;
        at.0 = free.clamp(Vec2::ZERO, size);
        velocity.0 = Vec2::select(at.cmpeq(free), velocity.0, -velocity.0);
    });
}

fn show_counter(world: &World, present: &mut Present) {
    let rate = present.store.get::<FrameRate>().map_or(String::new(), |rate| format!("   {rate}"));
    let panel = Shape::rounded_rect(vec2(380.0, 76.0), 12.0).fill(Color::BLACK.opacity(0.85));
    let count = Text::new(format!("{} sprites{rate}", world.len())).size(26.0);
    let help = Text::new("Space or click: more    Backspace: fewer").size(15.0);
    present.draw_on_screen(panel, vec2(206.0, 54.0));
    present.draw_on_screen(count, vec2(206.0, 42.0));
    present.draw_on_screen(help.color(Color::hex(0x9aa5d1)), vec2(206.0, 72.0));
}
