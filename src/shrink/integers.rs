//! What an integer student can take: numbers and categories as they stand, with no derived columns.

use crate::{
    Error, Result,
    encode::Encoding,
    notice::Notice,
    schema::{ColumnKind, InputColumn, NumberScale, Schema},
    text::{listed, shortened},
};

fn is_taken(input: &InputColumn) -> bool {
    matches!(input.kind, ColumnKind::Number { .. } | ColumnKind::Category { .. }) && input.scale == NumberScale::Plain
}

pub fn check(schema: &Schema) -> Result<Option<Notice>> {
    let why = "an integer model takes no dates, text, sparse columns or numbers under 1e-38";
    let others = listed(schema.inputs.iter().filter(|it| !is_taken(it)).map(|it| shortened(&it.name)));
    match schema.exposure() {
        Some(_) => Err(Error::usage("an integer model cannot have an exposure").cure("Leave out --bits.")),
        None if !schema.inputs.iter().any(is_taken) => {
            Err(Error::usage(format!("{why}, and the model has nothing else")).cure("Leave out --bits."))
        }
        None => Ok((!others.is_empty()).then(|| Notice::Warning(format!("{why}, so it does without {others}")))),
    }
}

pub fn keep_taken(encodings: &mut [Option<Encoding>], schema: &Schema) {
    (0..).zip(encodings).filter(|it| !schema.inputs.get(it.0).is_some_and(is_taken)).for_each(|it| *it.1 = None);
}
