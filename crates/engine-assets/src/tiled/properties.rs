//! Custom properties, as maps of [`Value`] in the order of their names.

use std::collections::BTreeMap;

use engine_core::{Color, MapObject, Name, Value};

use super::Reader;
use super::limits::{BYTES_A_VALUE, MAX_PROPERTY_DEPTH, Stock};
use super::node::{Field, Node, Syntax, color, quoted, whole};
use crate::{Error, ErrorKind, json};

type Properties = BTreeMap<Name, Value>;

impl Reader {
    /// A node's own properties, or `None`.
    pub(super) fn properties(&mut self, owner: Node) -> Result<Value, Error> {
        let members = self.members(owner, 0)?;
        self.own(owner, members)
    }

    /// Before Tiled 1.2, JSON had an object of values beside an object of their types.
    pub(super) fn old_properties(
        &mut self,
        owner: Node,
        values: json::Node,
        types: Option<json::Node>,
    ) -> Result<Value, Error> {
        let members = self.old_members(owner, values, types)?;
        self.own(owner, members)
    }

    fn own(&mut self, owner: Node, members: Properties) -> Result<Value, Error> {
        let value = collected(members);
        self.budget.spend(Stock::Values, weight(&value), owner)?;
        Ok(value)
    }

    /// The properties of `own`, and those of `base` that it does not have.
    pub(super) fn inherit(&mut self, heir: Node, base: &Value, own: Value) -> Result<Value, Error> {
        let Value::Map(inherited) = base else { return Ok(own) };
        self.budget.spend(Stock::Values, weight(base), heir)?;
        let mut members: Properties = inherited.iter().cloned().collect();
        if let Value::Map(own) = own {
            members.extend(own);
        }
        Ok(collected(members))
    }

    fn members(&mut self, owner: Node, depth: usize) -> Result<Properties, Error> {
        if let Syntax::Json(node) = owner.syntax
            && let Some(values) = node.get("properties").filter(|values| values.is_map())
        {
            return self.old_members(owner, values, node.get("propertytypes"));
        }
        let mut members = Properties::new();
        let Some(list) = owner.wrapper("properties")? else { return Ok(members) };
        for property in list.children("property", "properties")? {
            let name: Name = property.or("name", Name::default())?;
            if members.insert(name.clone(), self.typed(property, depth)?).is_some() {
                let name = quoted(&name);
                property
                    .warn(format_args!("{name} is given twice, and the last counts. Remove one."));
            }
        }
        Ok(members)
    }

    fn old_members(
        &mut self,
        owner: Node,
        values: json::Node,
        types: Option<json::Node>,
    ) -> Result<Properties, Error> {
        let types: BTreeMap<_, _> =
            types.map(json::Node::entries).transpose()?.into_iter().flatten().collect();
        let member = |(name, value)| {
            let kind = types.get(name).map(|kind| kind.to::<&str>()).transpose()?;
            let value = match kind {
                Some(kind) => self.scalar(kind, Field::json(owner.file, name, value)?)?,
                None => self.untyped(owner, value, 0)?,
            };
            Ok((Name::new(name), value))
        };
        values.entries()?.map(member).collect()
    }

    /// A property, or an item of a list.
    fn typed(&mut self, property: Node, depth: usize) -> Result<Value, Error> {
        check_depth(property, depth)?;
        let (kind, name) = (property.opt("type")?, property.or("name", "value")?);
        match (property.syntax, kind) {
            (_, Some("list")) => {
                let items = property.children("item", "value")?;
                items
                    .iter()
                    .map(|&it| self.typed(it, depth + 1))
                    .collect::<Result<_, _>>()
                    .map(Value::List)
            }
            (Syntax::Xml(_), Some("class")) => {
                Ok(Value::Map(self.members(property, depth + 1)?.into_iter().collect()))
            }
            (Syntax::Xml(element), _) => {
                // Text of several lines is the element's content.
                let content =
                    Field { file: property.file, at: element.at, name, text: &element.text };
                let field = property.field("value")?.unwrap_or(content);
                self.scalar(kind.unwrap_or("string"), Field { name, ..field })
            }
            (Syntax::Json(node), _) => match (node.get("value"), kind) {
                (None, _) => Ok(Value::None),
                (Some(value), None | Some("class")) => self.untyped(property, value, depth),
                (Some(value), Some(kind)) => {
                    self.scalar(kind, Field::json(property.file, name, value)?)
                }
            },
        }
    }

