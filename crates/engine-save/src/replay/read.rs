//! Checks a whole file before any of it is played.

use std::sync::Arc;

use engine_core::{Game, Screen, TickInput};
use serde::Deserialize;

use super::format::{Chain, Entry, FORMAT, Header, MAX_HEADER_BYTES, PREAMBLE};
use super::{Ending, Replay, too_long, too_many_loads};
use crate::Error;
use crate::coding::Flaw;

pub(super) fn replay(file: &[u8]) -> Result<Replay, Error> {
    let mut at = PREAMBLE;
    let (header, mut chain) = header(file, &mut at).map_err(|flaw| flaw.in_a("replay"))?;
    let mut entries = Vec::with_capacity(file.len());
    let mut tally = Tally { ticks: 0, loads: 0, ending: Ending::Cut };
    while at < file.len() {
        let sound = tally.ticks;
        let locate = |flaw| match flaw {
            Flaw::Damaged(why) => Flaw::damaged(format_args!("{why}, {sound} ticks in")),
            flaw => flaw,
        };
        let chunk = tally.chunk(&mut chain, file, &mut at);
        let Some(chunk) = chunk.map_err(|flaw| locate(flaw).in_a("replay"))? else { break };
        if tally.ticks > Replay::MAX_TICKS {
            return Err(too_long());
        }
        if tally.loads > Replay::MAX_LOADS_IN_A_ROW {
            return Err(too_many_loads());
        }
        entries.extend_from_slice(chunk);
    }
    let Tally { ticks, ending, .. } = tally;
    Ok(Replay { header: Arc::new(header), entries: Arc::new(entries), ticks, ending })
}

fn header(file: &[u8], at: &mut usize) -> Result<(Header, Chain), Flaw> {
    if !Replay::begins(file) {
        return Err(Flaw::Foreign);
    }
    if file.len() > Replay::MAX_BYTES {
        return Err(Flaw::TooManyBytes);
    }
    let cut = || Flaw::Truncated(file.len());
    let preamble @ &[.., a, b, c, d] = file.first_chunk::<PREAMBLE>().ok_or_else(cut)?;
    let mut chain = Chain::new(preamble);
    // Chunks are framed alike in every version, so a newer file can be told from a damaged one.
    let chunk = chain.open(file, at)?.ok_or_else(cut)?;
    match u32::from_le_bytes([a, b, c, d]) {
        0 => return Err(Flaw::damaged("there is no format 0")),
        found if found > FORMAT => return Err(Flaw::NewerFormat { found, known: FORMAT }),
        _ => {}
    }
    let is_sound = |header: &Header| {
        (1..=Game::MAX_TICK_RATE).contains(&header.tick_rate)
            && header.screen.iter().all(|side| (1..=Screen::MAX_SIDE).contains(side))
    };
    let header = Some(chunk).filter(|chunk| chunk.len() <= MAX_HEADER_BYTES).and_then(whole);
    let header = header.filter(is_sound).ok_or(Flaw::damaged("its header describes no game"))?;
    Ok((header, chain))
}

/// The value that fills these bytes exactly.
pub(super) fn whole<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(value)
}

struct Tally {
    ticks: u64,
    /// Since the last tick.
    loads: u32,
    ending: Ending,
}

impl Tally {
    fn chunk<'a>(
        &mut self,
        chain: &mut Chain,
        file: &'a [u8],
        at: &mut usize,
    ) -> Result<Option<&'a [u8]>, Flaw> {
        self.expect_more()?;
        let chunk = chain.open(file, at)?;
        let mut rest = chunk.unwrap_or_default();
        while !rest.is_empty()
            && self.ticks <= Replay::MAX_TICKS
            && self.loads <= Replay::MAX_LOADS_IN_A_ROW
        {
            self.expect_more()?;
            let entry;
            (entry, rest) = postcard::take_from_bytes(rest)
                .map_err(|_| Flaw::damaged("an entry is of no known kind, or is incomplete"))?;
            self.add(entry)?;
        }
        Ok(chunk)
    }

    fn expect_more(&self) -> Result<(), Flaw> {
        match self.ending {
            Ending::Cut => Ok(()),
            _ => Err(Flaw::damaged("it goes on after its end")),
        }
    }

    fn add(&mut self, entry: Entry<'_>) -> Result<(), Flaw> {
        match entry {
            Entry::Input(bytes) => {
                let why = "an input is not one that a player or a host could give";
                whole::<TickInput>(bytes).ok_or_else(|| Flaw::damaged(why))?;
            }
            Entry::Ticks(0) | Entry::Hash(_) => {}
            Entry::Ticks(count) => (self.ticks, self.loads) = (self.ticks + u64::from(count), 0),
            Entry::Checked(_) => (self.ticks, self.loads) = (self.ticks + 1, 0),
            // A save has checks of its own, which are made when it is loaded.
            Entry::Load(..) => self.loads += 1,
            Entry::End => self.ending = Ending::Finished,
            Entry::Panic => self.ending = Ending::Panicked,
        }
        Ok(())
    }
}
