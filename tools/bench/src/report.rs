//! What the benchmark prints.

use std::fmt::Display;
use std::fs;

/// What a figure should be.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

impl Target {
    fn verdict(self, figure: f64) -> String {
        let (words, bound, met) = match self {
            Self::AtMost(bound) => ("at most", bound, figure <= bound),
            Self::AtLeast(bound) => ("at least", bound, figure >= bound),
        };
        format!("{words} {bound}: {}", if met { "met" } else { "MISSED" })
    }
}

/// Opens a part of the report. The load average shows whether the machine was quiet.
pub fn heading(title: &str) {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let load = load.split(' ').next().unwrap_or_default();
    println!("\n{title} (load average before: {load})");
}

pub fn row(measure: &str, figure: impl Display) {
    println!("  {measure:40}{figure}");
}

pub fn judged(measure: &str, figure: f64, unit: &str, target: Target) {
    let shown = format!("{figure:.2} {unit}");
    row(measure, format!("{shown:28}{}", target.verdict(figure)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_includes_its_bound_and_a_missing_figure_misses_it() {
        assert_eq!(Target::AtMost(2.0).verdict(2.0), "at most 2: met");
        assert_eq!(Target::AtMost(2.0).verdict(2.01), "at most 2: MISSED");
        assert_eq!(Target::AtLeast(2.0).verdict(1.99), "at least 2: MISSED");
        assert_eq!(Target::AtMost(2.0).verdict(f64::NAN), "at most 2: MISSED");
    }
}
