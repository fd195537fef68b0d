//! What a `.bbnet` cannot hold.

use crate::{
    Error, Result,
    encode::{Encoding, Feature},
    math::logit,
    model::Model,
    network::Kind,
    notice::Notice,
    store::bbnet::NO_CUTOFF,
    task::{
        Binary, Task,
        binary::{Scale, least_f32_from},
    },
    text::{exact, listed, quoted},
};

/// Our sigmoid levels off just below this.
const LOWEST_SCORE: f64 = 1e-17;
/// In log-odds.
const COARSE_STEP: f64 = 1e-3;

/// In standard deviations of the label.
const COARSEST_VALUE: f64 = 2e-5;

pub fn check_task(task: &Task, notices: &mut Vec<Notice>) -> Result<()> {
    let what = match task {
        Task::Binary(_) => return Ok(()),
        Task::Multiclass(_) => "many classes, since BBTools has no softmax",
        Task::Regression(task) if task.loss.is_logarithmic() => {
            "--loss poisson, tweedie or gamma, since BBTools has no exponential"
        }
        Task::Regression(task)
            if (task.scale.centre + task.offset).abs() * f64::from(f32::EPSILON) > COARSEST_VALUE * task.scale.unit =>
        {
            "a label that lies so far from zero, since it computes in 32 bits"
        }
        Task::Regression(task) => {
            let warning = "a .bbnet gives the value alone; .onnx and .c give its interval and quantiles too";
            notices.extend(
                (task.reach.is_some() || !task.quantiles.is_empty()).then(|| Notice::Warning(warning.to_owned())),
            );
            return Ok(());
        }
    };
    Err(Error::failure(format!("a .bbnet cannot hold {what}")).cure("Export to .onnx or .c."))
}

pub fn check_networks(model: &Model) -> Result<()> {
    let architectures = || model.members.iter().map(|member| &member.network.architecture);
    let generated = listed(model.encoder.generated_names(&model.schema).iter().map(|name| quoted(name)));
    let what = match architectures().flat_map(|it| &it.layers).find(|layer| layer.kind != Kind::PLAIN) {
        Some(layer) => format!("{} layers", layer.kind),
        None if model.trees.is_some() => "boosted trees".to_owned(),
        None if !generated.is_empty() => format!("generated features: {generated}"),
        None if architectures().flat_map(|it| &it.features).any(|it| matches!(it, Feature::Periodic { .. })) => {
            "a periodic embedding".to_owned()
        }
        None if architectures().any(|it| it.has_log_link()) => "a log link".to_owned(),
        None if model.encoder.timeline().is_some_and(|(input, _)| !model.schema.inputs[input].kind.is_date()) => {
            return Err(Error::failure("a .bbnet cannot hold a numeric timeline")
                .cure("Export to .onnx or .c, or train again with --no-timeline."));
        }
        None => return Ok(()),
    };
    Err(Error::failure(format!("a .bbnet cannot hold {what}"))
        .cure("Export to .onnx or .c, or train again with --plain."))
}

pub fn check_columns(model: &Model) -> Result<()> {
    let refuse = |what: &str, cure: &str, is_refused: fn(&Encoding) -> bool| {
        let columns = model.schema.inputs.iter().zip(&model.encoder.columns);
        let names = listed(columns.filter(|(_, encoding)| is_refused(encoding)).map(|(input, _)| quoted(&input.name)));
        if names.is_empty() {
            return Ok(());
        }
        Err(Error::failure(format!("a .bbnet cannot hold {what}: {names}"))
            .cure(format!("Export to .onnx or .c, or {cure}.")))
    };
    refuse("text or sparse columns", "train again with --plain", |encoding| {
        matches!(encoding, Encoding::Ragged { .. })
    })?;
    refuse("text columns", "train again with --ignore for those columns", |encoding| {
        matches!(encoding, Encoding::Category { .. })
    })?;
    refuse(
        "columns with missing cells",
        "fill the cells in and train again",
        |encoding| matches!(encoding, Encoding::Number(scaling) if scaling.marks_missing),
    )
}

/// The value of `##ctf`. Unlike our own cutoff, it applies after the last activation.
pub fn cutoff(task: &Binary, notices: &mut Vec<Notice>) -> Result<Option<f64>> {
    let Some(score) = task.cutoff.map(|cutoff| cutoff.score) else { return Ok(None) };
    let rounded = least_f32_from(score);
    let refuse = |why: &str| {
        Err(Error::failure(format!("a .bbnet cannot hold the cutoff {}: {why}", exact(score)))
            .cure("Export to .onnx or .c, or choose another cutoff with `seedscan calibrate`."))
    };
    match task.scale {
        Scale::LogOdds if rounded >= 1.0 => return refuse("it rounds to 1"),
        Scale::LogOdds if score < LOWEST_SCORE => return refuse("it rounds to 0"),
        Scale::LogOdds if logit(rounded.into()) - logit(rounded.next_down().into()) > COARSE_STEP => {
            notices.push(Notice::Warning(format!(
                "scores as near 1 as the cutoff {rounded} are coarse in a .bbnet, so rows close to it may change \
                 sides; .onnx and .c decide before the sigmoid"
            )));
        }
        Scale::Raw if f64::from(rounded) == NO_CUTOFF => return refuse("there it means that none was chosen"),
        Scale::Raw if !rounded.is_finite() => return refuse("it is too large"),
        Scale::LogOdds | Scale::Raw => {}
    }
    // A cutoff that was typed or imported keeps its few digits.
    let is_short = (score as f32).to_string().parse() == Ok(score);
    Ok(Some(if is_short { score } else { rounded.into() }))
}
