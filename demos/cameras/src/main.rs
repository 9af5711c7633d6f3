//! Two ships gather crystals, by WASD and by the arrows. Click in any view to grow another.

use engine_anim::{Anim, Follow};
use engine_core::*;
use serde::{Deserialize, Serialize};

const FIELD: Vec2 = vec2(1600.0, 1200.0);
const AREA: Rect = Rect { min: Vec2::ZERO, max: FIELD };
const KEYS: [[Key; 4]; 2] =
    [[Key::A, Key::D, Key::W, Key::S], [Key::Left, Key::Right, Key::Up, Key::Down]];
/// The layer that only the minimap shows. All else is on layer 1, which it leaves out.
const BLIPS: u32 = 2;

#[derive(Clone, Serialize, Deserialize)]
struct Ship(usize);

fn main() -> Result<(), engine_app::Error> {
    let game = Game::new("Cameras")
        .screen_size(1000, 560)
        .background(Color::hex(0x5a66a8))
        .plugin(Anim::default())
        .asset("crystal", crystal())
        .asset("shimmer", Shader::new(include_str!("crystal.wgsl")))
        .register::<Ship>("cameras.ship")
        .on_start(build)
        .system(Phase::Update, fly)
        .system(Phase::Update, gather)
        .bot(chase_crystals);
    engine_app::App::new(game).run()
}

fn build(world: &mut World, ctx: &mut Ctx) {
    let night = Color::hex(0x0d1024);
    for (player, color) in [0xffb84d, 0x5ce1ff].map(Color::hex).into_iter().enumerate() {
        let hull = Shape::polygon([vec2(20.0, 0.0), vec2(-13.0, 13.0), vec2(-13.0, -13.0)]);
        let at = Position(FIELD * vec2(0.3 + 0.4 * player as f32, 0.5));
        let ship = world.spawn((at, Rotation(0.0), hull.fill(color).z(2.0), Ship(player)));
        add_blip(world, ship, 45.0, color);

        // The game's background shows in the gap between the two.
        let left = 0.502 * player as f32;
        let half = Rect { min: vec2(left, 0.0), max: vec2(left + 0.498, 1.0) };
        let camera = Camera::default().viewport(half).background(night).mask(!BLIPS);
        world.spawn((at, camera, Follow::new(ship).smoothing(0.12).within(AREA)));
    }

    let inset = Rect { min: vec2(0.41, 0.73), max: vec2(0.59, 0.97) };
    let minimap = Camera::fit(FIELD).viewport(inset).order(1).mask(BLIPS).steady(true);
    let chart =
        Shape::rect(FIELD - 16.0).fill(night.opacity(0.9)).stroke(16.0, Color::hex(0x5a66a8));
    world.spawn((Position(FIELD / 2.0), minimap, chart.z(-1.0), ViewLayers(BLIPS)));

    for n in 0..540 {
        let at = vec2(ctx.rng.unit(), ctx.rng.unit()) * FIELD;
        if n < 40 {
            grow(world, ctx, at);
        } else {
            let star = Shape::circle(ctx.rng.range(0.6..1.8)).fill(Color::hex(0x6f7bbd));
            world.spawn((Position(at), star));
        }
    }
}

fn add_blip(world: &mut World, owner: Entity, radius: f32, color: Color) {
    let blip = Shape::circle(radius).fill(color).z(radius);
    world.spawn_child(owner, (Offset::default(), blip, ViewLayers(BLIPS)));
}

fn grow(world: &mut World, ctx: &mut Ctx, at: Vec2) {
    let color = Color::hsv(ctx.rng.range(250.0..340.0), 0.55, 1.0);
    let sprite = Sprite::new(ctx.assets.id("crystal")).tint(color).z(1.0);
    let crystal = world.spawn((Position(at), sprite, Material::new(ctx.assets.id("shimmer"))));
    add_blip(world, crystal, 15.0, color);
}

/// A diamond of four grey facets.
fn crystal() -> Image {
    let texel = |n: u32| {
        let at = (uvec2(n % 40, n / 40).as_vec2() + 0.5) / vec2(20.0, 30.0) - 1.0;
        let grey = 255 - 60 * u8::from(at.x > 0.0) - 70 * u8::from(at.y > 0.0);
        [grey, grey, grey, ((1.0 - at.abs().element_sum()) * 16.0 * 255.0) as u8]
    };
    Image::from_rgba(40, 60, Vec::from_iter((0..40 * 60).flat_map(texel))).unwrap()
}

fn fly(world: &mut World, ctx: &mut Ctx) {
    for (ship, at, turn) in world.query::<(&Ship, &mut Position, &mut Rotation)>() {
        let [left, right, up, down] = KEYS[ship.0];
        let steering = vec2(ctx.input.axis(left, right), ctx.input.axis(up, down));
        if let Some(way) = steering.try_normalize() {
            at.0 = (at.0 + way * 300.0 * ctx.time.dt()).clamp(AREA.min, AREA.max);
            turn.0 = math::atan2(way.y, way.x);
        }
    }
}

fn gather(world: &mut World, ctx: &mut Ctx) {
    for at in ctx.input.taps() {
        grow(world, ctx, at);
    }
    let (crystals, rest) = world.query::<(Entity, &Position, &mut Material)>().with_rest();
    for (crystal, at, material) in crystals {
        let burnt = &mut material.values[0];
        let mut ships = rest.read::<&Position>().with::<Ship>().into_iter();
        if *burnt > 0.0 || ships.any(|ship| ship.distance(at.0) < 50.0) {
            *burnt += 1.5 * ctx.time.dt();
        }
        if *burnt > 1.0 {
            ctx.commands.despawn(crystal);
        }
    }
}

fn chase_crystals(world: &World, bot: &mut Bot) {
    for (ship, at) in world.read::<(&Ship, &Position)>() {
        let whole =
            world.read::<(&Position, &Material)>().into_iter().filter(|it| it.1.values[0] == 0.0);
        let ways = whole.map(|(crystal, _)| crystal.0 - at.0);
        let way = ways.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        for (key, far) in KEYS[ship.0].into_iter().zip([-way.x, way.x, -way.y, way.y]) {
            bot.hold_if(key, far > 8.0);
        }
    }
}
