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
    /// If there are any, only the arguments that hold one of them are the message.
    pub fields: &'static [&'static str],
    /// Options whose value is a login, and no part of the message.
    pub login_flags: &'static [&'static str],
    /// Publishes `TEXT`, and not `LOGIN`.
    pub example: &'static str,
}

const PLAIN: Messenger =
    Messenger { programs: &[], subcommands: &[], verbs: &[], fields: &[], login_flags: &[], example: "" };

/// Every messenger.
pub const MESSENGERS: &[Messenger] = &[
    Messenger {
        programs: &["git"],
        subcommands: &["commit", "commit-tree", "merge", "notes", "revert", "stash", "tag"],
        example: "git -C api commit -am TEXT",
        ..PLAIN
    },
    Messenger {
        programs: &["hg", "jj", "sl", "svn"],
        subcommands: &["ci", "commit", "describe", "new", "tag"],
        login_flags: &["--password"],
        example: "svn commit --password LOGIN -m TEXT",
        ..PLAIN
    },
    Messenger {
        programs: &["gh", "glab", "hub", "tea"],
        subcommands: &["discussion", "gist", "issue", "mr", "pr", "release", "snippet"],
        verbs: &["close", "comment", "create", "edit", "merge", "new", "note", "reopen", "review", "update"],
        example: "GH_TOKEN=LOGIN gh pr comment 7 --body TEXT",
        ..PLAIN
    },
    Messenger {
        programs: &["gh", "glab"],
        subcommands: &["api"],
        fields: &["body=", "body]=", "description=", "message=", "title="],
        example: "gh api repos/a/b/issues -H 'Authorization: token LOGIN' -f body=TEXT",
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
