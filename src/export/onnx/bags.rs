//! Text and sparse rows in standard operators. None of those takes a string apart, so a text comes as its code points.

use std::collections::BTreeMap;

use super::{
    inputs::LEARNING_DOMAIN,
    operators::tensor,
    proto::{self, Attribute, DataType},
};
use crate::{
    encode::{BagFeature, BagSource},
    export::symbols::{END, SPACE, START, Symbols},
    graph::{Binary, Element, Graph, Value},
    model::Model,
    ragged::{SparseColumns, Terms, Vocabulary, folding},
};

/// Stands for a character that is ignored, and pads a row.
const NOTHING: u32 = 0;

/// Declares the input `name`. Gives the column's cell, and what is read for each of its features.
pub fn read<'g>(
    model: &Model,
    input: usize,
    name: &str,
    graph: &'g Graph,
    file: &mut proto::Graph,
) -> (Value<'g>, Vec<Value<'g>>) {
    let features = Vec::from_iter(model.encoder.bag_features().filter(|it| it.0 == input).map(|it| it.1));
    match model.schema.inputs[input].kind.vocabulary() {
        Some(Vocabulary::Text(terms)) => {
            file.inputs.push(tensor(name, DataType::Int32, &[Err("rows"), Err(&format!("{name}_length"))]));
            text(terms, &model.schema.missing, &features, name, (graph, file))
        }
        Some(Vocabulary::Sparse(columns)) => {
            file.inputs.push(tensor(name, DataType::Double, &[Err("rows"), Err("entries"), Ok(2)]));
            sparse(columns, &features, name, (graph, file))
        }
        _ => unreachable!("a model's vocabularies are fitted"),
    }
}

fn weight(feature: &BagFeature, term: usize) -> f32 {
    feature.weights.get(term).copied().unwrap_or(0.0)
}

fn text<'g>(
    terms: &Terms,
    missing: &[String],
    features: &[&BagFeature],
    name: &str,
    (graph, file): (&'g Graph, &mut proto::Graph),
) -> (Value<'g>, Vec<Value<'g>>) {
    let (symbols, points) = (Symbols::of(terms), file.cast(name, Element::Integer));
    let is_missing = graph.input(&file.is_any_of(&points, missing), Element::Bool, 1);
    let (marked, length) = file.marked(&points, &symbols);
    let counts = graph.input(&file.counts(&marked, terms, &symbols), Element::F32, terms.terms.len() + 1);
    let root = graph.input(&file.operator("Sqrt", &[&length], []), Element::F32, 1);
    let (present, summed) = (counts.binary(Binary::Min, 1.0), Vec::from_iter(features.iter().filter(|it| it.is_sum())));
    let (sums, mut places) = (present.dense(|term, sum| weight(summed[sum], term), &vec![0.0; summed.len()]), 0..);
    let read = |feature: &&BagFeature| match feature.source {
        BagSource::Length => graph.input(&length, Element::F32, 1),
        BagSource::Term(term) => present.gather([term as usize]),
        BagSource::Component | BagSource::Score { .. } => sums.gather(places.next()) / root,
    };
    (root.unless(is_missing, f64::NAN), features.iter().map(read).map(|it| it.unless(is_missing, f64::NAN)).collect())
}

