use std::collections::BTreeMap;

use engine_core::{PlayerId, Rng, Value, vec2};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::row::{self, Ages, Form};
use super::*;
use crate::Reason;

fn words(value: &impl Serialize, rounding: &Rounding) -> Vec<u32> {
    let mut words = Vec::new();
    value.serialize(&mut Writer::new(&mut words, rounding, &Verbatim(None))).unwrap();
    words
}

fn read<T: DeserializeOwned>(words: &[u32]) -> Result<T, crate::NetError> {
    Reader::read(words, Rounding::EXACT, &mut Verbatim(None))
}

fn bytes(write: impl FnOnce(&mut BitWriter)) -> Vec<u8> {
    let (mut bits, mut bytes) = (BitWriter::default(), Vec::new());
    write(&mut bits);
    bits.copy_to(&mut bytes);
    bytes
}

#[test]
fn numbers_have_the_lengths_and_bits_of_the_specification() {
    let table = [
        (0, 1),
        (2, 3),
        (3, 7),
        (15, 7),
        (16, 12),
        (256, 17),
        (4096, 22),
        (1 << 16, 29),
        (1 << 22, 39),
    ];
    for (number, length) in table.into_iter().chain([(1, 3), (u32::MAX, 39)]) {
        let bytes = bytes(|bits| {
            bits.put(0, 60);
            bits.number(number);
            assert_eq!(bits.len(), 60 + length);
        });
        let mut bits = BitReader::new(&bytes);
        assert_eq!([bits.get(30), bits.get(30), bits.number()], [Ok(0), Ok(0), Ok(number)]);
    }
    // 1, 0, then 2 - 1 in one bit. Then 1, 1, 0, and 5 for -3 in four.
    assert_eq!(bytes(|bits| [bits.number(2), bits.signed(-3_i32 as u32)][0]), [0b0101_1101, 0b01]);
}

