use std::borrow::Cow;

const ESCAPE_LENGTH: usize = r"\ud83d".len();

/// Rewrites each escaped lone surrogate as `\ufffd`, so that a strict parser accepts what JavaScript wrote.
/// Every other byte keeps its offset.
pub fn mend_surrogates(json: &str) -> Cow<'_, str> {
    let bytes = json.as_bytes();
    let mut mended = Cow::Borrowed(json);
    let mut low_half_at = None;
    for at in memchr::memmem::find_iter(bytes, br"\u") {
        let Some(unit @ 0xD800..=0xDFFF) = code_unit(bytes, at) else { continue };
        let backslashes_before = bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
        if low_half_at == Some(at) || backslashes_before % 2 == 1 {
            continue;
        }
        let next = at + ESCAPE_LENGTH;
        if unit < 0xDC00 && matches!(code_unit(bytes, next), Some(0xDC00..=0xDFFF)) {
            low_half_at = Some(next);
        } else {
            mended.to_mut().replace_range(at..next, r"\ufffd");
        }
    }
    mended
}

fn code_unit(bytes: &[u8], at: usize) -> Option<u16> {
    let digits = bytes.get(at..at + ESCAPE_LENGTH)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_mended() {
        for (json, expected) in [
            (r#""ok \ud83d x""#, r#""ok \ufffd x""#),
            (r#""\uDE00\uD83D""#, r#""\ufffd\ufffd""#),
            (r#""\ud83d\ud83d\ude00""#, r#""\ufffd\ud83d\ude00""#),
            (r#""\\ud83d \u00e9 \\\ud83d""#, r#""\\ud83d \u00e9 \\\ufffd""#),
            (r#""\ud8"#, r#""\ud8"#),
        ] {
            assert_eq!(mend_surrogates(json), expected);
        }
    }
}
