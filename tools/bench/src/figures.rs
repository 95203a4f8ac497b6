//! The arithmetic behind the report.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

/// Timings of one thing.
#[derive(Debug)]
pub struct Timings(Vec<Duration>);

impl Timings {
    pub fn new(mut samples: Vec<Duration>) -> Self {
        samples.sort_unstable();
        Self(samples)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// In milliseconds, the least timing that `percent` of them do not exceed.
    /// With no timings it is not a number, which meets no target.
    pub fn percentile(&self, percent: usize) -> f64 {
        let rank = (self.0.len() * percent).div_ceil(100).max(1);
        let timing = self.0.get(rank - 1);
        timing.map_or(f64::NAN, |timing| timing.as_secs_f64() * 1000.0)
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    pub fn p99(&self) -> f64 {
        self.percentile(99)
    }

    pub fn summary(&self) -> String {
        let (median, p99, count) = (self.median(), self.p99(), self.count());
        format!("p99 {p99:.1} ms, median {median:.2} ms, of {count}")
    }

    /// The same with the longest, which shows a single stall.
    pub fn summary_with_longest(&self) -> String {
        format!("{}, longest {:.0} ms", self.summary(), self.percentile(100))
    }
}

/// Of timings that each come after the time at which they began, those of the second that has the
/// highest p99. A long measurement cannot water this down.
pub fn worst_second(timings: impl Iterator<Item = (Duration, Duration)>) -> Timings {
    let mut seconds = BTreeMap::<u64, Vec<Duration>>::new();
    for (began, took) in timings {
        seconds.entry(began.as_secs()).or_default().push(took);
    }
    let worst =
        (seconds.into_values().map(Timings::new)).max_by(|a, b| a.p99().total_cmp(&b.p99()));
    worst.unwrap_or(Timings(Vec::new()))
}

/// What each of `count` things added to a figure.
pub fn growth_each(before: u64, after: u64, count: usize) -> f64 {
    (after as f64 - before as f64) / count as f64
}

/// Where in `period` the thing with this number falls. Any run of numbers is spread evenly.
pub fn spread(number: usize, period: Duration) -> Duration {
    const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
    period.mul_f64((number as f64 * GOLDEN_RATIO).fract())
}

/// The same with no pattern from one number to the next. It is alike in every run.
pub fn scatter(number: usize, period: Duration) -> Duration {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(number);
    period.mul_f64(hash as f64 / u64::MAX as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worst_second_has_only_the_timings_that_began_in_it() {
        let timings = [(100, 1), (900, 2), (1000, 3), (1999, 9), (2000, 4)];
        let millis = Duration::from_millis;
        let timings = timings.map(|(began, took)| (millis(began), millis(took)));
        let worst = worst_second(timings.into_iter());
        assert_eq!((worst.count(), worst.median(), worst.p99()), (2, 3.0, 9.0));
    }

    fn seconds(samples: impl IntoIterator<Item = u64>) -> Timings {
        Timings::new(samples.into_iter().map(Duration::from_secs).collect())
    }

    #[test]
    fn a_percentile_is_the_nearest_rank_whatever_the_order() {
        let timings = seconds((1..=200).rev());
        assert_eq!((timings.median(), timings.p99()), (100_000.0, 198_000.0));
        assert_eq!(seconds([3, 1, 2]).median(), 2000.0);
        assert_eq!(seconds([3, 1, 2]).p99(), 3000.0);
    }

    #[test]
    fn no_timings_give_no_figure() {
        assert!(seconds([]).p99().is_nan());
    }

    #[test]
    fn growth_may_be_negative() {
        assert_eq!(growth_each(100, 400, 10), 30.0);
        assert_eq!(growth_each(100, 90, 10), -1.0);
    }

    #[test]
    fn a_crowd_is_spread_evenly_over_the_period() {
        let mut each_second = [0; 10];
        for number in 0..1000 {
            each_second[spread(number, Duration::from_secs(10)).as_secs() as usize] += 1;
        }
        assert!(each_second.iter().all(|count| (97..=103).contains(count)));
    }
}
