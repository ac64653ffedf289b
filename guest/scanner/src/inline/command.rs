//! Passwords that only the program's name gives away: `mysql -p…`, `curl -u user:…`.

use std::ops::Range;

use crate::bytes::{BLANK, Class, NAME, QUOTE, Text, fields};
use crate::detect::Line;
use crate::inline::literal;
use crate::inline::offer;
use crate::judge::name::Name;
use crate::judge::{Setting, shape};

/// The short flags with which a program takes a password.
fn password_flags(program: &[u8]) -> Option<&'static [u8]> {
    Some(match program {
        b"mysql" | b"mysqldump" | b"mysqladmin" | b"mysqlimport" | b"mariadb" | b"mariadb-dump" | b"7z" | b"7za"
        | b"rar" | b"unrar" => GLUED,
        b"login" | b"sshpass" | b"mongo" | b"mongosh" | b"mongodump" | b"mongorestore" | b"mongoexport"
        | b"mongoimport" | b"cqlsh" | b"cypher-shell" | b"useradd" | b"usermod" | b"xfreerdp" | b"rdesktop" => b"p",
        b"sqlcmd" | b"bcp" | b"osql" | b"isql" | b"zip" | b"unzip" | b"mosquitto_pub" | b"mosquitto_sub"
        | b"ipmitool" => b"P",
        b"redis-cli" | b"valkey-cli" | b"keydb-cli" => b"a",
        b"ldapsearch" | b"ldapadd" | b"ldapmodify" | b"ldapdelete" | b"ldapwhoami" | b"add-generic-password" => b"w",
        b"ldappasswd" => b"ws",
        b"slappasswd" => b"s",
        b"enc" => b"kK",
        b"nuget" => b"k",
        b"ssh-keygen" => b"NP",
        b"snmpwalk" | b"snmpget" => b"AXc",
        b"docker" | b"podman" | b"ssh" | b"mkdir" | b"cp" | b"scp" | b"psql" | b"git" | b"grep" | b"&&" | b"|" => b"",
        _ => return None,
    })
}

/// These take `-pPASSWORD` only: after a space comes the name of a database or an archive.
const GLUED: &[u8] = b"p-";

/// What is known of the command in the current line.
#[derive(Default)]
pub(crate) struct Command {
    read: usize,
    flags: Option<&'static [u8]>,
    has_user: bool,
    is_curl: bool,
    /// The command takes a password, though not with a flag that is known here.
    pub asks_for_password: bool,
}

impl Command {
    /// Looks at the flag whose first dash is at `at`.
    pub fn flag(&mut self, line: &mut Line, at: usize) {
        static BETWEEN: Class = Class::of("\"', \t=");
        let text = line.text;
        if at < self.read {
            return;
        }
        self.read_programs(text, at);
        let end = NAME.end(text, at);
        let flag = &text[at..end];
        // In a list of arguments, quotes and a comma lie between the flag and its value.
        let next = if QUOTE.has(text.at(end)) && text.before(at) == text.at(end) {
            BETWEEN.end(text, end) - 1
        } else {
            BLANK.end(text, end + usize::from(text.at(end) == b'='))
        };
        let letter = text.at(at + 1);
        let takes_password = letter != b'-' && self.flags.is_some_and(|flags| flags.contains(&letter));
        let is_user = matches!(flag, b"-u" | b"-U" | b"--user" | b"--proxy-user" | b"--username")
            || flag.len() <= 5 && letter != b'-' && flag.ends_with(b"u");
        let value = if takes_password && flag.len() == 2 && next > end && self.flags != Some(GLUED) {
            argument(text, next)
        } else if takes_password && letter == b'p' && text.at(at + 2) > b' ' && !matches!(flag, b"-port" | b"-password")
        {
            argument(text, at + 2)
        } else if flag == b"-S" && text[..at].ends_with(b"sudo ") {
            self.asks_for_password = true;
            return piped(line, at, false);
        } else if flag == b"-b" && QUOTE.has(text.at(next)) && self.is_curl && text.len() < 4096 {
            super::cookies(line, next);
            return;
        } else if is_user || matches!(flag, b"-a" | b"--auth" | b"--creds" | b"--src-creds" | b"--dest-creds") {
            self.has_user |= is_user;
            let login = argument(text, next);
            self.read = login.end;
            if next > end {
                self::login(line, login, self.is_curl);
            }
            return;
        } else if matches!(flag, b"-p" | b"-P")
            && self.flags.is_none()
            && (self.has_user || text.up_to(at).trim_ascii().is_empty())
        {
            // An unknown program, or a line that continues a command.
            let value = argument(text, next);
            self.read = value.end;
            offer(line, value, Name::PASSWORD, Setting::Loose);
            return;
        } else {
            return;
        };
        self.read = value.end;
        if text.at(value.start) != b'-'
            && !text[value.clone()].iter().all(|byte| byte.is_ascii_digit() || *byte == b':')
        {
            offer(line, value, Name::PASSWORD, Setting::Quoted);
        }
    }

