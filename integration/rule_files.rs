//! Rule files as a whole: imports, the `[run]` table, and the commands that help to write them.

use serde_json::{Value, json};

use crate::selectors::SHOP;
use crate::support::*;

fn shop() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&*SHOP, "classes");
    sandbox
}

fn json_of(process: Process) -> Value {
    serde_json::from_str(&process.succeeds().stdout).unwrap()
}

#[test]
fn imports_come_first_and_count_once() {
    let sandbox = shop();
    let rule = |name: &str| format!("[[rule]]\nname = '{name}'\nmethod = 'shop.Shop::restock'\nlog = true\n");
    sandbox.write("rules/base.toml", rule("base"));
    sandbox.write("rules/team.toml", format!("import = 'base.toml'\n{}", rule("team")));
    sandbox.rules(&format!("import = ['rules/team.toml', './rules/base.toml']\n{}", rule("own")));
    let listing = json_of(sandbox.classweave("explain classes --json"));
    assert_eq!(
        Vec::from_iter(listing["rules"].as_array().unwrap().iter().map(|rule| &rule["name"])),
        ["base", "team", "own"]
    );
}

#[test]
fn the_run_table_is_relative_to_its_file_and_yields_to_the_command_line() {
    let sandbox = shop();
    let run = "[run]\ninputs = '../classes'\noutput = 'woven'\nvariant = 'debug'\n";
    sandbox.write("config/rules.toml", format!("{run}[[rule]]\nmethod = '**'\nvariants = 'debug'\nlog = true"));
    sandbox.classweave("run -r config/rules.toml").succeeds();
    assert_ne!(sandbox.read("config/woven/shop/Shop.class"), sandbox.read("classes/shop/Shop.class"));
    sandbox.classweave("run -r config/rules.toml -o plain --variant release").succeeds();
    assert_eq!(sandbox.read("plain/shop/Shop.class"), sandbox.read("classes/shop/Shop.class"));
}

#[test]
fn files_mean_the_same_however_they_are_saved() {
    let files = [
        (
            "classweave.toml",
            "import = ['a.accessWidener', 'at.cfg']\n[[rule]]\nmethod = 'shop.Shop :: restock( int [] )'\nlog = true\n",
        ),
        (
            "a.accessWidener",
            "accessWidener v2 named\n# why\ntransitive-accessible method shop/Shop announce (Ljava/lang/String;)V\n",
        ),
        ("at.cfg", "public-f shop.Shop ALL#why\npublic shop.Shop$Door *()\n"),
    ];
    let explain = |save: fn(&str) -> String| {
        let sandbox = shop();
        files.iter().for_each(|(name, text)| drop(sandbox.write(name, save(text))));
        sandbox.classweave("explain classes").succeeds().stdout
    };
    let clean = explain(str::to_owned);
    insta::assert_snapshot!(clean);
    assert_eq!(explain(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))), clean);
    assert_eq!(explain(|text| text.replace('\n', " \t\n  ").replace("public", "PUBLIC")), clean);
}

#[test]
fn explain_lists_matches_skips_and_reasons_and_writes_nothing() {
    let sandbox = shop();
    sandbox.rules(
        "[[rule]]\nname = 'slow'\nmethod = 'shop.Shop::*'\nexcept = '@Timed'\ntrivial = false\ntime = true\n\
         [[rule]]\nmethod = 'shop.Shop.Listener+::on'\nlog = true\nvariants = 'debug'\n\
         [[rule]]\ncall = 'java.lang.Thread::sleep'\nin = 'shop.Shop.Worker'\nforbid = true\n\
         [[rule]]\nmethod = 'shop.Shop.Listener::on'\nlog = true\n",
    );
    let before = entries(sandbox.root());
    let explain = |words: &str| {
        format!("$ explain {words}\n{}", sandbox.classweave("explain classes").words(words).output().stdout)
    };
    let commands = [
        "",
        "--production",
        "--why shop.Shop::{<init>,getStock,restock,compareTo}",
        "--why java.lang.Thread::sleep --json",
    ];
    insta::assert_snapshot!(commands.map(explain).join("\n"));
    sandbox
        .classweave("explain classes --why shop.Shop::restok")
        .exits_with(1)
        .stderr_has("did you mean `shop.Shop::restock`?");
    assert_eq!(entries(sandbox.root()), before);
}

#[test]
fn init_writes_rules_that_run_and_never_replaces_a_file() {
    let sandbox = shop();
    sandbox.classweave("init classes").succeeds();
    let written = sandbox.text("classweave.toml");
    assert!(written.contains("\nmethod = \"shop.**\"\n"), "{written}");
    sandbox.classweave("run --strict").succeeds();
    assert_ne!(sandbox.read("woven/shop/Shop.class"), sandbox.read("classes/shop/Shop.class"));
    sandbox.classweave("init").exits_with(1).stderr_has("already exists");
    assert_eq!(sandbox.text("classweave.toml"), written);
}

#[test]
fn the_schema_and_the_manual_describe_every_key() {
    let schema = json_of(Sandbox::new().classweave("schema"));
    let manual = std::fs::read_to_string(project_path("docs/reference/rules.md")).unwrap();
    let rule = &schema["properties"]["rule"]["items"]["properties"];
    for (key, property) in
        [rule, &schema["properties"]["run"]["properties"]].into_iter().flat_map(|it| it.as_object().unwrap())
    {
        assert!(property["description"].is_string(), "the schema does not describe `{key}`");
        assert!(manual.contains(&format!("`{key}`")), "docs/reference/rules.md does not mention `{key}`");
    }
    assert_eq!(rule["log"]["anyOf"][1]["properties"]["args"]["type"], json!("boolean"));
}

#[test]
fn completions_offer_the_commands() {
    let sandbox = Sandbox::new();
    sandbox.write("complete.bash", sandbox.classweave("completions bash").succeeds().stdout);
    let script = "source complete.bash; COMP_WORDS=(classweave ex); COMP_CWORD=1; _classweave classweave ex classweave; echo $COMPREPLY";
    let output = Process::new("bash").current_dir(sandbox.root()).args(["-c", script]).succeeds();
    assert_eq!(output.stdout, "explain\n");
}

#[test]
fn a_class_tweaker_injects_an_interface() {
    let sandbox = shop();
    sandbox
        .write("shop.classtweaker", "classTweaker v1 named\ninject-interface shop/Shop$Door java/lang/AutoCloseable\n");
    sandbox.weave("classes", "import = 'shop.classtweaker'").succeeds();
    let javap = Jdk::V17.tool("javap").arg(sandbox.path("out/shop/Shop$Door.class"));
    javap.succeeds().stdout_has("class shop.Shop$Door implements java.lang.AutoCloseable");
}
