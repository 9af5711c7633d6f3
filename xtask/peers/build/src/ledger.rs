//! A contender's last figures, kept so that a build of twenty minutes need not be repeated.

use std::fs;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::Result;

/// A figure from an earlier run.
pub(crate) struct Entry {
    pub(crate) cost: f64,
    pub(crate) hours_old: f64,
}

pub(crate) struct Ledger {
    folder: PathBuf,
    fingerprint: String,
}

impl Ledger {
    /// The ledger in `folder`. Figures that were recorded under another fingerprint are ignored.
    pub(crate) fn new(folder: PathBuf, fingerprint: String) -> Self {
        Self { folder, fingerprint }
    }

    pub(crate) fn last(&self, case: &str) -> Option<Entry> {
        let entry: Value = serde_json::from_slice(&fs::read(self.path(case)).ok()?).ok()?;
        let (cost, at) = (entry["cost"].as_f64()?, entry["at"].as_f64()?);
        let hours_old = (now() - at) / 3600.0;
        (entry["fingerprint"] == self.fingerprint).then_some(Entry { cost, hours_old })
    }

    pub(crate) fn record(&self, case: &str, cost: f64) -> Result<()> {
        let entry = json!({ "cost": cost, "at": now(), "fingerprint": self.fingerprint });
        Ok(fs::write(self.path(case), entry.to_string())?)
    }

    fn path(&self, case: &str) -> PathBuf {
        self.folder.join(format!("{case}.json"))
    }
}

fn now() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}
