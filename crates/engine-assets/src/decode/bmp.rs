//! BMP: 1 to 32 bits a texel, with a palette, bit fields or run-length encoding.
//!
//! It is decoded here because `image` has the only sound decoder, and is slow to compile.

use super::Failure;
use super::canvas::Canvas;

const FILE_HEADER: usize = 14;
/// The size of OS/2's first header, whose fields and palette entries are narrower.
const CORE_HEADER: usize = 12;
/// Where the masks are, whether inside a long header or after a short one.
const MASKS: usize = FILE_HEADER + 40;

type Palette = [[u8; 4]; 256];

struct Header<'a> {
    bytes: &'a [u8],
    size: usize,
    width: i32,
    /// Negative if the rows are stored from the top.
    height: i32,
    bits: usize,
    compression: u32,
    texels_at: usize,
}

pub(super) fn decode(bytes: &[u8]) -> Result<Canvas, Failure> {
    let header = Header::read(bytes)?;
    let mut canvas = Canvas::new(header.width.max(0) as u32, header.height.unsigned_abs())?;
    let data = bytes.get(header.texels_at..).ok_or(Failure::Truncated)?;
    let mut rows: Vec<_> = canvas.rgba.as_chunks_mut().0.chunks_mut(canvas.width).collect();
    if header.height > 0 {
        rows.reverse();
    }
    match (header.compression, header.bits) {
        (0, bits @ (1 | 2 | 4 | 8)) => {
            let palette = header.palette()?;
            unpack(data, bits, &mut rows, |row, x| palette[index(row, x, bits)])?;
        }
        (0, 24) => unpack(data, 24, &mut rows, |row, x| {
            let [b, g, r] = row.as_chunks().0[x];
            [r, g, b, 255]
        })?,
        (0 | 3 | 6, bits @ (16 | 32)) => {
            let fields = header.masks()?.map(Field::new);
            let texel = |row: &[u8], x: usize| match bits {
                16 => u16::from_le_bytes(row.as_chunks().0[x]).into(),
                _ => u32::from_le_bytes(row.as_chunks().0[x]),
            };
            unpack(data, bits, &mut rows, |row, x| fields.each_ref().map(|f| f.of(texel(row, x))))?;
            // Many programs declare alpha and leave it zero. Nobody means an invisible image.
            let texels = canvas.rgba.as_chunks_mut::<4>().0;
            if texels.iter().all(|texel| texel[3] == 0) {
                texels.iter_mut().for_each(|texel| texel[3] = 255);
            }
        }
        (1, bits @ 8) | (2, bits @ 4) => run_lengths(data, bits, &header.palette()?, &mut rows)?,
        (3, 1) | (4 | 5, _) => return Err(Failure::Unsupported("a BMP with a rare compression")),
        (0, 64) => return Err(Failure::Unsupported("a 64-bit BMP")),
        (compression, bits) => {
            let why = format_args!("it has {bits} bits a texel with compression {compression}");
            return Err(Failure::damaged(why));
        }
    }
    Ok(canvas)
}

/// A little-endian number of up to four bytes.
fn number(bytes: &[u8], at: usize, length: usize) -> Result<u32, Failure> {
    let bytes = bytes.get(at..at + length).ok_or(Failure::Truncated)?;
    Ok(bytes.iter().rfold(0, |number, byte| number << 8 | u32::from(*byte)))
}

