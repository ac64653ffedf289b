//! Values that were found once, and are then hidden where nothing gives them away.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use context_gateway_scanner::{MAX_KNOWN_VALUES, Origin, Scanner, Stream};

use crate::text::{Random, github_token, masked, masked_by, password};

#[test]
fn a_known_value_is_found_bare_and_under_each_encoding() {
    let value = format!("{}/+\"{}", password("a"), password("b"));
    let mut scanner = Scanner::new();
    assert!(scanner.remember("password", value.as_bytes()));
    for written in [
        value.clone(),
        value.replace('"', "\\\""),
        value.replace('/', "%2F").replace('+', "%2B").replace('"', "%22"),
        value.replace('"', "&quot;"),
        STANDARD.encode(&value),
        STANDARD.encode(format!("x{value}")),
    ] {
        assert_eq!(masked_by(&mut scanner, &format!("saw {written} here")), "saw <M> here", "{written}");
    }
}

#[test]
fn a_string_that_a_stream_repeats_is_searched_for_values_learned_since() {
    let value = password("a");
    for written in [value.clone(), STANDARD.encode(format!("the reply was {value}, twice"))] {
        let line = format!("{{\"text\":\"the token\\n{}\\n{written}\\n\"}}\n", "and so on ".repeat(40));
        let (mut scanner, mut stream) = (Scanner::new(), Stream::default());
        let mut count = |scanner: &mut Scanner| {
            let mut count = 0;
            stream.push(scanner, line.as_bytes(), |_, found| count += found.len()).unwrap();
            count
        };
        assert_eq!([count(&mut scanner), count(&mut scanner)], [0, 0]);
        scanner.remember("password", value.as_bytes());
        assert_eq!([count(&mut scanner), count(&mut scanner)], [1, 1], "{written}");
    }
}

#[test]
fn a_weak_value_is_hidden_only_where_it_is_a_password() {
    for value in ["postgres", "correct-horse-battery", "s3cr3t"] {
        let text = format!("DB_PASSWORD={value}\nimage: {value}\n");
        assert_eq!(masked(&text), format!("DB_PASSWORD=<M>\nimage: {value}\n"));
    }
}

#[test]
fn a_variable_of_many_lines_makes_only_its_secret_known() {
    let secret = password("a");
    let value = format!("{{\n  \"type\": \"service_account\",\n  \"client_secret\": \"{secret}\"\n}}");
    let mut scanner = Scanner::new();
    scanner.learn_variable(b"GOOGLE_CREDENTIALS", value.as_bytes());
    let text = "{\n  \"type\": \"service_account\",\n}\n";
    assert_eq!(masked_by(&mut scanner, &format!("{text}{secret}")), format!("{text}<M>"));
}

#[test]
fn a_known_value_is_found_in_pieces_and_under_shell_quoting() {
    let (value, quoted) = (github_token("a"), format!("{}'{}$x", password("a"), password("b")));
    for (text, expected) in [
        (format!("assert '{}...", &value[..30]), "assert '<M>..."),
        (format!("'{}...{}' == 1", &value[..12], &value[27..]), "'<M>' == 1"),
        (format!("ends in {}.", &value[25..]), "ends in <M>."),
        (format!("saw {}\r\n{} here", &value[..35], &value[35..]), "saw <M>\r\n<M> here"),
        (format!("+ run '{}'", quoted.replace('\'', r"'\''")), "+ run '<M>'"),
        (format!("+ run \"{}\"", quoted.replace('$', r"\$")), "+ run \"<M>\""),
        ("Classic tokens start with ghp_...".to_owned(), "Classic tokens start with ghp_..."),
    ] {
        let mut scanner = Scanner::new();
        assert!(scanner.remember("token", value.as_bytes()) && scanner.remember("password", quoted.as_bytes()));
        assert_eq!(masked_by(&mut scanner, &text), expected);
        let findings = scanner.inspect(text.as_bytes(), &Origin::default());
        assert!(findings.iter().all(|finding| finding.rule == "known-value" && finding.whole.is_some()), "{text}");
    }
}

