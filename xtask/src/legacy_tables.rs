//! Blanks encoding_rs's tables of Chinese, Japanese and Korean encodings in the page, a fifteenth of its download.
//!
//! The page decodes UTF-8 and UTF-16 only, which the linker cannot tell: the decoder is chosen at run time.

use anyhow::{Result, ensure};
use walrus::ir::Value;
use walrus::{ConstExpr, DataKind, Module};

use crate::constants::Constants;

/// `encoding_rs::data`, as it stands in a mangled name.
const TABLES: &str = "11encoding_rs4data";

pub fn blank(module: &mut Module, constants: &Constants) -> Result<()> {
    let tables =
        Vec::from_iter(constants.all().filter(|(symbol, _)| constants.name(*symbol).contains(TABLES)));
    ensure!(!tables.is_empty(), "the page has no tables of encoding_rs, so there is no need to blank them");
    for id in Vec::from_iter(module.data.iter().map(walrus::Data::id)) {
        let segment = module.data.get_mut(id);
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = segment.kind else {
            continue;
        };
        for (address, byte) in (start as u32..).zip(&mut segment.value) {
            if tables.iter().any(|(_, range)| range.contains(&address)) {
                *byte = 0;
            }
        }
    }
    Ok(())
}
