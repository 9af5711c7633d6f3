use engine_core::*;
use wgpu::{Backends, TextureFormat};

use crate::stage::*;

/// A strip from (0, 0) to (1, 1), whose top follows a joint that a clip moves 2 m up in a second.
fn stretcher() -> ModelAsset {
    let mut model = ModelAsset::default();
    let base = model.add_node("base", None, Offset3::default()).unwrap();
    let top = model.add_node("top", Some(base), Offset3::at(Vec3::Y)).unwrap();
    // The place of a skinned mesh's own node plays no part.
    let holder = model.add_node("holder", None, Offset3::at(Vec3::X * 50.0)).unwrap();
    let skin = model
        .add_skin([(base, Affine3::IDENTITY), (top, Affine3::from_translation(Vec3::NEG_Y))])
        .unwrap();
    let mesh = Mesh::builder([Vec3::ZERO, Vec3::X, vec3(1.0, 1.0, 0.0), Vec3::Y])
        .indices([0, 1, 2, 0, 2, 3]);
    let mesh = mesh.skin([[0, 1, 0, 0]; 4], [Vec4::X, Vec4::X, Vec4::Y, Vec4::Y]).build().unwrap();
    model.add_part(ModelPart::new(holder, mesh, Material3::unlit(RED)).skin(skin)).unwrap();
    let flag = Mesh::cuboid(Vec3::ONE).unwrap();
    let beside = model.add_node("flag", Some(top), Offset3::at(Vec3::X * 2.5)).unwrap();
    model.add_part(ModelPart::new(beside, flag, Material3::unlit(GREEN))).unwrap();
    let rise = Track::new(
        top,
        Property::Position,
        Interpolation::Linear,
        [0.0, 1.0],
        [0.0, 1.0, 0.0, 0.0, 3.0, 0.0],
    );
    model.add_clip("rise", rise).unwrap();
    model
}

fn at(seconds: f32) -> Posture {
    Posture::new([ClipTime::new(0, seconds, 1.0)])
}

