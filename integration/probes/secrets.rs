//! Secrets as people pass them. Each is written `S3CR`, and all that is written `kept` must be shown.

use crate::support::*;

/// The log of `body`, in a class whose other methods are logged.
fn log_of(members: &str, body: &str) -> String {
    let source = format!(
        "package a; import java.util.*; public class Main {{ {members} public static void main(String[] x) {{ {body} }} }}"
    );
    let rules = "rule = [{ method = 'a.Main::*', except = 'a.Main::main', log = { args = true, result = true } }]";
    let log = Sandbox::with_java(&[&source]).weave_and_run("in", rules, "a.Main").stderr;
    assert!(!log.contains("S3CR"), "{log}");
    assert_eq!(log.matches("kept").count(), (members.to_owned() + body).matches("kept").count(), "{log}");
    log
}

#[test]
fn by_the_name_of_a_parameter() {
    let names = ["pwd", "passPhrase", "authorization", "cookie", "jwt", "private_key", "awsAccessKey", "authToken"];
    let names =
        [&names[..], &["secretArg", "secretArray", "SECRET_ARN", "tokenIssued", "pass", "userPin", "sessionId"]]
            .concat();
    let members =
        String::from_iter(names.iter().enumerate().map(|(i, name)| format!("static void m{i}(String {name}) {{}}")));
    let calls = String::from_iter((0..names.len()).map(|i| format!("m{i}(\"S3CR\");")));
    log_of(&(members + "static void tokenize(String tokenizerName) {}"), &(calls + "tokenize(\"kept\");"));
}

#[test]
fn by_the_key_that_it_follows_or_answers() {
    let members = r#"static void put(String key, Object value) {}
        static String get(String key) { boolean isName = key.equals("name"); key = ""; return isName ? "kept" : "S3CR"; }
        static String trim(String password) { return password.trim(); }
        enum Key { DB_PASSWORD }
        static void all(Object values) {}"#;
    let body = r#"put("password", "S3CR"); put("X-Api-Key", new StringBuilder("S3CR")); put("user", "kept");
        get("db.password"); get("name"); trim("S3CR");
        all(new String[] {"--token", "S3CR", "kept"}); all(Map.of("Set-Cookie", "S3CR"));
        all(Map.of("secretArg", "S3CR", "secretaryName", "kept")); all(Map.of(Key.DB_PASSWORD, "S3CR"));"#;
    log_of(members, body);
}

#[test]
fn by_a_key_of_another_type_or_one_that_is_hidden_itself() {
    let members = r#"enum Key { DB_PASSWORD }
        static String find(Key key) { return "S3CR"; }
        static String first(String... keys) { return "S3CR"; }
        static void set(String cookieName, String text, String path) {}
        static void put(String secretKey, String value) {}"#;
    log_of(
        members,
        r#"find(Key.DB_PASSWORD); first("host", "password"); set("id", "S3CR", "kept"); put("id", "S3CR");"#,
    );
}

#[test]
fn by_the_field_that_a_result_is_made_from_at_the_method_and_at_its_calls() {
    let source = r#"package a; import java.util.*; public class Main {
        static class Account { String password = "S3CR";
            String plain() { return password; }
            Optional<String> wrapped() { return Optional.of(password); }
            List<String> listed() { return List.of(password); } }
        public static void main(String[] x) { Account it = new Account(); it.plain(); it.wrapped(); it.listed(); } }"#;
    for target in ["method", "call"] {
        let rules =
            format!("rule = [{{ {target} = 'a.Main.Account::{{plain,wrapped,listed}}', log = {{ result = true }} }}]");
        let log = Sandbox::with_java(&[source]).weave_and_run("in", &rules, "a.Main").stderr;
        assert!(log.matches("<hidden>").count() == 3 && !log.contains("S3CR"), "{log}");
    }
}

#[test]
fn by_its_shape_within_a_text() {
    let texts = [
        "jdbc:postgresql://kept/app?user=kept&password=S3CR&ssl=kept",
        "https://kept:a@S3CR@kept/path",
        "https://S3CR@kept/repo.git",
        "jdbc:oracle:thin:kept/S3CR@kept:1521",
        "Server=kept;Pwd=two S3CR;Database=kept",
        "login --password S3CR --user kept",
        "-Ddb.password=S3CR -Dname=kept",
        r#"{\"user\": \"kept\", \"password\": \"a\\\"S3CR\", \"next\": \"kept\"}"#,
        r#"{\"token\": 1S3CR, \"next\": \"kept\"}"#,
        r"Host: kept\r\nCookie: a=S3CR; b=S3CR\r\nAccept: kept",
        r"private_key=-----BEGIN PRIVATE KEY-----\nS3CR\n-----END PRIVATE KEY----- kept",
        "smtp://kept@kept.example:S3CR@kept",
        "http://kept:8080/kept?mail=kept@kept",
        "kept:S3CR@tcp(kept)/kept",
        "AccountName=kept;AccountKey=S3CR",
        "user[password]=S3CR&user[name]=kept",
        "<user>kept</user><password>S3CR</password>",
        r#"{\"api key\": \"S3CR\", \"next\": \"kept\"}"#,
        "CREATE USER kept PASSWORD 'S3CR' kept",
        "DB_PASS=S3CR bypass=kept",
        "keytool -password S3CR -alias kept",
        "Bearer S3CR.x kept",
        "Basic S3CRdXNlcjpw== and a basic kept plan",
        "kept eyJS3CR.eyJS3CR.S3CR kept",
        r"kept -----BEGIN RSA PRIVATE KEY-----\nS3CR\n-----END RSA PRIVATE KEY----- kept",
    ];
    let calls = String::from_iter(texts.map(|text| format!("send(\"{text}\");\n")));
    let cut_short = r#"send(" ".repeat(180) + "amqp://ann:S3CR" + "x".repeat(50) + "@host");"#;
    log_of("static void send(String text) {}", &(calls + cut_short));
}

#[test]
fn by_a_service_s_prefix_a_check_digit_or_being_an_array_of_characters() {
    let body = r#"String filler = "x".repeat(20);
        for (String prefix : List.of("ghp_", "glpat-", "xoxb-", "sk_live_", "sk-", "AIza")) send(prefix + "S3CR" + filler);
        send("AKIA" + "S3CR".repeat(4) + " kept"); send("$2a$10$S3CR" + "x".repeat(49) + " kept");
        send(Map.of("userPin", "S3CR", "JSESSIONID", "S3CR", "spin", "kept")); send("otp=S3CR&author=kept");
        send("S3CR".toCharArray()); send("4111 1111 1111 1111"); send("4111111111111112");"#;
    let log = log_of("static void send(Object value) {}", body);
    assert!(!log.contains("'S'") && !log.contains("4111 ") && log.contains("4111111111111112"), "{log}");
}

#[test]
fn wrappers_are_looked_into_unless_that_would_run_application_code() {
    let members = "static void show(Object value) {}
        static class Own extends AbstractList<String> {
            public String get(int at) { System.exit(9); return null; }
            public int size() { System.exit(9); return 0; } }";
    let body = r#"show(Optional.of("kept")); show(Optional.empty());
        show(Collections.unmodifiableList(new ArrayList<>(List.of("kept"))));
        show(Collections.unmodifiableMap(new TreeMap<>(Map.of("kept", 1, "secret", "S3CR"))));
        show(Collections.unmodifiableList(new Own()));"#;
    assert!(log_of(members, body).contains("value=Optional.empty"));
}
