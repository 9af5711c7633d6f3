//! Keeps the atlas's textures equal to a frame's layout.

use std::sync::Arc;

use engine_core::{Image, UVec2};
use wgpu::{BindGroupLayout, BindingResource, Device, Queue, TextureFormat, TextureUsages};

use super::resources;
use crate::atlas::{Layout, PAGE_SIDE, PAGES_PER_TEXTURE, Piece};

#[derive(Default)]
pub(super) struct Pages {
    /// What the textures hold.
    layout: Arc<Layout>,
    textures: Vec<(wgpu::Texture, wgpu::BindGroup)>,
}

impl Pages {
    /// Uploads the images that are new, and returns how many texels that was.
    pub(super) fn update(
        &mut self,
        device: &Device,
        queue: &Queue,
        group_layout: &BindGroupLayout,
        layout: &Arc<Layout>,
    ) -> u64 {
        if Arc::ptr_eq(&self.layout, layout) {
            return 0;
        }
        let remade = self.resize(device, group_layout, layout.pages);
        let mut texels = 0;
        for (id, placed) in &layout.images {
            let known = self.layout.images.get(id).is_some_and(|old| Arc::ptr_eq(old, placed));
            for piece in &placed.pieces {
                let index = (piece.page / PAGES_PER_TEXTURE) as usize;
                if !known || remade[index] {
                    upload(queue, &self.textures[index].0, &placed.image, piece);
                    texels += u64::from(piece.stored.width) * u64::from(piece.stored.height);
                }
            }
        }
        self.layout = layout.clone();
        texels
    }

    pub(super) fn group(&self, texture: u32) -> &wgpu::BindGroup {
        &self.textures[texture as usize].1
    }

    /// The pages that the textures have room for.
    pub(super) fn count(&self) -> u32 {
        self.textures.iter().map(|(texture, _)| texture.depth_or_array_layers()).sum()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.textures.iter().map(|(texture, _)| resources::bytes(texture)).sum()
    }

    /// The images that they hold, apart from the placeholder.
    pub(super) fn images(&self) -> u32 {
        self.layout.images.len().saturating_sub(1) as u32
    }

    /// Returns, for each texture, whether it is a new one.
    fn resize(&mut self, device: &Device, layout: &BindGroupLayout, pages: u32) -> Vec<bool> {
        let count = pages.div_ceil(PAGES_PER_TEXTURE);
        self.textures.truncate(count as usize);
        let resize = |index: u32| {
            let needed = (pages - index * PAGES_PER_TEXTURE).min(PAGES_PER_TEXTURE);
            let old = self.textures.get_mut(index as usize);
            let has = old.as_ref().map_or(0, |(texture, _)| texture.depth_or_array_layers());
            if (needed..needed * 2).contains(&has) {
                return false;
            }
            // A new texture has to be filled again, so leave some room to grow.
            let layers = Some((needed + needed / 3).min(PAGES_PER_TEXTURE));
            let (size, format) = (UVec2::splat(PAGE_SIDE), TextureFormat::Rgba8Unorm);
            let view =
                resources::texture(device, "atlas", size, layers, format, TextureUsages::COPY_DST);
            let group = resources::group(device, layout, [BindingResource::TextureView(&view)]);
            match old {
                Some(old) => *old = (view.texture().clone(), group),
                None => self.textures.push((view.texture().clone(), group)),
            }
            true
        };
        (0..count).map(resize).collect()
    }
}

fn upload(queue: &Queue, texture: &wgpu::Texture, image: &Image, piece: &Piece) {
    let Piece { stored, at: [x, y], page, .. } = *piece;
    let origin = wgpu::Origin3d { x: x.into(), y: y.into(), z: page % PAGES_PER_TEXTURE };
    let first = usize::from(stored.y) * image.width() as usize + usize::from(stored.x);
    let (width, height) = (stored.width.into(), stored.height.into());
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
        &image.pixels()[first * 4..],
        wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(image.width() * 4),
            ..Default::default()
        },
        wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
    );
}
