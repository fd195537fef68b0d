//! What to tell the user about a problem before it is trained on.

use super::Problem;
use crate::{
    notice::Notice,
    spec::{Named, SplitOrder, flag_with},
    text::{counted, shortened},
};

impl Problem {
    /// What reading the samples showed, and whether the validation rows are too few for their figures to mean much.
    pub fn notices(&self) -> Vec<Notice> {
        let cure = if self.folds.len() > 1 { "add samples" } else { "use --folds 5, or add samples" };
        let side = self.validated_on().name();
        let (objective, is_ordered) = (self.spec.objective, self.spec.split.order == SplitOrder::Ordered);
        let (flag, has_timeline) = (objective.guarantee_flag(), self.dataset.timeline.is_some());
        let drift = (objective.is_guarantee() && (is_ordered || has_timeline)).then(|| match has_timeline {
            true => Notice::Note(format!("for later rows, {flag} is estimated by backtests, and is no guarantee")),
            false => Notice::Warning(format!(
                "{flag} assumes that the rows do not change over time, which an ordered split puts in doubt"
            )),
        });
        let notices = self.dataset.notices.iter().cloned().chain(self.task.warnings(&self.truth, side, cure));
        let refit = "with folds every row trains already, so --refit does nothing";
        let refit = (self.spec.refits && !self.refits()).then(|| Notice::Note(refit.to_owned()));
        notices.chain(drift).chain(self.wild_labels()).chain(self.same_days()).chain(refit).collect()
    }

    fn same_days(&self) -> Option<Notice> {
        let (_, input, _) = self
            .encoder
            .target_encodings()
            .filter(|_| !self.spec.recipe.follows_time)
            .find(|(.., means)| means.first_day.is_some() && means.table.iter().any(|&it| it != 0.0))?;
        let name = &self.dataset.schema.inputs[input].name;
        Some(Notice::Warning(format!(
            "the model uses target encoding of the day in {}, so its metrics hold only for days that it has seen; \
             for later days, give {}",
            shortened(name),
            flag_with("time-column", name)
        )))
    }

    fn wild_labels(&self) -> Option<Notice> {
        let (samples, task) = (&self.dataset.samples, &self.task);
        let is_wild = |&row: &usize| task.winsorised(samples.targets[[row, 0]]) != samples.targets[[row, 0]];
        let wild = self.dataset.split.learned().map(|row| row as usize).filter(is_wild);
        let (first, rows) = (samples.origins[wild.clone().min()?], counted(wild.count(), "row"));
        Some(Notice::Warning(format!(
            "the label of {rows}, first of sample {first}, lies far beyond all others; training clips it to the \
             nearest other label. Check it"
        )))
    }
}
