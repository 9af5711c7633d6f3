//! Prints the table of costs in docs/rapier.md.

use std::hint::black_box;
use std::time::Instant;

use engine_core::*;
use engine_physics::{rapier2d, rapier3d};
use engine_save::Save;

const STACKS: u32 = 200;
const HEIGHT: u32 = 5;
const BODIES: f64 = (STACKS * HEIGHT) as f64;

fn main() {
    println!(
        "| For each body | Step | Snapshot | Taking it | Save | Its cache | Saving | Loading |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    measure("2D", stacks_2d());
    measure("3D", stacks_3d());
}

/// The stack and the height of each box.
fn places() -> impl Iterator<Item = (u32, f32)> {
    (0..STACKS * HEIGHT).map(|n| (n / HEIGHT, (n % HEIGHT) as f32 + 0.5))
}

fn stacks_2d() -> Game {
    use rapier2d::*;
    Game::new("Stacks").plugin(Rapier::default().sleeping(false)).on_start(|world, _| {
        world.spawn((Position(vec2(0.0, 50.0)), RigidCollider::rect(vec2(50_000.0, 100.0))));
        for (stack, height) in places() {
            let at = Position(vec2(2.0 * stack as f32, -height) * 50.0);
            world.spawn((at, RigidBody::dynamic(), RigidCollider::rect(Vec2::splat(50.0))));
        }
    })
}

fn stacks_3d() -> Game {
    use rapier3d::*;
    Game::new("Stacks").plugin(Rapier::default().sleeping(false)).on_start(|world, _| {
        world.spawn((Position3(Vec3::NEG_Y), RigidCollider::cuboid(vec3(100.0, 2.0, 100.0))));
        for (stack, height) in places() {
            let at = Position3(vec3(2.0 * (stack % 20) as f32, height, 2.0 * (stack / 20) as f32));
            world.spawn((at, RigidBody::dynamic(), RigidCollider::cuboid(Vec3::ONE)));
        }
    })
}

/// The best of many runs, in microseconds for each body.
fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..200).map(once).fold(f64::INFINITY, f64::min) * 1e6 / BODIES
}

fn measure(name: &str, game: Game) {
    let mut simulation = Simulation::new(game).expect("the game is sound");
    simulation.run(60);
    let step = time(|| simulation.run(1));
    let memory = allocation_counter::measure(|| drop(simulation.snapshot())).bytes_max;
    let mut kept = simulation.snapshot();
    let snapshot = time(|| simulation.snapshot_into(&mut kept));

    let write = || Save::of(&simulation).and_then(|save| save.to_bytes()).expect("it can be saved");
    let (file, saving) = (write(), time(write));
    let record = simulation.record().expect("it can be saved");
    let caches = record.resources.iter().filter_map(|(_, resource)| match resource.get("bytes") {
        Some(Value::Bytes(bytes)) => Some(bytes.len()),
        _ => None,
    });
    let loading = time(|| {
        let save = Save::from_bytes(&file).expect("it was just written");
        save.load_into(&mut simulation, &Load::strict()).expect("it is of this game")
    });
    let [memory, file, cache] =
        [memory as usize, file.len(), caches.sum()].map(|bytes| bytes as f64 / BODIES);
    println!(
        "| {name} | {step:.1} µs | {memory:.0} B | {snapshot:.2} µs | {file:.0} B | {cache:.0} B \
         | {saving:.1} µs | {loading:.1} µs |"
    );
}
