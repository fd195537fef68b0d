//! How far each column of some rows is from the rows that trained a model.

use ndarray::{Array1, ArrayView1};

use crate::{
    model::{Distribution, Model, Summary},
    notice::Notice,
    ragged::{Inputs, Vocabulary},
    schema::{ColumnKind, ColumnProfile, FEW_VALUES, FEWEST_SHARERS, InputColumn},
    text::{listed, percent, quoted, shortened, significant},
};

/// Enough rows to see gross drift in.
pub const WARNING_ROWS: usize = 2_048;
/// A gap is gross if it is this wide beyond what chance gives in one file of `1 / FALSE_ALARMS`.
const GROSS: f64 = 0.25;
const FALSE_ALARMS: f64 = 1e-4;
/// Dates move on by nature, so only those this far from all in training have drifted: 20 years.
const FAR_MINUTES: f32 = 20.0 * 365.25 * 1_440.0;

#[derive(Clone, Debug)]
pub struct Drift {
    pub input: usize,
    /// From 0 to 1: the widest gap between a share of these rows and of the training rows, less its usual noise.
    pub size: f64,
    pub change: String,
    pub is_gross: bool,
}

/// A difference between shares of two sets of rows, which chance makes about `noise` wide.
struct Gap {
    width: f64,
    noise: f64,
    change: String,
}

/// The largest first. The profiles of the `read` columns, if there are any, name values that the model does not know.
pub fn drift(model: &Model, summary: &Summary, inputs: &Inputs, read: &[ColumnProfile]) -> Vec<Drift> {
    // By Dvoretzky, Kiefer and Wolfowitz, for three gaps in each column.
    let rarely = (libm::log(6.0 * inputs.ncols() as f64 / FALSE_ALARMS) / 2.0).sqrt();
    let time = model.history.settings.as_ref().and_then(|settings| settings.get("time-column"));
    let column = |(input, cells): (usize, ArrayView1<'_, f32>)| {
        let (column, trained) = (&model.schema.inputs[input], &summary.columns[input]);
        let is_time = time.is_some_and(|name| name.eq_ignore_ascii_case(&column.name));
        let (mut gaps, aside) = match column.kind.vocabulary() {
            Some(vocabulary) => (term_gaps(vocabulary, trained, summary.rows.into(), inputs, input), None),
            None => gaps(column, trained, summary.rows.into(), cells, is_time),
        };
        let unknown = read.get(input).and_then(|it| it.commonest_unknown.as_ref());
        gaps.extend(category_gap(column, trained, summary.rows.into(), cells, unknown));
        let is_gross = gaps.iter().any(|gap| gap.width - rarely * gap.noise > GROSS);
        let widest = gaps.into_iter().map(|gap| (gap.width - gap.noise, gap.change)).max_by(|a, b| a.0.total_cmp(&b.0));
        let (size, change) =
            widest.filter(|&(size, _)| size > 0.0).unwrap_or((0.0, aside.unwrap_or("none beyond chance".to_owned())));
        Drift { input, size, change, is_gross }
    };
    let mut all: Vec<Drift> = inputs.columns().into_iter().enumerate().map(column).collect();
    all.sort_by(|a, b| b.size.total_cmp(&a.size));
    all
}

pub fn warn_of_drift(model: &Model, inputs: &Inputs) -> Option<Notice> {
    let gross = drift(model, model.history.summary.as_ref().filter(|_| !inputs.is_empty())?, inputs, &[])
        .into_iter()
        .filter(|drift| drift.is_gross && !model.schema.is_group(drift.input));
    let list = listed(gross.map(|it| format!("{} ({})", shortened(&model.schema.inputs[it.input].name), it.change)));
    (!list.is_empty()).then(|| {
        Notice::Warning(format!(
            "the samples have drifted far from the training rows in {list}; check their units and source, or train \
             again. `seedscan drift` measures every column"
        ))
    })
}

/// Of a gap between the shares of so many rows.
fn noise(now: f64, then: f64) -> f64 {
    (1.0 / now + 1.0 / then).sqrt()
}

