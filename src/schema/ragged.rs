//! An input that is known to be text or sparse before its rows are read.

use std::sync::Arc;

use crate::{
    Error,
    ragged::{Bag, SparseColumns, Terms, Vocabulary},
    source::Cell,
    text::quoted,
};

/// With the hash of the cell as it was read. `Ok(None)` if it is missing, and `Err` if it is no sparse row.
pub fn read(vocabulary: &Arc<Vocabulary>, cell: Cell<'_>) -> Result<Option<(Bag, u64)>, ()> {
    let raw = match vocabulary.is_text() {
        true if cell.is_missing() => return Ok(None),
        true => Terms::raw(&cell.category()),
        false => SparseColumns::raw(&cell.category()).ok_or(())?,
    };
    Ok(Some((vocabulary.bag(&raw), raw.hash())))
}

pub fn not_sparse(cell: Cell<'_>) -> Error {
    Error::failure(format!("{} is not a sparse row", quoted(&cell.category())))
        .at(cell.place())
        .cure("Give each index once, with a number below 3.4e38, as in 2:0.5 7:-3.")
}
