"""Uses every route of the explorer over HTTP. Usage: routes_test.py HOST_PROGRAM

host.cpp describes the ledger and its hooks.
"""

import socket
import sys
import unittest
from urllib.parse import quote

import tap
from served import Served

WRITES = [
    ("POST", "/entities"),
    ("DELETE", "/entities/0v0"),
    *((method, "/entities/0v0/components/Health") for method in ("PUT", "PATCH", "DELETE")),
    *((method, "/components/Material/pools/0p1") for method in ("PUT", "PATCH")),
    ("POST", "/components/Material/make_unique"),
    *((method, "/resources/Log") for method in ("PUT", "PATCH")),
    *((method, "/entities/0v0/components/Health/disabled") for method in ("PUT", "DELETE")),
    *((method, "/entities/1v0/links/Purse/0v0") for method in ("PUT", "PATCH", "DELETE")),
    *(("POST", path) for path in ("/undo", "/redo", "/save", "/reload")),
]


class HostTest(unittest.TestCase):
    flags: tuple[str, ...] = ()

    def setUp(self) -> None:
        self.host = Served(self, sys.argv[1], *self.flags)
        self.ask, self.get, self.value = self.host.ask, self.host.get, self.host.value

    def ids(self, path: str) -> list[str]:
        return [item["id"] for item in self.get(path)["items"]]

    def log(self) -> list[str]:
        return self.get("/resources/Log")["value"]["lines"]

    def everything(self) -> list[object]:
        return [self.get(path) for path in ("/entities?values&limit=1000", "/resources", "/stats")]


