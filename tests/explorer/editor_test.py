"""The page as an editor: no edit is lost, and what it shows is current.

Usage: editor_test.py HOST_PROGRAM
"""

import sys

from page_case import PageTest, card, field, run
from served import Served

HEALTH = field("Health", "current")
SEARCH = "[type=search]"


class Drafts(PageTest):
    def test_typed_text_outlives_another_entity_another_tab_and_a_reload(self) -> None:
        page = self.start("#/entities/0v0")
        page.type(HEALTH, "4x")
        page.click(".row a", "Orc")
        page.see(".heading h2", "Orc")
        page.click("nav a", "Resources")
        page.click("#drafts", "1 not applied")
        page.click("dialog a", "Health of 0v0")
        self.see_value("Health", "current", "4x")
        page.evaluate("window.isOld = true")
        page.call("Page.reload")
        page.wait_for("!window.isOld")
        self.see_value("Health", "current", "4x")
        self.assertIn("Page.javascriptDialogOpening", [event["method"] for event in page.events])
        page.click("button", "Revert")
        self.see_value("Health", "current", "80")
        page.see_none("#drafts")

    def test_save_takes_what_is_typed_and_stops_if_a_hook_refuses_it(self) -> None:
        page = self.start("#/entities/0v0", "--write", "--save")
        page.type(HEALTH, "-1")
        page.click("#save")
        page.click("dialog button", "Apply and save")
        page.see(".toast.failed", "Nothing was saved. Health of 0v0: health cannot be negative")
        self.see_value("Health", "current", "-1")
        page.type(HEALTH, "9")
        page.press("s", 83, modifiers=2)
        page.click("dialog button", "Apply and save")
        page.see("#save:disabled", "Saved")
        self.assertEqual(self.host.value("0v0", "Health")["current"], 9)
        self.assertEqual(self.host.stop(), "saved\n")

    def test_a_list_that_another_client_has_changed_is_not_overwritten_unasked(self) -> None:
        page = self.start("#/entities/1v0")
        page.type(field("Mixed", "samples 0"), "1")
        self.host.ask("PATCH", "/entities/1v0/components/Mixed", {"samples": [7], "armed": True})
        page.see(".conflict", "is now [7]")
        page.click("button", "Apply")
        page.click("dialog button", "Cancel")
        self.assertEqual(self.host.value("1v0", "Mixed")["samples"], [7])
        self.apply("Mixed", "Overwrite")
        mixed = self.host.value("1v0", "Mixed")
        self.assertEqual((mixed["samples"][0], len(mixed["samples"]), mixed["armed"]), (1, 3, True))

    def test_a_ledger_that_changes_every_frame_can_be_edited(self) -> None:
        page = self.start("#/entities/1v0", "--write", "--tick")
        first = page.wait_for(f"{page.element(HEALTH)}.value")
        page.wait_for(f"{page.element(HEALTH)}.value > {first}")
        page.type(field("Health", "maximum"), "7")
        self.apply("Health")
        self.assertEqual(self.host.value("1v0", "Health")["maximum"], 7)
        page.type(HEALTH, "1")
        page.click("button", "Apply")
        page.see("dialog", "Health of 1v0 has changed meanwhile")
        page.click("dialog button", "Overwrite")
        page.see_none("#drafts")
        self.assertIn("1v0 Health 1 0", self.log())

    def test_line_breaks_stay_as_they_are(self) -> None:
        page = self.start()
        self.host.ask("PATCH", "/entities/0v0/components/Name", {"text": "a\r\nb\nc\rd"})
        self.visit("#/entities/0v0")
        page.click(field("Name", "text"))
        for at, text in [(7, "!\n"), (0, "?")]:
            page.evaluate(f"document.activeElement.setSelectionRange({at}, {at})")
            page.call("Input.insertText", text=text)
        self.apply("Name")
        self.assertEqual(self.host.value("0v0", "Name")["text"], "?a\r\nb\nc\rd!\r\n")


class Undoing(PageTest):
    def test_the_buttons_and_the_keys_undo_and_redo(self) -> None:
        page = self.start("#/entities/0v0", "--write", "--save", "--plain")
        page.type(HEALTH, "42")
        self.apply("Health")
        page.click("button", "Destroy")
        page.click("dialog button", "Destroy")
        page.click('#undo[title="destroy 0v0"]')
        self.see_value("Health", "current", "42")
        page.see('#undo[title="change Health of 0v0"]')
        page.press("z", 90, modifiers=2)
        self.see_value("Health", "current", "80")
        page.see("#save", "Saved")
        page.click("#redo")
        self.see_value("Health", "current", "42")
        page.see("#save", "Save 1 edit")

    def test_a_ledger_that_cannot_be_recorded_says_why(self) -> None:
        page = self.start("#/entities/0v0")
        page.click(".heading button", "Disable")
        page.click("#no-undo")
        page.see("dialog", "Purse: its values cannot be copied")