impl<'a> Header<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self, Failure> {
        let field = |at, length| number(bytes, at, length);
        let (texels_at, size) = (field(10, 4)? as usize, field(FILE_HEADER, 4)? as usize);
        let (width, height, bits) = match size {
            CORE_HEADER => (field(18, 2)?, field(20, 2)?, field(24, 2)?),
            16 | 40 | 52 | 56 | 64 | 108 | 124 => (field(18, 4)?, field(22, 4)?, field(28, 2)?),
            _ => return Err(Failure::damaged(format_args!("its header claims {size} bytes"))),
        };
        if texels_at < FILE_HEADER + size {
            return Err(Failure::damaged("its texels start inside its header"));
        }
        let compression = if size >= 40 { field(30, 4)? } else { 0 };
        let (width, height, bits) = (width as i32, height as i32, bits as usize);
        Ok(Self { bytes, size, width, height, bits, compression, texels_at })
    }

    /// It fills the gap between the header and the texels. An index past its end is black.
    fn palette(&self) -> Result<Palette, Failure> {
        let entry = if self.size == CORE_HEADER { 3 } else { 4 };
        let gap = &self.bytes[FILE_HEADER + self.size..self.texels_at];
        if gap.len() < entry {
            return Err(Failure::damaged("it has no palette"));
        }
        let mut palette = [[0, 0, 0, 255]; 256];
        for (colour, bgr) in palette.iter_mut().zip(gap.chunks_exact(entry)) {
            *colour = [bgr[2], bgr[1], bgr[0], 255];
        }
        Ok(palette)
    }

    /// Of red, green, blue and alpha.
    fn masks(&self) -> Result<[u32; 4], Failure> {
        let mask = |channel: usize| number(self.bytes, MASKS + 4 * channel, 4);
        let has_alpha = self.compression == 6 || (self.size >= 56 && self.size != 64);
        let alpha = if has_alpha { mask(3)? } else { 0 };
        Ok(match (self.compression, self.bits) {
            (0, 16) => [0x7C00, 0x03E0, 0x001F, 0],
            (0, _) => [0xFF_0000, 0xFF00, 0xFF, alpha & 0xFF00_0000],
            _ => [mask(0)?, mask(1)?, mask(2)?, alpha],
        })
    }
}

/// One channel's bits within a texel.
struct Field {
    shift: u32,
    mask: u32,
    /// The full-range value of each value that the field can have.
    scaled: [u8; 256],
}

impl Field {
    fn new(mask: u32) -> Self {
        // Of a wider field, the top eight bits are used.
        let shift = (mask.trailing_zeros() % 32).max(24u32.saturating_sub(mask.leading_zeros()));
        let (mask, max) = (mask >> shift, (mask >> shift).max(1));
        let scaled = std::array::from_fn(|value| ((value as u32 * 255 + max / 2) / max) as u8);
        Self { shift, mask, scaled }
    }

    fn of(&self, texel: u32) -> u8 {
        self.scaled[usize::from((texel >> self.shift & self.mask) as u8)]
    }
}

/// The `x`th palette index of a row in which they are packed from the high bits down.
fn index(row: &[u8], x: usize, bits: usize) -> usize {
    usize::from(row[x * bits / 8] << (x * bits % 8) >> (8 - bits))
}

/// Reads uncompressed rows. Each is padded to four bytes, though some writers leave the last bare.
fn unpack(
    data: &[u8],
    bits: usize,
    rows: &mut [&mut [[u8; 4]]],
    texel: impl Fn(&[u8], usize) -> [u8; 4],
) -> Result<(), Failure> {
    for (y, row) in rows.iter_mut().enumerate() {
        let length = (row.len() * bits).div_ceil(8);
        let start = y * length.next_multiple_of(4);
        let stored = data.get(start..start + length).ok_or(Failure::Truncated)?;
        row.iter_mut().enumerate().for_each(|(x, out)| *out = texel(stored, x));
    }
    Ok(())
}

/// Texels that the runs skip stay transparent, as they do in browsers.
fn run_lengths(
    mut data: &[u8],
    bits: usize,
    palette: &Palette,
    rows: &mut [&mut [[u8; 4]]],
) -> Result<(), Failure> {
    let mut take = |count: usize| data.split_off(..count).ok_or(Failure::Truncated);
    let (mut x, mut y, height) = (0usize, 0, rows.len());
    while let Some(row) = rows.get_mut(y) {
        if y + 1 == height && x >= row.len() {
            break;
        }
        // A run may go on into the row's padding.
        let rest = row.get_mut(x..).unwrap_or_default().iter_mut().enumerate();
        let code = take(2)?;
        let advance = match (usize::from(code[0]), usize::from(code[1])) {
            (0, 0) => {
                (x, y) = (0, y + 1);
                continue;
            }
            (0, 1) => break,
            (0, 2) => {
                let jump = take(2)?;
                y += usize::from(jump[1]);
                usize::from(jump[0])
            }
            (0, count) => {
                let literal = take((count * bits).div_ceil(16) * 2)?;
                rest.take(count).for_each(|(at, out)| *out = palette[index(literal, at, bits)]);
                count
            }
            (count, _) => {
                let colour = |at| palette[index(&code[1..], at % (8 / bits), bits)];
                rest.take(count).for_each(|(at, out)| *out = colour(at));
                count
            }
        };
        x = x.saturating_add(advance);
    }
    Ok(())
}
