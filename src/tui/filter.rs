//! Which tunes the list shows.

use crate::album::{Album, Kind, Tune};

#[derive(Default)]
pub struct Filter {
    pub text: String,
    pub kind: Option<Kind>,
    /// Whether letters go into `text`, and are not commands.
    pub typing: bool,
}

impl Filter {
    /// Each word must be somewhere in what is known of the tune, in any case.
    pub fn admits(&self, album: &Album, tune: &Tune) -> bool {
        let name = super::list::listed_name(tune);
        let Tune {
            part,
            author,
            kind,
            id,
            ..
        } = tune;
        let known =
            format!("{name} {} {author} {kind} {id} {}", part.name, album.title).to_lowercase();
        self.kind.is_none_or(|wanted| wanted == *kind)
            && (self.text.to_lowercase().split_whitespace()).all(|word| known.contains(word))
    }

    pub fn next_kind(&mut self) {
        self.kind = match self.kind {
            None => Some(Kind::Music),
            Some(Kind::Music) => Some(Kind::Anthem),
            Some(Kind::Anthem) => Some(Kind::Effect),
            Some(Kind::Effect) => None,
        };
    }

    /// As in `anthems /fra`, or `None` if every tune is shown.
    pub fn label(&self) -> Option<String> {
        let kind = self.kind.map(|kind| match kind {
            Kind::Music => "music".to_string(),
            kind => format!("{kind}s"),
        });
        let text = (!self.text.is_empty()).then(|| format!("/{}", self.text));
        kind.into_iter()
            .chain(text)
            .reduce(|kind, text| format!("{kind} {text}"))
    }
}
