//! Small random programs in the text format. They are mostly valid, and the JVM says which parts are.
//!
//! Members share a few names, so that they override and hide each other. Each has its own number, which a method
//! returns and a field holds. Each `probe` method makes one use of a class or member, and returns what that gave.

use std::fmt::Write;

use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;

pub const VISIBILITIES: [&str; 4] = ["private", "package", "protected", "public"];

pub struct Program {
    pub types: Vec<Type>,
}

pub struct Type {
    /// With dots. Its last part holds its position, as in `a.T1` or `a.T1$N3`.
    pub name: String,
    pub package: &'static str,
    pub is_interface: bool,
    pub members: Vec<Member>,
    pub superclass: Option<usize>,
    modifiers: Vec<&'static str>,
    interfaces: Vec<usize>,
    outer: Option<usize>,
    is_sealed: bool,
}

pub struct Member {
    pub name: &'static str,
    visibility: &'static str,
    /// `final`, `abstract` or nothing.
    modifier: &'static str,
}

impl Member {
    pub fn is_field(&self) -> bool {
        self.name.starts_with('f')
    }

    fn is_static(&self) -> bool {
        self.name.ends_with("Static")
    }
}

pub fn pick<T: Copy>(random: &mut TestRng, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())]
}

impl Program {
    pub fn random(random: &mut TestRng) -> Self {
        let mut program = Self { types: Vec::new() };
        for _ in 0..random.random_range(4..8) {
            program.add_type(random);
        }
        program
    }

    fn add_type(&mut self, random: &mut TestRng) {
        let position = self.types.len();
        let tops = Vec::from_iter((0..position).filter(|&other| self.types[other].outer.is_none()));
        let outer = (!tops.is_empty() && random.random_bool(0.25)).then(|| pick(random, &tops));
        let package = outer.map_or_else(|| pick(random, &["a", "a", "b"]), |outer| self.types[outer].package);
        let name = match outer {
            Some(outer) => format!("{}$N{position}", self.types[outer].name),
            None => format!("{package}.T{position}"),
        };
        let is_interface = random.random_bool(0.25);
        let can_extend = |other: &Type| {
            let hides_constructor = other.members.iter().any(|it| it.name == "<init>" && it.visibility == "package");
            let is_exported = other.modifiers.contains(&"public") && !hides_constructor;
            !other.modifiers.contains(&"final") && (other.package == package || is_exported)
        };
        let parents = Vec::from_iter((0..position).filter(|&other| can_extend(&self.types[other])));
        let (mut interfaces, classes): (Vec<_>, Vec<_>) = parents.iter().partition(|&&it| self.types[it].is_interface);
        interfaces.retain(|_| random.random_bool(0.4));
        let has_superclass = !is_interface && !classes.is_empty() && random.random_bool(0.75);
        let superclass = has_superclass.then(|| pick(random, &classes));
        let is_sealed_elsewhere =
            |&parent: &usize| self.types[parent].is_sealed && self.types[parent].package != package;
        let is_public = superclass.iter().chain(&interfaces).any(is_sealed_elsewhere) || random.random_bool(0.7);
        let mut modifiers = Vec::from_iter(is_public.then_some("public"));
        if !is_interface {
            modifiers.push(pick(random, &["", "", "", "", "", "abstract", "final"]));
        }
        let is_sealed = !modifiers.contains(&"final") && random.random_bool(0.15);
        let members = Vec::new();
        self.types.push(Type {
            name,
            package,
            is_interface,
            members,
            superclass,
            modifiers,
            interfaces,
            outer,
            is_sealed,
        });
        self.add_members(position, random);
    }

    fn add_members(&mut self, position: usize, random: &mut TestRng) {
        let own = &self.types[position];
        let mut members = Vec::new();
        for name in ["<init>", "m1", "m2", "mStatic", "f1", "fStatic"] {
            let is_virtual = matches!(name, "m1" | "m2");
            let is_allowed = !own.is_interface || !matches!(name, "<init>" | "f1");
            let overrides_final = self.find(position, name).is_some_and(|(_, it)| is_virtual && it.modifier == "final");
            if !is_allowed || overrides_final || name != "<init>" && random.random_bool(0.5) {
                continue;
            }
            let (visibility, modifier) = match name {
                "fStatic" if own.is_interface => ("public", "final"),
                "mStatic" if own.is_interface => ("public", ""),
                _ if own.is_interface => pick(random, &[("public", ""), ("public", "abstract"), ("private", "")]),
                "<init>" => (pick(random, &["package", "protected", "protected", "public", "public"]), ""),
                _ if is_virtual && own.modifiers.contains(&"abstract") && random.random_bool(0.4) => {
                    (pick(random, &VISIBILITIES[1..]), "abstract")
                }
                _ => (pick(random, &VISIBILITIES), if is_virtual && random.random_bool(0.1) { "final" } else { "" }),
            };
            members.push(Member { name, visibility, modifier });
        }
        self.types[position].members = members;
    }

