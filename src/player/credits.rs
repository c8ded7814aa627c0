//! What is known of a tune, in words for a listener.

use crate::album::{Cover, Documented, Tune};
use crate::text::UNKNOWN;
use crate::time::Seconds;

/// A name or a date with HVSC's marks spelt out, or `None` if nothing is known.
pub fn known(text: &str) -> Option<String> {
    let text = text.trim();
    let text = text.strip_prefix(UNKNOWN).unwrap_or(text).trim();
    (!text.is_empty()).then(|| text.replace(UNKNOWN, "(?)"))
}

/// `Steve Mage · 1986 Epyx`, or as much of it as is known.
pub fn byline(tune: &Tune) -> String {
    let facts = [&tune.author, &tune.released].map(|fact| known(fact));
    Vec::from_iter(facts.into_iter().flatten()).join(" · ")
}

/// `Based on Greensleeves, by Traditional`.
pub fn based_on(cover: &Cover) -> String {
    let work = match known(&cover.title) {
        Some(title) if !cover.title.starts_with(UNKNOWN) => title,
        Some(remark) => format!("an unnamed piece {remark}"),
        None => "an unnamed piece".into(),
    };
    match known(&cover.artist) {
        Some(artist) => format!("Based on {work}, by {artist}"),
        None => format!("Based on {work}"),
    }
}

/// A length to a tenth of a second. A click is not rounded down to nothing, which would read as silence.
pub fn length(time: Seconds) -> String {
    let shown = if time.0 > 0.0 {
        time.max(Seconds(0.1))
    } else {
        time
    };
    format!("{shown:.1}")
}

/// A tune's comments, without a folder's key to initials that none of the others has.
pub fn comments(documented: &Documented) -> impl Iterator<Item = &str> {
    let all = || documented.comments.iter().map(AsRef::<str>::as_ref);
    all().filter(move |comment| {
        let initials = comment.split_once("are denoted ");
        let initials = initials.and_then(|(_, rest)| rest.strip_suffix('.'));
        initials.is_none_or(|initials| all().filter(|other| other.contains(initials)).count() > 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_unknown_is_said_in_words_or_left_out() {
        let cover = Cover {
            title: "<?> [from the arcade game Commando]".into(),
            artist: "<?>".into(),
        };
        let said = "Based on an unnamed piece [from the arcade game Commando]";
        assert_eq!(based_on(&cover), said);
        assert_eq!(known("Ben Daglish <?>").unwrap(), "Ben Daglish (?)");
    }

    #[test]
    fn a_key_to_initials_is_shown_only_beside_them() {
        let key = "Comments from Mihaly Horvath (Hermit) are denoted (MH).";
        for (own, count) in [("Made in a night. (MH)", 2), ("From a demo.", 1)] {
            let documented = Documented {
                comments: vec![own.into(), key.into()],
                ..Documented::default()
            };
            assert_eq!(comments(&documented).count(), count);
        }
    }
}
