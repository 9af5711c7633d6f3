//! Breakout. Move with the arrow keys or the mouse, serve with Space or a click, leave with Escape.

use engine_core::*;
use engine_physics::{Body, Collider, Contacts, Physics};
use serde::{Deserialize, Serialize};

const FIELD: Vec2 = vec2(800.0, 600.0);
const PADDLE: Vec2 = vec2(112.0, 18.0);
const BRICK: Vec2 = vec2(64.0, 24.0);
const ROWS: [u32; 6] = [0xff5d73, 0xff9f45, 0xffd84d, 0x5fdd8b, 0x4db8ff, 0xb18cff];

#[derive(Clone, Serialize, Deserialize)]
struct Round {
    paddle: Entity,
    ball: Entity,
    score: u32,
    lives: u32,
    served: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Brick {
    points: u32,
}

fn main() -> Result<(), engine_app::Error> {
    let game = Game::new("Breakout")
        .background(Color::hex(0x0b0f22))
        .plugin(Physics::default().gravity(Vec2::ZERO))
        .register::<Round>("breakout.round")
        .register::<Brick>("breakout.brick")
        .on_start(new_round)
        .system(Phase::Input, steer)
        .system(Phase::Update, serve)
        .system(Phase::Late, rally)
        .present(show_status)
        .bot(follow_ball);
    engine_app::App::new(game).run()
}

fn solid(size: Vec2) -> Collider {
    Collider::rect(size).restitution(1.0)
}

fn new_round(world: &mut World, ctx: &mut Ctx) {
    world.clear();
    let court = Shape::rounded_rect(FIELD - 8.0, 10.0).fill(Color::hex(0x141a33)).z(-1.0);
    world.spawn((
        Position(FIELD / 2.0),
        Camera::fit(FIELD),
        court.stroke(2.0, Color::hex(0x36407a)),
    ));
    for side in [vec2(-0.5, 0.5), vec2(1.5, 0.5), vec2(0.5, -0.5)] {
        world.spawn((Position(FIELD * side), Body::fixed(), solid(FIELD + 10.0)));
    }
    let sprite = Sprite::new(ctx.assets.id("paddle.png")).size(PADDLE);
    let paddle = world.spawn((Position(vec2(400.0, 560.0)), sprite, Body::fixed(), solid(PADDLE)));
    let sprite = Sprite::new(ctx.assets.id("ball.png")).size(Vec2::splat(16.0));
    let bouncy = Collider::circle(8.0).restitution(1.0);
    let ball = world.spawn((Position(vec2(400.0, 540.0)), sprite, Body::dynamic(), bouncy));
    world.insert_resource(Round { paddle, ball, score: 0, lives: 3, served: false });
    lay_bricks(world, ctx);
}

fn lay_bricks(world: &mut World, ctx: &mut Ctx) {
    for (row, color) in (0..).zip(ROWS) {
        let sprite = Sprite::new(ctx.assets.id("brick.png")).size(BRICK).tint(Color::hex(color));
        for column in 0..11 {
            let at = vec2(60.0, 100.0) + uvec2(column, row).as_vec2() * (BRICK + 4.0);
            let brick = Brick { points: 60 - 10 * row };
            world.spawn((Position(at), sprite, Body::fixed(), solid(BRICK), brick));
        }
    }
}

fn position(world: &World, entity: Entity) -> Vec2 {
    world.get::<Position>(entity).map_or(Vec2::ZERO, |at| at.0)
}

fn steer(world: &mut World, ctx: &mut Ctx) {
    let paddle = world.resource::<Round>().paddle;
    let Some(at) = world.get_mut::<Position>(paddle) else { return };
    let mouse = ctx.input.mouse_moved().then(|| ctx.input.mouse());
    let pointer = ctx.input.pointers().first().map(|finger| finger.at).or(mouse);
    let keys = ctx.input.axis(Key::Left, Key::Right) * 620.0 * ctx.time.dt();
    at.x = pointer.map_or(at.x + keys, |pointer| pointer.x).clamp(62.0, FIELD.x - 62.0);
    if ctx.input.pressed(Key::Escape) {
        ctx.stop();
    }
}

fn serve(world: &mut World, ctx: &mut Ctx) {
    let Round { paddle, ball, lives, served, .. } = *world.resource();
    let go = ctx.input.pressed(Key::Space) || ctx.input.taps().next().is_some();
    if lives == 0 && go {
        new_round(world, ctx);
    } else if !served {
        let aim = if go { vec2(ctx.rng.range(-0.6..0.6), -1.0) } else { Vec2::ZERO };
        let perch = position(world, paddle) - vec2(0.0, 20.0);
        world.insert_all(ball, (Position(perch), Velocity(aim * 360.0)));
        world.resource_mut::<Round>().served = go;
    }
}

fn rally(world: &mut World, ctx: &mut Ctx) {
    let mut round = world.resource::<Round>().clone();
    let (ball, paddle) = (position(world, round.ball), position(world, round.paddle));
    let mut heading = world.get::<Velocity>(round.ball).map_or(Vec2::ZERO, |velocity| velocity.0);
    for contact in world.resource::<Contacts>().of(round.ball) {
        if let Some(brick) = world.get::<Brick>(contact.other) {
            round.score += brick.points;
            ctx.commands.despawn(contact.other);
        } else if contact.other == round.paddle && ball.y < paddle.y {
            // The nearer the paddle's end, the flatter the return.
            heading = vec2((ball.x - paddle.x) / 45.0, -1.0);
        }
    }
    // Never so flat that it goes from wall to wall for ever.
    heading.y = heading.y.abs().max(0.3 * heading.x.abs()).copysign(heading.y);
    let speed = (380.0 + round.score as f32 / 10.0).min(700.0);
    world.insert(round.ball, Velocity(heading.normalize_or_zero() * speed));

    let (lost, cleared) = (ball.y > FIELD.y + 20.0, world.read::<&Brick>().is_empty());
    if lost || cleared {
        (round.lives, round.served) = (round.lives - u32::from(lost), false);
        world.teleport(round.ball, paddle - vec2(0.0, 20.0));
    }
    if cleared {
        lay_bricks(world, ctx);
    } else if round.lives == 0 {
        world.despawn(round.ball);
    }
    world.insert_resource(round);
}

fn show_status(world: &World, present: &mut Present) {
    let Round { score, lives, served, .. } = *world.resource();
    present
        .draw(Text::new(format!("{score:05}")).size(30.0).anchor(vec2(0.0, 0.5)), vec2(28.0, 42.0));
    let heart = Sprite::new(present.assets.id("heart.png")).size(Vec2::splat(20.0));
    (0..lives).for_each(|life| present.draw(heart, vec2(760.0 - 28.0 * life as f32, 42.0)));
    if lives == 0 {
        present.draw(Text::new("Game over").size(56.0), vec2(400.0, 340.0));
    }
    if !served {
        let hint =
            if lives == 0 { "Space or click to play again" } else { "Space or click to serve" };
        present.draw(Text::new(hint).color(Color::hex(0x9aa5d1)), vec2(400.0, 400.0));
    }
}

fn follow_ball(world: &World, bot: &mut Bot) {
    let Round { ball, served, .. } = *world.resource();
    let sway = if served { 36.0 * math::sin(bot.time.seconds()) } else { 0.0 };
    bot.point_at(position(world, ball) + vec2(sway, 0.0));
    bot.hold_if(Key::Space, !served && bot.time.tick() % 30 == 29);
}
