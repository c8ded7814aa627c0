//! A profile's `[album]`: what its user has changed of the album that it gives.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::album::{AlbumEdit, Kind};
use crate::time::Standard;

/// The changes, which hold for tunes of any source. Tunes are named by their ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Curation {
    pub title: Option<String>,
    pub author: Option<String>,
    pub clock: Option<Standard>,
    #[serde(skip_serializing_if = "is_default")]
    pub order: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub kinds: BTreeMap<String, Kind>,
}

impl Curation {
    pub fn edits(self) -> impl Iterator<Item = AlbumEdit> {
        let whole = [
            self.title.map(AlbumEdit::Title),
            self.author.map(AlbumEdit::Author),
            self.clock.map(AlbumEdit::Clock),
            (!self.order.is_empty()).then_some(AlbumEdit::Order(self.order)),
        ];
        let hidden = self.hidden.into_iter().map(|id| AlbumEdit::Hidden {
            id,
            is_hidden: true,
        });
        let kinds = self
            .kinds
            .into_iter()
            .map(|(id, kind)| AlbumEdit::Kind { id, kind });
        whole.into_iter().flatten().chain(hidden).chain(kinds)
    }
}
