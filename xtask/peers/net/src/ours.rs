//! A real server and real clients, over a link of 150 ms. Acknowledgements are five or six ticks late.

use std::mem;
use std::time::Duration;

use engine_core::*;
use engine_net::*;
use harness::wall_time;
use serde::{Deserialize, Serialize};

use crate::scene::{self, Scene, Seen};
use crate::{Cost, MEASURED, SETTLING, WARM_UP};

/// The ticks that what a client shows may be behind, of which the link takes over two.
const MAX_AGE: usize = 6;

#[derive(Clone, Serialize, Deserialize)]
struct Health(u16);

fn game(is_spread: bool) -> Game {
    let net = Net::new()
        .replicate::<Position>(Sent::rounded(scene::STEP).blended())
        .replicate::<Velocity>(Sent::rounded(scene::STEP))
        .replicate::<Rotation>(Sent::rounded(scene::TURN).blended())
        .replicate::<Health>(Sent::exact());
    let net = if is_spread { net.interest(scene::CELL, 1) } else { net };
    Game::new("Bench").tick_rate(30).register::<Health>("health").plugin(net)
}

/// Times all that the server does: packets and inputs in, interest, encoding, and packets out.
struct Timed(Server, Duration);

impl Network for Timed {
    fn start(&mut self, simulation: &mut Simulation) -> Result<(), GameError> {
        self.0.start(simulation)
    }

    fn advance(&mut self, simulation: &mut Simulation, elapsed: Duration) -> f32 {
        let mut speed = 1.0;
        self.1 += wall_time(|| speed = self.0.advance(simulation, elapsed));
        speed
    }

    fn before_tick(&mut self, simulation: &mut Simulation, input: &mut TickInput) {
        self.1 += wall_time(|| self.0.before_tick(simulation, input));
    }

    fn after_tick(&mut self, simulation: &mut Simulation) {
        self.1 += wall_time(|| self.0.after_tick(simulation));
    }
}

pub(crate) fn run(mut scene: Scene, is_capped: bool) -> Cost {
    let link = Link::new(Conditions::round_trip_ms(150), 0);
    let server = Server::new(link.server()).limits(|limits| {
        limits.players = scene.players as u16;
        limits.bandwidth = limits.bandwidth.filter(|_| is_capped);
    });
    let mut test =
        Match::new(game(scene.is_spread), Conditions::default(), 0).expect("the game is sound");
    test.server.swap(game(scene.is_spread).connect(Timed(server, Duration::ZERO))).expect("it is");
    test.link = link;
    for _ in 0..scene.players {
        test.join(game(scene.is_spread), "Player").expect("it is");
    }
    test.run(15);
    let (start, first_tick) = (scene.clone(), test.server.simulation().time().tick());

    let (mut entities, mut times, mut before) =
        (vec![Entity::NOWHERE; scene.things.len()], Vec::new(), 0);
    for tick in 0..WARM_UP + MEASURED {
        scene.step();
        copy(&scene, &mut entities, test.server.simulation_mut().world_mut());
        test.run(1);
        let Timed(server, time) = test.server.network().expect("it was connected");
        times.push(mem::take(time));
        before = if tick < WARM_UP { server.counts().bytes_sent } else { before };
    }
    let Timed(server, _) = test.server.network().expect("it was connected");
    let bytes = server.counts().bytes_sent - before;

    // While it moves, clients have to show every change of a recent tick.
    let is_fresh = is_capped
        || shows(&test, |session, me, seen| {
            let ticks = (session.shown_tick as u64).saturating_sub(first_tick) as usize;
            let mut then = start.clone();
            (0..ticks).for_each(|_| then.step());
            ticks + MAX_AGE >= WARM_UP + MEASURED && then.is_seen_within(true, me, seen)
        });
    test.run(if is_capped { 10 * SETTLING } else { SETTLING } as u64);
    let is_right = is_fresh && shows(&test, |_, me, seen| scene.is_seen_rightly(me, seen));
    Cost::new(&times[WARM_UP..], bytes, is_right)
}

/// Asks of two dozen clients.
fn shows(test: &Match, is_right: impl Fn(&Session, usize, &[Seen]) -> bool) -> bool {
    test.clients.iter().step_by(test.clients.len().div_ceil(24)).all(|client| {
        let world = client.simulation().world();
        let seen = world.read::<(&Position, &Velocity, &Rotation, &Health)>().into_iter();
        let seen = Vec::from_iter(seen.map(|it| (it.0.0, it.1.0, it.2.0, it.3.0)));
        Net::me(world).is_some_and(|me| is_right(world.resource(), usize::from(me.0) - 1, &seen))
    })
}

fn copy(scene: &Scene, entities: &mut [Entity], world: &mut World) {
    for (index, (thing, entity)) in scene.things.iter().zip(entities).enumerate() {
        if thing.is_new || !world.contains(*entity) {
            world.despawn(*entity);
            *entity = world.spawn((Replicated::near(),));
        }
        let state = (
            Position(thing.at),
            Velocity(thing.velocity),
            Rotation(thing.heading),
            Health(thing.health),
        );
        world.insert_all(*entity, state);
        if index < scene.players {
            world.insert(*entity, Avatar(PlayerId(index as u16 + 1)));
        }
    }
}
