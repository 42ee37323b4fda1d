//! Each way to get a rule wrong, with its message; `access`, `hooks` and `sites` have those of their actions.
//! `INSTA_UPDATE=always` rewrites the snapshots.

use crate::selectors::SHOP;
use crate::support::*;

/// What `run` says to each text, saved as `file`. Every one must end with this status and write nothing.
fn messages(sandbox: &Sandbox, file: &str, status: i32, texts: impl IntoIterator<Item: AsRef<str>>) -> String {
    sandbox.copy(&*SHOP, "classes");
    let message = |text: &str| {
        sandbox.write(file, text);
        let output = sandbox.classweave("run classes -o out -q --no-cache -r").arg(file).exits_with(status);
        assert!(output.stdout.is_empty() && !sandbox.path("out/shop").exists(), "{text}");
        output.stderr
    };
    Vec::from_iter(texts.into_iter().map(|text| message(text.as_ref()))).join("\n")
}

/// Each text is the keys of one rule, with `;;` between them.
fn rule_messages(status: i32, rules: &[&str]) -> String {
    let files = rules.iter().map(|keys| format!("[[rule]]\n{}\n", keys.replace(";; ", "\n")));
    messages(&Sandbox::new(), "classweave.toml", status, files)
}

#[test]
fn in_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("common.toml", "import = 'classweave.toml'");
    sandbox.write("utf16.toml", b"\xff\xfe#\0");
    let files = [
        "[[rule]]\nmethod = app.Repo",
        "[[rule]]\nmethod = \"app.Repo\nlog = true",
        "[[rule]]\nmethod = 'a.A'\nmethod = 'a.B'",
        "[[rules]]",
        "[rule]\nmethod = '**'",
        "rule = ['app.Repo']",
        "method = '**'\nlog = true",
        "[[rule]]\nimport = 'common.toml'",
        "import = 7",
        "import = 'comon.toml'",
        "import = 'common.toml'",
        "import = 'utf16.toml'",
        "import = 'classweave:thread-name'",
        "import = 'thread-names'",
        "[[run]]",
        "[run]\ninput = 'app.jar'",
        "[run]\noutput = ['a', 'b']",
        "[run]\nframes = 'changed_methods'",
        "[run]\ncompression = 10",
        "[run]\njobs = 0",
        "[[rule]]\nmethod = '**'\n\n[[rule]]\nlog = true",
    ];
    let messages = messages(&sandbox, "classweave.toml", 2, files);
    insta::assert_snapshot!(messages.replace(&std::io::Error::from_raw_os_error(2).to_string(), "[not found]"));
}

#[test]
fn in_a_selector() {
    let selectors = [
        "",
        "app.",
        "app..Repo",
        "app.{Repo,Shop",
        "app.Repo::",
        "app.Repo:save",
        "app.Repo#save",
        "app.Repo.save(int)",
        "app.Repo, app.Shop",
        "app.Repo<T>::save",
        "app.Repo::`save",
        "app.Repo::save(int",
        "app.Repo::save(int id)",
        "app.Repo::save(int[)",
        "app.Repo::save(List<String)",
        "app.Repo::save(Number+)",
        "app.Repo::save(.., int, .., int, ..)",
        "app.Repo::save() throws IOException",
        "pubilc app.Repo",
        "void app.Repo::save",
        "volatile app.Repo",
        "!app.Repo",
        "@",
        "@app.Role(\"admin\")",
        "{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b}",
        "{{{{{{{{{a}}}}}}}}}",
    ];
    let rules = selectors.map(|selector| format!("method = '{selector}';; log = true"));
    insta::assert_snapshot!(rule_messages(2, &rules.each_ref().map(String::as_str)));
}

#[test]
fn in_targets_and_filters() {
    let rules = [
        "methods = '**'",
        "colour = 'red'",
        "\"\\u001b[2J\" = 1",
        "method = '**';; exclude = 'app.Repo'",
        "method = true",
        "method = []",
        "method = ['app.Repo', \"app.Sh\\u00f6p(\"]",
        "class = 'app.Repo::save'",
        "field = 'app.Repo::size()'",
        "call = 'app.Repo::<init>'",
        "new = 'app.Repo::save'",
        "method = '**';; in = 'app.**'",
        "class = '**';; trivial = false",
        "method = '**';; trivial = 'no'",
        "method = '**';; has = ['loop', 'locks']",
        "method = '**';; has = []",
        "method = '**';; from = 'libs/*.jar'",
        "method = '**';; from = '[a'",
        "method = '**';; log = true;; variants = []",
        "method = '**';; log = true;; expect = -1",
        "method = '**';; log = true;; expect = 1;; optional = true",
    ];
    insta::assert_snapshot!(rule_messages(2, &rules));
}

