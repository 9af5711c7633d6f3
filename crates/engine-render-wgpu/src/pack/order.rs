//! A stable sort of the quads by depth, which does least when depths seldom change.

/// A radix sort takes a key in three digits of this many bits.
const DIGIT_BITS: u32 = 11;
const BUCKETS: usize = 1 << DIGIT_BITS;
/// Below this, comparing is faster than clearing and summing the buckets.
const RADIX_FROM: usize = 512;

#[derive(Default)]
pub(super) struct Sorter {
    /// What was sorted last, and the result.
    depths: Vec<f32>,
    in_world: usize,
    order: Vec<u32>,
    /// Keys above indices.
    items: [Vec<u64>; 2],
}

impl Sorter {
    /// Orders the first `in_world` quads, and after them the rest. Leaves `order` empty if they
    /// are in order already.
    pub(super) fn sort(&mut self, depths: &[f32], in_world: usize, order: &mut Vec<u32>) {
        order.clear();
        let (world, screen) = depths.split_at(in_world);
        if rises(world) && rises(screen) {
            return;
        }
        let bits = bytemuck::cast_slice::<f32, u32>;
        if in_world != self.in_world || bits(depths) != bits(&self.depths) {
            self.order.resize(depths.len(), 0);
            let (world_order, screen_order) = self.order.split_at_mut(in_world);
            sort_part(world, 0, &mut self.items, world_order);
            sort_part(screen, in_world as u32, &mut self.items, screen_order);
            self.in_world = in_world;
            depths.clone_into(&mut self.depths);
        }
        order.extend_from_slice(&self.order);
    }
}

/// In blocks without an early exit, which the compiler vectorises.
fn rises(depths: &[f32]) -> bool {
    let next = depths.get(1..).unwrap_or_default();
    let mut blocks = depths.chunks(256).zip(next.chunks(256));
    blocks.all(|(this, next)| this.iter().zip(next).fold(true, |rises, (a, b)| rises & (a <= b)))
}

/// An integer that sorts as the float does. Adding zero makes the two zeros equal.
#[inline]
fn key(depth: f32) -> u32 {
    let bits = (depth + 0.0).to_bits();
    bits ^ (((bits as i32) >> 31) as u32 | 1 << 31)
}

/// Fills `order` with the indices of `depths`, which start at `first`.
fn sort_part(depths: &[f32], first: u32, [from, to]: &mut [Vec<u64>; 2], order: &mut [u32]) {
    let items = depths.iter().zip(first..).map(|(&z, i)| u64::from(key(z)) << 32 | u64::from(i));
    for buffer in [&mut *from, &mut *to] {
        buffer.resize(buffer.len().max(depths.len()), 0);
    }
    let (from, to) = (&mut from[..depths.len()], &mut to[..depths.len()]);
    if depths.len() < RADIX_FROM {
        from.iter_mut().zip(items).for_each(|(slot, item)| *slot = item);
        from.sort_unstable();
        return order.iter_mut().zip(from).for_each(|(index, item)| *index = *item as u32);
    }

    let digit = |item: u64, place: u32| (item >> (32 + place * DIGIT_BITS)) as usize % BUCKETS;
    let mut counts = [[0u32; BUCKETS]; 3];
    for item in items.clone() {
        (0..3).for_each(|place| counts[place as usize][digit(item, place)] += 1);
    }
    for counts in &mut counts {
        counts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    }
    let mut slot = |item: u64, place: u32| {
        let next = &mut counts[place as usize][digit(item, place)];
        *next += 1;
        *next as usize - 1
    };
    items.for_each(|item| from[slot(item, 0)] = item);
    from.iter().for_each(|&item| to[slot(item, 1)] = item);
    to.iter().for_each(|&item| order[slot(item, 2)] = item as u32);
}

#[cfg(test)]
mod tests {
    use engine_core::Rng;

    use super::*;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        let (mut rng, mut sorter, mut order) = (Rng::new(7), Sorter::default(), Vec::new());
        for count in [0, 1, 2, 257, 511, 512, 5000, 40, 5000] {
            let depths: Vec<f32> = (0..count)
                .map(|index| match index % 3 {
                    0 => [0.0, -0.0, 1.0, f32::MIN, f32::MAX, -1e-40][rng.range(0..6usize)],
                    _ => rng.range(-100.0..100.0),
                })
                .collect();
            // The second is answered from memory, and the third must not be.
            for in_world in [count, count, count / 3] {
                sorter.sort(&depths, in_world, &mut order);
                let mut expected: Vec<u32> = (0..count as u32).collect();
                if order.is_empty() {
                    order.clone_from(&expected);
                }
                let place = |index: u32| (index as usize >= in_world, depths[index as usize]);
                expected.sort_by(|&a, &b| place(a).partial_cmp(&place(b)).unwrap());
                assert_eq!(order, expected, "{count} depths, {in_world} in the world");
            }
        }
    }
}
