//! Columns that say who or what a row is about, known by their name or by the format of their cells.

use crate::{
    notice::Notice,
    text::{argument, shortened},
};

/// A column of more values than this is many-valued.
pub const FEW_VALUES: usize = 20;
/// The training rows, or the groups of them, that must share a value of one for a model to hold it.
pub const FEWEST_SHARERS: usize = 5;
/// The rows of each value, on average, from which an identifier of few values is a category, and from which one beside
/// a date names a series.
const CATEGORY_ROWS: u64 = 5;
const SERIES_ROWS: u64 = 12;

const PEOPLE: &[&str] = &[
    "applicant",
    "author",
    "borrower",
    "buyer",
    "cardholder",
    "client",
    "contact",
    "customer",
    "doctor",
    "donor",
    "employee",
    "guest",
    "individual",
    "member",
    "participant",
    "passenger",
    "patient",
    "person",
    "policyholder",
    "pupil",
    "respondent",
    "student",
    "subject",
    "subscriber",
    "user",
    "visitor",
];
/// People too, but those that many rows have in common, so they are no sign of a group.
const ROLES: &[&str] = &["agent", "driver", "manager", "nurse", "owner", "seller", "teacher"];
const SERIES: &[&str] = &[
    "branch", "city", "country", "item", "location", "meter", "outlet", "product", "region", "sensor", "series",
    "shop", "site", "sku", "station", "store",
];
const STREETS: &[&str] = &[
    "ave",
    "avenue",
    "blvd",
    "boulevard",
    "close",
    "court",
    "ct",
    "dr",
    "drive",
    "lane",
    "ln",
    "pl",
    "place",
    "rd",
    "road",
    "rue",
    "st",
    "street",
    "terrace",
    "way",
];

/// In lower case. `PassengerId` has two.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}

/// `id`, `patient_id`, `PassengerId` and `index`, but not `acid` or `refractive_index`.
pub fn names_identifier(name: &str) -> bool {
    let lower = name.to_lowercase();
    let words: Vec<&str> =
        lower.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let in_camel_case =
        ["Id", "ID"].iter().any(|end| name.strip_suffix(end).is_some_and(|stem| stem.ends_with(char::is_lowercase)));
    in_camel_case
        || matches!(
            words[..],
            ["id", ..]
                | [.., "id" | "uuid" | "guid" | "identifier"]
                | ["index" | "idx" | "rowid" | "rownames" | "rownumber"]
                | ["row", "names" | "number"]
                | ["unnamed", "0"]
        )
}

/// `patient`, `patientid`, `customer_no` and `UserID`, but not `patient_age`.
pub fn names_person(name: &str) -> bool {
    match &words(name).iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [person] => PEOPLE.contains(&person.strip_suffix("id").unwrap_or(person)),
        [person, "no" | "nr" | "num" | "number" | "code" | "key"] => PEOPLE.contains(person),
        words => names_identifier(name) && words.iter().any(|word| PEOPLE.contains(word)),
    }
}

/// `date_of_birth`, `HireDate` and `built`: a date that describes who or what a row is about, and not when it happened.
pub fn names_attribute_date(name: &str) -> bool {
    const STEMS: &str = "birth born dob geburt naissance nacimiento nascimento nascita hire hiring join employ founded \
                         established incorporat built build construct manufactur expir matur retire since";
    words(name).iter().any(|word| STEMS.split(' ').any(|stem| word.starts_with(stem)) || word.ends_with("birth"))
}

/// Whether a column holds addresses, phone numbers, UUIDs or people's names, going by some of its `cells`.
pub fn is_personal(name: &str, cells: &[impl AsRef<str>]) -> bool {
    let count = |test: &dyn Fn(&str) -> bool| cells.iter().filter(|it| test(it.as_ref())).count();
    let mostly = |test: &dyn Fn(&str) -> bool| count(test) * 5 > cells.len() * 4;
    // These formats are beyond doubt, and the other cells may all say `none given`.
    let is_sure = |cell: &str| (is_email(cell) && !cell.contains(' ')) || is_uuid(cell) || is_phone(cell);
    let digits = |cell: &str| cell.bytes().filter(u8::is_ascii_digit).count();
    let has_letters = |cell: &str| cell.chars().filter(|letter| letter.is_alphabetic()).count() > 1;
    let words = words(name);
    let is_person = |word: &str| PEOPLE.contains(&word) || ROLES.contains(&word);
    let names_name = match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [.., "surname" | "forename" | "firstname" | "lastname" | "fullname" | "username"] => true,
        [.., kind, "name"] => is_person(kind) || ["first", "last", "full", "given", "family"].contains(kind),
        _ => false,
    };
    count(&is_sure) * 10 > cells.len()
        || [is_email, is_street_address, is_ip_address].into_iter().any(|format| mostly(&format))
        || (names_name && mostly(&has_letters))
        || (matches!(&words[..], [word] if word == "name" || is_person(word)) && mostly(&is_full_name))
        || (has_word(name, &["address"]) && mostly(&|cell| has_letters(cell) && digits(cell) > 0))
        || (has_word(name, &["phone", "telephone", "tel", "mobile", "fax", "ssn", "iban", "passport"])
            && mostly(&|cell| digits(cell) >= 7 && cell.matches('.').count() != 1 && !is_iso_day(cell)))
}

