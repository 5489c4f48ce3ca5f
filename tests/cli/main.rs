//! The real binary, on real repositories made with git.

#[cfg(unix)]
mod acting;
mod affected;
mod applies;
mod branches;
mod cache;
mod changes;
mod commands;
mod conventions;
mod customs;
mod digging;
mod finding;
mod forges;
mod format;
mod hostile;
mod later;
mod line_history;
mod lines;
mod listing;
mod lookup;
mod manual;
mod note_lines;
mod notes;
mod packages;
mod plans;
#[cfg(unix)]
mod progress;
mod repositories;
mod reverted_copies;
mod settings;
mod standing;
mod story;
mod support;
mod sync;
mod taken_back;
#[cfg(unix)]
mod terminal;
mod thin_evidence;
mod thresholds;
mod witness;
mod words;
