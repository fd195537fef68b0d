//! Axes and marks, as inline SVG.

use maud::{Markup, html};

use crate::text::{count, percent, significant};

const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 330.0;
/// The edges of the plotting area.
const LEFT: f64 = 66.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 46.0;

pub struct Axis {
    title: String,
    low: f64,
    high: f64,
    warp: fn(f64) -> f64,
    ticks: Vec<(f64, String)>,
}

pub struct Chart {
    pub x: Axis,
    pub y: Axis,
}

impl Axis {
    /// Widened to round ticks.
    pub fn linear(title: &str, low: f64, high: f64, label: fn(f64) -> String) -> Self {
        let rough = (high - low).max(high.abs() * 1e-3).max(1e-6) / 5.0;
        let decade = libm::exp10(libm::log10(rough).floor());
        let step = decade * [1.0, 2.0, 5.0].into_iter().find(|&step| step * decade >= rough).unwrap_or(10.0);
        let first = (low / step + 1e-9).floor() as i64;
        let last = ((high / step - 1e-9).ceil() as i64).max(first + 1);
        let ticks = (first..=last).map(|tick| significant(tick as f64 * step, 9)).map(|value| (value, label(value)));
        let (low, high) = (first as f64 * step, last as f64 * step);
        Self { title: title.to_owned(), low, high, warp: |value| value, ticks: ticks.collect() }
    }

    /// With a tick at each of `marked`, and a margin round them.
    pub fn logarithmic(title: &str, marked: &[u64], margin: f64) -> Self {
        let (low, high) = (marked[0] as f64 / margin, marked[marked.len() - 1] as f64 * margin);
        let every = marked.len().div_ceil(6);
        let ticks = marked.iter().step_by(every).map(|&value| (value as f64, count(value))).collect();
        Self { title: title.to_owned(), low, high, warp: libm::log, ticks }
    }

    /// For rates from `low` up, spaced so that normally distributed scores give a straight line.
    pub fn normal(title: &str, low: f64) -> Self {
        let ticks = [1e-5, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.8].into_iter().filter(|&rate| rate >= low);
        Self {
            title: title.to_owned(),
            low,
            high: 0.9,
            warp: probit,
            ticks: ticks.map(|rate| (rate, percent(rate))).collect(),
        }
    }

    /// From 0 at the low end to 1 at the high end. What lies outside is drawn on the edge.
    fn share(&self, value: f64) -> f64 {
        let [value, low, high] = [value.clamp(self.low, self.high), self.low, self.high].map(self.warp);
        (value - low) / (high - low)
    }

    pub fn ends(&self) -> [f64; 2] {
        [self.low, self.high]
    }
}

/// The numbers 1, 3, 10, 30… that enclose `values`.
pub fn round_numbers(values: impl Iterator<Item = u64>) -> Vec<u64> {
    let (least, most) = values.fold((u64::MAX, 0), |(least, most), value| (least.min(value), most.max(value)));
    let all: Vec<u64> = (0..10).flat_map(|power| [1, 3].map(|digit| digit * 10u64.pow(power))).collect();
    all[all.partition_point(|&tick| tick <= least).saturating_sub(1)..=all.partition_point(|&tick| tick < most)]
        .to_vec()
}

fn probit(rate: f64) -> f64 {
    let (mut low, mut high) = (-8.0f64, 8.0);
    for _ in 0..16 {
        let middle = low.midpoint(high);
        *if libm::erfc(-middle / std::f64::consts::SQRT_2) / 2.0 < rate { &mut low } else { &mut high } = middle;
    }
    low
}

impl Chart {
    /// To half a unit, which bounds the points of a curve however many rows it has.
    fn place(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let snap = |value: f64| (value * 2.0).round() / 2.0;
        (snap(LEFT + self.x.share(x) * (RIGHT - LEFT)), snap(BOTTOM - self.y.share(y) * (BOTTOM - TOP)))
    }

    pub fn line(&self, class: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Markup {
        let mut places: Vec<(f64, f64)> = Vec::new();
        for place in points.into_iter().map(|point| self.place(point)) {
            places.extend((places.last() != Some(&place)).then_some(place));
        }
        let points: Vec<String> = places.iter().map(|(x, y)| format!("{x},{y}")).collect();
        html! { polyline class=(class) points=(points.join(" ")) {} }
    }

    pub fn dot(&self, class: &str, point: (f64, f64), radius: f64, hint: &str) -> Markup {
        let (x, y) = self.place(point);
        html! { circle class=(class) cx=(x) cy=(y) r=(radius) { title { (hint) } } }
    }

    pub fn draw(&self, name: &str, marks: Markup) -> Markup {
        html! {
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(name) {
                @for (value, label) in &self.x.ticks {
                    @let (x, _) = self.place((*value, self.y.low));
                    line.grid x1=(x) x2=(x) y1=(TOP) y2=(BOTTOM) {}
                    text x=(x) y=(BOTTOM + 18.0) text-anchor="middle" { (label) }
                }
                @for (value, label) in &self.y.ticks {
                    @let (_, y) = self.place((self.x.low, *value));
                    line.grid x1=(LEFT) x2=(RIGHT) y1=(y) y2=(y) {}
                    text x=(LEFT - 6.0) y=(y + 4.0) text-anchor="end" { (label) }
                }
                rect.frame x=(LEFT) y=(TOP) width=(RIGHT - LEFT) height=(BOTTOM - TOP) {}
                text x=(LEFT.midpoint(RIGHT)) y=(HEIGHT - 6.0) text-anchor="middle" { (self.x.title) }
                text transform={ "translate(12 " (TOP.midpoint(BOTTOM)) ") rotate(-90)" } text-anchor="middle" { (self.y.title) }
                (marks)
            }
        }
    }
}
