//! A solar system on `engine-core` alone, with no window. It runs, rewinds, runs again, and arrives
//! at the same hash. Usage: `orbits [--ticks N] [--seed S]`.

use std::error::Error;
use std::process::ExitCode;

use engine_core::*;
use serde::{Deserialize, Serialize};

/// The sun's mass times the constant of gravity.
const PULL: f32 = 400_000.0;

#[derive(Clone, Serialize, Deserialize)]
struct Planet {
    letter: char,
    years: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct NewYear(Entity);

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Box<dyn Error>> {
    let (ticks, seed) = flags()?;
    let game = Game::new("Orbits")
        .seed(seed)
        .register::<Planet>("orbits.planet")
        .register::<NewYear>("orbits.new_year")
        .on_start(form_planets)
        .system(Phase::Physics, fall)
        .system(Phase::Late, count_years);

    let mut simulation = Simulation::new(game)?;
    simulation.run(ticks / 2);
    let halfway = simulation.snapshot();
    simulation.run(ticks - ticks / 2);
    let first = simulation.state_hash();
    print_chart(simulation.world());

    simulation.restore(&halfway);
    simulation.run(ticks - ticks / 2);
    let second = simulation.state_hash();
    println!("The first run ended at {first:016x}. Run again from tick {}:", halfway.tick());
    println!("tick={} hash={second:016x}", simulation.time().tick());
    if first == second { Ok(()) } else { Err("the two runs differ".into()) }
}

fn form_planets(world: &mut World, ctx: &mut Ctx) {
    for (place, letter) in (1u8..).zip('a'..='f') {
        let (radius, outward) = (20.0 + 30.0 * f32::from(place), ctx.rng.direction());
        let speed = (PULL / radius).sqrt() * ctx.rng.range(0.95..1.0);
        let planet = Planet { letter, years: 0 };
        world.spawn((Position(outward * radius), Velocity(outward.perp() * speed), planet));
    }
}

fn fall(world: &mut World, ctx: &mut Ctx) {
    let dt = ctx.time.dt();
    for (entity, at, velocity) in world.query::<(Entity, &mut Position, &mut Velocity)>() {
        let before = at.0;
        velocity.0 -= before.normalize() * PULL / before.length_squared() * dt;
        at.0 += velocity.0 * dt;
        if before.y < 0.0 && at.y >= 0.0 {
            ctx.events.send(NewYear(entity));
        }
    }
}

fn count_years(world: &mut World, ctx: &mut Ctx) {
    for &NewYear(entity) in ctx.events.read() {
        if let Some(planet) = world.get_mut::<Planet>(entity) {
            planet.years += 1;
        }
    }
}

fn print_chart(world: &World) {
    let mut chart = [['·'; 43]; 21];
    chart[10][21] = '@';
    for (planet, at) in world.read::<(&Planet, &Position)>() {
        let cell = (at.0 / vec2(10.0, 20.0) + vec2(21.5, 10.5)).as_uvec2().min(uvec2(42, 20));
        chart[cell.y as usize][cell.x as usize] = planet.letter;
    }
    let mut planets = world.read::<&Planet>().into_iter();
    for row in chart {
        let age =
            planets.next().map(|planet| format!("  {}: {} years", planet.letter, planet.years));
        println!("{}{}", String::from_iter(row), age.unwrap_or_default());
    }
}

fn flags() -> Result<(u64, u64), String> {
    let (mut ticks, mut seed, mut args) = (3600, 0, std::env::args().skip(1));
    while let Some(flag) = args.next() {
        let setting = match flag.as_str() {
            "--ticks" => &mut ticks,
            "--seed" => &mut seed,
            "--headless" => continue,
            _ => return Err(format!("no flag {flag:?}. Usage: orbits [--ticks N] [--seed S]")),
        };
        let value = args.next().unwrap_or_default();
        *setting =
            value.parse().map_err(|_| format!("{flag} needs a whole number, not {value:?}"))?;
    }
    Ok((ticks, seed))
}
