//! Balls and boxes that never settle. Click or tap to add more, move the paddle with the arrow
//! keys, see the colliders with F3, leave with Escape.

#[cfg(test)]
mod tests;

use engine_core::*;
use engine_physics::*;
use serde::{Deserialize, Serialize};

const FIELD: Vec2 = vec2(1280.0, 720.0);
const MOST_BODIES: usize = 400;
const GROUND: Color = Color::hex(0x1d2550);
const EDGE: Color = Color::hex(0x8b97d9);
const PINK: Color = Color::hex(0xff5d9e);
const CYAN: Color = Color::hex(0x4de1ff);

#[derive(Clone, Serialize, Deserialize)]
struct Paddle;

#[derive(Clone, Serialize, Deserialize)]
struct Bumper;

/// A sensor that accelerates all that is in it.
#[derive(Clone, Serialize, Deserialize)]
struct Wind(Vec2);

/// A ring that grows to this radius as it fades.
#[derive(Clone, Serialize, Deserialize)]
struct Flash(Timer, f32, Color);

fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game()).run()
}

fn game() -> Game {
    Game::new("Bouncy arena")
        .screen_size(1280, 720)
        .background(Color::hex(0x080b18))
        .plugin(Physics::default())
        .plugin(PhysicsDebug::hidden())
        .register::<Paddle>("arena.paddle")
        .register::<Bumper>("arena.bumper")
        .register::<Wind>("arena.wind")
        .register::<Flash>("arena.flash")
        .on_start(build)
        .system(Phase::Input, play)
        .system(Phase::Update, blow)
        .system(Phase::Late, bump)
        .present(show)
        .bot(pour_and_sweep)
}

fn build(world: &mut World, ctx: &mut Ctx) {
    let backdrop = Shape::rect(FIELD).fill(Color::hex(0x0f142b)).z(-3.0);
    world.spawn((Position(FIELD / 2.0), Camera::fit(FIELD), backdrop));

    // One chain for the walls and the vault, whose round corners turn the updraughts inwards.
    let arc = (0..=16).map(|n| 200.0 - Vec2::from_angle(n as f32 * 0.098) * 190.0);
    let left: Vec<_> = [vec2(10.0, FIELD.y)].into_iter().chain(arc).collect();
    let right = left.iter().rev().map(|point| vec2(FIELD.x - point.x, point.y));
    let walls = Terrain::chain(left.iter().copied().chain(right)).expect("the points are finite");
    let hill = |x: f32| 130.0 - 0.17 * (x - 640.0).abs() + 4.0 * math::cos((x - 640.0) / 28.0);
    let hill = Terrain::curve(FIELD.x, 50.0, hill).expect("the heights are finite");
    world.spawn((Position(Vec2::ZERO), walls.restitution(0.5)));
    world.spawn((Position(vec2(0.0, FIELD.y)), hill.restitution(1.0)));

    for x in [70.0, FIELD.x - 70.0] {
        let size = vec2(120.0, 420.0);
        let glow = Shape::rect(size).fill(CYAN.opacity(0.07)).z(-2.0);
        let wind = Wind(vec2(0.0, -1500.0));
        world.spawn((Position(vec2(x, 510.0)), Collider::rect(size).sensor(), wind, glow));
    }
    for n in 0..7 {
        let at = vec2(280.0 + 120.0 * n as f32, 340.0 - 110.0 * (n % 2) as f32);
        let look = Shape::circle(27.0).fill(Color::hex(0x3d1a3f)).stroke(4.0, PINK);
        world.spawn((Position(at), Collider::circle(29.0).restitution(1.0), Bumper, look));
    }
    let size = vec2(200.0, 18.0);
    let paddle = Collider::rect(size).restitution(1.0).friction(1.0);
    let look = Shape::rounded_rect(size, 5.0).fill(Color::hex(0xeef1ff));
    world.spawn((
        Position(vec2(640.0, 480.0)),
        Body::kinematic(),
        Velocity::default(),
        paddle,
        Paddle,
        look,
    ));
    for n in 0..40 {
        add_body(world, ctx.rng, vec2(250.0 + 20.0 * n as f32, 90.0 + 30.0 * (n % 3) as f32));
    }
}

fn add_body(world: &mut World, rng: &mut Rng, at: Vec2) {
    let size = rng.range(14.0..28.0);
    let (collider, look, hue) = if rng.chance(0.65) {
        (Collider::circle(size / 2.0).restitution(0.8), Shape::circle(size / 2.0), 130.0..220.0)
    } else {
        let size = Vec2::splat(size);
        (Collider::rect(size).restitution(0.5), Shape::rounded_rect(size, 2.0), 20.0..55.0)
    };
    let look = look.fill(Color::hsv(rng.range(hue), 0.65, 1.0));
    world.spawn((Position(at), Velocity(rng.direction() * 150.0), Body::dynamic(), collider, look));
}

