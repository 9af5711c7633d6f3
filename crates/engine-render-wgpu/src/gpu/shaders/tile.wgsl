// Places the tiles of a map. Follows quad.wgsl, whose fragment shader draws them.

struct Layer {
    // In the world, at this frame's alpha, and how far it came in the last tick.
    origin: vec2f,
    motion: vec2f,
    tint: vec4f,
}

@group(2) @binding(0) var<uniform> layer: Layer;

struct Tile {
    @location(0) corners: vec4f,
    @location(1) texels: vec4u,
    @location(2) color: vec4f,
    @location(3) source: u32,
}

@vertex
fn tile_vertex(tile: Tile, @builtin(vertex_index) vertex: u32) -> Sprite {
    let corner = corner_of(vertex);
    // Chosen and not computed, so that neighbours have the very same corners.
    let offset = select(tile.corners.xy, tile.corners.zw, upright(corner, tile.source) > vec2f());
    let pose = Pose(layer.origin, layer.motion, vec2f(1.0), vec2f(1.0, 0.0), vec2f(), false);
    let tint = premultiply(tile.color * layer.tint);
    return sprite_at(in_pixels(pose, offset), corner, tile.texels, tint, tile.source);
}