class Outages(PageTest):
    def test_a_changed_file_is_reloaded_or_gets_another_name(self) -> None:
        page = self.start("#/entities/0v0", "--write", "--conflict", "--plain")
        page.type(HEALTH, "42")
        self.apply("Health")
        page.click("button", "New")
        page.click('#undo[title="create an entity"]')
        page.click("#save", "Save 1 edit")
        page.see("dialog", "The game has saved meanwhile.")
        page.click("dialog button", "Reload")
        page.see(".notice", "1 unsaved edit was lost")
        page.click(".notice button", "Apply again")
        page.click("#save", "Save 1 edit")
        self.assertEqual(self.host.value("0v0", "Health"), {"current": 42, "maximum": 500})
        page.type('[aria-label="File name"]', "a&b.tarn")
        page.click("dialog button", "Save as")
        page.see("#save", "Saved")
        self.assertEqual(self.host.stop(), "saved as a&b.tarn\n")

    def test_edits_that_a_restart_has_lost_are_offered_again(self) -> None:
        page = self.start("#/entities/0v0", "--write", "--save")
        page.type(field("Name", "text"), "Saved")
        self.apply("Name")
        page.click("#save", "Save 1 edit")
        page.see("#save", "Saved")
        page.type(HEALTH, "42")
        self.apply("Health")
        page.click("button", "Add child")
        page.see(".heading", "257v0")
        self.add_component("Name")
        page.see("#save", "Save 3 edits")
        self.host.stop()
        page.see(".notice", "cannot be reached")
        page.see("#status", "offline")

        port = str(self.host.port)
        self.host = Served(self, sys.argv[1], "--write", "--save", "--port", port)
        self.host.ask("POST", "/entities")  # it takes the child's id
        page.see(".notice", "3 edits that the program had not saved")
        page.type("[type=password]", self.host.url)
        page.click("button", "Open")
        page.see(".notice", "3 unsaved edits were lost")
        page.click(".notice button", "Review")
        page.see("dialog li", "Health of 0v0: current = 42")
        page.click("dialog button", "Apply again")
        page.see("#save", "Save 4 edits")
        page.see_none(".notice")
        self.assertEqual(self.host.value("0v0", "Health")["current"], 42)
        self.assertEqual(self.host.get("/entities/257v0")["components"], {})
        child = self.host.get("/entities/258v0")
        self.assertEqual((child["parent"], list(child["components"])), ("0v0", ["Name"]))

    def test_the_tab_that_opens_the_new_address_takes_over(self) -> None:
        page = self.start("#/entities/0v0")
        page.click(".heading button", "Disable")
        page.see(".heading .badge", "disabled")
        page.type(HEALTH, "42")
        self.host.stop()
        page.new_tab()
        port = str(self.host.port)
        self.open(Served(self, sys.argv[1], "--write", "--port", port), "#/entities/0v0")
        page.click(".notice button", "Apply again")
        page.see(".heading .badge", "disabled")
        self.see_value("Health", "current", "42")

    def test_a_program_that_hangs_is_named_and_the_page_goes_on_after_it(self) -> None:
        page = self.start("#/entities/0v0")
        page.type(HEALTH, "5")
        with self.host.paused():
            page.click(".row a", "Orc")
            page.see(".pane", "Loading 3v0")
            page.see(".notice", "not answering")
            page.see("#status", "not answering")
            page.click("button", "New")
            page.see(".toast.failed", "was not sent")
        page.see(".heading h2", "Orc")
        page.see("#status", "writable")
        page.see("#drafts", "1 not applied")
        self.assertEqual(self.host.get("/health")["entities"], 257)


