"""The page, in Chromium."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.ssa_core.server.conftest import MARKUP
from tests.support import serving

pytestmark = pytest.mark.skipif(not serving.chromium(), reason="needs Chromium on the PATH")

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with serving.browser() as launched:
        yield launched


@pytest.fixture
def page(browser, url):
    """No test may see a script's error, or a request to another host."""
    with browser.new_context(base_url=url) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: "Failed to load" in m.text or faults.append(m.text))
        page.on("request", lambda r: r.url.startswith(f"{url}/") or faults.append(r.url))
        yield page
        assert not faults


def opened(page, view, **fields):
    page.goto("about:blank")
    page.goto(f"/#{view}?{urlencode(fields)}")
    page.wait_for_selector("#result[aria-busy=false]")
    return page.locator("#result")


@pytest.mark.parametrize("view", ["compare", "explore", "link", "search"])
def test_each_view_opens_with_an_answer_and_fits_a_phone(page, view):
    page.set_viewport_size({"width": 320, "height": 640})
    result = opened(page, view)
    assert result.locator(".card").count()
    assert not result.locator(".note").count()
    assert page.locator("nav [aria-current=page]").inner_text().lower() == view
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_comparing_by_keyboard_and_changing_a_sense(page, named):
    def expect_score(a):
        expect(page.locator("output")).to_have_text(f"{named.score(a, 'Venus'):.2f}")

    opened(page, "compare", a="", b="")
    for _ in range(6):
        page.keyboard.press("Tab")
    for word, key in ("Mercury", "Tab"), ("Venus", "Enter"):
        page.keyboard.type(word)
        page.keyboard.press(key)
    expect_score("Mercury")
    expect(page.locator("#field-b")).to_be_focused()
    (sense := page.get_by_label("Mercury is taken")).focus()
    sense.select_option("Mercury (element)")
    expect_score("[[Mercury (element)]]")
    expect(sense).to_be_focused()
    page.reload()
    expect_score("[[Mercury (element)]]")
    page.go_back()
    expect_score("Mercury")
    expect(sense).to_have_value("")


def test_a_sense_inside_a_sentence(page, named):
    a, b = "(Ada Stone) saw {} with a telescope.", "Molten zinc is toxic."
    opened(page, "compare", a=a.format("Ada Quill"), b=b, **{"a:Ada Stone": "Zinc"})
    expected = named.score("([[Zinc]]) saw Ada Quill with a telescope.", b)
    assert page.locator("output").inner_text() == f"{expected:.2f}"
    assert page.locator(".pairings path").count() > 1


def test_a_single_word_of_a_sentence_can_be_given_a_sense(page, named):
    a, b = "The probe saw {} in the telescope.", "Molten zinc is toxic."
    opened(page, "compare", a=a.format("Mercury"), b=b)
    page.get_by_label("Mercury is taken").select_option("Mercury (element)")
    expected = named.score(a.format("[[Mercury (element)]]"), b)
    expect(page.locator("output")).to_have_text(f"{expected:.2f}")


def test_exploring_goes_on_by_clicks_and_back(page):
    opened(page, "explore", q="mercury").get_by_role(
        "link", name="Mercury (planet)", exact=True
    ).first.click()
    expect(page.locator("#field-q")).to_have_value("[[Mercury (planet)]]")
    page.get_by_role("link", name="Why Venus?").last.click()
    expect(page.locator("#field-a")).to_have_value("[[Mercury (planet)]]")
    page.go_back()
    page.go_back()
    expect(page.locator("#field-q")).to_have_value("mercury")


def test_marks_stand_on_their_words_after_emoji_and_arabic(page):
    text = "مرحبا 🚀🚀 Venus and the Milky Way"
    result = opened(page, "link", text=text)
    assert result.locator("mark").all_inner_texts() == ["Venus", "Milky Way"]
    assert result.locator(".text").inner_text() == text
    assert result.locator(".text").evaluate("e => getComputedStyle(e).direction") == "rtl"
    assert "comet" in opened(page, "search", q="comet").locator("mark").all_inner_texts()


@pytest.mark.parametrize(
    ("view", "fields"),
    [
        ("compare", {"a": f"zinc {MARKUP}", "b": MARKUP}),
        ("explore", {"q": MARKUP}),
        ("link", {"text": f"Venus {MARKUP}"}),
        ("search", {"q": f"zinc {MARKUP}"}),
    ],
)
def test_markup_stays_text(page, view, fields):
    result = opened(page, view, **fields)
    assert not page.locator("main img").count()
    assert page.evaluate("window.hit") is None
    assert view in ("compare", "explore") or MARKUP in result.inner_text()


