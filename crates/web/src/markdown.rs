//! HTML as Markdown.

use htmd::{
    Element, HtmlToMarkdown,
    element_handler::{HandlerResult, Handlers},
    options::{BulletListMarker, Options},
};
use url::Url;

use crate::{Document, simplify::simplify};

pub(crate) fn of_html(url: Url, html: &str) -> Document {
    let page = simplify(&url, html);
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let converter = HtmlToMarkdown::builder()
        .options(options)
        .add_handler(vec!["a"], link)
        .add_handler(vec!["table", "tbody", "tr", "td", "th"], table_part);
    let text =
        converter.build().convert(page.html.as_str()).expect("reading from memory cannot fail");
    let cut = (!page.is_whole).then(|| {
        "The page is too large or too deeply nested to convert whole, so its end is missing.".into()
    });
    Document { url, title: page.title, text, notes: cut.into_iter().collect() }
}

/// The library escapes an address's punctuation, and a model would fetch it with the backslashes.
fn link(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let inner = handlers.walk_children_content(element.node, element.context);
    let text = inner.split_whitespace().collect::<Vec<_>>().join(" ");
    let address = element.node.attr("href")?.to_string();
    let [before, after] =
        [inner.starts_with(' '), inner.ends_with(' ')].map(|space| if space { " " } else { "" });
    Some(if text.is_empty() { inner } else { format!("{before}[{text}]({address}){after}") }.into())
}

/// The library pads every cell to its column's width, which a model pays for and a page could
/// make enormous.
fn table_part(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let inner = handlers.walk_children_content(element.node, element.context);
    let markdown = match element.tag {
        "td" | "th" => format!(
            "|{}",
            inner.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "&#124;")
        ),
        "tr" => format!("{}|\n", inner.trim()),
        "table" => {
            let mut rows = inner.lines().map(str::trim).filter(|row| row.len() > 1);
            let heading = rows.next()?;
            let rule =
                format!("{}|", "|---".repeat(heading.matches('|').count().saturating_sub(1)));
            format!(
                "\n\n{}\n\n",
                [heading, &rule].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
            )
        }
        _ => inner,
    };
    Some(markdown.into())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn convert(html: &str) -> String {
        of_html("https://docs.example/guide/intro".parse().unwrap(), html).text
    }

    #[test]
    fn a_page_keeps_its_structure_and_loses_what_nobody_sees() {
        for (html, markdown) in [
            ("<h2>Set-up</h2><ul><li>One<li><b>Two</b></ul>", "## Set-up\n\n- One\n- **Two**"),
            ("<nav>Menu</nav><main><p>Story</main><footer>Legal", "Story\n\nMenu\n\nLegal"),
            (
                "<a href='../api?a=1&amp;b'>API</a> <a href='javascript:x()'>Run</a>",
                "[API](https://docs.example/api?a=1&b) Run",
            ),
            ("<base href='https://cdn.example/'><a href=x>X</a>", "[X](https://cdn.example/x)"),
            (
                "<pre><code class=language-rust>a &lt; b\n  c</code></pre>",
                "```rust\na < b\n  c\n```",
            ),
            ("<img src='data:image/png;base64,AAAA' alt=Chart><img src=x>", "(image: Chart)"),
            ("<div>One</div><div>Two</div>", "One\n\nTwo"),
            (
                "<table><tr><th>Name<th>Total<tr><td>A|B<td><p>4<p>2<tr><td><td>7</table>",
                "|Name|Total|\n|---|---|\n|A&#124;B|4 2|\n||7|",
            ),
            ("<table><tr><td><h1>Shop</h1><td>Open</table>", "# Shop\n\nOpen"),
            (
                "<p hidden>a<p style='color:red; DISPLAY: none'>b<p style='font-size:0px'>c<p style='opacity:0.9'>Seen<!--d--><script>e</script><template>f</template>",
                "Seen",
            ),
            ("<div hidden><main>Trap</main></div>Seen", "Seen"),
        ] {
            assert_eq!(convert(html), markdown, "{html}");
        }
    }

    #[test]
    fn deep_nesting_and_wide_cells_do_not_blow_up() {
        for tag in ["<span>", "<blockquote>", "<ul><li>", "<table><tr><td>"] {
            assert!(convert(&format!("{}Bottom", tag.repeat(1500))).contains("Bottom"), "{tag}");
        }

        let table = format!("<table><tr><td>{}{}", "x".repeat(20_000), "<tr><td>y".repeat(2000));
        assert!(convert(&table).len() < 40_000);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn broken_markup_loses_no_visible_text(markup in prop::collection::vec("(</?(p|a|a href=x|b|ul|li|ol|table|tr|td|th|caption|pre|code|main|h1|div|blockquote)>){0,4}", 1..12)) {
            let html: String = markup.iter().enumerate().map(|(index, tags)| format!("{tags}w{index}w")).collect();
            let markdown = convert(&html);
            for index in 0..markup.len() {
                prop_assert_eq!(markdown.matches(&format!("w{index}w")).count(), 1, "{} became {}", html, markdown);
            }
        }
    }
}
