//! Waiting for loads in each way, and what keeps an asset in memory.

use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak, mpsc};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use engine_assets::{Assets, ErrorKind, Source};
use engine_core::*;
use parking_lot::Mutex;

use crate::{scratch, white_png, write};

/// Files named `.slow` load, as their length, once for each message to the sender.
fn gated() -> (Assets, mpsc::Sender<()>) {
    let (open, gate) = mpsc::channel();
    let gate = Mutex::new(gate);
    let assets = Assets::new().with_bytes("a.slow", &b"abc"[..]);
    (
        assets.with_loader(".slow", move |file| {
            Ok(gate.lock().recv().map(|()| file.bytes().len()).ok())
        }),
        open,
    )
}

struct Signal(mpsc::Sender<()>);

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        _ = self.0.send(());
    }
}

/// Checks that the future is pending until the gate opens, and polls again only when woken.
fn await_after_opening<F: Future>(future: F, open: &mpsc::Sender<()>) -> F::Output {
    let (signal, woken) = mpsc::channel();
    let waker = Waker::from(Arc::new(Signal(signal)));
    let (mut future, mut context) = (pin!(future), Context::from_waker(&waker));
    assert!(future.as_mut().poll(&mut context).is_pending());
    open.send(()).unwrap();
    loop {
        woken.recv_timeout(Duration::from_secs(60)).expect("the waker is called");
        if let Poll::Ready(output) = future.as_mut().poll(&mut context) {
            return output;
        }
    }
}

#[test]
fn a_load_can_be_polled_awaited_and_waited_for_and_runs_once_for_all() {
    let (assets, open) = gated();
    let [polled, awaited] = ["a.slow", "./a.slow"].map(|name| assets.load::<Option<usize>>(name));
    assert!(polled.poll().is_none());
    let loaded = await_after_opening(awaited, &open).unwrap();
    // A second run of the loader would now give None.
    drop(open);
    assert_eq!((*loaded, loaded.source(), loaded.path()), (Some(3), Source::Embedded, None));
    assert_eq!(*polled.poll().unwrap().unwrap(), Some(3));
    assert_eq!(*assets.clone().load::<Option<usize>>("a.slow").wait().unwrap(), Some(3));
}

#[test]
fn a_scope_counts_what_is_ready_and_what_failed_and_can_be_awaited() {
    let (assets, open) = gated();
    let _early = assets.load_any("swatch.png").wait().unwrap();
    let scope = assets.scope(["swatch.png", "./swatch.png", "../bad.png", "a.slow"]);
    assert_eq!(scope.progress(), Progress::new(1, 1, 3));
    assert!(scope.get::<Option<usize>>("a.slow").is_none());
    assert_eq!(await_after_opening(&scope, &open).unwrap_err().kind(), ErrorKind::BadName);
    assert_eq!(scope.progress(), Progress::new(2, 1, 3));
}

#[test]
fn a_handle_and_a_scope_keep_their_failure_until_they_are_retried() {
    let folder = scratch("retried");
    let assets = Assets::in_folder(&folder);
    let (mut loading, mut scope) = (assets.load::<Image>("a.png"), assets.scope(["b.png"]));
    assert!(loading.wait().is_err() && scope.wait().is_err());
    ["a.png", "b.png"].iter().for_each(|name| write(&folder, name, white_png(2, 1)));
    assert!(loading.wait().is_err() && scope.wait().is_err());
    loading.retry();
    scope.retry();
    assert_eq!((loading.wait().unwrap().width(), scope.wait()), (2, Ok(())));
}

/// A `.level` file names the images that it shows.
fn levels(test: &str) -> Assets {
    let folder = scratch(test);
    ["rock.png", "sky.png"].iter().for_each(|name| write(&folder, name, white_png(1, 1)));
    write(&folder, "cave.level", "rock.png\nsky.png");
    write(&folder, "hill.level", "sky.png");
    Assets::in_folder(folder)
        .with_loader(".level", |file| Ok(Asset::new(()).with_images(file.text()?.lines())))
}

