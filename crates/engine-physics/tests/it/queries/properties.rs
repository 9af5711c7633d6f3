//! Random queries in random worlds that keep changing, against brute force.

use engine_core::{Entity, Position, Rect, Rng, Vec2, World, ivec2, math, uvec2, vec2};
use engine_physics::{Body, Collider, Hit, Probe, Space, Terrain, Tile, TileGrid};

use super::brute_force::{ERROR, Figure, Window};

const SIDE: f32 = 400.0;
/// Further than anything is from anything else.
const ENDLESS: f64 = 3_000.0;

/// What the test knows of an entity, with its parts relative to its position.
#[derive(Clone)]
struct Known {
    parts: Vec<Figure>,
    layer: u32,
    sensor: bool,
}

fn anywhere(rng: &mut Rng) -> Vec2 {
    vec2(rng.range(-SIDE..SIDE), rng.range(-SIDE..SIDE))
}

fn any_size(rng: &mut Rng) -> Vec2 {
    let most = if rng.chance(0.05) { 300.0 } else { 30.0 };
    vec2(rng.range(0.5..most), rng.range(0.5..most))
}

fn any_collider(rng: &mut Rng, one_way: bool) -> (Collider, Vec<Figure>) {
    let (size, offset) = (any_size(rng), any_size(rng) * f32::from(rng.chance(0.3)));
    let (collider, figure) = match rng.chance(0.5) {
        true => (Collider::circle(size.x / 2.0), Figure::circle(offset, size.x / 2.0)),
        false => (Collider::rect(size), Figure::rect(offset - size / 2.0, offset + size / 2.0)),
    };
    let collider = if one_way { collider.one_way() } else { collider };
    (collider.offset(offset), vec![figure.one_way(one_way)])
}

fn any_tile(rng: &mut Rng, size: Vec2) -> (Tile, Figure) {
    let heights = [(0.0, 1.0), (1.0, 0.0), (0.0, 0.5), (0.5, 1.0), (0.75, 0.25), (0.5, 0.5)];
    let (left, right) = *rng.pick(&heights).unwrap();
    let between = |base: f32, left: f32, right: f32| {
        let corners = [vec2(0.0, base), vec2(0.0, left), vec2(1.0, right), vec2(1.0, base)];
        Figure::polygon(&corners.map(|corner| corner * size))
    };
    match rng.range(0..5) {
        0 => (Tile::Slope { left, right }, between(1.0, 1.0 - left, 1.0 - right)),
        1 => (Tile::Ceiling { left, right }, between(0.0, left, right)),
        2 => (Tile::OneWay, Figure::polygon(&[Vec2::ZERO, size.with_y(0.0)]).one_way(true)),
        _ => (Tile::Solid, Figure::rect(Vec2::ZERO, size)),
    }
}

fn any_terrain(rng: &mut Rng) -> (Terrain, Vec<Figure>) {
    let (from, to) = (rng.direction() * 40.0, rng.direction() * 90.0);
    match rng.range(0..6) {
        0 => (Terrain::segment(from, to), vec![Figure::polygon(&[from, to])]),
        1 => {
            let foot = vec2(if from.y < to.y { from.x } else { to.x }, from.y.max(to.y));
            (Terrain::slope(from, to), vec![Figure::polygon(&[from, to, foot])])
        }
        2 => {
            let points: Vec<_> = (0..8).map(|_| rng.direction() * rng.range(5.0..90.0)).collect();
            let parts = points.windows(2).map(Figure::polygon).collect();
            (Terrain::chain(points).unwrap(), parts)
        }
        3 => {
            let (height, length, depth) =
                (rng.range(2.0..30.0), rng.range(15.0..40.0), to.length());
            let curve = Terrain::curve(60.0, depth, |x| height * math::sin(x / length)).unwrap();
            let points: Vec<_> = curve.points().collect();
            let bottom = points.iter().map(|at| at.y).fold(f32::MIN, f32::max) + depth;
            let strip = |top: &[Vec2]| {
                Figure::polygon(&[top[0], top[1], top[1].with_y(bottom), top[0].with_y(bottom)])
            };
            let parts = points.windows(2).map(strip).collect();
            (curve, parts)
        }
        _ => {
            let (size, mut parts) = (vec2(rng.range(4.0..40.0), rng.range(4.0..40.0)), Vec::new());
            let (mut grid, fill) = (TileGrid::new(size, uvec2(6, 5)).unwrap(), rng.unit());
            for cell in (0..30).map(|n| ivec2(n % 6, n / 6)) {
                if rng.chance(fill) {
                    let (tile, figure) = any_tile(rng, size);
                    grid.set(cell, tile).unwrap();
                    parts.push(figure.moved(cell.as_vec2() * size));
                }
            }
            (Terrain::tiles(grid), parts)
        }
    }
}

