//! The documents of the High Voltage SID Collection, as the FAQs beside them define them.
//!
//! Each is megabytes long and few of its entries are wanted, so an entry is first only
//! delimited, and parsed on request.

pub mod songlengths;
pub mod stil;

use std::iter;

/// The lines that are not empty, each with its offset, whatever ends them.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain(iter::once(text.len()));
    let mut next = 0;
    ends.filter_map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        (start < end).then(|| (start, &text[start..end]))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(64),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_text_gives_sane_entries(
            text in r"(/a|\(#[0-9]{0,4}\)|COMMENT:| ARTIST:|a{32}=|[0-9:. ;#é\r\n]){0,80}"
        ) {
            for entry in stil::entries(&text) {
                prop_assert!(entry.path.starts_with('/'));
                prop_assert!(entry.parse().subtunes.len() <= text.matches("(#").count());
            }
            for entry in songlengths::entries(&text) {
                prop_assert!(entry.lengths().iter().flatten().all(|length| length.0 > 0.0));
            }
        }
    }
}
