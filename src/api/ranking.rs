//! Rankings as values.

use std::path::Path;

use super::{Network, Session};
use crate::{Frame, Result, files, scan, store, train};

/// Networks in order of merit, with all that is needed to train them again.
#[derive(Clone, Debug)]
pub struct Ranking {
    pub(super) inner: train::Ranking,
    /// For messages.
    pub(super) name: String,
}

impl Ranking {
    pub(super) fn unnamed(inner: train::Ranking) -> Self {
        Self { inner, name: "the ranking".to_owned() }
    }

    /// Opens a ranking file, which may have been through a spreadsheet.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { inner: store::ranking::read(path.as_ref())?, name: files::display_name(path.as_ref()) })
    }

    /// Its rows, the best first.
    pub fn networks(&self) -> Vec<Network> {
        self.inner.rows.iter().map(Network::new).collect()
    }

    /// The table of the ranking file.
    pub fn frame(&self) -> Frame {
        store::ranking::frame(&self.inner)
    }
}

impl Session {
    /// Joins rankings of the same samples and settings, as `seedscan merge` does with `--keep` and `--partial`.
    pub fn merge(&self, rankings: &[Ranking], keep: Option<usize>, partial: bool) -> Result<Ranking> {
        let named: Vec<_> = rankings.iter().map(|ranking| (ranking.name.as_str(), &ranking.inner)).collect();
        let (merged, notices) = scan::merge(&named, keep, partial)?;
        self.notify(&notices);
        Ok(Ranking::unnamed(merged))
    }
}
