//! Random rooms, random moves, and an independent look at where they end.

use super::blocks::{Room, between};
use super::*;

/// How far a point is from a segment.
fn distance(point: Vec2, [from, to]: [Vec2; 2]) -> f32 {
    let along = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    point.distance(from.lerp(to, along))
}

/// How far a character has sunk into a segment: the least overlap on any axis that could part them.
fn depth(centre: Vec2, outline: Collider, line: [Vec2; 2]) -> f32 {
    if outline == CIRCLE {
        return 6.0 - distance(centre, line);
    }
    let on = |axis: Vec2| {
        let [a, b] = line.map(|end| (end - centre).dot(axis));
        6.0 * axis.abs().element_sum() - a.min(b).max(-a.max(b))
    };
    on(Vec2::X).min(on(Vec2::Y)).min(on((line[1] - line[0]).perp().normalize()))
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..corners.len()).map(|n| [corners[n], corners[(n + 1) % corners.len()]])
}

fn is_inside(point: Vec2, corners: &[Vec2]) -> bool {
    let crosses = |&[a, b]: &[Vec2; 2]| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges(corners).filter(crosses).count() % 2 == 1
}

fn any_speed(rng: &mut Rng) -> f32 {
    math::powf(10.0, if rng.chance(0.85) { rng.range(0.0..3.0) } else { rng.range(3.0..8.9) })
}

/// A jagged room with walls of no thickness and things in it, as its parts and as their outlines.
struct Cave {
    terrains: Vec<Terrain>,
    colliders: Vec<(Vec2, Collider)>,
    wall: Vec<Vec2>,
    rocks: Vec<Vec<Vec2>>,
}

impl Cave {
    fn new(rng: &mut Rng) -> Self {
        let count = rng.range(5..24);
        let corner = |n| {
            Vec2::from_angle(n as f32 * std::f32::consts::TAU / count as f32)
                * rng.range(60.0..170.0)
        };
        let wall: Vec<Vec2> = (0..count).map(corner).collect();
        let chain = Terrain::chain(wall.iter().chain(&wall[..1]).copied()).unwrap();
        let mut cave =
            Self { terrains: vec![chain], colliders: Vec::new(), wall, rocks: Vec::new() };
        for _ in 0..14 {
            let at = rng.direction() * rng.range(55.0..140.0);
            let half = vec2(rng.range(0.1..30.0), rng.range(0.1..30.0));
            let flip = vec2(if rng.chance(0.5) { half.x } else { -half.x }, half.y);
            let [a, b, c, d] =
                [at - flip, at + flip * vec2(1.0, -1.0), at + flip, at + flip * vec2(-1.0, 1.0)];
            match rng.range(0..3) {
                0 => cave.colliders.push((at, Collider::rect(half * 2.0).one_way())),
                1 => {
                    cave.colliders.push((at, Collider::rect(half * 2.0)));
                    cave.rocks.push(vec![a, b, c, d]);
                }
                _ => {
                    cave.terrains.push(Terrain::slope(a, c));
                    cave.rocks.push(vec![a, c, d]);
                }
            }
        }
        cave.scatter_tiles(rng);
        cave
    }

    /// Its grid lies clear of the middle, where a character starts.
    fn scatter_tiles(&mut self, rng: &mut Rng) {
        let mut grid = TileGrid::new(Vec2::splat(16.0), uvec2(8, 8)).unwrap();
        for cell in (1..64).map(|n| ivec2(n % 8, n / 8)) {
            let corner = |x, y| (cell + ivec2(x, y)).as_vec2() * 16.0;
            let [a, b, c, d] = [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)];
            let (tile, corners) = match rng.range(0..9) {
                0 | 1 => (Tile::Solid, vec![a, b, c, d]),
                2 => (Tile::Slope { left: 0.0, right: 1.0 }, vec![b, c, d]),
                3 => (Tile::Slope { left: 1.0, right: 0.0 }, vec![a, c, d]),
                _ => continue,
            };
            grid.set(cell, tile).unwrap();
            self.rocks.push(corners);
        }
        self.terrains.push(Terrain::tiles(grid));
    }

    fn barriers(&self) -> Vec<Barrier<'_>> {
        let terrains = self.terrains.iter().map(|it| Barrier::terrain(Vec2::ZERO, it));
        terrains.chain(self.colliders.iter().map(|(at, it)| Barrier::collider(*at, it))).collect()
    }

    fn holds(&self, at: Vec2, outline: Collider) -> bool {
        let mut lines = self.rocks.iter().chain([&self.wall]).flat_map(|corners| edges(corners));
        is_inside(at, &self.wall)
            && !self.rocks.iter().any(|rock| is_inside(at, rock))
            && lines.all(|line| depth(at, outline, line) < 0.05)
    }
}

