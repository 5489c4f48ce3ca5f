//! GitHub reports most failures inside a 200, often beside a part of the data. This tells what each one spoils.

use serde::Deserialize;
use serde_json::Value;

use crate::forge::net::{Fault, Http, Reply};
use crate::forge::records::Permission;

#[derive(Deserialize)]
pub struct Complaint {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(default)]
    message: String,
    path: Option<Vec<Value>>,
}

/// What the complaints of one answer amount to, where they leave it usable.
#[derive(Default)]
pub struct Damage {
    /// The token may not read the list, or nothing has the number.
    pub is_absent: bool,
    pub flaws: Vec<Flaw>,
}

/// Something that one item lacks.
pub struct Flaw {
    /// The item's place on its page.
    pub place: usize,
    pub cause: String,
    /// What covers the part, if it was refused.
    pub needs: Option<Permission>,
}

impl Damage {
    /// `repository` is its `owner/name`.
    pub fn of(
        complaints: &[Complaint],
        reply: &Reply,
        http: &Http,
        repository: &str,
    ) -> Result<Self, Fault> {
        let mut damage = Self::default();
        for complaint in complaints {
            let (kind, said) = (complaint.kind.as_deref().unwrap_or(""), &complaint.message);
            if kind.starts_with("RATE_LIMIT") || said.to_lowercase().contains("rate limit") {
                return Err(Fault::Limited(reply.asked_wait()));
            }
            match (kind, complaint.place()) {
                ("NOT_FOUND" | "FORBIDDEN", _) if complaint.is_in("closingIssuesReferences") => {
                    let said = http.quote(said);
                    log::warn!("left out a link to an issue that this token can't see: {said}");
                }
                ("FORBIDDEN", _) if complaint.is_at("list") => damage.is_absent = true,
                ("NOT_FOUND", _) if complaint.is_at("item") => damage.is_absent = true,
                // A query that was too heavy is no fault of the items that it didn't reach.
                (_, Some(place)) if kind != "RESOURCE_LIMITS_EXCEEDED" => damage.flaws.push(Flaw {
                    place,
                    cause: http.quote(said),
                    needs: complaint.permission().filter(|_| kind == "FORBIDDEN"),
                }),
                ("NOT_FOUND", _) if !complaint.is_in("list") => {
                    return Err(http.no_repository(repository).into());
                }
                ("FORBIDDEN" | "INSUFFICIENT_SCOPES", _) => return Err(http.refused(said).into()),
                ("INVALID_CURSOR_ARGUMENTS", _) => return Err(http.unusable(said).into()),
                _ => {
                    return Err(match reply.asked_wait() {
                        Some(wait) => Fault::Limited(Some(wait)),
                        None => Fault::Passing(http.failing(said)),
                    });
                }
            }
        }
        Ok(damage)
    }

    /// Whether most of a page's items need it, so that the token is to blame and not one odd item.
    pub fn mostly_needs(&self, permission: Permission, items: usize) -> bool {
        let needy = (self.flaws.iter()).filter(|flaw| flaw.needs == Some(permission));
        let mut places: Vec<_> = needy.map(|flaw| flaw.place).collect();
        places.sort_unstable();
        places.dedup();
        2 * places.len() > items
    }
}

impl Complaint {
    fn steps(&self) -> &[Value] {
        self.path.as_deref().unwrap_or_default()
    }

    fn is_in(&self, field: &str) -> bool {
        self.steps().iter().any(|step| step == field)
    }

    fn is_at(&self, field: &str) -> bool {
        self.steps().last().is_some_and(|step| step == field)
    }

    /// The place of the item that it is about. An item that was asked for by number is alone.
    fn place(&self) -> Option<usize> {
        match self.steps() {
            [_, alias, ..] if alias == "item" => Some(0),
            [_, _, _, place, ..] => usize::try_from(place.as_u64()?).ok(),
            _ => None,
        }
    }

    fn permission(&self) -> Option<Permission> {
        if self.is_in("commits") || self.is_in("mergeCommit") {
            return Some(Permission::Contents);
        }
        (self.is_in("labels") || self.is_in("milestone")).then_some(Permission::Issues)
    }
}
