//! Why a pool would not take an object back.

use std::fmt;

/// A lease that the [`Pool`](crate::Pool) of this name refused. The pool is as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PoolError {
    /// The object is no longer out on this lease.
    Stale(String),
    /// Another pool gave out the lease.
    Foreign(String),
}

impl fmt::Display for PoolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stale(pool) => write!(
                f,
                "the pool {pool:?} refused a lease that was released before. Release each lease once."
            ),
            Self::Foreign(pool) => write!(
                f,
                "the pool {pool:?} refused another pool's lease. Release it where it was acquired."
            ),
        }
    }
}

impl std::error::Error for PoolError {}
