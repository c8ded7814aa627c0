//! Which tunes the list shows.

use super::editor::LineEditor;
use super::list::listed_name;
use crate::album::{Album, Kind, Tune};
use crate::files::index::fold;

/// Typed words and a kind, which a listed tune must have.
#[derive(Default)]
pub struct TuneFilter {
    pub editor: LineEditor,
    pub kind: Option<Kind>,
    /// Whether letters go into the editor, and are not commands.
    pub is_typing: bool,
}

impl TuneFilter {
    /// The typed words, as they are compared.
    pub fn words(&self) -> Vec<String> {
        self.editor.text().split_whitespace().map(fold).collect()
    }

    /// Whether each word is somewhere in what is known of a tune, whatever its case and accents.
    pub fn has_words(words: &[String], album: &Album, tune: &Tune) -> bool {
        if words.is_empty() {
            return true;
        }
        let Tune {
            part,
            author,
            kind,
            id,
            ..
        } = tune;
        let (name, title) = (listed_name(tune), &album.title);
        let aliases = tune.documented.aliases.join(" ");
        let known = fold(&format!(
            "{name} {aliases} {} {author} {kind} {id} {title}",
            part.name
        ));
        words.iter().all(|word| known.contains(word))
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
        let text = Some(format!("/{}", self.editor.text())).filter(|text| text != "/");
        kind.into_iter()
            .chain(text)
            .reduce(|kind, text| format!("{kind} {text}"))
    }
}
