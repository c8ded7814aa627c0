//! Assembles the project's own 6502 code.
//!
//! Each program becomes `$OUT_DIR/NAME.rs`, to be `include!`d in a module. It defines `BYTES`,
//! and a `u16` constant for each top-level symbol that the source spells in capitals. `SYMBOLS`
//! lists those by name, and `OPCODES` is `BYTES` with a JAM wherever no instruction begins.

use std::collections::HashMap;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use customasm::{asm, diagn, util};

const INSTRUCTION_SET: &str = "src/machine/asm/6502.asm";

/// Each program's name and its source, which may include others from its own folder.
const PROGRAMS: &[(&str, &str)] = &[
    ("kernal", "src/machine/asm/c64.asm"),
    ("vic20_kernal", "src/machine/asm/vic20.asm"),
    ("drive_rom", "src/machine/asm/drive/rom.asm"),
    ("sid_driver", "src/machine/asm/sid_driver.asm"),
    ("rip_driver", "src/encode/psid/driver.asm"),
    ("demo", "tunes/demo/game.asm"),
    ("test_unpacker", "tests/games/asm/unpacker.asm"),
    ("test_fast_loader", "tests/games/asm/fast_loader.asm"),
];

/// The opcode that halts the processor.
const JAM: u8 = 0x02;
const NOP: u8 = 0xEA;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    for (name, source) in PROGRAMS {
        assemble(&[INSTRUCTION_SET, source], &folder.join(name))?;
    }
    Ok(())
}

fn assemble(sources: &[&str], stem: &Path) -> Result<(), Box<dyn Error>> {
    for folder in sources
        .iter()
        .filter_map(|source| Path::new(source).parent())
    {
        println!("cargo::rerun-if-changed={}", folder.display());
    }
    let mut report = diagn::Report::new();
    let mut files = util::FileServerReal::new();
    let assembly = asm::assemble(
        &mut report,
        &asm::AssemblyOptions::new(),
        &mut files,
        sources,
    );
    let (Some(output), Some(decls), Some(defs)) = (assembly.output, assembly.decls, assembly.defs)
    else {
        report.print_all(&mut io::stderr(), &files, false);
        return Err(format!("cannot assemble {sources:?}").into());
    };

    let binary = stem.with_extension("bin");
    let bytes = with_gaps_jammed(&output, &output.format_binary(&mut report));
    let mut module = format!(
        "pub const BYTES: &[u8; {}] = include_bytes!({binary:?});\n",
        bytes.len()
    );
    let opcodes = stem.with_extension("opcodes");
    fs::write(&opcodes, only_opcodes(&output, &files, &bytes))?;
    writeln!(
        module,
        "#[allow(dead_code)] pub const OPCODES: &[u8; {}] = include_bytes!({opcodes:?});",
        bytes.len()
    )?;
    let mut symbols = String::new();
    for line in decls.symbols.format_default(&decls, &defs).lines() {
        if let Some((name, value)) = line.split_once(" = ")
            && name
                .chars()
                .all(|letter| matches!(letter, 'A'..='Z' | '0'..='9' | '_'))
        {
            writeln!(module, "pub const {name}: u16 = {value};")?;
            write!(symbols, "({name:?}, {value}),")?;
        }
    }
    writeln!(
        module,
        "#[allow(dead_code)] pub const SYMBOLS: &[(&str, u16)] = &[{symbols}];"
    )?;
    fs::write(binary, bytes)?;
    Ok(fs::write(stem.with_extension("rs"), module)?)
}

/// Running into a gap between two `#addr` blocks should stop the machine there.
fn with_gaps_jammed(output: &util::BitVec, assembled: &[u8]) -> Vec<u8> {
    let mut bytes = vec![JAM; assembled.len()];
    for block in output.get_blocks() {
        let range = block.offset / 8..(block.offset + block.size) / 8;
        bytes[range.clone()].copy_from_slice(&assembled[range]);
    }
    bytes
}

/// The first byte of each instruction, with a JAM in place of its operand and of all data.
fn only_opcodes(output: &util::BitVec, files: &dyn util::FileServer, bytes: &[u8]) -> Vec<u8> {
    let mut opcodes = vec![JAM; bytes.len()];
    let mut sources = HashMap::new();
    for piece in output.spans.iter().filter(|piece| piece.size > 0) {
        let (Some(bit), Some((start, end))) = (piece.offset, piece.span.location()) else {
            continue;
        };
        let file = piece.span.file_handle;
        let source = sources
            .entry(file)
            .or_insert_with(|| files.get_str_unwrap(file));
        let word = source[start..end]
            .split_whitespace()
            .next()
            .unwrap_or_default();
        let is_mnemonic = word.len() == 3 && word.bytes().all(|letter| letter.is_ascii_lowercase());
        if is_mnemonic {
            opcodes[bit / 8] = bytes[bit / 8];
            // Programs enter the `JSR $EA87` at `$EA7B` on its last byte, which does no harm.
            let last = (bit + piece.size) / 8 - 1;
            if bytes[last] == NOP {
                opcodes[last] = NOP;
            }
        }
    }
    opcodes
}
