//! Lays a profile out as a person would write it: a tune to a line, and addresses in hexadecimal.

use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{DocumentMut, Item, KeyMut, Table, Value};

use super::{Profile, ProfileError};

const HEADING: &str = "# Written by Sidetrack. Change the names as you like.\n";
/// The tables that keep a heading of their own.
const SECTIONS: [&str; 5] = ["part", "variant", "listing", "sound", "names"];
/// The keys whose numbers are addresses.
const ADDRESSES: [&str; 12] = [
    "at",
    "call",
    "copy",
    "except",
    "from",
    "play",
    "poke",
    "rip_inits",
    "store",
    "to",
    "top_c",
    "until",
];

impl Profile {
    /// The text that parses to this profile again.
    pub fn to_toml(&self) -> Result<String, ProfileError> {
        let failed = |error: &dyn ToString| ProfileError::Unwritable(error.to_string());
        let plain = toml::to_string(self).map_err(|error| failed(&error))?;
        let mut document: DocumentMut = plain.parse().map_err(|error| failed(&error))?;
        Hexadecimal.visit_document_mut(&mut document);
        fold(document.as_table_mut());
        Ok(format!("{HEADING}{document}"))
    }
}

/// Writes all tables below a section inline.
fn fold(section: &mut Table) {
    for (mut key, item) in section.iter_mut() {
        match item {
            Item::Table(table) if SECTIONS.contains(&key.get()) => fold(table),
            Item::ArrayOfTables(tables) if SECTIONS.contains(&key.get()) => {
                tables.iter_mut().for_each(fold);
            }
            _ => {
                *item = std::mem::take(item)
                    .into_value()
                    .map_or_else(|item| item, Item::Value);
                key.fmt();
            }
        }
        let tunes = item
            .as_array_mut()
            .filter(|list| key == "tunes" && !list.is_empty());
        if let Some(tunes) = tunes {
            tunes
                .iter_mut()
                .for_each(|tune| tune.decor_mut().set_prefix("\n    "));
            tunes.set_trailing_comma(true);
            tunes.set_trailing("\n");
        }
    }
}

struct Hexadecimal;

impl VisitMut for Hexadecimal {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
        let digits = match key.get() {
            "crc32" | "program" => 8,
            "value" => 2,
            key if ADDRESSES.contains(&key) => 4,
            _ => 0,
        };
        if let Some(value) = item.as_value_mut().filter(|_| digits > 0) {
            write_in_hexadecimal(value, digits);
        }
        visit_mut::visit_table_like_kv_mut(self, key, item);
    }

    fn visit_table_mut(&mut self, table: &mut Table) {
        // In a step `run` is an address, and in a way to load it counts cycles.
        let is_step = table.contains_key("until");
        let address = table.get_mut("run").and_then(Item::as_value_mut);
        if let Some(address) = address.filter(|_| is_step) {
            write_in_hexadecimal(address, 4);
        }
        visit_mut::visit_table_mut(self, table);
    }
}

fn write_in_hexadecimal(value: &mut Value, digits: usize) {
    if let Some(list) = value.as_array_mut() {
        list.iter_mut()
            .for_each(|value| write_in_hexadecimal(value, digits));
        list.fmt();
    } else if let Some(number) = value.as_integer()
        && let Ok(written) = format!("0x{number:0digits$X}").parse()
    {
        *value = written;
        value.decor_mut().clear();
    }
}
