//! Atlases that are made in code.

use engine_core::*;

fn sheet(count: u32) -> Atlas {
    Atlas::grid("sheet.png", GridSheet::new(uvec2(16, 24), count))
}

#[test]
fn grid_counts_its_frames_along_rows_past_the_margin_and_the_spacing() {
    let layout = GridSheet::new(uvec2(16, 24), 5).columns(3).margin(2).spacing(1);
    let atlas = Atlas::grid("sheet.png", layout.pivot(vec2(0.5, 1.0)));
    let corners: Vec<_> = atlas.frames().iter().map(|it| (it.region.x, it.region.y)).collect();
    assert_eq!(corners, [(2, 2), (19, 2), (36, 2), (2, 27), (19, 27)]);
    let last = Sprite::new(AssetId::of("sheet.png")).frame(Region::new(19, 27, 16, 24));
    assert_eq!(atlas.sprite("4"), Some(last.anchor(vec2(0.5, 1.0))));
    assert_eq!((atlas.sprite("5"), atlas.images()), (None, &["sheet.png".into()][..]));
    assert_eq!(sheet(3).frames()[2].region, Region::new(32, 0, 16, 24));
}

#[test]
#[should_panic(expected = "\"sheet.png\": frame 1024 reaches past 16384 texels")]
fn grid_that_no_image_could_hold_panics() {
    sheet(u32::MAX);
}

#[test]
fn showing_a_frame_keeps_what_the_game_set() {
    let own = Sprite::new(AssetId::of("old.png")).size(vec2(5.0, 6.0)).anchor(Vec2::ONE);
    let own = own.tint(Color::BLACK).flip_x(true).z(3.0);
    let mut sprite = own.rotated(true).trim(Trim { left: 1, ..Trim::NONE }).density(2.0);
    sheet(2).frames()[1].show(&mut sprite);
    let mut expected = own.frame(Region::new(16, 0, 16, 24));
    expected.image = AssetId::of("sheet.png");
    assert_eq!(sprite, expected);
}

#[test]
fn slice_of_a_rotated_frame_is_turned_with_it() {
    let mut atlas = Atlas::default();
    let mut frame = AtlasFrame::new("tall", atlas.add_image("a.png"), Region::new(100, 50, 20, 10));
    frame.rotated = true;
    atlas.add_frame(frame).unwrap();
    let corner = Rect { min: vec2(1.0, 0.0), max: vec2(4.0, 5.0) };
    atlas.add_slice(Slice::new("corner", [SliceKey::new(0, corner)])).unwrap();
    // A quarter turn clockwise takes the top of the picture to the right, and its left to the top.
    assert_eq!(atlas.sprite("corner").unwrap().frame, Some(Region::new(115, 51, 5, 3)));
}

#[test]
fn what_is_refused_is_named_and_changes_nothing() {
    let mut atlas = sheet(2).with_clip(Clip::new("run", 0..2));
    let before = atlas.clone();
    let (known, unknown) = (AssetId::of("sheet.png"), AssetId::of("other.png"));
    let frame = |image, width| AtlasFrame::new("new", image, Region::new(0, 0, width, 1));
    let key = |frame| SliceKey::new(frame, Rect::default());
    let refusals = [
        (atlas.add_clip(Clip::new("run", [0])), "clip \"run\": there is already one"),
        (atlas.add_clip(Clip::new("a", [2])), "it has frame 2, but the atlas has 2"),
        (atlas.add_clip(Clip::new("a", [])), "it has no frames"),
        (atlas.add_clip(Clip::new("a", [0]).fps(0.0)), "a duration is inf"),
        (atlas.add_clip(Clip::new("a", [0]).repeat(0)), "the repeat is 0"),
        (atlas.add_clip(Clip::new("a", 0..2).durations_ms([1.0])), "2 frames and 1 durations"),
        (atlas.add_frame(frame(unknown, 1)).map(drop), "frame \"new\": its image"),
        (atlas.add_frame(frame(known, 0)).map(drop), "at least one texel"),
        (atlas.add_slice(Slice::new("s", [key(1), key(0)])), "out of order"),
    ];
    for (outcome, words) in refusals {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(atlas, before);
}
