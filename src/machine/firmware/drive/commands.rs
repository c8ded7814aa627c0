//! The drive's command channel.

use super::{COMMAND_CHANNEL, Drive, Refusal, Stream};

/// A byte with its top bit set here sets the drive's controller to work.
const JOB_QUEUE_END: u8 = 6;

impl Drive {
    /// Commands that would change the disk succeed and do nothing.
    pub(super) fn obey(&mut self, command: &[u8]) -> Result<(), Refusal> {
        self.channels.remove(&COMMAND_CHANNEL);
        match command {
            [b'M', b'-', b'E', ..]
            | [b'M', b'-', b'W', ..JOB_QUEUE_END, 0, _, 0x80..=0xFF, ..]
            | [b'U', b'3'..=b'8' | b'C'..=b'H', ..]
            | [b'&', ..] => return Err(Refusal::DriveCode),
            [b'M', b'-', b'R', _, _, rest @ ..] => {
                // A fast loader looks for a 1541's ROM, and gives up on finding none.
                self.refused = Some((Refusal::DriveCode, 0));
                let count = match rest {
                    [] | [b'\r'] => 1,
                    [count, ..] => usize::from(count.wrapping_sub(1)) + 1,
                };
                self.channels
                    .insert(COMMAND_CHANNEL, Stream::new(vec![0; count]));
            }
            [b'U', b'1' | b'A', rest @ ..] => self.read_block(&numbers(rest), false),
            [b'U', b'9' | b':' | b'I' | b'J', ..] => self.set_status(73, "CBM DOS V2.6 1541", 0, 0),
            [b'B', ..] => match command.splitn(2, |&byte| byte == b'-').nth(1) {
                Some([b'E', ..]) => return Err(Refusal::DriveCode),
                Some([b'R', rest @ ..]) => self.read_block(&numbers(rest), true),
                Some([b'P', rest @ ..]) => self.point(&numbers(rest)),
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    /// `B-R` takes a block's first byte for the place of its last. `U1` gives all 256.
    fn read_block(&mut self, parameters: &[u8], is_counted: bool) {
        let &[channel, _, track, sector, ..] = parameters else {
            return self.set_status(30, "SYNTAX ERROR", 0, 0);
        };
        let disk = self.volume.as_ref().and_then(|volume| volume.disk.as_ref());
        let Some(block) = disk.and_then(|disk| disk.sector(track, sector)).cloned() else {
            return self.set_status(66, "ILLEGAL TRACK OR SECTOR", track, sector);
        };
        let last = if is_counted && block.bytes[0] != 0 {
            block.bytes[0]
        } else {
            0xFF
        };
        let stream = Stream {
            bytes: block.bytes[..=usize::from(last)].into(),
            position: is_counted.into(),
        };
        self.channels.insert(channel, stream);
        if let Some(error) = block.error {
            self.set_status(error.0, "READ ERROR", track, sector);
        }
    }

    fn point(&mut self, parameters: &[u8]) {
        if let &[channel, position, ..] = parameters
            && let Some(stream) = self.channels.get_mut(&channel)
        {
            stream.position = position.into();
        }
    }
}

/// Decimal, with anything else between them.
fn numbers(text: &[u8]) -> Vec<u8> {
    (text.split(|byte| !byte.is_ascii_digit()))
        .filter_map(|digits| str::from_utf8(digits).ok()?.parse().ok())
        .collect()
}
