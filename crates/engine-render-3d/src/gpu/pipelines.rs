//! The shaders, each compiled when a frame first needs it.

use rustc_hash::FxHashMap;
use wgpu::{BindGroupLayout, BindingType, CompareFunction, Device, RenderPipeline, Sampler};
use wgpu::{SamplerBindingType, TextureFormat, TextureSampleType};

use super::attachments::{COLOR, DEPTH};
use super::meshes::LAYOUTS;
use crate::layer::Batch;
use crate::paint::{Coverage, MAPS};

const SCENE: &str = include_str!("shaders/scene.wgsl");
const SCREEN: &str = include_str!("shaders/screen.wgsl");
const MODEL: &str = concat!(include_str!("shaders/light.wgsl"), include_str!("shaders/model.wgsl"));

/// A model's shader holds only what its material uses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    /// Of the picture. The sun's pass has none.
    samples: Option<u32>,
    maps: [bool; MAPS],
    coverage: Coverage,
    blends: bool,
    unlit: bool,
    double_sided: bool,
    skinned: bool,
    mirrored: bool,
}

impl Variant {
    pub(super) fn for_camera(
        Batch { style, pixels, skinned, .. }: &Batch,
        mirrored: bool,
        samples: u32,
    ) -> Self {
        Self {
            samples: Some(samples),
            maps: pixels.each_ref().map(Option::is_some),
            coverage: style.coverage,
            blends: style.blends,
            unlit: style.unlit,
            double_sided: style.double_sided,
            skinned: *skinned,
            mirrored,
        }
    }

    pub(super) fn for_sun(batch: &Batch, mirrored: bool) -> Self {
        let seen = Self::for_camera(batch, mirrored, 1);
        let maps = std::array::from_fn(|place| {
            place == 0 && seen.maps[0] && seen.coverage == Coverage::Cuts
        });
        Self { samples: None, maps, unlit: true, ..seen }
    }

    fn source(self) -> String {
        let maps = ["COLOR_MAP", "FINISH_MAP", "NORMAL_MAP", "EMISSIVE_MAP", "OCCLUSION_MAP"];
        let others = [
            ("FOR_SUN", self.samples.is_none()),
            ("CUTS", self.coverage == Coverage::Cuts),
            ("FADES", self.coverage == Coverage::Fades),
            ("BLENDS", self.blends),
            ("UNLIT", self.unlit),
            ("DOUBLE_SIDED", self.double_sided),
        ];
        let flags = maps.into_iter().zip(self.maps).chain(others);
        flags.map(|(name, is_on)| format!("const {name} = {is_on};\n")).collect::<String>()
            + SCENE
            + MODEL
    }
}

/// What covers the whole of a target.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Screen {
    /// With the picture's samples.
    Sky(u32),
    Copy,
    /// From linear light to sRGB values.
    Encode,
}

pub(super) struct Layouts {
    /// A view, by its offset in a buffer of them, and the joints.
    pub(super) scene: BindGroupLayout,
    /// A texture and a sampler for each of a material's.
    pub(super) maps: BindGroupLayout,
    pub(super) shadows: BindGroupLayout,
    /// What is copied.
    pub(super) picture: BindGroupLayout,
    pub(super) exact: Sampler,
    pub(super) smooth: Sampler,
    pub(super) comparing: Sampler,
}

impl Layouts {
    fn new(device: &Device) -> Self {
        let layout = |visibility, types: &[BindingType]| {
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            };
            let entries = &Vec::from_iter((0..).zip(types).map(entry));
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: Default::default(),
            multisampled: false,
        };
        let sampler = |filter, compare| {
            let plain = wgpu::SamplerDescriptor { compare, ..Default::default() };
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..plain
            })
        };
        let view = BindingType::Buffer {
            ty: Default::default(),
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let joints = texture(TextureSampleType::Float { filterable: false });
        let map = [
            texture(TextureSampleType::Float { filterable: true }),
            BindingType::Sampler(SamplerBindingType::Filtering),
        ];
        let depth = [
            texture(TextureSampleType::Depth),
            BindingType::Sampler(SamplerBindingType::Comparison),
        ];
        Self {
            scene: layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[view, joints]),
            maps: layout(wgpu::ShaderStages::FRAGMENT, &map.repeat(MAPS)),
            shadows: layout(wgpu::ShaderStages::FRAGMENT, &depth),
            picture: layout(wgpu::ShaderStages::FRAGMENT, &map),
            exact: sampler(wgpu::FilterMode::Nearest, None),
            smooth: sampler(wgpu::FilterMode::Linear, None),
            comparing: sampler(wgpu::FilterMode::Linear, Some(CompareFunction::LessEqual)),
        }
    }
}

pub(super) struct Pipelines {
    pub(super) layouts: Layouts,
    models: FxHashMap<Variant, RenderPipeline>,
    screens: FxHashMap<(Screen, TextureFormat), RenderPipeline>,
}

