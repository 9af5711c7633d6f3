//! The events of a scene that did not run in the last tick.
//!
//! Such a scene cannot read the common log: that lacks what it had yet to see when it was covered,
//! and holds what came before it was entered. So until its systems have all had a turn, they read
//! a log of the scene's own.

use crate::EventLog;

#[derive(Debug, Default)]
pub(crate) struct Inbox {
    /// Between ticks, its events are stamped with turns of the last one.
    pub(crate) log: EventLog,
    /// Whether the scene's systems read this log.
    pub(crate) in_use: bool,
    /// Whether the scene is covered and does not update.
    pub(crate) asleep: bool,
}

impl Inbox {
    /// Whether what is sent now belongs here too.
    pub(crate) fn listens(&self) -> bool {
        self.in_use && !self.asleep
    }

    pub(crate) fn reset(&mut self, in_use: bool) {
        self.log.clear();
        (self.in_use, self.asleep) = (in_use, false);
    }

    /// Ends a tick, whose events are those of `common` from the turn `first` to `last`.
    pub(crate) fn settle(&mut self, asleep: bool, common: &EventLog, first: u64, last: u64) {
        if asleep && !self.in_use {
            self.log.append(common, first);
            self.in_use = true;
        } else if self.asleep && !asleep {
            // It hears all of the tick that uncovered it, such as a menu's choice.
            self.log.append_as_of(common, first, last);
        }
        self.asleep = asleep;
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.reset(source.in_use);
        self.log.append(&source.log, 0);
        self.asleep = source.asleep;
    }
}
