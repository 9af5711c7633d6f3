use engine_core::*;
use engine_world::*;
use proptest::prelude::*;

fn any_grid() -> impl Strategy<Value = ChunkGrid> {
    let size = prop_oneof![0.1..300.0_f32, Just(16.0)];
    (size, 0..3_usize).prop_map(|(size, kind)| {
        [ChunkGrid::flat, ChunkGrid::columns, ChunkGrid::cubes][kind](size).unwrap()
    })
}

proptest! {
    #[test]
    fn a_chunk_begins_at_its_corner_on_either_side_of_zero(size in 0.1..300.0_f32, numbers in [-99_999..99_999, -9..9, -1..1]) {
        let (grid, chunk) = (ChunkGrid::cubes(size).unwrap(), Chunk::from(numbers));
        let corner = grid.corner_of(chunk);
        prop_assert_eq!((grid.chunk_at(corner), grid.local(corner)), (chunk, Vec3::ZERO));
        prop_assert_eq!(grid.chunk_at(grid.center_of(chunk)), chunk);
        prop_assert_eq!(grid.chunk_at(corner.map(f32::next_down)), chunk.offset(IVec3::NEG_ONE));
    }

    #[test]
    fn the_chunks_within_a_radius_are_those_of_brute_force(grid in any_grid(), at in [-6..6, -6..6, -6..6], reach in 0..10, shift in prop_oneof![Just(0.0), 0.0..0.5_f32]) {
        let (point, radius) = ((IVec3::from(at).as_vec3() / 2.0 + shift) * grid.size(), reach as f32 / 2.0 * grid.size());
        let cut = grid.corner_of(Chunk::new(1, 1, 1)).map(|it| it.min(1e-3) * 1e3).round().as_ivec3();
        let all = (-9..9).flat_map(|x| (-9..9).flat_map(move |y| (-9..9).map(move |z| ivec3(x, y, z))));
        let all = all.filter(|&it| it * cut == it).map(|it| Chunk::from(it.to_array()));
        let near = Vec::from_iter(all.map(|it| (it, grid.distance(point, it))).filter(|it| it.1 <= radius));
        prop_assert_eq!(&Vec::from_iter(grid.within(point, radius).unwrap()), &near);
        for (chunk, distance) in near {
            let gap = point - point.clamp(grid.corner_of(chunk), grid.corner_of(chunk.offset(IVec3::ONE)));
            prop_assert!(((gap * cut.as_vec3()).length() - distance).abs() < 1e-3);
        }
    }
}

#[test]
fn negative_coordinates_round_down() {
    let point = vec3(-0.001, -16.0, -16.5);
    let grids = [ChunkGrid::flat, ChunkGrid::columns, ChunkGrid::cubes].map(|it| it(16.0).unwrap());
    assert_eq!(
        grids.map(|it| it.chunk_at(point)),
        [[-1, -1, 0], [-1, 0, -2], [-1, -1, -2]].map(Chunk::from)
    );
    assert_eq!(
        grids[1].rect(Chunk::new(-1, 0, -2)),
        Rect { min: vec2(-16.0, -32.0), max: vec2(0.0, -16.0) }
    );
    assert_eq!(grids[0].chunk_at(vec2(-0.0, 0.0)), Chunk::flat(0, 0));
    assert_eq!(
        Chunk::of_voxel(ivec3(-16, -17, i32::MIN), 16),
        Ok((Chunk::new(-1, -2, -(1 << 27)), ivec3(0, 15, 0)))
    );
}

#[test]
fn no_size_or_radius_hangs() {
    for size in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(
            ChunkGrid::flat(size).unwrap_err().to_string().contains(&format!("a size of {size}"))
        );
    }
    assert_eq!(Chunk::of_tile(IVec2::ONE, 0), Err(ChunkError::Size(0.0)));
    let grid = ChunkGrid::cubes(1.0).unwrap();
    for radius in [1e4, f32::MAX, f32::INFINITY, f32::NAN, -1.0] {
        assert!(matches!(grid.within(Vec3::ZERO, radius).err(), Some(ChunkError::Radius(_))));
    }
    assert_eq!(grid.within(Vec3::NAN, 1.0).err(), Some(ChunkError::NotFinite));
    assert_eq!(grid.within(Vec3::MAX, 5.0).unwrap().count(), 0);
    assert_eq!(grid.chunk_at(Vec2::MIN), Chunk::flat(-1_000_000_000, -1_000_000_000));
}
