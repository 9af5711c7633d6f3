//! Which cameras count, and which of them a pointer goes through.

use engine_core::*;

const SCREEN: Vec2 = vec2(800.0, 600.0);

fn camera_in([left, top, right, bottom]: [f32; 4]) -> Camera {
    Camera::default().viewport(Rect { min: vec2(left, top), max: vec2(right, bottom) })
}

/// Two halves that look at x = 1,000 and 2,000, and over the right one a map of the origin, which
/// has its middle at (700, 75).
fn split(world: &mut World) {
    world.spawn((Position(Vec2::ZERO), camera_in([0.75, 0.0, 1.0, 0.25]).order(1).zoom(0.1)));
    world.spawn((Position(vec2(1000.0, 0.0)), camera_in([0.0, 0.0, 0.5, 1.0])));
    world.spawn((Position(vec2(2000.0, 0.0)), camera_in([0.5, 0.0, 1.0, 1.0]).zoom(2.0)));
}

fn centers(world: &World) -> Vec<f32> {
    ScreenViews::of(world, SCREEN).iter().map(|view| view.center.x).collect()
}

/// The first player's input for each tick, after that tick's events.
fn inputs<const N: usize>(ticks: [Vec<InputEvent>; N]) -> [Input; N] {
    #[derive(Clone)]
    struct Seen(Input);
    let game = Game::new("Split").screen_size(800, 600).on_start(|world, _| split(world));
    let mut test = Harness::new(
        game.system(Phase::Update, |world, ctx| world.insert_resource(Seen(ctx.input.clone()))),
    );
    ticks.map(|events| {
        events.into_iter().for_each(|event| test.queue().push(event).unwrap());
        test.run(1).world().resource::<Seen>().0.clone()
    })
}

#[test]
fn cameras_go_by_order_and_slot_without_repeats_or_those_that_are_off() {
    let mut world = World::new();
    assert_eq!(centers(&world), [400.0]);
    let whole = Camera::default();
    let cameras = [
        whole.order(2),
        whole,
        whole.zoom(3.0),
        whole.mask(2),
        whole.order(-1),
        camera_in([0.5; 4]),
    ];
    for (x, camera) in cameras.into_iter().enumerate() {
        world.spawn((Position(vec2(x as f32, 0.0)), camera));
    }
    assert_eq!(centers(&world), [4.0, 1.0, 3.0, 0.0]);
    assert_eq!(ScreenView::of(&world, SCREEN).center.x, 4.0);
}

#[test]
fn a_fit_and_the_bounds_are_those_of_the_viewport() {
    let mut camera = camera_in([0.5, 0.0, 1.0, 0.5]);
    camera.fit = Some(vec2(100.0, 100.0));
    let view = CameraPose::new(camera, Vec2::ZERO).view(SCREEN);
    assert_eq!((view.zoom, view.to_screen(Vec2::X)), (3.0, vec2(603.0, 150.0)));
    assert_eq!(view.bounds(), Rect::centered(Vec2::ZERO, vec2(400.0 / 3.0, 100.0)));
}

#[test]
fn a_viewport_that_is_not_in_fractions_of_the_screen_is_refused() {
    for edges in [[0.0, 0.0, 400.0, 600.0], [1.0, 0.0, 0.0, 1.0], [0.0, f32::NAN, 1.0, 1.0]] {
        let refusal = World::new().try_spawn((camera_in(edges),)).unwrap_err().to_string();
        assert!(refusal.contains("the viewport is") && refusal.contains("fractions"), "{refusal}");
    }
}

#[test]
fn the_mouse_goes_through_the_camera_in_front_or_else_the_nearest() {
    let places = [vec2(210.0, 300.0), vec2(610.0, 300.0), vec2(701.0, 75.0), vec2(-50.0, 300.0)];
    let seen = inputs(places.map(|at| vec![InputEvent::MouseMove(at)]));
    assert_eq!(seen.map(|input| input.mouse().x), [1010.0, 2005.0, 10.0, 750.0]);
}

#[test]
fn pointers_pass_through_a_camera_that_lets_them() {
    let mut world = World::new();
    split(&mut world);
    world.query::<&mut Camera>().first().unwrap().click_through = true;
    assert_eq!(ScreenViews::of(&world, SCREEN).under(vec2(700.0, 75.0)).center.x, 2000.0);
}

#[test]
fn a_drag_keeps_to_the_camera_that_it_began_in() {
    use InputEvent::{MouseDown, MouseMove, MouseUp};
    let [_, across, lifted] = inputs([
        vec![MouseMove(vec2(390.0, 300.0)), MouseDown(MouseButton::Left)],
        vec![MouseMove(vec2(450.0, 300.0))],
        vec![MouseMove(vec2(460.0, 300.0)), MouseUp(MouseButton::Left)],
    ]);
    let drag = across.drags()[0];
    assert_eq!([drag.from.x, drag.at.x, drag.delta.x], [1190.0, 1250.0, 60.0]);
    assert_eq!([across.mouse().x, across.pointers()[0].at.x], [1250.0; 2]);
    let ends = lifted.pointer_events().iter().map(|event| event.at.x);
    assert_eq!((Vec::from_iter(ends), lifted.mouse().x), (vec![1260.0; 2], 1930.0));
}

#[test]
fn each_finger_has_its_own_camera_even_when_its_id_comes_again_within_a_tick() {
    let tap = |x: f32| {
        let (id, at) = (1, vec2(x, 300.0));
        [InputEvent::TouchStart { id, at }, InputEvent::TouchEnd { id, at }]
    };
    let [input] = inputs([[tap(200.0), tap(600.0), tap(100.0)].concat()]);
    assert_eq!(Vec::from_iter(input.taps().map(|at| at.x)), [1000.0, 2000.0, 900.0]);
}

#[test]
fn a_bot_points_through_a_camera_that_shows_its_target_uncovered() {
    let mut world = World::new();
    split(&mut world);
    let views = ScreenViews::of(&world, SCREEN);
    assert_eq!(views.to_screen(vec2(2010.0, 0.0)), vec2(620.0, 300.0));
    assert_eq!(views.to_screen(vec2(100.0, 0.0)), vec2(710.0, 75.0));
    // The map covers it in the right half, and shows it nowhere.
    assert_eq!(views.to_screen(vec2(2050.0, -110.0)), vec2(1250.0, 190.0));
}

#[test]
fn each_setting_of_a_camera_and_a_blend_shows_in_the_hash() {
    fn hash(components: impl Bundle) -> u64 {
        let mut world = World::new();
        world.spawn(components);
        world.state_hash()
    }
    let (camera, sprite) = (Camera::default(), Sprite::new(AssetId::of("a")));
    let cameras = [
        camera,
        camera_in([0.0; 4]),
        camera.order(1),
        camera.background(Color::BLACK),
        camera.mask(1),
        camera.click_through(true),
        camera.steady(true),
    ];
    let mut hashes = Vec::from(cameras.map(|camera| hash((camera,))));
    hashes.extend([sprite, sprite.additive()].map(|sprite| hash((sprite,))));
    hashes.extend([Shape::circle(1.0), Shape::circle(1.0).additive()].map(|shape| hash((shape,))));
    hashes.sort_unstable();
    assert!(hashes.windows(2).all(|pair| pair[0] != pair[1]));
}
