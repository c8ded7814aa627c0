//! ID3v2.4 tags, which give a soundtrack's WAV files what RIFF's own tags cannot say.

use super::CoverArt;

/// The byte that starts a frame of UTF-8 text.
const UTF_8: u8 = 3;

/// A tag with the same content as some Vorbis comments.
pub fn tag(comments: &[(String, String)], cover: Option<&CoverArt>) -> Vec<u8> {
    let total = comments.iter().find(|(name, _)| name == "TRACKTOTAL");
    let mut frames = Vec::new();
    for (name, text) in comments {
        let (id, text) = match (name.as_str(), total) {
            ("TITLE", _) => (b"TIT2", text.clone()),
            ("ALBUM", _) => (b"TALB", text.clone()),
            ("TRACKNUMBER", Some((_, total))) => (b"TRCK", format!("{text}/{total}")),
            ("ARTIST", _) => (b"TPE1", text.clone()),
            ("ALBUMARTIST", _) => (b"TPE2", text.clone()),
            ("GROUPING", _) => (b"TIT1", text.clone()),
            ("GENRE", _) => (b"TCON", text.clone()),
            ("DATE", _) => (b"TDRC", text.clone()),
            ("COPYRIGHT", _) => (b"TCOP", text.clone()),
            ("COMMENT", _) => (b"COMM", format!("eng\0{text}")),
            _ => (b"TXXX", format!("{name}\0{text}")),
        };
        frames.extend(frame(id, text.as_bytes()));
    }
    if let Some(cover) = cover {
        // The media type and an empty description each end in a zero.
        let kind = [0, CoverArt::FRONT_COVER, 0];
        let body = [CoverArt::MEDIA_TYPE.as_bytes(), &kind, &cover.png].concat();
        frames.extend(frame(b"APIC", &body));
    }
    // Some readers of WAV files miss the byte that follows a chunk of odd size. ID3 has padding of its own.
    frames.resize(frames.len().next_multiple_of(2), 0);
    [&b"ID3\x04\0\0"[..], &synchsafe(frames.len()), &frames].concat()
}

/// An id, a size, two bytes of flags, the text's encoding and the body.
fn frame(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [id, &synchsafe(body.len() + 1), &[0, 0, UTF_8][..], body].concat()
}

/// A size in seven bits to a byte.
fn synchsafe(size: usize) -> [u8; 4] {
    [21, 14, 7, 0].map(|shift| (size >> shift) as u8 & 0x7F)
}
