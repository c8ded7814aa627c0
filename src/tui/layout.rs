//! Where the panes go on a terminal of any size.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};

use super::App;

/// The least that shows the list and the tune's pane side by side.
const ROOMY: Size = Size::new(72, 20);
const TUNE_PANE_WIDTH: u16 = 34;
const WIDEST_LIST: u16 = 64;

pub struct Areas {
    pub list: Rect,
    /// Empty on a small terminal.
    pub tune: Rect,
    pub transport: Rect,
    /// Empty while there is a sound device.
    pub device: Rect,
    pub status: Rect,
    pub hints: Rect,
}

impl Areas {
    pub fn of(app: &App, size: Size) -> Self {
        let screen = Rect::new(0, 0, size.width, size.height);
        let foot = u16::from(size.height >= 8);
        let device = if app.device_error.is_some() { foot } else { 0 };
        let rows = [Fill(1), Length(1), Length(device), Length(1), Length(foot)];
        let [body, transport, device, status, hints] = Layout::vertical(rows).areas(screen);
        let list_width = if size.width >= ROOMY.width && size.height >= ROOMY.height {
            (size.width - TUNE_PANE_WIDTH).min(WIDEST_LIST)
        } else {
            size.width
        };
        let [list, tune] = Layout::horizontal([Length(list_width), Fill(1)]).areas(body);
        Self {
            list,
            tune,
            transport,
            device,
            status,
            hints,
        }
    }

    /// The rows inside the list's border.
    pub fn list_rows(&self) -> usize {
        self.list.height.saturating_sub(2).into()
    }
}
