//! The textures of maps. Each is made when it is first seen, and lasts as long as its pixels.

use std::any::Any;
use std::sync::{Arc, Weak};

use engine_core::{Filter, Sampling, UVec2, Wrap};
use rustc_hash::FxHashMap;
use wgpu::{BindGroup, BindingResource, CommandEncoder, Device, FilterMode, Queue};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::pipelines::{Pipelines, Screen};
use super::resources::{self, flat, group};
use super::texels::{self, Reading};
use crate::layer::{Batch, Pixels};
use crate::paint::{Coverage, MAPS};

/// The address of the pixels, which a weak reference keeps from any others.
type Key = (usize, Reading);
type Owner = Weak<dyn Any + Send + Sync>;

pub(super) struct Textures {
    held: FxHashMap<Key, (Owner, TextureView)>,
    samplers: FxHashMap<Sampling, wgpu::Sampler>,
    groups: FxHashMap<[Option<(Key, Sampling)>; MAPS], BindGroup>,
    /// Fills the place of a map that a material lacks, and is never read.
    blank: TextureView,
}

impl Pixels {
    fn owner(&self) -> Owner {
        match self {
            Self::Image(image) => Arc::downgrade(image) as Owner,
            Self::Texture(texture) => Arc::downgrade(texture) as Owner,
        }
    }
}

impl Textures {
    pub(super) fn new(device: &Device) -> Self {
        let blank =
            flat("blank", UVec2::ONE, TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING);
        let (held, samplers, groups) = Default::default();
        Self { held, samplers, groups, blank: resources::view(device, &blank) }
    }

    /// The maps of a batch.
    pub(super) fn get(
        &mut self,
        device: &Device,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        pipelines: &mut Pipelines,
        Batch { style, pixels, .. }: &Batch,
    ) -> BindGroup {
        let color =
            if style.coverage == Coverage::Ignored { Reading::Color } else { Reading::Coverage };
        let readings = [color, Reading::Data, Reading::Data, Reading::Color, Reading::Data];
        let maps: [_; MAPS] = std::array::from_fn(|place| {
            let address = pixels[place].as_ref()?.owner().as_ptr().addr();
            Some(((address, readings[place]), style.maps[place]?.sampling))
        });
        if let Some(group) = self.groups.get(&maps) {
            return group.clone();
        }
        for (pixels, map) in pixels.iter().zip(maps) {
            let Some((pixels, (key, sampling))) = pixels.as_ref().zip(map) else { continue };
            let make =
                || (pixels.owner(), upload(device, queue, encoder, pipelines, pixels, key.1));
            self.held.entry(key).or_insert_with(make);
            self.samplers.entry(sampling).or_insert_with(|| sampler(device, sampling));
        }
        let pair = |map: Option<(Key, Sampling)>| {
            let found = map.map(|(key, sampling)| (&self.held[&key].1, &self.samplers[&sampling]));
            let (view, sampler) = found.unwrap_or((&self.blank, &pipelines.layouts.exact));
            [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
        };
        let group = group(device, &pipelines.layouts.maps, maps.into_iter().flat_map(pair));
        self.groups.insert(maps, group.clone());
        group
    }

    pub(super) fn sweep(&mut self) {
        let (before, held) = (self.held.len(), &mut self.held);
        held.retain(|_, (owner, _)| owner.strong_count() > 0);
        if held.len() < before {
            self.groups
                .retain(|maps, _| maps.iter().flatten().all(|(key, _)| held.contains_key(key)));
        }
    }

    pub(super) fn count(&self) -> u32 {
        self.held.len() as u32
    }

    pub(super) fn bytes(&self) -> u64 {
        self.held.values().map(|(_, view)| resources::bytes(view)).sum()
    }
}

fn upload(
    device: &Device,
    queue: &Queue,
    encoder: &mut CommandEncoder,
    pipelines: &mut Pipelines,
    pixels: &Pixels,
    reading: Reading,
) -> TextureView {
    let (size, bytes) = texels::prepare(pixels, reading, device.limits().max_texture_dimension_2d);
    let format = if reading == Reading::Data {
        TextureFormat::Rgba8Unorm
    } else {
        TextureFormat::Rgba8UnormSrgb
    };
    let usage =
        TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::RENDER_ATTACHMENT;
    let mip_level_count = size.max_element().ilog2() + 1;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        mip_level_count,
        ..flat("map", size, format, usage)
    });
    resources::write_rows(queue, &texture, size.y, &bytes);
    let level = |base_mip_level| {
        texture.create_view(&wgpu::TextureViewDescriptor {
            base_mip_level,
            mip_level_count: Some(1),
            ..Default::default()
        })
    };
    for smaller in 1..mip_level_count {
        let (larger, layouts) = (level(smaller - 1), &pipelines.layouts);
        let from =
            [BindingResource::TextureView(&larger), BindingResource::Sampler(&layouts.smooth)];
        let from = group(device, &layouts.picture, from);
        pipelines.copy(device, encoder, Screen::Copy, &from, (&level(smaller), format));
    }
    texture.create_view(&Default::default())
}

fn sampler(
    device: &Device,
    Sampling { wrap, magnify, minify, mipmaps, anisotropy, .. }: Sampling,
) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        _ => wgpu::AddressMode::Repeat,
    });
    let mode =
        |filter| if filter == Filter::Nearest { FilterMode::Nearest } else { FilterMode::Linear };
    let blends = mipmaps == Some(Filter::Linear);
    let is_smooth = blends && [magnify, minify] == [Filter::Linear; 2];
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: mode(magnify),
        min_filter: mode(minify),
        mipmap_filter: if blends {
            wgpu::MipmapFilterMode::Linear
        } else {
            wgpu::MipmapFilterMode::Nearest
        },
        anisotropy_clamp: if is_smooth { anisotropy.clamp(1, 16).into() } else { 1 },
        // Above 0, or nothing would count as minified.
        lod_max_clamp: if mipmaps.is_some() { 32.0 } else { 0.25 },
        ..Default::default()
    })
}
