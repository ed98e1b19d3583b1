//! The expression parser, against a tree that is printed and worked out here.

use arcade_motion_core::bulletml::{Expression, MOST_BRACKETS, MOST_TERMS, Variables};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const RANK: f64 = 0.375;
const PARAMETERS: [f64; 2] = [7.5, -3.0];

fn value_with(text: &str, random: &mut u32) -> Result<f64, String> {
    Ok(Expression::parse(text)?.evaluate(&mut Variables {
        rank: RANK,
        parameters: &PARAMETERS,
        random,
    }))
}

fn value(text: &str) -> Result<f64, String> {
    value_with(text, &mut 0)
}

#[derive(Clone, Debug)]
enum Tree {
    Number(f64),
    Rank,
    Random,
    Parameter(usize),
    Negated(Box<Tree>),
    Operation(char, Box<Tree>, Box<Tree>),
}

impl Tree {
    fn value(&self, random: &mut u32) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Rank => RANK,
            Self::Random => value_with("$rand", random).unwrap(),
            Self::Parameter(number) => PARAMETERS.get(number - 1).copied().unwrap_or(1.0),
            Self::Negated(inner) => -inner.value(random),
            Self::Operation(operator, left, right) => {
                let (left, right) = (left.value(random), right.value(random));
                match operator {
                    '+' => left + right,
                    '-' => left - right,
                    '*' => left * right,
                    '/' => left / right,
                    _ => left % right,
                }
            }
        }
    }

    /// With brackets only where it binds more loosely than `least`.
    fn text(&self, least: u8, gap: &str) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Rank => "$rank".into(),
            Self::Random => "$rand".into(),
            Self::Parameter(number) => format!("${number}"),
            Self::Negated(inner) => format!("-{gap}{}", inner.text(3, gap)),
            Self::Operation(operator, left, right) => {
                let own = if "+-".contains(*operator) { 1 } else { 2 };
                let (left, right) = (left.text(own, gap), right.text(own + 1, gap));
                let text = format!("{left}{gap}{operator}{gap}{right}");
                if own < least {
                    format!("({gap}{text}{gap})")
                } else {
                    text
                }
            }
        }
    }
}

fn trees() -> impl Strategy<Value = Tree> {
    let leaves = prop_oneof![
        (0..100_000).prop_map(|number| Tree::Number(f64::from(number) / 100.0)),
        Just(Tree::Rank),
        Just(Tree::Random),
        (1..12_usize).prop_map(Tree::Parameter),
    ];
    leaves.prop_recursive(6, 40, 2, |inner| {
        let operators = proptest::sample::select(&['+', '-', '*', '/', '%']);
        prop_oneof![
            1 => inner.clone().prop_map(|tree| Tree::Negated(tree.into())),
            4 => (operators, inner.clone(), inner)
                .prop_map(|(sign, left, right)| Tree::Operation(sign, left.into(), right.into())),
        ]
    })
}

fn tokens() -> impl Strategy<Value = String> {
    const TOKENS: [&str; 20] = [
        "1", "0", ".", "2.5", "e", "E-", "$", "$1", "$rank", "$rand", "(", ")", "+", "-", "*", "/",
        "%", " ", "é", "　",
    ];
    proptest::collection::vec(proptest::sample::select(&TOKENS), 0..10).prop_map(|all| all.concat())
}

fn is_same(a: f64, b: f64) -> bool {
    a == b || a.is_nan() && b.is_nan()
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_printed_tree_has_the_tree_s_value(
        tree in trees(),
        gap in proptest::sample::select(&["", " ", "\r\n\t"]),
        seed: u32,
    ) {
        let (text, mut ours, mut theirs) = (tree.text(0, gap), seed, seed);
        let actual = value_with(&text, &mut ours).unwrap();
        prop_assert!(is_same(actual, tree.value(&mut theirs)), "{text} gave {actual}");
        prop_assert_eq!(ours, theirs, "{} drew another number of times", text);
    }

    #[test]
    fn any_text_is_refused_or_means_the_same_in_brackets(text in tokens()) {
        match value(&text) {
            Ok(plain) => prop_assert!(is_same(plain, value(&format!("({text})")).unwrap()), "in brackets"),
            Err(cause) => prop_assert!(cause.starts_with("has ") || cause.starts_with("ends ")),
        }
    }

    #[test]
    fn a_dangling_operator_or_bracket_is_refused(tree in trees()) {
        let text = tree.text(0, "");
        for broken in [format!("{text}*"), format!("({text}"), format!("{text})"), format!("/{text}")] {
            prop_assert!(value(&broken).is_err(), "{broken}");
        }
    }
}

#[test]
fn forms_that_people_write() {
    for (text, expected) in [
        ("7%4", 3.0),
        ("1e1", 10.0),
        ("2.5E-1", 0.25),
        (".5+5.", 5.5),
        ("$1*-1.5", -11.25),
        ("-$rank", -RANK),
        ("-(1+2)*2", -6.0),
        ("+3", 3.0),
        ("8/4/2", 1.0),
        ("$3", 1.0),
    ] {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
}

#[test]
fn random_numbers_are_spread_evenly_from_zero_to_one() {
    let (mut random, mut tenths) = (0, [0; 10]);
    for _ in 0..20_000 {
        tenths[(value_with("$rand", &mut random).unwrap() * 10.0) as usize] += 1;
    }
    assert!(
        tenths.iter().all(|n| (1850..2150).contains(n)),
        "{tenths:?}"
    );
}

#[test]
fn sizes_are_limited() {
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(value(&nested(MOST_BRACKETS)), Ok(1.0));
    assert!(value(&nested(100_000)).unwrap_err().contains("32 deep"));
    let sum = |terms| vec!["$3"; terms].join("+");
    assert_eq!(value(&sum(MOST_TERMS)), Ok(256.0));
    assert!(
        value(&sum(MOST_TERMS + 1))
            .unwrap_err()
            .contains("256 terms")
    );
    assert_eq!(value(&format!("{}1", "-".repeat(100_001))), Ok(-1.0));
}
