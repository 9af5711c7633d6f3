//! What is drawn, counted with no device.

use engine_core::*;

use super::Plan;
use crate::layer::Layer;

const SIZE: UVec2 = uvec2(200, 100);

struct Rig(GameLoop, Frame, Plan);

impl Rig {
    /// The camera is at the origin, and sees 90° from the bottom to the top.
    fn new(game: Game) -> Self {
        let camera = (Position3::default(), Camera3::perspective(std::f32::consts::FRAC_PI_2));
        let mut game_loop =
            GameLoop::new(game.on_start(move |world, _| _ = world.spawn(camera))).unwrap();
        crate::connect(&mut game_loop);
        Self(game_loop, Frame::default(), Plan::default())
    }

    fn of(build: impl Fn(&mut World) + Send + Sync + 'static) -> Self {
        let mut rig = Self::new(Game::new("Plan").on_start(move |world, _| build(world)));
        rig.turn();
        rig
    }

    fn turn(&mut self) {
        self.0.step();
        self.0.present(&mut self.1);
        self.2.fill(&self.1, 0.5, SIZE, 1024);
    }

    /// As the GPU gets them.
    fn instances(&self) -> Vec<super::Instance> {
        let mut runs = Vec::from_iter(self.2.runs());
        runs.sort_by_key(|run| run.0);
        runs.into_iter().flat_map(|run| run.1).copied().collect()
    }

    /// The instances of each call: for the sun, solid, and blended.
    fn calls(&self) -> [Vec<usize>; 3] {
        let shot = &self.2.shots[0];
        let passes =
            [shot.shadows.clone().unwrap_or(0..0), shot.solid.clone(), shot.blended.clone()];
        passes.map(|calls| self.2.calls[calls].iter().map(|call| call.instances.len()).collect())
    }
}

fn ahead(x: f32, y: f32, depth: f32) -> Position3 {
    Position3(vec3(x, y, -depth))
}

#[test]
fn ten_thousand_copies_are_one_call_a_pass_whatever_their_size_colour_and_finish() {
    let rig = Rig::of(|world| {
        world.spawn((Light::sun(Vec3::NEG_Y),));
        for place in 0..10_000 {
            let (x, y) = ((place % 100) as f32, (place / 100) as f32);
            let cube =
                Model::cuboid(vec3(0.1, 0.05, 0.01 + x / 1000.0)).tint(Color::hsv(x, 1.0, 1.0));
            let cube = world.spawn((ahead(x / 10.0, y / 10.0, 20.0), cube));
            if place % 3 > 0 {
                world.insert(
                    cube,
                    Material3::default().roughness(y / 100.0).emissive(Color::WHITE, x),
                );
            }
        }
    });
    assert_eq!(rig.calls(), [vec![10_000], vec![10_000], vec![]]);
    assert_eq!(rig.instances().len(), 10_000, "both passes read the same instances");
}

#[test]
fn what_lies_outside_any_of_the_six_planes_is_culled_and_what_pokes_in_is_not() {
    // Ten metres ahead the view reaches 20 to each side and 10 up and down. A cube's far face is at 11.
    for (inside, outside) in [
        (ahead(22.9, 0.0, 10.0), ahead(23.1, 0.0, 10.0)),
        (ahead(-22.9, 0.0, 10.0), ahead(-23.1, 0.0, 10.0)),
        (ahead(0.0, 11.9, 10.0), ahead(0.0, 12.1, 10.0)),
        (ahead(0.0, -11.9, 10.0), ahead(0.0, -12.1, 10.0)),
        (ahead(0.0, 0.0, -0.85), ahead(0.0, 0.0, -0.95)),
        (ahead(0.0, 0.0, 1000.9), ahead(0.0, 0.0, 1001.1)),
    ] {
        for (at, seen) in [(inside, 1), (outside, 0)] {
            let rig = Rig::of(move |world| _ = world.spawn((at, Model::cuboid(Vec3::splat(2.0)))));
            assert_eq!(rig.instances().len(), seen, "{at:?}");
        }
    }
}

