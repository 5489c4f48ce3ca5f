//! The names of security advisories, and what a message says of them.

use super::*;
use crate::message::advisory_named;

#[test]
fn an_advisory_is_cited_in_any_letter_case_and_by_address() {
    let rows = [
        ("Fixes cve-2099-1234.", "Fixes CVE-2099-1234"),
        (
            "Fixes: GHSA-2C3F-4g5h-6j7m CVE-2099-12345",
            "Fixes GHSA-2c3f-4g5h-6j7m, Fixes CVE-2099-12345",
        ),
        ("This is a fix for CVE-2099-1234", "Fixes CVE-2099-1234"),
        ("This mitigates CVE-2099-1234", "Fixes CVE-2099-1234"),
        ("CVE: CVE-2099-1234", "Fixes CVE-2099-1234"),
        ("CVE-2099-1234", "MayFix CVE-2099-1234"),
        (
            "It does not address CVE-2099-1234",
            "Mentions CVE-2099-1234",
        ),
        (
            "As in CVE-2099-1234/CVE-2099-1235",
            "Mentions CVE-2099-1234, Mentions CVE-2099-1235",
        ),
        (
            "https://github.com/pot/kiln/security/advisories/GHSA-2c3f-4g5h-6j7m",
            "Mentions GHSA-2c3f-4g5h-6j7m",
        ),
        (
            "See https://example.org/cve?id=CVE-2099-1234",
            "Mentions CVE-2099-1234",
        ),
    ];
    check(&rows, |body| cited(&described(body)));
}

#[test]
fn a_subject_that_names_an_advisory_is_about_its_fix() {
    let rows = [
        (
            "Merge pull request from GHSA-2c3f-4g5h-6j7m\n\nDry",
            "Fixes GHSA-2c3f-4g5h-6j7m",
        ),
        (
            "merge 1.1-ghsa-2c3f-4g5h-6j7m into release-1.1",
            "MayFix GHSA-2c3f-4g5h-6j7m",
        ),
        ("Bound the lid (CVE-2099-1234)", "MayFix CVE-2099-1234"),
        (
            "Merge pull request #9 from quill/lid-cve-2099-1234\n\nDry",
            "MayFix CVE-2099-1234",
        ),
        (
            "Revert \"Bound the lid (CVE-2099-1234) now\"",
            "Mentions CVE-2099-1234",
        ),
    ];
    check(&rows, |message| cited(&merge(message)));
}

#[test]
fn only_a_whole_name_is_an_advisory() {
    for name in [
        "CVE-2099-123",
        "CVE-99-1234",
        "GHSA-2c3f-4g5h",
        "GHSA-2c3f-4g5h-6j7mm",
        "xCVE-2099-1234",
    ] {
        assert_eq!(advisory_named(name), None, "{name}");
    }
}
