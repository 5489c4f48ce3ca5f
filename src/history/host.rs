//! Which forge the repository is on. The entries depend on it, so it is settled before them.

use super::graph::Graph;
use crate::commits::Flag;
use crate::config::Project;
use crate::message;
use crate::model::Platform;

/// What the settings or the address say, or else the forge that the viewed line's messages suggest.
pub fn host_of(graph: &Graph, project: &Project) -> Option<Platform> {
    project.stated_platform().or_else(|| {
        let line = graph.line_from(graph.head());
        let rows = line.filter_map(|commit| graph.first_row(commit));
        message::likeliest_platform(rows.map(|row| (row.format(), row.has(Flag::ByGitHub))))
    })
}

#[cfg(test)]
mod tests {
    use crate::config::Project;
    use crate::history::sample::Sample;

    #[test]
    fn a_host_without_a_telling_name_is_known_from_its_merges() {
        let mut sample = Sample::default();
        sample.project = Project::default();
        sample.land("Sew (#39)");
        assert!(sample.history().pull(39).is_some());
        sample.land("Merged PR 1: Hem");
        sample.land("Mend (#40)");
        assert!(sample.history().pull(40).is_none());
    }
}