fn sparse<'g>(
    columns: &SparseColumns,
    features: &[&BagFeature],
    name: &str,
    (graph, file): (&'g Graph, &mut proto::Graph),
) -> (Value<'g>, Vec<Value<'g>>) {
    let [indices, values] = [(0, Element::Integer), (1, Element::F32)].map(|(place, element)| {
        let place = file.integer(place);
        let part = file.operator("Gather", &[name, &place], [Attribute::of_integer("axis", 2)]);
        file.cast(&part, element)
    });
    let (is_nan, zero) = (file.operator("IsNaN", &[&values], []), file.constant(Element::F32, &[], [0.0]));
    let (values, unknown) = (file.operator("Where", &[&is_nan, &zero, &values], []), columns.indices.len());
    let terms = file.look_up(&indices, columns.indices.iter().copied().zip(0..).collect(), unknown as u32);
    // The first sum is zero, and stands for the cell.
    let summed = Vec::from_iter(features.iter().filter(|it| it.is_sum()));
    let row = |term: usize| [0.0].into_iter().chain(summed.iter().map(move |it| weight(it, term).into()));
    let table = file.constant(Element::F32, &[unknown + 1, summed.len() + 1], (0..=unknown).flat_map(row));
    let single =
        features.iter().filter_map(|it| if let BagSource::Term(term) = it.source { Some(term.into()) } else { None });
    let single = Vec::from_iter(single.chain([-1.0]));
    let (wanted, each) = (
        file.constant(Element::Integer, &[single.len()], single.clone()),
        file.with_integer("Unsqueeze", &terms, &[1], 2),
    );
    let (weights, matches) =
        (file.operator("Gather", &[&table, &terms], []), file.operator("Equal", &[&each, &wanted], []));
    let (matches, values) = (file.cast(&matches, Element::F32), file.with_integer("Unsqueeze", &values, &[1], 1));
    let both = file.operator("Concat", &[&weights, &matches], [Attribute::of_integer("axis", 2)]);
    let product = file.operator("MatMul", &[&values, &both], []);
    let all =
        graph.input(&file.with_integer("Squeeze", &product, &[1], 1), Element::F32, summed.len() + 1 + single.len());
    let (mut sums, mut singles) = (1.., summed.len() + 1..);
    (
        all.gather([0]),
        features.iter().map(|it| all.gather(if it.is_sum() { sums.next() } else { singles.next() })).collect(),
    )
}

/// All these take and give (rows, length) integers.
impl proto::Graph {
    fn integer(&mut self, value: u32) -> String {
        self.constant(Element::Integer, &[], [value.into()])
    }

    fn integers(&mut self, values: &[i64]) -> String {
        self.constant(Element::Integer, &[values.len()], values.iter().map(|&it| it as f64))
    }

    fn cast(&mut self, values: &str, element: Element) -> String {
        self.operator("Cast", &[values], [Attribute::of_integer("to", DataType::from(element) as i64)])
    }

    fn with(&mut self, operator: &str, values: &str, other: u32) -> String {
        let other = self.integer(other);
        self.operator(operator, &[values, &other], [])
    }

    fn padded(&mut self, values: &str, [before, after]: [usize; 2], with: u32) -> String {
        let (pads, with) = (self.integers(&[0, before as i64, 0, after as i64]), self.integer(with));
        self.operator("Pad", &[values, &pads, &with], [])
    }

    fn up_to(&mut self, values: &str, end: i64) -> String {
        let [start, end, axis] = [0, end, 1].map(|it| self.integers(&[it]));
        self.operator("Slice", &[values, &start, &end, &axis], [])
    }

    fn look_up(&mut self, keys: &str, mut table: BTreeMap<u32, u32>, otherwise: u32) -> String {
        table.entry(u32::MAX).or_insert(otherwise);
        let attributes = [
            Attribute::of_integers("keys_int64s", table.keys().map(|&it| it.into()).collect()),
            Attribute::of_integers("values_int64s", table.values().map(|&it| it.into()).collect()),
            Attribute::of_integer("default_int64", otherwise.into()),
        ];
        let found = self.operator("LabelEncoder", &[keys], attributes);
        self.last().domain = LEARNING_DOMAIN.to_owned();
        found
    }

    /// Whether each row is empty or one of the `words`.
    fn is_any_of(&mut self, points: &str, words: &[String]) -> String {
        let width = words.iter().map(|word| word.chars().count()).max().unwrap_or(0) + 1;
        let spelled = |word: &str| {
            Vec::from_iter(word.chars().map(|it| u32::from(it).into()).chain(std::iter::repeat(0.0)).take(width))
        };
        let all = words.iter().map(String::as_str).chain([""]).flat_map(spelled);
        let (all, padded) =
            (self.constant(Element::Integer, &[words.len() + 1, width], all), self.padded(points, [0, width], 0));
        let start = self.up_to(&padded, width as i64);
        let start = self.with_integer("Unsqueeze", &start, &[1], 1);
        let same = self.operator("Equal", &[&start, &all], []);
        let same = self.cast(&same, Element::F32);
        let whole = self.operator(
            "ReduceMin",
            &[&same],
            [Attribute::of_integers("axes", vec![2]), Attribute::of_integer("keepdims", 0)],
        );
        let any = self.operator("ReduceMax", &[&whole], [Attribute::of_integers("axes", vec![1])]);
        self.cast(&any, Element::Bool)
    }

