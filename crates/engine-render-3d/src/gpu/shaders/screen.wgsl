// What covers the whole target: the sky, and copies. It follows `scene.wgsl`.

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) across: vec2f,
}

// One triangle, at the far plane.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let across = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Corner(vec4f(across, 0.0, 1.0), across);
}

@fragment
fn sky(corner: Corner) -> @location(0) vec4f {
    let way = scene.sky_axes[0] * corner.across.x + scene.sky_axes[1] * corner.across.y + scene.sky_axes[2];
    let height = normalize(way.xyz).y;
    let pole = select(scene.sky[2], scene.sky[0], height > 0.0);
    // Most of the change is near the horizon, as in air.
    let low = 1.0 - abs(height);
    let root = mix(pole, scene.sky[1], low * low * low * low).rgb;
    return vec4f(root * root, 1.0);
}

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var smoothly: sampler;

// Also makes each mipmap from the one before.
@fragment
fn copy(corner: Corner) -> @location(0) vec4f {
    return textureSampleLevel(picture, smoothly, corner.across * vec2f(0.5, -0.5) + 0.5, 0.0);
}

// For a target that stores its values as they are given.
@fragment
fn encode(corner: Corner) -> @location(0) vec4f {
    let color = textureLoad(picture, vec2u(corner.clip.xy), 0);
    let curve = 1.055 * pow(color.rgb, vec3f(1.0 / 2.4)) - 0.055;
    return vec4f(select(curve, color.rgb * 12.92, color.rgb <= vec3f(0.0031308)), color.a);
}
