//! A ship that flies in circles.
use engine_core::*;

fn main() -> Result<(), engine_app::Error> {
    let game = Game::new("Hello").background(Color::hex(0x141a33)).on_start(|world, ctx| {
        world.spawn((Sprite::new(ctx.assets.id("ship.png")), Position::default(), Rotation(0.0)));
    });
    engine_app::App::new(game.system(Phase::Update, fly)).run()
}

fn fly(world: &mut World, ctx: &mut Ctx) {
    let (at, heading) = world.query::<(&mut Position, &mut Rotation)>().first().unwrap();
    heading.0 += ctx.time.dt();
    at.0 = ctx.screen.center() - Vec2::from_angle(heading.0).perp() * 180.0;
}
