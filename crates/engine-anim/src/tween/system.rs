//! The system that ticks every entity's tweens, and writes their values.

use engine_core::{
    Camera, Color, Component, Ctx, Entity, Lerp, Offset, Position, Rotation, Scale, Shape, Sprite,
    Teleported, Text, Vec2, World,
};

use super::{Tween, TweenFinished, Tweened, Tweens};

/// Scratch.
#[derive(Default)]
struct Running(Vec<Entity>);

/// Why a value could not be written.
type Written = Result<(), &'static str>;

const NOT_FINITE: &str = "its value is not finite. Give it ends that are, and nearer together.";

pub(crate) fn run(world: &mut World, ctx: &mut Ctx) {
    world.with_scratch(|world, Running(running)| {
        for (entity, tweens) in world.read::<(Entity, &Tweens)>() {
            if !tweens.is_finished() {
                running.push(entity);
            } else if tweens.then_despawn {
                ctx.commands.despawn(entity);
            }
        }
        for entity in running.drain(..) {
            let Some(mut tweens) = world.get::<Tweens>(entity).copied() else { continue };
            Subject { entity, world, ctx }.run(&mut tweens);
            world.get_mut(entity).into_iter().for_each(|old| *old = tweens);
        }
    });
}

/// The entity that is being tweened.
struct Subject<'a, 'c> {
    entity: Entity,
    world: &'a mut World,
    ctx: &'a mut Ctx<'c>,
}

impl Subject<'_, '_> {
    fn run(&mut self, tweens: &mut Tweens) {
        let Tweens { position, shift, offset, scale, rotation, tint, zoom, then_despawn: _ } =
            tweens;
        self.tick(position, Tweened::Position, |it, _, now| it.set_position(now.value()));
        self.tick(offset, Tweened::Offset, |it, _, now| it.set_offset(now.value()));
        self.tick(shift, Tweened::Shift, |it, before, now| it.shift(before.value(), now.value()));
        self.tick(scale, Tweened::Scale, |it, _, now| it.set_scale(now.value()));
        self.tick(rotation, Tweened::Rotation, |it, _, now| it.set_rotation(now.value()));
        self.tick(tint, Tweened::Tint, |it, _, now| it.set_tint(now.value()));
        // An easing that overshoots may not take the zoom to nothing.
        self.tick(zoom, Tweened::Zoom, |it, _, now| {
            it.set_zoom(now.value(), now.from.min(now.to) / 16.0)
        });
    }

    /// `write` is given the tween as it was before this tick, and as it is.
    fn tick<T: Lerp + Copy>(
        &mut self,
        slot: &mut Option<Tween<T>>,
        what: Tweened,
        write: impl FnOnce(&mut Self, &Tween<T>, &Tween<T>) -> Written,
    ) {
        let Some(tween) = slot else { return };
        let (entity, before) = (self.entity, *tween);
        tween.tick(self.ctx.time);
        if let Err(why) = write(self, &before, tween) {
            let faults = &mut self.ctx.faults;
            faults.report(format_args!("the {what:?} tween of {entity:?} does nothing: {why}"));
        } else if matches!(what, Tweened::Position | Tweened::Shift | Tweened::Offset)
            && tween.jumps() != before.jumps()
        {
            // Or it would be drawn sliding back to the start.
            self.world.insert(entity, Teleported);
        }
        if tween.is_finished() {
            *slot = None;
            self.ctx.events.send(TweenFinished { entity, what });
        }
    }

    /// What places the entity, if its parent does.
    fn offset(&mut self) -> Option<&mut Offset> {
        self.world.parent(self.entity)?;
        self.world.get_mut(self.entity)
    }

    fn put(&mut self, component: impl Component) {
        match self.world.get_mut(self.entity) {
            Some(old) => *old = component,
            None => _ = self.world.insert(self.entity, component),
        }
    }

    fn set_position(&mut self, to: Vec2) -> Written {
        if self.offset().is_some() {
            return Err("a child is placed by its `Offset`. Tween its offset instead.");
        }
        self.put(Position(finite(to)?));
        Ok(())
    }

    fn set_offset(&mut self, to: Vec2) -> Written {
        let offset = self.offset().ok_or("it is no child with an `Offset`. Tween its position.")?;
        offset.position = finite(to)?;
        Ok(())
    }

    fn shift(&mut self, from: Vec2, to: Vec2) -> Written {
        // Steps of 1/256 px add to a position below 32,768 without rounding, so it does not drift.
        let on_grid = |value: Vec2| (value * 256.0).round() / 256.0;
        let by = on_grid(to) - on_grid(from);
        let at = match self.offset() {
            Some(offset) => &mut offset.position,
            None => {
                let position = self.world.get_mut::<Position>(self.entity);
                &mut position.ok_or("it has no `Position`. Give it one.")?.0
            }
        };
        *at = finite(*at + by)?;
        Ok(())
    }

    fn set_scale(&mut self, to: Vec2) -> Written {
        let to = finite(to)?;
        match self.offset() {
            Some(offset) => offset.scale = to,
            None => self.put(Scale(to)),
        }
        Ok(())
    }

    fn set_rotation(&mut self, to: f32) -> Written {
        finite(Vec2::splat(to))?;
        match self.offset() {
            Some(offset) => offset.rotation = to,
            None => self.put(Rotation(to)),
        }
        Ok(())
    }

    /// It is no fault that there is nothing to tint, as in a headless world.
    fn set_tint(&mut self, to: Color) -> Written {
        if let Some(sprite) = self.world.get_mut::<Sprite>(self.entity) {
            sprite.tint = to;
        }
        if let Some(text) = self.world.get_mut::<Text>(self.entity) {
            text.color = to;
        }
        match self.world.get_mut::<Shape>(self.entity) {
            Some(Shape { fill: None, stroke: Some(stroke), .. }) => stroke.color = to,
            Some(shape) => shape.fill = Some(to),
            None => {}
        }
        Ok(())
    }

    fn set_zoom(&mut self, to: f32, least: f32) -> Written {
        finite(Vec2::splat(to))?;
        let camera = self.world.get_mut::<Camera>(self.entity);
        camera.ok_or("it has no `Camera`. Give it one.")?.zoom = to.max(least);
        Ok(())
    }
}

fn finite(value: Vec2) -> Result<Vec2, &'static str> {
    if value.is_finite() { Ok(value) } else { Err(NOT_FINITE) }
}
