//! Custom properties of every type.

use engine_core::{Color, MapObject, Value};

use super::*;

fn map_of(members: &[(&'static str, Value)]) -> Value {
    Value::Map(members.iter().map(|(name, value)| ((*name).into(), value.clone())).collect())
}

fn properties(text: &str) -> Value {
    load_files(&[("maps/it", text)]).levels()[0].properties.clone()
}

#[test]
fn every_type_is_read_from_both_syntaxes() {
    let xml = "<properties>
        <property name='whole' type='int' value='-3.0'/> <property name='real' type='float' value='2'/>
        <property name='on' type='bool' value='true'/> <property name='digits' value='007'/>
        <property name='lines'> one\n&quot;two&quot;\n</property> <property name='blank' value=''/>
        <property name='color' type='color' value='#80112233'/> <property name='clear' type='color' value=''/>
        <property name='next' type='file' value='../sounds/a b.ogg'/>
        <property name='door' type='object' value='7'/> <property name='nobody' type='object' value='0'/>
        <property name='stats' type='class' propertytype='Stats'><properties>
          <property name='hp' type='int' value='5'/> <property name='glow' type='color' value='#ff00ff00'/>
          <property name='more' type='class'/></properties></property>
        <property name='list' type='list'><item type='object' value='4'/><item value='x'/>
          <item type='list'><item type='float' value='1'/></item></property>
        </properties>";
    let json = r##""layers": [], "properties": [
        {"name": "blank", "type": "string", "value": ""}, {"name": "clear", "type": "color", "value": ""},
        {"name": "color", "type": "color", "value": "#80112233"}, {"name": "digits", "type": "string", "value": "007"},
        {"name": "door", "type": "object", "value": 7}, {"name": "lines", "type": "string", "value": " one\n\"two\"\n"},
        {"name": "list", "type": "list", "value": [{"type": "object", "value": 4}, {"type": "string", "value": "x"},
            {"type": "list", "value": [{"type": "float", "value": 1}]}]},
        {"name": "next", "type": "file", "value": "..\/sounds\/a b.ogg"}, {"name": "nobody", "type": "object", "value": 0},
        {"name": "on", "type": "bool", "value": true}, {"name": "real", "type": "float", "value": 2},
        {"name": "stats", "type": "class", "propertytype": "Stats", "value": {"hp": 5.0, "glow": "#ff00ff00", "more": {}}},
        {"name": "whole", "type": "int", "value": -3}]"##;
    let expected = map_of(&[
        ("blank", "".into()),
        ("clear", Value::None),
        ("color", "#11223380".into()),
        ("digits", "007".into()),
        ("door", MapObject::reference("7")),
        ("lines", " one\n\"two\"\n".into()),
        ("list", vec![MapObject::reference("4"), "x".into(), vec![1.0.into()].into()].into()),
        ("next", "sounds/a b.ogg".into()),
        ("nobody", Value::None),
        ("on", true.into()),
        ("real", 2.0.into()),
        ("stats", map_of(&[("glow", "#00ff00".into()), ("hp", 5.into()), ("more", map_of(&[]))])),
        ("whole", (-3).into()),
    ]);
    assert_eq!(properties(&tmx("", xml)), expected);
    let found = properties(&tmj(json));
    assert_eq!(found, expected);
    assert_eq!(found.get("color").unwrap().to(), Ok(Color::rgba(0x11, 0x22, 0x33, 0x80)));
}

#[test]
fn json_from_before_version_1_2_has_its_types_apart() {
    let json = r##""layers": [], "properties": {"c": "#ff102030", "b": 2, "a": "3"},
        "propertytypes": {"b": "float", "c": "color"}"##;
    let expected = map_of(&[("a", "3".into()), ("b", 2.0.into()), ("c", "#102030".into())]);
    assert_eq!(properties(&tmj(json)), expected);
}

#[test]
fn a_doubled_name_and_an_unknown_type_are_named() {
    let value = |list: &str, parts: &[&str]| {
        let map = load_with_warning(&tmx("", &format!("<properties>{list}</properties>")), parts);
        map.levels()[0].properties.get("a").cloned()
    };
    let doubled = "<property name='a' value='1'/>\n<property name='a' value='2'/>";
    assert_eq!(value(doubled, &["line 3", "\"a\" is given twice"]), Some("2".into()));
    let unknown = "<property name='a' type='vector' value='1,2'/>";
    assert_eq!(value(unknown, &["line 2", "\"vector\""]), Some("1,2".into()));
}
