//! The numbers of an accessor: packed or interleaved, whole or sparse, of any component type.

use gltf::json::accessor::{ComponentType, sparse::Sparse};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::{Source, label};
use crate::{Error, ErrorKind};

/// Of all that one file's accessors give. One with no buffer view can claim any count.
const MAX_NUMBERS: u64 = 1 << 27;

/// Where the elements of an accessor lie in a view.
struct Layout {
    offset: u64,
    count: usize,
    /// The bytes of one element.
    size: usize,
}

impl Source<'_> {
    /// As floats, with integers from 0 or -1 to 1 if the accessor says so or they are `fractions`.
    /// It also gives which of the `widths` each element has.
    pub(super) fn numbers(
        &self,
        at: &str,
        index: Index<Accessor>,
        widths: &[usize],
        fractions: bool,
    ) -> Result<(Vec<f32>, usize), Error> {
        let scaled = fractions || self.get(at, index)?.normalized;
        self.read(at, index, widths, |kind, bytes| {
            let (whole, most) = match kind {
                ComponentType::F32 => return f32::from_bits(unsigned(bytes)),
                ComponentType::I8 => (f32::from(bytes[0].cast_signed()), 127.0),
                ComponentType::I16 => (f32::from((unsigned(bytes) as u16).cast_signed()), 32_767.0),
                ComponentType::U8 => (unsigned(bytes) as f32, 255.0),
                ComponentType::U16 => (unsigned(bytes) as f32, 65_535.0),
                ComponentType::U32 => (unsigned(bytes) as f32, u32::MAX as f32),
            };
            if scaled { (whole / most).max(-1.0) } else { whole }
        })
    }

    pub(super) fn indices(&self, at: &str, index: Index<Accessor>) -> Result<Vec<u32>, Error> {
        Ok(self.read(at, index, &[1], |_, bytes| unsigned(bytes))?.0)
    }

    fn read<T: Copy + Default>(
        &self,
        at: &str,
        index: Index<Accessor>,
        widths: &[usize],
        convert: impl Fn(ComponentType, &[u8]) -> T,
    ) -> Result<(Vec<T>, usize), Error> {
        let accessor = self.get(at, index)?;
        let at = &format!("{at}, {}", label("accessor", index.value(), &accessor.name));
        let (Valid(kind), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(self.damaged(at, "its `componentType` or `type` is none that glTF has."));
        };
        let (kind, width) = (kind.0, shape.multiplicity());
        if !widths.contains(&width) || shape == gltf::json::accessor::Type::Mat2 {
            let why = format_args!("it is a {shape:?}, where {} numbers are needed.", widths[0]);
            return Err(self.damaged(at, why));
        }
        self.spend(at, accessor.count.0.saturating_mul(width as u64))?;
        let (count, size) = (accessor.count.0 as usize, width * kind.size());
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let numbers = |element| <[u8]>::chunks(element, kind.size()).map(|it| convert(kind, it));
        let mut all = match accessor.buffer_view {
            Some(view) => {
                let elements = self.elements(at, view, Layout { offset, count, size })?;
                let mut all = Vec::with_capacity(count * width);
                elements.for_each(|element| all.extend(numbers(element)));
                all
            }
            None => vec![T::default(); count * width],
        };
        if let Some(sparse) = &accessor.sparse {
            for (place, element) in self.replacements(at, sparse, count, size)? {
                let Some(old) = all.chunks_mut(width).nth(place as usize) else {
                    let why = format_args!(
                        "its sparse index {place} is out of range: there are {count}."
                    );
                    return Err(self.damaged(at, why));
                };
                old.iter_mut().zip(numbers(element)).for_each(|(old, new)| *old = new);
            }
        }
        Ok((all, width))
    }

    /// Counts numbers that are about to be made against the file's limit.
    pub(super) fn spend(&self, at: &str, numbers: u64) -> Result<(), Error> {
        self.buffers.spent.update(|spent| spent.saturating_add(numbers));
        if self.buffers.spent.get() <= MAX_NUMBERS {
            return Ok(());
        }
        let why = format_args!("{at}: with it the model has over {MAX_NUMBERS} numbers. Split it.");
        Err(self.file.error(ErrorKind::TooLarge, None, why))
    }

    fn replacements(
        &self,
        at: &str,
        Sparse { count, indices, values, .. }: &Sparse,
        most: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = (u32, &[u8])> + use<'_>, Error> {
        let (Valid(kind), true) = (indices.component_type, count.0 <= most as u64) else {
            return Err(self.damaged(at, "its sparse part has a wrong count or type of index."));
        };
        let count = count.0 as usize;
        let layout = Layout { offset: indices.byte_offset.0, count, size: kind.0.size() };
        let places = self.elements(at, indices.buffer_view, layout)?.map(unsigned);
        let layout = Layout { offset: values.byte_offset.0, count, size };
        Ok(places.zip(self.elements(at, values.buffer_view, layout)?))
    }

    fn elements(
        &self,
        at: &str,
        view: Index<gltf::json::buffer::View>,
        Layout { offset, count, size }: Layout,
    ) -> Result<impl Iterator<Item = &[u8]> + use<'_>, Error> {
        let (bytes, stride) = self.view(at, view)?;
        let (stride, view, length) = (stride.unwrap_or(size), view.value(), bytes.len());
        if stride < size {
            let why = format_args!("its elements are {size} bytes, but {stride} apart.");
            return Err(self.damaged(at, why));
        }
        let span =
            count.checked_sub(1).map_or(0, |last| last as u128 * stride as u128 + size as u128);
        let end = u128::from(offset) + span;
        if end > length as u128 {
            let why = format_args!("it reaches byte {end}, but buffer view {view} has {length}.");
            return Err(self.damaged(at, why));
        }
        Ok(bytes[offset as usize..].chunks(stride).take(count).map(move |element| &element[..size]))
    }
}

fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}
