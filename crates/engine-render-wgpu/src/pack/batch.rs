//! Splits the sorted quads into draw calls.
//!
//! The shader for shapes and glyphs draws sprites too, but more slowly than their own does. So
//! the two are kept apart until that takes too many calls.

use crate::layer::{Batch, Layer};

/// Up to this many calls, every change of shader is made.
const FEW_CALLS: usize = 16;
/// This many sprites in a row are always worth a call of their own.
const LONG_RUN: usize = 1024;

/// `all_alike` promises that there are only sprites of the first texture.
pub(super) fn split(Layer { quads, order, batches, .. }: &mut Layer, all_alike: bool) {
    batches.clear();
    if all_alike {
        let all = Batch { quads: 0..quads.len() as u32, texture: Some(0), shapes: false };
        return batches.extend((!quads.is_empty()).then_some(all));
    }
    for place in 0..quads.len() as u32 {
        let texture = quads[*order.get(place as usize).unwrap_or(&place) as usize].texture();
        match batches.last_mut() {
            Some(batch) if batch.texture == texture => batch.quads.end += 1,
            _ => {
                batches.push(Batch { quads: place..place + 1, texture, shapes: texture.is_none() })
            }
        }
    }
    if batches.len() > FEW_CALLS {
        batches.dedup_by(|next, batch| {
            let stays_apart = |batch: &Batch| !batch.shapes && batch.quads.len() >= LONG_RUN;
            let clash = batch.texture.zip(next.texture).is_some_and(|(a, b)| a != b);
            let joins = !(clash || stays_apart(batch) || stays_apart(next));
            if joins {
                batch.quads.end = next.quads.end;
                batch.texture = batch.texture.or(next.texture);
                batch.shapes |= next.shapes;
            }
            joins
        });
    }
}
