//! Programs that test, build or run a project.

/// They run tests.
pub const TEST_RUNNERS: &[&str] = &[
    "ava",
    "bats",
    "ctest",
    "gotestsum",
    "jest",
    "mocha",
    "phpunit",
    "prove",
    "py.test",
    "pytest",
    "rspec",
    "tap",
    "tape",
    "unittest",
    "vitest",
];
/// They compile, type-check or lint.
pub const BUILDERS: &[&str] = &[
    "biome",
    "c++",
    "cc",
    "clang",
    "clang++",
    "esbuild",
    "eslint",
    "g++",
    "gcc",
    "golangci-lint",
    "javac",
    "mypy",
    "ninja",
    "pyright",
    "rollup",
    "rustc",
    "svelte-check",
    "tsc",
    "tsgo",
    "tsup",
    "vue-tsc",
    "webpack",
];
/// Tools whose subcommand says what they do.
pub const TOOLCHAINS: &[&str] = &[
    "astro",
    "bazel",
    "cargo",
    "cmake",
    "cross",
    "deno",
    "dotnet",
    "flutter",
    "go",
    "meson",
    "mix",
    "next",
    "ng",
    "playwright",
    "ruff",
    "swift",
    "vite",
    "wasm-pack",
    "zig",
];
/// They run the project's named targets.
pub const TASK_RUNNERS: &[&str] = &[
    "gmake", "gradle", "gradlew", "just", "lerna", "make", "mvn", "mvnw", "nox", "nx", "rake", "task", "tox", "turbo",
];
/// Programs that run a file of the project.
pub const SCRIPT_RUNNERS: &[&str] =
    &["bash", "node", "perl", "php", "py", "python", "ruby", "sh", "ts-node", "tsx", "zsh"];
/// They run the scripts of `package.json`.
pub const PACKAGE_MANAGERS: &[&str] = &["bun", "npm", "pnpm", "yarn"];
