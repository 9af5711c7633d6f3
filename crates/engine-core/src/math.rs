//! Functions that give the same bits on every platform.
//!
//! `f32::sin` and its kin call the system's maths library, whose last bits differ from one system
//! to the next. Simulation code uses these, or the methods of [`Vec2`](crate::Vec2), which are
//! built on the same. Plain arithmetic, `sqrt`, `abs`, `floor` and `round` are exact everywhere.

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident($($argument:ident),*) = $libm:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name($($argument: f32),*) -> f32 {
            libm::$libm($($argument),*)
        }
    )*};
}

functions! {
    /// The sine.
    sin(radians) = sinf;
    /// The cosine.
    cos(radians) = cosf;
    /// The tangent.
    tan(radians) = tanf;
    /// The arcsine, in radians.
    asin(x) = asinf;
    /// The arccosine, in radians.
    acos(x) = acosf;
    /// The arctangent, in radians.
    atan(x) = atanf;
    /// The angle of the point (x, y), from -π to π.
    atan2(y, x) = atan2f;
    /// The hyperbolic tangent.
    tanh(x) = tanhf;
    /// e to the power `x`.
    exp(x) = expf;
    /// The natural logarithm.
    ln(x) = logf;
    /// The logarithm to base 2.
    log2(x) = log2f;
    /// The logarithm to base 10.
    log10(x) = log10f;
    /// `base` to the power `exponent`.
    powf(base, exponent) = powf;
    /// The cube root.
    cbrt(x) = cbrtf;
    /// The length of the vector (x, y).
    hypot(x, y) = hypotf;
}

/// The sine and the cosine.
#[inline]
pub fn sin_cos(radians: f32) -> (f32, f32) {
    libm::sincosf(radians)
}
