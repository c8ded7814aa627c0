//! Where the panes go on a terminal of any size.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect, Size};

use super::App;
use super::panes::picture;

/// The least that shows the list and the other panes side by side.
const ROOMY: Size = Size::new(72, 20);
/// The least that shows the title in large letters and the tuner as a dial,
const LARGE: Size = Size::new(112, 34);
/// and the least that doubles them.
const HUGE: Size = Size::new(170, 50);
const NARROWEST_PITCH_PANE: u16 = 42;
const WIDEST_LIST: u16 = 62;
/// Of the view beside a picture.
const NARROWEST_VIEW: u16 = 34;
const LEAST_NOTES: u16 = 5;
/// The least that a view beside or under another gets.
const LEAST_VIEW: Size = Size::new(60, 10);

/// A pane that can have the focus. Any but the list then fills the screen.
#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    List,
    View,
    Notes,
}

/// What the pane beside the list shows.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Scopes,
    Roll,
    Registers,
    Spectrum,
    /// The game's title picture.
    Picture,
}

/// The panes' areas. One that is not shown has an empty area.
#[derive(Default)]
pub struct Areas {
    /// All that is above the progress line.
    pub body: Rect,
    /// For the title. Without it, the title is in the PAL/NTSC pane.
    pub banner: Rect,
    pub list: Rect,
    pub pitch: Rect,
    pub notes: Rect,
    /// For the game's title picture.
    pub picture: Rect,
    /// The chosen view, and others.
    pub views: [Rect; 3],
    pub transport: Rect,
    pub device: Rect,
    pub status: Rect,
    pub hints: Rect,
}

impl Areas {
    pub fn of(app: &App, size: Size) -> Self {
        let foot = u16::from(size.height >= 8);
        let device = if app.device_error.is_some() { foot } else { 0 };
        let status = u16::from(device == 0 || super::panes::status::has_message(app));
        let rows = [
            Fill(1),
            Length(1),
            Length(device),
            Length(status),
            Length(foot),
        ];
        let [body, transport, device, status, hints] = Layout::vertical(rows).areas(size.into());
        let mut areas = Self {
            body,
            transport,
            device,
            status,
            hints,
            ..Self::default()
        };
        match app.focus {
            Pane::View => areas.views[0] = body,
            Pane::Notes => areas.notes = body,
            Pane::List if fits(ROOMY, size) => areas.share(app, size),
            Pane::List => areas.list = body,
        }
        if app.title_picture().is_some() {
            areas.make_room_for_picture(app);
        }
        areas
    }

    fn share(&mut self, app: &App, size: Size) {
        let (banner, pitch) = match size {
            size if fits(HUGE, size) => (8, 12),
            size if fits(LARGE, size) => (5, 9),
            _ => (0, 10),
        };
        let [banner, rest] = Layout::vertical([Length(banner), Fill(1)]).areas(self.body);
        let [left, right] = Layout::horizontal([Length(list_width(size)), Fill(1)]).areas(rest);
        // The notes take what a short list leaves.
        let needed = u16::try_from(app.list.rows().len().max(3) + 2).unwrap_or(u16::MAX);
        let notes = LEAST_NOTES
            .max(left.height / 5)
            .max(left.height.saturating_sub(needed));
        let notes = if app.library.has_notes() { notes } else { 0 };
        [self.list, self.notes] = Layout::vertical([Fill(1), Length(notes)]).areas(left);
        let [pitch, views] = Layout::vertical([Length(pitch), Fill(1)]).areas(right);
        (self.banner, self.pitch) = (banner, pitch);
        let lower = if views.height > 2 * LEAST_VIEW.height {
            views.height * 4 / 9
        } else {
            0
        };
        let [first, lower] = Layout::vertical([Fill(1), Length(lower)]).areas(views);
        let beside = if lower.width >= 2 * LEAST_VIEW.width {
            lower.width / 2
        } else {
            0
        };
        let [second, third] = Layout::horizontal([Fill(1), Length(beside)]).areas(lower);
        self.views = [first, second, third];
    }

    /// The picture stands beside the first view if both fit. Else it takes the views' place while
    /// nothing plays, or when it is the view that is chosen.
    fn make_room_for_picture(&mut self, app: &App) {
        let first = self.views[0];
        let width = picture::width_for(first.height.saturating_sub(2)).saturating_add(2);
        let fits_beside =
            app.focus == Pane::List && first.width.saturating_sub(width) >= NARROWEST_VIEW;
        if app.view == View::Picture
            || !fits_beside && app.view == View::Scopes && app.active().is_none()
        {
            let views = std::mem::take(&mut self.views).into_iter();
            self.picture = views
                .filter(|view| !view.is_empty())
                .fold(first, Rect::union);
        } else if fits_beside {
            [self.picture, self.views[0]] =
                Layout::horizontal([Length(width), Fill(1)]).areas(first);
        }
    }

    /// The rows inside the list's border.
    pub fn list_rows(&self) -> usize {
        self.list.height.saturating_sub(2).into()
    }

    /// Where the browser's entries go.
    pub fn browser_rows(&self) -> Rect {
        self.body.inner(Margin::new(1, 1))
    }
}

fn fits(least: Size, size: Size) -> bool {
    size.width >= least.width && size.height >= least.height
}

fn list_width(size: Size) -> u16 {
    if !fits(ROOMY, size) {
        return size.width;
    }
    (size.width - NARROWEST_PITCH_PANE)
        .min(size.width / 4 + 18)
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

    pub fn of(size: Size) -> Self {
        let room = usize::from(list_width(size)).saturating_sub(2 + Self::LEAD);
        let length = if room < 21 { 0 } else { 9 };
        Self {
            name: room - length,
            length,
        }
    }
}
