//! A save as a file, in either form. Both hold the same map; only the format's version sits apart.

use engine_core::{Name, PathStep, Record, Value, ValueError};
use serde::Deserialize;

use super::Save;
use crate::coding::envelope::Envelope;
use crate::coding::{binary, text};
use crate::{Error, ErrorKind};

/// The first byte is no text, and the last two show a transfer that converted line ends.
const ENVELOPE: Envelope = Envelope { magic: *b"\x89SAVE\0\r\n", format: 1 };
const NOUN: &str = "save";

/// What a file says beside the record.
#[derive(Deserialize)]
struct Label {
    game: String,
    version: u32,
}

impl Save {
    /// The binary form: compact, with a checksum, and the same on every platform.
    ///
    /// It fails if the save is past a limit, since the file could not be read again.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let value = Value::Map(self.entries().into());
        ENVELOPE.seal(|file| binary::write(&value, file)).map_err(|flaw| flaw.in_a(NOUN))
    }

    /// Reads a file in either form. The readable one takes the feature `json`.
    ///
    /// This checks the file alone. Whether it suits a game is found when it is loaded.
    pub fn from_bytes(file: &[u8]) -> Result<Self, Error> {
        let value = if text::begins_an_object(file) {
            read_json(file)?
        } else {
            ENVELOPE.open(file).and_then(binary::read).map_err(|flaw| flaw.in_a(NOUN))?
        };
        Self::from_value(value).map_err(|error| {
            let message = "the save file is not laid out as a save. Correct it, or use a backup:";
            Error::new(ErrorKind::Damaged, message).listing([error])
        })
    }

    fn entries(&self) -> [(Name, Value); 3] {
        [
            ("game".into(), self.game.as_str().into()),
            ("version".into(), self.version.into()),
            ("record".into(), self.record.clone().into_value()),
        ]
    }

    fn from_value(mut value: Value) -> Result<Self, ValueError> {
        let record = value.remove("record");
        let record = record.ok_or_else(|| ValueError::new("the field \"record\" is missing."))?;
        let Label { game, version } = value.to_exactly()?;
        let record = Record::from_value(record);
        let record = record.map_err(|error| error.inside(PathStep::Key("record".into())))?;
        Ok(Self { game, version, record })
    }
}

#[cfg(not(feature = "json"))]
fn read_json(_: &[u8]) -> Result<Value, Error> {
    let message = "the save file is JSON, which this build cannot read. Switch on engine-save's \
                   feature `json`, or use the binary form.";
    Err(Error::new(ErrorKind::Unsupported, message))
}

#[cfg(feature = "json")]
use readable::read_json;

#[cfg(feature = "json")]
mod readable {
    use super::*;
    use crate::coding::{Flaw, json};

    const FORMAT: &str = "save_format";

    /// The one key that every version of the format has.
    #[derive(Deserialize)]
    struct Head {
        save_format: Option<u32>,
    }

    impl Save {
        /// The readable form: JSON that keeps every bit, and can be compared and edited.
        ///
        /// It fails if the save is past a limit, since the file could not be read again.
        ///
        /// ```
        /// # use engine_core::*;
        /// # use engine_save::*;
        /// let mut simulation = Simulation::new(Game::new("Edit"))?;
        /// simulation.world_mut().spawn((Position(vec2(0.1, 20.0)),));
        /// let text = Save::of(&simulation)?.to_json()?.replace("[0.1, 20.0]", "[5, 20.0]");
        ///
        /// Save::from_bytes(text.as_bytes())?.load_into(&mut simulation, &Load::strict())?;
        /// assert_eq!(simulation.world().read::<&Position>().first().unwrap().x, 5.0);
        /// # Ok::<(), Box<dyn std::error::Error>>(())
        /// ```
        pub fn to_json(&self) -> Result<String, Error> {
            let entries =
                [(FORMAT.into(), ENVELOPE.format.into())].into_iter().chain(self.entries());
            json::write(&Value::Map(entries.collect())).map_err(|flaw| flaw.in_a(NOUN))
        }
    }

    pub(super) fn read_json(file: &[u8]) -> Result<Value, Error> {
        let read = || {
            let text = text::decode(file)?;
            // A first pass builds nothing, so bad syntax and other formats cost no memory.
            let Head { save_format } = serde_json::from_str(&text)?;
            ENVELOPE.admit(
                save_format.ok_or_else(|| Flaw::Misspelt(format!("it has no {FORMAT:?}")))?,
            )?;
            let mut value = json::read(&text)?;
            value.remove(FORMAT);
            Ok(value)
        };
        read().map_err(|flaw: Flaw| flaw.in_a(NOUN))
    }
}
