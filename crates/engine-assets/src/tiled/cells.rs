//! The global tile ids of a layer or a chunk, from any of Tiled's encodings and compressions.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::bufread::{MultiGzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::node::{AGAIN, Node, Syntax, quoted, whole};
use crate::{Error, ErrorKind};

#[derive(Clone, Copy, PartialEq)]
enum Compression {
    None,
    Zlib,
    Gzip,
    Zstd,
}

/// How the cells of a layer are written.
#[derive(Clone, Copy)]
pub(super) struct Coding {
    base64: bool,
    compression: Compression,
}

/// An id with its flags. Programs whose numbers have a sign write a flipped one as negative.
pub(super) fn gid(text: &str) -> Result<u32, String> {
    let range = i64::from(i32::MIN)..=i64::from(u32::MAX);
    let gid = whole(text).filter(|gid| range.contains(gid)).map(|gid| gid as u32);
    gid.ok_or_else(|| format!("{} is not the number of a tile. {AGAIN}", quoted(text.trim())))
}

impl Coding {
    pub(super) fn of(data: Node) -> Result<Self, Error> {
        use Compression::{Gzip, None, Zlib, Zstd};
        let compressions = [("none", None), ("zlib", Zlib), ("gzip", Gzip), ("zstd", Zstd)];
        Ok(Self {
            base64: data.choice("encoding", &[("csv", false), ("base64", true), ("xml", false)])?,
            compression: data.choice("compression", &compressions)?,
        })
    }

    /// Exactly `width × height` ids, row by row. No more than that is ever unpacked.
    pub(super) fn read(self, block: Node, [width, height]: [u32; 2]) -> Result<Vec<u32>, Error> {
        let count = width as usize * height as usize;
        let gids = match block.syntax {
            Syntax::Xml(element) if !element.gids.is_empty() => element.gids.clone(),
            Syntax::Xml(element) => self.read_text(block, &element.text, element.text_at, count)?,
            Syntax::Json(node) => match node.need::<crate::json::Node>("data")? {
                text if text.is_text() => self.read_text(block, text.spelling(), None, count)?,
                list => {
                    let one = |item: crate::json::Node| {
                        gid(item.spelling()).map_err(|_| item.is_not("the number of a tile"))
                    };
                    list.items()?.take(count + 1).map(one).collect::<Result<_, _>>()?
                }
            },
        };
        let found = match gids.len() {
            found if found == count => return Ok(gids),
            found if found < count => format!("only {found}"),
            _ => "more".into(),
        };
        Err(block.error(format_args!(
            "{width}×{height} makes {count} cells, but the data has {found}. {AGAIN}"
        )))
    }

    /// Up to one more id than `count`.
    fn read_text(
        self,
        block: Node,
        text: &str,
        text_at: Option<usize>,
        count: usize,
    ) -> Result<Vec<u32>, Error> {
        let wrong = |offset: usize, why: String| {
            let at = text_at.map_or(block.at(), |start| start + offset);
            block.file.error(ErrorKind::Damaged, Some(at), why)
        };
        if !self.base64 {
            let (mut gids, mut offset) = (Vec::new(), 0);
            let text = text.trim_end();
            for cell in text.split_terminator(',').take(count + 1) {
                let space = cell.len() - cell.trim_start().len();
                gids.push(gid(cell).map_err(|why| wrong(offset + space, why))?);
                offset += cell.len() + 1;
            }
            return Ok(gids);
        }
        let digits: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let packed = STANDARD_PAD_INDIFFERENT.decode(digits).map_err(|_| {
            let is_digit = |it: char| it.is_ascii_alphanumeric() || "+/= \t\r\n".contains(it);
            match text.char_indices().find(|&(_, letter)| !is_digit(letter)) {
                Some((at, letter)) => wrong(at, format!("{letter:?} is not base64. {AGAIN}")),
                None => block.error(format_args!("the base64 is cut short or damaged. {AGAIN}")),
            }
        })?;
        self.unpack(&packed, count).map_err(|why| {
            let name = ["raw", "zlib", "gzip", "zstd"][self.compression as usize];
            block.error(format_args!("the {name} data does not unpack: {why}. {AGAIN}"))
        })
    }

    fn unpack(self, packed: &[u8], count: usize) -> io::Result<Vec<u32>> {
        match self.compression {
            Compression::None => words(&mut &*packed, count),
            // Tiled goes by the header, whichever of the two the file names.
            Compression::Zlib | Compression::Gzip if packed.starts_with(&[0x1f, 0x8b]) => {
                words(&mut MultiGzDecoder::new(packed), count)
            }
            Compression::Zlib | Compression::Gzip => words(&mut ZlibDecoder::new(packed), count),
            Compression::Zstd => {
                // The decoder fills its window before it hands anything over. 8 MiB is what
                // zstd takes up to level 19 when it is not told the size.
                let window = (count as u64 * 8).max(8 << 20);
                let mut stream = StreamingDecoder::new_with_max_window_size(packed, window)
                    .map_err(io::Error::other)?;
                let gids = words(&mut stream, count)?;
                match stream.decoder.get_checksum_from_data() {
                    stored @ Some(_) if stored != stream.decoder.get_calculated_checksum() => {
                        Err(io::Error::other("its checksum is wrong"))
                    }
                    _ => Ok(gids),
                }
            }
        }
    }
}

/// Little-endian words: all of them, or one more than `count`.
fn words(stream: &mut dyn Read, count: usize) -> io::Result<Vec<u32>> {
    let mut stream = stream.take((count as u64 + 1) * 4);
    let (mut words, mut bytes) = (Vec::new(), Vec::new());
    while stream.by_ref().take(1 << 16).read_to_end(&mut bytes)? > 0 {
        let (whole, rest) = bytes.as_chunks();
        if !rest.is_empty() {
            return Err(io::Error::other("it stops in the middle of a cell"));
        }
        words.extend(whole.iter().map(|&word| u32::from_le_bytes(word)));
        bytes.clear();
    }
    Ok(words)
}
