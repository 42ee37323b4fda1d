//! The new names of the packages that a module descriptor lists.

use crate::classfile::view::package_of;
use crate::classfile::{ClassView, Constant, mutf8};
use crate::select::Selector;
use crate::weave::RuleBook;
use crate::{Error, Result};

/// `input` is the name of the input that holds `module`.
pub fn new_package(rules: &RuleBook, input: &str, module: &ClassView<'_>, package: &[u8]) -> Result<Option<Vec<u8>>> {
    let is_listed = |wanted: &[u8]| {
        let names_it = |name| module.pool.utf8(name).is_ok_and(|name| name == wanted);
        module.pool.iter().any(|(_, constant)| matches!(constant, Constant::Package(name) if names_it(name)))
    };
    let refuse =
        |what: &str| Err(Error::refused(format!("the module's package {} would {what}", mutf8::dotted(package))));
    // A selector that matches this name matches all of the package.
    let (base, any_class) = ([package, b"/"].concat(), [package, b"/\0"].concat());
    for rule in rules.rules.iter().filter(|rule| rule.query.covers_input(input)) {
        let Some(renaming) = rule.renaming() else { continue };
        let query = &rule.query;
        if query.may_match_class(&any_class) {
            let Some(new) = renaming.for_class(query, &any_class).filter(|new| *new != any_class) else { continue };
            return match package_of(&new) {
                _ if query.except.iter().any(|left| left.base_package() == base) => refuse("be split; move all of it"),
                new if is_listed(new) && !query.may_match_class(&[new, b"/\0"].concat()) => {
                    refuse("be merged into another of its packages")
                }
                new => Ok(Some(new.to_vec())),
            };
        }
        let name = &renaming.name;
        let destination = if renaming.is_package { name } else { package_of(name) };
        let takes_some =
            |selector: &Selector| selector.base_package() == base && !selector.matches_class_name(&any_class);
        if query.targets.iter().any(|(_, selector)| takes_some(selector)) && !is_listed(destination) {
            return refuse("be split; move all of it, or move the classes to another of the module's packages");
        }
    }
    Ok(None)
}
