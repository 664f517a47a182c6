//! A class's marks for a spreadsheet.

use blockwise_analysis::spreadsheet;
use blockwise_project::text::{clip_middle, one_line};
use blockwise_running::suite::{TestCase, TestResult};
use blockwise_sharing::bundle::Bundle;

use crate::sheet::{Mark, Sheet};

const LONGEST_HEADING: usize = 80;
/// Excel cuts a longer cell.
const LONGEST_CELL: usize = 32_767;

/// A row for each submission that has its last word, and one that says how many have not.
pub fn csv(sheet: &Sheet, link_to: impl Fn(&Bundle) -> Option<String>) -> String {
    let heading = |(number, test): (usize, &TestCase)| {
        format!("{number}: {}", clip_middle(&one_line(&test.name), LONGEST_HEADING))
    };
    let lead = ["name", "id", "attempt", "passed", "tests", "problem", "finding"].map(str::to_owned);
    let header = lead.into_iter().chain((1..).zip(&sheet.tests).map(heading)).chain(["feedback".to_owned()]);
    let out_of = sheet.out_of();
    let record = |mark: &Mark| {
        let point = |test: &TestCase| match mark.cell(&test.id).map(|cell| &cell.result) {
            Some(TestResult::Passed) => "1",
            Some(result) if result.is_evidence() => "0",
            _ => "",
        };
        let link = mark.feedback().and_then(|bundle| link_to(&bundle));
        let lead = [
            spreadsheet::as_text(&mark.student.name),
            spreadsheet::as_text(&mark.student.id),
            mark.student.attempt.clone(),
            mark.passed().to_string(),
            out_of.to_string(),
            mark.reason().unwrap_or_default(),
            mark.finding.as_ref().map(|finding| finding.text.replace('`', "")).unwrap_or_default(),
        ];
        let link =
            link.map(|link| if link.len() > LONGEST_CELL { "too long for a cell".to_owned() } else { link });
        lead.into_iter()
            .chain(sheet.tests.iter().map(|test| point(test).to_owned()))
            .chain([link.unwrap_or_default()])
            .collect()
    };
    let mut records: Vec<Vec<String>> = vec![header.collect()];
    records.extend(sheet.marks.iter().filter(|mark| !mark.is_provisional).map(record));
    if sheet.settled() < sheet.submissions {
        let mut missing = vec![String::new(); records[0].len()];
        missing[0] = format!("Not marked: {} of {}", sheet.submissions - sheet.settled(), sheet.submissions);
        records.push(missing);
    }
    spreadsheet::file(&records)
}
