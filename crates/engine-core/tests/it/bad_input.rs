use engine_core::*;

use crate::support::*;

#[test]
fn wrong_settings_are_named() {
    let refusal = |game: Game| GameLoop::new(game).unwrap_err();
    says(refusal(game().tick_rate(0)), &["tick rate of 0"]);
    says(refusal(game().capacity(0)), &["capacity of 0"]);
    says(refusal(game().capacity(usize::MAX)), &[&usize::MAX.to_string()]);
    says(refusal(game().screen_size(0, 10)), &["0×10"]);
    says(refusal(game().screen_size(99_999, 10)), &["99999×10", "16384"]);
}

#[test]
fn a_timer_needs_a_positive_finite_period() {
    for period in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        says(Timer::try_every(period).unwrap_err(), &[&format!("period of {period}")]);
    }
    says(panic_of(|| Timer::once(0.0)), &["period of 0"]);
}

#[track_caller]
fn refused(component: impl Component, parts: &[&str]) {
    let mut world = World::new();
    let entity = world.spawn((Rotation(1.0),));
    let hash = world.state_hash();
    says(world.try_spawn((OnScreen, component.clone())).unwrap_err(), parts);
    says(world.try_insert_all(entity, (Rotation(2.0), component.clone())).unwrap_err(), parts);
    says(panic_of(|| world.insert(entity, component)), parts);
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn an_invalid_component_is_named_and_the_world_is_as_it_was() {
    refused(Position(vec2(1.0, f32::NAN)), &["`Position`", "NaN"]);
    refused(Velocity(Vec2::INFINITY), &["`Velocity`", "inf"]);
    refused(Shape::circle(-3.0), &["`Shape`", "radius is -3"]);
    refused(Shape::rect(Vec2::ONE).stroke(-1.0, Color::WHITE), &["stroke's width is -1"]);
    refused(Shape::polygon([Vec2::X, Vec2::Y]), &["corners is 2"]);
    let star = (0..5u8).map(|point| Vec2::from_angle(f32::from(point) * 2.513));
    refused(Shape::polygon(Vec::from_iter(star)), &["not convex"]);
    refused(Sprite::new(AssetId::of("a")).z(f32::NAN), &["`Sprite`", "z is NaN"]);
    refused(Text::new("a").size(0.0), &["font size is 0"]);
    refused(Camera::default().zoom(0.0), &["zoom is 0"]);
}

#[test]
fn a_refused_command_is_a_fault_that_names_its_system_and_the_rest_still_run() {
    fn careless(_: &mut World, ctx: &mut Ctx) {
        ctx.commands.spawn((Position(Vec2::NAN),));
        ctx.commands.spawn((Position(Vec2::ONE),));
    }
    let mut simulation = simulate(game().system(Phase::Update, careless));
    simulation.run(1);
    says(&simulation.take_faults()[0], &["careless", "Position", "NaN"]);
    assert_eq!(simulation.world().len(), 1);
}

#[test]
fn numbers_that_are_not_finite_never_reach_a_tick() {
    let mut game_loop = running(game().system(Phase::Update, |world, ctx| {
        note(world, (ctx.input.mouse(), ctx.screen.size()));
    }));
    let handle = game_loop.handle();
    handle.input(InputEvent::MouseMove(Vec2::NAN));
    game_loop.advance(ms(10));
    handle.set_screen_size(Vec2::ZERO);
    handle.set_screen_size(Vec2::INFINITY);
    handle.set_views(ScreenView::new(Vec2::NAN));
    game_loop.advance(ms(10));
    assert_eq!(
        notes::<(Vec2, Vec2)>(game_loop.simulation()),
        [(Vec2::ZERO, vec2(800.0, 600.0)); 2]
    );
    let [mouse, screen] = &game_loop.take_faults()[..] else { panic!("two faults") };
    says(mouse, &["MouseMove", "NaN"]);
    says(screen, &["screen", "inf"]);
    says(handle.dispatch(Message::new("aim").with(f32::NAN)).unwrap_err(), &["\"aim\"", "finite"]);
}

#[test]
fn pixels_must_fit_their_size() {
    says(Image::from_rgba(2, 2, vec![0; 15]).unwrap_err(), &["2×2", "15 bytes"]);
    says(Image::from_rgba(0, 2, vec![]).unwrap_err(), &["0×2"]);
    says(Image::from_rgba(u32::MAX, u32::MAX, vec![]).unwrap_err(), &["16384"]);
}

#[test]
fn a_check_applies_to_a_type_already_in_use_and_travels_with_a_copy() {
    let (mut world, mut other) = (World::new(), World::new());
    world.spawn((1u8,));
    other.spawn((1u8,));
    world.validate::<u8>(|&number| if number > 0 { Ok(()) } else { Err("it is 0.".into()) });
    other.clone_from(&world);
    for mut world in [world, other] {
        world.spawn((2u8,));
        says(world.try_spawn((0u8,)).unwrap_err(), &["it is 0"]);
    }
}
