//! A model as a value: opening, saving, describing and exporting it.

use std::{path::Path, sync::Arc};

use super::{ExportFormat, ExportOptions, Session, session::pretty};
use crate::{
    Error, Result, export, files, model, report,
    schema::ColumnKind,
    spec::{Named, TaskKind},
    store,
    task::Task,
};

/// The encoding of the input columns, one or more networks, and a cutoff or a coverage. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Model {
    pub(super) inner: Arc<model::Model>,
    /// For messages.
    pub(super) name: String,
}

impl Model {
    pub(super) fn unnamed(inner: Arc<model::Model>) -> Self {
        Self { inner, name: "the model".to_owned() }
    }

    /// Opens a model file, or a BBTools `.bbnet`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { inner: store::model::load(path.as_ref())?.into(), name: files::display_name(path.as_ref()) })
    }

    /// Whether a file starts as a model does. A pipe is not looked at, since that would use it up.
    pub(crate) fn is_at(path: &Path) -> bool {
        store::model::is_at(path)
    }

    /// Writes the model file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        store::model::save(&self.inner, path.as_ref())
    }

    /// The text of the model file.
    pub fn to_json(&self) -> Result<String> {
        store::model::text(&self.inner)
    }

    /// From the text of a model file.
    pub fn from_json(text: &str) -> Result<Self> {
        store::model::parse(text).map(|model| Self::unnamed(model.into()))
    }

    /// What it holds, as `seedscan inspect` prints it: in words, or as JSON.
    pub fn inspect(&self, json: bool) -> Result<String> {
        if json { pretty(&report::model::outline(&self.inner)) } else { Ok(report::model::describe(&self.inner)) }
    }

    /// With a tag, which files and exports keep. An empty value removes one.
    #[must_use]
    pub fn tagged(mut self, key: &str, value: &str) -> Self {
        let tags = &mut Arc::make_mut(&mut self.inner).tags;
        tags.insert(key.to_owned(), value.to_owned());
        tags.retain(|_, value| !value.is_empty());
        self
    }

    /// The names of the input columns, in the order that [`Model::predict`] takes them.
    pub fn inputs(&self) -> Vec<&str> {
        self.inner.schema.inputs.iter().map(|input| input.name.as_str()).collect()
    }

    /// The number that stands for `text` in a categorical column of [`Model::inputs`]; `None` for any other column.
    pub fn category_code(&self, input: usize, text: &str) -> Option<f64> {
        match &self.inner.schema.inputs.get(input)?.kind {
            ColumnKind::Category { values } => {
                let exact = values.iter().position(|it| it == text).map(|code| code as f32);
                let read = || {
                    self.inner.schema.category_codes(input, &[text.to_owned()]).ok()?.pop().filter(|it| !it.is_nan())
                };
                Some(exact.or_else(read).map_or(values.len() as f64, f64::from))
            }
            ColumnKind::Number { .. } | ColumnKind::Date { .. } | ColumnKind::Ragged(_) => None,
        }
    }

    /// Its `model_weights`: all the stored numbers that a prediction uses, in every network and table.
    pub fn weights(&self) -> u64 {
        self.inner.stored_weights()
    }

    /// `binary`, `multiclass` or `regression`.
    pub fn task(&self) -> &'static str {
        self.inner.task.kind().name()
    }

    /// The names of many classes, in the order of their scores. Empty for the other tasks.
    pub fn classes(&self) -> &[String] {
        if let Task::Multiclass(task) = &self.inner.task { &task.classes } else { &[] }
    }

    /// The levels of a regression's quantiles, rising.
    pub fn quantiles(&self) -> Vec<f64> {
        if let Task::Regression(task) = &self.inner.task { task.levels().unwrap_or_default() } else { Vec::new() }
    }

    /// For two classes, the lowest score that is called positive. An imported network may have none.
    pub fn cutoff(&self) -> Option<f64> {
        let Task::Binary(task) = &self.inner.task else { return None };
        task.cutoff.map(|cutoff| cutoff.score)
    }

    pub(super) fn lacks_cutoff(&self) -> bool {
        self.inner.task.kind() == TaskKind::Binary && self.cutoff().is_none()
    }

    pub(crate) fn require_terms(&self) -> Result<()> {
        let refusal = || Error::usage("--terms is for a model of text or of sparse columns").cure("Use --effects.");
        self.inner.schema.ragged_inputs().next().map(drop).ok_or_else(refusal)
    }

    /// Refuses a `flag` that is for other `tasks` than the model's.
    pub(crate) fn require(&self, tasks: &[TaskKind], flag: &str) -> Result<()> {
        let checked = self.inner.task.kind().require(tasks, flag, &format!("{} is for", self.name));
        checked.map_err(|error| error.cure("Leave it out."))
    }
}

impl Session {
    /// The file that `seedscan export` writes. The observer hears where it will not behave as the model does.
    pub fn export(&self, model: &Model, format: ExportFormat, options: &ExportOptions) -> Result<Vec<u8>> {
        let (bytes, notices) = export::export(&model.inner, format, options)?;
        self.notify(&notices);
        Ok(bytes)
    }
}