/// What differs between pipelines.
#[derive(Default)]
struct Recipe<'a> {
    source: String,
    vertex: &'a str,
    fragment: Option<&'a str>,
    groups: &'a [Option<&'a BindGroupLayout>],
    buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    target: Option<wgpu::ColorTargetState>,
    primitive: wgpu::PrimitiveState,
    depth: Option<wgpu::DepthStencilState>,
    samples: Option<u32>,
}

fn depth(
    compare: CompareFunction,
    writes: bool,
    bias: wgpu::DepthBiasState,
) -> Option<wgpu::DepthStencilState> {
    let (depth_write_enabled, depth_compare) = (Some(writes), Some(compare));
    Some(wgpu::DepthStencilState {
        format: DEPTH,
        depth_write_enabled,
        depth_compare,
        stencil: Default::default(),
        bias,
    })
}

impl Pipelines {
    pub(super) fn new(device: &Device) -> Self {
        Self {
            layouts: Layouts::new(device),
            models: Default::default(),
            screens: Default::default(),
        }
    }

    pub(super) fn model(&mut self, device: &Device, variant: Variant) -> &RenderPipeline {
        let Layouts { scene, maps, shadows, .. } = &self.layouts;
        self.models.entry(variant).or_insert_with(|| {
            let groups = [scene, maps, shadows].map(Some);
            let shared = Recipe {
                source: variant.source(),
                vertex: if variant.skinned { "skinned" } else { "rigid" },
                buffers: &LAYOUTS[..2 + usize::from(variant.skinned)],
                primitive: wgpu::PrimitiveState {
                    front_face: if variant.mirrored {
                        wgpu::FrontFace::Cw
                    } else {
                        wgpu::FrontFace::Ccw
                    },
                    cull_mode: (!variant.double_sided).then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                samples: variant.samples,
                ..Recipe::default()
            };
            let blend = variant.blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let recipe = match variant.samples {
                Some(_) => Recipe {
                    fragment: Some("shade"),
                    groups: &groups,
                    target: Some(wgpu::ColorTargetState { blend, ..COLOR.into() }),
                    depth: depth(
                        CompareFunction::GreaterEqual,
                        !variant.blends,
                        Default::default(),
                    ),
                    ..shared
                },
                None => Recipe {
                    fragment: (variant.coverage == Coverage::Cuts).then_some("cut"),
                    groups: &groups[..2],
                    depth: depth(
                        CompareFunction::Less,
                        true,
                        wgpu::DepthBiasState { constant: 2, slope_scale: 0.5, clamp: 0.0 },
                    ),
                    ..shared
                },
            };
            recipe.compile(device)
        })
    }

    pub(super) fn screen(
        &mut self,
        device: &Device,
        screen: Screen,
        format: TextureFormat,
    ) -> &RenderPipeline {
        let Layouts { scene, picture, .. } = &self.layouts;
        self.screens.entry((screen, format)).or_insert_with(|| {
            let (source, target) = ([SCENE, SCREEN].concat(), Some(format.into()));
            let copying = Recipe {
                source,
                vertex: "cover",
                target,
                groups: &[None, Some(picture)],
                ..Recipe::default()
            };
            match screen {
                Screen::Copy => Recipe { fragment: Some("copy"), ..copying }.compile(device),
                Screen::Encode => Recipe { fragment: Some("encode"), ..copying }.compile(device),
                Screen::Sky(samples) => {
                    let depth = depth(CompareFunction::GreaterEqual, false, Default::default());
                    Recipe {
                        fragment: Some("sky"),
                        groups: &[Some(scene)],
                        depth,
                        samples: Some(samples),
                        ..copying
                    }
                    .compile(device)
                }
            }
        })
    }

    /// Stretches one picture over the whole of another.
    pub(super) fn copy(
        &mut self,
        device: &Device,
        encoder: &mut wgpu::CommandEncoder,
        screen: Screen,
        from: &wgpu::BindGroup,
        (view, format): (&wgpu::TextureView, TextureFormat),
    ) {
        let into = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let pass = wgpu::RenderPassDescriptor {
            label: Some("copy"),
            color_attachments: &[Some(into)],
            ..Default::default()
        };
        let mut pass = encoder.begin_render_pass(&pass);
        pass.set_pipeline(self.screen(device, screen, format));
        pass.set_bind_group(1, from, &[]);
        pass.draw(0..3, 0..1);
    }
}

impl Recipe<'_> {
    fn compile(self, device: &Device) -> RenderPipeline {
        let Self { source, vertex, fragment, groups, buffers, target, primitive, depth, samples } =
            self;
        let (label, source) = (fragment.or(Some(vertex)), wgpu::ShaderSource::Wgsl(source.into()));
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let layout =
            wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: groups, immediate_size: 0 };
        let targets = &Vec::from_iter(target.map(Some));
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets,
            }),
            primitive,
            depth_stencil: depth,
            multisample: wgpu::MultisampleState {
                count: samples.unwrap_or(1),
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        })
    }
}
