use std::sync::mpsc;
use std::time::Duration;

use engine_core::*;

use crate::support::*;

#[test]
fn uneven_frames_add_up_to_exactly_the_ticks_of_their_time() {
    let mut game_loop = running(Game::new("Sixty"));
    let frames = [1, 7, 33, 16, 143].into_iter().cycle().take(5 * 300);
    assert_eq!(frames.map(|frame| game_loop.advance(ms(frame)).ticks).sum::<u32>(), 3600);
    assert_eq!(game_loop.advance(Duration::ZERO).alpha, 0.0);
    for _ in 0..1000 {
        assert_eq!(game_loop.advance(game_loop.until_next_tick()).ticks, 1);
    }
}

#[test]
fn a_gap_is_caught_up_to_the_limit_and_beyond_it_is_reported() {
    let mut game_loop = running(game());
    let mut gap = |length, limit: Option<u64>| {
        limit.into_iter().for_each(|limit| game_loop.set_max_gap(ms(limit)));
        let advance = game_loop.advance(length);
        (advance.ticks, advance.starved)
    };
    assert_eq!(gap(ms(250), None), (25, ms(0)));
    assert_eq!(gap(ms(251), None), (1, ms(241)));
    assert_eq!(gap(Duration::MAX, None), (1, Duration::MAX - ms(10)));
    assert_eq!(gap(ms(900), Some(1000)), (90, ms(0)));
    assert_eq!(running(game().tick_rate(1)).advance(ms(1000)).starved, ms(0));
}

#[test]
fn only_a_running_loop_ticks_and_a_step_is_exactly_one() {
    let mut game_loop = GameLoop::new(game()).unwrap();
    type Control = fn(&mut GameLoop);
    let script: [(Control, LoopState, u64); 9] = [
        (|_| {}, LoopState::Stopped, 0),
        (GameLoop::resume, LoopState::Stopped, 0),
        (GameLoop::start, LoopState::Running, 3),
        (GameLoop::pause, LoopState::Paused, 3),
        (GameLoop::step, LoopState::Paused, 4),
        (GameLoop::resume, LoopState::Running, 7),
        (GameLoop::step, LoopState::Paused, 8),
        (GameLoop::stop, LoopState::Stopped, 8),
        (GameLoop::start, LoopState::Running, 11),
    ];
    for (control, state, tick) in script {
        control(&mut game_loop);
        let alpha = game_loop.advance(ms(30)).alpha;
        let status = game_loop.handle().status();
        assert_eq!((status.state, status.tick), (state, tick));
        assert_eq!(alpha, if state == LoopState::Running { 0.0 } else { 1.0 });
    }
}

#[test]
fn a_system_stops_the_loop_after_its_own_tick() {
    let game =
        || game().system(Phase::Update, |_, ctx| _ = (ctx.time.tick() == 2).then(|| ctx.stop()));
    let mut game_loop = running(game());
    assert_eq!((game_loop.advance(ms(100)).ticks, game_loop.state()), (2, LoopState::Stopped));
    game_loop.start();
    assert_eq!(game_loop.advance(ms(100)).ticks, 10);

    let mut simulation = simulate(game());
    simulation.run(10);
    assert_eq!(simulation.time().tick(), 2);
}

fn labelled(label: char) -> Game {
    game().resource(label).system(Phase::Update, move |world, ctx| {
        assert_eq!(*world.resource::<char>(), label, "a system ran on another game's world");
        note(world, ctx.screen.size());
    })
}

#[test]
fn a_swap_replaces_world_and_systems_together_and_keeps_the_screen() {
    let mut game_loop = running(labelled('a'));
    game_loop.handle().set_screen_size(vec2(320.0, 200.0));
    game_loop.advance(ms(35));
    says(game_loop.swap(labelled('x').tick_rate(0)).unwrap_err(), &["tick rate of 0"]);
    assert_eq!(game_loop.simulation().time().tick(), 3);

    game_loop.swap(labelled('b').tick_rate(50)).unwrap();
    game_loop.advance(ms(39));
    assert_eq!(notes::<Vec2>(game_loop.simulation()), [vec2(320.0, 200.0)]);
}

#[test]
fn a_swap_asked_for_during_a_tick_waits_for_its_end() {
    let (done, finished) = mpsc::channel();
    let first = game()
        .system(Phase::Input, |world, _| {
            world.resource::<LoopHandle>().swap(labelled('b')).unwrap()
        })
        .system(Phase::Late, move |_, ctx| done.send(ctx.time.tick()).unwrap());
    let mut game_loop = running(first);
    let handle = game_loop.handle();
    game_loop.simulation_mut().world_mut().insert_resource(handle);
    game_loop.advance(ms(50));
    assert_eq!(Vec::from_iter(finished.try_iter()), [1]);
    assert_eq!(game_loop.simulation().world().resource::<char>(), &'b');
}

