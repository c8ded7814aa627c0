//! The frames around the views of the sound.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Padding;

use super::voices::ViewContext;
use super::{clip, frame_titled, hint, registers, roll, scopes, spectrum};
use crate::tui::layout::{Pane, View};

/// Draws the chosen view in the first area, and others in any more that there are.
pub fn draw(context: &ViewContext, frame: &mut Frame, areas: [Rect; 3]) {
    let (app, theme) = (context.app, &context.app.theme);
    let others = [View::Scopes, View::Spectrum, View::Roll]
        .into_iter()
        .filter(|&view| view != app.view && (view, app.view) != (View::Scopes, View::Picture));
    for (view, area) in [app.view]
        .into_iter()
        .chain(others)
        .zip(areas)
        .filter(|(_, area)| !area.is_empty())
    {
        let (title, draw): (_, fn(&ViewContext, &mut Frame, Rect)) = match view {
            // With no picture to show, the scopes stand in.
            View::Scopes | View::Picture => ("Scopes", scopes::draw),
            View::Roll => ("Piano roll", roll::draw),
            View::Registers => ("Registers", registers::draw),
            View::Spectrum => ("Spectrum", spectrum::draw),
        };
        let (title, tab) = match app.focus {
            Pane::View => (format!("{title} · {}", context.tune.name), "next pane"),
            _ => (title.into(), "enlarge"),
        };
        let title = clip(&title, area.width.saturating_sub(4).into());
        let mut block = frame_titled(theme, &title).padding(Padding::horizontal(1));
        if view == app.view {
            let mut keys = hint(theme, "v", "next view");
            keys.extend(hint(theme, "Tab", tab));
            block = block.title_bottom(keys.right_aligned());
        }
        let inner = block.inner(area);
        frame.render_widget(block, area);
        draw(context, frame, inner);
    }
}
