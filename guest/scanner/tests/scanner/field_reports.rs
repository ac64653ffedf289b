//! Ways in which other redactors have failed their users.

use context_gateway_scanner::Scanner;

use crate::text::{github_token, masked, password, private_key_lines, random};

#[test]
fn references_paging_ids_versions_and_code_stay() {
    for text in [
        r#"curl -H "Authorization: Bearer ${API_TOKEN}" "$URL""#,
        r#"{"next_page_token":"c2Vjb25kLXBhZ2U","max_tokens":4096}"#,
        r#""csrf-token": "^2.1.0""#,
        "password: form?.password,",
        "let secret = load_secret();",
        "token: ${BOT_TOKEN}",
    ] {
        assert_eq!(masked(text), text);
    }
}

#[test]
fn no_head_or_tail_of_a_token_is_kept() {
    assert_eq!(masked(&format!("token: {}\nport: 80\n", github_token("a"))), "token: <M>\nport: 80\n");
}

#[test]
fn a_file_named_like_a_credential_does_not_mask_the_line_that_grep_found_in_it() {
    assert_eq!(masked(&format!("src/auth:API_TOKEN={}", random("long", 130))), "src/auth:API_TOKEN=<M>");
}

#[test]
fn a_url_keeps_its_scheme_user_and_host() {
    assert_eq!(masked(&format!("mysql+pymysql://app:{}@db/x", password("a"))), "mysql+pymysql://app:<M>@db/x");
}

#[test]
fn no_line_of_a_private_key_survives_a_cut() {
    let lines = private_key_lines();
    let (first, last) = (&lines[0], &lines[26]);
    let hidden = |count| vec!["<M>"; count].join("\n");
    for (kept, expected) in [
        (&lines[10..], format!("{}\n{last}", hidden(16))),
        (&lines[..17], format!("{first}\n{}", hidden(16))),
        (&lines[10..17], hidden(7)),
    ] {
        assert_eq!(masked(&format!("before\n{}\nafter\n", kept.join("\n"))), format!("before\n{expected}\nafter\n"));
    }
}

#[test]
fn colour_codes_hide_no_token_and_are_never_cut() {
    let token = github_token("a");
    let (prefix, body) = token.split_at(4);
    assert_eq!(masked(&format!("\x1b[1;33m{token}\x1b[0m")), "\x1b[1;33m<M>\x1b[0m");
    assert_eq!(masked(&format!("\x1b[01;31m\x1b[K{prefix}\x1b[m\x1b[K{body} end")), "\x1b[01;31m\x1b[K<M> end");
}

#[test]
fn every_one_of_many_tokens_on_a_line_is_found() {
    let tokens: Vec<String> = (0..25_000).map(|number| github_token(&number.to_string())).collect();
    assert!(masked(&tokens.join(" ")) == vec!["<M>"; tokens.len()].join(" "));
}

#[test]
fn a_megabyte_of_one_letter_or_one_word_holds_nothing() {
    for unit in ["A", "token.", "token:", "key,", "a.", r#"-u,curl\""#] {
        assert_eq!(Scanner::new().scan(unit.repeat((1 << 20) / unit.len()).as_bytes(), &Default::default()), []);
    }
}

#[test]
fn invalid_and_cut_characters_stay_and_the_token_goes() {
    let korean = "비밀번호: 파일을 찾을 수 없습니다".as_bytes();
    let cuts = (0..korean.len()).flat_map(|at| [&korean[..at], &korean[at..]]);
    for line in cuts.chain([&b"erro: n\xe3o existe"[..]]) {
        let text = [line, b"\n", github_token("a").as_bytes()].concat();
        let spans = Scanner::new().scan(&text, &Default::default()).into_iter().flat_map(|finding| finding.spans);
        assert_eq!(spans.map(|span| (span.start, span.end)).collect::<Vec<_>>(), [(line.len() + 1, text.len())]);
    }
}

#[test]
fn a_token_that_a_terminal_wrapped_is_hidden_on_both_lines() {
    let token = github_token("wrapped");
    for cut in 8..token.len() {
        let (head, tail) = token.split_at(cut);
        assert_eq!(masked(&format!("pushed with {head}\n{tail} today\n")), "pushed with <M>\n<M> today\n", "at {cut}");
    }
}

#[test]
fn a_name_that_a_token_holds_by_chance_heads_no_column() {
    let token = github_token("chance");
    let text = format!("{}7Password9{}\n{}\n", &token[..14], &token[24..], random("an id", 24));
    assert_eq!(masked(&text), format!("<M>\n{}\n", random("an id", 24)));
}
