//! `Clone` for state that owns memory.

/// The derived `clone_from` would allocate for every snapshot. This one reuses each field's memory.
macro_rules! clone_in_place {
    ($Type:ident { $($field:ident),* }) => {
        impl Clone for $Type {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
