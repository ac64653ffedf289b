//! What a finding says of itself, and what the caller can say of a text.

use context_gateway_scanner::{Finding, Given, Grade, Origin, Scanner, bare_tokens, credential_kind, vendor};

use crate::text::{github_token, masked, password};

fn only(scanner: &mut Scanner, text: &str, origin: &Origin) -> Finding {
    let [finding] = scanner.scan(text.as_bytes(), origin).try_into().unwrap();
    finding
}

#[test]
fn a_finding_names_its_rule_and_the_name_that_it_stood_under() {
    for (text, rule, name, is_certain) in [
        (format!("GITHUB_TOKEN={}", github_token("a")), "github-token", "GITHUB_TOKEN", true),
        (format!("DATABASE_URL=postgres://app:{}@db/shop", password("a")), "url-password", "DATABASE_URL", false),
        (format!("{{\"dbPassword\": \"{}\"}}", password("a")), "password", "dbPassword", false),
    ] {
        let finding = only(&mut Scanner::new(), &text, &Origin::default());
        assert_eq!((finding.rule, finding.name.as_deref(), finding.is_certain), (rule, Some(name), is_certain));
    }
}

#[test]
fn only_a_default_or_a_made_up_value_in_an_illustration_is_an_example_and_none_is_learned() {
    for (value, is_illustration, grade) in [
        ("postgres", false, Grade::Example),
        ("Marigold47", true, Grade::Example),
        ("Marigold47", false, Grade::Credential),
        (&password("a"), true, Grade::Credential),
    ] {
        let mut scanner = Scanner::new();
        let origin = Origin { is_illustration, ..Origin::default() };
        assert_eq!(only(&mut scanner, &format!("DB_PASSWORD={value}"), &origin).grade, grade, "{value}");
        assert_eq!(scanner.known_revision() == 0, grade == Grade::Example, "{value}");
    }
}

#[test]
fn the_models_own_value_is_an_example_unless_it_has_a_vendors_format() {
    let origin = Origin { is_by_model: true, ..Origin::default() };
    for (value, grade) in [(password("a"), Grade::Example), (github_token("a"), Grade::Credential)] {
        assert_eq!(only(&mut Scanner::new(), &format!("API_TOKEN={value}"), &origin).grade, grade);
    }
}

#[test]
fn a_guess_is_hidden_where_it_stands_and_only_a_firm_value_elsewhere() {
    let text = |layout: &str| format!("{}\nsaw Marigold47\n", layout.replace('X', "Marigold47"));
    assert_eq!(masked(&text("The password is X now")), "The password is <M> now\nsaw Marigold47\n");
    assert_eq!(masked(&text("DB_PASSWORD=X")), "DB_PASSWORD=<M>\nsaw <M>\n");
}

#[test]
fn both_ends_of_a_known_value_are_hidden() {
    let (value, other) = (password("a"), password("b"));
    let ends = |value: &str| format!("{}...{}", &value[..4], &value[value.len() - 4..]);
    let shown = masked(&format!("DB_PASSWORD={value}\nsaw {} and {}", ends(&value), ends(&other)));
    assert_eq!(shown, format!("DB_PASSWORD=<M>\nsaw <M> and {}", ends(&other)));
}

#[test]
fn the_reason_for_keeping_a_value_is_what_weighed_most() {
    for (text, reason) in
        [("password = \"required\"", "a setting, a type or a label"), ("API_KEY=your-key-goes-here", "to be filled in")]
    {
        assert_eq!(Scanner::new().explain(text.as_bytes(), &Origin::default())[0].reason, reason, "{text}");
    }
}

#[test]
fn a_remembered_example_stays_one_until_it_is_remembered_as_a_secret() {
    let (mut scanner, value) = (Scanner::new(), password("a"));
    scanner.remember_example(value.as_bytes());
    assert_eq!(only(&mut scanner, &format!("password={value}"), &Origin::default()).grade, Grade::Example);
    assert!(scanner.remember("password", value.as_bytes()));
    assert_eq!(only(&mut scanner, &value, &Origin::default()).grade, Grade::Credential);
}

#[test]
fn a_given_stretch_and_a_later_page_of_a_table_are_hidden() {
    let given = [Given { span: 5..13, kind: "secret".into(), name: "master.key".into(), rule: "secret-file" }];
    let finding = only(&mut Scanner::new(), "\x1b[1m marigold\n", &Origin { given: &given, ..Origin::default() });
    assert_eq!((&finding.spans[0], finding.rule), (&given[0].span, "secret-file"));

    let origin = Origin { heading: b"id,password,role\n1,first-page,admin\n", ..Origin::default() };
    assert_eq!(only(&mut Scanner::new(), "501,marigold,user\n", &origin).spans[0], 4..12);
}

#[test]
fn inspecting_remembers_nothing_and_explaining_says_why_a_value_stays() {
    let (scanner, text) =
        (Scanner::new(), format!("password={0}\nsaw {0}\nAPI_TOKEN=${{DEPLOY_TOKEN}}\n", password("a")));
    assert_eq!((scanner.inspect(text.as_bytes(), &Origin::default()).len(), scanner.known_revision()), (2, 0));
    let [kept] = scanner.explain(text.as_bytes(), &Origin::default()).try_into().unwrap();
    assert_eq!((&text[kept.span], kept.name.as_deref()), ("${DEPLOY_TOKEN}", Some("API_TOKEN")));
    assert_eq!(kept.reason, "a reference or a template");
}

#[test]
fn names_and_kinds_are_looked_up_in_the_same_knowledge() {
    let kinds =
        ["db_password", "apiKey", "PASSWORD_HINT", "token_url", "key"].map(|name| credential_kind(name.as_bytes()));
    assert_eq!(kinds, [Some("password"), Some("api-key"), None, None, None]);
    let stripe = vendor("stripe-key", b"sk_live_").unwrap();
    assert_eq!((stripe.title, stripe.hosts[0]), ("Stripe live key", "api.stripe.com"));
    assert_eq!(vendor("password", b""), None);
}

#[test]
fn a_strong_value_is_among_the_bare_tokens_and_plain_words_are_not() {
    let value = format!("{}#{}", password("a"), password("b"));
    for layout in ["saw X.", "run --with=X now", "{\"a\":\"X\",\"b\":1}", "postgres://app:X@db/shop", "使用X登录"] {
        let text = layout.replace('X', &value);
        assert!(bare_tokens(text.as_bytes()).any(|span| text.as_bytes()[span] == *value.as_bytes()), "{layout}");
    }
    assert_eq!(bare_tokens(b"let total = entries.iter().map(Entry::length).sum();").count(), 0);
}