#[test]
fn a_count_is_widened_to_the_nearest_across_a_wrap() {
    assert_eq!([widen(2, 65_530), widen(65_530, 65_538), widen(65_535, 3)], [65_538, 65_530, 0]);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Everything {
    Unit,
    Tuple(i8, u64, i128, f64, char, ()),
    Named {
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        entity: Option<Entity>,
        asset: AssetId,
        map: BTreeMap<u16, Vec<bool>>,
    },
    Inside(Box<Everything>, Value),
}

fn everything() -> Vec<Everything> {
    let map = BTreeMap::from([(3, vec![true, false]), (9, vec![])]);
    let named = |entity| Everything::Named {
        text: "héllo".into(),
        entity,
        asset: AssetId::of("a"),
        map: map.clone(),
    };
    let tuple = Everything::Tuple(-128, u64::MAX, i128::MIN, -0.1, '漢', ());
    let inside = Everything::Inside(named(None).into(), Value::List(vec![7.into(), "x".into()]));
    vec![Everything::Unit, tuple, named(Entity::from_bits(3 << 32 | 8)), inside]
}

#[test]
fn every_shape_of_value_comes_back() {
    assert_eq!(
        read::<Vec<Everything>>(&words(&everything(), Rounding::EXACT)).unwrap(),
        everything()
    );
    assert_eq!(
        words(&("abcde", Some(-1_i8)), Rounding::EXACT),
        [5, 0x6463_6261, 0x65, 1, u32::MAX]
    );
}

#[test]
fn floats_are_rounded_to_the_nearest_step_and_cut_to_the_range() {
    let quarter = Rounding { step: 0.25, fields: Vec::new() };
    let floats = [0.12_f32, 0.13, -0.13, 1e30, f32::NEG_INFINITY, f32::NAN];
    assert_eq!(words(&floats, &quarter), [0, 1, -1, i32::MAX, i32::MIN, 0].map(|it| it as u32));
}

#[test]
fn a_value_that_claims_too_much_is_refused_before_it_takes_memory_or_time() {
    assert!(read::<Vec<()>>(&[u32::MAX]).unwrap_err().to_string().contains("too long"));
    assert!(read::<Vec<Vec<()>>>(&[3, 1000, 1000, 1000]).is_err());
    assert!(read::<String>(&[u32::MAX, 1]).unwrap_err().to_string().contains("cut short"));
    assert!(read::<Everything>(&[3; 100_000]).unwrap_err().to_string().contains("too deep"));
    assert!(read::<u8>(&[256]).is_err() && read::<u8>(&[1, 1]).is_err());
}

fn some_row(rng: &mut Rng) -> Vec<u32> {
    let mut row = Vec::new();
    for kind in (0..6).filter(|&kind| kind == 0 || rng.chance(0.9)).collect::<Vec<_>>() {
        let length = if rng.chance(0.9) { 3 } else { rng.range(0..9) };
        row.push(row::head(kind, length));
        row.extend((0..length).map(|_| (rng.bits() >> rng.range(32..64) >> 8) as u32));
    }
    row
}

#[test]
fn any_row_comes_back_against_any_baseline_and_a_damaged_one_stays_within_bounds() {
    let (mut rng, mut guess, mut back, mut refused) = (Rng::new(0), Vec::new(), Vec::new(), 0);
    for _ in 0..20_000 {
        let [mut new, base, older] = [(); 3].map(|()| some_row(&mut rng));
        let (ages, linear) = (
            Ages { base: rng.range(1..300), span: rng.range(0..=9) },
            [false, true, true, false, true, false],
        );
        let row_of = |ago| Some(if ago == u64::from(ages.base) { &base[..] } else { &older });
        row::guess(ages, row_of, &linear, &mut guess).unwrap();
        if rng.chance(0.3) {
            new.clone_from(&guess);
            *new.last_mut().unwrap() ^=
                u32::from(row::parts(&guess).last().is_some_and(|it| !it.1.is_empty()));
        }
        let read = |bytes: &[u8], back: &mut Vec<u32>| {
            let bits = &mut BitReader::new(bytes);
            Form::read(bits).and_then(|form| row::read(bits, form, &guess, &linear, back))
        };
        let mut bytes = bytes(|bits| row::write(&new, rng.chance(0.2), &guess, &linear, bits));
        assert_eq!((read(&bytes, &mut back), &back), (Ok(()), &new));

        let at = rng.range(0..bytes.len());
        bytes[at] = rng.bits() as u8;
        match read(&bytes, &mut back) {
            Ok(()) => assert!(back.len() <= row::MAX_WORDS && row::parts(&back).all(|it| it.0 < 6)),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 1000, "{refused}");
}

#[test]
fn what_moves_evenly_is_guessed_exactly() {
    let row = |generation, x: i32| {
        [row::head(0, 3), generation, 0, 0, row::head(1, 1), x as u32, row::head(2, 1), x as u32]
    };
    // It has gone by -5 a tick since it took the slot, six ticks before the baseline.
    let rows = Vec::from_iter(
        (0..13).map(|ago| if ago > 10 { row(1, 999) } else { row(3, 5 * ago - 40) }),
    );
    let guess = |span| {
        let mut guess = Vec::new();
        row::guess(
            Ages { base: 4, span },
            |ago| Some(&rows[ago as usize][..]),
            &[false, true, false],
            &mut guess,
        );
        [guess[5] as i32, guess[7] as i32]
    };
    assert_eq!(
        [0, 3, 8, Ages::ANY_SPAN].map(guess),
        [[-20, -20], [-40, -20], [-20, -20], [-40, -20]]
    );
}

#[test]
fn damaged_values_and_parcels_are_read_or_refused_and_never_panic() {
    let lists = [vec![("level".into(), 7)], vec![("fire".into(), 0)], Vec::new(), Vec::new()];
    let manifest = Manifest { game: "Test".into(), lists, ..Manifest::default() };
    let parcels = [
        Parcel::Hello(
            Hello { manifest, name: "Ada".into(), token: "t".into(), secret: Some([9; 4]) }.into(),
        ),
        Parcel::Welcome { player: PlayerId(3), tick: 1 << 33, secret: [u32::MAX; 4] },
        Parcel::Goodbye(Reason::Kicked("why".into())),
        Parcel::Claim([7; 4]),
        Parcel::Message(2, words(&everything(), Rounding::EXACT)),
    ];
    let (mut rng, mut outcomes) = (Rng::new(0), [0; 3]);
    for parcel in parcels.iter().cycle().take(40_000) {
        let mut bytes = parcel.to_bytes();
        assert_eq!(Parcel::from_bytes(&bytes).as_ref(), Ok(parcel));
        let at = rng.range(0..bytes.len());
        bytes[at] ^= 1_u8 << rng.range(0..8);
        outcomes[match Parcel::from_bytes(&bytes) {
            Ok(Parcel::Message(_, words)) => {
                2 * usize::from(read::<Vec<Everything>>(&words).is_err())
            }
            outcome => usize::from(outcome.is_err()),
        }] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn an_input_is_cut_to_its_range_and_one_with_nan_is_refused() {
    use engine_core::{Bindings, Input, Key, Stick};
    let bindings = Bindings::new().stick("move", [Stick::WASD]).action("fire", Key::Space);
    let read = |words: [u32; 9]| {
        let bytes = bytes(|bits| {
            bits.flag(true);
            words.into_iter().for_each(|word| bits.signed(word));
        });
        let (mut intent, mut input) = (Intent::default(), Input::default());
        intent.read(&mut BitReader::new(&bytes), 2)?;
        intent.give(PlayerId(1), &bindings, &mut input);
        Ok::<_, crate::error::Malformed>(Vec::from_iter(
            input.actions(&bindings).map(|it| it.value),
        ))
    };
    let huge = i32::MAX as u32;
    assert_eq!(
        read([0, 0, 0, 1, 0, huge + 1, 1, huge, huge]),
        Ok(vec![vec2(0.0, -1.0), vec2(1.0, 0.0)])
    );
    for x in [f32::NAN, f32::INFINITY, 2e9] {
        assert!(read([x.to_bits(), 0, 0, 0, 0, 0, 0, 0, 0]).is_err());
    }
}

#[test]
fn wide_numbers_markers_and_bytes_come_back_and_what_nests_too_deep_is_not_sent() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Marker;
    let value = (i64::MIN + 1, u128::MAX - 2, Marker, std::ffi::CString::from(c"bytes"));
    assert_eq!(read(&words(&value, Rounding::EXACT)).ok(), Some(value));

    let deep =
        (0..MAX_DEPTH).fold(Everything::Unit, |it, _| Everything::Inside(it.into(), Value::None));
    let deep = Everything::Inside(deep.into(), Value::None);
    let outcome =
        deep.serialize(&mut Writer::new(&mut Vec::new(), Rounding::EXACT, &Verbatim(None)));
    assert!(outcome.unwrap_err().to_string().contains("nested over"));
}

#[test]
fn layouts_differ_by_any_part_and_a_recursive_type_has_one() {
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "only the layout is read")]
    enum Tree<T> {
        Fork(Option<Box<Tree<T>>>, BTreeMap<u8, Tree<T>>),
        Pair(u8, T),
    }
    let mut shapes = [
        shape_of::<Tree<u8>>(),
        shape_of::<Tree<u16>>(),
        shape_of::<Tree<BTreeMap<u8, u8>>>(),
        shape_of::<Tree<BTreeMap<u8, f32>>>(),
        shape_of::<Tree<BTreeMap<u16, u8>>>(),
        shape_of::<Tree<Vec<(u8, u8)>>>(),
    ]
    .map(Result::unwrap);
    shapes.sort_unstable();
    assert!(shapes.windows(2).all(|pair| pair[0] != pair[1]), "{shapes:?}");
}
