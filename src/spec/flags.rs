//! Setting a choice by the name of its flag, from a value as it would be typed.

use super::{
    Choices, HeldOut, Named, Recipe, Target, TestRule, ValidationRule,
    values::{count, duration, each, max_samples, positive, rate, real, reals, switch, whole, wholes},
};
use crate::text::shell_word;

impl Choices {
    /// A switch takes `true`, `false` or nothing.
    pub fn set(&mut self, flag: &str, value: &str) -> Result<(), String> {
        match flag {
            "validation" => self.validation = Some(ValidationRule::Given(HeldOut::File(value.into()))),
            "test" => self.test = Some(TestRule::Given(HeldOut::File(value.into()))),
            "no-balance" => self.balance = Some(!switch(value)?),
            "layers" => self.layers = Some(wholes(value)?),
            "width" => self.width = Some(wholes(value)?),
            "dims" => self.dims = Some(value.parse()?),
            "min-dims" => self.min_dims = Some(value.parse()?),
            "max-dims" => self.max_dims = Some(value.parse()?),
            "architectures" => self.architectures = Some(each(value, |name| Ok(name.trim().to_lowercase()))?),
            "features" => self.features = Some(each(value, |name| Ok(name.trim().to_lowercase()))?),
            "plain" => self.plain = Some(switch(value)?),
            "activations" => self.activations = Some(each(value, str::parse)?),
            "density" => self.density = Some(reals(value)?),
            "max-weights" => self.max_weights = Some(count(value)?),
            "bins" => self.bins = Some(wholes(value)?),
            "learning-rate" => self.learning_rate = Some(reals(value)?),
            "weight-decay" => self.weight_decay = Some(reals(value)?),
            "lasso" => self.lasso = Some(reals(value)?),
            "seed" => self.seed = Some(count(value)?),
            "seeds" => self.seeds = Some(each(value, wholes)?),
            "candidates" => self.candidates = Some(positive(value)?),
            "rounds" => self.rounds = Some(positive(value)?),
            "keep" => self.keep = Some(positive(value)?),
            "ensemble" => self.ensemble = Some(positive(value)?),
            "rank" => self.rank = Some(positive(value)?),
            "time" => self.time = Some(duration(value)?),
            "shard" => self.shard = Some(value.parse()?),
            _ if self.input.set(flag, value)? => {}
            _ => return self.set_stored(flag, value),
        }
        Ok(())
    }

    /// The flags that `settings` may hold. None names a file.
    pub(super) fn set_stored(&mut self, flag: &str, value: &str) -> Result<(), String> {
        match flag {
            "recipe" => self.recipe = Some(Recipe::numbered(value)?),
            "task" => self.task = Some(Named::named(value)?),
            "loss" => self.loss = Some(Named::named(value)?),
            "coverage" => self.coverage = Some(rate(value)?),
            "time-column" => self.time_column = Some(value.to_owned()),
            "early-stopping" => self.early_stopping = Some(switch(value)?),
            "group-copies" => self.group_copies = Some(switch(value)?),
            "no-auto-group" => self.no_auto_group = Some(switch(value)?),
            "refit" => self.refit = Some(switch(value)?),
            "crossover" => self.target = Some(Target::Crossover(real(value)?)),
            "fpr" => self.target = Some(Target::Fpr(rate(value)?)),
            "fnr" => self.target = Some(Target::Fnr(rate(value)?)),
            "cost" => self.target = Some(Target::Cost(real(value)?)),
            "cutoff" => self.target = Some(Target::Cutoff(real(value)?)),
            "rates" => self.rates = Some(Named::named(value)?),
            "confidence" => self.confidence = Some(rate(value)?),
            "validation-fraction" => self.validation = Some(ValidationRule::Fraction(rate(value)?)),
            "folds" => self.validation = Some(ValidationRule::Folds(whole(value)?)),
            "test-fraction" => self.test = Some(TestRule::share(rate(value)?)),
            "calibration-fraction" => self.calibration_fraction = Some(rate(value)?),
            "split" => self.split = Some(Named::named(value)?),
            "group" => self.group = Some(value.to_owned()),
            "split-seed" => self.split_seed = Some(count(value)?),
            "max-samples" => self.max_samples = Some(max_samples(value)?),
            "rank-by" => self.rank_by = Some(Named::named(value)?),
            "epochs" => self.epochs = Some(positive(value)?),
            "batch" => self.batch = Some(positive(value)?),
            "balance" => self.balance = Some(switch(value)?),
            "focus" => self.focus = Some(rate(value)?),
            "block" => self.block = Some(positive(value)?),
            "stop-at" => self.stop_at = Some(real(value)?),
            "patience" => self.patience = Some(positive(value)?),
            "mode" => self.mode = Some(Named::named(value)?),
            "replicas" => self.replicas = Some(positive(value)?),
            "sync-every" => self.sync_every = Some(real(value)?),
            "staleness" => self.staleness = Some(count(value)?),
            _ => return Err("there is no such setting".to_owned()),
        }
        Ok(())
    }
}

/// A flag and its value for a shell. A value that starts with a dash is joined on, or it would be taken for a flag.
pub fn flag_with(flag: &str, value: &str) -> String {
    format!("--{flag}{}{}", if value.starts_with('-') && value != "-" { "=" } else { " " }, shell_word(value))
}
