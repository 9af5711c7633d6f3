//! Device events on their way through interceptors.

use std::time::Duration;

use engine_core::*;

const TICK: Duration = Duration::from_millis(20);

/// What the game has seen.
#[derive(Clone, Debug, Default, PartialEq)]
struct Seen {
    presses: u32,
    releases: u32,
    held: bool,
    taps: usize,
    messages: usize,
    mouse: Vec2,
}

/// In the store: whether `menu` takes events, and how many it was shown.
#[derive(Default)]
struct Menu {
    open: bool,
    shown: usize,
}

#[derive(Debug, PartialEq)]
struct Click;

fn watch(world: &mut World, ctx: &mut Ctx) {
    let seen = world.resource_mut::<Seen>();
    seen.presses += u32::from(ctx.input.pressed(Key::A));
    seen.releases += u32::from(ctx.input.released(Key::A));
    seen.held = ctx.input.held(Key::A);
    seen.taps += ctx.input.taps().count();
    seen.messages += ctx.messages.len();
    seen.mouse = ctx.input.mouse_on_screen();
}

fn menu(_: &World, intercept: &mut Intercept) {
    let menu = intercept.store.get_or_default::<Menu>();
    menu.shown += 1;
    if menu.open {
        if *intercept.event == InputEvent::KeyDown(Key::Enter) {
            intercept.relay.dispatch(Message::new("choose"));
            intercept.outbox.send(Click);
        }
        intercept.consume();
    }
}

fn game() -> Game {
    Game::new("Menu").tick_rate(50).resource(Seen::default()).system(Phase::Update, watch)
}

fn start(game: Game, open: bool) -> GameLoop {
    let mut game_loop = GameLoop::new(game).unwrap();
    game_loop.store().insert(Menu { open, shown: 0 });
    game_loop.start();
    game_loop
}

fn tick(game_loop: &mut GameLoop, events: impl IntoIterator<Item = InputEvent>) -> Seen {
    events.into_iter().for_each(|event| game_loop.handle().input(event));
    game_loop.advance(TICK);
    game_loop.simulation().world().resource::<Seen>().clone()
}

fn shown(game_loop: &mut GameLoop) -> usize {
    game_loop.store().get_or_default::<Menu>().shown
}

fn press_and_tap() -> [InputEvent; 4] {
    let (id, at) = (1, vec2(5.0, 5.0));
    use InputEvent::*;
    [KeyDown(Key::A), KeyUp(Key::A), TouchStart { id, at }, TouchEnd { id, at }]
}

#[test]
fn what_is_consumed_the_game_does_not_see() {
    let mut game_loop = start(game().intercept(menu), true);
    assert_eq!(tick(&mut game_loop, press_and_tap()), Seen::default());

    game_loop.store().get_or_default::<Menu>().open = false;
    let seen = tick(&mut game_loop, press_and_tap());
    assert_eq!(seen, Seen { presses: 1, releases: 1, taps: 1, ..Seen::default() });
}

#[test]
fn a_key_that_was_down_before_a_menu_opened_is_still_released() {
    let mut game_loop = start(game().intercept(menu), false);
    assert!(tick(&mut game_loop, [InputEvent::KeyDown(Key::A)]).held);
    game_loop.store().get_or_default::<Menu>().open = true;
    let seen = tick(&mut game_loop, [InputEvent::KeyUp(Key::A)]);
    assert_eq!((seen.held, seen.releases), (false, 1));
}

#[test]
fn an_interceptor_speaks_to_the_same_tick_and_to_the_host() {
    let mut game_loop = start(game().intercept(menu), true);
    assert_eq!(tick(&mut game_loop, [InputEvent::KeyDown(Key::Enter)]).messages, 1);
    assert_eq!(game_loop.drain_outbox::<Click>().count(), 1);
}

