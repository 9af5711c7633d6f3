//! What a chunk holds. Ground and trees follow from the noise, so only berries and sheep are stored.

use engine_core::*;
use engine_world::{Noise, Scenery, Site, Streamed};

use crate::Berry;

pub(crate) const CHUNK: f32 = 384.0;
const TILE: f32 = 12.0;
pub(crate) const DEEP: Color = Color::hex(0x24508f);
const GRASS: f32 = -0.06;
const WOODS: f32 = 0.12;
const ROCK: f32 = 0.3;
/// From the lowest, each with the height at which it begins.
const BANDS: [(f32, u32); 6] = [
    (-0.22, 0x3577b8),
    (-0.11, 0xdcc98e),
    (GRASS, 0x74b35a),
    (WOODS, 0x559a4c),
    (ROCK, 0x8a8b86),
    (0.4, 0xe6ebee),
];

fn hills(ctx: &Ctx) -> Noise {
    Noise::new(ctx.rng.fork("hills"), 1100.0).octaves(5)
}

pub(crate) fn generate(world: &mut World, ctx: &mut Ctx, site: &mut Site) {
    let hills = hills(ctx);
    for number in 0..10 {
        let at = site.random_point();
        if !(GRASS..ROCK).contains(&hills.at(at)) {
            continue;
        } else if number < 2 {
            let fleece = Shape::ellipse(vec2(10.0, 7.5)).fill(Color::hex(0xf4f1e8)).z(2.0);
            let sheep =
                world.spawn((Position(at), Rotation(site.rng.range(0.0..6.0)), fleece, Streamed));
            let head = Shape::circle(4.0).fill(Color::hex(0x2c2a30)).z(2.1);
            world.spawn_child(sheep, (Offset::at(vec2(10.0, 0.0)), head));
        } else {
            let look =
                Shape::circle(5.0).fill(Color::hex(0xb02a8f)).stroke(1.5, Color::hex(0xffd0f0));
            world.spawn((Position(at), look.z(1.0), Berry, Streamed));
        }
    }
}

pub(crate) fn decorate(world: &mut World, ctx: &mut Ctx, site: &mut Site) {
    const TILES: usize = (CHUNK / TILE) as usize;
    let (hills, corner) = (hills(ctx), site.rect.min);
    for y in 0..TILES {
        let middle = |x: f32| corner + vec2(x, y as f32 + 0.5) * TILE;
        let band = |x| BANDS.iter().rposition(|it| it.0 <= hills.at(middle(x as f32 + 0.5)));
        // One shape for each run of like tiles.
        let mut x = 0.0;
        for run in std::array::from_fn::<_, TILES, _>(band).chunk_by(|a, b| a == b) {
            let length = run.len() as f32;
            if let Some(band) = run[0] {
                let strip =
                    Shape::rect(vec2(length, 1.0) * TILE + 1.0).fill(Color::hex(BANDS[band].1));
                world.spawn((
                    Position(middle(x + length / 2.0)),
                    strip.z(band as f32 - 9.0),
                    Scenery,
                ));
            }
            x += length;
        }
    }
    for _ in 0..45 {
        let (at, radius) = (site.random_point(), site.rng.range(10.0..18.0));
        if (WOODS..ROCK - 0.02).contains(&hills.at(at)) {
            let crown =
                Shape::circle(radius).fill(Color::hex(0x2f7343)).stroke(2.0, Color::hex(0x225733));
            // A z of its own, or which is on top would change from visit to visit.
            world.spawn((Position(at), crown.z(3.0 + radius / 100.0), Scenery));
        }
    }
}

/// Sheep stray from chunk to chunk, and turn away from water and rock.
pub(crate) fn graze(world: &mut World, ctx: &mut Ctx) {
    let (hills, dt) = (hills(ctx), ctx.time.dt());
    for (at, heading) in world.query::<(&mut Position, &mut Rotation)>().with::<Streamed>() {
        let way = Vec2::from_angle(heading.0);
        if (GRASS..ROCK).contains(&hills.at(at.0 + way * 14.0)) {
            at.0 += way * 16.0 * dt;
        } else {
            heading.0 += 2.0 * dt;
        }
    }
}
