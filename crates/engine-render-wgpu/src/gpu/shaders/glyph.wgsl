// The area of a pixel that lies inside a glyph. Follows shapes.wgsl.
//
// With the pixel as the unit square, Green's theorem gives that area as the integral of
// clamp(x, 0, 1) dy round the outline, over the parts where y is within the pixel.

const BANDS = 8.0;

// Where a quadratic that never turns back reaches each of two values, or else its nearer end.
// This form of the root holds for straight lines too.
fn reaches(v: vec3f, values: vec2f) -> vec2f {
    let a = v.x - 2.0 * v.y + v.z;
    let b = v.y - v.x;
    let c = clamp(values, vec2f(min(v.x, v.z)), vec2f(max(v.x, v.z))) - v.x;
    return saturate(abs(c) / max(abs(b) + sqrt(max(b * b + a * c, vec2f())), vec2f(1e-12)));
}

fn quadratic(v: vec3f, t: vec2f) -> vec2f {
    return mix(mix(v.xx, v.yy, t), mix(v.yy, v.zz, t), t);
}

// The integral along one curve, for y within `rows`. The curve is beside the pixel, then crosses
// it, and then is beside it again.
fn curve_area(x: vec3f, y: vec3f, rows: vec2f) -> f32 {
    let end_x = saturate(x.xz);
    let end_y = clamp(y.xz, rows.xx, rows.yy);
    let in_rows = reaches(y, end_y);
    let crossing = min(max(reaches(x, end_x), in_rows.xx), in_rows.yy);
    let cross_x = saturate(quadratic(x, crossing));
    let cross_y = clamp(quadratic(y, crossing), rows.xx, rows.yy);
    // A parabola bulges from its chord by two thirds of its control triangle, and a part of it
    // by that times the cube of its share.
    let share = crossing.y - crossing.x;
    let bulge = ((x.y - x.x) * (y.z - y.x) - (y.y - y.x) * (x.z - x.x)) / 3.0;
    return end_x.x * (cross_y.x - end_y.x)
        + bulge * share * share * share
        + 0.5 * (cross_x.x + cross_x.y) * (cross_y.y - cross_y.x)
        + end_x.y * (end_y.y - cross_y.y);
}

// `bands` is the top of the first, and the height of each.
fn glyph_coverage(point: vec2f, pixel: vec2f, first: u32, bands: vec2f) -> f32 {
    let corner = point - 0.5 * pixel;
    let touched = floor((vec2f(corner.y, corner.y + pixel.y) - bands.x) / bands.y);
    let last = u32(clamp(touched.y, 0.0, BANDS - 1.0));
    var area = 0.0;
    for (var band = u32(clamp(touched.x, 0.0, BANDS - 1.0)); band <= last; band++) {
        let edges = bands.x + vec2f(f32(band), f32(band + 1u)) * bands.y;
        let rows = saturate((edges - corner.y) / pixel.y);
        let curves = vec2u(record(first + 3u + band).xy) + first;
        for (var curve = curves.x; curve < curves.y; curve += 2u) {
            let ends = (record(curve) - corner.xyxy) / pixel.xyxy;
            let control = (record(curve + 1u).xy - corner) / pixel;
            area += curve_area(vec3f(ends.x, control.x, ends.z), vec3f(ends.y, control.y, ends.w), rows);
        }
    }
    return min(abs(area), 1.0);
}
