//! Adds to an export's messages the option that mends each.

use crate::encode::psid::Unfit;
use crate::encode::{EncodeError, FileNote};
use crate::files::export::{ExportError, RemarkKind};

const FORCE: &str = "--force replaces it";

/// The message, with the advice if there is any.
pub fn advised(remark: RemarkKind) -> String {
    match advice(remark) {
        Some(advice) => format!("{remark}; {advice}"),
        None => remark.to_string(),
    }
}

pub fn advice(remark: RemarkKind) -> Option<&'static str> {
    Some(match remark {
        RemarkKind::Note(FileNote::NoEnd(_)) => "--length sets another",
        RemarkKind::Note(FileNote::Limited(_)) => "--normalize lowers the whole album instead",
        RemarkKind::Kept(_) => FORCE,
        RemarkKind::Error(error) => match error {
            _ if error.yields_to_force() => FORCE,
            ExportError::SeveralTunes(_) => "pick one with --tune, or name a folder",
            ExportError::SeveralFormats => "pick one with --format, or name a folder",
            ExportError::SeveralStems => "name a folder for --stems",
            ExportError::Encode(EncodeError::Unfit(Unfit::SeveralParts)) => {
                "pick some with --tune, or name a folder"
            }
            ExportError::Encode(EncodeError::Unfit(Unfit::Pitch)) => "use --clock, not --pitch",
            _ => return None,
        },
        _ => return None,
    })
}

/// An error's message, with the advice if there is any.
pub fn advised_error(error: impl Into<ExportError>) -> String {
    advised(RemarkKind::Error(&error.into()))
}
