//! How a component is sent.

use std::fmt;

use engine_core::Lerp;

use crate::wire::Rounding;

/// How a `T` is sent, for [`Net::replicate`](crate::Net::replicate).
///
/// ```
/// # use engine_core::*;
/// # use engine_net::*;
/// #[derive(Clone, serde::Serialize, serde::Deserialize)]
/// struct Gun { heat: f32, shells: u8 }
///
/// let net = Net::new()
///     .replicate::<Position>(Sent::rounded(1.0 / 16.0).blended().predicted())
///     .replicate::<Gun>(Sent::exact().field("heat", 0.01).owner_only());
/// ```
#[must_use]
pub struct Sent<T> {
    pub(super) rounding: Rounding,
    pub(super) lerp: Option<fn(&T, &T, f32) -> T>,
    pub(super) is_predicted: bool,
    pub(super) is_owner_only: bool,
}

impl<T> Sent<T> {
    /// Bit for bit.
    pub fn exact() -> Self {
        let rounding = Rounding::default();
        Self { rounding, lerp: None, is_predicted: false, is_owner_only: false }
    }

    /// With each float rounded to a multiple of `step`, and cut to 2³¹ of them. That takes far fewer
    /// bits, and a change too small to matter takes none.
    pub fn rounded(step: f32) -> Self {
        Self { rounding: Rounding { step, fields: Vec::new() }, ..Self::exact() }
    }

    /// Gives the floats in fields of this name a step of their own. One of 0 leaves them exact.
    pub fn field(mut self, name: &'static str, step: f32) -> Self {
        self.rounding.fields.push((name, step));
        self
    }

    /// Has clients blend between the values that they get, and go on for a while past the last.
    /// Otherwise each holds until the next.
    pub fn blended(self) -> Self
    where
        T: Lerp,
    {
        Self { lerp: Some(T::between), ..self }
    }

    /// Says that [steps](crate::Net::predict) change it. Its owner gets it exact, and runs ahead.
    pub fn predicted(self) -> Self {
        Self { is_predicted: true, ..self }
    }

    /// Keeps it from all but the entity's [`Owner`](crate::Owner) or [`Avatar`](crate::Avatar).
    pub fn owner_only(self) -> Self {
        Self { is_owner_only: true, ..self }
    }
}

impl<T> fmt::Debug for Sent<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sent").field("step", &self.rounding.step).finish_non_exhaustive()
    }
}
