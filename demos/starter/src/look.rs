//! What is only there to be seen. A headless run skips it, and comes to the same result.

use std::f32::consts::PI;

use engine_anim::{Ease, Particles};
use engine_core::*;

use crate::NAME;
use crate::rules::{Best, Orbit, Round, Stage};

/// What the camera keeps in view. A square suits a screen that is held either way.
pub(crate) const FIELD: Vec2 = vec2(580.0, 580.0);

pub(crate) const SPACE: Color = Color::hex(0x0b0a24);
const MIST: Color = Color::hex(0xcfc8ff);
const GOLD: Color = Color::hex(0xffd35c);
const ICE: Color = Color::hex(0x5ce1ff);

pub(crate) const EXHAUST: Particles = Particles::circles()
    .direction(PI)
    .spread(0.6)
    .speed(20.0..60.0)
    .life(0.3..0.6)
    .size(7.0..13.0)
    .size_over_life(1.0, 0.1, Ease::Linear)
    .color(ICE)
    .additive();
pub(crate) const GLITTER: Particles =
    Particles::circles().count(18).speed(80.0..260.0).drag(4.0).color(GOLD).additive();
pub(crate) const WRECKAGE: Particles =
    GLITTER.count(70).speed(100.0..700.0).life(0.4..1.0).streak(0.04).color(ICE);

pub(crate) fn draw_sky(_: &World, present: &mut Present) {
    // The same seed in every frame gives the same stars, with nothing to keep.
    let (mut rng, now) = (Rng::new(1), present.time.seconds());
    let stars = (0..500).map(|_| {
        let at = vec2(rng.range(-700.0..700.0), rng.range(-700.0..700.0));
        let twinkle = 0.45 + 0.35 * math::sin(now * rng.range(0.5..2.5) + at.x);
        Instance::new(at).tint(MIST.opacity(twinkle))
    });
    present.add_instances(Drawing::new(Shape::circle(1.2).z(-4.0), Vec2::ZERO), stars);

    let glow = Sprite::new(present.assets.id("glow.png")).additive().z(-3.0);
    for (at, size, color) in [
        (vec2(-260.0, -300.0), 1100.0, 0x2c1040),
        (vec2(280.0, 320.0), 1100.0, 0x062a44),
        (Vec2::ZERO, 620.0, 0x34208c),
    ] {
        present.draw(glow.size(Vec2::splat(size)).tint(Color::hex(color)), at);
    }
    for orbit in [Orbit::Inner, Orbit::Outer] {
        let ring = Shape::circle(orbit.radius()).stroke(2.0, MIST.opacity(0.25));
        present.draw(ring.z(-2.0), Vec2::ZERO);
    }
    let planet = Sprite::new(present.assets.id("planet.png")).size(Vec2::splat(240.0));
    present.draw(planet.z(-1.0), Vec2::ZERO);
}

pub(crate) fn draw_status(world: &World, present: &mut Present) {
    let Round { stage, score, .. } = world.resource();
    let hint = |words| Text::new(words).size(19.0).color(MIST);
    if let Stage::Ready = stage {
        present.draw(Text::new(NAME).size(36.0).wrap(200.0).anchor(vec2(0.5, 1.0)), Vec2::ZERO);
        present.draw(hint("Tap or press Space\nto hop orbits"), vec2(0.0, 32.0));
    } else {
        present.draw(Text::new(format_args!("{score}")).size(84.0), Vec2::ZERO);
    }
    if matches!(stage, Stage::Crashed(pause) if pause.is_finished()) {
        present.draw(hint("Tap to fly again"), vec2(0.0, 58.0));
    } else if present.time.scale() == 0.0 {
        present.draw(hint("Tap to go on"), vec2(0.0, 58.0));
    }

    // What is in a corner of the screen has to keep clear of a phone's notch.
    let Insets { left, top, .. } = present.monitor.safe_area;
    let Best(best) = world.resource();
    let label = Text::new(format_args!("Best {best}")).size(22.0).color(GOLD).anchor(Vec2::ZERO);
    present.draw_on_screen(label, vec2(left + 18.0, top + 14.0));
}
