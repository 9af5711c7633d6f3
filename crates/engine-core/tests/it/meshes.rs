use std::f32::consts::PI;

use engine_core::*;

#[test]
fn each_primitive_is_closed_faces_outwards_and_has_its_volume() {
    for (mesh, volume) in [
        (Mesh::cuboid(vec3(1.0, 2.0, 3.0)), 6.0),
        (Mesh::sphere(2.0), 32.0 / 3.0 * PI),
        (Mesh::cylinder(2.0, 3.0), 12.0 * PI),
        (Mesh::cone(2.0, 3.0), 4.0 * PI),
        (Mesh::capsule(1.0, 3.0), (3.0 + 4.0 / 3.0) * PI),
        (Mesh::torus(3.0, 1.0), 6.0 * PI * PI),
    ] {
        let (mesh, mut sum) = (mesh.unwrap(), 0.0);
        for triangle in mesh.indices().as_chunks::<3>().0 {
            // From a point off every axis, so that a hole would show.
            let [a, b, c] = triangle.map(|it| mesh.positions()[it as usize] - vec3(7.0, 5.0, 3.0));
            sum += a.dot(b.cross(c)) / 6.0;
            let face = (b - a).cross(c - a).normalize();
            assert!(
                triangle.iter().all(|&it| mesh.normals()[it as usize].dot(face) > 0.95),
                "{mesh:?}"
            );
        }
        assert!((0.96..1.0001).contains(&(sum / volume)), "{mesh:?} holds {sum}, not {volume}");
    }
}

#[test]
fn missing_normals_are_flat_unless_asked_to_be_smooth_and_zero_ones_are_mended() {
    let roof =
        || Mesh::builder([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]).indices([0, 1, 2, 0, 3, 1]);
    let flat = roof().uvs([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]).build().unwrap();
    assert_eq!(flat.normals(), [[Vec3::Z; 3], [Vec3::Y; 3]].concat());
    assert_eq!(flat.uvs()[3..], [Vec2::ZERO, Vec2::ONE, Vec2::X]);
    assert!(
        roof().smooth().build().unwrap().normals()[0]
            .abs_diff_eq(vec3(0.0, 1.0, 1.0).normalize(), 1e-6)
    );
    let mended = roof().normals([Vec3::X * 2.0, Vec3::X, Vec3::NAN, Vec3::ZERO]).build().unwrap();
    assert_eq!(mended.normals(), [Vec3::X, Vec3::X, Vec3::Z, Vec3::Y]);
}

#[test]
fn a_bad_mesh_says_what_is_wrong() {
    let three = || Mesh::builder([Vec3::ZERO, Vec3::X, Vec3::Y]);
    for (mesh, words) in [
        (
            three().indices([0, 1, 2, 0, 1, 3]),
            "triangle 1 has the index 3, which is out of range: there are 3",
        ),
        (three().indices([0, 1]), "2 corners"),
        (three().uvs([Vec2::ZERO]), "1 UVs for 3 positions"),
        (three().skin([[0; 4]; 3], []), "0 weights for 3 positions"),
        (three().skin([[0; 4]; 3], [Vec4::X, Vec4::NEG_X, Vec4::X]), "not negative, and vertex 1"),
        (Mesh::builder([Vec3::ZERO, Vec3::X, Vec3::NAN]), "positions must be finite, and vertex 2"),
    ] {
        let error = mesh.build().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_ray_and_a_point_on_the_screen_are_each_others_inverse() {
    for camera in [Camera3::perspective(PI / 2.0), Camera3::orthographic(20.0).range(0.1, 50.0)] {
        let mut world = World::new();
        world.spawn((Position3(Vec3::Y * 10.0), Rotation3::looking(Vec3::NEG_Y), camera));
        let view = View3::of(&world, vec2(400.0, 200.0));
        // Either lens shows 40 by 20 m of the ground, with -z at the top.
        let corner = view.ray(vec2(400.0, 0.0)).on_ground(0.0).unwrap();
        assert!(corner.abs_diff_eq(vec3(20.0, 0.0, -10.0), 1e-3), "{corner}");
        assert!(
            view.to_screen(vec3(-10.0, 0.0, 5.0)).unwrap().abs_diff_eq(vec2(100.0, 150.0), 1e-2)
        );
        assert_eq!(
            (view.to_screen(Vec3::Y * 11.0), view.ray(Vec2::ZERO).on_ground(12.0)),
            (None, None)
        );
    }
}

#[test]
fn a_ray_misses_what_is_beside_or_behind_it() {
    let ray = Ray3 { origin: Vec3::ZERO, direction: Vec3::X };
    for (center, hit) in [
        (Vec3::X * 5.0, Some(4.0)),
        (Vec3::ZERO, Some(0.0)),
        (Vec3::X * -5.0, None),
        (vec3(5.0, 1.1, 0.0), None),
    ] {
        assert_eq!(ray.hit_bounds(Bounds3::centered(center, Vec3::splat(2.0))), hit);
        assert_eq!(ray.hit_sphere(center, 1.0), hit);
    }
}

#[test]
fn of_two_cameras_in_one_place_the_first_is_drawn_and_gives_the_rays() {
    let (mut world, screen) = (World::new(), vec2(100.0, 100.0));
    let right = Camera3::default().viewport(Rect { min: vec2(0.5, 0.0), max: Vec2::ONE });
    let cameras =
        [Camera3::default(), Camera3::default(), right, Camera3::default().order(1).overlay(true)];
    let [first, _, right, gun] = cameras.map(|it| Some(world.spawn((Position3::default(), it))));
    assert_eq!(Vec::from_iter(View3::all(&world, screen).map(|it| it.entity)), [first, right, gun]);
    assert_eq!(
        [10.0, 90.0].map(|x| View3::under(&world, screen, vec2(x, 5.0)).entity),
        [first, right]
    );
}
