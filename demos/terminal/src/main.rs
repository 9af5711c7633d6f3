//! A game that knows nothing of terminals, a renderer that draws in one, and the loop between them.
//!
//! It runs for ten seconds, or for `--ticks N`. Into a pipe it writes only the last picture.

mod renderer;

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use engine_core::*;
use engine_physics::{Body, Collider, Physics};

const SCREEN: Vec2 = vec2(780.0, 440.0);
/// Columns and lines.
const GRID: [u16; 2] = [78, 22];

fn game() -> Game {
    let game = Game::new("Terminal").screen_size(SCREEN.x as u32, SCREEN.y as u32);
    game.background(Color::hex(0x14161f)).plugin(Physics::default()).on_start(|world, ctx| {
        let walls =
            [(390.0, 430.0, 780.0, 20.0), (10.0, 220.0, 20.0, 440.0), (770.0, 220.0, 20.0, 440.0)];
        for (x, y, width, height) in walls {
            let (at, size) = (Position(vec2(x, y)), vec2(width, height));
            let solid = Collider::rect(size).restitution(1.0);
            world.spawn((at, Shape::rect(size).fill(Color::hex(0x4a5068)), Body::fixed(), solid));
        }
        for place in 1..9_u8 {
            let at = Position(vec2(f32::from(place) * 86.0, ctx.rng.range(40.0..200.0)));
            let ball = Shape::circle(32.0).fill(Color::hsv(f32::from(place) * 45.0, 0.6, 1.0));
            let solid = Collider::circle(32.0).restitution(0.95);
            world.spawn((at, Velocity(ctx.rng.direction() * 200.0), ball, Body::dynamic(), solid));
        }
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ticks: u64 = match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => 600,
        [flag, ticks]
            if flag == "--ticks"
                && let Ok(ticks) = ticks.parse() =>
        {
            ticks
        }
        _ => return Err("give no argument, or --ticks and a whole number".into()),
    };
    let (mut game_loop, mut frame) = (GameLoop::new(game())?, Frame::default());
    renderer::connect(&mut game_loop);
    game_loop.start();

    let (mut out, mut last) = (io::stdout().lock(), Instant::now());
    while game_loop.simulation().time().tick() < ticks {
        if !out.is_terminal() {
            game_loop.step();
            continue;
        }
        std::thread::sleep(Duration::from_millis(10));
        let elapsed = std::mem::replace(&mut last, Instant::now()).elapsed();
        game_loop.advance(elapsed.min(game_loop.until_next_tick()));
        game_loop.present(&mut frame);
        let picture = renderer::draw(&frame, frame.alpha_after(Duration::ZERO), SCREEN, GRID);
        // And back up, to draw the next one over it.
        write!(out, "{picture}\x1b[{}A", GRID[1])?;
        out.flush()?;
    }
    game_loop.present(&mut frame);
    let (picture, hash) =
        (renderer::draw(&frame, 1.0, SCREEN, GRID), game_loop.simulation().state_hash());
    Ok(writeln!(out, "{picture}tick={ticks} hash={hash:016x}")?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_is_drawn_between_its_last_two_places_and_the_hash_is_the_headless_one() {
        let slider = || {
            let square =
                (Position(vec2(5.0, 5.0)), Shape::rect(Vec2::splat(8.0)).fill(Color::rgb(9, 8, 7)));
            let game = Game::new("Slide").on_start(move |world, _| _ = world.spawn(square.clone()));
            game.system(Phase::Update, |world, _| {
                world.query::<&mut Position>().for_each(|at| at.x += 20.0)
            })
        };
        let (mut game_loop, mut frame) = (GameLoop::new(slider()).unwrap(), Frame::default());
        renderer::connect(&mut game_loop);
        game_loop.step();
        game_loop.present(&mut frame);
        for (alpha, column) in [(0.0, 0), (0.5, 1), (1.0, 2)] {
            let picture = renderer::draw(&frame, alpha, vec2(30.0, 20.0), [3, 1]);
            let covered = picture.split('▀').map(|cell| cell.contains("38;2;9;8;7;48;2;0;0;0"));
            assert_eq!(Vec::from_iter(covered), Vec::from_iter((0..4).map(|it| it == column)));
        }
        let mut headless = Simulation::new(slider()).unwrap();
        headless.run(1);
        assert_eq!(headless.state_hash(), game_loop.simulation().state_hash());
    }
}
