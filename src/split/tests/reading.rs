//! Reading new files the way a model does.

use super::*;

const ROW: [Option<f32>; 2] = [Some(2.5), Some(1.0)];

fn schema_of(header: &str) -> Schema {
    let row = |row: usize| {
        format!("p{row},{}.5,{},{}", row % 7, ["Chur", "Bern"][row % 2], ["well", "well", "sick"][row % 3])
    };
    table(header, 60, row).dataset().schema
}

fn named() -> Schema {
    schema_of("id,dose,town,state")
}

fn read(schema: &Schema, text: &str, options: &InputSpec, wanted: Wanted) -> Result<(Vec<Chunk>, Profile)> {
    let file = File::of(text);
    let mut reader = Reader::open(&Source::files([file.path()]), schema, options, wanted)?;
    let chunks = std::iter::from_fn(|| reader.next_chunk(2).transpose()).collect::<Result<_>>()?;
    Ok((chunks, reader.finish()))
}

fn inputs(schema: &Schema, text: &str) -> Result<Vec<Option<f32>>> {
    let (chunks, _) = read(schema, text, &InputSpec::default(), Wanted::Inputs { copy: Vec::new() })?;
    Ok(cells(chunks.iter().flat_map(|chunk| &chunk.inputs.cells)))
}

#[test]
fn columns_are_found_by_name_in_any_order_and_case() {
    for text in ["id,dose,town,state\np,2.5,Bern,well\n", "TOWN;other;Dose\nBern;x;2,5\n", ",dose,town\n0,2.5,Bern\n"] {
        assert_eq!(inputs(&named(), text).unwrap(), ROW, "{text}");
    }
    assert_fails(inputs(&named(), "dose,place\n2.5,Bern\n"), &["lacks the column town", "dose, place"]);
}

#[test]
fn without_a_header_columns_are_found_by_position() {
    for schema in [named(), schema_of("")] {
        for text in ["p,2.5,Bern,well\n", "p,2.5,Bern\n", "2.5,Bern\n"] {
            assert_eq!(inputs(&schema, text).unwrap(), ROW, "{text}");
        }
        assert_fails(inputs(&schema, "1,2,3,4,5,6\n"), &["6 columns", "position"]);
    }
}

#[test]
fn no_row_is_dropped_but_padding_at_the_end() {
    let text = "dose,town,state\n,,\n2.5,Bern,\n\n#N/A,,unheard of\n,,\n";
    assert_eq!(inputs(&named(), text).unwrap(), [[None; 2], ROW, [None; 2]].concat());
    assert_eq!(inputs(&named(), ",\n2.5,Bern\n").unwrap(), [[None; 2], ROW].concat());
}

#[test]
fn in_one_column_an_inner_blank_line_is_a_missing_cell() {
    let schema = labelled(40, |row| row % 2 == 0).dataset().schema;
    assert_eq!(inputs(&schema, "x\n\n1\n\n\n2\n\n").unwrap(), [None, Some(1.0), None, None, Some(2.0)]);
    assert_eq!(inputs(&schema, "1\r\n\r\n2\r\n\"\"\r\n").unwrap(), [Some(1.0), None, Some(2.0), None]);
    assert_eq!(inputs(&schema, "x\n1,5\n2,25\n").unwrap(), [Some(1.5), Some(2.25)]);
}

#[test]
fn a_first_row_of_known_values_is_a_sample() {
    let row = |row: usize| {
        format!("{},{},{}", ["a", "b"][row % 2], ["x", "z"][row / 2 % 2], ["target", "decoy"][row / 4 % 2])
    };
    let schema = table("", 40, row).dataset().schema;
    assert_eq!(inputs(&schema, "a,x\n").unwrap().len(), 2);
    assert_eq!(inputs(&schema, "a,x,target\n").unwrap().len(), 2);
    assert_eq!(inputs(&schema, "a,x\nb,z\nb,z\n").unwrap().len(), 6);
}

#[test]
fn a_first_row_of_numbers_is_a_header_only_if_it_names_the_inputs() {
    let with_header =
        |header| table(header, 40, |row| format!("{0}.5,{0}.25,{0}.75,{1}", row % 7, row % 2)).dataset().schema;
    let years = with_header("2019,2020,2021,sick");
    assert_eq!(inputs(&years, "2021,2020,2019\n3,2,1\n").unwrap(), [1.0, 2.0, 3.0].map(Some));
    assert_eq!(inputs(&years, "1,2,3\n4,5,6\n").unwrap().len(), 6);
    assert_eq!(inputs(&with_header("0,1,2,3"), "0,1,2\n3,4,5\n").unwrap().len(), 3);
    assert_fails(inputs(&with_header(""), "0,1,2\n3,4,5\n"), &["--header or --no-header"]);
}

