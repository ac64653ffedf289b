//! The covered tools and their flags, as data.

/// The greatest allowed value in each output mode.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub compact: u64,
    pub full: u64,
}

/// The value that a flag takes.
#[derive(Clone, Copy)]
pub(crate) enum Takes {
    Nothing,
    Text,
    OneOf(&'static [&'static str]),
    Decimal,
    /// An integer from 0.
    Cursor,
    /// An integer from 1 to the limit.
    Count(Limit),
}

/// When compact mode adds a flag that the call left out. A count is added at its compact limit.
#[derive(Clone, Copy)]
pub(crate) enum Added {
    Never,
    /// Always, unless the call has the flag that this one excludes.
    ByDefault,
    With(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct Flag {
    pub name: &'static str,
    pub takes: Takes,
    pub added: Added,
    pub excludes: Option<&'static str>,
    /// Another flag, and the lower compact limit that holds beside it.
    pub narrowed_by: Option<(&'static str, u64)>,
}

const fn flag(name: &'static str, takes: Takes) -> Flag {
    Flag { name, takes, added: Added::Never, excludes: None, narrowed_by: None }
}

const fn switch(name: &'static str) -> Flag {
    flag(name, Takes::Nothing)
}

const fn count(name: &'static str, compact: u64, full: u64) -> Flag {
    flag(name, Takes::Count(Limit { compact, full }))
}

impl Flag {
    const fn by_default(self) -> Flag {
        Flag { added: Added::ByDefault, ..self }
    }

    const fn added_with(self, other: &'static str) -> Flag {
        Flag { added: Added::With(other), ..self }
    }

    const fn excluding(self, other: &'static str) -> Flag {
        Flag { excludes: Some(other), ..self }
    }

    const fn narrowed_by(self, other: &'static str, compact: u64) -> Flag {
        Flag { narrowed_by: Some((other, compact)), ..self }
    }
}

const PATH_PREFIX: Flag = flag("--path-prefix", Takes::Text);
const CURSOR: Flag = flag("--cursor", Takes::Cursor);

const TOOLS: &[(&str, &[Flag])] = &[
    ("repo_architecture", &[PATH_PREFIX]),
    (
        "repo_structure",
        &[
            count("--max-files", 20, 300).by_default(),
            count("--max-depth", 2, 8).by_default(),
            PATH_PREFIX,
            flag("--kind", Takes::Text),
            CURSOR,
            switch("--include-internal"),
            switch("--no-tests").excluding("--include-tests-summary"),
            switch("--include-tests-summary"),
        ],
    ),
    (
        "repo_ast",
        &[
            count("--max-depth", 3, 8).by_default(),
            count("--max-nodes", 40, 500).by_default(),
            CURSOR,
            switch("--no-include-text").by_default(),
        ],
    ),
    (
        "repo_search",
        &[
            count("--max-files", 3, 50).added_with("--include-content").narrowed_by("--include-content", 1),
            PATH_PREFIX,
            flag("--chunk-types", Takes::Text),
            flag("--mode", Takes::OneOf(&["hybrid", "lexical", "semantic", "symbol"])),
            flag("--min-score", Takes::Decimal),
            switch("--include-content"),
            switch("--include-imports"),
            switch("--dedupe-file"),
            switch("--dedupe-symbol"),
            switch("--cluster"),
            switch("--exclude-tests").excluding("--include-tests"),
            switch("--include-tests"),
        ],
    ),
    (
        "repo_explain",
        &[
            PATH_PREFIX,
            count("--body-lines", 20, 200).added_with("--include-body"),
            switch("--signature-only").by_default().excluding("--include-body"),
            switch("--include-body"),
        ],
    ),
    (
        "repo_deps",
        &[
            count("--depth", 1, 6).by_default(),
            flag("--mode", Takes::OneOf(&["call-graph", "calls", "module-imports", "modules"])),
            flag("--direction", Takes::OneOf(&["both", "callees", "callers", "imported-by", "imports"])),
            switch("--show-edges"),
            switch("--tests"),
        ],
    ),
];

/// The top-level input fields that cap a tool's output.
pub(crate) const OUTPUT_CAPS: [(&str, Limit); 2] =
    [("maxLines", Limit { compact: 400, full: 2_000 }), ("maxBytes", Limit { compact: 12_000, full: 50_000 })];

pub(crate) fn of_tool(tool_name: &str) -> Option<&'static [Flag]> {
    TOOLS.iter().find(|(name, _)| *name == tool_name).map(|(_, flags)| *flags)
}
