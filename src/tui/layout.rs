//! Where the panes go on a terminal of any size.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};

use super::App;
use super::app::Pane;

/// The least that shows the list and the other panes side by side.
const ROOMY: Size = Size::new(72, 20);
const TUNE_PANE: Size = Size::new(40, 9);
const WIDEST_LIST: u16 = 58;
const NOTES_HEIGHT: u16 = 7;
/// From this height, there is room for a second view under the first.
const TWO_VIEWS: u16 = 26;

/// A pane that is not shown has an empty area.
#[derive(Default)]
pub struct Areas {
    pub list: Rect,
    pub tune: Rect,
    /// For the tune's comment.
    pub notes: Rect,
    /// The chosen view, and the next one.
    pub views: [Rect; 2],
    pub transport: Rect,
    pub device: Rect,
    pub status: Rect,
    pub hints: Rect,
}

impl Areas {
    pub fn of(app: &App, size: Size) -> Self {
        let screen = Rect::new(0, 0, size.width, size.height);
        let foot = u16::from(size.height >= 8);
        let device = if app.device_error.is_some() { foot } else { 0 };
        let status = u16::from(device == 0 || app.has_message());
        let rows = [
            Fill(1),
            Length(1),
            Length(device),
            Length(status),
            Length(foot),
        ];
        let [body, transport, device, status, hints] = Layout::vertical(rows).areas(screen);
        let mut areas = Self {
            transport,
            device,
            status,
            hints,
            ..Self::default()
        };
        match app.focus {
            Pane::View => areas.views[0] = body,
            Pane::Notes => areas.notes = body,
            Pane::List if is_roomy(size) => areas.share(body, list_width(size), app.has_notes()),
            Pane::List => areas.list = body,
        }
        areas
    }

    fn share(&mut self, body: Rect, list_width: u16, has_notes: bool) {
        let [left, right] = Layout::horizontal([Length(list_width), Fill(1)]).areas(body);
        let notes = if has_notes {
            NOTES_HEIGHT.max(body.height / 4)
        } else {
            0
        };
        [self.list, self.notes] = Layout::vertical([Fill(1), Length(notes)]).areas(left);
        let [tune, views] = Layout::vertical([Length(TUNE_PANE.height), Fill(1)]).areas(right);
        let second = if views.height >= TWO_VIEWS {
            views.height * 4 / 9
        } else {
            0
        };
        self.tune = tune;
        self.views = Layout::vertical([Fill(1), Length(second)]).areas(views);
    }

    /// The rows inside the list's border.
    pub fn list_rows(&self) -> usize {
        self.list.height.saturating_sub(2).into()
    }
}

fn is_roomy(size: Size) -> bool {
    size.width >= ROOMY.width && size.height >= ROOMY.height
}

fn list_width(size: Size) -> u16 {
    if !is_roomy(size) {
        return size.width;
    }
    (size.width - TUNE_PANE.width)
        .min(size.width / 5 * 2 + 8)
        .min(WIDEST_LIST)
}

/// The widths of a tune's row.
#[derive(Clone, Copy)]
pub struct Columns {
    pub name: usize,
    pub length: usize,
}

impl Columns {
    /// The mark, the number and the kind.
    pub const LEAD: usize = 7;
    /// A length followed by a word. A narrower one has a sign in its place.
    pub const WORDY: usize = 14;

    pub fn of(size: Size) -> Self {
        let room = usize::from(list_width(size)).saturating_sub(2 + Self::LEAD);
        let length = match room {
            0..21 => 0,
            21..40 => 9,
            _ => Self::WORDY,
        };
        Self {
            name: room - length,
            length,
        }
    }
}
