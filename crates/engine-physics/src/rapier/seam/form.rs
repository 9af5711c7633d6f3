//! An outline together with the shape that was built from it.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::limits::{self, Flaw};
use super::rapier::math::{self, DIM};
use super::rapier::parry::shape::{Ball, Capsule, Cuboid, Shape, SharedShape};
use super::{Outline, Vector, vector_in};
use crate::limits::OutOfRange;

/// A hull or a mesh is built once, and its copies share the result.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Outline", into = "Outline")]
pub(super) struct Form {
    outline: Outline,
    built: Built,
    /// A digest of the outline, by which a step sees in no time that it has changed.
    pub(super) print: u64,
}

#[derive(Clone)]
enum Built {
    Primitive(Primitive),
    Shared(SharedShape),
    Refused(Arc<str>),
}

#[derive(Clone, Copy)]
pub(crate) enum Primitive {
    Ball(Ball),
    Cuboid(Cuboid),
    Capsule(Capsule),
}

impl Form {
    pub(super) fn shape(&self) -> Result<&dyn Shape, Flaw<'_>> {
        self.outline.check()?;
        Ok(match &self.built {
            Built::Primitive(Primitive::Ball(ball)) => ball,
            Built::Primitive(Primitive::Cuboid(cuboid)) => cuboid,
            Built::Primitive(Primitive::Capsule(capsule)) => capsule,
            Built::Shared(shape) => &**shape,
            Built::Refused(reason) => return Err(Flaw::Said(reason)),
        })
    }

    /// The shape for Rapier to keep, if it was built on the heap.
    pub(super) fn shared(&self) -> Option<SharedShape> {
        if let Built::Shared(shape) = &self.built { Some(shape.clone()) } else { None }
    }
}

impl From<Outline> for Form {
    fn from(outline: Outline) -> Self {
        let built = match (outline.primitive(), outline.check()) {
            (Some(primitive), _) => Built::Primitive(primitive),
            (None, Err(error)) => Built::Refused(error.to_string().into()),
            (None, Ok(())) => match outline.build().expect("what is no primitive is built") {
                Ok(shape) => Built::Shared(shape),
                Err(reason) => Built::Refused(reason.into()),
            },
        };
        let print = postcard::serialize_with_flavor(&outline, Fnv(0xCBF2_9CE4_8422_2325));
        Self { print: print.expect("an outline is plain numbers"), outline, built }
    }
}

impl From<Form> for Outline {
    fn from(form: Form) -> Self {
        form.outline
    }
}

impl PartialEq for Form {
    fn eq(&self, other: &Self) -> bool {
        self.outline == other.outline
    }
}

impl fmt::Debug for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outline.fmt(f)
    }
}

/// FNV-1a, over bytes as they are written.
struct Fnv(u64);

impl postcard::ser_flavors::Flavor for Fnv {
    type Output = u64;

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.0)
    }
}

pub(crate) fn check_capsule(radius: f32, length: f32) -> Result<(), OutOfRange> {
    limits::LENGTH.check("the radius", radius)?;
    limits::DISTANCE.check("the length", length)
}

pub(crate) fn check_count(
    what: &str,
    count: usize,
    allowed: RangeInclusive<usize>,
) -> Result<(), String> {
    let (least, most) = (allowed.start(), allowed.end());
    let refusal = || format!("there are {count} {what}, and must be from {least} to {most}.");
    allowed.contains(&count).then_some(()).ok_or_else(refusal)
}

pub(crate) fn check_heights(heights: &[f32]) -> Result<(), String> {
    check_count("heights", heights.len(), 2..=limits::HEIGHTS)?;
    limits::each(limits::LOCAL, "a height", heights.iter().copied()).map_err(|it| it.to_string())
}

pub(crate) fn points(
    points: &[Vector],
    allowed: RangeInclusive<usize>,
) -> Result<Vec<math::Vector>, String> {
    check_count("points", points.len(), allowed)?;
    let coordinates = points.iter().flat_map(Vector::to_array);
    limits::each(limits::LOCAL, "a point's coordinate", coordinates)
        .map_err(|it| it.to_string())?;
    Ok(points.iter().copied().map(vector_in).collect())
}

pub(crate) fn hull(corners: &[Vector]) -> Result<SharedShape, String> {
    let corners = points(corners, DIM + 1..=limits::HULL_POINTS)?;
    let hull = has_bulk(&corners).then(|| SharedShape::convex_hull(&corners)).flatten();
    hull.filter(|hull| hull.mass_properties(1.0).mass().is_normal())
        .ok_or("the points of the convex shape enclose next to nothing. Spread them out.".into())
}

/// Whether the points reach out in every dimension, which the search for a hull takes for granted.
/// Each round takes the longest arm from the first point, and flattens all the arms along it.
fn has_bulk(points: &[math::Vector]) -> bool {
    let mut arms: Vec<_> = points.iter().map(|point| point - points[0]).collect();
    let mut least = limits::LENGTH.0;
    (0..DIM).all(|_| {
        let longer =
            |a: math::Vector, b: &math::Vector| if b.length() > a.length() { *b } else { a };
        let (along, length) = arms.iter().fold(math::Vector::ZERO, longer).normalize_and_length();
        arms.iter_mut().for_each(|arm| *arm -= along * arm.dot(along));
        least = least.max(length * 1e-3);
        length >= least
    })
}
