//! Repeats an implementation for tuples of each length.

/// Calls `$each!(A 0, B 1, ...)` for the lengths 0 to 16.
macro_rules! for_each_tuple {
    ($each:ident) => {
        for_each_tuple!($each [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12 N 13 O 14 P 15);
    };
    ($each:ident [$($T:ident $index:tt)*] $($Next:ident $next:tt $($rest:tt)*)?) => {
        $each!($($T $index),*);
        for_each_tuple!(@more $each [$($T $index)*] $($Next $next $($rest)*)?);
    };
    (@more $each:ident [$($done:tt)*]) => {};
    (@more $each:ident [$($done:tt)*] $Next:ident $next:tt $($rest:tt)*) => {
        for_each_tuple!($each [$($done)* $Next $next] $($rest)*);
    };
}
