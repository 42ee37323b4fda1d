//! The inputs as the hierarchy of a run sees them: with the overlay, and with the paths of their resources.

use std::collections::BTreeSet;

use super::overlay::Overlay;
use crate::Result;
use crate::jvm::ClassSource;
use crate::store::{Holder, InputFile, holders, split_root};

pub struct InputClasses<'a> {
    /// The inputs as they lie on disk.
    pub stored: Box<dyn ClassSource + 'a>,
    pub files: &'a [InputFile],
    pub overlay: &'a Overlay,
    /// If not, another tool packs them, and they cannot move.
    pub writes_resources: bool,
}

impl ClassSource for InputClasses<'_> {
    fn find(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        self.overlay.classes.get(name).map_or_else(|| self.stored.find(name), |(bytes, _)| Ok(Some(bytes.clone())))
    }

    fn input_name(&self, name: &[u8]) -> Result<Option<String>> {
        self.overlay
            .classes
            .get(name)
            .map_or_else(|| self.stored.input_name(name), |(_, input)| Ok(Some(input.clone())))
    }

    fn input_names(&self) -> Result<BTreeSet<String>> {
        self.stored.input_names()
    }

    fn class_names(&self) -> Result<Vec<Box<[u8]>>> {
        let mut names = self.stored.class_names()?;
        names.extend(
            self.overlay.classes.keys().map(|name| split_root(&String::from_utf8_lossy(name)).1.as_bytes().into()),
        );
        Ok(names)
    }

    fn holders(&self) -> Result<Vec<Holder>> {
        let mut holders = holders(self.files)?;
        for holder in &mut holders {
            let added = Vec::from_iter(self.overlay.paths_in(holder).cloned());
            holder.paths.extend(added);
            holder.paths.retain(|path| self.writes_resources || path.ends_with(".class"));
        }
        Ok(holders)
    }
}
