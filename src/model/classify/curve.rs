//! The ROC curve: the confusion table at every cutoff that makes a difference.

use super::{Counts, Scored};

/// Point 0 predicts no event. Each later point lowers the cutoff to the next distinct score.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    cutoffs: Vec<f64>,
    /// The true and the false positives at each point.
    positives: Vec<(u32, u32)>,
}

/// Turns a number's bits into an integer that orders as the number does, and back. Integers sort faster.
fn reorder(bits: i64) -> i64 {
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

impl Curve {
    pub(super) fn of(scored: &Scored) -> Self {
        // The cases fill the front and the controls the back. Neither this nor the merge has a branch to mispredict.
        let rows = scored.scores.len();
        let (mut keys, mut events) = (vec![0; rows], 0);
        for (row, (is_event, score)) in scored.rows().enumerate() {
            keys[if is_event { events } else { rows - 1 - (row - events) }] = !reorder((score + 0.0).to_bits() as i64);
            events += usize::from(is_event);
        }
        let (cases, controls) = keys.split_at_mut(events);
        cases.sort_unstable();
        controls.sort_unstable();
        let mut curve = Self { cutoffs: Vec::with_capacity(rows + 1), positives: Vec::with_capacity(rows + 1) };
        let (mut true_positives, mut false_positives, mut cutoff) = (0, 0, None);
        for _ in 0..=rows {
            let next = |keys: &[i64], taken: usize| keys.get(taken).copied().unwrap_or(i64::MAX);
            let (case, control) = (next(cases, true_positives), next(controls, false_positives));
            if cutoff != Some(case.min(control)) {
                curve.cutoffs.push(cutoff.map_or(f64::INFINITY, |key: i64| f64::from_bits(reorder(!key) as u64)));
                curve.positives.push((true_positives as u32, false_positives as u32));
                cutoff = Some(case.min(control));
            }
            true_positives += usize::from(case < control);
            false_positives += usize::from(case >= control);
        }
        curve
    }

    /// The median score of the events or of the others, of which there must be some.
    pub fn median(&self, is_event: bool) -> f64 {
        let above = |point: &(u32, u32)| if is_event { point.0 } else { point.1 };
        let size = self.positives.last().map_or(0, above);
        let ranked = |rank: u32| {
            self.cutoffs.get(self.positives.partition_point(|point| above(point) < rank)).copied().unwrap_or(f64::NAN)
        };
        (ranked(size.div_ceil(2)) + ranked(size / 2 + 1)) / 2.0
    }

    /// One for each point: infinity, then the distinct scores from the top down.
    pub fn cutoffs(&self) -> &[f64] {
        &self.cutoffs
    }

    /// The point where a score of at least `cutoff` predicts the event.
    pub fn point_at(&self, cutoff: f64) -> usize {
        self.cutoffs[1..].partition_point(|score| *score >= cutoff)
    }

    #[inline]
    pub fn counts(&self, point: usize) -> Counts {
        let (true_positives, false_positives) = self.positives[point];
        let (events, non_events) = self.positives[self.positives.len() - 1];
        Counts {
            true_positives: true_positives as usize,
            false_negatives: (events - true_positives) as usize,
            false_positives: false_positives as usize,
            true_negatives: (non_events - false_positives) as usize,
        }
    }

    pub fn points(&self) -> impl ExactSizeIterator<Item = Counts> + DoubleEndedIterator + Clone {
        (0..self.cutoffs.len()).map(|point| self.counts(point))
    }

    /// The share of (event, non-event) pairs in which the event has the higher score; a tie counts half.
    pub fn auc(&self) -> f64 {
        let trapezoid =
            |pair: &[(u32, u32)]| u64::from(pair[1].1 - pair[0].1) * (u64::from(pair[0].0) + u64::from(pair[1].0));
        let all = self.counts(0);
        self.positives.windows(2).map(trapezoid).sum::<u64>() as f64
            / (2.0 * all.events() as f64 * all.non_events() as f64)
    }
}
