//! Pictures in pixels, on a terminal that speaks kitty's, iTerm2's or the sixel protocol.

#[cfg(feature = "graphics")]
pub use with_pixels::TerminalGraphics;

/// Stands in for a terminal's graphics in a build that has none.
#[cfg(not(feature = "graphics"))]
#[derive(Default)]
pub struct TerminalGraphics {}

#[cfg(not(feature = "graphics"))]
impl TerminalGraphics {
    pub fn detect() -> Self {
        Self {}
    }

    pub fn is_available(&self) -> bool {
        false
    }

    pub fn draw(
        &self,
        _: &crate::picture::Picture,
        _: &mut ratatui::Frame,
        _: ratatui::layout::Rect,
    ) {
    }
}

#[cfg(feature = "graphics")]
mod with_pixels {
    use std::cell::RefCell;
    use std::time::Instant;

    use image::RgbImage;
    use ratatui::Frame;
    use ratatui::layout::Rect;
    use ratatui_image::picker::cap_parser::QueryStdioOptions;
    use ratatui_image::picker::{Picker, ProtocolType};
    use ratatui_image::protocol::StatefulProtocol;
    use ratatui_image::{Resize, StatefulImage};

    use crate::picture::Picture;

    const QUERY_MILLISECONDS: i32 = 300;
    /// A moving picture is encoded again only after this many times what the last one took.
    const REST: u32 = 4;

    /// The terminal's protocol, if it has one, and the picture that it was last sent.
    #[derive(Default)]
    pub struct TerminalGraphics {
        picker: Option<Picker>,
        sent: RefCell<Option<SentPicture>>,
    }

    struct SentPicture {
        picture: Picture,
        protocol: StatefulProtocol,
        next_due: Instant,
    }

    impl TerminalGraphics {
        /// Asks the terminal, which reads its answer from standard input. One that does not know
        /// its size in pixels is not asked, so nobody waits for a terminal that will not answer.
        pub fn detect() -> Self {
            let has_pixels = crossterm::terminal::window_size().is_ok_and(|size| size.width > 0);
            let options = QueryStdioOptions {
                timeout_ms: QUERY_MILLISECONDS,
                ..QueryStdioOptions::default()
            };
            let picker = has_pixels.then(|| Picker::from_query_stdio_with_options(options).ok());
            let picker = picker
                .flatten()
                .filter(|picker| picker.protocol_type() != ProtocolType::Halfblocks);
            Self {
                picker,
                sent: RefCell::default(),
            }
        }

        pub fn is_available(&self) -> bool {
            self.picker.is_some()
        }

        pub fn draw(&self, picture: &Picture, frame: &mut Frame, area: Rect) {
            let (Some(picker), start) = (&self.picker, Instant::now()) else {
                return;
            };
            let mut sent = self.sent.borrow_mut();
            let is_new = sent
                .as_ref()
                .is_none_or(|sent| start >= sent.next_due && sent.picture != *picture);
            let (width, height) = (picture.width() as u32, picture.height() as u32);
            if is_new && let Some(image) = RgbImage::from_raw(width, height, picture.to_rgb()) {
                // Under the same id, kitty replaces its picture and does not keep them all.
                let protocol = match sent.take() {
                    Some(old) => StatefulProtocol::new(
                        image.into(),
                        picker.font_size(),
                        None,
                        old.protocol.protocol_type_owned(),
                    ),
                    None => picker.new_resize_protocol(image.into()),
                };
                *sent = Some(SentPicture {
                    picture: picture.clone(),
                    protocol,
                    next_due: start,
                });
            }
            if let Some(sent) = &mut *sent {
                frame.render_stateful_widget(
                    StatefulImage::default().resize(Resize::Scale(None)),
                    area,
                    &mut sent.protocol,
                );
                if is_new {
                    sent.next_due = start + start.elapsed() * REST;
                }
            }
        }
    }
}
