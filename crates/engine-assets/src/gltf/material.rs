//! Materials.

use std::collections::BTreeMap;

use engine_core::{AlphaMode, Color, Filter, Material3, ModelAsset, TextureMap};
use engine_core::{Vec2, Vec3, Wrap};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::texture::{Info, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use serde_json::{Map, Value};

use super::images::Images;
use super::{Source, label};
use crate::Error;

/// The coordinates that a material's maps lie on. A mesh holds one set, with the transform applied.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mapping {
    pub(super) set: u32,
    offset: Vec2,
    rotation: f32,
    scale: Vec2,
}

impl Mapping {
    const fn plain(set: u32) -> Self {
        Self { set, offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE }
    }

    fn new(set: u32, transform: Option<&TextureTransform>) -> Self {
        transform.map_or(Self::plain(set), |it| Self {
            set: it.tex_coord.unwrap_or(set),
            offset: it.offset.0.into(),
            rotation: it.rotation.0,
            scale: it.scale.0.into(),
        })
    }

    fn of(info: &Info) -> (Index<json::Texture>, Self) {
        let transform = info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref());
        (info.index, Self::new(info.tex_coord, transform))
    }

    /// Of a normal or an occlusion map, whose extensions the crate leaves as they are.
    fn untyped(set: u32, extensions: Option<&Map<String, Value>>) -> Self {
        let transform = extensions.and_then(|it| it.get("KHR_texture_transform")).cloned();
        Self::new(set, transform.and_then(|it| serde_json::from_value(it).ok()).as_ref())
    }

    /// The rotation is anticlockwise in the image, whose v runs down.
    pub(super) fn apply(self, uv: Vec2) -> Vec2 {
        let scaled = uv * self.scale;
        self.offset
            + if self.rotation == 0.0 {
                scaled
            } else {
                Vec2::from_angle(-self.rotation).rotate(scaled)
            }
    }
}

/// Those that have been read, and likewise the images.
#[derive(Default)]
pub(super) struct Materials {
    known: BTreeMap<usize, (Material3, Option<Mapping>)>,
    images: Images,
}

impl Materials {
    pub(super) fn get(
        &mut self,
        source: &Source,
        at: &str,
        index: Option<Index<json::Material>>,
        model: &mut ModelAsset,
    ) -> Result<(Material3, Option<Mapping>), Error> {
        let Some(index) = index else { return self.read(source, at, &Default::default(), model) };
        if let Some(&known) = self.known.get(&index.value()) {
            return Ok(known);
        }
        let given = source.get(at, index)?;
        let read =
            self.read(source, &label("material", index.value(), &given.name), given, model)?;
        self.known.insert(index.value(), read);
        Ok(read)
    }

