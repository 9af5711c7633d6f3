//! 3D animation: clips of each interpolation that fade into each other, a child that is held by an
//! animated node, and a camera that follows it and casts rays.

use engine_anim::{Anim3, Animation3, Orbit};
use engine_core::*;

use crate::digest::Digest;

const CLIPS: [(&str, Interpolation, usize); 3] = [
    ("step", Interpolation::Step, 1),
    ("linear", Interpolation::Linear, 1),
    ("cubic", Interpolation::Cubic, 3),
];

pub(crate) fn hash() -> u64 {
    let (mut simulation, mut digest) = (Simulation::new(game()).unwrap(), Digest::new());
    digest.play_to(&mut simulation, 1500);
    assert!(simulation.world().read::<&Velocity3>().first().unwrap().length() > 0.0);
    digest.0
}

fn rig() -> Result<ModelAsset, ModelError> {
    let (mut rig, mut rng) = (ModelAsset::default(), Rng::new(3));
    let arm = rig.add_node("arm", None, Offset3::at(Vec3::Y))?;
    rig.add_node("hand", Some(arm), Offset3::at(vec3(0.7, 0.1, 0.3)))?;
    for (name, interpolation, each) in CLIPS {
        let mut track = |property, width: usize| {
            let values = Vec::from_iter((0..4 * each * width).map(|_| rng.range(-1.0f32..1.0)));
            Track::new(arm, property, interpolation, [0.0, 0.31, 0.77, 1.13], values)
        };
        rig.add_clip(name, [track(Property::Position, 3)?, track(Property::Rotation, 4)?])?;
    }
    Ok(rig)
}

pub(crate) fn game() -> Game {
    let game = Game::new("Carousel").asset("rig", rig().unwrap()).on_start(build);
    game.system(Phase::Update, ride).plugin(Anim3::default())
}

fn build(world: &mut World, ctx: &mut Ctx) {
    let base =
        world.spawn((Position3(Vec3::Y * 3.0), Rotation3::default(), Scale3(vec3(-1.3, 1.3, 1.3))));
    world.insert(base, Animation3::new(ctx.assets.id("rig"), "linear").fade(0.37));
    let held = world.spawn_child(base, (Offset3::default(), Velocity3::default()));
    world.spawn((Camera3::default(), Orbit::following(held, 6.1).smoothing(0.23).trail(0.9)));
}

fn ride(world: &mut World, ctx: &mut Ctx) {
    let ground = ctx.view3(world).ray(vec2(311.0, 577.0)).on_ground(-20.0);
    let (animation, turn, posture) =
        world.query::<(&mut Animation3, &mut Rotation3, Option<&Posture>)>().first().unwrap();
    if ctx.time.tick().is_multiple_of(17) {
        animation.play(CLIPS[ctx.rng.range(0..CLIPS.len())].0).speed = ctx.rng.range(0.3..2.0);
    }
    *turn = Rotation3::looking(Vec2::from_angle(ctx.time.seconds()).extend(0.6));
    let rig = ctx.assets.get::<ModelAsset>(animation.model).unwrap();
    let hand = rig.node_pose("hand", &posture.copied().unwrap_or_default()).unwrap();
    let (offset, sum) = world.query::<(&mut Offset3, &mut Velocity3)>().first().unwrap();
    (*offset, sum.0) = (hand, sum.0 + ground.unwrap_or_default());
}
