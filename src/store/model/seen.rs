//! The private file beside a model, which records the rows that the model has seen.

use std::path::{Path, PathBuf};

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Result, files,
    math::{Bloom, random::hash_name},
    model::Model,
    split::SeenRows,
};

#[derive(Serialize, Deserialize)]
struct File {
    /// Which rows the model that it belongs to has seen, as a hash of what the model file says of them.
    model: String,
    seen: StoredSeen,
}

/// The filters are in base 64.
#[derive(Serialize, Deserialize)]
pub struct StoredSeen {
    complete: bool,
    chance: Vec<f64>,
    all: String,
    repeated: String,
}

impl StoredSeen {
    pub fn into_rows(self) -> Result<SeenRows> {
        let filter = |text: String| {
            let filter = STANDARD.decode(text).ok().and_then(Bloom::from_bytes);
            filter.ok_or_else(|| Error::failure("its record of the rows that it has seen is damaged"))
        };
        Ok(SeenRows {
            all: filter(self.all)?,
            repeated: filter(self.repeated)?,
            chance: self.chance,
            is_complete: self.complete,
        })
    }
}

fn name(Model { history, schema, .. }: &Model) -> String {
    let texts =
        history.trained_on.iter().chain(schema.inputs.iter().map(|input| &input.name)).flat_map(|it| it.bytes());
    hash_name('r', &Vec::from_iter(texts.chain(history.seen.sketches.iter().flat_map(|it| it.bits.clone()))))
}

/// For a model in a plain file. A pipe has nothing beside it.
pub fn path(model: &Path) -> Option<PathBuf> {
    files::is_plain_file(model).then(|| model.with_added_extension("seen"))
}

pub fn save(model: &Model, model_path: &Path) -> Result<()> {
    let Some((rows, path)) = model.history.seen.rows.as_ref().zip(path(model_path)) else { return Ok(()) };
    let [all, repeated] = [&rows.all, &rows.repeated].map(|filter| STANDARD.encode(filter.bytes()));
    let seen = StoredSeen { complete: rows.is_complete, chance: rows.chance.clone(), all, repeated };
    let text =
        serde_json::to_string(&File { model: name(model), seen }).map_err(|cause| Error::failure(cause.to_string()))?;
    files::write_private(&path, (text + "\n").as_bytes())
}

/// A file that cannot be read, or that is another model's, counts as none: the model works without it.
pub fn load(model: &Model, model_path: &Path) -> Option<SeenRows> {
    let file: File =
        serde_json::from_str(&files::read_text(&path(model_path).filter(|it| it.is_file())?).ok()?).ok()?;
    (file.model == name(model)).then(|| file.seen.into_rows().ok())?
}
