//! The shaders, each compiled when a frame first needs it.

use std::collections::HashMap;

use wgpu::{BindGroupLayout, BindingType, Device, TextureFormat, TextureViewDimension};

use super::resources::{group_layout, texture_binding};
use crate::layer::{Quad, Tile};

const SPRITES: &str = include_str!("shaders/quad.wgsl");
const SHAPES: &str = concat!(
    include_str!("shaders/quad.wgsl"),
    include_str!("shaders/shapes.wgsl"),
    include_str!("shaders/glyph.wgsl"),
);
const TILES: &str = concat!(include_str!("shaders/quad.wgsl"), include_str!("shaders/tile.wgsl"));
const CONVERT: &str = include_str!("shaders/convert.wgsl");

const QUADS: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Quad>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint16x4, 4 => Unorm8x4, 5 => Uint32,
    ],
};

const TILE_QUADS: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Tile>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Uint16x4, 2 => Unorm8x4, 3 => Uint32],
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shader {
    Sprites,
    /// Shapes, glyphs and sprites.
    Shapes,
    Tiles,
    /// Covers all that the scissor lets through.
    Black,
    /// From linear light to sRGB values.
    Encode,
    /// From sRGB values to linear light.
    Decode,
    /// The same, blended over what is there.
    DecodeOver,
}

pub(super) struct Pipelines {
    /// The view, the sampler and the records.
    pub(super) scene: BindGroupLayout,
    /// One texture of the atlas.
    pub(super) pages: BindGroupLayout,
    /// One layer of a map, by its offset in a buffer of them.
    pub(super) sheet: BindGroupLayout,
    /// What is converted.
    pub(super) picture: BindGroupLayout,
    compiled: HashMap<(Shader, TextureFormat), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub(super) fn new(device: &Device) -> Self {
        let ty = wgpu::BufferBindingType::Uniform;
        let view = BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let placed = BindingType::Buffer { ty, has_dynamic_offset: true, min_binding_size: None };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let unfiltered = texture_binding(TextureViewDimension::D2, false);
        Self {
            scene: group_layout(device, [view, sampler, unfiltered]),
            pages: group_layout(device, [texture_binding(TextureViewDimension::D2Array, true)]),
            sheet: group_layout(device, [placed]),
            picture: group_layout(device, [unfiltered]),
            compiled: HashMap::new(),
        }
    }

    pub(super) fn get(
        &mut self,
        device: &Device,
        shader: Shader,
        format: TextureFormat,
    ) -> &wgpu::RenderPipeline {
        self.compiled.entry((shader, format)).or_insert_with(|| {
            let (source, vertex, fragment) = match shader {
                Shader::Sprites => (SPRITES, "sprite_vertex", "sprite_fragment"),
                Shader::Shapes => (SHAPES, "shape_vertex", "shape_fragment"),
                Shader::Tiles => (TILES, "tile_vertex", "tile_fragment"),
                Shader::Black => (CONVERT, "cover", "black"),
                Shader::Encode => (CONVERT, "cover", "encode"),
                Shader::Decode => (CONVERT, "cover", "decode"),
                Shader::DecodeOver => (CONVERT, "cover", "decode_over"),
            };
            let (groups, buffers): (&[_], &[_]) = match shader {
                Shader::Sprites | Shader::Shapes => {
                    (&[Some(&self.scene), Some(&self.pages)], &[Some(QUADS)])
                }
                Shader::Tiles => (
                    &[Some(&self.scene), Some(&self.pages), Some(&self.sheet)],
                    &[Some(TILE_QUADS)],
                ),
                Shader::Black => (&[], &[]),
                _ => (&[Some(&self.picture)], &[]),
            };
            let replaces = matches!(shader, Shader::Encode | Shader::Decode);
            let blend = (!replaces).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);

            let label = Some(fragment);
            let source = wgpu::ShaderSource::Wgsl(source.into());
            let module =
                &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: groups,
                immediate_size: 0,
            });
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        })
    }
}
