//! Assets with content: how they arrive, change, are saved and are freed.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use engine_core::*;

use crate::support::*;

/// Files by name, and what has been done with them.
#[derive(Clone, Default)]
pub(crate) struct Disk(Arc<Mutex<Files>>);

#[derive(Default)]
pub(crate) struct Files {
    files: BTreeMap<String, Asset>,
    /// These are answered only when waited for.
    pub(crate) slow: Vec<&'static str>,
    pending: VecDeque<String>,
    pub(crate) asked: Vec<String>,
    released: Vec<String>,
}

impl Disk {
    /// Two levels that share an image, and a number.
    pub(crate) fn stocked() -> Self {
        let (disk, image) = (Self::default(), || Image::from_rgba(1, 1, vec![9; 4]).unwrap());
        disk.put("cave", Asset::new(1_u32).with_images(["rock.png", "sky.png"]));
        disk.put("hill", Asset::new(2_u32).with_images(["sky.png"]));
        disk.put("speed", Asset::new(5_u32));
        disk.put("rock.png", Asset::new(image()));
        disk.put("sky.png", Asset::new(image()));
        disk
    }

    pub(crate) fn files(&self) -> std::sync::MutexGuard<'_, Files> {
        self.0.lock().unwrap()
    }

    pub(crate) fn put(&self, name: &str, asset: Asset) {
        self.files().files.insert(name.into(), asset);
    }

    pub(crate) fn notice(&self, name: &str) {
        self.files().pending.push_back(name.into());
    }

    pub(crate) fn serve(&self, game: Game) -> GameLoop {
        let mut game_loop = running(game);
        game_loop.set_asset_source(self.clone());
        game_loop
    }
}

impl AssetSource for Disk {
    fn request(&mut self, _: AssetId, name: &str) {
        self.files().asked.push(name.into());
        self.notice(name);
    }

    fn release(&mut self, _: AssetId, name: &str) {
        self.files().released.push(name.into());
    }

    fn next(&mut self, wait: bool) -> Option<(AssetId, Result<Asset, String>)> {
        let mut files = self.files();
        let at = files.pending.iter().position(|name| wait || !files.slow.contains(&&**name))?;
        let name = files.pending.remove(at)?;
        Some((AssetId::of(&name), files.files.get(&name).cloned().ok_or(format!("no {name}"))))
    }
}

/// Does what a message says: `hold` or `release` a level under its own name, or `retry`.
pub(crate) fn obedient() -> Game {
    game().system(Phase::Update, |_, ctx| {
        for message in ctx.messages {
            match (&*message.name, message.value.as_str().unwrap_or_default()) {
                ("hold", level) => ctx.assets.hold(level, [level]),
                ("release", level) => ctx.assets.release(level),
                _ => ctx.assets.retry(),
            }
        }
    })
}

pub(crate) fn order(game_loop: &mut GameLoop, what: &'static str, level: &'static str) {
    game_loop.handle().dispatch(Message::new(what).with(level)).unwrap();
    game_loop.advance(ms(20));
}

pub(crate) fn drawn(game_loop: &mut GameLoop) -> Vec<&'static str> {
    let mut frame = Frame::default();
    game_loop.present(&mut frame);
    let is_drawn =
        |name: &&str| frame.images.get(AssetId::of(name)).is_some_and(|it| it.image.is_some());
    ["rock.png", "sky.png"].into_iter().filter(is_drawn).collect()
}

fn reading_speed() -> Game {
    game().system(Phase::Update, |world, ctx| {
        let speed = ctx.assets.load::<u32>("speed").copied();
        note(world, (speed, ctx.assets.reloaded(AssetId::of("speed"))));
    })
}

fn speeds(game_loop: &GameLoop) -> Vec<(Option<u32>, bool)> {
    notes(game_loop.simulation())
}

#[test]
fn releasing_a_scope_frees_what_no_other_holds() {
    let disk = Disk::stocked();
    let mut game_loop = disk.serve(obedient());
    order(&mut game_loop, "hold", "cave");
    order(&mut game_loop, "hold", "hill");
    assert_eq!(drawn(&mut game_loop), ["rock.png", "sky.png"]);

    order(&mut game_loop, "release", "cave");
    assert_eq!(drawn(&mut game_loop), ["sky.png"]);
    assert_eq!(game_loop.simulation().assets().get::<u32>(AssetId::of("cave")), None);
    disk.files().released.sort();
    assert_eq!(disk.files().released, ["cave", "rock.png"]);

    order(&mut game_loop, "release", "hill");
    assert_eq!(drawn(&mut game_loop), [""; 0]);
    let cave = disk.files().files["cave"].share::<u32>().unwrap();
    assert_eq!(Arc::strong_count(&cave), 2, "the disk's and ours");
}

