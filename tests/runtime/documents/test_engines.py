import random

import pytest

from workbench.runtime.documents.lexbor import LexborDocument
from workbench.runtime.documents.soup import SoupDocument


def outline(document, node):
    inner = [item if isinstance(item, str) else outline(document, item) for item in document.contents(node)]
    attributes = {name: value for name, value in document.attributes(node).items() if name.isalpha()}
    return [document.tag(node), attributes, *inner]


@pytest.mark.parametrize(
    "html",
    [
        '<meta charset="utf-8"><nav>a</nav><main><h1>b</h1></main>',
        "<title>t</title><header>a</header><link><p>b</p>",
        '<p><picture><source srcset="a"><source srcset="b"><img src="c"></picture>a</p>',
        "<table><td>a</td><tr><td>b</td></tr><tr></tr><td>c</td><td>d</td></tr><tbody><th>e</th></tbody></table>",
        "<p>a<wbr>b<wbr><i>c</i></p><video><source><track>d</video>",
        "<table><tr><td>a<tr><td>b</table>",
        "<table><caption>a</caption><thead><tr><th>b</thead><tr><td><table><tr><td>c</table></tr><tfoot><tr><td>d</table>",
        "<html><body><p>a</p></body><p>b</p></html><p>c</p>",
        "<p>a</p><template><p>b</p></template>",
        "<body><div>a</body></html>b</div>c",
        "<p>&dollar;5 &check; 7&#150;9 &#128;5 &#x92; &pound5 &amp c &amp;pound; AT&T &notit;</p>",
        '<p><a href="?a=1&copy=2&amp;b&colon;&#150;&pound;&notit;" title="</html> &reg">a</a>',
        '<p><script>a = "</html>&colon;"</script><textarea><b>&colon;</b></html></textarea>b',
        """<p><b @click="() => hidden = 1" title="[a='b c']">a\r\nb</b>""",
    ],
)
def test_both_engines_nest_markup_as_a_browser_does(html):
    fast, portable = LexborDocument(html), SoupDocument(html)
    assert outline(portable, *portable.select("body")) == outline(fast, *fast.select("body"))


def test_a_selector_that_is_tried_on_few_elements_finds_what_it_does_on_all():
    rng = random.Random(1)
    odd = [
        '<p class="a B" id=x title="a, b] c">',
        "<i hidden>",
        '<b data-x="1" class=a>',
        "<svg viewBox=1></svg>",
        "</p>",
    ]
    document = SoupDocument.of("".join(rng.choices([*odd, "<u>x</u>" * 9], k=60)))
    parts = ["p", "B", "*", "i[hidden]", "[data-x]", ".a", "#x", '[title="a, b] c"]', '[class*="b" i]', "[viewBox]"]
    parts += ["em", "p:first-child", ":not(u)", "[title='a, b] c']", "u"]
    for _ in range(200):
        css = rng.choice(parts) + rng.choice([", ", " ", " > ", " + "]) + rng.choice(parts)
        assert list(map(id, document.query(css))) == list(map(id, document.soup.select(css))), css
        assert list(map(id, document.inside(document.root, css))) == list(map(id, document.root.select(css))), css