    /// The type and all its supertypes.
    pub fn lineage(&self, position: usize) -> Vec<usize> {
        let own = &self.types[position];
        let parents = own.superclass.iter().chain(&own.interfaces);
        [position].into_iter().chain(parents.flat_map(|&parent| self.lineage(parent))).collect()
    }

    fn find(&self, position: usize, name: &str) -> Option<(usize, &Member)> {
        let declared = |owner: usize| Some((owner, self.types[owner].members.iter().find(|it| it.name == name)?));
        self.lineage(position).into_iter().find_map(declared)
    }

    pub fn text(&self, random: &mut TestRng) -> String {
        // With few uses more rules are accepted, and with many more is tried.
        let probes = random.random_range(1..5);
        (0..self.types.len()).map(|position| self.type_text(position, probes, random)).collect()
    }

    fn type_text(&self, position: usize, probes: usize, random: &mut TestRng) -> String {
        let (own, name_of) = (&self.types[position], |other: &usize| &*self.types[*other].name);
        let kind = if own.is_interface { "interface" } else { "class" };
        let mut text = format!("{} {kind} {}", own.modifiers.join(" "), own.name);
        text.extend(own.superclass.iter().map(|parent| format!(" extends {}", name_of(parent))));
        if !own.interfaces.is_empty() {
            write!(text, " implements {}", Vec::from_iter(own.interfaces.iter().map(name_of)).join(", ")).unwrap();
        }
        text += " {\nversion 61\n";
        for (index, other) in self.types.iter().enumerate() {
            if own.is_sealed && (other.superclass == Some(position) || other.interfaces.contains(&position)) {
                writeln!(text, "permits {}", other.name).unwrap();
            }
            let Some(outer) = other.outer.filter(|&outer| outer == position || index == position) else { continue };
            let nest = if index == position { ("host", name_of(&outer)) } else { ("member", &*other.name) };
            let flags = other.modifiers.join(" ") + if other.is_interface { " interface abstract" } else { "" };
            writeln!(text, "nest-{} {}", nest.0, nest.1).unwrap();
            writeln!(text, "inner {} in {} named N{index} static {flags}", other.name, name_of(&outer)).unwrap();
        }
        for (index, member) in own.members.iter().enumerate() {
            text += &self.member_text(own, member, 10 * position + index + 1);
        }
        for probe in 0..probes {
            text.extend(self.probe_text(position, 10 * position + probe, random));
        }
        text + "}\n"
    }

    fn member_text(&self, own: &Type, member: &Member, number: usize) -> String {
        let Member { name, visibility, modifier } = *member;
        let flags =
            [visibility.trim_start_matches("package"), modifier, if member.is_static() { "static" } else { "" }]
                .join(" ");
        match name {
            "<init>" => {
                let parent = own.superclass.map_or("java.lang.Object", |parent| &self.types[parent].name);
                format!(
                    "{flags} method <init>(): void {{\naload_0\ninvokespecial {parent}::<init>(): void\nreturn\n}}\n"
                )
            }
            "fStatic" => format!("{flags} field {name}: int = {number}\n"),
            "f1" => format!("{flags} field {name}: int\n"),
            _ if modifier == "abstract" => format!("{flags} method {name}(): int\n"),
            _ => format!("{flags} method {name}(): int {{\nbipush {number}\nireturn\n}}\n"),
        }
    }

