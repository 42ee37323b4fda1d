//! Where each folder of the inputs goes: with its classes, or if it has none, as the rules' selectors say.

use std::collections::{BTreeMap, BTreeSet};

use crate::Result;
use crate::classfile::mutf8;
use crate::store::{Holder, folders_of, split_path, split_root};
use crate::weave::Program;

/// What becomes of one folder. Its name is that under a class path's root, with the closing slash.
#[derive(Clone, Default, Hash)]
pub(super) struct FolderMove {
    pub to: BTreeSet<String>,
    /// The simple names of its outermost classes that move.
    pub classes: BTreeSet<String>,
    /// Whether some of its own classes stay.
    pub stays: bool,
    /// Whether anything in it or below it stays, or goes elsewhere.
    pub is_mixed: bool,
    /// The first rule that moves any of it.
    pub rule: usize,
    /// That rule's `rename-strings`.
    pub strings: Option<bool>,
}

/// What the classes of the inputs tell.
#[derive(Default)]
pub(super) struct ClassFolders {
    /// Every folder that has classes, whether they move or not.
    pub folders: BTreeMap<String, FolderMove>,
    /// The classes whose names change in more than the package.
    pub new_stems: BTreeMap<String, String>,
    /// By the name of their holder, the unusual folders in which packages begin.
    pub roots: BTreeMap<String, BTreeSet<String>>,
}

impl ClassFolders {
    pub fn of(program: &Program<'_>, holders: &[Holder]) -> Result<Self> {
        let mut found = Self::default();
        for holder in holders {
            for path in holder.paths.iter().filter_map(|path| path.strip_suffix(".class")) {
                if split_path(path).1 != "module-info" {
                    found.add_class(program, &holder.name, path)?;
                }
            }
        }
        Ok(found)
    }

    fn add_class(&mut self, program: &Program<'_>, holder: &str, path: &str) -> Result<()> {
        let usual = split_root(path).1;
        let (mut name, mut renamed) = (usual, program.work_out_name(&mutf8::encode(usual))?);
        // An input may keep its packages under any folder.
        for root in folders_of(usual) {
            let rest = &usual[root.len()..];
            if renamed.is_none()
                && let Some(new) = program.work_out_name(&mutf8::encode(rest))?
                && program.before.header(&mutf8::encode(usual))?.is_none()
            {
                self.roots.entry(holder.to_owned()).or_default().insert(path[..path.len() - rest.len()].to_owned());
                (name, renamed) = (rest, Some(new));
            }
        }
        let (package, stem) = split_path(name);
        let folder = match self.folders.get_mut(package) {
            Some(folder) => folder,
            None => self.folders.entry(package.to_owned()).or_default(),
        };
        let Some(renamed) = renamed else {
            folder.stays = true;
            return Ok(());
        };
        let new = mutf8::text(&renamed.name);
        let (new_package, new_stem) = split_path(&new);
        if new_package == package {
            folder.stays = true;
        } else if folder.to.insert(new_package.to_owned()) && folder.to.len() == 1 {
            (folder.rule, folder.strings) = (renamed.rule, renamed.strings);
        }
        if new_package != package && !stem.contains('$') {
            folder.classes.insert(stem.to_owned());
        }
        if new_stem != stem {
            self.new_stems.insert(name.to_owned(), new.into_owned());
        }
        Ok(())
    }

    /// What becomes of a folder in the holder with this name; `None` if nothing in it moves.
    pub fn move_of(&self, program: &Program<'_>, holder: &str, folder: &str) -> Option<FolderMove> {
        if let Some(known) = self.folders.get(folder) {
            // The top of a class path is everyone's, and not only that of the classes with no package.
            let stays = known.stays || folder.is_empty();
            return (!known.to.is_empty()).then(|| FolderMove { stays, ..known.clone() });
        }
        let above = folders_of(folder).rev().find_map(|above| self.folders.get_key_value(above));
        // A selector that matches this name matches all of the package.
        let any_class = [&mutf8::encode(folder)[..], b"\0"].concat();
        for rule in program.rules.renamings.candidates(&any_class) {
            let (query, renaming) = (&program.rules.rules[rule].query, program.rules.rules[rule].renaming()?);
            let base = renaming.moves(query).map(|(from, _)| from).find(|from| any_class.starts_with(from));
            if let Some(base) = base.filter(|base| !base.is_empty() && query.covers_input(holder))
                && let Some(new) = renaming.for_class(query, &any_class).filter(|new| *new != any_class)
            {
                let to = BTreeSet::from([mutf8::text(&new[..new.len() - 1]).into_owned()]);
                let stays = above.is_some_and(|(name, above)| above.stays && name.as_bytes().starts_with(&base));
                return Some(FolderMove { to, stays, rule, strings: renaming.strings, ..FolderMove::default() });
            }
        }
        // Classes find such a folder by a relative name, so it goes with the package above it.
        let (name, above) = above.filter(|(_, above)| !above.to.is_empty())?;
        let is_left_out =
            program.rules.rules[above.rule].query.except.iter().any(|it| it.matches_class_name(&any_class));
        let has_classes = self.folders.range(folder.to_owned()..).next().is_some_and(|(it, _)| it.starts_with(folder));
        let to = above.to.iter().map(|new| format!("{new}{}", &folder[name.len()..])).collect();
        (!is_left_out && !has_classes).then(|| FolderMove { to, classes: BTreeSet::new(), ..above.clone() })
    }
}
