//! What is said besides states and inputs: the greeting, the parting, and the game's messages.

use engine_core::{Name, PlayerId};
use serde::{Deserialize, Serialize};

use super::{BitReader, BitWriter, Reader, Rounding, Verbatim, Writer};
use crate::Reason;
use crate::error::Malformed;

/// Lets its holder connect again as the same player.
pub(crate) type Secret = [u32; 4];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Parcel {
    Hello(Box<Hello>),
    Welcome {
        player: PlayerId,
        tick: u64,
        secret: Secret,
    },
    Goodbye(Reason),
    /// Its place among the game's kinds of message, and its words.
    Message(u32, Vec<u32>),
    /// A secret of the client's own, before its greeting. By it a client that never heard its
    /// welcome finds its place again, though its token has been used up.
    Claim(Secret),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) manifest: Manifest,
    pub(crate) name: String,
    pub(crate) token: String,
    pub(crate) secret: Option<Secret>,
}

/// All that two programs have to agree on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) game: String,
    pub(crate) version: u32,
    pub(crate) tick_rate: u32,
    pub(crate) seed: u64,
    /// Names and hashes, for each of [`Manifest::LISTS`].
    pub(crate) lists: [Vec<(Name, u64)>; 4],
}

impl Manifest {
    const LISTS: [&str; 4] = ["content", "action", "component", "message"];

    /// In words for the client's player, if anything differs.
    pub(crate) fn difference(&self, client: &Self) -> Option<String> {
        if self.game != client.game {
            return Some(format!("the server runs {:?}", self.game));
        }
        let numbers = |it: &Self| [it.version.into(), it.tick_rate.into(), it.seed];
        let mut found = Vec::new();
        let pairs = numbers(self).into_iter().zip(numbers(client));
        for (what, (ours, theirs)) in ["version", "tick rate", "seed"].into_iter().zip(pairs) {
            if ours != theirs {
                found.push(format!("the server's {what} is {ours}, and this game's is {theirs}"));
            }
        }
        for ((what, ours), theirs) in Self::LISTS.into_iter().zip(&self.lists).zip(&client.lists) {
            let before = found.len();
            for (name, hash) in ours {
                match theirs.iter().find(|it| it.0 == *name) {
                    None => found.push(format!("only the server has the {what} {name:?}")),
                    Some(it) if it.1 != *hash => found.push(format!("the {what} {name:?} differs")),
                    Some(_) => {}
                }
            }
            let extra = theirs.iter().filter(|it| ours.iter().all(|own| own.0 != it.0)).take(8);
            found.extend(extra.map(|it| format!("the server lacks the {what} {:?}", it.0)));
            if found.len() == before && ours != theirs {
                found.push(format!("each {what} is there, but in another order"));
            }
        }
        found.truncate(8);
        (!found.is_empty()).then(|| found.join("; "))
    }
}

impl Parcel {
    /// The most words in one. A word can be a single bit, so its bytes do not bound them.
    pub(crate) const MAX_WORDS: usize = 1 << 17;

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let (mut words, mut bits, mut bytes) = (Vec::new(), BitWriter::default(), Vec::new());
        let mut writer = Writer::new(&mut words, Rounding::EXACT, &Verbatim(None));
        self.serialize(&mut writer).expect("a parcel is shallow, and leaves out no field");
        bits.number(words.len() as u32);
        words.into_iter().for_each(|word| bits.number(word));
        bits.copy_to(&mut bytes);
        bytes
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, Malformed> {
        let mut bits = BitReader::new(bytes);
        let count = bits.number()? as usize;
        Malformed::unless(count <= Self::MAX_WORDS.min(bits.left()), "a message is too long")?;
        let words = (0..count).map(|_| bits.number()).collect::<Result<Vec<_>, _>>()?;
        Reader::read(&words, Rounding::EXACT, &mut Verbatim(None))
            .map_err(|_| Malformed("a message cannot be read"))
    }
}
