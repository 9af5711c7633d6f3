//! One number for a whole run.

use engine_core::Simulation;

/// FNV-1a over all that a scene adds.
pub(crate) struct Digest(pub(crate) u64);

impl Digest {
    pub(crate) fn new() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }

    pub(crate) fn add(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        }
    }

    /// Runs on to a tick. Every hundredth state counts, and the last, since a difference can die
    /// with the entity that had it.
    pub(crate) fn play_to(&mut self, simulation: &mut Simulation, tick: u64) {
        for now in (simulation.time().tick()..tick).step_by(100) {
            simulation.run((tick - now).min(100));
            self.add(&simulation.state_hash().to_le_bytes());
        }
        assert_eq!(simulation.time().tick(), tick, "the scene stopped early");
        assert_eq!(simulation.take_faults(), []);
    }
}