fn roam(seed: u64, with_movers: bool) -> [u32; 4] {
    let mut rng = Rng::new(seed);
    let (cave, outline) = (Cave::new(&mut rng), [BOX, CIRCLE][seed as usize % 2]);
    let mut hero =
        Character::default().step_height(rng.range(0.0..10.0)).snap(rng.range(0.0..10.0));
    hero = hero.max_slope(rng.range(0.0..1.5)).floating(rng.chance(0.2));
    let (mut at, mut velocity, mut wish, mut seen) = (Vec2::ZERO, Vec2::ZERO, 0.0, [0; 4]);
    let (ram, mut ram_at, mut ram_velocity) =
        (Collider::rect(vec2(70.0, 30.0)), vec2(0.0, 99.0), Vec2::ZERO);
    let mut barriers = cave.barriers();
    let fixed = barriers.len();
    for tick in 0..600 {
        if rng.chance(0.08) {
            (velocity, wish) = (rng.direction() * any_speed(&mut rng), rng.range(-300.0..300.0));
        } else {
            velocity = vec2(wish, (velocity.y + 15.0).min(900.0));
        }
        if rng.chance(0.02) {
            hero.drop_through();
        }
        if with_movers {
            if rng.chance(0.05) || ram_at.length() > 200.0 {
                ram_velocity = (at + rng.direction() * 20.0 - ram_at) * rng.range(0.5..20.0);
            }
            barriers.truncate(fixed);
            barriers.push(Barrier::collider(ram_at, &ram).velocity(ram_velocity));
            ram_at += ram_velocity * DT;
        }
        let before = (at, velocity);
        hero.step_among(&mut at, &mut velocity, &outline, &barriers, DT).unwrap();
        assert!(cave.holds(at, outline), "seed {seed}, tick {tick}: from {before:?} to {at}");
        assert!(with_movers || !hero.is_crushed(), "seed {seed}, tick {tick}: crushed at {at}");
        let flags = [
            hero.is_grounded(),
            hero.wall().is_some(),
            hero.ceiling().is_some(),
            hero.is_crushed(),
        ];
        seen = std::array::from_fn(|n| seen[n] + u32::from(flags[n]));
    }
    seen
}

fn roam_all(with_movers: bool) -> [u32; 4] {
    let add = |sum: [u32; 4], seen: [u32; 4]| std::array::from_fn(|n| sum[n] + seen[n]);
    (0..200).map(|seed| roam(seed, with_movers)).fold([0; 4], add)
}

#[test]
fn it_never_ends_inside_or_beyond_a_wall() {
    let [ground, wall, ceiling, _] = roam_all(false);
    assert!(ground > 10_000 && wall > 10_000 && ceiling > 500, "{ground} {wall} {ceiling}");
}

#[test]
fn nor_does_a_platform_ever_force_it_into_one() {
    assert!(roam_all(true)[3] > 1000);
}

#[test]
fn no_walkable_ground_ever_slows_it_drops_it_or_lets_it_through() {
    for seed in 0..400 {
        let mut rng = Rng::new(seed);
        let (outline, longest) = ([BOX, CIRCLE][seed as usize % 2], rng.range(3.0..60.0));
        let mut line = vec![vec2(-400.0, 0.0)];
        while let Some(&last) = line.last().filter(|last| last.x < 400.0) {
            line.push(last + vec2(1.0, rng.range(-1.15..1.15)) * rng.range(1.0..longest));
        }
        let chain = Terrain::chain(line.iter().copied()).unwrap();
        let chain = if seed % 4 < 2 { chain } else { chain.one_way() };
        let level = [Barrier::terrain(Vec2::ZERO, &chain)];
        let (mut hero, mut at, mut pace) = (Character::default(), vec2(0.0, -1000.0), 0.0);
        for tick in 0..300 {
            let (from, mut velocity) = (at, vec2(pace, 2000.0) * 60.0);
            hero.step_among(&mut at, &mut velocity, &outline, &level, DT).unwrap();
            let sunk = line.windows(2).map(|ends| depth(at, outline, [ends[0], ends[1]]));
            let sunk = sunk.fold(f32::MIN, f32::max);
            let is_right = (at.x - from.x - pace).abs() < 0.01 && sunk.abs() < 0.05;
            assert!(
                is_right && hero.is_grounded(),
                "seed {seed}, tick {tick}: {from} + {pace} to {at}, {sunk}"
            );
            if rng.chance(0.1) || at.x.abs() > 300.0 {
                pace = math::powf(10.0, rng.range(-1.5..1.3)) * if at.x > 0.0 { -1.0 } else { 1.0 };
            }
        }
    }
}

#[test]
fn in_three_dimensions_it_never_ends_inside_or_beyond_a_block() {
    let mut crushed = 0;
    for seed in 0..100 {
        let mut rng = Rng::new(seed);
        let point =
            |rng: &mut Rng, low: f32, high: f32| Vec3::from([(); 3].map(|()| rng.range(low..high)));
        let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let walls =
            sides.map(|side| Block::new(side * 5.0, Vec3::splat(12.0) - side.abs() * 11.998));
        let rocks =
            (0..40).map(|_| Block::new(point(&mut rng, -5.0, 5.0), point(&mut rng, 0.01, 3.0)));
        let depth = |at: Vec3, it: &Block| {
            (it.size * 0.5 + vec3(0.25, 1.0, 0.25) - (at - it.center).abs()).min_element()
        };
        let fixed: Vec<_> = walls.chain(rocks.filter(|rock| depth(Vec3::Y, rock) < 0.0)).collect();
        let mut room =
            Room::new(Vec3::ZERO, fixed.iter().copied().chain([between([6.0; 3], [8.0; 3])]));
        for tick in 0..600 {
            if seed % 2 == 1 && tick % 20 == 0 {
                let ram = room.blocks.last_mut().unwrap();
                ram.velocity = (room.position - ram.center) * rng.range(0.5..5.0);
            }
            if rng.chance(0.08) {
                room.motor.run3(point(&mut rng, -1.0, 1.0));
                room.go(point(&mut rng, -1.0, 1.0) * any_speed(&mut rng) * 1e-3);
                room.velocity = room.velocity.clamp_length_max(20.0);
            } else {
                room.drive(1);
            }
            let at = room.position;
            let is_clear = fixed.iter().all(|block| depth(at, block) < 0.002);
            assert!(is_clear && at.abs().max_element() < 5.0, "seed {seed}, tick {tick}: at {at}");
            assert!(seed % 2 == 1 || !room.hero.is_crushed());
            crushed += u32::from(room.hero.is_crushed());
        }
    }
    assert!(crushed > 100);
}
