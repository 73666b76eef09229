//! Build tools, compilers, test runners and runtimes: one file each.

mod annotation;
mod ansible_lint;
mod apt;
mod at_frames;
mod audit;
mod automake;
mod ava;
mod bazel;
mod biome;
mod buildpack;
mod bun;
mod bundler;
mod by_file;
mod cargo;
mod cause_chain;
mod cfn_lint;
mod check_report;
mod checkpatch;
mod clojure;
mod cmake;
mod collision;
mod compiler;
mod composer;
mod conda;
mod configure;
mod coverage;
mod credo;
mod cucumber;
mod dart;
mod debhelper;
mod deno;
mod devicetree;
mod diff;
mod dnf;
mod dotnet_test;
mod erlang;
mod ert;
mod esbuild;
mod flow;
mod formatter;
mod fortran;
mod git;
mod gitleaks;
mod go;
mod go_test;
mod golangci;
mod gradle;
mod gtest;
mod hadolint;
mod haskell;
mod helm;
mod helpers;
mod hlint;
mod interrupt;
mod jest;
mod junit;
mod kbuild;
mod kernel;
mod knip;
mod kotlin;
mod languages;
mod latexmk;
mod linker;
mod lint;
mod lisp;
mod lit;
mod ltp;
mod lua;
mod make;
mod maven;
mod meson;
mod miette;
mod mozlog;
mod msbuild;
mod named_failure;
mod next;
mod nextest;
mod node_test;
mod nox;
mod npm;
mod numbered;
mod ocaml;
mod patch;
mod pip;
mod place_first;
mod playwright;
mod poetry;
mod powershell;
mod pre_commit;
mod probes;
mod pytest;
mod python;
mod r;
mod rpm;
mod rspec;
mod ruby;
mod ruff;
mod rust;
mod sanitizer;
mod sass;
mod shell;
mod snakemake;
mod sphinx;
mod sqlfluff;
mod static_web_apps;
mod strict;
mod symfony;
mod systemd;
mod tally;
mod tap;
mod task;
mod terraform;
mod test_names;
mod tex;
mod tflint;
mod tick;
mod tox;
mod unittest;
mod unity;
mod unix;
mod usage;
mod valgrind;
mod vite;
mod webpack;
mod words;
mod workspaces;
mod xcode;
mod zig;

use super::{Marked, Tool, prelude};
pub(super) use tally::only_counts;
pub(super) use test_names::Tests;

/// The first tool that recognises a line has it, so the general ones come last.
pub(super) const TOOLS: &[Tool] = &[
    shell::TOOL,
    probes::TOOL,
    annotation::TOOL,
    bazel::TOOL,
    ocaml::TOOL,
    zig::TOOL,
    python::TOOL,
    at_frames::TOOL,
    ruby::TOOL,
    lua::TOOL,
    sanitizer::TOOL,
    valgrind::TOOL,
    coverage::TOOL,
    lit::TOOL,
    nextest::TOOL,
    mozlog::TOOL,
    go_test::TOOL,
    go::TOOL,
    golangci::TOOL,
    rust::TOOL,
    cargo::TOOL,
    miette::TOOL,
    cause_chain::TOOL,
    conda::TOOL,
    apt::TOOL,
    dnf::TOOL,
    debhelper::TOOL,
    rpm::TOOL,
    patch::TOOL,
    git::TOOL,
    configure::TOOL,
    meson::TOOL,
    make::TOOL,
    cmake::TOOL,
    kbuild::TOOL,
    kernel::TOOL,
    ltp::TOOL,
    check_report::TOOL,
    devicetree::TOOL,
    checkpatch::TOOL,
    linker::TOOL,
    unity::TOOL,
    next::TOOL,
    vite::TOOL,
    esbuild::TOOL,
    biome::TOOL,
    ruff::TOOL,
    sqlfluff::TOOL,
    knip::TOOL,
    sass::TOOL,
    hadolint::TOOL,
    ansible_lint::TOOL,
    cfn_lint::TOOL,
    helm::TOOL,
    tflint::TOOL,
    flow::TOOL,
    credo::TOOL,
    formatter::TOOL,
    pre_commit::TOOL,
    audit::TOOL,
    gitleaks::TOOL,
    terraform::TOOL,
    powershell::TOOL,
    dart::TOOL,
    bun::TOOL,
    deno::TOOL,
    kotlin::TOOL,
    place_first::TOOL,
    fortran::TOOL,
    msbuild::TOOL,
    xcode::TOOL,
    junit::TOOL,
    maven::TOOL,
    gradle::TOOL,
    workspaces::TOOL,
    npm::TOOL,
    pip::TOOL,
    tox::TOOL,
    nox::TOOL,
    task::TOOL,
    snakemake::TOOL,
    sphinx::TOOL,
    strict::TOOL,
    composer::TOOL,
    symfony::TOOL,
    poetry::TOOL,
    collision::TOOL,
    bundler::TOOL,
    buildpack::TOOL,
    static_web_apps::TOOL,
    systemd::TOOL,
    interrupt::TOOL,
    automake::TOOL,
    pytest::TOOL,
    unittest::TOOL,
    gtest::TOOL,
    playwright::TOOL,
    ava::TOOL,
    node_test::TOOL,
    tick::TOOL,
    jest::TOOL,
    rspec::TOOL,
    numbered::TOOL,
    tap::TOOL,
    r::TOOL,
    tex::TOOL,
    latexmk::TOOL,
    haskell::TOOL,
    erlang::TOOL,
    ert::TOOL,
    clojure::TOOL,
    lisp::TOOL,
    webpack::TOOL,
    cucumber::TOOL,
    dotnet_test::TOOL,
    languages::TOOL,
    unix::TOOL,
    usage::TOOL,
    tally::TOOL,
    by_file::TOOL,
    hlint::TOOL,
    compiler::TOOL,
    diff::TOOL,
    named_failure::TOOL,
    lint::TOOL,
    words::TOOL,
];

/// How many of the last tools know a shape of output, and no particular program.
pub(super) const GENERAL_TOOLS: usize = 8;

/// Whether a tool prints these lines' mark itself, and needs it left on them.
pub(crate) fn owns_mark(lines: &Marked) -> bool {
    [credo::owns_mark, maven::owns_mark, tap::owns_mark].iter().any(|owns| owns(lines))
}
