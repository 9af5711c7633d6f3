//! Atlases that lack a clip, come late, change or go.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use engine_anim::*;
use engine_core::*;

use crate::stage::*;

type Answer = Result<Asset, String>;

/// Answers for the atlas when the test says.
struct Post(Receiver<Answer>);

impl AssetSource for Post {
    fn request(&mut self, _: AssetId, _: &str) {}

    fn next(&mut self, _: bool) -> Option<(AssetId, Answer)> {
        Some((ATLAS, self.0.try_recv().ok()?))
    }
}

/// Whether the game holds the atlas.
#[derive(Clone)]
struct Wanted(bool);

fn awaiting(animation: Animation) -> (Stage, Sender<Answer>) {
    let hold = |world: &mut World, ctx: &mut Ctx| match world.resource() {
        Wanted(true) => ctx.assets.hold("level", ["hero.json"]),
        Wanted(false) => ctx.assets.release("level"),
    };
    let game = game().resource(Wanted(true)).on_start(hold).system(Phase::Update, hold);
    let (mut stage, (sender, receiver)) = (Stage::of(game.headless(true), (animation,)), channel());
    stage.game_loop.set_asset_source(Post(receiver));
    (stage, sender)
}

fn run_of(frames: u32) -> Atlas {
    sheet(frames, [Clip::new("run", 0..frames)])
}

#[test]
fn the_name_of_a_frame_is_a_still_clip_unless_a_clip_has_it() {
    let atlas = sheet(9, [Clip::new("2", 4..6)]);
    let mut stage = Stage::with_atlas(game(), atlas, Animation::new(ATLAS, "7"));
    assert_eq!(stage.spans(30), [(7, 30)]);
    stage.animation().play("2");
    assert_eq!(stage.spans(12), [(4, 6), (5, 6)]);
    assert_eq!((stage.faults(), stage.counter("anim.missing_clip")), (vec![], None));
}

#[test]
fn an_atlas_with_no_tags_plays_whole_at_the_durations_of_its_frames() {
    let mut atlas = sheet(2, []);
    let mut slow = AtlasFrame::new("slow", atlas.frames()[0].image, Region::new(20, 0, 10, 10));
    slow.duration_ms = Some(250.0);
    atlas.add_frame(slow).unwrap();
    let mut stage = Stage::with_atlas(game(), atlas, Animation::of(ATLAS));
    assert_eq!(stage.spans(28), [(0, 6), (1, 6), (2, 15), (0, 1)]);
    assert_eq!((stage.faults(), stage.counter("anim.missing_clip")), (vec![], None));
}

#[test]
fn a_misspelt_clip_plays_the_first_is_counted_and_is_reported_once_with_the_right_name() {
    let atlas = sheet(9, [Clip::new("idle", 2..4), Clip::new("attack", 4..9)]);
    let mut stage = Stage::with_atlas(game(), atlas, Animation::new(ATLAS, "atack"));
    assert_eq!(stage.spans(12), [(2, 6), (3, 6)]);
    assert_eq!(stage.counter("anim.missing_clip"), Some(12));
    stage.assert_one_fault(&["\"hero.json\"", "\"atack\"", "Did you mean \"attack\"?"]);
}

#[test]
fn a_clip_waits_for_its_atlas_and_then_plays_from_its_start() {
    let (mut stage, post) = awaiting(Animation::new(ATLAS, "run").once());
    assert_eq!(stage.run(30).get::<Sprite>().frame, None);
    assert!(stage.animation().is_playing());
    post.send(Ok(Asset::new(run_of(2)))).unwrap();
    assert_eq!((stage.spans(12), stage.finishes()), (vec![(0, 6), (1, 6)], vec![42]));
    assert_eq!((stage.faults(), stage.counter("anim.missing_atlas")), (vec![], None));
}

#[test]
fn an_atlas_that_fails_shows_the_placeholder_is_counted_and_still_finishes() {
    let (mut stage, post) = awaiting(Animation::new(ATLAS, "run").once());
    post.send(Err("hero.json is not there.".into())).unwrap();
    assert_eq!(stage.run(10).get::<Sprite>(), &Sprite::new(ATLAS));
    assert_eq!((stage.counter("anim.missing_atlas"), stage.finishes()), (Some(10), vec![6]));
    stage.assert_one_fault(&["is not there"]);
}

#[test]
fn what_is_no_atlas_or_has_no_frames_is_reported() {
    for asset in
        [Asset::new(Image::from_rgba(1, 1, vec![0; 4]).unwrap()), Asset::new(Atlas::default())]
    {
        let (mut stage, post) = awaiting(Animation::of(ATLAS));
        post.send(Ok(asset)).unwrap();
        assert_eq!(stage.run(3).counter("anim.missing_atlas"), Some(3));
        stage.assert_one_fault(&["\"hero.json\"", "not an atlas"]);
    }
}

#[test]
fn a_reload_keeps_the_frame_or_takes_the_last_of_fewer() {
    let (mut stage, post) = awaiting(Animation::new(ATLAS, "run"));
    post.send(Ok(Asset::new(run_of(9)))).unwrap();
    assert_eq!(stage.run(44).animation().frame(), 7);

    let moved = [Clip::new("new", [0]), Clip::new("run", 1..10).duration_ms(200.0)];
    post.send(Ok(Asset::new(sheet(10, moved)))).unwrap();
    assert_eq!(stage.spans(12), [(8, 10), (9, 2)]);

    post.send(Ok(Asset::new(run_of(2)))).unwrap();
    assert_eq!(stage.spans(10), [(1, 4), (0, 6)]);
    assert_eq!(stage.faults(), [""; 0]);
}

#[test]
fn a_released_atlas_is_freed_and_its_clips_go_on_when_it_is_back() {
    let ((mut stage, post), atlas) = (awaiting(Animation::new(ATLAS, "run")), Arc::new(run_of(4)));
    post.send(Ok(Asset::shared(atlas.clone()))).unwrap();
    stage.run(7).world_mut().insert_resource(Wanted(false));
    assert_eq!(stage.spans(21), [(1, 21)]);
    assert_eq!((Arc::strong_count(&atlas), stage.counter("anim.missing_atlas")), (1, Some(20)));

    stage.world_mut().insert_resource(Wanted(true));
    stage.run(2);
    post.send(Ok(Asset::shared(atlas))).unwrap();
    assert_eq!((stage.spans(10), stage.faults()), (vec![(1, 4), (2, 6)], vec![]));
}

#[test]
fn another_skin_goes_on_from_the_middle_of_the_frame() {
    let armoured = sheet(9, [Clip::new("idle", [0]), Clip::new("run", 5..9)]);
    let game = game().asset("armoured", armoured).on_start(|_, ctx| _ = ctx.assets.id("armoured"));
    let mut stage = Stage::with_atlas(game, run_of(4), Animation::new(ATLAS, "run"));
    stage.run(8).animation().atlas = AssetId::of("armoured");
    assert_eq!(stage.spans(10), [(6, 4), (7, 6)]);
}
