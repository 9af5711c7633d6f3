//! A scripted player. It runs on a client, and knows no more than a person there would see.

use engine_core::*;
use engine_net::{Avatar, Net};
use engine_world::ZoneState;

use crate::level;

pub(crate) fn play(world: &World, bot: &mut Bot) {
    let Some((me, &Position(at))) = Net::my_avatar(world).and_then(|me| Some((me, world.get(me)?)))
    else {
        return;
    };
    let others =
        world.read::<(Entity, &Position)>().with::<Avatar>().into_iter().filter(|it| it.0 != me);
    let nearest = others
        .map(|it| it.1.0)
        .min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)));
    let mut whim = Rng::new(0).fork((Net::me(world), bot.time.tick() / 20));

    let towards = nearest.unwrap_or(Vec2::ZERO) - at;
    let pull = towards.normalize_or_zero() * if towards.length() > 260.0 { 1.0 } else { -0.4 };
    let safe = world.get_resource::<ZoneState>().map(|it| it.next);
    let pull = match safe.filter(|safe| safe.distance(at) > -30.0) {
        Some(safe) => (safe.center - at).normalize_or_zero() * 1.3,
        None => pull,
    };
    bot.steer("move", (pull + whim.direction() * 1.1).normalize_or_zero());
    bot.point_at(at + towards + whim.direction() * 24.0);
    let is_in_sight = |to: Vec2| {
        at.distance(to) < 520.0
            && (1..12).all(|it| level::is_clear(at.lerp(to, it as f32 / 12.0), 4.0))
    };
    let has_target = nearest.is_some_and(is_in_sight);
    bot.hold_if("fire", has_target);
    bot.hold_if("rail", has_target && whim.chance(0.3));
}