#[test]
fn what_the_game_asked_for_first_outlasts_a_scope_and_what_it_asked_for_second_does_not() {
    let game = obedient().on_start(|_, ctx| {
        ctx.assets.id("hill");
        ctx.assets.hold("cave", ["hill", "cave"]);
        ctx.assets.id("cave");
    });
    let mut game_loop = Disk::stocked().serve(game);
    let record = game_loop.simulation().record().unwrap();
    let record = Record::from_value(record.into_value()).unwrap();
    game_loop.simulation_mut().load(&record, &Load::strict()).unwrap();
    order(&mut game_loop, "release", "cave");
    let assets = game_loop.simulation().assets();
    assert_eq!(["hill", "cave"].map(|it| assets.get::<u32>(AssetId::of(it))), [Some(&2), None]);
}

#[test]
fn a_scene_takes_its_scope_with_it_and_a_restart_loads_nothing_again() {
    let cave = Scene::new("cave").on_enter(|_, ctx| ctx.assets.hold("cave", ["cave"]));
    let game = game().scene(cave).scene(Scene::new("menu")).start_in("cave");
    let game = game.system(Phase::Update, |_, ctx| match ctx.time.tick() {
        3 => ctx.scenes.replace("cave"),
        6 => ctx.scenes.replace("menu"),
        _ => {}
    });
    let disk = Disk::stocked();
    let mut game_loop = disk.serve(game);
    game_loop.advance(ms(50));
    assert_eq!((drawn(&mut game_loop).len(), disk.files().asked.len()), (2, 3));
    game_loop.advance(ms(10));
    assert_eq!((drawn(&mut game_loop).len(), disk.files().released.len()), (0, 3));
}

#[test]
fn a_scene_that_restarts_keeps_what_its_loading_screen_held_and_still_frees_it_later() {
    let loading = Scene::new("loading").system(Phase::Update, |_, ctx| {
        ctx.assets.hold("cave", ["cave", "speed"]);
        if ctx.assets.progress("cave").is_finished() {
            ctx.scenes.replace("cave");
        }
    });
    let cave = Scene::new("cave").on_enter(|_, ctx| _ = ctx.assets.id("cave"));
    let cave = cave.system(Phase::Update, |_, ctx| match ctx.time.tick() {
        4 => ctx.scenes.replace("cave"),
        7 => ctx.scenes.replace("menu"),
        _ => {}
    });
    let disk = Disk::stocked();
    let mut game_loop = disk.serve(game().scene(loading).scene(cave).scene(Scene::new("menu")));
    game_loop.advance(ms(60));
    assert_eq!(game_loop.simulation().assets().get(AssetId::of("speed")), Some(&5_u32));
    game_loop.advance(ms(20));
    assert_eq!((drawn(&mut game_loop).len(), disk.files().released.len()), (0, 4));
}

#[test]
fn loading_an_asset_as_another_type_is_a_fault_once_it_has_arrived() {
    let fault = |load: fn(&mut AssetTable) -> bool| {
        let game = game().system(Phase::Update, move |_, ctx| assert!(!load(ctx.assets)));
        let mut test = Harness::new(game);
        test.assets(Disk::stocked()).run(1).run_to_fault(1).remove(0)
    };
    says(fault(|it| it.load::<f32>("speed").is_some()), &["\"speed\"", "`u32`, not as `f32`"]);
    says(fault(|it| it.load::<Atlas>("sky.png").is_some()), &["Image`, not as", "Atlas`"]);
    says(fault(|it| it.load::<Image>("sky.png").is_some()), &["only present systems"]);
}

