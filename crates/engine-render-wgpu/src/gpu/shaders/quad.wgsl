// Places quads on the screen, and draws sprites. All colours are premultiplied sRGB.

const PAGE_SIDE = 2048.0;
const PAGES_PER_TEXTURE = 16u;
const RECORDS_PER_ROW = 2048u;
const TAU = 6.2831855;

// The parts of `Quad.source`, as in layer.rs.
const INDEX = 0x3fffffu;
const IN_TEXELS = 0x100000u;
const TRANSPOSED = 0x200000u;
const NEAREST = 0x400000u;
const KIND_SHIFT = 28u;
const ADDITIVE = 0x80000000u;

// The way to the target from the world, the screen or the overlay.
struct View {
    // Not premultiplied.
    background: vec4f,
    center: vec2f,
    // How far the camera came in the last tick.
    motion: vec2f,
    // The cosine and sine of the turn from the world to the screen.
    turn: vec2f,
    // In physical pixels, as is the point on which `center` is drawn.
    size: vec2f,
    middle: vec2f,
    // Physical pixels for each one of the space.
    scale: vec2f,
    // 1 - alpha. Counting back from the newer pose gives it exactly, as the camera does.
    back: f32,
    // 1 if the world is drawn on whole pixels.
    snaps: f32,
    seconds: f32,
    padding: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var records: texture_2d<f32>;
@group(1) @binding(0) var pages: texture_2d_array<f32>;

struct Quad {
    @location(0) position: vec4f,
    @location(1) size: vec4f,
    @location(2) rotation_anchor: vec4f,
    @location(3) texels: vec4u,
    @location(4) color: vec4f,
    @location(5) source: u32,
}

// A quad at this frame's alpha.
struct Pose {
    position: vec2f,
    motion: vec2f,
    size: vec2f,
    turn: vec2f,
    anchor: vec2f,
}

fn record(index: u32) -> vec4f {
    return textureLoad(records, vec2u(index % RECORDS_PER_ROW, index / RECORDS_PER_ROW), 0);
}

fn wrap_angle(angle: f32) -> f32 {
    return angle - TAU * round(angle / TAU);
}

fn rotate(point: vec2f, turn: vec2f) -> vec2f {
    return vec2f(point.x * turn.x - point.y * turn.y, point.x * turn.y + point.y * turn.x);
}

fn premultiply(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

fn blend_pose(quad: Quad) -> Pose {
    let angles = quad.rotation_anchor.xy;
    // The short way round. A GPU's sine is only good near zero, and need not be exact even there.
    let angle = wrap_angle(angles.y + wrap_angle(angles.x - angles.y) * view.back);
    return Pose(
        quad.position.zw + (quad.position.xy - quad.position.zw) * view.back,
        quad.position.zw - quad.position.xy,
        quad.size.zw + (quad.size.xy - quad.size.zw) * view.back,
        select(vec2f(cos(angle), sin(angle)), vec2f(1.0, 0.0), angle == 0.0),
        quad.rotation_anchor.zw,
    );
}

// From a direction in the view's space to one in physical pixels.
fn step_in_pixels(step: vec2f) -> vec2f {
    return rotate(step, view.turn) * view.scale;
}

// With no alpha, a premultiplied colour hides nothing and so is added.
fn blended(color: vec4f, source: u32) -> vec4f {
    return vec4f(color.rgb, select(color.a, 0.0, source >= ADDITIVE));
}

// As `PixelGrid::snap`.
fn snap(position: vec2f) -> vec2f {
    return floor(position * view.scale + 15.0 / 32.0);
}

// Where a point is drawn that is `offset` from a pose's position.
fn in_pixels(pose: Pose, offset: vec2f) -> vec2f {
    if view.snaps == 0.0 {
        // The point is found in the world first, so that tiles which share it round it alike.
        return step_in_pixels(pose.position + offset - view.center) + view.middle;
    }
    // What stands still is snapped in the world, so that it all steps together. What moves while
    // the camera does would then jump to and fro as the two round in turn, so it is snapped on
    // the screen.
    let both_move = min(abs(pose.motion), abs(view.motion)) > vec2f();
    let in_world = snap(pose.position) - snap(view.center);
    let position = select(in_world, snap(pose.position - view.center), both_move);
    // The offset rounds the other way, so an edge that lies on a whole pixel is drawn there.
    return view.middle + position + select(offset * view.scale, -snap(-offset), pose.turn.y == 0.0);
}

fn in_clip_space(pixel: vec2f) -> vec4f {
    let unit = pixel / view.size * 2.0 - 1.0;
    return vec4f(unit.x, -unit.y, 0.0, 1.0);
}

fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex & 1u, vertex >> 1u));
}

