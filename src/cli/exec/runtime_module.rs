//! The runtime as a module with a descriptor. An automatic module would make the JVM resolve all the others on the
//! module path, and two that the program never uses may clash.

use std::fs;
use std::path::PathBuf;

use super::mirror::Mirror;
use crate::Result;
use crate::classfile::{Constant, Flags, Index, Put, Version};
use crate::edit::ClassEdit;
use crate::jvm::OBJECT;
use crate::pipeline::{read_note, write_note};
use crate::runtime::{CLASSES, MODULE, PACKAGE};
use crate::store::{ArchiveWriter, CentralRecord, Packing, write_atomically};

const MANDATED: u16 = 0x8000;
/// `requires static`: the module is read if the program has it.
const STATIC_PHASE: u16 = 0x0040;

/// Writes the jar, unless the mirror has it.
pub fn jar(mirror: &Mirror) -> Result<PathBuf> {
    let (path, note) = (mirror.home.join("classweave-runtime.jar"), mirror.home.join("runtime"));
    if read_note::<u64>(&note).is_some_and(|size| fs::metadata(&path).is_ok_and(|found| found.len() == size)) {
        return Ok(path);
    }
    let mut jar = ArchiveWriter::new(Vec::new());
    jar.add(b"module-info.class", CentralRecord::FILE, &descriptor()?, Packing::FAST)?;
    for (name, bytes) in CLASSES {
        jar.add(name.as_bytes(), CentralRecord::FILE, bytes, Packing::FAST)?;
    }
    let bytes = jar.finish()?;
    write_atomically(&path, &bytes)?;
    write_note(&note, &(bytes.len() as u64))?;
    Ok(path)
}

/// JVMS 4.7.25.
fn descriptor() -> Result<Vec<u8>> {
    let mut class = ClassEdit::new(Version { major: 53, minor: 0 }, Flags::MODULE, b"module-info", OBJECT);
    class.super_class = Index::NONE;
    let mut add = |name: &str, constant: fn(Index) -> Constant<'static>| {
        let text = class.pool.add_utf8(name.as_bytes());
        class.pool.add(constant(text)).0
    };
    let name_flags_and_version = [add(MODULE, Constant::Module), 0, 0];
    let (base, kotlin) = (add("java.base", Constant::Module), add("kotlin.stdlib", Constant::Module));
    let requires = [2, base, MANDATED, 0, kotlin, STATIC_PHASE, 0];
    let exports = [1, add(PACKAGE, Constant::Package), 0, 0];
    let opens_uses_and_provides = [0, 0, 0];
    let mut data = Vec::new();
    for word in [&name_flags_and_version[..], &requires, &exports, &opens_uses_and_provides].concat() {
        data.put_u16(word);
    }
    class.attributes.set(&mut class.pool, "Module", data);
    class.write()
}
