use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use engine_core::*;

use crate::support::*;

/// Answers only when waited for or released. A name that starts with "missing" fails.
#[derive(Clone, Default)]
pub(crate) struct Source(Arc<Mutex<Shelf>>);

#[derive(Default)]
struct Shelf {
    asked: Vec<String>,
    pending: VecDeque<(AssetId, String)>,
    released: bool,
}

impl AssetSource for Source {
    fn request(&mut self, id: AssetId, name: &str) {
        let mut shelf = self.0.lock().unwrap();
        shelf.asked.push(name.into());
        shelf.pending.push_back((id, name.into()));
    }

    fn next(&mut self, wait: bool) -> Option<(AssetId, Result<Asset, String>)> {
        let mut shelf = self.0.lock().unwrap();
        let (id, name) = (wait || shelf.released).then(|| shelf.pending.pop_front())??;
        let image = Asset::new(Image::from_rgba(2, 1, vec![255; 8]).unwrap());
        Some((id, if name.starts_with("missing") { Err(format!("no {name}")) } else { Ok(image) }))
    }
}

fn asking_for(name: &'static str) -> Game {
    game().system(Phase::Update, move |world, ctx| {
        let id = ctx.assets.id(name);
        note(world, ctx.assets.size(id));
    })
}

fn with_source(game: Game, wait: bool) -> (GameLoop, Source) {
    let (mut game_loop, source) = (running(game), Source::default());
    game_loop.set_asset_source(source.clone());
    game_loop.wait_for_assets(wait);
    (game_loop, source)
}

const LOADED: Option<Vec2> = Some(vec2(2.0, 1.0));

#[test]
fn live_play_never_waits_and_a_headless_run_has_the_asset_a_tick_later() {
    let (mut live, source) = with_source(asking_for("./art//a.png"), false);
    live.advance(ms(30));
    source.0.lock().unwrap().released = true;
    live.advance(ms(10));
    assert_eq!(notes::<Option<Vec2>>(live.simulation()), [None, None, None, LOADED]);
    assert_eq!(source.0.lock().unwrap().asked, ["art/a.png"]);

    let (mut headless, _) = with_source(asking_for("a.png"), true);
    headless.advance(ms(30));
    assert_eq!(notes::<Option<Vec2>>(headless.simulation()), [None, LOADED, LOADED]);
}

#[test]
fn an_asset_is_loaded_once_across_a_restore_and_a_swap() {
    let (mut game_loop, source) = with_source(asking_for("a.png"), true);
    let start = game_loop.simulation().snapshot();
    game_loop.advance(ms(20));
    game_loop.simulation_mut().restore(&start);
    game_loop.advance(ms(20));
    assert_eq!(notes::<Option<Vec2>>(game_loop.simulation()), [None, LOADED]);
    game_loop.swap(asking_for("a.png")).unwrap();
    game_loop.advance(ms(20));
    assert_eq!(notes::<Option<Vec2>>(game_loop.simulation()), [None, LOADED]);
    assert_eq!(source.0.lock().unwrap().asked.len(), 1);
}

#[test]
fn a_missing_asset_is_one_fault_and_a_placeholder() {
    let ((mut game_loop, _), mut frame) =
        (with_source(asking_for("missing.png"), true), Frame::default());
    game_loop.advance(ms(100));
    game_loop.present(&mut frame);
    let id = AssetId::of("missing.png");
    assert_eq!(game_loop.simulation().assets().state(id), AssetState::Failed);
    assert!(frame.images.get(id).unwrap().image.is_none());
    assert_eq!(
        Vec::from_iter(game_loop.take_faults().iter().map(Fault::to_string)),
        ["no missing.png"]
    );
}

#[test]
fn every_frame_holds_every_image_so_a_skipped_one_loses_nothing() {
    let (mut game_loop, _) =
        with_source(game().present(|_, present| _ = present.assets.id("a.png")), true);
    let (mut skipped, mut drawn) = (Frame::default(), Frame::default());
    game_loop.present(&mut skipped);
    game_loop.present(&mut drawn);
    assert!(skipped.images.get(AssetId::of("a.png")).is_some());
    assert_eq!(
        (drawn.images.iter().count(), drawn.images.version()),
        (1, skipped.images.version())
    );
}

#[test]
fn names_are_normalised_without_losing_what_matters() {
    let mut table = AssetTable::default();
    let cases = [
        (".\\a\\./b.png", "a/b.png"),
        ("/srv//ü.png", "/srv/ü.png"),
        ("../.hidden./a", "../.hidden./a"),
        ("https://host/a.png", "https://host/a.png"),
    ];
    for (name, normal) in cases {
        let id = table.id(name);
        assert_eq!((id, table.name(id)), (AssetId::of(normal), Some(normal)));
    }
}

#[test]
fn every_missing_asset_is_reported_however_many_there_are() {
    let ask = |_: &mut World, ctx: &mut Ctx| {
        (0..100).for_each(|n| _ = ctx.assets.id(&format!("missing{n}")))
    };
    let (mut game_loop, _) = with_source(game().on_start(ask), true);
    game_loop.step();
    assert_eq!(game_loop.take_faults().len(), 100);
}

#[test]
fn a_loaded_game_gets_its_images_and_hears_of_one_that_has_changed() {
    let (mut first, _) = with_source(asking_for("a.png"), true);
    first.advance(ms(20));
    let mut value = first.simulation().record().unwrap().into_value();

    let (mut same, source) = with_source(game(), true);
    let record = Record::from_value(value.clone()).unwrap();
    same.simulation_mut().load(&record, &Load::strict()).unwrap();
    assert_eq!(same.simulation().assets().size(AssetId::of("a.png")), LOADED);
    same.present(&mut Frame::default());
    assert_eq!(source.0.lock().unwrap().asked, ["a.png"]);

    value.set("assets", Value::of(&[("a.png", AssetState::Failed)]).unwrap());
    let (mut mended, _) = with_source(game(), true);
    mended.simulation_mut().load(&Record::from_value(value).unwrap(), &Load::strict()).unwrap();
    mended.advance(ms(10));
    assert_eq!(mended.simulation().assets().size(AssetId::of("a.png")), LOADED);
}
