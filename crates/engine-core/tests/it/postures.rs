use std::f32::consts::PI;

use engine_core::*;

fn along_x(interpolation: Interpolation, times: &[f32], xs: &[f32]) -> Track {
    let values = Vec::from_iter(xs.iter().flat_map(|&x| [x, 0.0, 0.0]));
    Track::new(0, Property::Position, interpolation, times, values).unwrap()
}

fn model(tracks: impl IntoIterator<Item = Track>) -> ModelAsset {
    let mut model = ModelAsset::default();
    model.add_node("it", None, Offset3::at(Vec3::X * 100.0)).unwrap();
    tracks.into_iter().for_each(|track| model.add_clip("clip", [track]).unwrap());
    model
}

fn pose(model: &ModelAsset, clips: &[(u32, f32, f32)]) -> Offset3 {
    let clips = clips.iter().map(|&(clip, seconds, weight)| ClipTime::new(clip, seconds, weight));
    model.node_pose("it", &Posture::new(clips)).unwrap()
}

#[test]
fn the_three_interpolations_give_what_their_formulas_do_and_hold_their_ends() {
    let times = [1.0, 3.0, 4.0];
    // x = t³, whose slope is 3t². A Hermite spline gives a cubic back exactly.
    let cubic = [9e9, 1.0, 3.0, 27.0, 27.0, 27.0, 48.0, 64.0, 9e9];
    for (track, expected) in [
        (along_x(Interpolation::Step, &times, &[1.0, 27.0, 64.0]), [1.0, 1.0, 27.0, 27.0, 64.0]),
        (along_x(Interpolation::Linear, &times, &[1.0, 27.0, 64.0]), [1.0, 7.5, 27.0, 45.5, 64.0]),
        (along_x(Interpolation::Cubic, &times, &cubic), [1.0, 3.375, 27.0, 42.875, 64.0]),
    ] {
        let model = model([track]);
        assert_eq!(
            [0.0, 1.5, 3.0, 3.5, 9.0].map(|time| pose(&model, &[(0, time, 1.0)]).position.x),
            expected
        );
    }
}

#[test]
fn a_rotation_goes_the_short_way_at_an_even_speed() {
    let keys = [Quat::IDENTITY, -Quat::from_rotation_y(PI * 0.8)].map(|it| it.to_array()).concat();
    let model = model(Track::new(0, Property::Rotation, Interpolation::Linear, [0.0, 1.0], keys));
    assert!(
        pose(&model, &[(0, 0.25, 1.0)]).rotation.angle_between(Quat::from_rotation_y(PI * 0.2))
            < 1e-3
    );
}

#[test]
fn clips_mix_by_weight_and_what_is_lacking_is_the_rest_pose() {
    let model = model([0.0, 10.0, 40.0].map(|x| along_x(Interpolation::Step, &[0.0], &[x])));
    assert_eq!(pose(&model, &[(0, 0.0, 0.25), (1, 0.0, 0.25), (2, 0.0, 0.5)]).position.x, 22.5);
    assert_eq!(pose(&model, &[(1, 0.0, 0.5), (77, 0.0, 0.5)]).position.x, 55.0);
    assert_eq!(pose(&model, &[(1, 0.0, 3.0), (2, 0.0, 3.0)]).position.x, 25.0);
}

#[test]
fn between_ticks_a_loop_goes_on_through_its_seam_and_a_restart_is_a_cut() {
    let model = model([0, 1].map(|_| along_x(Interpolation::Linear, &[0.0, 1.0], &[0.0, 1.0])));
    let before = Posture::new([ClipTime::new(0, 0.875, 1.0)]);
    let mut now = Posture::new([ClipTime::new(0, 0.125, 1.0)]);
    let times = |now: Posture| {
        [0.25, 0.75].map(|alpha| now.blend_from(&before, alpha, &model).clips[0].seconds)
    };
    assert_eq!(times(now), [0.125; 2]);
    now.clips[0].round = 1;
    assert_eq!(times(now), [0.9375, 0.0625]);
    let other = Posture::new([ClipTime::new(1, 0.0, 1.0)]).blend_from(&before, 0.25, &model);
    assert_eq!(other.clips[..2], [ClipTime::new(1, 0.0, 0.25), ClipTime::new(0, 0.875, 0.75)]);
}

#[test]
fn the_default_clip_is_all_of_them_unless_two_move_the_same_thing() {
    let grow = Track::new(0, Property::Scale, Interpolation::Step, [2.0], [3.0; 3]).unwrap();
    let slide = along_x(Interpolation::Step, &[0.0], &[7.0]);
    let mut model = model([slide.clone(), grow]);
    let all = model.find_clip("").unwrap();
    assert_eq!(
        pose(&model, &[(all, 0.0, 1.0)]),
        Offset3::at(Vec3::X * 7.0).scale(Vec3::splat(3.0))
    );
    assert_eq!(model.clip(all).unwrap().seconds(), 2.0);
    model.add_clip("again", [slide]).unwrap();
    assert_eq!(
        (model.find_clip(""), model.find_clip("again"), model.find_clip("no")),
        (Some(0), Some(2), None)
    );
}
