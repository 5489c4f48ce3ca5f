//! Which forge the repository is on. The entries depend on it, so it is settled before them.

use super::graph::{Graph, Position};
use crate::config::Project;
use crate::model::Platform;

/// Enough recent commits of the viewed line to show which forge writes its merges.
const SURVEYED_COMMITS: usize = 200;

/// What the settings or the address say, or else the forge that wrote most recent messages.
pub fn host_of(graph: &Graph, project: &Project) -> Option<Platform> {
    project.stated_platform().or_else(|| {
        let [mut viewed, _] = graph.viewed_and_others();
        let head = viewed.next_back().map(Position::at);
        let line = std::iter::successors(head, |&commit| graph.parent(commit, 0));
        let line = line.take(SURVEYED_COMMITS);
        let seen = line.filter_map(|commit| graph.first_row(commit)?.format().platform());
        Platform::most_common(&seen.collect::<Vec<_>>())
    })
}

#[cfg(test)]
mod tests {
    use crate::config::Project;
    use crate::history::sample::Sample;

    #[test]
    fn a_host_without_a_telling_name_is_known_from_the_last_200_commits() {
        let number_after = |commits| {
            let mut sample = Sample::default();
            sample.project = Project::default();
            sample.land("Merged PR 1: Sew");
            sample.land("Merged PR 2: Hem");
            (0..commits).for_each(|_| _ = sample.land("Tidy"));
            sample.land("Mend (#40)");
            sample
                .history()
                .pull(40)
                .map(|pull| pull.title().to_owned())
        };
        assert_eq!(number_after(197), None);
        assert_eq!(number_after(198).as_deref(), Some("Mend"));
    }
}
