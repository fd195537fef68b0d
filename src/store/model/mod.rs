//! Model files.

mod binary;
mod columns;
mod encoding;
mod expected;
mod file;
mod history;
mod layers;
mod networks;
mod numbers;
mod seen;
mod summary;
mod task;
mod trees;

use std::{
    io::{Read, Write},
    path::Path,
};

use serde::Deserialize;
use serde_json::Value;

pub(super) use encoding::StoredEncoding;
use file::File;
pub(super) use layers::StoredLayer;
pub use seen::path as seen_path;

use super::bbnet;
use crate::{
    Error, Result,
    files::{self, Output},
    math::random::hash_name,
    model::Model,
    task::Label,
};

const NEWEST_FORMAT: u64 = 3;

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// Also takes a BBTools network.
pub fn load(path: &Path) -> Result<Model> {
    let text = files::read_text(path)?;
    let model = if is_json(&text) {
        parse(&text)
    } else if bbnet::is_bbnet(&text) {
        bbnet::parse(&text)
    } else {
        Err(Error::failure("this is not a model").cure("Give a file that --model wrote, or a BBTools .bbnet."))
    };
    let mut model = model.map_err(|error| error.at(files::display_name(path)))?;
    model.history.seen.rows = model.history.seen.rows.take().or_else(|| seen::load(&model, path));
    Ok(model)
}

/// Whether a file starts as a model does. A pipe is not looked at, since that would use it up.
pub fn is_at(path: &Path) -> bool {
    let mut start = Vec::new();
    files::can_reread(path)
        && files::open(path, None).is_ok_and(|input| input.take(256).read_to_end(&mut start).is_ok())
        && [is_json, bbnet::is_bbnet].iter().any(|is_model| is_model(&String::from_utf8_lossy(&start)))
}

pub fn parse(text: &str) -> Result<Model> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let cure = "Restore it from a copy, or train it again.";
    let damaged = |cause| Error::failure(format!("the model is damaged, or is not seedscan's: {cause}")).cure(cure);
    let Version { format } = serde_json::from_str(text).map_err(damaged)?;
    let model = match format {
        0 => Err(Error::failure("there is no format 0")),
        1..=NEWEST_FORMAT => serde_json::from_str::<File>(text).map_err(damaged)?.into_model(),
        format => {
            let newer = format!("the model has format {format}, newer than this seedscan's {NEWEST_FORMAT}");
            return Err(Error::failure(newer).cure("Upgrade seedscan."));
        }
    };
    let checked = |mut model: Model| {
        model.history.stored_name = (format < NEWEST_FORMAT).then(|| stored_name(text));
        let is_sound = model.history.summary.as_ref().is_none_or(|summary| summary.suits(&model.schema));
        require(model.widening.is_none_or(|it| it.suits(&model)), || "its widening is out of range".into())?;
        require(is_sound, || "its summary does not fit its input columns".into()).map(|()| model)
    };
    model.and_then(checked).map_err(|error| error.at("the model is inconsistent").cure(cure))
}

fn write(model: &Model, out: &mut impl Write) -> std::io::Result<()> {
    serde_json::to_writer(&mut *out, &File::of(model))?;
    out.write_all(b"\n")
}

pub fn text(model: &Model) -> Result<String> {
    serde_json::to_string(&File::of(model)).map(|text| text + "\n").map_err(|cause| Error::failure(cause.to_string()))
}

pub fn save(model: &Model, path: &Path) -> Result<()> {
    let mut output = Output::create(Some(path))?;
    write(model, &mut output).map_err(|cause| output.error(&cause))?;
    output.finish()?;
    seen::save(model, path)
}

/// Names the model in the `settings` of those that go on from it. What it keeps of its rows is left out.
pub fn fingerprint(model: &Model) -> Result<String> {
    if let Some(name) = &model.history.stored_name {
        return Ok(name.clone());
    }
    let mut model = model.clone();
    (model.history.seen, model.history.summary) = Default::default();
    Ok(hash_name('m', text(&model)?.as_bytes()))
}

/// The same for the text of an older format, whose checkpoints know a model by it. The keys that are left out came last
/// in its history.
fn stored_name(text: &str) -> String {
    let (head, tail) = text.split_at(text.find(r#"},"tags":"#).unwrap_or(0));
    let end = [r#","seen":{"#, r#","summary":{"#].into_iter().find_map(|key| head.find(key)).unwrap_or(head.len());
    hash_name('m', format!("{}{}\n", &head[..end], tail.trim_end()).as_bytes())
}

/// The file without its weights, and with each network's origin.
pub fn outline(model: &Model) -> Value {
    let mut file = File::of(model);
    file.trees = None;
    file.derived.clear();
    file.networks.iter_mut().for_each(|network| network.layers.clear());
    serde_json::json!(file)
}

/// As the file has it.
pub fn label(label: &Label) -> Value {
    serde_json::json!(columns::StoredLabel::from(label.clone()))
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::failure(otherwise())) }
}

/// Conversions both ways between a working type and a stored one whose fields or variants have the same names.
macro_rules! convert {
    (struct $working:ident <=> $stored:ident { $($field:ident),+ $(; $($list:ident),+)? }) => {
        convert!(@struct $working => $stored { $($field),+ } { $($($list),+)? });
        convert!(@struct $stored => $working { $($field),+ } { $($($list),+)? });
    };
    // Variants after a semicolon hold one value, which is converted too.
    (enum $working:ident <=> $stored:ident { $($variant:ident $({ $($field:ident),+ })?),* $(; $($holder:ident),+)? }) => {
        convert!(@enum $working => $stored { $($variant { $($($field),+)? }),* } { $($($holder),+)? });
        convert!(@enum $stored => $working { $($variant { $($($field),+)? }),* } { $($($holder),+)? });
    };
    (@struct $from:ident => $to:ident { $($field:ident),+ } { $($list:ident),* }) => {
        impl From<$from> for $to {
            fn from($from { $($field,)+ $($list,)* }: $from) -> Self {
                Self { $($field: $field.into(),)+ $($list: $list.into_iter().map(Into::into).collect(),)* }
            }
        }
    };
    (@enum $from:ident => $to:ident { $($variant:ident { $($field:ident),* }),* } { $($holder:ident),* }) => {
        impl From<$from> for $to {
            fn from(from: $from) -> Self {
                match from {
                    $($from::$variant { $($field),* } => Self::$variant { $($field),* },)*
                    $($from::$holder(held) => Self::$holder(held.into()),)*
                }
            }
        }
    };
}
pub(super) use convert;
