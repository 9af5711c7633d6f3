//! Models that play clips, and cameras that orbit.

use std::f32::consts::{FRAC_PI_2, PI};

use engine_anim::*;
use engine_core::*;

const RIG: AssetId = AssetId::of("rig");

/// Each clip lasts half a second. Clip "a" goes from x = 0 to 30, and "b" to "e" stand at 100 to 400.
fn game() -> Game {
    let mut rig = ModelAsset::default();
    rig.add_node("it", None, Offset3::default()).unwrap();
    for (place, name) in (0u8..).zip(["a", "b", "c", "d", "e"]) {
        let [from, to] = if place == 0 { [0.0, 30.0] } else { [100.0 * f32::from(place); 2] };
        let track = Track::new(
            0,
            Property::Position,
            Interpolation::Linear,
            [0.0, 0.5],
            [from, 0.0, 0.0, to, 0.0, 0.0],
        );
        rig.add_clip(name, track).unwrap();
    }
    let note = |world: &mut World, ctx: &mut Ctx| {
        let finished = ctx.events.read::<ClipFinished>().iter().map(|_| (ctx.time.tick(), 0));
        let looped = ctx.events.read::<ClipLooped>().iter().map(|it| (ctx.time.tick(), it.times));
        world.resource_mut::<Vec<(u64, u32)>>().extend(finished.chain(looped));
    };
    let game = Game::new("Rig").asset("rig", rig).on_start(|_, ctx| _ = ctx.assets.id("rig"));
    let game = game.register::<Vec<(u64, u32)>>("events").resource(Vec::<(u64, u32)>::new());
    game.plugin(Anim::default()).plugin(Anim3::default()).system(Phase::Late, note)
}

struct Stage(Harness, Entity);

impl Stage {
    fn new(animation: Animation3) -> Self {
        let mut harness = Harness::new(game());
        let entity = harness.world_mut().spawn((Position3::default(), animation));
        Self(harness, entity)
    }

    fn animation(&mut self) -> &mut Animation3 {
        self.0.world_mut().get_mut(self.1).unwrap()
    }

    /// Where the node is after so many more ticks, to a thousandth.
    fn after(&mut self, ticks: u64) -> f32 {
        let posture = *self.0.run(ticks).world().get::<Posture>(self.1).unwrap();
        let rig = self.0.simulation().assets().get::<ModelAsset>(RIG).unwrap();
        (rig.node_pose("it", &posture).unwrap().position.x * 1000.0).round() / 1000.0
    }

    fn events(&self) -> &[(u64, u32)] {
        self.0.world().resource::<Vec<(u64, u32)>>()
    }
}

#[test]
fn a_clip_advances_by_ticks_and_loops_with_no_drift() {
    let mut stage = Stage::new(Animation3::new(RIG, "a"));
    assert_eq!([7, 22, 1, 3000].map(|ticks| stage.after(ticks)), [7.0, 29.0, 0.0, 0.0]);
    assert_eq!((stage.events().len(), stage.events()[0]), (101, (30, 1)));
    assert_eq!(stage.0.world().get::<Model>(stage.1), Some(&Model::new(RIG)));
    stage.animation().speed = 65.0;
    assert_eq!((stage.after(1), stage.events()[101].1), (5.0, 2));
}

#[test]
fn a_clip_that_plays_once_holds_its_end_and_says_so_once() {
    let mut stage = Stage::new(Animation3::new(RIG, "a").once().speed(2.0));
    assert_eq!([14, 1, 50].map(|ticks| stage.after(ticks)), [28.0, 30.0, 30.0]);
    assert!(stage.events() == [(15, 0)] && stage.animation().is_finished());
    stage.animation().restart();
    assert_eq!(stage.after(1), 2.0);
}

