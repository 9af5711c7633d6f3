//! Ten thousand bodies. Click or tap to blow them up, press Space to pour again, leave with Escape.

use engine_app::{App, FrameRate};
use engine_core::*;
use engine_physics::{Body, Collider, Contacts, Physics};

const FIELD: Vec2 = vec2(1280.0, 720.0);
const BODIES: u32 = 10_000;
const COLUMNS: u32 = 160;
const BLAST_RADIUS: f32 = 170.0;
const BLAST_SPEED: f32 = 750.0;

fn main() -> Result<(), engine_app::Error> {
    let game = Game::new("Pile")
        .screen_size(1280, 720)
        .background(Color::hex(0x080b18))
        .plugin(Physics::default())
        .on_start(pour)
        .system(Phase::Update, play)
        .present(show_status)
        .bot(blast_now_and_then);
    App::new(game).run()
}

fn pour(world: &mut World, ctx: &mut Ctx) {
    world.clear();
    let backdrop = Shape::rect(FIELD).fill(Color::hex(0x0f142b)).z(-1.0);
    world.spawn((Position(FIELD / 2.0), Camera::fit(FIELD), backdrop));
    for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        let wall = Collider::rect(FIELD * 3.0).restitution(1.0);
        world.spawn((Position(FIELD * (side * 2.0 + 0.5)), Body::fixed(), wall));
    }
    for n in 1..8 {
        let at = vec2(160.0 * n as f32, 560.0 + 60.0 * (n % 2) as f32);
        let peg = Shape::circle(26.0).fill(Color::hex(0x252d57)).stroke(2.0, Color::hex(0x8b97d9));
        world.spawn((Position(at), peg, Body::fixed(), Collider::circle(27.0).restitution(1.0)));
    }
    for n in 0..BODIES {
        let site = uvec2(n % COLUMNS, n / COLUMNS).as_vec2() * 8.0 + 4.0;
        let at = site + ctx.rng.direction() * 0.5;
        let radius = ctx.rng.range(2.0..3.5);
        let color = Color::hsv(170.0 + 0.18 * at.x, 0.7, ctx.rng.range(0.75..1.0));
        let bead = Collider::circle(radius).restitution(0.3).friction(0.1);
        world.spawn((Position(at), Shape::circle(radius).fill(color), Body::dynamic(), bead));
    }
}

fn play(world: &mut World, ctx: &mut Ctx) {
    for centre in ctx.input.taps() {
        world.query::<(&Position, &mut Velocity)>().for_each(|(at, velocity)| {
            let strength = (1.0 - at.distance(centre) / BLAST_RADIUS).max(0.0);
            let away = (at.0 - centre).normalize_or_zero() * 0.5 + ctx.rng.direction() * 0.3;
            velocity.0 += (away + Vec2::NEG_Y) * strength.sqrt() * BLAST_SPEED;
        });
    }
    if ctx.input.pressed(Key::Space) {
        pour(world, ctx);
    }
    if ctx.input.pressed(Key::Escape) {
        ctx.stop();
    }
}

fn show_status(world: &World, present: &mut Present) {
    let bodies = world.read::<&Velocity>().count();
    let contacts = world.resource::<Contacts>().iter().count();
    let rate = present.store.get::<FrameRate>().map_or(String::new(), |rate| format!(", {rate}"));
    let status = Text::new(format!("{bodies} bodies, {contacts} contacts{rate}")).size(22.0);
    present.draw_on_screen(status.anchor(Vec2::ZERO), vec2(20.0, 16.0));
    let help = Text::new("Click to blow them up. Space pours again.").color(Color::hex(0x8b97d9));
    present.draw_on_screen(help.size(16.0).anchor(Vec2::ZERO), vec2(20.0, 48.0));
}

fn blast_now_and_then(_: &World, bot: &mut Bot) {
    let (round, tick) = (bot.time.tick() / 300, bot.time.tick() % 300);
    let across = match tick {
        264 => 0.3,
        278 => 0.72,
        _ => return,
    };
    bot.click(FIELD * vec2((across + 0.37 * round as f32).fract(), 0.8));
}
