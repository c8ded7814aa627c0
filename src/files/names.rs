//! Names that are safe on Linux, macOS and Windows, whatever a title holds.

use crate::text::printable;

/// Leaves room for a number, a variant and an extension in the 255 bytes of a name,
/// and for two such names in the 260 characters of a Windows path.
const LONGEST_TITLE: usize = 96;

/// What is left of a title once it is fit for a file name, if anything is.
pub fn safe_name(title: &str) -> Option<String> {
    let replaced: String = printable(title)
        .chars()
        .map(|character| match character {
            '/' | '\\' | '|' => '-',
            '"' => '\'',
            // VLC reads a playlist's entry as a URI, which ends at a `#`.
            '#' | '<' | '>' | ':' | '?' | '*' | char::REPLACEMENT_CHARACTER => ' ',
            other => other,
        })
        .collect();
    let mut name = replaced.split_whitespace().collect::<Vec<_>>().join(" ");
    name.truncate(name.floor_char_boundary(LONGEST_TITLE));
    // A leading dot hides a file, and Windows drops trailing dots and spaces.
    let name = name.trim_matches(['.', ' ']);
    (!name.is_empty()).then(|| name.to_owned())
}

/// A name that can stand alone, as a folder's does, or before an extension.
pub fn standalone_name(safe: &str) -> String {
    // A leading hyphen would make it an option to other commands.
    let is_special = safe.starts_with('-') || is_windows_device(safe);
    format!("{}{safe}", if is_special { "_" } else { "" })
}

/// Windows reserves these names in every folder, with any extension.
fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    let stem = stem.trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || port.is_some_and(|digit| digit.chars().count() == 1 && "0123456789¹²³".contains(digit))
}
