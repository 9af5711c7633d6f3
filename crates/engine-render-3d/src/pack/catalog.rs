//! Finds the meshes and pixels of each model, once a frame for all that look alike.

use std::sync::{Arc, LazyLock};

use engine_core::{
    AssetId, AssetState, AssetTable, Color, Faults, Filter, Form, Images, Material3,
};
use engine_core::{Mesh, Meshes, Model, ModelAsset, Texture, TextureMap, Vec2, Vec3, vec3};
use rustc_hash::FxHashMap;

use crate::layer::{Batch, Layer, Look, Part, Pixels};
use crate::paint::{Paint, Style};

/// Stands for a texture that is missing, and covers the box that stands for a model.
static PLACEHOLDER: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let square = |place: usize| (place % 64 / 16 + place / 64 / 16).is_multiple_of(2);
    let texel = |place| if square(place) { [255, 0, 255, 255] } else { [0, 0, 0, 255] };
    let pixels = (0..64 * 64).flat_map(texel).collect();
    Arc::new(Texture::from_rgba(64, 64, pixels).expect("it has a texel for each place"))
});
const PLACEHOLDER_ID: AssetId = AssetId::of("engine.placeholder");

/// Where meshes and pixels come from.
pub(super) struct Stock<'a> {
    pub(super) assets: &'a AssetTable,
    pub(super) images: &'a Images,
    pub(super) meshes: Option<&'a Meshes>,
}

/// A form without its size, so that primitives of all sizes share a mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Asset(AssetId),
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Plane,
    /// The bits of its length in radii: stretching would flatten its ends.
    Capsule(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    kind: Kind,
    /// In place of the form's own.
    style: Option<Style>,
    is_faded: bool,
}

#[derive(Default)]
pub(super) struct Catalog {
    /// Each with whether this frame has used it.
    primitives: FxHashMap<Kind, (Arc<Mesh>, bool)>,
    /// Of this frame. There is none for what is still loading.
    looks: FxHashMap<Key, Option<u32>>,
    batches: FxHashMap<(usize, Style, bool), u32>,
    last: Option<(Key, Option<u32>)>,
}

impl Catalog {
    pub(super) fn start_frame(&mut self) {
        self.looks.clear();
        self.batches.clear();
        self.last = None;
        self.primitives
            .retain(|kind, (_, used)| std::mem::take(used) || !matches!(kind, Kind::Capsule(_)));
    }

    /// The place of a model's look in the layer, and the scale that gives it its size.
    #[inline(always)]
    pub(super) fn look(
        &mut self,
        model: &Model,
        style: Option<&Style>,
        layer: &mut Layer,
        stock: &Stock,
        faults: &mut Faults,
    ) -> Option<(u32, Vec3)> {
        let (kind, size) = match model.form {
            Form::Asset(id) => (Kind::Asset(id), Vec3::ONE),
            Form::Cuboid { size } => (Kind::Cube, size),
            Form::Sphere { radius } => (Kind::Sphere, Vec3::splat(radius)),
            Form::Cylinder { radius, height } => (Kind::Cylinder, vec3(radius, height, radius)),
            Form::Cone { radius, height } => (Kind::Cone, vec3(radius, height, radius)),
            Form::Plane { size } => (Kind::Plane, vec3(size.x, 1.0, size.y)),
            Form::Capsule { radius, length } if length < radius * 1e6 => {
                // To a thousandth, so that capsules which were scaled alike stay alike.
                let bits = ((length / radius).to_bits() + (1 << 12)) & !0 << 13;
                (Kind::Capsule(bits), Vec3::splat(radius))
            }
            _ => return None,
        };
        let is_faded = model.tint.a < u8::MAX;
        let look = match &self.last {
            Some((key, look))
                if (key.kind, key.is_faded, key.style.as_ref()) == (kind, is_faded, style) =>
            {
                *look
            }
            _ => self.find(Key { kind, style: style.copied(), is_faded }, layer, stock, faults),
        };
        Some((look?, size))
    }

    #[inline(never)]
    fn find(
        &mut self,
        key: Key,
        layer: &mut Layer,
        stock: &Stock,
        faults: &mut Faults,
    ) -> Option<u32> {
        let look = self.looks.get(&key).copied().unwrap_or_else(|| {
            let look = self.make(key, layer, stock, faults).map(|look| {
                layer.looks.push(look);
                layer.looks.len() as u32 - 1
            });
            self.looks.insert(key, look);
            look
        });
        self.last = Some((key, look));
        look
    }

