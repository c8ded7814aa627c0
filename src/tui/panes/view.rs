//! The frame around the scopes, the piano roll or the registers.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Padding;

use super::voices::Scene;
use super::{clip, frame_titled, registers, roll, scopes};
use crate::tui::app::{Pane, View};

pub fn draw(scene: &Scene, frame: &mut Frame, [first, second]: [Rect; 2]) {
    let app = scene.app;
    for (view, area) in [(app.view, first), (app.view.next(), second)] {
        if area.is_empty() {
            continue;
        }
        let (title, draw): (_, fn(&Scene, &mut Frame, Rect)) = match view {
            View::Scopes => ("Scopes", scopes::draw),
            View::Roll => ("Piano roll", roll::draw),
            View::Registers => ("Registers", registers::draw),
        };
        let (title, keys) = match app.focus {
            Pane::View => (
                format!("{title} · {}", scene.tune.name),
                " v next view · Tab next pane ",
            ),
            _ => (title.into(), " v next view · Tab enlarges "),
        };
        let title = clip(&title, area.width.saturating_sub(4).into());
        let mut block = frame_titled(&app.theme, &title).padding(Padding::horizontal(1));
        if area == first {
            block = block.title_bottom(Line::from(keys).right_aligned());
        }
        let inner = block.inner(area);
        frame.render_widget(block, area);
        draw(scene, frame, inner);
    }
}