#[test]
fn the_sun_sees_casters_that_the_camera_does_not_and_the_other_way_round() {
    let rig = Rig::of(|world| {
        let ball = Model::sphere(0.5);
        world.spawn((Light::sun(Vec3::NEG_Y),));
        world.spawn((ahead(0.0, 0.0, 500.0), ball));
        world.spawn((ahead(0.0, 0.0, 10.0), ball.casts_shadow(false)));
        world.spawn((ahead(1.0, 0.0, 10.0), ball));
        world.spawn((ahead(0.0, 900.0, 10.0), ball));
        world.spawn((ahead(0.0, -900.0, 10.0), ball));
    });
    assert_eq!(rig.calls(), [vec![2], vec![3], vec![]]);
    let heights = |call: usize| {
        let instances = rig.2.calls[call].instances.clone();
        Vec::from_iter(instances.map(|it| rig.instances()[it as usize].rows[1][3]))
    };
    assert_eq!((heights(0), heights(1)), (vec![900.0, 0.0], vec![0.0; 3]));
}

#[test]
fn what_is_blended_goes_from_far_to_near_in_as_few_calls_as_that_allows() {
    let rig = Rig::of(|world| {
        let glass = Material3::new(Color::WHITE.opacity(0.5));
        for (depth, is_ball) in [(5.0, true), (9.0, false), (3.0, false), (7.0, false), (4.0, true)]
        {
            let model = if is_ball { Model::sphere(0.1) } else { Model::cuboid(Vec3::ONE) };
            world.spawn((ahead(0.0, 0.0, depth), model, glass));
        }
    });
    assert_eq!(rig.calls()[2], [2, 2, 1]);
    assert_eq!(
        Vec::from_iter(rig.instances().iter().map(|it| -it.rows[2][3])),
        [9.0, 7.0, 5.0, 4.0, 3.0]
    );
}

#[test]
fn a_pose_between_ticks_is_the_matrix_of_the_halfway_rotation() {
    let [from, to] = [0.2, 1.0].map(|angle| Quat::from_axis_angle(vec3(0.6, 0.0, 0.8), angle));
    let poses = [
        Offset3::at(Vec3::ZERO).rotation(-from),
        Offset3::at(Vec3::X * 4.0).rotation(to).scale(vec3(3.0, 1.0, -5.0)),
    ];
    let halfway = Quat::from_axis_angle(vec3(0.6, 0.0, 0.8), 0.6);
    let expected = Affine3::from_scale_rotation_translation(
        vec3(2.0, 1.0, -2.0),
        halfway,
        vec3(2.0, -1.0, 0.0),
    );
    assert!(super::blend(&poses, 0.5, Vec3::Y).abs_diff_eq(expected, 1e-5));
}

#[test]
fn what_has_become_invalid_is_left_out_and_named() {
    let mut rig = Rig::of(|world| {
        for _ in 0..4 {
            world.spawn((ahead(0.0, 0.0, 5.0), Model::sphere(1.0), Material3::default()));
        }
        world.spawn((Light::point(3.0),));
        world.insert_resource(Environment::new().exposure(f32::NAN));
        let all = Vec::from_iter(world.read::<Entity>().with::<Model>());
        world.get_mut::<Position3>(all[0]).unwrap().x = f32::NAN;
        world.get_mut::<Material3>(all[1]).unwrap().roughness = 7.0;
        world.get_mut::<Model>(all[2]).unwrap().form = Form::Sphere { radius: -2.0 };
    });
    assert_eq!(rig.instances().len(), 1);
    let faults = Vec::from_iter(rig.0.take_faults().iter().map(Fault::to_string)).join("\n");
    for words in [
        "must be finite",
        "roughness is 7",
        "radius is -2",
        "needs a `Position3`",
        "exposure is NaN",
    ] {
        assert!(faults.contains(words), "{words:?} is not in {faults}");
    }
}

