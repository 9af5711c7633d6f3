//! Contacts, casts and overlaps to play with. Drag things with the mouse, leave with Escape.

#[cfg(test)]
mod tests;

use engine_core::*;
use engine_physics::*;
use serde::{Deserialize, Serialize};

const FIELD: Vec2 = vec2(1280.0, 720.0);
const BOX: Vec2 = vec2(48.0, 36.0);
const RADIUS: f32 = 22.0;
const AREA: f32 = 90.0;

/// What is asked of the space from an entity's position. A cast goes towards another entity.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Question {
    Ray(Entity),
    CircleCast(Entity),
    BoxCast(Entity),
    Overlap,
    Nearest,
}

/// On what is being dragged: where it is held, from its position.
#[derive(Clone, Serialize, Deserialize)]
struct Held(Vec2);

fn main() -> Result<(), engine_app::Error> {
    engine_app::App::new(game()).run()
}

fn game() -> Game {
    Game::new("Collision lab")
        .screen_size(1280, 720)
        .background(Color::hex(0x0d1124))
        .plugin(Physics::default().gravity(Vec2::ZERO))
        .plugin(PhysicsDebug::shown())
        .register::<Question>("lab.question")
        .register::<Held>("lab.held")
        .on_start(|world, _| build(world).expect("the terrain is valid"))
        .system(Phase::Input, drag)
        .present(show_answers)
        .bot(push_the_ball)
}