#[test]
fn in_an_action() {
    let rules = [
        "method = '**';; logs = true",
        "method = '**';; log = 'yes'",
        "method = '**';; log = true;; args = true",
        "method = '**';; log = { arg = true }",
        "method = '**';; log = { args = 1 }",
        "method = '**';; log = { sink = 'file' }",
        "field = '**';; log = true",
        "method = '**';; time = { slower-than = '16' }",
        "method = '**';; time = { slower_than = '16ms' }",
        "method = '**';; access = 'pubic'",
        "method = '**';; access = 'public private'",
        "method = '**';; access = 'final !final'",
        "method = '**';; access = '!private'",
        "method = '**';; access = ''",
        "class = '**';; access = 'volatile'",
        "class = '**';; returns = 0",
        "method = '**';; redirect = 'app.Pools'",
        "call = '**';; redirect = 'app.Pools::'",
        "call = '**';; forbid = 1",
        "method = '**';; remove = true;; returns = 0",
        "class = 'app.Old';; rename = 'java.lang.New'",
        "class = ['app.A', 'app.B'];; subclass = 'app.C'",
        "class = 'app.A';; implements = []",
    ];
    insta::assert_snapshot!(rule_messages(2, &rules));
}

#[test]
fn in_what_a_rule_matches() {
    let rules = [
        "method = 'shop.Shop::restok'",
        "method = 'shop.Shp::restock'",
        "method = 'Shop::restock'",
        "method = '*::restock'",
        "method = 'shpo.**'",
        "method = 'shop.Shop.restock'",
        "method = 'shop.Shop::restock(int)'",
        "method = 'shop.Shop::stock'",
        "method = 'private shop.Shop::restock'",
        "method = '@shop.Timd'",
        "method = 'java.lang.Comparabel+::compareTo'",
        "method = 'shop.Shop::restock';; except = 'shop.**'",
        "method = 'shop.Shop::restock';; from = '*.jar'",
        "method = 'shop.Shop::restock';; expect = 1",
        "method = 'nothing.Like::it'",
        "method = 'java.io.Closeable+::close'",
    ];
    let rules = rules.map(|keys| format!("{keys};; access = 'public'"));
    insta::assert_snapshot!(rule_messages(1, &rules.each_ref().map(String::as_str)));
}

#[test]
fn in_an_access_widener() {
    let sandbox = Sandbox::new();
    let entries = [
        "accesible class shop/Shop",
        "accessible klass shop/Shop",
        "accessible class shop/*",
        "accessible class shop/Shop extra",
        "accessible method shop/Shop restock",
        "accessible method shop/Shop restock (int)void",
        "accessible field shop/Shop stock int",
        "mutable class shop/Shop",
        "extendable field shop/Shop stock I",
        "transitive-accessible class shop/Shop",
        "inject-interface shop/Shop java/lang/Cloneable",
        "extend-enum shop/Kind NEW",
    ];
    let files = ["", "accessible class shop/Shop", "accessWidener v3 named", "accessWidener v2"].map(str::to_owned);
    let files = files.into_iter().chain([format!("accessWidener v1 named\n{}", entries.join("\n"))]);
    let alone = messages(&sandbox, "shop.accesswidener", 2, files);
    sandbox.write("a.aw", "accessWidener v2 named");
    sandbox.write("b.aw", "accessWidener v2 official");
    insta::assert_snapshot!(alone + "\n" + &messages(&sandbox, "classweave.toml", 2, ["import = ['a.aw', 'b.aw']"]));
}

#[test]
fn in_an_access_transformer() {
    let entries = [
        "publik shop.Shop",
        "public-x shop.Shop",
        "public",
        "public shop.Shop stock I",
        "public shop.Shop restock(int)",
        "public+f shop.Shop stock",
        "public-f shop.Shop stock",
    ];
    insta::assert_snapshot!(messages(&Sandbox::new(), "at.cfg", 2, [entries.join("\n")]));
}