    /// Moves the values that are dropped to the end of their row, as `filler`. Also gives how many are left.
    fn without(&mut self, values: &str, is_dropped: &str, filler: u32) -> (String, String) {
        let is_kept = self.operator("Not", &[is_dropped], []);
        let [kept, dropped] = [&is_kept[..], is_dropped].map(|it| self.cast(it, Element::Integer));
        let left = self.with_integer("ReduceSum", &kept, &[1], 1);
        let [early, late] = [kept, dropped].map(|it| self.with_integer("CumSum", &it, &[], 1));
        let (late, filler) = (self.operator("Add", &[&late, &left], []), self.integer(filler));
        let places = self.operator("Where", &[is_dropped, &late, &early], []);
        let (places, moved) =
            (self.with("Sub", &places, 1), self.operator("Where", &[is_dropped, &filler, values], []));
        (self.operator("ScatterElements", &[&moved, &places, &moved], [Attribute::of_integer("axis", 1)]), left)
    }

    /// The symbols that terms are found in, and how many they are.
    fn marked(&mut self, points: &str, symbols: &Symbols) -> (String, String) {
        let ignored = folding::IGNORED.into_iter().flatten().map(|letter| (letter.into(), NOTHING));
        let points = self.padded(points, [1, 0], 0);
        let own = self.look_up(&points, symbols.table().into_iter().chain(ignored).collect(), SPACE);
        let (is_alone, [space, nothing]) =
            (self.with("GreaterOrEqual", &own, symbols.first_alone), [SPACE, NOTHING].map(|it| self.integer(it)));
        let beside = self.operator("Where", &[&is_alone, &space, &nothing], []);
        let [beside, own] = [beside, own].map(|it| self.with_integer("Unsqueeze", &it, &[1], 2));
        let spaced = self.operator("Concat", &[&beside, &own, &beside], [Attribute::of_integer("axis", 2)]);
        let spaced = self.operator("Flatten", &[&spaced], []);
        // The padding in front leaves something to drop, so every row ends in a space.
        let is_nothing = self.with("Equal", &spaced, NOTHING);
        let (words, _) = self.without(&spaced, &is_nothing, SPACE);
        let ended = self.padded(&words, [0, 1], END);
        let (marked, before) = (self.padded(&ended, [1, 0], START), self.padded(&words, [2, 0], START));
        let [is_space, follows_space] = [&marked, &before].map(|it| self.with("Equal", it, SPACE));
        let is_repeated = self.operator("And", &[&is_space, &follows_space], []);
        let (marked, length) = self.without(&marked, &is_repeated, NOTHING);
        (marked, self.cast(&length, Element::F32))
    }

    /// Of each term, and then of one that never comes, since there must be one.
    fn counts(&mut self, marked: &str, terms: &Terms, symbols: &Symbols) -> String {
        let spelled = terms.terms.iter().map(|term| symbols.spell(term)).chain([vec![symbols.unused()]]);
        let mut grams = Vec::from_iter(spelled.zip(0..));
        grams.sort_by_key(|(gram, _)| gram.len());
        let longest = grams[grams.len() - 1].0.len();
        let shorter =
            |length: usize| grams.iter().map(|it| it.0.len() as i64).take_while(|&it| it < length as i64).sum();
        let attributes = [
            Attribute::of_integer("min_gram_length", 1),
            Attribute::of_integer("max_gram_length", longest as i64),
            Attribute::of_integer("max_skip_count", 0),
            Attribute::of_string("mode", "TF"),
            Attribute::of_integers("ngram_counts", (1..=longest).map(shorter).collect()),
            Attribute::of_integers("ngram_indexes", grams.iter().map(|it| it.1).collect()),
            Attribute::of_integers("pool_int64s", grams.iter().flat_map(|it| &it.0).map(|&it| it.into()).collect()),
        ];
        self.operator("TfIdfVectorizer", &[marked], attributes)
    }
}