@pytest.mark.parametrize(
    ("view", "fields", "said"),
    [
        ("compare", {"a": "zinc"}, "Type something"),
        ("compare", {"a": "zinc", "b": "xqzy"}, "check the spelling"),
        ("explore", {"q": "the"}, "try another"),
        ("link", {"text": "xqzy"}, "finds no concept"),
        ("link", {"text": "a" * 100_001}, "limit of 100,000"),
        ("search", {"q": "xqzy"}, "check the spelling"),
        ("search", {"q": "zinc", "index": "gone"}, "one of notes"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_each_dead_end_says_what_to_do(page, view, fields, said):
    assert said in opened(page, view, **fields).inner_text()


def test_waiting_and_a_server_that_is_gone(page):
    held = []
    page.route("**/explain", lambda route: held.append(route), times=1)
    with page.expect_request("**/explain"):
        page.goto("/")
    expect(page.get_by_role("status").first).to_have_text("Working…")
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("still running")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("output")).to_be_visible()


def test_a_request_that_hangs_can_be_given_up_and_typed_text_stays(page):
    page.route("**/explain", lambda _: None, times=1)
    page.goto("/")
    page.locator("#field-b").fill("not sent")
    page.get_by_role("button", name="Give up").click()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("output")).to_be_visible()
    expect(page.locator("#field-b")).to_have_value("not sent")


def test_a_sense_outlasts_compare_and_another_view_and_keys_add_no_history(page):
    opened(page, "compare", a="Mercury", b="Venus")
    steps, menu = page.evaluate("history.length"), page.get_by_label("Mercury is taken")
    menu.press("ArrowDown")
    page.wait_for_url("**Mercury=*")
    page.wait_for_selector("#result[aria-busy=false]")
    chosen = menu.input_value()
    assert (bool(chosen), page.evaluate("history.length")) == (True, steps)
    page.locator("#field-b").fill("Zinc")
    page.get_by_role("button", name="Compare").click()
    page.locator("#field-b").fill("not sent")
    page.get_by_role("link", name="Explore").click()
    expect(page.locator("#field-q")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(menu).to_have_value(chosen)
    expect(page.locator("#field-b")).to_have_value("not sent")


def test_a_result_comes_into_view_and_back_returns_to_its_place(page):
    page.set_viewport_size({"width": 320, "height": 400})
    opened(page, "compare", a="Mercury", b="Venus")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".summary")).to_be_in_viewport()
    (link := page.locator(".bars a").first).scroll_into_view_if_needed()
    place = page.evaluate("new Promise(done => setTimeout(() => done(scrollY), 100))")
    link.click()
    expect(page.get_by_role("heading", name="Its concepts")).to_be_visible()
    assert page.evaluate("scrollY") == 0 < place
    page.go_back()
    expect(page.locator("output")).to_be_visible()
    assert page.evaluate("scrollY") == place


def test_an_unknown_word_has_no_score(page):
    assert not opened(page, "compare", a="zinc", b="xqzy").locator("output").count()


def test_a_text_has_tags(page):
    result = opened(page, "link", text="Venus and the Milky Way. Venus has an orbit.")
    assert "Milky Way" in result.locator(".card", has_text="Its tags").inner_text()


def test_a_search_is_corrected_filtered_and_turned(browser, named, tmp_path):
    rows = (f"d{n},Venus {n},The telescope saw Venus.,{2000 + n % 2}\n" for n in range(25))
    (tmp_path / "sky.csv").write_text("id,top,story,year\n" + "".join(rows))
    (tmp_path / "ore.txt").write_text("A telescope of zinc.\n")
    flags = "--index", tmp_path / "sky.csv", "--index", tmp_path / "ore.txt"
    with (
        serving.served(named.path, *flags, "--columns", "sky=story,top") as (url, _),
        browser.new_page() as page,
    ):
        page.goto(f"{url}/#search?q=telescpe")
        hits, result = page.locator(".hits > li"), page.locator("#result")
        expect(result).to_contain_text("is read as telescope")
        for _ in range(2):  # A field's filter takes the place of its last.
            page.get_by_role("link", name="year: 2001").first.click()
            expect(page.get_by_role("link", name="year=2001")).to_be_visible()
            page.wait_for_selector("#result[aria-busy=false]")
        assert page.url.count("where=") == 1
        page.get_by_role("link", name="Next").click()
        expect(hits).to_have_count(2)
        page.get_by_role("link", name="Venus (12)").click()
        expect(hits).to_have_count(10)
        expect(page.locator("h2 mark").first).to_have_text("Venus")
        page.get_by_role("link", name="More like this").first.click()
        expect(result).to_contain_text("Documents like")
        page.locator("#field-q").fill("zinc")
        page.get_by_label("Index").select_option("ore")
        expect(hits).to_have_count(1)


def test_dark_is_dark(page):
    opened(page, "compare")
    colours = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colours.append(
            page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)")
        )
    assert colours[0] > 200 > 50 > colours[1]


def test_the_page_asks_for_a_token(browser, named, monkeypatch):
    monkeypatch.setenv("SSA_TOKEN", "s3cret")
    with serving.served(named.path) as (url, _), browser.new_page() as page:
        page.goto(f"{url}/#search")
        for label, token in ("needs its token", "wrong"), ("Enter another", "s3cret"):
            page.get_by_label(label).fill(token)
            page.keyboard.press("Enter")
        expect(page.locator("#result")).to_contain_text("ssa serve --index")
        assert "s3cret" not in page.url


def test_a_notebooks_cell_styles_nothing_else(page, named):
    cell = named.explain("a lunar probe", "the solar orbit")._repr_html_()
    page.set_content(f'{cell}<p class="a" id="other">x</p>')
    ours, other = (
        page.locator(own).first.evaluate("e => getComputedStyle(e).color")
        for own in (".a", "#other")
    )
    assert ours != other == "rgb(0, 0, 0)"
