//! From a file's text to its rows of JSON.

use serde_json::Value;

use super::DatasetError;

type PlacedRow = (String, Result<Value, String>);

/// Each row with the name of its place. A row may take several lines, as when it was laid out by hand.
pub fn split(text: &str) -> Result<Vec<PlacedRow>, DatasetError> {
    if text.trim_start().starts_with('[') {
        let items: Vec<Value> =
            serde_json::from_str(text).map_err(|error| DatasetError::Json(error.to_string()))?;
        return Ok((1..).zip(items).map(|(number, item)| (format!("item {number}"), Ok(item))).collect());
    }
    let heading = text.trim_start().lines().next().unwrap_or_default();
    if !text.contains("{\"") && !heading.starts_with('{') && heading.contains([',', ';', '\t']) {
        return Err(DatasetError::Table);
    }
    let (mut rows, mut rest, mut line) = (Vec::new(), text, 1);
    loop {
        // Files that were joined keep their byte-order marks.
        let row = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == ',');
        line += rest[..rest.len() - row.len()].matches('\n').count();
        let mut values = serde_json::Deserializer::from_str(row).into_iter::<Value>();
        let (value, length) = match values.next() {
            None => return Ok(rows),
            Some(Ok(value)) => (Ok(value), values.byte_offset()),
            Some(Err(error)) => {
                let cause = error.to_string();
                let cause = cause.split(" at line ").next().unwrap_or_default();
                (Err(format!("it is not valid JSON ({cause})")), row.find("\n{").unwrap_or(row.len()))
            }
        };
        rows.push((format!("line {line}"), value));
        line += row[..length].matches('\n').count();
        rest = &row[length..];
    }
}