    /// `None` if no use was found that is likely to link.
    fn probe_text(&self, user: usize, number: usize, random: &mut TestRng) -> Option<String> {
        let (named, declaring, member) = (0..8).find_map(|_| {
            let named = random.random_range(0..self.types.len());
            let (declaring, member) =
                self.find(named, pick(random, &["<init>", "m1", "m1", "m2", "mStatic", "f1", "fStatic"]))?;
            self.may_use(user, named, declaring, member).then_some((named, declaring, member))
        })?;
        let owner = &self.types[named];
        let in_interface = if owner.is_interface { "interface " } else { "" };
        let target = format!("{}::{}", owner.name, member.name);
        let receiver = format!("aload_0\ncheckcast {}\n", owner.name);
        let is_super = self.types[user].superclass == Some(named) && matches!(member.name, "m1" | "m2");
        if is_super && (random.random_bool(0.5) || member.visibility == "protected") {
            let code = format!("aload_0\ninvokespecial {target}(): int");
            return Some(format!("public method probe{number}(): int {{\n{code}\nireturn\n}}\n"));
        }
        let is_foreign = member.visibility == "protected" && self.types[declaring].package != self.types[user].package;
        if is_foreign && !member.is_static() && !self.lineage(named).contains(&user) {
            return None;
        }
        // javac names the superclass for `super.f`, though the object is of the user's class.
        let receiver = match self.lineage(user).contains(&named) && random.random_bool(0.5) {
            true => format!("aload_0\ncheckcast {}\n", self.types[user].name),
            false => receiver,
        };
        let invoke = if owner.is_interface { "invokeinterface" } else { "invokevirtual" };
        let code = match (member.name, random.random_range(0..4)) {
            ("<init>", 0) => called_handle(&format!("new {target}(): void"), "", "Object") + "\npop\niconst_0",
            ("<init>", _) => format!("new {}\ninvokespecial {target}(): void\niconst_0", owner.name),
            ("mStatic", 0) => called_handle(&format!("invokestatic {in_interface}{target}(): int"), "", "int"),
            ("mStatic", _) => format!("invokestatic {in_interface}{target}(): int"),
            ("fStatic", 0) => format!("getstatic {target}: int\ndup\nputstatic {target}: int"),
            ("fStatic", 1) => called_handle(&format!("getstatic {target}: int"), "", "int"),
            ("fStatic", _) => format!("getstatic {target}: int"),
            ("f1", 0) => format!("{receiver}dup\ngetfield {target}: int\nputfield {target}: int\niconst_0"),
            ("f1", 1) => called_handle(&format!("getfield {target}: int"), "Object", "int"),
            ("f1", _) => format!("{receiver}getfield {target}: int"),
            (_, 0) => called_handle(&format!("{invoke} {target}(): int"), "Object", "int"),
            (_, 1) => called_reference(&format!("{invoke} {target}(): int"), &owner.name),
            _ => format!("{receiver}{invoke} {target}(): int"),
        };
        Some(format!("public static method probe{number}(Object): int {{\n{code}\nireturn\n}}\n"))
    }

    fn may_use(&self, user: usize, named: usize, declaring: usize, member: &Member) -> bool {
        let is_near = |other: usize| self.types[other].package == self.types[user].package;
        let host = |position: usize| self.types[position].outer.unwrap_or(position);
        let is_inherited = named == declaring || member.name != "<init>";
        let is_visible = match member.visibility {
            "private" => host(user) == host(declaring),
            "package" => is_near(declaring),
            "protected" => is_near(declaring) || self.lineage(user).contains(&declaring),
            _ => true,
        };
        is_inherited && is_visible && (is_near(named) || self.types[named].modifiers.contains(&"public"))
    }
}

/// Code that loads a method handle and calls it, with the probe's argument if it has a parameter.
fn called_handle(handle: &str, parameter: &str, result: &str) -> String {
    let argument = if parameter.is_empty() { "" } else { "aload_0\n" };
    format!("ldc handle {handle}\n{argument}invokevirtual java.lang.invoke.MethodHandle::invoke({parameter}): {result}")
}

/// Code that makes a method reference as javac does, and calls it with the probe's argument.
fn called_reference(handle: &str, receiver: &str) -> String {
    format!(
        "invokedynamic applyAsInt(): java.util.function.ToIntFunction {{
            invokestatic java.lang.invoke.LambdaMetafactory::metafactory(java.lang.invoke.MethodHandles$Lookup, String, \
            java.lang.invoke.MethodType, java.lang.invoke.MethodType, java.lang.invoke.MethodHandle, \
            java.lang.invoke.MethodType): java.lang.invoke.CallSite
            method-type(Object): int
            handle {handle}
            method-type({receiver}): int
        }}
        aload_0
        invokeinterface java.util.function.ToIntFunction::applyAsInt(Object): int"
    )
}
