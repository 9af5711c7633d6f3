// Copies between a target that holds linear light and a canvas that holds sRGB values.

@group(0) @binding(0) var picture: texture_2d<f32>;

@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 2.0 - 1.0, 0.0, 1.0);
}

// The bars around a pixel-perfect camera's picture.
@fragment
fn black() -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, 1.0);
}

fn to_linear(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

@fragment
fn decode(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let color = textureLoad(picture, vec2u(at.xy), 0);
    return vec4f(to_linear(color.rgb), color.a);
}

@fragment
fn encode(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let color = saturate(textureLoad(picture, vec2u(at.xy), 0));
    let curve = 1.055 * pow(color.rgb, vec3f(1.0 / 2.4)) - 0.055;
    return vec4f(select(curve, color.rgb * 12.92, color.rgb <= vec3f(0.0031308)), color.a);
}

// For a target that cannot be read, and so has to blend in linear light. The colour is right over
// black, and the alpha is the one that makes it right over white, as far as one alpha can.
@fragment
fn decode_over(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let color = textureLoad(picture, vec2u(at.xy), 0);
    let over_black = to_linear(color.rgb);
    let let_through = to_linear(color.rgb + (1.0 - color.a)) - over_black;
    return vec4f(over_black, 1.0 - dot(let_through, vec3f(1.0 / 3.0)));
}
