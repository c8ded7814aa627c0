//! A CIA's time-of-day clock, which counts the mains in binary-coded decimal.

/// Tenths, seconds, minutes and hours.
type Time = [u8; 4];

const TENTHS: usize = 0;
const HOURS: usize = 3;
const BITS: Time = [0x0F, 0x7F, 0x7F, 0x9F];
const PM: u8 = 0x80;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct TimeOfDay {
    time: Time,
    alarm: Time,
    /// Reading the hours freezes what is read until the tenths are.
    frozen: Option<Time>,
    /// Writing the hours stops the clock until the tenths are written.
    pub running: bool,
    mains_pulses: u8,
}

impl TimeOfDay {
    pub fn new() -> Self {
        Self {
            time: [0, 0, 0, 1],
            ..Self::default()
        }
    }

    pub fn read(&mut self, field: usize) -> u8 {
        let shown = self.frozen.unwrap_or(self.time);
        match field {
            HOURS => self.frozen = Some(shown),
            TENTHS => self.frozen = None,
            _ => {}
        }
        shown[field]
    }

    /// Says whether the write set off the alarm.
    pub fn write(&mut self, field: usize, value: u8, to_alarm: bool) -> bool {
        let matched = self.time == self.alarm;
        let value = value & BITS[field];
        if to_alarm {
            self.alarm[field] = value;
        } else {
            // The chip flips AM and PM on reaching 12, even by a write.
            let flips = field == HOURS && value & !PM == 0x12;
            self.time[field] = if flips { value ^ PM } else { value };
            if field == HOURS {
                self.running = false;
            } else if field == TENTHS && !self.running {
                self.running = true;
                self.mains_pulses = 0;
            }
        }
        !matched && self.time == self.alarm
    }

    /// Counts one period of the mains, and says whether that set off the alarm.
    pub fn pulse(&mut self, fifty_hertz: bool) -> bool {
        let last = if fifty_hertz { 4 } else { 5 };
        if self.mains_pulses != last {
            self.mains_pulses = (self.mains_pulses + 1) % 6;
            return false;
        }
        self.mains_pulses = 0;
        let [tenths, seconds, minutes, hours] = &mut self.time;
        if count_digit(tenths, 0x0F, 9) && count_sixty(seconds) && count_sixty(minutes) {
            *hours = match *hours & !PM {
                0x09 => *hours & PM | 0x10,
                0x11 => (*hours ^ PM) + 1,
                0x12 => *hours & PM | 0x01,
                _ => *hours & 0xF0 | (*hours + 1) & 0x0F,
            };
        }
        self.time == self.alarm
    }
}

/// Counts in the masked bits and says whether they carry. An invalid digit wraps with no carry.
fn count_digit(field: &mut u8, mask: u8, last: u8) -> bool {
    let carries = *field & mask == last;
    let unit = 1 << mask.trailing_zeros();
    let digit = if carries { 0 } else { (*field + unit) & mask };
    *field = *field & !mask | digit;
    carries
}

fn count_sixty(field: &mut u8) -> bool {
    count_digit(field, 0x0F, 9) && count_digit(field, 0x70, 0x50)
}
