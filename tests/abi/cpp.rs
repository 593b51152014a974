//! The lines of `cpp.txt`, from Doxygen's XML of the C++ headers.
//!
//! A type that users cannot name is spelt `_`, and `promised.cpp` pins what it takes or gives.

use crate::support::*;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::read_to_string;
use std::path::Path;
use std::sync::LazyLock;

/// A class or a namespace, under each id of Doxygen's.
type Scopes = BTreeMap<String, String>;

/// The elements of this name, each from its attributes to the end of its content.
fn elements<'a>(xml: &'a str, name: &str) -> Vec<&'a str> {
    let (start, end) = (format!("<{name}"), format!("</{name}>"));
    let rests = xml.match_indices(&start).map(|(at, _)| &xml[at + start.len()..]);
    let rests = rests.filter(|it| it.starts_with([' ', '>']));
    rests.map(|it| it.split_once(&end).unwrap().0).collect()
}

fn attribute<'a>(element: &'a str, name: &str) -> &'a str {
    let tag = element.split_once('>').unwrap().0;
    tag.split_once(&format!(" {name}=\"")).map_or("", |it| it.1.split_once('"').unwrap().0)
}

/// The text of the first element of this name, if there is one.
fn text(xml: &str, name: &str) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("(^|<)[^>]*>").unwrap());
    elements(xml, name).first().map_or(String::new(), |it| plain_text(&TAG.replace_all(it, "")))
}

fn plain_text(escaped: &str) -> String {
    let text = escaped.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    Vec::from_iter(text.split_whitespace()).join(" ").replace("< ", "<").replace(" >", ">")
}

/// Replaces each type that is in `detail`, and each of these private names, with `_`.
fn hide(line: &str, private: &[String]) -> String {
    static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+(::\w+)*").unwrap());
    let is_hidden = |name: &str| {
        name.split("::").any(|it| it == "detail") || private.iter().any(|it| it == name)
    };
    let Some(name) = NAME.find_iter(line).find(|it| is_hidden(it.as_str())) else {
        return line.to_owned();
    };
    let rest = &line[name.end()..];
    let mut depth = 0;
    let arguments = rest.find(|letter| {
        let is_past = depth == 0 && letter != '<';
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        is_past
    });
    format!("{}_{}", &line[..name.start()], hide(&rest[arguments.unwrap_or(rest.len())..], private))
}

/// A function has a line for each number of arguments that it can be called with.
fn function(member: &str) -> Vec<String> {
    let (_, after_template) = member.split_once("<definition>").unwrap();
    let parameters = elements(after_template, "param");
    let needed = parameters.iter().take_while(|it| !it.contains("<defval>")).count();
    let types: Vec<_> = parameters.iter().map(|it| text(it, "type")).collect();
    let mut ending = String::new();
    for quality in ["const", "static", "explicit"] {
        if attribute(member, quality) == "yes" {
            ending += &format!(" {quality}");
        }
    }
    if text(member, "argsstring").ends_with("=delete") {
        ending += " deleted";
    }
    let result = type_of(member);
    if !result.is_empty() {
        ending += &format!(" -> {result}");
    }
    (needed..=types.len()).map(|count| format!("({}){ending}", types[..count].join(", "))).collect()
}

/// A member's own type comes after those of its template's parameters.
fn type_of(member: &str) -> String {
    text(member.rsplit("</templateparamlist>").next().unwrap(), "type")
}

/// What follows the scope's name in each of its lines. Inherited members count as a class's own.
fn members(scope: &str, scopes: &Scopes) -> Vec<String> {
    let (public, hidden): (Vec<_>, Vec<_>) =
        elements(scope, "memberdef").into_iter().partition(|it| attribute(it, "prot") == "public");
    let private =
        hidden.iter().filter(|it| ["typedef", "variable"].contains(&attribute(it, "kind")));
    let private: Vec<_> = private.map(|it| text(it, "name")).collect();
    let mut lines = Vec::new();
    for member in public {
        let name = text(member, "name");
        let endings = match attribute(member, "kind") {
            "function" if name.starts_with('~') => Vec::new(),
            "function" => function(member),
            "friend" if !text(member, "argsstring").is_empty() => function(member),
            "friend" => Vec::new(),
            "enum" => {
                let values = elements(member, "enumvalue").into_iter().enumerate();
                let values = values.map(|(index, it)| format!("::{} at {index}", text(it, "name")));
                values.chain([": enum".to_owned()]).collect()
            }
            kind => vec![format!(": {kind} {}", type_of(member))],
        };
        lines.extend(endings.iter().map(|it| format!("::{name}{}", hide(it, &private))));
    }
    for base in elements(scope, "basecompoundref") {
        if attribute(base, "prot") != "public" {
            continue;
        }
        let name = plain_text(base.split_once('>').unwrap().1);
        let bare = name.split('<').next().unwrap().rsplit("::").next().unwrap();
        if hide(&name, &[]) != "_" {
            lines.push(format!(" is {bare}"));
        }
        let inherited = scopes.get(attribute(base, "refid")).map(|it| members(it, scopes));
        let is_constructor = |line: &str| line.starts_with(&format!("::{bare}("));
        lines.extend(inherited.into_iter().flatten().filter(|it| !is_constructor(it)));
    }
    lines
}

/// `top` is a checkout, or a folder with its `include`.
pub fn facts(top: &Path) -> BTreeSet<String> {
    let directory = tempfile::tempdir().unwrap();
    let options = "GENERATE_HTML=NO GENERATE_XML=YES XML_PROGRAMLISTING=NO WARN_AS_ERROR=NO";
    let (root, out) = (env!("CARGO_MANIFEST_DIR"), directory.path().display());
    shell(
        top,
        &format!(
            r"printf '%s\n' {options} | cat '{root}/docs/Doxyfile' - | NEXTEV_REFERENCE='{out}' doxygen -"
        ),
    );
    let mut scopes = Scopes::new();
    for file in files(&format!("{out}/xml"), "xml") {
        for scope in elements(&read_to_string(file).unwrap(), "compounddef") {
            if text(scope, "compoundname").split("::").next() == Some("nextev") {
                scopes.insert(attribute(scope, "id").to_owned(), scope.to_owned());
            }
        }
    }
    scopes.retain(|_, it| !["dir", "file"].contains(&attribute(it, "kind")));

    let mut facts = BTreeSet::new();
    for scope in scopes.values().filter(|it| ["", "public"].contains(&attribute(it, "prot"))) {
        let name = text(scope, "compoundname");
        facts.extend(members(scope, &scopes).iter().map(|it| format!("{name}{it}")));
        if attribute(scope, "kind") != "namespace" {
            let head = scope.split("<sectiondef").next().unwrap();
            for (index, parameter) in elements(head, "param").into_iter().enumerate() {
                let default = hide(&text(parameter, "defval"), &[]);
                if !["", "_"].contains(&default.as_str()) {
                    facts.insert(format!("{name}: parameter {index} defaults to {default}"));
                }
            }
            facts.insert(name);
        }
    }
    // Users do not write an inline namespace.
    let inline = scopes.values().filter(|it| attribute(it, "inline") == "yes");
    let inline: Vec<_> = inline.map(|it| text(it, "compoundname") + "::").collect();
    let shorten = |line: String| {
        inline.iter().fold(line, |line, it| line.replace(it, "")).replace("nextev::", "")
    };
    facts.into_iter().map(shorten).collect()
}
