//! A game's own serde types, such as its tuning values, from RON or JSON.

use std::any::Any;

use serde::de::DeserializeOwned;

use crate::{Assets, Error, ErrorKind, File};

impl Assets {
    /// Has RON or JSON files load as a `T`. `names` is a name or a suffix, as for
    /// [`with_loader`](Self::with_loader).
    ///
    /// Values are written as in a prefab pack. A field that `T` lacks is a warning, and a number
    /// that is not finite is an error.
    ///
    /// ```
    /// # use engine_assets::Assets;
    /// #[derive(serde::Deserialize)]
    /// struct Tuning {
    ///     jump: f32,
    /// }
    ///
    /// let assets = Assets::new().with_data::<Tuning>("tuning.ron");
    /// # let assets = assets.with_bytes("tuning.ron", &b"(jump: 420)"[..]);
    /// assert_eq!(assets.load::<Tuning>("tuning.ron").wait()?.jump, 420.0);
    /// # Ok::<(), engine_assets::Error>(())
    /// ```
    #[must_use]
    pub fn with_data<T: DeserializeOwned + Any + Send + Sync>(self, names: &str) -> Self {
        self.with_loader(names, File::data::<T>)
    }
}

impl File {
    /// Reads RON or JSON as [`Assets::with_data`] does, for a loader that goes on to check the
    /// values or to follow their references.
    pub fn data<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let tree = super::tree(self.name(), self.bytes()).map_err(|cause| self.fail(cause))?;
        let mut passed_over = |line, field| self.warn(None, format_args!("line {line}: {field}"));
        tree.read(&mut passed_over).map_err(|(line, error)| {
            self.error(ErrorKind::Damaged, None, format_args!("line {line}: {error}"))
        })
    }
}
