//! Whole syncs against the loopback forge that the command's tests use too. Pauses take no time here.

mod failures;
#[allow(dead_code, reason = "the command's tests use the rest")]
#[path = "../../../tests/cli/sync/forge.rs"]
mod forge;
mod permissions;
mod reading;
#[allow(dead_code, reason = "the command's tests use the rest")]
#[path = "../../../tests/cli/sync/server.rs"]
mod server;
mod sites;
mod troubles;
mod user;
