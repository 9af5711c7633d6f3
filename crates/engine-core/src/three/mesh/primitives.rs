//! The simple solids. Each is centred on the origin, with its axis along y.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use super::Mesh;
use crate::{ModelError, Vec2, Vec3, vec2, vec3};

/// The faces around a round solid.
const SEGMENTS: u32 = 32;

/// A point of an outline that is spun about y: its radius and height, and its normal likewise.
type Ring = (Vec2, Vec2);

impl Mesh {
    /// A box of this full size, with the whole of a map upright on each side.
    pub fn cuboid(size: Vec3) -> Result<Self, ModelError> {
        let walls = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|normal| (normal, Vec3::Y));
        let lids = [(Vec3::Y, Vec3::NEG_Z), (Vec3::NEG_Y, Vec3::Z)];
        faces(&[&walls[..], &lids].concat(), size)
    }

    /// A level rectangle that faces up, with the top of a map towards -z.
    pub fn plane(size: Vec2) -> Result<Self, ModelError> {
        faces(&[(Vec3::Y, Vec3::NEG_Z)], vec3(size.x, 0.0, size.y))
    }

    /// A ball, on which a map lies as on a globe.
    pub fn sphere(radius: f32) -> Result<Self, ModelError> {
        spin(&[&Vec::from_iter(arc(Vec2::ZERO, radius, FRAC_PI_2, PI, SEGMENTS / 2))])
    }

    /// Two half balls, with `length` between their centres.
    pub fn capsule(radius: f32, length: f32) -> Result<Self, ModelError> {
        let end = |y: f32, from| arc(Vec2::Y * y, radius, from, FRAC_PI_2, SEGMENTS / 4);
        spin(&[&Vec::from_iter(end(length / 2.0, FRAC_PI_2).chain(end(-length / 2.0, 0.0)))])
    }

    /// A level ring. `radius` is that of the middle of its tube.
    pub fn torus(radius: f32, tube_radius: f32) -> Result<Self, ModelError> {
        spin(&[&Vec::from_iter(arc(Vec2::X * radius, tube_radius, PI, TAU, SEGMENTS / 2))])
    }

    /// With both ends closed.
    pub fn cylinder(radius: f32, height: f32) -> Result<Self, ModelError> {
        let [top, bottom] = [0.5, -0.5].map(|it| vec2(radius, it * height));
        let (lid, base) = (straight(top.with_x(0.0), top), straight(bottom, bottom.with_x(0.0)));
        spin(&[&lid, &straight(top, bottom), &base])
    }

    /// With its tip up.
    pub fn cone(radius: f32, height: f32) -> Result<Self, ModelError> {
        let (tip, rim) = (vec2(0.0, height / 2.0), vec2(radius, -height / 2.0));
        // The normals at a tip disagree, which shows as facets. Small triangles there hide that.
        let [(_, normal), _] = straight(tip, rim);
        let side = [0.0, 0.06, 0.25, 1.0].map(|down| (tip.lerp(rim, down), normal));
        spin(&[&side, &straight(rim, rim.with_x(0.0))])
    }
}

/// Sides of a box, each by its normal and the way to the top of its map.
fn faces(sides: &[(Vec3, Vec3)], size: Vec3) -> Result<Mesh, ModelError> {
    const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
    let corners = || sides.iter().flat_map(|&side| CORNERS.map(|uv| (side, uv)));
    let place = |((normal, up), uv): ((Vec3, Vec3), Vec2)| {
        (normal * 0.5 + up.cross(normal) * (uv.x - 0.5) + up * (0.5 - uv.y)) * size
    };
    let indices =
        (0..sides.len() as u32).flat_map(|side| [0, 1, 2, 0, 2, 3].map(|it| side * 4 + it));
    let mesh =
        Mesh::builder(corners().map(place)).normals(corners().map(|((normal, _), _)| normal));
    mesh.uvs(corners().map(|(_, uv)| uv)).indices(indices).build()
}

/// Clockwise, which on the outer side of a solid is downwards.
fn arc(center: Vec2, radius: f32, from: f32, by: f32, steps: u32) -> impl Iterator<Item = Ring> {
    (0..=steps).map(move |step| {
        let normal = Vec2::from_angle(from - by * step as f32 / steps as f32);
        // So that a pole is one point.
        let normal = if normal.x.abs() < 1e-6 { normal.with_x(0.0) } else { normal };
        (center + normal * radius, normal)
    })
}

fn straight(from: Vec2, to: Vec2) -> [Ring; 2] {
    [from, to].map(|point| (point, (to - from).perp().normalize_or_zero()))
}

/// Each strip is smooth in itself, and has the whole of a map wrapped round it.
fn spin(strips: &[&[Ring]]) -> Result<Mesh, ModelError> {
    let (mut positions, mut normals, mut uvs, mut indices) = (vec![], vec![], vec![], vec![]);
    for strip in strips {
        let whole: f32 = strip.windows(2).map(|pair| pair[0].0.distance(pair[1].0)).sum();
        let mut down = 0.0;
        for (row, &(point, normal)) in strip.iter().enumerate() {
            let (above, first) = (strip[row.saturating_sub(1)].0, positions.len() as u32);
            down += point.distance(above) / whole.max(f32::MIN_POSITIVE);
            for segment in 0..=SEGMENTS {
                // The seam is at the back, and both of its sides have the same bits.
                let out = -Vec2::from_angle(TAU * (segment % SEGMENTS) as f32 / SEGMENTS as f32);
                let spun = |it: Vec2| vec3(out.y * it.x, it.y, out.x * it.x);
                positions.push(spun(point));
                normals.push(spun(normal));
                uvs.push(vec2(segment as f32 / SEGMENTS as f32, down));
            }
            for low in (first..first + SEGMENTS).filter(|_| row > 0) {
                let high = low - SEGMENTS - 1;
                indices.extend((point.x != 0.0).then_some([high, low, low + 1]));
                indices.extend((above.x != 0.0).then_some([high, low + 1, high + 1]));
            }
        }
    }
    Mesh::builder(positions).normals(normals).uvs(uvs).indices(indices.concat()).build()
}
