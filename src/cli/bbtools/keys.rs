//! The keys of BBTools' `train.sh`, and their aliases.

use crate::math::Activation;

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
    /// For every cell, where all the shares are 0.
    DefaultActivation,
    Scan,
    ScanMultiple,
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
    Train,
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
    ("in data din in2 input2", Key::In),
    ("validate vin validateset vset", Key::Validate),
    ("vfraction validatefraction", Key::ValidationFraction),
    ("lines maxlines samples maxsamples", Key::Lines),
    ("dims dimensions", Key::Dims),
    ("mindims mindimensions", Key::MinDims),
    ("maxdims maxdimensions", Key::MaxDims),
    ("density maxdensity", Key::Density),
    ("edges maxedges", Key::Edges),
    ("type defaulttype", Key::DefaultActivation),
    ("scan seedstoscan", Key::Scan),
    ("scanmult", Key::ScanMultiple),
    ("scanbatches scanepochs", Key::ScanBatches),
    ("scansamples", Key::ScanSamples),
    ("nets numnets networks numnetworks", Key::Nets),
    ("cycles", Key::Cycles),
    ("batches epochs maxepochs", Key::Batches),
    ("fpb fpe fractionperbatch fractionperepoch", Key::BatchFraction),
    ("seed netseed", Key::Seed),
    ("t threads", Key::Threads),
    ("fpr targetfpr", Key::Fpr),
    ("fnr targetfnr", Key::Fnr),
    ("crossover xvr fpmult", Key::Crossover),
    ("cutoffeval evalcutoff cutoff booleancutoff thresh", Key::Cutoff),
    ("net netin network networkin in1 input input1", Key::Net),
    ("evaluate test", Key::Evaluate),
    ("train training", Key::Train),
    ("out outf outfinal netout networkout", Key::Out),
    ("outb outbest netoutbest", Key::OutBest),
    ("ow overwrite", Key::Overwrite),
];

/// Keys without a counterpart, and why.
const DROPPED: &[(&str, &str)] = &[
    ("inclusive exclusive", HELD_OUT),
    ("vlines vsamples", "validation rows have no limit of their own"),
    ("final finallayer finaltype", "a trained network always ends in SIG"),
    ("max maxtype randomtype randomtypes randomtyperate", "the mix of activations is fixed"),
    ("density1 densityarray", "all layers have one density"),
    ("balance balanced", "rows are never duplicated"),
    (
        "weights weighted ignorebadlines convertto01 converttoboolean outputrangemin rangemin minoutput \
         outputrangemax rangemax maxoutput usemidpoint",
        "samples are read as their file declares them",
    ),
    (
        "simd simdff simdfeedforward simdfma simdsparse simdmultsparse simdfmasparse simdcopy ebs edgeblocksize \
         blocksize quant",
        "vector instructions are chosen automatically",
    ),
    (
        "copynet setnet sortmt mtsort sortinthread launchinthread setlock usesetlock ordered",
        "threads share the work automatically",
    ),
    (
        "machineout dense sparse concise outhex outdense outsparse append app verbose silent profile print \
         printstatus printall printbest printfirst printaverage printavg printinterval printerval printtpr printtnr \
         printalpha printalp printanneal printann",
        "the layout of the output is chosen automatically",
    ),
    (
        "alpha alphadropoff alphamult alphamult2 anneal annealbias annealmult2 annealprob annealrate annealseed \
         annealstart annealstop annealstrength batchsize biasalphamult biasannealmult booleancutoffbackprop \
         cutoffbackprop cutofferror cutofftraining dump dumpbatch dumpbatchmult dumpepoch dumpepochmult dumprate \
         eaim eait edgeamplitudeincreasemult edgeamplitudeincreasethresh enem epem epm error \
         excessnegativeerrormult excesspivotmult excesspositiveerrormult expcap explamda falsenegativeerrorincr \
         falsenegativeerrormult falsepositeverrorincr falsepositiveerrormult fnei fnem fntriage fpb2 fpe2 fpei fpem \
         fpestart fptriage fractionalstart fractionperbatch2 fractionperepoch2 halfdump inputnoise lambda lamda \
         lowweightannealcutoff lwac maxannealepoch minannealepoch minweightbatch minweightbatchmult minweightepoch \
         minweightepochmult negativeerrormult nem noise normalize normalizebias normalizeweights ntriage pab pae \
         partialdump peakalpha peakalphabatch peakalphaepoch pem pexp pflat pivotmult pivotsort positiveerrormult \
         probexp probflat ptriage randweightcap samplesperbatch samplesperepoch sets setsize shuffle shuffle2 \
         shufflemod shuffleraw shuffleseed shufflesubset sort sortall spb spe spread startanneal starttriage \
         starttriagemult stopanneal subsets targeterror threshbackprop trainingcutoff triage triagestart \
         triagestartmult weightcap weightstart weightstartmult",
        "only BBTools' optimiser has such settings",
    ),
];

const LONG_ACTIVATIONS: &[(&str, Activation)] = &[
    ("hyperbolictangent", Activation::Tanh),
    ("rotationallysymmetriclogarithm", Activation::Rslog),
    ("mirroredsigmoid", Activation::Msig),
    ("extendedsigmoid", Activation::Esig),
    ("extendedmirroredsigmoid", Activation::Emsig),
    ("gaussian", Activation::Bell),
];

impl Key {
    /// `name` is in lower case.
    pub fn named(name: &str) -> Option<Self> {
        let listed = look_up(KEYS, name).or(look_up(DROPPED, name).map(Self::Dropped));
        let is_tag = name.strip_prefix(TAG_PREFIX).is_some_and(|tag| !tag.is_empty());
        listed.or(Self::activation(name).map(Self::Share)).or(is_tag.then_some(Self::Tag))
    }

    /// `name` is in lower case.
    pub fn activation(name: &str) -> Option<Activation> {
        name.parse().ok().or(look_up(LONG_ACTIVATIONS, name))
    }
}

fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(names, _)| names.split(' ').any(|known| known == name)).map(|&(_, value)| value)
}