#[test]
fn a_change_of_clip_fades_evenly_while_the_old_one_plays_on() {
    let mut stage = Stage::new(Animation3::new(RIG, "a").fade(10.0 / 60.0));
    stage.after(10);
    stage.animation().play("b");
    assert_eq!([1, 4, 5].map(|ticks| stage.after(ticks)), [19.9, 57.5, 100.0]);
    assert_eq!(stage.animation().weight(), 1.0);
    stage.animation().fade = 0.0;
    stage.animation().play("c");
    assert_eq!(stage.after(1), 200.0);
}

#[test]
fn a_fade_that_is_cut_short_never_jumps() {
    let mut stage = Stage::new(Animation3::new(RIG, "b").fade(10.0 / 60.0));
    stage.animation().play("c");
    assert_eq!(stage.after(4), 140.0);
    stage.animation().play("b");
    assert_eq!(stage.after(1), 130.0, "it turns back from where it had got to");
    stage.animation().play("e");
    assert_eq!([1, 9].map(|ticks| stage.after(ticks)), [157.0, 400.0]);
    for clip in ["a", "b", "c", "d", "e", "a", "c"] {
        stage.animation().play(clip);
        stage.after(1);
        let posture = stage.0.world().get::<Posture>(stage.1).unwrap();
        assert!((posture.clips.iter().map(|it| it.weight).sum::<f32>() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn game_time_slows_a_clip_unless_it_counts_real_time() {
    let mut harness = Harness::new(game().on_start(|_, ctx| ctx.time.set_scale(0.25)));
    let both = [Animation3::new(RIG, "a"), Animation3::new(RIG, "a").real()]
        .map(|it| harness.world_mut().spawn((it,)));
    harness.run(12);
    assert_eq!(
        both.map(|it| harness.world().get::<Posture>(it).unwrap().clips[0].seconds),
        [0.05, 0.2]
    );
}

#[test]
fn a_clip_that_the_model_lacks_is_a_fault_that_lists_those_it_has() {
    let fault = Stage::new(Animation3::new(RIG, "Run")).0.run_to_fault(2)[0].to_string();
    assert!(fault.contains("\"rig\" has no clip \"Run\". It has [\"a\", \"b\""), "{fault}");
}

fn camera(harness: &Harness) -> Offset3 {
    harness.world().view().pose3(harness.world().read::<Entity>().with::<Orbit>().first().unwrap())
}

#[test]
fn an_orbit_looks_at_its_centre_and_is_steered_within_its_limits() {
    let steer = |world: &mut World, ctx: &mut Ctx| {
        world.query::<&mut Orbit>().for_each(|it| it.steer(ctx.input))
    };
    let mut harness = Harness::new(game().system(Phase::Update, steer));
    let orbit = Orbit::around(Vec3::Y, 2.0)
        .angles(FRAC_PI_2, PI / 6.0)
        .pitch_limits(0.0, 1.0)
        .distance_limits(1.5, 9.0);
    let entity = harness.world_mut().spawn((Camera3::default(), orbit));
    let pose = camera(harness.run(1));
    assert!(pose.position.abs_diff_eq(vec3(3f32.sqrt(), 2.0, 0.0), 1e-5));
    assert!((pose.position + pose.rotation * Vec3::NEG_Z * 2.0).abs_diff_eq(Vec3::Y, 1e-5));
    assert!(orbit.along_ground(Vec2::NEG_Y).abs_diff_eq(Vec3::NEG_X, 1e-6));

    harness.point_at(Vec2::ZERO).hold(MouseButton::Left).run(1).point_at(vec2(100.0, 500.0));
    harness.input(InputEvent::Wheel(Vec2::Y * 20.0));
    let orbit = *harness.run(1).world().get::<Orbit>(entity).unwrap();
    assert!(
        (orbit.yaw - (FRAC_PI_2 - 0.6)).abs() < 1e-5 && (orbit.pitch, orbit.distance) == (1.0, 1.5),
        "{orbit:?}"
    );
}

#[test]
fn a_follower_starts_on_its_target_halves_its_lag_and_jumps_with_a_teleport() {
    let jump = |world: &mut World, ctx: &mut Ctx| {
        let hero =
            world.read::<Entity>().with::<Velocity3>().first().filter(|_| ctx.time.tick() == 20);
        hero.into_iter().for_each(|hero| _ = world.teleport3(hero, Vec3::X * 500.0));
    };
    let mut harness = Harness::new(game().system(Phase::Late, jump));
    let hero = harness.world_mut().spawn((Position3(Vec3::X * 8.0), Velocity3::default()));
    let orbit = Orbit::following(hero, 5.0).angles(0.0, 0.0).offset(Vec3::Y).smoothing(0.1);
    let entity = harness.world_mut().spawn((Camera3::default(), orbit));
    assert_eq!(camera(harness.run(1)).position, vec3(8.0, 1.0, 5.0));
    harness.world_mut().insert(hero, Position3::default());
    assert!((camera(harness.run(6)).position.x - 4.0).abs() < 1e-4);
    harness.world_mut().get_mut::<Orbit>(entity).unwrap().clearance = Some(2.0);
    assert_eq!(camera(harness.run(14)).position, vec3(500.0, 1.0, 2.0));
    assert!(
        harness.world().has::<Teleported>(entity)
            && !harness.run(1).world().has::<Teleported>(entity)
    );
    harness.world_mut().despawn(hero);
    assert_eq!(camera(harness.run(1)).position.x, 500.0);
}

#[test]
fn a_trailing_camera_swings_behind_its_target() {
    let mut harness = Harness::new(game());
    let car = harness.world_mut().spawn((Position3::default(),));
    harness.world_mut().spawn((Orbit::following(car, 5.0).angles(0.0, 0.0).trail(0.1),));
    assert!(camera(harness.run(1)).position.abs_diff_eq(Vec3::Z * -5.0, 1e-4));
    harness.world_mut().insert(car, Rotation3(Quat::from_rotation_y(FRAC_PI_2)));
    assert!(
        camera(harness.run(6)).position.abs_diff_eq(vec3(-1.0, 0.0, -1.0).normalize() * 5.0, 1e-3)
    );
}

#[test]
fn a_framed_box_touches_the_edge_of_the_picture_and_stays_within_it() {
    let (bounds, screen) = (Bounds3::centered(Vec3::ONE, vec3(8.0, 1.0, 3.0)), vec2(300.0, 600.0));
    let (mut harness, mut orbit) = (Harness::new(game()), Orbit::default().angles(0.7, 0.4));
    let entity =
        harness.world_mut().spawn((Position3::default(), Camera3::default().range(0.001, 100.0)));
    orbit.frame(bounds, &View3::of(harness.world(), screen));
    harness.world_mut().insert(entity, orbit);
    let view = View3::of(harness.run(1).world(), screen);
    let corners = (0..8).map(|it| {
        Vec3::select([it & 1 > 0, it & 2 > 0, it & 4 > 0].into(), bounds.min, bounds.max)
    });
    let reach = corners.map(|it| (view.to_screen(it).unwrap() / screen - 0.5).abs().max_element());
    assert!((reach.fold(0.0, f32::max) - 0.5).abs() < 1e-3);
}

#[test]
fn playing_and_following_allocate_nothing() {
    let mut simulation = Simulation::new(game().system(Phase::Update, |world, ctx| {
        let clip = ["b", "c", "d"][ctx.time.tick() as usize / 5 % 3];
        world.query::<&mut Animation3>().for_each(|it| _ = it.play(clip));
    }))
    .unwrap();
    let hero =
        simulation.world_mut().spawn((Position3::default(), Animation3::new(RIG, "a").speed(0.0)));
    simulation.world_mut().spawn((Orbit::following(hero, 3.0),));
    simulation.world_mut().resource_mut::<Vec<(u64, u32)>>().reserve(1000);
    simulation.run(200);
    assert_eq!(allocation_counter::measure(|| simulation.run(100)).count_total, 0);
}

/// The fixture is never edited: it is what saves and prefabs of the first release hold.
#[test]
fn the_stored_forms_of_the_first_release_are_read_whole() {
    fn check<T: serde::Serialize + serde::de::DeserializeOwned>(name: &str) {
        let all: serde_json::Value =
            serde_json::from_str(include_str!("../fixtures/3d-v1.json")).unwrap();
        for stored in all[name].as_array().unwrap() {
            let read: T = serde_json::from_value(stored.clone()).unwrap();
            let written: serde_json::Value =
                serde_json::from_str(&serde_json::to_string(&read).unwrap()).unwrap();
            for (field, value) in stored.as_object().unwrap() {
                assert_eq!(&written[field], value, "{name}.{field}");
            }
        }
    }
    check::<Animation3>("engine.animation3");
    check::<Camera3>("engine.camera3");
    check::<Environment>("engine.environment");
    check::<Light>("engine.light");
    check::<Material3>("engine.material3");
    check::<Model>("engine.model");
    check::<Offset3>("engine.offset3");
    check::<Orbit>("engine.orbit");
    check::<Posture>("engine.posture");
}

#[test]
fn playing_a_clip_that_has_ended_loops_it_and_the_model_follows_the_animation() {
    let mut stage = Stage::new(Animation3::new(RIG, "a").once());
    stage.0.world_mut().insert(stage.1, Model::new(AssetId::of("other")).tint(Color::BLACK));
    stage.after(40);
    stage.animation().play("a");
    assert_eq!(stage.after(3), 3.0);
    assert_eq!(stage.0.world().get::<Model>(stage.1), Some(&Model::new(RIG).tint(Color::BLACK)));
}

#[test]
fn an_orthographic_camera_is_framed_and_zoomed_by_its_height() {
    let (mut harness, mut orbit) = (Harness::new(game()), Orbit::default().angles(0.0, 0.0));
    let entity = harness.world_mut().spawn((Position3::default(), Camera3::orthographic(5.0)));
    orbit.frame(
        Bounds3::centered(Vec3::ZERO, vec3(80.0, 1.0, 1.0)),
        &View3::of(harness.world(), vec2(200.0, 100.0)),
    );
    orbit.zoom(0.5);
    harness.world_mut().insert(entity, orbit);
    assert_eq!(
        harness.run(3).world().get::<Camera3>(entity).unwrap().lens,
        Lens::Orthographic { height: 20.0 }
    );
}

#[test]
fn a_cut_skips_the_smoothing() {
    let mut harness = Harness::new(game());
    let hero = harness.world_mut().spawn((Position3::default(),));
    let orbit = Orbit::following(hero, 5.0).angles(0.0, 0.0).smoothing(10.0);
    let entity = harness.world_mut().spawn((Camera3::default(), orbit));
    harness.run(1).world_mut().insert(hero, Position3(Vec3::X * 100.0));
    assert!(camera(harness.run(1)).position.x < 1.0);
    harness.world_mut().get_mut::<Orbit>(entity).unwrap().cut();
    assert_eq!(camera(harness.run(1)).position, vec3(100.0, 0.0, 5.0));
}

#[test]
fn an_orbit_that_is_spoilt_names_the_cause_and_its_camera_stands_still() {
    let spoilers: [(fn(&mut Orbit), _); 3] = [
        (|it| it.yaw = f32::NAN, "must be finite"),
        (|it| it.pitch_limits = [1.0, 0.0], "pitch's limits are 1 and 0"),
        (|it| it.distance_limits = [-1.0, 9.0], "distance's limits are -1 and 9"),
    ];
    for (spoil, words) in spoilers {
        let mut harness = Harness::new(game());
        let orbit = Orbit::around(Vec3::ZERO, 2.0);
        let entity = harness.world_mut().spawn((Camera3::default(), orbit));
        let before = camera(harness.run(1));
        spoil(harness.world_mut().get_mut(entity).unwrap());
        let fault = harness.run_to_fault(1)[0].to_string();
        assert!(fault.contains(words), "{fault}");
        assert_eq!(camera(&harness), before);
    }
}
