//! Lists of cookies, of which only some are credentials.

use crate::bytes::{ALPHANUMERIC, BASE64, NAME, Text, Words, words};
use crate::detect::Line;
use crate::encoded::ANY_BASE64;
use crate::inline::offer;
use crate::judge::Setting;
use crate::judge::name::{Name, Strength};

/// The values of a `Cookie` or `Set-Cookie` header that start at `from`. Returns whether it was such a list.
pub(crate) fn cookies(line: &mut Line, from: usize) -> bool {
    static HARMLESS: Words<64> = Words::new(
        "path domain expires ga gid gat fbp gcl utm utma utmz ajs consent locale lang theme awsalb awsalbcors bm",
    );
    static SESSION: Words<32> =
        Words::new("session sessionid sess sid jsessionid phpsessid auth token jwt remember login");
    let text = line.text;
    let mut at = text.up_to(from + 3).forward(from, |byte| matches!(byte, b'"' | b'\'' | b'[' | b' '));
    let mut is_list = false;
    loop {
        let equals = text.forward(at, |byte| NAME.has(byte) || byte == b'%');
        if equals == at || text.at(equals) != b'=' || matches!(text.at(equals + 1), b'=' | 0) && !is_list {
            return is_list;
        }
        is_list = true;
        let start = equals + 1 + usize::from(text.at(equals + 1) == b'"');
        let end = text.forward(start, |byte| !matches!(byte, b';' | b' ' | b'"' | b'\'' | b',' | b'\\'));
        let words = || words(&text[at..equals]);
        let value = &text[start..end];
        if words().any(|word| SESSION.has(word)) || Name::classify(&text[at..equals], b"").is_some() {
            offer(line, start..end, Name::of(Strength::Token, "cookie"), Setting::Quoted);
        } else if !words().any(|word| HARMLESS.has(word))
            && (ALPHANUMERIC.has_all(value) || BASE64.end(value, 0) >= 16 || ANY_BASE64.end(value, 0) >= 32)
        {
            offer(line, start..end, Name::of(Strength::Token, "cookie"), Setting::Loose);
        }
        let next = end + usize::from(start > equals + 1);
        if text.at(next) != b';' {
            return true;
        }
        at = text.forward(next + 1, |byte| byte == b' ');
    }
}