#[test]
fn the_after_step_listener_fires_once_a_frame_until_it_is_dropped() {
    let (mut game_loop, (send, heard)) = (running(game()), mpsc::channel());
    let subscription = game_loop.on_after_step(move |simulation, advance| {
        send.send((advance.ticks, simulation.time().tick())).unwrap();
    });
    for frame in [4, 36, 10] {
        game_loop.advance(ms(frame));
    }
    game_loop.pause();
    game_loop.advance(ms(10));
    game_loop.step();
    drop(subscription);
    game_loop.step();
    assert_eq!(Vec::from_iter(heard.try_iter()), [(0, 0), (4, 4), (1, 5), (1, 6)]);
}

#[test]
fn a_message_reaches_every_system_for_one_tick_and_a_stop_drops_it() {
    let listen = |world: &mut World, ctx: &mut Ctx| {
        for message in ctx.messages {
            note(world, (ctx.time.tick(), message.value.as_int().unwrap()));
        }
    };
    let mut game_loop = running(game().system(Phase::Input, listen).system(Phase::Late, listen));
    let handle = game_loop.handle();
    let buy = |count: i32| handle.dispatch(Message::new("buy").with(count)).unwrap();
    buy(1);
    game_loop.pause();
    game_loop.advance(ms(50));
    buy(2);
    game_loop.resume();
    game_loop.advance(ms(30));
    buy(3);
    game_loop.stop();
    game_loop.start();
    game_loop.advance(ms(30));
    assert_eq!(notes::<(u64, i64)>(game_loop.simulation()), [(1, 1), (1, 2), (1, 1), (1, 2)]);
}

#[test]
fn a_handle_drives_a_loop_that_sleeps_on_another_thread() {
    let mut game_loop = GameLoop::new(labelled('a')).unwrap();
    let (handle, (wake, woken), (step, stepped)) =
        (game_loop.handle(), mpsc::channel(), mpsc::channel());
    handle.set_waker(move || _ = wake.send(()));
    handle.start();
    handle.pause();
    let host = std::thread::spawn(move || {
        let _listening = game_loop.on_after_step(move |simulation, _| {
            step.send((*simulation.world().resource::<char>(), simulation.time().tick())).unwrap();
        });
        while woken.recv_timeout(ms(60_000)).is_ok() && game_loop.state() != LoopState::Stopped {
            game_loop.advance(Duration::ZERO);
        }
        notes::<Vec2>(game_loop.simulation())
    });
    let step = || {
        handle.step();
        stepped.recv_timeout(ms(60_000)).unwrap()
    };
    assert_eq!([step(), step()], [('a', 1), ('a', 2)]);
    handle.swap(labelled('b')).unwrap();
    handle.set_screen_size(vec2(64.0, 48.0));
    assert_eq!(step(), ('b', 1));
    handle.stop();
    assert_eq!(host.join().unwrap(), [vec2(64.0, 48.0)]);
}

#[test]
fn no_call_on_a_handle_waits_for_a_stalled_tick() {
    let gate = std::sync::Arc::new(std::sync::Barrier::new(2));
    let inside = gate.clone();
    let mut game_loop = running(game().system(Phase::Update, move |_, _| {
        inside.wait();
        inside.wait();
    }));
    let handle = game_loop.handle();
    let host = std::thread::spawn(move || game_loop.advance(ms(100)).ticks);
    gate.wait();
    handle.input(InputEvent::KeyDown(Key::A));
    handle.pause();
    assert_eq!(handle.status().tick, 0);
    gate.wait();
    assert_eq!(host.join().unwrap(), 1);
}

#[test]
fn a_start_system_can_stop_the_game_before_its_first_tick() {
    let game = || game().on_start(|_, ctx| ctx.stop());
    assert_eq!(running(game()).advance(ms(100)).ticks, 0);
    let mut simulation = simulate(game());
    simulation.run(10);
    assert_eq!(simulation.time().tick(), 0);
}

#[test]
fn a_restore_does_not_undo_a_resize() {
    let (mut game_loop, size) = (running(labelled('a')), vec2(1600.0, 900.0));
    let start = game_loop.simulation().snapshot();
    game_loop.handle().set_screen_size(size);
    game_loop.step();
    game_loop.simulation_mut().restore(&start);
    game_loop.step();
    assert_eq!(notes::<Vec2>(game_loop.simulation()), [size]);
}