fn build(world: &mut World) -> Result<(), TerrainError> {
    world.spawn((Position(FIELD / 2.0), Camera::fit(FIELD)));
    let rows =
        [r"#...........", r"#..---......", r"#\....../#\.", r"##\..../###\", r"############"];
    let tiles = Terrain::tiles(TileGrid::from_rows(Vec2::splat(40.0), rows)?);
    let waves = Terrain::curve(660.0, 36.0, |x| 36.0 * math::sin(x / 52.0) + x / 14.0)?;
    let zigzag = (0..5).map(|n| vec2(50.0 * (n % 2) as f32, 70.0 * n as f32));
    world.spawn((Position(vec2(40.0, 480.0)), tiles));
    world.spawn((Position(vec2(580.0, 624.0)), waves));
    world.spawn((Position(vec2(1180.0, 130.0)), Body::kinematic(), Terrain::chain(zigzag)?));
    let ramp = Terrain::slope(vec2(0.0, 120.0), vec2(170.0, 0.0));
    world.spawn((Position(vec2(330.0, 130.0)), Body::kinematic(), ramp));

    let (ball, block) = (Collider::circle, |x, y| Collider::rect(vec2(x, y)));
    for (x, y, collider) in [
        (600.0, 380.0, ball(40.0)),
        (740.0, 400.0, block(90.0, 90.0)),
        (830.0, 430.0, ball(32.0)),
        (850.0, 150.0, ball(44.0)),
        (960.0, 210.0, block(70.0, 110.0)),
        (990.0, 70.0, ball(20.0)),
    ] {
        world.spawn((Position(vec2(x, y)), Body::dynamic().damping(12.0), collider));
    }

    // A handle is a sensor, so that the mouse finds it and the questions do not.
    let handle = |x, y| (Position(vec2(x, y)), Body::kinematic(), ball(7.0).sensor().mask(0));
    let ends =
        [(250.0, 170.0), (230.0, 440.0), (1080.0, 460.0)].map(|(x, y)| world.spawn(handle(x, y)));
    for (x, y, question) in [
        (90.0, 140.0, Question::Ray(ends[0])),
        (110.0, 300.0, Question::CircleCast(ends[1])),
        (1090.0, 350.0, Question::BoxCast(ends[2])),
        (915.0, 120.0, Question::Overlap),
        (500.0, 440.0, Question::Nearest),
    ] {
        let entity = world.spawn(handle(x, y));
        world.insert(entity, question);
    }
    Ok(())
}

fn position(world: &World, entity: Entity) -> Vec2 {
    world.get::<Position>(entity).map_or(Vec2::ZERO, |at| at.0)
}

/// What is held is given a velocity and not a position, so that it pushes and is stopped.
fn drag(world: &mut World, ctx: &mut Ctx) {
    let mouse = ctx.input.mouse();
    if ctx.input.pressed(MouseButton::Left) {
        let space = Space::of(world);
        let near = space.nearest(mouse).within(12.0);
        if let Some(hit) = [near.only_sensors(), near].iter().find_map(|it| it.first().ok()?) {
            world.insert(hit.body, Held(mouse - position(world, hit.body)));
        }
    }
    for (entity, at, grip) in world.read::<(Entity, &Position, &Held)>() {
        if ctx.input.held(MouseButton::Left) {
            ctx.commands.insert(entity, Velocity((mouse - grip.0 - at.0) * 20.0));
        } else {
            ctx.commands.insert(entity, Velocity::default());
            ctx.commands.remove::<Held>(entity);
        }
    }
    if ctx.input.pressed(Key::Escape) {
        ctx.stop();
    }
}

fn ask(world: &World, space: &Space, at: Vec2, question: Question) -> Result<Vec<Hit>, ProbeError> {
    let towards = |end| position(world, end) - at;
    let probe = match question {
        Question::Ray(end) => space.ray(at, towards(end)),
        Question::CircleCast(end) => space.circle(at, RADIUS).along(towards(end)),
        Question::BoxCast(end) => space.rect(Rect::centered(at, BOX)).along(towards(end)),
        Question::Overlap => return Ok(space.circle(at, AREA).all()?.collect()),
        Question::Nearest => space.nearest(at),
    };
    Ok(probe.first()?.into_iter().collect())
}

fn show_answers(world: &World, present: &mut Present) {
    let space = Space::of(world);
    for (&Position(at), &question) in world.read::<(&Position, &Question)>() {
        let (name, color, shape, end) = match question {
            Question::Ray(end) => ("ray", 0xff9f45, Shape::circle(0.0), Some(end)),
            Question::CircleCast(end) => {
                ("circle cast", 0x4de1ff, Shape::circle(RADIUS), Some(end))
            }
            Question::BoxCast(end) => ("box cast", 0xff8ad8, Shape::rect(BOX), Some(end)),
            Question::Overlap => ("overlap", 0xffe9a8, Shape::circle(AREA), None),
            Question::Nearest => ("nearest", 0xffffff, Shape::circle(0.0), None),
        };
        let color = Color::hex(color);
        let shape = shape.fill(color.opacity(0.1)).stroke(1.5, color);
        let line = |to, width| Shape::line(Vec2::ZERO, to).stroke(width, color);
        // A cast has no direction while its two handles coincide, and is refused.
        let hits = ask(world, &space, at, question).unwrap_or_default();
        let mut label = format!("{name}: {}", hits.len());
        if let Some(end) = end {
            let distance = hits.first().map_or(4000.0, |hit| hit.distance);
            let travel = (position(world, end) - at).normalize_or_zero() * distance;
            present.draw(line(travel, 1.0), at);
            present.draw(shape.clone(), at + travel);
        }
        for hit in &hits {
            present.draw(Shape::circle(4.5).fill(color), hit.point);
            present.draw(line(hit.normal * 26.0, 2.5), hit.point);
            if let Question::Nearest = question {
                present.draw(line(hit.point - at, 1.0), at);
            }
            if !matches!(question, Question::Overlap) {
                label = format!("{name}: {:.0} px", hit.distance);
            }
        }
        present.draw(shape, at);
        present.draw(Text::new(label).size(17.0).color(color), at - vec2(0.0, 38.0));
    }
    let help = "Drag the shapes, and the yellow handles of the queries.\n\
                Grey is fixed, blue kinematic, green awake, violet asleep and red a contact.";
    let help = Text::new(help).size(18.0).color(Color::hex(0x9aa7c7));
    present.draw(help.anchor(Vec2::ZERO), vec2(24.0, 18.0));
}

fn push_the_ball(_: &World, bot: &mut Bot) {
    let seconds = bot.time.seconds();
    bot.point_at(vec2(700.0 - 100.0 * math::cos(seconds), 380.0 + 40.0 * math::sin(seconds * 0.5)));
    bot.hold_if(MouseButton::Left, true);
}
