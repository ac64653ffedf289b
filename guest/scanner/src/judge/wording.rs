//! Tells the words that someone chose for a password from those of code and prose.

use crate::knowledge::lexicon::{self, Entry, Role, Sense};
use crate::syntax::{Candidate, Form, Verdict};
use crate::text::looks::{Looks, SYMBOL, is_shouted};
use crate::text::{ALPHANUMERIC, Class, IDENTIFIER, NAME, QUOTE, Text, words};

/// A recovery phrase has this many words at least, and may have any word among them.
const RECOVERY_WORDS: usize = 12;

fn is_vocabulary(entry: Entry) -> bool {
    entry.name().is_some()
        || entry.is_any(&[Role::Setting, Role::Function, Role::About, Role::Disowning, Role::Translation])
}

fn mentions_credential(value: &[u8]) -> bool {
    words(value).any(|word| lexicon::entry(word).is_credential())
}

/// Whether the first number follows a word such as `sha` or `uint`, which makes it part of a term.
pub(super) fn is_term(value: &[u8]) -> bool {
    let digit = value.forward(0, |byte| !byte.is_ascii_digit());
    let last =
        words(&value[..digit]).last().filter(|_| digit < value.len() && value.before(digit).is_ascii_alphabetic());
    // A letter or two stand before a digit by chance too, so the rest has to be words.
    let is_chance = |word: &[u8]| {
        let is_word = |other: &[u8]| other == word || other.len() > 2 && Looks::of(other).bits < 0;
        word.len() < 3 && (value.at(digit + 1).is_ascii_lowercase() || !words(value).all(is_word))
    };
    last.is_some_and(|word| lexicon::is(word, Role::Technical) && !is_chance(word)) && !SYMBOL.has_any(value)
}

/// Whether a long name is spelled out of known words, which its digits and abbreviations can make look random.
pub(super) fn is_spelled(value: &[u8]) -> bool {
    let is_word = |word: &&[u8]| {
        word.len() > 2 && (word.len() > 4 && Looks::of(word).bits < -2 || !lexicon::entry(word).is_unknown())
    };
    let letters = |words: &mut dyn Iterator<Item = &[u8]>| words.map(<[u8]>::len).sum::<usize>();
    (16..64).contains(&value.len())
        && IDENTIFIER.has_all(value)
        && 5 * letters(&mut words(value).filter(is_word)) >= 3 * value.len()
}

/// Words with a number at the end, digits for letters, or a symbol.
pub(super) fn is_made_up(value: &[u8], looks: Looks) -> bool {
    if !looks.is_ascii {
        return looks.digits >= 2
            && (looks.has_upper || looks.has_lower || value.last().is_some_and(u8::is_ascii_digit));
    }
    let core = value.backward(value.len(), |byte| !byte.is_ascii_alphanumeric());
    let number = value.backward(core, |byte| byte.is_ascii_digit());
    let numbers = value.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
    let ends_in_number =
        number < core && (value.before(number).is_ascii_alphabetic() || looks.has_both_cases() && core - number > 1);
    let has_digit_for_letter =
        value.array_windows().any(|[a, b, c]| a.is_ascii_lowercase() && b"0134".has(*b) && c.is_ascii_lowercase());
    let is_scrambled =
        looks.digits > 0 && looks.has_upper && !looks.is_wordy() && (looks.digits > 1 || looks.bits >= 8);
    let has_number = looks.digits > 1 && ALPHANUMERIC.has_all(value);
    // `password2` is a variable, and `hunter2` is not.
    let is_variable = looks.digits == 1 && mentions_credential(value);
    let is_constant =
        !looks.has_lower && value.contains(&b'_') || looks.digits == 1 && !looks.has_upper && value.contains(&b'-');
    let has_symbol = SYMBOL.has_any(&value[1..])
        && (looks.digits > 0 || !mentions_credential(value) && ALPHANUMERIC.has(value[value.len() - 1]));
    let is_member = value.iter().any(|byte| b".:/".has(*byte)) && (mentions_credential(value) || !looks.has_upper);
    has_symbol
        || (ends_in_number || numbers > 1 || has_digit_for_letter || is_scrambled || has_number)
            && !is_variable
            && !is_constant
            && !is_member
            && !is_term(value)
}

/// Four words or more with dashes between them, of which none belongs to programs.
pub(super) fn is_joined_passphrase(value: &[u8]) -> bool {
    let pieces = || value.split(|&byte| byte == b'-');
    pieces().count() >= 4
        && pieces()
            .all(|piece| piece.len() >= 3 && ALPHANUMERIC.has_all(piece) && !is_vocabulary(lexicon::entry(piece)))
}

