//! Writes a module so that it compresses well.
//!
//! gzip sees 32 KB at a time, and the copies of a generic function are much alike. Putting them side
//! by side saves a sixth. wasm-opt's own order, and walrus's, are worse than the linker's.

use std::convert::Infallible;

use anyhow::Result;
use walrus::Module;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection};
use wasmparser::{CodeSectionReader, CustomSectionReader, FunctionSectionReader, Parser};

/// The end of a mangled name, in which the copies differ.
const HASH_LENGTH: usize = "17h0123456789abcdefE".len();

/// A profiler needs the functions' names, which nobody else should have to download.
pub fn keeps_names() -> bool {
    std::env::var_os("BLOCKWISE_NAMES").is_some()
}

pub fn emit(module: Module) -> Result<Vec<u8>> {
    emit_with_names(module).map(|(wasm, _)| wasm)
}

/// With the name of each function, by its index there.
pub fn emit_with_names(mut module: Module) -> Result<(Vec<u8>, Vec<Option<String>>)> {
    let wasm = module.emit_wasm();
    // Read back, so that its functions come in the order in which they were written.
    let module = Module::from_buffer(&wasm)?;
    let mut names = Vec::from_iter(module.funcs.iter().map(|function| function.name.clone()));
    if keeps_names() {
        return Ok((wasm, names));
    }
    let stem = |id| {
        module.funcs.get(id).name.as_deref().map(|name| name.get(..name.len().saturating_sub(HASH_LENGTH)))
    };
    let keys: Vec<_> = module.funcs.iter_local().map(|(id, function)| (stem(id), function.size())).collect();
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by_key(|&old| keys[old]);
    let imported = module.funcs.iter().count() - keys.len();
    let mut new_index: Vec<u32> = (0..(imported + keys.len()) as u32).collect();
    (imported as u32..).zip(&order).for_each(|(new, old)| new_index[imported + old] = new);
    let reordered = Vec::from_iter(order.iter().map(|old| names[imported + old].take()));
    names.splice(imported.., reordered);
    let mut packed = wasm_encoder::Module::new();
    Reorder { order, new_index }.parse_core_module(&mut packed, Parser::new(0), &wasm)?;
    Ok((packed.finish(), names))
}

struct Reorder {
    /// The bodies' old places, in their new order.
    order: Vec<usize>,
    new_index: Vec<u32>,
}

impl Reencode for Reorder {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.new_index[old as usize])
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let signatures = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.iter().for_each(|&old| _ = out.function(signatures[old]));
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        out: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.clone().into_iter().try_for_each(|old| self.parse_function_body(out, bodies[old].clone()))
    }

    fn parse_custom_section(
        &mut self,
        out: &mut wasm_encoder::Module,
        section: CustomSectionReader<'_>,
    ) -> Result<(), Error> {
        if section.name() != "name" {
            out.section(&self.custom_section(section)?);
        }
        Ok(())
    }
}
