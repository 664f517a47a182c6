//! The engine's memory is imported, so that every part, a module of its own, fills the same one.

use std::ops::Range;

use anyhow::Result;
use walrus::ir::Value;
use walrus::{ConstExpr, DataKind, Module};

const IMPORTED_AS: (&str, &str) = ("env", "memory");
/// Fresh memory is zeros already, so blocks of this many are left out.
const BLANK_BLOCK: usize = 512;

pub fn import(module: &mut Module) -> Result<()> {
    let memory = module.get_memory_id()?;
    module.memories.get_mut(memory).import = Some(module.imports.add(IMPORTED_AS.0, IMPORTED_AS.1, memory));
    Ok(())
}

/// One with no code.
pub fn bare_module() -> Module {
    let mut module = Module::default();
    module.add_import_memory(IMPORTED_AS.0, IMPORTED_AS.1, false, false, 0, None, None);
    module
}

/// Has the module put these ranges of `image` in place when it is instantiated, and nothing else.
pub fn fill(module: &mut Module, image: &[u8], ranges: impl Iterator<Item = Range<usize>>) -> Result<()> {
    let memory = module.get_memory_id()?;
    for segment in module.data.iter().map(walrus::Data::id).collect::<Vec<_>>() {
        module.data.delete(segment);
    }
    module.memories.get_mut(memory).data_segments.clear();
    let is_blank = |block: &[u8]| block.iter().all(|&byte| byte == 0);
    for range in ranges {
        let blocks: Vec<_> = image[range.clone()].chunks(BLANK_BLOCK).collect();
        let mut address = range.start;
        for run in blocks.chunk_by(|a, b| is_blank(a) == is_blank(b)) {
            let (offset, bytes) = (ConstExpr::Value(Value::I32(address as i32)), run.concat());
            address += bytes.len();
            if !is_blank(run[0]) {
                module.data.add(DataKind::Active { memory, offset }, bytes);
            }
        }
    }
    Ok(())
}