fn watch(assets: &Assets, name: &str) -> Weak<Image> {
    Arc::downgrade(&assets.load::<Image>(name).poll().expect("it is held").unwrap().share())
}

#[test]
fn dropping_a_scope_frees_the_images_that_no_other_holds() {
    let assets = levels("two scopes");
    let [cave, hill] = ["cave.level", "hill.level"].map(|name| assets.scope([name]));
    assert_eq!((cave.wait(), hill.wait()), (Ok(()), Ok(())));
    assert_eq!(cave.progress(), Progress::new(3, 0, 3));
    let images = ["rock.png", "sky.png"].map(|name| watch(&assets, name));
    let alive = || images.each_ref().map(|image| image.strong_count() > 0);
    drop(cave);
    assert_eq!(alive(), [false, true]);
    drop(hill);
    assert_eq!(alive(), [false, false]);
}

#[test]
fn a_scope_owns_a_grid_sheet_and_its_image() {
    let mut scope = levels("grid").scope([""; 0]);
    scope.insert("rocks", Atlas::grid("rock.png", GridSheet::new(uvec2(1, 1), 1)));
    scope.wait().unwrap();
    assert_eq!(scope.get::<Atlas>("rocks").unwrap().frames().len(), 1);
    assert!(scope.get::<Image>("rock.png").is_some());
}

#[test]
fn clearing_memory_has_files_read_again_and_takes_nothing_from_a_holder() {
    let folder = scratch("clear");
    let assets = Assets::in_folder(&folder);
    let load = || assets.load::<Image>("a.png").wait().unwrap();
    write(&folder, "a.png", white_png(1, 1));
    let old = load();
    write(&folder, "a.png", white_png(2, 1));
    assert_eq!(load().width(), 1);
    assets.clear_memory();
    let new = load();
    assert_eq!((old.width(), new.width()), (1, 2));
    // The old holder's going must not unlist the new load.
    drop(old);
    assert!(Arc::ptr_eq(&load().share(), &new.share()));
}

#[test]
fn a_request_that_is_released_and_made_again_is_answered_once() {
    let ((mut assets, open), id) = (gated(), AssetId::of("a.slow"));
    assets.request(id, "a.slow");
    assets.release(id, "a.slow");
    assert!(assets.next(true).is_none());
    assets.request(id, "a.slow");
    drop(open);
    assert_eq!(std::iter::from_fn(|| assets.next(true)).count(), 1);
}

#[test]
fn a_game_that_holds_and_releases_a_level_a_thousand_times_keeps_none() {
    static LOADS: AtomicUsize = AtomicUsize::new(0);
    let token = Arc::new(());
    let in_each = Arc::downgrade(&token);
    let assets = levels("soak").with_loader("cave.level", move |_| {
        LOADS.fetch_add(1, Ordering::Relaxed);
        Ok(Asset::new(in_each.upgrade()).with_images(["rock.png"]))
    });
    let game =
        Game::new("Test").system(Phase::Update, |_, ctx| match ctx.assets.progress("cave") {
            Progress { total: 0, .. } if LOADS.load(Ordering::Relaxed) < 1000 => {
                ctx.assets.hold("cave", ["cave.level"]);
            }
            Progress { ready: 1, .. } => ctx.assets.release("cave"),
            _ => {}
        });
    let mut game = GameLoop::new(game).unwrap();
    game.set_asset_source(assets);
    game.wait_for_assets(true);
    game.start();
    let mut most = 0;
    for _ in 0..4000 {
        game.advance(game.until_next_tick());
        most = most.max(Arc::strong_count(&token) - 1);
    }
    let mut frame = Frame::default();
    game.present(&mut frame);
    assert!(frame.images.get(AssetId::of("rock.png")).is_none());
    assert_eq!((LOADS.load(Ordering::Relaxed), Arc::strong_count(&token) - 1), (1000, 0));
    assert!((1..=2).contains(&most), "{most} at once");
}
