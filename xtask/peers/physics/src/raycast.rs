//! `raycast`: 10,000 rays into the settled `mixed_5k`, each for its first hit.
//!
//! The rays start anywhere in the open and point any way. Ours takes a tick before each volley, and
//! its time includes `Space::of`. A peer is given the places where our bodies ended, and its time is
//! that of the rays alone.

use std::hint::black_box;

use engine_core::{Position, Rng, Simulation, Vec2, Velocity, vec2};
use engine_physics::Space;
use harness::{Case, OURS, Suite, thread_cpu_time};

use crate::scenes::Scene;
use crate::timing::Timing;
use crate::{PEERS, box2d, rapier};

/// In pixels. It is also the distance that stands for a miss.
pub(crate) const LENGTH: f32 = 1_000.0;
const RAYS: usize = 10_000;
const SETTLING: u64 = 600;
const VOLLEYS: usize = 100;
/// Two distances agree if they are this near, in pixels.
const TOLERANCE: f32 = 0.05;
/// A ray that grazes a shape may hit it in one engine and pass it in another.
const MAX_DISAGREEING: f64 = 10.0;

pub(crate) struct Ray {
    pub(crate) from: Vec2,
    pub(crate) direction: Vec2,
}

pub(crate) fn run(suite: &Suite, runs: usize) {
    let scene = Scene::mixed(5_000);
    let mut simulation = scene.simulation();
    simulation.run(SETTLING + VOLLEYS as u64);
    let mut settled = scene.clone();
    let places = simulation.world().read::<&Position>().with::<Velocity>();
    settled.dynamic.iter_mut().zip(places).for_each(|(thing, at)| thing.at = at.0);
    let rays = aim(&settled, &simulation);
    let mut expected = Vec::new();
    shoot(&simulation, &rays, &mut expected);

    let judge = |(cost, distances): (Timing, Vec<f32>)| {
        let agree = distances.iter().zip(&expected).filter(|(a, b)| (*a - *b).abs() <= TOLERANCE);
        cost.sample()
            .quality("hits", distances.iter().filter(|&&it| it < LENGTH).count() as f64)
            .quality("unlike_ours", (RAYS - agree.count()) as f64)
    };
    let mut case =
        Case::new("raycast", "ms").runs(runs).must(1.5).ours(|| judge(ours(&scene, &rays)));
    if !suite.flag("--alone") {
        case = case
            .peer(PEERS[0], || judge(box2d::cast(&settled, &rays)))
            .peer(PEERS[1], || judge(rapier::cast(&settled, &rays)));
    }
    let outcome = suite.run(case);
    for (name, allowed) in [(OURS, 0.0), (PEERS[0], MAX_DISAGREEING), (PEERS[1], MAX_DISAGREEING)] {
        if let Some(unlike) = outcome.quality(name, "unlike_ours") {
            suite.check(unlike <= allowed, format!("raycast: {name} differs on {unlike} rays"));
        }
    }
}

/// Engines differ on what a ray from inside a shape hits, so none starts there.
fn aim(scene: &Scene, simulation: &Simulation) -> Vec<Ray> {
    let corners = scene.fixed.iter().map(|tile| tile.at);
    let (min, max) = corners.fold((Vec2::MAX, Vec2::MIN), |(a, b), at| (a.min(at), b.max(at)));
    let (space, mut rng) = (Space::of(simulation.world()), Rng::new(4));
    let any = || {
        let from = vec2(rng.range(min.x..max.x), rng.range(min.y..max.y));
        Ray { from, direction: rng.direction() }
    };
    let is_in_the_open = |ray: &Ray| space.circle(ray.from, 0.5).first() == Ok(None);
    std::iter::repeat_with(any).filter(is_in_the_open).take(RAYS).collect()
}

fn ours(scene: &Scene, rays: &[Ray]) -> (Timing, Vec<f32>) {
    let (mut simulation, mut distances) = (scene.simulation(), Vec::new());
    simulation.run(SETTLING);
    let cost = Timing::of((0..VOLLEYS).map(|_| {
        simulation.run(1);
        thread_cpu_time(|| shoot(&simulation, rays, &mut distances))
    }));
    (cost, distances)
}

fn shoot(simulation: &Simulation, rays: &[Ray], distances: &mut Vec<f32>) {
    let space = Space::of(simulation.world());
    distances.clear();
    distances.extend(rays.iter().map(|ray| {
        let hit = space.ray(ray.from, ray.direction).within(LENGTH).first();
        black_box(hit.expect("the ray is valid")).map_or(LENGTH, |hit| hit.distance)
    }));
}

/// Times a peer's volleys, and gives the distances of the last.
pub(crate) fn volleys<R>(rays: &[R], cast: impl Fn(&R) -> f32) -> (Timing, Vec<f32>) {
    let mut distances = Vec::new();
    let cost = Timing::of((0..VOLLEYS).map(|_| {
        distances.clear();
        thread_cpu_time(|| distances.extend(rays.iter().map(&cast)))
    }));
    (cost, distances)
}
