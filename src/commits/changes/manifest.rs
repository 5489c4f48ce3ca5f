//! Reads a package's name from its manifest.

use crate::text;

pub const FILES: [&str; 4] = ["Cargo.toml", "package.json", "pyproject.toml", "go.mod"];

/// In lower case. `None` for a manifest that names nothing, as a workspace's, or that is malformed.
pub fn package_name(file: &str, content: &str) -> Option<String> {
    let content = text::normalize(content);
    let failed = |error: &dyn std::fmt::Display| log::debug!("cannot read a {file}: {error}");
    let name = match file {
        "package.json" => {
            let json = serde_json::from_str::<serde_json::Value>(&content);
            let json = json.inspect_err(|error| failed(error)).ok()?;
            json.get("name")?.as_str()?.to_owned()
        }
        "go.mod" => {
            let line = content
                .lines()
                .find_map(|it| it.trim().strip_prefix("module "))?;
            line.split_whitespace().next()?.trim_matches('"').to_owned()
        }
        _ => {
            let toml = content.parse::<toml::Table>();
            let toml = toml.inspect_err(|error| failed(error)).ok()?;
            let poetry = || toml.get("tool")?.get("poetry");
            let tables = [toml.get("package"), toml.get("project"), poetry()];
            let name = tables.into_iter().find_map(|table| table?.get("name"))?;
            name.as_str()?.to_owned()
        }
    };
    Some(name.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_manifest_names_its_package() {
        for (file, content, name) in [
            ("Cargo.toml", "[package]\r\nname = 'Reel'", Some("reel")),
            ("Cargo.toml", "[workspace]\nmembers = []", None),
            (
                "package.json",
                "\u{feff}{\"name\": \"@a/reel\"}",
                Some("@a/reel"),
            ),
            ("package.json", "{", None),
            ("pyproject.toml", "[project]\nname = 'reel'", Some("reel")),
            (
                "pyproject.toml",
                "[tool.poetry]\nname = 'reel'",
                Some("reel"),
            ),
            ("go.mod", "module a.test/reel // old", Some("a.test/reel")),
        ] {
            assert_eq!(package_name(file, content).as_deref(), name, "{content}");
        }
    }
}