fn spawn_any(world: &mut World, rng: &mut Rng) {
    let (layer, mask, sensor) = (rng.range(0..8), rng.range(0..8), rng.chance(0.2));
    let entity = world.spawn((Position(anywhere(rng)),));
    let parts = if rng.chance(0.15) {
        let (terrain, parts) = any_terrain(rng);
        let terrain = terrain.layer(layer).mask(mask);
        world.insert(entity, if sensor { terrain.sensor() } else { terrain });
        parts
    } else {
        let body = [Body::dynamic(), Body::kinematic(), Body::fixed()][rng.range(0..3usize)];
        let one_way = !body.is_dynamic() && rng.chance(0.3);
        let (collider, parts) = any_collider(rng, one_way);
        let collider = collider.layer(layer).mask(mask);
        world.insert(entity, if sensor { collider.sensor() } else { collider });
        world.insert(entity, body);
        parts
    };
    world.insert(entity, Known { parts, layer, sensor });
}

/// Changes a share of the entities, in every way that an index has to follow.
fn churn(world: &mut World, rng: &mut Rng) {
    let share = [0.0, 0.02, 0.1, 0.9][rng.range(0..4usize)];
    let entities: Vec<_> = world.read::<Entity>().including_disabled().into_iter().collect();
    for entity in entities {
        if !rng.chance(share) {
            continue;
        }
        match rng.range(0..12) {
            0 => _ = world.despawn(entity),
            1 => spawn_any(world, rng),
            2 => _ = world.disable(entity) || world.enable(entity),
            3 => _ = world.teleport(entity, anywhere(rng)),
            4 if world.has::<Collider>(entity) => {
                let ((collider, parts), layer) = (any_collider(rng, false), rng.range(0..8));
                world.insert_all(
                    entity,
                    (collider.layer(layer), Known { parts, layer, sensor: false }),
                );
            }
            5 if world.has::<Collider>(entity) => {
                let (layer, collider) =
                    (rng.range(0..8), world.get_mut::<Collider>(entity).unwrap());
                *collider = collider.layer(layer);
                world.get_mut::<Known>(entity).unwrap().layer = layer;
            }
            _ => world.get_mut::<Position>(entity).unwrap().0 += rng.direction() * 5.0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Ask {
    at: Vec2,
    /// A circle's is its diameter and 0.
    size: Vec2,
    direction: Option<Vec2>,
    reach: f32,
    mask: u32,
    /// Whether it finds solids, and sensors.
    finds: [bool; 2],
    ignored: Entity,
}

impl Ask {
    fn any(world: &World, rng: &mut Rng) -> Self {
        let axes = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
        let direction = if rng.chance(0.2) { axes[rng.range(0..4usize)] } else { rng.direction() };
        let entities: Vec<_> = world.read::<Entity>().including_disabled().into_iter().collect();
        Self {
            at: anywhere(rng),
            size: any_size(rng) * [Vec2::ZERO, Vec2::X, Vec2::ONE][rng.range(0..3usize)],
            direction: rng.chance(0.6).then_some(direction * rng.range(0.1..10.0)),
            reach: [0.0, rng.range(0.0..300.0), f32::INFINITY][rng.range(0..3usize)],
            mask: if rng.chance(0.5) { u32::MAX } else { rng.range(0..8) },
            finds: [[true, false], [true, true], [false, true]][rng.range(0..3usize)],
            ignored: *rng.pick(&entities).unwrap(),
        }
    }

    fn probe(self, space: &Space) -> Probe<'_> {
        let probe = match self.size.y {
            0.0 => space.circle(self.at, self.size.x / 2.0),
            _ => space.rect(Rect::centered(self.at, self.size)),
        };
        let probe = self.direction.map_or(probe, |direction| probe.along(direction));
        let probe = probe.within(self.reach).mask(self.mask).ignoring(self.ignored);
        match self.finds {
            [_, false] => probe,
            [true, true] => probe.with_sensors(),
            [false, true] => probe.only_sensors(),
        }
    }

    fn figure(self) -> Figure {
        match self.size.y {
            0.0 => Figure::circle(self.at, self.size.x / 2.0),
            _ => Figure::rect(self.at - self.size / 2.0, self.at + self.size / 2.0),
        }
    }

    fn window(self, entity: Entity, known: &Known, parts: &[Figure]) -> Option<Window> {
        let (figure, reach) = (self.figure(), f64::from(self.reach).min(ENDLESS));
        let is_wanted = known.layer & self.mask != 0 && self.finds[usize::from(known.sensor)];
        let parts = parts.iter().filter(|_| is_wanted && entity != self.ignored);
        let windows = parts.filter_map(|part| match self.direction {
            Some(direction) => figure.cast(direction, reach, part),
            None => figure.look(reach, part),
        });
        windows.reduce(|a, b| Window {
            earliest: a.earliest.min(b.earliest),
            latest: a.latest.min(b.latest),
        })
    }

    /// The point is on what was hit, and the normal leads from there to the probe.
    fn check_contact(self, hit: &Hit, parts: &[Figure]) {
        assert!((hit.normal.length() - 1.0).abs() < 1e-5, "{hit:?} of {self:?}");
        if hit.distance == 0.0 {
            return;
        }
        let gap = |point| {
            parts.iter().map(|part| Figure::circle(point, 0.0).gap(part)).fold(f64::MAX, f64::min)
        };
        assert!(gap(hit.point).abs() < ERROR, "{hit:?} of {self:?} is off the outline");
        let (probe, on_probe) = match self.direction {
            Some(way) => (self.figure().moved(way.normalize() * hit.distance), hit.point),
            None => (self.figure(), hit.point + hit.normal * hit.distance),
        };
        let miss = Figure::circle(on_probe, 0.0).gap(&probe);
        assert!(miss.abs() < 2.0 * ERROR, "{hit:?} of {self:?} is {miss} off the probe");
        if let [part] = parts {
            // Only a true normal gains a pixel of clearance for each pixel moved along it.
            let gained = probe.moved(hit.normal * 10.0).gap(part) - probe.gap(part);
            assert!((gained - 10.0).abs() < 0.01, "{hit:?} of {self:?} gains {gained}");
        }
    }
}

#[test]
fn every_query_agrees_with_brute_force_as_the_world_changes() {
    let mut checked = [0; 2];
    for seed in 0..12 {
        let (mut world, mut rng) = (World::new(), Rng::new(seed));
        (0..[20, 70, 200][seed as usize % 3]).for_each(|_| spawn_any(&mut world, &mut rng));
        for _ in 0..12 {
            churn(&mut world, &mut rng);
            let space = Space::of(&world);
            for _ in 0..20 {
                let ask = Ask::any(&world, &mut rng);
                checked[usize::from(ask.direction.is_some())] += check(&world, &space, ask);
            }
        }
    }
    assert!(checked.iter().all(|&hits| hits > 1_000), "only {checked:?} hits were checked");
}

fn check(world: &World, space: &Space, ask: Ask) -> usize {
    let hits: Vec<_> = ask.probe(space).all().unwrap().collect();
    assert_eq!(ask.probe(space).first().unwrap(), hits.first().copied(), "{ask:?}");
    assert!(hits.is_sorted_by(|a, b| (a.distance, a.entity) < (b.distance, b.entity)));
    let mut explained = 0;
    for (entity, at, known) in world.read::<(Entity, &Position, &Known)>() {
        let parts = known.parts.iter().map(|part| part.moved(at.0));
        let parts: Vec<_> = match ask.direction {
            Some(_) => parts.map(|part| part.barrier()).collect(),
            None => parts.collect(),
        };
        let window = ask.window(entity, known, &parts);
        match hits.iter().find(|hit| hit.entity == entity) {
            Some(hit) => {
                let fits = |it: Window| (it.earliest..=it.latest).contains(&hit.distance.into());
                assert!(window.is_some_and(fits), "{hit:?} of {ask:?} is not in {window:?}");
                ask.check_contact(hit, &parts);
                explained += 1;
            }
            None => {
                let may_miss = window.is_none_or(|it| it.latest.is_infinite());
                assert!(may_miss, "{ask:?} missed {entity} at {window:?}");
            }
        }
    }
    assert_eq!(explained, hits.len(), "{ask:?} found one twice, or one that is not there");
    explained
}

#[test]
fn an_index_with_a_history_answers_as_a_new_one_does_to_the_bit() {
    let (mut world, mut rng) = (World::new(), Rng::new(7));
    (0..600).for_each(|_| spawn_any(&mut world, &mut rng));
    let mut saved = world.clone();
    for round in 0..150 {
        churn(&mut world, &mut rng);
        // On a lattice, many hits tie.
        if round % 10 == 5 {
            world.query::<&mut Position>().for_each(|at| at.0 = (at.0 / 100.0).round() * 100.0);
        }
        match rng.range(0..10) {
            0 => saved.clone_from(&world),
            1 => world.clone_from(&saved),
            _ => {}
        }
        let (old, new) = (Space::of(&world), Space::of(&world.clone()));
        for _ in 0..30 {
            let ask = Ask::any(&world, &mut rng);
            assert_eq!(ask.probe(&old).first(), ask.probe(&new).first(), "{ask:?}");
            assert!(ask.probe(&old).all().unwrap().eq(ask.probe(&new).all().unwrap()), "{ask:?}");
        }
    }
}