/// What the commonest categories of training cannot show: that another has taken over, or that the known ones are gone.
/// `unknown` is the commonest value that the model does not know, with its share.
fn category_gap(
    column: &InputColumn,
    trained: &Distribution,
    rows: f64,
    cells: ArrayView1<'_, f32>,
    unknown: Option<&(String, f64)>,
) -> Option<Gap> {
    let ColumnKind::Category { values } = &column.kind else { return None };
    let mut counts = vec![0.0; values.len() + 1];
    cells.iter().filter(|cell| !cell.is_nan()).for_each(|&code| counts[values.len().min(code as usize)] += 1.0);
    let present: f64 = Some(counts.iter().sum()).filter(|&cells| cells > 0.0)?;
    let new = counts.pop()? / present;

    trained
        .common
        .iter()
        .filter_map(|&(code, _)| Some(code as usize).filter(|&code| code < values.len()))
        .for_each(|code| counts[code] = 0.0);
    let known = values.iter().zip(counts).map(|(value, cells)| (value, cells / present));
    let (value, share) = known
        .chain(unknown.map(|(value, share)| (value, *share)))
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap_or((&column.name, 0.0));
    // No other value was commoner than the last of the commonest, or than all that those leave.
    let rest = 1.0 - trained.common.iter().map(|it| f64::from(it.1)).sum::<f64>();
    let most = trained.common.last().map_or(FEWEST_SHARERS as f64 / rows, |it| rest.clamp(0.0, it.1.into()));
    let change = format!(
        "more are {}: {}, and at most {} in training",
        quoted(value),
        percent(share),
        percent(significant(most, 2))
    );
    let one_value = Gap { width: share - most, noise: noise(present, rows), change };

    let expected = column.new_share.map(f64::from).or((values.len() <= FEW_VALUES).then_some(rest.max(0.0)));
    let all_new = expected.filter(|&expected| expected < 1.0).map(|expected| Gap {
        // The share of the known values' rows that is gone.
        width: (new - expected) / (1.0 - expected),
        noise: noise(present, rows) / (1.0 - expected).sqrt(),
        change: format!("more are new or rare values: {}, where {} are expected", percent(new), percent(expected)),
    });
    all_new.filter(|gap| share < 0.5 && gap.width - gap.noise > one_value.width - one_value.noise).or(Some(one_value))
}

/// Of a ragged input: in its missing cells, in how many known terms a cell has, and in its commonest words.
fn term_gaps(vocabulary: &Vocabulary, trained: &Distribution, rows: f64, inputs: &Inputs, input: usize) -> Vec<Gap> {
    let sizes = (0..inputs.nrows()).map(|row| inputs.bag(row, input).map_or(f32::NAN, |bag| bag.indices.len() as f32));
    let (column, of_sizes) = (
        InputColumn::new("", ColumnKind::Number { offset: 0.0 }),
        Distribution { common: Vec::new(), ..trained.clone() },
    );
    let (mut all, _) = gaps(&column, &of_sizes, rows, Array1::from_iter(sizes).view(), false);
    all.iter_mut().skip(1).for_each(|gap| gap.change.insert_str(0, "the count of known terms is "));
    let present = inputs.bags(input).count() as f64;
    all.extend(trained.common.iter().filter(|_| present > 0.0).map(|&(term, then)| {
        let now = inputs.bags(input).filter(|bag| bag.value(term as u32) != 0.0).count() as f64 / present;
        let (way, term) = (if now > then.into() { "more" } else { "fewer" }, quoted(&vocabulary.name(term as usize)));
        let change = format!("{way} have {term}: {}, and {} in training", percent(now), percent(then.into()));
        // The widest of many gaps is wider than one.
        Gap { width: (now - f64::from(then)).abs(), noise: 1.5 * noise(present, rows), change }
    }));
    all
}

