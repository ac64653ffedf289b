//! Commands whose arguments and input become a message for people.

/// A command that publishes text.
#[derive(Debug)]
pub struct Messenger {
    /// Its names.
    pub programs: &'static [&'static str],
    /// If there are any, its first operand must be one of them.
    pub subcommands: &'static [&'static str],
    /// If there are any, so must its second.
    pub verbs: &'static [&'static str],
    /// It makes any request, and only the [`TEXT_FIELDS`] of that are the message.
    pub takes_fields: bool,
    /// Its other operands are files, which it publishes.
    pub takes_files: bool,
    /// Options whose value is a file with the message.
    pub file_flags: &'static [&'static str],
    /// Options whose value is a login, and no part of the message.
    pub login_flags: &'static [&'static str],
    /// Publishes `TEXT`, and not `LOGIN`.
    pub example: &'static str,
}

const PLAIN: Messenger = Messenger {
    programs: &[],
    subcommands: &[],
    verbs: &[],
    takes_fields: false,
    takes_files: false,
    file_flags: &[],
    login_flags: &[],
    example: "",
};

/// Every messenger.
pub const MESSENGERS: &[Messenger] = &[
    Messenger {
        programs: &["git"],
        subcommands: &["commit", "commit-tree", "merge", "notes", "revert", "stash", "tag"],
        file_flags: &["-F", "--file"],
        example: "git -C api commit -am TEXT",
        ..PLAIN
    },
    Messenger {
        programs: &["hg", "jj", "sl", "svn"],
        subcommands: &["ci", "commit", "describe", "new", "tag"],
        file_flags: &["-F", "--file", "--logfile"],
        login_flags: &["--password"],
        example: "svn commit --password LOGIN -m TEXT",
        ..PLAIN
    },
    Messenger {
        programs: &["gh", "glab", "hub", "tea"],
        subcommands: &["discussion", "issue", "mr", "pr", "release"],
        verbs: &["close", "comment", "create", "edit", "merge", "new", "note", "reopen", "review", "update"],
        file_flags: &["-F", "--body-file", "--notes-file"],
        example: "GH_TOKEN=LOGIN gh pr comment 7 --body TEXT",
        ..PLAIN
    },
    Messenger {
        programs: &["gh", "glab"],
        subcommands: &["gist", "snippet"],
        verbs: &["create", "new"],
        takes_files: true,
        example: "echo TEXT | gh gist create -",
        ..PLAIN
    },
    Messenger {
        programs: &["gh", "glab"],
        subcommands: &["api"],
        takes_fields: true,
        example: "gh api repos/a/b/issues -H 'Authorization: token LOGIN' -f body=TEXT",
        ..PLAIN
    },
    Messenger {
        programs: &["az"],
        subcommands: &["boards", "repos"],
        verbs: &["pr", "work-item"],
        example: "az repos pr create --description TEXT",
        ..PLAIN
    },
    Messenger {
        programs: &["jira"],
        subcommands: &["epic", "issue"],
        verbs: &["comment", "create", "edit"],
        example: "jira issue create -b TEXT",
        ..PLAIN
    },
    Messenger {
        programs: &["npm", "pnpm", "yarn"],
        subcommands: &["version"],
        example: "npm version patch -m TEXT",
        ..PLAIN
    },
    Messenger {
        programs: &["mail", "mailx", "msmtp", "mutt", "neomutt", "s-nail", "sendmail"],
        login_flags: &["-S"],
        example: "echo TEXT | mail -S smtp-auth-password=LOGIN ann@a.test",
        ..PLAIN
    },
];

/// A command line with a messenger in it nearly always has one of these, which are quicker to look for.
pub const SIGNS: &[&str] = &["commit", "gh ", "glab ", "mail", "mutt ", "tag "];

/// A URL that has all the parts of one of these takes a message.
pub const POSTING_ENDPOINTS: &[&[&str]] = &[
    &["/repos/", "/comments"],
    &["/repos/", "/issues"],
    &["/repos/", "/pulls"],
    &["/repos/", "/releases"],
    &["api.github.com/gists"],
    &["/api/v4/", "/issues"],
    &["/api/v4/", "/merge_requests"],
    &["/api/v4/", "/releases"],
    &["/repositories/", "/pullrequests"],
    &["/rest/api/", "/issue"],
    &["hooks.slack.com/"],
    &["slack.com/api/chat."],
    &["discord.com/api/webhooks/"],
    &["api.mailgun.net/", "/messages"],
    &["api.postmarkapp.com/email"],
    &["api.resend.com/emails"],
    &["api.sendgrid.com/", "/mail/send"],
];

/// The fields of a request that people read.
pub const TEXT_FIELDS: &[&str] =
    &["Body", "body", "content", "description", "html", "message", "subject", "text", "title"];
