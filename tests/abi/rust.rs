//! The lines of `rust.txt`, from rustdoc's pages. Its JSON is not to be had from a stable compiler.

use regex::Regex;
use std::collections::BTreeSet;
use std::fs::read_to_string;
use std::path::Path;
use std::sync::LazyLock;

/// A declaration on one line, without the names of parameters, which callers do not write.
fn code(html: &str) -> String {
    static REPLACEMENTS: LazyLock<[(Regex, &str); 9]> = LazyLock::new(|| {
        [
            (r"</?div[^>]*>", " "),
            (r"<summary.*?</summary>|<[^>]*>|ⓘ", ""),
            ("&lt;", "<"),
            ("&gt;", ">"),
            ("&#39;", "'"),
            ("&amp;", "&"),
            (r"\s+", " "),
            (r"(\() |, ?(\)|$)", "$1$2"),
            (r"(\(|, )(mut )?[a-z_]\w*: ", "$1"),
        ]
        .map(|(pattern, with)| (Regex::new(pattern).unwrap(), with))
    });
    let replace = |text: String, (pattern, with): &(Regex, &str)| {
        pattern.replace_all(&text, *with).into_owned()
    };
    REPLACEMENTS.iter().fold(html.to_owned(), replace).trim().to_owned()
}

fn item(page: &str) -> Vec<String> {
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        let kind = r"impl|(?:ty)?method|variant|structfield|associated\w+";
        let start = format!(r#"<(?:section|span) id="({kind})[.-].*?(?:"code-header"|<code)>"#);
        Regex::new(&format!("(?s){start}(.*?)</(?:h3|h4|code)>")).unwrap()
    });
    let between = |start, end| page.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let declaration = code(between(r#"class="rust item-decl">"#, "</pre>"));
    let is_trait = declaration.starts_with("pub trait");
    let may_grow = is_trait || declaration.contains("non_exhaustive");
    let head = declaration.split(" {").next().unwrap().to_owned();
    let mut lines = vec![if may_grow { head } else { declaration }];

    // Blanket implementations, and the other automatic traits, come and go with the compiler.
    let own = page.split(r#"id="blanket-implementations""#).next().unwrap();
    let automatic = own.find(r#"id="synthetic-implementations""#).unwrap_or(own.len());
    let (mut block, mut required) = (String::new(), Vec::new());
    for part in PART.captures_iter(own) {
        let text = code(&part[2]);
        let is_automatic = part.get(0).unwrap().start() > automatic;
        let implements = |name| text.contains(&format!(" {name} for "));
        match &part[1] {
            "impl" if is_automatic && !implements("Send") && !implements("Sync") => {}
            "impl" if implements("StructuralPartialEq") || implements("Drop") => block = text,
            "impl" => {
                lines.extend(text.contains(" for ").then(|| text.clone()));
                block = text;
            }
            // A trait's own page has the signatures of its methods.
            _ if block.contains(" for ") => {}
            "tymethod" => required.push(text),
            _ if !block.is_empty() => lines.push(format!("{block} {{ {text} }}")),
            _ => lines.push(text),
        }
    }
    // One more would break every implementation.
    lines.extend(is_trait.then(|| format!("requires [{}]", required.join("; "))));
    lines
}

/// `pages` is the crate's folder in rustdoc's output.
pub fn facts(pages: &Path) -> BTreeSet<String> {
    let index = read_to_string(pages.join("all.html")).unwrap();
    let mut facts = BTreeSet::new();
    for link in Regex::new(r#"href="((?:\w+/)*\w+\.\w+)\.html""#).unwrap().captures_iter(&index) {
        let page = read_to_string(pages.join(format!("{}.html", &link[1]))).unwrap();
        facts.extend(item(&page).iter().map(|line| format!("{}: {line}", &link[1])));
    }
    facts
}
