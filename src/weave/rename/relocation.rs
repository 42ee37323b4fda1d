//! What follows from the classes' new names for the packages and resources of the inputs.
//!
//! A resource moves if its whole folder does. If only some classes move, it is needed at both paths.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::folders::{ClassFolders, FolderMove};
use crate::Result;
use crate::classfile::mutf8;
use crate::store::{FileKind, Holder, folders_of, split_path, split_root};
use crate::weave::Program;
use crate::weave::facts::Question;

const TASTY: &str = ".tasty";

/// Folders and resources go by their names under a class path's root. A folder's ends in a slash.
#[derive(Default, Hash)]
pub struct Relocation {
    /// Those of which anything moves.
    folders: BTreeMap<String, FolderMove>,
    /// Those that get a new name.
    resources: BTreeMap<String, Placement>,
    /// The folders that are left empty.
    vacated: BTreeSet<String>,
    /// The resources whose new names are taken, with those names.
    blocked: BTreeMap<String, String>,
    /// By the name of their holder, the unusual folders in which packages begin.
    roots: BTreeMap<String, BTreeSet<String>>,
    /// The names of the holders at whose top no package begins.
    containers: BTreeSet<String>,
}

/// Where a file, a directory or a package goes.
#[derive(Clone, Hash)]
pub struct Placement {
    pub new: Vec<String>,
    /// Whether it keeps its old place too.
    pub stays: bool,
}

impl Program<'_> {
    pub(crate) fn relocation(&self) -> Result<Arc<Relocation>> {
        if !self.rules.renamings.is_any() {
            return Ok(Arc::default());
        }
        let work = || self.apart(b"", |program| Relocation::of(program).map(Some));
        Ok(self.facts.relocation.ask(self.before, Question::Relocation, b"", work)?.unwrap_or_default())
    }
}

impl Relocation {
    fn of(program: &Program<'_>) -> Result<Self> {
        let holders = program.before.hierarchy().holders()?;
        let classes = ClassFolders::of(program, &holders)?;
        let containers = holders.iter().filter(|it| !it.is_class_path_root()).map(|it| it.name.clone()).collect();
        let mut relocation = Self { roots: classes.roots.clone(), containers, ..Self::default() };
        let resources = relocation.move_folders(program, &holders, &classes);
        let (tasty, resources): (BTreeSet<_>, _) = resources.into_iter().partition(|name| name.ends_with(TASTY));
        for name in tasty {
            relocation.place_with_class(program, name)?;
        }

        let moves = |name: &&str| relocation.folders.get(split_path(name).0).is_some_and(|it| !it.stays);
        let staying_classes = classes.folders.iter().filter(|(_, it)| it.stays).map(|(name, _)| name.as_str());
        let mut staying = BTreeSet::from_iter(resources.iter().copied().filter(|name| !moves(name)));
        staying.extend(staying_classes);
        let new_names = relocation.name_resources(&resources, &staying, &classes.new_stems);
        relocation.mark_mixed_folders(&staying);

        for (name, new) in new_names {
            let folder = relocation.folders.get(split_path(name).0);
            let stays = folder.is_none_or(|it| it.is_mixed || it.strings == Some(false));
            staying.extend(stays.then_some(name));
            relocation.resources.insert(name.to_owned(), Placement { new, stays });
        }
        staying.extend(resources.iter().filter(|name| relocation.blocked.contains_key(**name)));
        relocation.find_vacated(&staying);
        Ok(relocation)
    }

    /// Scala 3 takes a `.tasty` file for a class, so no copy may stay behind.
    fn place_with_class(&mut self, program: &Program<'_>, name: &str) -> Result<()> {
        if let Some(renamed) = program.work_out_name(&mutf8::encode(name.trim_end_matches(TASTY)))? {
            let new = vec![format!("{}{TASTY}", mutf8::text(&renamed.name))];
            self.resources.insert(name.to_owned(), Placement { new, stays: false });
        }
        Ok(())
    }