/// Four groups or more of one length, in capitals and digits, which is how licences are written.
pub(super) fn is_product_key(value: &[u8], looks: Looks) -> bool {
    let groups = || value.split(|&byte| byte == b'-');
    let length = groups().next().unwrap_or_default().len();
    let is_group = |group: &[u8]| group.len() == length && ALPHANUMERIC.has_all(group);
    (4..=6).contains(&length) && is_shouted(value) && groups().count() >= 4 && groups().all(is_group) && looks.bits > 0
}

/// A call, a member, an index, a generic type or an operation.
pub(super) fn is_expression(value: &[u8], looks: Looks) -> bool {
    static NEVER_IN_CODE: Class = Class::of("#^~`\\");
    let start = value.forward(0, |byte| b"&*!-([{.$@".has(byte));
    let end = IDENTIFIER.end(value, start);
    let continues = matches!(
        value.rest(end),
        [b'(' | b'[' | b'<' | b'{' | b'.' | b'=', _, ..]
            | [b'(' | b'[' | b'{']
            | [b':', b':', ..]
            | [b'-', b'>', ..]
            | [b'?' | b'!', b'.' | b'(' | b'[', ..]
            | [b'|', b'|', ..]
            | [b'&', b'&', ..]
            | [b'?', b'?', ..]
            | [b'+', ..]
    );
    let is_name = |name: &[u8]| {
        !Looks::of(name).is_random()
            && (!name.at(0).is_ascii_digit() || name.len() < 3 || name.iter().all(u8::is_ascii_digit))
    };
    let is_known_call = value.at(end) == b'('
        && words(&value[start..end])
            .any(|word| word.len() > 1 && !lexicon::entry(word).is_unknown() && word.len() + 1 >= (end - start).min(4))
        && (looks.digits < 3 || QUOTE.has(value.at(end + 1)));
    let is_long_name = end - start >= 4 && Looks::of(&value[start..end]).bits < 0;
    let is_qualified = is_long_name && value.iter().filter(|&&byte| byte == b'.').count() > 1 && value.at(end) == b'.';
    let member = value.rest(end).strip_prefix(b".").unwrap_or_default();
    let method = &member[..IDENTIFIER.end(member, 0)];
    let is_method = is_long_name && method.len() > 2 && Looks::of(method).is_wordy() && member.at(method.len()) == b'(';
    is_method
        || has_signs_of_code(value, start, is_long_name)
        || is_known_call
        || is_long_name && value[0] == b'(' && !looks.is_very_random()
        || is_qualified && !looks.is_very_random()
        || (continues || start > 0 && looks.digits == 0)
            && (!looks.is_random() || is_long_name && !looks.is_very_random())
            && !NEVER_IN_CODE.has_any(value)
            && value.split(|&byte| !IDENTIFIER.has(byte)).all(is_name)
}

/// Forms that chance all but never gives, however random the names in them look. The first name starts at `start`.
fn has_signs_of_code(value: &[u8], start: usize, is_long_name: bool) -> bool {
    let (after_word, after_name) = (value.rest(IDENTIFIER.end(value, start)), value.rest(NAME.end(value, start)));
    let is_generic = is_long_name
        && value[0].is_ascii_uppercase()
        && matches!(after_word, [b'<', .., b'>'] | [b'<', .., b'>', b',' | b';' | b'|']);
    let is_module_path = after_word.strip_prefix(b"::").is_some_and(|member| {
        let length = IDENTIFIER.end(member, 0);
        length > 1 && matches!(member.rest(length), [b'(' | b'<', ..] | [b':', b':', ..])
    });
    let is_call = after_name.strip_prefix(b"(").is_some_and(|arguments| {
        let keyword = arguments.forward(0, |byte| byte.is_ascii_lowercase() || byte == b'_');
        keyword > 1 && matches!(arguments.rest(keyword), [b'=', b'"' | b'\'', ..]) || arguments.holds("())")
    });
    is_generic || is_module_path || is_call
}

/// Whether most of the last few lines end in a string that starts with a capital, as in a file of messages.
fn is_among_labels(above: &[u8]) -> bool {
    let is_label = |line: &&[u8]| {
        line.array_windows().any(|&[lead, quote, first, second]| {
            b"=:> ".has(lead)
                && QUOTE.has(quote)
                && (first.is_ascii_uppercase() && !second.is_ascii_uppercase() || !first.is_ascii())
        })
    };
    above.rsplit(|&byte| byte == b'\n').take(6).filter(is_label).count() >= 3
}