#[test]
fn progress_waits_for_an_assets_images_and_a_headless_game_loads_none() {
    let disk = Disk::stocked();
    disk.files().slow = vec!["rock.png"];
    let game =
        || game().on_start(|_, ctx| ctx.assets.hold("all", ["cave", "hill", "gone", "speed"]));
    let progress = |game_loop: &mut GameLoop| {
        game_loop.advance(ms(20));
        game_loop.simulation().assets().progress("all")
    };
    let mut game_loop = disk.serve(game());
    let early = progress(&mut game_loop);
    assert_eq!(
        (early, early.fraction(), early.is_finished()),
        (Progress::new(2, 1, 4), 0.75, false)
    );
    disk.files().slow.clear();
    assert_eq!(progress(&mut game_loop), Progress::new(3, 1, 4));

    let disk = Disk::stocked();
    assert!(progress(&mut disk.serve(game().headless(true))).is_finished());
    assert!(!disk.files().asked.iter().any(|name| name.ends_with(".png")));
}

#[test]
fn a_present_system_sees_the_progress_of_the_simulations_scopes() {
    #[derive(Default)]
    struct Bar(Progress);

    let disk = Disk::stocked();
    disk.files().slow = vec!["rock.png"];
    let game = obedient().on_start(|_, ctx| {
        ctx.assets.hold("all", ["cave", "hill", "gone"]);
        ctx.assets.hold("other", ["speed"]);
    });
    let mut game_loop = disk.serve(game.present(|_, present| {
        present.frame.layer_mut::<Bar>().0 = present.assets.progress("all");
    }));
    let bar = |game_loop: &mut GameLoop| {
        let mut frame = Frame::default();
        game_loop.present(&mut frame);
        frame.layer::<Bar>().unwrap().0
    };
    assert_eq!(bar(&mut game_loop), Progress::new(0, 0, 3));
    game_loop.advance(ms(10));
    assert_eq!(bar(&mut game_loop), Progress::new(1, 1, 3), "the cave lacks an image");
    order(&mut game_loop, "release", "all");
    assert_eq!(bar(&mut game_loop), Progress::new(0, 0, 0));
}

#[test]
fn a_retry_asks_again_for_what_failed_and_for_nothing_else() {
    let disk = Disk::stocked();
    let [hill, rock] = ["hill", "rock.png"].map(|name| disk.files().files.remove(name).unwrap());
    let mut game_loop = disk.serve(obedient());
    order(&mut game_loop, "hold", "cave");
    order(&mut game_loop, "hold", "hill");
    assert_eq!(game_loop.take_faults().len(), 2);

    disk.put("hill", hill);
    disk.put("rock.png", rock);
    disk.files().asked.clear();
    order(&mut game_loop, "retry", "");
    assert_eq!(game_loop.simulation().assets().progress("hill"), Progress::new(1, 0, 1));
    assert_eq!((drawn(&mut game_loop).len(), disk.files().asked.len()), (2, 2));
}

#[test]
fn a_changed_file_replaces_its_asset_between_ticks_and_a_broken_one_does_not() {
    let disk = Disk::stocked();
    let mut game_loop = disk.serve(reading_speed());
    game_loop.advance(ms(20));
    let before = game_loop.simulation().snapshot();
    disk.put("speed", Asset::new(8_u32));
    disk.notice("speed");
    game_loop.advance(ms(10));
    disk.files().files.remove("speed");
    disk.notice("speed");
    game_loop.advance(ms(10));
    let expected = [(None, false), (Some(5), false), (Some(8), true), (Some(8), false)];
    assert_eq!(speeds(&game_loop), expected);
    assert_eq!(game_loop.take_faults()[0].to_string(), "no speed");

    game_loop.simulation_mut().restore(&before);
    assert_eq!(game_loop.simulation().assets().get(AssetId::of("speed")), Some(&5_u32));
}

#[derive(Default)]
struct Cassette {
    inputs: Vec<TickInput>,
    playing: Option<usize>,
}

impl Tape for Cassette {
    fn cue(&mut self) -> Cue<'_> {
        let Some(next) = &mut self.playing else { return Cue::Live };
        *next += 1;
        self.inputs.get(*next - 1).map_or(Cue::Stop, Cue::Replay)
    }

    fn before_tick(&mut self, _: &Simulation, input: &TickInput) {
        if self.playing.is_none() {
            self.inputs.push(Value::of(input).unwrap().to().unwrap());
        }
    }
}