class Repeating(PageTest):
    """The ledger that gets the lost edits is not quite the one that lost them."""

    FLAGS = ("--write", "--save", "--plain")

    def restart(self, *requests: tuple[str, str, object]) -> None:
        self.host.stop()
        self.host = Served(self, sys.argv[1], *self.FLAGS, "--port", str(self.host.port))
        for request in requests:
            self.assertLess(self.host.ask(*request).status, 300)
        self.browser.call("Page.navigate", url=self.host.url)
        self.browser.click(".notice button", "Apply again")

    def test_typed_text_follows_an_entity_that_gets_another_id(self) -> None:
        page = self.start("#/entities", *self.FLAGS)
        page.click("button", "New")
        page.see(".heading", "257v0")
        self.add_component("Health")
        page.type(HEALTH, "7")
        self.restart(("POST", "/entities", {"components": {"Health": {}}}))
        page.see_none(".notice")
        page.click("#drafts")
        page.see("dialog", "Health of 258v0: current = 7")
        page.click("dialog button", "Apply all")
        page.see_none("#drafts")
        healths = [self.host.value(entity, "Health")["current"] for entity in ("257v0", "258v0")]
        self.assertEqual(healths, [100, 7])

    def test_an_edit_of_a_pool_does_not_go_to_another_with_its_id(self) -> None:
        page = self.start("#/entities/6v0", *self.FLAGS)
        page.type(field("Material", "texture"), "silk")
        self.apply("Material", "This entity")
        page.click("a.badge", "own pool")
        page.see(".side", "Members")
        page.type(field("Material", "shine"), "3")
        self.apply("Material")
        self.restart(("PATCH", "/entities/7v0/components/Material", {"texture": "wool"}))
        page.see("dialog", "the pool of 6v0")
        page.click("dialog button", "Change")
        page.see_none(".notice")
        self.assertEqual([self.host.value(e, "Material")["shine"] for e in ("6v0", "7v0")], [3, 0])

    def test_a_destroy_that_now_takes_others_asks_again(self) -> None:
        page = self.start("#/entities/6v0", *self.FLAGS)
        page.click("button", "Destroy")
        page.click("dialog button", "Destroy")
        page.see("#save", "Save 1 edit")
        self.restart(("PUT", "/entities/0v0/links/ChildOf/6v0", None))
        page.see("dialog", "3 other entities will go too.")
        page.click("dialog button", "Cancel")
        page.see(".notice", "1 unsaved edit was lost")
        self.assertEqual(self.host.get("/health")["entities"], 257)

    def test_an_undo_of_a_saved_edit_and_its_redo_leave_nothing_to_repeat(self) -> None:
        page = self.start("#/entities/0v0", *self.FLAGS)
        page.type(HEALTH, "42")
        self.apply("Health")
        page.click("#save", "Save 1 edit")
        page.see("#save", "Saved")
        page.click("#undo")
        self.see_value("Health", "current", "80")
        page.click("#redo")
        self.see_value("Health", "current", "42")
        page.type(field("Name", "text"), "Queen")
        self.apply("Name")
        self.restart()
        page.see_none(".notice")
        self.assertEqual(self.host.value("0v0", "Name")["text"], "Queen")

    def test_edits_of_a_ledger_with_another_title_are_not_repeated_unasked(self) -> None:
        page = self.start("#/entities", *self.FLAGS)
        page.click("button", "New")
        page.see(".heading", "257v0")
        page.evaluate("""window.isOld = true;
            sessionStorage.edits = sessionStorage.edits.replace("<b>Game</b>", "other.tarn")""")
        page.call("Page.reload")
        page.wait_for("!window.isOld")
        page.see("#save", "Save 1 edit")  # it has all its modules, so the host may go
        self.restart()
        page.see("dialog", "Apply edits of other.tarn to <b>Game</b>?")
        self.assertEqual(self.host.get("/health")["entities"], 257)
        page.click("dialog button", "Apply here")
        page.see("#save", "Save 1 edit")