/// With a change that is no drift, if there is one.
fn gaps(
    column: &InputColumn,
    trained: &Distribution,
    rows: f64,
    cells: ArrayView1<'_, f32>,
    is_time: bool,
) -> (Vec<Gap>, Option<String>) {
    let noise = |now: usize, then: f64| noise(now as f64, then);
    let share = |cells: &[f32], is_meant: &dyn Fn(f32) -> bool| {
        cells.iter().filter(|&&cell| is_meant(cell)).count() as f64 / cells.len() as f64
    };
    let shift = |what: &str, now: f64, then: f32| {
        let way = if now > then.into() { "more" } else { "fewer" };
        format!("{way} {what}: {}, and {} in training", percent(now), percent(then.into()))
    };
    let mut present: Vec<f32> = cells.iter().copied().filter(|cell| !cell.is_nan()).collect();
    let missing = 1.0 - present.len() as f64 / cells.len() as f64;
    let width = (missing - f64::from(trained.missing)).abs();
    let mut gaps =
        vec![Gap { width, noise: noise(cells.len(), rows), change: shift("missing", missing, trained.missing) }];
    let rows = rows * f64::from(1.0 - trained.missing);
    if present.is_empty() || rows < 0.5 {
        return (gaps, None);
    }
    if is_time || column.kind.is_date() {
        let (Some(&(first, _)), Some(&(last, _))) = (trained.quantiles.first(), trained.quantiles.last()) else {
            return (gaps, None);
        };
        let (far, later) = (
            share(&present, &|cell| cell < first - FAR_MINUTES || cell > last + FAR_MINUTES),
            share(&present, &|cell| cell > last),
        );
        let change = format!("{} are over 20 years from any in training", percent(far));
        gaps.extend(column.kind.is_date().then(|| Gap { width: far, noise: noise(present.len(), rows), change }));
        if let Some((now, then)) =
            column.kind.timeless_share(&present).zip(trained.timeless).filter(|(now, then)| now > then)
        {
            let change = shift("lack a time of day", now.into(), then);
            gaps.push(Gap { width: (now - then).into(), noise: noise(present.len(), rows), change });
        }
        return (gaps, (later > 0.01).then(|| format!("{} are later than {}", percent(later), column.text(last))));
    }

    let common: Vec<(f32, f64, f32)> =
        trained.common.iter().map(|&(value, then)| (value, share(&present, &|cell| cell == value), then)).collect();
    let step = |&(_, now, then): &(f32, f64, f32)| now - f64::from(then);
    let rest = 1.0 - trained.common.iter().map(|&(_, share)| f64::from(share)).sum::<f64>();
    if let Some(&(value, now, then)) = common.iter().max_by(|a, b| step(a).abs().total_cmp(&step(b).abs())) {
        let width =
            (common.iter().map(|it| step(it).abs()).sum::<f64>() + common.iter().map(step).sum::<f64>().abs()) / 2.0;
        // Each share has its own noise, and they add up.
        let spread = (trained.common.iter().map(|&(_, share)| f64::from(share).sqrt()).sum::<f64>() / 2.0).max(1.0);
        let value = if let ColumnKind::Category { .. } = column.kind {
            quoted(&column.text(value))
        } else {
            column.text(value)
        };
        gaps.push(Gap {
            width,
            noise: spread * noise(present.len(), rows),
            change: shift(&format!("are {value}"), now, then),
        });
    }

    present.retain(|cell| trained.common.iter().all(|(value, _)| value != cell));
    present.sort_unstable_by(f32::total_cmp);
    if let (Some(&(least, _)), Some(&median)) = (trained.quantiles.first(), present.get(present.len() / 2)) {
        let reached = |value: f32| present.partition_point(|&cell| cell <= value) as f64 / present.len() as f64;
        let step = |&(value, then): &(f32, f32)| reached(value) - f64::from(then);
        let steps = trained.quantiles.iter().map(step).chain([reached(least.next_down())]);
        let (lower, higher) =
            steps.fold((0.0, 0.0), |(lower, higher): (f64, f64), step| (lower.max(step), higher.max(-step)));
        let then = trained.quantiles.iter().find(|&&(_, share)| share >= 0.5).map_or(least, |&(value, _)| value);
        let way = if lower.min(higher) > lower.max(higher) / 2.0 {
            "spread differently"
        } else if lower > higher {
            "lower"
        } else {
            "higher"
        };
        let beside = listed(trained.common.iter().map(|&(value, _)| column.text(value)));
        let beside = if beside.is_empty() { beside } else { format!(" apart from {beside}") };
        let widest = trained.quantiles.iter().max_by(|a, b| step(a).abs().total_cmp(&step(b).abs()));
        let change = match widest.filter(|_| median == then || way.starts_with("spread")) {
            Some(&(value, then)) => format!(
                "{way}: {} are at most {}, and {} in training",
                percent(reached(value)),
                column.text(value),
                percent(then.into())
            ),
            None => {
                format!("{way}: the median{beside} is {}, and {} in training", column.text(median), column.text(then))
            }
        };
        gaps.push(Gap { width: lower.max(higher), noise: noise(present.len(), (rows * rest).max(1.0)), change });
    } else if matches!(column.kind, ColumnKind::Number { .. }) && !present.is_empty() {
        let (width, example) = (present.len() as f64 / cells.len() as f64, column.text(present[present.len() / 2]));
        let change = format!("{} have values that training never saw, such as {example}", percent(width));
        gaps.push(Gap { width, noise: noise(cells.len(), rows), change });
    }
    (gaps, None)
}
