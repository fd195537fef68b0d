//! Model files.

mod history;
mod summary;
mod v1;
mod v2;

use std::{
    io::{Read, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(super) use v1::{StoredEncoding, StoredLayer};

use super::bbnet;
use crate::{
    Error, Result,
    files::{self, Output},
    math::random::hash_name,
    model::Model,
    task::{Label, Task},
};

const NEWEST_FORMAT: u64 = 2;

/// A model is written in the oldest format that can hold it.
#[derive(Serialize)]
#[serde(untagged)]
enum File {
    V1(v1::File),
    V2(v2::File),
}

impl File {
    fn of(model: &Model) -> Self {
        match &model.task {
            Task::Binary(task) => Self::V1(v1::File::of(model, task)),
            Task::Multiclass(task) => Self::V2(v2::File::of(model, task.into())),
            Task::Regression(task) => Self::V2(v2::File::of(model, task.into())),
        }
    }
}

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
    model.map_err(|error| error.at(files::display_name(path)))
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
        task: Option<serde::de::IgnoredAny>,
    }
    let cure = "Restore it from a copy, or train it again.";
    let damaged = |cause| Error::failure(format!("the model is damaged, or is not seedscan's: {cause}")).cure(cure);
    let Version { format, task } = serde_json::from_str(text).map_err(damaged)?;
    let model = match format {
        0 => Err(Error::failure("there is no format 0")),
        2 if task.is_some() => serde_json::from_str::<v2::File>(text).map_err(damaged)?.into_model(),
        1 | 2 => serde_json::from_str::<v1::File>(text).map_err(damaged)?.into_model(),
        format => {
            let newer = format!("the model has format {format}, newer than this seedscan's {NEWEST_FORMAT}");
            return Err(Error::failure(newer).cure("Upgrade seedscan."));
        }
    };
    let checked = |model: Model| {
        let is_sound = model.history.summary.as_ref().is_none_or(|summary| summary.suits(&model.schema));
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
    output.finish()
}

/// Names the model in the `settings` of those that go on from it. What it keeps of its rows is left out, so that it has the name
/// that version 0.1 gave it.
pub fn fingerprint(model: &Model) -> Result<String> {
    let mut model = model.clone();
    (model.history.seen, model.history.summary) = (None, None);
    Ok(hash_name('m', text(&model)?.as_bytes()))
}

/// The file without its weights, and with each network's origin.
pub fn outline(model: &Model) -> Value {
    let mut file = File::of(model);
    let (File::V1(v1::File { networks, .. }) | File::V2(v2::File { networks, .. })) = &mut file;
    networks.iter_mut().for_each(|network| network.layers.clear());
    serde_json::json!(file)
}

/// As the file has it.
pub fn label(label: &Label) -> Value {
    serde_json::json!(v1::StoredLabel::from(label.clone()))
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
