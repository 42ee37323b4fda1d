//! A user's `Transform` among rules, in the pipeline.

use std::sync::atomic::{AtomicUsize, Ordering};

use classweave::parts::Constants;
use classweave::{ClassEdit, ClassPath, Context, Error, Flags, Kind, Pipeline, Result, Transform, op};

use crate::support::greeter::{MAIN_MANIFEST, part, with_manifest};
use crate::support::*;

struct With(fn(&mut ClassEdit<'_>, &Context<'_>) -> Result<()>);

impl Transform for With {
    fn settings(&self) -> String {
        String::new()
    }

    fn transform(&self, class: &mut ClassEdit<'_>, context: &Context<'_>) -> Result<()> {
        self.0(class, context)
    }
}

fn pipeline(sandbox: &Sandbox) -> Pipeline {
    let classes = person_classes();
    let class_path = ClassPath { jdk: Some(Jdk::V17.home()), ..ClassPath::default() };
    Pipeline::new([classes], sandbox.path("out")).class_path(class_path).cache_dir(None)
}

#[test]
fn transforms_run_in_order_after_the_rules_and_may_move_members() -> Result<()> {
    let replace_get_name = With(|class, context| {
        class.methods.remove(context.methods[0]);
        class.methods.reverse();
        let write = |code: &mut classweave::CodeBuilder<'_, '_>| _ = code.text("Bo").return_value(Kind::Reference);
        class.add_method(Flags::PUBLIC, "getName", "()Ljava/lang/String;", context.lookup, write).map(drop)
    });
    let double_the_age = With(|class, context| {
        assert!(class.fields[1].access.has(Flags::PUBLIC));
        assert_eq!(class.pool.utf8(class.methods[context.methods[0]].name)?, b"birthday");
        let mut code = class.code(context.methods[0])?;
        code.advise(&mut class.pool).on_return().int(2).op(op::IMUL);
        class.set_code(context.methods[0], code)
    });
    let sandbox = Sandbox::new();
    let report = pipeline(&sandbox)
        .transform_methods("example.Person::getName", replace_get_name)?
        .transform_methods("example.Person::birthday", double_the_age)?
        .rules_text("[[rule]]\nfield = 'example.Person::age'\naccess = 'public'")?
        .run()?;
    assert_eq!((report.classes.changed, report.methods.changed), (1, 2));
    assert_eq!(sandbox.java("-cp out example.Main").succeeds().stdout, "Bo is 60\nPerson.age is public\n");
    Ok(())
}

#[test]
fn a_transform_that_fails_or_breaks_a_class_writes_nothing() {
    let rename = With(|class, _| {
        class.this_class = class.pool.add_class(b"example/Other");
        Ok(())
    });
    let break_code = With(|class, _| {
        let mut code = class.code(1)?;
        code.advise(&mut class.pool).on_return().op(op::POP).int(0);
        class.set_code(1, code)
    });
    for (selector, transform, cause) in [
        ("example.Person", With(|_, _| Err(Error::refused("not today"))), "example.Person: not today"),
        ("example.Person", rename, "cannot rename"),
        ("example.Person", break_code, "fails verification"),
        ("example.Nobody", With(|_, _| Ok(())), "transforms.rs:"),
    ] {
        let sandbox = Sandbox::new();
        let message = pipeline(&sandbox).transform_classes(selector, transform).unwrap().run().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn a_class_is_woven_once_although_a_late_probe_changes_the_manifest() -> Result<()> {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let count = With(|class, _| {
        CALLS.fetch_add(1, Ordering::Relaxed);
        class.access = class.access | Flags::FINAL;
        Ok(())
    });
    let sandbox = Sandbox::new();
    let filler = (0..2000).map(|number| (format!("b/{number}.txt"), Vec::new()));
    let jar = with_manifest(MAIN_MANIFEST, part("app/")).into_iter().chain(filler).chain(part("lib/"));
    write_jar(sandbox.path("in/app.jar"), jar);
    write_jar(sandbox.path("in/data.jar"), [("data.txt", "so that the runtime gets a jar of its own")]);
    let class_path = ClassPath { jdk: Some(Jdk::V17.home()), ..ClassPath::default() };
    let pipeline = Pipeline::new([sandbox.path("in")], sandbox.path("out")).class_path(class_path).cache_dir(None);
    let probe = "[[rule]]\nmethod = 'lib.Greeter::greet'\nlog = true";
    let report = pipeline.transform_classes("app.Main", count)?.rules_text(probe)?.run()?;
    assert_eq!((report.classes.changed, CALLS.load(Ordering::Relaxed)), (2, 1));
    assert!(sandbox.path("out/classweave-runtime.jar").exists());
    sandbox.java("-jar out/app.jar").succeeds().stderr_has("--> lib.Greeter::greet");
    Ok(())
}
