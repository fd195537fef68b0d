//! The choices that make one candidate unlike another in kind, besides its layers and its generated features.

use serde::{Deserialize, Serialize};

use super::named;

named! {
    /// What a numeric column gets beside its scaled value.
    #[derive(Default, Serialize, Deserialize)]
    pub enum Embedding {
        /// Nothing
        #[default]
        None = "none",
        /// A piecewise-linear encoding
        Bins = "bins",
        /// Waves of several frequencies
        Periodic = "periodic",
    }
}

named! {
    #[derive(Default, Serialize, Deserialize)]
    pub enum Optimizer {
        /// AdamW for all weights
        #[default]
        AdamW = "adamw",
        /// Muon between hidden layers, and AdamW elsewhere
        Muon = "muon",
    }
}

named! {
    /// The scale on which a regression's network works. Its prediction is the label's mean on either.
    #[derive(Default, Serialize, Deserialize)]
    pub enum LabelTransform {
        /// The label itself
        #[default]
        None = "none",
        /// Its logarithm, through a log link
        Log = "log",
    }
}

named! {
    /// What a network sees of a column of text, or of the columns of a sparse table.
    #[derive(Default, Serialize, Deserialize)]
    pub enum TextEncoding {
        /// For a table that has neither
        #[default]
        None = "none",
        /// The out-of-fold score of a linear model of all terms
        Linear = "linear",
        /// That, and the principal components of the terms
        Svd = "svd",
        /// That score, and the terms that say most about the label
        Terms = "terms",
        /// All three
        Both = "svd+terms",
    }
}

impl TextEncoding {
    pub fn has_components(self) -> bool {
        matches!(self, Self::Svd | Self::Both)
    }

    pub fn has_terms(self) -> bool {
        matches!(self, Self::Terms | Self::Both)
    }
}

named! {
    /// The size of a small model's weights.
    pub enum Bits {
        /// An integer model, for processors without floating point
        Eight = "8",
        /// Floats
        ThirtyTwo = "32",
    }
}