class Reading(HostTest):
    def test_health_and_schema(self) -> None:
        health = self.get("/health")
        self.assertEqual(
            (health["status"], health["entities"], health["writable"]), ("ok", 257, False)
        )
        schema = self.get("/schema")
        health_type = schema["types"][schema["components"]["Health"]["type"]]
        self.assertEqual(health_type, {"fields": {"current": "float32", "maximum": "float32"}})
        self.assertEqual(schema["components"]["Material"]["storage"], "pooled")
        self.assertIsNone(schema["components"]["game::Secret"]["type"])
        self.assertEqual(schema["relations"]["tarn::ChildOf"]["on_delete_target"], "destroy")
        self.assertEqual(list(schema["resources"]), ["Log", "game::Secret"])

    def test_stats_count_distinct_values_on_request(self) -> None:
        stats = self.get("/stats")
        self.assertEqual((stats["entities"], stats["disabled"], stats["prefabs"]), (257, 1, 1))
        sizes = [storage["bytes"] for storage in stats["storages"]]
        self.assertEqual(sizes, sorted(sizes, reverse=True))
        self.assertLess(sum(sizes), stats["bytes"])
        self.assertEqual({storage["distinct"] for storage in stats["storages"]}, {None})

        by_name = {
            storage["name"]: storage for storage in self.get("/stats?distinct=true")["storages"]
        }
        figures = {name: (s["count"], s["pools"], s["distinct"]) for name, s in by_name.items()}
        self.assertEqual(figures["Health"], (253, None, 2))
        self.assertEqual(figures["Material"], (252, 3, 2))
        self.assertEqual(figures["game::Secret"], (1, None, None))
        self.assertGreater(by_name["Health"]["could_save"], 2000)
        self.assertEqual(by_name["Name"]["could_save"], 0)
        self.assertGreater(by_name["Material"]["pooling_saves"], 7000)  # libc++ has smaller strings

    def test_pages_cover_every_entity_once(self) -> None:
        pages = [self.ids(f"/entities?offset={offset}") for offset in range(0, 400, 100)]
        self.assertEqual([len(page) for page in pages], [100, 100, 57, 0])
        self.assertEqual(sum(pages, []), [f"{i}v{int(i == 5)}" for i in range(257)])
        self.assertEqual(
            self.get("/entities?limit=0"), {"total": 257, "offset": 0, "limit": 0, "items": []}
        )

    def test_lists_are_filtered_by_query_and_parent(self) -> None:
        query = quote("Name && (Health || Prefab) && !Secret")
        self.assertEqual(self.ids(f"/entities?query={query}"), ["1v0", "2v0", "3v0"])
        self.assertEqual(self.ids("/entities?query=Health.current+<+90"), ["0v0"])
        self.assertEqual(self.ids("/entities?parent=0v0"), ["1v0"])
        self.assertEqual(self.ids("/entities?parent=null&query=Name"), ["0v0", "3v0", "4v0", "5v1"])

    def test_an_entity_has_its_values_links_children_and_base(self) -> None:
        knight = self.get("/entities/1v0")
        self.assertEqual(
            (knight["label"], knight["parent"], knight["children"]), ("Knight", "0v0", ["2v0"])
        )
        self.assertEqual(
            knight["components"]["Material"],
            {
                "enabled": True,
                "inherited": False,
                "pool": "0p1",
                "pool_size": 1,
                "value": {"texture": "steel", "shine": 1},
            },
        )
        self.assertEqual(
            knight["links"]["Purse"]["targets"], [{"id": "0v0", "value": {"coins": 30}}]
        )
        king = self.get("/entities/0v0")
        self.assertEqual(king["links"]["Purse"]["sources"], [{"id": "1v0", "value": {"coins": 30}}])
        self.assertEqual(king["components"]["game::Secret"], {"enabled": True, "inherited": False})
        orc = self.get("/entities/4v0")
        self.assertEqual((orc["base"], orc["components"]["Name"]["inherited"]), ("3v0", True))

    def test_what_queries_skip_is_shown_and_marked(self) -> None:
        items = self.get("/entities?limit=5")["items"]
        self.assertEqual([item["id"] for item in items if item["disabled"]], ["2v0"])
        self.assertEqual([item["id"] for item in items if item["prefab"]], ["3v0"])
        self.assertEqual(items[2]["components"]["Health"], {"enabled": False, "inherited": False})

    def test_pools_come_by_size_with_their_members(self) -> None:
        pools = self.get("/components/Material/pools")["items"]
        self.assertEqual(
            [(p["size"], p["value"]["texture"]) for p in pools],
            [(250, "cloth"), (1, "steel"), (1, "cloth")],
        )
        self.assertEqual(
            self.get("/components/Material/pools?offset=1&limit=1")["items"], pools[1:2]
        )
        largest = f"/components/Material/pools/{pools[0]['id']}"
        self.assertEqual(self.get(largest), pools[0])
        self.assertEqual(self.ids(f"{largest}/members?offset=248"), ["254v0", "255v0"])

    def test_a_list_turns_to_the_page_that_has_an_item(self) -> None:
        self.assertEqual(self.ids("/entities?around=205v0&limit=2"), ["204v0", "205v0"])
        self.assertEqual(self.ids("/entities?around=5v0&offset=1&limit=1"), ["1v0"])
        pools = self.ids("/components/Material/pools")
        for pool in pools:
            self.assertEqual(self.ids(f"/components/Material/pools?around={pool}&limit=1"), [pool])

    def test_errors_have_the_right_status_and_name_the_cause(self) -> None:
        for path, error, words in [
            ("/nothing", (404, "no_route"), "/nothing"),
            ("/page/..%2Fmeson.build", (404, "no_route"), "meson.build"),
            ("/entities/5v0", (404, "dead_entity"), "5v0 is not alive"),
            ("/entities/4294967295v0", (404, "dead_entity"), "not alive"),
            ("/entities/5", (400, "bad_id"), "generation"),
            ("/entities/%FF%00", (400, "bad_id"), "not an entity"),
            ("/entities/%F", (400, "bad_url"), "hexadecimal"),
            ("/entities/0v0/components/Mana", (404, "unknown_type"), '"Health"'),
            ("/entities/0v0/components/Mixed", (404, "missing"), "0v0 has no Mixed"),
            ("/entities?parent=5v0", (404, "dead_entity"), "5v0"),
            ("/entities?limit=1001", (400, "bad_url"), "0 to 1000"),
            ("/entities?offset=-1", (400, "bad_url"), "offset"),
            ("/entities?values=maybe", (400, "bad_url"), "true or false"),
            ("/entities?q=Name", (400, "bad_url"), "there are query"),
            ("/entities?query=Name&&Health", (400, "bad_url"), "%26%26"),
            ("/entities?query=Name%26%26", (400, "bad_query"), "column 7"),
            ("/entities?query=Secret.code==1", (400, "bad_query"), "not reflected"),
            ("/components/Health/pools", (404, "not_pooled"), "Health"),
            ("/components/Material/pools/0p9", (404, "stale_pool"), "0p9"),
            ("/components/Material/pools/0", (400, "bad_id"), "3p12"),
            ("/resources/Clock", (404, "missing"), "Clock"),
            ("/save", (405, "bad_method"), "POST"),
        ]:
            with self.subTest(path):
                answer = self.ask("GET", path)
                self.assertEqual(answer.error, error)
                self.assertIn(words, answer.message)
        self.assertEqual(self.ask("POST", "/entities/0v0").headers["Allow"], "GET, HEAD, DELETE")

    def test_every_write_is_forbidden_until_it_is_allowed(self) -> None:
        before = self.everything()
        for method, path in WRITES:
            self.assertEqual(self.ask(method, path, {}).error, (403, "read_only"), (method, path))
        self.assertEqual(self.everything(), before)