    fn read(
        &mut self,
        source: &Source,
        at: &str,
        given: &json::Material,
        model: &mut ModelAsset,
    ) -> Result<(Material3, Option<Mapping>), Error> {
        let (pbr, more) = (&given.pbr_metallic_roughness, given.extensions.as_ref());
        let glossy = more.and_then(|it| it.pbr_specular_glossiness.as_ref());
        let (color, color_map, metallic, roughness) = match glossy {
            Some(it) => {
                (it.diffuse_factor.0, &it.diffuse_texture, 0.0, 1.0 - it.glossiness_factor.0)
            }
            None => {
                let (metallic, roughness) = (pbr.metallic_factor.0, pbr.roughness_factor.0);
                (pbr.base_color_factor.0, &pbr.base_color_texture, metallic, roughness)
            }
        };
        let emissive = Vec3::from(given.emissive_factor.0);
        // Some exporters put the strength into the colour.
        let excess = emissive.max_element().max(1.0);
        let strength = more.and_then(|it| it.emissive_strength.as_ref());
        let strength = strength.map_or(1.0, |it| it.emissive_strength.0.max(0.0)) * excess;
        let alpha = match given.alpha_mode {
            Valid(json::material::AlphaMode::Opaque) => AlphaMode::Opaque,
            Valid(json::material::AlphaMode::Blend) => AlphaMode::Blend,
            Valid(_) => AlphaMode::Mask(given.alpha_cutoff.map_or(0.5, |it| it.0.max(0.0))),
            _ => return Err(source.damaged(at, "its `alphaMode` is not OPAQUE, MASK or BLEND.")),
        };
        let mut material = Material3::new(Color::from_linear(color.into()))
            .metallic(metallic.clamp(0.0, 1.0))
            .roughness(roughness.clamp(0.0, 1.0))
            .emissive(Color::from_linear((emissive / excess).extend(1.0)), strength)
            .alpha(alpha)
            .double_sided(given.double_sided);
        material.unlit = more.is_some_and(|it| it.unlit.is_some());
        let (normal, occlusion) = (given.normal_texture.as_ref(), given.occlusion_texture.as_ref());
        material.normal_scale = normal.map_or(1.0, |it| it.scale);
        material.occlusion_strength = occlusion.map_or(1.0, |it| it.strength.0.clamp(0.0, 1.0));
        if glossy.is_some_and(|it| it.specular_glossiness_texture.is_some()) {
            // Its glossiness is in a map that has no counterpart, and the factor is mostly 1.
            material.roughness = material.roughness.max(Material3::default().roughness);
        }

        let of = |info: &Option<Info>| info.as_ref().map(Mapping::of);
        let normal = normal.map(|it| {
            (it.index, Mapping::untyped(it.tex_coord, it.extensions.as_ref().map(|it| &it.others)))
        });
        let occlusion = occlusion.map(|it| {
            (it.index, Mapping::untyped(it.tex_coord, it.extensions.as_ref().map(|it| &it.others)))
        });
        let (emissive, finish) = (of(&given.emissive_texture), of(&pbr.metallic_roughness_texture));
        let mut lead: Option<Mapping> = None;
        for (what, found, map) in [
            ("colour", of(color_map), &mut material.color_map),
            ("emissive", emissive, &mut material.emissive_map),
            ("roughness", finish, &mut material.metallic_roughness_map),
            ("normal", normal, &mut material.normal_map),
            ("occlusion", occlusion, &mut material.occlusion_map),
        ] {
            let Some((texture, mapping)) = found else { continue };
            if *lead.get_or_insert(mapping) == mapping {
                *map = Some(self.map(source, at, texture, model)?);
            } else {
                source.warn(format_args!(
                    "{at} has its {what} map on other UVs or with another transform than its first \
                     map, so it is left out."
                ));
            }
        }
        // The factor of a map is mostly 1, which alone would make all of the surface glow, or metal.
        if emissive.is_some() && material.emissive_map.is_none() {
            material.emissive = Color::BLACK;
        }
        if finish.is_some() && material.metallic_roughness_map.is_none() {
            material.metallic = 0.0;
        }
        material.check().map_err(|why| source.damaged(at, why))?;
        Ok((material, lead))
    }

    fn map(
        &mut self,
        source: &Source,
        at: &str,
        index: Index<json::Texture>,
        model: &mut ModelAsset,
    ) -> Result<TextureMap, Error> {
        let texture = source.get(at, index)?;
        let at = &label("texture", index.value(), &texture.name);
        let mut map = TextureMap::new(self.images.get(source, at, texture.source, model)?);
        let Some(sampler) = texture.sampler else { return Ok(map) };
        let (sampler, sampling) = (source.get(at, sampler)?, &mut map.sampling);
        sampling.wrap = [sampler.wrap_s, sampler.wrap_t].map(|wrap| match wrap {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let (hard, soft) = (Filter::Nearest, Filter::Linear);
        sampling.magnify =
            if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) { hard } else { soft };
        (sampling.minify, sampling.mipmaps) = match sampler.min_filter {
            Some(Valid(MinFilter::Nearest)) => (hard, None),
            Some(Valid(MinFilter::Linear)) => (soft, None),
            Some(Valid(MinFilter::NearestMipmapNearest)) => (hard, Some(hard)),
            Some(Valid(MinFilter::NearestMipmapLinear)) => (hard, Some(soft)),
            Some(Valid(MinFilter::LinearMipmapNearest)) => (soft, Some(hard)),
            _ => (soft, Some(soft)),
        };
        Ok(map)
    }
}
