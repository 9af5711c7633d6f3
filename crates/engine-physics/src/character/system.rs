//! Characters as entities.

use engine_core::{
    Component, Ctx, Entity, Game, Offset, Position, Reserve, Teleported, Velocity, World,
};

use super::error::Cause;
use super::predicted::Moved;
use super::{Character, Character3, CharacterError, Platformer, TopDown};
use crate::plugin::name;
use crate::{Body, Collider, Space};

/// Names and checks the components.
pub(crate) fn register(game: Game) -> Game {
    let game = name::<Character>(game, "engine.character");
    let game = name::<Character3>(game, "engine.character3");
    let game = name::<Platformer>(game, "engine.platformer");
    let game = name::<Moved>(game, "engine.character_moved");
    name::<TopDown>(game, "engine.top_down")
        .validate(|it: &Character| it.check().map_err(|error| error.to_string()))
        .validate(|it: &Character3| it.check().map_err(|error| error.to_string()))
        .validate(|it: &Platformer| it.check().map_err(|error| error.to_string()))
        .validate(|it: &TopDown| it.check().map_err(|error| error.to_string()))
}

/// Scratch.
#[derive(Default)]
struct Walkers(Vec<Entity>);

/// Moves every character. The step calls it first, in a tick that is not frozen.
pub(crate) fn run(world: &mut World, ctx: &mut Ctx) {
    let runners = world.read::<Entity>().with::<Platformer>().without::<Character3>();
    let walkers = world.read::<Entity>().with::<TopDown>().without::<Character>();
    for entity in runners.without::<Character>().into_iter().chain(walkers) {
        ctx.faults.report(format_args!(
            "entity {entity} has a motor and nothing for it to drive. Give it a `Character`."
        ));
    }
    if world.read::<&Character>().is_empty() {
        return;
    }
    world.with_scratch(|world, Walkers(walkers)| {
        walkers.clear();
        walkers.reserve_for(world.room());
        let all = world.read::<(Entity, &Character)>().without::<Moved>().into_iter();
        walkers.extend(all.filter(|(_, character)| !character.manual).map(|(entity, _)| entity));
        if walkers.is_empty() {
            return;
        }
        let with_bodies = world.read::<&Character>().into_iter().any(|it| it.solid_bodies);
        let space = Space::for_characters(world, with_bodies);
        for &entity in walkers.iter() {
            if let Err(error) = step_character(world, entity, &space, ctx.time.dt()) {
                ctx.faults.report(format_args!("in entity {entity}, {error}"));
            }
        }
    });
    world.query::<&mut Character>().without::<Moved>().for_each(Character::hand_over);
    world.read::<Entity>().with::<Moved>().for_each(|it| ctx.commands.remove::<Moved>(it));
}

/// Does for one entity what the plugin does for each [`Character`]: [drives](Platformer::drive) its
/// motor, if it has one, and takes a [step](Character::step).
///
/// Make the character [`manual`](Character::manual), or the plugin moves it as well. It still
/// pushes bodies and trips sensors, along the straight line from where the last tick left it.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// /// Goes through the inputs that a server has not yet confirmed, in a level that stands still.
/// fn catch_up(world: &mut World, hero: Entity, inputs: &[f32]) -> Result<(), CharacterError> {
///     let space = Space::of(world);
///     for &axis in inputs {
///         world.get_mut::<Platformer>(hero).unwrap().run(axis);
///         step_character(world, hero, &space, 1.0 / 60.0)?;
///     }
///     Ok(())
/// }
/// ```
///
/// # Errors
/// If a component is missing or does not belong, or a number is out of range or NaN.
pub fn step_character(
    world: &mut World,
    entity: Entity,
    space: &Space,
    dt: f32,
) -> Result<(), CharacterError> {
    let refuse = |reason| CharacterError(Cause::Entity(reason));
    let mut character = *world.get::<Character>(entity).ok_or(refuse("it needs a `Character`."))?;
    let mut position = *world.get::<Position>(entity).ok_or(refuse("it needs a `Position`."))?;
    let collider = world.get::<Collider>(entity).ok_or(refuse("it needs a `Collider`."))?;
    if world.get::<Body>(entity).is_some_and(Body::is_dynamic) {
        return Err(refuse("it has a dynamic `Body`, which moves it too. Remove one of the two."));
    }
    if world.has::<Teleported>(entity) {
        character.reset();
    }
    let mut velocity = world.get::<Velocity>(entity).copied().unwrap_or_default();
    let mut platformer = world.get::<Platformer>(entity).copied();
    match (&mut platformer, world.get::<TopDown>(entity).copied()) {
        (Some(_), Some(_)) => {
            return Err(refuse("it has both a `Platformer` and a `TopDown`. Remove one of them."));
        }
        (Some(motor), None) => motor.drive(&mut character, &mut velocity, dt)?,
        (None, Some(mut motor)) => motor.drive(&mut character, &mut velocity, dt)?,
        (None, None) => {}
    }
    character.step(&mut position, &mut velocity, collider, space, dt)?;
    if dt > 0.0 {
        write(world, entity, character);
        write(world, entity, position);
        write(world, entity, velocity);
        platformer.into_iter().for_each(|motor| write(world, entity, motor));
        // Its offset has placed it, and would now put it back after every step.
        world.remove::<Offset>(entity);
    }
    Ok(())
}

fn write<T: Component>(world: &mut World, entity: Entity, value: T) {
    match world.get_mut(entity) {
        Some(old) => *old = value,
        None => _ = world.insert(entity, value),
    }
}
