use engine_anim::Animation3;
use engine_core::*;

use crate::crates::{Crate, Tally};
use crate::game;
use crate::hero::{Hero, START};

fn yard() -> Harness {
    let mut yard = Harness::new(game());
    yard.assets(engine_assets::Assets::new()).run(5);
    yard
}

fn hero(world: &World) -> (Entity, Vec3) {
    world.read::<(Entity, &Position3)>().with::<Hero>().first().map(|(it, at)| (it, at.0)).unwrap()
}

fn first_crate(world: &World) -> (Entity, Vec3) {
    world.read::<(Entity, &Position3)>().with::<Crate>().first().map(|(it, at)| (it, at.0)).unwrap()
}

fn put(yard: &mut Harness, entity: Entity, at: Vec3) {
    yard.world_mut().insert_all(entity, (Position3(at), Rotation3::default()));
}

#[test]
fn the_keeper_pushes_a_crate_ahead_of_him_and_runs_while_he_does() {
    let mut yard = yard();
    let (crate_, _) = first_crate(yard.world());
    put(&mut yard, crate_, vec3(0.0, 0.45, 4.5));
    yard.hold(Key::W).run(80);
    let (keeper, pushed) = (hero(yard.world()).1, first_crate(yard.world()).1);
    assert!(keeper.z < 3.0 && (0.75..1.5).contains(&(keeper.z - pushed.z)), "{keeper} {pushed}");
    assert_eq!(yard.world().read::<&Animation3>().first().unwrap().clip(), "run");
    assert_eq!(yard.world().resource::<Tally>().home, 1);
}

#[test]
fn a_crate_against_a_wall_stops_him_and_he_can_jump_onto_it() {
    let mut yard = yard();
    let ((keeper, _), (crate_, _)) = (hero(yard.world()), first_crate(yard.world()));
    put(&mut yard, crate_, vec3(4.0, 0.45, 11.55));
    put(&mut yard, keeper, START.with_x(4.0).with_z(9.0));
    yard.hold(Key::S).run(90);
    let (at, jammed) = (hero(yard.world()).1, first_crate(yard.world()).1);
    assert!(jammed.z < 11.7 && jammed.z - at.z > 0.75, "{at} {jammed}");
    yard.hold(Key::Space).run(60);
    assert!((hero(yard.world()).1.y - START.y - 0.9).abs() < 0.1, "{}", hero(yard.world()).1);
}

#[test]
fn he_climbs_the_steps_to_where_the_ground_was_clicked() {
    let mut yard = yard();
    let goal = vec3(1.0, 0.75, -10.5);
    let view = View3::of(yard.world(), yard.simulation().screen().size());
    yard.click(view.to_screen(goal).unwrap()).run(300);
    let feet = hero(yard.world()).1 - Vec3::Y * START.y;
    assert!(feet.distance(goal) < 0.5 && (feet.y - 0.75).abs() < 0.01, "{feet}");
}

#[test]
fn the_bot_tidies_the_yard_and_a_reset_scatters_it_again() {
    let mut yard = yard();
    let is_tidy = |world: &World| world.resource::<Tally>().home == world.resource::<Tally>().all;
    yard.enable_bot().run_until(3000, is_tidy);
    yard.dispatch(Message::new("reset")).run(1);
    assert_eq!(
        (yard.world().resource::<Tally>().home, yard.world().read::<&Crate>().count()),
        (0, 6)
    );
}

#[test]
fn it_goes_on_the_same_from_a_save() {
    yard().enable_bot().check_saves(200).unwrap();
}
