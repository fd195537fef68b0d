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