#[test]
#[ignore = "needs a GPU"]
fn a_skin_and_a_rigid_part_follow_their_nodes_between_ticks() {
    let game = Game::new("Rig").asset("it", stretcher()).on_start(|world, ctx| {
        world.spawn((Position3::default(), Model::new(ctx.assets.id("it")), at(0.0)));
    });
    let mut stage = Stage::of(game.system(Phase::Update, |world, _| {
        world.query::<&mut Posture>().for_each(|it| *it = at(1.0))
    }));
    stage.game_loop.step();
    for (alpha, top) in [(0.0, 24), (0.5, 16), (1.0, 8)] {
        let picture = stage.picture_at(alpha);
        assert_eq!(picture.bounds(RED), Some([32, top, 40, 32]));
        assert_eq!(picture.bounds(GREEN), Some([48, top - 4, 56, top + 4]));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_crowd_in_many_poses_is_one_call_a_part_and_is_culled_by_its_poses() {
    let (mut stage, id) = Stage::with(stretcher());
    // Below the picture, and more joints than one row of their texture holds.
    for _ in 0..600 {
        stage.world().spawn((Position3(vec3(-4.0, -6.0, 0.0)), Model::new(id), at(0.75)));
    }
    stage.world().spawn((Position3(vec3(0.0, -6.0, 0.0)), Model::new(id), at(0.0)));
    stage.world().spawn((Position3(vec3(0.0, -6.0, 0.0)), Model::new(id)));
    stage.world().spawn((Position3(vec3(0.0, -6.0, 0.0)), Model::new(id), at(1.0)));
    let picture = stage.picture();
    assert_eq!((picture.stats.draw_calls, picture.stats.instances), (2, 2 * 601));
    assert_eq!(picture.bounds(RED), Some([0, 56, 40, 64]));
    picture.expect([4, 58], Color::BLACK, 0);
}

#[test]
#[ignore = "needs a GPU"]
fn a_tint_multiplies_the_files_materials_and_a_material_replaces_them() {
    let (mut stage, id) = Stage::with(stretcher());
    let entity = stage.world().spawn((
        Position3::default(),
        Scale3(vec3(-1.0, 1.0, 1.0)),
        Model::new(id).tint(Color::hex(0x80ffff)),
    ));
    let picture = stage.picture();
    assert_eq!(
        [Color::hex(0x800000), GREEN].map(|it| picture.bounds(it)),
        [Some([24, 24, 32, 32]), Some([8, 20, 16, 28])]
    );
    stage.world().insert(entity, Material3::unlit(BLUE));
    assert_eq!(stage.picture().bounds(BLUE), Some([8, 20, 32, 32]));
}

#[test]
#[ignore = "needs a GPU"]
fn each_primitive_has_its_size_and_its_outline() {
    use std::f32::consts::PI;
    for (model, area) in [
        (Model::cuboid(vec3(4.0, 6.0, 1.0)), 24.0),
        (Model::cylinder(2.0, 6.0), 24.0),
        (Model::cone(2.0, 6.0), 12.0),
        (Model::capsule(2.0, 2.0), 8.0 + 4.0 * PI),
        (Model::sphere(3.0), 9.0 * PI),
    ] {
        let mut stage = Stage::of(Game::new("Drawn").present(move |_, present| {
            present.draw3(Drawing3::new(model, Vec3::ZERO).material(Material3::unlit(RED)));
        }));
        let picture = stage.picture();
        let covered = picture.pixels.iter().filter(|&&it| it == RED).count() as f32 / 64.0;
        assert!((covered / area - 1.0).abs() < 0.02, "{model:?} covers {covered}");
        assert_eq!(picture.bounds(RED).unwrap()[3], 56);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_mesh_of_over_65535_vertices_is_drawn_whole_with_its_colours() {
    let unused = std::iter::repeat_n(Vec3::ZERO, 65_534);
    let corners = [vec3(-4.0, -4.0, 0.0), vec3(12.0, -4.0, 0.0), vec3(-4.0, 12.0, 0.0)];
    let mesh = Mesh::builder(unused.chain(corners)).indices(65_534..65_537).smooth();
    let (mut stage, id) =
        Stage::with(mesh.colors(vec![Color::hex(0x4080c0); 65_537]).build().unwrap());
    stage.world().spawn((Position3::default(), Model::new(id), Material3::unlit(Color::WHITE)));
    assert_eq!(stage.picture().bounds(Color::hex(0x4080c0)), Some([0, 0, 64, 64]));
}

#[test]
#[ignore = "needs a GPU"]
fn meshes_and_maps_are_sent_once_freed_with_their_owners_and_survive_a_new_device() {
    const ID: AssetId = AssetId::of("made");
    let mut stage = Stage::of(Game::new("Dig").present(|_, present| match present.time.tick() {
        1 | 3 => {
            let side = present.time.tick() as f32;
            present.meshes().insert(ID, Mesh::cuboid(Vec3::splat(side)).unwrap());
            present.images.insert(ID, Image::from_rgba(1, 1, vec![0, 255, 0, 255]).unwrap());
        }
        4 => {
            present.meshes().remove(ID);
            present.images.remove(ID);
        }
        _ => {}
    }));
    stage.world().spawn((
        Position3::default(),
        Model::new(ID),
        Material3::unlit(Color::WHITE).color_map(ID),
    ));
    let mut gpu = Gpu::new(Backends::PRIMARY);
    for (left, held, is_sent) in
        [(Some(28), 1, true), (Some(28), 1, false), (Some(20), 1, true), (None, 0, false)]
    {
        stage.game_loop.step();
        stage.game_loop.present(&mut stage.frame);
        // What is gone is freed without a drawing too, and what is new is not sent.
        let idle = gpu.2.idle();
        assert_eq!([idle.meshes, idle.textures], [u32::from(left.is_some() && !is_sent); 2]);
        let picture = gpu.draw(&stage.frame, 1.0, TextureFormat::Rgba8Unorm);
        assert_eq!(picture.bounds(GREEN).map(|it| it[0]), left);
        assert_eq!(
            (picture.stats.meshes, picture.stats.textures, picture.stats.uploaded_bytes > 0),
            (held, held, is_sent)
        );
        if left.is_some() && !is_sent {
            let again =
                Gpu::new(Backends::PRIMARY).draw(&stage.frame, 1.0, TextureFormat::Rgba8Unorm);
            assert!(again.pixels == picture.pixels);
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn what_is_loading_is_not_drawn_and_what_is_wrong_is_a_placeholder_and_a_fault() {
    let (mut stage, words) = Stage::with(String::from("no mesh"));
    let entity = stage.world().spawn((
        Position3::default(),
        Scale3::uniform(4.0),
        Model::new(AssetId::of("late.glb")),
    ));
    stage.wall(Vec3::ZERO, 8.0, Material3::unlit(RED).color_map(AssetId::of("late.png")));
    assert_eq!(stage.picture().stats.instances, 0);
    stage.world().insert(entity, Model::new(words));
    assert_eq!(stage.picture().bounds(Color::hex(0xff00ff)), Some([16, 16, 48, 48]));
    let faults = stage.game_loop.take_faults();
    assert!(
        faults.len() == 1 && faults[0].to_string().contains("\"it\", which is no model or mesh"),
        "{faults:?}"
    );
}
