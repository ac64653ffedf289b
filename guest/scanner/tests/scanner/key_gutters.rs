//! A private key behind each kind of gutter. A model that writes such a file back drops the gutters and copies the
//! rest, so a placeholder in a gutter would end up in the key.

use crate::text::{masked, private_key};

/// `N` is the line's number, and `W` the same padded to six columns.
const GUTTERS: [&str; 24] = [
    "",
    "W\t",
    "N\t",
    "W→",
    "N→",
    "N ",
    "W  ",
    "N:",
    "N: ",
    "N-",
    "N| ",
    "W | ",
    "W │ ",
    "N. ",
    "LN: ",
    "line N: ",
    "keys/server.pem:N:",
    "keys/server.pem-N-",
    "+",
    "W + ",
    "api-1  | ",
    "web1 ",
    "2026-03-14T09:26:53.NZ ",
    "9fceb02d (Ada 2026-03-14 W) ",
];

fn behind(gutter: &str, first_number: usize, lines: &[&str]) -> String {
    let numbered = |(line, number): (&&str, usize)| {
        format!("{}{line}\n", gutter.replace('N', &number.to_string()).replace('W', &format!("{number:6}")))
    };
    lines.iter().zip(first_number..).map(numbered).collect()
}

#[test]
fn the_lines_of_a_key_are_hidden_and_no_part_of_a_gutter() {
    let (body, whole) = private_key("gutters");
    let (begin, end) = (whole.lines().next().unwrap(), whole.lines().last().unwrap());
    let body: Vec<_> = body[..4].iter().map(String::as_str).collect();
    let layouts = [
        ("full lines", [&[begin], &body[..], &[end]].concat()),
        ("a short last line", [&[begin], &body[..], &["Qw==", end]].concat()),
        ("a last line without padding", [&[begin], &body[..], &["x7Kp", end]].concat()),
        ("an empty line at the end", [&[begin], &body[..], &["", end]].concat()),
        ("two keys", [&[begin], &body[..], &[end, begin], &body[..], &[end]].concat()),
        ("a page without the beginning", [&body[..], &[end]].concat()),
        ("a page without the end", [&[begin], &body[..]].concat()),
    ];
    let mut wrong = Vec::new();
    for (layout, lines) in layouts {
        let hidden: Vec<_> =
            lines.iter().map(|line| if [begin, end, ""].contains(line) { line } else { "<M>" }).collect();
        for (gutter, first_number) in GUTTERS.iter().flat_map(|gutter| [1, 7, 997].map(|number| (gutter, number))) {
            let shown = masked(&behind(gutter, first_number, &lines));
            if shown != behind(gutter, first_number, &hidden) {
                wrong.push(format!("{layout}: {shown:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
