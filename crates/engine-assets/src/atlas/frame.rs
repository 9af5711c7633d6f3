//! One frame: where it lies, and how it was turned and trimmed.

use engine_core::{AssetId, AtlasFrame, IVec2, Name, Rect, Region, Trim, UVec2, Vec2, ivec2, vec2};

use super::pivots;
use crate::Error;
use crate::json::{FromJson, Node};

/// The image that frames lie in.
pub(super) struct Page<'a> {
    pub(super) image: AssetId,
    pub(super) file_name: &'a str,
    pub(super) size: Option<UVec2>,
    pub(super) density: f32,
    pub(super) pivots_are_texels: bool,
}

pub(super) fn read(name: &str, entry: Node, page: &Page) -> Result<AtlasFrame, Error> {
    let place: Node = entry.need("frame")?;
    let size = |node| size(node, page.density);
    let corner = |key| texels::<u16>(place.need(key)?, page.density, down);
    let mut at = ivec2(corner("x")?, corner("y")?);
    let rotated = entry.or("rotated", false)?;
    let turn = |size: IVec2| if rotated { ivec2(size.y, size.x) } else { size };
    let trimmed: Option<Node> = entry.opt("spriteSourceSize")?;
    let source = entry.opt("sourceSize")?.map(size).transpose()?;
    let listed = trimmed.filter(|it| it.get("w").is_some()).map(size).transpose()?;
    let margin = |key| match trimmed.map(|it| it.opt(key)).transpose()?.flatten() {
        Some(margin) => texels::<i16>(margin, page.density, down),
        None => Ok(0),
    };
    let mut start = ivec2(margin("x")?, margin("y")?);

    // TexturePacker gives a rotated frame's size upright, and other packers as it lies.
    let mut kept = size(place)?;
    let evidence = |kept: IVec2| {
        let fits_picture = source.is_none_or(|source| (start + kept).cmple(source).all());
        let fits_image = page.size.is_none_or(|it| (at + turn(kept)).as_uvec2().cmple(it).all());
        (fits_picture, listed == Some(kept), fits_image)
    };
    if evidence(turn(kept)) > evidence(kept) {
        kept = turn(kept);
    }
    // Aseprite counts its inner padding into the frame, and nowhere else.
    if let Some(listed) = listed
        && let IVec2 { x: extra, y } = kept - listed
        && extra == y
        && extra > 0
        && extra % 2 == 0
    {
        (at, kept) = (at + extra / 2, listed);
    }

    let stored = turn(kept);
    if let Some(image) = page.size.filter(|_| stored.min_element() > 0) {
        let end = (at + stored).as_uvec2();
        let sides = [("x", end.x, image.x, "wide"), ("y", end.y, image.y, "high")];
        if let Some((axis, end, side, way)) = sides.into_iter().find(|it| it.1 > it.2) {
            return Err(place.error(format_args!(
                "frame {name:?} reaches {axis} = {end}, but {:?} is {side} {way}. Export the sheet \
                 and its JSON together.",
                page.file_name
            )));
        }
    }

    let mut whole = source.unwrap_or(start + kept);
    if stored.min_element() > 0 && !entry.or("trimmed", true)? {
        (start, whole) = (IVec2::ZERO, kept);
    }
    // Rounding in a scaled export can leave a texel over.
    if (-start).max(start + kept - whole).max_element() > 1 {
        entry.warn(format_args!(
            "frame {name:?} does not fit its \"sourceSize\", which is enlarged. Export it again."
        ));
    }
    let start = start.max(IVec2::ZERO);
    let after = (whole.max(IVec2::ONE) - start - kept).max(IVec2::ZERO);

    let region = Region::new(at.x as u16, at.y as u16, stored.x as u16, stored.y as u16);
    let mut frame = AtlasFrame::new(Name::new(name), page.image, region);
    let (left, top) = (start.x as u16, start.y as u16);
    frame.trim = Trim { left, top, right: after.x as u16, bottom: after.y as u16 };
    frame.rotated = rotated;
    frame.density = page.density;
    let unit = if page.pivots_are_texels { frame.size().as_vec2() } else { Vec2::ONE };
    frame.pivot = pivots::of(entry).map(point).transpose()?.map(|pivot| pivot / unit);
    frame.nine_patch = nine_patch(entry, frame.size().as_vec2())?;
    frame.duration_ms = entry.opt("duration")?;
    Ok(frame)
}

/// Phaser gives the middle, and PixiJS the borders around it.
fn nine_patch(entry: Node, size: Vec2) -> Result<Option<Rect>, Error> {
    let Some(borders) = entry.get("borders") else {
        return entry.get("scale9Borders").map(rect).transpose();
    };
    let corner = |x, y| Ok::<_, Error>(vec2(borders.or(x, 0.0)?, borders.or(y, 0.0)?));
    let min = corner("left", "top")?;
    Ok(Some(Rect { min, max: (size - corner("right", "bottom")?).max(min) }))
}

pub(super) fn size(node: Node, density: f32) -> Result<IVec2, Error> {
    let side = |key| texels::<u16>(node.need(key)?, density, f64::round);
    Ok(ivec2(side("w")?, side("h")?))
}

/// free-tex-packer scales its numbers and does not round them. With corners rounded down and sizes
/// to the nearest, frames of one size stay so, and none passes the image or its picture.
fn texels<'a, T>(node: Node<'a>, density: f32, round: fn(f64) -> f64) -> Result<i32, Error>
where
    T: FromJson<'a> + TryFrom<i32> + Into<i32>,
{
    let rounded = || T::try_from(round(node.to().ok().filter(|_| density != 1.0)?) as i32).ok();
    Ok(rounded().map_or_else(|| node.to::<T>(), Ok)?.into())
}

/// A product that should be whole may fall just short.
fn down(number: f64) -> f64 {
    (number + 1e-6).floor()
}

pub(super) fn point(node: Node) -> Result<Vec2, Error> {
    Ok(vec2(node.need("x")?, node.need("y")?))
}

pub(super) fn rect(node: Node) -> Result<Rect, Error> {
    let corner = point(node)?;
    let opposite = corner + vec2(node.need("w")?, node.need("h")?);
    Ok(Rect { min: corner.min(opposite), max: corner.max(opposite) })
}