struct Sprite {
    @builtin(position) position: vec4f,
    @location(0) texel: vec2f,
    // The least and greatest x, and y, that may be sampled, in half texels; the tint; the source.
    // Packed, because a rasteriser that works in tiles stores this for every triangle.
    @location(1) @interpolate(flat, either) packed: vec4u,
}

fn place_sprite(quad: Quad, pose: Pose, corner: vec2f) -> Sprite {
    let span = select(vec2f(1.0), vec2f(quad.texels.zw), (quad.source & IN_TEXELS) != 0u);
    let along = upright(corner * span - pose.anchor, quad.source);
    let pixel = in_pixels(pose, rotate(along * pose.size, pose.turn));
    let tint = blended(premultiply(quad.color), quad.source);
    return sprite_at(pixel, corner, quad.texels, tint, quad.source);
}

// From the texels' axes to the drawn ones.
fn upright(pair: vec2f, source: u32) -> vec2f {
    return select(pair, pair.yx, (source & TRANSPOSED) != 0u);
}

// `pack4x8unorm`, which WebGL2 lacks.
fn packed_color(color: vec4f) -> u32 {
    let bytes = vec4u(saturate(color) * 255.0 + 0.5) << vec4u(0u, 8u, 16u, 24u);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

fn sprite_at(pixel: vec2f, corner: vec2f, texels: vec4u, tint: vec4f, source: u32) -> Sprite {
    // At half-pixel positions, pixel centres fall on the very edges of texels. The nudge settles
    // all those ties the same way.
    let nearest = f32((source & NEAREST) != 0u);

    // Sampling within the centres of the outermost texels keeps neighbours from bleeding in.
    // Where another piece of the image adjoins, there is one texel more.
    let joined = (vec4u(source) >> vec4u(24u, 25u, 26u, 27u)) & vec4u(1u);
    let least = 2u * (texels.xy - joined.xy) + 1u;
    let greatest = 2u * (texels.xy + texels.zw + joined.zw) - 1u;
    return Sprite(
        in_clip_space(pixel - nearest / 128.0),
        vec2f(texels.xy) + corner * vec2f(texels.zw),
        vec4u(least | (greatest << vec2u(16u)), packed_color(tint), source),
    );
}

fn in_page(texel: vec2f, packed: vec4u) -> vec2f {
    let limits = 0.5 * vec4f(vec4i(vec4u(packed.xy & vec2u(0xffffu), packed.xy >> vec2u(16u))));
    let wanted = select(texel, floor(texel) + 0.5, (packed.w & NEAREST) != 0u);
    return clamp(wanted, limits.xy, limits.zw) / PAGE_SIDE;
}

fn page_of(packed: vec4u) -> i32 {
    return i32(packed.w % PAGES_PER_TEXTURE);
}

// With its level named, so that it can be called within a branch.
fn sprite_texel(texel: vec2f, packed: vec4u) -> vec4f {
    return textureSampleLevel(pages, smoothly, in_page(texel, packed), page_of(packed), 0.0);
}

fn sprite_color(texel: vec2f, packed: vec4u) -> vec4f {
    return sprite_texel(texel, packed) * unpack4x8unorm(packed.z);
}

@vertex
fn sprite_vertex(quad: Quad, @builtin(vertex_index) vertex: u32) -> Sprite {
    return place_sprite(quad, blend_pose(quad), corner_of(vertex));
}

@fragment
fn sprite_fragment(sprite: Sprite) -> @location(0) vec4f {
    // As `sprite_color`. There is one level, and a software rasteriser is faster if none is named.
    let at = in_page(sprite.texel, sprite.packed);
    return textureSample(pages, smoothly, at, page_of(sprite.packed)) * unpack4x8unorm(sprite.packed.z);
}

@vertex
fn background_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(corner_of(vertex) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn background_fragment() -> @location(0) vec4f {
    return premultiply(view.background);
}
