// How a surface answers light. It follows `scene.wgsl`.

@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

struct Surface {
    position: vec3f,
    // Without its normal map, and with it.
    level: vec3f,
    normal: vec3f,
    color: vec3f,
    metallic: f32,
    roughness: f32,
    // The share of ambient light that gets there.
    exposed: f32,
}

// Zero stays zero.
fn unit(way: vec3f) -> vec3f {
    return way * inverseSqrt(max(dot(way, way), 1e-36));
}

fn fifth(x: f32) -> f32 {
    let square = x * x;
    return square * square * x;
}

// The share of the sun that reaches a surface.
fn sunlit(surface: Surface, toward: vec3f) -> f32 {
    // Lifted by as much as a slanted surface rises across the texels that are read.
    let facing = dot(surface.level, toward);
    let lift = scene.shadow.x * (0.5 + 1.5 * sqrt(saturate(1.0 - facing * facing)));
    let seen = (scene.sun_projection * vec4f(surface.position + surface.level * lift, 1.0)).xyz;
    let at = seen.xy * vec2f(0.5, -0.5) + 0.5;
    // Four filtered reads weigh three texels each way as 1, 2, 1.
    let aside = vec2f(0.5, -0.5) * scene.shadow.y;
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, at + aside.xx, seen.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, at + aside.xy, seen.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, at + aside.yx, seen.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, at + aside.yy, seen.z);
    let faded = saturate(dot(surface.position, scene.forward.xyz) / scene.shadow.z * 5.0 - 4.0);
    let is_off_map = any(abs(seen) > vec3f(1.0));
    return select(mix(lit * 0.25, 1.0, faded), 1.0, is_off_map);
}

// Lambert's diffuse term and a GGX highlight, times pi: a light of 1 shows a matt colour as it is.
fn answer(normal: vec3f, eye: vec3f, toward: vec3f, matt: vec3f, mirror: vec3f, spread: f32) -> vec3f {
    let between = unit(eye + toward);
    let facing = saturate(dot(normal, toward));
    let seen = max(dot(normal, eye), 1e-3);
    let aligned = saturate(dot(normal, between));
    let peak = spread / (aligned * aligned * (spread * spread - 1.0) + 1.0);
    // Smith's masking, with each of its roots taken as a straight line.
    let unmasked = 0.5 / (facing * mix(seen, 1.0, spread) + seen * mix(facing, 1.0, spread));
    let fresnel = mix(mirror, vec3f(1.0), fifth(1.0 - saturate(dot(eye, between))));
    return mix(matt, vec3f(peak * peak * unmasked), fresnel) * facing;
}

fn ambient(way: vec3f, sharpness: f32) -> vec3f {
    return mix(scene.ambient[1].rgb, scene.ambient[0].rgb, saturate(0.5 + 0.5 * way.y * sharpness));
}

fn reflected(surface: Surface) -> vec3f {
    let eye = -select(scene.forward.xyz, unit(surface.position), scene.forward.w > 0.5);
    let normal = surface.normal;
    let matt = surface.color * (1.0 - surface.metallic);
    let mirror = mix(vec3f(0.04), surface.color, surface.metallic);
    // Below this a highlight is smaller than a pixel, and flickers.
    let spread = max(surface.roughness * surface.roughness, 0.004);

    let gloss = 1.0 - surface.roughness;
    let sheen = mix(mirror, vec3f(1.0), fifth(1.0 - saturate(dot(normal, eye))) * gloss * gloss);
    let mirrored = ambient(mix(reflect(-eye, normal), normal, spread), 1.0 + 6.0 * gloss * gloss);
    var light = mix(matt * ambient(normal, 1.0), mirrored, sheen) * surface.exposed;

    for (var index = 0u; index < scene.counts.x; index++) {
        let toward = scene.suns[index].place.xyz;
        var arriving = scene.suns[index].light.rgb;
        if f32(index) == scene.shadow.w {
            arriving *= sunlit(surface, toward);
        }
        light += arriving * answer(normal, eye, toward, matt, mirror, spread);
    }
    for (var index = 0u; index < scene.counts.y; index++) {
        let place = scene.lamps[index].place;
        let way = place.xyz - surface.position;
        let square = dot(way, way);
        let reached = square * place.w;
        if reached < 1.0 {
            // The inverse square, eased to nothing at the range.
            let left = 1.0 - reached * reached;
            let arriving = scene.lamps[index].light.rgb * (left * left / max(square, 0.01));
            light += arriving * answer(normal, eye, unit(way), matt, mirror, spread);
        }
    }
    return light;
}

fn tone_mapped(light: vec3f) -> vec3f {
    if scene.counts.z == 1u {
        // Past the knee the brightest channel follows a hyperbola that leaves it at slope 1 and nears
        // 1. The others keep their shares, and then pale by what was taken off.
        const KNEE = 0.7;
        let peak = max(max(light.r, light.g), max(light.b, KNEE));
        let kept = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
        let lost = peak - kept;
        return mix(light * (kept / peak), vec3f(kept), lost / (lost + 8.0));
    } else if scene.counts.z == 2u {
        // x^1.5 / (x^1.5 + k), with the k that leaves a grey of 0.18 where it is.
        let steep = light * sqrt(light);
        return steep / (steep + 0.3479);
    }
    return saturate(light);
}
