//! Both forms of a value: their exact bytes, their round trips and their limits.

use engine_core::{Entity, Name, Value};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Budget, Flaw, MAX_DEPTH, MAX_VALUES, binary};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::with_cases(512) }
}

/// `==` holds for the two zeroes, and for no NaN.
fn same_bits(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Single(a), Value::Single(b)) => a.to_bits() == b.to_bits(),
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_bits(a, b))
        }
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && same_bits(&a.1, &b.1))
        }
        _ => a == b,
    }
}

fn map<const N: usize>(entries: [(&'static str, Value); N]) -> Value {
    Value::Map(entries.map(|(key, value)| (key.into(), value)).into())
}

fn entity(index: u32, generation: u32) -> Value {
    Value::Entity(Entity::from_bits(u64::from(generation) << 32 | u64::from(index)).unwrap())
}

fn nested(levels: usize) -> Value {
    (0..levels).fold(entity(0, 1), |inner, level| match level % 2 {
        0 => Value::List(vec![inner]),
        _ => map([("in", inner)]),
    })
}

fn names() -> impl Strategy<Value = Name> + Clone {
    let texts = prop_oneof![
        "[ab]{0,2}",
        "[$]{0,3}(entity|bytes|f32|f64|some|)",
        "x{63,66}",
        vec(any::<char>(), 0..5).prop_map(String::from_iter),
    ];
    texts.prop_map(Name::from)
}

fn values() -> impl Strategy<Value = Value> {
    let near_a_power = (0..64_u32, -1..=1_i128, prop_oneof![Just(1_i128), Just(-1)]);
    let near_a_power = near_a_power
        .prop_map(|(bit, off, sign)| (((1_i128 << bit) + off) * sign).max(i64::MIN.into()));
    let leaf = prop_oneof![
        Just(Value::None),
        any::<bool>().prop_map(Value::Bool),
        any::<u64>().prop_map(Value::from),
        near_a_power.clone().prop_map(Value::Int),
        near_a_power.prop_map(|whole| Value::Single(whole as f32)),
        any::<u32>().prop_map(|bits| Value::Single(f32::from_bits(bits))),
        any::<u64>().prop_map(|bits| Value::Float(f64::from_bits(bits))),
        (prop::num::f32::ANY | prop::num::f32::SIGNALING_NAN).prop_map(Value::Single),
        (prop::num::f64::ANY | prop::num::f64::SIGNALING_NAN).prop_map(Value::Float),
        names().prop_map(Value::Text),
        vec(any::<u8>(), 0..70).prop_map(Value::Bytes),
        any::<(u32, u32)>().prop_map(|(index, generation)| entity(index, generation | 1)),
    ];
    leaf.prop_recursive(5, 200, 12, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..12).prop_map(Value::List),
            vec((names(), inner), 0..4).prop_map(Value::Map),
        ]
    })
}

fn bytes_of(value: &Value) -> Result<Vec<u8>, Flaw> {
    let mut bytes = Vec::new();
    binary::write(value, &mut bytes).map(|()| bytes)
}

#[test]
fn the_bytes_are_those_of_the_formats_page() {
    let point = |x: f32| map([("x", x.into()), ("to", "x".into())]);
    let value = Value::List(vec![point(1.0), point(-0.5), (-3).into(), entity(20, 3)]);
    let expected = [
        &[4 << 3 | 4][..],
        &[7 << 3, 2, 6 << 3, 1, b'x', 6 << 3, 2, b't', b'o', 2 << 3 | 2, 3],
        &[5, 3 << 3, 0x00, 0x00, 0x00, 0xBF, 3],
        &[5 << 3 | 1],
        // 20 << 3 | 6 is 166, which takes two bytes.
        &[0xA6, 0x01, 3],
    ];
    assert_eq!(bytes_of(&value).unwrap(), expected.concat());
}

#[test]
fn a_long_text_is_spelled_out_each_time_so_that_a_small_file_stays_small() {
    let repeated = |length: usize, wrap: fn(Name) -> Value| {
        bytes_of(&Value::List(vec![wrap("x".repeat(length).into()); 10])).unwrap().len()
    };
    let as_key = |key| Value::Map(vec![(key, Value::None)]);
    assert_eq!(repeated(64, Value::Text), 1 + (2 + 64) + 9);
    assert_eq!(repeated(65, Value::Text), 1 + 10 * (2 + 65));
    assert_eq!(repeated(65, as_key), 1 + 10 * (2 + 2 + 65 + 1));

    let long = [&[2 << 3 | 4, 6 << 3, 65][..], &[b'x'; 65], &[3]].concat();
    assert!(matches!(binary::read(&long), Err(Flaw::Damaged(why)) if why.contains("spelled out")));
}

#[test]
fn what_is_too_deep_or_too_wide_is_neither_written_nor_read() {
    let deepest = bytes_of(&nested(MAX_DEPTH)).unwrap();
    assert_eq!(binary::read(&deepest), Ok(nested(MAX_DEPTH)));
    assert_eq!(bytes_of(&nested(MAX_DEPTH + 1)), Err(Flaw::TooDeep));
    assert_eq!(binary::read(&[&[1 << 3 | 4], &deepest[..]].concat()), Err(Flaw::TooDeep));

    assert_eq!(bytes_of(&Value::Int(1 << 64)), Err(Flaw::WideInt(1 << 64)));
    let zigzagged = [&[5 << 3][..], &[0x80; 9], &[4]].concat();
    assert_eq!(binary::read(&zigzagged), Err(Flaw::WideInt(1 << 64)));
}

