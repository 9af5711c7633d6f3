// A part of a model. It follows `scene.wgsl`, `light.wgsl` and the constants of its variant.

const JOINTS_PER_ROW = 512u;

@group(0) @binding(1) var joints: texture_2d<f32>;
@group(1) @binding(0) var color_map: texture_2d<f32>;
@group(1) @binding(1) var color_sampler: sampler;
@group(1) @binding(2) var finish_map: texture_2d<f32>;
@group(1) @binding(3) var finish_sampler: sampler;
@group(1) @binding(4) var normal_map: texture_2d<f32>;
@group(1) @binding(5) var normal_sampler: sampler;
@group(1) @binding(6) var emissive_map: texture_2d<f32>;
@group(1) @binding(7) var emissive_sampler: sampler;
@group(1) @binding(8) var occlusion_map: texture_2d<f32>;
@group(1) @binding(9) var occlusion_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) tangent: vec4f,
}

struct Instance {
    @location(5) row_x: vec4f,
    @location(6) row_y: vec4f,
    @location(7) row_z: vec4f,
    @location(8) paint: vec4f,
    @location(9) glow: vec4f,
    @location(10) finish: vec4f,
    @location(11) tiling: vec2f,
    @location(12) first_joint: u32,
}

struct Skin {
    @location(13) indices: vec4u,
    @location(14) weights: vec4f,
}

struct Pixel {
    @builtin(position) clip: vec4f,
    // And how much the instance covers.
    @location(0) position: vec4f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    // With the mesh's own alpha.
    @location(3) color: vec4f,
    @location(4) tangent: vec4f,
    @location(5) glow: vec4f,
    @location(6) finish: vec4f,
}

// A matrix here holds an affine one's rows as its columns, so it multiplies from the right.
fn joint(index: u32) -> mat3x4f {
    let at = vec2u(index % JOINTS_PER_ROW * 3u, index / JOINTS_PER_ROW);
    return mat3x4f(
        textureLoad(joints, at, 0),
        textureLoad(joints, at + vec2u(1u, 0u), 0),
        textureLoad(joints, at + vec2u(2u, 0u), 0),
    );
}

fn place(vertex: Vertex, instance: Instance, rows: mat3x4f) -> Pixel {
    let position = vec4f(vertex.position, 1.0) * rows;
    // A normal goes by the inverse transpose, which is the cofactors over the determinant.
    let cofactors = mat3x3f(
        cross(rows[1].xyz, rows[2].xyz),
        cross(rows[2].xyz, rows[0].xyz),
        cross(rows[0].xyz, rows[1].xyz),
    );
    let hand = select(1.0, -1.0, dot(rows[0].xyz, cofactors[0]) < 0.0);
    var pixel: Pixel;
    if FOR_SUN {
        pixel.clip = scene.sun_projection * vec4f(position, 1.0);
        pixel.clip.z = max(pixel.clip.z, 0.0);
    } else {
        pixel.clip = scene.projection * vec4f(position, 1.0);
        pixel.position = vec4f(position, instance.paint.a);
        pixel.normal = unit(vertex.normal.xyz * cofactors * hand);
        pixel.glow = instance.glow;
    }
    if NORMAL_MAP {
        pixel.tangent = vec4f(unit(vec4f(vertex.tangent.xyz, 0.0) * rows), vertex.tangent.w * hand);
    }
    pixel.uv = vertex.uv * instance.tiling;
    pixel.color = vertex.color * vec4f(instance.paint.rgb, 1.0);
    pixel.finish = instance.finish;
    return pixel;
}

@vertex
fn rigid(vertex: Vertex, instance: Instance) -> Pixel {
    return place(vertex, instance, mat3x4f(instance.row_x, instance.row_y, instance.row_z));
}

