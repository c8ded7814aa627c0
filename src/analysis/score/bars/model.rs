//! The fitted model that gives a count its merit: a network with one hidden layer.
//!
//! `benches/bars/fit.py` writes `weights.tsv`. It has a row for each feature, with the feature's direct weight and
//! then its weight in each hidden unit. The rows `bias` and `output` come first.

use std::sync::LazyLock;

use super::feature_list::Feature;

struct WeightRow {
    name: &'static str,
    weights: Vec<f32>,
}

static ROWS: LazyLock<Vec<WeightRow>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let (name, numbers) = line.split_once('\t')?;
        let weights = numbers.split('\t').map(|number| number.parse().ok());
        Some(WeightRow {
            name,
            weights: weights.collect::<Option<_>>()?,
        })
    };
    include_str!("weights.tsv")
        .lines()
        .filter_map(row)
        .collect()
});

/// The logarithm of a count's odds, apart from a constant that all counts of a passage share.
pub fn merit(features: &[Feature]) -> f64 {
    let [bias, output, rows @ ..] = &ROWS[..] else {
        return 0.0;
    };
    let mut sums = bias.weights.clone();
    for (feature, row) in features.iter().zip(rows) {
        debug_assert!(row.name.starts_with(feature.group) && row.name.ends_with(feature.name));
        for (sum, weight) in sums.iter_mut().zip(&row.weights) {
            *sum += feature.value * weight;
        }
    }
    let hidden = sums.iter().zip(&output.weights).skip(1);
    f64::from(
        sums[0]
            + hidden
                .map(|(sum, weight)| sum.max(0.0) * weight)
                .sum::<f32>(),
    )
}
