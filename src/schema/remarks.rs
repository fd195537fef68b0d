//! What the user should know about the way that inputs were read.

use super::{Profile, input::Input, mismatch};
use crate::{
    notice::Notice,
    text::{counted, listed, shortened},
};

/// One list for all the inputs of which there is something to `say`.
fn each(inputs: &[&Input], say: impl Fn(&Input, String) -> Option<String>) -> Option<String> {
    Some(listed(inputs.iter().filter_map(|input| say(input, shortened(&input.name))))).filter(|list| !list.is_empty())
}

/// For the inputs of a new table.
pub fn of_new(inputs: &[&Input]) -> impl Iterator<Item = Notice> + use<> {
    let bands = each(inputs, |input, name| Some(format!("{name} (such as {})", input.categories()?.band()?)));
    let words = each(inputs, |input, name| Some(format!("{} in {name}", input.categories()?.kept_word()?)));
    let alike = each(inputs, |input, name| Some(format!("{} in {name}", input.categories()?.alike_pair()?)));
    let notes = [
        bands.map(|list| format!("numbers beside bands are read as categories in {list}")),
        words.map(|list| format!("other cells are missing, so these are categories: {list}; --missing overrides this")),
        alike.map(|list| format!("categories that look alike are kept apart: {list}")),
    ];
    notes.into_iter().flatten().map(Notice::Note).chain(of_any(inputs))
}

/// For the inputs of a `table` that a model reads.
pub fn of_known(inputs: &[&Input], table: &str) -> impl Iterator<Item = Notice> + use<> {
    let unseen = each(inputs, |input, name| {
        let (cells, example) = input.categories()?.unusual_others()?;
        Some(format!("{} in {name} (such as {example})", counted(cells, "cell")))
    });
    let respelled = each(inputs, |input, name| Some(format!("{} in {name}", input.categories()?.respelled.as_ref()?)));
    let notices = [
        unseen.map(|list| {
            Notice::Warning(format!("{table}: unseen categories, which are rare or new, all count as one: {list}"))
        }),
        respelled.map(|list| Notice::Note(format!("{table}: new spellings were matched, such as {list}"))),
        each(inputs, |input, name| input.dates()?.lost_times(&name)).map(|list| {
            Notice::Warning(format!("{table}: the time of day is missing, and the usual one fills in, in {list}"))
        }),
    ];
    notices.into_iter().flatten().chain(of_any(inputs))
}

fn of_any(inputs: &[&Input]) -> impl Iterator<Item = Notice> + use<> {
    let unread = each(inputs, |input, name| input.dates()?.unread.describe(&name));
    let infinite = each(inputs, |input, name| input.numbers()?.infinities.describe(&name));
    let bands = each(inputs, |input, name| input.numbers()?.bands.describe(&name));
    let warnings = [
        mismatch::changed_units(inputs.iter().copied()),
        unread
            .map(|list| format!("these are no dates, and count as missing: {list}; fix them, or check --date-format")),
        infinite.map(|list| format!("these are infinite, and count as missing: {list}")),
        bands.map(|list| format!("these are ranges, and are read as their middle or their one end: {list}")),
    ];
    warnings.into_iter().flatten().map(Notice::Warning)
}

impl Profile {
    /// For samples that a model read: the inputs that are mostly missing, though each `was_complete` in training.
    pub fn blank_inputs(&self, was_complete: impl Iterator<Item = bool>) -> Option<Notice> {
        let blank = self.columns.iter().zip(was_complete).filter(|(it, was)| *was && it.missing * 2 > self.rows);
        let list = listed(blank.map(|(it, _)| format!("{} ({})", shortened(&it.name), counted(it.missing, "cell"))));
        let files = listed(self.files.iter().map(|file| file.name.clone()));
        let (place, rows) = (if files.is_empty() { files } else { files + ": " }, counted(self.rows, "row"));
        (!list.is_empty()).then(|| {
            Notice::Warning(format!(
                "{place}in {rows}, these inputs are mostly missing, as they never were in training: {list}; \
                 fill them in, or train with --ignore for them"
            ))
        })
    }
}