#[test]
fn a_game_with_nothing_3d_in_it_has_no_scene() {
    let (mut game_loop, mut frame) = (GameLoop::new(Game::new("Flat")).unwrap(), Frame::default());
    crate::connect(&mut game_loop);
    game_loop.present(&mut frame);
    assert!(!crate::has_scene(&frame));
    game_loop.simulation_mut().world_mut().spawn((Position3::default(), Model::sphere(1.0)));
    game_loop.present(&mut frame);
    assert!(
        crate::has_scene(&frame) && frame.layer::<Layer>().unwrap().views[0][1].entity.is_none()
    );
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut model = ModelAsset::default();
    let bone = model.add_node("bone", None, Offset3::default()).unwrap();
    let skin = model.add_skin([(bone, Affine3::IDENTITY)]).unwrap();
    let mesh = Mesh::builder([Vec3::ZERO, Vec3::X, Vec3::Y])
        .skin([[0; 4]; 3], [Vec4::X; 3])
        .build()
        .unwrap();
    model.add_part(ModelPart::new(bone, mesh, Material3::default()).skin(skin)).unwrap();
    let slide = Track::new(
        bone,
        Property::Position,
        Interpolation::Linear,
        [0.0, 1.0],
        [0.0, 0.0, 0.0, 1.0, 0.0, 0.0],
    );
    model.add_clip("slide", slide).unwrap();
    let game = Game::new("Steady").asset("rig", model).on_start(|world, ctx| {
        world.spawn((Light::sun(Vec3::NEG_Y),));
        for place in 0..300 {
            let at = ahead(0.0, 0.0, 5.0 + place as f32 / 10.0);
            let posture = Posture::new([ClipTime::new(0, 0.5, 0.5)]);
            world.spawn((at, Model::new(ctx.assets.id("rig")), posture));
            world.spawn((
                at,
                Model::capsule(0.2, 1.0).tint(Color::WHITE.opacity(0.5)),
                Light::point(2.0),
            ));
        }
    });
    let mut rig = Rig::new(game);
    (0..3).for_each(|_| rig.turn());
    assert_eq!(rig.calls(), [vec![300], vec![300], vec![300]]);
    assert_eq!(allocation_counter::measure(|| (0..5).for_each(|_| rig.turn())).count_total, 0);
}

#[test]
fn a_drawing_is_drawn_as_an_entity_in_its_pose_would_be() {
    let (turn, stretch) = (Quat::from_rotation_y(0.5), vec3(1.0, 2.0, 3.0));
    let (model, at) = (Model::sphere(1.0), ahead(1.0, 0.0, 9.0));
    let entity =
        Rig::of(move |world| _ = world.spawn((at, Rotation3(turn), Scale3(stretch), model)));
    let mut drawing = Rig::new(Game::new("Plan").present(move |_, present| {
        present.draw3(Drawing3::new(model, at.0).rotation(turn).scale(stretch));
    }));
    drawing.turn();
    let bytes = |rig: &Rig| bytemuck::cast_slice::<_, u8>(&rig.instances()).to_vec();
    assert_eq!((drawing.instances().len(), bytes(&drawing)), (1, bytes(&entity)));
}

#[test]
fn too_many_cameras_and_one_that_is_nowhere_are_reported() {
    let mut rig = Rig::of(|world| {
        (0..Camera3::MAX).for_each(|_| _ = world.spawn((Position3::default(), Camera3::default())));
        world.spawn((Camera3::default(),));
    });
    rig.turn();
    let faults = Vec::from_iter(rig.0.take_faults().iter().map(Fault::to_string)).join("\n");
    for words in ["at most 4 3D cameras", "shows nothing: it needs a `Position3`"] {
        assert!(faults.contains(words), "{words:?} is not in {faults}");
    }
}