#[test]
fn the_budget_runs_out_at_the_stated_count() {
    let mut budget = Budget::new();
    assert_eq!(budget.open(MAX_VALUES - 2, 0), Ok(()));
    assert_eq!(budget.open(1, 1), Ok(()));
    assert_eq!(budget.open(1, 1), Err(Flaw::TooManyValues));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_value_comes_back_from_binary_with_every_bit(value in values()) {
        let back = binary::read(&bytes_of(&value).unwrap()).unwrap();
        prop_assert!(same_bits(&back, &value), "{back:?}");
    }

    #[test]
    fn no_beginning_of_a_value_passes_for_one(value in values(), cut in any::<prop::sample::Index>()) {
        let bytes = bytes_of(&value).unwrap();
        prop_assert!(binary::read(&bytes[..cut.index(bytes.len())]).is_err());
    }
}

#[cfg(feature = "json")]
mod readable {
    use super::*;
    use crate::coding::json;

    fn comes_back(value: &Value) -> bool {
        same_bits(&json::read(&json::write(value).unwrap()).unwrap(), value)
    }

    #[test]
    fn what_json_lacks_is_marked_and_look_alikes_are_escaped() {
        for (value, text) in [
            (0.1_f32.into(), "0.1"),
            ((-0.0_f32).into(), "-0.0"),
            (0.1_f64.into(), r#"{"$f64": 0.1}"#),
            (f32::NEG_INFINITY.into(), r#"{"$f32": "-inf"}"#),
            (f32::from_bits(0x7FC0_0000).into(), r#"{"$f32": "NaN"}"#),
            (f32::from_bits(0xFFC0_0001).into(), r#"{"$f32": "0xffc00001"}"#),
            (u64::MAX.into(), "18446744073709551615"),
            (entity(3, 1), r#"{"$entity": "3v1"}"#),
            (Value::Bytes(vec![0, 171]), r#"{"$bytes": "00ab"}"#),
            (map([("$entity", "3v1".into())]), r#"{"$$entity": "3v1"}"#),
            (map([("$$f64", 1.into()), ("$cost", 2.into())]), r#"{"$$$f64": 1, "$cost": 2}"#),
        ] {
            assert_eq!(json::write(&value).unwrap(), format!("{text}\n"));
            assert!(comes_back(&value), "{text}");
        }
    }

    #[test]
    fn an_f32_is_rounded_once() {
        let awkward = 7.038531e-26_f32;
        assert_ne!(7.038531e-26_f64 as f32, awkward);
        assert_eq!(json::read("7.038531e-26"), Ok(awkward.into()));
        assert_eq!(json::read(r#"{"$f32": -7.038531e-26}"#), Ok((-awkward).into()));
    }

    #[test]
    fn f32s_of_every_size_come_back() {
        let edges = (0..512).flat_map(|exponent| [0, 1, 0x7F_FFFF].map(|low| exponent << 23 | low));
        let bits = (0..=u32::MAX).step_by(65_521).chain(edges);
        assert!(comes_back(&Value::List(bits.map(|bits| f32::from_bits(bits).into()).collect())));
    }

    #[test]
    fn a_number_that_no_f32_could_mean_keeps_its_precision() {
        for (text, float) in [("0.1234567891", 0.1234567891), ("1e39", 1e39), ("1e-50", 1e-50)] {
            assert_eq!(json::read(text), Ok(Value::Float(float)));
        }
    }

    #[test]
    fn a_long_list_of_numbers_is_laid_out_in_rows() {
        let value = map([("cells", Value::List(vec![1_000_000.into(); 11]))]);
        let row = |count| vec!["1000000"; count].join(", ");
        let expected = format!("{{\n  \"cells\": [\n    {},\n    {}\n  ]\n}}\n", row(8), row(3));
        assert_eq!(json::write(&value).unwrap(), expected);
    }

    #[test]
    fn the_limits_are_those_of_the_binary_form() {
        let deepest = json::write(&nested(MAX_DEPTH)).unwrap();
        assert_eq!(json::read(&deepest), Ok(nested(MAX_DEPTH)));
        assert_eq!(json::write(&nested(MAX_DEPTH + 1)), Err(Flaw::TooDeep));
        assert_eq!(json::read(&format!("[{deepest}]")), Err(Flaw::TooDeep));
        assert_eq!(json::read(&"{\"a\":".repeat(100_000)), Err(Flaw::TooDeep));
        assert_eq!(json::write(&Value::Int(1 << 64)), Err(Flaw::WideInt(1 << 64)));
    }

    #[test]
    fn a_bad_marker_is_refused_with_its_line() {
        for (text, cause) in [
            (r#"{"$entity": "3v2"}"#, "odd generation"),
            (r#"{"$entity": 3}"#, "such as \"3v1\""),
            (r#"{"$bytes": "abc"}"#, "two hexadecimal digits"),
            (r#"{"$f64": "many"}"#, "a number"),
            (r#"{"$f32": 1, "x": 2}"#, "only key"),
            (r#"{"x": 2, "$f32": 1}"#, "only key"),
        ] {
            let Err(Flaw::Misspelt(why)) = json::read(&format!("[\n\n{text}]")) else {
                panic!("{text} was not refused as a mistake");
            };
            assert!(why.contains(cause) && why.contains("line 3"), "{why}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_value_comes_back_from_json_with_every_bit(value in values()) {
            prop_assert!(comes_back(&value));
        }
    }
}
