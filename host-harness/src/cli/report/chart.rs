//! The geometry of the growth chart, in per cent of its width and height, so that it fits any screen.

use super::model::Curve;
use crate::terminal::size;

const MAX_POINTS: usize = 1000;

pub struct Chart {
    /// The points of each curve, as SVG wants them.
    pub lines: Vec<String>,
    /// Labels, with their distance from the bottom and from the left.
    pub y_ticks: Vec<(String, f64)>,
    pub x_ticks: Vec<(String, f64)>,
}

impl Chart {
    pub fn of(curves: &[Curve]) -> Self {
        let peak = curves.iter().map(|curve| curve.peak_bytes).max().unwrap_or(0).max(1);
        let turns = curves.iter().map(|curve| curve.bytes_by_turn.len() as u64).max().unwrap_or(0).max(1);
        let top = peak.next_multiple_of(round_step(peak));
        let share = |value: u64, whole: u64| (value as f64 * 10_000.0 / whole as f64).round() / 100.0;

        let line = |curve: &Curve| {
            let stride = curve.bytes_by_turn.len().div_ceil(MAX_POINTS).max(1);
            let points = (1..).zip(&curve.bytes_by_turn).step_by(stride);
            let points = points.map(|(turn, &bytes)| format!(" {},{}", share(turn, turns), share(top - bytes, top)));
            ["0,100".to_owned()].into_iter().chain(points).collect()
        };
        let ticks = |whole: u64, step: u64, label: fn(u64) -> String| {
            (0..=whole).step_by(step as usize).map(|value| (label(value), share(value, whole))).collect()
        };
        Self {
            lines: curves.iter().map(line).collect(),
            y_ticks: ticks(top, round_step(peak), |bytes| size(bytes).replace(".0", "")),
            x_ticks: ticks(turns, round_step(turns), |turn| turn.to_string()),
        }
    }
}

/// 1, 2 or 5 times a power of ten, such that five steps or fewer cover `whole`.
fn round_step(whole: u64) -> u64 {
    let steps = (0..).flat_map(|power| [1, 2, 5].map(|factor| factor * 10_u64.pow(power)));
    steps.into_iter().find(|step| step * 5 >= whole).unwrap_or(whole)
}
