//! The tunes that a `.sid` header declares, and what HVSC's documents add to them.

use std::sync::Arc;

use super::{Album, Documented, Input, Source, Tune};
use crate::formats::hvsc::stil::Description;
use crate::formats::psid::{Flavour, SidFile};
use crate::hardware::Hardware;
use crate::recipe::sid;
use crate::time::Seconds;

/// The album of all subtunes of `file`, which is the content of `input`.
pub fn header_album(input: &Input, file: &SidFile) -> Album {
    let title = match file.title.as_str() {
        "" => input.stem(),
        title => title.to_owned(),
    };
    let (hardware, standard) = (Hardware::C64(file.chips.clone()), file.standard);
    let tune = |(number, recipe): (usize, _)| {
        let Description { whole, subtunes } = &input.hvsc.description;
        let own = subtunes.get(&number);
        let name_of_all = whole.name.as_ref().unwrap_or(&title);
        let own_author = own.and_then(|own| own.author.as_ref());
        let author = own_author.or(whole.author.as_ref());
        Tune {
            number,
            id: number.to_string(),
            name: match own.and_then(|own| own.name.clone()) {
                Some(name) => name,
                None if file.subtunes == 1 => name_of_all.clone(),
                None => format!("{name_of_all} #{number}"),
            },
            author: author.unwrap_or(&file.author).clone(),
            released: file.released.clone(),
            clock_assumed: standard.is_none(),
            documented: Documented {
                length: input.hvsc.lengths.get(number - 1).copied().flatten(),
                is_in_basic: file.flavour == Flavour::Basic,
                ..input.hvsc.notes(Some(number))
            },
            ..Tune::new(
                Source::Header,
                recipe,
                &hardware,
                standard.unwrap_or_default(),
            )
        }
    };
    let tunes = (1..).zip(sid::recipes(file)).map(tune).collect();
    Album {
        first: usize::from(file.first_subtune) - 1,
        ..input.album(title, tunes)
    }
}

/// What HVSC's documents say of one file.
#[derive(Clone, Debug, Default)]
pub struct HvscEntry {
    /// By subtune.
    pub lengths: Vec<Option<Seconds>>,
    pub description: Description,
    pub folder_comment: Option<Arc<str>>,
}

impl HvscEntry {
    /// The covers and comments of a subtune, or with none the comments on the whole file.
    pub fn notes(&self, subtune: Option<usize>) -> Documented {
        let own = subtune.and_then(|number| self.description.subtunes.get(&number));
        let blocks = || own.into_iter().chain([&self.description.whole]);
        let covers = blocks().flat_map(|block| block.covers.clone());
        let comments = blocks().flat_map(|block| &block.comments);
        let comments = comments.map(|comment| Arc::from(comment.as_str()));
        Documented {
            covers: covers.filter(|_| subtune.is_some()).collect(),
            comments: comments.chain(self.folder_comment.clone()).collect(),
            ..Documented::default()
        }
    }
}
