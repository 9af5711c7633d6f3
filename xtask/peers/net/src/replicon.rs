//! A bevy_replicon server and its clients. Only components that differ are written, so it sends no
//! others. Who sees what is worked out for it, and that is not timed.

use std::collections::VecDeque;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimePlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::replication::registry::ReplicationRegistry;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use engine_core::vec2;
use harness::wall_time;
use serde::{Deserialize, Serialize};

use crate::scene::{STEP, Scene, TURN};
use crate::{Cost, MEASURED, SETTLING, WARM_UP};

const ACKS_LATE: usize = 5;

/// A component of floats, and its form in whole steps, which replicon writes as short varints.
macro_rules! floats {
    ($($Exact:ident as $Rounded:ident [$count:literal] by $step:expr;)*) => {$(
        #[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
        struct $Exact([f32; $count]);

        #[derive(Serialize, Deserialize)]
        struct $Rounded([i32; $count]);

        impl From<$Exact> for $Rounded {
            fn from(exact: $Exact) -> Self {
                Self(exact.0.map(|it| (it / $step + 0.5_f32.copysign(it)) as i32))
            }
        }

        impl From<$Rounded> for $Exact {
            fn from(rounded: $Rounded) -> Self {
                Self(rounded.0.map(|it| it as f32 * $step))
            }
        }
    )*};
}

floats! {
    Position as RoundedPosition [2] by STEP;
    Velocity as RoundedVelocity [2] by STEP;
    Heading as RoundedHeading [1] by TURN;
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Health(u16);

fn app(is_rounded: bool) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, StatesPlugin, RepliconPlugins.set(ServerPlugin::new(PostUpdate))));
    if is_rounded {
        app.replicate_as::<Position, RoundedPosition>().replicate_as::<Velocity, RoundedVelocity>();
        app.replicate_as::<Heading, RoundedHeading>();
    } else {
        app.replicate::<Position>().replicate::<Velocity>().replicate::<Heading>();
    }
    app.replicate::<Health>().finish();
    app
}

pub(crate) fn run(mut scene: Scene, is_rounded: bool) -> Cost {
    let mut server = app(is_rounded);
    let near = server.world_mut().resource_scope(|world, mut filters: Mut<FilterRegistry>| {
        world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
            filters.register_scope::<Entity>(world, &mut registry, ScopeLifetime::WhileVisible)
        })
    });
    let mut clients = Vec::from_iter((0..scene.players).map(|_| app(is_rounded)));
    clients.iter_mut().for_each(|client| server.connect_client(client));
    let ids = Vec::from_iter(clients.iter().map(|it| **it.world().resource::<TestClientEntity>()));

    let mut entities = vec![None; scene.things.len()];
    let mut sees = vec![vec![None; scene.things.len()]; scene.players];
    let (mut acks, mut times, mut bytes) = (VecDeque::new(), Vec::new(), 0);
    for tick in 0..WARM_UP + MEASURED + SETTLING {
        if tick < WARM_UP + MEASURED {
            scene.step();
            copy(&scene, &mut entities, server.world_mut());
        }
        for (player, sees) in sees.iter_mut().enumerate().filter(|_| scene.is_spread) {
            let mut visibility =
                server.world_mut().get_mut::<ClientVisibility>(ids[player]).expect("it has joined");
            for (index, (saw, entity)) in sees.iter_mut().zip(entities.iter().flatten()).enumerate()
            {
                let now = scene.cells_between(player, index) <= 1 + i32::from(*saw == Some(true));
                if saw.replace(now) != Some(now) {
                    visibility.set(*entity, near, now);
                }
            }
        }
        let mut messages = server.world_mut().resource_mut::<ServerMessages>();
        while let Some((_, from, channel, message)) =
            acks.pop_front_if(|it: &mut (usize, _, usize, _)| it.0 <= tick)
        {
            messages.insert_received(from, channel, message);
        }
        times.push(wall_time(|| server.update()));

        for (to, channel, message) in
            server.world_mut().resource_mut::<ServerMessages>().drain_sent()
        {
            bytes += if (WARM_UP..WARM_UP + MEASURED).contains(&tick) {
                message.len() as u64
            } else {
                0
            };
            let client = &mut clients[ids.iter().position(|it| *it == to).expect("it is a client")];
            client.world_mut().resource_mut::<ClientMessages>().insert_received(channel, message);
        }
        for (client, &id) in clients.iter_mut().zip(&ids) {
            client.update();
            let mut messages = client.world_mut().resource_mut::<ClientMessages>();
            acks.extend(
                messages
                    .drain_sent()
                    .map(|(channel, message)| (tick + ACKS_LATE, id, channel, message)),
            );
        }
    }
    let is_right = clients.iter_mut().enumerate().all(|(player, client)| {
        let mut query = client.world_mut().query::<(&Position, &Velocity, &Heading, &Health)>();
        let pair = |[x, y]: [f32; 2]| vec2(x, y);
        let seen =
            query.iter(client.world()).map(|it| (pair(it.0.0), pair(it.1.0), it.2.0[0], it.3.0));
        scene.is_seen_rightly(player, &Vec::from_iter(seen))
    });
    Cost::new(&times[WARM_UP..WARM_UP + MEASURED], bytes, is_right)
}

fn copy(scene: &Scene, entities: &mut [Option<Entity>], world: &mut World) {
    fn set<C: Component<Mutability = Mutable> + PartialEq>(entity: &mut EntityWorldMut, value: C) {
        entity.get_mut::<C>().expect("it was spawned with one").set_if_neq(value);
    }
    for (thing, entity) in scene.things.iter().zip(entities) {
        let state = (
            Position(thing.at.into()),
            Velocity(thing.velocity.into()),
            Heading([thing.heading]),
            Health(thing.health),
        );
        if let Some(mut old) = entity.filter(|_| !thing.is_new).map(|it| world.entity_mut(it)) {
            set(&mut old, state.0);
            set(&mut old, state.1);
            set(&mut old, state.2);
            set(&mut old, state.3);
        } else {
            entity.take().into_iter().for_each(|old| _ = world.despawn(old));
            *entity = Some(world.spawn((Replicated, state)).id());
        }
    }
}