class Structure(PageTest):
    def test_destroy_tells_its_whole_effect(self) -> None:
        page = self.start("#/entities/0v0")
        for link in ("6v0/links/ChildOf/2v0", "3v0/links/ChildOf/6v0"):
            self.host.ask("PUT", f"/entities/{link}")
        page.click("button", "Destroy")
        page.see("dialog", "4 other entities will go too.")
        page.see("dialog", "1 instance will lose the inherited Name.")
        page.click("dialog button", "Destroy")
        page.see(".pane", "0v0 is not alive")
        self.assertEqual(self.host.get("/health")["entities"], 257 - 5)

    def test_an_entity_gets_a_parent_moves_and_is_detached(self) -> None:
        page = self.start("#/entities/250v0")
        page.click("button", "Set parent")
        page.type('[aria-label="Target"]', "squire")
        page.see_none(".matches button", "King")
        page.click(".matches button", "Squire")
        page.see('.children .children .children .row.selected[data-id="250v0"]')
        page.click("button", "Move")
        page.type('[aria-label="Target"]', "250v0")
        page.click("dialog button.primary")
        page.see("dialog .problem", "cycle")
        page.type('[aria-label="Target"]', "0v0")
        page.click("dialog button.primary")
        page.see(".heading", "child of 0v0")
        page.click("button", "Detach")
        page.see('.rows > * > .row.selected[data-id="250v0"]')
        self.assertIsNone(self.host.get("/entities/250v0")["parent"])

    def test_a_link_is_added_edited_and_removed(self) -> None:
        page = self.start("#/entities/6v0")
        page.click("button", "Add link")
        page.choose('[aria-label="Relation"]', "Purse")
        page.type('[aria-label="Target"]', "7v0")
        page.click("dialog button.primary")
        page.type(field("Purse → 7v0", "coins"), "12")
        self.apply("Purse → 7v0")
        self.assertEqual(self.host.get("/entities/6v0/links/Purse/7v0")["value"], {"coins": 12})
        page.click('[aria-label="Unlink Purse → 7v0"]')
        page.see_none(".chip")
        self.assertEqual(self.host.get("/entities/6v0")["links"], {})

    def test_a_double_click_makes_one_entity_and_its_list_shows_it(self) -> None:
        page = self.start("#/entities?query=Name")
        page.click("button", "New", times=2)
        page.see('.row.selected[data-id="257v0"]')
        page.click('[aria-label="Add a component"]')
        page.press("Escape", 27)
        page.press("ArrowDown", 40)
        page.see(".adder button:enabled")
        self.assertEqual(self.host.get("/health")["unsaved_edits"], 1)

    def test_a_component_is_enabled_and_one_without_fields_is_removed_and_added(self) -> None:
        page = self.start("#/entities/2v0")
        page.click(f"{card('Health')} button", "Enable")
        page.see(f"{card('Health')} button", "Disable")
        self.assertTrue(self.host.get("/entities/2v0/components/Health")["enabled"])
        self.add_component("game::Secret")
        page.see(f"{card('game::Secret')} .badge", "not reflected")
        page.click(f"{card('game::Secret')} button", "Remove")
        page.click("dialog button", "Remove")
        page.see_none(card("game::Secret"))


class Lists(PageTest):
    def test_the_tree_and_the_pools_follow_another_client(self) -> None:
        page = self.start("#/entities?query=Name")
        page.see(".row", "King")
        self.host.ask("PATCH", "/entities/0v0/components/Name", {"text": "Queen"})
        page.see(".row", "Queen")
        self.visit("#/pools/material")
        page.see(".pools td", "steel")
        self.host.ask("PATCH", "/components/Material/pools/0p1", {"texture": "brass"})
        page.see(".pools td", "brass")

    def test_a_linked_pool_is_shown_in_its_list(self) -> None:
        page = self.start()
        for index in range(6, 66):
            self.host.ask("PATCH", f"/entities/{index}v0/components/Material", {"shine": index})
        self.visit("#/entities/65v0")
        page.click("a.badge", "own pool")
        page.see(".pools tr.selected", "65")

    def test_the_overview_drops_a_saving_that_has_been_made(self) -> None:
        page = self.start()
        page.see(".verdict", "merging would save")
        page.click("nav a", "Pools")
        page.click("button", "Merge equal pools")
        page.click("dialog button", "Merge")
        page.see(".toast", "Merged away 1 pool")
        page.click("nav a", "Overview")
        page.see(".verdict", "pooling would save")
        self.assertNotIn("merging", page.evaluate("document.body.innerText"))

    def test_a_mistyped_query_gives_its_error_and_back_restores_the_box(self) -> None:
        page = self.start("#/entities")
        page.type(SEARCH, "king")
        self.see_rows("0v0")
        page.type(SEARCH, "Health.curent < 10")
        page.see(".tree .problem", 'no field "curent"')
        page.evaluate("history.back()")
        self.see_rows("0v0")
        self.assertEqual(page.evaluate(f"{page.element(SEARCH)}.value"), "king")
        page.type(SEARCH, "<img")
        self.see_rows("5v1")

    def test_text_is_cut_between_characters(self) -> None:
        page = self.start("#/entities")
        text = "a" + "😀" * 100
        self.host.ask("PATCH", "/entities/0v0/components/Name", {"text": text})
        self.host.ask("PATCH", "/components/Material/pools/0p1", {"texture": text})
        self.assertEqual(self.host.get("/entities/0v0")["label"], text[:50])
        page.click("nav a", "Pools")
        cell = page.element(".pools td", "😀")
        self.assertEqual(page.wait_for(f"{cell}.textContent"), text[:60] + "…")


if __name__ == "__main__":
    sys.exit(run(Drafts, Undoing, Outages, Repeating, Structure, Lists))
