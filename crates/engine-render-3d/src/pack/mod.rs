//! From a world to the frame's 3D layer. This needs no device.

mod catalog;
mod lights;

use std::mem;

use engine_core::{Camera3, Entity, Environment, Faults, GameLoop, Material3, Model, Offset3};
use engine_core::{Meshes, ViewLayers, World};
use engine_core::{Position3, Posture, Present, Reserve, Rotation3, Scale3, Vec3, View3};

use crate::layer::{Layer, Object};
use crate::paint::{Paint, Style, linear};
use catalog::{Catalog, Stock};

/// As many as keep a frame's instances within the largest buffer that every device allows.
const MAX_OBJECTS: usize = crate::plan::MAX_INSTANCES;

/// Has a loop fill each frame's 3D layer with every camera, light and model.
///
/// Something that cannot be drawn, such as an entity whose position has become NaN, is left out
/// and reported as a fault. Once its buffers have grown to the scene, this allocates nothing.
///
/// ```
/// # use engine_core::*;
/// let mut game_loop = GameLoop::new(Game::new("Empty"))?;
/// engine_render_3d::connect(&mut game_loop);
/// game_loop.present(&mut Frame::default());
/// # Ok::<(), GameError>(())
/// ```
pub fn connect(game_loop: &mut GameLoop) {
    game_loop.add_renderer(pack_3d);
}

type Placement<'w> = (&'w Position3, Option<&'w Rotation3>, Option<&'w Scale3>);

#[inline(always)]
fn pose((position, rotation, scale): Placement) -> Offset3 {
    let (rotation, scale) =
        (rotation.copied().unwrap_or_default(), scale.copied().unwrap_or_default());
    Offset3 { position: position.0, rotation: rotation.0, scale: scale.0 }
}

/// Zero times a sum is NaN if any term is NaN or infinite.
#[inline(always)]
fn is_sound(Offset3 { position, rotation, scale }: &Offset3) -> bool {
    let turn = rotation.length_squared();
    (position.element_sum() + scale.element_sum() + turn) * 0.0 == 0.0 && turn > 1e-6
}

fn pack_3d(world: &World, present: &mut Present) {
    let Present { frame, previous, store, images, assets, faults, screen, .. } = present;
    let has_models = !(world.read::<&Model>().is_empty() && frame.canvas3.is_empty());
    let bare = world.read::<Entity>().with::<Posture>().without::<Model>().into_iter();
    for entity in bare.filter(|&it| world.has_presentation(it)) {
        faults.report(format_args!(
            "{entity:?} is animated, but has no `Model`. Add one to its prefab's presentation."
        ));
    }
    let mut layer: Layer = mem::take(frame.layer_mut());
    layer.clear();
    if has_models || !world.read::<&Camera3>().is_empty() {
        layer.reserve_for(world.room());
        layer.screen = screen.size();
        layer.views.extend(View3::all(world, screen.size()).map(|now| [previous.view3(now), now]));
        check_cameras(world, previous.world(), faults);
        layer.environment = environment(world, faults);
        lights::pack(world, previous, &mut layer, faults);

        let mut catalog = store.get_or_default::<Option<Catalog>>().take().unwrap_or_default();
        catalog.start_frame();
        let stock = Stock { assets, images, meshes: store.get::<Meshes>() };
        let mut packer = Packer::new(&mut layer, &mut catalog, stock, faults);
        packer.entities(world, previous.world());
        for drawing in &frame.canvas3 {
            packer.add(None, &drawing.model, drawing.material.as_ref(), [drawing.pose; 2]);
        }
        store.insert(Some(catalog));
    }
    *frame.layer_mut() = layer;
}

fn check_cameras(world: &World, before: &World, faults: &mut Faults) {
    let is_on = |it: &&Camera3| it.viewport.size().min_element() > 0.0;
    if world.read::<&Camera3>().into_iter().filter(is_on).count() > Camera3::MAX {
        faults.report(format_args!(
            "at most {} 3D cameras are drawn. Turn the others off.",
            Camera3::MAX
        ));
    }
    for (entity, camera) in world.read::<(Entity, &Camera3)>() {
        let why = match camera.check() {
            Err(why) => why,
            // A new one may be waiting for its `Orbit` to place it.
            Ok(()) if !world.has::<Position3>(entity) && before.contains(entity) => {
                "it needs a `Position3`, or an `Orbit` and the plugin `Anim3`.".into()
            }
            Ok(()) if is_sound(&world.view().pose3(entity)) => continue,
            Ok(()) => UNSOUND.into(),
        };
        faults.report(format_args!("the camera {entity:?} shows nothing: {why}"));
    }
}

const UNSOUND: &str = "its position, rotation and scale must be finite, and the rotation not zero.";

