//! The tables with which `cells/bags.c` reads text and sparse rows.

use super::constants::Constants;
use crate::{
    encode::BagSource,
    export::symbols::{END, SPACE, START, Symbols},
    math::halves::Halves,
    model::Model,
    ragged::{Vocabulary, folding},
};

pub const INTERFACE: &str = include_str!("bags.h");
pub const FUNCTIONS: &str = include_str!("cells/bags.c");
/// Those of the two structures, without their pointers.
const BAG_BYTES: usize = 20;
const SLOT_BYTES: usize = 8;

/// One input's, in the order of `struct seedscan_bag`. Its terms are sorted, for a binary search.
#[derive(Default)]
struct Tables {
    lists: [Vec<u32>; 5],
    /// The model's place for each term.
    order: Vec<usize>,
    first_alone: u32,
    longest: usize,
}

const LISTS: [&str; 5] = ["point", "point_symbol", "symbol", "end", "index"];

impl Tables {
    fn of(vocabulary: &Vocabulary) -> Self {
        let mut order = Vec::from_iter(0..vocabulary.len());
        match vocabulary {
            Vocabulary::Text(terms) => {
                let symbols = Symbols::of(terms);
                let spelled = Vec::from_iter(terms.terms.iter().map(|term| symbols.spell(term)));
                order.sort_by_key(|&term| &spelled[term]);
                let (mut all, mut ends, (points, own)) = (Vec::new(), vec![0], symbols.table().into_iter().unzip());
                for &term in &order {
                    all.extend(&spelled[term]);
                    ends.push(all.len() as u32);
                }
                let longest = spelled.iter().map(Vec::len).max().unwrap_or(0);
                Self { lists: [points, own, all, ends, Vec::new()], order, first_alone: symbols.first_alone, longest }
            }
            Vocabulary::Sparse(columns) => {
                order.sort_by_key(|&term| columns.indices[term]);
                let mut lists = <[Vec<u32>; 5]>::default();
                lists[4] = order.iter().map(|&term| columns.indices[term]).collect();
                Self { lists, order, ..Self::default() }
            }
            Vocabulary::RawText | Vocabulary::RawSparse(_) => Self::default(),
        }
    }
}

/// Gives the definitions that [`INTERFACE`] needs.
pub fn add(model: &Model, constants: &mut Constants) -> String {
    let all = Vec::from_iter(model.schema.ragged_inputs().map(|(input, it)| (input, Tables::of(it))));
    let largest = |list: usize| all.iter().flat_map(|(_, it)| &it.lists[list]).max().copied().unwrap_or(0);
    let sizes =
        [0, 1, 2, 3, 4].map(|list| (u32::BITS - largest(list).leading_zeros()).next_power_of_two().max(8) as usize);
    let mut bags = Vec::new();
    for (input, Tables { lists, order, first_alone, .. }) in &all {
        for ((list, name), bits) in lists.iter().zip(LISTS).zip(sizes) {
            let items = list.iter().chain(list.is_empty().then_some(&0)).map(u32::to_string);
            constants.add(&format!("seedscan_{name} seedscan_{name}_{input}"), bits / 8, items);
        }
        let mut slots = Vec::new();
        for (place, (_, feature)) in
            (model.schema.inputs.len()..).zip(model.encoder.bag_features()).filter(|it| it.1.0 == *input)
        {
            slots.push(match feature.source {
                BagSource::Length => format!("{{NULL, {place}, SEEDSCAN_LENGTH}}"),
                BagSource::Term(term) => {
                    format!("{{NULL, {place}, {}}}", order.iter().take_while(|&&it| it != term as usize).count())
                }
                BagSource::Component | BagSource::Score { .. } => {
                    let weights = order.iter().map(|&term| feature.weights.get(term).copied().unwrap_or(0.0));
                    let Halves { exponent, bits } = Halves::nearest(&Vec::from_iter(weights.chain([0.0])));
                    constants.add(&format!("uint16_t seedscan_weights_{place}"), 2, bits.iter().map(u16::to_string));
                    format!("{{seedscan_weights_{place}, {place}, {exponent}}}")
                }
            });
        }
        let counts = format!("{input}, {}, {}, {}, {first_alone}", slots.len(), order.len(), lists[0].len());
        constants.add(
            &format!("struct seedscan_slot seedscan_slots_{input}"),
            SLOT_BYTES,
            slots.into_iter().chain(["{NULL, 0, 0}".to_owned()]),
        );
        bags.push(format!(
            "{{{}, seedscan_slots_{input}, {counts}}}",
            LISTS.map(|name| format!("seedscan_{name}_{input}")).join(", ")
        ));
    }
    constants.add("struct seedscan_bag seedscan_bags", BAG_BYTES, bags);
    let ignored = folding::IGNORED.into_iter().flat_map(|range| [*range.start(), *range.end()]);
    constants.add("uint32_t seedscan_ignored", 4, ignored.map(|it| u32::from(it).to_string()));
    let most = |size: fn(&Tables) -> usize| all.iter().map(|(_, it)| size(it)).max().unwrap_or(0);
    let numbers = [
        ("MOST_TERMS", most(|it| if it.first_alone > 0 { it.order.len() } else { 0 })),
        ("LONGEST_TERM", most(|it| it.longest)),
        ("SPACE", SPACE as usize),
        ("START", START as usize),
        ("END", END as usize),
    ];
    let types = LISTS.iter().zip(sizes).map(|(name, bits)| format!("typedef uint{bits}_t seedscan_{name};\n"));
    super::macros(numbers.into_iter().map(|(name, value)| (name, value.to_string()))) + &String::from_iter(types)
}
