// One view. Positions are from its camera, and colours are linear light.

struct Source {
    // The way to a sun. For a lamp its position, and 1 over the square of its range.
    place: vec4f,
    light: vec4f,
}

struct Scene {
    projection: mat4x4f,
    sun_projection: mat4x4f,
    // Where the camera looks, and 1 under perspective.
    forward: vec4f,
    // The sky's direction at (x, y) of the target is these times x, y and 1.
    sky_axes: array<vec4f, 3>,
    // The roots of zenith, horizon and nadir, between which a gradient looks even.
    sky: array<vec4f, 3>,
    // Above and below.
    ambient: array<vec4f, 2>,
    fog_color: vec4f,
    // Its start, its growth for each metre, and the exposure.
    fog: vec4f,
    // A texel in metres and in the map, the distance where shadows end, and which sun casts them.
    shadow: vec4f,
    // Of suns and of lamps, and which tone mapping.
    counts: vec4u,
    suns: array<Source, 4>,
    lamps: array<Source, 32>,
}

@group(0) @binding(0) var<uniform> scene: Scene;
