//! A small shooter at 30 ticks a second, and ways to look into a match of it.

use std::time::Duration;

use engine_core::*;
use engine_net::*;
use serde::{Deserialize, Serialize};

pub(crate) const STEP: f32 = 1.0 / 16.0;
pub(crate) const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);
pub(crate) const SHOT_TICKS: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Health(pub(crate) i32);

/// Shots fired.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gun(pub(crate) u32);

/// Ticks left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shot(pub(crate) u32);

/// Moves by its velocity, on the server.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Drifts;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Follows(pub(crate) Entity);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Note(pub(crate) String);

pub(crate) fn net() -> Net {
    Net::new()
        .replicate::<Position>(Sent::rounded(STEP).blended().predicted())
        .replicate::<Velocity>(Sent::rounded(STEP).predicted())
        .replicate::<Health>(Sent::exact())
        .replicate::<Gun>(Sent::exact().owner_only().predicted())
        .replicate::<Shot>(Sent::exact().predicted())
        .replicate::<Follows>(Sent::exact())
        .replicate::<Note>(Sent::exact())
        .predict(walk)
        .predict_spawns(fly)
}

pub(crate) fn rules() -> Game {
    Game::new("Test")
        .tick_rate(30)
        .bindings(Bindings::new().stick("move", [Stick::WASD]).action("fire", Key::Space))
        .register::<Health>("health")
        .register::<Gun>("gun")
        .register::<Shot>("shot")
        .register::<Drifts>("drifts")
        .register::<Follows>("follows")
        .register::<Note>("note")
        .system(Phase::Update, welcome)
        .system(Phase::Physics, drift)
        .bot(roam)
}

pub(crate) fn game() -> Game {
    rules().plugin(net())
}

fn welcome(world: &mut World, ctx: &mut Ctx) {
    for &Joined(player) in ctx.events.read() {
        let pose = (Position(vec2(0.3, 0.7) * f32::from(player.0)), Velocity::default());
        world.spawn((
            Replicated::near(),
            Avatar(player),
            pose.0,
            pose.1,
            Health(3),
            Gun(0),
            Rewound::default(),
        ));
    }
}

fn drift(world: &mut World, ctx: &mut Ctx) {
    let drifters = world.query::<(&mut Position, &Velocity)>().with::<Drifts>();
    drifters.for_each(|(at, velocity)| at.0 += velocity.0 * ctx.time.dt());
}

/// With inertia, so that any error lasts. It stops within a third of a second.
fn walk(world: &mut World, step: &mut Step) {
    let mut walkers = world.query::<(&mut Position, &mut Velocity, &mut Gun)>();
    let Some((at, velocity, gun)) = walkers.get_mut(step.entity) else { return };
    velocity.0 = velocity.move_towards(step.input.stick("move") * 150.0, 450.0 * step.dt);
    at.0 += velocity.0 * step.dt;
    if step.input.pressed("fire") {
        gun.0 = gun.0.wrapping_add(1);
        let shot = (*at, Velocity(step.rng.direction() * 300.0), Shot(SHOT_TICKS));
        step.spawn(world, shot);
    }
}

fn fly(world: &mut World, step: &mut Step) {
    let mut shots = world.query::<(&mut Position, &Velocity, &mut Shot)>();
    let Some((at, velocity, shot)) = shots.get_mut(step.entity) else { return };
    (at.0, shot.0) = (at.0 + velocity.0 * step.dt, shot.0.saturating_sub(1));
    if shot.0 == 0 {
        world.despawn(step.entity);
    }
}

/// On a client: has its bot let go.
#[derive(Clone)]
pub(crate) struct Resting;

fn roam(world: &World, bot: &mut Bot) {
    let is_active = world.get_resource::<Resting>().is_none();
    let mut rng = Rng::new(5).fork((Net::me(world), bot.time.tick() / 7));
    bot.steer("move", rng.direction() * rng.unit() * f32::from(is_active));
    bot.hold_if("fire", is_active && rng.chance(0.4));
}

