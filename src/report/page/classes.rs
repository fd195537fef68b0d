//! Charts of one model's errors among many classes.

use maud::{Markup, html};

use super::{
    chart::{Axis, Chart},
    figure,
};
use crate::{
    task::{Multiclass, Scored, multiclass},
    text::{exact, percent, readable, rounded, shortened},
};

const MOST_CLASSES: usize = 10;
const BANDS: usize = 10;

/// `rows` names them, as in "921 test rows".
pub fn charts(task: &Multiclass, scored: &Scored, rows: &str) -> Markup {
    html! {
        @if task.classes.len() <= MOST_CLASSES {
            (figure("Confusion matrix", matrix(task, scored), html! { "Each row is a true class, and each column a predicted class." }))
        }
        (figure("The hardest classes", hardest(task, scored), html! {
            "On the " (rows) ": the classes that are most often missed, and what each is most often confused with."
        }))
        (figure("Calibration", reliability(task, scored), html! {
            "The same rows, in deciles of the predicted class's score. Calibrated probabilities lie on the diagonal."
        }))
    }
}

fn matrix(task: &Multiclass, Scored { outputs, truth }: &Scored) -> Markup {
    let counts = multiclass::confusion(outputs, truth, task.classes.len());
    html! {
        .scroll {
            table.matrix.many {
                tr { th {} @for class in task.classes.iter() { th { (shortened(class)) } } }
                @for (place, (class, counts)) in task.classes.iter().zip(counts).enumerate() {
                    tr {
                        th { (shortened(class)) }
                        @for (column, count) in counts.into_iter().enumerate() { td.right[column == place] { (readable(&exact(count))) } }
                    }
                }
            }
        }
    }
}

fn hardest(task: &Multiclass, Scored { outputs, truth }: &Scored) -> Markup {
    let counts = multiclass::confusion(outputs, truth, task.classes.len());
    let summary = |(class, counts): (usize, &Vec<f64>)| {
        let all = Some(counts.iter().sum::<f64>()).filter(|&all| all > 0.0)?;
        let wrong = (0..counts.len()).filter(|&other| other != class && counts[other] > 0.0);
        Some((class, all, counts.get(class)? / all, wrong.min_by(|&a, &b| counts[b].total_cmp(&counts[a]))))
    };
    let mut classes: Vec<_> = counts.iter().enumerate().filter_map(summary).collect();
    classes.sort_by(|a, b| a.2.total_cmp(&b.2));
    let name = |class: usize| shortened(&task.classes[class]);
    html! {
        .scroll { table.words {
            tr { th { "class" } th { "rows" } th { "right" } th { "taken for" } }
            @for &(class, all, right, taken_for) in classes.iter().take(MOST_CLASSES) {
                tr {
                    td { (name(class)) } td { (rounded(all)) } td { (percent(right)) }
                    td { @if let Some(other) = taken_for { (name(other)) " (" (percent(counts[class][other] / all)) ")" } }
                }
            }
        } }
    }
}

fn reliability(task: &Multiclass, Scored { outputs, truth }: &Scored) -> Markup {
    let outcome = |(row, outputs): (usize, &[f32])| {
        let (best, class) = (multiclass::best(outputs), truth.targets[row] as usize);
        [multiclass::scores(outputs)[best], f64::from(best == class), truth.weight(row) * truth.inflation(class)]
    };
    let mut rows: Vec<[f64; 3]> = outputs.chunks(task.classes.len()).enumerate().map(outcome).collect();
    rows.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mean = |band: &[[f64; 3]], part: usize| {
        band.iter().map(|row| row[part] * row[2]).sum::<f64>() / band.iter().map(|row| row[2]).sum::<f64>()
    };
    let bands: Vec<_> = rows.chunks(rows.len().div_ceil(BANDS)).map(|band| (mean(band, 0), mean(band, 1))).collect();
    let share = |title| Axis::linear(title, 0.0, 1.0, percent);
    let chart = Chart { x: share("score of the predicted class"), y: share("share that is right") };
    chart.draw(
        "Calibration",
        html! {
            (chart.line("guide", [(0.0, 0.0), (1.0, 1.0)]))
            (chart.line("curve", bands.iter().copied()))
            @for &(score, right) in &bands {
                (chart.dot("chosen", (score, right), 3.5, &format!("score {}, right {}", percent(score), percent(right))))
            }
        },
    )
}
