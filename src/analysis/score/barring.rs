//! Draws the barlines of a count, some of whose bars may be short.

use super::Meter;
use super::accents::Accents;
use super::count::Count;

/// The evidence, in standard deviations, that a bar of another length has to gain.
const ODD_BAR: f64 = 14.0;

/// In a long tune, verses that are this alike have the same bars.
const SAME_AGAIN: f64 = 0.8;

pub struct Barring {
    /// That of each bar in turn. It may be empty if all are alike.
    pub meters: Vec<Meter>,
    /// How well the barlines agree with the accents, for each bar.
    pub evidence: f64,
}

impl Count {
    /// Puts in a short bar where the accents move for good.
    pub fn barring(&self, accents: &Accents) -> Barring {
        // Harmony often changes half a beat early, so only a restart shows that half a beat is missing.
        let has_slip = accents
            .restart()
            .is_some_and(|lag| 2 * (lag % self.beat) == self.beat);
        let parts = if has_slip && !self.meter.is_compound() {
            2
        } else {
            1
        };
        let (beat, slot) = (parts as usize, self.beat / parts);
        let phases = Vec::from_iter((0..parts).map(|part| {
            let start = self.start + part * slot;
            let struck = |index| accents.weights.contains_key(&(start + index * self.beat));
            let evidence = accents.downbeats(start, self.beat).into_iter().zip(0..);
            Vec::from_iter(evidence.map(|(evidence, index)| (evidence, struck(index))))
        }));
        let cue = |at: usize| {
            phases[at % beat]
                .get(at / beat)
                .copied()
                .unwrap_or_default()
        };
        let (usual, end) = (self.meter.counts() as usize * beat, phases[0].len() * beat);
        // A tune that starts again does so at the same place in the bar.
        let restart = accents
            .restart()
            .filter(|lag| lag % slot == 0 && *lag > 3 * self.bar());
        let again = restart.map(|lag| (lag / slot) as usize + usual);
        let mut best = vec![(0.0, usual); end + usual];
        for at in (0..end).rev() {
            let option = |slots: usize| {
                let price = if slots == usual { 0.0 } else { ODD_BAR };
                let missed = (at..at + slots)
                    .step_by(beat)
                    .filter(|&at| !cue(at).1)
                    .count();
                let reward = if Some(at) == again {
                    2.0 * ODD_BAR
                } else {
                    0.0
                };
                (
                    cue(at).0 + reward - 0.5 * missed as f64 - price + best[at + slots].0,
                    slots,
                )
            };
            // The first bar holds the upbeat, and stays whole.
            let shortest = if at == 0 {
                usual
            } else {
                (2 * beat).min(usual)
            };
            let options = (shortest..=usual).map(option);
            best[at] = options
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap_or(best[at]);
        }
        let reward = if again.is_some() { ODD_BAR } else { 0.0 };
        let evidence = (best[0].0 - reward) / (end as f64 / usual as f64);
        let starts = std::iter::successors(Some(0), |&at| Some(at + best.get(at)?.1));
        let meter = |at: usize| match best[at].1 {
            slots if slots % beat == 0 => self.meter.with_counts((slots / beat) as i64),
            slots => Meter {
                beats: slots as u8,
                unit: 2 * self.meter.unit,
            },
        };
        let starts = Vec::from_iter(starts.take_while(|&at| at < end));
        if let Some((lag, again)) = restart.zip(again)
            && starts.contains(&again)
            && (end < 3 * (again - usual) || accents.likeness(lag) > Some(SAME_AGAIN))
        {
            let verse = starts
                .iter()
                .filter(|at| (usual..again).contains(at))
                .map(|&at| meter(at));
            let bars = [self.meter].into_iter().chain(verse.cycle());
            let meters = bars.take(starts.len()).collect();
            return Barring { meters, evidence };
        }
        // Accents that move and come back are syncopation.
        let meters = match starts.last() {
            Some(last) if last % usual != 0 => starts.into_iter().map(meter).collect(),
            _ => Vec::new(),
        };
        Barring { meters, evidence }
    }
}