#[test]
fn a_replay_gets_content_at_the_recorded_tick_and_warns_of_a_reload() {
    let (disk, mut cassette) = (Disk::stocked(), Cassette::default());
    disk.files().slow = vec!["speed"];
    let mut live = disk.serve(reading_speed());
    live.advance_with(ms(30), &mut cassette);
    disk.files().slow.clear();
    live.advance_with(ms(20), &mut cassette);
    disk.put("speed", Asset::new(5_u32));
    disk.notice("speed");
    live.advance_with(ms(10), &mut cassette);

    disk.files().slow = vec!["speed"];
    cassette.playing = Some(0);
    let mut replay = disk.serve(reading_speed());
    replay.advance_with(ms(50), &mut cassette);
    assert_eq!((speeds(&replay), replay.take_faults()), (speeds(&live)[..5].to_vec(), vec![]));
    assert_eq!(speeds(&replay)[2..4], [(None, false), (Some(5), false)]);
    replay.advance_with(ms(10), &mut cassette);
    assert!(replay.take_faults()[0].to_string().contains("\"speed\" changed while"));
}

#[test]
fn a_game_loaded_from_a_save_does_not_tick_until_it_has_its_content_again() {
    let disk = Disk::stocked();
    let mut first = disk.serve(game().on_start(|_, ctx| _ = ctx.assets.id("speed")));
    first.advance(ms(20));
    let record = first.simulation().record().unwrap();

    disk.files().slow = vec!["speed"];
    let mut second = disk.serve(reading_speed());
    second.simulation_mut().load(&record, &Load::lenient()).unwrap();
    assert_eq!(second.advance(ms(30)).ticks, 0);
    disk.files().slow.clear();
    second.advance(ms(10));
    assert_eq!(speeds(&second), [(Some(5), false)]);
}

#[test]
fn a_saved_sprite_of_an_atlas_keeps_its_images_name_and_does_not_hold_it() {
    let game = || {
        obedient().on_start(|world, _| {
            world.spawn((Sprite::new(AssetId::of("rock.png")),));
        })
    };
    let mut first = Disk::stocked().serve(game());
    order(&mut first, "hold", "cave");
    let record = first.simulation().record().unwrap();
    let sprite = &record.entities[0].components[0].1;
    assert_eq!(sprite.get("image").and_then(Value::as_str), Some("rock.png"));

    let mut second = Disk::stocked().serve(game());
    let record = Record::from_value(record.into_value()).unwrap();
    second.simulation_mut().load(&record, &Load::strict()).unwrap();
    assert_eq!(drawn(&mut second).len(), 2);
    order(&mut second, "release", "cave");
    assert_eq!(drawn(&mut second).len(), 0);
}

#[test]
fn an_asset_that_was_given_is_there_at_once_and_its_images_come_and_go() {
    let disk = Disk::stocked();
    let sheet = Asset::new(7_u32).with_images(["sky.png"]);
    let dot = Image::from_rgba(1, 1, vec![0; 4]).unwrap();
    let game = obedient().asset("sheet", sheet).asset("rock.png", dot).on_start(|_, ctx| {
        ctx.assets.hold("both", ["sheet", "rock.png"]);
        assert_eq!(ctx.assets.load::<u32>("sheet"), Some(&7));
    });
    let mut game_loop = disk.serve(game);
    assert_eq!(drawn(&mut game_loop).len(), 2);
    assert_eq!(disk.files().asked, ["sky.png"]);
    order(&mut game_loop, "release", "both");
    assert_eq!(drawn(&mut game_loop).len(), 0);
}

#[test]
fn a_url_is_kept_whole_and_labelled_without_its_secrets() {
    let (mut table, url) = (AssetTable::default(), "https://me:pw@host/a//./b.png?sig=x//y#z");
    let id = table.id(url);
    assert_eq!((table.name(id), &*table.label(id)), (Some(url), "https://host/a//./b.png"));
}

#[test]
fn a_record_holds_no_secret_of_a_url_and_loading_it_keeps_the_asset() {
    let url = "https://host/a.png?token=hunter2";
    let mut simulation = simulate(game().on_start(move |world, ctx| {
        ctx.assets.hold("shop", [url]);
        world.spawn((Sprite::new(ctx.assets.id(url)),));
    }));
    let (record, hash) = (simulation.record().unwrap(), simulation.state_hash());
    assert!(!format!("{record:?}").contains("hunter2"));
    simulation.load(&record, &Load::strict()).unwrap();
    assert_eq!((simulation.state_hash(), simulation.assets().progress("shop").total), (hash, 1));
}
