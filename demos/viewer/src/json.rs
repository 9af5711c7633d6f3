//! What `--json` prints for every kind of file.

use std::io::{self, Write};
use std::path::Path;

use engine_app::{Args, Error};
use engine_assets::{Loaded, Source};
use engine_core::{Asset, AssetId, AssetTable, Name, Rect, Region, Value, Vec2};
use serde_json::{Value as Json, json};

/// Adds to the fields of a kind those that all files have.
pub(crate) fn of_file(file: &Loaded<Asset>, kind: &str, mut fields: Json) -> Json {
    if file.source() == Source::Url {
        hide_secrets(&mut fields);
    }
    fields["kind"] = json!(kind);
    fields["name"] = json!(file.label());
    fields["path"] = json!(file.path().map(Path::to_string_lossy));
    fields["warnings"] = json!(file.warnings());
    fields
}

/// What a downloaded file refers to is named by a URL with that file's password in it.
fn hide_secrets(json: &mut Json) {
    match json {
        Json::String(text) if text.starts_with("http") => *text = AssetTable::label_of(text),
        Json::Array(items) => items.iter_mut().for_each(hide_secrets),
        Json::Object(fields) => fields.values_mut().for_each(hide_secrets),
        _ => {}
    }
}

pub(crate) fn of_value(value: &Value) -> Json {
    match value {
        Value::Single(single) => number(*single),
        Value::List(items) => items.iter().map(of_value).collect(),
        Value::Map(entries) => {
            entries.iter().map(|(key, it)| (key.as_str(), of_value(it))).collect()
        }
        other => json!(other),
    }
}

/// In the fewest digits that tell it from other `f32`s.
pub(crate) fn number(number: f32) -> Json {
    json!(number.to_string().parse::<f64>().ok())
}

pub(crate) fn pair(pair: Vec2) -> Json {
    json!(pair.to_array().map(number))
}

pub(crate) fn rect(rect: Rect) -> Json {
    json!([rect.min.x, rect.min.y, rect.size().x, rect.size().y].map(number))
}

pub(crate) fn region(Region { x, y, width, height }: Region) -> Json {
    json!([x, y, width, height])
}

pub(crate) fn image(id: AssetId, images: &[Name]) -> Json {
    json!(images.iter().find(|name| AssetId::of(name) == id))
}

pub(crate) fn print(json: Json, rest: Args) -> Result<(), Error> {
    if let Some(extra) = rest.into_iter().next() {
        return Err(Error::new(format_args!(
            "--json takes one file, or packs. Leave out {extra:?}."
        )));
    }
    match writeln!(io::stdout().lock(), "{json:#}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format_args!("cannot write to standard output: {error}.")))
        }
        _ => Ok(()),
    }
}
