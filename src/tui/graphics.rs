//! Pictures in pixels, on a terminal that speaks kitty's, iTerm2's or the sixel protocol.

use std::cell::RefCell;
use std::io::{self, Write};
use std::time::Instant;

use image::RgbImage;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui_image::picker::cap_parser::{Parser, QueryStdioOptions};
use ratatui_image::picker::{Picker, ProtocolType};
use ratatui_image::protocol::StatefulProtocol;
use ratatui_image::{Resize, StatefulImage};

use crate::picture::Picture;

/// A moving picture is sent again only after this many times what the last one took.
const REST: u32 = 4;

/// The terminal's protocol, if it has one, and the picture that it was last sent.
#[derive(Default)]
pub struct TerminalGraphics {
    picker: Option<Picker>,
    sent: RefCell<Option<Box<SentPicture>>>,
}

struct SentPicture {
    picture: Picture,
    protocol: StatefulProtocol,
    began: Instant,
    /// `None` until the terminal has taken all of it.
    next_due: Option<Instant>,
}

impl TerminalGraphics {
    /// Asks the terminal where its cursor is, through tmux if need be, and says whether it was asked.
    /// One that does not know its size in pixels is not.
    pub fn call() -> bool {
        if !crossterm::terminal::window_size().is_ok_and(|size| size.width > 0) {
            return false;
        }
        let (start, escape, end) =
            Parser::tmux_start_escape_end(Picker::halfblocks().tmux_detected());
        let mut out = io::stdout().lock();
        write!(out, "{start}{escape}[6n{end}")
            .and_then(|()| out.flush())
            .is_ok()
    }

    /// Asks the terminal what it can show. This swallows all input until it has answered.
    pub fn detect() -> Self {
        let options = QueryStdioOptions {
            kitty_compression: true,
            ..QueryStdioOptions::default()
        };
        let picker = Picker::from_query_stdio_with_options(options).ok();
        Self {
            picker: picker.filter(|picker| picker.protocol_type() != ProtocolType::Halfblocks),
            sent: RefCell::default(),
        }
    }

    pub fn is_available(&self) -> bool {
        self.picker.is_some()
    }

    pub fn draw(&self, picture: &Picture, frame: &mut Frame, area: Rect) {
        let (Some(picker), now) = (&self.picker, Instant::now()) else {
            return;
        };
        let mut sent = self.sent.borrow_mut();
        let is_new = sent.as_ref().is_none_or(|sent| {
            sent.next_due.is_some_and(|due| now >= due) && sent.picture != *picture
        });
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
            *sent = Some(Box::new(SentPicture {
                picture: picture.clone(),
                protocol,
                began: now,
                next_due: None,
            }));
        }
        if let Some(sent) = &mut *sent {
            let image = StatefulImage::default().resize(Resize::Scale(None));
            frame.render_stateful_widget(image, area, &mut sent.protocol);
        }
    }

    /// Notes that a frame has been written. A slow terminal gets fewer pictures, and so leaves time for the keys.
    pub fn finish_frame(&mut self) {
        if let Some(sent) = self.sent.get_mut() {
            sent.next_due
                .get_or_insert(sent.began + sent.began.elapsed() * REST);
        }
    }
}