pub(crate) fn rough() -> Conditions {
    Conditions::round_trip_ms(150).loss(0.05).reordering(0.05)
}

/// A match whose clients have joined and see their avatars.
pub(crate) fn start(
    game: impl Fn() -> Game,
    conditions: Conditions,
    seed: u64,
    clients: usize,
) -> Match {
    fill(Match::new(game(), conditions, seed).unwrap(), game, clients)
}

pub(crate) fn fill(mut test: Match, game: impl Fn() -> Game, clients: usize) -> Match {
    for number in 0..clients {
        test.join(game(), &format!("Player {number}")).unwrap();
    }
    until(&mut test, 150, |test| test.clients.iter().all(|it| Net::my_avatar(world(it)).is_some()));
    test
}

/// One whose server's end of the link is wrapped in another transport.
pub(crate) fn tapped<T: Transport>(
    game: Game,
    link: Link,
    wrap: impl FnOnce(Box<dyn Transport>) -> T,
) -> Match {
    let server = Server::new(wrap(Box::new(link.server())));
    Match::with_server(game, link, |_| server).unwrap()
}

/// Returns the ticks that it took.
#[track_caller]
pub(crate) fn until(test: &mut Match, most: u64, holds: impl Fn(&mut Match) -> bool) -> u64 {
    for ticks in 0..=most {
        if holds(test) {
            return ticks;
        }
        test.run(1);
    }
    let sessions = Vec::from_iter(test.clients.iter().map(session));
    panic!("not within {most} ticks: {sessions:#?}");
}

pub(crate) fn world(game_loop: &GameLoop) -> &World {
    game_loop.simulation().world()
}

pub(crate) fn edit(game_loop: &mut GameLoop) -> &mut World {
    game_loop.simulation_mut().world_mut()
}

pub(crate) fn session(client: &GameLoop) -> &Session {
    world(client).resource()
}

pub(crate) fn player(client: &GameLoop) -> PlayerId {
    session(client).player.unwrap()
}

pub(crate) fn server(test: &mut Match) -> &mut Server {
    test.server.network().unwrap()
}

pub(crate) fn avatar(world: &World, player: PlayerId) -> Option<Entity> {
    world.read::<(Entity, &Avatar)>().into_iter().find(|it| it.1.0 == player).map(|it| it.0)
}

pub(crate) fn place(game_loop: &GameLoop, player: PlayerId) -> Vec2 {
    let world = world(game_loop);
    world.get::<Position>(avatar(world, player).unwrap()).unwrap().0
}

pub(crate) fn noted(game_loop: &GameLoop, note: &str) -> Option<Entity> {
    world(game_loop).read::<(Entity, &Note)>().into_iter().find(|it| it.1.0 == note).map(|it| it.0)
}

pub(crate) fn note(text: &str) -> Note {
    Note(text.into())
}

pub(crate) fn hold(client: &GameLoop, key: Key, is_down: bool) {
    client.handle().input(if is_down { InputEvent::KeyDown(key) } else { InputEvent::KeyUp(key) });
}

/// Each client has its own avatar's very bits, and the others' to within the rounding.
#[track_caller]
pub(crate) fn assert_converged(server: &GameLoop, clients: &[GameLoop]) {
    for client in clients {
        assert_eq!(session(client).status, Status::Playing);
        for other in clients.iter().map(player) {
            let miss = (place(client, other) - place(server, other)).abs().max_element();
            assert!(
                miss <= if other == player(client) { 0.0 } else { STEP / 2.0 + 1e-4 },
                "off by {miss}"
            );
        }
        let gun = |it| world(it).get::<Gun>(avatar(world(it), player(client)).unwrap());
        assert_eq!(gun(client), gun(server));
        assert_eq!(world(client).len(), world(server).len());
    }
}

#[track_caller]
pub(crate) fn assert_no_faults(test: &mut Match) {
    let all = test.clients.iter_mut().chain([&mut test.server]);
    let faults = Vec::from_iter(all.flat_map(GameLoop::take_faults));
    assert!(faults.is_empty(), "{faults:?}");
}
