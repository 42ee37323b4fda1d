//! `annotate`, judged by reflection against what javac writes for the same text.

use super::rules;
use crate::support::Sandbox;

const EVERY: &str = r#"@app.Every(flag = true, small = -3, letter = 'é', big = 0x1_0000_0000L, ratio = 1.5f, value = "a\"\n",
    unit = java.util.concurrent.TimeUnit.DAYS, types = {String.class, int[][].class, void.class}, tags = @Tag("t"))"#;

fn program() -> Sandbox {
    let kept = "import java.lang.annotation.*; @Retention(RetentionPolicy.RUNTIME) public";
    let main = format!(
        r#"package app; public class Main {{
            {EVERY} int written;
            int field;
            @Tag("old") @Level(1) void method() {{}}
            static void show(Object... all) {{ System.out.println(java.util.Arrays.toString(all)); }}
            public static void main(String[] args) throws Exception {{
                Every written = Main.class.getDeclaredField("written").getAnnotation(Every.class);
                show(written.equals(Main.class.getDeclaredField("field").getAnnotation(Every.class)));
                show(Main.class.getAnnotations());
                show(Main.class.getDeclaredMethod("method").getAnnotations());
            }} }}"#
    );
    Sandbox::with_java(&[
        &main,
        &format!(
            "package app; {kept} @interface Every {{ boolean flag(); byte small(); char letter(); long big(); float ratio();
                String value(); java.util.concurrent.TimeUnit unit(); Class<?>[] types(); Tag[] tags(); double rest() default 1; }}"
        ),
        &format!("package app; {kept} @Repeatable(Tags.class) @interface Tag {{ String value(); }}"),
        &format!("package app; {kept} @interface Tags {{ Tag[] value(); }}"),
        &format!("package app; {kept} @Target({{ElementType.METHOD, ElementType.TYPE}}) @interface Level {{ byte value(); }}"),
        "package app; public @interface Quiet { Thread.State value() default Thread.State.NEW; }",
    ])
}

#[test]
fn reflection_shows_them_and_other_rules_select_by_them() {
    let (sandbox, again) = (program(), Sandbox::new());
    let rules = rules(&[
        "method = '@app.Quiet'; log = true",
        &format!("field = 'app.Main::field'; annotate = '''{EVERY}'''"),
        "class = 'app.Main'; annotate = ['@app.Level(3)', '@Deprecated']",
        "method = 'app.Main::method'; annotate = ['@app.Level(2)', '@app.Tag(\"b\")', '@app.Tag(\"c\")']",
        "method = 'app.Main::main'; annotate = '@app.Quiet(BLOCKED)'",
    ]);
    let expected = r#"[true]
[@app.Level((byte)0x03), @java.lang.Deprecated(forRemoval=false, since="")]
[@app.Tags({@app.Tag("old"), @app.Tag("b"), @app.Tag("c")}), @app.Level((byte)0x02)]
"#;
    assert_eq!(sandbox.weave_and_run("in", &rules, "app.Main").stderr_has("--> app.Main::main").stdout, expected);
    again.weave(sandbox.path("out"), &rules).succeeds();
    assert_eq!(again.report()["classes"]["changed"], 0);
}

#[test]
fn each_is_checked_against_its_class() {
    let sandbox = program();
    for (status, annotation, message) in [
        (2, "@app.Level(1", "expected `,` or `)` after a value"),
        (2, "@app.Level(1, 2)", "`value` is given twice"),
        (1, "@app.Levl(1)", "app.Levl is not among the inputs or on the class path"),
        (1, "@app.Main", "app.Main is not an annotation"),
        (1, "@Override", "the annotation has SOURCE retention"),
        (1, "@app.Level(1)", "@app.Level cannot be put on a field, because its @Target is {METHOD, TYPE}"),
        (1, "@app.Tag", "@app.Tag needs a value for `value`"),
        (1, "@app.Tag(valeu = 1)", "@app.Tag has no element `valeu`; did you mean `value`?"),
        (1, "@app.Tag(1)", "`1` is not a value of type java.lang.String"),
        (1, "@app.Level(300)", "`300` is not a value of type byte"),
        (1, "@app.Quiet(BLOKED)", "has no constant `BLOKED`; did you mean `BLOCKED`?"),
        (1, "@app.Every(types = app.Gone.class)", "app.Gone is not among the inputs"),
        (1, "@app.Tags(@app.Level(1))", "@app.Level is not a value of type app.Tag"),
        (1, "@app.Quiet(NEW)', '@app.Quiet(BLOCKED)", "it would get @app.Quiet twice"),
    ] {
        let rule = format!("field = 'app.Main::field'; annotate = ['{annotation}']");
        sandbox.weave("in", &rules(&[&rule])).exits_with(status).stderr_has(message);
    }
}
