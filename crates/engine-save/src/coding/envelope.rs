//! The wrapping of a binary file: its kind, its format's version, its length and a checksum.
//!
//! The wrapping is the same in every version, so a newer file can be told from a damaged one.

use super::{Flaw, MAX_BYTES};

/// The magic, the version and the length of the whole file.
const HEAD: usize = 16;
const CHECKSUM: usize = 4;

/// One kind of file.
pub(crate) struct Envelope {
    pub(crate) magic: [u8; 8],
    /// The version that is written, and the newest that is read.
    pub(crate) format: u32,
}

impl Envelope {
    /// A file around what `write` appends.
    pub(crate) fn seal(
        &self,
        write: impl FnOnce(&mut Vec<u8>) -> Result<(), Flaw>,
    ) -> Result<Vec<u8>, Flaw> {
        let mut file = [&self.magic[..], &self.format.to_le_bytes(), &[0; 4]].concat();
        write(&mut file)?;
        let length = file.len() + CHECKSUM;
        if length > MAX_BYTES {
            return Err(Flaw::TooManyBytes);
        }
        file[HEAD - 4..HEAD].copy_from_slice(&(length as u32).to_le_bytes());
        file.extend(crc32fast::hash(&file).to_le_bytes());
        Ok(file)
    }

    /// The body of a sound file.
    pub(crate) fn open<'a>(&self, file: &'a [u8]) -> Result<&'a [u8], Flaw> {
        if file.iter().zip(&self.magic).any(|(found, expected)| found != expected) {
            return Err(Flaw::Foreign);
        }
        if file.len() > MAX_BYTES {
            return Err(Flaw::TooManyBytes);
        }
        let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| file[at + byte]));
        if file.len() < HEAD + CHECKSUM || file.len() < word(HEAD - 4) as usize {
            return Err(Flaw::Truncated(file.len()));
        }
        let (format, length, end) = (word(8), word(HEAD - 4), file.len() - CHECKSUM);
        if file.len() > length as usize {
            let why = format_args!("it has {} bytes, and should have {length}", file.len());
            return Err(Flaw::damaged(why));
        }
        if crc32fast::hash(&file[..end]) != word(end) {
            return Err(Flaw::damaged("it does not match its checksum"));
        }
        self.admit(format).map(|()| &file[HEAD..end])
    }

    /// Refuses a version of the format that this build does not know.
    pub(crate) fn admit(&self, format: u32) -> Result<(), Flaw> {
        match format {
            0 => Err(Flaw::damaged("there is no format 0")),
            found if found > self.format => Err(Flaw::NewerFormat { found, known: self.format }),
            _ => Ok(()),
        }
    }
}
