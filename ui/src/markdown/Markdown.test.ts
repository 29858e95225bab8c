import { render } from "svelte/server";
import { expect, test } from "vitest";
import Markdown from "./Markdown.svelte";
import { MAX_DEPTH } from "./tokens";

function html(source: string): string {
  const { body } = render(Markdown, { props: { source } });
  return body.replace(/<!--.*?-->| class="[^"]*"/g, "").replace(/^<div>|<\/div>$/g, "");
}

const text = (source: string): string => html(source).replace(/<[^>]*>/g, "");

test.each([
  ["a**b**c *d* ~~e~~", "<p>a<strong>b</strong>c <em>d</em> <del>e</del></p>"],
  ["a<br>b", "<p>a<br/>b</p>"],
  ["# Title", "<h2>Title</h2>"],
  ["3. a\n4. b", '<ol start="3"><li>a</li><li>b</li></ol>'],
  ["`<b>&amp;`", "<p><code>&lt;b>&amp;amp;</code></p>"],
  ["```js\nif (a < b)\n  c", "<pre><code>if (a &lt; b)\n  c</code></pre>"],
  ["A &amp; B &#8364;5 \\*", "<p>A &amp; B €5 *</p>"],
])("%j renders", (source, expected) => {
  expect(html(source)).toBe(expected);
});

test("a table has headers and cells", () => {
  expect(html("| a |\n|--:|\n| 1 |")).toMatch(/<th scope="col">a<\/th>.*<td>1<\/td>/);
});

test.each([
  "<script>alert(1)</script>",
  'a <img src="https://evil.example/x" onerror="alert(1)"> b',
  '<iframe src="https://evil.example"></iframe>',
  "![secret](https://evil.example/x.png)",
  "[a](javascript:alert(1))",
  "[a](&#106;avascript:alert(1))",
  "[a](data:text/html,x)",
  "[a](file:///etc/passwd)",
  "[a](//evil.example)",
  "[a](https://bank.example@evil.example)",
  "<mailto:a@b.example>",
])("%j is shown as text", (source) => {
  expect(html(source)).toBe(`<p>${source.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</p>`);
});

test("a link shows its real address and gives the web view nothing to load", () => {
  const source = "[https://bank.example](https://evil.example/x)";
  expect(text(source)).toBe("https://bank.example (https://evil.example/x)");
  expect(html(source)).toContain('role="link"');
  expect(html(source)).not.toContain("href");
});

test("a look-alike host is shown as punycode, and a link adds no spaces", () => {
  expect(text("(<https://\u0430pple.com/>)")).toBe("(https://xn--pple-43d.com/)");
});

test("an image inside a link stays text", () => {
  expect(html("[![a](https://evil.example/x.png)](https://a.example)")).not.toContain("<img");
});

test.each([50, 20_000])("%d levels of nesting are bounded and lose no text", (depth) => {
  const rendered = html(`${">".repeat(depth)} deep`);
  expect(rendered.split("<blockquote").length - 1).toBeLessThanOrEqual(MAX_DEPTH + 1);
  expect(rendered).toContain("deep");
});
