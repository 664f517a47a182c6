//! The submissions that went wrong in the same way, the largest group first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use blockwise_running::suite::TestResult;

use crate::sheet::{Mark, Sheet};

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub title: String,
    /// What it looks like in the first member's program.
    pub example: String,
    /// Their places in the sheet.
    pub members: Vec<usize>,
}

pub fn by_finding(sheet: &Sheet) -> Vec<Group> {
    grouped(sheet, |mark| {
        mark.finding.as_ref().map(|finding| (finding.advice.to_owned(), finding.text.clone()))
    })
}

/// By the tests that fail, and by whether with a wrong answer or with which error.
pub fn by_failure(sheet: &Sheet) -> Vec<Group> {
    grouped(sheet, |mark| {
        let how = match mark.failure().map(|cell| &cell.result) {
            Some(TestResult::Wrong(_)) => "A wrong answer".to_owned(),
            Some(TestResult::Raised(error)) if error.class == "AssertionError" => "A wrong answer".to_owned(),
            Some(TestResult::Raised(error)) => error.class.clone(),
            Some(TestResult::Unfinished(_)) => "No end".to_owned(),
            _ if mark.task.is_none() => {
                let trouble = mark.trouble.clone().unwrap_or_default();
                return Some((trouble.split([':', ',']).next()?.trim_end_matches('.').to_owned(), trouble));
            }
            _ => return Some(("Not run".to_owned(), mark.trouble.clone().unwrap_or_default())),
        };
        let has_failed = |result: &TestResult| !result.is_ok() && !matches!(result, TestResult::NotRun(_));
        let fails = |(_, test): &(usize, &_)| mark.cell(test).is_none_or(|cell| has_failed(&cell.result));
        let failing = (1..).zip(sheet.tests.iter().map(|test| &test.id)).filter(fails);
        let failing = Vec::from_iter(failing.map(|(number, _)| number.to_string()));
        let which = match &failing[..] {
            all if all.len() == sheet.tests.len() => "every test".to_owned(),
            [one] => format!("test {one}"),
            several => format!("tests {}", several.join(", ")),
        };
        Some((format!("{how}, in {which}"), mark.failure()?.result.summary()))
    })
}

fn grouped(sheet: &Sheet, describe: impl Fn(&Mark) -> Option<(String, String)>) -> Vec<Group> {
    let (mut groups, out_of) = (BTreeMap::<String, Group>::new(), sheet.out_of());
    for (place, mark) in
        sheet.marks.iter().enumerate().filter(|(_, mark)| !mark.is_provisional && !mark.is_full(out_of))
    {
        if let Some((title, example)) = describe(mark) {
            let example = if example.trim_end_matches('.') == title { String::new() } else { example };
            groups
                .entry(title.clone())
                .or_insert(Group { title, example, members: Vec::new() })
                .members
                .push(place);
        }
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|group| Reverse(group.members.len()));
    groups
}