fn environment(world: &World, faults: &mut Faults) -> Environment {
    let given = world.get_resource::<Environment>().copied().unwrap_or_default();
    given.check().map(|()| given).unwrap_or_else(|why| {
        faults.report(format_args!("the `Environment` is not used: {why}"));
        Environment::new()
    })
}

struct Packer<'a> {
    layer: &'a mut Layer,
    catalog: &'a mut Catalog,
    stock: Stock<'a>,
    faults: &'a mut Faults,
    /// The last material, and its halves. Neighbours mostly have the same.
    coat: (Material3, Paint, Style),
    plain: Paint,
    /// The last model, whether it had that material, and what they came to.
    last: Option<(Model, bool, Found)>,
}

/// A place in [`Layer::looks`], the scale that gives a primitive its size, and a place in
/// [`Layer::paints`].
type Found = (u32, Vec3, u32);

impl<'a> Packer<'a> {
    fn new(
        layer: &'a mut Layer,
        catalog: &'a mut Catalog,
        stock: Stock<'a>,
        faults: &'a mut Faults,
    ) -> Self {
        let material = Material3::default();
        let (plain, style) = (Paint::of(&material), Style::of(&material));
        Self { layer, catalog, stock, faults, coat: (material, plain, style), plain, last: None }
    }

    fn entities(&mut self, world: &World, before: &World) {
        type Extras<'w> = (Option<&'w Material3>, Option<&'w Posture>, Option<&'w ViewLayers>);
        let (poses, postures) = (before.read::<Placement>(), before.read::<&Posture>());
        let models = world.read::<(Entity, &Model, Placement, Extras)>();
        models.for_each(|(entity, model, placement, (material, posture, layers))| {
            let now = pose(placement);
            if !is_sound(&now) {
                return self.refuse(Some(entity), UNSOUND);
            }
            let from = poses.get(entity).map_or(now, pose);
            let count = self.layer.postures.len() as u32;
            let Some(object) = self.add(Some(entity), model, material, [from, now]) else { return };
            object.layers = layers.copied().unwrap_or_default().0;
            let Some(now) = posture else { return };
            if let Err(why) = now.check() {
                return self
                    .faults
                    .report(format_args!("the model of {entity:?} is at rest: {why}"));
            }
            object.posture = Some(count);
            let from = postures.get(entity).filter(|it| it.check().is_ok()).unwrap_or(now);
            self.layer.postures.push([*from, *now]);
        });
    }

    #[inline(always)]
    fn add(
        &mut self,
        entity: Option<Entity>,
        model: &Model,
        material: Option<&Material3>,
        [from, to]: [Offset3; 2],
    ) -> Option<&mut Object> {
        let is_coated = material.is_none_or(|it| *it == self.coat.0);
        let (look, size, paint) = match &self.last {
            Some((last, had, found))
                if is_coated && *had == material.is_some() && last == model =>
            {
                *found
            }
            _ => self.find(entity, model, material, is_coated)?,
        };
        if self.layer.objects.len() == MAX_OBJECTS {
            self.faults.report(format_args!("only the first {MAX_OBJECTS} models are drawn."));
            return None;
        }
        self.layer.objects.push(Object {
            poses: [from.scale(from.scale * size), to.scale(to.scale * size)],
            paint,
            look,
            posture: None,
            layers: ViewLayers::default().0,
            casts_shadow: model.casts_shadow,
        });
        self.layer.objects.last_mut()
    }

    #[inline(never)]
    fn find(
        &mut self,
        entity: Option<Entity>,
        model: &Model,
        material: Option<&Material3>,
        is_coated: bool,
    ) -> Option<Found> {
        self.last = None;
        let fresh = material.filter(|_| !is_coated);
        if let Err(why) = model.check().and_then(|()| fresh.map_or(Ok(()), Material3::check)) {
            self.refuse(entity, &why);
            return None;
        }
        if let Some(material) = fresh {
            self.coat = (*material, Paint::of(material), Style::of(material));
        }
        let (paint, style) = match material {
            Some(_) => (self.coat.1, Some(&self.coat.2)),
            None => (self.plain, None),
        };
        let (look, size) = self.catalog.look(model, style, self.layer, &self.stock, self.faults)?;
        let found = (look, size, self.layer.paints.len() as u32);
        self.layer.paints.push(paint.tinted(linear(model.tint)));
        self.last = Some((*model, material.is_some(), found));
        Some(found)
    }

    #[cold]
    fn refuse(&mut self, entity: Option<Entity>, why: &str) {
        match entity {
            Some(entity) => {
                self.faults.report(format_args!("the model of {entity:?} is not drawn: {why}"))
            }
            None => self.faults.report(format_args!("a `Drawing3` is not drawn: {why}")),
        }
    }
}
