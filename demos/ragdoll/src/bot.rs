//! A player who takes each doll by the head in turn, and throws it across the room.

use engine_core::*;

use crate::doll::Head;

const ROUND: u64 = 150;

pub(crate) fn throw_dolls(world: &World, bot: &mut Bot) {
    let (round, tick) = (bot.time.tick() / ROUND, bot.time.tick() % ROUND);
    let heads = world.read::<&Position>().with::<Head>();
    let Some(head) = heads.iter().nth((round as usize + 1) % heads.iter().count().max(1)) else {
        return;
    };
    // The throws go right and left by turns.
    let mirror = |at: Vec2| if round % 2 == 0 { at } else { vec2(1280.0 - at.x, at.y) };
    match tick {
        60 => bot.point_at(head.0),
        61..120 => bot.point_at(head.move_towards(mirror(vec2(640.0, 330.0)), 40.0)),
        120..134 => {
            bot.point_at(mirror(vec2(640.0, 330.0) + vec2(26.0, 7.0) * (tick - 120) as f32))
        }
        _ => {}
    }
    bot.hold_if(MouseButton::Left, (60..134).contains(&tick));
}