#[test]
fn unseen_categories_share_a_code_and_are_counted() {
    let text = "id,dose,town\n\"a,b\",1,Thun\nc,1,bern\nd,1,Chur\n";
    let (chunks, reading) =
        read(&named(), text, &InputSpec::default(), Wanted::Inputs { copy: vec!["ID".into()] }).unwrap();
    assert_eq!(cells(chunks.iter().flat_map(|chunk| chunk.inputs.column(1))), [2.0, 2.0, 0.0].map(Some));
    let copied = |chunk: usize| chunks[chunk].copied.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>();
    assert_eq!((copied(0), copied(1)), (vec!["a,b", "c"], vec!["d"]));
    assert!(warns(&reading.notices, "2 cells in town"));
}

#[test]
fn truth_values_and_codes_are_known_as_other_programs_save_them() {
    let file = table("smokes,ward,label", 40, |row| format!("{},{},{}", row % 3 == 0, 7 + row / 2 % 2, row % 2));
    let options = InputSpec { categorical: vec!["ward".into()], ..InputSpec::default() };
    let schema = load(&Source::files([file.path()]), &options, &held_out(0.2)).unwrap().schema;
    assert_eq!(inputs(&schema, "smokes,ward\nFALSE,8.0\nTrue,7.0\n").unwrap(), [1.0, 1.0, 0.0, 0.0].map(Some));
}

#[test]
fn a_padded_title_is_no_row_but_missing_cells_are() {
    let schema = Schema::positional(2, 1);
    assert_eq!(inputs(&schema, "Results,\n,\n2.5,1\n2.5,1\n").unwrap(), [ROW, ROW].concat());
    let text = "NA,\n2.5,1\n2.5,1\n";
    let (_, reading) = read(&schema, text, &InputSpec::default(), Wanted::Inputs { copy: Vec::new() }).unwrap();
    assert!(matches!(&reading.notices[..], [Notice::Note(note)] if note.ends_with("every input is missing in 1 row")));
}

#[test]
fn a_word_in_a_column_of_numbers_is_an_error() {
    assert_fails(inputs(&named(), "dose,town\n1,Bern\nhigh,Bern\n"), &["line 3, column 1 (dose)", "\"high\""]);
}

#[test]
fn unknown_labels_are_never_counted_as_negative() {
    let text = "dose,town,state\n1,Bern,well.\n2,Bern,sick.\n";
    let unaided = read(&named(), text, &InputSpec::default(), Wanted::Labelled { by: None });
    assert_fails(unaided, &["line 2", "\"well.\", \"sick.\"", "--positive sick.;"]);
    let options = InputSpec { positive: vec!["sick.".into()], ..InputSpec::default() };
    let (chunks, _) = read(&named(), text, &options, Wanted::Labelled { by: None }).unwrap();
    assert_eq!(chunks[0].targets.as_slice().unwrap(), [0.0, 1.0]);
    assert_fails(
        read(&named(), "dose,town,state\n1,Bern,\n", &options, Wanted::Labelled { by: None }),
        &["no labelled rows"],
    );
    assert_fails(
        read(&named(), "dose,town\n1,Bern\n", &options, Wanted::Labelled { by: None }),
        &["lacks the column state", "--label"],
    );
}

#[test]
fn an_imported_network_takes_the_leading_columns() {
    let schema = Schema::positional(2, 1);
    for text in ["2.5\t1\n", "2.5\t1\t0\n", "#dims\t2\t1\t1\n2.5\t1\t9\t0\n", "a,b,label\n2.5,1,0\n"] {
        assert_eq!(inputs(&schema, text).unwrap(), ROW, "{text}");
    }
    assert_fails(inputs(&schema, "#dims\t3\t1\n1\t2\t3\t0\n"), &["3 inputs", "2 input columns"]);
}

#[test]
fn of_several_faults_the_first_in_the_file_is_reported() {
    let schema = Schema::positional(2, 1);
    let fault = |rows: &str| {
        let file = File::of(format!("{}{rows}", "1,2,0\n".repeat(600)));
        load_as(&Source::files([file.path()]), &schema, &InputSpec::default(), &held_out(0.2))
    };
    assert_fails(fault("1,x,0\ny,2,0\n"), &["line 601, column 2"]);
    assert_fails(fault("y,x,0\n1,2,7\n1,2\n"), &["line 601, column 1"]);
    assert_fails(fault("y,x,\n1,2,7\ny,2,0\n"), &["line 602, column 3"]);
    assert_fails(fault("1,2\ny,2,0\n"), &["line 601", "2 cells"]);
}

#[test]
fn a_matrix_holds_the_inputs_of_a_model_in_order() {
    let read = |inputs: ndarray::Array2<f64>| {
        let spec = InputSpec { label: Some("state".into()), ..InputSpec::default() };
        Reader::open(&Source::arrays(inputs.view(), &[true]), &named(), &spec, Wanted::Labelled { by: None })?
            .next_chunk(9)
    };
    let chunk = read(ndarray::array![[2.5, 1.0]]).unwrap().unwrap();
    assert_eq!((cells(&chunk.inputs.cells), cells(&chunk.targets)), (ROW.to_vec(), vec![Some(1.0)]));
    assert_fails(read(ndarray::array![[2.5]]), &["takes 2 inputs", "have 1"]);
}