class Writing(HostTest):
    flags = ("--write",)

    def test_patch_keeps_other_fields_and_put_only_undescribed_ones(self) -> None:
        path = "/entities/0v0/components/Health"
        self.assertEqual(
            self.ask("PATCH", path, {"current": 5}).body["value"], {"current": 5, "maximum": 120}
        )
        self.assertEqual(
            self.ask("PUT", path, {"current": 6}).body["value"], {"current": 6, "maximum": 100}
        )
        self.assertEqual(self.log(), ["0v0 Health 5 7", "0v0 Health 6 7"])

    def test_components_are_added_and_removed(self) -> None:
        self.assertEqual(
            self.ask("PUT", "/entities/6v0/components/Name", {"text": "Bob"}).status, 201
        )
        self.assertEqual(
            self.ask("PUT", "/entities/6v0/components/Name").body["value"], {"text": "Bob"}
        )
        self.assertEqual(self.ask("PUT", "/entities/6v0/components/game::Secret").status, 201)
        self.assertEqual(self.ask("PUT", "/entities/6v0/components/Disabled").status, 201)
        self.assertEqual(self.ask("DELETE", "/entities/6v0/components/Name").status, 204)
        entity = self.get("/entities/6v0")
        self.assertEqual(
            set(entity["components"]), {"Health", "Material", "game::Secret", "tarn::Disabled"}
        )
        self.assertEqual(self.log(), ["6v0 lost Bob"])

    def test_an_entity_is_created_whole_and_destroyed_with_its_children(self) -> None:
        body = {"components": {"Health": {"current": 9}}, "parent": "1v0", "base": "3v0"}
        answer = self.ask("POST", "/entities", body)
        self.assertEqual((answer.status, answer.headers["Location"]), (201, "/entities/257v0"))
        self.assertEqual(
            [answer.body[key] for key in ("label", "parent", "base")], ["Orc", "1v0", "3v0"]
        )
        self.assertEqual(self.ask("DELETE", "/entities/1v0").status, 204)
        self.assertEqual(self.log(), ["257v0 Health 9 0", "2v0 lost Squire", "1v0 lost Knight"])
        self.assertEqual(self.ask("POST", "/entities").body["id"], "1v1")
        for stale in ("1v0", "257v0"):
            self.assertEqual(self.ask("DELETE", f"/entities/{stale}").error, (404, "dead_entity"))

    def test_an_edit_that_is_wrong_anywhere_changes_nothing(self) -> None:
        before = self.everything()
        health, named = "/entities/0v0/components/Health", {"Name": {"text": "x"}}
        for method, path, body, error, words in [
            ("PATCH", health, {"current": 1, "maximum": "lots"}, (422, "bad_value"), "maximum"),
            ("PUT", health, {"current": 1, "mana": 2}, (422, "bad_value"), 'no field "mana"'),
            ("PATCH", health, b'{"current": 1', (400, "bad_json"), "body:1:"),
            ("PATCH", health, b"", (400, "bad_json"), "body"),
            ("PATCH", health, b"[" * 100_000, (400, "bad_json"), "nesting"),
            ("PATCH", health, {"current": -1}, (409, "refused"), "health cannot be negative"),
            (
                "PATCH",
                "/entities/1v0/components/Mixed",
                {"low": 1, "high": 2**64},
                (422, "bad_value"),
                "high",
            ),
            ("PATCH", "/entities/0v0/components/Mixed", {}, (404, "missing"), "Mixed"),
            (
                "PATCH",
                "/entities/0v0/components/Purse",
                b'{"coins": 1, "x": 2}',
                (422, "bad_value"),
                '"x"',
            ),
            (
                "PUT",
                "/entities/0v0/components/Secret",
                {"code": 1},
                (409, "not_reflected"),
                "Secret",
            ),
            ("DELETE", "/entities/4v0/components/Name", None, (409, "inherited"), "base"),
            (
                "PATCH",
                "/components/Material/pools/0p1",
                {"texture": "x", "shine": []},
                (422, "bad_value"),
                "shine",
            ),
            (
                "POST",
                "/entities",
                {"components": {**named, "Health": {"current": []}}},
                (422, "bad_value"),
                "Health.current",
            ),
            (
                "POST",
                "/entities",
                {"components": {**named, "Mana": {}}},
                (422, "bad_value"),
                "Mana",
            ),
            (
                "POST",
                "/entities",
                {"components": {**named, "name": {}}},
                (422, "bad_value"),
                "twice",
            ),
            (
                "POST",
                "/entities",
                {"components": named, "parent": "5v0"},
                (422, "bad_value"),
                "5v0",
            ),
            ("POST", "/entities", named, (422, "bad_value"), "Name"),
            ("POST", "/save", None, (404, "no_route"), "on_save"),
        ]:
            with self.subTest(method=method, path=path, words=words):
                answer = self.ask(method, path, body)
                self.assertEqual(answer.error, error)
                self.assertIn(words, answer.message)
        self.assertEqual(self.everything(), before)

    def test_a_hook_may_refuse_a_new_entity_or_destroy_what_was_edited(self) -> None:
        answer = self.ask("POST", "/entities", {"components": {"Health": {"current": -1}}})
        self.assertEqual((answer.error, self.get("/health")["entities"]), ((409, "refused"), 257))
        self.assertEqual(
            self.ask("PATCH", "/entities/6v0/components/Health", {"current": 0}).status, 204
        )
        self.assertEqual(
            self.ask("POST", "/entities", {"components": {"Health": {"current": 0}}}).body,
            {"id": "6v1"},
        )
        self.assertEqual(self.get("/health")["entities"], 256)

    def test_inherited_and_uncopyable_values_are_edited(self) -> None:
        self.assertFalse(
            self.ask("PATCH", "/entities/4v0/components/Name", {"text": "Grub"}).body["inherited"]
        )
        self.assertEqual([self.value(id, "Name")["text"] for id in ("3v0", "4v0")], ["Orc", "Grub"])
        self.assertEqual(
            self.ask("PATCH", "/entities/0v0/components/Purse", {"coins": 6}).body["value"],
            {"coins": 6},
        )
        self.assertEqual(self.log(), ["0v0 owns"])

    def test_a_pooled_value_is_edited_for_one_or_for_all(self) -> None:
        shared = self.get("/entities/7v0/components/Material")["pool"]
        self.assertEqual(
            self.ask("PATCH", "/entities/6v0/components/Material", {"texture": "silk"}).body[
                "pool_size"
            ],
            1,
        )
        self.assertEqual(
            self.ask("PATCH", f"/components/Material/pools/{shared}", {"texture": "wool"}).body[
                "size"
            ],
            249,
        )
        textures = [
            self.value(id, "Material")["texture"] for id in ("6v0", "7v0", "255v0", "256v0")
        ]
        self.assertEqual(textures, ["silk", "wool", "wool", "cloth"])
        self.assertCountEqual(self.log(), ["6v0 silk", *(f"{i}v0 wool" for i in range(7, 256))])

    def test_make_unique_merges_equal_pools_and_runs_no_hook(self) -> None:
        self.assertEqual(
            self.ask("POST", "/components/Material/make_unique").body, {"merged": 1, "pools": 2}
        )
        self.assertEqual(self.get("/entities/256v0/components/Material")["pool_size"], 251)
        self.assertEqual(self.log(), [])

    def test_an_edit_that_cannot_be_recorded_is_made_and_says_why(self) -> None:
        self.assertEqual(self.ask("DELETE", "/entities/6v0").status, 204)
        self.assertIn("Purse", self.get("/health")["why_no_undo"])
        answer = self.ask("POST", "/undo")
        self.assertEqual(answer.error, (409, "no_step"))
        self.assertIn("cannot be copied", answer.message)

    def test_a_merge_of_nothing_is_no_edit(self) -> None:
        for merged in (1, 0):
            answer = self.ask("POST", "/components/Material/make_unique")
            self.assertEqual(answer.body["merged"], merged)
            self.assertEqual(answer.headers["Tarn-Revision"], "1" if merged else None)
            self.assertEqual(self.get("/health")["unsaved_edits"], 1)

    def test_a_merge_saves_about_what_the_stats_promise(self) -> None:
        def material() -> dict:
            storages = self.get("/stats?distinct")["storages"]
            return next(one for one in storages if one["name"] == "Material")

        for index in range(6, 108):
            if index == 106:
                self.ask("POST", "/components/Material/make_unique")
            self.ask("PATCH", f"/entities/{index}v0/components/Material", {"shine": index % 100 + 2})
        before = material()
        self.assertEqual(self.ask("POST", "/components/Material/make_unique").body["merged"], 2)
        after = material()
        saved = (before["bytes"] - before["spare"]) - (after["bytes"] - after["spare"])
        self.assertAlmostEqual(before["could_save"] / saved, 1, delta=0.5)
        self.assertEqual(after["could_save"], 0)

    def test_a_checked_edit_needs_only_its_own_fields_unchanged(self) -> None:
        pool = self.get("/entities/7v0/components/Material")["pool"]
        for path, old, new, newer in [
            ("/entities/0v0/components/Health", {"current": 80}, {"current": 1}, {"current": 2}),
            ("/entities/0v0/components/Purse", {"coins": 5}, {"coins": 1}, {"coins": 2}),
            ("/entities/1v0/links/Purse/0v0", {"coins": 30}, {"coins": 1}, {"coins": 2}),
            (f"/components/Material/pools/{pool}", {"shine": 0}, {"shine": 1}, {"shine": 2}),
        ]:
            with self.subTest(path):
                before = self.get(path)["value"]
                first = self.ask("PATCH", f"{path}?checked", {"from": old, "to": new})
                self.assertEqual(first.body["value"], before | new)
                second = self.ask("PATCH", f"{path}?checked", {"from": old, "to": newer})
                self.assertEqual(second.error, (412, "changed"))
                self.assertEqual(self.ask("PATCH", f"{path}?checked", new).error, (422, "bad_value"))
                self.assertEqual(self.get(path)["value"], before | new)

    def test_links_are_made_moved_edited_and_removed(self) -> None:
        for parent in ("0v0", "1v0"):
            self.assertEqual(self.ask("PUT", f"/entities/6v0/links/childof/{parent}").status, 201)
            self.assertEqual(self.get("/entities/6v0")["parent"], parent)
        self.assertEqual(self.ask("PUT", "/entities/6v0/links/ChildOf/1v0").status, 200)
        self.assertEqual(self.get("/health")["unsaved_edits"], 2)
        self.assertEqual(self.ask("PUT", "/entities/0v0/links/ChildOf/6v0").error, (409, "refused"))
        self.assertEqual(self.ask("DELETE", "/entities/6v0/links/ChildOf/1v0").status, 204)
        self.assertIsNone(self.get("/entities/6v0")["parent"])
        made = self.ask("PUT", "/entities/6v0/links/Purse/7v0", {"coins": 3})
        self.assertEqual((made.status, made.body), (201, {"id": "7v0", "value": {"coins": 3}}))
        self.assertEqual(self.ask("PUT", "/entities/6v0/links/InstanceOf/3v0").status, 201)
        self.assertEqual(self.value("6v0", "Name"), {"text": "Orc"})
        for path, error in [
            ("/entities/6v0/links/ChildOf/1v0", (404, "missing")),
            ("/entities/6v0/links/Health/1v0", (404, "unknown_type")),
            ("/entities/6v0/links/ChildOf/5v0", (404, "dead_entity")),
        ]:
            for method in ("GET", "PATCH", "DELETE"):
                self.assertEqual(self.ask(method, path).error, error)

    def test_a_component_is_disabled_and_enabled(self) -> None:
        path = "/entities/2v0/components/Health"
        for method, enabled in [("DELETE", True), ("DELETE", True), ("PUT", False)]:
            self.assertEqual(self.ask(method, f"{path}/disabled").status, 204)
            self.assertEqual(self.get(path)["enabled"], enabled)
        self.assertEqual(self.get("/health")["unsaved_edits"], 2)
        inherited = self.ask("PUT", "/entities/4v0/components/Name/disabled")
        self.assertEqual(inherited.error, (409, "inherited"))

    def test_the_dependents_are_what_a_destroy_then_takes(self) -> None:
        for link in ("6v0/links/ChildOf/2v0", "0v0/links/Purse/6v0", "3v0/links/Purse/6v0",
                     "7v0/links/InstanceOf/4v0", "8v0/links/InstanceOf/3v0"):
            self.assertEqual(self.ask("PUT", f"/entities/{link}").status, 201)
        self.ask("PUT", "/entities/8v0/components/Name", {"text": "Own"})
        self.assertEqual(self.get("/entities/3v0/components/Name/heirs"), {"total": 2})
        self.assertEqual(
            self.get("/entities/0v0/dependents"),
            {"destroyed": 4, "lost_values": {"Name": 2}, "lost_links": {"tarn::InstanceOf": 2}},
        )
        self.ask("DELETE", "/entities/0v0")
        self.assertEqual(self.get("/health")["entities"], 257 - 1 - 4)
        self.assertEqual(self.ids("/entities?query=Name"), ["5v1", "8v0"])

    def test_a_value_that_is_put_back_has_the_same_bits(self) -> None:
        mixed = self.value("1v0", "Mixed")
        self.assertEqual(
            [mixed[key] for key in ("low", "high", "real")], [str(-(2**63)), str(2**64 - 1), "NaN"]
        )
        self.assertEqual(
            self.ask("PUT", "/entities/1v0/components/Mixed", mixed).body["value"], mixed
        )
        bits = [-(2**63), 2**64 - 1, 0x7FF8 << 48, 2**63, 0xFFF8000000000123, 1]
        self.assertEqual(self.log(), ["1v0 " + " ".join(map(str, bits))])

    def test_resources_are_listed_and_edited(self) -> None:
        self.assertEqual(self.ask("PUT", "/resources/Log", {"lines": ["é"]}).status, 200)
        self.assertEqual(
            self.get("/resources")["items"],
            [
                {"name": "Log", "transient": False, "value": {"lines": ["é"]}},
                {"name": "game::Secret", "transient": False},
            ],
        )
        self.assertEqual(
            self.ask("PUT", "/resources/game::Secret", {}).error, (409, "not_reflected")
        )

    def test_another_site_can_neither_read_nor_write(self) -> None:
        own = f"127.0.0.1:{self.host.port}"
        for method, path in [("GET", "/"), ("GET", "/health"), *WRITES]:
            self.assertEqual(self.ask(method, path, Host="other.test").error, (403, "foreign_host"))
            for origin in (
                "http://other.test",
                "null",
                "",
                "http://127.0.0.1:1",
                f"http://{own}.test",
            ):
                self.assertEqual(
                    self.ask(method, path, Origin=origin).error, (403, "foreign_origin")
                )
        self.assertEqual(self.get("/health")["unsaved_edits"], 0)
        self.assertEqual(self.ask("POST", "/entities", Origin=f"http://{own}").status, 201)


