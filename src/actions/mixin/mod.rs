//! `mixin`: merges an ordinary class, the patch, into its target.
//!
//! `patch` finds the patch and its nested classes, and gives their new names. `age` refuses code that is too new for
//! the target, and `roles` decides what each member of the patch is to the target. Only then is anything changed:
//! `merge` copies the members, `initializers` runs the new fields' initialisers, `nested` copies the nested classes, and
//! `linking` says what each use of a member becomes on the way. The link check then judges the result.

mod age;
mod initializers;
mod linking;
mod merge;
mod nested;
mod patch;
mod roles;
mod static_order;
mod supertypes;

use schemars::JsonSchema;
use serde::Deserialize;

use linking::Linking;
use patch::{Patch, PatchFiles};
use roles::Roles;

use crate::classfile::Constants;
use crate::select::{Match, Selector, Targets};
use crate::source::enclosing_names;
use crate::weave::keys::class_name::ClassName;
use crate::weave::keys::{Keys, Mistake, OneOrMany};
use crate::weave::{Action, MixinMark, PatchStage, Patching, Reshaping};
use crate::{Error, ErrorKind, Result};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct MixinKeys {
    /// A class of yours (the patch) whose fields, methods and interfaces are merged into the selected class, such as
    /// "fix.ClientPatch".
    mixin: ClassName,
    /// The members of the patch that are new, such as "retries" or "send(String, int)". Listing them lets classweave
    /// report a method that was meant to replace another but does not.
    adds: Option<OneOrMany<String>>,
    /// Change a compile-time constant or a Kotlin inline function although compiled code keeps copies of the old one.
    #[serde(default)]
    keep_copies: bool,
}

impl Keys for MixinKeys {
    const KEYS: &[&str] = &["mixin"];
    const SHARED: &[&str] = &["adds", "keep-copies"];
    const TARGETS: Targets = Targets::CLASS;

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        let mut adds = Vec::new();
        for text in self.adds.unwrap_or_default().0 {
            let mistake =
                |_| Mistake::new("adds", format!("`{text}` is not a member such as `send` or `send(String, int)`"));
            let selector = Selector::parse(&format!("**::{}", text.trim())).map_err(mistake)?;
            adds.push(Addition { text, selector });
        }
        Ok(Some(Box::new(Mixin { patch: self.mixin, adds, keeps_copies: self.keep_copies })))
    }
}

struct Mixin {
    patch: ClassName,
    adds: Vec<Addition>,
    keeps_copies: bool,
}

/// One element of `adds`.
struct Addition {
    text: String,
    selector: Selector,
}

impl Action for Mixin {
    fn name(&self) -> &'static str {
        "mixin"
    }

    fn reshaping(&self) -> Option<Reshaping<'_>> {
        Some(Reshaping::Mixin(&self.patch))
    }

    fn patch_stage(&self) -> Option<PatchStage> {
        Some(PatchStage::Members)
    }

    fn patch(&self, patching: &mut Patching<'_, '_>, _: &[Match]) -> Result<()> {
        if !is_target(patching) {
            return Ok(());
        }
        let (subject, rules) = (patching.subject, patching.rules);
        let files = PatchFiles::find(&self.patch, subject.lookup, |name| rules.is_patch_class(name))?;
        if self.is_applied(patching, files.as_ref())? {
            return Ok(());
        }
        let missing = || format!("the patch, {}, is not among the inputs or on the class path", self.patch);
        let files = files.ok_or_else(|| Error::new(ErrorKind::MissingClass, missing()))?;
        let patch = Patch::new(&files, subject.class.name)?;
        supertypes::check(patching, &patch)?;
        age::check(patching, &patch)?;
        let roles = Roles::decide(patching, &patch, self)?;
        if patching.has_failed() {
            return Ok(());
        }
        let mut linking = Linking::new(patching, &patch, &roles)?;
        let nested = nested::copy_all(patching, &patch, &mut linking)?;
        merge::merge(patching, &patch, &roles, &mut linking)?;
        linking.add_accessors(&mut patching.edit)?;
        for mut class in nested {
            linking.add_accessors(&mut class)?;
            patching.nested.push(class.write()?);
        }
        let mark = patching.edit.pool.add_utf8(&[MixinMark::PATCHED, patch.class.name].concat());
        patching.edit.attributes.0.push((mark, files.digest().into()));
        Ok(())
    }
}

/// A wildcard also reaches the patches themselves, what they have brought along, and `package-info`.
fn is_target(patching: &Patching<'_, '_>) -> bool {
    let class = patching.subject.class;
    !enclosing_names(class.name).any(|name| patching.rules.is_patch_class(name))
        && MixinMark::find(MixinMark::COPIED, class.attributes, &class.pool).is_none()
        && !class.name.ends_with(b"package-info")
}

impl Mixin {
    /// Whether another rule or an earlier run has merged this patch. A changed patch cannot go on top of its old self.
    fn is_applied(&self, patching: &Patching<'_, '_>, files: Option<&PatchFiles>) -> Result<bool> {
        let edit = &patching.edit;
        let mut marks =
            edit.attributes.0.iter().filter_map(|(name, digest)| {
                Some((edit.pool.utf8(*name).ok()?.strip_prefix(MixinMark::PATCHED)?, digest))
            });
        let Some((_, digest)) = marks.find(|(patch, _)| self.patch.spellings().any(|name| name == *patch)) else {
            return Ok(false);
        };
        if files.is_some_and(|files| files.digest() != **digest && !files.is_woven()) {
            let reason = format!(
                "this class was already patched with another version of {}; apply the patch to the original class",
                self.patch
            );
            return Err(Error::refused(reason));
        }
        Ok(true)
    }
}
