//! How it looks.

use engine_ai::{Awareness, CostGrid, Disturbance, Senses};
use engine_core::*;

use crate::Thief;
use crate::level::{self, CELL};

pub(crate) const RADIUS: f32 = 10.0;
pub(crate) const NIGHT: Color = Color::hex(0x090b12);
const CALM: Color = Color::hex(0x38d8e8);
const WARY: Color = Color::hex(0xffc94a);
const ALARMED: Color = Color::hex(0xff4a55);
const GEM: Color = Color::hex(0x4affd0);
/// The rays in a cone's outline.
const RAYS: u8 = 64;

pub(crate) fn thief() -> Shape {
    Shape::circle(RADIUS - 1.0).fill(Color::hex(0x6dffa8)).stroke(2.0, Color::WHITE).z(3.0)
}

pub(crate) fn guard() -> Shape {
    let outline = [vec2(14.0, 0.0), vec2(-9.0, 10.0), vec2(-9.0, -10.0)];
    Shape::polygon(outline).fill(Color::WHITE).z(3.0)
}

pub(crate) fn build(world: &mut World) {
    let grid = world.resource::<CostGrid>().clone();
    let (floor, size) = (grid.bounds(), grid.size().as_ivec2());
    let footer = vec2(0.0, CELL);
    world.spawn((Position(floor.center() + footer / 2.0), Camera::fit(floor.size() + footer)));
    world.spawn((
        Position(floor.center()),
        Shape::rect(floor.size()).fill(Color::hex(0x151a28)).z(-1.0),
    ));
    for cell in (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y))) {
        if grid.cost(cell) == CostGrid::WALL {
            let wall = Shape::rect(Vec2::splat(CELL + 1.0)).fill(Color::hex(0x6a6480));
            world.spawn((Position(grid.center_of(cell)), wall.z(2.0)));
        }
    }
    world.spawn((
        Position(level::find(b'D')),
        Shape::rounded_rect(Vec2::splat(34.0), 5.0).stroke(2.0, GEM),
    ));
}

/// Each sound, with its age from 0 to 1.
#[derive(Default)]
struct Ripples(Vec<(Disturbance, f32)>);

pub(crate) fn draw(world: &World, present: &mut Present) {
    let grid = world.resource::<CostGrid>();
    for (&Position(eye), heading, senses, awareness) in
        world.read::<(&Position, &Rotation, &Senses, &Awareness)>()
    {
        let clue = awareness.foremost();
        let color = clue.map_or(CALM, |it| {
            if it.is_seen { ALARMED } else { CALM.lerp(WARY, it.strength.sqrt()) }
        });
        let rim = (0..=RAYS).map(|ray| {
            let angle = heading.0 + senses.field_of_view * (f32::from(ray) / f32::from(RAYS) - 0.5);
            let end = eye + Vec2::from_angle(angle) * senses.range;
            grid.first_wall(eye, end).unwrap_or(end) - eye
        });
        // Thin triangles, which add up with no seam.
        for &[from, to] in Vec::from_iter(rim).array_windows() {
            if from.perp_dot(to) > 0.1 {
                present.draw(
                    Shape::polygon([Vec2::ZERO, from, to]).fill(color.opacity(0.22)).additive(),
                    eye,
                );
            }
        }
        if let Some(clue) = clue {
            let mark = Text::new(if clue.is_seen { "!" } else { "?" }).size(22.0).color(color);
            present.draw(mark.z(4.0), eye - vec2(0.0, 26.0));
            if !clue.is_seen {
                present.draw(
                    Shape::circle(RADIUS).stroke(2.0, WARY.opacity(clue.strength)).z(1.0),
                    clue.at,
                );
            }
        }
    }

    let Ripples(mut ripples) = std::mem::take(present.store.get_or_default());
    ripples.iter_mut().for_each(|it| it.1 += 2.0 * present.elapsed.as_secs_f32());
    ripples.retain(|it| it.1 < 1.0);
    ripples.extend(present.events.read().iter().map(|&sound| (sound, 0.05)));
    for &(sound, age) in &ripples {
        let ring = Shape::circle(sound.radius * age.sqrt());
        present.draw(ring.stroke(1.5, Color::WHITE.opacity(0.4 * (1.0 - age))).z(1.0), sound.at);
    }
    present.store.insert(Ripples(ripples));

    let Some((at, thief)) = world.read::<(&Position, &Thief)>().first() else { return };
    let gem = Shape::polygon([vec2(0.0, -11.0), vec2(8.0, 0.0), vec2(0.0, 11.0), vec2(-8.0, 0.0)]);
    present.draw(
        gem.fill(GEM).z(4.0),
        if thief.has_gem { at.0 - vec2(0.0, 22.0) } else { level::find(b'*') },
    );
    let line = Text::new(format_args!(
        "Bring the gem to the door. WASD walks, Shift runs, a click throws a stone.     Escaped {}, caught {}",
        thief.escapes, thief.captures
    ));
    present.draw(line.size(17.0), vec2(grid.bounds().center().x, grid.bounds().max.y + CELL / 2.0));
}