/// Judges a value that shows nothing but words, in a place where words can be a password.
pub(super) fn plain_words(value: &[u8], looks: Looks, candidate: &Candidate) -> Verdict {
    let is_variable = candidate.name.is_shouted && candidate.form == Form::Data;
    if !looks.has_letter() {
        return if looks.digits == value.len() { Ok(()) } else { Err("punctuation") };
    }
    if !looks.is_ascii && !is_variable {
        return Err("a translation");
    }
    let is_known =
        |word: &[u8]| word.len() < 3 || is_vocabulary(lexicon::entry(word)) || lexicon::is(word, Role::Technical);
    let is_term = is_term(value);
    if words(value).all(is_known) && (looks.digits < if candidate.form == Form::Data { 1 } else { 2 } || is_term)
        || is_term && candidate.form == Form::Bare
    {
        return Err("a setting, a type or a label");
    }
    let letters = |text: &[u8]| {
        text.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase).collect::<Vec<_>>()
    };
    let is_echo = letters(value)
        .strip_prefix(&letters(candidate.label)[..])
        .is_some_and(|rest| rest.is_empty() || lexicon::is(rest, Role::About));
    if is_echo
        || looks.has_both_cases()
            && words(value).next().is_some_and(|word| word.len() > 2 && lexicon::is(word, Role::Function))
    {
        return Err("a setting, a type or a label");
    }
    if value[0].is_ascii_uppercase()
        && value[1..].iter().all(u8::is_ascii_lowercase)
        && !is_variable
        && is_among_labels(candidate.above)
    {
        return Err("a translation");
    }
    let is_joined = !ALPHANUMERIC.has_all(value);
    let has_setting = || {
        words(value).count() <= 3 && words(value).any(|word| lexicon::entry(word).is_any(&[Role::Setting, Role::About]))
    };
    if is_joined && (mentions_credential(value) || !is_variable && looks.digits == 0 && has_setting())
        || is_shouted(value) && (is_joined || !is_variable && looks.digits == 0)
    {
        return Err("the name of something");
    }
    if candidate.form == Form::Bare || candidate.form == Form::Data && !candidate.name.is_shouted {
        let is_identifier = IDENTIFIER.has_all(value);
        let is_whole = |at: usize| {
            !IDENTIFIER.has(candidate.above.before(at)) && !IDENTIFIER.has(candidate.above.at(at + value.len()))
        };
        let is_used_above = || memchr::memmem::find_iter(candidate.above, value).any(is_whole);
        let is_like_code = looks.has_upper || words(value).any(|word| is_vocabulary(lexicon::entry(word)));
        if is_identifier && (candidate.form == Form::Bare && is_like_code || is_used_above()) {
            return Err("an identifier");
        }
    }
    Ok(())
}

/// Judges a value with spaces in it.
pub(super) fn phrase(value: &[u8], looks: Looks, candidate: &Candidate) -> Verdict {
    let pieces = || value.split(|&byte| byte == b' ').filter(|piece| !piece.is_empty());
    let count = pieces().count();
    let is_telling = |piece: &&[u8]| {
        let entry = lexicon::entry(&piece[..piece.backward(piece.len(), |byte| byte.is_ascii_punctuation())]);
        piece.len() > 1 && (entry.is_credential() || entry.is_any(&[Role::Function, Role::Setting]))
            || piece.starts_with(b"--")
    };
    let telling = pieces().filter(is_telling).count();
    let longest_word = pieces().filter(|piece| Looks::of(piece).is_wordy()).map(<[u8]>::len).max().unwrap_or(0);
    let is_noise = looks.is_very_random() && looks.bits as usize >= value.len().min(64) && longest_word < 8;
    let is_grouped = count >= 3
        && pieces().all(|piece| piece.len() > 2 && piece.len() == value.len() / count && ALPHANUMERIC.has_all(piece))
        && looks.bits > 0;
    if is_noise && candidate.form <= Form::Quoted || is_grouped && telling <= 1 {
        return Ok(());
    }
    if value.holds("   ") {
        return Err("columns");
    }
    let is_plain = |piece: &[u8]| ALPHANUMERIC.has_all(&piece[..piece.backward(piece.len(), |byte| SYMBOL.has(byte))]);
    let is_recovery = count >= RECOVERY_WORDS && telling * 3 <= count && !looks.has_upper && pieces().all(is_plain);
    let is_chosen = |piece: &[u8]| {
        let looks = Looks::of(piece);
        piece.len() >= 4 && looks.digits > 0 && looks.is_ascii && (looks.is_random() || is_made_up(piece, looks))
    };
    let ends_in_number = pieces().next_back().is_some_and(|last| last[0].is_ascii_digit());
    let is_variable = candidate.name.is_shouted && candidate.form == Form::Data;
    let is_passphrase =
        pieces().all(is_plain) && (is_variable || count >= 3 && (value[0].is_ascii_lowercase() || ends_in_number));
    let is_open_to_words = candidate.name.sense <= Sense::Secret && candidate.form <= Form::Bare;
    let is_literal = candidate.form <= Form::Quoted && value[0] != b' ';
    if is_open_to_words && (is_recovery || telling == 0 && (is_passphrase || is_literal && pieces().any(is_chosen))) {
        Ok(())
    } else {
        Err("a sentence or a label")
    }
}
