//! Deciding from the flags and the first rows what each column of a new table is for.

pub use super::identifiers::names_identifier;
use super::{identifiers::is_personal, label_choice::likeliest_label};
use crate::{
    Error, Result,
    source::{Batch, Declared},
    spec::{InputSpec, ReadingRules, TaskKind},
    text::shortened,
};

/// The surest first.
pub const LABEL_NAMES: [&str; 5] = ["label", "target", "outcome", "class", "y"];

/// What a column is for, as far as can be told before the rows are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// An input, unless its values speak against it.
    Candidate,
    /// An input, because a flag or the format says so.
    Chosen,
    /// Named like one. Its values tell whether it is a category after all, or groups the rows.
    Identifier,
    /// An identifier of people by its format, which is never an input unasked.
    Personal,
    Index,
    Ignored,
    Label,
    Weight,
    Group,
}

/// One use for each column of `head`.
pub fn assign(head: &Batch, spec: &InputSpec, group: Option<&str>) -> Result<Vec<Use>> {
    let (names, vectors) = (&head.header.columns, head.header.vectors);
    let mut uses = claimed(head, spec, group)?;
    for place in vectors.into_iter().flat_map(|vectors| vectors.output_places()) {
        if uses[place] == Use::Candidate {
            let takes_all = spec.positive.is_empty() && spec.task.is_none_or(|task| task == TaskKind::Binary);
            let is_target = spec.label.is_none() && (takes_all || !uses.contains(&Use::Label));
            uses[place] = if is_target { Use::Label } else { Use::Ignored };
        }
    }
    if !uses.contains(&Use::Label) {
        let label = likeliest_label(head, &places(&uses, &[Use::Candidate]), spec)
            .ok_or_else(|| Error::failure("no column is left to be the label").cure("Name it with --label."))?;
        uses[label] = Use::Label;
    }
    let time = spec.time_column.as_ref().map(|column| names.pick(column, "--time-column")).transpose()?;
    time.filter(|&place| uses[place] == Use::Candidate).into_iter().for_each(|place| uses[place] = Use::Chosen);
    let categorical = names.pick_all(&spec.categorical, "--categorical")?;
    let texts = names.pick_all(&spec.text, "--text")?;
    if let Some(place) = (0..uses.len())
        .find(|&it| texts[it] && (categorical[it] || matches!(uses[it], Use::Label | Use::Weight | Use::Group)))
    {
        return Err(Error::failure(format!(
            "column {} is given to --text, but it has another use",
            shortened(&names.all()[place])
        ))
        .cure("Give --text only for inputs that are not --categorical."));
    }
    for place in places(&uses, &[Use::Candidate]) {
        uses[place] = match place {
            _ if !spec.inputs.is_empty() => Use::Ignored,
            // Every input of a vector file counts, so that a network fits the file's `#dims`.
            _ if categorical[place] || texts[place] || vectors.is_some() => Use::Chosen,
            _ if matches!(head.header.declared(place), Declared::Sparse(_)) => Use::Chosen,
            0 if head.header.has_index && !has_fractions(head, 0) => Use::Index,
            _ if spec.rules >= ReadingRules::V3 && holds_personal(head, place) => Use::Personal,
            _ if names_identifier(&names.all()[place]) => Use::Identifier,
            _ => Use::Candidate,
        };
    }
    Ok(uses)
}

pub fn places(uses: &[Use], wanted: &[Use]) -> Vec<usize> {
    (0..uses.len()).filter(|&place| wanted.contains(&uses[place])).collect()
}

/// The uses that flags give.
fn claimed(head: &Batch, spec: &InputSpec, group: Option<&str>) -> Result<Vec<Use>> {
    let names = &head.header.columns;
    let mut uses = vec![Use::Candidate; head.header.width()];
    if uses.len() == 1 {
        return Err(Error::failure("the table has only one column")
            .cure("It needs inputs and a label. If they are there, name what separates them with --delimiter."));
    }
    let mut claim = |place: usize, purpose: Use, flag: &str| {
        if std::mem::replace(&mut uses[place], purpose) == Use::Candidate {
            return Ok(());
        }
        let name = shortened(&names.all()[place]);
        Err(Error::failure(format!("column {name} is given to {flag}, but it has another use"))
            .cure("Give each column to only one of --label, --weight, --group, --exposure and --inputs."))
    };
    for (given, declared, purpose, flag) in [
        (spec.label.as_deref(), None, Use::Label, "--label"),
        (spec.weight.as_deref(), head.header.weight(), Use::Weight, "--weight"),
        (group, None, Use::Group, "--group"),
        (spec.exposure.as_deref(), None, Use::Chosen, "--exposure"),
    ] {
        if let Some(place) = given.map(|column| names.pick(column, flag)).transpose()?.or(declared) {
            claim(place, purpose, flag)?;
        }
    }
    let (ignored, chosen) = (names.pick_all(&spec.ignore, "--ignore")?, names.pick_all(&spec.inputs, "--inputs")?);
    let exposure = spec.exposure.as_ref().and_then(|column| names.pick(column, "--exposure").ok());
    for place in (0..chosen.len()).filter(|&place| chosen[place] && !ignored[place] && exposure != Some(place)) {
        claim(place, Use::Chosen, "--inputs")?;
    }
    for place in places(&uses, &[Use::Candidate]).into_iter().filter(|&place| ignored[place]) {
        uses[place] = Use::Ignored;
    }
    Ok(uses)
}

fn holds_personal(head: &Batch, place: usize) -> bool {
    let cells: Vec<String> = head.present(place).take(50).map(|cell| cell.category().into_owned()).collect();
    is_personal(&head.header.columns.all()[place], &cells)
}

/// Row names are words or whole numbers, so an unnamed column of fractions is a measurement.
fn has_fractions(head: &Batch, place: usize) -> bool {
    head.present(place).filter(|cell| cell.number().is_some_and(|value| value.fract() != 0.0)).count() * 2 > head.rows()
}

pub fn names_label(name: &str) -> bool {
    LABEL_NAMES.iter().any(|label| name.eq_ignore_ascii_case(label))
}
