//! BBTools' shares of activations, as the nearest `--activations`.

use super::{keys::Key, settings::Settings};
use crate::{Result, math::Activation};

/// A setting changes its own share, and leaves the rest of these.
const USUAL_SHARES: [(Activation, f64); 4] =
    [(Activation::Sigmoid, 0.6), (Activation::Tanh, 0.4), (Activation::Msig, 0.02), (Activation::Rslog, 0.02)];
/// From this part of the cells, one activation is nearer than `mixed`.
const NEARLY_ALL: f64 = 0.9;

/// `None` if no share is given.
pub fn choice(settings: &mut Settings) -> Result<Option<&'static str>> {
    let (mut shares, mut given) = (Vec::new(), Vec::new());
    for activation in Activation::ALL {
        let setting = settings.take(Key::Share(activation));
        let usual = USUAL_SHARES.iter().find(|usual| usual.0 == activation).map_or(0.0, |usual| usual.1);
        let share = setting.as_ref().map_or(Ok(usual), |setting| setting.number())?;
        shares.extend((share > 0.0).then_some((activation, share)));
        given.extend(setting);
    }
    if given.is_empty() {
        return Ok(None);
    }
    if shares.is_empty() {
        let named = settings.take(Key::DefaultActivation).map(|setting| {
            setting.parse(|name| Key::activation(&name.to_lowercase()).ok_or_else(|| "give an activation".to_owned()))
        });
        return Ok(Some(named.transpose()?.unwrap_or(Activation::Sigmoid).name()));
    }
    if shares.len() > 1 {
        let reason = "the other activations keep their shares, and the mix of activations here is fixed";
        given.iter().for_each(|setting| settings.drop(setting, reason));
    }
    let total: f64 = shares.iter().map(|(_, share)| share).sum();
    let main = shares.iter().find(|(_, share)| share / total >= NEARLY_ALL);
    Ok(Some(main.map_or("mixed", |(activation, _)| activation.name())))
}
