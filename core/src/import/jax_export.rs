//! What `jax.export` serializes: a FlatBuffer around a portable artifact, and around that of its VJP if it has one.

use super::bytecode::{self, MAGIC, ModuleSetting};
use super::flatbuffer::{Flatbuffer, Table};
use super::spelling::quoted;
use super::{Damage, Printout};
use crate::source::ByteRange;

const FUNCTION_NAME: u16 = 1;
const PLATFORMS: u16 = 9;
const MODULE: u16 = 13;
const VJP: u16 = 17;
/// Of the serialization and of the calling convention.
const VERSIONS: [u16; 2] = [0, 14];

/// The format has no identifier, so it is told by the bytecode that it holds, or by its versions if that is cut off.
pub(super) fn recognizes(head: &[u8], file: &ByteRange) -> bool {
    let is_exported = |root: Table| match root.bytes(MODULE) {
        Ok(module) => module.is_some_and(|it| it.read_at_most(0, MAGIC.len()).is_ok_and(|start| *start == *MAGIC)),
        Err(_) => VERSIONS.iter().all(|&slot| matches!(root.get::<u16>(slot), Ok(1..100))),
    };
    // The root's offset is small, which the first bytes of no text say.
    head.get(2..4) == Some(&[0, 0]) && Flatbuffer::new(file.clone()).root().is_ok_and(is_exported)
}

pub(super) fn print(file: &ByteRange, out: &mut Printout) -> Result<(), Damage> {
    let buffer = Flatbuffer::new(file.clone());
    let mut next = Some(buffer.root()?);
    let mut room = file.len();
    for order in 0.. {
        let Some(exported) = next else { break };
        let module = exported.bytes(MODULE)?.ok_or_else(|| exported.damage("it holds no module"))?;
        room = room.checked_sub(module.len()).ok_or_else(|| exported.damage("its modules overlap"))?;
        print_exported(exported, &module, order, out)?;
        next = exported.table(VJP)?;
    }
    Ok(())
}

fn print_exported(exported: Table, module: &ByteRange, order: usize, out: &mut Printout) -> Result<(), Damage> {
    // The names lie after the module, so they are the first to be lost when a file is cut off.
    let function = exported.string(FUNCTION_NAME);
    let platforms = exported.strings(PLATFORMS);
    let name = match order {
        0 => function.clone().unwrap_or_default(),
        1 => Some("VJP".into()),
        _ => Some(format!("VJP of order {order}")),
    };
    let listed = platforms.iter().flatten().map(|platform| quoted(platform.as_bytes())).collect::<Vec<_>>();
    let attributes = [("jax.platforms", format!("[{}]", listed.join(", ")))];
    let attributes = if listed.len() > 1 { &attributes[..] } else { &[] };
    bytecode::print_module(
        module,
        &ModuleSetting { name: name.as_deref(), attributes, ..ModuleSetting::default() },
        out,
    )?;
    function.and(platforms).map(drop)
}
