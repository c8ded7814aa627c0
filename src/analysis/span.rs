//! How much of a tune to play, from its ending and the listener's options.

use super::Ending;
use super::listed::SLACK;
use crate::album::Kind;
use crate::time::Seconds;

/// For music that was found neither to end nor to loop. The fade follows.
pub const DEFAULT_LENGTH: Seconds = Seconds(180.0);
pub const DEFAULT_FADE: Seconds = Seconds(8.0);
/// An effect is short, and so is its fade.
const EFFECT_FADE: Seconds = Seconds(1.0);
const ENDLESS_EFFECT: Seconds = Seconds(10.0);
/// A loop of a few frames is a steady sound: one pass of it lasts at least this long.
const SHORTEST_PASS: Seconds = Seconds(2.0);
/// The filters ring on a little after the last envelope has closed.
pub(super) const RING_OUT: Seconds = Seconds(0.1);
/// An effect whose loop starts this late has a sound of its own before it.
pub const OWN_SOUND: Seconds = Seconds(0.2);

/// What a listener asks of a tune's length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpanOptions {
    /// Exactly this long, whatever the tune does.
    pub length: Option<Seconds>,
    /// Passes through a loop, before the fade.
    pub loops: u32,
    pub fade: Option<Seconds>,
}

impl Default for SpanOptions {
    fn default() -> Self {
        Self {
            length: None,
            loops: 1,
            fade: None,
        }
    }
}

/// How long a tune is played for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// The fade included.
    pub length: Seconds,
    pub fade: Seconds,
}

impl Span {
    /// The span, where the options settle it and the tune need not be measured.
    pub fn exact(options: SpanOptions) -> Option<Self> {
        options.length.map(|length| Self {
            length,
            fade: options.fade.unwrap_or_default().min(length),
        })
    }

    pub fn of(kind: Kind, ending: Ending, options: SpanOptions) -> Self {
        let is_effect = kind == Kind::Effect;
        let fade = options
            .fade
            .unwrap_or(if is_effect { EFFECT_FADE } else { DEFAULT_FADE });
        let faded_after = |body: Seconds| Self {
            length: body + fade,
            fade,
        };
        let unfaded = |length| Self {
            length,
            fade: Seconds(0.0),
        };
        Self::exact(options).unwrap_or_else(|| match ending {
            Ending::Ends { length } => unfaded(length + RING_OUT),
            Ending::Silent(_) => unfaded(SHORTEST_PASS),
            Ending::Unknown => faded_after(if is_effect {
                ENDLESS_EFFECT
            } else {
                DEFAULT_LENGTH
            }),
            // With no fade, the end must be a place from which the loop can start again.
            Ending::Listed {
                length,
                repeat: Some((intro, period)),
            } if fade.0 == 0.0 => {
                let pass = pass(period).0;
                let listed_passes = ((length - SLACK - intro).0 / pass).ceil().max(1.0);
                unfaded(intro + Seconds(pass * (listed_passes + f64::from(options.loops) - 1.0)))
            }
            Ending::Listed { length, repeat } => {
                let pass = repeat.map_or(length, |(_, period)| period.max(SHORTEST_PASS));
                faded_after(length + Seconds(pass.0 * f64::from(options.loops.saturating_sub(1))))
            }
            // The loop is only the background that the effect runs on into, such as wind after a crash.
            Ending::Loops { intro, .. }
                if is_effect && intro >= OWN_SOUND && options.loops == 1 && fade.0 > 0.0 =>
            {
                faded_after(intro + EFFECT_FADE)
            }
            Ending::Loops { intro, period } => {
                faded_after(intro + Seconds(pass(period).0 * f64::from(options.loops)))
            }
        })
    }

    /// The length of the pass that ends a span from [`Self::of`], if it can be played as a loop.
    pub fn closing_pass(self, ending: Ending) -> Option<Seconds> {
        match ending {
            Ending::Loops { period, .. }
            | Ending::Listed {
                repeat: Some((_, period)),
                ..
            } if self.fade.0 == 0.0 => Some(pass(period)),
            _ => None,
        }
    }
}

fn pass(period: Seconds) -> Seconds {
    Seconds(period.0 * (SHORTEST_PASS.0 / period.0).ceil())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn looping(intro: f64, period: f64) -> Ending {
        Ending::Loops {
            intro: Seconds(intro),
            period: Seconds(period),
        }
    }

    fn span(kind: Kind, ending: Ending, options: SpanOptions) -> (f64, f64) {
        let span = Span::of(kind, ending, options);
        (span.length.0, span.fade.0)
    }

    #[test]
    fn a_loop_gets_its_passes_and_then_a_fade() {
        assert_eq!(
            span(Kind::Music, looping(5.0, 30.0), SpanOptions::default()),
            (43.0, 8.0)
        );
        let thrice = SpanOptions {
            loops: 3,
            fade: Some(Seconds(0.0)),
            length: None,
        };
        assert_eq!(span(Kind::Music, looping(5.0, 30.0), thrice), (95.0, 0.0));
    }

    #[test]
    fn further_passes_follow_a_listed_length() {
        let ending = Ending::Listed {
            length: Seconds(36.0),
            repeat: Some((Seconds(5.0), Seconds(30.0))),
        };
        let twice = SpanOptions {
            loops: 2,
            ..SpanOptions::default()
        };
        assert_eq!(span(Kind::Music, ending, twice), (74.0, 8.0));
    }

    #[test]
    fn with_no_fade_a_listed_length_becomes_whole_passes() {
        let options = SpanOptions {
            fade: Some(Seconds(0.0)),
            ..SpanOptions::default()
        };
        for (listed, expected) in [(20.0, 35.5), (35.0, 35.5), (36.0, 35.5), (60.0, 65.5)] {
            let ending = Ending::Listed {
                length: Seconds(listed),
                repeat: Some((Seconds(5.5), Seconds(30.0))),
            };
            let span = Span::of(Kind::Music, ending, options);
            assert_eq!(span.length, Seconds(expected));
            assert_eq!(span.closing_pass(ending), Some(Seconds(30.0)));
        }
    }

    #[test]
    fn a_tune_that_ends_is_neither_repeated_nor_faded() {
        let options = SpanOptions {
            loops: 3,
            fade: Some(Seconds(5.0)),
            length: None,
        };
        assert_eq!(
            span(
                Kind::Music,
                Ending::Ends {
                    length: Seconds(20.0)
                },
                options
            ),
            (20.1, 0.0)
        );
    }

    #[test]
    fn an_exact_length_is_unfaded_unless_a_fade_is_given() {
        let options = SpanOptions {
            length: Some(Seconds(4.0)),
            ..SpanOptions::default()
        };
        assert_eq!(span(Kind::Music, looping(0.0, 30.0), options), (4.0, 0.0));
        assert_eq!(
            span(
                Kind::Music,
                looping(0.0, 30.0),
                SpanOptions {
                    fade: Some(Seconds(9.0)),
                    ..options
                }
            ),
            (4.0, 4.0)
        );
    }

    #[test]
    fn an_effect_does_not_sit_through_the_background_that_follows_it() {
        assert_eq!(
            span(Kind::Effect, looping(2.0, 8.0), SpanOptions::default()),
            (4.0, 1.0)
        );
        assert_eq!(
            span(Kind::Effect, looping(0.0, 8.0), SpanOptions::default()),
            (9.0, 1.0)
        );
    }
}
