//! The components that every contender stores, and the work that its queries do.

use bevy_ecs::component::Component;

#[derive(Clone, Copy, Component)]
pub(crate) struct Pos(pub(crate) [f32; 2]);
#[derive(Clone, Copy, Component)]
pub(crate) struct Vel([f32; 2]);
#[derive(Clone, Copy, Component)]
pub(crate) struct Health([f32; 2]);
#[derive(Clone, Copy, Component)]
pub(crate) struct Look([f32; 4]);

/// The component that comes and goes.
#[derive(Clone, Copy, Component, Default)]
pub(crate) struct Tag(#[expect(dead_code, reason = "only its size matters")] pub(crate) u32);

/// Six of these make 64 combinations.
#[derive(Clone, Copy, Component)]
pub(crate) struct Mark<const N: u8>;

/// Copies of every column, for the peers' snapshots.
pub(crate) type Copies = (Vec<Pos>, Vec<Vel>, Vec<Health>, Vec<Look>, Vec<Tag>);

/// An entity's four components: 40 bytes.
pub(crate) type Row = (Pos, Vel, Health, Look);

#[inline]
pub(crate) fn row(number: usize) -> Row {
    let x = number as f32;
    (Pos([x, -x]), Vel([1.0 + x * 0.001, 2.0]), Health([x * 0.01, 100.0]), Look([1.0; 4]))
}

#[inline]
pub(crate) fn integrate(pos: &mut Pos, vel: &Vel) {
    pos.0 = [pos.0[0] + vel.0[0] * 0.016, pos.0[1] + vel.0[1] * 0.016];
}

#[inline]
pub(crate) fn slow(vel: &mut Vel) {
    vel.0 = vel.0.map(|speed| speed * 0.999);
}

#[inline]
pub(crate) fn heal(health: &mut Health) {
    health.0[0] += (health.0[1] - health.0[0]) * 0.001;
}

#[inline]
pub(crate) fn fade(look: &mut Look, health: &Health) {
    look.0[3] = health.0[0] * 0.01;
}

/// Sums of bits do not depend on the order of iteration, as sums of floats would.
#[inline]
pub(crate) fn add(sum: u32, pos: &Pos) -> u32 {
    sum.wrapping_add(pos.0[0].to_bits())
}

/// Covers every field that the work changes.
pub(crate) fn digest(pos: &Pos, health: &Health, look: &Look, tagged: bool) -> u32 {
    let fields = [pos.0[0], pos.0[1], health.0[0], look.0[3]].map(f32::to_bits);
    fields.into_iter().fold(tagged.into(), |sum: u32, bits| sum.rotate_left(5).wrapping_add(bits))
}