class Undoing(HostTest):
    flags = ("--write", "--save", "--plain")

    def state(self) -> object:
        """Without the ids of pools, which an undo may change."""
        entities = self.get("/entities?values&limit=1000")["items"]
        for entity in entities:
            for component in entity["components"].values():
                component.pop("pool", None)
        return entities, self.log()

    def unsaved(self) -> int:
        return self.get("/health")["unsaved_edits"]

    def test_each_kind_of_edit_is_undone_and_redone(self) -> None:
        pool = self.get("/entities/7v0/components/Material")["pool"]
        states = [self.state()]
        for method, path, body in [
            ("PATCH", "/entities/0v0/components/Health", {"current": 5}),
            ("PATCH", f"/components/Material/pools/{pool}", {"shine": 2}),
            ("PATCH", "/entities/6v0/components/Material", {"shine": 0}),
            ("POST", "/components/Material/make_unique", None),
            ("POST", "/entities", {"parent": "2v0"}),
            ("PUT", "/entities/2v0/links/ChildOf/0v0", None),
            ("DELETE", "/entities/2v0/components/Health/disabled", None),
            ("DELETE", "/entities/1v0/components/Mixed", None),
            ("DELETE", "/entities/3v0", None),
            ("DELETE", "/entities/0v0", None),
        ]:
            self.assertLess(self.ask(method, path, body).status, 300)
            states.append(self.state())
        self.assertEqual(self.get("/health")["undo"], "destroy 0v0")
        for route, expected in [("/undo", states[-2::-1]), ("/redo", states[1:])]:
            for state in expected:
                answer = self.ask("POST", route)
                self.assertEqual(answer.status, 200, answer.body)
                self.assertEqual(self.state(), state, answer.body)
            self.assertEqual(self.ask("POST", route).error, (409, "no_step"))

    def test_unsaved_edits_are_the_distance_from_the_save(self) -> None:
        for path, unsaved in [
            ("/entities", 1), ("/undo", 0), ("/redo", 1), ("/save", 0), ("/undo", 1), ("/redo", 0),
            ("/undo", 1), ("/entities", 2), ("/undo", 1), ("/save", 0),
        ]:
            self.assertLess(self.ask("POST", path).status, 300)
            self.assertEqual(self.unsaved(), unsaved, path)

    def test_a_refused_edit_and_a_merge_of_nothing_are_no_steps(self) -> None:
        self.ask("POST", "/components/Material/make_unique")
        before = self.get("/health")
        self.ask("POST", "/components/Material/make_unique")
        refused = self.ask("PATCH", "/entities/0v0/components/Health", {"current": -1})
        self.assertEqual(refused.error, (409, "refused"))
        self.assertEqual(self.get("/health"), before)


