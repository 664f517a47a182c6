//! Which of a module's read-only data each function can reach, from the linker's relocations.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use wasmparser::{
    DataKind, KnownCustom, Linking, Name, Operator, Parser, Payload, RelocationEntry, RelocationType,
    SymbolInfo,
};

/// A place in the linker's table of symbols.
pub type Symbol = usize;

pub struct Constants {
    /// Where read-only data lies in memory. All that can be written lies above, but for the stack.
    pub range: Range<u32>,
    /// Where its first byte stands in the file.
    start_in_file: usize,
    /// Empty for a symbol that is not data.
    addresses: Vec<Range<u32>>,
    names: Vec<String>,
    read_by_function: HashMap<String, Vec<Symbol>>,
    pointers: HashMap<Symbol, Vec<Symbol>>,
    /// Pointed to from data that is no constant.
    always_reached: Vec<Symbol>,
}

/// What is needed of the linker's output. Offsets count from the start of their section.
#[derive(Default)]
struct Linked<'a> {
    imported_functions: u32,
    data_start: usize,
    bodies: Vec<Range<u32>>,
    names: HashMap<u32, &'a str>,
    /// Each segment's offset, and its place in memory.
    segments: Vec<(u32, Range<u32>)>,
    symbols: Vec<SymbolInfo<'a>>,
    in_code: Vec<RelocationEntry>,
    in_data: Vec<RelocationEntry>,
}