fn play(world: &mut World, ctx: &mut Ctx) {
    let steer = ctx.input.axis(Key::Left, Key::Right);
    for (at, velocity) in world.query::<(&Position, &mut Velocity)>().with::<Paddle>() {
        let is_at_end = (at.x - FIELD.x / 2.0) * steer > 380.0;
        velocity.x = if is_at_end { 0.0 } else { steer * 520.0 };
    }
    for tap in ctx.input.taps() {
        let at = tap.clamp(Vec2::splat(100.0), FIELD - vec2(100.0, 200.0));
        let room = MOST_BODIES.saturating_sub(world.read::<&Body>().count());
        for _ in 0..room.min(5) {
            let scatter = ctx.rng.direction() * 20.0;
            add_body(world, ctx.rng, at + scatter);
        }
    }
    if ctx.input.pressed(Key::F3) {
        PhysicsDebug::toggle(ctx);
    }
    if ctx.input.pressed(Key::Escape) {
        ctx.stop();
    }
}

fn blow(world: &mut World, _: &mut Ctx) {
    let (mut bodies, rest) = world.query::<(&mut Body, &Collider)>().with_rest();
    for (zone, wind) in rest.read::<(Entity, &Wind)>() {
        for contact in rest.resource::<Contacts>().of(zone) {
            if let Some((body, collider)) = bodies.get_mut(contact.other) {
                body.apply_force(wind.0 * collider.area());
            }
        }
    }
}

fn bump(world: &mut World, ctx: &mut Ctx) {
    for (entity, Flash(timer, ..)) in world.query::<(Entity, &mut Flash)>() {
        if timer.tick(ctx.time) {
            ctx.commands.despawn(entity);
        }
    }
    let flash = |at, radius, color| (Position(at), Flash(Timer::once(0.4), radius, color));
    for began in ctx.events.read::<ContactBegan>() {
        if let Some(&Position(centre)) = world.read::<&Position>().with::<Bumper>().get(began.other)
        {
            world.spawn(flash(centre, 64.0, PINK));
            let kick = began.normal * 160.0;
            ctx.commands.modify(began.entity, move |velocity: &mut Velocity| velocity.0 += kick);
        } else if began.sensor && world.has::<Body>(began.other) {
            world.spawn(flash(began.point, 26.0, CYAN));
        } else if world.has::<Paddle>(began.other) {
            world.spawn(flash(began.point, 26.0, Color::WHITE));
        }
    }
}

fn show(world: &World, present: &mut Present) {
    for (origin, terrain) in world.read::<(&Position, &Terrain)>() {
        for (from, to) in terrain.points().zip(terrain.points().skip(1)) {
            present.draw(Shape::line(from, to).stroke(3.0, EDGE), origin.0);
            if from.y < 0.0 {
                let strip = Shape::polygon([from, to, to.with_y(0.0), from.with_y(0.0)]);
                present.draw(strip.fill(GROUND).stroke(1.5, GROUND).z(-1.0), origin.0);
            }
        }
    }
    for at in world.read::<&Position>().with::<Wind>() {
        for n in 0..12 {
            let rise = (present.time.seconds() * 0.9 + n as f32 * 0.382).fract();
            let streak = Shape::line(Vec2::ZERO, vec2(0.0, 30.0))
                .stroke(2.0, CYAN.opacity(0.4 * (1.0 - rise)));
            present.draw(streak.z(-2.0), at.0 + vec2(9.0 * n as f32 - 50.0, 170.0 - 380.0 * rise));
        }
    }
    for (at, &Flash(ref timer, radius, color)) in world.read::<(&Position, &Flash)>() {
        let (age, color) = (timer.progress(), color.opacity(1.0 - timer.progress()));
        let ring = Shape::circle(radius * (0.45 + 0.55 * age));
        present.draw(ring.stroke(4.0 * (1.0 - age), color), at.0);
    }
    let help = Text::new("Click to add bodies. Arrows move the paddle. F3 shows the colliders.");
    present.draw(help.size(18.0).color(EDGE), vec2(640.0, 690.0));
}

fn pour_and_sweep(_: &World, bot: &mut Bot) {
    let tick = bot.time.tick();
    bot.hold_if(Key::Left, tick % 200 < 60);
    bot.hold_if(Key::Right, (100..160).contains(&(tick % 200)));
    if tick % 60 == 30 && tick < 900 {
        bot.click(vec2(640.0 + 300.0 * math::sin(tick as f32), 110.0));
    }
}
