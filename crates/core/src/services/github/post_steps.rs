//! What GitHub's post steps show of a job's result, which its log does not give.
//!
//! GitHub's own actions save their caches only if no step has failed: `post-if: success()`.

use crate::structure::prelude::*;

pub(super) const TITLE: &str = "Post job cleanup";
/// How far a step is read for its settings, or for its word on a cache.
const MOST_LINES: usize = 300;

/// The job that ends here has passed if a post step that needs success ran, and failed if those
/// were skipped.
pub(super) fn outcome(at: &Cursor, facts: &mut Facts) -> Outcome {
    let run = facts.run();
    // A copy from the page, or a piece, may lack any step.
    if !run.has_start() || !run.has_marks || run.announced != Outcome::Unknown {
        return Outcome::Unknown;
    }
    let since = run.start;
    let (mut posts, mut actions) = (Vec::new(), Vec::new());
    for step in facts.steps.recent(since).filter(|step| step.rank == Rank::Step) {
        if step.title == TITLE {
            posts.push(step.span);
        } else if !step.reports_exit {
            actions.extend(Action::read(at, step));
        }
    }
    // Within a composite action, one post step's failure does not stop the next.
    let first_post = posts.last().map_or(at.id, |post| post.start);
    let mut endings = facts.recent_endings().take_while(|ending| ending.line >= first_post);
    let has_failed_late = endings.any(|it| (it.of, it.outcome) == (Extent::Step, Outcome::Failed));
    let mut lines = posts.iter().flat_map(|&post| at.in_step(post).take(MOST_LINES));
    if !has_failed_late && lines.any(|line| saves_on_success(&line.text, &actions)) {
        return Outcome::Passed;
    }
    // An action that is not known here may add one, so only too few tell anything.
    let certain = actions.iter().filter(|it| it.always_has_post_step()).count();
    let on_success = actions.iter().filter(|it| it.has_post_step_on_success()).count();
    if (certain..certain + on_success).contains(&posts.len()) {
        return Outcome::Failed;
    }
    Outcome::Unknown
}

/// Other actions use the same words after a failure too, so the key must show whose cache it is.
fn saves_on_success(text: &str, actions: &[Action]) -> bool {
    let saves = pattern!(concat!(
        r"^Cache (?:saved with (?:the )?key:|hit occurred on the primary key) ",
        r"(.+?)(?:, not saving cache\.)?$",
    ));
    let Some(key) = saves.group(text) else { return false };
    let mut owners = actions.iter().filter(|action| action.owns_cache(key)).peekable();
    owners.peek().is_some()
        && owners.all(|owner| pattern!(r"^actions/(?:cache|setup-\w+)$").is_match(&owner.name))
}

struct Action {
    name: String,
    version: String,
    /// The lines that echo its inputs, the default ones too.
    settings: Vec<Line>,
}

impl Action {
    fn read(at: &Cursor, step: &Step) -> Option<Self> {
        let (name, version) = step.title.strip_prefix("Run ")?.split_once('@')?;
        let inputs =
            at.in_step(step.span).take(MOST_LINES).skip(1).take_while(|line| line.indent > 0);
        Some(Self {
            name: name.to_owned(),
            version: version.to_owned(),
            settings: inputs.collect(),
        })
    }

    fn setting(&self, name: &str) -> Option<&str> {
        self.settings.iter().find_map(|line| line.text.strip_prefix(name)?.strip_prefix(": "))
    }

    fn owns_cache(&self, key: &str) -> bool {
        let start = match self.name.rsplit('/').next() {
            Some("setup-node") => "node-cache-",
            Some("setup-dotnet") => "dotnet-cache-",
            Some(name @ ("setup-go" | "setup-java" | "setup-python")) => name,
            // This one never saves.
            Some("restore") => return false,
            _ => return self.setting("key") == Some(key),
        };
        key.starts_with(start)
    }

    fn always_has_post_step(&self) -> bool {
        match self.name.as_str() {
            "actions/checkout" | "actions/setup-java" => !self.version.starts_with("v1"),
            "docker/login-action" | "docker/setup-buildx-action" => true,
            _ => false,
        }
    }

    fn has_post_step_on_success(&self) -> bool {
        if !pattern!(r"^actions/setup-(?:dotnet|go|node|python)$").is_match(&self.name) {
            return self.name == "actions/cache";
        }
        // Each has had one since it could cache. Only the inputs show that of a commit's hash.
        if pattern!(r"^v\d").is_match(&self.version) {
            return pattern!(r"^v(?:3$|[4-9]|\d\d)").is_match(&self.version);
        }
        let later_inputs = ["cache", "package-manager-cache", "update-environment"];
        later_inputs.iter().any(|name| self.setting(name).is_some())
    }
}