@vertex
fn skinned(vertex: Vertex, instance: Instance, skin: Skin) -> Pixel {
    let at = skin.indices + instance.first_joint;
    let bent = joint(at.x) * skin.weights.x + joint(at.y) * skin.weights.y
        + joint(at.z) * skin.weights.z + joint(at.w) * skin.weights.w;
    let whole = mat4x4f(bent[0], bent[1], bent[2], vec4f(0.0, 0.0, 0.0, 1.0));
    return place(vertex, instance, whole * mat3x4f(instance.row_x, instance.row_y, instance.row_z));
}

fn base_color(pixel: Pixel) -> vec4f {
    if !COLOR_MAP {
        return pixel.color;
    }
    let texel = textureSample(color_map, color_sampler, pixel.uv);
    // A map whose alpha counts is premultiplied, so that clear texels do not stain their neighbours.
    return pixel.color * vec4f(texel.rgb / select(1.0, max(texel.a, 1e-4), CUTS || FADES), texel.a);
}

fn is_cut(pixel: Pixel, alpha: f32) -> bool {
    return CUTS && alpha < pixel.finish.w * 2.0;
}

fn bumped(pixel: Pixel, normal: vec3f) -> vec3f {
    // The ways that u and v grow on the surface, from how they and the position grow on the screen.
    let uv = mat2x2f(dpdx(pixel.uv), dpdy(pixel.uv));
    let steps = mat2x3f(dpdx(pixel.position.xyz), dpdy(pixel.position.xyz));
    let area = sign(uv[0].x * uv[1].y - uv[1].x * uv[0].y);
    let along_u = unit(steps * vec2f(uv[1].y, -uv[0].y) * area);
    let along_v = steps * vec2f(-uv[1].x, uv[0].x) * area;

    let is_given = abs(pixel.tangent.w) > 0.5;
    let rough = select(along_u, pixel.tangent.xyz, is_given);
    let right = unit(rough - normal * dot(rough, normal));
    let beside = cross(normal, right);
    let up = beside * sign(select(-dot(beside, along_v), pixel.tangent.w, is_given));
    let slope = textureSample(normal_map, normal_sampler, pixel.uv).xyz * 2.0 - 1.0;
    return unit((right * slope.x + up * slope.y) * pixel.glow.w + normal * slope.z);
}

@fragment
fn shade(pixel: Pixel, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = base_color(pixel);
    var color = base.rgb;
    if !UNLIT {
        let side = select(-1.0, 1.0, is_front || !DOUBLE_SIDED);
        let level = unit(pixel.normal);
        var surface = Surface(pixel.position.xyz, level * side, level * side, base.rgb, pixel.finish.x, pixel.finish.y, 1.0);
        var glow = pixel.glow.rgb;
        if NORMAL_MAP {
            surface.normal = bumped(pixel, level) * side;
        }
        if FINISH_MAP {
            let finish = textureSample(finish_map, finish_sampler, pixel.uv);
            surface.metallic *= finish.b;
            surface.roughness *= finish.g;
        }
        if OCCLUSION_MAP {
            surface.exposed = mix(1.0, textureSample(occlusion_map, occlusion_sampler, pixel.uv).r, pixel.finish.z);
        }
        if EMISSIVE_MAP {
            glow *= textureSample(emissive_map, emissive_sampler, pixel.uv).rgb;
        }
        color = tone_mapped((reflected(surface) + glow) * scene.fog.z);
    }
    // Last, since sampling needs the neighbours.
    if is_cut(pixel, base.a) {
        discard;
    }
    let depth = select(dot(pixel.position.xyz, scene.forward.xyz), length(pixel.position.xyz), scene.forward.w > 0.5);
    color = mix(color, scene.fog_color.rgb, saturate((depth - scene.fog.x) * scene.fog.y) * scene.fog_color.a);
    let cover = select(1.0, pixel.position.w * select(1.0, base.a, FADES), BLENDS);
    return vec4f(color * cover, cover);
}

@fragment
fn cut(pixel: Pixel) {
    if is_cut(pixel, base_color(pixel).a) {
        discard;
    }
}