class Token(HostTest):
    flags = ("--token", "--write")

    def test_data_needs_the_token_and_the_page_does_not(self) -> None:
        self.assertTrue(self.host.url.endswith("/#token=open+sesame="))
        for wrong in (
            "",
            "Bearer",
            "Bearer open",
            "Bearer open+sesame=open+sesame=",
            "Basic open+sesame=",
        ):
            for method, path in [("GET", "/health"), ("GET", "/nothing"), ("POST", "/entities")]:
                self.assertEqual(
                    self.ask(method, path, Authorization=wrong).error, (401, "bad_token")
                )
        self.assertEqual(
            self.ask("GET", "/health", Authorization="Bearer open+sesame=").body["entities"], 257
        )
        self.assertIn("default-src 'self'", self.ask("GET", "/").headers["Content-Security-Policy"])


class Transport(HostTest):
    flags = ("--tight", "--write")

    def exchange(self, sent: bytes) -> bytes:
        """All that the server says before it hangs up."""
        with socket.create_connection(("127.0.0.1", self.host.port), timeout=60) as connection:
            connection.sendall(sent)
            return connection.makefile("rb").read()

    def test_requests_past_a_limit_are_refused(self) -> None:
        self.assertEqual(self.ask("POST", "/entities", b"{}".ljust(100)).status, 201)
        for size in (101, 300_000):
            self.assertEqual(self.ask("POST", "/entities", b"{}".ljust(size)).error, (413, "limit"))
        self.assertEqual(self.ask("GET", "/health", Cookie="x" * 300).status, 200)
        self.assertEqual(self.ask("GET", "/health", Cookie="x" * 500).error, (431, "limit"))
        self.assertEqual(self.ask("GET", "/" + "x" * 500).error, (414, "limit"))

    def test_malformed_and_unfinished_requests_are_answered_and_cut_off(self) -> None:
        post = b"POST /entities HTTP/1.1\r\nHost: localhost\r\n"
        for sent, status in [
            (b"hello\r\n\r\n", b"400"),
            (b"GET /health HTTP/1.1\r\n\r\n", b"400"),
            (post + b"Host: other.test\r\n\r\n", b"400"),
            (post + b"Content-Length: x\r\n\r\n", b"400"),
            (
                post
                + b"Transfer-Encoding: chunked\r\n\r\n"
                + (b"40\r\n" + b" " * 64 + b"\r\n") * 2,
                b"413",
            ),
            (b"GET /hea", b"408"),
            (post + b"Content-Length: 9\r\n\r\n{}", b"408"),
        ]:
            self.assertRegex(
                self.exchange(sent), rb'(?s)^HTTP/1.1 %b .*"status": %b' % (status, status)
            )
        self.assertEqual(self.exchange(b""), b"")
        self.assertEqual(self.get("/health")["entities"], 257)

    def test_one_connection_takes_head_chunks_and_continue(self) -> None:
        head = b"HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %b\r\n" % self.host.token.encode()
        with socket.create_connection(("127.0.0.1", self.host.port), timeout=60) as connection:
            connection.sendall(
                b"HEAD /health %b\r\nPOST /entities %bExpect: 100-continue\r\n" % (head, head)
                + b"Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n"
            )
            answers, said = connection.makefile("rb"), b""
            while b"100 Continue" not in said:
                said += answers.readline() or self.fail(said)
            connection.sendall(b"1\r\n{\r\n1\r\n}\r\n0\r\n\r\n")
            said += answers.read()
        starts = [part[:12] for part in said.split(b"\r\n\r\n")]
        self.assertEqual(
            starts, [b"HTTP/1.1 200", b"HTTP/1.1 100", b"HTTP/1.1 201", b'{\n  "id": "2']
        )


if __name__ == "__main__":
    sys.exit(tap.run(Reading, Writing, Undoing, Token, Transport))
