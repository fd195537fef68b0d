//! How sample files were read and split, in words.

use crate::{
    schema::{ColumnProfile, Profile, Role},
    source::{FileProfile, Format},
    spec::{Named, SplitOrder},
    split::{Dataset, Part, Validation},
    text::{self, counted, listed, shortened},
};

pub const GROUP_GUARANTEE: &str =
    "calibration uses one row of each group, so the guarantee is for a row taken at random from a new group";

/// The text of `inspect FILE`.
pub fn describe(profile: &Profile) -> String {
    let files = profile.files.iter().map(|file| ("file", format!("{}: {}", file.name, dialect(file))));
    let lines = [
        ("label", profile.label.describe()),
        ("task", profile.label.task().name().to_owned()),
        ("samples", samples(profile)),
    ]
    .into_iter()
    .chain(files);
    let mut page: String = lines.map(|(heading, line)| format!("{heading:<8} {line}\n")).collect();

    let names: Vec<String> = profile.columns.iter().map(|column| shortened(&column.name)).collect();
    let width = names.iter().map(|name| name.chars().count()).fold("name".len(), usize::max);
    let row = |place: &str, name: &str, role: &str, missing: &str, values: &str| {
        format!("{place:>6}  {name:<width$}  {role:<8}  {missing:>9}  {values}").trim_end().to_owned() + "\n"
    };
    page += "\n";
    page += &row("column", "name", "role", "missing", "values");
    for ((place, column), name) in (1..).zip(&profile.columns).zip(&names) {
        page += &row(&format!("{place}"), name, role(column.role), &text::count(column.missing), &values(column));
    }
    page
}

/// Headings and lines for the top of a run's summary.
pub fn summary(dataset: &Dataset) -> Vec<(&'static str, String)> {
    let parts = parts(dataset);
    let mut lines = vec![
        ("label", dataset.profile.label.describe()),
        ("task", dataset.profile.label.task().name().to_owned()),
        ("samples", samples(&dataset.profile)),
        ("split", split(dataset, &parts)),
    ];
    if dataset.samples.groups.is_some() && dataset.split.calibration.is_some() {
        lines.push(("guarantee", GROUP_GUARANTEE.to_owned()));
    }
    let thinned = parts.iter().filter(|(_, part)| part.kept != part.found).map(|(name, Part { kept, found, .. })| {
        let share = |class: usize| {
            let (kept, found) = (text::count(kept[class]), text::count(found[class]));
            format!("{kept} of {found} {}", shortened(dataset.schema.label.class_name(class)))
        };
        let rest = listed((1..kept.len()).rev().map(share));
        format!("{name} keeps {rest}{}{}", if rest.is_empty() { "" } else { " and " }, share(0))
    });
    let thinned: Vec<String> = thinned.collect();
    if !thinned.is_empty() {
        lines.push(("thinned", format!("{} (--max-samples)", thinned.join("; "))));
    }
    lines
}

fn samples(profile: &Profile) -> String {
    let with_role = |role| profile.columns.iter().filter(move |column| column.role == role);
    let inputs = || profile.columns.iter().filter(|column| column.role.is_input());
    let missing: u64 = inputs().map(|column| column.missing).sum();
    let mut line = format!("{}, {}", counted(profile.rows, "row"), counted(inputs().count(), "input"));
    let (categories, dates) = (with_role(Role::Category).count(), with_role(Role::Date).count());
    let texts = with_role(Role::Text).count();
    let kinds = [
        (categories, format!("{} categorical", text::count(categories))),
        (dates, counted(dates, "date")),
        (texts, counted(texts, "text")),
        (with_role(Role::Sparse).count(), "sparse".to_owned()),
    ];
    let kinds = listed(kinds.into_iter().filter_map(|(columns, text)| (columns > 0).then_some(text)));
    if !kinds.is_empty() {
        line += &format!(" ({kinds})");
    }
    if missing > 0 {
        line += &format!(", {}", counted(missing, "missing cell"));
    }
    line.extend(with_role(Role::Weight).map(|column| format!(", weighted by {}", shortened(&column.name))));
    line
}

fn parts(dataset: &Dataset) -> Vec<(&'static str, &Part)> {
    let split = &dataset.split;
    let validation = match &split.validation {
        Validation::HeldOut(part) => Some(part),
        Validation::Folds(_) => None,
    };
    let parts = [
        ("training", Some(&split.training)),
        ("validation", validation),
        ("calibration", split.calibration.as_ref()),
        ("test", split.test.as_ref()),
    ];
    parts.into_iter().filter_map(|(name, part)| Some((name, part?))).collect()
}

fn split(dataset: &Dataset, parts: &[(&str, &Part)]) -> String {
    let size = |rows: &[u64]| text::count(rows.iter().sum::<u64>());
    let mut pieces: Vec<String> = parts.iter().map(|(name, part)| format!("{} {name}", size(&part.found))).collect();
    if let Validation::Folds(folds) = &dataset.split.validation {
        pieces[0] += &format!(", validated in {} folds", folds.len());
    }
    if dataset.split_spec.order == SplitOrder::Ordered {
        let by_time =
            dataset.split_spec.time_column.as_ref().map(|column| format!("in order of {}", shortened(column)));
        pieces.push(by_time.unwrap_or("in file order".to_owned()));
    }
    pieces.extend(dataset.grouping.describe());
    pieces.join(", ")
}

fn dialect(file: &FileProfile) -> String {
    let mut facts = vec![format!("{}-separated", file.delimiter)];
    match file.format {
        Format::Table => {}
        Format::BbtoolsVectors => facts.insert(0, "BBTools vectors".to_owned()),
        Format::Arff => return "ARFF".to_owned(),
        Format::Libsvm => return "LIBSVM".to_owned(),
        Format::Parquet => return "Parquet".to_owned(),
    }
    if file.decimal_comma {
        facts.push("decimal commas".to_owned());
    }
    facts.push(if file.header { "with a header" } else { "no header" }.to_owned());
    if file.title_lines > 0 {
        facts.push(format!("{} skipped", counted(file.title_lines, "title line")));
    }
    facts.join(", ")
}

pub fn role(role: Role) -> &'static str {
    match role {
        Role::Number => "number",
        Role::Category => "category",
        Role::Date => "date",
        Role::Text => "text",
        Role::Sparse => "sparse",
        Role::Label => "label",
        Role::Weight => "weight",
        Role::Group => "group",
        Role::Ignored => "ignored",
    }
}

pub fn values(column: &ColumnProfile) -> String {
    match (column.reason, column.range, column.distinct) {
        (Some(reason), ..) => reason.describe().to_owned(),
        (_, Some((low, high)), _) => {
            let unit = if column.unit.is_empty() { String::new() } else { format!(", written with {}", column.unit) };
            format!("{} to {}{unit}", text::exact(low), text::exact(high))
        }
        (_, _, Some(distinct)) if column.role == Role::Text => counted(distinct, "value"),
        (_, _, Some(distinct)) => {
            let shown: Vec<String> = column.commonest.iter().map(|value| shortened(value)).collect();
            format!(
                "{}: {}{}",
                counted(distinct, "value"),
                shown.join(", "),
                if distinct > shown.len() { ", …" } else { "" }
            )
        }
        _ => column.days.as_ref().map(|days| days.join(" to ")).unwrap_or_default(),
    }
}