fn is_email(cell: &str) -> bool {
    let is_domain = |domain: &str| domain.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    cell.split_once('@').is_some_and(|(user, domain)| !user.is_empty() && is_domain(domain))
}

fn is_uuid(cell: &str) -> bool {
    let cell = cell.trim_matches(['{', '}']);
    cell.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && cell.bytes().all(|it| it == b'-' || it.is_ascii_hexdigit())
}

fn is_ip_address(cell: &str) -> bool {
    // `1.234.567.890` is no address, and a version such as `1.2.0.4` is too short for most.
    cell.len() > 9 && cell.parse::<std::net::IpAddr>().is_ok()
}

fn is_iso_day(cell: &str) -> bool {
    cell.split(['-', ' ', 'T']).take(3).map(str::len).eq([4, 2, 2])
}

/// With a country code, an area code in brackets, or in groups that no number or date has.
fn is_phone(cell: &str) -> bool {
    let groups: Vec<usize> = cell.split(['+', '-', ' ', '.', '(', ')']).map(str::len).filter(|&it| it > 0).collect();
    let is_marked = (cell.starts_with('+') && !cell.contains('.')) || (cell.starts_with('(') && !cell.ends_with(')'));
    cell.bytes().all(|it| it.is_ascii_digit() || b"+- .()".contains(&it))
        && (9..=15).contains(&groups.iter().sum::<usize>())
        && (is_marked
            || groups.ends_with(&[3, 3, 4])
            || (cell.starts_with('0') && groups.len() > 1 && !cell.contains('.')))
}

fn is_street_address(cell: &str) -> bool {
    let words = words(cell);
    let is_numbered = cell.split(' ').next().is_some_and(|it| it.trim_end_matches(',').parse::<u32>().is_ok());
    is_numbered && words.len() > 2 && words.iter().any(|word| STREETS.contains(&word.as_str()))
}

/// `Given Family`, `given family`, or `Family, Title Given`.
fn is_full_name(cell: &str) -> bool {
    let capitalised = cell.split_whitespace().filter(|word| word.starts_with(char::is_uppercase)).count();
    let words = if capitalised == 0 { cell.split_whitespace().count() } else { capitalised };
    (2..=6).contains(&words) && !cell.contains(|letter: char| letter.is_ascii_digit())
}

/// Whether a column that is named as an identifier is a category all the same: it has few values, or names the series
/// of a panel.
pub fn is_category(name: &str, values: usize, cells: u64, has_dates: bool) -> bool {
    // A bare `id` may be anyone's.
    let has_few = words(name).len() > 1 && values <= FEW_VALUES && cells >= CATEGORY_ROWS * values as u64;
    (has_few && !names_person(name)) || (has_dates && is_series(name, values, cells))
}

/// Whether a column beside a date is a series even if its rows are near copies: `store_id` or `route`, but not `animal_id`.
pub fn is_surely_series(name: &str, values: usize, cells: u64) -> bool {
    is_series(name, values, cells) && (has_word(name, SERIES) || !names_identifier(name))
}

/// Whether a column beside a date names the series of a panel.
fn is_series(name: &str, values: usize, cells: u64) -> bool {
    let rows = if has_word(name, SERIES) { 2 } else { SERIES_ROWS };
    !names_person(name) && cells >= rows * values as u64
}

/// A column that is left out, and whose repeated values say which rows belong together.
#[derive(Clone, Debug)]
pub struct Identifier {
    pub name: String,
    /// Among the inputs of a chunk.
    pub place: usize,
}

impl Identifier {
    /// For a split that it does not group.
    pub fn warning(&self) -> Notice {
        Notice::Warning(format!(
            "the identifier {} repeats; give --group {} to keep its rows on one side of the split",
            shortened(&self.name),
            argument(&self.name)
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn personal_columns_are_told_from_others() {
        let personal = [
            ("a", "user7@example.org"),
            ("a", "123e4567-e89b-12d3-a456-426614174000"),
            ("a", "+44 20 7946 0958"),
            ("a", "(202) 555-0143"),
            ("a", "202-555-0143"),
            ("a", "020 7946 0958"),
            ("a", "12 Example Street, Flat 3"),
            ("a", "192.0.2.171"),
            ("phone", "2025550143"),
            ("home_address", "Beispielweg 4"),
            ("Name", "Family, Mr. Given"),
            ("customer", "Given Family"),
            ("lastName", "family"),
            ("patient_name", "family"),
            ("driver_name", "Given Family"),
            ("owner", "Given Family"),
            ("name", "given family"),
        ];
        let others = [
            ("a", "2024-03-01"),
            ("a", "01-03-2024"),
            ("a", "1 234 567 890"),
            ("a", "+1234567.891"),
            ("a", "0.123456789"),
            ("a", "3 bed flat"),
            ("phone", "yes"),
            ("mobile_revenue", "1234567.5"),
            ("phone_activated", "2024-03-01"),
            ("city", "New York"),
            ("product_name", "Blue Widget"),
            ("name", "setosa"),
            ("owner", "yes"),
            ("years_at_address", "12"),
        ];
        personal.into_iter().for_each(|(name, cell)| assert!(is_personal(name, &[cell]), "{name} {cell}"));
        assert!(is_personal("a", &["none given", "none given", "user7@example.org"]));
        others.into_iter().for_each(|(name, cell)| assert!(!is_personal(name, &[cell]), "{name} {cell}"));
    }
}
