//! Columns of text.

use crate::support::{Folder, edited, number, rows, uniform};

const FLAGS: &str = "--candidates 4 --width 8..16 --epochs 9 --model m.json -o r.csv";
/// Words for the positive class, for the negative one, and for neither.
type Language = [&'static str; 3];
const ENGLISH: Language = [
    "excellent wonderful delightful superb",
    "terrible dreadful awful broken",
    "kettle parcel arrived yesterday with handle green large lid water and the box very",
];

/// A `review` of six words, one of which gives the label away unless that `is_random`.
fn reviews(rows: usize, seed: u64, language: Language, space: &str, is_random: bool) -> String {
    let (mut draw, words) = (uniform(seed), language.map(|words| Vec::from_iter(words.split(' '))));
    let line = |_| {
        let (class, place) = (usize::from(draw() < 0.5), (draw() * 5.99) as usize);
        let word = |at: usize| {
            let list = &words[if at == place { class } else { 2 }];
            list[(draw() * (list.len() as f64 - 0.01)) as usize]
        };
        let review = Vec::from_iter((0..6).map(word)).join(space);
        format!("{review},{:.3},{}\n", draw(), if is_random { usize::from(draw() < 0.5) } else { 1 - class })
    };
    "review,price,label\n".to_owned() + &String::from_iter((0..rows).map(line))
}

fn trained(language: Language, space: &str) -> Folder {
    let folder = Folder::new();
    folder.write("s.csv", reviews(600, 1, language, space, false));
    folder.write("new.csv", reviews(400, 2, language, space, false));
    folder.ok(&format!("scan s.csv {FLAGS}")).says("1 text");
    folder
}

fn auc(folder: &Folder, model: &str, file: &str) -> f64 {
    number(&folder.ok(&format!("evaluate {model} {file}")).row(), "auc")
}

fn role(folder: &Folder, values: impl Iterator<Item = String>, flags: &str) -> String {
    let lines = values.enumerate().map(|(row, value)| format!("{value},{},{}\n", row * row % 17, row % 2));
    folder.write("t.csv", "note,x,label\n".to_owned() + &String::from_iter(lines));
    let profile: serde_json::Value =
        serde_json::from_str(&folder.ok(&format!("inspect t.csv --json {flags}")).out).unwrap();
    profile["columns"][0]["role"].as_str().unwrap().to_owned()
}

#[test]
fn words_count_in_any_script() {
    let languages = [
        (ENGLISH, "|"),
        (["réussi génial agréable", "cassé déçu médiocre", "thé reçu hier très élevé côté fenêtre été déjà là"], " "),
        (["很好 满意 喜欢", "糟糕 失望 退货", "水壶 包裹 昨天 到了 绿色 盖子 盒子 这个 我们 非常"], ""),
        (["ดีมาก ชอบเลย", "แย่จัง เสียใจ", "สินค้า เมื่อวาน กล่อง สีเขียว ขนาด ราคา ร้านค้า จัดส่ง"], ""),
        (["👍 😍 ❤️", "👎 😡 💔", ENGLISH[2]], " "),
    ];
    for (language, space) in languages {
        assert!(auc(&trained(language, space), "m.json", "new.csv") > 0.99, "{language:?}");
    }
}

#[test]
fn case_accents_and_punctuation_make_no_difference_and_a_typo_little() {
    let folder = trained(ENGLISH, " ");
    let respelled = |change: fn(&str) -> String| {
        let table = edited(&folder.read("new.csv"), |line, cells| {
            cells[0] = if line > 0 { change(&cells[0]) } else { cells[0].clone() }
        });
        folder.write("other.csv", table);
    };
    respelled(|text| text.replace('e', "e\u{301}").replace('a', "à").replace(' ', "; ").to_uppercase());
    assert_eq!(folder.ok("predict m.json other.csv").out, folder.ok("predict m.json new.csv").out);
    respelled(|text| Vec::from_iter(text.split(' ').map(|word| format!("x{}", &word[1..]))).join(" "));
    assert!(auc(&folder, "m.json", "other.csv") > 0.95);
}

#[test]
fn empty_unknown_and_huge_cells_get_scores() {
    let folder = trained(ENGLISH, " ");
    let (huge, long_word) = ("superb kettle ".repeat(80_000), "ab".repeat(500_000));
    let odd = format!(",1,1\nNA,1,1\n…,1,0\nжурнал,1,0\n{huge},1,1\n{long_word},1,0\n");
    folder.write("odd.csv", format!("review,price,label\n{odd}"));
    let scores = Vec::from_iter(folder.ok("predict m.json odd.csv").rows().iter().map(|row| number(row, "score")));
    assert!(scores.len() == 6 && scores[0] == scores[1] && scores[2] == scores[3], "{scores:?}");
    folder.write("s.csv", folder.read("s.csv") + &odd.repeat(5));
    folder.ok(&format!("scan s.csv {FLAGS}"));
    assert!(auc(&folder, "m.json", "new.csv") > 0.99 && folder.read("m.json").len() < 300_000);
}

#[test]
fn random_labels_leave_the_expected_auc_at_chance() {
    let folder = Folder::new();
    let of_seed = |seed| {
        // Each row has words of its own too, which a leak would learn by heart.
        let own = |line: usize, cells: &mut Vec<String>| {
            cells[0] += &format!(" w{} v{}", line % 97, line % 89).repeat(line.min(1))
        };
        folder.write("s.csv", edited(&reviews(600, seed, ENGLISH, " ", true), own));
        folder.ok(&format!("scan s.csv {FLAGS}")).says("not significantly better");
        assert_eq!(folder.json("m.json")["history"]["expectation"]["expected"]["auc"], 0.5);
        number(&rows(&folder.read("r.csv"))[0], "auc")
    };
    let best = (1..=4).map(of_seed).sum::<f64>() / 4.0;
    assert!(best < 0.56, "{best}");
}

#[test]
fn a_term_needs_five_rows_of_different_groups() {
    let folder = Folder::new();
    let marked = |line: usize, cells: &mut Vec<String>| {
        cells.push(if line == 0 { "who".to_owned() } else { format!("p{}", line / 8) });
        cells[0] += match line {
            100 | 200 | 300 | 400 => " zyxqj ж",
            16..24 => " ξξξ",
            110 | 210 | 310 | 410 | 510 => " fivefold",
            _ => "",
        };
    };
    folder.write("s.csv", edited(&reviews(600, 1, ENGLISH, " ", false), marked));
    let ran = folder.ok(&format!("scan s.csv --group who --report r.html {FLAGS}"));
    let input = folder.json("m.json")["schema"]["inputs"][0].to_string();
    assert!(input.contains(" fivefold ") && !input.contains(['z', 'q', 'j', 'ж', 'ξ']), "{input}");
    assert!(!(folder.read("r.html") + &ran.err + &folder.ok("inspect s.csv").out).contains("zyxqj"));
}

#[test]
fn codes_addresses_names_and_plain_categories_are_no_text() {
    let (folder, mut draw) = (Folder::new(), uniform(1));
    let mut letters = |from: &str, count: usize| {
        String::from_iter((0..count).map(|_| from.as_bytes()[(draw() * (from.len() as f64 - 0.01)) as usize] as char))
    };
    let (small, given) = ("abcdefghijklmnopqrstuvwxyz", ["Maria", "Wei", "Ahmed", "Quill", "Odo"]);
    assert_eq!(role(&folder, (0..3_000).map(|_| letters("0123456789abcdef", 12)), ""), "ignored");
    assert_eq!(role(&folder, (0..3_000).map(|_| letters(small, 3) + "-" + &letters(small, 3)), ""), "ignored");
    assert_eq!(
        role(&folder, (0..500).map(|row| format!("{}.{}@example.com", given[row % 5], letters(small, 6))), ""),
        "ignored"
    );
    assert_eq!(role(&folder, (0..500).map(|row| format!("{} {}", given[row % 5], letters(small, 6))), ""), "ignored");
    assert_eq!(role(&folder, (0..500).map(|row| format!("Store {}", row % 50)), ""), "category");
    assert_eq!(role(&folder, (0..500).map(|row| format!("Store {}", row % 50)), "--text note"), "text");
    assert_eq!(role(&folder, (0..500).map(|row| (row * 7).to_string()), "--text note"), "text");
    let titles = || {
        (0..500).map(|row| {
            format!(
                "{} {}",
                ["senior", "junior", "chief", "deputy", "acting"][row % 5],
                ENGLISH[2].split(' ').nth(row % 7).unwrap()
            )
        })
    };
    assert_eq!(role(&folder, titles(), ""), "text");
    assert_eq!(role(&folder, titles(), "--categorical note"), "category");
    folder.fails("inspect t.csv --text note --categorical note", 1, "another use");
}

#[test]
fn a_repeated_value_keeps_its_worth_as_a_category() {
    // The label is the parity of two words, which neither tells alone.
    let (folder, words) = (Folder::new(), Vec::from_iter(ENGLISH[2].split(' ').take(6)));
    let line = |row: usize| format!("{} of {},{}\n", words[row % 6], words[row / 6 % 6], (row + row / 6) % 2);
    folder.write("s.csv", "title,label\n".to_owned() + &String::from_iter((0..720).map(line)));
    folder.ok(&format!("scan s.csv {FLAGS}")).says("1 text");
    assert!(auc(&folder, "m.json", "s.csv") > 0.99);
}

#[test]
fn numbers_and_many_classes_are_learned_too() {
    let folder = Folder::new();
    let class =
        |text: &str| [ENGLISH[0], ENGLISH[1]].join(" ").split(' ').position(|word| text.contains(word)).unwrap();
    for (prefix, figure) in [("c", "accuracy"), ("1.", "r2")] {
        for (name, seed) in [("s.csv", 1), ("new.csv", 2)] {
            let label = |line: usize, cells: &mut Vec<String>| {
                cells[2] = if line == 0 { "label".into() } else { format!("{prefix}{}", class(&cells[0])) }
            };
            folder.write(name, edited(&reviews(600, seed, ENGLISH, " ", false), label));
        }
        folder.ok(&format!("scan s.csv {FLAGS} {}", if prefix == "c" { "" } else { "--task regression" }));
        assert!(number(&folder.ok("evaluate m.json new.csv").row(), figure) > 0.95, "{figure}");
    }
}

#[test]
fn a_text_is_explained_as_one_column_and_by_its_terms() {
    let folder = trained(ENGLISH, " ");
    let importance = folder.ok("explain m.json new.csv --terms t.csv --effects e.csv").rows();
    assert!(importance.len() == 2 && importance[0]["column"] == "review");
    assert!(folder.ok("predict m.json new.csv --reasons 1").rows().iter().all(|row| row["reason_1"] == "review"));
    assert!(folder.read("t.csv").starts_with("column,term,effect\n") && !folder.read("e.csv").contains("review"));
    let terms = rows(&folder.read("t.csv"));
    let effect = |term: &str| number(terms.iter().find(|row| row["term"] == term).unwrap(), "effect");
    let neutral = effect("kettle").abs();
    assert!(effect("superb") > 3.0 * neutral && effect("dreadful") < -3.0 * neutral);
    Folder::with_model().fails("explain m.json new.csv --terms t.csv", 2, "--terms is for a model of text");
}

#[test]
fn other_words_are_drift() {
    let folder = trained(ENGLISH, " ");
    assert!(number(&folder.ok("drift m.json new.csv").row(), "drift") < 0.1);
    folder.write(
        "other.csv",
        reviews(400, 2, ["gut", "schlecht", "der Kessel kam gestern mit einem Deckel"], " ", false),
    );
    let drift = folder.ok("drift m.json other.csv").row();
    assert!(drift["column"] == "review" && number(&drift, "drift") > 0.7, "{drift:?}");
    folder.ok("predict m.json other.csv").says("drifted");
}

#[test]
fn seeds_draw_encodings_and_a_ranking_rebuilds_the_model_on_any_machine() {
    let folder = trained(ENGLISH, " ");
    let model = folder.read("m.json");
    folder.ok("train s.csv --from r.csv --ensemble 4 --model again.json --threads 1");
    let mut scalar = folder.command(&format!("scan s.csv {FLAGS} --threads 3"));
    assert!(scalar.env("SEEDSCAN_SIMD", "scalar").output().unwrap().status.success());
    assert!(folder.read("again.json") == model && folder.read("m.json") == model);
    let ranking = folder.ok("scan s.csv --seeds 100..115 --epochs 1 --width 8").rows();
    for encoding in ["linear", "svd", "terms", "svd+terms"] {
        assert!(ranking.iter().any(|row| row["text_encoding"] == encoding), "{encoding}");
    }
    folder.fails("calibrate m.json s.csv --model c.json", 1, "trained or ranked on these samples");
    folder.ok("train new.csv --init m.json --epochs 2 --model more.json");
    assert!(auc(&folder, "more.json", "s.csv") > 0.99);
}

#[test]
fn a_student_keeps_the_terms_that_matter() {
    let folder = trained(ENGLISH, " ");
    let student = folder.ok("shrink m.json s.csv --max-weights 80 --model small.json").row();
    assert!(number(&student, "model_weights") <= 80.0 && auc(&folder, "small.json", "new.csv") > 0.99);
    assert!(folder.json("small.json")["schema"]["inputs"][0]["terms"].as_array().unwrap().len() < 80);
    folder.ok("evaluate small.json s.csv").says("optimistic");
}

#[test]
fn plain_leaves_text_out_so_that_a_bbnet_holds_the_model() {
    let folder = trained(ENGLISH, " ");
    folder.fails("export m.json -o m.bbnet", 1, "--plain");
    folder.ok(&format!("scan s.csv --plain {FLAGS}")).says("left out review");
    folder.ok("train s.csv --from r.csv --model again.json");
    folder.ok("export again.json -o m.bbnet");
}

#[test]
fn texts_beyond_the_room_of_a_dictionary_are_learned() {
    // Each of many columns of categories gets a small share of the room.
    let (folder, padding) = (Folder::new(), " - ".repeat(400));
    let wide = |line: usize, cells: &mut Vec<String>| {
        cells[0] += if line > 0 { &padding } else { "" };
        cells.splice(1..1, (0..1_000).map(|column| if line == 0 { format!("c{column}") } else { "a".to_owned() }));
    };
    folder.write("s.csv", edited(&reviews(600, 1, ENGLISH, " ", false), wide));
    assert!(!folder.ok("inspect s.csv").out.contains("600 values"));
    folder.ok(&format!("scan s.csv {FLAGS}"));
    assert!(number(&rows(&folder.read("r.csv"))[0], "auc") > 0.99);
    folder.ok("evaluate m.json s.csv").says("trained or ranked on these samples (600 of the 600");
}
