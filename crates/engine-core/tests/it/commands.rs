//! The commands that move, reparent and disable an entity.

use engine_core::*;

/// A game with a parent at (10, 0) and a child at (1, 2), and an order for each tick.
fn game(orders: &'static [fn(&mut Commands, Entity, Entity)]) -> (Harness, Entity, Entity) {
    let obey = move |world: &mut World, ctx: &mut Ctx| {
        let (parent, child, done) = *world.resource::<(Entity, Entity, usize)>();
        orders[done](ctx.commands, parent, child);
        world.insert_resource((parent, child, done + 1));
    };
    let mut test = Harness::new(Game::new("Orders").system(Phase::Update, obey));
    let world = test.world_mut();
    let [parent, child] = [vec2(10.0, 0.0), vec2(1.0, 2.0)].map(|at| world.spawn((Position(at),)));
    world.insert_resource((parent, child, 0_usize));
    (test, parent, child)
}

#[test]
fn a_child_is_attached_disabled_with_its_parent_enabled_and_detached() {
    let (mut test, parent, child) = game(&[
        |commands, parent, child| commands.set_parent(child, parent),
        |commands, parent, _| commands.disable(parent),
        |commands, parent, _| commands.enable(parent),
        |commands, _, child| commands.detach(child),
    ]);
    let states = [(); 4].map(|()| {
        let world = test.run(1).world();
        (world.parent(child) == Some(parent), world.is_enabled(child))
    });
    assert_eq!(states, [(true, true), (true, false), (true, true), (false, true)]);
}

#[test]
fn a_teleport_moves_and_marks_an_entity_in_either_space() {
    let (mut test, flat, deep) = game(&[|commands, flat, deep| {
        commands.teleport(flat, Vec2::Y);
        commands.teleport3(deep, Vec3::Z);
    }]);
    test.world_mut().insert(deep, Position3::default());
    let world = test.run(1).world();
    assert_eq!(world.get(flat), Some(&Position(Vec2::Y)));
    assert_eq!(world.get(deep), Some(&Position3(Vec3::Z)));
    assert!(world.has::<Teleported>(flat) && world.has::<Teleported>(deep));
}

#[test]
fn one_for_an_entity_that_has_gone_is_dropped_and_a_cycle_is_a_fault() {
    let (mut test, parent, child) = game(&[
        |commands, parent, child| {
            commands.despawn(child);
            commands.set_parent(child, parent);
            commands.teleport(child, Vec2::ONE);
            commands.disable(child);
        },
        |commands, parent, _| commands.set_parent(parent, parent),
    ]);
    assert!(!test.run(1).world().contains(child));
    assert_eq!((test.run_to_fault(1).len(), test.world().parent(parent)), (1, None));
}