    /// Decides on every folder, and returns the names of all resources.
    fn move_folders<'h>(
        &mut self,
        program: &Program<'_>,
        holders: &'h [Holder],
        classes: &ClassFolders,
    ) -> BTreeSet<&'h str> {
        let mut resources = BTreeSet::new();
        for holder in holders {
            let mut seen = BTreeSet::new();
            for path in &holder.paths {
                let Some((_, name)) = self.split(&holder.name, path) else { continue };
                if matches!(FileKind::of(path.as_bytes()), FileKind::Resource | FileKind::Archive) {
                    resources.insert(name);
                }
                for folder in folders_of(name).rev().chain([""]).take_while(|folder| seen.insert(*folder)) {
                    if let Some(moved) = classes.move_of(program, &holder.name, folder) {
                        self.folders.entry(folder.to_owned()).or_insert(moved);
                    }
                }
            }
        }
        resources
    }

    fn name_resources<'r>(
        &mut self,
        resources: &BTreeSet<&'r str>,
        staying: &BTreeSet<&str>,
        new_stems: &BTreeMap<String, String>,
    ) -> Vec<(&'r str, Vec<String>)> {
        let (mut named, mut taken) = (Vec::new(), BTreeSet::new());
        for &name in resources {
            let (folder, file) = split_path(name);
            let folders = self.folders.get(folder).into_iter().flat_map(|moved| &moved.to);
            let mut wanted = BTreeSet::from_iter(folders.map(|new| format!("{new}{file}")));
            // A bundle or a template may be named after a class, as in `Shop_de.properties`.
            for (end, _) in file.match_indices(['.', '_']) {
                wanted.extend(new_stems.get(&name[..folder.len() + end]).map(|new| format!("{new}{}", &file[end..])));
            }
            let (free, clashing): (Vec<_>, Vec<_>) =
                wanted.into_iter().partition(|new| !staying.contains(new.as_str()) && taken.insert(new.clone()));
            self.blocked.extend(clashing.into_iter().map(|new| (name.to_owned(), new)));
            named.extend((!free.is_empty()).then_some((name, free)));
        }
        named
    }

    fn mark_mixed_folders(&mut self, staying: &BTreeSet<&str>) {
        let left = staying.iter().copied().chain(self.blocked.keys().map(String::as_str));
        let mut mixed = BTreeSet::from_iter(left.flat_map(folders_of).map(str::to_owned));
        for (name, folder) in &self.folders {
            for above in folders_of(name).chain([""]) {
                let Some(outer) = self.folders.get(above) else { continue };
                let expected = outer.to.first().map(|new| format!("{new}{}", &name[above.len()..]));
                if folder.stays || folder.to.len() > 1 || folder.to.first() != expected.as_ref() {
                    mixed.insert(above.to_owned());
                }
            }
        }
        self.folders.iter_mut().for_each(|(name, folder)| folder.is_mixed = mixed.contains(name));
    }

    fn find_vacated(&mut self, staying: &BTreeSet<&str>) {
        let new_folders = self.folders.values().flat_map(|folder| &folder.to).map(String::as_str);
        let filled = BTreeSet::from_iter(staying.iter().copied().chain(new_folders).flat_map(folders_of));
        let left = self.folders.keys().flat_map(|name| folders_of(name));
        self.vacated = left.filter(|folder| !filled.contains(folder)).map(str::to_owned).collect();
    }

    /// The root and the name of a path in the holder with this name; `None` if it is in no package.
    fn split<'p>(&self, holder: &str, path: &'p str) -> Option<(&'p str, &'p str)> {
        let unusual = self.roots.get(holder).and_then(|roots| roots.iter().rfind(|root| path.starts_with(*root)));
        let (root, name) = unusual.map_or_else(|| split_root(path), |root| path.split_at(root.len()));
        let is_outside = name.starts_with("META-INF/") || root.is_empty() && self.containers.contains(holder);
        (!is_outside).then_some((root, name))
    }

    /// Where the resource or directory at `path` goes, in the holder with this name; `None` if it only stays.
    pub fn placement(&self, holder: &str, path: &str) -> Option<Placement> {
        if let Some(new) = self.netty_library(path) {
            return Some(Placement { new: vec![new], stays: false });
        }
        let (root, name) = self.split(holder, path)?;
        let under_root = |new: &String| format!("{root}{new}");
        if !name.ends_with('/') {
            let Placement { new, stays } = self.resources.get(name)?;
            return Some(Placement { new: new.iter().map(under_root).collect(), stays: *stays });
        }
        let new = Vec::from_iter(self.folders.get(name).into_iter().flat_map(|folder| &folder.to).map(under_root));
        let stays = !self.vacated.contains(name);
        (!stays || !new.is_empty()).then_some(Placement { new, stays })
    }

    /// Netty's native libraries work under a package prefix, which they learn from the names of their own files.
    fn netty_library(&self, path: &str) -> Option<String> {
        const FOLDER: &str = "META-INF/native/";
        let file = path.strip_prefix(FOLDER)?;
        let (start, name) = file.split_at(if file.starts_with("lib") { 3 } else { 0 });
        let prefix = self.netty_prefix().filter(|_| name.starts_with("netty_"))?;
        Some(format!("{FOLDER}{start}{}{name}", prefix.replace('_', "_1").replace('/', "_")))
    }

    /// What the new names of Netty's packages have in front of the old ones.
    pub(super) fn netty_prefix(&self) -> Option<&str> {
        const LOADER: &str = "io/netty/util/internal/";
        self.new_folder(LOADER)?.strip_suffix(LOADER)
    }

    /// The packages, with dots, that the classes of one go to; `None` if they all stay.
    pub fn package(&self, dotted: &str) -> Option<Placement> {
        let folder = self.folders.get(&format!("{}/", dotted.replace('.', "/")))?;
        let named = folder.to.iter().filter(|new| !new.is_empty());
        let new = named.map(|new| new.trim_end_matches('/').replace('/', ".")).collect();
        Some(Placement { new, stays: folder.stays })
    }

    /// The new name of a folder that moves with all that is in and below it.
    pub fn new_folder(&self, name: &str) -> Option<&str> {
        self.whole_folder(name).map(|(new, _)| new)
    }

    /// The new name of a resource that moves with its whole folder.
    pub fn new_resource(&self, name: &str) -> Option<String> {
        let (folder, file) = split_path(name);
        self.new_folder(folder).filter(|_| self.resources.contains_key(name)).map(|new| format!("{new}{file}"))
    }

    /// The same, if it keeps no copy under its old name.
    pub fn vacated_resource(&self, name: &str) -> Option<String> {
        self.resources.get(name).filter(|it| !it.stays).and_then(|_| self.new_resource(name))
    }

    pub(super) fn whole_folder(&self, name: &str) -> Option<(&str, &FolderMove)> {
        let folder = self.folders.get(name).filter(|folder| !folder.is_mixed)?;
        Some((folder.to.first()?, folder))
    }

    /// The names of the resources that begin with `start` and get a new one.
    pub(super) fn resources_from<'r>(&'r self, start: &'r str) -> impl Iterator<Item = &'r str> {
        self.resources
            .range(start.to_owned()..)
            .map(|(name, _)| name.as_str())
            .take_while(move |it| it.starts_with(start))
    }

    /// The name that a resource should get, if another has that.
    pub(super) fn taken_name(&self, name: &str) -> Option<&str> {
        self.blocked.get(name).map(String::as_str)
    }
}
