//! What a map costs a frame, and what is given back when it goes.

use std::sync::Arc;

use engine_core::*;
use engine_render_wgpu::RenderStats;
use wgpu::Backends;

use crate::gpu::Gpu;
use crate::map_stage::*;
use crate::stage::*;

const CHUNK_BYTES: u64 = 32 * 32 * 32;

fn stats(stage: &mut Stage, gpu: &mut Gpu) -> RenderStats {
    stage.pack();
    gpu.draw(&stage.frame, stage.shot).stats
}

#[test]
#[ignore = "needs a GPU"]
fn a_map_of_4096_by_4096_costs_what_one_of_a_few_screens_does_still_and_scrolling() {
    // Tiles of 6 overlap, and are drawn across chunks.
    for side in [4, 6] {
        let [small, vast] = [256, 4096].map(|count| {
            let (mut draft, mut gpu) = (Draft::default(), Gpu::new(Backends::PRIMARY));
            let tile = draft.plain(side, GREEN);
            let (mut stage, _) = draft.stage([160, 96], [layer(4, count, |_| tile)]);
            // The middle of the map is a corner of four chunks.
            let start = Vec2::splat(count as f32 * 2.0);
            let camera = stage.put(start.x, start.y, (Camera::default(),));
            let frame = |step: u32| {
                stage.tick(move_to(camera, start + vec2(step.saturating_sub(2) as f32 * 8.0, 0.0)));
                let heap = allocation_counter::measure(|| stage.pack());
                (gpu.draw(&stage.frame, stage.shot).stats, heap.bytes_total)
            };
            (0..35).map(frame).collect::<Vec<_>>()
        });
        assert_eq!(small, vast);
        let (still, heap) = vast[2];
        assert_eq!((still.tiles, still.uploaded_bytes, heap), (4 * 1024, 0, 0));
        assert_eq!(still.draw_calls, if side == 4 { 4 } else { 1 });
        assert!(vast.iter().all(|(stats, _)| stats.tiles <= 6 * 1024 && stats.chunks <= 6));
        // 256 pixels bring two columns of two chunks into view.
        let uploaded: u64 = vast[2..].iter().map(|(stats, _)| stats.uploaded_bytes).sum();
        assert!(side != 4 || uploaded == 4 * CHUNK_BYTES, "{uploaded}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_changed_tile_uploads_its_chunk_and_an_unrelated_image_uploads_none() {
    let (mut draft, mut gpu) = (Draft::default(), Gpu::new(Backends::PRIMARY));
    let (green, red) = (draft.plain(1, GREEN), draft.plain(1, RED));
    let (mut stage, map) = draft.stage([64, 64], [layer(1, 64, |_| green)]);
    assert_eq!(stats(&mut stage, &mut gpu).chunks, 4);
    stage.world().get_mut::<Map>(map).unwrap().set_tile("ground", ivec2(40, 3), red);
    assert_eq!(stats(&mut stage, &mut gpu).uploaded_bytes, CHUNK_BYTES);
    _ = stage.square(3, BLUE);
    assert_eq!(stats(&mut stage, &mut gpu).uploaded_bytes, 3 * 3 * 4);
}

#[test]
fn packing_a_map_with_animated_tiles_allocates_nothing() {
    let mut draft = Draft::default();
    let (water, foam) = (draft.plain(6, BLUE), draft.plain(6, WHITE));
    draft.tilemap.def_mut(water).unwrap().animation = vec![(water, 20), (foam, 20)];
    let mut sea = layer(4, 64, |_| water);
    sea.stamp(vec2(1.0, 1.0), water, 0.5);
    let (mut stage, _) = draft.stage([200, 200], [sea]);
    let mut frames = [Frame::default(), Frame::default(), Frame::default()];
    let mut allocations = |turn: usize| {
        stage.game_loop.step();
        allocation_counter::measure(|| stage.game_loop.present(&mut frames[turn % 3])).count_total
    };
    assert!((0..6).map(&mut allocations).sum::<u64>() > 0);
    assert_eq!((6..30).map(allocations).sum::<u64>(), 0);
}

#[test]
#[ignore = "needs a GPU"]
fn a_camera_that_jumps_across_a_map_does_not_pay_for_all_between() {
    let mut draft = Draft::default();
    let tile = draft.plain(4, GREEN);
    let (mut stage, _) = draft.stage([32, 32], [layer(4, 1024, |_| tile)]);
    let camera = stage.put(64.0, 64.0, (Camera::default(),));
    stage.tick(move_to(camera, Vec2::splat(4032.0)));
    let picture = stage.draw();
    picture.expect(0, |_, _| GREEN);
    assert_eq!(picture.stats.tiles, 1024);
}

#[test]
fn more_tiles_in_view_than_the_limit_are_reported_once() {
    let mut draft = Draft::default();
    let tile = draft.plain(1, GREEN);
    // One tile in each of 130×130 chunks, which count as 256 each.
    let mut dots = layer(1, 0, |_| MapTile::EMPTY);
    (0..130 * 130).for_each(|n| dots.set_tile(ivec2(n % 130, n / 130) * 32, tile));
    let (mut stage, _) = draft.stage([8, 8], [dots]);
    stage.put(0.0, 0.0, (Camera::default().zoom(1e-4),));
    stage.pack();
    stage.pack();
    let faults = stage.faults();
    assert!(faults.len() == 1 && faults[0].contains("more than 4194304 tiles"), "{faults:?}");
}

#[test]
#[ignore = "needs a GPU"]
fn the_buffers_of_a_map_are_given_back_when_it_goes() {
    let (mut draft, mut gpu) = (Draft::default(), Gpu::new(Backends::PRIMARY));
    let tile = draft.plain(1, GREEN);
    let (mut stage, map) = draft.stage([64, 64], [layer(1, 64, |_| tile)]);
    let with = stats(&mut stage, &mut gpu);
    stage.world().despawn(map);
    let without = stats(&mut stage, &mut gpu);
    assert_eq!((with.chunks, without.chunks), (4, 0));
    assert!(with.held_bytes - without.held_bytes >= 4 * CHUNK_BYTES);
}

#[test]
#[ignore = "needs a GPU"]
fn pages_are_given_back_though_the_image_that_stays_was_in_the_last() {
    let mut draft = Draft::default();
    let (last, mut gpu) = (AssetId::of("last"), Gpu::new(Backends::PRIMARY));
    let tile = draft.tilemap.add_tile(TileDef::new(last, Region::new(0, 0, 8, 8)));
    let (mut stage, _) = draft.stage([8, 8], [layer(8, 1, |_| tile)]);
    // Two of these do not fit in a page.
    let large = Arc::new(paint(1025, 1025, |_, _| RED));
    let others: Vec<_> = (0..5).map(|_| stage.image(large.clone()).image).collect();
    stage.pack();
    stage.show(move |present| present.images.insert(last, paint(1025, 1025, noise)));
    let full = stats(&mut stage, &mut gpu);
    assert!(full.images == 6 && full.pages >= 6, "{full:?}");

    stage.show(move |present| others.iter().for_each(|&id| present.images.remove(id)));
    let freed = stats(&mut stage, &mut gpu);
    assert_eq!((freed.images, freed.pages, freed.held_bytes >> 20), (1, 1, 16));
    assert_eq!(Arc::strong_count(&large), 1);
    gpu.draw(&stage.frame, stage.shot).expect(0, noise);
}
