//! Reading, merging and showing small profiles.

use super::*;

const SHOP: &str = r#"{"version": 1, "methods": [
    {"method": "app.Shop::checkout(int)", "calls": 2, "total_ns": 5000000, "self_ns": 1000000, "max_ns": 3000000},
    {"method": "app.Tax::rate()", "calls": 9, "total_ns": 4000000, "self_ns": 4000000, "max_ns": 999}],
    "stacks": [[null, 0, 5000000, 1000000], [0, 1, 3000000, 3000000]], "dropped": {"stacks": 1}}"#;

const ALL: View<'static> = View { sort: Column::Own, filter: "", top: usize::MAX };

fn read(texts: &[&str]) -> Result<Profile> {
    let mut profile = Profile::default();
    texts.iter().try_for_each(|text| profile.add_json(text))?;
    Ok(profile)
}

fn names(table: &str) -> Vec<&str> {
    table.lines().filter(|line| line.contains("::")).filter_map(|line| line.rsplit("  ").next()).collect()
}

#[test]
fn the_table_shows_each_figure_and_what_was_dropped() {
    let expected = "      calls      total       self  share    longest  method
          9     4.0 ms     4.0 ms  80.0%     999 ns  app.Tax::rate()
          2     5.0 ms     1.0 ms  20.0%     3.0 ms  app.Shop::checkout(int)
1 short stacks were folded into their callers in the flame graph; the table has their calls.
";
    assert_eq!(read(&[SHOP]).unwrap().table(ALL), expected);
}

#[test]
fn a_view_sorts_filters_and_cuts() {
    let profile = read(&[SHOP]).unwrap();
    let (shop, tax) = ("app.Shop::checkout(int)", "app.Tax::rate()");
    for (sort, first) in [(Column::Total, shop), (Column::Calls, tax), (Column::Longest, shop), (Column::Method, shop)]
    {
        let table = profile.table(View { sort, top: 1, ..ALL });
        assert_eq!(names(&table), [first]);
        assert!(table.contains("and 1 more"));
    }
    assert_eq!(names(&profile.table(View { filter: "SHOP", ..ALL })), [shop]);
    assert!(profile.table(View { filter: "cart", ..ALL }).starts_with("None of the 2 methods"));
}

#[test]
fn profiles_add_up_and_dropped_time_keeps_its_place() {
    let expected = "app.Shop::checkout(int) 2000000
app.Shop::checkout(int);[short stacks] 2000000
app.Shop::checkout(int);app.Tax::rate() 6000000
";
    let profile = read(&[SHOP, &format!("\u{feff}{SHOP}")]).unwrap();
    assert_eq!(profile.folded(1000), (expected.to_owned(), 0));
    let short = "app.Shop::checkout(int) 2000000\napp.Shop::checkout(int);[short stacks] 8000000\n";
    assert_eq!(profile.folded(100), (short.to_owned(), 1));
    assert_eq!((profile.methods[1].calls, profile.methods[1].max_ns), (18, 999));
}

/// A method whose calls took about 100 ns or about 1 ms, in one run.
fn server(run: &str, quick: u64, slow: u64) -> String {
    let (calls, total) = (quick + slow, quick * 100 + slow * 1_000_000);
    let (gap, longest) = ("0, ".repeat(106), if slow > 0 { 1_000_000 } else { 100 });
    format!(
        r#"{{"version": 2, "run": "{run}", "probe_ns": 50, "stacks": [[null, 0, {total}, {total}]], "methods": [
        {{"method": "a.B::c()", "calls": {calls}, "total_ns": {total}, "self_ns": {total}, "max_ns": {longest},
          "muted": true, "ended_ns": {total}, "durations": [36, {quick}, {gap}{slow}]}}]}}"#
    )
}

fn figures(profile: &Profile) -> (u64, Option<u64>, Option<u64>, Option<u64>) {
    let method = &profile.methods[0];
    (method.calls, method.mean_ns(), method.percentile_ns(50), method.percentile_ns(99))
}

#[test]
fn percentiles_are_of_all_the_profiles_together() {
    assert_eq!(figures(&read(&[&server("a", 99, 1)]).unwrap()), (100, Some(10_099), Some(100), Some(100)));
    let both = read(&[&server("a", 99, 1), &server("b", 97, 3)]).unwrap();
    assert_eq!(figures(&both), (200, Some(20_098), Some(100), Some(1_000_000)));
    assert!(both.table(ALL).contains(">=200") && both.table(ALL).contains("at least"));
}

#[test]
fn since_leaves_what_happened_in_between() {
    let profile = |run, quick, slow| read(&[&server(run, quick, slow)]).unwrap();
    let between = profile("a", 110, 5).since(&profile("a", 100, 5)).unwrap();
    assert_eq!((figures(&between), between.methods[0].max_ns), ((10, Some(100), Some(100), Some(100)), 100));
    assert_eq!(between.folded(1000).0, "a.B::c() 1000\n");
    assert!(profile("a", 1, 1).since(&profile("a", 1, 1)).unwrap().methods.is_empty());
    for (old, cause) in [(profile("b", 1, 0), "restarted"), (profile("a", 200, 0), "more calls of a.B::c()")] {
        assert!(profile("a", 100, 0).since(&old).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn costly_probes_are_reported_with_an_estimate() {
    assert!(read(&[&server("a", 100_000, 0)]).unwrap().table(ALL).contains("took about 5.0 ms of the 10.0 ms"));
    assert!(!read(&[&server("a", 100_000, 100)]).unwrap().table(ALL).contains("probes themselves"));
}

#[test]
fn names_stay_text() {
    let text = r#"{"version": 1, "methods": [
        {"method": "a;\n\u001b</script>{data}", "calls": 1, "total_ns": 1, "self_ns": 1, "max_ns": 1}]}"#;
    let profile = read(&[text]).unwrap();
    assert_eq!(profile.folded(1000).0, "a\\u003b\\u000a\\u001b</script>{data} 1\n");
    assert_eq!(profile.page("</script>").matches("</script>").count(), 2);
}

#[test]
fn a_wrong_file_is_refused_with_its_cause() {
    let chain: String = (0..MAX_DEPTH).map(|parent| format!(", [{parent}, 0, 1, 1]")).collect();
    for (text, cause) in [
        (SHOP[..80].to_owned(), "EOF while parsing"),
        (r#"{"traceEvents": []}"#.to_owned(), "not a classweave profile: missing field `version`"),
        (r#"{"version": 3}"#.to_owned(), "has version 3"),
        (SHOP.replace(r#""calls": 2"#, r#""durations": [900, 1], "calls": 2"#), "bucket that does not exist"),
        (SHOP.replace("[0, 1,", "[1, 1,"), "stack 1 does not come after its parent"),
        (SHOP.replace("[0, 1,", "[0, 2,"), "stack 1 refers to method 2"),
        (SHOP.replace(", [0, 1, 3000000, 3000000]", &chain), "more than 4096 deep"),
    ] {
        let message = read(&[&text]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
