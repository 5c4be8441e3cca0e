"""Uses the explorer's page in headless Chromium. Usage: page_test.py HOST_PROGRAM

host.cpp describes the ledger and its hooks. Without Chromium, every test is skipped.
"""

import struct
import sys

from page_case import PageTest, field, run

MARKUP = "<img src=x onerror=alert(1)>"


def bits(number: float) -> int:
    return struct.unpack("<Q", struct.pack("<d", number))[0]


class Page(PageTest):
    def test_the_overview_charts_bytes_and_savings(self) -> None:
        page = self.start()
        page.see(".tile", "257")
        page.see(".chart tr:has(.bar .spare)", "pooling would save")
        page.see(".chart tr:has(.bar .saved)", "3 pools")
        page.click(".chart a", "Secret")
        self.see_rows("0v0")

    def test_search_edit_and_see_the_hook_fire(self) -> None:
        page = self.start("#/entities")
        page.type("[type=search]", "Name && (Health || Prefab) && !Disabled")
        self.see_rows("0v0", "1v0", "3v0")
        page.type("[type=search]", "Name && (")
        page.see(".tree .problem", "column 10")
        page.type("[type=search]", "knight")
        self.see_rows("1v0")
        page.click(".row a", "Knight")
        page.type(field("Health", "current"), "42")
        self.apply("Health")
        self.assertEqual(self.log(), ["1v0 Health 42 0"])
        page.click("nav a", "Resources")
        self.see_value("Log", "lines 0", "1v0 Health 42 0")

    def test_the_tree_unfolds_pages_and_marks(self) -> None:
        page = self.start("#/entities")
        page.click('[aria-label="Children of 0v0"]')
        page.click('[aria-label="Children of 1v0"]')
        page.see('.children .children .row[data-id="2v0"] .badge', "disabled")
        page.see('.row[data-id="3v0"] .badge', "prefab")
        self.visit("#/entities/2v0")
        page.see(".children .children .row.selected", "Squire")
        page.click('[aria-label="Last page"]')
        self.see_rows(*(f"{index}v0" for index in range(202, 257)))

    def test_a_pooled_edit_asks_whom_it_is_for(self) -> None:
        page = self.start("#/entities/6v0")
        page.type(field("Material", "texture"), "silk")
        page.click("button", "Apply")
        page.see("dialog button", "All 250")
        page.click("dialog button", "Cancel")
        self.apply("Material", "This entity")
        self.assertEqual(self.log(), ["6v0 silk"])
        page.see(".badge", "own pool")
        page.click('.row[data-id="7v0"] a')
        page.see(".badge", "shared by 249")
        page.type(field("Material", "texture"), "wool")
        self.apply("Material", "All 249")
        self.assertCountEqual(
            self.log(), ["6v0 silk", *(f"{index}v0 wool" for index in range(7, 256))]
        )

    def test_pools_are_listed_merged_and_edited(self) -> None:
        page = self.start("#/pools")
        page.click("button", "Merge equal pools")
        page.click("dialog button", "Merge")
        page.click(".pools tbody tr:first-child", "251")
        page.see(".side .pager", "1–12 of 251")
        page.type(field("Material", "shine"), "0.5")
        self.apply("Material", "All 251")
        self.assertEqual(self.host.value("256v0", "Material"), {"texture": "cloth", "shine": 0.5})

    def test_numbers_are_exact_whether_they_are_typed_or_left_alone(self) -> None:
        page = self.start("#/entities/1v0")
        for name, text in [
            ("low", str(-(2**63))),
            ("high", str(2**64 - 1)),
            ("real", "NaN"),
            ("samples 0", "-0.0"),
            ("samples 2", "5e-324"),
        ]:
            self.see_value("Mixed", name, text)
        page.click(field("Mixed", "Add to samples"))  # so that the other elements are sent back too
        for low, high, real, sample in [
            (2**63 - 1, 2**53 + 1, "-Infinity", "1.7976931348623157e+308"),
            (-(2**53) - 1, 2**64 - 2, "-0.0", "0.30000000000000004"),
            (-(2**63), 2**64 - 1, "NaN", "Infinity"),
        ]:
            typed = {"low": str(low), "high": str(high), "real": real, "samples 3": sample}
            for name, text in typed.items():
                page.type(field("Mixed", name), text)
            page.evaluate(f"{page.element(field('Mixed', 'low'))}.dataset.old = 1")
            self.apply("Mixed")
            numbers = [
                low,
                high,
                bits(float(real)),
                2**63,
                0xFFF8000000000123,
                1,
                bits(float(sample)),
            ]
            self.assertEqual(self.log()[-1], "1v0 " + " ".join(map(str, numbers)))
            page.see(field("Mixed", "low") + ":not([data-old])")
            for name, text in typed.items():
                self.see_value("Mixed", name, text)

    def test_maps_sets_variants_and_flags_have_editors(self) -> None:
        page = self.start("#/entities/0v0")
        self.add_component("Pack")
        page.click(field("Pack", "Remove items 0"))
        page.click(field("Pack", "Add to items"))
        page.type(field("Pack", "key"), "axe")
        page.click(field("Pack", "Add to keys"))
        page.choose(field("Pack", "label holds"), "Name")
        page.type(field("Pack", "text"), "mine")
        page.click(field("Pack", "wards ice"))
        page.type(field("Pack", "delay"), "40")
        page.click(field("Pack", "slots 1"))
        self.apply("Pack")
        self.assertEqual(
            self.host.value("0v0", "Pack"),
            {
                "items": {"": 0, "axe": 2},
                "keys": [0, 4],
                "label": {"Name": {"text": "mine"}},
                "wards": "fire|ice",
                "delay": 40,
                "slots": [False, True],
            },
        )

    def test_each_kind_of_field_has_an_editor(self) -> None:
        page = self.start("#/entities/1v0")
        before = self.host.value("1v0", "Mixed")
        page.choose(field("Mixed", "team"), "blue")
        page.click(field("Mixed", "armed"))
        page.click(field("Mixed", "luck has a value"))
        page.type(field("Mixed", "luck"), "-3")
        page.type(field("Mixed", "target"), "5v1")
        page.type(field("Mixed", "bytes"), "fe 00")
        page.click(field("Mixed", "Remove samples 0"))
        self.apply("Mixed")
        self.assertEqual(
            self.host.value("1v0", "Mixed"),
            before
            | {
                "team": "blue",
                "armed": True,
                "luck": -3,
                "target": "5v1",
                "bytes": {"hex": "fe00"},
                "samples": before["samples"][1:],
            },
        )

    def test_a_refresh_shows_changes_and_spares_what_is_being_typed(self) -> None:
        page = self.start("#/entities/0v0")
        page.type(field("Health", "current"), "-5")
        self.host.ask("PATCH", "/entities/0v0/components/Health", {"maximum": 7})
        self.host.ask("PATCH", "/entities/0v0/components/Name", {"text": "Queen"})
        self.see_value("Name", "text", "Queen")
        page.click("button", "Apply")
        page.see(".problem", "health cannot be negative")
        page.type(field("Health", "current"), "5")
        self.apply("Health")
        self.assertEqual(self.host.value("0v0", "Health"), {"current": 5, "maximum": 7})

    def test_entities_and_components_come_and_go(self) -> None:
        page = self.start("#/entities")
        page.click("button", "New")
        self.add_component("Name")
        page.see('section[aria-label="Name"]')
        page.click(".heading button", "Disable")
        page.see(".heading .badge", "disabled")
        page.click('section[aria-label="Name"] button', "Remove")
        page.click("dialog button", "Remove")
        page.see(".pane .deck:empty ~ * select", "Name")
        self.assertEqual(list(self.host.get("/entities/257v0")["components"]), ["tarn::Disabled"])
        page.click("button", "Destroy")
        page.click("dialog button", "Destroy")
        page.see(".pane", "257v0 is not alive")

    def test_the_save_button_counts_edits_and_saves_once(self) -> None:
        page = self.start("#/entities/6v0", "--write", "--save")
        page.click("button", "Disable")
        page.click("#save", "Save 1 edit")
        page.see("#save:disabled", "Saved")
        self.assertEqual(self.host.stop(), "saved\n")

    def test_markup_in_the_ledger_stays_text(self) -> None:
        page = self.start("#/entities/5v1")
        self.host.ask("PATCH", "/components/Material/pools/0p1", {"texture": MARKUP})
        page.see("#title", "<b>Game</b>")
        page.see(".heading h2", MARKUP)
        page.see(".row a", MARKUP)
        self.see_value("Name", "text", MARKUP)
        page.click("nav a", "Pools")
        page.see(".pools td", MARKUP)
        self.assertEqual(page.evaluate("document.querySelectorAll('main img, #title b').length"), 0)

    def test_a_read_only_page_takes_its_token_from_the_address_or_asks(self) -> None:
        page = self.start("", "--token")
        page.see(".tile", "257")
        self.assertEqual(page.evaluate("location.hash"), "")
        page.evaluate("sessionStorage.clear(); location.hash = '#/entities/0v0'")
        page.type("[type=password]", "wrong")
        page.click("button", "Open")
        page.see(".problem", "not this explorer's token")
        page.type("[type=password]", "open+sesame=")
        page.click("button", "Open")
        page.see("#status", "read-only")
        page.see('section[aria-label="game::Secret"] .badge', "not reflected")
        page.see(field("Health", "current") + ":read-only")
        self.assertEqual(page.evaluate("document.querySelectorAll('.heading button').length"), 0)
        page.click(field("Health", "current"))
        page.press("5", 53)
        page.see(".problem", "--write")


if __name__ == "__main__":
    sys.exit(run(Page))
