//! Sets of classes that grow where the scores are spread out: adaptive prediction sets (Romano, Sesia and Candès, 2020).

/// The classes from the likeliest down, each with half its score plus the scores of those after it. The method draws
/// that half at random; a fixed one keeps a row's set the same every time. The likeliest has 1, so no set is empty.
pub fn tails(scores: &[f64]) -> Vec<(usize, f64)> {
    let mut classes: Vec<(usize, f64)> = scores.iter().copied().enumerate().collect();
    classes.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut after = 0.0;
    for (place, (_, value)) in classes.iter_mut().enumerate().rev() {
        (*value, after) = (if place == 0 { 1.0 } else { after + *value / 2.0 }, after + *value);
    }
    classes
}

pub fn set(scores: &[f64], least_tail: f64) -> Vec<usize> {
    tails(scores).into_iter().take_while(|&(_, tail)| tail >= least_tail).map(|(class, _)| class).collect()
}

/// Joined by `|`. A bar in a name gets a backslash, and then so do that name's own backslashes.
pub fn text(set: &[usize], classes: &[String]) -> String {
    let escaped = |name: &String| match name.contains('|') || name.ends_with('\\') {
        true => name.replace('\\', r"\\").replace('|', r"\|"),
        false => name.clone(),
    };
    set.iter().map(|&class| escaped(&classes[class])).collect::<Vec<_>>().join("|")
}
