//! How many calls of a method took how long, in the buckets of `Histogram.java`: eight span a doubling.

use std::collections::BTreeMap;

use serde::Deserialize;

const STEP: u64 = 8;
/// No duration that fits in a `long` has a later bucket.
const LAST_BUCKET: u64 = 61 * STEP;

/// The counts, by bucket. None is zero.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<u64>")]
pub(super) struct Durations(BTreeMap<u64, u64>);

impl TryFrom<Vec<u64>> for Durations {
    type Error = &'static str;

    /// The number of the first bucket, and then the counts.
    fn try_from(cells: Vec<u64>) -> Result<Self, Self::Error> {
        match cells.split_first() {
            Some((&first, counts)) if first.saturating_add(counts.len() as u64) <= LAST_BUCKET => {
                Ok(Self((first..).zip(counts.iter().copied()).filter(|&(_, count)| count > 0).collect()))
            }
            _ => Err("`durations` names a bucket that does not exist"),
        }
    }
}

impl Durations {
    pub fn count(&self) -> u64 {
        self.0.values().fold(0, |sum, &count| sum.saturating_add(count))
    }

    pub fn add(&mut self, other: &Self) {
        for (&bucket, &count) in &other.0 {
            let sum = self.0.entry(bucket).or_default();
            *sum = sum.saturating_add(count);
        }
    }

    pub fn subtract(&mut self, other: &Self) {
        self.0.retain(|bucket, count| {
            *count = count.saturating_sub(other.0.get(bucket).copied().unwrap_or_default());
            *count > 0
        });
    }

    /// The time within which this many calls of a hundred ended, to about 6%.
    pub fn percentile(&self, percent: u8) -> Option<u64> {
        let (wanted, mut seen) = ((u128::from(self.count()) * u128::from(percent)).div_ceil(100), 0);
        let (&bucket, _) = self.0.iter().find(|&(_, &count)| {
            seen += u128::from(count);
            seen >= wanted
        })?;
        let shift = (bucket / STEP).saturating_sub(1);
        Some(((bucket - shift * STEP) << shift) + ((1 << shift) >> 1))
    }
}
