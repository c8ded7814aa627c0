//! Adds to an export's messages the option that mends each.

use crate::analysis::score::Counting;
use crate::encode::psid::Unfit;
use crate::encode::{BarDoubt, EncodeError, FileNote};
use crate::files::export::{ExportError, RemarkKind};

const FORCE: &str = "--force replaces it";

/// The message, with the advice if there is any.
pub fn advised(remark: RemarkKind) -> String {
    if let RemarkKind::Note(FileNote::Bars(BarDoubt::Guess { runners_up, .. })) = remark {
        return format!("{remark}; {}", other_bars(runners_up));
    }
    match advice(remark) {
        Some(advice) => format!("{remark}; {advice}"),
        None => remark.to_string(),
    }
}

pub fn advice(remark: RemarkKind) -> Option<&'static str> {
    Some(match remark {
        RemarkKind::Note(FileNote::NoEnd(_)) => "--length sets another",
        RemarkKind::Note(FileNote::Limited(_)) => "--normalize lowers the whole album instead",
        RemarkKind::Note(FileNote::Bars(BarDoubt::NoBeat(_))) => {
            "--midi-style performance keeps exact times"
        }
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

/// The runners-up of a guess, as options to paste.
fn other_bars(runners_up: &[Counting]) -> String {
    let options = |Counting { bpm, meter, pickup }: &Counting| {
        format!("--meter {meter} --bpm {bpm} --pickup {pickup}")
    };
    match Vec::from_iter(runners_up.iter().map(options))
        .join(" or ")
        .as_str()
    {
        "" => "--meter, --bpm and --pickup override it".into(),
        options => format!("try {options}"),
    }
}

/// An error's message, with the advice if there is any.
pub fn advised_error(error: impl Into<ExportError>) -> String {
    advised(RemarkKind::Error(&error.into()))
}
