//! BASIC's numbers, against what a real machine prints and against exact arithmetic.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sidetrack::internals::basic::number::{Float, NumberError};

fn number(text: &str) -> Float {
    Float::parse(text.as_bytes()).unwrap().0
}

#[test]
fn a_loop_from_0_to_1_in_tenths_makes_ten_passes() {
    let step = number(".1").rounded().unwrap();
    let values = std::iter::successors(Some(Float::ZERO), |value| {
        value.plus(step).ok()?.rounded().ok()
    });
    assert_eq!(
        values
            .take_while(|value| value.compare(Float::ONE).is_le())
            .count(),
        10
    );
}

#[test]
fn rnd_repeats_from_power_on_and_from_a_negative_seed() {
    let at_power_on = [0x80, 0x4F, 0xC7, 0x52, 0x58];
    let mut seed = Float::from_bytes(at_power_on);
    let printed = [1, 1, 1, -1, 1].map(|argument| {
        seed = Float::from_int(argument).rnd(seed, || [0; 4]).unwrap();
        seed.to_string()
    });
    assert_eq!(
        printed.concat(),
        " .185564016 .0468986348 .827743801 2.99196472E-08 .328780872"
    );
}

#[test]
fn numbers_print_in_nine_digits() {
    for (typed, printed) in [
        (".", " 0"),
        ("-0.50", "-.5"),
        ("1 2 . 5X", " 12.5"),
        (".01", " .01"),
        (".001", " 1E-03"),
        ("999999999", " 999999999"),
        ("1E9", " 1E+09"),
        ("1234567891", " 1.23456789E+09"),
        ("1E-40", " 0"),
    ] {
        assert_eq!(number(typed).to_string(), printed);
    }
    assert_eq!(Float::PI.to_string(), " 3.14159265");
}

#[test]
fn errors_are_those_of_the_machine() {
    use NumberError::{DivisionByZero, IllegalQuantity, Overflow};
    assert_eq!(Float::parse(b"2E38"), Err(Overflow));
    assert_eq!(number("1E20").times(number("1E20")), Err(Overflow));
    assert_eq!(number("89").exp(), Err(Overflow));
    assert_eq!(Float::ONE.over(Float::ZERO), Err(DivisionByZero));
    assert_eq!(Float::ZERO.log(), Err(IllegalQuantity));
    assert_eq!(number("-1").sqr(), Err(IllegalQuantity));
    assert_eq!(number("-8").power(number(".5")), Err(IllegalQuantity));
    assert_eq!(
        ["255.9", "256", "-.1"].map(|text| number(text).to_u8()),
        [Ok(255), Err(IllegalQuantity), Err(IllegalQuantity)]
    );
}

#[test]
fn whole_powers_can_be_poked() {
    for (base, powers) in [(2, 0..31), (-3, 0..19), (10, 0..10)] {
        for power in powers {
            let result = Float::from_int(base).power(Float::from_int(power)).unwrap();
            assert_eq!(result.floor(), i64::from(base).pow(power as u32));
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(64), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whole_numbers_are_exact(a in -30_000..30_000_i32, b in 1..30_000) {
        let (left, right) = (number(&a.to_string()), Float::from_int(b));
        let results = [left.plus(right), left.minus(right), left.times(right), left.over(right).map(Float::int)];
        let expected = [a + b, a - b, a * b, a.div_euclid(b)];
        prop_assert_eq!(results.map(|result| result.unwrap().to_string().trim().parse::<i32>().unwrap()), expected);
        prop_assert_eq!(left.compare(right), a.cmp(&b));
    }

    #[test]
    fn functions_are_right_to_nine_digits(x in 0.001..80.0) {
        let float = Float::from_f64(x).unwrap();
        let x = float.to_f64();
        let results = [float.sqr(), float.exp(), float.log(), float.sin(), float.cos(), float.tan(), float.atn()];
        for (result, expected) in results.into_iter().zip([x.sqrt(), x.exp(), x.ln(), x.sin(), x.cos(), x.tan(), x.atan()]) {
            prop_assert!((result.unwrap().to_f64() / expected - 1.0).abs() < 1e-9);
        }
    }

    #[test]
    fn any_five_bytes_print_and_are_stored_unchanged(exponent in 1..=255_u8, [a, b, c, d] in any::<[u8; 4]>()) {
        let float = Float::from_bytes([exponent, a, b, c, d]);
        prop_assert_eq!(float.to_bytes(), Ok([exponent, a, b, c, d]));
        let printed: f64 = float.to_string().trim().parse().unwrap();
        prop_assert!((printed / float.to_f64() - 1.0).abs() < 2e-8);
    }
}