    fn scalar(&mut self, kind: &str, field: Field) -> Result<Value, Error> {
        Ok(match kind {
            "string" => field.text.into(),
            "color" | "file" | "object" if field.text.is_empty() => Value::None,
            "int" => field.whole(i64::MIN, i64::MAX)?.into(),
            "float" => field.to::<f64>()?.into(),
            "bool" => field.to::<bool>()?.into(),
            "color" => color_value(field.to()?),
            "object" => match field.to::<u32>()? {
                0 => Value::None,
                id => MapObject::reference(id.to_string()),
            },
            "file" => self.asset_name(field)?.into(),
            _ => {
                let (name, kind) = (quoted(field.name), quoted(kind));
                let what = format_args!("{name} has the unknown type {kind}, and is read as text.");
                field.file.warn(Some(field.at), what);
                field.text.into()
            }
        })
    }

    /// JSON does not give the types of a class's members.
    fn untyped(&mut self, owner: Node, value: json::Node, depth: usize) -> Result<Value, Error> {
        check_depth(owner, depth)?;
        if value.is_map() {
            let member = |(name, it)| Ok((Name::new(name), self.untyped(owner, it, depth + 1)?));
            let members: Properties = value.entries()?.map(member).collect::<Result<_, Error>>()?;
            Ok(Value::Map(members.into_iter().collect()))
        } else if value.is_list() {
            let item = |it: json::Node| match it.get("type").and(it.get("value")) {
                Some(_) => self.typed(Node::json(owner.file, it)?, depth + 1),
                None => self.untyped(owner, it, depth + 1),
            };
            value.items()?.map(item).collect::<Result<_, _>>().map(Value::List)
        } else if let Some(whole) = whole(value.spelling()).filter(|_| !value.is_text()) {
            Ok(whole.into())
        } else {
            // Left as it is, a colour would be read with its alpha as red.
            let hex =
                Some(value.spelling()).filter(|text| text.len() == 9 && text.starts_with('#'));
            Ok(hex.and_then(color).map_or_else(|| value.value(), color_value))
        }
    }

    /// A file may be for the artist's eyes alone, so one that can be no asset is kept as written.
    fn asset_name(&mut self, Field { file, at, text, .. }: Field) -> Result<Name, Error> {
        let key = (file.name().to_owned(), text.to_owned());
        if let Some(name) = self.file_properties.get(&key) {
            return Ok(name.clone());
        }
        let name = match file.name_of(text) {
            Err(why) if why.kind() == ErrorKind::TooLarge => {
                return Err(file.error(why.kind(), Some(at), why));
            }
            name => name.unwrap_or_else(|_| Name::new(text)),
        };
        Ok(self.file_properties.entry(key).or_insert(name).clone())
    }
}

fn collected(members: Properties) -> Value {
    if members.is_empty() { Value::None } else { Value::Map(members.into_iter().collect()) }
}

/// How many values it holds.
fn weight(value: &Value) -> u64 {
    match value {
        Value::Map(members) => {
            members.iter().map(|(name, member)| 1 + text_weight(name) + weight(member)).sum()
        }
        Value::List(items) => items.iter().map(|item| 1 + weight(item)).sum(),
        Value::Text(text) => text_weight(text),
        _ => 0,
    }
}

pub(super) fn text_weight(text: &str) -> u64 {
    (text.len() / BYTES_A_VALUE) as u64
}

/// As `Value::to::<Color>` reads it.
fn color_value(Color { r, g, b, a }: Color) -> Value {
    let alpha = if a == u8::MAX { String::new() } else { format!("{a:02x}") };
    format!("#{r:02x}{g:02x}{b:02x}{alpha}").into()
}

fn check_depth(property: Node, depth: usize) -> Result<(), Error> {
    if depth <= MAX_PROPERTY_DEPTH {
        return Ok(());
    }
    let why = format_args!("a property is nested over {MAX_PROPERTY_DEPTH} deep. Flatten it.");
    Err(property.fail(ErrorKind::TooLarge, why))
}
