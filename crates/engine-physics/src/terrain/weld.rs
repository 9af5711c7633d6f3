//! Finds the joints among shards: which edges lie against a neighbour, and where a neighbour
//! carries the outline on from a corner.

use engine_core::{Rect, Vec2};

use super::mosaic::{Shard, arrange};
use super::sweep::Sweep;

/// Outlines within this many pixels of each other meet.
const TOUCH: f32 = 0.02;
/// A shard looks at no more neighbours than this, so that a heap of them takes bounded time.
const MAX_NEIGHBOURS: usize = 256;

/// Joins shards to each other and to those `around`, which belong to another terrain.
pub(super) fn weld(shards: &[Shard], mut around: Vec<Shard>) -> Vec<Shard> {
    let mut own: Vec<Shard> = shards.iter().flat_map(|shard| shard.mended()).collect();
    arrange(&mut own);
    around.extend_from_slice(&own);
    let tree = arrange(&mut around);
    let (mut near, mut spans) = (Vec::new(), Vec::new());
    for shard in &mut own {
        let Rect { min, max } = shard.bounds();
        let mut sweep = Sweep::new(Rect { min: min - TOUCH, max: max + TOUCH }, Vec2::ZERO, 0.0);
        near.clear();
        tree.walk(&mut sweep, &mut |leaf, sweep| {
            let other = &around[leaf];
            if other != &*shard && (shard.one_way || !other.one_way) {
                near.push(other);
            }
            if near.len() == MAX_NEIGHBOURS {
                sweep.shorten(-1.0);
            }
        });
        join_to(shard, &near, &mut spans);
    }
    own
}

fn edges(shard: &Shard) -> impl Iterator<Item = (Vec2, Vec2)> {
    let corners = shard.corners();
    (0..corners.len()).map(|n| (corners[n], corners[(n + 1) % corners.len()]))
}

fn outward(from: Vec2, to: Vec2) -> Vec2 {
    -(to - from).normalize_or_zero().perp()
}

fn join_to(shard: &mut Shard, near: &[&Shard], spans: &mut Vec<(f32, f32)>) {
    let plain = *shard;
    let (corners, count) = (plain.corners(), plain.corners().len());
    for (n, (from, to)) in edges(&plain).enumerate().filter(|_| count > 2) {
        shard.hidden |= u8::from(is_covered(from, to, near, spans)) << n;
    }
    for (n, &at) in corners.iter().enumerate() {
        let (before, after) = ((n + count - 1) % count, (n + 1) % count);
        // The normals that a corner can give lie round the direction in which it points. Of the
        // neighbours' edges there, the nearest to that shields the most of them. A tie, as at the
        // foot of a wall, goes to the one that leaves through a hidden edge.
        let away = |other: usize| (at - corners[other]).normalize_or_zero();
        let lean = |edge: usize, from, to| outward(from, to) * f32::from(shard.hidden >> edge & 1);
        let aim = (away(before) + away(after)).normalize_or_zero()
            + (lean(before, corners[before], at) + lean(n, at, corners[after])) * 0.01;
        let shields = |way: &Vec2| {
            let normals = [outward(corners[before], at), outward(at, corners[after]), aim];
            normals.iter().any(|normal| normal.dot(*way) > 1e-4)
        };
        let ways = near.iter().flat_map(|other| edges(other)).flat_map(|edge| ways_along(edge, at));
        let better = |best: Vec2, way: Vec2| if way.dot(aim) > best.dot(aim) { way } else { best };
        shard.onward[n] = ways.filter(shields).reduce(better).unwrap_or_default();
    }
}

/// The directions in which an edge leaves a point that lies on it.
fn ways_along((from, to): (Vec2, Vec2), at: Vec2) -> impl Iterator<Item = Vec2> {
    let (way, length) = (to - from).normalize_and_length();
    let along = (at - from).dot(way);
    let is_on =
        way.perp_dot(at - from).abs() <= TOUCH && (-TOUCH..=length + TOUCH).contains(&along);
    let ways = [(along < length - TOUCH).then_some(way), (along > TOUCH).then_some(-way)];
    ways.into_iter().flatten().filter(move |_| is_on)
}

/// Whether all of an edge lies on or in neighbours that reach beyond it.
fn is_covered(from: Vec2, to: Vec2, near: &[&Shard], spans: &mut Vec<(f32, f32)>) -> bool {
    let normal = outward(from, to);
    let reaches = |other: &&&Shard| {
        let corners = other.corners();
        corners.len() > 2 && corners.iter().any(|&corner| (corner - from).dot(normal) > TOUCH)
    };
    spans.clear();
    spans.extend(near.iter().filter(reaches).filter_map(|other| span_inside(from, to, other)));
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let extend = |end: f32, span: &(f32, f32)| if span.0 <= end { end.max(span.1) } else { end };
    spans.iter().fold(0.0, extend) >= 1.0
}

/// The part of a line that is within a polygon, as shares of its length.
fn span_inside(from: Vec2, to: Vec2, polygon: &Shard) -> Option<(f32, f32)> {
    edges(polygon).try_fold((0.0_f32, 1.0_f32), |(first, last), (a, b)| {
        let [start, end] = [from, to].map(|point| (point - a).dot(outward(a, b)) - TOUCH);
        let span = match (start > 0.0, end > 0.0) {
            (true, true) => return None,
            (true, false) => (first.max(start / (start - end)), last),
            (false, true) => (first, last.min(start / (start - end))),
            (false, false) => (first, last),
        };
        (span.0 <= span.1).then_some(span)
    })
}

#[cfg(test)]
mod tests {
    use engine_core::vec2;

    use super::*;

    /// Its corners start at the top left, so its edges are the top, right, bottom and left.
    fn block(left: f32, top: f32, right: f32, bottom: f32) -> Shard {
        let corners = [vec2(left, top), vec2(right, top), vec2(right, bottom), vec2(left, bottom)];
        Shard::new(&corners, false).unwrap()
    }

    fn among(around: &[Shard]) -> Shard {
        weld(&[block(0.0, 0.0, 16.0, 16.0)], around.to_vec())[0]
    }

    #[test]
    fn an_edge_is_hidden_only_if_solid_neighbours_cover_all_of_it() {
        let (upper, lower) = (block(16.0, -4.0, 20.0, 7.0), block(12.0, 7.0, 30.0, 16.0));
        assert_eq!(among(&[upper, lower]).hidden, 0b0010);
        assert_eq!(among(&[upper]).hidden, 0);
        assert_eq!(among(&[block(16.5, 0.0, 32.0, 16.0)]).hidden, 0);
        let mut ledge = lower;
        ledge.one_way = true;
        assert_eq!(among(&[upper, ledge]).hidden, 0);
    }

    #[test]
    fn the_outline_goes_on_along_a_floor_down_a_slope_and_up_a_wall() {
        let top_right = |neighbour| among(&[neighbour]).onward[1];
        assert_eq!(top_right(block(16.0, 0.0, 32.0, 5.0)), Vec2::X);
        let slope = Shard::new(&[vec2(16.0, 0.0), vec2(32.0, 12.0), vec2(16.0, 12.0)], false);
        assert!(top_right(slope.unwrap()).abs_diff_eq(vec2(0.8, 0.6), 1e-6));
        assert_eq!(top_right(block(16.0, -16.0, 32.0, 16.0)), Vec2::NEG_Y);
        assert_eq!(top_right(block(16.0, 4.0, 32.0, 16.0)), Vec2::ZERO);
    }
}