    fn read_programs(&mut self, text: &[u8], until: usize) {
        static PROGRAM: Class = Class::alphanumeric_and("-_&|");
        let text = &text[..until];
        for field in fields(text, self.read.max(until.saturating_sub(256))) {
            let word = &text[field];
            let end = word.backward(word.len(), |byte| !PROGRAM.has(byte));
            let word = word[..end].strip_suffix(b".exe").unwrap_or(&word[..end]);
            let program = &word[PROGRAM.start(word, word.len())..];
            self.flags = password_flags(program).or(self.flags);
            self.is_curl |= program == b"curl";
            self.asks_for_password |= matches!(program, b"login" | b"unlock-keychain" | b"create-keychain");
        }
        self.read = until;
    }
}

fn argument(text: &[u8], start: usize) -> Range<usize> {
    literal::any(text, start).0
}

/// `user:password`, Samba's `user%password` or lftp's `user,password`
fn login(line: &mut Line, login: Range<usize>, is_curl: bool) {
    let text = &line.text[login.clone()];
    let Some(separator) = memchr::memchr3(b':', b'%', b',', text.up_to(128)) else { return };
    let (user, password) = (&text[..separator], &text[separator + 1..]);
    if password.is_empty() {
        offer(line, login.start..login.end - 1, Name::TOKEN, Setting::Loose);
    } else if !password.starts_with(b"/") && !user.ends_with(b"+") && !password.iter().all(u8::is_ascii_digit) {
        // `docker run -u user:group` has the same form, so a plain word is not enough.
        let is_http = is_curl && user != password;
        offer(
            line,
            login.start + separator + 1..login.end,
            Name::PASSWORD,
            if is_http { Setting::Quoted } else { Setting::Loose },
        );
    }
}

/// Commands that take a password by position or from a pipe. `name` is the word that tells so.
pub(super) fn positional(line: &mut Line, name: Range<usize>) {
    let text = line.text;
    if text.len() > 1024 {
        return;
    }
    match &text[name.clone()] {
        b"--password-stdin" | b"--with-token" => piped(line, name.start, false),
        b"chpasswd" => piped(line, name.start, true),
        b"htpasswd" | b"mosquitto_passwd" if text.rest(name.end).starts_with(b" -") => {
            let arguments =
                || fields(text, name.end).take_while(|field| !matches!(text[field.start], b'|' | b'>' | b'&' | b';'));
            let is_batch = arguments().any(|field| text[field.start] == b'-' && text[field].contains(&b'b'));
            if let Some(last) = arguments().last().filter(|_| is_batch) {
                offer(line, argument(text, last.start), Name::PASSWORD, Setting::Loose);
            }
        }
        _ => {}
    }
}

/// A command that has a credential's name among its arguments, and gets the value from a pipe.
pub(super) fn fed_by_echo(line: &mut Line, name: Name, at: usize) {
    let before = &line.text[at.saturating_sub(256)..at];
    if let Some(echo) = before.position_of("echo ").map(|offset| at - before.len() + offset) {
        let (value, is_quoted) = literal::any(line.text, after_echo(line.text, echo));
        if line.text.rest(value.end + usize::from(is_quoted)).starts_with(b" | ") && value.end < at {
            offer(line, value, name, Setting::Loose);
        }
    }
}

fn after_echo(text: &[u8], echo: usize) -> usize {
    echo + if text[echo..].starts_with(b"echo -n ") { 8 } else { 5 }
}

/// What `echo` sends to the command at `reader`.
fn piped(line: &mut Line, reader: usize, has_user: bool) {
    let text = &line.text[..reader];
    let near = reader.saturating_sub(256);
    let Some(echo) = memchr::memmem::rfind(&text[near..], b"echo ").map(|offset| near + offset) else { return };
    let mut value = argument(text, after_echo(text, echo));
    if has_user {
        value.start = text.up_to(value.end).forward(value.start, |byte| byte != b':') + 1;
    }
    if value.start < value.end {
        offer(line, value, Name::PASSWORD, Setting::Quoted);
    }
}

/// `add_user name password` and `/user:name password`. The word `user` ends at `end`.
pub(crate) fn after_user(line: &mut Line, end: usize) {
    let text = line.text.up_to(end + 128);
    let name_end = text.forward(end + 1, |byte| NAME.has(byte) || byte == b'\\' || byte == b'@');
    let is_command = matches!(text.before(end - 4), b'_' | b'-' | b'/') || text[..end].ends_with(b"net user");
    if is_command && name_end > end + 1 && text.at(name_end) == b' ' && !matches!(text.at(name_end + 1), b'-' | b'/') {
        let value = argument(text, name_end + 1);
        if shape::has_upper(&text[value.clone()]) && value.len() <= 40 && !text[value.clone()].up_to(16).contains(&b'=')
        {
            offer(line, value, Name::PASSWORD, Setting::Loose);
        }
    }
}

/// `&p=…` or `/p …` at `at`, shortly after a user or a key file in the same style. Returns the end of the value.
pub(crate) fn short_parameter(line: &mut Line, at: usize) -> usize {
    let text = line.text;
    let before = &text[at.saturating_sub(96)..at];
    let companions = if text[at] == b'/' { [" /u", " /f "] } else { ["&u=", "?u="] };
    if !companions.iter().any(|companion| before.holds(companion)) {
        return at;
    }
    let value = literal::quoted(text, at + 3)
        .map_or_else(|| at + 3..literal::unquoted_end(text, at + 3, text[at]), |(inside, _)| inside);
    offer(line, value.clone(), Name::PASSWORD, Setting::Loose);
    value.end
}
