//! The keys of BBTools' `train.sh`, and their aliases.

use crate::network::Activation;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    In,
    Validate,
    ValidationFraction,
    Lines,
    Dims,
    MinDims,
    MaxDims,
    Density,
    Edges,
    Share(Activation),
    Scan,
    ScanBatches,
    ScanSamples,
    Nets,
    Cycles,
    Batches,
    BatchFraction,
    Seed,
    Threads,
    Fpr,
    Fnr,
    Crossover,
    Cutoff,
    Net,
    Evaluate,
    Out,
    OutBest,
    Overwrite,
    Tag,
    /// It has no counterpart, for this reason.
    Dropped(&'static str),
}

pub const TAG_PREFIX: &str = "tag_";
pub const HELD_OUT: &str = "networks are ranked on rows that they did not train on";
pub const JVM: &str = "there is no JVM";

const KEYS: &[(&str, Key)] = &[
    ("in data", Key::In),
    ("validate vin", Key::Validate),
    ("vfraction", Key::ValidationFraction),
    ("lines maxlines", Key::Lines),
    ("dims", Key::Dims),
    ("mindims", Key::MinDims),
    ("maxdims", Key::MaxDims),
    ("density", Key::Density),
    ("edges", Key::Edges),
    ("scan", Key::Scan),
    ("scanbatches scanepochs", Key::ScanBatches),
    ("scansamples", Key::ScanSamples),
    ("nets", Key::Nets),
    ("cycles", Key::Cycles),
    ("batches epochs", Key::Batches),
    ("fpb fpe", Key::BatchFraction),
    ("seed", Key::Seed),
    ("t threads", Key::Threads),
    ("fpr", Key::Fpr),
    ("fnr", Key::Fnr),
    ("crossover", Key::Crossover),
    ("cutoffeval cutoff", Key::Cutoff),
    ("net netin", Key::Net),
    ("evaluate", Key::Evaluate),
    ("out", Key::Out),
    ("outb", Key::OutBest),
    ("ow overwrite", Key::Overwrite),
    ("inclusive", Key::Dropped(HELD_OUT)),
    ("vlines", Key::Dropped("validation rows have no limit of their own")),
    ("final", Key::Dropped("a trained network always ends in SIG")),
    (
        "alpha anneal annealprob balance pem nem fpem fnem epem enem epm spread ptriage ntriage cutoffbackprop \
         setsize fpe2 fpb2 normalize noise",
        Key::Dropped("only BBTools' optimiser has such settings"),
    ),
    ("simd simdff ebs", Key::Dropped("vector instructions are chosen automatically")),
    ("machineout dense sparse outhex", Key::Dropped("the layout of the output is chosen automatically")),
];

impl Key {
    /// `name` is in lower case.
    pub fn named(name: &str) -> Option<Self> {
        let listed = KEYS.iter().find(|(names, _)| names.split(' ').any(|known| known == name)).map(|&(_, key)| key);
        let is_tag = name.strip_prefix(TAG_PREFIX).is_some_and(|tag| !tag.is_empty());
        listed.or(name.parse().ok().map(Self::Share)).or(is_tag.then_some(Self::Tag))
    }
}
