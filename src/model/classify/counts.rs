//! The two-by-two table and its rates. A rate with nothing to divide by is NaN.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub true_positives: usize,
    pub false_negatives: usize,
    pub false_positives: usize,
    pub true_negatives: usize,
}

fn rate(part: usize, whole: usize) -> f64 {
    part as f64 / whole as f64
}

impl Counts {
    /// From whether each row had the event, and whether it was predicted to.
    pub fn of(rows: impl IntoIterator<Item = (bool, bool)>) -> Self {
        let (mut total, mut events, mut predicted, mut both) = (0, 0, 0, 0);
        for (is_event, is_predicted) in rows {
            total += 1;
            events += usize::from(is_event);
            predicted += usize::from(is_predicted);
            both += usize::from(is_event & is_predicted);
        }
        Self {
            true_positives: both,
            false_negatives: events - both,
            false_positives: predicted - both,
            true_negatives: total + both - events - predicted,
        }
    }

    pub fn events(&self) -> usize {
        self.true_positives + self.false_negatives
    }

    pub fn non_events(&self) -> usize {
        self.true_negatives + self.false_positives
    }

    pub fn predicted_events(&self) -> usize {
        self.true_positives + self.false_positives
    }

    pub fn predicted_non_events(&self) -> usize {
        self.true_negatives + self.false_negatives
    }

    pub fn total(&self) -> usize {
        self.events() + self.non_events()
    }

    /// A count as a share of all rows.
    pub fn share(&self, count: usize) -> f64 {
        rate(count, self.total())
    }

    pub fn accuracy(&self) -> f64 {
        self.share(self.true_positives + self.true_negatives)
    }

    pub fn error_rate(&self) -> f64 {
        self.share(self.false_positives + self.false_negatives)
    }

    pub fn odds_ratio(&self) -> f64 {
        (self.true_positives as f64 * self.true_negatives as f64)
            / (self.false_positives as f64 * self.false_negatives as f64)
    }

    #[inline]
    pub fn sensitivity(&self) -> f64 {
        rate(self.true_positives, self.events())
    }

    #[inline]
    pub fn specificity(&self) -> f64 {
        rate(self.true_negatives, self.non_events())
    }

    pub fn false_positive_rate(&self) -> f64 {
        rate(self.false_positives, self.non_events())
    }

    pub fn false_negative_rate(&self) -> f64 {
        rate(self.false_negatives, self.events())
    }

    pub fn precision(&self) -> f64 {
        rate(self.true_positives, self.predicted_events())
    }

    pub fn negative_predictive_value(&self) -> f64 {
        rate(self.true_negatives, self.predicted_non_events())
    }

    /// The harmonic mean of precision and sensitivity, where precision weighs `weight`: F1 at one half.
    pub fn f_score(&self, weight: f64) -> f64 {
        1.0 / (weight / self.precision() + (1.0 - weight) / self.sensitivity())
    }

    /// Matthews's correlation between outcome and prediction.
    pub fn correlation(&self) -> f64 {
        let margins = [self.events(), self.non_events(), self.predicted_events(), self.predicted_non_events()];
        let agreeing = self.true_positives as f64 * self.true_negatives as f64;
        let crossing = self.false_positives as f64 * self.false_negatives as f64;
        (agreeing - crossing) / margins.iter().map(|count| (*count as f64).sqrt()).product::<f64>()
    }

    /// The accuracy of always predicting the commoner outcome.
    pub fn baseline(&self) -> f64 {
        self.share(self.events().max(self.non_events()))
    }
}
