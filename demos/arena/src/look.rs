//! How it all looks. None of this is sent: the client dresses what it is told of.

use arena_rules::{Bullet, Effect, Health, RADIUS, Score, level};
use engine_core::*;
use engine_net::{Avatar, Net, Owner, Received};
use engine_world::ZoneState;

pub(crate) const NIGHT: Color = Color::hex(0x0a0d18);
const FLOOR: Color = Color::hex(0x151b2e);
pub(crate) const STORM: Color = Color::hex(0xd04cff);
const VIEW: Vec2 = vec2(1200.0, 675.0);
/// How long an effect is seen, in seconds.
const EFFECT: f32 = 0.35;

pub(crate) fn color_of(player: PlayerId) -> Color {
    Color::hsv((f32::from(player.0) * 137.5) % 360.0, 0.62, 1.0)
}

pub(crate) struct Look;

impl Plugin for Look {
    fn build(&self, game: Game) -> Game {
        game.background(NIGHT)
            .register::<Badge>("arena.badge")
            .on_start(paint)
            .system(Phase::Late, dress)
            .system(Phase::Late, follow)
            .present(zone)
            .present(effects)
    }
}

/// A fighter's name and health. They are its children, and are moved by hand, since they do not turn.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Badge([Entity; 2]);

fn paint(world: &mut World, _: &mut Ctx) {
    world.spawn((Position::default(), Camera::fit(VIEW)));
    world.spawn((Position::default(), Shape::rect(level::HALF * 2.0).fill(FLOOR).z(-3.0)));
    for step in (-11..=11).map(|it| it as f32 * 100.0) {
        for (at, half) in
            [(vec2(step, 0.0), level::HALF * Vec2::Y), (vec2(0.0, step), level::HALF * Vec2::X)]
        {
            if at.abs().cmplt(level::HALF).all() {
                world.spawn((
                    Position(at),
                    Shape::line(-half, half).stroke(1.5, Color::hex(0x1e2640)).z(-2.0),
                ));
            }
        }
    }
    for wall in level::walls() {
        let block = |grow: f32, color, z| {
            Shape::rounded_rect(wall.size() + grow, 5.0).fill(Color::hex(color)).z(z)
        };
        world.spawn((Position(wall.center()), block(0.0, 0x5868a8, 1.0)));
        world.spawn((Position(wall.center()), block(-5.0, 0x2b3558, 1.5)));
    }
}

fn dress(world: &mut World, ctx: &mut Ctx) {
    for (bullet, &Owner(player)) in
        world.read::<(Entity, &Owner)>().with::<Bullet>().without::<Shape>()
    {
        ctx.commands
            .insert(bullet, Shape::circle(4.0).fill(color_of(player).lerp(Color::WHITE, 0.4)));
    }
    while let Some((fighter, &Avatar(player))) =
        world.read::<(Entity, &Avatar)>().without::<Badge>().first()
    {
        let (color, is_mine) = (color_of(player), Net::me(world) == Some(player));
        let rim = if is_mine { Color::WHITE } else { color.lerp(NIGHT, 0.5) };
        let barrel = Shape::rounded_rect(vec2(22.0, 8.0), 2.0).fill(rim).z(2.0);
        world.spawn_child(fighter, (Offset::at(vec2(RADIUS + 2.0, 0.0)), barrel));
        let badge = Badge([(); 2].map(|()| {
            let part = world.spawn_child(fighter, (Position::default(), Teleported));
            world.remove::<Offset>(part);
            world.remove::<Rotation>(part);
            part
        }));
        world.insert_all(
            fighter,
            (Shape::circle(RADIUS - 1.0).fill(color).stroke(3.0, rim).z(3.0), badge),
        );
    }
    for (fighter, at, &Avatar(player), health, &Badge([name, bar])) in
        world.read::<(Entity, &Position, &Avatar, &Health, &Badge)>()
    {
        let score = world.read::<&Score>().into_iter().find(|it| it.player == player);
        if let Some(score) = score.filter(|_| !world.has::<Text>(name)) {
            ctx.commands.insert(
                name,
                Text::new(format_args!("{}", score.name)).size(14.0).color(color_of(player)).z(4.0),
            );
        }
        let width = 36.0 * f32::from(health.0) / f32::from(Health::FULL.0);
        let line = Shape::line(vec2(-18.0, 0.0), vec2(width - 18.0, 0.0));
        ctx.commands.insert(
            bar,
            line.stroke(4.0, Color::hex(if health.0 > 2 { 0x6dffa8 } else { 0xff5c6c })).z(4.0),
        );
        for (part, height) in [(name, 46.0), (bar, 32.0)] {
            ctx.commands.insert(part, Position(at.0 - vec2(0.0, height)));
            if world.has::<Teleported>(fighter) {
                ctx.commands.insert(part, Teleported);
            }
        }
    }
}

fn follow(world: &mut World, _: &mut Ctx) {
    let Some((me, camera)) =
        Net::my_avatar(world).zip(world.read::<Entity>().with::<Camera>().first())
    else {
        return;
    };
    let Some(&Position(at)) = world.get(me) else { return };
    // It stops a little beyond the outer walls.
    let edge = level::HALF + 90.0 - VIEW / 2.0;
    let at = at.clamp(-edge, edge);
    _ = if world.has::<Teleported>(me) {
        world.teleport(camera, at)
    } else {
        world.insert(camera, Position(at))
    };
}

fn zone(world: &World, present: &mut Present) {
    let Some(&ZoneState { ring, next, .. }) = world.get_resource() else { return };
    // An outline so wide that it covers all that is outside.
    let (wide, edge) = (2400.0, Shape::circle(ring.radius).stroke(4.0, STORM));
    let outside = Shape::circle(ring.radius + wide / 2.0).stroke(wide, STORM.opacity(0.2));
    present.draw(outside.z(1.8), ring.center);
    present.draw(edge.z(1.8), ring.center);
    present.draw(
        Shape::circle(next.radius).stroke(2.0, Color::WHITE.opacity(0.5)).z(1.8),
        next.center,
    );
}

/// Each with its age.
#[derive(Default)]
struct Shown(Vec<(Effect, f32)>);

fn effects(world: &World, present: &mut Present) {
    let Shown(mut shown) = std::mem::take(present.store.get_or_default());
    shown.iter_mut().for_each(|it| it.1 += present.elapsed.as_secs_f32().min(0.1) / EFFECT);
    shown.retain(|it| it.1 < 1.0);
    let is_own =
        |it: &Effect| matches!(*it, Effect::Beam { player, .. } if Net::me(world) == Some(player));
    let told = present
        .events
        .read::<Received<Effect>>()
        .iter()
        .map(|it| &it.message)
        .filter(|it| !is_own(it));
    shown.extend(told.chain(present.events.read()).map(|&effect| (effect, 0.0)));
    for &(effect, age) in &shown {
        match effect {
            Effect::Beam { from, to, player } => {
                let line = Shape::line(Vec2::ZERO, to - from).additive();
                present.draw(
                    line.clone().stroke(9.0 * (1.0 - age), color_of(player).opacity(0.55)),
                    from,
                );
                present.draw(line.stroke(2.5 * (1.0 - age), Color::WHITE), from);
            }
            Effect::Burst { at, player, is_fatal } => {
                let ring =
                    Shape::circle(RADIUS + 4.0 + age.sqrt() * if is_fatal { 90.0 } else { 14.0 });
                present.draw(
                    ring.stroke(4.0, color_of(player).opacity(1.0 - age)).additive().z(5.0),
                    at,
                );
            }
        }
    }
    present.store.insert(Shown(shown));
}
