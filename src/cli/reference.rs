//! The flag that stands in for a model's summary of its training rows.

use std::path::{Path, PathBuf};

use crate::{Model, Result, Samples, Session, Settings};

#[derive(clap::Args)]
pub struct ReferenceArgs {
    /// Measure drift and reasons from these samples [default: the model's summary of its training rows]
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
}

impl ReferenceArgs {
    pub fn model(&self, path: &Path, settings: &Settings, session: &Session) -> Result<Model> {
        self.reference.iter().try_fold(Model::load(path)?, |model, file| {
            session.with_reference(&model, &Samples::from_files([file]), settings)
        })
    }
}
