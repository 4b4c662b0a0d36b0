"""What the book remembers, and its editors' keys. All from file://, with no Python."""

import pytest

from significance.course._exercise import chapter

expect = pytest.importorskip("playwright.sync_api").expect

EXERCISES, QUESTIONS = chapter(2)
TOTAL = len(EXERCISES) + len(QUESTIONS)
NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
    const get = () => { throw new DOMException("Access is denied", "SecurityError"); };
    Object.defineProperty(window, name, { configurable: true, get });
}"""
FULL_STORAGE = """Storage.prototype.setItem = (key, value) => {
    if (value.length > 10) throw new DOMException("Storage is full", "QuotaExceededError");
}"""


@pytest.fixture(scope="module")
def first_tab(long_visit, short_book):
    return long_visit((short_book / "index.html").as_uri())


@pytest.fixture
def page(first_tab, short_book):
    """A new tab with nothing stored, which opens faster than a new browser."""
    first_tab.evaluate("localStorage.clear()")
    page, errors = first_tab.context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((short_book / "notebooks/02_mcnemar.html").as_uri())
    yield page
    page.close()
    assert not errors


def answer(page, name, text):
    page.get_by_label(name, exact=True).fill(text)
    page.keyboard.press("Enter")


def choose(page, number, right):
    option = [each.right for each in QUESTIONS[number].options].index(right)
    page.locator(".sig-question").nth(number).get_by_role("radio").nth(option).click()
    return option


def verdicts(page, id):
    return page.locator(f"[data-exercise='{id}'] [role=status]").all_text_contents()


def badge(page, name="02_mcnemar", within=".bd-docs-nav"):
    return page.locator(f"{within} a[href*='{name}'] .sig-progress")


def own_badge(page):
    return page.locator(".bd-docs-nav a.current .sig-progress")


def test_answers_code_and_choices_come_back_and_are_counted(page, first_tab):
    expect(page.locator(".sig-progress:visible, .sig-tally:visible")).to_have_count(0)
    answer(page, "p_seven_one", "2*9/256")
    answer(page, "review_p", "0,012")
    assert verdicts(page, "2.3") == ["✓ Right.", ""]
    expect(page.locator("[data-exercise='2.3'] output")).to_contain_text("1 still to answer")
    page.get_by_label("finding", exact=True).fill("bet")
    page.get_by_label("Your code for exercise 2.2").fill("half done")
    choose(page, 0, right=True)
    wrong = choose(page, 1, right=False)
    expect(own_badge(page)).to_have_text(f"2/{TOTAL}")

    page.reload()
    expect(page.get_by_label("p_seven_one")).to_have_value("2*9/256")
    expect(page.get_by_label("finding", exact=True)).to_have_value("bet")
    assert verdicts(page, "2.1") + verdicts(page, "2.3") == ["✓ Right.", "✓ Right.", ""]
    expect(page.get_by_label("Your code for exercise 2.2")).to_have_value("half done")
    second = page.locator(".sig-question").nth(1)
    expect(second.get_by_role("radio").nth(wrong)).to_be_checked()
    expect(second).to_contain_text("Not that one")
    expect(page.locator(".sig-question").nth(2).locator(".sig-why:visible")).to_have_count(0)

    answer(page, "finding", "better")
    expect(badge(first_tab)).to_have_text(f"3/{TOTAL}")
    page.goto(page.url.replace("notebooks/02_mcnemar", "index"))
    expect(badge(page)).to_have_text(f"3/{TOTAL}")
    expect(badge(page, within="article")).to_have_text(f"3/{TOTAL}")
    expect(badge(page, "08_sequential")).to_be_hidden()


def test_clearing_asks_first_and_takes_only_what_it_names(page):
    page.evaluate("localStorage.setItem('another site', 'kept')")
    page.evaluate("Significance.saved.update('8.1', { solved: true })")
    answer(page, "p_seven_one", "0.07")
    choose(page, 0, right=True)

    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Clear this chapter").click()
    expect(own_badge(page)).to_have_text(f"2/{TOTAL}")

    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_role("button", name="Clear this chapter").click()
    expect(page.get_by_label("p_seven_one")).to_have_value("")
    expect(page.locator(".sig-question input:checked")).to_have_count(0)
    expect(own_badge(page)).to_be_hidden()
    expect(badge(page, "08_sequential")).to_contain_text("1/")

    with page.expect_navigation():
        page.get_by_role("button", name="Clear all").click()
    expect(page.locator(".sig-progress:visible, .sig-tally:visible")).to_have_count(0)
    keys = page.evaluate("Object.keys(localStorage)")
    assert "another site" in keys and not [key for key in keys if key.startswith("significance")]


@pytest.mark.parametrize("storage", [NO_STORAGE, FULL_STORAGE], ids=["refused", "full"])
def test_without_storage_the_exercises_work_and_the_page_says_what_is_lost(page, storage):
    page.add_init_script(storage)
    page.reload()
    answer(page, "p_seven_one", "0.07")
    assert verdicts(page, "2.1") == ["✓ Right."]
    expect(page.get_by_role("alert")).to_contain_text("gone when you leave")
    choose(page, 0, right=True)
    expect(own_badge(page)).to_have_text(f"2/{TOTAL}")


def test_a_damaged_record_is_passed_over(page):
    page.evaluate(
        "localStorage['significance:2.1'] = '{'; localStorage['significance:2.2'] = 'null'"
    )
    page.reload()
    answer(page, "p_seven_one", "0.07")
    expect(own_badge(page)).to_have_text(f"1/{TOTAL}")


def test_the_editor_indents_and_does_not_trap_the_keyboard(page):
    area, keys = page.get_by_label("Your code for exercise 2.2"), page.keyboard
    starter = area.input_value()
    area.focus()
    keys.press("Tab")
    expect(area).not_to_be_focused()
    area.fill("")
    keys.type("def f():\nif a:\nb\n")
    keys.press("Backspace")
    keys.type("c")
    expect(area).to_have_value("def f():\n    if a:\n        b\n    c")
    keys.press("ControlOrMeta+a")
    keys.press("Tab")
    expect(area).to_have_value("    def f():\n        if a:\n            b\n        c")
    keys.press("Shift+Tab")
    expect(area).to_have_value("def f():\n    if a:\n        b\n    c")
    keys.press("Escape")
    keys.press("Tab")
    expect(page.locator("[data-code='2.2'] .sig-run")).to_be_focused()

    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("[data-code='2.2']").get_by_role("button", name="Start over").click()
    expect(area).to_have_value(starter)