#[test]
fn the_last_interceptor_goes_first_and_a_hosts_before_the_games() {
    let sign = |name: char| {
        move |_: &World, it: &mut Intercept| it.store.get_or_default::<String>().push(name)
    };
    let mut game_loop = start(game().intercept(sign('a')).intercept(sign('b')), false);
    game_loop.add_interceptor(sign('h'));
    tick(&mut game_loop, [InputEvent::KeyDown(Key::A)]);
    assert_eq!(game_loop.store().get::<String>().unwrap(), "hba");

    game_loop.swap(game()).unwrap();
    tick(&mut game_loop, [InputEvent::KeyDown(Key::B)]);
    assert_eq!(game_loop.store().get::<String>().unwrap(), "h");
}

#[test]
fn a_paused_loop_still_routes() {
    let mut game_loop = start(game().intercept(menu), false);
    game_loop.pause();
    assert_eq!(tick(&mut game_loop, [InputEvent::KeyDown(Key::A)]).presses, 0);
    assert_eq!(shown(&mut game_loop), 1);
    game_loop.resume();
    assert_eq!(tick(&mut game_loop, []).presses, 1);
}

#[test]
fn a_bot_goes_past_the_interceptors() {
    let mut game_loop = start(game().intercept(menu).bot(|_, bot| bot.press(Key::A)), true);
    game_loop.enable_bot();
    assert_eq!(tick(&mut game_loop, []).presses, 1);
    assert_eq!(shown(&mut game_loop), 0);
}

#[test]
fn an_interceptor_is_not_shown_what_is_not_finite() {
    let mut game_loop = start(game().intercept(menu), true);
    tick(&mut game_loop, [InputEvent::MouseMove(Vec2::NAN)]);
    assert_eq!((shown(&mut game_loop), game_loop.take_faults().len()), (0, 1));
}

#[test]
fn moves_in_a_stall_are_merged_and_keep_their_last_place() {
    let mut game_loop = start(game().intercept(menu), false);
    let moves = (1..=50_000).map(|x| InputEvent::MouseMove(vec2(x as f32, 0.0)));
    let seen = tick(&mut game_loop, [InputEvent::KeyDown(Key::A)].into_iter().chain(moves));
    assert_eq!((seen.held, seen.mouse.x), (true, 50_000.0));
    assert_eq!(shown(&mut game_loop), 128);
}

#[test]
fn a_flood_is_cut_off_and_leaves_nothing_held() {
    let mut game_loop = start(game().intercept(menu), false);
    let flood = (0..50_000).map(|_| InputEvent::KeyDown(Key::A));
    assert!(!tick(&mut game_loop, flood.chain([InputEvent::KeyUp(Key::A)])).held);
    assert_eq!(shown(&mut game_loop), 4096 + 1);
}

#[test]
fn a_present_system_speaks_to_the_next_tick() {
    let press = |_: &World, present: &mut Present| {
        present.relay.input(PlayerId(0), InputEvent::KeyDown(Key::A));
        present.relay.dispatch(Message::new("choose"));
    };
    let mut game_loop = start(game().intercept(menu).present(press), true);
    game_loop.present(&mut Frame::default());
    let seen = tick(&mut game_loop, []);
    assert_eq!((seen.presses, seen.messages), (1, 1));
}

#[test]
fn present_systems_know_the_monitor_unless_it_is_absurd() {
    let keep = |_: &World, present: &mut Present| present.store.insert(present.monitor);
    let mut game_loop = start(game().present(keep), false);
    let phone = Monitor::new(3.0).safe_area(Insets { top: 47.0, ..Insets::default() });
    game_loop.handle().set_monitor(phone);
    game_loop.handle().set_monitor(Monitor::new(f32::NAN));
    tick(&mut game_loop, []);
    game_loop.present(&mut Frame::default());
    assert_eq!(game_loop.store().get(), Some(&phone));
    assert!(game_loop.take_faults()[0].to_string().contains("scale must be from 0.01 to 100"));
}