impl<'a> Linked<'a> {
    fn parse(wasm: &'a [u8]) -> Result<Self> {
        let (mut linked, mut code_start) = (Self::default(), 0);
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        linked.imported_functions +=
                            u32::from(matches!(import?.ty, wasmparser::TypeRef::Func(_)));
                    }
                }
                Payload::CodeSectionStart { range, .. } => code_start = range.start,
                Payload::CodeSectionEntry(body) => {
                    linked.bodies.push(
                        (body.range().start - code_start) as u32..(body.range().end - code_start) as u32,
                    );
                }
                Payload::DataSection(segments) => {
                    let start = segments.range().start;
                    linked.data_start = start;
                    for segment in segments {
                        let segment = segment?;
                        let DataKind::Active { offset_expr, .. } = segment.kind else {
                            bail!("a segment is passive")
                        };
                        let Operator::I32Const { value } = offset_expr.get_operators_reader().read()? else {
                            bail!("a segment has no fixed address")
                        };
                        let (address, length) = (value as u32, segment.data.len());
                        linked.segments.push((
                            (segment.range.end - length - start) as u32,
                            address..address + length as u32,
                        ));
                    }
                }
                Payload::CustomSection(section) => linked.read_custom(section.name(), section.as_known())?,
                _ => {}
            }
        }
        ensure!(!linked.in_code.is_empty(), "the module was linked without --emit-relocs");
        Ok(linked)
    }

    fn read_custom(&mut self, name: &str, section: KnownCustom<'a>) -> Result<()> {
        match section {
            KnownCustom::Name(subsections) => {
                for subsection in subsections {
                    let Name::Function(names) = subsection? else { continue };
                    self.names = names
                        .into_iter()
                        .map(|entry| entry.map(|naming| (naming.index, naming.name)))
                        .collect::<Result<_, _>>()?;
                }
            }
            KnownCustom::Linking(subsections) => {
                for subsection in subsections {
                    let Linking::SymbolTable(symbols) = subsection? else { continue };
                    self.symbols = symbols.into_iter().collect::<Result<_, _>>()?;
                }
            }
            KnownCustom::Reloc(relocations) => {
                let mut entries = relocations.entries().into_iter().collect::<Result<Vec<_>, _>>()?;
                entries.retain(|entry| {
                    matches!(
                        entry.ty,
                        RelocationType::MemoryAddrLeb
                            | RelocationType::MemoryAddrSleb
                            | RelocationType::MemoryAddrI32
                            | RelocationType::MemoryAddrRelSleb
                    )
                });
                match name {
                    "reloc.CODE" => self.in_code = entries,
                    "reloc.DATA" => self.in_data = entries,
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Constants {
    pub fn read(wasm: &[u8]) -> Result<Self> {
        let linked = Linked::parse(wasm)?;
        // The linker puts .rodata first.
        let (first_offset, range) = linked.segments.first().context("the module has no data")?.clone();
        let address_of = |symbol: &SymbolInfo<'_>| match symbol {
            SymbolInfo::Data { symbol: Some(data), .. } if data.index == 0 => {
                range.start + data.offset..range.start + data.offset + data.size
            }
            _ => 0..0,
        };
        let addresses: Vec<_> = linked.symbols.iter().map(address_of).collect();
        let name_of = |symbol: &SymbolInfo<'_>| {
            if let SymbolInfo::Data { name, .. } = symbol { (*name).to_owned() } else { String::new() }
        };
        let names = linked.symbols.iter().map(name_of).collect();

        let mut read_by_function = HashMap::<_, Vec<_>>::new();
        for entry in &linked.in_code {
            let index = linked.imported_functions
                + linked.bodies.partition_point(|body| body.end <= entry.offset) as u32;
            let name = linked.names.get(&index).context("a function of the module has no name")?;
            read_by_function.entry((*name).to_owned()).or_default().push(entry.index as Symbol);
        }

        let mut in_order: Vec<Symbol> =
            (0..addresses.len()).filter(|&symbol| !addresses[symbol].is_empty()).collect();
        in_order.sort_by_key(|&symbol| addresses[symbol].start);
        let (mut pointers, mut always_reached) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for entry in &linked.in_data {
            let address = range.start + entry.offset - first_offset;
            let before = &in_order[..in_order.partition_point(|&symbol| addresses[symbol].start <= address)];
            // Constants that the linker found equal share an address.
            let holders = before.iter().rev().take_while(|&&symbol| addresses[symbol].contains(&address));
            if holders.clone().next().is_none() {
                always_reached.push(entry.index as Symbol);
            }
            for &holder in holders {
                pointers.entry(holder).or_default().push(entry.index as Symbol);
            }
        }
        let start_in_file = linked.data_start + first_offset as usize;
        Ok(Self { range, start_in_file, addresses, names, read_by_function, pointers, always_reached })
    }

    pub fn all(&self) -> impl Iterator<Item = (Symbol, Range<u32>)> {
        self.addresses.iter().cloned().enumerate().filter(|(_, range)| !range.is_empty())
    }

    pub fn place_in_file(&self, address: u32) -> usize {
        self.start_in_file + (address - self.range.start) as usize
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self.names[symbol]
    }

    /// What the chosen functions can read, following pointers.
    pub fn reached_by(&self, is_chosen: impl Fn(&str) -> bool) -> HashSet<Symbol> {
        let read =
            self.read_by_function.iter().filter(|(name, _)| is_chosen(name)).flat_map(|(_, symbols)| symbols);
        closure(read.chain(&self.always_reached).copied().collect(), &self.pointers)
    }

    /// For each function that can read any of these symbols, their addresses.
    pub fn readers_of(&self, symbols: &[Symbol]) -> HashMap<&str, Vec<u32>> {
        let mut holders = HashMap::<_, Vec<_>>::new();
        for (&holder, targets) in &self.pointers {
            targets.iter().for_each(|&target| holders.entry(target).or_default().push(holder));
        }
        let mut readers = HashMap::<_, Vec<_>>::new();
        for &symbol in symbols {
            let leads_there = closure(vec![symbol], &holders);
            for (name, read) in &self.read_by_function {
                if read.iter().any(|symbol| leads_there.contains(symbol)) {
                    readers.entry(name.as_str()).or_default().push(self.addresses[symbol].start);
                }
            }
        }
        readers
    }
}

fn closure(mut waiting: Vec<Symbol>, edges: &HashMap<Symbol, Vec<Symbol>>) -> HashSet<Symbol> {
    let mut seen = HashSet::new();
    while let Some(symbol) = waiting.pop() {
        if seen.insert(symbol) {
            waiting.extend(edges.get(&symbol).into_iter().flatten());
        }
    }
    seen
}