#[test]
fn a_hex_dump_gives_a_token_away_in_neither_column() {
    let data = format!("# shop settings\nGH={}\nREGION=eu-west-1, or so\n", github_token("a"));
    let row = |(index, bytes): (usize, &[u8])| {
        let groups: Vec<String> =
            bytes.chunks(2).map(|pair| pair.iter().map(|byte| format!("{byte:02x}")).collect()).collect();
        format!("{:08x}: {:39}  {}\n", 16 * index, groups.join(" "), String::from_utf8_lossy(bytes).replace('\n', "."))
    };
    let rows: Vec<String> = data.as_bytes().chunks(16).enumerate().map(row).collect();
    let hidden = "00000010: 4748 3d<M>  GH=<M>\n00000020: <M>  <M>\n00000030: <M>0a 5245 4749  <M>.REGI\n";
    assert_eq!(masked(&rows.concat()), format!("{}{hidden}{}", rows[0], rows[4..].concat()));
}

#[test]
fn a_flood_of_tokens_is_reported_and_leaves_room_for_values_that_only_context_gives_away() {
    let (mut random, mut scanner) = (Random::new(1), Scanner::new());
    let alphabet: Vec<u8> = (b'0'..=b'z').filter(u8::is_ascii_alphanumeric).collect();
    let mut value = || format!("ghp_{}\n", (0..36).map(|_| char::from(random.pick(&alphabet))).collect::<String>());
    let flood: String = (0..MAX_KNOWN_VALUES / 2).map(|_| value()).collect();
    scanner.scan(flood.as_bytes(), &Origin::default());
    assert!(!scanner.is_full() && scanner.known_revision() > MAX_KNOWN_VALUES as u64 * 49 / 100);

    scanner.scan((0..MAX_KNOWN_VALUES / 6).map(|_| value()).collect::<String>().as_bytes(), &Origin::default());
    assert!(scanner.is_full());
    assert_eq!(masked_by(&mut scanner, &format!("password={0}\nsaw {0}", password("a"))), "password=<M>\nsaw <M>");
}

#[test]
fn a_text_that_was_clean_is_searched_again_for_what_has_been_learned_since() {
    let value = password("late");
    let hex: String = format!("saw {value} there").bytes().map(|byte| format!("{byte:02x}")).collect();
    for text in [format!("saw {value}"), format!("saw {}\x1b[0m{}", &value[..7], &value[7..14]), hex] {
        let mut scanner = Scanner::new();
        assert_eq!([masked_by(&mut scanner, &text), masked_by(&mut scanner, &text)], [text.as_str(); 2]);
        scanner.remember("password", value.as_bytes());
        assert_ne!(masked_by(&mut scanner, &text), text);
    }
}

#[test]
fn a_text_that_was_clean_is_judged_again_under_another_name() {
    let (mut scanner, value) = (Scanner::new(), password("named"));
    let mut found = |name| scanner.scan(value.as_bytes(), &Origin { name, ..Origin::default() }).len();
    assert_eq!([found(b"note"), found(b"password")], [0, 1]);
}

#[test]
fn a_wrapped_value_is_one_finding_also_if_another_value_ends_alike() {
    let end = github_token("a")[4..].to_owned();
    for starts in [["Kq7w", "Zr3n"], ["Zr3n", "Kq7w"]] {
        let mut scanner = Scanner::new();
        for start in starts {
            assert!(scanner.remember("password", format!("{start}{end}").as_bytes()));
        }
        let findings = scanner.scan(format!("saw Kq7w\n{end} here").as_bytes(), &Origin::default());
        assert_eq!(findings.iter().map(|finding| finding.spans.len()).collect::<Vec<_>>(), [2], "{starts:?}");
    }
}
