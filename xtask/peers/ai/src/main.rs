//! Flow fields and A* beside the crate `pathfinding`, on one grid and to the same costs, and how
//! the cost of a flock grows.

mod flock;
mod maze;

use std::process::ExitCode;
use std::time::Duration;

use engine_ai::{FlowField, PathFinder};
use harness::{Case, OURS, Sample, Suite, wall_time};
use maze::Maze;
use pathfinding::prelude::{astar, dijkstra_all};

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

fn main() -> ExitCode {
    let suite = Suite::from_args(&[]);
    let maze = Maze::new(512);
    if suite.wants("flow_field") {
        let case =
            Case::new("flow_field", "ms").ours(|| our_field(&maze)).peer("pathfinding", || {
                let mut found = Default::default();
                let time =
                    wall_time(|| found = dijkstra_all(&maze.middle, |&cell| maze.steps(cell)));
                let costs = found.values().map(|&(_, cost): &(u32, u32)| f64::from(cost));
                Sample::new(milliseconds(time)).quality("total", costs.sum())
            });
        agree(&suite, case.must(3.0));
    }
    if suite.wants("a_star") {
        let (trips, mut finder) = (maze.long_trips(100), PathFinder::default());
        let ours = || {
            let mut total = 0.0;
            let time = wall_time(|| {
                for &(from, to) in &trips {
                    let path = finder.find(&maze.grid, maze.center(from), maze.center(to));
                    total += path.map_or(f64::NAN, |it| maze::whole(it.cost()));
                }
            });
            Sample::new(milliseconds(time)).quality("total", total)
        };
        let peer = || {
            let mut total = 0.0;
            let time = wall_time(|| {
                for &(from, to) in &trips {
                    let path = astar(
                        &from,
                        |&it| maze.steps(it),
                        |&it| maze.guess(it, to),
                        |&it| it == to,
                    );
                    total += path.map_or(f64::NAN, |it| it.1.into());
                }
            });
            Sample::new(milliseconds(time)).quality("total", total)
        };
        agree(&suite, Case::new("a_star", "ms").ours(ours).peer("pathfinding", peer).must(2.0));
    }
    if suite.wants("flow_field_10x") {
        let large = Maze::new(1619);
        let case = Case::new("flow_field_10x", "ms").ours(|| our_field(&large));
        grows(&suite, case.reference("tenth", || our_field(&maze)));
    }
    if suite.wants("flock_50k") {
        let run = |birds| {
            let (time, order) = flock::tick(birds);
            suite.check(order > 0.6, format!("the birds are not flocking: their order is {order}"));
            Sample::new(milliseconds(time)).quality("order", order)
        };
        let case = Case::new("flock_50k", "ms").ours(|| run(50_000));
        grows(&suite, case.reference("tenth", || run(5_000)).reference("20k", || run(20_000)));
    }
    suite.finish()
}

fn our_field(maze: &Maze) -> Sample {
    let mut field = Ok(FlowField::default());
    let time = wall_time(|| field = FlowField::new(&maze.grid, [maze.center(maze.middle)]));
    let field = field.expect("the middle is open");
    let costs = maze.cells().filter_map(|cell| field.cost(maze.center(cell)));
    Sample::new(milliseconds(time)).quality("total", costs.map(maze::whole).sum())
}

fn agree(suite: &Suite, case: Case<'_>) {
    let outcome = suite.run(case);
    let [ours, theirs] = [OURS, "pathfinding"].map(|name| outcome.quality(name, "total"));
    suite
        .check(ours == theirs, format!("our costs come to {ours:?}, and the peer's to {theirs:?}"));
}

fn grows(suite: &Suite, case: Case<'_>) {
    let outcome =
        suite.run(case.note("Growth: ten times the size may cost at most 15 times as much."));
    let growth = outcome.cost(OURS).zip(outcome.cost("tenth")).map_or(f64::NAN, |it| it.0 / it.1);
    suite.check(growth <= 15.0, format!("ten times the size costs {growth:.1} times as much"));
}