    fn make(
        &mut self,
        key: Key,
        layer: &mut Layer,
        stock: &Stock,
        faults: &mut Faults,
    ) -> Option<Look> {
        let (first, mut style) = (layer.parts.len(), key.style);
        let (mesh, model) = match key.kind {
            Kind::Asset(id) => {
                let made = stock.meshes.and_then(|meshes| meshes.get(id)).cloned();
                match (
                    made.or_else(|| stock.assets.share(id)),
                    stock.assets.share::<ModelAsset>(id),
                ) {
                    (Some(mesh), _) => (Some(mesh), None),
                    (None, Some(model)) => (None, Some(model)),
                    (None, None) => {
                        stock.give_up(id, "model or mesh", faults)?;
                        let checks = TextureMap::new(PLACEHOLDER_ID).filter(Filter::Nearest);
                        style = Some(Style::of(&Material3::unlit(Color::WHITE).color_map(checks)));
                        (Some(self.primitive(Kind::Cube)), None)
                    }
                }
            }
            kind => (Some(self.primitive(kind)), None),
        };
        let mut add = |mesh: &Arc<Mesh>, material: &Material3, skinned, is_own: bool| {
            let mut chosen = style.unwrap_or_else(|| Style::of(material));
            chosen.blends |= key.is_faded;
            let batch = self.batch(mesh, chosen, skinned, layer, stock, faults)?;
            let paint = (is_own && style.is_none()).then(|| Paint::of(material));
            layer.parts.push(Part { batch, blends: chosen.blends, paint });
            Some(())
        };
        let bounds = match (&mesh, &model) {
            (Some(mesh), _) if !mesh.indices().is_empty() => {
                add(mesh, &Material3::default(), false, false)?;
                mesh.bounds()
            }
            (None, Some(model)) => {
                for part in model.parts() {
                    add(&part.mesh, &part.material, part.skin.is_some(), true)?;
                }
                model.bounds(model.rest())?
            }
            _ => return None,
        };
        let reach = bounds.min.abs().max(bounds.max.abs()).length();
        Some(Look { parts: first..layer.parts.len(), model, bounds, reach })
    }

    /// There is none while one of its maps is loading.
    fn batch(
        &mut self,
        mesh: &Arc<Mesh>,
        style: Style,
        skinned: bool,
        layer: &mut Layer,
        stock: &Stock,
        faults: &mut Faults,
    ) -> Option<u32> {
        let key = (Arc::as_ptr(mesh).addr(), style, skinned);
        if let Some(&batch) = self.batches.get(&key) {
            return Some(batch);
        }
        let mut pixels: [Option<Pixels>; _] = Default::default();
        for (place, (pixels, map)) in pixels.iter_mut().zip(style.maps).enumerate() {
            let Some(map) = map else { continue };
            *pixels = match stock.pixels(map.image) {
                Some(found) => Some(found),
                None => {
                    stock.give_up(map.image, "image", faults)?;
                    // As any other map, it would only make the light look wrong.
                    (place == 0).then(|| Pixels::Texture(PLACEHOLDER.clone()))
                }
            };
        }
        layer.batches.push(Batch { mesh: mesh.clone(), style, skinned, pixels });
        let batch = layer.batches.len() as u32 - 1;
        self.batches.insert(key, batch);
        Some(batch)
    }

    fn primitive(&mut self, kind: Kind) -> Arc<Mesh> {
        let (mesh, used) = self.primitives.entry(kind).or_insert_with(|| {
            let mesh = match kind {
                Kind::Sphere => Mesh::sphere(1.0),
                Kind::Cylinder => Mesh::cylinder(1.0, 1.0),
                Kind::Cone => Mesh::cone(1.0, 1.0),
                Kind::Plane => Mesh::plane(Vec2::ONE),
                Kind::Capsule(length) => Mesh::capsule(1.0, f32::from_bits(length)),
                Kind::Cube | Kind::Asset(_) => Mesh::cuboid(Vec3::ONE),
            };
            (Arc::new(mesh.expect("these sizes are finite")), true)
        });
        *used = true;
        mesh.clone()
    }
}

impl Stock<'_> {
    fn pixels(&self, id: AssetId) -> Option<Pixels> {
        let image = self.images.get(id).and_then(|entry| entry.image.clone()).map(Pixels::Image);
        let texture = || {
            self.assets.share(id).or_else(|| (id == PLACEHOLDER_ID).then(|| PLACEHOLDER.clone()))
        };
        image.or_else(|| texture().map(Pixels::Texture))
    }

    /// For an asset that is not `what` it should be. It is nothing while there is hope.
    fn give_up(&self, id: AssetId, what: &str, faults: &mut Faults) -> Option<()> {
        match self.assets.state(id) {
            AssetState::Loading => self.images.get(id).map(drop),
            // Its loader has said why.
            AssetState::Failed => Some(()),
            _ => {
                let name = self.assets.label(id);
                faults.report(format_args!(
                    "a `Model` shows {name:?}, which is no {what}. Check the name."
                ));
                Some(())
            }
        }
    }
}
