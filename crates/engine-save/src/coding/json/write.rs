//! Lays a value out: a list or map takes one line if it fits, and else a line for each entry.

use std::fmt::{self, Write};

use engine_core::Value;

use super::{BYTES, ENTITY, FLOAT, FLOAT_NAN, MARK, SINGLE, SINGLE_NAN, looks_marked};
use crate::coding::{Budget, Flaw, MAX_BYTES, in_range};

/// The bytes in a line, not counting its comma. Only a single long value goes past it.
const WIDTH: usize = 100;
/// The plain values in a line of a long list. A fixed count keeps a change to one line of a diff.
const ROW: usize = 8;

/// The text of `value`, unless [`read`](super::read) would refuse it.
pub(crate) fn write(value: &Value) -> Result<String, Flaw> {
    check(value, 0, &mut Budget::new())?;
    let mut page = Page { text: String::new(), line_start: 0, limit: MAX_BYTES };
    let written = page.laid_out(value, 0).and_then(|()| page.new_line(0));
    written.map(|()| page.text).map_err(|fmt::Error| Flaw::TooManyBytes)
}

fn check(value: &Value, depth: usize, budget: &mut Budget) -> Result<(), Flaw> {
    match value {
        Value::Int(int) => in_range(*int).map(drop),
        Value::List(items) => {
            budget.open(items.len(), depth)?;
            items.iter().try_for_each(|item| check(item, depth + 1, budget))
        }
        Value::Map(entries) => {
            budget.open(entries.len(), depth)?;
            entries.iter().try_for_each(|(_, value)| check(value, depth + 1, budget))
        }
        _ => Ok(()),
    }
}

struct Page {
    text: String,
    line_start: usize,
    /// The length past which a write fails: the file's limit, or the end of a line being tried.
    limit: usize,
}

impl Write for Page {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.text.len() + text.len() > self.limit {
            return Err(fmt::Error);
        }
        self.text.push_str(text);
        Ok(())
    }
}

impl Page {
    fn laid_out(&mut self, value: &Value, depth: usize) -> fmt::Result {
        let end = match value {
            Value::List(items) if !items.is_empty() => {
                if self.fits(value) {
                    return Ok(());
                }
                let is_plain = |item| matches!(item, &Value::Int(_) | &Value::Single(_));
                let row = if items.iter().all(is_plain) { ROW } else { 1 };
                for (index, item) in items.iter().enumerate() {
                    self.write_str(if index == 0 { "[" } else { "," })?;
                    if index % row == 0 { self.new_line(depth + 1) } else { self.write_str(" ") }?;
                    self.laid_out(item, depth + 1)?;
                }
                "]"
            }
            Value::Map(entries) if !entries.is_empty() => {
                if self.fits(value) {
                    return Ok(());
                }
                for (index, (key, value)) in entries.iter().enumerate() {
                    self.write_str(if index == 0 { "{" } else { "," })?;
                    self.new_line(depth + 1)?;
                    self.key(key)?;
                    self.laid_out(value, depth + 1)?;
                }
                "}"
            }
            _ => return self.inline(value),
        };
        self.new_line(depth)?;
        self.write_str(end)
    }

    /// Writes `value` if the line has room. A try gives up at the line's end, so it costs little.
    fn fits(&mut self, value: &Value) -> bool {
        let start = self.text.len();
        self.limit = MAX_BYTES.min(self.line_start + WIDTH);
        let fits = self.inline(value).is_ok();
        self.limit = MAX_BYTES;
        if !fits {
            self.text.truncate(start);
        }
        fits
    }

    fn inline(&mut self, value: &Value) -> fmt::Result {
        match value {
            Value::None => self.write_str("null"),
            Value::Bool(bool) => write!(self, "{bool}"),
            Value::Int(int) => write!(self, "{int}"),
            Value::Single(single) if single.is_finite() => write!(self, "{single:?}"),
            Value::Single(single) => match single.to_bits() {
                bits if single.is_nan() && bits != SINGLE_NAN => {
                    self.marked(SINGLE, format_args!("{bits:#010x}"))
                }
                _ => self.marked(SINGLE, single),
            },
            Value::Float(float) if float.is_finite() => write!(self, "{{\"{FLOAT}\": {float:?}}}"),
            Value::Float(float) => match float.to_bits() {
                bits if float.is_nan() && bits != FLOAT_NAN => {
                    self.marked(FLOAT, format_args!("{bits:#018x}"))
                }
                _ => self.marked(FLOAT, float),
            },
            Value::Text(text) => self.string(text),
            Value::Bytes(bytes) => {
                let hex = fmt::from_fn(|f| bytes.iter().try_for_each(|b| write!(f, "{b:02x}")));
                self.marked(BYTES, hex)
            }
            Value::Entity(entity) => self.marked(ENTITY, entity),
            Value::List(items) => {
                self.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    self.write_str(if index == 0 { "" } else { ", " })?;
                    self.inline(item)?;
                }
                self.write_str("]")
            }
            Value::Map(entries) => {
                self.write_str("{")?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    self.write_str(if index == 0 { "" } else { ", " })?;
                    self.key(key)?;
                    self.inline(value)?;
                }
                self.write_str("}")
            }
        }
    }

    fn marked(&mut self, marker: &str, content: impl fmt::Display) -> fmt::Result {
        write!(self, "{{\"{marker}\": \"{content}\"}}")
    }

    fn key(&mut self, key: &str) -> fmt::Result {
        if looks_marked(key) { self.string(&format!("{MARK}{key}")) } else { self.string(key) }?;
        self.write_str(": ")
    }

    fn string(&mut self, text: &str) -> fmt::Result {
        if self.text.len() + text.len() > self.limit {
            return Err(fmt::Error);
        }
        self.write_str(&serde_json::to_string(text).map_err(|_| fmt::Error)?)
    }

    fn new_line(&mut self, depth: usize) -> fmt::Result {
        self.write_str("\n")?;
        self.line_start = self.text.len();
        (0..depth).try_for_each(|_| self.write_str("  "))
    }
}
