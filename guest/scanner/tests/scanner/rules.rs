//! Rules from a config file.

use context_gateway_scanner::{Author, RuleError, Scanner};

use crate::text::masked_by;

fn with_rule(pattern: &str) -> Result<Scanner, RuleError> {
    let mut scanner = Scanner::new();
    scanner.add_rule("acme", pattern, Author::User).map(|()| scanner)
}

#[test]
fn the_first_group_is_hidden_or_else_the_whole_match() {
    for (pattern, expected) in [(r"acme-\d{4}", "<M> and <M>\n"), (r"acme-(\d{4})", "acme-<M> and acme-<M>\n")] {
        assert_eq!(masked_by(&mut with_rule(pattern).unwrap(), "acme-1234 and acme-5678\n"), expected);
    }
}

#[test]
fn a_match_never_spans_lines() {
    assert_eq!(masked_by(&mut with_rule(r"(?s)^acme.*$").unwrap(), "acme one\r\ntwo\nacme"), "<M>\r\ntwo\n<M>");
}

#[test]
fn every_match_in_a_long_line_is_found() {
    let text = format!("{}acme-{}", "acme-1 ".repeat(1000), "7".repeat(5000));
    assert!(masked_by(&mut with_rule(r"acme-\d+").unwrap(), &text) == format!("{}<M>", "<M> ".repeat(1000)));
}

#[test]
fn a_bad_rule_is_refused_with_its_cause() {
    assert!(matches!(with_rule("acme-(").err(), Some(RuleError::Syntax { offset: 5, .. })));
    assert!(matches!(with_rule("(?=acme)").err(), Some(RuleError::Syntax { .. })));
    assert_eq!(with_rule("a*").err(), Some(RuleError::MatchesEmpty));
    assert_eq!(with_rule("(a{1000}){1000}").err(), Some(RuleError::TooLarge));
    assert_eq!(Scanner::new().add_rule("Not A Kind", "a", Author::User), Err(RuleError::InvalidKind));
}
